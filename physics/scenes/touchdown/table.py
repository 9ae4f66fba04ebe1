"""A vehicle's points as the parameters give them, and which of them it stands on."""

from functools import lru_cache
from itertools import product

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import Array, InputError, Point, Values, rows, stance
from kinelab.physics.scenes.touchdown.loading import loaded_cg, loaded_mass
from kinelab.physics.scenes.touchdown.params import FRONT_AXLE, HALF_TRACK, REAR_AXLE, TYRE_BOTTOM

# The source gives no body shape: these are the corners of a tub that tapers to its waist.
_CAR_BODY = [
    (x, side * half_width, z)
    for z, half_width, ends in ((-0.05, 0.62, (1.95, -1.72)), (0.95, 0.72, (0.62, -1.15)))
    for x in ends
    for side in (-1, 1)
]


def up_axis_of(values: Values) -> str:
    return str(values["up_axis"]) if values["vehicle"] == "custom" else "z"


def touchdown_points(values: Values) -> tuple[Point, ...]:
    """The vehicle's table before any scale is applied, in its own axes."""
    if values["vehicle"] == "custom":
        return tuple(values["points"])
    lowering, friction = values["lowering"], values["body_friction"]

    def body_point(x: float, y: float, z: float) -> Point:
        return Point((x, y, z), values["body_stiffness"], values["body_damping"], friction, friction)

    if values["vehicle"] == "cube":
        return tuple(body_point(x, y, z) for z, x, y in product((-lowering, 1.0), (0.5, -0.5), (-0.5, 0.5)))
    wheels = [
        Point(
            (x, y, TYRE_BOTTOM - lowering),
            values[f"{axle}_stiffness"],
            values[f"{axle}_damping"],
            values["tyre_grip"],
            values["rolling_resistance"],
        )
        for (axle, x), y in product((("front", FRONT_AXLE), ("rear", REAR_AXLE)), (-HALF_TRACK, HALF_TRACK))
    ]
    return (*wheels, *(body_point(*corner) for corner in _CAR_BODY))


def struts_of(values: Values) -> tuple[rows.Strut, ...]:
    """One for each point. A point without one has a plain leg, which stands upright with the vehicle."""
    plain = rows.Strut(axis=kit.as_vec(kit.STANCES[up_axis_of(values)][2]))
    given, count = tuple(values["struts"]), len(touchdown_points(values))
    if len(given) > count:
        raise InputError(f"there are {len(given)} struts for {count} points; give each point one at most")
    return given + (plain,) * (count - len(given))


def retracted(values: Values) -> Array:
    """For each point, whether it is stowed."""
    return np.array([values["gear_up"] and strut.retracts for strut in struts_of(values)], bool)


def firm_points(values: Values) -> Array:
    """For each point, whether it can bear weight: it is neither stowed nor a feeler."""
    stiffness = np.array([point.stiffness for point in touchdown_points(values)]) * ~retracted(values)
    return stance.firm(stiffness * values["stiffness_scale"], loaded_mass(values) * values["gravity"])


def places_of(values: Values) -> Array:
    """The points from the CG."""
    return np.asarray(np.array([point.position for point in touchdown_points(values)]) - loaded_cg(values))


def footing(values: Values) -> stance.Standing:
    """How it stands, by the shape of its firm points alone."""
    return _footing(places_of(values).tobytes(), up_axis_of(values), firm_points(values).tobytes())


@lru_cache(maxsize=8)
def _footing(places: bytes, up_axis: str, firm: bytes) -> stance.Standing:
    return stance.standing(np.frombuffer(places).reshape(-1, 3), up_axis, np.frombuffer(firm, bool))
