"""TensorFlow's raw operations, which take keywords only."""

from typing import Any

from numpy.typing import NDArray

from fastfill import _core


def Empty(
    *, shape: Any, dtype: object, init: bool | None = False, name: object = None
) -> NDArray[Any]:
    """An array with unspecified contents, or with `init` the dtype's default value.

    >>> ff.raw_ops.Empty(shape=[2], dtype=ff.int32, init=True)
    array([0, 0], dtype=int32)
    """
    return _core.empty(shape, dtype, init)


def ZerosLike(*, x: object, name: object = None) -> NDArray[Any]:
    """Zeros with the shape and dtype of `x`.

    >>> ff.raw_ops.ZerosLike(x=[1.5])
    array([0.], dtype=float32)
    """
    return _core.zeros_like(x)
