import array
import enum
import gc
import inspect
import pickle
import sys

import ml_dtypes
import numpy as np
import pytest
from support import is_aligned, run, run_python

import fastfill as tf

SHAPED = [tf.zeros, tf.ones, tf.empty, lambda shape, dtype=None: tf.fill(shape, 2, dtype=dtype)]


class Index:
    def __index__(self):
        return 2


BAD_SHAPES = [
    (-1, ValueError, "negative.*-1"),
    ([0, -1], ValueError, r"negative.*\[0, -1\]"),
    (np.array([2, -3]), ValueError, "negative"),
    (3.0, TypeError, "integers, not 3.0"),
    ([2, 3.0], TypeError, "integers"),
    (np.array([2.5]), TypeError, "integers"),
    (True, TypeError, "integers"),
    ([True, 2], TypeError, "integers"),
    (np.array([True]), TypeError, "integers"),
    (np.timedelta64(2, "ns"), TypeError, "integers"),
    (np.array([2], "M8[ns]"), TypeError, "integers"),
    ({2, 3}, TypeError, "integers"),
    ({2: 3}, TypeError, "integers"),
    ("", TypeError, "integers"),
    (b"\x02", TypeError, "integers"),
    (None, ValueError, "fully known"),
    ([None, 2], ValueError, "fully known"),
    ([[2, 3], [4]], ValueError, "nesting"),
    (np.ones((1, 2), int), ValueError, "nesting"),
    (np.ones((0, 2), int), ValueError, "nesting"),
    ([1] * 65, ValueError, "more than 64"),
    (range(10**12), ValueError, "more than 64"),
    ([0, 2**63], ValueError, "too big"),
    (np.array([2**63], np.uint64), ValueError, "too big"),
    ([2**62, 2**62], ValueError, "too big"),
    ([2**40, 2**40, 0], ValueError, "too big"),
    ([2**58], MemoryError, "1.00 EiB"),
]


@pytest.mark.usefixtures("both_routes")
@pytest.mark.parametrize("create", SHAPED)
@pytest.mark.parametrize(("shape", "error", "message"), BAD_SHAPES)
def test_bad_shape_is_refused_without_a_leak(create, shape, error, message):
    dtype = np.dtype([("a", "f4")])

    def attempt():
        with pytest.raises(error, match=message):
            create(shape, dtype)

    def measure():
        gc.collect(1)
        held = sys.getrefcount(shape) if isinstance(shape, list | np.ndarray) else 0
        return held, sys.getrefcount(dtype), tf.stats().live_bytes

    attempt()
    before = measure()
    for _ in range(5):
        attempt()
    assert measure() == before


@pytest.mark.parametrize(
    "shape",
    [(2, 2), [np.uint8(2), Index()], array.array("q", [2, 2]), np.array([2, 2], object),
     [np.array(2), 2], np.array([2, 9, 2], ">u2")[::2]],
)  # fmt: skip
def test_shape_spellings(shape):
    assert [create(shape).shape for create in SHAPED] == [(2, 2)] * len(SHAPED)


@pytest.mark.parametrize(
    ("spelling", "meaning"),
    [
        (None, "f4"), (float, "f4"), ("float", "f4"), ("float32_ref", "f4"), (">f4", "f4"),
        ("".join(["float", "64"]), "f8"), (np.str_("float"), "f4"), (complex, "c16"), (3, "i4"),
        (7, "O"), (101, "f4"), (np.ones(2, "u2"), "u2"), (str, "O"), (np.bytes_, "O"),
        (np.dtype("U3"), "O"), (np.dtypes.StringDType(), "O"), ("quint16", "u2"),
        (np.dtype([("qint8", "i1")]), "i1"), (np.dtypes.Int16DType, "i2"), ("S5", "S5"),
        ("M8[s]", "M8[s]"), (np.longdouble, "g"), ([("a", ">i4")], [("a", "i4")]),
        ("bfloat16", ml_dtypes.bfloat16), (ml_dtypes.float8_e8m0fnu, ml_dtypes.float8_e8m0fnu),
        (tf.dtypes.experimental.int4, ml_dtypes.int4), (tf.float8_e5m2, ml_dtypes.float8_e5m2),
    ],
)  # fmt: skip
def test_dtype_spellings(spelling, meaning):
    assert tf.zeros(2, spelling).dtype == tf.as_dtype(spelling) == np.dtype(meaning)


