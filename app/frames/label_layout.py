"""Finds each label the nearest room that is clear of the vehicle, the markers and the other labels.

Whatever is in the way is a convex shape, kept as its reach along each of 16 directions. A label slides out
from its marker along those same directions, and stops where it first overlaps nothing. So it moves smoothly
as the vehicle does.
"""

import math

import numpy as np

from kinelab.app.frames.painter import Box, Point
from kinelab.physics.core.compiler import Array

_TURNS = np.arange(16) * math.pi / 8
_WAYS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_SIZES = np.abs(_WAYS)
# A slide leaves a shape by one of the nine sides that face its way. Their cosines are never quite 0, so that
# a slide along a side needs no case of its own.
_FACING = (np.arange(-4, 5)[:, None] + np.arange(16)) % 16
_SLANTS = np.cos(np.arange(-4, 5) * math.pi / 8)[:, None, None] + 1e-9
# Points of sliding that each direction counts as: beside a marker reads best, and to its right best of all.
_DISLIKE = 14 * _SIZES[:, 1] + 2 * (_WAYS[:, 0] < 0) + (_WAYS[:, 1] > 0)
_GAP = 3.0  # points


class Room:
    def __init__(self, view: Box) -> None:
        self._low, self._high = np.array(view[:2]) + 2, np.add(view[:2], view[2:]) - 2
        self._solids: list[Array] = []
        self._flat: list[Array] = []

    def take_solid(self, corners: Array) -> None:
        self._solids.append((corners @ _WAYS.T).max(axis=0) + _GAP)

    def take_disc(self, centre: Point, radius: float) -> None:
        self._flat.append(_WAYS @ centre + radius)

    def take_box(self, box: Box) -> None:
        half = np.array(box[2:]) / 2
        self._flat.append(_WAYS @ (box[:2] + half) + _SIZES @ half)

    def place(self, at: Point, gap: float, width: float, height: float) -> Box | None:
        """Only where a solid fills the view does a label go over it. None if even that leaves no room."""
        half, own = np.array([width, height]) / 2, _WAYS @ at + gap
        for others in (self._flat + self._solids, self._flat):
            if (centre := self._slide(np.array(at), half, np.array([own, *others]))) is not None:
                box = Box(round(centre[0] - half[0]), round(centre[1] - half[1]), width, height)
                self.take_box(box)
                return box
        return None

    def _slide(self, at: Array, half: Array, reaches: Array) -> Array | None:
        """The first of `reaches` is round the marker itself."""
        slack = (reaches + (_SIZES @ half + _GAP - _WAYS @ at)).T
        # Each of these has a row for each shape, and a column for each direction of sliding.
        leaves = (slack[_FACING] / _SLANTS).min(axis=0).T
        enters = -(slack[_FACING - 8] / _SLANTS).min(axis=0).T
        blocked = ((leaves > enters[:, None]) & (leaves < leaves[:, None])).any(axis=0)
        x, y = at[0] + leaves * _WAYS[:, 0], at[1] + leaves * _WAYS[:, 1]
        (left, top), (right, bottom) = self._low + half, self._high - half
        outside = (x < left) | (x > right) | (y < top) | (y > bottom)
        costs = np.where(blocked | outside | (leaves < leaves[0]), np.inf, leaves - leaves[0] + _DISLIKE)
        best = int(costs.argmin())
        return np.array([x.flat[best], y.flat[best]]) if costs.flat[best] < np.inf else None
