"""Hypothesis strategies for arguments, and a way to compare calls with NumPy's."""

import datetime
import decimal
import warnings
from importlib import import_module
from importlib.util import find_spec

import ml_dtypes
import numpy as np
from hypothesis import strategies as st

WARNING_ACTION = ["default"]

GAPPED = np.dtype({"names": ["a", "b"], "formats": ["i2", "f4"], "offsets": [8, 1], "itemsize": 13})
NESTED = np.dtype([("p", [("x", "u1"), ("y", "f8")], 2), ("s", "U2")], align=True)
GRID = np.dtype([("cells", GAPPED, (2, 3)), ("pixels", "u1,u1,u1", 2), ("g", "g", 2)])
NUMBERS = [*"?bBhHiIlLqQefdgFDG", ">f4", ">i2", ">c16"]
OTHERS = [
    "S5", "U3", ">U2", "M8[s]", "m8[ms]", "V4", "i4,f8", GAPPED, NESTED, GRID, "O", "i4,O",
    np.dtypes.StringDType(), ml_dtypes.bfloat16, ml_dtypes.float8_e8m0fnu, ml_dtypes.int4,
]  # fmt: skip
SPELLINGS = [
    None, int, float, bool, complex, str, bytes, object, "float32", np.uint8, "S", "V", "M8", [],
    ("f4", (2, 3)), ("O", 2), ("i2", 0), np.dtypes.Float32DType, np.dtypes.StrDType, "nonsense",
    np.dtypes.StringDType(na_object=None), np.dtypes.StringDType(coerce=False),
    np.dtype("f4", metadata={"unit": "m"}),
]  # fmt: skip

array_dtypes = st.sampled_from(NUMBERS) | st.sampled_from(OTHERS)
dtypes = array_dtypes | st.sampled_from(SPELLINGS)
dims = st.lists(st.sampled_from([1, 2, 3, 4, 5, 9, 0]), max_size=4).map(tuple)
shapes = st.one_of(
    dims,
    dims,
    dims.map(list),
    dims.map(lambda shape: np.array(shape, np.int16)),
    st.integers(0, 300),
    st.sampled_from(
        [np.int8(3), (np.uint64(2), 3), range(1, 3), -1, (2, -1), 3.0, True, (2, None), "3",
         2**63, (1,) * 65, np.timedelta64(2, "s"), [[2]]]
    ),
)  # fmt: skip
orders = st.sampled_from(["C", "F", "K", "A", "f", b"F", None, "Fortran", True])

EDGES = [sign * (2**bits + step) for bits in (7, 8, 15, 16, 24, 31, 32, 53, 63, 64)
         for step in (-1, 0, 1) for sign in (1, -1)]  # fmt: skip
numbers = st.one_of(
    st.integers(-3, 300),
    st.sampled_from(EDGES),
    st.floats(),
    st.floats(width=16),
    st.floats(-300, 300),
    st.booleans(),
    st.complex_numbers(),
    st.builds(
        lambda value, dtype: np.array(value).astype(dtype)[()],
        st.integers(-300, 300) | st.sampled_from([0.5, -0.0, 2.75]),
        st.sampled_from(NUMBERS),
    ),
)
scalars = numbers | st.sampled_from(
    [None, "", "0", "1.5", "héllo", b"ab\0", 10**400, np.str_("7"), np.datetime64(5, "s"),
     np.timedelta64(3, "ms"), datetime.date(2020, 1, 2), decimal.Decimal("2.5"), np.array(3.5),
     np.ones((), "i4,f8")[()], np.ones((), GAPPED), ml_dtypes.bfloat16(2), np.ma.masked_array(4)]
)  # fmt: skip


class HasArray:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return np.array(self.array, dtype, copy=copy)


class HasInterface:
    def __init__(self, array):
        self.array, self.__array_interface__ = array, array.__array_interface__


def only_numbers(convert, most_axes=64):
    def make(array):
        fits = array.dtype.char in "?bhilBfd" and array.dtype.isnative and array.ndim <= most_axes
        return convert(array) if fits else array

    return make


def as_pandas(array):
    pandas = import_module("pandas")
    return array if not array.ndim else (pandas.Series, pandas.DataFrame)[array.ndim - 1](array)


def as_torch(array):
    return import_module("torch").from_numpy(array.copy(order="K"))


OPTIONAL_FORMS = {
    "pandas": only_numbers(as_pandas, most_axes=2),
    "torch": only_numbers(as_torch),
    "xarray": only_numbers(lambda array: import_module("xarray").DataArray(array)),
    "astropy": only_numbers(lambda array: array * import_module("astropy.units").percent),
}
array_likes = st.sampled_from(
    [HasArray, only_numbers(HasInterface), only_numbers(memoryview), only_numbers(np.ma.array)]
    + [form for name, form in OPTIONAL_FORMS.items() if find_spec(name)]
)


@st.composite
def values_for(draw, shape):
    """A scalar, or an array or list that usually broadcasts to `shape`."""
    if not isinstance(shape, tuple | list) or len(shape) > 4 or draw(st.booleans()):
        return draw(scalars)
    tail = shape[draw(st.integers(0, len(shape))) :]
    own = [size if type(size) is int and 0 <= size < 10 else 1 for size in tail]
    own = [1] * draw(st.integers(0, 2)) + [draw(st.sampled_from([n, n, n, n, 1, 2])) for n in own]
    value = np.arange(np.prod(own, dtype=int)).reshape(own) * draw(st.sampled_from([1, 50, 0.5]))
    forms = [np.asarray, np.ndarray.tolist, lambda a: a.astype("U4"), lambda a: a.astype("O")]
    return draw(st.sampled_from(forms) | array_likes)(np.asarray(value))


@st.composite
def view_makers(draw, shape):
    """A function that slices, reverses and transposes an array of this shape."""
    index = tuple(
        slice(
            draw(st.sampled_from([None, None, 1])), None, draw(st.sampled_from([1, 1, 2, -1, -3]))
        )
        for _ in shape
    )
    axes = draw(st.permutations(range(len(shape))))
    return lambda array: array[(*index, ...)].transpose(axes)


@st.composite
def masks_for(draw, shape):
    """A boolean array that broadcasts to `shape`. Its true bytes are not all 1."""
    own = shape[draw(st.sampled_from([0, 0, 0, 1])) :]
    own = [draw(st.sampled_from([size, size, size, size, 1])) for size in own]
    random = np.random.default_rng(draw(st.integers(0, 99)))
    chosen = random.random(own) < draw(st.sampled_from([0.5, 0.03, 0.97, 1]))
    mask = np.asarray(chosen * random.choice([1, 2, 128], own), "u1").view(bool)
    return mask if draw(st.integers(0, 3)) else np.array(mask, order="F")


def outcome(function, *args, **kwargs):
    """The result or the exception's class, and the classes of the warnings. The fixture
    `both_filters` decides whether warnings are shown or raised."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter(WARNING_ACTION[0])
        try:
            result = function(*args, **kwargs)
        except Exception as error:
            result = type(error)
    return result, {warning.category for warning in caught}


def contents(array):
    """Something to compare that tells -0.0 from 0.0 and 1 from 1.0, and ignores padding."""
    array = np.asarray(array)
    if array.dtype.names is not None:
        return [contents(array[name]) for name in array.dtype.names]
    if array.dtype.char in "gGOT":
        return [repr(item) for item in array.ravel()]
    return array.tobytes()


def is_undefined_cast(dtype, warned):
    """NumPy's result for an out-of-range float varies with the position in the array."""
    return RuntimeWarning in warned and dtype.kind in "iuVmM"
