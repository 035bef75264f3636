"""What holds for every new array."""

import ctypes
import gc
import pickle
import sys
import tracemalloc

import numpy as np
import pytest
from numpy._core.multiarray import get_handler_name
from support import KIB, MIB, is_aligned, is_half_line

import fastfill as ff
import fastfill.numpy as fnp

pytestmark = pytest.mark.usefixtures("both_routes")

SIZES = [0, 1, 65, KIB + 1, 256 * KIB, 256 * KIB + 1, 4 * MIB - 1, 4 * MIB, 33 * MIB]
PADDED = np.dtype([("a", "u1"), ("b", "g"), ("c", "u2", 3)], align=True)


@pytest.mark.parametrize("size", SIZES)
def test_is_an_ordinary_array(size):
    array = ff.fill([size], 7, dtype=ff.uint8)
    expected = np.full(size, 7, np.uint8)
    assert type(array) is np.ndarray and array.base is None and is_aligned(array)
    assert (array.flags, array.strides) == (expected.flags, expected.strides)
    assert sys.getsizeof(array) == sys.getsizeof(expected)
    assert array[1:].base is array
    for copy in (np.from_dlpack(array), memoryview(array), pickle.loads(pickle.dumps(array))):
        assert np.array_equal(copy, expected)
    assert b"fastfill" not in pickle.dumps(array)


@pytest.mark.parametrize("size", SIZES)
def test_recycled_dirty_block_gives_true_zeros(size):
    for _ in range(3):
        array = ff.zeros(size, ff.uint8)
        assert not array.any()
        array[:] = 0xEE
        del array
    fnp.full(size, 0xEE, "u1")
    hits = ff.stats().hits
    assert not fnp.full(size, 0, "u1").any()
    assert ff.stats().hits == hits + 1


@pytest.mark.parametrize("align", [1, 64, 128, 4096, 65536, 2 * MIB])
@pytest.mark.parametrize("lazy", [None, True, False])
def test_alignment_and_contents_last_through_resize(align, lazy):
    array = ff.fill([MIB], 3, dtype=ff.uint8, align=align, lazy=lazy)
    for size in (MIB + 1, 9 * MIB, 20 * MIB, 5 * MIB, 600 * KIB, 700 * KIB, 100, 0, 5000):
        kept = min(size, array.size)
        array.resize(size, refcheck=False)
        assert is_aligned(array, max(align, 64))
        assert (array[:kept] == 3).all() and not array[kept:].any()
        array[:] = 3


@pytest.mark.parametrize("size", SIZES)
def test_stand_ins_start_in_the_middle_of_a_line_also_after_resize(size):
    for array in (fnp.empty(size, "u1"), fnp.zeros(size, "u1"), fnp.ones(size, "u1")):
        assert is_half_line(array)
        for later in (size + 1, 9 * MIB, 600 * KIB, 100, 0, 5000):
            array.resize(later, refcheck=False)
            assert is_half_line(array)


def test_every_tiny_size_is_filled_and_leaves_its_neighbours_alone():
    for size in range(2100):
        for create in (fnp.full, lambda size, value, dtype: ff.fill(size, value, dtype=dtype)):
            for _ in range(2):  # new, then recycled
                arrays = [create(size, value, "u1") for value in (1, 2, 3)]
                assert [a.tobytes() for a in arrays] == [bytes([v]) * size for v in (1, 2, 3)]
                del arrays


@pytest.mark.parametrize("dtype", [ff.string, "V0", ("f4", (2, 3)), [("a", "O")]])
def test_any_dtype_can_be_aligned(dtype):
    array = ff.zeros(5, dtype, align=4096)
    assert is_aligned(array, 4096) and array.flags.owndata
    assert array.tolist() == ([b""] * 5 if dtype is ff.string else np.zeros(5, dtype).tolist())


def test_shows_in_tracemalloc():
    def traced():
        domain = tracemalloc.DomainFilter(True, np.lib.tracemalloc_domain)
        snapshot = tracemalloc.take_snapshot().filter_traces([domain])
        return sorted(trace.size for trace in snapshot.traces)

    tracemalloc.start()
    try:
        held = [ff.zeros(0), ff.ones(1000), ff.Buffer(77)]
        assert traced() == [1, 77, 4000]
        held.clear()
        assert traced() == []
    finally:
        tracemalloc.stop()


