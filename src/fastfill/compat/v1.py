"""The TensorFlow 1 forms of the creation functions."""

from typing import Any

from numpy.typing import NDArray

from fastfill import _core

ones = _core.ones
zeros = _core.zeros


def zeros_like(
    tensor: object, dtype: object = None, name: object = None, optimize: bool = True
) -> NDArray[Any]:
    """Zeros like `tensor`. `name` and `optimize` have no effect.

    >>> ff.compat.v1.zeros_like(tensor=[1, 2], optimize=False)
    array([0, 0], dtype=int32)
    """
    return _core.zeros_like(tensor, dtype)


def ones_like(
    tensor: object, dtype: object = None, name: object = None, optimize: bool = True
) -> NDArray[Any]:
    """Ones like `tensor`. `name` and `optimize` have no effect.

    >>> ff.compat.v1.ones_like(tensor=[1, 2], dtype=ff.int8)
    array([1, 1], dtype=int8)
    """
    return _core.ones_like(tensor, dtype)
