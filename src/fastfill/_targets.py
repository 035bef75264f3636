"""The rarer arguments of `fill_into`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def view_buffer(out: Any, value: object) -> NDArray[Any]:
    """An array over anything that exports the buffer protocol."""
    try:
        view = memoryview(out)
    except TypeError:
        raise TypeError(
            f"out must be an ndarray or export the buffer protocol, not {type(out).__name__}"
        ) from None
    target = np.asarray(view)
    # To NumPy a C character is text, into which 0 would be written as "0".
    is_character = view.format.lstrip("@=<>!") in ("c", "w")
    if is_character and (isinstance(value, int) or np.asarray(value).dtype.kind in "biufc"):
        return target.view(f"{target.dtype.byteorder}u{target.itemsize}")
    return target


def as_records(value: Any, dtype: np.dtype[Any]) -> Any:
    """Nested lists with each tuple as one record. `copyto` would take a tuple for an axis."""
    first = value
    for _ in range(64):  # a list may hold itself
        first = first[0] if type(first) is list and first else first
    return np.array(value, dtype) if isinstance(first, tuple) else value


def as_mask(where: object, target: NDArray[Any]) -> NDArray[np.bool_]:
    """A mask with the target's shape, which filling the target cannot change."""
    mask = np.asarray(where) if isinstance(where, np.ndarray) else np.asarray(where, bool)
    if mask.dtype != bool:
        raise TypeError(f"where must be a boolean mask, not an array of {mask.dtype}")
    if np.may_share_memory(mask, np.asarray(target)):
        mask = mask.copy()
    try:
        return np.broadcast_to(mask, target.shape)
    except ValueError:
        raise ValueError(
            f"where has shape {mask.shape}, which does not broadcast to out's {target.shape}"
        ) from None


def cast_selected(value: Any, target: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[Any]:
    """The value in the target's dtype. Elements that are not selected can cause no error."""
    is_ready = isinstance(value, np.ndarray) and value.dtype == target.dtype
    if is_ready and value.ndim <= target.ndim and not np.may_share_memory(value, target):
        return np.broadcast_to(value, target.shape)
    cast = np.empty_like(target)
    np.copyto(cast, value, "unsafe", mask)
    return cast
