"""A process that times statements for one library. Requests and replies are lines of JSON."""

import json
import resource
import sys
import time
import timeit
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

MODULES = {"allocator": "numpy", "jax": "jax.numpy"}
FUNCTIONS = """
    Buffer array compat constant copyto empty empty_like eye fill fill_into full full_like identity
    ones ones_like raw_ops zeros zeros_like arange linspace meshgrid tri tril triu diag pad tile
    repeat stack where putmask one_hot sequence_mask pad_sequences
""".split()  # noqa: SIM905


def names_for(library: str) -> dict[str, Any]:
    """Functions are bound to plain names, so that no module's `__getattr__` is timed."""
    module = import_module(MODULES.get(library, library))
    if library in ("native", "benchmarks.programs", "benchmarks.sharding"):
        return dict(vars(module))
    names = {name: getattr(module, name) for name in FUNCTIONS if hasattr(module, name)}
    float32 = module.float32 if library in ("torch", "tensorflow") else np.float32
    names |= {"float32": float32, "nan": np.nan, "dtype": np.dtype, "numpy": np}
    names["bfloat16"] = import_module("ml_dtypes").bfloat16
    names["random"] = np.random.default_rng
    if library in ("torch", "tensorflow"):
        convert = module.from_numpy if library == "torch" else module.constant
        names[library] = module
        names["as_tensors"] = lambda scope: scope.update(
            {name: convert(value) for name, value in scope.items() if type(value) is np.ndarray}
        )
    if library == "tensorflow":
        names["pad_sequences"] = import_module("keras").utils.pad_sequences
    if library == "allocator":
        names["context"] = import_module("fastfill").allocator()
        names["context"].__enter__()
    return names


def status_bytes(field: str) -> int:
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) * 1024


def other_work(scratch: np.ndarray) -> None:
    deadline = time.perf_counter() + 1e-3
    while time.perf_counter() < deadline:
        sorted(map(str, range(100)))
        scratch += 1


class Timing:
    def __init__(self, names: dict[str, Any], statement: str, setup: str, way: str) -> None:
        self.names = dict(names)
        exec(setup, self.names)
        self.timer = timeit.Timer(statement, globals=self.names)
        self.way = way
        self.calls = 0
        self.scratch = np.ones(2**14)
        if "fastfill" in sys.modules and "zeros(" not in setup:  # else the history is the point
            sys.modules["fastfill"].trim()
        Path("/proc/self/clear_refs").write_text("5")  # restarts the peak RSS
        self.resident = status_bytes("VmRSS")

    def prepare(self, seconds: float) -> None:
        """Warms up, and sets how many calls make a batch."""
        self.timer.timeit(max(self.calls // 8, 2))
        if not self.calls:
            self.calls = 1
            while (taken := self.timer.timeit(self.calls)) < seconds / 8:
                self.calls *= 4
            self.calls = max(1, round(self.calls * seconds / taken))

    def run(self) -> tuple[float, int]:
        if self.way != "after work":
            return self.timer.timeit(self.calls or 1), self.calls or 1
        times = []
        for _ in range(min(self.calls, 15)):
            other_work(self.scratch)
            times.append(self.timer.timeit(1))
        return sorted(times)[len(times) // 2], 1

    def measure(self, seconds: float) -> dict[str, Any]:
        if self.way != "first":
            self.prepare(seconds)
        faults, cpu = resource.getrusage(resource.RUSAGE_SELF).ru_minflt, time.process_time()
        wall, calls = self.run()
        time.sleep(2e-4)  # a helper's time is counted only once it has stopped
        cpu = time.process_time() - cpu
        faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt - faults
        return {
            "wall": wall / calls,
            "cpu": float("nan") if self.way == "after work" else cpu / calls,
            "faults": float("nan") if self.way == "after work" else faults / calls,
            "peak": status_bytes("VmHWM") - self.resident,
            "result": self.names.get("result"),
        }


def main() -> None:
    names = names_for(sys.argv[1])
    timing = None
    for line in sys.stdin:
        request = json.loads(line)
        if "statement" in request:
            timing = None  # frees the last case's arrays first
            timing = Timing(names, **request)
            print("{}", flush=True)
        else:
            print(json.dumps(timing.measure(**request)), flush=True)


if __name__ == "__main__":
    main()
