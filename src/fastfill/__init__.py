"""Create and fill aligned NumPy arrays, fast.

The functions here follow TensorFlow's call style; `fastfill.numpy` follows NumPy's.

>>> import fastfill as tf
>>> tf.zeros([2, 2], tf.int32)
array([[0, 0],
       [0, 0]], dtype=int32)
"""

# ruff: noqa: E402
from fastfill import _launch

# `python -m fastfill run` replaces this process, which should not spend time on NumPy first.
_launch.run_if_commanded()

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from fastfill import _core, _imports, _tools, compat, dtypes, raw_ops
from fastfill._allocator import allocator
from fastfill._core import (
    Buffer,
    as_dtype,
    constant,
    empty,
    empty_like,
    eye,
    fill,
    fill_into,
    one_hot,
    ones,
    ones_like,
    pad_sequences,
    sequence_mask,
    zeros,
    zeros_like,
)
from fastfill._embedding import get_include, get_sources
from fastfill._install import install, uninstall
from fastfill._memory import Settings, Stats, configure, stats, trim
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

__all__ = [
    "Buffer",
    "Settings",
    "Stats",
    "allocator",
    "as_dtype",
    "bool",
    "compat",
    "complex64",
    "complex128",
    "configure",
    "constant",
    "double",
    "dtypes",
    "empty",
    "empty_like",
    "eye",
    "fill",
    "fill_into",
    "float16",
    "float32",
    "float64",
    "get_include",
    "get_sources",
    "half",
    "install",
    "int8",
    "int16",
    "int32",
    "int64",
    "one_hot",
    "ones",
    "ones_like",
    "pad_sequences",
    "qint8",
    "qint16",
    "qint32",
    "quint8",
    "quint16",
    "raw_ops",
    "sequence_mask",
    "stats",
    "string",
    "trim",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "uninstall",
    "zeros",
    "zeros_like",
]  # fmt: skip


for _name in __all__:
    if getattr(globals()[_name], "__module__", None) == _core.__name__ and _name != "Buffer":
        globals()[_name].__module__ = __name__

_imports.when_imported("threadpoolctl", _tools.teach_threadpoolctl)


if TYPE_CHECKING:  # so that a checker refuses a name that does not exist
    bfloat16: dtypes.DType[Any]
    float4_e2m1fn = float8_e4m3b11fnuz = float8_e4m3fn = float8_e4m3fnuz = bfloat16  # noqa: F821
    float8_e5m2 = float8_e5m2fnuz = int2 = int4 = uint2 = uint4 = bfloat16  # noqa: F821
else:

    def __getattr__(name: str) -> Any:
        if name in ("dtensor", "numpy"):
            return _import_module(f"{__name__}.{name}")
        return dtypes.experimental.load(name, globals())
