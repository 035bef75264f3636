"""Timing rivals in turn, each in a process of its own."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

BATCH_SECONDS = 0.02  # long beside the 2 ms that caches and helper threads take to warm up
BUSY_BATCH_SECONDS = 0.06  # spans many of the scheduler's time slices
ROUNDS = 11


class Worker:
    def __init__(self, library: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", "benchmarks.worker", library],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            # NumPy's BLAS threads spin for a while after start-up.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "TF_CPP_MIN_LOG_LEVEL": "3"},
        )

    def send(self, **request: object) -> None:
        print(json.dumps(request), file=self.process.stdin, flush=True)

    def receive(self) -> dict[str, Any]:
        if not (line := self.process.stdout.readline()):
            raise RuntimeError(f"{self.process.args[-1]}'s worker failed")
        return json.loads(line)

    def ask(self, **request: object) -> dict[str, Any]:
        self.send(**request)
        return self.receive()

    def close(self) -> None:
        self.process.communicate()


@dataclass(frozen=True)
class Rival:
    library: str
    statement: str
    setup: str = ""
    nbytes: int = 0


@dataclass
class Samples:
    rounds: list[dict[str, Any]]

    def __getitem__(self, field: str) -> float:
        return statistics.median(sample[field] for sample in self.rounds)

    def ratio_to(self, other: "Samples") -> float:
        """The median of the paired ratios of this rival's time to the other's."""
        pairs = zip(self.rounds, other.rounds, strict=True)
        return statistics.median(mine["wall"] / theirs["wall"] for mine, theirs in pairs)


@contextmanager
def busy_cores() -> Iterator[None]:
    hogs = [
        subprocess.Popen([sys.executable, "-c", "while 1: pass"]) for _ in os.sched_getaffinity(0)
    ]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


class Bench:
    """Keeps workers between cases, as the frameworks take seconds to start."""

    def __init__(self) -> None:
        self.workers: dict[tuple[str, int], Worker] = {}

    def close(self) -> None:
        while self.workers:
            self.workers.popitem()[1].close()

    def _set_up(self, rival: Rival, slot: int, way: str) -> Worker:
        if (rival.library, slot) not in self.workers:
            self.workers[rival.library, slot] = Worker(rival.library)
        worker = self.workers[rival.library, slot]
        worker.ask(statement=rival.statement, setup=rival.setup, way=way)
        return worker

    def _in_new_process(self, rival: Rival, way: str) -> dict[str, Any]:
        self.close()
        worker = self._set_up(rival, 0, way)
        # A virtual machine's host takes back idle pages, and then faults on them take up to ten
        # times as long. Pages that were just used are the ones that the worker gets.
        np.ones(2 * rival.nbytes + 64 * 2**20, np.uint8)
        return worker.ask(seconds=BATCH_SECONDS)

    def compare(
        self, rivals: list[Rival], way: str = "repeated", rounds: int = ROUNDS, pause: float = 0
    ) -> list[Samples]:
        """`pause` lets a framework's threads stop spinning before the next rival's turn."""
        if way in ("first", "new processes"):
            turns = [[self._in_new_process(rival, way) for rival in rivals] for _ in range(rounds)]
            return [Samples(list(samples)) for samples in zip(*turns, strict=True)]
        copies = 2 if way == "two processes" else 1
        teams = [
            [self._set_up(rival, 2 * index + copy, way) for copy in range(copies)]
            for index, rival in enumerate(rivals)
        ]
        seconds = BUSY_BATCH_SECONDS if way in ("busy", "two processes") else BATCH_SECONDS
        results = [Samples([]) for _ in rivals]
        with ExitStack() as stack:
            if way == "busy":
                stack.enter_context(busy_cores())
            for _ in range(rounds):
                for team, samples in zip(teams, results, strict=True):
                    for worker in team:
                        worker.send(seconds=seconds)
                    replies = [worker.receive() for worker in team]
                    samples.rounds.append(max(replies, key=lambda reply: reply["wall"]))
                    time.sleep(pause)
        for team in teams:  # so that none is freeing memory during the next case
            for worker in team:
                worker.ask(statement="pass", setup="", way="repeated")
        return results
