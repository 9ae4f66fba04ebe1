"""For equations with no view. Nothing says what they look like, so their states are drawn as a chart."""

import math
from collections.abc import Sequence

import numpy as np

from kinelab.app.views import aids, effects
from kinelab.app.views.models.simple import unit_mesh
from kinelab.app.views.shapes import (
    ORANGE,
    SKY,
    WHITE,
    Banner,
    Marker,
    Ribbon,
    Shape,
    Solid,
    World,
    colour,
    faded,
)
from kinelab.app.views.survey import row_names, survey
from kinelab.app.views.view import Framing, Moment, Mount, Table, Viewpoint
from kinelab.app.wording.labels import with_unit
from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.channels import Channel
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Scene

_CENTRE = np.array([0.0, 0.0, 1.3])  # of the chart, which is 2 m each way
_BOARD = colour("#232a35")
_SECONDS = 10.0  # of the past that is shown
_GRID = np.linspace(-1, 1, 5)


class Portrait:
    """Three states fill a cube, two a board, and one is drawn against time."""

    def __init__(self, scene: Scene, states: Sequence[Channel]) -> None:
        self._channels = [*[Channel("time", "s", "")] * (len(states) == 1), *states[:3]]
        self._names = [channel.name for channel in self._channels]
        self.flat = len(self._names) == 2
        self._axes = np.eye(3)[[0, 2] if self.flat else [0, 1, 2]]
        rows = survey(scene)[:, [row_names(scene).index(name) for name in self._names]]
        self._surveyed = np.array([rows.min(axis=0), rows.max(axis=0)])

    def world(self, values: Values) -> World:
        return World("apron")

    def framing(self, moment: Moment) -> Framing:
        return Framing(_CENTRE, 1.65 if self.flat else 2.2)

    def body(self, moment: Moment, viewpoint: Viewpoint) -> list[Solid]:
        return []

    def mount(self, moment: Moment) -> Mount:
        """A model stands in for the point that draws the chart."""
        place = self._places(moment.point(self._names), self._ranges(moment))
        return Mount(place, np.eye(3), 0.12 * np.array([[-1, -1, -1], [1, 1, 1]]))

    def track(self, moment: Moment, table: Table) -> Array:
        return self._places(table(self._names), self._ranges(moment))

    def shapes(self, moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
        ranges, (ages, rows) = self._ranges(moment), moment.past(self._names, _SECONDS, 1000)
        places, depth = self._places(rows, ranges), 0.03 if self.flat else 1.03
        board = unit_mesh("box", _BOARD[:3])
        shapes: list[Shape] = [
            Solid(board, _CENTRE + np.array([0, depth + 0.02, 0]), np.diag([2.2, 0.02, 2.2]), role="scenery"),
            Solid(unit_mesh("sphere", ORANGE[:3]), places[-1], 0.04 * np.eye(3), role="vehicle"),
            effects.trail(ages, places, SKY, 1.5 * _SECONDS, 0.0),
            Banner(f"With no view, this is a chart of {' against '.join(reversed(self._names))}", SKY),
        ]
        lines = [[(step, depth, -1), (step, depth, 1)] for step in _GRID]
        lines += [[(-1, depth, step), (1, depth, step)] for step in _GRID]
        if not self.flat:
            shapes.append(
                Solid(board, _CENTRE - np.array([0, 0, 1.05]), np.diag([2.2, 2.2, 0.02]), role="scenery")
            )
            lines += [[(step, -1, -1), (step, 1, -1)] for step in _GRID]
            lines += [[(-1, step, -1), (1, step, -1)] for step in _GRID]
        shapes += [Ribbon(_CENTRE + np.array(line), faded(WHITE, 0.25), pixels=1.0) for line in lines]
        return shapes + self._scales(ranges)

    def _scales(self, ranges: Array) -> list[Shape]:
        """Each axis is marked a quarter of the way from either end, clear of the others' marks."""
        edges = [(0, 0, -1), (-1, 0, 0)] if self.flat else [(0, -1, -1), (1, 0, -1), (-1, 1, 0)]
        return [
            Marker(
                _CENTRE + edge + step * axis,
                with_unit(f"{channel.name} = {np.interp(step, (-1, 1), ends):.4g}", channel.unit),
            )
            for channel, axis, edge, ends in zip(self._channels, self._axes, edges, ranges.T, strict=True)
            for step in (-0.5, 0.5)
        ]

    def _ranges(self, moment: Moment) -> Array:
        """Each channel's low and high end, in round figures, so that they seldom change."""
        ends = []
        for name, surveyed in zip(self._names, self._surveyed.T, strict=True):
            _, run = moment.history.outline(name, 0, moment.history.ticks, 1)
            seen = np.concatenate([surveyed, run, [moment.now[name]]])
            step = aids.round_figure(max(np.ptp(seen), 1e-9 * np.abs(seen).max(), 1e-30) / 8)
            step = step if np.ptp(seen) else 1.0
            low, high = math.floor(seen.min() / step), math.ceil(seen.max() / step)
            spare = -(high - low) % 4 if high > low else 4
            low, high = low - spare // 2, high + spare - spare // 2
            around_now = (max(moment.time - _SECONDS, 0), max(moment.time, _SECONDS) + _SECONDS)
            ends.append(around_now if name == "time" else (low * step, high * step))
        return np.array(ends).T

    def _places(self, rows: Array, ranges: Array) -> Array:
        shares = (rows - ranges.mean(axis=0)) / (np.ptp(ranges, axis=0) / 2)
        return np.asarray(_CENTRE + np.clip(shares, -1e3, 1e3) @ self._axes)
