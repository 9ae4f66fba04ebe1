"""The missile, its trail and its target, over open country."""

import math

import numpy as np

from kinelab.app.views import aids, courses, effects, guidance
from kinelab.app.views.chase_laws import missile_law
from kinelab.app.views.modelling import axes_along
from kinelab.app.views.models.aircraft import DRONE_LENGTH, MISSILE_LENGTH, drone, missile
from kinelab.app.views.shapes import (
    ORANGE,
    SKY,
    WHITE,
    YELLOW,
    Arrow,
    Banner,
    Legend,
    Marker,
    Ribbon,
    Shape,
    Solid,
    World,
    colour,
    faded,
)
from kinelab.app.views.view import (
    POSITION,
    TARGET,
    Aim,
    Control,
    Framing,
    Moment,
    Offer,
    Overlay,
    Page,
    View,
    Viewpoint,
)
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenes.missile.target import route_of
from kinelab.physics.spec.channels import Event
from kinelab.physics.spec.params import Values

_TRAIL_SECONDS = 90.0
_TARGET_PATH, _STEERING = colour("#ff5545"), colour("#7dffd9")
_WIDE_SIZE = 0.065  # in the wide view a vehicle's length is enlarged to this share of its distance


def _framing(moment: Moment) -> Framing:
    place, target, launch = moment.point(), moment.point(TARGET), np.array([0, 0, moment.values["height"]])
    nose = moment.smoothed(["r_xx", "r_yx"], 0.6)
    # A target that has been missed and left behind gives up its place in the wide view.
    interest = 1 / (1 + (max(moment.now["distance"] - moment.now["miss_distance"], 0) / 2500) ** 4)
    ending = _ending(moment)
    if ending and ending.name != "hit":
        interest *= math.exp(-((moment.time - ending.time) ** 2))
    # Room is left for where the two will meet.
    lead = min(moment.now["distance"] / moment.values["max_speed"], 6.0) * moment.now["flying"]
    ahead = target + lead * moment.point(["target_vx", "target_vy", "target_vz"])
    together = np.array([place, launch, *(place + interest * (other - place) for other in (target, ahead))])
    together = np.vstack([together, moment.past(POSITION, _TRAIL_SECONDS, 450)[1]])
    radius, course = 5.0 if moment.now["flying"] else 60.0, math.radians(90 - moment.values["launch_heading"])
    framing = Framing(place, radius, math.atan2(nose[1], nose[0]), together, course=course)
    return courses.framed(framing, moment, route_of(moment.values), max(radius, 12.0))


def _ending(moment: Moment) -> Event | None:
    return next((event for event in moment.events if event.name in guidance.ENDINGS), None)


def _enlargement(moment: Moment, place: Array, length: float, viewpoint: Viewpoint) -> float:
    return aids.enlargement(moment, place, length, _WIDE_SIZE, viewpoint) if viewpoint.wide else 1.0


def _body(moment: Moment, viewpoint: Viewpoint) -> Solid:
    place = moment.point()
    size = _enlargement(moment, place, MISSILE_LENGTH, viewpoint)
    return Solid(missile(), place, moment.rotation() * size, role="vehicle")


