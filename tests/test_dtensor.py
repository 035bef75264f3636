import os
import tracemalloc

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster, futures_of, wait
from support import IS_SANITIZED, MIB, eventually, is_aligned, run_python

import fastfill as ff
from fastfill.dtensor import UNSHARDED, Layout, create_mesh

MESH = create_mesh([("x", 2), ("y", 3)])
XY = Layout(["x", "y"], MESH)


def rows(shards):
    return Layout.batch_sharded(create_mesh({"batch": shards}), "batch", 2)


@pytest.mark.parametrize(
    ("shape", "layout", "chunks"),
    [
        ([4, 6], XY, ((2, 2), (2, 2, 2))),
        ([4, 6], Layout(["x", UNSHARDED], MESH), ((2, 2), (6,))),
        ([4, 6], Layout.inner_sharded(MESH, "x", 2), ((4,), (3, 3))),
        ([4, 6], Layout.replicated(MESH, 2), ((4,), (6,))),
        ([5, 7], XY, ((3, 2), (3, 2, 2))),
        ([0, 2], XY, ((0,), (1, 1))),
        ([], Layout([], MESH), ()),
    ],
)
def test_shard_shapes_and_values(shape, layout, chunks):
    like = np.empty(shape, "i2")
    for array, expected in [
        (ff.zeros(shape, layout=layout), ff.zeros(shape)),
        (ff.zeros(shape, ff.string, layout=layout), ff.zeros(shape, ff.string)),
        (ff.ones(shape, "S2", None, layout), ff.ones(shape, "S2")),
        (ff.fill(shape, -7, layout=layout), ff.fill(shape, -7)),
        (ff.fill(shape, b"a\0", layout=layout), ff.fill(shape, b"a\0")),
        (ff.zeros_like(like, layout=layout), ff.zeros_like(like)),
        (ff.ones_like(like, ff.bfloat16, layout=layout), ff.ones_like(like, ff.bfloat16)),
    ]:
        assert isinstance(array, da.Array) and (array.chunks, array.dtype) == (
            chunks,
            expected.dtype,
        )
        assert np.asarray(array.compute()).tolist() == expected.tolist()


def test_a_short_axis_has_no_empty_chunk():
    array = ff.ones([3, 6], layout=rows(8))
    assert array.chunks == ((1, 1, 1), (6,)) and da.compute(array.std(), array.max()) == (0, 1)


@pytest.mark.slow
def test_works_with_query_planning():
    run_python(
        """
        import dask.array as da
        layout = ff.dtensor.Layout(["x"], ff.dtensor.create_mesh({"x": 2}))
        array = ff.fill([5], 3, layout=layout)
        assert isinstance(array, da.Array) and array.sum().compute() == 15
        like = ff.ones_like(da.zeros(5, chunks=2))
        assert like.chunks == ((2, 2, 1),) and like.sum().compute() == 5
        assert array.name != ff.fill([5], 3, layout=layout).name
        """,
        DASK_ARRAY__QUERY_PLANNING=True,
    )


def add_one_in_place(chunk):
    assert chunk.flags.owndata and is_aligned(chunk, 4096)
    chunk += 1
    return chunk


def test_chunks_are_writable_aligned_and_never_shared():
    first, second = (ff.ones([4, 6], layout=XY, align=4096) for _ in range(2))
    updated = first.map_blocks(add_one_in_place, dtype=first.dtype, meta=first._meta)
    assert [array.sum() for array in da.compute(updated, second)] == [48, 24]


def test_like_keeps_a_dask_arrays_chunks_without_computing_it():
    def explode(chunk):
        raise AssertionError("computed")

    source = da.ones((5, 4), chunks=((1, 4), (3, 1))).map_blocks(explode, meta=np.empty((0, 0)))
    for array, total in [(ff.zeros_like(source), 0), (ff.ones_like(source, ff.int8), 20)]:
        assert array.chunks == source.chunks and array.sum().compute() == total
    assert ff.ones_like(source, layout=XY).chunks == ((3, 2), (2, 1, 1))
    with pytest.raises(ValueError, match="fully known"):
        ff.zeros_like(source[source > 0])


