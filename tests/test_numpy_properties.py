"""fastfill.numpy beside NumPy, on generated arguments."""

import numpy as np
import pytest
import strategies as given_
from hypothesis import given
from hypothesis import strategies as st
from strategies import contents, outcome
from support import is_half_line

import fastfill.numpy as fnp

pytestmark = pytest.mark.usefixtures("both_filters")


def is_index(value):
    return type(value) in (int, np.int8) and abs(int(value)) <= 2**63


def is_duck(args):
    return hasattr(args[0], "unit")


def assert_same(name, *args, **kwargs):
    expected, expected_warnings = outcome(getattr(np, name), *args, **kwargs)
    result, warned = outcome(getattr(fnp, name), *args, **kwargs)
    if isinstance(expected, type):
        assert result is expected
        return
    assert warned == expected_warnings
    assert type(result) is type(expected)
    assert (result.dtype, result.dtype.metadata) == (expected.dtype, expected.dtype.metadata)
    assert (result.shape, result.strides) == (expected.shape, expected.strides)
    assert result.flags == expected.flags
    dtype = expected.dtype
    if type(result) is np.ndarray and not dtype.hasobject and dtype.itemsize:
        assert is_half_line(result) or (name == "eye" and not is_index(args[2])) or is_duck(args)
    if name.startswith("empty") and not dtype.hasobject and dtype.kind != "U":
        return
    if name.startswith("empty") and dtype.names:
        return
    if not given_.is_undefined_cast(dtype, warned):
        assert contents(result) == contents(expected)


@pytest.mark.parametrize("name", ["empty", "zeros", "ones"])
@given(given_.shapes, given_.dtypes, st.just("C") | given_.orders)
def test_shaped(name, shape, dtype, order):
    assert_same(name, shape, dtype, order=order)


@given(st.data(), given_.dims, given_.dtypes, st.sampled_from("CCF"))
def test_full(data, shape, dtype, order):
    assert_same("full", shape, data.draw(given_.values_for(shape)), dtype=dtype, order=order)


@pytest.mark.parametrize("dtype", [None, *"?bBhHiIlLefdFD"])
@given(given_.numbers, st.sampled_from([0, 1, 33]))
def test_numbers_are_encoded_as_numpy_casts_them(dtype, value, size):
    assert_same("full", size, value, dtype)


@st.composite
def prototypes(draw):
    shape = draw(given_.dims)
    array = np.zeros(shape, draw(given_.array_dtypes), draw(st.sampled_from("CF")))
    view = draw(given_.view_makers(shape))(array)
    forms = [np.asarray] * 5 + [
        lambda a: np.broadcast_to(a, (2, *a.shape)),
        lambda a: a.view(np.recarray),
        lambda a: np.zeros(a.shape).tolist(),
    ]
    return draw(st.sampled_from(forms) | given_.array_likes)(view)


like_options = st.fixed_dictionaries(
    {},
    optional={
        "dtype": given_.dtypes,
        "order": given_.orders,
        "subok": st.sampled_from([True, False, True, False, 0, 1, None]),
        "shape": given_.dims | st.none(),
        "device": st.sampled_from([None, "cpu", "cpu", "gpu"]),
    },
)


@pytest.mark.parametrize("name", ["empty_like", "zeros_like", "ones_like"])
@given(prototypes() | prototypes() | given_.scalars, like_options)
def test_like(name, prototype, options):
    assert_same(name, prototype, **options)


@given(st.data(), prototypes(), like_options)
def test_full_like(data, prototype, options):
    value = data.draw(given_.values_for(np.asarray(prototype).shape))
    assert_same("full_like", prototype, value, **options)


sides = st.integers(0, 7) | st.sampled_from([np.int8(3), np.uint64(2), -1, 2.0, True, np.array(2)])
offsets = st.integers(-9, 9) | st.sampled_from([np.int8(-1), 5.5, 1.0, True, 2**70, -(2**63)])


@given(sides, st.none() | sides, offsets, given_.dtypes, st.sampled_from("CCFK"))
def test_eye(rows, columns, k, dtype, order):
    assert_same("eye", rows, columns, k, dtype, order)


@given(sides, given_.dtypes)
def test_identity(size, dtype):
    assert_same("identity", size, dtype)
