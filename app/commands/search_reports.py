"""The pages of `solve` and `fit`. Importing this loads matplotlib."""

from argparse import Namespace
from functools import partial
from typing import Any

from kinelab.app.output import report
from kinelab.app.wording import solving as wording
from kinelab.app.wording.labels import label_for, with_unit
from kinelab.physics import Fit, Solution
from kinelab.physics.analysis.solving.fit import FitQuestion
from kinelab.physics.analysis.solving.solve import Question
from kinelab.physics.analysis.solving.space import Space
from kinelab.physics.core.clock import TICKS_PER_SECOND

_SEARCHED = "A search tries only some settings. It can miss a narrow pocket, so a better answer may exist."
_FITTED = (
    "The intervals allow for the noise in the data, and take the model, and every value that was not varied, "
    "to be right."
)


def solve_report(arguments: Namespace, question: Question, solution: Solution) -> report.Report:
    scenario, seconds = solution.scenario, question.trial.ticks / TICKS_PER_SECOND
    found = ", ".join(
        f"{each.name} = {with_unit(f'{solution.params[each.name]:.6g}', each.param.unit)}"
        for each in question.space.ranges
    )
    answer: list[report.Block] = [found if solution.met else f"It was not met. The nearest is {found}"]
    answer.append(wording.verdict(question, solution))
    if len(solution.trade_offs) > 1:
        caption = "The best trade-offs that were found; the ring marks the balance"
        answer.append(report.chart(partial(_draw_trade_offs, question, solution), caption))
    answer += map(_table, wording.solution_tables(question, solution))
    return report.Report(
        scenario.title or label_for(scenario.definition.name),
        f"What {' and '.join(question.space.names)} will give {question.wishes}, in a run of {seconds:g} s?",
        answer,
        scenario,
        report.simulated(scenario, seconds, "The answer"),
        ("solve", *_flags(arguments, "vary want minimise maximise keep duration seed max_runs")),
        solution.warnings,
        [_SEARCHED],
        _varied(question.space, solution.params),
    )


def fit_report(arguments: Namespace, question: FitQuestion, fit: Fit) -> report.Report:
    parts = []
    for each in question.space.ranges:
        value, interval = wording.with_interval(fit.params[each.name], fit.intervals[each.name])
        parts.append(f"{each.name} = {with_unit(value, each.param.unit)} ({interval})")
    tables = map(_table, wording.fit_tables(question, fit))
    seconds = max(series.times[-1] for series in question.series) - fit.offset
    flags = _flags(arguments, "vary match offset duration read seed max_runs")
    return report.Report(
        fit.scenario.title or label_for(fit.scenario.definition.name),
        f"What {' and '.join(question.space.names)} will reproduce {arguments.data.name}?",
        [", ".join(parts), wording.fit_verdict(question, fit), *tables],
        fit.scenario,
        report.simulated(fit.scenario, max(float(seconds), 0.01), "The best fit"),
        ("fit", arguments.data.name, *flags),
        fit.warnings,
        [_FITTED, _SEARCHED],
        _varied(question.space, fit.params),
    )


def _table(table: wording.Table) -> report.Table:
    return report.Table(table[0], table[1:])


def _varied(space: Space, found: dict[str, float]) -> dict[str, str]:
    return {
        each.name: f"{found[each.name]:.6g}, from a search of {each.low:g} to {each.high:g}"
        for each in space.ranges
    }


def _flags(arguments: Namespace, names: str) -> list[str]:
    words = []
    for name in names.split():
        given = getattr(arguments, name)
        for value in given if isinstance(given, list) else [given] * isinstance(given, str):
            words += [f"--{name.replace('_', '-')}", value]
    return words


def _draw_trade_offs(question: Question, solution: Solution, figure: Any) -> None:
    names, axes = [goal.name for goal in question.wishes.goals], figure.subplots()
    rows = [each.params | each.outcomes for each in solution.trade_offs]
    axes.plot(*([row[name] for row in rows] for name in names), ".-", color=report.BLUE)
    chosen = solution.params | solution.outcomes
    axes.plot(*(chosen[name] for name in names), "o", color=report.RED, fillstyle="none", markersize=10)
    across, up = (wording.titled(question, name) for name in names)
    axes.set(xlabel=across, ylabel=up)
