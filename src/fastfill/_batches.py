"""The rarer cases of `one_hot` and `pad_sequences`."""

from reprlib import repr as brief
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastfill._tensors import require


def scatter_objects(array: NDArray[Any], indices: NDArray[Any], axis: int, value: object) -> None:
    positions = np.arange(array.shape[axis]).reshape(-1, *[1] * (indices.ndim - axis))
    array[np.expand_dims(indices, axis) == positions] = value


def as_rows(sequences: Any) -> tuple[object, ...]:
    require(sequences, "sequences")
    length_of(sequences)
    return tuple(sequences)


def length_of(sequence: Any) -> int:
    try:
        return len(sequence)
    except TypeError:
        raise ValueError(
            f"sequences must be a list of sequences, but {brief(sequence)} has no length"
        ) from None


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
