"""What a sweep varies: a parameter's range, a list of its values, or their distribution."""

import math
import numbers
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.analysis.distributions import Distribution, read_distribution
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.rounding import significant
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.params import (
    AXES,
    Choice,
    Flag,
    Integer,
    Number,
    Param,
    Vector,
    number_within,
    plain_name,
)

_FINITE = (-1e300, 1e300)
_LARGE_COUNT = 100  # few ask for more steps along one axis
_AS_A_LIST = "for a list of values write 1,2,5, or Each(1, 2, 5) in Python"


class Each:
    """The values for a sweep to try: Each(800, 1000, 1200), or Each(masses) for any iterable."""

    def __init__(self, *values: Any) -> None:
        whole = len(values) == 1 and isinstance(values[0], Iterable) and not isinstance(values[0], str)
        self.values = tuple(values[0]) if whole else values

    def __repr__(self) -> str:
        return f"Each({', '.join(map(repr, self.values))})"


class Axis(NamedTuple):
    """A place on it is a number's own value, or a choice's or a flag's index in `values`."""

    name: str  # of a parameter, or of a vector's component
    param: Param
    start: float
    stop: float
    points: int
    log: bool
    values: tuple[Any, ...] = ()  # where they are listed
    distribution: Distribution | None = None  # `start` and `stop` are then its 1st and 99th percentiles

    @property
    def numeric(self) -> bool:
        return isinstance(self.param, Number)

    def at(self, shares: Array) -> list[float]:
        """Rounded, so that 0.3 is not 0.30000000000000004."""
        if self.values:
            picks = np.minimum(shares * self.points, self.points - 1).astype(int)
            return list(map(float, np.array(self.grid)[picks]))
        start, stop = self.start, self.stop
        if self.distribution:
            exact = self.distribution.at(shares.clip(2.0**-54))  # a share of 0 would be infinitely far out
        else:
            exact = start * (stop / start) ** shares if self.log else start + (stop - start) * shares
        if isinstance(self.param, Integer):
            return [float(round(value)) for value in exact.tolist()]
        noise = 0.0 if self.log else 1e-14 * abs(stop - start)
        return [significant(value, 12) if abs(value) > noise else 0.0 for value in exact.tolist()]

    @property
    def grid(self) -> list[float]:
        if self.values:
            return list(map(float, self.values if self.numeric else range(self.points)))
        return self.at(np.linspace(0, 1, self.points))

    def text(self, with_count: bool = True) -> str:
        """As --vary takes it."""
        if self.distribution:
            return self.distribution.text
        if self.values:
            return ",".join(str(value).lower() for value in self.values)
        return f"{self.start:.12g}:{self.stop:.12g}" + f":{self.points}" * with_count + ":log" * self.log

    def value_at(self, place: float) -> Any:
        return place if self.numeric else self.values[int(place)]


def whole_number(name: str, value: object, least: int, most: float) -> int:
    number = number_within(name, value, (least, most))
    if not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {number:g}")
    return int(number)


def read_axis(scenario: Scenario, given: str, span: object, on_a_grid: bool) -> Axis:
    whole, dot, part = (name := plain_name(given)).partition(".")
    param = scenario.definition.params[whole]
    if not isinstance(param, Number | Choice | Flag):
        raise InputError(f"{name} is not a number, a choice or a flag; run a sweep for each of its values")
    if isinstance(param, Vector) != bool(dot) or (dot and part not in AXES):
        remedy = (
            f"one component, as {whole}.z" if isinstance(param, Vector) else f"{whole}, which is no vector"
        )
        raise InputError(f"{name} cannot be varied; vary {remedy}")
    if isinstance(span, Each):
        return _listed(name, param, span.values)
    if not isinstance(param, Number) and isinstance(span, str) and "(" in span:
        span = ()  # a choice has no distribution, and the error below says what it has
    if isinstance(param, Number) and (law := read_distribution(name, param, span)):
        if on_a_grid:
            raise InputError(f"{name} = {law.text} is sampled, so say how often: --random 200, or random=200")
        low, high = law.at(np.array([0.01, 0.99])).tolist()
        return Axis(name, param, low, high, 1, False, distribution=law)
    if isinstance(span, str) and ":" not in span and ("," in span or not isinstance(param, Number)):
        if isinstance(param, Number) and re.search(r",0\d", span):
            raise InputError(
                f"{name} = {span}: commas part a list's values, so write numbers as 1000 or 1.05"
            )
        return _listed(name, param, [word.strip() for word in span.split(",")])
    if isinstance(param, Number):
        return _ranged(name, param, span, on_a_grid)
    words = list(span) if isinstance(span, Sequence) and not isinstance(span, str) else []
    if not words or (len(words) == 3 and not any(isinstance(word, str | bool) for word in words)):
        example = param.allowed().replace(" ", "")
        raise InputError(f"{name} is not a number, so it has no range; list its values, as {name}={example}")
    return _listed(name, param, words)


