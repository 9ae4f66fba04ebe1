"""Runs a sweep's plan on any executor, into a table whose rows never depend on what ran them."""

import contextlib
import math
import warnings
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np

from kinelab.physics.analysis.evaluator import Evaluator
from kinelab.physics.analysis.evaluator import cores as cores
from kinelab.physics.analysis.summary import summarise
from kinelab.physics.analysis.sweep_axes import mistaken_for_list, spreads_of
from kinelab.physics.analysis.sweep_plan import OK, USUAL_DURATION, Plan, Result, plan_sweep
from kinelab.physics.errors import InputError
from kinelab.physics.formats.sources import Source, open_source
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.outcomes import comparable
from kinelab.physics.spec.params import plain_name


class Table:
    """A row a run of a plan. A status of "" marks one that has not been run."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.outcomes = np.full((len(plan.settings), len(plan.trial.outcomes)), np.nan)
        self.statuses = [""] * len(plan.settings)
        self.finished = 0
        self.doubts: Counter[str] = Counter()  # of the runs made here: a saved table does not keep them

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
        self.doubts.update(result.doubts)

    def rows(self) -> Iterator[list[Any]]:
        """The finished ones, in the plan's order. A failed run's outcomes are None."""
        for index, status in enumerate(self.statuses):
            if status:
                outcomes = [comparable(value) if status == OK else None for value in self.outcomes[index]]
                yield [*self.plan.setting(index), *outcomes, status]

    def records(self) -> list[dict[str, Any]]:
        headings = self.headings
        return [dict(zip(headings, row, strict=True)) for row in self.rows()]


def fill(
    table: Table, executor: Executor | None = None, jobs: object = None, order: Iterable[int] | None = None
) -> Generator[float, None, None]:
    """Makes the missing runs, yielding the share that is done. Closing it abandons those under way."""
    order = range(len(table.statuses)) if order is None else order
    missing = ((index, table.plan.setting(index)) for index in order if not table.statuses[index])
    with (
        Evaluator(executor, jobs) as evaluator,
        contextlib.closing(evaluator.each(table.plan.trial.run, missing)) as arrivals,
    ):
        for arrival in arrivals:
            if arrival:
                table.enter(*arrival)
            yield table.finished / len(table.statuses)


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
    as Each(800, 1000, 1200). With `random` it may give a distribution, as "normal(27.5,4)" or one of SciPy's.
    `set` sets parameters too, even those named like one of these keywords.
    `seed` picks the samples of `random`; on a grid it is the scene's own seed, if it has one.
    """
    table = _filled(source, vary, duration, random, seed, executor, jobs, set, trust, params)
    return table.records()


def odds(
    source: Source,
    vary: Mapping[str, object] | None = None,
    *,
    random: int,
    duration: float = USUAL_DURATION,
    seed: int = _USUAL_SEED,
    executor: Executor | None = None,
    jobs: int | None = None,
    set: Mapping[str, Any] | None = None,
    trust: bool = False,
    **params: Any,
) -> dict[str, Any]:
    """A random sweep summed up, as `kinelab sweep --json` prints it, and with its "rows".

    It takes what `sweep` takes. With no `vary`, it uses the ± that the scenario's sliders were saved with.
    """
    table = _filled(source, vary, duration, random, seed, executor, jobs, set, trust, params)
    rows = [
        {key: None if value is math.nan else value for key, value in row.items()} for row in table.records()
    ]
    return summarise(table) | {"rows": rows}


def _filled(
    source: Source,
    vary: Mapping[str, object] | None,
    duration: float,
    random: int | None,
    seed: int,
    executor: Executor | None,
    jobs: int | None,
    set: Mapping[str, Any] | None,
    trust: bool,
    params: dict[str, Any],
) -> Table:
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
    scenario = scenario.with_params({**params, **fixed})
    vary = spreads_of(scenario) if vary is None else vary
    plan = plan_sweep(scenario, vary, duration, random, seed)
    for note in () if isinstance(source, Scenario) else (*scenario.notes, *plan.cautions()):
        warnings.warn(note, stacklevel=3)
    for name, given in used.items():
        if given and name in scenario.values and name not in (*params, *fixed, *plan.trial.names):
            warnings.warn(
                f"{name}= is taken as the sweep's own, so the {scenario.definition.name} scene's "
                f"{name} stays at {scenario.values[name]!r}; give the scene's as set={{{name!r}: ...}}",
                stacklevel=3,
            )
    for axis, span in zip(plan.axes, vary.values(), strict=True):
        if complaint := mistaken_for_list(axis, span):
            warnings.warn(complaint, stacklevel=3)
    table = Table(plan)
    for _ in fill(table, executor, jobs):
        pass
    return table
