"""The tuning rule: share out the weight, give each support k = load / travel, and lower it by that travel."""

import math
from typing import Any

import numpy as np

from kinelab.physics.analysis.gear import footprint_of, lowest_of_mesh, standing_of
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.stance import STANCES, release_height, support_margin
from kinelab.physics.errors import InputError
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.touchdown.params import PARAMS
from kinelab.physics.scenes.touchdown.vehicle import loaded_mass, touchdown_points
from kinelab.physics.spec.params import Values, number_within
from kinelab.physics.spec.points import Point

TRAVEL_LIMITS, RATIO_LIMITS = (1e-5, 100.0), (0.0, 100.0)
USUAL_RATIO = 0.5
_DIGITS = 9  # few enough to read in an exported table
_MEANT_LEVEL = math.radians(5)  # supports that lean more are a tail-dragger's, and keep their lean


def as_table(values: Values, points: tuple[Point, ...] | None = None) -> dict[str, Any]:
    """The changes that make any vehicle a custom one, with its own points or with others."""
    changes: dict[str, Any] = {
        "vehicle": "custom",
        "points": touchdown_points(values) if points is None else points,
    }
    if values["vehicle"] != "custom":
        changes |= {"lowered": values["lowering"], "up_axis": "z", "mesh_file": ""}
    return changes


def tune(values: Values, travel: float, damping_ratio: float = USUAL_RATIO) -> dict[str, Any]:
    """The changes that tune a vehicle. The ratio is the true one, of the whole body in heave."""
    values = PARAMS.completed(values)
    travel = number_within("travel", travel, TRAVEL_LIMITS, "m")
    damping_ratio = number_within("damping ratio", damping_ratio, RATIO_LIMITS)
    if values["gravity"] == 0:
        raise InputError("with no gravity there is no weight to tune for; set the gravity")
    table, stand = touchdown_points(values), standing_of(values)
    level = STANCES[stand.up_axis][2]
    if stand.up @ level > math.cos(_MEANT_LEVEL):
        stand = stand._replace(up=level)
    positions = np.array([point.position for point in table])
    places = positions - values["cg_offset"]
    stiffness = _shares(footprint_of(places, stand)) * loaded_mass(values) * values["gravity"] / travel
    # Damping in proportion to stiffness keeps heave a mode of its own, at ω² = g / travel.
    damping = 2 * damping_ratio * stiffness / math.sqrt(values["gravity"] / travel)
    unscaled = {"stiffness_scale": 1.0, "damping_scale": 1.0}
    if values["vehicle"] == "car" and stand.supports.tolist() == [0, 1, 2, 3] and not values["cg_offset"][1]:
        springs = {"front_stiffness": stiffness[0], "rear_stiffness": stiffness[2]}
        springs |= {"front_damping": damping[0], "rear_damping": damping[2]}
        springs |= {
            f"body_{name}": values[f"body_{name}"] * values[f"{name}_scale"]
            for name in ("stiffness", "damping")
        }
        return {
            **unscaled,
            **{name: significant(value, _DIGITS) for name, value in springs.items()},
            "lowering": travel,
        }

    heights, ground = places[stand.supports] @ stand.up, lowest_of_mesh(values, stand.up)
    ground = float(heights.min()) + values["lowered"] if ground is None else ground
    positions[stand.supports] += np.outer(ground - travel - heights, stand.up)
    points = [
        point._replace(
            stiffness=point.stiffness * values["stiffness_scale"],
            damping=point.damping * values["damping_scale"],
        )
        for point in table
    ]
    for number, k, c in zip(stand.supports, stiffness, damping, strict=True):
        place = tuple((positions[number].round(9) + 0.0).tolist())
        points[number] = points[number]._replace(
            position=place, stiffness=significant(k, _DIGITS), damping=significant(c, _DIGITS)
        )
    height = release_height(positions - values["cg_offset"], stand.up_axis)
    return {**as_table(values, tuple(points)), **unscaled, "lowered": travel, "height": height}


def _shares(footprint: Array) -> Array:
    """Each support's share of the weight. Three have one answer; more get the most even that balances.

    That is the share of greatest entropy, ∝ exp(λ·place), which is the lever rule on a rectangle and never
    asks a support to pull. Newton's method finds λ.
    """
    if len(footprint) < 3 or support_margin(footprint) <= 1e-9 * np.abs(footprint).max():
        raise InputError(
            "the CG is outside the supports, so no springs can hold it level; move or add a point"
        )
    places, lean = footprint / np.abs(footprint).max(axis=0), np.zeros(2)
    for _ in range(200):
        weights = np.exp(places @ lean - (places @ lean).max())
        shares = weights / weights.sum()
        centre = shares @ places
        if np.abs(centre).max() < 1e-14:
            break
        step = np.linalg.solve((places - centre).T * shares @ (places - centre), centre)
        lean -= step / max(1.0, float(np.abs(places @ step).max()))
    return np.asarray(shares)
