"""The rest of fastfill.numpy beside NumPy, bit for bit, on seeded arguments."""

import itertools
import os
import pickle
import random
import zlib

import ml_dtypes
import numpy as np
import pytest
from strategies import contents, outcome
from support import is_half_line

import fastfill.numpy as fnp

pytestmark = pytest.mark.usefixtures("both_filters")

CASES = int(os.environ.get("FAMILY_CASES", 1000))
WRITEABLE = 0x400  # the flag, whose attribute warns on a broadcast array
NUMBERS = list("?bBhHiIlLqefdfdfdFD")
OTHERS = ["g", ">f4", "S3", "U5", "M8[s]", "m8[ms]", "i4,f8", "O", ml_dtypes.bfloat16,
          np.dtype("f4", metadata={"unit": "m"}),
          pickle.loads(pickle.dumps(np.dtype("f8")))]  # fmt: skip
ODD_SCALARS = [
    300, -1, 2**31, 2**53 + 1, 2**63, 2**70, 1e40, 1e-50, np.nan, np.inf, -0.0, 1j, None, "1",
    np.float32(0.1), np.float64(2.5), np.int8(-3), np.uint8(200), np.int64(7), np.uint64(3),
    np.True_,
    np.array(2.5), np.array(3, "i1"), np.array([4.0]), np.float16(2), [1], np.timedelta64(1, "s"),
]  # fmt: skip


class Draw(random.Random):
    def rarely(self, odd, usual, odds=0.12):
        return self.choice(odd) if self.random() < odds else usual

    def shape(self, least=0, most=4):
        dims = [
            self.rarely([0, 1, 1], self.randint(2, 5)) for _ in range(self.randint(least, most))
        ]
        if dims and self.random() < 0.3:
            dims[self.randrange(len(dims))] = self.randint(60, 300)
        return tuple(dims)

    def dtype(self):
        return np.dtype(self.rarely(OTHERS, self.choice(NUMBERS), 0.2))

    def laid_out(self, array):
        """The same values in another layout or class."""
        if not array.ndim or self.random() < 0.65:
            return array
        axes = self.sample(range(array.ndim), array.ndim)
        return self.choice([
            lambda: np.asfortranarray(array),
            lambda: array.transpose(axes).copy().transpose(np.argsort(axes)),
            lambda: array[::-1].copy()[::-1],
            lambda: np.repeat(array, 2, -1)[..., ::2],
            lambda: np.pad(array, 1, "empty")[(slice(1, -1),) * array.ndim],
            lambda: np.broadcast_to(array[:1], array.shape),
            lambda: array.view(np.recarray),
        ])()  # fmt: skip

    def array(self, shape, dtype=None):
        numbers = np.random.default_rng(self.getrandbits(32)).integers(0, 100, shape)
        return self.laid_out(np.array(numbers).astype(self.dtype() if dtype is None else dtype))

    def mask(self, shape):
        generator = np.random.default_rng(self.getrandbits(32))
        chosen = generator.random(shape) < self.choice([0.5, 0.5, 0.02, 0.98])
        mask = np.array(chosen * generator.choice([1, 2, 128], shape), "u1")
        return self.laid_out(self.rarely([mask], mask.view(bool), 0.05))

    def near(self, shape):
        return self.rarely([shape[1:], (*shape[:-1], 1), (2, *shape), (7,)], shape)

    def scalar(self):
        return self.rarely(ODD_SCALARS, self.choice([0, 1, 7, True, False, 0, 2.5]), 0.3)

    def count(self, most=4):
        odd = [0, -1, 2.0, True, np.int8(2), np.int64(3), np.uint64(2), np.array(2), None, 9, 40]
        return self.rarely(odd, self.randint(1, most))

    def offset(self):
        return self.rarely([np.int8(127), np.uint8(1), np.int64(-2), 1.5, 400], self.randint(-6, 6))

    def axis(self, ndim):
        return self.rarely([9, np.int8(0), True, 1.0], self.randint(-ndim, max(ndim - 1, 0)), 0.06)

    def bound(self):
        usual = self.choice(
            [self.randint(-20, 200), self.uniform(-20, 200), self.randint(0, 90) / 10]
        )
        return self.rarely([np.int64(5), np.float64(0.1), np.float32(3), np.int8(9), True, -0.0,
                            np.nan, 1e-320, 1j, None], usual)  # fmt: skip

    def pairs(self, ndim, entry):
        usual = self.choice([(), (), (1,), (2,), (1, 2), (ndim, 1), (ndim, 2)])
        shape = self.rarely([(3,), (ndim, 3), (1, 1, 2), (ndim + 1, 2)], usual, 0.05)
        kind = self.choice([list, tuple])

        def nest(shape):
            return kind(nest(shape[1:]) for _ in range(shape[0])) if shape else entry()

        pairs = nest(shape)
        if self.random() < 0.15 and not isinstance(outcome(np.array, pairs)[0], type):
            return np.array(pairs)
        return pairs

    def options(self, **makers):
        return {name: make() for name, make in makers.items() if self.random() < 0.5}


