import array
import ctypes
import mmap
import tracemalloc
import warnings
from multiprocessing import shared_memory

import numpy as np
import pytest
import strategies as given_
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import as_strided
from strategies import contents, outcome
from support import IS_LINUX, run_python

import fastfill as ff
import fastfill.numpy as fnp
from fastfill import _spans

CANARY = 0x25


def element_bytes(view, memory):
    """Which bytes of `memory` belong to the fields of `view`."""
    if view.dtype.names is not None:
        return np.any([element_bytes(view[name], memory) for name in view.dtype.names], axis=0)
    marks = np.zeros(memory.size, bool)
    if view.size:
        start = view.ctypes.data - memory.ctypes.data
        as_strided(marks[start:], (*view.shape, view.itemsize), (*view.strides, 1))[...] = True
    return marks


@pytest.mark.usefixtures("both_filters")
@given(st.data(), given_.dims, given_.array_dtypes.map(np.dtype), st.integers(64, 127))
def test_matches_copyto_and_touches_nothing_else(data, shape, dtype, offset):
    if data.draw(st.booleans()):
        shape = (*shape[:2], 150)  # long enough for masked stores
    make_view = data.draw(given_.view_makers(shape))

    def make():
        if dtype.hasobject:
            return None, make_view(np.zeros(shape, dtype))
        memory = np.full(offset + np.prod(shape, dtype=int) * dtype.itemsize + 64, CANARY, "u1")
        return memory, make_view(np.ndarray(shape, dtype, memory, offset))

    (memory, out), (_, expected), (_, untouched) = make(), make(), make()
    value = data.draw(given_.values_for(out.shape))
    options = data.draw(st.just({}) | given_.masks_for(out.shape).map(lambda mask: {"where": mask}))
    if options and not np.any(options["where"]):
        options = {}  # with nothing selected, NumPy may skip the cast that we make first
    error, expected_warnings = outcome(np.copyto, expected, value, casting="unsafe", **options)
    result, warned = outcome(ff.fill_into, out, value, **options)
    if error is not None:
        assert result is error
        assert contents(out) == contents(untouched)
    else:
        assert result is out and warned == expected_warnings
        assert given_.is_undefined_cast(dtype, warned) or contents(out) == contents(expected)
    assert memory is None or (memory[~element_bytes(out, memory)] == CANARY).all()


@given(st.data(), st.permutations("abcd"), st.integers(1, 3), st.sampled_from([(5,), (70, 3)]))
def test_other_fields_under_a_multi_field_view_are_untouched(data, names, count, shape):
    table = np.full(shape, 9, [("a", "u1"), ("b", "f8"), ("c", "i2"), ("d", "f4", 2)])
    view = table[list(names[:count])]
    value = data.draw(st.sampled_from([1, np.ones((), view.dtype), np.ones(shape[-1], view.dtype),
                                       np.ones(shape, view.dtype), np.ones(shape)]))  # fmt: skip
    ff.fill_into(view, value)
    for name in names:
        assert (table[name] == (1 if name in names[:count] else 9)).all()


@pytest.mark.parametrize("value_shape", [(), (3,), (6, 1), (6, 3), (1, 6, 3)])
@pytest.mark.parametrize("same_dtype", [False, True])
@pytest.mark.parametrize("kind", [np.ndarray, np.recarray, np.ma.MaskedArray])
def test_padding_of_aligned_records_is_untouched(value_shape, same_dtype, kind):
    dtype = np.dtype([("pair", [("x", "u1"), ("y", "f8")], 2), ("z", "i2")], align=True)
    memory = np.full(18 * dtype.itemsize, CANARY, "u1")
    out = np.ndarray((6, 3), dtype, memory)
    ff.fill_into(out.view(kind), np.ones(value_shape, dtype if same_dtype else int))
    assert (out == np.ones((), dtype)).all()
    assert (memory[~element_bytes(out, memory)] == CANARY).all()


def test_records_with_gaps_may_overlap_across_fields():
    dtype = np.dtype({"names": ["a", "b"], "formats": ["i4", "i4"], "itemsize": 12})
    memory = np.arange(7, dtype="i4")
    ff.fill_into(np.ndarray(2, dtype, memory, 4), np.ndarray(2, dtype, memory))
    assert memory.tolist() == [0, 0, 1, 3, 3, 4, 6]


