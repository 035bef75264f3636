"""The memory promises, each measured in a process of its own."""

import pytest
from support import IS_LINUX, IS_SANITIZED, PRELUDE, run_python

pytestmark = pytest.mark.skipif(
    not IS_LINUX or IS_SANITIZED, reason="reads Linux's RSS, which a sanitizer distorts"
)


def run_measured(program, cache="1G", **environment):
    """`grown()` is the change in RSS since start-up. The cache ages only by `advance_clock`."""
    prelude = PRELUDE + (
        "import resource, fastfill.numpy as fnp\n"
        "from fastfill._core import advance_clock\n"
        "advance_clock(0)\n"
        "start = resident()\n"
        "def grown(): return resident() - start\n"
    )
    run_python(program, prelude=prelude, FASTFILL_CACHE_BYTES=cache, **environment)


def test_default_cap_is_at_most_a_sixteenth_of_memory():
    run_python(
        """
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        assert 0 < ff.configure().cache_bytes <= memory // 16
        """
    )


@pytest.mark.parametrize("size", ["40 * MIB", "5 * MIB", "MIB"])
def test_cache_keeps_to_its_cap(size):
    run_measured(
        f"""
        arrays = [ff.ones({size}, ff.uint8) for _ in range(400 * MIB // ({size}))]
        assert grown() > 390 * MIB
        while arrays:
            del arrays[0]
            assert ff.stats().cached_bytes <= 100 * MIB
        assert ff.stats().cached_bytes > 50 * MIB and grown() < 115 * MIB
        """,
        cache="100M",
    )


def test_cap_covers_the_lists_of_all_threads_and_trim_reaches_them():
    run_measured(
        """
        filled, done = threading.Barrier(41), threading.Event()
        def work():
            [ff.ones(100 * KIB, ff.uint8) for _ in range(4)]
            filled.wait()
            done.wait()
        threads = [threading.Thread(target=work, daemon=True) for _ in range(40)]
        for thread in threads:
            thread.start()
        filled.wait()
        cached = ff.stats().cached_bytes
        assert 200 * KIB < cached <= 4 * MIB
        assert ff.trim() == cached and ff.stats().cached_bytes == 0
        """,
        cache="4M",
    )


def test_lists_are_drained_when_their_thread_ends():
    run_measured(
        """
        for _ in range(200):
            thread = threading.Thread(target=lambda: [ff.ones(200 * KIB, ff.uint8) for _ in "abcd"])
            thread.start()
            thread.join()
        assert eventually(lambda: ff.stats().cached_bytes == 0)
        assert ff.stats().live_bytes == 0 and grown() < 16 * MIB
        """
    )


@pytest.mark.parametrize("size", ["200 * MIB", "MIB"])
def test_idle_process_gives_memory_back_and_keeps_no_thread(size):
    run_measured(
        f"""
        np.ones(16 * MIB, np.uint8)  # raises glibc's threshold, so that it would keep the pages
        arrays = [ff.ones({size}, ff.uint8) for _ in range(200 * MIB // ({size}))]
        pin = np.ones(MIB, np.uint8)
        del arrays
        assert ff.stats().cached_bytes >= 200 * MIB and thread_count() > 1
        advance_clock(0.5)
        assert ff.stats().cached_bytes >= 200 * MIB
        advance_clock(0.5)
        assert grown() < 12 * MIB and eventually(lambda: thread_count() == 1)
        assert ff.stats().cached_bytes == 0 and ff.ones(20 * MIB, ff.uint8).all()
        """
    )


def test_the_real_clock_runs_by_itself():
    run_python(
        """
        ff.ones(50 * MIB, ff.uint8)
        assert eventually(lambda: ff.stats().cached_bytes == 0, seconds=3)
        """
    )


