"""`python -m fastfill compare`: what `run` does for one program."""

import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from fastfill._launch import environment, python_command

# A smaller gain is within what the placement of a process in memory can cause.
_LEAST_GAIN = 1.02


class _Run(NamedTuple):
    seconds: float
    faults: float = float("nan")
    peak_mebibytes: float = float("nan")


def _measure(command: list[str], is_installed: bool) -> _Run:
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, env=environment(is_installed), stdin=quiet, stdout=quiet
    ) as child:
        if sys.platform == "win32":
            child.wait()
            run = _Run(time.perf_counter() - start)
        else:
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            unit = 2**20 if sys.platform == "darwin" else 2**10
            faults = usage.ru_minflt + usage.ru_majflt
            run = _Run(time.perf_counter() - start, faults, usage.ru_maxrss / unit)
    if child.returncode:
        side = "with" if is_installed else "without"
        sys.exit(f"The program ended with status {child.returncode} {side} fastfill.")
    return run


def verdict(ratios: list[float]) -> str:
    """Each ratio is the time without fastfill over the time with it, in one pair of runs."""
    median = statistics.median(ratios)
    figure = f"{median:.2f} times as fast (from {min(ratios):.2f} to {max(ratios):.2f})"
    if median >= _LEAST_GAIN and min(ratios) > 1:
        return f"With fastfill the program is {figure}."
    if median <= 1 / _LEAST_GAIN and max(ratios) < 1:
        return f"There is no gain: with fastfill the program is slower, {figure}."
    return f"There is no gain that stands out from the noise: {figure}."


def compare(arguments: list[str], pairs: int) -> None:
    command = python_command(arguments)
    total = 2 * pairs + 1
    print(f"Running the program {total} times, with no input and with its output hidden.")
    print("The first run only warms up. Whatever else the program does, it does each time.")
    runs: dict[bool, list[_Run]] = {False: [], True: []}
    for number in range(total):
        is_installed = number % 4 >= 2  # the sides take turns to go first
        side = "with" if is_installed else "without"
        print(f"[{number + 1}/{total}] {side} fastfill: ", end="", flush=True)
        run = _measure(command, is_installed)
        print(f"{run.seconds:.2f} s")
        runs[is_installed] += [run] if number else []
    print(f"\n{'':<9}{'seconds':>9}{'least':>8}{'most':>8}{'page faults':>13}{'peak RSS MiB':>14}")
    for side, own in zip(("without", "with"), runs.values(), strict=True):
        seconds, faults, peak = map(statistics.median, zip(*own, strict=True))
        spread = f"{min(own).seconds:>8.2f}{max(own).seconds:>8.2f}"
        print(f"{side:<9}{seconds:>9.2f}{spread}{faults:>13,.0f}{peak:>14,.0f}")
    print(f"\n{verdict([a.seconds / b.seconds for a, b in zip(*runs.values(), strict=True)])}")
