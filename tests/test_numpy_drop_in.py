import contextlib
import inspect
import pickle
import pydoc
import re
import sys
import warnings
import weakref
from pathlib import Path
from types import SimpleNamespace

import calls
import numpy as np
import pytest
from calls import REPLACED
from support import ROOT, run_python

import fastfill as ff
import fastfill.numpy as fnp

# These assert with `is` that a duck array is handed the function in NumPy's namespace. It must get
# NumPy's own, so they cannot pass while ours are in that namespace. .ci/neighbours runs them under
# install(), which leaves the namespace alone.
IDENTITY_TESTS = ("test_array_like[False-full-", "test_array_like[False-ones-")


def is_in(installed, node):
    """Each release of NumPy lacks a few."""
    file, *names = node.split("::")
    return all(re.search(rf"\b{name}\b", (installed / file).read_text("utf-8")) for name in names)


def test_numpys_own_tests_pass_with_our_functions(tmp_path):
    installed = Path(np.__file__).parent
    listed = (ROOT / "tests" / "numpy_creation_tests.txt").read_text().split()
    present = [str(installed / node) for node in listed if is_in(installed, node)]
    assert len(present) >= len(listed) - 2
    run_python(
        f"""
        import pytest, fastfill.numpy as fnp
        for name in {REPLACED}:
            setattr(np, name, getattr(fnp, name))

        class Selection:
            def pytest_collection_modifyitems(self, items):
                kept = [item for item in items if not item.name.startswith({IDENTITY_TESTS})]
                assert len(items) - len(kept) <= 2 and len(kept) > 900
                items[:] = kept

        status = pytest.main(["-q", "-p", "no:cacheprovider", *{present}], plugins=[Selection()])
        assert ff.stats().hits > 1000
        sys.exit(status)
        """,
        cwd=tmp_path,
    )


@pytest.mark.parametrize("name", REPLACED)
def test_signature_is_numpys(name):
    try:
        expected = inspect.signature(getattr(np, name))
    except ValueError:
        pytest.skip("this NumPy shows no signature")
    assert inspect.signature(getattr(fnp, name)) == expected


@pytest.mark.parametrize("name", REPLACED)
def test_passes_for_numpys_function(name):
    ours, theirs = getattr(fnp, name), getattr(np, name)
    assert ours == theirs and theirs == ours and (ours != theirs) is False and ours != np.sum
    assert {theirs: 1}[ours] == {ours: 1}[theirs] == 1
    assert (ours.__name__, ours.__doc__) == (name, theirs.__doc__) and inspect.isroutine(ours)
    assert pickle.loads(pickle.dumps(ours)) is ours and weakref.ref(ours)() is ours
    holder = type("Holder", (), {"ours": ours, "theirs": theirs})()
    assert inspect.ismethod(holder.ours) == inspect.ismethod(holder.theirs)


@pytest.mark.parametrize("name", REPLACED)
def test_typical_call_takes_the_fast_path(name):
    paths = SimpleNamespace(**{name: getattr(fnp, name).fast_path})
    result, expected = (calls.function(name, module)(calls.sample()) for module in (paths, np))
    np.testing.assert_array_equal(result, expected, strict=True)


def test_help_is_short_and_completion_is_not():
    page = pydoc.render_doc(fnp, renderer=pydoc.plaintext)
    assert len(page.splitlines()) < 60 and all(name in page for name in REPLACED)
    assert {"sum", "zeros"} <= dict(inspect.getmembers(fnp, callable)).keys()


def test_a_warning_is_given_at_every_call():
    for call in (lambda xp: xp.ones(3, "m8"), lambda xp: xp.zeros(3, "a5")):
        counts = []
        for module in (np, fnp, ff):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                for _ in range(3):
                    with contextlib.suppress(TypeError):
                        call(module)
            counts.append(len(caught))
        assert len(set(counts)) == 1


@pytest.mark.parametrize("name", ["empty_like", "zeros_like", "ones_like"])
def test_array_likes_give_c_order(name):
    assert getattr(fnp, name)(memoryview(np.ones((2, 3)).T)).flags.c_contiguous


