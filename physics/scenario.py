"""A run as it is kept and shared: its starting parameters, and edits stamped with their ticks."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kinelab.physics.core.integrator import TICKS_PER_SECOND
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.params import Values, number_within

LONGEST_RUN = 24 * 3600.0  # s


class Edit(NamedTuple):
    tick: int
    changes: Values

    @property
    def time(self) -> float:
        return self.tick / TICKS_PER_SECOND


def ticks_in(name: str, seconds: object) -> int:
    """A checked span of time, as the nearest whole number of ticks."""
    return round(number_within(name, seconds, (0, LONGEST_RUN), "s") * TICKS_PER_SECOND)


@dataclass(frozen=True)
class Scenario:
    scene: str
    params: Values = field(default_factory=dict)  # checked; those left out have their defaults
    edits: tuple[Edit, ...] = ()  # in order, one a tick at most, and none at tick 0
    title: str = ""
    description: str = ""
    time: float | None = None  # the moment at which it was saved
    view: Mapping[str, Any] = field(default_factory=dict)  # the window's camera; the physics ignores it
    notes: tuple[str, ...] = field(default=(), compare=False)  # what its reader wants the user to know

    @property
    def values(self) -> Values:
        return {**get_scene(self.scene).params.defaults, **self.params}

    def with_params(self, changes: Values) -> "Scenario":
        """The same scenario with other starting values."""
        return replace(
            self, params={**self.params, **get_scene(self.scene).params.check(changes, self.values)}
        )
