"""`python -m fastfill`: what is in use on this machine, and a quick comparison with NumPy."""

import statistics
import timeit
from collections.abc import Callable

import numpy as np

import fastfill
from fastfill import _core

SIZES = {"48 B": 48, "16 KiB": 2**14, "1 MiB": 2**20, "16 MiB": 2**24, "128 MiB": 2**27}
ROUNDS = 7
SECONDS_PER_ROUND = 0.025


def _timer(ones: Callable[..., object], count: int) -> Callable[[], float]:
    """A function that times a batch of calls, and returns the seconds for one."""
    names = {"ones": ones, "count": count, "dtype": np.float32}
    timer = timeit.Timer("ones(count, dtype)", globals=names)
    timer.timeit(1)
    calls = 1
    while (seconds := timer.timeit(calls)) < SECONDS_PER_ROUND / 10:
        calls *= 4
    calls = max(1, round(calls * SECONDS_PER_ROUND / seconds))

    def time_batch() -> float:
        # A virtual machine's host takes idle pages back, and faults on those take up to ten times
        # as long. That would flatter us, since NumPy faults at every large call.
        np.ones(2 * count, np.float32)
        timer.timeit(1)
        return timer.timeit(calls) / calls

    return time_batch


def report() -> None:
    print(
        f"fastfill {fastfill.__version__}, NumPy {np.__version__}, "
        f"kernel {_core.KERNEL}, threads {fastfill.configure().threads}\n"
    )
    print(f"{'ones, float32':<14}{'NumPy us':>12}{'fastfill us':>13}{'speed-up':>10}")
    for label, nbytes in SIZES.items():
        time_numpy, time_ours = _timer(np.ones, nbytes // 4), _timer(fastfill.ones, nbytes // 4)
        pairs = [(time_numpy(), time_ours()) for _ in range(ROUNDS)]
        theirs, ours = (statistics.median(side) * 1e6 for side in zip(*pairs, strict=True))
        ratio = statistics.median(a / b for a, b in pairs)
        print(f"{label:<14}{theirs:>12.2f}{ours:>13.2f}{ratio:>9.1f}x", flush=True)
    print("\nWhole programs gain far less. To time one: python -m fastfill compare script.py")
