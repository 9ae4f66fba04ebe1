"""Runs a sweep's plan on any executor, into a table whose rows never depend on what ran them."""

import contextlib
import os
import queue
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np

from kinelab.physics.analysis.sweep_plan import OK, USUAL_DURATION, Plan, Result, plan_sweep, whole_number
from kinelab.physics.errors import InputError, KinelabError
from kinelab.physics.formats.sources import Source, open_source

MOST_JOBS = 1024
_MOST_WAITING = 256  # runs handed to another's executor at once: enough for a cluster, and bounded
_PATIENCE = 0.1  # s between turns for the caller, while no run finishes


class Table:
    """A row a run of a plan. A status of "" marks one that has not been run."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.outcomes = np.full((len(plan.settings), len(plan.trial.outcomes)), np.nan)
        self.statuses = [""] * len(plan.settings)
        self.finished = 0

    @property
    def headings(self) -> list[str]:
        return [*self.plan.trial.names, *(outcome.name for outcome in self.plan.trial.outcomes), "status"]

    def enter(self, index: int, result: Result) -> None:
        self.outcomes[index] = result.outcomes or np.nan
        self.statuses[index] = result.status
        self.finished += 1

    def rows(self) -> Iterator[list[Any]]:
        """The finished ones, in the plan's order. A failed run's outcomes are None."""
        for index, status in enumerate(self.statuses):
            if status:
                outcomes = [value if status == OK else None for value in self.outcomes[index].tolist()]
                yield [*self.plan.settings[index].tolist(), *outcomes, status]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def fill(
    table: Table, executor: Executor | None = None, jobs: object = None, order: Iterable[int] | None = None
) -> Generator[float, None, None]:
    """Makes the missing runs, yielding the share that is done. Closing it abandons those under way."""
    if executor and jobs is not None:
        raise InputError("jobs sets the number of this machine's threads; leave it out beside an executor")
    missing = (index for index in order or range(len(table.statuses)) if not table.statuses[index])
    trial, wanted = table.plan.trial, True
    if executor:
        yield from _gather(table, missing, lambda setting: executor.submit(trial.run, setting), _MOST_WAITING)
        return
    # The kernels release the GIL, so threads use every core, and they share one compilation.
    count = cores() if jobs is None else whole_number("jobs", jobs, 1, MOST_JOBS)
    with ThreadPoolExecutor(count, "sweep") as pool:
        try:
            yield from _gather(table, missing, lambda s: pool.submit(trial.run, s, lambda: wanted), 4 * count)
        finally:
            wanted = False


def _gather(
    table: Table, indices: Iterator[int], submit: Callable[[list[float]], "Future[Result]"], most: int
) -> Iterator[float]:
    waiting: dict[Future[Result], int] = {}
    finished: queue.SimpleQueue[Future[Result]] = queue.SimpleQueue()
    try:
        while True:
            for index in islice(indices, most - len(waiting)):
                future = submit(table.plan.settings[index].tolist())
                waiting[future] = index
                future.add_done_callback(finished.put)
            if not waiting:
                return
            with contextlib.suppress(queue.Empty):
                future = finished.get(timeout=_PATIENCE)
                table.enter(waiting.pop(future), future.result())
            yield table.finished / len(table.statuses)
    except Exception as error:  # a run's own failure is in its row, so this is the executor's
        raise KinelabError(f"the sweep's workers failed ({type(error).__name__}: {error})") from error
    finally:
        for future in waiting:
            future.cancel()


def sweep(
    source: Source,
    vary: Mapping[str, object],
    *,
    duration: float = USUAL_DURATION,
    random: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    jobs: int | None = None,
    **params: Any,
) -> list[dict[str, Any]]:
    """A row a run: the varied parameters, the outcomes and a status. Other keywords set parameters.

    `vary` gives each name a range, as (from, to, count) or (from, to, count, "log").
    """
    table = Table(plan_sweep(open_source(source).with_params(params), vary, duration, random, seed))
    for _ in fill(table, executor, jobs):
        pass
    headings = table.headings
    return [dict(zip(headings, row, strict=True)) for row in table.rows()]