@pytest.mark.parametrize(
    "select",
    [np.s_[...], np.s_[1:-1, 1:-1], np.s_[:, ::2], np.s_[::-3, ::-5], np.s_[:, 7], np.s_[::2]],
)
def test_large_views(select):
    out, expected = np.zeros((2001, 3001), "f4"), np.zeros((2001, 3001), "f4")
    ff.fill_into(out[select].T, 2.5)
    expected[select] = 2.5
    assert np.array_equal(out, expected)


@pytest.mark.parametrize("pick", [lambda a: a[3], lambda a: a[::-1], lambda a: a[2, 1, ...],
                                  lambda a: a[:, :1], lambda a: a[4, ::-1]])  # fmt: skip
def test_value_may_overlap_out(pick):
    out = np.arange(60).reshape(10, 6)
    expected = np.broadcast_to(pick(out), out.shape).copy()
    assert np.array_equal(ff.fill_into(out, pick(out)), expected)


@pytest.mark.parametrize("strides", [(4, 4), (0, 4), (6, 4), (1, 2)])
def test_view_that_overlaps_itself(strides):
    ours, theirs = np.zeros(30, "i4"), np.zeros(30, "i4")
    ff.fill_into(as_strided(ours, (5, 3), strides), 0x01020304)
    np.copyto(as_strided(theirs, (5, 3), strides), 0x01020304)
    assert np.array_equal(ours, theirs)


@pytest.mark.skipif(not IS_LINUX, reason="protects a page")
@pytest.mark.parametrize("kernel", ["portable", "avx2", "avx512", "neon"])
def test_unselected_elements_are_not_written(kernel):
    result = run_python(
        """
        import ctypes, mmap, fastfill.numpy as fnp
        page = mmap.PAGESIZE
        memory = np.frombuffer(mmap.mmap(-1, 3 * page), "u1")
        middle = ctypes.c_void_p(memory.ctypes.data + page)
        assert ctypes.CDLL(None).mprotect(middle, ctypes.c_size_t(page), mmap.PROT_READ) == 0
        for dtype in ("u1", "i2", "f4", "f8", "c16"):
            for out in (memory.view(dtype), memory.view(dtype)[3:], memory.view(dtype)[::3]):
                first = out.ctypes.data - memory.ctypes.data
                offsets = first + np.arange(out.size) * out.strides[0]
                for density in (0.05, 0.5, 1):
                    mask = (offsets // page != 1) & (np.random.random(out.size) < density)
                    ff.fill_into(out, 1, where=mask), fnp.putmask(out, mask, 2)
                    fnp.copyto(out, 3, where=mask), ff.fill_into(out, out.copy() + 1, where=mask)
                    assert (out[mask] == 4).all() and not memory[page : 2 * page].any()
        """,
        check=False,
        FASTFILL_KERNEL=kernel,
    )
    if "FASTFILL_KERNEL must be" in result.stderr:
        pytest.skip("this CPU lacks the kernel")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("dtype", ["u1", "f4", "c16", "S3"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4, 5, 64, 65])
def test_a_mask_that_selects_whole_pixels(channels, dtype):
    draw = np.random.default_rng(channels)
    image = draw.integers(0, 99, (40, 31, channels + 1)).astype(dtype)
    mask = draw.random((40, 31, 1)) < 0.5
    views = [np.s_[..., :-1], np.s_[::-1, :, 1:], np.s_[..., :0:-1]]
    for view in views:
        other = np.roll(image, 7)[view]
        values = [other[0, 0, 0], other[0, 0], other[0, 0, :1], other[..., :1], other, other.copy()]
        for value in [*values, tuple(range(channels))]:
            expected, filled, copied = image.copy(), image.copy(), image.copy()
            np.copyto(expected[view], value, "unsafe", mask)
            ff.fill_into(filled[view], value, where=mask)
            fnp.copyto(copied[view], value, "unsafe", mask)
            assert filled.tobytes() == copied.tobytes() == expected.tobytes()


