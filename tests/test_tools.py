"""The tools that surround NumPy, with the real packages, for every replaced function."""

import re
import sys

import calls
import numpy as np
import pytest
from strategies import outcome
from support import IS_LINUX, needs, run, run_python

import fastfill as ff
import fastfill.numpy as fnp


def in_order(tool, is_first):
    lines = [f"import {tool}\n", "import fastfill as ff, fastfill.numpy as fnp\n"]
    return "import calls, numpy as np\n" + "".join(lines if is_first else lines[::-1])


either_order = pytest.mark.parametrize("is_first", [True, False])

# A function that the tool cannot compile for NumPy must fail for ours too.
COMPARE = """
import importlib, sys, warnings
sys.path.insert(0, "")
def result(name, module):
    try:
        run = importlib.import_module(f"{module}_{name}").run
        with warnings.catch_warnings(record=True) as caught:  # as when nothing is parallel
            warnings.simplefilter("always")
            array = np.asarray(compile_(run)(calls.sample()))
        return repr((array, any("parallel" in str(warning.message) for warning in caught)))
    except Exception as error:
        return type(error)
results = {name: result(name, "theirs") for name in calls.REPLACED}
for name, expected in results.items():
    assert result(name, "ours") == expected, name
assert sum(isinstance(value, str) for value in results.values()) > 0.7 * len(results), results
"""


@pytest.fixture
def modules(tmp_path):
    for name in calls.REPLACED:
        for prefix, module in [("ours", "fastfill.numpy"), ("theirs", "numpy")]:
            text = f"import {module} as xp\n{calls.source(name)}"
            (tmp_path / f"{prefix}_{name}.py").write_text(text)
    return tmp_path


@pytest.mark.slow
@either_order
def test_numba(is_first, modules):
    needs("numba")
    options = "cache=True" if is_first else "parallel=True"
    program = f"compile_ = numba.njit({options})\n{COMPARE}"
    run_python(program, prelude=in_order("numba", is_first), cwd=modules, timeout=900)
    if is_first:
        run_python(
            """
            from ours_zeros import run
            compiled = numba.njit(cache=True)(run)
            assert not compiled(calls.sample()).any() and compiled.stats.cache_hits
            """,
            prelude=in_order("numba", False),
            cwd=modules,
        )


@pytest.mark.slow
@either_order
def test_torch_compile(is_first, modules):
    needs("torch")
    program = (
        f"compile_ = lambda run: torch.compile(run, fullgraph=True, backend='aot_eager')\n{COMPARE}"
    )
    run_python(program, prelude=in_order("torch", is_first), cwd=modules, timeout=900)


class Duck(np.lib.mixins.NDArrayOperatorsMixin):
    """Keys its table by our functions, and is handed NumPy's."""

    def __init__(self, array):
        self.table = {getattr(fnp, name): name for name in calls.REPLACED}

    def __array_function__(self, function, types, args, kwargs):
        return [self.table[function], len(args), kwargs]

    def __array_ufunc__(self, *args, **kwargs):
        return self

    def __getitem__(self, index):
        return self


def duck_makers(library):
    module = __import__(library, fromlist=["_"]) if library != "plain" else None
    return {
        "plain": lambda: Duck,
        "astropy.units": lambda: lambda array: array * module.m,
        "pint": lambda: module.get_application_registry().m.__rmul__,
        "xarray": lambda: module.DataArray,
        "dask.array": lambda: lambda array: module.from_array(array, chunks=2),
    }[library]()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("library", ["plain", "astropy.units", "pint", "xarray", "dask.array"])
def test_duck_arrays_give_what_they_give_with_numpy(library):
    needs(*{library.partition(".")[0]} - {"plain"})
    make, successes = duck_makers(library), 0
    for name in calls.REPLACED:
        (theirs, their_warnings), (ours, our_warnings) = (
            outcome(calls.function(name, module), make(calls.sample())) for module in (np, fnp)
        )
        assert type(ours) is type(theirs) and our_warnings == their_warnings, name
        if library == "dask.array" and hasattr(ours, "compute"):
            ours, theirs = ours.compute(), theirs.compute()
        assert isinstance(ours, Duck) or repr(ours) == repr(theirs), name
        successes += not isinstance(ours, type)
    assert successes > 0.6 * len(calls.REPLACED)


