"""Times fastfill beside its rivals."""

import argparse
import os
import random
import re
import shutil
import sys
import tempfile
from contextlib import closing
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import fastfill
from benchmarks import cases, family, footprint, whole
from benchmarks.measuring import ROUNDS, Bench, Rival
from benchmarks.programs import PROGRAMS
from benchmarks.report import Report, costs, machine, size_label, time_label

PEERS = {"numpy": "NumPy", "torch": "PyTorch", "tensorflow": "TensorFlow", "jax": "JAX"}


def case_table(seed: int) -> dict[str, list[cases.Case]]:
    return {
        "tiny": list(cases.tiny()),
        "sizes": [*cases.by_size(cases.SIZES), *cases.sparse()],
        "special": list(cases.special_fills()),
        "family": list(family.cases(seed)),
        "lazy": list(cases.lazy()),
        "other": list(cases.other_calls()),
        "allocator": list(cases.allocator()),
        "c": list(cases.c_api()),
        "ways": list(cases.ways()),
        "random": list(cases.drawn(seed)),
    }


def build_native(directory: str) -> None:
    """Compiles native.pyx, and puts it where this process and the workers find it."""
    from Cython.Build import cythonize
    from setuptools import Extension, setup

    here = Path(__file__).parent
    extension = Extension(
        "native",
        [shutil.copy(here / "native.pyx", directory)],
        include_dirs=[str(here), fastfill.get_include(), np.get_include()],
        extra_compile_args=["-O3", "-march=native", "-mprefer-vector-width=512"][
            : 3 if os.uname().machine == "x86_64" else 2
        ],
    )
    arguments = ["-q", "--no-user-cfg", "build_ext", "-b", directory, "-t", directory]
    previous = os.getcwd()
    os.chdir(directory)  # away from the project's own pyproject.toml
    setup(ext_modules=cythonize([extension], quiet=True), script_args=arguments)
    os.chdir(previous)
    sys.path.append(directory)
    os.environ["PYTHONPATH"] = os.pathsep.join([directory, os.environ.get("PYTHONPATH", "")])


def run_case(bench: Bench, report: Report, case: cases.Case) -> None:
    baseline = "native" if case.interface == "native" else "numpy"
    rivals = [
        Rival(baseline, case.baseline or case.statement, case.setup, case.nbytes),
        Rival(case.interface, case.statement, case.setup, case.nbytes),
    ]
    if case.row == "batches" and find_spec("tensorflow"):
        rivals.append(Rival("tensorflow", case.statement, f"{case.setup}\nas_tensors(globals())"))
    if case.torch and find_spec("torch"):
        rivals.append(Rival("torch", case.torch, f"{case.setup}\nas_tensors(globals())"))
    theirs, ours, *others = bench.compare(rivals, case.way, pause=0.01 * (len(rivals) - 2))
    fastest = min([theirs, *others], key=lambda peer: peer["wall"])
    if case.row in family.ROWS_OF_THE_MEAN:
        report.ratios["family against the faster peer"].append(fastest.ratio_to(ours))
    ratio = (fastest if case.row == "batches" else theirs).ratio_to(ours)
    met = ratio >= (case.floor or 0) or ours["wall"] - theirs["wall"] <= case.margin > 0
    detail = size_label(case.nbytes) if case.nbytes else case.setup if len(case.setup) < 70 else ""
    text = f"{case.interface} {case.statement}  {detail}  {costs(theirs, ours)}"
    text += "".join(
        f"  {PEERS[rival.library]} {time_label(other['wall'])}"
        for rival, other in zip(rivals[2:], others, strict=True)
    )
    report.add(case.row, ratio, met, text + (f"  rival: {case.baseline}" if case.baseline else ""))


