"""What one run of a study comes to."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from kinelab.physics.analysis.lean_run import NotKept, lean_run
from kinelab.physics.analysis.measures import measure_named, moment_of
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.errors import KinelabError
from kinelab.physics.scenario import Scenario
from kinelab.physics.simulation import Simulation
from kinelab.physics.spec.outcomes import Outcome, Trace
from kinelab.physics.spec.params import Values

OK = "ok"
_DOUBTED = ("flat_slam",)
_LONGEST_LEAN = 100_000  # ticks. A longer run has a history, whose memory is capped


class Result(NamedTuple):
    outcomes: tuple[float, ...]  # none, if the run failed
    status: str  # OK, or the reason
    doubts: tuple[str, ...] = ()  # the events that make its outcomes untrustworthy


def result_of(outcomes: Sequence[Outcome], trace: Trace) -> Result:
    figures = tuple(float(outcome.measure(trace)) for outcome in outcomes)
    return Result(figures, OK, tuple(filter(trace.met, _DOUBTED)))


@dataclass(frozen=True)
class Trial:
    """What all the runs share. It is all that a worker needs, and it pickles."""

    scenario: Scenario
    names: tuple[str, ...]
    ticks: int
    outcome_count: int | None = None  # fewer than all, to go on with a table from before the rest were added
    # What a study asks for, by the names of measures.py. With none, it is the outcomes of an ordinary run.
    measures: tuple[str, ...] | None = None
    _read: set[str] = field(default_factory=set, init=False, compare=False, repr=False)  # channels, so far

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.scenario, self.names, self.ticks, self.outcome_count, self.measures)

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        if self.measures is None:
            return self.scenario.definition.outcomes[: self.outcome_count]
        return tuple(measure_named(self.scenario, name) for name in self.measures)

    def scenario_at(self, setting: Sequence[Any]) -> Scenario:
        """As `with_params` gives, without checking again, for every run, all that stays."""
        scenario, values = self._start
        changes = scenario.definition.params.check(dict(zip(self.names, setting, strict=True)), values)
        return replace(scenario, params={**scenario.params, **changes})

    @cached_property
    def _start(self) -> tuple[Scenario, Values]:
        scenario = self.scenario if self.measures is None else self.scenario.checked()  # as a lean run needs
        return scenario, scenario.values

    def run(self, setting: Sequence[Any], wanted: Callable[[], bool] = lambda: True) -> Result:
        lean = self.measures is not None and self.ticks <= _LONGEST_LEAN
        return self._guarded(self._lean if lean else self._ordinary, setting, wanted)

    def run_in_full(self, setting: Sequence[Any], wanted: Callable[[], bool] = lambda: True) -> Result:
        """The same by an ordinary Simulation, to the end."""
        return self._guarded(self._ordinary, setting, wanted)

    def _guarded(
        self, run: Callable[[Scenario], Result], setting: Sequence[Any], wanted: Callable[[], bool]
    ) -> Result:
        try:
            with stopping_unless(wanted):
                return run(self.scenario_at(setting))
        except Stopped:
            return Result((), "stopped")
        except KinelabError as error:
            return Result((), str(error))

    def _ordinary(self, scenario: Scenario) -> Result:
        sim = Simulation(scenario)
        sim.step(self.ticks)
        return self._result(Trace(sim.history, sim.events, sim.cursor.values))

    def _lean(self, scenario: Scenario) -> Result:
        """An outcome is any function of the trace, so the first run keeps all, and shows what is read."""
        own = scenario.definition.outcomes
        outcomes_only = all(outcome in own for outcome in self.outcomes)
        try:
            trace, kept = lean_run(scenario, self._ticks_needed, frozenset(self._read) or None, outcomes_only)
            result = self._result(trace)
        except NotKept:
            trace, kept = lean_run(scenario, self._ticks_needed, None, outcomes_only)
            result = self._result(trace)
        self._read.update(kept.read, ["time"])
        return result

    def _result(self, trace: Trace) -> Result:
        return result_of(self.outcomes, trace)

    @cached_property
    def _ticks_needed(self) -> int:
        moments = [moment_of(name) for name in self.measures or ()]
        needed = (self.ticks if time is None else math.ceil(time * TICKS_PER_SECOND) for time in moments)
        return min(max(needed, default=0), self.ticks)
