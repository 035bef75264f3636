"""Helpers for the tests, and for the programs that they start."""

import os
import subprocess
import sys
import textwrap
import time
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KIB, MIB, GIB = 2**10, 2**20, 2**30
IS_LINUX = sys.platform == "linux"
EMULATOR = os.environ.get("EMULATOR")
IS_SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")

PRELUDE = "import os, sys, time, threading, numpy as np, fastfill as ff\nfrom support import *\n"


def needs(*modules):
    """Skips a test whose libraries are absent, unless the run was told to expect them all."""
    import pytest

    for module in modules:
        if find_spec(module) is None:
            assert not os.environ.get("EXPECT_ALL_LIBRARIES"), f"{module} is not installed"
            pytest.skip(f"{module} is not installed")


def run(command, *, check=True, cwd=None, timeout=300, **environment):
    """Runs a command without the settings that a shell, or a Dask cluster, may have made."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("FASTFILL_", "OMP_NUM_THREADS", "MALLOC_"))
    }
    result = subprocess.run(
        [str(part) for part in command],
        env=inherited | {name: str(value) for name, value in environment.items()},
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def run_python(program, *, prelude=PRELUDE, **options):
    """Runs a program in a new interpreter, in which only fastfill starts threads."""
    path = os.pathsep.join([str(ROOT / "tests"), *filter(None, [os.environ.get("PYTHONPATH")])])
    command = [sys.executable, "-c", prelude + textwrap.dedent(program)]
    return run(command, **{"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": 1, **options})


def process_status(field):
    for line in Path("/proc/self/status").read_text().splitlines():
        name, _, value = line.partition(":")
        if name == field:
            return int(value.split()[0]) * (KIB if value.endswith("kB") else 1)
    raise KeyError(field)


def resident():
    return process_status("VmRSS")


def page_faults():
    return int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[7])


def thread_count():
    return process_status("Threads") - (EMULATOR == "qemu")  # which has one of its own


def eventually(condition, seconds=5):
    """For what other threads do promptly. A promise about time is tested with `advance_clock`."""
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_aligned(array, align=64):
    return array.ctypes.data % align == 0


def is_half_line(array):
    return array.ctypes.data % 64 == 32