@pytest.mark.parametrize("spelling", ["float33", "resource", "", "i4,(", 0, 20, 99, 2.5, [1], list])
def test_unknown_dtype_is_named(spelling):
    with pytest.raises(TypeError, match="dtype") as error:
        tf.zeros(2, spelling)
    assert repr(spelling) in str(error.value)


@pytest.mark.parametrize("spelling", [int, "int"])
def test_bare_int_names_the_choices(spelling):
    with pytest.raises(TypeError, match="int32 or int64"):
        tf.ones(2, spelling)


@pytest.mark.parametrize(
    ("value", "dtype", "shape"),
    [
        (bytearray(3), "i4", (3,)), (array.array("d", [1]), "f4", (1,)),
        ([np.array([2**40])], "i8", (1, 1)), ([np.zeros(2, "u4")], "i4", (1, 2)),
        ([np.complex64(1)], "c16", (1,)), ([1, np.float64(1)], "f4", (2,)),
        ([1.5, True], "f4", (2,)), (enum.IntEnum("E", "a").a, "i4", ()),
        (np.zeros(2, "m8[s]"), "m8[s]", (2,)), (np.array([], object), "O", (0,)),
        ([ml_dtypes.bfloat16(1), 2], ml_dtypes.bfloat16, (2,)), ([[], []], "f4", (2, 0)),
        (memoryview(np.ones((2, 1))), "f4", (2, 1)),
        (np.zeros(1, [("a", ">i4", (2,))]), [("a", "i4", (2,))], (1,)),
    ],
)  # fmt: skip
def test_inference(value, dtype, shape):
    result = tf.zeros_like(value)
    assert (result.dtype, result.shape) == (dtype, shape)


CYCLE = []
CYCLE.append(CYCLE)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([[1, 2], [3]], "ragged"), ([1, [2]], "ragged"), ([[1], 2], "ragged"),
        ([[], [1]], "ragged"), ([np.ones(2), np.ones(3)], "ragged"), ([True, 1], "mixes"),
        ([1.5, 1j], "mixes"), (1e40, "float32"), ([1, 2**63], "int64"),
        ([np.float16(1), 1e6], "float16"),
        ([np.zeros((), "i4,f8"), np.datetime64(5, "s")], "mixes"),
        ([1, None], "NoneType"),
        ({1}, "set"), (np.array([1], object), "not of strings"), (CYCLE, "more than 64"),
    ],
)  # fmt: skip
def test_values_that_are_no_tensor(value, message):
    with pytest.raises(ValueError, match=f"input.*{message}"):
        tf.zeros_like(value)


def test_like_never_reads_a_tensor():
    class Remote:
        shape, dtype = (2, 3), "float16"

        def __array__(self, *args, **kwargs):
            raise AssertionError("read")

    class SparseTensor(Remote):
        pass

    assert tf.ones_like(Remote()).tobytes() == np.ones((2, 3), "f2").tobytes()
    with pytest.raises(ValueError, match="sparse"):
        tf.zeros_like(SparseTensor())


def test_fill_takes_one_value_and_casts_as_numpy():
    assert tf.fill([2], [7]).tolist() == [7, 7]
    assert tf.fill([2], "é").tolist() == ["é".encode()] * 2
    assert tf.fill([2], 300.0, dtype=tf.uint8).tolist() == np.full(2, 300.0, "u1").tolist()
    assert tf.fill([2], 2**63, dtype=tf.uint64).tolist() == [2**63] * 2
    assert np.isnan(tf.fill([2], None, dtype=float)).all()
    with pytest.raises(OverflowError):
        tf.fill([2], 10**400, dtype=tf.uint8)
    if np.lib.NumpyVersion(np.__version__) >= "2.1.0":  # before, numpy.full wraps it
        with pytest.raises(OverflowError):
            tf.fill([2], 300, dtype=tf.uint8)
    with pytest.raises(TypeError, match="value must hold text"):
        tf.fill([2], 1, dtype=tf.string)
    for dtype in (tf.int32, np.float64, float):  # where numpy.full takes it
        with pytest.raises(TypeError, match="pass a dtype as dtype="):
            tf.fill([2], 1.5, dtype)
    for value in ([7, 8], [[7]], []):
        with pytest.raises(ValueError, match="value must be a scalar"):
            tf.fill([2], value)


@pytest.mark.parametrize("dtype", ["f4", "c16", "g", "bfloat16"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 2, 5), (2, 3, 5, 2), (2, 300, 301), (0, 2, 2)])
def test_eye_batches(dtype, shape):
    result = tf.eye(*shape[-2:], batch_shape=shape[:-2], dtype=dtype)
    assert result.shape == shape
    assert (result == np.eye(*shape[-2:])).all()


