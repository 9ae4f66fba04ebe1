"""What both flying scenes draw of a target whose course is the user's own, and the keys that fly it."""

import math

import numpy as np

from kinelab.app.views import aids
from kinelab.app.views.shapes import BLACK, Colour, Legend, Marker, Ribbon, Shape, faded
from kinelab.app.views.view import TARGET, Control, Framing, Moment, Page
from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.courses import Route
from kinelab.physics.spec.params import Values

PAGE = Page(
    "left",
    "Target",
    "kinelab.app.ui.workbenches.target:draw_target",
    "The target's course: waypoints to drag, a CSV track, or the keys.",
    sets=("Target",),
)
_CONTROLS = (
    Control("target_stick_yaw", "Target left, right", ("a", "d"), "leftx"),
    Control("target_stick_pitch", "Target down, up", ("s", "w"), "-lefty"),
    Control("target_throttle", "Target slower, faster", ("q", "e"), "-righty"),
)
_MOST_POINTS = 600
_MOST_NUMBERED = 20  # more labels would crowd out the others


def is_flown(values: Values) -> bool:
    return bool(values["target_path"] == "keys")


def controls(values: Values) -> tuple[Control, ...]:
    return _CONTROLS if is_flown(values) else ()


def line_of(route: Route, points: int = _MOST_POINTS) -> Array:
    """Its places, thinned out; none if there is no route."""
    places = route.knots[:, 1:4]
    return np.vstack([places[:: len(places) // points + 1], places[-1:]])


def framed(framing: Framing, moment: Moment, route: Route, radius: float) -> Framing:
    """The wide cameras take in all the waypoints, and the near ones follow a target that the user flies."""
    if moment.values["target_path"] == "waypoints" and framing.together is not None:
        return framing._replace(together=np.vstack([framing.together, line_of(route, 60)]))
    if is_flown(moment.values):
        east, north = moment.smoothed(["target_vx", "target_vy"], 1.0)
        return framing._replace(focus=moment.point(TARGET), radius=radius, heading=math.atan2(north, east))
    return framing


def route_shapes(values: Values, route: Route, tint: Colour) -> list[Shape]:
    if not len(route.knots):
        return []
    line, is_track = line_of(route), values["target_path"] == "track"
    shapes = aids.cased(line, tint, 1.6)
    shapes.append(Legend("The target's track" if is_track else "The target's route", tint))
    if not is_track:
        places = np.array(values["waypoints"])
        shapes.append(Ribbon(line * (1, 1, 0), faded(BLACK, 0.3), pixels=1.6))
        for number, place in enumerate(places, start=1):
            shapes.append(Ribbon(np.array([place, place * (1, 1, 0)]), faded(BLACK, 0.4), pixels=1.2))
            shapes.append(Marker(place, str(number) if len(places) <= _MOST_NUMBERED else "", tint, "ring"))
    return shapes
