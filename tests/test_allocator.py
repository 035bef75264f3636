import asyncio
import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy._core.multiarray import get_handler_name
from support import MIB, is_aligned

import fastfill as ff

POOL, STOCK = "fastfill", "default_allocator"


def test_covers_temporaries_and_outlives_the_block():
    live = ff.stats().live_bytes
    with ff.allocator():
        x = np.arange(100_000.0)
        made = [(x + 1) * (x - 1), np.zeros(5), np.sort(x[::-1]), np.ones(3, object), np.empty(0)]
    assert all(is_aligned(array) and get_handler_name(array) == POOL for array in made)
    assert get_handler_name(np.ones(3)) == STOCK
    made[1].resize(MIB, refcheck=False)
    assert made[0][3] == 8 and is_aligned(made[1]) and not made[1].any()
    del x, made
    assert ff.stats().live_bytes == live


def test_nests_and_restores_on_an_exception():
    with pytest.raises(KeyError), ff.allocator():
        with ff.allocator():
            assert get_handler_name() == POOL
        assert get_handler_name() == POOL
        raise KeyError
    assert get_handler_name() == STOCK


def test_thread_pool():
    @ff.allocator()
    def task(size):
        return np.arange(size) * 2

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(task, range(1, 3000, 7)))
        assert pool.submit(get_handler_name).result() == STOCK
    assert all(get_handler_name(r) == POOL and r[-1] == 2 * (r.size - 1) for r in results)


def test_tasks_do_not_see_each_others_context():
    async def inside():
        with ff.allocator():
            await asyncio.sleep(0)
            return get_handler_name()

    async def outside():
        return get_handler_name()

    async def both():
        return await asyncio.gather(inside(), outside())

    assert asyncio.run(both()) == [POOL, STOCK]


def test_numpy_grows_arrays_with_and_without_the_gil(tmp_path):
    text = " ".join(map(str, range(700_000)))
    (tmp_path / "numbers").write_text(text)
    with ff.allocator():
        grown = [
            np.fromfile(tmp_path / "numbers", sep=" "),
            np.fromiter(iter(range(700_000)), float),
            np.loadtxt(io.StringIO(text.replace(" ", "\n"))),
        ]
    assert all(is_aligned(array) and np.array_equal(array, np.arange(700_000)) for array in grown)


def test_failure_is_a_memory_error():
    with ff.allocator():
        array = np.ones(3)
        for attempt in (np.zeros, np.empty, lambda size: array.resize(size, refcheck=False)):
            with pytest.raises(MemoryError):
                attempt(2**57)
    assert array.tolist() == [1, 1, 1]
