"""Finds each label the nearest room that is clear of the vehicle, the markers and the other labels.

Whatever is in the way is a convex shape, kept as its reach along each of 16 directions. A label slides out
from its marker along those same directions, and stops where it first overlaps nothing. So it moves smoothly
as the vehicle does.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinelab.app.frames.painter import Box, Point
from kinelab.physics.core.compiler import Array, kernel, shared_law

_COUNT = 16
_COS, _SIN = np.cos(np.arange(_COUNT) * math.pi / 8), np.sin(np.arange(_COUNT) * math.pi / 8)
_WAYS = np.array([_COS, _SIN])
# A slide leaves a shape by one of the nine sides that face its way. Their cosines are never quite 0, so that
# a slide along a side needs no case of its own.
_SLANTS = np.cos(np.arange(-4, 5) * math.pi / 8) + 1e-9
# Points of sliding that each direction counts as: beside a marker reads best, and to its right best of all.
_DISLIKE = 14 * np.abs(_SIN) + 2 * (_COS < 0) + (_SIN > 0)
_GAP, _EDGE = 3.0, 2.0  # points left round a shape, and inside the view


class Label(NamedTuple):
    x: float  # of its marker
    y: float
    gap: float  # the marker's radius
    width: float
    height: float


class Room:
    def __init__(self, view: Box) -> None:
        self._bounds = np.array([view.x, view.y, view.x + view.width, view.y + view.height], float)
        self._solids: list[Array] = []
        self._flat: list[tuple[float, ...]] = []  # a centre, half of a box's size, and a radius round that

    def take_solid(self, corners: Array) -> None:
        self._solids.append(np.dot(corners, _WAYS).max(axis=0))

    def take_disc(self, centre: Point, radius: float) -> None:
        self._flat.append((*centre, 0.0, 0.0, radius))

    def take_box(self, box: Box) -> None:
        x, y, width, height = box
        self._flat.append((x + width / 2, y + height / 2, width / 2, height / 2, 0.0))

    def place(self, labels: Sequence[Label]) -> list[Box | None]:
        """In turn. One covers a solid only if that fills the view; None if even so there is no room."""
        solids, flat = len(self._solids), np.array(self._flat, float).reshape(-1, 5)
        reaches = np.empty((solids + len(flat) + len(labels) + 1, _COUNT))
        if solids:
            reaches[:solids] = self._solids
        corners, scratch = np.empty((len(labels), 2)), np.empty((2, len(reaches)))
        _place(np.array(labels, float).reshape(-1, 5), flat, solids, self._bounds, reaches, scratch, corners)
        return [
            None if math.isnan(x) else Box(round(x), round(y), label.width, label.height)
            for label, (x, y) in zip(labels, corners.tolist(), strict=True)
        ]


def prepare_labels() -> None:
    """Loads the kernel, on a thread that can afford to wait for the compiler."""
    Room(Box(0, 0, 1, 1)).place([])


@kernel
def _place(
    labels: Array, flat: Array, solids: int, bounds: Array, reaches: Array, scratch: Array, corners: Array
) -> None:
    """`reaches` begins with the solids', and gains a row for each flat shape and each placed label."""
    for row in range(solids):
        for way in range(_COUNT):
            reaches[row, way] += _GAP
    taken = solids
    for shape in flat:
        _set_reach(reaches[taken], shape[0], shape[1], shape[2], shape[3], shape[4])
        taken += 1
    for index in range(len(labels)):
        label = labels[index]
        half_width, half_height = label[3] / 2, label[4] / 2
        _set_reach(reaches[taken], label[0], label[1], 0.0, 0.0, label[2])
        x, y = _slide(label, reaches[: taken + 1], bounds, scratch)
        if math.isnan(x):
            x, y = _slide(label, reaches[solids : taken + 1], bounds, scratch)
        left, top = np.rint(x - half_width), np.rint(y - half_height)
        corners[index, 0], corners[index, 1] = left, top
        if not math.isnan(x):
            _set_reach(reaches[taken], left + half_width, top + half_height, half_width, half_height, 0.0)
            taken += 1


@shared_law
def _set_reach(
    reach: Array, x: float, y: float, half_width: float, half_height: float, radius: float
) -> None:
    for way in range(_COUNT):
        box = half_width * abs(_COS[way]) + half_height * abs(_SIN[way])
        reach[way] = x * _COS[way] + y * _SIN[way] + box + radius


@shared_law
def _slide(label: Array, reaches: Array, bounds: Array, scratch: Array) -> tuple[float, float]:
    """The label's centre, or NaN. The last of `reaches` is round its own marker."""
    x, y, half_width, half_height = label[0], label[1], label[3] / 2, label[4] / 2
    enters, leaves, shapes = scratch[0], scratch[1], len(reaches)
    best, least = (math.nan, math.nan), math.inf
    for way in range(_COUNT):
        for shape in range(shapes):
            leaves[shape] = _way_out(label, reaches[shape], way)
            enters[shape] = -_way_out(label, reaches[shape], way + _COUNT // 2)
        nearest = leaves[shapes - 1]
        for stop in leaves[:shapes]:
            across, down = x + stop * _COS[way], y + stop * _SIN[way]
            cost = stop - nearest + _DISLIKE[way]
            free = stop >= nearest and cost < least
            free &= bounds[0] + _EDGE + half_width <= across <= bounds[2] - _EDGE - half_width
            free &= bounds[1] + _EDGE + half_height <= down <= bounds[3] - _EDGE - half_height
            for shape in range(shapes):
                free &= not enters[shape] < stop < leaves[shape]
            if free:
                best, least = (across, down), cost
    return best


@shared_law
def _way_out(label: Array, reach: Array, way: int) -> float:
    """How far a label must slide from its marker to be past a shape."""
    distance = math.inf
    for step in range(len(_SLANTS)):
        side = (way + step + _COUNT - 4) % _COUNT
        own = (label[3] * abs(_COS[side]) + label[4] * abs(_SIN[side])) / 2 + _GAP
        slack = reach[side] + own - label[0] * _COS[side] - label[1] * _SIN[side]
        distance = min(distance, slack / _SLANTS[step])
    return distance