def arange(draw):
    step = draw.rarely([0, np.float32(0.5), None], draw.choice([1, 3, -2, 0.1, 0.37, -0.7, 1 / 3]))
    scale = draw.rarely([2**24 + 1, 1e30, 2**45, 1e-40], 1)
    bounds = [draw.bound(), draw.bound(), step]
    bounds = [bound * scale if type(bound) in (int, float) else bound for bound in bounds]
    if scale != 1 and not all(type(bound) in (int, float) for bound in bounds):
        bounds, scale = [1, 9, 2], 1
    given = 3 if scale != 1 else draw.randint(1, 3)
    options = draw.options(dtype=draw.dtype)
    if draw.random() < 0.1 and scale == 1:
        names = draw.sample(["start", "stop", "step"], given)
        return (), options | {name: bounds[["start", "stop", "step"].index(name)] for name in names}
    return bounds[:given], options


def linspace(draw):
    scale = draw.rarely([1e36, 2**40, 1e-40, 1e305], 1)
    bounds = [b * scale if type(b) in (int, float) else b for b in (draw.bound(), draw.bound())]
    flag = lambda: draw.random() < 0.5  # noqa: E731
    options = draw.options(
        num=lambda: draw.count(400), endpoint=flag, retstep=flag, dtype=draw.dtype
    )
    return draw.rarely([bounds[:1] * 2], bounds), options


def meshgrid(draw):
    vectors = [draw.array(draw.rarely([(), (2, 2)], draw.shape(1, 1))) for _ in range(3)]
    options = draw.options(indexing=lambda: draw.rarely(["x"], draw.choice(["xy", "ij"])))
    vectors[2] = vectors[2][:3] if vectors[2].ndim else vectors[2]
    return vectors[: draw.randint(0, 3)], options | draw.rarely([{"sparse": True}, {"copy": 0}], {})


def tri(draw):
    return [draw.count(70)], draw.options(M=lambda: draw.count(70), k=draw.offset, dtype=draw.dtype)


def tril(draw):
    return [draw.array(draw.shape(draw.rarely([0], 2)))], draw.options(k=draw.offset)


def diag(draw):
    return [draw.array(draw.rarely([(), (2, 3)], draw.shape(1, 1)))], draw.options(k=draw.offset)


def pad(draw):
    array = draw.array(draw.shape(draw.rarely([0], 1), 3))
    odd = [-1, 2.0, True, np.int8(2), np.uint8(1), 40]
    widths = draw.pairs(array.ndim, lambda: draw.rarely(odd, draw.choice([0, 0, 1, 2, 7]), 0.03))
    widths = draw.rarely([{0: 1}, {-1: (1, 2)}, {5: 1}, {0: [1, 2]}], widths, 0.05)
    mode = draw.rarely(["wrap", "x"], draw.choice(["constant", "constant", "edge"]), 0.05)
    if mode == "edge" and draw.random() < 0.95:
        return [array, widths, mode], {}
    values = lambda: draw.pairs(array.ndim, draw.scalar)  # noqa: E731
    return [array, widths], {"mode": mode} | draw.options(constant_values=values)


def tile(draw):
    counts = [draw.count(3) for _ in range(draw.randint(0, 3))]
    source = draw.rarely([3, 2.5, [1, 2]], draw.array(draw.shape(0, 3)))
    return [source, draw.choice([counts, tuple(counts), draw.count(12)])], {}


