"""Turning a layout into a Dask array whose chunks are made where they are needed."""

import uuid
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastfill.dtensor import Layout

Chunks = tuple[tuple[int, ...], ...]


def _split(size: int, parts: int) -> tuple[int, ...]:
    short, longer = divmod(size, parts)
    return (short + 1,) * longer + (short,) * (parts - longer)


def chunks_of(layout: Any, shape: tuple[int, ...]) -> Chunks:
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


def build(
    make_shard: Callable[[tuple[int, ...]], NDArray[Any]], chunks: Chunks, dtype: np.dtype[Any]
) -> Any:
    try:
        from dask.array import Array
        from dask.blockwise import blockwise
        from dask.layers import ArrayChunkShapeDep
    except ImportError as error:
        raise ImportError(
            "layout= needs Dask: install fastfill's extra `dask`, "
            "or run `pip install 'dask[array,distributed]'`"
        ) from error
    # Dask shares the chunks of arrays with equal names, and these chunks are writable.
    name = f"fastfill-{uuid.uuid4().hex}"
    axes = tuple(range(len(chunks)))
    # One symbolic layer, however many shards there are.
    graph = blockwise(make_shard, name, axes, ArrayChunkShapeDep(chunks), axes, numblocks={})
    return Array(graph, name, chunks, meta=np.empty((0,) * len(chunks), dtype))
