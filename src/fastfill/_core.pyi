from typing import Any, Protocol, SupportsIndex, TypeVar, final, overload

import numpy as np
from numpy.typing import NDArray

numpy_empty = np.empty
numpy_empty_like = np.empty_like
numpy_full = np.full
numpy_full_like = np.full_like
numpy_ones = np.ones
numpy_ones_like = np.ones_like
numpy_zeros = np.zeros
numpy_zeros_like = np.zeros_like
eye = np.eye
identity = np.identity

_Out = TypeVar("_Out")

class _DaskArray(Protocol):
    def __dask_graph__(self) -> object: ...

VERSION: str
KERNEL: str
C_API: object

def allow_direct_adoption(allowed: bool) -> bool: ...
def set_handler(capsule: object = ...) -> object: ...
def get_stats() -> dict[str, int]: ...
def trim() -> int: ...
def configure(
    threads: int | None, cache_bytes: int | None, poison: bool | None
) -> tuple[int, int, bool]: ...
def create_shard(
    dtype: np.dtype[Any], contents: int, value: object, align: int, paging: int, shape: object
) -> NDArray[Any]: ...
def as_dtype(type_value: object) -> np.dtype[Any]: ...
def fill_into(out: _Out, value: object) -> _Out: ...

@final
class Buffer:
    def __new__(cls, nbytes: SupportsIndex, *, align: SupportsIndex = 64) -> Buffer: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def align(self) -> int: ...
    def __len__(self) -> int: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

# With a layout the result is a Dask array, typed as Any because Dask is optional.
@overload
def tensorflow_zeros(
    shape: object,
    dtype: object = ...,
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
@overload
def tensorflow_zeros(
    shape: object,
    dtype: object = ...,
    name: object = None,
    layout: object = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def tensorflow_zeros_like(
    input: _DaskArray,
    dtype: object = None,
    name: object = None,
    layout: object = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def tensorflow_zeros_like(
    input: object,
    dtype: object = None,
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
@overload
def tensorflow_zeros_like(
    input: object,
    dtype: object = None,
    name: object = None,
    layout: object = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def tensorflow_fill(
    dims: object,
    value: object,
    name: object = None,
    layout: None = None,
    *,
    dtype: object = None,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
@overload
def tensorflow_fill(
    dims: object,
    value: object,
    name: object = None,
    layout: object = None,
    *,
    dtype: object = None,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...

tensorflow_ones = tensorflow_zeros
tensorflow_ones_like = tensorflow_zeros_like

def tensorflow_empty(
    shape: object,
    dtype: object = ...,
    init: bool | None = False,
    name: object = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
def tensorflow_eye(
    num_rows: object,
    num_columns: object = None,
    batch_shape: object = None,
    dtype: object = ...,
    name: object = None,
    *,
    align: SupportsIndex = 64,
) -> NDArray[Any]: ...
def constant(
    value: object, dtype: object = None, shape: object = None, name: object = None
) -> NDArray[Any]: ...
