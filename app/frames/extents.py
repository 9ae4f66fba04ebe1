"""How much of the view some solids take up."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kinelab.app.frames.camera import Eye
from kinelab.app.views.shapes import Mesh, Solid
from kinelab.physics.core.compiler import Array

_DIRECTIONS = np.array(
    [way for way in itertools.product(range(-2, 3), repeat=3) if 2 in np.abs(way)], np.float32
)


class _Extent(NamedTuple):
    corners: Array  # with a row for each axis, along which numpy works far faster than across three columns
    middle: Array
    halves: list[float]


_known: WeakKeyDictionary[Mesh, _Extent] = WeakKeyDictionary()


def outermost(*solids: Solid) -> Array:
    """A few of their corners, in the world, whose hull is the solids' own to within a few percent."""
    return np.concatenate([_corners(solid) for solid in solids], axis=1).T


def ball_in(solid: Solid) -> tuple[list[float], float]:
    """The centre of its box, and half of that box's longest side."""
    _, middle, halves = _extent_of(solid.mesh)
    lengths = map(math.hypot, *solid.axes.tolist())
    radius = max(half * length for half, length in zip(halves, lengths, strict=True))
    return (solid.axes.dot(middle) + solid.position).tolist(), radius


def _extent_of(mesh: Mesh) -> _Extent:
    if (known := _known.get(mesh)) is None:
        corners = mesh.silhouette.vertices[:, :3]
        low, high = corners.min(axis=0).astype(float), corners.max(axis=0).astype(float)
        evened = corners / np.maximum(high - low, 1e-30)
        outer = corners[np.unique((evened @ _DIRECTIONS.T).argmax(axis=0))].T.astype(float, "C")
        known = _known[mesh] = _Extent(outer, (low + high) / 2, ((high - low) / 2).tolist())
    return known


def _corners(solid: Solid) -> Array:
    return np.asarray(solid.axes.dot(_extent_of(solid.mesh).corners) + solid.position[:, None])


def in_view(solids: Sequence[Solid], eye: Eye) -> Array | None:
    """Rows of across and up for those corners. None if the solids reach round the eye."""
    corners = np.concatenate([_corners(solid) for solid in solids], axis=1)
    seen = np.dot(eye.axes, corners - eye.position[:, None]).T
    if eye.parallel:
        return np.asarray(seen[:, :2] / np.multiply(eye.tangents, eye.parallel))
    depths = -seen[:, 2]
    if not depths.min() > eye.near:
        return None if depths.max() > eye.near else np.empty((0, 2))
    return np.asarray((seen.T[:2] / depths).T / eye.tangents)
