"""What the missile's guidance sees and does: its lines of sight, its field of view, and an orbit."""

import math

import numpy as np

from kinelab.app.views import aids
from kinelab.app.views.shapes import (
    VERMILION,
    WHITE,
    YELLOW,
    Banner,
    Colour,
    Legend,
    Marker,
    Ribbon,
    Shape,
    colour,
    faded,
)
from kinelab.app.views.view import POSITION, TARGET, Moment
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenes.missile.chaser import BLIND, FLYING_OUT, ORBITING

FLY_OUT_KEY = "o"
ENDINGS = {"hit": "Hit", "ground": "Reached the ground", "self_destruct": "Self-destructed"}
_SIGHT, _FIELD = colour("#fff3b0"), YELLOW
_SIGHT_SECONDS, _SIGHT_LINES = 0.5, 16  # between two lines, and how many are kept
_TRAPPED = 90.0  # degrees of `orbited`, short of which the target may only be crossing the turn


def sight_lines(moment: Moment) -> list[Shape]:
    """On a collision course they stay parallel. Those of the flight's last seconds outlast it."""
    ending = next((event.tick for event in moment.events if event.name in ENDINGS), None)
    step, now = round(_SIGHT_SECONDS * TICKS_PER_SECOND), moment.history.ticks - 1
    ticks = range(0, (now if ending is None else min(ending, now)) + 1, step)[-_SIGHT_LINES:]
    shapes: list[Shape] = [Legend(f"Lines of sight, every {_SIGHT_SECONDS:g} s", _SIGHT)]
    if ticks:
        rows = moment.history.recent([*POSITION, *TARGET], now + 1 - ticks[0]).T[::step][: len(ticks)]
        shapes += [Ribbon(row.reshape(2, 3), faded(_SIGHT, 0.55), pixels=1.2) for row in rows]
    if ending is None:
        shapes.append(Ribbon(np.array([moment.point(), moment.point(TARGET)]), _SIGHT, pixels=2.0))
    return shapes


def field_of_view(moment: Moment) -> list[Shape]:
    degrees = moment.values["field_of_view"]
    if degrees >= 360 or moment.values["guidance"] == "off" or not moment.now["powered"]:
        return []
    tint = VERMILION if moment.now["mode"] == BLIND else _FIELD
    reach = min(max(moment.now["distance"], 20.0), 500.0)
    rim = aids.rim(moment.point(), moment.rotation(), math.radians(degrees / 2), reach)
    return [
        aids.cone(moment.point(), rim, tint),
        Ribbon(rim, tint, pixels=1.8),
        Legend(f"Field of view, {degrees:g}°", tint),
    ]


def verdict(moment: Moment) -> list[Shape]:
    """Why a missile that is still flying is not closing on its target."""
    now, values = moment.now, moment.values
    if now["mode"] == BLIND:
        sees = f"it sees {values['field_of_view'] / 2:g}°"
        return [Banner(f"Blind: the target is {now['angle']:.0f}° off the nose, and {sees}", VERMILION)]
    if now["mode"] == FLYING_OUT:
        return [Banner("Flying out, to come back with room to turn", YELLOW)]
    turn = math.hypot(now["steering_right"], now["steering_up"])
    if now["orbited"] < _TRAPPED or not turn:
        return []
    radius, orbiting = now["speed"] ** 2 / turn, now["orbited"] >= math.degrees(ORBITING)
    size = aids.distance_text(radius)
    limit = "Max steering" if turn > 0.99 * values["max_steering"] else "Its guidance"
    lines = [f"{'Orbiting' if orbiting else 'Circling'}: the target is inside its turning circle"]
    lines.append(f"{limit} turns it no tighter than a radius of {size} at {now['speed']:.0f} m/s")
    lines += [] if values["fly_out"] else [f"{FLY_OUT_KEY.upper()}: fly out and come back"]
    return [
        Banner("\n".join(lines), VERMILION if orbiting else YELLOW),
        Ribbon(_turning_circle(moment, radius / turn), WHITE, pixels=1.6),
        Legend("Turning circle", WHITE),
    ]


def _turning_circle(moment: Moment, metres_per_steering: float) -> Array:
    nose, left, up = moment.rotation().T
    inward = (moment.now["steering_up"] * up - moment.now["steering_right"] * left) * metres_per_steering
    return np.asarray(moment.point() + inward + aids.CIRCLE @ [inward, nose * np.linalg.norm(inward)])


def pin_marks(moment: Moment, name: str, tint: Colour, shown: Moment) -> list[Shape]:
    """Its trail, its name, how it ended, and its own target where that has parted from the one on show."""
    ending = next((event for event in moment.events if event.name in ENDINGS), None)
    shapes = aids.cased(moment.past(POSITION, 30.0, 250)[1], tint, 3.0)
    if ending:
        label = f"{name}\n{ENDINGS[ending.name]} at {ending.time:.2f} s"
        return [*shapes, Marker(moment.point(), label, tint, "cross")]
    shapes.append(Marker(moment.point(), name, tint, "dot"))
    if math.dist(moment.point(TARGET), shown.point(TARGET)) > 1:
        shapes.append(Marker(moment.point(TARGET), "", tint, "diamond"))
    return shapes