def test_fill_takes_a_tuple_as_one_record():
    for size in (2, 5):
        assert tf.fill([size], (-1, 0.5), dtype="i4,f8").tolist() == [(-1, 0.5)] * size


def test_string_dtype_is_known_after_pickling():
    string = pickle.loads(pickle.dumps(tf.string))
    assert tf.zeros(2, string).tolist() == [b"", b""]
    assert tf.zeros_like(pickle.loads(pickle.dumps(tf.constant(["a"])))).tolist() == [b""]
    assert tf.fill(1, "a", dtype=string).tolist() == tf.constant(["a"], string).tolist() == [b"a"]


@pytest.mark.parametrize("name", ["complex32", "int1", "uint1", "bcomplex32"])
def test_every_name_from_ml_dtypes_works_before_that_is_imported(name):
    if not hasattr(ml_dtypes, name):
        pytest.skip("this ml_dtypes lacks the type")
    run_python(f"assert ff.as_dtype({name!r}).name == {name!r}")
    if "complex" in name:
        assert tf.constant([1 + 2j], getattr(ml_dtypes, name)).tolist() == [1 + 2j]


def test_eye_names_its_arguments():
    with pytest.raises(ValueError, match="num_columns=-1"):
        tf.eye(2, -1)
    with pytest.raises(TypeError, match="batch_shape"):
        tf.eye(3, 3, 1)
    with pytest.raises(TypeError, match="num_rows"):
        tf.eye(True)
    with pytest.raises(ValueError, match="more than 64"):
        tf.eye(1, batch_shape=[1] * 63)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (([[1, 2], [3, 4]],), np.array([[1, 2], [3, 4]], "i4")),
        (([1, 0.1],), np.array([1, 0.1], "f4")),
        (([0.1, 1], tf.float16), np.array([0.1, 1], "f2")),
        (([2**63], tf.uint64), np.array([2**63], "u8")),
        (([1, 1j], tf.complex64), np.array([1, 1j], "c8")),
        ((range(4), None, [2, 2]), np.array([[0, 1], [2, 3]], "i4")),
        ((-1.0, None, [2, 1]), np.full((2, 1), -1, "f4")),
        ((np.arange(6.0).reshape(2, 3).T, tf.int8, 6), np.array([0, 3, 1, 4, 2, 5], "i1")),
        (([np.ones(2, "f2")] * 2,), np.ones((2, 2), "f2")),
        (([["é"], [b"a\0"]],), np.array([["é".encode()], [b"a\0"]], object)),
        ((np.array(["ab", "c"]),), np.array([b"ab", b"c"], object)),
        (([], tf.string), np.array([], object)),
        (([(1, "x")], "i4,U2"), np.array([(1, "x")], "i4,U2")),
        (([np.timedelta64(2, "s"), np.timedelta64(2, "ms")],), np.array([2000, 2], "m8[ms]")),
        (([[]],), np.ones((1, 0), "f4")),
    ],
)
def test_constant(arguments, expected):
    result = tf.constant(*arguments)
    np.testing.assert_array_equal(result, expected, strict=True)
    assert result.flags.c_contiguous and result.flags.owndata
    assert expected.dtype == object or is_aligned(result)


@pytest.mark.parametrize("dtype", ["f4", ">i2", "c16"])
def test_whole_arrays_are_copied_in_any_layout(dtype):
    grid = np.arange(36).reshape(6, 6).astype(dtype)
    for value in (grid, grid.T, grid[::-1], grid[:1], grid[:, :1], grid[:2, None]):
        assert (tf.constant(value) == value).all()
        shape = np.broadcast_shapes(value.shape, (2, 1) if len(value) == 1 else ())
        for order in "CF":
            result = tf.numpy.full(shape, value, value.dtype, order)
            np.testing.assert_array_equal(result, np.full(shape, value, value.dtype), strict=True)


def test_constant_copies_and_refuses_loss():
    source = np.ones(3)
    assert not np.shares_memory(tf.constant(source), source)
    for arguments in [
        (1.5, tf.int32),
        (1.5, "int4"),
        ([2], tf.bool),
        ("1", tf.float32),
        ([1, 2, 3], None, [2, 2]),
    ]:
        with pytest.raises(TypeError, match="value"):
            tf.constant(*arguments)
    with pytest.raises(OverflowError):
        tf.constant([300], tf.uint8)


