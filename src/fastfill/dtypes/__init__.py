"""TensorFlow's dtype names, as NumPy dtypes.

`string` is an object array of `bytes`, and the quantized types are the plain integers.
`bfloat16` and the names in `experimental` come from ml_dtypes on first use.
"""

from typing import Any

import numpy as np

from fastfill._core import as_dtype as as_dtype
from fastfill.dtypes import experimental as experimental

DType = np.dtype

bool = np.dtype(np.bool_)
int8 = qint8 = np.dtype(np.int8)
int16 = qint16 = np.dtype(np.int16)
int32 = qint32 = np.dtype(np.int32)
int64 = np.dtype(np.int64)
uint8 = quint8 = np.dtype(np.uint8)
uint16 = quint16 = np.dtype(np.uint16)
uint32 = np.dtype(np.uint32)
uint64 = np.dtype(np.uint64)
float16 = half = np.dtype(np.float16)
float32 = np.dtype(np.float32)
float64 = double = np.dtype(np.float64)
complex64 = np.dtype(np.complex64)
complex128 = np.dtype(np.complex128)
string = np.dtype(np.object_)


def __getattr__(name: str) -> np.dtype[Any]:
    return experimental.load(name, globals())