def test_graph_for_many_shards_is_small():
    ff.ones([4, 6], layout=XY)
    tracemalloc.start()
    try:
        array = ff.ones([10**7, 10**6], layout=rows(100_000))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert array.npartitions == 100_000 and peak < 16 * MIB
    assert not any(layer.is_materialized() for layer in array.dask.layers.values())


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ff.zeros([4], layout=XY), ValueError, "rank 2.*rank 1"),
        (lambda: ff.zeros([4], layout="x"), TypeError, "layout must be"),
        (lambda: ff.ones([4, 6], ff.string, layout=XY), TypeError, "string"),
        (lambda: ff.fill([4, 6], 10**400, layout=XY, dtype=float), OverflowError, "large"),
        (lambda: ff.zeros([2**62, 2**62], layout=XY), ValueError, "too big"),
        (lambda: Layout(["z"], MESH), ValueError, "unknown mesh dimension 'z'"),
        (lambda: Layout(["x", "x"], MESH), ValueError, "'x' is repeated"),
        (lambda: Layout([None, "x"], MESH), TypeError, "UNSHARDED"),
        (lambda: create_mesh([("x", 2), ("x", 3)]), ValueError, "repeated"),
        (lambda: create_mesh([("x", 0)]), ValueError, "positive"),
        (lambda: create_mesh([("x", 2.0)]), TypeError, "integer"),
        (lambda: create_mesh(("x", 2)), TypeError, "pairs"),
        (lambda: Layout(MESH, ["x"]), TypeError, "mesh must be a Mesh"),
        (lambda: XY.num_shards(5), ValueError, "axis 5 is out of range"),
        (lambda: ff.fill_into(ff.ones([4, 6], layout=XY), 7), TypeError, "must be an ndarray"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="numpy.full wraps it")
def test_value_out_of_range_is_refused():
    with pytest.raises(OverflowError, match="300"):
        ff.fill([4, 6], 300, layout=XY, dtype=ff.uint8)


def test_missing_dask_names_the_extra():
    program = """
        sys.modules["dask"] = None
        ff.zeros([2], layout=ff.dtensor.Layout(["x"], ff.dtensor.create_mesh({"x": 2})))
        """
    assert "extra `dask`" in run_python(program, check=False).stderr


@pytest.fixture
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            memory_limit="1.5GiB",
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


on_cluster = pytest.mark.filterwarnings("ignore")  # Dask leaves sockets for the collector


@on_cluster
@pytest.mark.slow
def test_workers_make_the_shards_and_a_lost_one_is_replaced(client):
    before = ff.stats()
    array = ff.fill([4000, 1000], 3, layout=rows(40)).persist()
    wait(array)
    assert all(client.has_what().values()) and len(client.has_what()) == 2
    assert all(client.run(lambda: ff.stats().live_bytes).values())
    shards = client.map(
        lambda a: (a.shape, a.flags.writeable, a.ctypes.data % 64), futures_of(array)
    )
    assert set(client.gather(shards)) == {((100, 1000), True, 0)}
    after = ff.stats()
    assert after.hits + after.misses <= before.hits + before.misses + 1  # one trial element

    strings = ff.zeros([4, 2], ff.string, layout=rows(2))
    assert strings.compute().tolist() == [[b"", b""]] * 4

    victim, process = next(iter(client.run(os.getpid).items()))
    os.kill(process, 9)
    assert eventually(lambda: victim not in client.has_what(), seconds=30)
    assert array.sum().compute() == 3 * 4000 * 1000


@on_cluster
@pytest.mark.slow
@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizer's memory would count against the limit")
def test_array_far_larger_than_the_workers_memory(client):
    workers = client.run(os.getpid)
    array = ff.ones([2**16, 2**16], ff.int64, layout=rows(256))
    assert array.nbytes == 32 * 2**30 and array.sum().compute() == 2**32
    assert client.run(os.getpid) == workers