@pytest.mark.parametrize(
    ("options", "error"),
    [({"align": 48}, ValueError), ({"align": 0}, ValueError), ({"align": 2**22}, ValueError),
     ({"align": 64.0}, TypeError), ({"align": True}, TypeError), ({"lazy": "no"}, TypeError),
     ({"init": 1}, TypeError)],
)  # fmt: skip
def test_bad_options_are_named(options, error):
    with pytest.raises(error, match=next(iter(options))):
        tf.empty(3, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tf.zeros(), "shape"), (lambda: tf.fill([2]), "value"),
        (lambda: tf.zeros(2, shape=2), "multiple values"),
        (lambda: tf.zeros_like(1, optimize=True), "optimize"),
        (lambda: tf.zeros(2, None, None, None, 64), "at most 4"),
        (lambda: tf.eye(2, layout=None), "layout"),
    ],
)  # fmt: skip
def test_calls_that_do_not_fit(call, message):
    with pytest.raises(TypeError, match=message):
        call()


def test_functions_behave_as_functions():
    assert tf.zeros(**{"".join(["sha", "pe"]): 2, "name": 3}).shape == (2,)
    assert list(inspect.signature(tf.fill).parameters) == [
        "dims", "value", "name", "layout", "dtype", "align", "lazy",
    ]  # fmt: skip
    assert inspect.signature(tf.zeros).parameters["dtype"].default == tf.float32
    for function in (tf.zeros, tf.eye, tf.constant, tf.fill_into, tf.numpy.zeros, tf.numpy.eye):
        assert pickle.loads(pickle.dumps(function)) is function


def test_import_is_light_and_changes_nothing():
    run_python(
        """
        import sys, numpy as np
        before = dict(vars(np))
        import fastfill, fastfill.numpy, fastfill.dtensor
        assert "threadpoolctl" not in sys.modules
        assert not {"dask", "ml_dtypes", "torch", "jax", "tensorflow", "numba"} & set(sys.modules)
        assert all(getattr(np, name) is value for name, value in before.items())
        assert np._core.multiarray.get_handler_name() == "default_allocator"
        if sys.platform == "linux":
            from support import thread_count
            assert thread_count() == 1
        """,
        prelude="",
    )


def test_missing_ml_dtypes_names_the_extra():
    result = run_python("sys.modules['ml_dtypes'] = None; ff.bfloat16", check=False)
    assert "ImportError" in result.stderr and "extra `ml`" in result.stderr


@pytest.mark.slow
def test_command_line_report():
    report = run([sys.executable, "-m", "fastfill"], FASTFILL_KERNEL="portable").stdout
    assert f"fastfill {tf.__version__}" in report and "kernel portable" in report
    assert report.count("x\n") == 5


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: tf.one_hot([1], -1), ValueError, "negative.*depth"),
        (lambda: tf.one_hot([1.5], 2), TypeError, "indices must be integers"),
        (lambda: tf.one_hot([1], 2, axis=2), ValueError, "axis"),
        (lambda: tf.one_hot([1], 2, [1, 2]), ValueError, "on_value must be a scalar"),
        (lambda: tf.one_hot([1, 1], 2**62), ValueError, "too big"),
        (lambda: tf.one_hot(depth=2), TypeError, "indices"),
        (lambda: tf.sequence_mask([1], -1), ValueError, "negative.*maxlen"),
        (lambda: tf.sequence_mask([2**62] * 4), ValueError, "too big"),
        (lambda: tf.sequence_mask([1], dtype=tf.string), TypeError, "dtype"),
        (lambda: tf.pad_sequences([1, 2]), ValueError, "no length"),
        (lambda: tf.pad_sequences(iter([[1]])), ValueError, "no length"),
        (lambda: tf.pad_sequences([[1]], padding="middle"), ValueError, "padding"),
        (lambda: tf.pad_sequences([[1]], value="x"), ValueError, "text"),
        (lambda: tf.pad_sequences([[[1]], [[1, 2]]]), ValueError, "sequence 1"),
        (lambda: tf.pad_sequences([[300]], dtype="u1"), OverflowError, "300"),
    ],
)
def test_bad_batches_are_refused_without_a_leak(call, error, message):
    gc.collect(1)
    live = tf.stats().live_bytes
    with pytest.raises(error, match=message):
        call()
    gc.collect(1)
    assert tf.stats().live_bytes == live


def test_huge_unsigned_lengths_do_not_wrap():
    assert tf.sequence_mask(np.array([2**63], "u8"), 3).all()