def _listed(name: str, param: Param, given: Sequence[object]) -> Axis:
    if not given:
        raise InputError(f"the list of {name} is empty; give it a value or more")
    values: dict[Any, None] = {}
    for item in given:
        value = (
            number_within(name, item, param.limits, param.unit)
            if isinstance(param, Vector)
            else param.check(item)
        )
        if value in values:
            raise InputError(f"{name} lists {item} twice; keep one")
        values[value] = None
    places = list(values) if isinstance(param, Number) else range(len(values))
    return Axis(name, param, min(places), max(places), len(values), False, tuple(values))


def _ranged(name: str, param: Number, span: object, on_a_grid: bool) -> Axis:
    parts = span.split(":") if isinstance(span, str) else list(span) if isinstance(span, Sequence) else []
    log = bool(parts) and plain_name(parts[-1]) == "log"
    if len(parts) - log not in ((3,) if on_a_grid else (2, 3)):
        raise InputError(
            f"the range of {name} must be FROM:TO:COUNT, such as 1:10:5, and may end in :log; {_AS_A_LIST}"
        )
    start, stop = (number_within(name, end, _FINITE) for end in parts[:2])
    if max(start, stop) < param.limits[0] or min(start, stop) > param.limits[1]:
        number_within(name, start, param.limits, param.unit)
    if log and not (1e-150 < min(start, stop) <= max(start, stop) < 1e150):
        raise InputError(f"a log range of {name} must lie above 0")
    try:
        count = whole_number(f"the count of {name}", parts[2], 1, 1e18) if on_a_grid else 1
    except InputError as error:
        raise InputError(f"{error}; {_AS_A_LIST}") from None
    return Axis(name, param, start, stop, count, log)


def spreads_of(scenario: Scenario) -> dict[str, str]:
    """The distributions that the ± on a scenario's sliders stand for, where they have an effect."""
    params, values, found = scenario.definition.params, scenario.values, {}
    for name, deviation in scenario.study.spreads:
        whole, _, part = name.partition(".")
        param = params[whole] if whole in values else None  # a user's scene may have lost it since
        if isinstance(param, Number) and isinstance(param, Vector) == bool(part) and param.applies(values):
            found[name] = (
                f"normal({values[whole][AXES.index(part)] if part else values[whole]!r},{deviation!r})"
            )
    return found


def check_effects(scenario: Scenario, axes: Sequence[Axis]) -> None:
    """A parameter that needs a choice must have it in at least one run."""
    listed = {axis.name: axis.values for axis in axes if axis.values}
    for axis in axes:
        if not axis.param.when:
            continue
        choice, *needed = axis.param.when
        options = listed.get(choice, [scenario.values[choice]])
        if not any(axis.param.applies({**scenario.values, choice: option}) for option in options):
            raise InputError(f"{axis.name} has no effect here; it needs {choice} = {' or '.join(needed)}")


def mistaken_for_list(axis: Axis, span: Any) -> str:
    """A warning, where (from, to, count) looks like three values. A tuple is given more trust than a list."""
    if (
        axis.values
        or axis.distribution
        or isinstance(span, str)
        or len(span) != 3
        or not isinstance(axis.param, Number)
    ):
        return ""
    if not all(isinstance(part, numbers.Real) for part in span):
        return ""
    first, second, third = map(float, span)
    if not axis.param.limits[0] <= third <= axis.param.limits[1]:
        return ""
    growth = (third - second) / (second - first) if second != first else 0.0
    regular = growth > 0 and (math.isclose(growth, 1) or math.isclose(first * third, second**2))
    alike = third > _LARGE_COUNT and third / 10 <= second <= third * 10 and (growth > 0 or first > third / 10)
    alike &= third % 10 != 1  # 101 or 361 is a count that gives round steps
    if not (regular or alike or (isinstance(span, list) and 0 < growth <= 10)):
        return ""
    taken = f"{axis.points:,} values" if axis.points == third else "samples"
    return (
        f"{axis.name}: {span!r} is read as (from, to, count), which gives {taken} "
        f"from {first:g} to {second:g}. For a list of these three values write {Each(span)!r}, with Each "
        f"from kinelab.physics; for the range, '{first:.12g}:{second:.12g}:{third:.12g}'"
    )
