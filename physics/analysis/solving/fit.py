"""Finds the parameters that reproduce a measured run, and says how far they can be trusted."""

import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from kinelab.physics.analysis.evaluator import Evaluator
from kinelab.physics.analysis.solving.fit_intervals import Certainty, certainty_of, noise_of
from kinelab.physics.analysis.solving.fit_search import FitSearch, Offsets, correlation
from kinelab.physics.analysis.solving.logs import matched, measurements_of
from kinelab.physics.analysis.solving.runs import Runs, checked_seed, opened, run_limit
from kinelab.physics.analysis.solving.series import Series, curves_of, ticks_for
from kinelab.physics.analysis.solving.space import Space, read_space
from kinelab.physics.analysis.trials import Trial
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.sources import Source
from kinelab.physics.rounding import significant
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.params import number_within
from kinelab.physics.study import MOST_OVERLAYS, MOST_SAMPLES, Overlay, Plot, Samples

LONGEST_FIT = 3600.0  # s of a run
OFFSET = "the time offset"
_POOR = 0.3  # of a column's spread
_VISIBLE = 0.01  # of it


@dataclass(frozen=True)
class Fit:
    params: dict[str, float]
    intervals: dict[str, tuple[float, float]]  # 95%
    rms: float  # of all the misses, in their unit; if the units differ, as a share of each column's spread
    rms_by_column: dict[str, float]  # in the channels' units
    offset: float  # s: when the run starts, by the log's clock
    inseparable: tuple[tuple[str, ...], ...]  # groups that the data cannot tell apart
    runs: int
    warnings: tuple[str, ...]
    scenario: Scenario = field(repr=False)  # that runs the answer, with the data laid over its plots


@dataclass(frozen=True)
class FitQuestion:
    trial: Trial
    space: Space
    series: tuple[Series, ...]
    offsets: Offsets
    seed: int
    most_runs: int
    notes: tuple[str, ...] = ()

    def search(self, evaluator: Evaluator) -> FitSearch:
        run = partial(curves_of, self.trial, tuple(each.channel.name for each in self.series))
        runs = Runs(self.space, evaluator, run, self.most_runs)
        return FitSearch(runs, self.series, self.offsets, self.seed)


def ask_fit(
    scenario: Scenario,
    series: Sequence[Series],
    vary: Mapping[str, object],
    offset: object = None,
    duration: object = None,
    seed: object = 0,
    max_runs: object = None,
    notes: Sequence[str] = (),
) -> FitQuestion:
    space = read_space(scenario, vary)
    for each in space.ranges:
        if each.whole:
            raise InputError(
                f"{each.name} is a whole number, which has no slope to fit by; --set each in turn"
            )
    if duration is not None:
        end = min(each.times[0] for each in series) + number_within("duration", duration, (0, math.inf), "s")
        series = [replace(s, times=s.times[s.times <= end], values=s.values[s.times <= end]) for s in series]
        series = [each for each in series if len(each.times) > 2]
    count, unknowns = sum(len(each.times) for each in series), len(space) + (offset is None)
    if count <= unknowns + 1:
        raise InputError(f"{count} samples are too few for {unknowns} unknowns; vary less, or use more data")
    first, last = min(each.times[0] for each in series), max(each.times[-1] for each in series)
    offsets = _offsets(float(first), float(last), offset)
    if last <= offsets.earliest:
        raise InputError(f"the log ends at {last:g} s, before the run starts; lower the offset")
    if last - offsets.earliest > LONGEST_FIT:
        raise InputError(
            f"the fit needs runs of {last - offsets.earliest:,.0f} s, over the limit of {LONGEST_FIT:,.0f}; "
            "use the log's opening with --duration, or say when the run starts with --offset"
        )
    trial = Trial(replace(scenario, time=None).checked(), space.names, ticks_for(last - offsets.earliest))
    limit = run_limit(max_runs, space)
    return FitQuestion(trial, space, tuple(series), offsets, checked_seed(seed), limit, tuple(notes))


def _offsets(first: float, last: float, given: object) -> Offsets:
    if given is not None:
        offset = number_within("offset", given, (-1e12, 1e12), "s")
        return Offsets(offset, offset, offset)
    span = last - first
    earliest, latest = first - span, first + 0.9 * span
    # A log whose clock is plausibly the run's own may have begun at any time in the run.
    if -0.9 * span < first < 5 * span:
        return Offsets(min(earliest, -0.1 * span), latest, 0.0)
    return Offsets(earliest, latest, first)


