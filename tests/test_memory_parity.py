"""Our memory beside NumPy's: what is resident, what other code sees, and what limits apply."""

import platform
import textwrap

import pytest
from support import IS_LINUX, IS_SANITIZED, MIB, PRELUDE, run_python

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not IS_LINUX or IS_SANITIZED, reason="reads Linux's RSS, which a sanitizer distorts"
    ),
]
needs_glibc = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="about glibc's heap")

SET_UP = PRELUDE + textwrap.dedent("""
    import ctypes, mmap, resource, fastfill.numpy as fnp
    start = resident()
    def grown(): return resident() - start
    """)


def on_both(program):
    """The number that a program prints with `xp` as NumPy, and as ours."""
    return [
        int(run_python(program, prelude=f"{SET_UP}xp = {module}\n").stdout)
        for module in ("np", "fnp")
    ]


@needs_glibc
@pytest.mark.parametrize("count", [3_000_000, 480_000])
def test_other_code_faults_no_more_after_our_calls(count):
    theirs, ours = on_both(
        f"""
        values = np.arange(2.0**16)
        xp.ones({count})
        for call in range(30):
            if call == 10:
                before = page_faults()
            np.fft.rfft(values)
        print(page_faults() - before)
        """
    )
    assert ours <= theirs + 20


@pytest.mark.parametrize("create", ["zeros", "empty"])
@pytest.mark.parametrize("size", [1_000_000, 2**19, 2**23])
@pytest.mark.parametrize("where", [":1000", "-1000:", "[0, a.size // 3, -1]"])
def test_sparse_writes_cost_about_what_numpys_do(create, size, where):
    theirs, ours = on_both(
        f"""
        arrays = [xp.{create}({size}) for _ in range(100)]
        for a in arrays:
            a[{where}] = 1
        print(grown())
        """
    )
    assert ours <= 2 * theirs + 32 * MIB


def test_huge_pages_for_empty_end_soon_after_dense_use():
    theirs, ours = on_both(
        """
        arrays = [xp.empty(100_000).fill(1) for _ in range(5)]
        arrays = [xp.empty(100_000) for _ in range(300)]
        print(grown())
        """
    )
    assert ours <= 2 * theirs + 32 * MIB


def test_zeros_have_huge_pages_only_if_numpys_do():
    theirs, ours = on_both("a = xp.zeros(2**28, 'u1'); a[::2**21] = 1; print(grown())")
    assert ours <= 2 * theirs + 32 * MIB


@pytest.mark.parametrize("size", [0, 8, 24, 33, 56, 57, 121, 249, 505, 1017, 4096])
def test_a_live_array_costs_about_what_numpys_does(size):
    theirs, ours = on_both(f"a = [xp.ones({size}, 'u1') for _ in range(50_000)]; print(grown())")
    assert ours <= 1.3 * theirs


@pytest.mark.parametrize(("limit", "field"), [("AS", "VmSize"), ("DATA", "VmData")])
@pytest.mark.parametrize("is_set_first", [True, False])
def test_process_limits_bound_the_cache(limit, field, is_set_first):
    run_python(
        f"""
        limit = process_status({field!r}) + GIB
        array = None if {is_set_first} else fnp.ones(75_000_000)
        resource.setrlimit(resource.RLIMIT_{limit}, (limit, limit))
        array = fnp.ones(75_000_000) if array is None else array
        del array
        assert np.arange(75_000_000)[-1] and ff.configure().cache_bytes <= limit // 16
        """,
        prelude=SET_UP,
    )


@pytest.mark.parametrize(("count", "size"), [(112, 2**28), (428, 2**22)])
def test_lazy_arrays_of_one_value_share_their_tile(count, size):
    run_python(
        f"""
        arrays = [ff.fill([{size}], -1, lazy=True) for _ in range({count})]
        tiles = {{}}
        for line in open("/proc/self/maps"):
            if "memfd:fastfill" in line:
                low, high = (int(part, 16) for part in line.split()[0].split("-"))
                tiles[line.split()[4]] = max(tiles.get(line.split()[4], 0), high - low)
        assert grown() + sum(tiles.values()) < 256 * MIB
        assert all(array[0] == array[-1] == -1 for array in arrays)
        """,
        prelude=SET_UP,
    )


def test_lazy_arrays_survive_a_program_that_closes_every_descriptor(tmp_path):
    (tmp_path / "other").write_bytes(bytes(2**22))
    run_python(
        """
        first = ff.fill([2**22], 5, lazy=True)
        os.closerange(3, 100)
        others = [open("other", "rb") for _ in range(8)]
        second = ff.fill([2**24], 5, lazy=True)
        assert (first == 5).all() and (second == 5).all()
        del first, second
        assert all(other.read(1) == b"\\0" for other in others)
        """,
        cwd=tmp_path,
    )


@needs_glibc
def test_trim_reaches_the_free_pages_of_the_heap():
    run_python(
        """
        def work():
            pairs = [(fnp.ones(100 * KIB, "u1"), bytes(600)) for _ in range(1000)]
            survivors.extend(small for _, small in pairs)
        survivors = []
        threads = [threading.Thread(target=work) for _ in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        ff.trim()
        assert grown() < 40 * MIB
        """,
        prelude=SET_UP,
    )


@pytest.mark.parametrize(
    "change",
    ["mprotect(at, size, mmap.PROT_READ)", "madvise(at, size, 10)", "madvise(at, size, 18)"],
    ids=["read-only", "DONTFORK", "WIPEONFORK"],
)
def test_protection_and_advice_end_with_a_large_array(change):
    run_python(
        f"""
        array = fnp.ones(64 * MIB, "u1")
        at = ctypes.c_void_p(array.ctypes.data // mmap.PAGESIZE * mmap.PAGESIZE)
        size = ctypes.c_size_t(array.nbytes)
        assert ctypes.CDLL(None).{change} == 0
        del array
        array = fnp.ones(64 * MIB, "u1")
        if not (child := os.fork()):
            os._exit(int(not array.all()))
        assert os.waitpid(child, 0)[1] == 0
        """,
        prelude=SET_UP,
    )