def repeat(draw):
    array = draw.array(draw.shape(0, 3))
    axis = draw.choice([None, draw.axis(array.ndim)])
    is_valid = type(axis) is int and -array.ndim <= axis < array.ndim
    length = array.shape[axis] if is_valid else array.size
    most = draw.choice([2, 5, 40])
    counts = [draw.rarely([-1], draw.randrange(most), 0.001) for _ in range(length)]
    as_array = np.array(counts).astype(draw.rarely(["i1", "u8", "f8", "u2"], "i8"))
    repeats = draw.choice([draw.count(12), draw.count(12), counts, as_array[::-1], counts[:1]])
    return [draw.rarely([3, True], array, 0.05), repeats], {"axis": axis}


def stack(draw):
    shape, dtype = draw.shape(0, 3), draw.dtype()
    arrays = [np.ascontiguousarray(draw.array(shape, dtype)).reshape(shape) for _ in range(5)]
    arrays[0] = draw.rarely([draw.array(draw.near(shape)), draw.laid_out(arrays[0])], arrays[0])
    arguments = [draw.choice([list, tuple])(arrays[: draw.rarely([0], draw.randint(1, 5), 0.03)])]
    options = draw.options(axis=lambda: draw.axis(len(shape) + 1))
    made = outcome(np.stack, *arguments, **options)[0]
    if isinstance(made, np.ndarray) and draw.random() < 0.3:
        options["out"] = draw.array(draw.near(made.shape), draw.rarely(["f8"], dtype))
    return arguments, options


def where(draw):
    shape, dtype = draw.shape(), draw.dtype()
    sides = [
        draw.array(draw.near(shape), draw.rarely(NUMBERS, dtype))
        if draw.random() < 0.6
        else draw.scalar()
        for _ in range(draw.rarely([0, 1], 2, 0.03))
    ]
    return [draw.mask(draw.near(shape)), *sides], {}


def putmask(draw):
    shape = draw.shape()
    return [draw.array(shape), draw.mask(draw.near(shape)), draw.scalar()], {}


def copyto(draw):
    shape = draw.shape()
    castings = ["same_kind", "unsafe", "unsafe", "safe", "no", "x"]
    options = draw.options(
        where=lambda: draw.mask(draw.near(shape)), casting=lambda: draw.choice(castings)
    )
    return [draw.array(shape), draw.scalar()], options


def full(draw):
    shape = draw.shape(1)
    column = draw.array([draw.choice([size, 1]) for size in shape])
    return [shape, column], draw.options(dtype=lambda: draw.choice(NUMBERS))


MAKERS = {"triu": tril} | {
    maker.__name__: maker
    for maker in (arange, linspace, meshgrid, tri, tril, diag, pad, tile, repeat, stack, where,
                  putmask, copyto, full)
}  # fmt: skip


def described(value):
    if isinstance(value, tuple | list):
        return type(value), [described(item) for item in value]
    if not isinstance(value, np.ndarray):
        return type(value), repr(value)
    dtype = value.dtype
    return (type(value), dtype, dtype.char, dtype.metadata, value.shape, value.strides,
            value.flags.num & WRITEABLE, contents(value))  # fmt: skip


def observe(function, name, seed):
    """The result, the warnings, and the arguments afterwards."""
    arguments, options = MAKERS[name](Draw(seed))
    with np.errstate(all="raise" if seed % 4 == 0 else "warn"):
        result, warned = outcome(function, *arguments, **options)
    return result, (described(result), warned, described([*arguments, *options.values()]))


@pytest.mark.parametrize("name", MAKERS)
def test_matches_numpy(name):
    ours, taken = getattr(fnp, name), 0
    for seed in itertools.islice(itertools.count(zlib.crc32(name.encode())), CASES):
        expected = observe(getattr(np, name), name, seed)[1]
        is_same = observe(ours, name, seed)[1] == expected
        assert is_same, (seed, MAKERS[name](Draw(seed)), observe(ours, name, seed)[1], expected)
        result = observe(ours.fast_path, name, seed)[0]
        taken += result is not NotImplemented and not isinstance(result, type)
    assert taken > 0.25 * CASES


