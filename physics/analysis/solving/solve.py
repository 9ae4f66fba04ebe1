"""Finds the parameters that grant some wishes, and checks its answer by an ordinary run."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.analysis.evaluator import Evaluator
from kinelab.physics.analysis.solving.peaks import PeakTrial, missed_peak, reads_peaks
from kinelab.physics.analysis.solving.runs import Runs, Setting, checked_seed, opened, run_limit
from kinelab.physics.analysis.solving.search import Search, Tried
from kinelab.physics.analysis.solving.space import Space, read_space
from kinelab.physics.analysis.solving.wishes import Keep, Want, Wishes, read_wishes
from kinelab.physics.analysis.sweep_plan import USUAL_DURATION
from kinelab.physics.analysis.trials import OK, Trial
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.errors import InputError, SimulationError
from kinelab.physics.formats.sources import Source
from kinelab.physics.rounding import significant
from kinelab.physics.scenario import Scenario, ticks_in

_MOST_TRADE_OFFS = 25
_JUMP = 1e-5  # of a range: two runs this close, on either side of a wanted value, have a jump between them


class TradeOff(NamedTuple):
    params: dict[str, float]
    outcomes: dict[str, float]  # those that were asked about


@dataclass(frozen=True)
class Solution:
    params: dict[str, float]  # the varied ones; if the wishes are not met, the nearest that was found
    outcomes: dict[str, float]  # of an ordinary run with them: the scene's, and any others asked about
    met: bool
    runs: int
    trade_offs: tuple[TradeOff, ...]  # for two goals, from the first's best to the second's
    warnings: tuple[str, ...]
    scenario: Scenario = field(repr=False)  # that runs the answer


@dataclass(frozen=True)
class Question:
    trial: Trial
    space: Space
    wishes: Wishes
    seed: int
    most_runs: int

    def search(self, evaluator: Evaluator) -> Search:
        runs = Runs(self.space, evaluator, self.trial.run, self.most_runs)
        return Search(runs, self.trial.measures or (), self.wishes, self.seed)


def ask(
    scenario: Scenario,
    vary: Mapping[str, object],
    duration: object = USUAL_DURATION,
    seed: object = 0,
    max_runs: object = None,
    **wished: object,
) -> Question:
    space, ticks = read_space(scenario, vary), ticks_in("duration", duration)
    wishes = read_wishes(scenario, space, ticks / TICKS_PER_SECOND, **wished)
    measures = tuple(name for name in wishes.names if name not in space.names)
    if not measures:
        raise InputError("only parameters are asked about; name an outcome too, as --keep 'peak_g<=3'")
    kind = PeakTrial if reads_peaks(scenario, measures) else Trial
    trial = kind(replace(scenario, time=None).checked(), space.names, ticks, measures=measures)
    return Question(trial, space, wishes, checked_seed(seed), run_limit(max_runs, space))


def answer(question: Question, evaluator: Evaluator, search: Search | None = None) -> Solution:
    """Another thread may watch the `best` of a `search` that it passes in."""
    trial, space, wishes = question.trial, question.space, question.wishes
    search = search or question.search(evaluator)
    search.run(space.point_of(trial.scenario.values))
    statuses = [result.status for result in search.runs.answers.values() if result.status != OK]
    if (best := search.best) is None:
        raise search.runs.all_failed(statuses[0] if statuses else "an outcome is not a finite number")
    setting, outcomes = _checked(question, evaluator, best)
    params = dict(zip(space.names, setting, strict=True))
    unmet = wishes.unmet(params | outcomes)
    scenario = trial.scenario_at(setting)
    front = search.trade_offs() if len(wishes.goals) == 2 else []
    notes = [_shortfall(wish, (params | outcomes)[wish.name], search) for wish in unmet]
    if len(front) == 1:
        notes.append("the two goals do not conflict: one setting is the best at both")
    if unmet or len(wishes.goals) == 1:
        notes += [] if _is_on_a_plateau(search, best) else space.at_an_end(best.point)
        notes += search.runs.cut_short()
    notes += _doubts(search, outcomes, trial.ticks / TICKS_PER_SECOND)
    for event in search.runs.answers[best.setting].doubts:
        notes.append(f"the answer's run logged {event}, so its figures cannot be trusted")
    if isinstance(trial, PeakTrial):
        notes += missed_peak(scenario, trial.ticks)
    notes += search.runs.last_notes(statuses, scenario)
    trade_offs = tuple(
        TradeOff(
            dict(zip(space.names, tried.setting, strict=True)),
            {name: tried.figures[name] for name in trial.measures or ()},
        )
        for tried in _thinned(front, wishes, best)
    )
    return Solution(params, outcomes, not unmet, evaluator.runs, trade_offs, tuple(notes), scenario)


def _checked(question: Question, evaluator: Evaluator, best: Tried) -> tuple[Setting, dict[str, float]]:
    """The shortest figures that are as good, with their outcomes from an ordinary run to the end."""
    trial, wishes = question.trial, question.wishes
    own = (outcome.name for outcome in trial.scenario.definition.outcomes)
    names = tuple(dict.fromkeys((*own, *(trial.measures or ()))))
    full, was_met = replace(trial, measures=names), not wishes.unmet(best.figures)
    judged = [goal.name for goal in wishes.goals] if was_met else wishes.names
    for setting in dict.fromkeys(_roundings(question.space, best.setting)):
        (result,) = evaluator.map(full.run_in_full, [setting])
        if result.status != OK:
            continue
        outcomes = dict(zip(names, result.outcomes, strict=True))
        figures = dict(zip(trial.names, setting, strict=True)) | outcomes
        alike = all(math.isclose(figures[n], best.figures[n], rel_tol=1e-4, abs_tol=1e-9) for n in judged)
        if setting == best.setting or (alike and wishes.unmet(figures) == wishes.unmet(best.figures)):
            return setting, outcomes
    raise SimulationError(f"the best setting failed when it was run to the end: {result.status}")


def _roundings(space: Space, setting: Setting) -> Iterator[Setting]:
    """An answer often lies at an edge, so each length is also tried a digit up and a digit down."""
    for digits, nudge in ((d, n) for d in (6, 9) for n in (0, 1, -1)):
        yield tuple(
            value
            if each.whole or value in (each.low, each.high)
            else min(
                max(significant(value * (1 + nudge * 10.0 ** (1 - digits)), digits), each.low), each.high
            )
            for each, value in zip(space.ranges, setting, strict=True)
        )
    yield setting


def _shortfall(wish: Want | Keep, figure: float, search: Search) -> str:
    text, tried = f"{wish} was not met: the nearest found is {figure:.6g}", list(search.tried.values())
    figures = np.array([other.figures[wish.name] for other in tried])
    if any(map(wish.holds, figures)):
        return f"{text}. It can be met, but no run met it together with the rest"
    below, above = np.flatnonzero(figures < wish.value), np.flatnonzero(figures > wish.value)
    if len(below) and len(above):
        from scipy.spatial import KDTree

        points = np.array([other.point for other in tried])
        gaps, nearest = KDTree(points[above]).query(points[below])
        if gaps.min() < _JUMP:
            low, high = below[gaps.argmin()], above[nearest[gaps.argmin()]]
            place = ", ".join(f"{name} = {tried[low].figures[name]:.5g}" for name in search.runs.space.names)
            return f"{text}; it jumps from {figures[low]:.6g} to {figures[high]:.6g} at {place}"
    return f"{text}; the runs gave {figures.min():.6g} to {figures.max():.6g}"


def _is_on_a_plateau(search: Search, best: Tried) -> bool:
    equals = (tried for tried in search.tried.values() if search.merit(tried) == search.merit(best))
    return any(np.abs(tried.point - best.point).max() > 0.01 for tried in equals)


def _doubts(search: Search, outcomes: Mapping[str, float], duration: float) -> list[str]:
    notes = [
        f"{goal.name} was the same in every run, so it decided nothing"
        for goal in search.wishes.goals
        if len({tried.figures[goal.name] for tried in search.tried.values()}) == 1
    ]
    if "settling_time" in search.wishes.names and outcomes.get("settling_time") == duration:
        notes.append(f"the run had not settled after {duration:g} s; lengthen the duration")
    return notes


def _thinned(front: list[Tried], wishes: Wishes, kept: Tried) -> list[Tried]:
    """Evenly along the curve, and with the one that is the answer."""
    if len(front) <= _MOST_TRADE_OFFS:
        return front
    places = np.array([[tried.figures[goal.name] for goal in wishes.goals] for tried in front])
    steps = np.linalg.norm(np.diff(places / np.ptp(places, axis=0), axis=0), axis=1)
    along = np.concatenate([[0], np.cumsum(steps)])
    picks = np.abs(along - np.linspace(0, along[-1], _MOST_TRADE_OFFS)[:, None]).argmin(axis=1)
    for index in (index for index, tried in enumerate(front) if tried is kept):
        picks[1 + np.abs(picks[1:-1] - index).argmin()] = index
    return [front[index] for index in np.unique(picks)]


def solve(
    source: Source,
    vary: Mapping[str, object],
    *,
    want: Mapping[str, object] | None = None,
    keep: str | Iterable[str] | None = None,
    minimise: str | Iterable[str] | None = None,
    maximise: str | Iterable[str] | None = None,
    duration: float = USUAL_DURATION,
    seed: int = 0,
    max_runs: int | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[float], None] | None = None,
    set: Mapping[str, Any] | None = None,
    trust: bool = False,
    **params: Any,
) -> Solution:
    """Searches the ranges in `vary`, each (from, to), for the wishes. Other keywords set parameters.

    `want` maps outcomes to values, and `keep` has limits such as "peak_g<=3". With two names to minimise or
    maximise, the answer has the trade-offs. `progress` is given the share of `max_runs` that is spent.
    """
    scenario = opened(source, trust, set, params, seed)
    wished = {"want": want, "keep": keep, "minimise": minimise, "maximise": maximise}
    question = ask(scenario, vary, duration, seed, max_runs, **wished)
    with Evaluator(executor, jobs).reporting(progress, question.most_runs) as evaluator:
        return answer(question, evaluator)
