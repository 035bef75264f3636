"""`install()`, each time in a process of its own."""

import os
import platform
import textwrap

import pytest
from support import IS_LINUX, IS_SANITIZED, PRELUDE, needs, run_python

SET_UP = PRELUDE + textwrap.dedent("""
    import calls, warnings
    from numpy._core.multiarray import get_handler_name
    def is_pooled(_=None): return get_handler_name(np.arange(9) + 1) == "fastfill"
    def allocations(call):
        before = ff.stats()
        call()
        return sum(ff.stats()[3:]) - sum(before[3:])
    def is_hooked():  # NumPy's own pad makes several arrays
        vector = np.ones(3)
        return allocations(lambda: np.pad(vector, 1)) == 1
    """)


def check(program, **options):
    return run_python(program, prelude=SET_UP, **options)


def test_keeps_the_functions_and_is_undone():
    check("""
        from numpy import pad
        before = {name: getattr(np, name) for name in calls.REPLACED}
        table = {function: name for name, function in before.items()}
        expected = {name: repr(calls.function(name, np)(calls.sample())) for name in before}
        earlier = np.ones(MIB)
        for _ in range(2):
            ff.install(), ff.install()
            assert is_pooled() and is_hooked() and is_half_line(pad(earlier, 1))
            for name, function in before.items():
                assert getattr(np, name) is function and table[function] == name
                assert repr(calls.function(name, np)(calls.sample())) == expected[name]
            with ff.allocator():
                assert is_aligned(np.ones(3) + 1) and is_aligned(pad(earlier, 1))
            kept = [np.ones(3) + 1, np.zeros(MIB)]
            assert all(map(is_half_line, kept))
            earlier.resize(2 * earlier.size, refcheck=False)
            ff.uninstall(), ff.uninstall()
            assert not is_pooled() and allocations(lambda: pad(earlier, 1)) == 0
            kept[1].resize(2 * MIB, refcheck=False)
            assert kept[0].sum() == 6 and not kept[1].any()
        del kept
        assert ff.stats().live_bytes == 0
    """)


def test_covers_threads_old_and_new_and_tasks():
    check("""
        import asyncio
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(1) as old, ThreadPoolExecutor(3) as new:
            assert not old.submit(ff.allocator()(lambda: None)).result()
            ff.install()
            assert old.submit(is_pooled).result() and all(new.map(is_pooled, range(9)))
            async def task(): return is_pooled() and await asyncio.to_thread(is_pooled)
            assert asyncio.run(task())
            ff.uninstall()
            assert not old.submit(is_pooled).result() and not any(new.map(is_pooled, range(9)))
    """)


def test_goes_without_what_a_layout_check_refuses():
    check("""
        import contextvars
        assert not ff._core.replace_default(contextvars.ContextVar("other", default=1), 2, 3)
        ff._core.replace_default = lambda *_: False
        ff._core.allow_direct_adoption(False)
        ff.install()
        assert is_pooled() and is_hooked()
        elsewhere = contextvars.Context().run
        assert not elsewhere(is_pooled) and elsewhere(np.pad, np.ones(1), 1).tolist() == [0, 1, 0]
        ff.uninstall()
        assert not is_pooled()
    """)


def test_warnings_errors_and_subclasses_are_as_before():
    check("""
        import traceback
        class Duck:
            def __array_function__(self, function, *_): return function.__name__
        x = calls.sample()
        def observe():
            for call in [
                "np.full(3, 1e300, 'f4')", "np.full_like(x, 1j)", "np.ones(3, 'm8')", "np.tri(-1)",
                "np.zeros_like(x, 'a3')", "np.full_like(x, [1e300] * 4, 'f4')", "np.pad(x, -1)",
                "np.copyto(np.ones(2, 'f4'), 1e300)", "np.linspace(0, 1e300, 3, dtype='f4')",
                "np.where(Duck(), 1, 2)", "np.tril(np.ma.array(x))", "np.ones(-1)", "np.stack([])",
                "np.ones_like(np.ma.array(x))", "np.eye(2, dtype='a1')", "np.ones(2, like=Duck())",
            ]:
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always")
                    try:
                        yield repr(eval(call))
                    except Exception:
                        yield traceback.format_exc()
                yield [(w.category, str(w.message), w.filename, w.lineno) for w in caught]
        before = list(observe())
        ff.install()
        for was, now in zip(before, observe()):
            assert was == now, (was, now)
    """)


def test_profilers_and_debuggers_see_numpys_code():
    check("""
        import cProfile, pstats
        def observe():
            seen = []
            sys.settrace(lambda frame, *_: seen.append(frame.f_code.co_name))
            np.pad(np.ones(2), 1)
            sys.settrace(None)
            profile = cProfile.Profile()
            profile.runcall(np.pad, np.ones(2), 1)
            return seen, sorted(name for _, _, name in pstats.Stats(profile).stats)
        before = observe()
        ff.install()
        assert observe() == before and "pad" in before[0] and "pad" in before[1] and is_hooked()
    """)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_fork_and_exit_with_live_threads():
    result = check("""
        warnings.simplefilter("ignore")
        ff.install()
        def work():
            while True:
                np.pad(np.ones(100_000), 1)
        for _ in range(2):
            threading.Thread(target=work, daemon=True).start()
        for _ in range(0 if IS_SANITIZED else 20):
            if not (child := os.fork()):
                os._exit(int(not (is_pooled() and np.ones(MIB).all())))
            assert os.waitpid(child, 0)[1] == 0
    """)
    assert result.stderr == ""


needs_glibc = pytest.mark.skipif(
    not IS_LINUX or IS_SANITIZED or platform.libc_ver()[0] != "glibc", reason="tunes glibc's heap"
)
SCRATCH = """
    import ctypes
    libc = ctypes.CDLL(None)
    libc.malloc.restype, libc.free.argtypes = ctypes.c_void_p, [ctypes.c_void_p]
    ff.install()
    np.ones(9999)
    start = resident()
    for _ in range(3):
        faults = page_faults()
        blocks = [ctypes.memset(libc.malloc(10 * MIB), 1, 10 * MIB) for _ in range(10)]
        list(map(libc.free, blocks))
    """


@needs_glibc
def test_other_libraries_memory_is_kept_until_the_program_idles():
    check(f"""{SCRATCH}
    assert page_faults() - faults < 100 and resident() - start > 90 * MIB
    assert eventually(lambda: resident() - start < 10 * MIB and thread_count() == 1)
    sparse = np.zeros(2**27)
    assert resident() - start < 12 * MIB
    """)


@needs_glibc
def test_the_users_own_heap_settings_stay():
    check(f"{SCRATCH}\n    assert resident() - start < 10 * MIB", MALLOC_MMAP_THRESHOLD_=2**17)


@pytest.mark.slow
def test_later_notebook_cells_are_covered(tmp_path):
    needs("ipykernel")
    run_python(
        """
        from jupyter_client.manager import KernelManager
        manager = KernelManager(transport="ipc", ip="kernel")
        manager.start_kernel()
        client = manager.client()
        client.start_channels()
        client.wait_for_ready(60)
        check = "assert np._core.multiarray.get_handler_name(np.ones(3) + 1) == 'fastfill'"
        for cell in ["import fastfill, asyncio, numpy as np", "fastfill.install()", check,
                     "await asyncio.sleep(0)\\n" + check, "fastfill.uninstall()",
                     check.replace("==", "!=")]:
            reply = client.execute_interactive(cell, timeout=60)["content"]
            assert reply["status"] == "ok", reply
        manager.shutdown_kernel(now=True)
        """,
        cwd=tmp_path,
    )