def answer_fit(question: FitQuestion, evaluator: Evaluator, search: FitSearch | None = None) -> Fit:
    """Another thread may watch the `best` of a `search` that it passes in."""
    space, search = question.space, search or question.search(evaluator)
    search.run(space.point_of(question.trial.scenario.values))
    if search.best is None:
        raise search.runs.all_failed(next(iter(search.failures.values()), "the limit on runs was too low"))
    notes = [*question.notes, *([] if search.explained else search.runs.cut_short())]
    search.runs.most = math.inf  # what is left is bounded, and the answer is not whole without it
    _settle(search)
    point = search.best.point
    certainty = certainty_of(search, point)
    setting = tuple(min(max(significant(v, 9), r.low), r.high) for v, r in _valued(space, point))
    scenario, offset = question.trial.scenario_at(setting), round(search.offset_at(point), 6) + 0.0
    (gaps,) = search.gaps([point])
    assert gaps is not None
    rms = {s.column: float(np.sqrt(np.mean(gap**2))) for s, gap in zip(question.series, gaps, strict=True)}
    names = (*space.names, OFFSET)
    groups = tuple(tuple(names[index] for index in group) for group in certainty.inseparable)
    notes += _misfits(question.series, gaps) + _doubts(search, certainty, groups)
    if not groups:
        notes += space.at_an_end(point[: len(space)])
    if question.offsets.free and not 1e-3 < point[-1] < 1 - 1e-3:
        notes.append("the time offset is at the end of what was searched; give it with --offset")
    notes += search.runs.last_notes(search.failures.values(), scenario)
    intervals = {
        each.name: (min(each.value_at(float(low)), value), max(each.value_at(float(high)), value))
        for each, value, (low, high) in zip(space.ranges, setting, certainty.intervals, strict=False)
    }
    params, overall = dict(zip(space.names, setting, strict=True)), _overall(question.series, gaps)
    overlaid = _overlaid(scenario, question.series, offset)
    return Fit(params, intervals, overall, rms, offset, groups, evaluator.runs, tuple(notes), overlaid)


def _valued(space: Space, point: Array) -> list[tuple[float, Any]]:
    return list(zip(space.setting(point[: len(space)]), space.ranges, strict=True))


def _settle(search: FitSearch) -> None:
    """Each column comes to count by its own noise, which makes the fit the likeliest one."""
    spreads = np.array([series.spread for series in search.series])
    for _ in range(2 if len(spreads) > 1 else 1):
        assert search.best
        noise, _ = noise_of(search, search.best.point)
        search.weigh(noise / (noise / spreads).max())


def _overall(series: Sequence[Series], gaps: Sequence[Array]) -> float:
    alike = len({each.channel.unit for each in series}) == 1
    misses = [gap if alike else gap / each.spread for each, gap in zip(series, gaps, strict=True)]
    return float(np.sqrt(np.mean(np.concatenate(misses) ** 2)))


def _misfits(series: Sequence[Series], gaps: Sequence[Array]) -> list[str]:
    notes = []
    for each, gap in zip(series, gaps, strict=True):
        share = float(np.sqrt(np.mean(gap**2))) / each.spread
        if share > _POOR and correlation(gap):
            notes.append(
                f"the best run does not reproduce {each.column}: it misses by {share:.0%} of that column's "
                "spread, so the figures mean little. Check the units, the ranges and what is not varied"
            )
        elif share > _VISIBLE and correlation(gap):
            notes.append(
                f"the misses in {each.column} follow a pattern, so the model lacks something or the noise is "
                "filtered. The intervals are widened for that, but cannot allow for a wrong model"
            )
    return notes


def _doubts(search: FitSearch, certainty: Certainty, groups: Sequence[Sequence[str]]) -> list[str]:
    space = search.runs.space
    notes = [
        f"the data cannot tell {', '.join(group[:-1])} and {group[-1]} apart: changed together, they fit as "
        "well. Fix one of them, or measure something else too"
        for group in groups
    ]
    notes += [f"the data says little about {space.names[index]}" for index in certainty.unfixed]
    for rival in certainty.rivals[:1]:
        values = ", ".join(f"{each.name} = {value:.6g}" for value, each in _valued(space, rival))
        values += f", starting at {search.offset_at(rival):.6g} s" * search.offsets.free
        notes.append(f"another answer fits as well, and the intervals span both: {values}")
    return notes


def _overlaid(scenario: Scenario, series: Sequence[Series], offset: float) -> Scenario:
    overlays = []
    for each in series[:MOST_OVERLAYS]:
        stride = -(-len(each.times) // MOST_SAMPLES)
        samples = Samples(each.times[::stride], each.values[::stride])
        overlays.append(Overlay(each.column, each.channel.name, samples, delay=0.0 - offset))
    plots = tuple(Plot((name,)) for name in dict.fromkeys(overlay.channel for overlay in overlays))
    return replace(scenario, study=replace(scenario.study, overlays=tuple(overlays), plots=plots))


def fit(
    source: Source,
    data: object,
    vary: Mapping[str, object],
    *,
    match: Mapping[str, str] | None = None,
    offset: float | None = None,
    duration: float | None = None,
    seed: int = 0,
    max_runs: int | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[float], None] | None = None,
    set: Mapping[str, Any] | None = None,
    trust: bool = False,
    **params: Any,
) -> Fit:
    """Searches the ranges in `vary` for the run that is closest to `data`. Other keywords set parameters.

    `data` is a CSV's path, or columns by name with "time" in seconds, as in a DataFrame. `match` maps
    columns to channels. `offset` is when the run starts by the log's clock; with none, it is fitted too.
    """
    if not isinstance(match, Mapping | None):
        raise InputError('match must map columns to channels, as match={"Heave": "z"}')
    scenario, measured = opened(source, trust, set, params, seed), measurements_of(data)
    series, notes = matched(scenario, measured, match or {})
    question = ask_fit(scenario, series, vary, offset, duration, seed, max_runs, [*measured.notes, *notes])
    with Evaluator(executor, jobs).reporting(progress, question.most_runs) as evaluator:
        return answer_fit(question, evaluator)
