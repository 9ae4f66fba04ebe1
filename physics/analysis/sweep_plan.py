"""Which runs a sweep makes."""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from kinelab.physics.analysis.sweep_axes import Axis, check_effects, read_axis, whole_number
from kinelab.physics.analysis.trials import OK as OK
from kinelab.physics.analysis.trials import Result as Result
from kinelab.physics.analysis.trials import Trial as Trial
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.scenario import Scenario, ticks_in

MOST_RUNS = 1_000_000
USUAL_DURATION = 20.0  # s


@dataclass(frozen=True)
class Plan:
    trial: Trial
    axes: tuple[Axis, ...]
    random: int | None  # the number of samples, where it is no grid
    seed: int

    @cached_property
    def settings(self) -> Array:
        """A row a run, of places on the axes. In a grid the last axis changes fastest."""
        if self.random is None:
            grids = np.meshgrid(*(axis.grid for axis in self.axes), indexing="ij")
            return np.column_stack([grid.ravel() for grid in grids])
        shares = np.random.default_rng(self.seed).random((self.random, len(self.axes)))
        return np.column_stack([axis.at(part) for axis, part in zip(self.axes, shares.T, strict=True)])

    def setting(self, index: int) -> list[Any]:
        """The values of one run."""
        places = self.settings[index].tolist()
        return [axis.value_at(place) for axis, place in zip(self.axes, places, strict=True)]

    def cautions(self) -> list[str]:
        """The scene's own, for the first run and for the last."""
        found: list[str] = []
        for index in (0, -1):
            with contextlib.suppress(InputError):  # that run's status will say so
                found += self.trial.scenario_at(self.setting(index)).cautions
        return list(dict.fromkeys(found))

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
    axes = tuple(read_axis(scenario, name, span, samples is None) for name, span in vary.items())
    check_effects(scenario, axes)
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
