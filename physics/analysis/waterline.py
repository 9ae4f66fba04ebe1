"""How a hull sits in the water: its drafts, its freeboard and its stiffness in trim."""

import math

import numpy as np

from kinelab.physics.analysis.buoyancy_surface import floated, up_at
from kinelab.physics.analysis.cg_margins import STEEPEST_LIST
from kinelab.physics.analysis.heeling import Balance
from kinelab.physics.analysis.rests import Rest
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.hydrostatics import Floater
from kinelab.physics.scenes.splashdown.hull import Hull

_NUDGE = 1e-5  # radians


def deepest(body: Floater, hull: Hull, upright: Balance) -> float:
    """The depth of the hull's lowest point."""
    up = up_at(0.0, math.radians(upright.trim))
    return float(up @ body.cg - upright.height - (hull.triangles.reshape(-1, 3) @ up).min())


def end_drafts(body: Floater, hull: Hull, upright: Balance) -> tuple[float, float]:
    """As marks at the stern and the bow would read: along the hull's z, from the level of its keel."""
    up = up_at(0.0, math.radians(upright.trim))
    aft, fore = (up @ body.cg - upright.height - up[0] * hull.bounds[:, 0]) / up[2] - hull.bounds[0, 2]
    return float(aft), float(fore)


def longitudinal_gm(body: Floater, upright: Balance) -> float:
    trims = math.radians(upright.trim) + np.array([-_NUDGE, _NUDGE])
    arms = floated(body, up_at(0.0, trims))["cb"] - body.cg
    leads = arms[:, 0] * np.cos(trims) + arms[:, 2] * np.sin(trims)
    return float(leads[1] - leads[0]) / (2 * _NUDGE)


def freeboard(body: Floater, hull: Hull, rest: Rest) -> float | None:
    """The height of the deck's lower edge over the water, amidships. None with no deck, or a capsized one."""
    deck = _deck_amidships(hull)
    if not len(deck) or rest.tilt >= STEEPEST_LIST:
        return None
    edges = deck[[deck[:, 1].argmin(), deck[:, 1].argmax()]]
    up = up_at(math.radians(rest.heel), math.radians(rest.trim))
    return rest.height + float(((edges - body.cg) @ up).min())


def _deck_amidships(hull: Hull) -> Array:
    """The points of the midship section on faces that look upward, within 40°."""
    ahead = hull.triangles[:, :, 0] - hull.bounds[:, 0].mean()
    cut = (ahead.min(axis=1) <= 0) & (ahead.max(axis=1) > 0)
    faces, ahead = hull.triangles[cut], ahead[cut]
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    upward = normals[:, 2] > math.cos(math.radians(40)) * np.linalg.norm(normals, axis=1)
    next_corner, next_ahead = np.roll(faces, 1, axis=1), np.roll(ahead, 1, axis=1)
    crossing = upward[:, None] & ((ahead > 0) != (next_ahead > 0))
    shares = ahead[crossing] / (ahead - next_ahead)[crossing]
    return np.asarray(faces[crossing] + shares[:, None] * (next_corner - faces)[crossing])
