"""TensorFlow's dtype names, as NumPy dtypes.

`string` is an object array of `bytes`, and the quantized types are the plain integers.
`bfloat16` and the names in `experimental` come from ml_dtypes on first use.
"""

from typing import Any

import numpy as np

from fastfill._core import as_dtype as as_dtype
from fastfill.dtypes import experimental as experimental

DType = np.dtype

bool = as_dtype("bool")
int8 = qint8 = as_dtype("int8")
int16 = qint16 = as_dtype("int16")
int32 = qint32 = as_dtype("int32")
int64 = as_dtype("int64")
uint8 = quint8 = as_dtype("uint8")
uint16 = quint16 = as_dtype("uint16")
uint32 = as_dtype("uint32")
uint64 = as_dtype("uint64")
float16 = half = as_dtype("float16")
float32 = as_dtype("float32")
float64 = double = as_dtype("float64")
complex64 = as_dtype("complex64")
complex128 = as_dtype("complex128")
string = as_dtype("string")


def __getattr__(name: str) -> np.dtype[Any]:
    return experimental.load(name, globals())
