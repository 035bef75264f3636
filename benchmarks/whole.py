"""Unedited programs under `python -m fastfill run`, beside tuned and replaced allocators."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from ctypes.util import find_library
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmarks import workloads
from benchmarks.cases import GIB, MIB
from benchmarks.measuring import Samples
from benchmarks.report import Report, costs

STOCK, CONTROL, OURS, IMPORT_ONLY = "stock", "stock again", "fastfill run", "import changed"
TUNED_GLIBC = {
    "MALLOC_MMAP_THRESHOLD_": str(GIB),
    "MALLOC_TRIM_THRESHOLD_": str(2 * GIB),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
LIBRARIES = {"tcmalloc": "tcmalloc_minimal", "mimalloc": "mimalloc", "jemalloc": "jemalloc"}

Way = tuple[list[str], dict[str, str]]  # what follows `python`, and the variables to set


def ways(folder: Path) -> dict[str, Way]:
    script, edited = workloads.__file__, folder / "edited.py"
    text = Path(script).read_text()
    edited.write_text(text.replace("import numpy as np", "import fastfill.numpy as np"))
    found: dict[str, Way] = {
        STOCK: ([script], {}),
        OURS: (["-m", "fastfill", "run", script], {}),
        "tuned glibc": ([script], TUNED_GLIBC),
    }
    for name, library in LIBRARIES.items():
        if path := find_library(library):
            found[name] = ([script], {"LD_PRELOAD": path})
        else:
            print(f"{name} is not installed: skipped")
    return found | {IMPORT_ONLY: ([str(edited)], {}), CONTROL: ([script], {})}


def measure(name: str, way: Way, warmed_bytes: int) -> dict[str, float]:
    np.ones(warmed_bytes, np.uint8)  # see Bench._in_new_process
    # OpenBLAS's idle threads spin, which on few cores swamps every other effect.
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | way[1]
    return json.loads(subprocess.check_output([sys.executable, *way[0], name], env=variables))


def compare(name: str, all_ways: dict[str, Way], rounds: int) -> dict[str, Samples]:
    first = measure(name, all_ways[STOCK], 0)
    results = {way: Samples([]) for way in all_ways}
    for turn in range(rounds):
        for way in list(all_ways)[:: -1 if turn % 2 else 1]:
            sample = measure(name, all_ways[way], int(1.5 * first["peak"]))
            if sample["result"] != first["result"]:
                raise AssertionError(f"{name} gives another result under {way}")
            results[way].rounds.append(sample)
    return results


def run(report: Report, match: str, rounds: int, plots: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        all_ways = ways(Path(folder))
        speeds: dict[str, dict[str, float]] = {way: {} for way in all_ways if way != STOCK}
        for name, (_, imports) in workloads.WORKLOADS.items():
            if absent := [module for module in imports if not find_spec(module.partition(".")[0])]:
                print(f"{name} needs {absent[0]}: skipped")
            elif re.search(match, name):
                results = compare(name, all_ways, rounds)
                stock, ours = results[STOCK], results[OURS]
                for way in speeds:
                    speeds[way][name] = stock.ratio_to(results[way])
                is_lean = ours["peak"] <= 1.1 * stock["peak"] + 32 * MIB
                is_fast = min(speeds[OURS][name], speeds[IMPORT_ONLY][name]) >= 0.97
                text = (
                    f"{name}  {costs(stock, ours)}  "
                    f"in the kernel {ours['system'] / ours['cpu']:.0%}\n"
                    f"{'':11}" + ", ".join(f"{way} {speeds[way][name]:.2f}" for way in speeds)
                )
                report.add("unedited programs", speeds[OURS][name], is_fast and is_lean, text)
    if not speeds[OURS]:
        return
    means = {way: statistics.geometric_mean(speeds[way].values()) for way in speeds}
    print("Geometric means:", ", ".join(f"{way} {mean:.3f}" for way, mean in means.items()))
    best = max(means.keys() - {OURS, IMPORT_ONLY, CONTROL}, key=means.__getitem__)
    report.add("their mean", means[OURS], means[OURS] >= 1.15, "against stock NumPy")
    lead = means[OURS] / means[best]
    report.add("their mean against the best rival", lead, lead >= 1.03, best)
    if plots:
        shown = {way: speeds[way] | {"geometric mean": means[way]} for way in speeds}
        del shown[IMPORT_ONLY]
        import_module("benchmarks.plot").draw_programs(shown, plots / "programs.png")
