"""Which runs a sweep makes, and what one of them comes to."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, KinelabError
from kinelab.physics.rounding import significant
from kinelab.physics.scenario import Scenario, ticks_in
from kinelab.physics.scenes import get_scene
from kinelab.physics.simulation import Simulation
from kinelab.physics.spec.channels import BATCH_TICKS
from kinelab.physics.spec.outcomes import Outcome
from kinelab.physics.spec.params import AXES, Integer, Number, Vector, number_within, plain_name

MOST_RUNS = 1_000_000
USUAL_DURATION = 20.0  # s
OK = "ok"
_FINITE = (-1e300, 1e300)


class Axis(NamedTuple):
    name: str  # of a parameter, or of a vector's component
    param: Number
    start: float
    stop: float
    points: int
    log: bool

    def at(self, shares: Array) -> list[float]:
        """Rounded, so that 0.3 is not 0.30000000000000004."""
        start, stop = self.start, self.stop
        exact = start * (stop / start) ** shares if self.log else start + (stop - start) * shares
        if isinstance(self.param, Integer):
            return [float(round(value)) for value in exact.tolist()]
        noise = 0.0 if self.log else 1e-14 * abs(stop - start)
        return [significant(value, 12) if abs(value) > noise else 0.0 for value in exact.tolist()]

    @property
    def grid(self) -> list[float]:
        return self.at(np.linspace(0, 1, self.points))


class Result(NamedTuple):
    outcomes: tuple[float, ...]  # none, if the run failed
    status: str  # OK, or the reason


@dataclass(frozen=True)
class Trial:
    """What all the runs share. It is all that a worker needs, and it pickles."""

    scenario: Scenario
    names: tuple[str, ...]
    ticks: int

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return get_scene(self.scenario.scene).outcomes

    def scenario_at(self, setting: Sequence[float]) -> Scenario:
        return self.scenario.with_params(dict(zip(self.names, setting, strict=True)))

    def run(self, setting: Sequence[float], wanted: Callable[[], bool] = lambda: True) -> Result:
        try:
            sim = Simulation(self.scenario_at(setting))
            while sim.tick < self.ticks and wanted():
                sim.step(min(self.ticks - sim.tick, BATCH_TICKS))
        except KinelabError as error:
            return Result((), str(error))
        return Result(tuple(sim.outcomes.values()), OK) if wanted() else Result((), "stopped")


@dataclass(frozen=True)
class Plan:
    trial: Trial
    axes: tuple[Axis, ...]
    random: int | None  # the number of samples, where it is no grid
    seed: int

    @cached_property
    def settings(self) -> Array:
        """A row a run. In a grid the last axis changes fastest."""
        if self.random is None:
            grids = np.meshgrid(*(axis.grid for axis in self.axes), indexing="ij")
            return np.column_stack([grid.ravel() for grid in grids])
        shares = np.random.default_rng(self.seed).random((self.random, len(self.axes)))
        return np.column_stack([axis.at(part) for axis, part in zip(self.axes, shares.T, strict=True)])

    def coarse_first(self) -> list[int]:
        """A grid's runs in an order that covers the whole of it early, and then fills in."""
        places = np.indices([axis.points for axis in self.axes]).reshape(len(self.axes), -1)
        bits = np.bitwise_or.reduce(places) | 1 << 30
        return list(map(int, np.argsort(-(bits & -bits), kind="stable")))


def plan_sweep(
    scenario: Scenario,
    vary: Mapping[str, object],
    duration: object = USUAL_DURATION,
    random: object = None,
    seed: object = 0,
) -> Plan:
    if not vary:
        raise InputError("nothing is varied; give a parameter and its range, as --vary mass=5000:20000:16")
    samples = None if random is None else whole_number("random", random, 1, MOST_RUNS)
    axes = tuple(_axis(scenario, name, span, samples is None) for name, span in vary.items())
    names = tuple(axis.name for axis in axes)
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{name} is varied twice; keep one")
    runs = samples or math.prod(axis.points for axis in axes)
    if runs > MOST_RUNS:
        raise InputError(
            f"the grid has {runs:,} runs, over the limit of {MOST_RUNS:,}; use fewer steps, or --random N"
        )
    trial = Trial(replace(scenario, time=None), names, ticks_in("duration", duration))
    return Plan(trial, axes, samples, whole_number("seed", seed, 0, 2**53))


def whole_number(name: str, value: object, least: int, most: float) -> int:
    number = number_within(name, value, (least, most))
    if not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {number:g}")
    return int(number)


def _axis(scenario: Scenario, given: str, span: object, on_a_grid: bool) -> Axis:
    whole, dot, part = (name := plain_name(given)).partition(".")
    param = get_scene(scenario.scene).params[whole]
    if not isinstance(param, Number):
        raise InputError(f"{name} is not a number, so it has no range; run a sweep for each of its values")
    if isinstance(param, Vector) != bool(dot) or (dot and part not in AXES):
        remedy = (
            f"one component, as {whole}.z" if isinstance(param, Vector) else f"{whole}, which is no vector"
        )
        raise InputError(f"{name} cannot be varied; vary {remedy}")
    if not param.applies(scenario.values):
        raise InputError(
            f"{name} has no effect here; it needs {param.when[0]} = {' or '.join(param.when[1:])}"
        )
    parts = span.split(":") if isinstance(span, str) else list(span) if isinstance(span, Sequence) else []
    log = bool(parts) and plain_name(parts[-1]) == "log"
    if len(parts) - log not in ((3,) if on_a_grid else (2, 3)):
        raise InputError(f"the range of {name} must be FROM:TO:COUNT, such as 1:10:5, and may end in :log")
    start, stop = (number_within(name, end, _FINITE) for end in parts[:2])
    if max(start, stop) < param.limits[0] or min(start, stop) > param.limits[1]:
        number_within(name, start, param.limits, param.unit)
    if log and not (1e-150 < min(start, stop) <= max(start, stop) < 1e150):
        raise InputError(f"a log range of {name} must lie above 0")
    count = whole_number(f"the count of {name}", parts[2], 1, 1e18) if on_a_grid else 1
    return Axis(name, param, start, stop, count, log)
