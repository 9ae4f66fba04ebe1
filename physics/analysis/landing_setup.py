"""What a landing test is given, and the touchdown scene's start that makes it so."""

import math
from typing import Any

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.stance import STANCES
from kinelab.physics.core.vectors import X_AXIS, Y_AXIS, Z_AXIS, Vec, rotation_about
from kinelab.physics.errors import InputError
from kinelab.physics.scenes.touchdown.table import firm_points, places_of, up_axis_of
from kinelab.physics.spec.declare import number
from kinelab.physics.spec.params import Group, Params, Values
from kinelab.physics.spec.units import DEGREES

_AS_GIVEN = ("slope", "lift", "lift_time", "brake")
_GAP = 1e-9  # m left under the lowest point, so that rounding never starts it in the ground


# fmt: off
class _Approach(Group):
    sink_rate = number(1, "How fast the height over the ground falls at the first touch.",
        unit="m/s", limits=(0, 1000), slider=(0, 8), main=True)
    speed = number(0, "Forward speed, measured level.",
        unit="m/s", limits=(-1000, 1000), slider=(0, 100), main=True)
    pitch = number(0, "Nose above the horizon.", unit=DEGREES, limits=(-60, 60), slider=(-10, 20), main=True)
    roll = number(0, "Right side down.", unit=DEGREES, limits=(-60, 60), slider=(-15, 15))
    lift = number(0, "The share of the weight that wings or engines hold.",
        limits=(0, 1), slider=(0, 1), main=True)
    lift_time = number(1, "How long that lasts. It then fades to nothing in as long again.",
        unit="s", limits=(0.01, 1e6), slider=(0.1, 30), log=True)
    slope = number(0, "The ground's steepest slope.", unit=DEGREES, limits=(-45, 45), slider=(0, 30))
    uphill = number(0, "Which way the ground rises: 0 ahead, 90 to the right, 180 behind.",
        unit=DEGREES, limits=(-360, 360), slider=(-180, 180))
    brake = number(1, "How hard the wheels are braked, from the first touch.", limits=(0, 1), slider=(0, 1))


class _Limits(Group):
    max_g = number(4, "The most that it may feel; 0 for no limit.", unit="g", limits=(0, 1e6), slider=(0, 15))
    max_travel = number(0, "The most that a leg may travel; 0 for no limit.",
        unit="m", limits=(0, 1e4), slider=(0, 1))
    max_load = number(0, "The most that a leg may bear; 0 for no limit.",
        unit="N", limits=(0, 1e15), slider=(0, 1e5))
# fmt: on


class _Wishes(_Approach, _Limits):
    pass


WISHES = Params(_Wishes)


def split_wishes(wishes: Values) -> tuple[dict[str, float], dict[str, float]]:
    """The whole approach and all the limits, checked."""
    given = WISHES.completed(wishes)
    limits = {param.name: given.pop(param.name) for param in WISHES if param.group == "Limits"}
    return given, limits


def landing_changes(values: Values, approach: Values) -> dict[str, Any]:
    """The start at which the lowest point that bears weight just meets smooth ground.

    The scene's ground always rises toward +x, so the vehicle is turned instead.
    """
    heading = _turn(Z_AXIS, approach["uphill"])
    attitude = heading @ _turn(Y_AXIS, -approach["pitch"]) @ _turn(X_AXIS, approach["roll"])
    lean = _turn(Y_AXIS, approach["slope"]) @ attitude
    velocity = approach["speed"] * heading[:, 0]
    velocity[2] = velocity[0] * math.tan(math.radians(approach["slope"])) - approach["sink_rate"]
    lowest = float((places_of(values)[firm_points(values)] @ (lean @ STANCES[up_axis_of(values)])[2]).min())
    if values["contact_law"] == "orbiter" and 0 < 2 * values["vessel_size"] < -lowest:
        raise InputError(
            f"Orbiter sees no contact above twice the vessel's Size, {2 * values['vessel_size']:g} m, and "
            f"this landing begins at {-lowest:.3g} m; give the vessel a larger Size"
        )
    return {
        "height": _GAP - lowest,
        **dict(zip(("yaw", "pitch", "roll"), _angles(lean), strict=True)),
        "velocity": tuple((velocity + 0.0).tolist()),
        "spin": (0.0, 0.0, 0.0),
        **{name: approach[name] for name in _AS_GIVEN},
        **dict.fromkeys(("throttle", "steer", "brake_left", "brake_right", "bump_height"), 0.0),
        **{"road": "ridges", "start": "drop", "cruise_speed": 0.0},
        "pull": False,
        "fine_steps": True,
    }


def approach_of(values: Values) -> dict[str, float]:
    """The approach that a run's start amounts to: the inverse of `landing_changes`."""
    slope = math.radians(values["slope"])
    lean = _turn(Y_AXIS, -values["slope"]) @ _turn(Z_AXIS, -values["yaw"])
    yaw, pitch, roll = _angles(lean @ _turn(Y_AXIS, -values["pitch"]) @ _turn(X_AXIS, values["roll"]))
    east, north, up = values["velocity"]
    found = {
        "sink_rate": east * math.tan(slope) - up,
        "speed": east * math.cos(math.radians(yaw)) - north * math.sin(math.radians(yaw)),
        "pitch": pitch,
        "roll": roll,
        "uphill": -yaw,
    }
    return {name: round(value, 9) + 0.0 for name, value in found.items()} | {
        name: values[name] for name in _AS_GIVEN
    }


def keeping_landing(values: Values, changes: Values) -> Values:
    """While a landing is set up, a changed vehicle must still meet the ground at its rate."""
    if not values["fine_steps"]:
        return changes
    return {**changes, "height": landing_changes({**values, **changes}, approach_of(values))["height"]}


def _turn(axis: Vec, degrees: float) -> Array:
    return np.array(rotation_about(axis, math.radians(degrees)))


def _angles(rotation: Array) -> tuple[float, float, float]:
    """In degrees: the nose to the right, the nose up, and the right side down."""
    return (
        0.0 - math.degrees(math.atan2(rotation[1, 0], rotation[0, 0])),
        math.degrees(math.asin(np.clip(rotation[2, 0], -1, 1))),
        math.degrees(math.atan2(rotation[2, 1], rotation[2, 2])),
    )
