"""Threads, fork, exit and signals. A hang fails by the time limit of `run`."""

import os
import sys
import sysconfig
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import IS_LINUX, IS_SANITIZED, MIB, PRELUDE, run, run_python

import fastfill as ff

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

BUSY_THREADS = PRELUDE + textwrap.dedent("""
    def fill_for_ever(sizes):
        while True:
            for size in sizes:
                if ff.fill([size], 7, dtype=ff.uint8)[-1] != 7:
                    os._exit(9)
    def start_busy_threads():
        for sizes in ([100, 9000], [MIB, 300 * KIB], [20 * MIB]):
            threading.Thread(target=fill_for_ever, args=(sizes,), daemon=True).start()
    """)


def test_threads_hammering_the_pool():
    shared = [ff.zeros(1, ff.uint8) for _ in range(16)]

    def work(seed):
        random = np.random.default_rng(seed)
        for size in (2 ** random.uniform(0, 22, 1500)).astype(int):
            dtype = ["u1", "S1", ">u2", "bfloat16"][size % 4]
            assert ff.ones(size, dtype)[-1] == np.ones(1, dtype)[0]
            slot = size % len(shared)
            other, shared[slot] = shared[slot], ff.fill([size], seed, dtype=ff.uint8)
            assert other.min() == other.max()
            if size % 500 == 0:
                ff.trim()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="has a GIL")
def test_gil_stays_off():
    run_python("ff.ones(3); assert not sys._is_gil_enabled()")


@pytest.mark.parametrize(
    "call",
    ["ff.ones(n, ff.uint8)", "ff.fill_into(existing, 2)", "ff.zeros(n, ff.uint8, lazy=False)"],
)
def test_long_fills_release_the_gil(call):
    run_python(
        f"""
        n, ran = 64 * MIB, []
        existing = ff.zeros(n, ff.uint8)
        gate = threading.Lock()
        gate.acquire()
        threading.Thread(target=lambda: gate.acquire() and ran.append(1)).start()
        sys.setswitchinterval(1000)  # so that the other thread runs only if we let it
        gate.release()
        for _ in range(500):
            if not ran:
                {call}
        assert ran
        """
    )


@needs_fork
@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizer's own allocator can hang after this fork")
def test_fork_while_other_threads_allocate_and_fill():
    run_python(
        """
        sys.setswitchinterval(1e-4)
        inherited = ff.ones(9 * MIB, ff.uint8)
        start_busy_threads()
        for _ in range(60):
            if not (child := os.fork()):
                right = inherited.all() and ff.stats().cached_bytes < 2 * MIB
                del inherited
                right &= all(ff.ones(size, ff.uint8).all() for size in (100, MIB, 20 * MIB) * 2)
                ff.trim()
                os._exit(int(not right))
            assert os.waitpid(child, 0)[1] == 0
        """,
        prelude=BUSY_THREADS,
    )


@pytest.mark.skipif(not IS_LINUX, reason="counts threads")
def test_program_without_threads_forks_as_one_thread():
    run_python(
        """
        import warnings
        for _ in range(100):
            ff.ones(16 * MIB, ff.uint8)
            assert thread_count() > 1
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                if not (child := os.fork()):
                    os._exit(0)
            # QEMU reports a thread's end to its joiner before the thread has left the count.
            assert not caught and eventually(lambda: thread_count() == 1, seconds=0.5)
            assert ff.stats().cached_bytes < MIB
            os.waitpid(child, 0)
        """
    )


@needs_fork
def test_helpers_do_not_keep_a_finished_process_alive():
    run_python(
        """
        def fork_and_return():
            if child := os.fork():
                statuses.append(os.waitpid(child, 0)[1])
            else:
                ff.ones(16 * MIB)
        statuses = []
        thread = threading.Thread(target=fork_and_return)
        thread.start()
        thread.join()
        assert statuses == [0]
        """
    )


@pytest.mark.parametrize("method", [pytest.param("fork", marks=needs_fork), "spawn"])
def test_multiprocessing(method, tmp_path):
    (tmp_path / "program.py").write_text(
        textwrap.dedent(f"""
        import multiprocessing, fastfill as ff
        if __name__ == "__main__":
            ff.ones({16 * MIB})
            with multiprocessing.get_context({method!r}).Pool(2) as pool:
                arrays = pool.map(ff.ones, [3, {3 * MIB}] * 3)
            print(sum(int(array.sum()) for array in arrays))
        """)
    )
    assert run([sys.executable, tmp_path / "program.py"]).stdout.split() == [str(9 + 9 * MIB)]


def test_exit_with_arrays_alive_and_daemon_threads_filling():
    for _ in range(5):
        result = run_python(
            """
            alive = [ff.ones(3), ff.ones(MIB), ff.fill([MIB], 2, lazy=True), ff.Buffer(9)]
            alive.append(alive)
            ff.allocator().__enter__()
            start_busy_threads()
            time.sleep(0.05)
            """,
            prelude=BUSY_THREADS,
        )
        assert result.stderr == ""


@needs_fork
def test_ctrl_c_interrupts_a_loop_of_fills():
    run_python(
        """
        import subprocess
        ff.ones(32 * MIB, ff.uint8)
        try:
            subprocess.Popen(["sh", "-c", f"sleep 0.2; kill -INT {os.getpid()}"])
            while True:
                ff.ones(32 * MIB, ff.uint8)
        except KeyboardInterrupt:
            pass
        assert ff.stats().live_bytes == 0 and ff.ones(32 * MIB, ff.uint8).all()
        """,
        prelude=PRELUDE + "import signal; signal.signal(2, signal.default_int_handler)\n",
    )
