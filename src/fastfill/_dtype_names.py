"""TensorFlow's and PyTorch's spellings of dtypes, as NumPy's.

Their dtypes are known by their attributes, so that neither library is imported.
"""

import re
from functools import lru_cache
from importlib import import_module
from reprlib import repr as brief
from typing import Any

import numpy as np

_QUANTIZED = {name: name[1:] for name in ("qint8", "quint8", "qint16", "quint16", "qint32")}

# The names whose meaning is not NumPy's.
_NAMES = {"float": "float32", "string": "object", **_QUANTIZED}

# The values of TensorFlow's DataType enumeration, from 1. Those from 101 are reference types.
_ENUMERATED = """
    float32 float64 int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 bfloat16
    qint16 quint16 uint16 complex128 float16 resource variant uint32 uint64 float8_e5m2
    float8_e4m3fn float8_e4m3fnuz float8_e4m3b11fnuz float8_e5m2fnuz int4 uint4 int2 uint2
    float4_e2m1fn
""".split()  # noqa: SIM905

_FROM_ML_DTYPES = r"bfloat16|b?complex32|float[468]_\w+|u?int[124]"
_OBJECT_TYPES = (object, np.object_, np.dtypes.ObjectDType)


def refuse_dtype(given: object) -> TypeError:
    return TypeError(f"dtype is not one that an array can have: {brief(given)}")


def _foreign_name(spelling: Any) -> str | None:
    kind = type(spelling)
    if kind.__module__ == "torch" and kind.__name__ == "dtype":
        return str(spelling).removeprefix("torch.")
    return str(spelling.name) if hasattr(kind, "as_datatype_enum") else None


def is_dtype_object(value: object) -> bool:
    return isinstance(value, np.dtype | type) or _foreign_name(value) is not None


def _translate_name(name: str) -> str:
    name = name.removesuffix("_ref")
    if name not in np.sctypeDict and re.fullmatch(_FROM_ML_DTYPES, name):
        try:
            import_module("ml_dtypes")  # which teaches NumPy the names
        except ImportError as error:
            raise ImportError(
                f"dtype {name} needs ml_dtypes: install fastfill's extra `ml`, "
                "or run `pip install ml_dtypes`"
            ) from error
    return _NAMES.get(name, name)


def translate(spelling: Any) -> object:
    """What to give NumPy for a top-level `dtype` argument."""
    if spelling is int or (isinstance(spelling, str) and spelling == "int"):
        raise TypeError(f"dtype={spelling!r} does not say how wide: use int32 or int64")
    if spelling is float or spelling is None:
        return np.float32
    if isinstance(spelling, str):
        return _translate_name(str(spelling))
    if type(spelling) is int and 0 < spelling < 200 and 0 < spelling % 100 <= len(_ENUMERATED):
        return _translate_name(_ENUMERATED[spelling % 100 - 1])
    if isinstance(spelling, np.ndarray):
        return spelling.dtype
    if isinstance(spelling, type) and spelling not in _OBJECT_TYPES:
        # NumPy takes any class that it does not know as `object`.
        known = (np.generic, np.dtype, bool, complex, str, bytes, memoryview)
        is_ctype = type(spelling).__module__ in ("ctypes", "_ctypes")
        if not (issubclass(spelling, known) or hasattr(spelling, "dtype") or is_ctype):
            raise refuse_dtype(spelling)
    name = _foreign_name(spelling)
    return spelling if name is None else _translate_name(name)


translate_hashable = lru_cache(256)(translate)


def unquantize(record: np.dtype[Any]) -> np.dtype[Any]:
    """TensorFlow gives NumPy its quantized types as records of one field."""
    name = (record.names or ("",))[0]
    return record[0] if name in _QUANTIZED and record == [(name, _QUANTIZED[name])] else record
