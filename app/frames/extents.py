"""How much of the view some solids take up."""

import itertools
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from kinelab.app.frames.camera import Eye
from kinelab.app.views.shapes import Mesh, Solid
from kinelab.physics.core.compiler import Array

_DIRECTIONS = np.array(
    [way for way in itertools.product(range(-2, 3), repeat=3) if 2 in np.abs(way)], np.float32
)
_known: WeakKeyDictionary[Mesh, Array] = WeakKeyDictionary()


def outermost(solid: Solid) -> Array:
    """A few of its corners, in the world, whose hull is the solid's own to within a few percent."""
    return np.asarray(_corners(solid).T)


def _corners(solid: Solid) -> Array:
    """With a row for each axis, along which numpy works far faster than across three columns."""
    mesh = solid.mesh
    if (known := _known.get(mesh)) is None:
        corners = mesh.silhouette.vertices[:, :3]
        evened = corners / np.maximum(np.ptp(corners, axis=0), 1e-30)
        known = _known[mesh] = corners[np.unique((evened @ _DIRECTIONS.T).argmax(axis=0))].T.astype(
            float, "C"
        )
    return np.asarray(np.dot(solid.axes, known) + solid.position[:, None])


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
