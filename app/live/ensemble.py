"""The run on show, made many times over with its ± parameters drawn at random."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from kinelab.app.plotting.sources import Band
from kinelab.physics import Edit, KinelabError, Scenario
from kinelab.physics.analysis.lean_run import lean_run
from kinelab.physics.analysis.summary import Summary, summarise
from kinelab.physics.analysis.sweep_axes import spreads_of
from kinelab.physics.analysis.sweep_plan import Plan, plan_sweep
from kinelab.physics.analysis.sweeps import Table
from kinelab.physics.analysis.trials import Result, result_of
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.params import AXES, Integer, Values

RUNS = 200
_SHOWN_AT = (12, 25, 50, 100, RUNS)


class Question(NamedTuple):
    scenario: Scenario  # with the spreads, and nothing else of its study
    version: object  # of a user's scene, which scenarios are not compared by
    ticks: int
    channels: tuple[str, ...]  # that get a band


@dataclass(frozen=True, eq=False)
class Ensemble:
    question: Question
    table: Table  # the worker may have entered more rows since
    summary: Summary
    band: Band
    rows: Array  # of the table, for the runs that did not fail
    ends: dict[str, Array]  # every channel's last value in each of those
    values: Sequence[Values]  # and every parameter's

    @property
    def is_whole(self) -> bool:
        return bool(self.summary["runs"] == RUNS)

    def scenario_of(self, row: int) -> Scenario:
        return drawn_scenario(self.table.plan, row)


def drawn_scenario(plan: Plan, row: int) -> Scenario:
    """Where a timed edit moves a parameter, this run keeps its distance from the slider."""
    centre, setting = plan.trial.scenario, plan.setting(row)
    scenario, edits = plan.trial.scenario_at(setting), centre.edits
    for axis, value in zip(plan.axes, setting, strict=True):
        name, _, part = axis.name.partition(".")
        start = centre.values[name][AXES.index(part)] if part else centre.values[name]
        offset = round(value - start) if isinstance(axis.param, Integer) else value - start
        edits = tuple(_shifted(edit, name, part, offset) for edit in edits)
    return replace(scenario, edits=edits).checked()


def _shifted(edit: Edit, name: str, part: str, offset: float) -> Edit:
    if name not in edit.changes:
        return edit
    value: Any = edit.changes[name]
    moved = (
        tuple(v + offset * (axis == part) for axis, v in zip(AXES, value, strict=True))
        if part
        else value + offset
    )
    return Edit(edit.tick, {**edit.changes, name: moved})


def run_ensemble(question: Question, show: Callable[[Ensemble], None], wanted: Callable[[], bool]) -> None:
    """Shows it several times as it grows. One thread makes the runs, which leaves a core to the window."""
    scenario, seconds = question.scenario, question.ticks / TICKS_PER_SECOND
    table = Table(plan_sweep(scenario, spreads_of(scenario), seconds, RUNS))
    curves = np.empty((RUNS, len(question.channels), question.ticks + 1), np.float32)
    rows: list[int] = []
    ends: list[dict[str, float]] = []
    values: list[Values] = []
    for row in range(RUNS):
        if not wanted():
            return
        try:
            with stopping_unless(wanted):
                trace, history = lean_run(drawn_scenario(table.plan, row), question.ticks, None)
            table.enter(row, result_of(table.plan.trial.outcomes, trace))
        except Stopped:
            return
        except KinelabError as error:
            table.enter(row, Result((), str(error)))
        else:
            for place, name in enumerate(question.channels):
                curves[len(rows), place] = history.get(name, np.nan)
            rows.append(row)
            values.append(trace.values)
            ends.append({name: history[name][-1] for name in history})
        if row + 1 in _SHOWN_AT:
            last = {
                name: np.array([end.get(name, np.nan) for end in ends]) for name in (ends[0] if ends else ())
            }
            band = _band(question.channels, curves[: len(rows)])
            show(Ensemble(question, table, summarise(table), band, np.array(rows, int), last, tuple(values)))


def _band(channels: Sequence[str], curves: Array) -> Band:
    if not len(curves):
        return Band({}, 0)
    edges = np.percentile(curves, (5, 95), axis=0).astype(float)
    return Band({name: edges[:, place] for place, name in enumerate(channels)}, len(curves))
