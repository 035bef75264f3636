"""The rarer cases of `one_hot` and `pad_sequences`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def scatter_objects(array: NDArray[Any], indices: NDArray[Any], axis: int, value: object) -> None:
    positions = np.arange(array.shape[axis]).reshape(-1, *[1] * (indices.ndim - axis))
    array[np.expand_dims(indices, axis) == positions] = value


def place_row(
    array: NDArray[Any], index: int, start: int, part: object, dtype: np.dtype[Any]
) -> None:
    values = np.asarray(part, dtype)
    if values.shape[1:] != array.shape[2:]:
        raise ValueError(
            f"the items of sequence {index} have shape {values.shape[1:]}, "
            f"but earlier ones have {array.shape[2:]}"
        )
    array[index, start : start + len(values)] = values
