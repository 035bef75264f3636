"""A 4 GiB array of ones in 64 shards, on Dask's local threads."""

import dask.array as da
import numpy as np

import fastfill as ff

SHAPE, SHARDS = (2**15, 2**15), 64


def ours() -> da.Array:
    mesh = ff.dtensor.create_mesh({"rows": SHARDS})
    return ff.ones(SHAPE, layout=ff.dtensor.Layout.batch_sharded(mesh, "rows", 2))


def dasks() -> da.Array:
    return da.ones(SHAPE, dtype=np.float32, chunks=(SHAPE[0] // SHARDS, -1))


def _update(chunk: np.ndarray) -> np.ndarray:
    chunk = np.require(chunk, requirements="W")  # Dask's own chunks are read-only broadcasts
    chunk += 1
    return chunk[:1, :1].copy()  # a sample, so that no reduction is timed


def update_in_place(array: da.Array) -> float:
    return float(array.map_blocks(_update, chunks=(1, 1), dtype=array.dtype).sum().compute())


def reduce(array: da.Array) -> float:
    return float(array.sum().compute())