def test_bad_masks_are_refused_and_one_inside_out_is_read_first():
    out = np.zeros((2, 3))
    for mask, error in [(np.ones(2, bool), ValueError), (np.ones((2, 2, 3), bool), ValueError),
                        (np.ones(3, int), TypeError)]:  # fmt: skip
        with pytest.raises(error, match="where"):
            ff.fill_into(out, 1, where=mask)
    assert not out.any()
    flags = np.arange(300) < 100
    assert ff.fill_into(flags[1:], True, where=flags[:-1]).sum() == 100


def test_buffers():
    assert ff.fill_into(array.array("d", [0, 0]), 1.5).tolist() == [1.5, 1.5]
    assert list(ff.fill_into((ctypes.c_int16 * 3)(), -2)) == [-2] * 3
    assert bytes(ff.fill_into(ff.Buffer(2), 65)) == b"AA"
    assert ff.fill_into(ctypes.create_string_buffer(b"ab", 2), 0).raw == b"\0\0"
    assert ff.fill_into(ctypes.create_string_buffer(2), b"x").raw == b"xx"
    data = bytearray(4)
    ff.fill_into(memoryview(data)[::2], 1)
    data.append(7)  # no export is left behind
    assert data == b"\1\0\1\0\7"
    with mmap.mmap(-1, 4096) as mapped:
        assert ff.fill_into(mapped, 3)[:] == b"\3" * 4096
    shared = shared_memory.SharedMemory(create=True, size=16)
    try:
        assert bytes(ff.fill_into(shared.buf, 4))[:16] == b"\4" * 16
    finally:
        shared.close()
        shared.unlink()


@pytest.mark.parametrize(
    ("value", "expected"),
    [(False, b"\0\0\0"), (np.True_, b"\1\1\1"), (np.array(0), b"\0\0\0"), ([1, 2, 3], b"\1\2\3"),
     (65.0, b"AAA"), ([b"a", b"b", b"c"], b"abc")],
)  # fmt: skip
def test_numbers_go_into_chars_as_bytes(value, expected):
    assert ff.fill_into(ctypes.create_string_buffer(3), value).raw == expected


@pytest.mark.parametrize("size", [2, 5])
def test_a_tuple_is_one_record(size):
    assert ff.fill_into(np.zeros(size, "i4,f8"), (-1, 0.5)).tolist() == [(-1, 0.5)] * size
    rows = [(index, 0.5) for index in range(size)]
    assert ff.fill_into(np.zeros((3, size), "i4,f8"), rows).tolist() == [rows] * 3


def test_records_with_references_keep_their_gaps():
    table = np.array([(1, "a", 2)] * 3, "i4,O,i4")
    ff.fill_into(table[["f0", "f1"]], (7, None))
    assert table.tolist() == [(7, None, 2)] * 3


def test_a_huge_subarray_is_not_visited_element_by_element():
    pixel = np.dtype("u1,f4", align=True)
    for dtype in ([("img", "u1,u1,u1", (1080, 1920))], [("img", pixel, (108, 1920))]):
        tracemalloc.start()
        array = ff.fill_into(fnp.ones(1, dtype), 2)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (array["img"]["f1"] == 2).all() and peak < 2.5 * array.nbytes
    assert len(_spans.field_spans(array.dtype)) == len(_spans.padding_spans(array.dtype)) + 1 == 2


def test_another_thread_may_reshape_out_during_the_fill():
    run_python(
        """
        sys.setswitchinterval(1e-6)
        memory = np.zeros(8 * MIB, "u1")
        out, done = memory[4 * MIB : 4 * MIB + 512 * KIB], False
        def reshape():
            while not done:
                for shape in [(512, KIB), (512 * KIB,), (2, 256 * KIB)]:
                    out.__setattr__("shape", shape)
                    views = [memory[: 4 * MIB], memory.reshape(4, -1)[:2], memory[:MIB:2]]
        thread = threading.Thread(target=reshape)
        thread.start()
        deadline = time.monotonic() + 1.5
        while time.monotonic() < deadline:
            ff.fill_into(out, 7)
        done = True
        thread.join()
        assert np.count_nonzero(memory) == out.size
        """,
        PYTHONWARNINGS="ignore",
        PYTHON_GIL=1,  # without a GIL, NumPy's own functions do not survive this either
    )


