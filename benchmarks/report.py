"""Printing results as they come, and a summary by target."""

import platform
import re
import statistics
from collections import defaultdict
from pathlib import Path

import numpy as np

import fastfill
from benchmarks.measuring import Samples


def size_label(nbytes: float) -> str:
    for unit in ("B", "KiB", "MiB"):
        if nbytes < 1024:
            return f"{nbytes:.4g} {unit}"
        nbytes /= 1024
    return f"{nbytes:.4g} GiB"


def time_label(seconds: float) -> str:
    for unit, scale in (("ns", 1e9), ("us", 1e6)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return "-" if seconds != seconds else f"{seconds * 1e3:.4g} ms"


def machine() -> str:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    huge = Path("/sys/kernel/mm/transparent_hugepage/enabled")
    return (
        f"{cpu[1] if cpu else platform.machine()}, {' '.join(platform.libc_ver())}, huge pages "
        f"{huge.read_text().split('[')[1].split(']')[0] if huge.exists() else 'absent'}; "
        f"Python {platform.python_version()}, NumPy {np.__version__}; "
        f"kernel {fastfill._core.KERNEL}, {fastfill.configure().threads} threads"
    )


def costs(theirs: Samples, ours: Samples) -> str:
    """Each figure as the rival's, then ours."""
    return (
        f"wall {time_label(theirs['wall'])}/{time_label(ours['wall'])}  "
        f"cpu {time_label(theirs['cpu'])}/{time_label(ours['cpu'])}  "
        f"faults {theirs['faults']:.0f}/{ours['faults']:.0f}  "
        f"RSS {theirs['peak'] / 2**20:.0f}/{ours['peak'] / 2**20:.0f} MiB"
    )


class Report:
    def __init__(self) -> None:
        self.ratios: dict[str, list[float]] = defaultdict(list)
        self.misses: list[str] = []

    def add(self, row: str, ratio: float, met: bool, text: str) -> None:
        line = f"{ratio:7.2f}x {' ' if met else '!'} {row}: {text}"
        print(line, flush=True)
        self.ratios[row].append(ratio)
        if not met:
            self.misses.append(line)

    def summarise(self) -> None:
        print(f"\n{'target':<32}{'cases':>6}{'least':>8}{'geomean':>9}{'most':>8}")
        for row, ratios in self.ratios.items():
            mean = statistics.geometric_mean(ratios)
            print(f"{row:<32}{len(ratios):>6}{min(ratios):>8.2f}{mean:>9.2f}{max(ratios):>8.2f}")
        print(f"\n{len(self.misses)} under their floor", *self.misses, sep="\n")