@pytest.mark.parametrize(
    "sizes", ["range(40, 200, 7)", "range(200, 40, -7)", "[200, 5, 90, 9] * 5"]
)
def test_sizes_that_never_repeat_do_not_pile_up(sizes):
    run_measured(
        f"""
        for step, size in enumerate({sizes}):
            ff.ones(size * MIB + step, ff.uint8)
        assert process_status("VmHWM") - start < 200 * MIB + 48 * MIB
        """
    )


def test_small_requests_do_not_pin_large_blocks():
    run_measured(
        """
        kept = []
        for _ in range(100):
            ff.ones(2 * MIB, ff.uint8)
            kept.append(ff.ones(MIB + 4096, ff.uint8))
        ff.ones(200 * MIB, ff.uint8)
        kept.append(ff.ones(5 * MIB, ff.uint8))
        ff.trim()
        assert grown() < 135 * MIB
        """
    )


def test_sizes_that_vary_share_one_block():
    run_measured(
        """
        end = ff.ones(100 * MIB, ff.uint8).ctypes.data + 100 * MIB
        for size in (5, 60, 9, 100, 24, 4):
            array = ff.ones(size * MIB, ff.uint8)
            assert abs(array.ctypes.data + array.nbytes - end) < 64 * KIB and array.all()
            del array
            assert 100 * MIB <= ff.stats().cached_bytes < 104 * MIB
        """
    )


@pytest.mark.parametrize(
    "use", ["front.resize(9 * MIB, refcheck=False)", "front = front.copy()", ""]
)
def test_rest_of_a_lent_block_goes_back(use):
    run_measured(
        f"""
        ff.ones(200 * MIB, ff.uint8)
        front = ff.fill(5 * MIB, 7, dtype=ff.uint8)
        assert ff.stats().hits == 1
        {use}
        advance_clock(1)
        assert grown() < 20 * MIB
        assert (front[:5 * MIB] == 7).all()
        """
    )


def test_small_requests_do_not_keep_a_large_block_alive():
    run_measured(
        """
        ff.ones(200 * MIB, ff.uint8)
        for _ in range(4):
            assert ff.ones(5 * MIB, ff.uint8).all()
            advance_clock(0.25)
        assert grown() < 20 * MIB and ff.stats().cached_bytes >= 5 * MIB
        """
    )


def test_results_that_are_kept_do_not_use_up_the_temporarys_block():
    run_measured(
        """
        kept, faults = [], page_faults()
        for _ in range(20):
            ff.ones(24 * MIB, ff.uint8)
            kept.append(ff.ones(5 * MIB, ff.uint8))
        one_by_one = page_faults() - faults
        ff.trim()
        faults, again = page_faults(), ff.ones(124 * MIB, ff.uint8)
        assert one_by_one < 2 * (page_faults() - faults) + 200
        """
    )


@pytest.mark.parametrize("sizes", [(3, 5, 100), (1, 9, 40), (100, 20, 5)])
def test_a_few_working_sizes_all_come_to_hit(sizes):
    run_measured(
        f"""
        for _ in range(20):
            for size in {sizes}:
                ff.ones(size * MIB, ff.uint8)
        assert ff.stats().misses < 8
        """
    )


def test_dense_zeros_do_not_vouch_for_much_smaller_ones():
    run_measured(
        """
        ff.zeros(200 * MIB, ff.uint8).fill(1)
        kept = ff.zeros(60 * MIB, ff.uint8)
        ff.trim()
        assert grown() < 4 * MIB
        """
    )


def test_failed_allocation_empties_the_cache_and_retries():
    run_measured(
        """
        import numpy.testing
        arrays = [ff.ones(10 * MIB, ff.uint8) for _ in range(3)]
        ff.ones(MIB, ff.uint8)
        limit = process_status("VmSize") + 10 * MIB
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        del arrays  # too little for a miss to evict
        assert ff.stats().cached_bytes > 30 * MIB
        assert ff.ones(30 * MIB, ff.uint8).all()
        for lazy in (None, True):
            with np.testing.assert_raises_regex(MemoryError, "200. MiB"):
                ff.ones(200 * MIB, ff.uint8, lazy=lazy)
        assert ff.stats().live_bytes == 0
        """,
        MALLOC_ARENA_MAX=1,
    )


