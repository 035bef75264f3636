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