def test_numpy_can_use_the_arrays_handler_for_its_own_buffers():
    array = ff.fill([1000], 5).view(">i4")
    array.sort()
    assert array.argsort(kind="stable").tolist() == list(range(1000))
    owner = ff.ones(3)
    owner.__setstate__(np.arange(5.0).__reduce__()[2])
    assert owner.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("dtype", ["g", "G", ">g", PADDED])
@pytest.mark.parametrize("value_shape", [(), (3,), (8, 3)])
def test_padding_is_zero(dtype, value_shape):
    clean, dirty = np.zeros(value_shape, dtype), np.ones(value_shape, dtype)
    dirty.reshape(-1).view("u1")[:] = 0xEE
    # Zero has no set bit in its value, so anything left over is padding.
    for name in clean.dtype.names or [...]:
        for offset in value_bytes(clean.dtype, name):
            dirty.reshape(-1, 1).view("u1")[:, offset] = 0
    ff.configure(poison=True)
    for value in (dirty, 0, np.zeros(value_shape)):
        assert not any(fnp.full((8, 3), value, dtype).tobytes())


def value_bytes(dtype, name):
    dtype, start = dtype.fields[name] if dtype.names else (dtype, 0)
    if dtype.char not in "gG" or np.finfo("g").nmant != 63:
        return range(start, start + dtype.itemsize)
    width = np.dtype("g").itemsize
    used = range(10) if dtype.isnative else range(width - 10, width)
    return [start + i for i in range(dtype.itemsize) if i % width in used]


def test_padding_is_zero_in_every_form_of_eye():
    expected = fnp.full((2, 2), [[1, 0], [0, 1]], "g").tobytes()
    assert fnp.eye(np.array(2), dtype="g").tobytes() == fnp.eye(2, dtype="g").tobytes() == expected


def test_zero_path_is_chosen_by_bytes():
    assert np.signbit(ff.fill([MIB], -0.0)).all()
    assert (fnp.full(MIB, 0, "U1") == "0").all()


def handler_of(array):
    """The field follows the object's head, seven pointers and two ints."""
    offset = object.__basicsize__ + 9 * ctypes.sizeof(ctypes.c_void_p)
    return ctypes.py_object.from_address(id(array) + offset).value


def test_references_are_balanced():
    dtype = np.dtype([("a", "i4")])
    probe = ff.ones(3, dtype)  # each route has a handler of its own
    pool = handler_of(probe)
    assert get_handler_name(probe) == "fastfill" and "mem_handler" in repr(pool)
    gc.collect()
    before = sys.getrefcount(dtype), sys.getrefcount(pool), ff.stats().live_bytes
    for _ in range(100):
        ff.zeros(3, dtype), fnp.ones(3, dtype), fnp.eye(3, dtype=dtype), ff.ones(0, dtype)
    assert (sys.getrefcount(dtype), sys.getrefcount(pool), ff.stats().live_bytes) == before


def test_buffer():
    ff.fill([5000], 9, dtype=ff.uint8)
    buffer = ff.Buffer(5000)
    view = np.asarray(buffer)
    assert len(buffer) == buffer.nbytes == view.size and is_aligned(view) and not view.any()
    memoryview(buffer)[3] = 8
    del buffer
    assert view[3] == 8
    assert is_aligned(np.asarray(ff.Buffer(0, align=MIB)), MIB)
    for nbytes, error in [(-1, ValueError), (2**63, ValueError), (2**60, MemoryError),
                          (1.0, TypeError)]:  # fmt: skip
        with pytest.raises(error, match="nbytes"):
            ff.Buffer(nbytes)


@pytest.mark.parametrize("nbytes", [300_000, 2**21, 2**23])
def test_large_arrays_start_far_apart_in_their_pages(nbytes):
    ff.trim()
    arrays = [ff.empty(nbytes, ff.uint8) for _ in range(3)]
    first, second, third = sorted(array.ctypes.data % 4096 for array in arrays)
    assert min(second - first, third - second, first + 4096 - third) >= 1024