@pytest.mark.parametrize(
    "create",
    ["ff.zeros(n, ff.uint8)", "ff.numpy.full(n, 0, 'u1')",
     "ff.numpy.zeros_like(np.broadcast_to(np.uint8(1), n))"],
)  # fmt: skip
def test_zeros_are_lazy_and_turn_lazy_again_after_dense_use(create):
    run_measured(
        f"""
        n = 256 * MIB
        ff.ones(n, ff.uint8)
        array = {create}
        assert grown() < 2 * MIB
        del array
        for _ in range(3):
            {create}[::4096] = 1
        assert ff.stats().hits == 2
        for call in range(4):
            array = {create}
            array[::n // 16] = 1
            assert call < 1 or grown() < 40 * MIB
            del array
        """
    )


@pytest.mark.parametrize("size", ["MIB", "16 * MIB"])
def test_many_untouched_zeros_stay_lazy(size):
    run_measured(
        f"""
        for _ in range(4):
            arrays = [ff.zeros({size}, ff.uint8) for _ in range(600 * MIB // ({size}))]
            assert grown() < 80 * MIB
            del arrays
        """,
    )


def test_zeros_that_are_kept_untouched_turn_lazy_too():
    run_measured(
        """
        arrays = [ff.zeros(40 * MIB, ff.uint8) for _ in range(15)]
        for array in arrays:
            array[::4096] = 1
        del arrays, array
        arrays = [ff.zeros(40 * MIB, ff.uint8) for _ in range(15)]
        advance_clock(1)
        assert grown() < 5 * 40 * MIB
        """
    )


def test_idle_threads_leave_the_cache_to_large_blocks():
    run_measured(
        """
        ready = threading.Barrier(41)
        def work():
            ff.ones(8)
            ready.wait()
            time.sleep(100)
        for _ in range(40):
            threading.Thread(target=work, daemon=True).start()
        ready.wait()
        ff.ones(60 * MIB, ff.uint8)
        assert ff.stats().cached_bytes > 60 * MIB
        """,
        cache="64M",
    )


def test_resize_empties_the_cache_to_grow_in_place():
    run_measured(
        """
        array = ff.ones(200 * MIB, ff.uint8)
        ff.ones(100 * MIB, ff.uint8)
        limit = process_status("VmSize") + 20 * MIB
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        array.resize(260 * MIB, refcheck=False)
        assert array.sum() == 200 * MIB
        """,
        MALLOC_ARENA_MAX=1,
    )


def test_bookkeeping_faults_in_no_huge_page():
    run_measured(
        """
        arrays = [ff.empty(8 * MIB, ff.uint8) for _ in range(100)]
        assert grown() < 100 * 128 * KIB
        ff.empty(40 * MIB, ff.uint8)
        before, front = resident(), ff.empty(11 * MIB // 2, ff.uint8)
        ff.trim()
        assert resident() - before < 512 * KIB
        """
    )


@pytest.mark.parametrize("wanted", [0, 1])
def test_huge_pages_are_advised_as_numpy_is_told(wanted):
    run_measured(
        f"""
        def is_advised(array):
            address = array.ctypes.data + array.nbytes // 2
            for line in open("/proc/self/smaps"):
                first = line.split()[0]
                if not first.endswith(":"):
                    low, high = (int(part, 16) for part in first.split("-"))
                elif first == "VmFlags:" and low <= address < high:
                    return "hg" in line.split()
        supported = os.path.exists("/sys/kernel/mm/transparent_hugepage")
        assert is_advised(ff.ones(8 * MIB, ff.uint8)) == bool({wanted} and supported)
        assert not is_advised(ff.zeros(8 * MIB, ff.uint8, lazy=True))
        assert not is_advised(ff.ones(200 * KIB, ff.uint8))  # the heap is not ours
        ff.trim()
        assert not is_advised(ff.zeros(3 * MIB, ff.uint8))
        """,
        NUMPY_MADVISE_HUGEPAGE=wanted,
    )


