from collections.abc import Callable, Sequence, Sized
from typing import Any, Literal, Protocol, SupportsIndex, TypeAlias, TypeVar, final, overload

import numpy as np
from numpy.typing import NDArray

_Out = TypeVar("_Out")
_Number = TypeVar("_Number", bound=np.number[Any] | np.bool_)

class _Tensor(Protocol):
    @property
    def shape(self) -> Any: ...

class _TensorShape(Protocol):
    def as_list(self) -> Any: ...

class _DaskArray(Protocol):
    def __dask_graph__(self) -> object: ...

class _Layout(Protocol):
    @property
    def sharding_specs(self) -> Any: ...

_Size: TypeAlias = SupportsIndex | _Tensor
_Shape: TypeAlias = _Size | Sequence[_Size] | _TensorShape
_Side: TypeAlias = Literal["pre", "post"]
# Only numbers keep their dtype: text of every kind becomes an object array.
_Exact: TypeAlias = np.dtype[_Number] | type[_Number]

VERSION: str
KERNEL: str
C_API: object
STAND_INS: dict[str, StandIn]

@final
class StandIn:
    __name__: str
    __wrapped__: Callable[..., Any]
    @property
    def fast_path(self) -> Callable[..., Any]: ...
    def __call__(self, *args: object, **kwargs: object) -> Any: ...

@final
class Buffer:
    def __new__(cls, nbytes: SupportsIndex, *, align: SupportsIndex = 64) -> Buffer: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def align(self) -> int: ...
    def __len__(self) -> int: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

def allow_direct_adoption(allowed: bool) -> bool: ...
def advance_clock(seconds: float) -> None: ...
def read_align(align: SupportsIndex) -> int: ...
def default_handler() -> object: ...
def pool_handler(align: int) -> object: ...
def set_handler(capsule: object) -> object: ...
def replace_default(variable: object, old: object, new: object) -> bool: ...
def set_hooks(wanted: bool) -> int: ...
def tune_heap(wanted: bool) -> None: ...
def get_stats() -> dict[str, int]: ...
def trim() -> int: ...
def configure(
    threads: int | None, cache_bytes: int | None, poison: bool | None
) -> tuple[int, int, bool]: ...
def fill_into(out: _Out, value: object, *, where: object = None) -> _Out: ...
@overload
def as_dtype(type_value: _Exact[_Number]) -> np.dtype[_Number]: ...
@overload
def as_dtype(type_value: object) -> np.dtype[Any]: ...