@pytest.mark.skipif(not IS_LINUX, reason="counts threads")
@pytest.mark.parametrize("is_first", [True, False])
def test_threadpoolctl(is_first):
    needs("threadpoolctl")
    run_python(
        """
        from support import MIB, thread_count
        before, threads = ff.configure(), thread_count()
        [info] = threadpoolctl.ThreadpoolController().select(user_api="fastfill").info()
        assert (info["num_threads"], info["version"]) == (before.threads, ff.__version__)
        with threadpoolctl.threadpool_limits(1):
            array = ff.ones(64 * MIB, ff.uint8)
            assert thread_count() == threads and ff.configure().threads == 1
        assert ff.configure() == before
        array = ff.ones(64 * MIB, ff.uint8)
        assert thread_count() == threads + before.threads - 1
        """,
        prelude=in_order("threadpoolctl", is_first),
        FASTFILL_CACHE_BYTES=0,  # the cache has a thread too
    )


def test_works_without_any_of_the_tools():
    run_python(
        "import fastfill.numpy as fnp; assert fnp.ones(2).sum() == 2",
        prelude="import sys; sys.modules.update(numba=None, torch=None, threadpoolctl=None)\n",
    )


def test_joblib_tells_the_two_call_styles_apart(tmp_path):
    needs("joblib")
    import joblib

    for name in set(calls.REPLACED) & set(ff.__all__):
        assert joblib.hash(getattr(ff, name)) != joblib.hash(getattr(fnp, name))
    cached = joblib.Memory(tmp_path, verbose=0).cache(call_with_three)
    assert [cached(module.zeros).dtype for module in (ff, fnp, ff)] == ["f4", "f8", "f4"]


def call_with_three(function):
    return function(3)


def test_array_api_compat_takes_the_namespace():
    needs("array_api_compat")
    import array_api_compat as compat

    array = fnp.ones(3)
    assert compat.is_numpy_array(array) and compat.device(array) == "cpu"
    assert compat.array_namespace(array) is compat.array_namespace(np.ones(3))
    assert fnp.__array_api_version__ == np.__array_api_version__
    assert fnp.zeros(2, device=compat.device(array), dtype=fnp.int8).dtype == "i1"


REVEALED = {
    "ff.zeros(3)": "float32|floating.*_32Bit",
    "ff.zeros(3, ff.int32)": "int32|signedinteger.*_32Bit",
    "ff.ones([2, 3], np.uint8)": "uint8|unsignedinteger.*_8Bit",
    "ff.empty((2,), dtype=ff.float64)": "float64",
    "ff.ones_like(ff.zeros(3, ff.int16))": "int16|signedinteger.*_16Bit",
    "ff.fill([2], 1, dtype=ff.int64)": "int64|signedinteger.*_64Bit",
    "ff.eye(2, dtype=ff.bool)": "bool",
    "fnp.zeros(3, np.int8)": "int8|signedinteger.*_8Bit",
}
REFUSED = ['ff.zeros("abc")', "ff.ones(2.5)", "ff.eye(2, layout=1)", "ff.zeroes(3)",
           "ff.fill([2], 1, ff.int32)", 'fnp.zeros("abc")']  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_type_checkers(checker, tmp_path):
    needs(checker)
    head = ["import numpy as np", "import fastfill as ff", "import fastfill.numpy as fnp"]
    lines = [*head, *(f"reveal_type({call})" for call in REVEALED), *REFUSED]
    (tmp_path / "user.py").write_text("\n".join(lines))
    options = ["--pythonpath", sys.executable] if checker == "pyright" else ["--strict"]
    report = run([sys.executable, "-m", checker, *options, "user.py"], check=False, cwd=tmp_path)
    said = dict.fromkeys(range(1, len(lines) + 1), "")
    for number, text in re.findall(r"user\.py:(\d+):(.*)", report.stdout):
        said[int(number)] += text
    for number, line in enumerate(lines, 1):
        assert ("error" in said[number]) == (line in REFUSED), report.stdout
    for number, dtype in enumerate(REVEALED.values(), len(head) + 1):
        assert re.search(rf"dtype\[(numpy\.)?({dtype})", said[number]), said[number]
    assert '"zeros"' in said[len(lines) - len(REFUSED) + 1] and "tensorflow" not in report.stdout
