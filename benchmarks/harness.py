"""What a suite uses to time its work and to report it."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

ROUNDS = 25


class Result(NamedTuple):
    """A row of the table. Both figures are seconds for one unit of the work."""

    work: str
    ours: float
    baseline_name: str
    baseline: float
    faster: float | None = None  # the target: at least this many times faster than the baseline,
    slower: float | None = None  # or at most this many times slower; with neither, the row only informs
    unit: str = "s"  # or "MB", for figures in bytes

    @property
    def met(self) -> bool | None:
        if self.faster is not None:
            return self.baseline >= self.faster * self.ours
        return None if self.slower is None else self.ours <= self.slower * self.baseline


def median_times(*jobs: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """Each job's median time in seconds. They take turns, so that a busy spell falls on all alike."""
    for job in jobs:
        job()  # compiles, and warms the caches
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            began = time.perf_counter()
            job()
            times[index].append(time.perf_counter() - began)
    return [statistics.median(taken) for taken in times]


def require(condition: object, claim: str) -> None:
    """Stops a suite whose work is not what its row says: the time of a wrong answer is worth nothing."""
    if not condition:
        raise SystemExit(f"the benchmark is void: it is not true that {claim}")