@pytest.mark.parametrize(
    "create",
    ["ff.one_hot([1, 5], 2**26)", "fnp.pad(np.ones(9), (2**25, 2**25))",
     "fnp.diag(np.ones(2), 9000)",
     "fnp.tri(4, 2**24)", "ff.sequence_mask([1, 2], 2**28)", "ff.pad_sequences([[1]], 2**27)"],
)  # fmt: skip
def test_zero_margins_stay_lazy(create):
    run_measured(f"array = {create}; assert array.nbytes >= 512 * MIB and grown() < 16 * MIB")


@pytest.mark.parametrize("create", ["zeros", "empty"])
def test_lazy_false_is_resident(create):
    run_measured(f"array = ff.{create}(64 * MIB, ff.uint8, lazy=False); assert grown() > 63 * MIB")


@pytest.mark.parametrize(
    ("value", "dtype"), [("-1", "i4"), ("np.nan", "f8"), ("0", "i4"), ("b'abcde'", "S5")]
)
def test_lazy_constant_costs_only_the_pages_written(value, dtype):
    run_measured(
        f"""
        expected = np.full(1, {value}, {dtype!r})
        array = ff.fill([2**28], {value}, dtype={dtype!r}, lazy=True)
        assert array.flags.owndata and array.flags.c_contiguous and grown() < 4 * MIB
        array[::2**20] = 7
        assert grown() < 4 * MIB + 256 * 2 * os.sysconf("SC_PAGE_SIZE")
        assert (array[::2**20] == np.full(1, 7, array.dtype)).all()
        untouched = np.concatenate([array[1::2**19 + 2], array[-5000:]])
        assert untouched.tobytes() == expected.tobytes() * untouched.size
        del array
        assert ff.stats().cached_bytes < MIB
        """
    )


def test_lazy_constants_use_few_mappings_and_descriptors():
    run_measured(
        """
        def mappings(): return len(open("/proc/self/maps").readlines())
        before = mappings(), os.listdir("/proc/self/fd")
        arrays = [ff.fill([2**23], index + 1, lazy=True) for index in range(60)]
        assert all(array[-1] == index + 1 for index, array in enumerate(arrays))
        many = [ff.fill([2**18], -1, lazy=True) for _ in range(700)]
        resident_before = resident()
        many.append(ff.fill([2**28], -1, lazy=True))
        assert resident() - resident_before < 4 * MIB
        assert mappings() < 17000 and len(os.listdir("/proc/self/fd")) <= len(before[1]) + 8
        del arrays, many
        ff.trim()
        assert mappings() < before[0] + 50 and os.listdir("/proc/self/fd") == before[1]
        """
    )


def test_lazy_constant_is_private_across_fork_and_refused_like_zeros():
    run_measured(
        """
        array = ff.fill([2**24], 5, lazy=True)
        if not (child := os.fork()):
            array[:] += 1
            os._exit(int(array[-1] != 6))
        assert os.waitpid(child, 0)[1] == 0 and (array == 5).all()
        for value in (0, 1):
            with np.testing.assert_raises(MemoryError):
                ff.fill([2**56], value, lazy=True)
        """
    )


@pytest.mark.parametrize("limit", ["RLIMIT_NOFILE", "RLIMIT_FSIZE"])
def test_lazy_constant_is_filled_eagerly_where_tiles_cannot_be_had(limit):
    run_measured(
        f"""
        resource.setrlimit(resource.{limit}, (3, 3))
        assert (ff.fill([2**22], 5, lazy=True) == 5).all()
        """
    )
