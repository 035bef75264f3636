import os

import numpy as np
import pytest
from support import IS_LINUX, MIB, run_python

import fastfill as ff


@pytest.mark.parametrize(
    ("environment", "check"),
    [
        ({"FASTFILL_NUM_THREADS": " 1 ", "OMP_NUM_THREADS": "junk"}, "settings.threads == 1"),
        ({"OMP_NUM_THREADS": "1,4", "FASTFILL_NUM_THREADS": ""}, "settings.threads == 1"),
        ({"FASTFILL_NUM_THREADS": "1000"}, "settings.threads <= min(8, os.cpu_count())"),
        ({"FASTFILL_CACHE_BYTES": "12345"}, "settings.cache_bytes == 12345"),
        ({"FASTFILL_CACHE_BYTES": "2 GiB"}, "settings.cache_bytes == 2 * GIB"),
        ({"FASTFILL_POISON": "True"}, "(ff.empty(9, ff.int8) == -1).all()"),
        ({"FASTFILL_POISON": "0"}, "not settings.poison"),
        ({"FASTFILL_KERNEL": "Portable"}, "ff._core.KERNEL == 'portable'"),
    ],
)
def test_environment(environment, check):
    run_python(f"settings = ff.configure(); assert {check}, settings", **environment)


@pytest.mark.parametrize(
    ("name", "value"),
    [("FASTFILL_NUM_THREADS", "0"), ("FASTFILL_NUM_THREADS", "2.5"),
     ("FASTFILL_CACHE_BYTES", "-1"), ("FASTFILL_CACHE_BYTES", "9" * 30),
     ("FASTFILL_CACHE_BYTES", "5x"), ("FASTFILL_POISON", "maybe"), ("FASTFILL_KERNEL", "mmx")],
)  # fmt: skip
def test_malformed_variable_is_named(name, value):
    error = run_python("", check=False, **{name: value}).stderr.splitlines()[-1]
    assert error.startswith(f"ValueError: {name} must be") and value in error


@pytest.mark.parametrize("value", ["0", "1.0", "all", "3500m", "x" * 100])
def test_bad_value_in_another_programs_variable_is_ignored(value):
    program = "print(ff.configure())"
    assert run_python(program, OMP_NUM_THREADS=value).stdout == run_python(program).stdout


@pytest.mark.skipif(not IS_LINUX, reason="sets CPU affinity")
@pytest.mark.parametrize("when", ["before", "after"])
def test_affinity_limits_the_threads(when):
    steps = [f"os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])", "import fastfill as ff"]
    run_python(
        "\n".join(steps if when == "before" else steps[::-1])
        + "\narray = ff.ones(64 * MIB, ff.uint8); assert thread_count() == 1",
        prelude="import os\nfrom support import *\n",
        FASTFILL_CACHE_BYTES=0,  # the cache has a thread too
    )


@pytest.mark.skipif(not IS_LINUX, reason="counts Linux's threads")
def test_large_fill_starts_helpers():
    run_python(
        """
        array = ff.ones(64 * MIB, ff.uint8)
        assert thread_count() == ff.configure().threads
        """,
        FASTFILL_CACHE_BYTES=0,
    )


def test_bad_setting_changes_nothing():
    before = ff.configure()
    for options, error in [
        ({"threads": 0}, ValueError),
        ({"cache_bytes": -1}, ValueError),
        ({"cache_bytes": 1e9}, TypeError),
        ({"poison": "no"}, TypeError),
    ]:
        with pytest.raises(error, match=next(iter(options))):
            ff.configure(**{"threads": 1, "cache_bytes": 5, "poison": True} | options)
    assert ff.configure() == before


def test_caching_can_be_turned_off():
    ff.ones(100), ff.ones(MIB)
    assert ff.stats().cached_bytes > 4 * MIB
    ff.configure(cache_bytes=np.int64(0))
    ff.ones(100), ff.ones(MIB)
    assert ff.stats().cached_bytes == 0


@pytest.mark.parametrize("size", [1, 5000, 5 * MIB])
@pytest.mark.parametrize("lazy", [None, True, False])
def test_poison_marks_only_unset_data(size, lazy):
    ff.configure(poison=True)
    assert (ff.empty(size, ff.uint8, lazy=lazy) == 0xFF).all()
    assert not ff.empty(size, ff.uint8, init=True, lazy=lazy).any()
    with ff.allocator():
        assert (np.empty(size, "u1") == 0xFF).all()
        assert np.empty(2, object).tolist() == [None, None]


def test_stats_are_exact_for_one_thread():
    run_python(
        """
        assert not any(ff.stats())
        small, large = ff.ones(100, ff.uint8), ff.ones(5 * MIB, ff.uint8)
        ff.ones(7, ff.uint8)
        del large
        large = ff.ones(5 * MIB - 9, ff.uint8)
        stats = ff.stats()
        assert (stats.live_bytes, stats.peak_bytes) == (5 * MIB + 91, 5 * MIB + 107), stats
        assert (stats.hits, stats.misses) == (1, 3)
        """
    )
