from typing import Any, SupportsIndex, TypeVar, final, overload

import numpy as np
from numpy import empty as empty
from numpy import empty_like as empty_like
from numpy import eye as eye
from numpy import full as full
from numpy import full_like as full_like
from numpy import identity as identity
from numpy import ones as ones
from numpy import ones_like as ones_like
from numpy import zeros as zeros
from numpy import zeros_like as zeros_like
from numpy.typing import NDArray

_Out = TypeVar("_Out")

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
class TensorFlowStyle:
    @overload
    @staticmethod
    def zeros(
        shape: object,
        dtype: object = ...,
        name: object = None,
        layout: None = None,
        *,
        align: SupportsIndex = 64,
        lazy: bool | None = None,
    ) -> NDArray[Any]: ...
    @overload
    @staticmethod
    def zeros(
        shape: object,
        dtype: object = ...,
        name: object = None,
        layout: object = None,
        *,
        align: SupportsIndex = 64,
        lazy: bool | None = None,
    ) -> Any: ...
    @overload
    @staticmethod
    def zeros_like(
        input: object,
        dtype: object = None,
        name: object = None,
        layout: None = None,
        *,
        align: SupportsIndex = 64,
        lazy: bool | None = None,
    ) -> NDArray[Any]: ...
    @overload
    @staticmethod
    def zeros_like(
        input: object,
        dtype: object = None,
        name: object = None,
        layout: object = None,
        *,
        align: SupportsIndex = 64,
        lazy: bool | None = None,
    ) -> Any: ...
    @overload
    @staticmethod
    def fill(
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
    @staticmethod
    def fill(
        dims: object,
        value: object,
        name: object = None,
        layout: object = None,
        *,
        dtype: object = None,
        align: SupportsIndex = 64,
        lazy: bool | None = None,
    ) -> Any: ...
    ones = zeros
    ones_like = zeros_like
    @staticmethod
    def empty(
        shape: object,
        dtype: object = ...,
        init: bool | None = False,
        name: object = None,
        *,
        align: SupportsIndex = 64,
        lazy: bool | None = None,
    ) -> NDArray[Any]: ...
    @staticmethod
    def eye(
        num_rows: object,
        num_columns: object = None,
        batch_shape: object = None,
        dtype: object = ...,
        name: object = None,
        *,
        align: SupportsIndex = 64,
    ) -> NDArray[Any]: ...
    @staticmethod
    def constant(
        value: object, dtype: object = None, shape: object = None, name: object = None
    ) -> NDArray[Any]: ...