def run_peers(bench: Bench, report: Report, plot: Path | None) -> None:
    present = [library for library in PEERS if find_spec(library)]
    for library in PEERS.keys() - present:
        print(f"{PEERS[library]} is not installed: skipped")
    libraries = ["fastfill", *present]
    curves: dict[str, dict[int, float]] = {PEERS.get(name, name): {} for name in libraries}
    limits: dict[int, float] = {}
    for nbytes in cases.PEER_SIZES:
        statements = [cases.peer_statements(library, nbytes // 4) for library in libraries]
        for call in statements[0]:
            setup = f"a = ones([{nbytes // 4}], dtype=float32)" if "like" in call else ""
            rivals = [
                Rival(name, own[call], setup)
                for name, own in zip(libraries, statements, strict=True)
            ]
            ours, *peers = bench.compare(rivals, rounds=7, pause=0.02)
            times = dict(zip(curves, (side["wall"] for side in (ours, *peers)), strict=True))
            fastest = min(peers, key=lambda peer: peer["wall"])
            ratio = fastest.ratio_to(ours)
            listed = ", ".join(f"{name} {time_label(wall)}" for name, wall in times.items())
            text = f"{call} {size_label(nbytes)}  {listed}  {costs(fastest, ours)}"
            report.add("fastest peer", ratio, ratio >= 0.9, text)
            for name, wall in times.items() if call == "ones" else ():
                curves[name][nbytes] = nbytes / wall
            if plot and call == "ones" and nbytes >= cases.KIB:
                limits[nbytes] = np.median(bandwidths(nbytes)[1])
    if plot:
        curves["store limit"] = limits
        import_module("benchmarks.plot").draw(curves, "ones, float32, repeated", plot)


def bandwidths(nbytes: int) -> list[np.ndarray]:
    """Each round's bytes per second: ours, the best plain loop's, and the best meeting loop's.
    The best is chosen over all rounds, as each round's winner would add the noise to the limit."""
    rounds = [import_module("native").bandwidths(nbytes) for _ in range(ROUNDS)]
    ours, *tables = (np.array(side) for side in zip(*rounds, strict=True))
    return [ours, *(table[:, np.median(table, axis=0).argmax()] for table in tables)]


def run_limit(report: Report) -> None:
    for nbytes in cases.LIMIT_SIZES:
        ours, limit, meeting = bandwidths(nbytes)
        share, reachable = np.median(ours / limit), np.median(meeting / limit)
        text = (
            f"{size_label(nbytes)}  limit {np.median(limit) / 1e9:.0f} GB/s, "
            f"ours {np.median(ours) / 1e9:.0f} GB/s; "
            f"plain loops that meet at each fill reach {reachable:.2f}"
        )
        report.add("share of the store limit", share, share >= 0.85, text)


def run_whole(bench: Bench, report: Report, row: str, module: str, calls: list[str]) -> None:
    """Runs the rival's call and ours once in each of several new processes."""
    setup = "import fastfill.numpy, numpy.random"
    rivals = [
        Rival(module, f"global result; result = {call}", setup, 128 * cases.MIB) for call in calls
    ]
    theirs, ours = bench.compare(rivals, "first", rounds=5)
    if theirs["result"] != ours["result"]:
        raise AssertionError(f"{calls} differ: {theirs['result']} and {ours['result']}")
    ratio = theirs.ratio_to(ours)
    met = ratio >= 0.95 and ours["peak"] <= 1.25 * theirs["peak"] + 64 * cases.MIB
    report.add(row, ratio, met or row == "Dask", f"{calls[1]}  {costs(theirs, ours)}")


def run_section(section: str, bench: Bench, report: Report, options: argparse.Namespace) -> None:
    if section == "peers":
        run_peers(bench, report, options.plots and options.plots / "speed.png")
    elif section == "whole":
        whole.run(report, options.match, options.rounds, options.plots)
    elif section == "memory":
        footprint.run(report, options.seed)
    elif section == "limit":
        run_limit(report)
    elif section == "programs":
        for name in (program.__name__ for program in PROGRAMS):
            calls = [f"on_numpy({name})", f"on_fastfill({name})"]
            run_whole(bench, report, "whole programs", "benchmarks.programs", calls)
    else:
        for job in ("update_in_place", "reduce"):
            calls = [f"{job}(dasks())", f"{job}(ours())"]
            run_whole(bench, report, "Dask", "benchmarks.sharding", calls)


def main() -> None:
    sections = [*case_table(0), "limit", "memory", "whole", "programs", "dask", "peers"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"default: all of {', '.join(sections)}")
    parser.add_argument(
        "--match", default="", help="only the cases or programs that match this pattern"
    )
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument(
        "--plots", type=Path, help="the folder for the plots of `peers` and `whole`"
    )
    parser.add_argument("--rounds", type=int, default=5, help="for each program of `whole`")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(sections):
        parser.error(f"unknown sections: {', '.join(unknown)}")
    chosen, table, report = options.sections or sections, case_table(options.seed), Report()
    print(f"{machine()}; seed {options.seed}")
    print("A ratio is the rival's time over ours; `!` marks one under its floor, the least that")
    print("cases.py accepts. Costs read rival/ours. The rival is NumPy's same call, unless named.")
    with tempfile.TemporaryDirectory() as directory:
        if {"c", "limit"} & set(chosen) or (options.plots and "peers" in chosen):
            build_native(directory)
        for number, section in enumerate(chosen, 1):
            print(f"\n[{number}/{len(chosen)}] {section}", flush=True)
            with closing(Bench()) as bench:
                for case in table.get(section, ()):
                    if re.search(options.match, repr(case)):
                        run_case(bench, report, case)
                if section not in table:
                    run_section(section, bench, report, options)
    report.summarise()


if __name__ == "__main__":
    main()
