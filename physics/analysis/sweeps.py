"""Runs a sweep's plan on any executor, into a table whose rows never depend on what ran them."""

import contextlib
import os
import queue
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from kinelab.physics.analysis.sweep_axes import mistaken_for_list, whole_number
from kinelab.physics.analysis.sweep_plan import OK, USUAL_DURATION, Plan, Result, plan_sweep
from kinelab.physics.errors import InputError, KinelabError
from kinelab.physics.formats.sources import Source, open_source
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.params import plain_name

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

    def keep_outcomes(self, count: int) -> None:
        self.plan = replace(self.plan, trial=replace(self.plan.trial, outcome_count=count))
        self.outcomes = self.outcomes[:, :count]

    def enter(self, index: int, result: Result) -> None:
        self.outcomes[index] = result.outcomes or np.nan
        self.statuses[index] = result.status
        self.finished += 1

    def rows(self) -> Iterator[list[Any]]:
        """The finished ones, in the plan's order. A failed run's outcomes are None."""
        for index, status in enumerate(self.statuses):
            if status:
                outcomes = [value if status == OK else None for value in self.outcomes[index].tolist()]
                yield [*self.plan.setting(index), *outcomes, status]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def fill(
    table: Table, executor: Executor | None = None, jobs: object = None, order: Iterable[int] | None = None
) -> Generator[float, None, None]:
    """Makes the missing runs, yielding the share that is done. Closing it abandons those under way."""
    if executor and jobs is not None:
        raise InputError("jobs sets the number of this machine's threads; leave it out beside an executor")
    order = range(len(table.statuses)) if order is None else order
    missing = (index for index in order if not table.statuses[index])
    trial, wanted = table.plan.trial, True
    if executor:
        yield from _gather(table, missing, lambda setting: executor.submit(trial.run, setting), _MOST_WAITING)
        return
    # The kernels release the GIL, so threads use every core, and they share one compilation.
    count = cores() if jobs is None else whole_number("jobs", jobs, 1, MOST_JOBS)
    pool = ThreadPoolExecutor(count, "sweep")
    try:
        yield from _gather(table, missing, lambda s: pool.submit(trial.run, s, lambda: wanted), 4 * count)
        pool.shutdown()
    finally:
        wanted = False
        pool.shutdown(wait=False, cancel_futures=True)  # a thread may be in the compiler for a minute yet


def _gather(
    table: Table, indices: Iterator[int], submit: Callable[[list[Any]], "Future[Result]"], most: int
) -> Iterator[float]:
    waiting: dict[Future[Result], int] = {}
    finished: queue.SimpleQueue[Future[Result]] = queue.SimpleQueue()
    try:
        while True:
            for index in islice(indices, most - len(waiting)):
                future = submit(table.plan.setting(index))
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
            with contextlib.suppress(Exception):  # a lost cluster has nothing left to cancel
                future.cancel()


class _UsualSeed(int):
    """A default that can be told from the same number given."""


_USUAL_SEED = _UsualSeed(0)


def sweep(
    source: Source,
    vary: Mapping[str, object],
    *,
    duration: float = USUAL_DURATION,
    random: int | None = None,
    seed: int = _USUAL_SEED,
    executor: Executor | None = None,
    jobs: int | None = None,
    set: Mapping[str, Any] | None = None,
    trust: bool = False,
    **params: Any,
) -> list[dict[str, Any]]:
    """A row a run: the varied parameters, the outcomes and a status. Other keywords set parameters.

    `vary` gives each name a range, as (from, to, count) or (from, to, count, "log"), or a list of values,
    as Each(800, 1000, 1200). `set` sets parameters too, even those named like one of these keywords.
    `seed` picks the samples of `random`; on a grid it is the scene's own seed, if it has one.
    """
    if not isinstance(set, Mapping | None):
        raise InputError('set must map names to values, as set={"seed": 99}')
    scenario, fixed = (
        open_source(source, trust),
        {plain_name(name): value for name, value in (set or {}).items()},
    )
    used = {"duration": duration is not USUAL_DURATION, "seed": seed is not _USUAL_SEED}
    used |= {"random": random is not None, "executor": executor is not None, "jobs": jobs is not None}
    if random is None and used["seed"] and "seed" in scenario.values:
        params["seed"], seed = seed, _USUAL_SEED
    for name in fixed.keys() & map(plain_name, params):
        raise InputError(f"{name} is given twice, as a keyword and in set; keep one")
    plan = plan_sweep(scenario.with_params({**params, **fixed}), vary, duration, random, seed)
    for note in () if isinstance(source, Scenario) else (*scenario.notes, *plan.cautions()):
        warnings.warn(note, stacklevel=2)
    for name, given in used.items():
        if given and name in scenario.values and name not in (*params, *fixed, *plan.trial.names):
            warnings.warn(
                f"{name}= is taken as the sweep's own, so the {scenario.definition.name} scene's "
                f"{name} stays at {scenario.values[name]!r}; give the scene's as set={{{name!r}: ...}}",
                stacklevel=2,
            )
    for axis, span in zip(plan.axes, vary.values(), strict=True):
        if complaint := mistaken_for_list(axis, span):
            warnings.warn(complaint, stacklevel=2)
    table = Table(plan)
    for _ in fill(table, executor, jobs):
        pass
    headings = table.headings
    return [dict(zip(headings, row, strict=True)) for row in table.rows()]
