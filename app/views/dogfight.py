"""Two jets, their trails, and the cones within which the chase holds."""

import math

import numpy as np

from kinelab.app.views import aids, courses, effects
from kinelab.app.views.chase_laws import dogfight_law
from kinelab.app.views.modelling import axes_along, turn
from kinelab.app.views.models.aircraft import JET_LENGTH, jet
from kinelab.app.views.shapes import (
    GREEN,
    ORANGE,
    SKY,
    VERMILION,
    WHITE,
    YELLOW,
    Banner,
    Legend,
    Marker,
    Ribbon,
    Shape,
    Solid,
    World,
    colour,
)
from kinelab.app.views.view import POSITION, TARGET, Aim, Control, Framing, Moment, Overlay, View, Viewpoint
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenes.dogfight import DISENGAGED, NEAR, settling_distance
from kinelab.physics.scenes.dogfight.model import route_of

_CHASER, _TARGET = colour("#2b7fd0"), colour("#f08a12")
_ANGLES = colour("#7dffd9")
_TRAIL_SECONDS = 14.0
_CHASE_FIELD = 80.0  # degrees: room for a ring of 45°
_WIDE_SIZE = 0.09  # in the wide view a jet's length is enlarged to this share of its distance
_TARGET_SIZES = {"chase": 0.2, "cockpit": 0.2}  # the same, for the target under a wide lens
_REASONS = {"far_threshold": "past the far threshold", "max_distance": "too far", "pilot": "let go"}


def _framing(moment: Moment) -> Framing:
    place, rotation = moment.point(), moment.rotation()
    nose = moment.smoothed(["r_xx", "r_yx"], 1.0)
    framing = Framing(
        place + 6 * rotation[:, 0],
        17.0,
        math.atan2(nose[1], nose[0]),
        together=np.array([place, moment.point(TARGET)]),
        cockpit=(place, rotation),
        course=math.pi / 2,
        chase_field=_CHASE_FIELD,
    )
    return courses.framed(framing, moment, route_of(moment.values), 17.0)


def _banked(moment: Moment, axes: Array, rate: str) -> Array:
    """Into its turn. The bank is only drawn, on top of the model's own roll."""
    share = math.tanh(moment.smoothed([rate], 1.2)[0] / 16)
    return axes @ turn(0, math.radians(moment.values["drawn_bank"]) * share)


def _wide_size(moment: Moment) -> float:
    """A view of all the waypoints is from so far off that the two jets would otherwise overlap."""
    return _WIDE_SIZE / 3 if moment.values["target_path"] == "waypoints" else _WIDE_SIZE


def _body(moment: Moment, viewpoint: Viewpoint) -> Solid:
    place = moment.point()
    size = (
        aids.enlargement(moment, place, JET_LENGTH, _wide_size(moment), viewpoint) if viewpoint.wide else 1.0
    )
    return Solid(jet(_CHASER), place, _banked(moment, moment.rotation(), "yaw_rate") * size, role="vehicle")


