"""The answers of a solve and of a fit, in words and tables. A table's first row has its headings."""

import math
from dataclasses import replace

from kinelab.app.wording.labels import titled as titled_in
from kinelab.physics.analysis.solving.fit import Fit, FitQuestion
from kinelab.physics.analysis.solving.solve import Question, Solution

Table = list[tuple[str, ...]]


def finite(value: float) -> float | None:
    """JSON has no NaN."""
    return value if math.isfinite(value) else None


def verdict(question: Question, solution: Solution) -> str:
    if not solution.met:
        return f"Not met: {question.wishes}. This is the nearest of {solution.runs:,} runs."
    if len(solution.trade_offs) > 1:
        return f"A balance of {question.wishes}, from {solution.runs:,} runs."
    return f"Met: {question.wishes}, in {solution.runs:,} runs."


def solution_tables(question: Question, solution: Solution) -> list[Table]:
    ranges, outcomes = (
        question.space.ranges,
        replace(question.trial, measures=tuple(solution.outcomes)).outcomes,
    )
    params: Table = [("parameter", "value", "unit", "searched")]
    params += [
        (each.name, f"{solution.params[each.name]:.12g}", each.param.unit, f"{each.low:g} to {each.high:g}")
        for each in ranges
    ]
    figures: Table = [("outcome", "value", "unit")]
    figures += [
        (outcome.name, f"{solution.outcomes[outcome.name]:.6g}", outcome.unit) for outcome in outcomes
    ]
    if len(solution.trade_offs) < 2:
        return [params, figures]
    rows = [each.params | each.outcomes for each in solution.trade_offs]
    return [params, figures, [tuple(rows[0]), *(tuple(f"{v:.6g}" for v in row.values()) for row in rows)]]


def fit_verdict(question: FitQuestion, fit: Fit) -> str:
    samples = sum(len(series.times) for series in question.series)
    offset = round(fit.offset, 4)
    start = f" The run starts at {offset:.12g} s by the log's clock." if offset else ""
    return f"The closest of {fit.runs:,} runs to {samples:,} samples.{start}"


def with_interval(value: float, interval: tuple[float, float]) -> tuple[str, str]:
    """To the digits that the interval leaves meaning in."""
    width = interval[1] - interval[0]
    digits = 2 + math.floor(math.log10(abs(value))) - math.floor(math.log10(width)) if value and width else 3
    first, low, high = (
        f"{float(f'{figure:.{min(max(digits, 3), 9)}g}'):.9g}" for figure in (value, *interval)
    )
    return first, f"{low} to {high}"


def fit_tables(question: FitQuestion, fit: Fit) -> list[Table]:
    tangled = {name for group in fit.inseparable for name in group}
    params: Table = [("parameter", "value", "95% interval", "unit", "")]
    for each in question.space.ranges:
        value, interval = with_interval(fit.params[each.name], fit.intervals[each.name])
        params.append(
            (each.name, value, interval, each.param.unit, "not told apart" * (each.name in tangled))
        )
    misses: Table = [("column", "channel", "RMS miss", "unit")]
    misses += [
        (each.column, each.channel.name, f"{fit.rms_by_column[each.column]:.3g}", each.channel.unit)
        for each in question.series
    ]
    return [params, misses]


def titled(question: Question, name: str) -> str:
    """A measure or a varied parameter, with its unit."""
    units = {each.name: each.param.unit for each in question.space.ranges}
    unit = (units | {outcome.name: outcome.unit for outcome in question.trial.outcomes})[name]
    return titled_in(name, unit)
