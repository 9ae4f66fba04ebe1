"""What a landing test is given, and the touchdown scene's start that makes it so."""

import math
from typing import Any

import numpy as np

from kinelab.physics.core.stance import STANCES
from kinelab.physics.core.vectors import X_AXIS, Y_AXIS, Z_AXIS, Vec, rotation_about
from kinelab.physics.errors import InputError
from kinelab.physics.scenes.touchdown.table import firm_points, places_of, up_axis_of
from kinelab.physics.spec.declare import number
from kinelab.physics.spec.params import Group, Params, Values
from kinelab.physics.spec.units import DEGREES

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

    def turn(axis: Vec, name: str, sign: float) -> Any:
        return np.array(rotation_about(axis, sign * math.radians(approach[name])))

    heading = turn(Z_AXIS, "uphill", 1)
    to_ground = turn(Y_AXIS, "slope", 1)
    lean = to_ground @ heading @ turn(Y_AXIS, "pitch", -1) @ turn(X_AXIS, "roll", 1)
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
        "yaw": 0.0 - math.degrees(math.atan2(lean[1, 0], lean[0, 0])),
        "pitch": math.degrees(math.asin(np.clip(lean[2, 0], -1, 1))),
        "roll": math.degrees(math.atan2(lean[2, 1], lean[2, 2])),
        "velocity": tuple((velocity + 0.0).tolist()),
        "spin": (0.0, 0.0, 0.0),
        **{name: approach[name] for name in ("slope", "lift", "lift_time", "brake")},
        **dict.fromkeys(("throttle", "steer", "brake_left", "brake_right", "bump_height"), 0.0),
        "pull": False,
        "fine_steps": True,
    }
