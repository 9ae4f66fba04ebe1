"""Two jets, their trails, and the cones within which the chase holds."""

import math

import numpy as np

from kinelab.app.views import aids, effects
from kinelab.app.views.modelling import axes_along, turn
from kinelab.app.views.models.aircraft import JET_LENGTH, jet
from kinelab.app.views.shapes import (
    GREEN,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    WHITE,
    YELLOW,
    Banner,
    Colour,
    Legend,
    Marker,
    Ribbon,
    Shape,
    Solid,
    Triangles,
    World,
    colour,
    faded,
)
from kinelab.app.views.view import POSITION, TARGET, Aim, Control, Framing, Moment, Overlay, View, Viewpoint
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenes.dogfight import DISENGAGED, NEAR, settling_distance

_CHASER, _TARGET = colour("#2b7fd0"), colour("#f08a12")
_TRAIL_SECONDS = 14.0
_WIDE_SIZE = 0.09  # in the wide view a jet's length is enlarged to this share of its distance
_REASONS = {"far_threshold": "past the far threshold", "max_distance": "too far", "pilot": "let go"}
_CIRCLE = np.linspace(0, 2 * math.pi, 49)


def _framing(moment: Moment) -> Framing:
    place, rotation = moment.point(), moment.rotation()
    nose = moment.smoothed(["r_xx", "r_yx"], 1.0)
    together = np.array([place, moment.point(TARGET)])
    return Framing(
        place + 6 * rotation[:, 0],
        17.0,
        math.atan2(nose[1], nose[0]),
        together,
        (place, rotation),
        course=math.pi / 2,
    )


def _posed(
    moment: Moment, viewpoint: Viewpoint, livery: Colour, place: Array, axes: Array, rate: str
) -> Solid:
    """A jet banked into its turn. The bank is only drawn: the model never rolls."""
    bank = 1.05 * math.tanh(moment.smoothed([rate], 1.2)[0] / 16)
    wanted = _WIDE_SIZE * float(np.linalg.norm(place - viewpoint.eye)) / JET_LENGTH
    return Solid(jet(livery), place, axes @ turn(0, bank) * (max(wanted, 1.0) if viewpoint.wide else 1.0))


def _body(moment: Moment, viewpoint: Viewpoint) -> Solid:
    return _posed(moment, viewpoint, _CHASER, moment.point(), moment.rotation(), "yaw_rate")


def _cone(
    apex: Array, rotation: Array, degrees: float, reach: float, tint: Colour, filled: bool
) -> list[Shape]:
    angle = math.radians(degrees)
    round_nose = np.outer(np.cos(_CIRCLE), rotation[:, 1]) + np.outer(np.sin(_CIRCLE), rotation[:, 2])
    rim = apex + reach * (math.cos(angle) * rotation[:, 0] + math.sin(angle) * round_nose)
    shapes: list[Shape] = [Ribbon(rim, faded(tint, 0.9), pixels=2.2)]
    if filled:
        corners = np.stack([np.broadcast_to(apex, (48, 3)), rim[:-1], rim[1:]], axis=1).reshape(-1, 3)
        shapes.append(Triangles(corners, effects.tinted(tint[:3], np.tile((0.02, 0.13, 0.13), 48))))
    return shapes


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
    now, values, rotation = moment.now, moment.values, moment.rotation()
    place, target = moment.point(), moment.point(TARGET)
    course = moment.point(["target_vx", "target_vy", "target_vz"])
    target_axes = axes_along(course if course.any() else np.array([0, 1.0, 0]))
    jets = [_posed(moment, viewpoint, _TARGET, target, target_axes, "target_yaw_rate")]
    inside = viewpoint.camera == "cockpit"
    ages, rows = moment.past([*POSITION, *TARGET], _TRAIL_SECONDS, 200)
    shapes: list[Shape] = [_banner(moment), effects.trail(ages, rows[:, 3:], ORANGE, _TRAIL_SECONDS, 0.7)]
    if not inside:
        jets.append(_body(moment, viewpoint))
        shapes.append(effects.trail(ages, rows[:, :3], SKY, _TRAIL_SECONDS, 0.5))
        if aids.too_far_to_see(place, JET_LENGTH, viewpoint.eye) and not viewpoint.wide:
            shapes.append(Marker(place, "Chaser", SKY, "diamond", at_edge=True))
    far = aids.too_far_to_see(target, JET_LENGTH, viewpoint.eye) and not viewpoint.wide
    label = f"Target, {aids.distance_text(now['distance'])}"
    shapes += [*jets, Marker(target, label, ORANGE, "diamond" if far else "none", at_edge=True)]

    reach = min(now["distance"], values["max_distance"], 3000.0)
    if "cones" in viewpoint.overlays or inside:
        near_angle, far_angle = values["near_threshold"], values["far_threshold"]
        # From outside, the far cone is kept short, so that it fits in the picture round the plane.
        far_reach = reach if inside else 0.3 * reach if viewpoint.wide else 17.0
        shapes += _cone(place, rotation, near_angle, reach, GREEN, filled=not inside)
        shapes += _cone(place, rotation, far_angle, far_reach, YELLOW, filled=not inside)
        shapes += [
            Legend(f"Near threshold, {near_angle:g}°", GREEN),
            Legend(f"Far threshold, {far_angle:g}°", YELLOW),
        ]
    if "spring" in viewpoint.overlays and not inside and now["mode"] != DISENGAGED:
        shapes.append(
            aids.zigzag(place + 8 * rotation[:, 0], target, 0.004 * now["distance"], WHITE, turns=26)
        )
        settles = settling_distance(values)
        shapes.append(Legend("Spring" + (f", settles at {settles:.0f} m" if settles else ""), WHITE))
    if "angles" in viewpoint.overlays or inside:
        local = rotation.T @ (target - place)
        ahead, abeam = place + rotation[:, 0] * local[0], place + rotation[:, :2] @ local[:2]
        shapes.append(Ribbon(np.array([ahead, abeam]), PURPLE, pixels=2.5, on_top=True))
        shapes.append(Ribbon(np.array([abeam, target]), PURPLE, pixels=2.5, dashed=True, on_top=True))
        shapes.append(Marker(place + rotation[:, 0] * reach, "", WHITE, "cross"))
        shapes.append(Legend(f"Yaw {now['yaw_angle']:+.1f}°, pitch {now['pitch_angle']:+.1f}°", PURPLE))
    return shapes


VIEW = View(
    world=lambda values: World("country"),
    framing=_framing,
    shapes=_shapes,
    body=_body,
    aim=Aim("chase", azimuth=178, elevation=12),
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
    actions={"engage": "g"},
)
