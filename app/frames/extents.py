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
    mesh = solid.mesh
    if mesh not in _known:
        corners = mesh.silhouette.vertices[:, :3]
        evened = corners / np.maximum(np.ptp(corners, axis=0), 1e-30)
        _known[mesh] = corners[np.unique((evened @ _DIRECTIONS.T).argmax(axis=0))].astype(float)
    return np.asarray(_known[mesh] @ solid.axes.T + solid.position)


def in_view(solids: Sequence[Solid], eye: Eye) -> Array | None:
    """Rows of across and up for those corners. None if the solids reach round the eye."""
    seen = (np.concatenate([outermost(solid) for solid in solids]) - eye.position) @ eye.axes.T
    if eye.parallel:
        return np.asarray(seen[:, :2] / np.multiply(eye.tangents, eye.parallel))
    ahead = seen[:, 2] < -eye.near
    if not ahead.all():
        return None if ahead.any() else np.empty((0, 2))
    return np.asarray(seen[:, :2] / (-seen[:, 2:] * eye.tangents))
