"""Works out which of the solids in a user's drawing are the vehicle, and which are scenery."""

from collections.abc import Sequence

import numpy as np

from kinelab.app.views.shapes import Solid
from kinelab.app.views.sketch import Sketch
from kinelab.app.views.survey import extent
from kinelab.physics.core.compiler import Array


def standing_still(sketches: Sequence[Sketch]) -> frozenset[bytes]:
    """The poses that these drawings share. If the drawings are all alike, they tell nothing."""
    poses = {frozenset(_pose(s) for s in sketch.shapes if isinstance(s, Solid)) for sketch in sketches}
    return frozenset.intersection(*poses) if len(poses) > 1 else frozenset()


def give_roles(sketch: Sketch, still: frozenset[bytes], reach: float | None) -> None:
    """A rigid body, which has a `reach`, is all that rides on it or moves within that reach.

    For equations the vehicle is one moving solid: the nearest to the first trail's head, or else the largest.
    """
    sketch.has_roles, riding, moving = True, set(map(id, sketch.riding)), []
    for solid in sketch.shapes:
        if not isinstance(solid, Solid):
            continue
        if id(solid) in riding:
            solid.role = "vehicle"
        elif _pose(solid) in still:
            solid.role = "scenery"
        else:
            moving.append(solid)
    if reach is not None:
        for solid in moving:
            solid.role = "vehicle" if np.linalg.norm(_middle(solid) - sketch.me.position) <= reach else ""
    elif moving and (head := sketch.head) is not None:
        min(moving, key=lambda solid: np.linalg.norm(_middle(solid) - head)).role = "vehicle"
    elif moving:
        max(moving, key=lambda solid: abs(np.linalg.det(solid.axes * extent(solid.mesh)[1]))).role = "vehicle"


def _pose(solid: Solid) -> bytes:
    return solid.position.tobytes() + solid.axes.tobytes()


def _middle(solid: Solid) -> Array:
    return np.asarray(solid.position + solid.axes @ extent(solid.mesh)[0])
