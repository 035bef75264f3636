"""Other libraries' tensors and shapes, and the rarer arguments of the top level.

pandas and xarray serve labels as attributes. So an attribute counts here only if the object really
has it, and not through `__getattr__`.
"""

import math
import operator
import sys
from inspect import getattr_static
from reprlib import repr as brief
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_DIMS = 64
MISSING = object()


def require(argument: object, name: str) -> None:
    if argument is MISSING:
        raise TypeError(f"missing a required argument: {name!r}")


def _has(value: object, name: str) -> bool:
    return hasattr(type(value), name) or getattr_static(value, name, MISSING) is not MISSING


def is_tensor(value: Any) -> bool:
    """Whether its own shape and dtype describe it, so that its data need not be read."""
    if not hasattr(type(value), "__array__"):  # perhaps a proxy, so any attribute counts
        return hasattr(value, "dtype") and (_has(value, "shape") or hasattr(value, "shape"))
    # The dtypes of pandas say little about the array that it converts to.
    is_pandas = any(kind.__module__.partition(".")[0] == "pandas" for kind in type(value).__mro__)
    return not is_pandas and _has(value, "dtype") and _has(value, "shape")


def is_dask_array(value: object) -> bool:
    return _has(value, "__dask_graph__") and _has(value, "numblocks")


def is_sequence(value: object) -> bool:
    return (
        hasattr(type(value), "__getitem__")
        and not isinstance(value, str | bytes | bytearray | np.generic)
        and not hasattr(value, "keys")
    )


def check_dense(tensor: Any, name: str) -> None:
    kind = type(tensor).__name__
    if (
        "Ragged" in kind
        or "Sparse" in kind
        or _has(tensor, "nnz")
        or _has(tensor, "nse")
        or (_has(tensor, "is_nested") and tensor.is_nested is True)
        or (type(tensor).__module__.startswith("torch") and str(tensor.layout) != "torch.strided")
    ):
        raise ValueError(f"{name} is a ragged or sparse {kind}: convert it to a dense tensor first")


def _as_python(value: Any) -> Any:
    """An array or tensor as Python numbers, which keep apart integers, floats and Booleans."""
    if not hasattr(value, "dtype") or not hasattr(value, "shape"):
        return value
    if len(value.shape) > 1 or (len(value.shape) and value.shape[0] > MAX_DIMS):
        return value  # too large to be a shape, so the caller refuses it unread
    array = value if hasattr(type(value), "tolist") else np.asarray(value)
    return value if getattr(array.dtype, "kind", "") in ("m", "M") else array.tolist()


def read_size(size: Any, name: str, whole: object) -> int:
    """One dimension of the argument `name`, whose value is `whole`."""
    require(size, name)
    size = _as_python(size)
    if size is None or (type(size) is float and math.isnan(size)):  # Dask's unknown size
        raise ValueError(f"{name} must be fully known, not {brief(whole)}")
    if is_sequence(size):
        raise ValueError(f"{name} has too many levels of nesting: {brief(whole)}")
    if type(size) is bool or not hasattr(type(size), "__index__"):
        raise TypeError(f"{name} must be made of integers, not {brief(whole)}")
    number = operator.index(size)
    if number < 0:
        raise ValueError(f"negative dimensions are not allowed: {name}={brief(whole)}")
    if number > sys.maxsize:
        raise ValueError(f"array is too big: {name}={brief(whole)}")
    return number


def read_shape(shape: Any, name: str) -> list[int]:
    sizes = _as_python(shape)
    if not is_sequence(sizes) or (hasattr(sizes, "dtype") and len(getattr(sizes, "shape", ())) > 1):
        sizes = (sizes,)  # read_size refuses a matrix, even one with no rows
    elif getattr(sizes, "rank", 0) is None:
        raise ValueError(f"{name} must be fully known, not {brief(shape)}")
    result: list[int] = []
    for size in sizes:
        if len(result) == MAX_DIMS:
            raise ValueError(f"{name} has more than {MAX_DIMS} dimensions: {brief(shape)}")
        result.append(read_size(size, name, shape))
    return result


def encode_strings(value: object, name: str) -> NDArray[np.object_]:
    """An object array of exact `bytes`. Text becomes UTF-8."""
    strings = np.array(value, object, order="C")
    flat = strings.reshape(-1)
    for index, item in enumerate(flat):
        if not isinstance(item, str | bytes) and is_tensor(item):
            item = np.asarray(item).item()
        if not isinstance(item, str | bytes):
            raise TypeError(f"{name} must hold text or bytes for dtype string, not {brief(item)}")
        flat[index] = item.encode() if isinstance(item, str) else bytes(item)
    return strings
