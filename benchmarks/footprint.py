"""RSS and page faults beside NumPy's: for arrays that are kept, and for other code after ours."""

import random
from importlib.util import find_spec

from benchmarks.cases import MIB
from benchmarks.measuring import Bench, Rival
from benchmarks.report import Report, costs, size_label

WRITES = {
    "all": "a[:] = 1",
    "a prefix": "a[: a.size // 500 + 1] = 1",
    "a suffix": "a[-(a.size // 500 + 1) :] = 1",
    "scattered places": "a[draw.integers(0, a.size, 3)] = 1",
    "nothing": "pass",
}
WARMED = 300 * MIB  # see Bench._in_new_process
SIZE_RANGES = [(16, 64), (64, 4096), (4096, 2**18), (2**18, 2**22), (2**22, 64_000_000)]

# What to import, the data, and a call that involves fastfill in no way.
UNRELATED = [
    ("numpy.fft", "x = numpy.arange(2.0**17)", "numpy.fft.rfft(x)"),
    ("numpy", "x = numpy.arange(2.0**17)", "numpy.sort(x * x + x)"),
    ("scipy.signal", "x = numpy.arange(2.0**16)", "scipy.signal.fftconvolve(x, x[:999])"),
    ("pandas", "x = numpy.arange(2**17) % 50_000", "pandas.factorize(x)"),
]


def both(bench: Bench, statement: str, setup: str, way: str, rounds: int) -> list:
    rivals = [Rival(library, statement, setup, WARMED) for library in ("numpy", "fastfill.numpy")]
    return bench.compare(rivals, way, rounds)


def run(report: Report, seed: int) -> None:
    """For kept arrays the ratio is of RSS, NumPy's over ours."""
    bench, draw = Bench(), random.Random(seed)
    for low, high in SIZE_RANGES:
        count = min(100_000, 1500 * MIB // high)
        setup = (
            f"draw = random({draw.randrange(10**6)}); "
            f"sizes = (numpy.geomspace({low}, {high}, {count}) / 8).astype(int); "
            "sizes = draw.permutation(sizes).tolist()"
        )
        for create in ("zeros", "empty"):
            for name, write in WRITES.items():
                statement = f"kept = [{create}(size) for size in sizes]\nfor a in kept: {write}"
                theirs, ours = both(bench, statement, setup, "first", 1)
                allowed = 1.3 * theirs["peak"] + MIB
                if name != "all" and high > 4096:
                    allowed = 2 * theirs["peak"] + 32 * MIB
                text = (
                    f"{count} {create}, {size_label(low)} to {size_label(high)}, writing {name}  "
                    f"{costs(theirs, ours)}"
                )
                ratio = max(theirs["peak"], MIB) / max(ours["peak"], MIB)
                report.add("RSS of kept arrays", ratio, ours["peak"] <= allowed, text)
    for module, data, call in UNRELATED:
        for count in (300_000, 3_000_000) if find_spec(module.partition(".")[0]) else ():
            setup = f"import {module}; {data}; ones({count})"
            theirs, ours = both(bench, call, setup, "new processes", 3)
            met = ours["faults"] <= 1.1 * theirs["faults"] + 2
            text = f"{call} after ones({count})  {costs(theirs, ours)}"
            report.add("other code after ours", theirs.ratio_to(ours), met, text)
    bench.close()