def test_padding_many_tiny_rows():
    draw = np.random.default_rng(0)
    for _ in range(300):
        shape = (draw.integers(120, 900), *draw.integers(1, 5, draw.integers(1, 4)))
        array = draw.integers(1, 99, shape).astype(draw.choice(["u1", "i2", "f4", "f8"]))
        array = array[tuple(slice(None, None, draw.choice([1, 1, -1, 2])) for _ in shape)]
        widths, values = draw.integers(0, 3, (2, len(shape), 2)).tolist()
        for options in ({}, {"mode": "edge"}, {"constant_values": values}):
            result = fnp.pad(array, widths, **options)
            assert is_half_line(result)
            assert np.array_equal(result, np.pad(array, widths, **options))


BIG = np.random.default_rng(0).integers(0, 255, (1201, 1703), "u1")


@pytest.mark.parametrize("dtype", ["u1", "f4", "c16"])
@pytest.mark.parametrize(
    "call",
    ["where(a.real > 99, a, 3)", "where(a.T.real > 99, 3, a.T)", "triu(a, 5)",
     "tri(*a.shape, -3, a.dtype)", "tril(a[:399, :1700].reshape(-1, 3, 4))",
     "triu(a[:399, :1700].reshape(-1, 7, 5), -2)", "tril(a.reshape(-1, 1, 1), -1)",
     "pad(a, ((3, 900), (1, 2)), constant_values=((1, 2), (3, 4)))", "pad(a, (0, 700))",
     "pad(a, 5, 'edge')",
     "pad(a.ravel(), 9)", "tile(a, (2, 2))", "repeat(a, 3, 1)", "repeat(a, 2, 0)",
     "repeat(a.ravel(), np.arange(a.size) % 11)", "repeat(a[:3], np.arange(1703) * 2, 1)",
     "repeat(a[0, :5], [0, 9**7, 0, 0, 9])", "repeat(a, np.arange(1703) % 4, 1)",
     "repeat(a, np.arange(1703) % 4, 1)", "stack([a, a + 1, a], -1)", "stack([a, a + 1])",
     "stack(list(a[:396].reshape(11, -1)), -1)",
     "arange(0.1, 2e6, 0.1, 'f4')", "arange(5, 10**7, 2)", "linspace(-1, 3, 5_000_001)",
     "meshgrid(a[0], a[:, 0])[1]"],
)  # fmt: skip
def test_large_calls_that_threads_share(call, dtype):
    a = BIG[: 1201 if dtype != "c16" else 400].astype(dtype)
    expected = eval(f"np.{call}")
    for _ in range(3):  # a series of calls is shared at smaller sizes
        result = eval(f"fnp.{call}", {"fnp": fnp, "np": np, "a": a})
    assert is_half_line(result) and np.array_equal(result, expected)
    assert (result.dtype, result.strides) == (expected.dtype, expected.strides)


@pytest.mark.parametrize(
    "call",
    ["tile(a, (2**62, 4))", "repeat(a, 2**60)", "pad(a, 2**40)",
     "pad(a, 2**29)", "tri(2**40)", "diag(a[0], 2**40)", "arange(2**62)", "linspace(0, 1, 2**62)"],
)  # fmt: skip
def test_sizes_that_overflow_get_numpys_error(call):
    names = {"np": np, "fnp": fnp, "a": np.ones((2, 2))}
    errors = [outcome(eval, f"{module}.{call}", names)[0] for module in ("np", "fnp")]
    assert errors[0] is errors[1] and issubclass(errors[0], ValueError | MemoryError)


@pytest.mark.parametrize("repeats", [2**62, [2**62] * 4])
def test_repeats_that_overflow_are_refused_where_numpy_may_crash(repeats):
    with pytest.raises(ValueError, match="too large"):
        fnp.repeat(np.ones(4), repeats)


def test_equivalent_units_of_time_are_promoted_as_in_numpy():
    for units in itertools.permutations(["m8[s]", "m8[1000ms]"]):
        arrays = [np.ones(2, unit) for unit in units]
        assert fnp.stack(arrays).dtype.str == np.stack(arrays).dtype.str
