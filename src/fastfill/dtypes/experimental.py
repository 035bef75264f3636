"""The dtypes that need ml_dtypes, which is imported when one of them is first used."""

from typing import Any

import numpy as np

from fastfill._core import as_dtype

NAMES = (
    "bfloat16",
    "float4_e2m1fn",
    "float8_e4m3b11fnuz",
    "float8_e4m3fn",
    "float8_e4m3fnuz",
    "float8_e5m2",
    "float8_e5m2fnuz",
    "int2",
    "int4",
    "uint2",
    "uint4",
)


def load(name: str, namespace: dict[str, Any]) -> np.dtype[Any]:
    """Serve a module's `__getattr__`, and keep the dtype in the module for next time."""
    if name not in NAMES:
        raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
    dtype = namespace[name] = as_dtype(name)
    return dtype


def __getattr__(name: str) -> np.dtype[Any]:
    return load(name, globals())
