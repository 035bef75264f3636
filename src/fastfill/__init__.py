"""Create and fill aligned NumPy arrays, fast.

The functions here follow TensorFlow's call style; `fastfill.numpy` follows NumPy's.

>>> import fastfill as tf
>>> tf.zeros([2, 2], tf.int32)
array([[0, 0],
       [0, 0]], dtype=int32)
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from fastfill import _core, compat, dtypes, raw_ops
from fastfill._core import Buffer, as_dtype, constant, fill_into
from fastfill._embedding import get_include, get_sources
from fastfill._memory import Settings, Stats, allocator, configure, stats, trim
from fastfill.dtypes import (
    bool,
    complex64,
    complex128,
    double,
    float16,
    float32,
    float64,
    half,
    int8,
    int16,
    int32,
    int64,
    qint8,
    qint16,
    qint32,
    quint8,
    quint16,
    string,
    uint8,
    uint16,
    uint32,
    uint64,
)

if TYPE_CHECKING:
    from fastfill import dtensor as dtensor
    from fastfill import numpy as numpy

__version__ = _core.VERSION
_C_API = _core.C_API

empty = _core.tensorflow_empty
eye = _core.tensorflow_eye
fill = _core.tensorflow_fill
ones = _core.tensorflow_ones
ones_like = _core.tensorflow_ones_like
zeros = _core.tensorflow_zeros
zeros_like = _core.tensorflow_zeros_like

__all__ = [
    "Buffer", "Settings", "Stats", "allocator", "as_dtype", "bool", "compat", "complex64",
    "complex128", "configure", "constant", "double", "dtypes", "empty", "eye", "fill", "fill_into",
    "float16", "float32", "float64", "get_include", "get_sources", "half", "int8", "int16", "int32",
    "int64", "ones", "ones_like", "qint8", "qint16", "qint32", "quint8", "quint16", "raw_ops",
    "stats", "string", "trim", "uint8", "uint16", "uint32", "uint64", "zeros", "zeros_like",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name in ("dtensor", "numpy"):
        return _import_module(f"{__name__}.{name}")
    return dtypes.experimental.load(name, globals())
