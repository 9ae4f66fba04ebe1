"""Moves some parameters, as little as will do, so that a channel passes through a point that is dragged."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.solving.descent import descend
from kinelab.physics.analysis.solving.runs import Setting
from kinelab.physics.analysis.solving.space import Space
from kinelab.physics.analysis.trials import OK, Trial
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenario import Scenario, ticks_in

_CLOSE = 2e-3  # of the span: under a pixel
_MOST_STEPS = 10


class Followed(NamedTuple):
    setting: Setting
    reached: bool


class Follower:
    """Each answer starts from the last. `span` is the height of the plot, in the channel's unit."""

    def __init__(self, scenario: Scenario, space: Space, channel: str, time: float, span: float) -> None:
        start, measure = replace(scenario, time=None).checked(), f"{channel}@{time!r}"
        self._trial = Trial(start, space.names, ticks_in("time", time) + 1, measures=(measure,))
        self._space, self._span, self._point = space, span, space.point_of(scenario.values)
        self._known: dict[Setting, float | None] = {}

    def to(self, value: float, wanted: Callable[[], bool] = lambda: True) -> Followed:
        def misses(points: Sequence[Array]) -> list[Array | None]:
            figures = (self._figure(self._space.setting(point), wanted) for point in points)
            return [
                None if figure is None else np.array([(figure - value) / self._span]) for figure in figures
            ]

        self._point, cost = descend(misses, self._point, _CLOSE, _MOST_STEPS, gain=1e-2)
        return Followed(self._space.setting(self._point), cost <= (2 * _CLOSE) ** 2)

    def _figure(self, setting: Setting, wanted: Callable[[], bool]) -> float | None:
        if setting not in self._known:
            result = self._trial.run(setting, wanted)
            self._known[setting] = result.outcomes[0] if result.status == OK else None
        return self._known[setting]