def _target(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    now, place, course = (
        moment.now,
        moment.point(TARGET),
        moment.point(["target_vx", "target_vy", "target_vz"]),
    )
    axes = _banked(moment, axes_along(course if course.any() else np.array([0, 1.0, 0])), "target_yaw_rate")
    share = _TARGET_SIZES.get(viewpoint.camera, _wide_size(moment))
    size = aids.enlargement(moment, place, JET_LENGTH, share, viewpoint)
    label = f"Target, {aids.distance_text(now['distance'])}\n{now['angle']:.1f}° off the nose"
    shapes: list[Shape] = [
        Solid(jet(_TARGET), place, axes * size, role="target"),
        Marker(place, label, ORANGE, "none" if viewpoint.wide else "brackets", at_edge=True),
    ]
    if size > 1:
        shapes.append(
            Legend("The jets are drawn enlarged" if viewpoint.wide else "The target is drawn enlarged")
        )
    return shapes


def _thresholds(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    """Seen along the nose, both rings lie at the target's distance, so it crosses one as its angle does.

    From elsewhere they are cones, and the far one is kept short enough to fit in the picture.
    """
    apex, rotation, reach = moment.point(), moment.rotation(), max(moment.now["distance"], JET_LENGTH)
    along_nose = viewpoint.camera == "cockpit" or (
        viewpoint.camera == "chase" and not courses.is_flown(moment.values)
    )
    shapes: list[Shape] = []
    for name, tint, meaning in (("near", GREEN, "the stick steers"), ("far", YELLOW, "the chase holds")):
        degrees = moment.values[f"{name}_threshold"]
        angle = math.radians(degrees)
        if name == "far" and not along_nose:
            reach = 0.3 * reach if viewpoint.wide else 17.0
        rim = aids.rim(apex, rotation, angle, reach)
        shapes += aids.cased(rim, tint, 2.6)
        shapes.append(Legend(f"Within {degrees:g}°, {meaning}", tint))
        if along_nose:
            # On the side away from the target, whose own label is busy enough.
            side = rim[len(rim) // 2 if (moment.point(TARGET) - apex) @ rotation[:, 1] > 0 else 0]
            shapes.append(Marker(side, f"{degrees:g}°", tint, "none"))
        else:
            shapes.append(aids.cone(apex, rim, tint))
    return shapes


def _spring(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    """Seen from behind, coils would heap up over the target, so they keep to the near end."""
    start, target = moment.point() + 8 * moment.rotation()[:, 0], moment.point(TARGET)
    coiled, girth = (0.6, 0.008) if viewpoint.wide else (0.075, 0.003)
    end = start + coiled * (target - start)
    coil = aids.zigzag(start, end, girth * moment.now["distance"], WHITE, turns=12 if viewpoint.wide else 5)
    coil.points = np.vstack([coil.points, target if viewpoint.wide else (start + target) / 2])
    settles = settling_distance(moment.values)
    return [coil, Legend("Spring" + (f", settles at {settles:.0f} m" if settles else ""), WHITE, "coil")]


def _banner(moment: Moment) -> Banner:
    if moment.now["mode"] != DISENGAGED:
        near = moment.now["mode"] == NEAR
        return Banner(
            "Engaged: the stick steers" if near else "Engaged: the autopilot steers",
            GREEN if near else YELLOW,
        )
    lost = moment.last("disengage")
    now, values = moment.now, moment.values
    within = now["angle"] <= values["far_threshold"] and now["distance"] <= values["max_distance"]
    remedy = "G engages again" if within else "fly back and press G, or R to restart"
    return Banner(f"Disengaged{f', {_REASONS[lost.reason]}' if lost else ''}: {remedy}", VERMILION)


def _shapes(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    now, rotation = moment.now, moment.rotation()
    place, target = moment.point(), moment.point(TARGET)
    inside = viewpoint.camera == "cockpit"
    ages, rows = moment.past([*POSITION, *TARGET], _TRAIL_SECONDS, 200)
    shapes: list[Shape] = [_banner(moment), effects.trail(ages, rows[:, 3:], ORANGE, _TRAIL_SECONDS, 0.7)]
    shapes += _target(moment, viewpoint) + courses.route_shapes(
        moment.values, route_of(moment.values), ORANGE
    )
    if bank := moment.values["drawn_bank"]:
        shapes.append(Legend(f"A bank of up to {bank:g}° is only drawn"))
    if not inside:
        shapes += [_body(moment, viewpoint), effects.trail(ages, rows[:, :3], SKY, _TRAIL_SECONDS, 0.5)]
        lost = courses.is_flown(moment.values) or aids.too_far_to_see(place, JET_LENGTH, viewpoint.eye)
        if lost and not viewpoint.wide:
            shapes.append(Marker(place, "Chaser", SKY, "diamond", at_edge=True))
    if "cones" in viewpoint.overlays or inside:
        shapes += _thresholds(moment, viewpoint)
    if "spring" in viewpoint.overlays and not inside and now["mode"] != DISENGAGED:
        shapes += _spring(moment, viewpoint)
    if "angles" in viewpoint.overlays or inside:
        local = rotation.T @ (target - place)
        ahead, abeam = place + rotation[:, 0] * local[0], place + rotation[:, :2] @ local[:2]
        shapes.append(Ribbon(np.array([ahead, abeam]), _ANGLES, pixels=2.5, on_top=True))
        shapes.append(Ribbon(np.array([abeam, target]), _ANGLES, pixels=2.5, dashed=True, on_top=True))
        shapes.append(Marker(place + rotation[:, 0] * now["distance"], "", WHITE, "cross"))
        shapes.append(Legend(f"Yaw {now['yaw_angle']:+.1f}°, pitch {now['pitch_angle']:+.1f}°", _ANGLES))
    return shapes


VIEW = View(
    world=lambda values: World("country"),
    framing=_framing,
    shapes=_shapes,
    body=_body,
    target_track=lambda moment, table: table(TARGET),
    target_colour=ORANGE,
    roles=("vehicle", "target"),
    law=dogfight_law,
    aim=Aim("chase", azimuth=178, elevation=13),
    cameras=("chase", "orbit", "wide", "fixed", "cockpit"),
    plots=(("distance",), ("angle",), ("speed",)),
    map=("stiffness", "damping", "overshoot"),
    overlays=(
        Overlay("cones", "Threshold cones"),
        Overlay("spring", "Spring"),
        Overlay("angles", "Axis angles", on=False),
    ),
    controls=(
        Control("stick_yaw", "Nose left, right", ("a", "d"), "rightx"),
        Control("stick_pitch", "Nose down, up", ("s", "w"), "lefty"),
        Control("stick_roll", "Roll left, right", ("q", "e"), "leftx"),
        Control("throttle", "Slower, faster", ("z", "x"), "-righty"),
    ),
    other_controls=courses.controls,
    actions={"engage": "g"},
    pages=(courses.PAGE,),
    invitation="Try it: drag Damping down until the chaser overshoots and breaks away.",
    places="waypoints",
)
