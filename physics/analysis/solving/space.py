"""The ranges that a search may move in. A point of it has a share from 0 to 1 of each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.sweep_axes import check_effects, read_axis
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.params import AXES, Integer, Number, Values, number_within, plain_name

MOST_VARIED = 20
_BY_RATIO = 20.0  # a range whose ends are this many times apart is searched by ratio
_AT_THE_END = 1e-4  # of a range


class Range(NamedTuple):
    name: str  # of a parameter, or of a vector's component
    param: Number
    low: float
    high: float
    log: bool

    @property
    def whole(self) -> bool:
        return isinstance(self.param, Integer)

    def value_at(self, share: float) -> float:
        low, high = self.low, self.high
        value = low * (high / low) ** share if self.log else low + (high - low) * share
        value = min(max(value, low), high) if share < 1 else high
        return round(value) if self.whole else value

    def share_of(self, value: float) -> float:
        low, high = self.low, self.high
        value = min(max(value, low), high)
        return math.log(value / low) / math.log(high / low) if self.log else (value - low) / (high - low)

    def value_in(self, values: Values) -> float:
        whole, _, part = self.name.partition(".")
        return float(values[whole][AXES.index(part)] if part else values[whole])


@dataclass(frozen=True)
class Space:
    ranges: tuple[Range, ...]

    def __len__(self) -> int:
        return len(self.ranges)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.ranges)

    def setting(self, point: Array) -> tuple[float, ...]:
        return tuple(each.value_at(float(share)) for each, share in zip(self.ranges, point, strict=True))

    def point_of(self, values: Values) -> Array:
        """The nearest to some parameters' values."""
        return np.array([each.share_of(each.value_in(values)) for each in self.ranges])

    def sample(self, count: int, seed: int) -> Array:
        """At least so many points, evenly spread: a power of two, as Sobol's sequence needs."""
        from scipy.stats import qmc

        return np.asarray(qmc.Sobol(len(self), seed=seed).random_base2(math.ceil(math.log2(count))))

    def at_an_end(self, point: Array) -> list[str]:
        """A sentence for each parameter that a wider range would let go further."""
        return [
            f"{each.name} is at the {side} end of its range, so a wider one may do better"
            for each, share in zip(self.ranges, point, strict=True)
            for side, end, gap in (("lower", each.low, share), ("upper", each.high, 1 - share))
            if gap < _AT_THE_END and end not in each.param.limits
        ]

    def overridden(self, scenario: Scenario) -> list[str]:
        edited = {name for edit in scenario.edits for name in edit.changes}
        return [
            f"{each.name} is varied at the start only: an edit in the scenario sets it later"
            for each in self.ranges
            if each.param.name in edited
        ]


def read_space(scenario: Scenario, vary: Mapping[str, object]) -> Space:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("nothing is varied; give a parameter and its range, as --vary mass=500:2000")
    if len(vary) > MOST_VARIED:
        raise InputError(f"{len(vary)} parameters are varied; a search takes {MOST_VARIED} at most")
    space = Space(tuple(_range(scenario, name, span) for name, span in vary.items()))
    for name in space.names:
        if space.names.count(name) > 1:
            raise InputError(f"{name} is varied twice; keep one")
    return space


def _range(scenario: Scenario, given: str, span: object) -> Range:
    name = plain_name(given)
    param = scenario.definition.params[name.partition(".")[0]]
    if not isinstance(param, Number):
        raise InputError(f"{name} is not a number, so it has no range; --set it, or sweep its values")
    parts = span.split(":") if isinstance(span, str) else list(span) if isinstance(span, Sequence) else []
    log = bool(parts) and plain_name(parts[-1]) == "log"
    if len(parts) - log != 2:
        raise InputError(f"the range of {name} must be FROM:TO, such as 1:10, and may end in :log")
    low, high = sorted(number_within(name, end, param.limits, param.unit) for end in parts[:2])
    if isinstance(param, Integer):
        low, high = math.ceil(low), math.floor(high)
    if not 0 < high - low < math.inf:
        raise InputError(f"the range of {name} needs two different, finite ends; --set gives it one value")
    check_effects(scenario, [read_axis(scenario, name, (low, high, *parts[2:]), False)])
    return Range(name, param, low, high, log or 0 < _BY_RATIO * low <= high)