def test_subclasses_are_filled_as_copyto_fills_them():
    masked = np.ma.array([1, 2], mask=[0, 1])
    assert ff.fill_into(masked, 5) is masked
    assert (masked.data.tolist(), masked.mask.tolist()) == ([5, 5], [False, True])


def test_arrays_that_override_numpy_fail_without_writing():
    class Overriding(np.ndarray):
        def __array_function__(self, *arguments):
            return super().__array_function__(*arguments)

    for out_type, value_type in [(Overriding, np.ndarray), (np.ndarray, Overriding)]:
        out = np.zeros(2).view(out_type)
        with pytest.raises(ValueError):
            ff.fill_into(out, np.array(["1", "x"]).view(value_type))
        assert out.tolist() == [0, 0]
        assert ff.fill_into(out, np.array(["1", "2"]).view(value_type)).tolist() == [1, 2]


def refuse(*_):
    raise RuntimeWarning


@pytest.fixture
def lenient():
    with warnings.catch_warnings(), np.errstate(all="warn"):
        warnings.resetwarnings()
        warnings.simplefilter("always")
        yield


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (np.array([1, 1e300]), "f4"),
        (np.array([1, np.nan]), "i4"),
        (np.array([1, 10**6]), "f2"),
        (np.array([1e300j, 1]), "c8"),
        (np.array([0x3F800000, 0x7FA00000], "u4").view("f4"), "f8"),  # a signalling NaN
    ],
)
@pytest.mark.parametrize(
    "make_strict",
    [
        lambda patch: np.seterr(all="raise"),
        lambda patch: (np.seterrcall(refuse), np.seterr(all="call")),
        lambda patch: warnings.simplefilter("error"),
        lambda patch: warnings.filterwarnings("error", ".* encountered", RuntimeWarning),
        lambda patch: (warnings.resetwarnings(), patch.setattr(warnings, "defaultaction", "error")),
        lambda patch: patch.setattr(warnings, "showwarning", refuse),
    ],
)
def test_floating_point_errors_leave_out_unchanged(lenient, value, dtype, make_strict):
    with warnings.catch_warnings(record=True) as caught:
        assert ff.fill_into(np.zeros(2, dtype), value).any() and len(caught) == 1
    out = np.zeros(2, dtype)
    with pytest.MonkeyPatch.context() as patch:
        make_strict(patch)
        with pytest.raises((FloatingPointError, RuntimeWarning)):
            ff.fill_into(out, value)
    assert not out.any()


def test_cast_that_cannot_fail_needs_no_temporary():
    out, value = np.zeros(10**6, "f4"), np.ones(10**6, "i2")
    tracemalloc.start()
    ff.fill_into(out, value)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert out.all() and peak < out.nbytes / 10


def test_closed_stderr_never_gives_an_error_and_a_change():
    run_python("""
        import sys
        hooked = []
        sys.stderr.close()
        sys.unraisablehook = sys.excepthook = lambda *arguments: hooked.append(len(arguments))
        out = np.zeros(2, "f4")
        try:
            ff.fill_into(out, np.array([1, 1e300]))
        except ValueError:
            assert not out.any() and not hooked
        else:
            os._exit(1)
    """)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("own", "dtype"), [("f8", "f4"), ("f4", "i8"), ("i8", "i4"), ("i2", "f8")])
def test_overlapping_value_is_cast_first(lenient, own, dtype, step):
    for shift in range(0, 264, 8):
        memory = np.zeros(400, "u1")
        value, out = np.ndarray(16, own, memory, 128), np.ndarray(16, dtype, memory, shift)[::step]
        value[:] = range(16)
        assert ff.fill_into(out, value).tolist() == list(range(16))


def test_refusals_leave_out_unchanged():
    for out in (b"abc", np.broadcast_to(1, 3)):
        with pytest.raises(ValueError, match="read-only"):
            ff.fill_into(out, 1)
    with pytest.raises(TypeError, match=r"out must be an ndarray.*list"):
        ff.fill_into([1, 2], 1)
    out = np.zeros(3, "f4")
    for value, error in [(["1", "2", "x"], ValueError), ([1, 2, 1e300], RuntimeWarning),
                         ([1, 2], ValueError), (10**400, OverflowError)]:  # fmt: skip
        with pytest.raises(error):
            ff.fill_into(out, value)
    assert not out.any()
