import asyncio
import inspect
import io
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy._core.multiarray import get_handler_name
from support import MIB, is_aligned, is_half_line, run_python

import fastfill as ff
import fastfill.numpy as fnp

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


@pytest.mark.parametrize("align", [64, 256, 2 * MIB])
def test_align_covers_every_way_of_making_an_array(align):
    with ff.allocator(align=align):
        made = [np.arange(9), np.zeros(MIB), fnp.ones(3), fnp.eye(2), ff.ones(3), fnp.ones(2, "O")]
        with ff.allocator():
            assert is_aligned(fnp.ones(3))
        made.append(fnp.zeros(3))
    assert all(is_aligned(array, align) for array in made) and is_half_line(fnp.ones(3))
    assert pickle.loads(pickle.dumps(ff.allocator(align))).align == align
    with pytest.raises(ValueError, match="align"):
        ff.allocator(align + 1)


def test_generators_may_leave_in_the_order_they_entered():
    def hold():
        with ff.allocator():
            yield

    first, second = hold(), hold()
    next(first), next(second), first.close()
    assert get_handler_name() == POOL
    second.close()
    assert get_handler_name() == STOCK


def test_a_generator_is_covered_only_while_it_runs():
    @ff.allocator()
    def steps():
        received = yield get_handler_name()
        with ff.allocator(4096):
            try:
                yield received
            except KeyError:
                yield is_aligned(np.ones(3), 4096)
        return get_handler_name()

    generator = steps()
    assert inspect.isgeneratorfunction(steps) and next(generator) == POOL
    assert generator.send(5) == 5 and get_handler_name() == STOCK
    assert generator.throw(KeyError()) is True
    with pytest.raises(StopIteration, match=POOL):
        next(generator)
    unfinished = steps()
    next(unfinished), next(unfinished), unfinished.close()
    assert get_handler_name() == STOCK


def test_async_functions_are_covered():
    @ff.allocator()
    async def name():
        await asyncio.sleep(0)
        return get_handler_name(), await asyncio.to_thread(get_handler_name)

    @ff.allocator()
    async def names():
        for _ in range(3):
            await asyncio.sleep(0)
            yield get_handler_name()

    async def main():
        unfinished = names()
        await anext(unfinished), await unfinished.aclose()
        return await name(), [(inner, get_handler_name()) async for inner in names()]

    assert inspect.iscoroutinefunction(name) and inspect.isasyncgenfunction(names)
    assert asyncio.run(main()) == ((POOL, POOL), [(POOL, STOCK)] * 3)


def test_decorated_functions_of_main_run_in_other_processes():
    run_python(
        """
        import cloudpickle, subprocess
        from numpy._core.multiarray import get_handler_name as name
        @ff.allocator(align=4096)
        def plain(): return name(), np.ones(3).ctypes.data % 4096
        @ff.allocator()
        def generator(): yield name()
        worker = (
            "import pickle, sys; plain, generator = pickle.load(sys.stdin.buffer)\\n"
            "assert (plain(), *generator()) == (('fastfill', 0), 'fastfill')"
        )
        sent = cloudpickle.dumps((plain, generator))
        subprocess.run([sys.executable, "-c", worker], input=sent, check=True)
        """
    )


def test_a_generator_does_not_keep_its_last_array():
    @ff.allocator()
    def batches():
        while True:
            yield np.ones(3)

    generator = batches()
    reference = weakref.ref(next(generator))
    assert reference() is None


def test_an_unfinished_async_generator_is_closed_once(caplog):
    @ff.allocator()
    async def steps():
        try:
            yield
        finally:
            await asyncio.sleep(0)
            closed.append(get_handler_name())

    async def main():
        await anext(unfinished)

    closed, unfinished = [], steps()
    asyncio.run(main())
    assert closed == [POOL] and not caplog.records
