"""Whatever hull is afloat, and its uprighting bags."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from kinelab.app.views.modelling import MOST_DRAWN, assemble, ball, paint, thinned
from kinelab.app.views.models.capsule import capsule
from kinelab.app.views.shapes import Mesh, colour
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.solids import CapsuleShape
from kinelab.physics.scenes.splashdown.hull import Hull, capsule_shape, hull_of
from kinelab.physics.spec.params import Values

# By how far a surface faces upward, so that any shape shows which way up it is.
_RISES = (-0.6, -0.35, 0.6, 0.85)
_COATS = np.array([colour(code)[:3] for code in ("#a5352a", "#e9ebee", "#e9ebee", "#d9a05b")])


@dataclass(frozen=True, eq=False)
class HullLook:
    mesh: Mesh
    triangles: Array  # for the waterline
    size: float  # from the origin to the furthest end
    girth: float  # the same, for a round body as bulky

    @cached_property
    def top(self) -> Array:
        """The middle of its highest part, from which parachutes' risers lead."""
        corners = self.shared_corners[0]
        return np.asarray(corners[corners[:, 2] > corners[:, 2].max() - 0.02 * self.size].mean(axis=0))

    @cached_property
    def shared_corners(self) -> tuple[Array, Array]:
        """Each of the triangles' corners once, and the triangles as indices into those."""
        corners, faces = np.unique(self.triangles.reshape(-1, 3), axis=0, return_inverse=True)
        return corners, faces.reshape(-1, 3)


def hull_look(values: Values) -> HullLook:
    return _look(hull_of(values), capsule_shape(values) if values["hull"] == "capsule" else None)


@lru_cache(maxsize=4)
def _look(hull: Hull, shape: CapsuleShape | None) -> HullLook:
    size = float(np.abs(hull.bounds).max())
    if shape:
        return HullLook(capsule(shape, hull.triangles), hull.triangles, size, size)
    corners = hull.triangles.reshape(-1, 3)
    part, _ = thinned(corners, np.arange(len(corners)).reshape(-1, 3), MOST_DRAWN)
    rows = paint(part, _COATS[1], 0.45)
    rows[:, 6:9] = np.column_stack([np.interp(rows[:, 5], _RISES, coat) for coat in _COATS.T])
    return HullLook(assemble(rows), part, size, 0.6 * float(hull.size.prod()) ** (1 / 3))


@cache
def bag() -> Mesh:
    """Of radius 1, in gores of two colours."""
    part = ball((0, 0, 0), (1, 1, 1), 24)[:, :, (1, 2, 0)]
    x, y, _ = part.mean(axis=1).T
    gores = np.floor(np.arctan2(y, x) / (np.pi / 4)).astype(int) % 2
    return assemble(paint(part, np.array([colour("#f07f1a"), colour("#f3f0e8")])[gores], 0.4))
