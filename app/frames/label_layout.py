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
_BOX_REACH = np.hstack([_WAYS, _SIZES])  # from its centre and half of its size
# A slide leaves a shape by one of the nine sides that face its way. Their cosines are never quite 0, so that
# a slide along a side needs no case of its own.
_FACING = (np.arange(-4, 5)[:, None] + np.arange(16)) % 16
_SIDES = np.stack([_FACING, _FACING - 8], axis=1)  # those that it leaves by, and those that it enters by
_SLANTS = np.cos(np.arange(-4, 5) * math.pi / 8)[:, None, None, None] + 1e-9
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
        x, y, width, height = box
        self._flat.append(_BOX_REACH @ (x + width / 2, y + height / 2, width / 2, height / 2))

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
        slack = reaches + (_SIZES @ half + _GAP - _WAYS @ at)
        # Each of these has a row for each shape, and a column for each direction of sliding.
        leaves, behind = (slack.T.take(_SIDES, axis=0) / _SLANTS).min(axis=0).transpose(0, 2, 1).copy()
        blocked = ((leaves > -behind[:, None]) & (leaves < leaves[:, None])).any(axis=0)
        centres = at + leaves[..., None] * _WAYS
        beyond = (centres < self._low + half) | (centres > self._high - half)
        costs = leaves - leaves[0] + _DISLIKE
        costs[blocked | beyond[..., 0] | beyond[..., 1] | (leaves < leaves[0])] = np.inf
        best = divmod(int(costs.argmin()), len(_WAYS))
        return centres[best] if costs[best] < np.inf else None
