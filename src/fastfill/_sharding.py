"""Turning a layout into a Dask array whose chunks are made where they are needed."""

import uuid
from collections.abc import Callable
from functools import partial
from typing import Any

from numpy.typing import NDArray

from fastfill.dtensor import Layout

Shape = tuple[int, ...]
Create = Callable[[object, Shape], NDArray[Any]]


def _split(size: int, parts: int) -> Shape:
    """Dask's reductions fail on an empty chunk, so a short axis has fewer parts."""
    parts = max(min(parts, size), 1)
    short, longer = divmod(size, parts)
    return (short + 1,) * longer + (short,) * (parts - longer)


def _chunks_of(layout: Any, shape: Shape) -> tuple[Shape, ...]:
    """`layout` is ours or TensorFlow's."""
    if not (hasattr(layout, "sharding_specs") and hasattr(layout, "mesh")):
        raise TypeError(f"layout must be a dtensor Layout, not {layout!r}")
    layout = Layout(layout.sharding_specs, layout.mesh)
    if layout.rank != len(shape):
        raise ValueError(
            f"layout {layout.sharding_specs} has rank {layout.rank}, "
            f"but shape {shape} has rank {len(shape)}"
        )
    return tuple(_split(size, layout.num_shards(axis)) for axis, size in enumerate(shape))


def _make_shard(create: Create, value: object, _identity: str, outline: Any) -> NDArray[Any]:
    return create(value, outline.shape)


def build(create: Create, value: object, shape: Shape, layout: object, prototype: Any) -> Any:
    """`create(value, shape)` makes a shard. With no layout, the prototype's chunks are kept."""
    # A trial raises any error here and now, and casts the value once for all shards.
    sample = create(value, ())
    if sample.ndim:
        raise ValueError(f"dtype must not be a subarray in a sharded array: {sample.shape}")
    chunks = prototype.chunks if layout is None else _chunks_of(layout, shape)
    try:
        import dask.array as da
    except ImportError as error:
        raise ImportError(
            "layout= needs Dask: install fastfill's extra `dask`, "
            "or run `pip install 'dask[array,distributed]'`"
        ) from error
    # Dask shares the chunks of arrays that it cannot tell apart, and these chunks are writable.
    make_shard = partial(_make_shard, create, sample, uuid.uuid4().hex)
    # The chunks of this array are views of one byte, which only carry each shard's shape.
    outlines = da.empty(shape, chunks=chunks, dtype=bool)
    meta = sample.reshape(1)[:0].reshape((0,) * len(shape)) if shape else sample
    return outlines.map_blocks(make_shard, dtype=sample.dtype, meta=meta)