def _target(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    place, length = moment.point(TARGET), DRONE_LENGTH
    ages, points = moment.past(TARGET, 20.0, 80)
    shapes: list[Shape] = [effects.trail(ages, points, _TARGET_PATH, 20.0, 0.5)]
    if not moment.last("hit"):
        course = moment.point(["target_vx", "target_vy", "target_vz"])
        axes = axes_along(course if course.any() else np.array([1.0, 0, 0]))
        size = _enlargement(moment, place, length, viewpoint)
        label = f"Target, {aids.distance_text(moment.now['distance'])}"
        far = aids.too_far_to_see(place, length * size, viewpoint.eye)
        shapes += [
            Solid(drone(), place, axes * size, role="target"),
            Marker(place, label, WHITE, "diamond" if far else "none", True),
        ]
    return shapes


def _shapes(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    now, body = moment.now, _body(moment, viewpoint)
    place, (nose, left, up) = body.position, body.axes.T
    size = math.hypot(*nose)
    seconds = min(_TRAIL_SECONDS, 10 * 2 ** math.ceil(math.log2(max(moment.time / 10, 1))))
    ages, rows = moment.past([*POSITION, "powered"], seconds, 500)
    tints = np.where(rows[:, 3:] > 0.5, ORANGE, SKY)
    shapes: list[Shape] = [
        Legend("Powered flight", ORANGE),
        Legend("Free fall", SKY),
        *_target(moment, viewpoint),
        *courses.route_shapes(moment.values, route_of(moment.values), _TARGET_PATH),
    ]
    if "sight" in viewpoint.overlays and moment.values["guidance"] != "off":
        shapes += guidance.sight_lines(moment)
    if "field" in viewpoint.overlays:
        shapes += guidance.field_of_view(moment)
    shapes.append(effects.trail(ages, rows[:, :3], tints, _TRAIL_SECONDS, max(0.2, 0.12 * size)))
    if "ground_track" in viewpoint.overlays:
        shapes.append(Ribbon(rows[:, :3] * (1, 1, 0), (0.05, 0.07, 0.05, 0.45), pixels=2.0))
        shapes.append(
            Ribbon(np.array([place, place * (1, 1, 0)]), faded(WHITE, 0.6), pixels=1.2, dashed=True)
        )
    if size > 1:
        shapes += [
            Legend("Vehicles are drawn enlarged"),
            Marker(np.array([0, 0, moment.values["height"]]), "Launch"),
        ]

    ending = _ending(moment)
    if ending:
        shapes += effects.burst(place, max(14.0, 3.2 * size), moment.time - ending.time)
        name = guidance.ENDINGS[ending.name]
        verdict = f"{name} at {ending.time:.2f} s, {aids.distance_text(now['miss_distance'])}"
        shapes.append(Banner(f"{verdict} from the target{'' if ending.name == 'hit' else ' at best'}"))
        shapes.append(Marker(place, name, WHITE, "none", at_edge=True))
    else:
        shapes += [body, *guidance.verdict(moment)]
        if now["powered"]:
            reach = size * (1.0 + 3.2 * moment.values["thrust"])
            shapes += effects.flame(place - 2.05 * nose, -nose / size, reach, moment.time)
        hunting = courses.is_flown(moment.values) and not viewpoint.wide
        if hunting or aids.too_far_to_see(place, MISSILE_LENGTH * size, viewpoint.eye):
            shapes.append(Marker(place, "Missile", ORANGE, "diamond", at_edge=True))
        steering = math.hypot(now["steering_right"], now["steering_up"])
        if "steering" in viewpoint.overlays and steering > 1:
            tip = place + (now["steering_up"] * up - now["steering_right"] * left) / 25
            shapes += [
                Arrow(place, tip, _STEERING),
                Legend(f"Steering {steering:.0f} m/s²", _STEERING, "arrow"),
            ]

    burnout = moment.last("burnout")
    if burnout and "burnout" in viewpoint.overlays and moment.time - burnout.time < _TRAIL_SECONDS:
        since = moment.history.recent(
            list(POSITION), moment.history.ticks - round(burnout.time * TICKS_PER_SECOND)
        )
        if since.size:
            shapes.append(Marker(since[:, 0], f"Burnout, {burnout.time:.1f} s", YELLOW))
    passed = now["distance"] > now["miss_distance"] + 1 and not moment.last("hit")
    if passed and "closest" in viewpoint.overlays:
        label = f"Closest, {aids.distance_text(now['miss_distance'])}"
        shapes.append(Marker(moment.vector("closest"), label, WHITE, "cross"))
    return shapes


def _foresee(moment: Moment, end: Moment) -> list[Shape]:
    """A miss is no event, so it is marked here. A hit has its own mark."""
    miss = end.now["miss_distance"]
    if end.last("hit") or miss >= moment.now["miss_distance"]:
        return []
    if end.now["flying"] and end.now["distance"] <= miss + 1e-6:
        return [Marker(end.point(), f"Still closing, {aids.distance_text(miss)}", WHITE, "ring")]
    times, misses = end.history.recent(["time", "miss_distance"], end.history.ticks)
    seconds = max(times[misses.argmin()] - moment.time, 0.0)
    label = f"Misses by {aids.distance_text(miss)} in {seconds:.1f} s"
    return [Marker(end.vector("closest"), label, WHITE, "cross", at_edge=True)]


def _first_params(values: Values) -> str:
    by_hand = "steer_right steer_up" * (values["guidance"] == "off")
    return f"thrust max_speed guidance navigation_gain max_steering {by_hand}"


_RACE = Page(
    "left",
    "Race",
    "kinelab.app.ui.workbenches.race:draw_race",
    "Compare the guidance laws against one target.",
    (Offer("Race the three laws", "Pins the other two guidance laws, and plays from the start."),),
)
VIEW = View(
    world=lambda values: World("country"),
    framing=_framing,
    shapes=_shapes,
    body=_body,
    target_track=lambda moment, table: table(TARGET),
    target_colour=_TARGET_PATH,
    foresee=_foresee,
    roles=("vehicle", "target"),
    law=missile_law,
    tacview_types={"vehicle": "Weapon+Missile"},
    aim=Aim("wide", azimuth=-28, elevation=12),
    cameras=("wide", "orbit", "chase", "fixed"),
    plots=(("z",), ("distance",), ("steering_right", "steering_up")),
    map=("max_speed", "max_steering", "miss_distance"),
    overlays=(
        Overlay("sight", "Lines of sight"),
        Overlay("field", "Field of view"),
        Overlay("steering", "Steering"),
        Overlay("burnout", "Burnout point"),
        Overlay("closest", "Closest approach"),
        Overlay("ground_track", "Ground track"),
    ),
    controls=(
        Control("steer_right", "Steer left, right", ("a", "d"), "leftx"),
        Control("steer_up", "Steer down, up", ("s", "w"), "-lefty"),
    ),
    other_controls=courses.controls,
    actions={"self_destruct": "x", "fly_out": guidance.FLY_OUT_KEY},
    pages=(courses.PAGE, _RACE),
    first_params=_first_params,
    invitation="Try it: lower Max steering until the missile misses.",
    pin_marks=guidance.pin_marks,
    places="waypoints",
)