def test_every_other_name_is_numpys():
    names = {}
    exec("from fastfill.numpy import *", names)
    for name in np.__all__:
        assert (names[name] is getattr(np, name)) == (name not in REPLACED)
    assert fnp._core is np._core
    assert fnp.__version__ == np.__version__ and set(np.__all__) <= set(dir(fnp))
    with pytest.raises(AttributeError):
        fnp.no_such_name  # noqa: B018


def test_submodules_are_numpys_own():
    run_python(
        """
        from fastfill.numpy.linalg import LinAlgError
        from fastfill.numpy.lib.recfunctions import append_fields
        import fastfill.numpy.polynomial.chebyshev as chebyshev
        import numpy.lib.recfunctions
        assert LinAlgError is np.linalg.LinAlgError and chebyshev is np.polynomial.chebyshev
        assert append_fields is np.lib.recfunctions.append_fields
        assert np.linalg.__spec__.name == np.linalg.__name__ == "numpy.linalg"
        with np.testing.assert_raises(ModuleNotFoundError):
            import fastfill.numpy.nothing
        """
    )


class Duck:
    def __array_function__(self, function, types, args, kwargs):
        return function, args, kwargs


@pytest.mark.parametrize(
    "call",
    [
        lambda module, duck: module.zeros(3, "f4", like=duck),
        lambda module, duck: module.full(shape=3, fill_value=2, like=duck),
        lambda module, duck: module.eye(2, k=1, like=duck),
        lambda module, duck: module.identity(2, like=duck),
        lambda module, duck: module.empty_like(duck),
        lambda module, duck: module.zeros_like(duck, "f4", "K", subok=False),
        lambda module, duck: module.full_like(a=duck, fill_value=2),
    ],
)
def test_duck_arrays_get_the_call_that_numpy_would_make(call):
    duck = Duck()
    assert call(fnp, duck) == call(np, duck)


def test_masked_prototype_stays_masked():
    prototype = np.ma.array([1, 2], mask=[0, 1])
    assert fnp.ones_like(prototype).mask.tolist() == [False, True]
    assert type(fnp.ones_like(prototype, subok=False)) is np.ndarray


def test_errors_follow_errstate_and_name_the_size():
    with np.errstate(all="raise"):
        for value in (1e40, np.float64(1e-60)):
            with pytest.raises(FloatingPointError):
                fnp.full(3, value, "f4")
    for shape in [(2**40, 2**40), (0, 2**62, 4)]:
        with pytest.raises(ValueError, match="too big"):
            fnp.zeros(shape)
    with pytest.raises(MemoryError, match=r"1\.00 EiB"):
        fnp.ones(2**57)


def test_empty_strings_are_empty_in_a_recycled_block():
    fnp.full(100, "dirty")
    assert fnp.empty(100, "U5").tolist() == [""] * 100


def test_large_row_fill():
    for row in ([255, 128, 0], np.arange(5000) % 251):
        for _ in range(2):  # fresh, then recycled
            assert (fnp.full((9_000_001 // len(row), len(row)), row, "u1") == row).all()


@pytest.mark.parametrize("dtype", [object, [("a", "O"), ("b", "O")]])
def test_object_references_are_counted(dtype):
    value = object()
    before = sys.getrefcount(value)
    array = fnp.full((4, 5), value, dtype)
    per_array = 20 * max(len(array.dtype), 1)
    like = fnp.full_like(array[::-1, ::2].T, value)
    assert sys.getrefcount(value) == before + per_array + per_array * 3 // 5
    ff.fill_into(array, None)
    del like
    for target in (array, np.zeros(3), np.zeros(3, np.dtypes.StringDType(coerce=False))):
        with pytest.raises((ValueError, TypeError)):
            ff.fill_into(target, [value] * 3)
        with pytest.raises((ValueError, TypeError)):
            fnp.full_like(target, [value] * 3)
    assert sys.getrefcount(value) == before


def test_string_dtype_references_are_counted():
    missing = object()
    dtype = np.dtypes.StringDType(na_object=missing, coerce=False)
    before = sys.getrefcount(missing), sys.getrefcount(dtype)
    for _ in range(10):
        array = fnp.full(5, "long enough to live outside the array", dtype)
        assert ff.fill_into(fnp.zeros_like(array), "x" * 40).tolist() == ["x" * 40] * 5
        with pytest.raises(ValueError):
            fnp.full(5, [object()] * 5, dtype)
    del array
    assert (sys.getrefcount(missing), sys.getrefcount(dtype)) == before