# With a layout the result is a Dask array, which is typed as Any because Dask is optional.
@overload
def zeros(
    shape: _Shape,
    dtype: None = None,
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[np.float32]: ...
@overload
def zeros(
    shape: _Shape,
    dtype: _Exact[_Number],
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
def zeros(
    shape: _Shape,
    dtype: object = None,
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
@overload
def zeros(
    shape: _Shape,
    dtype: object = None,
    name: object = None,
    layout: _Layout | None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def ones(
    shape: _Shape,
    dtype: None = None,
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[np.float32]: ...
@overload
def ones(
    shape: _Shape,
    dtype: _Exact[_Number],
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
def ones(
    shape: _Shape,
    dtype: object = None,
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
@overload
def ones(
    shape: _Shape,
    dtype: object = None,
    name: object = None,
    layout: _Layout | None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def empty(
    shape: _Shape,
    dtype: None = None,
    init: bool | None = False,
    name: object = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[np.float32]: ...
@overload
def empty(
    shape: _Shape,
    dtype: _Exact[_Number],
    init: bool | None = False,
    name: object = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
def empty(
    shape: _Shape,
    dtype: object = None,
    init: bool | None = False,
    name: object = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
@overload
def zeros_like(
    input: _DaskArray,
    dtype: object = None,
    name: object = None,
    layout: _Layout | None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def zeros_like(
    input: NDArray[_Number],
    dtype: None = None,
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
def zeros_like(
    input: object,
    dtype: _Exact[_Number],
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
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
def zeros_like(
    input: object,
    dtype: object = None,
    name: object = None,
    layout: _Layout | None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def ones_like(
    input: _DaskArray,
    dtype: object = None,
    name: object = None,
    layout: _Layout | None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def ones_like(
    input: NDArray[_Number],
    dtype: None = None,
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
def ones_like(
    input: object,
    dtype: _Exact[_Number],
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
def ones_like(
    input: object,
    dtype: object = None,
    name: object = None,
    layout: None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
@overload
def ones_like(
    input: object,
    dtype: object = None,
    name: object = None,
    layout: _Layout | None = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def empty_like(
    input: _DaskArray, dtype: object = None, name: object = None, *, align: SupportsIndex = 64
) -> Any: ...
@overload
def empty_like(
    input: NDArray[_Number], dtype: None = None, name: object = None, *, align: SupportsIndex = 64
) -> NDArray[_Number]: ...
@overload
def empty_like(
    input: object, dtype: _Exact[_Number], name: object = None, *, align: SupportsIndex = 64
) -> NDArray[_Number]: ...
@overload
def empty_like(
    input: object, dtype: object = None, name: object = None, *, align: SupportsIndex = 64
) -> NDArray[Any]: ...
@overload
def fill(
    dims: _Shape,
    value: _Number,
    name: str | None = None,
    layout: None = None,
    *,
    dtype: None = None,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
def fill(
    dims: _Shape,
    value: object,
    name: str | None = None,
    layout: None = None,
    *,
    dtype: _Exact[_Number],
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
def fill(
    dims: _Shape,
    value: object,
    name: str | None = None,
    layout: None = None,
    *,
    dtype: object = None,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
@overload
def fill(
    dims: _Shape,
    value: object,
    name: str | None = None,
    layout: _Layout | None = None,
    *,
    dtype: object = None,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> Any: ...
@overload
def eye(
    num_rows: _Size,
    num_columns: _Size | None = None,
    batch_shape: _Shape | None = None,
    dtype: None = None,
    name: object = None,
    *,
    align: SupportsIndex = 64,
) -> NDArray[np.float32]: ...
@overload
def eye(
    num_rows: _Size,
    num_columns: _Size | None,
    batch_shape: _Shape | None,
    dtype: _Exact[_Number],
    name: object = None,
    *,
    align: SupportsIndex = 64,
) -> NDArray[_Number]: ...
@overload
def eye(
    num_rows: _Size,
    num_columns: _Size | None = None,
    batch_shape: _Shape | None = None,
    *,
    dtype: _Exact[_Number],
    name: object = None,
    align: SupportsIndex = 64,
) -> NDArray[_Number]: ...
@overload
def eye(
    num_rows: _Size,
    num_columns: _Size | None = None,
    batch_shape: _Shape | None = None,
    dtype: object = None,
    name: object = None,
    *,
    align: SupportsIndex = 64,
) -> NDArray[Any]: ...
@overload
def constant(
    value: NDArray[_Number], dtype: None = None, shape: _Shape | None = None, name: object = None
) -> NDArray[_Number]: ...
@overload
def constant(
    value: object, dtype: _Exact[_Number], shape: _Shape | None = None, name: object = None
) -> NDArray[_Number]: ...
@overload
def constant(
    value: object, dtype: object = None, shape: _Shape | None = None, name: object = None
) -> NDArray[Any]: ...
@overload
def one_hot(
    indices: object,
    depth: _Size,
    on_value: None = None,
    off_value: None = None,
    axis: SupportsIndex | None = None,
    dtype: None = None,
    name: object = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[np.float32]: ...
@overload
def one_hot(
    indices: object,
    depth: _Size,
    on_value: object = None,
    off_value: object = None,
    axis: SupportsIndex | None = None,
    *,
    dtype: _Exact[_Number],
    name: object = None,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[_Number]: ...
@overload
def one_hot(
    indices: object,
    depth: _Size,
    on_value: object = None,
    off_value: object = None,
    axis: SupportsIndex | None = None,
    dtype: object = None,
    name: object = None,
    *,
    align: SupportsIndex = 64,
    lazy: bool | None = None,
) -> NDArray[Any]: ...
@overload
def sequence_mask(
    lengths: object,
    maxlen: _Size | None = None,
    dtype: None = None,
    name: object = None,
    *,
    align: SupportsIndex = 64,
) -> NDArray[np.bool_]: ...
@overload
def sequence_mask(
    lengths: object,
    maxlen: _Size | None,
    dtype: _Exact[_Number],
    name: object = None,
    *,
    align: SupportsIndex = 64,
) -> NDArray[_Number]: ...
@overload
def sequence_mask(
    lengths: object,
    maxlen: _Size | None = None,
    *,
    dtype: _Exact[_Number],
    name: object = None,
    align: SupportsIndex = 64,
) -> NDArray[_Number]: ...
@overload
def sequence_mask(
    lengths: object,
    maxlen: _Size | None = None,
    dtype: object = None,
    name: object = None,
    *,
    align: SupportsIndex = 64,
) -> NDArray[Any]: ...
@overload
def pad_sequences(
    sequences: Sized,
    maxlen: SupportsIndex | None = None,
    dtype: Literal["int32"] = "int32",
    padding: _Side = "pre",
    truncating: _Side = "pre",
    value: object = 0.0,
    *,
    align: SupportsIndex = 64,
) -> NDArray[np.int32]: ...
@overload
def pad_sequences(
    sequences: Sized,
    maxlen: SupportsIndex | None,
    dtype: _Exact[_Number],
    padding: _Side = "pre",
    truncating: _Side = "pre",
    value: object = 0.0,
    *,
    align: SupportsIndex = 64,
) -> NDArray[_Number]: ...
@overload
def pad_sequences(
    sequences: Sized,
    maxlen: SupportsIndex | None = None,
    *,
    dtype: _Exact[_Number],
    padding: _Side = "pre",
    truncating: _Side = "pre",
    value: object = 0.0,
    align: SupportsIndex = 64,
) -> NDArray[_Number]: ...
@overload
def pad_sequences(
    sequences: Sized,
    maxlen: SupportsIndex | None = None,
    dtype: object = "int32",
    padding: _Side = "pre",
    truncating: _Side = "pre",
    value: object = 0.0,
    *,
    align: SupportsIndex = 64,
) -> NDArray[Any]: ...
