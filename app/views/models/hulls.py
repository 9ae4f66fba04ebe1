"""Whatever hull is afloat, and its uprighting bags."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from kinelab.app.views.modelling import MOST_DRAWN, assemble, ball, cut_at, paint, thinned
from kinelab.app.views.models.capsule import capsule
from kinelab.app.views.shapes import Mesh, colour
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.solids import CapsuleShape
from kinelab.physics.scenes.splashdown.hull import Hull, capsule_shape, hull_of
from kinelab.physics.spec.params import Values

# A red bottom and a wooden deck, so that any shape shows which way up it is.
_BOTTOM, _SIDE, _DECK = (np.array(colour(code)[:3]) for code in ("#a5352a", "#e9ebee", "#d9a05b"))
_BOTTOM_SHARE = 0.36  # of the height
_DECK_RISES = (0.6, 0.85)  # how far a surface faces upward, as it turns from side to deck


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
    line = hull.bounds[0, 2] + _BOTTOM_SHARE * hull.size[2]
    pieces = cut_at(part, line)
    rows = paint(pieces, np.where(pieces[:, :, 2].mean(axis=1, keepdims=True) < line, _BOTTOM, _SIDE), 0.45)
    rows[:, 6:9] += np.interp(rows[:, 5], _DECK_RISES, (0, 1))[:, None] * (_DECK - rows[:, 6:9])
    return HullLook(assemble(rows), part, size, 0.6 * float(hull.size.prod()) ** (1 / 3))


@cache
def bag() -> Mesh:
    """Of radius 1, in gores of two colours."""
    part = ball((0, 0, 0), (1, 1, 1), 24)[:, :, (1, 2, 0)]
    x, y, _ = part.mean(axis=1).T
    gores = np.floor(np.arctan2(y, x) / (np.pi / 4)).astype(int) % 2
    return assemble(paint(part, np.array([colour("#f07f1a"), colour("#f3f0e8")])[gores], 0.4))
