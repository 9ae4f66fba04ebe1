"""A plane chasing another on a spring.

After "Basic Dogfight Mode (3): Yaw/Pitch/Throttle Spring Theory", on the blog Memories of Melon Pan.
The plane moves along its nose; the autopilot works throttle, yaw and pitch, and never rolls. Each
departure from the source stands beside the line that makes it.
"""

import math
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import (
    TICK,
    Z_AXIS,
    Array,
    Clock,
    InputError,
    Matrix,
    Outcome,
    Readout,
    Trace,
    Triple,
    Values,
    Vec,
    add_scaled,
    apply_transposed,
    as_vec,
    clamp,
    common,
    dot,
    emit,
    law,
    mat,
    norm,
    put,
    put_mat,
    rotation_about,
    scale,
    steering,
    sub,
    transposed,
    unit,
    vec,
)

DISENGAGED, NEAR, STEERING = 0, 1, 2  # the `mode` channel
MODE_NAMES = ("disengaged", "stick steers", "autopilot steers")
_FEWEST_SUBSTEPS, _MOST_SUBSTEPS = 4, 20_000
_STEP_PER_RATE = 0.25  # the fastest of the springs' rates × the substep
_JINKS = 3  # sine waves in the evasive target's turn


class Damped(IntEnum):
    OWN_SPEED = 0
    CLOSING_SPEED = 1


class Course(IntEnum):
    STRAIGHT = 0
    CIRCLE = 1
    FIGURE_EIGHT = 2
    EVASIVE = 3


# fmt: off
class _ThrottleSpring(kit.Group, title="Throttle spring"):
    stiffness = kit.number(1, "Force for each metre beyond the follow distance.",
        unit="N/m", limits=(0, 1e12), slider=(0.02, 10), log=True, main=True)
    damping = kit.number(1.5, "Force against each m/s of the damped speed.",
        unit="N·s/m", limits=(0, 1e12), slider=(0, 6), main=True)
    follow_distance = kit.number(100, "The spring's rest length.",
        unit="m", limits=(0, 1e7), slider=(20, 600), main=True)
    damping_on = kit.choice(Damped.OWN_SPEED,
        "Damp the plane's speed, as the source does, or the closing speed.", main=True)
    mass = kit.number(1, "Only its ratio to stiffness and damping matters.",
        unit="kg", limits=(1e-3, 1e10), slider=(0.1, 10), log=True)
    min_speed = kit.number(40, "Slowest that the chaser flies.",
        unit="m/s", limits=(0, 1e5), slider=(0, 120))
    max_speed = kit.number(300, "Fastest that the chaser flies.",
        unit="m/s", limits=(0, 1e5), slider=(120, 600))


class _Turning(kit.Group):
    turn_gain = kit.number(2, "Rate of turn for each degree off the nose.",
        unit="1/s", limits=(0, 1e5), slider=(0, 8), main=True)
    near_threshold = kit.number(5, "Within this angle of the nose, the stick alone turns the plane.",
        unit=kit.DEGREES, limits=(0, 180), slider=(0, 30), main=True)
    far_threshold = kit.number(45, "Past this angle from the nose, the mode disengages.",
        unit=kit.DEGREES, limits=(0, 180), slider=(5, 120), main=True)
    max_distance = kit.number(2000, "Past this distance, the mode disengages.",
        unit="m", limits=(0, 1e9), slider=(200, 5000))
    max_turn_rate = kit.number(45, "Limit on each axis, and the rate at full stick.",
        unit=kit.DEGREES_PER_SECOND, limits=(0, 3600), slider=(2, 120))


class _Pilot(kit.Group):
    engage = kit.flag(True, "Setting it engages the mode again, or lets go of it.",
        momentary=True, main=True)
    stick_yaw = kit.number(0, "Nose to the right.", limits=(-1, 1), slider=(-1, 1))
    stick_pitch = kit.number(0, "Nose up.", limits=(-1, 1), slider=(-1, 1))
    stick_roll = kit.number(0, "Right wing down.", limits=(-1, 1), slider=(-1, 1))
    throttle = kit.number(0, "Speeds up or slows down, while disengaged.", limits=(-1, 1), slider=(-1, 1))
    max_roll_rate = kit.number(120, "Rate of roll at full stick.",
        unit=kit.DEGREES_PER_SECOND, limits=(0, 3600), slider=(10, 360))
    max_acceleration = kit.number(40, "Acceleration at full throttle.",
        unit="m/s²", limits=(0, 1e5), slider=(0, 100))


class _Target(kit.Group):
    target_path = kit.choice(Course.FIGURE_EIGHT, "The target's course.")
    target_speed = kit.number(120, "The target's speed, at which the chaser also starts.",
        unit="m/s", limits=(0, 1e5), slider=(40, 300))
    target_turn_rate = kit.number(14.324, "Its rate of turn to the right; it scales an evasive course.",
        unit=kit.DEGREES_PER_SECOND, limits=(-360, 360), slider=(-45, 45))
    seed = kit.integer(1, "Picks one evasive course.",
        limits=(0, 2**32), slider=(0, 100), when=("target_path", "evasive"))


class _Start(kit.Group, live=False):
    start_distance = kit.number(400, "How far behind the target the chaser starts.",
        unit="m", limits=(0, 1e7), slider=(20, 1500))
    height = kit.number(900, "Height at which both start, flying north.",
        unit="m", limits=(0, 1e7), slider=(200, 4000))
# fmt: on


class Settings(_ThrottleSpring, _Turning, _Pilot, _Target, _Start):
    pass


PARAMS = kit.Params(Settings)


class Row:
    position = common.POSITION
    speed = kit.channel("m/s", "Speed of the chaser")
    distance = kit.channel("m", "Distance to the target")
    angle = kit.channel("°", "Angle from the nose to the target")
    yaw_angle = kit.channel("°", "That angle in the plane's horizontal plane, to the right", wraps=True)
    pitch_angle = kit.channel("°", "That angle in the plane's vertical plane, upward", wraps=True)
    spring_force = kit.channel("N", "Force of the throttle spring")
    damper_force = kit.channel("N", "Force of its damper")
    closing_speed = kit.channel("m/s", "Rate at which the distance shrinks")
    mode = kit.channel(
        "", "0 disengaged, 1 within the near threshold, 2 steered by the autopilot", discrete=True
    )
    yaw_rate = kit.channel("°/s", "Rate of turn to the right")
    pitch_rate = kit.channel("°/s", "Rate of turn upward")
    rotation = common.ROTATION
    target = common.TARGET
    target_velocity = common.TARGET_VELOCITY
    target_yaw_rate = kit.channel("°/s", "The target's rate of turn to the right")


EVENTS = kit.Events()
_ENGAGE = EVENTS.add("engage", "The pilot engaged the mode again")
_LOST_ANGLE = EVENTS.add("disengage", "The target passed far_threshold", reason="far_threshold")
_LOST_DISTANCE = EVENTS.add("disengage", "The target passed max_distance", reason="max_distance")
_LET_GO = EVENTS.add("disengage", "The pilot let go", reason="pilot")


class Model(NamedTuple):
    settings: Settings
    substeps: int
    jink_rates: Vec  # rad/s
    jink_phases: Vec


class Plane(kit.Record):
    position: Triple
    rotation: Matrix
    speed: float
    target: Triple
    target_heading: float
    target_pitch: float
    target_yaw_rate: float
    target_turned: float
    engaged: bool
    switched: bool  # by the pilot, since the last tick


def build(values: Values) -> Model:
    settings = PARAMS.settings(values)
    if settings.min_speed > settings.max_speed:
        raise InputError(
            f"min_speed = {settings.min_speed:g} is above max_speed = {settings.max_speed:g}; lower it"
        )
    fastest = _MOST_SUBSTEPS * _STEP_PER_RATE / TICK
    for name, largest in (("stiffness", settings.mass * fastest**2), ("damping", settings.mass * fastest)):
        if values[name] > largest:
            raise InputError(
                f"{name} = {values[name]:g} is too stiff to simulate for a mass of {settings.mass:g} kg; "
                f"the largest value that works is {0.99 * largest:.3g}"
            )
    rate = max(math.sqrt(settings.stiffness / settings.mass), settings.damping / settings.mass)
    substeps = max(_FEWEST_SUBSTEPS, math.ceil(max(rate, settings.turn_gain) * TICK / _STEP_PER_RATE))
    # The bit generator's own stream is fixed across numpy's versions, so a seed keeps its course.
    draws = np.random.PCG64(values["seed"]).random_raw(2 * _JINKS) / 2.0**64
    rates, phases = 0.25 + 0.3 * (np.arange(_JINKS) + draws[:_JINKS]), 2 * math.pi * draws[_JINKS:]
    return Model(settings, substeps, as_vec(rates), as_vec(phases))


def start(model: Model) -> Plane:
    settings, plane = model.settings, kit.new_record(Plane)
    plane.position[:] = (0, 0, settings.height)
    plane.rotation[:] = np.rint(rotation_about(Z_AXIS, math.pi / 2)).ravel()  # nose to the north
    plane.speed = clamp(settings.target_speed, settings.min_speed, settings.max_speed)
    plane.target[:] = (0, settings.start_distance, settings.height)
    plane.engaged = settings.engage
    return plane


def adapt(change: kit.Change[Model], plane: Plane) -> None:
    if change.given.get("engage", plane.engaged) != plane.engaged:
        plane.engaged, plane.switched = change.given["engage"], True


class _Situation(NamedTuple):
    distance: float
    angle: float
    yaw_angle: float
    pitch_angle: float
    closing_speed: float
    spring: float
    damper: float
    mode: int
    yaw_rate: float
    pitch_rate: float


@law
def _target_velocity(settings: Settings, plane: Plane) -> Vec:
    return scale(steering.direction_of(plane.target_heading, plane.target_pitch), settings.target_speed)


@law
def _situation(settings: Settings, plane: Plane, target_velocity: Vec) -> _Situation:
    rotation = mat(plane.rotation)
    nose = transposed(rotation)[0]
    offset = sub(vec(plane.target), vec(plane.position))
    distance, toward = norm(offset), unit(offset, nose)
    angle, yaw_angle, pitch_angle = steering.bearing(apply_transposed(rotation, toward))
    closing = dot(sub(scale(nose, plane.speed), target_velocity), toward)
    mode, spring, damper = DISENGAGED, 0.0, 0.0
    limit = settings.max_turn_rate
    yaw_rate, pitch_rate = settings.stick_yaw * limit, settings.stick_pitch * limit
    if plane.engaged:
        mode = NEAR
        spring = settings.stiffness * (distance - settings.follow_distance)
        # Damping its own speed, as the source does, leaves the plane c·V/k further back than asked.
        damper = -settings.damping * (plane.speed if settings.damping_on == Damped.OWN_SPEED else closing)
        if angle > settings.near_threshold:
            # The source calls gain × angle an acceleration; undamped, that would swing for ever.
            mode = STEERING
            yaw_rate = clamp(settings.turn_gain * yaw_angle, -limit, limit)
            pitch_rate = clamp(settings.turn_gain * pitch_angle, -limit, limit)
    return _Situation(
        distance, angle, yaw_angle, pitch_angle, closing, spring, damper, mode, yaw_rate, pitch_rate
    )


@law
def _steer_target(model: Model, plane: Plane, time: float, dt: float) -> None:
    settings = model.settings
    rate, pitch = settings.target_turn_rate, 0.0
    if settings.target_path == Course.STRAIGHT:
        rate = 0.0
    elif settings.target_path == Course.FIGURE_EIGHT:  # a whole circle each way
        plane.target_turned = (plane.target_turned + abs(rate) * dt) % (4.0 * math.pi)
        rate = rate if plane.target_turned < 2.0 * math.pi else -rate
    elif settings.target_path == Course.EVASIVE:
        jink = 0.0
        for wave in range(_JINKS):
            jink += math.sin(model.jink_rates[wave] * time + model.jink_phases[wave])
        rate *= 0.8 * jink
        pitch = 0.2 * math.sin(1.3 * model.jink_rates[0] * time)
    plane.target_yaw_rate = rate
    plane.target_heading += rate * dt
    plane.target_pitch += (pitch - plane.target_pitch) * dt  # eased over a second, for a live change of path


@law
def _substep(model: Model, plane: Plane, time: float, dt: float, clock: Clock) -> None:
    settings = model.settings
    target_velocity = _target_velocity(settings, plane)
    now = _situation(settings, plane, target_velocity)
    if plane.engaged and (now.angle > settings.far_threshold or now.distance > settings.max_distance):
        plane.engaged = False
        emit(clock, _LOST_ANGLE if now.angle > settings.far_threshold else _LOST_DISTANCE, time + dt)
    acceleration = settings.throttle * settings.max_acceleration
    if now.mode != DISENGAGED:
        acceleration = (now.spring + now.damper) / settings.mass
    # The source writes the new speed as A·t, which is only the change in it.
    plane.speed = clamp(plane.speed + acceleration * dt, settings.min_speed, settings.max_speed)
    rotation = mat(plane.rotation)
    put(plane.position, add_scaled(vec(plane.position), transposed(rotation)[0], plane.speed * dt))
    put(plane.target, add_scaled(vec(plane.target), target_velocity, dt))
    roll_rate = settings.stick_roll * settings.max_roll_rate
    put_mat(plane.rotation, steering.turned(rotation, now.yaw_rate * dt, now.pitch_rate * dt, roll_rate * dt))
    _steer_target(model, plane, time, dt)


@law
def _observe(model: Model, plane: Plane, time: float, row: Row, extra: Array) -> None:
    settings = model.settings
    target_velocity = _target_velocity(settings, plane)
    now = _situation(settings, plane, target_velocity)
    put(row.position, vec(plane.position))
    row.speed, row.distance, row.closing_speed = plane.speed, now.distance, now.closing_speed
    row.angle = math.degrees(now.angle)
    row.yaw_angle, row.pitch_angle = math.degrees(now.yaw_angle), math.degrees(now.pitch_angle)
    row.spring_force, row.damper_force, row.mode = now.spring, now.damper, now.mode
    row.yaw_rate, row.pitch_rate = math.degrees(now.yaw_rate), math.degrees(now.pitch_rate)
    put_mat(row.rotation, mat(plane.rotation))
    put(row.target, vec(plane.target))
    put(row.target_velocity, target_velocity)
    row.target_yaw_rate = math.degrees(plane.target_yaw_rate)


@law
def _step(model: Model, plane: Plane, clock: Clock) -> None:
    began, dt = kit.tick_start(clock), TICK / model.substeps
    if plane.switched:
        plane.switched = False
        emit(clock, _ENGAGE if plane.engaged else _LET_GO, began)
    for substep in range(model.substeps):
        kit.count_substep(clock)
        _substep(model, plane, began + substep * dt, dt, clock)


def settling_distance(values: Values) -> float | None:
    """The distance held behind a straight target, or None if the chaser cannot hold one."""
    speed, stiffness = values["target_speed"], values["stiffness"]
    if stiffness == 0 or not values["min_speed"] <= speed <= values["max_speed"]:
        return None
    lag = values["damping"] * speed / stiffness if values["damping_on"] == "own_speed" else 0.0
    return float(values["follow_distance"] + lag)


def readouts(values: Values, model: Model, now: Mapping[str, float]) -> list[Readout]:
    mass, stiffness = values["mass"], values["stiffness"]
    settles, turn = settling_distance(values), math.radians(math.hypot(now["yaw_rate"], now["pitch_rate"]))
    return [
        Readout("Mode", MODE_NAMES[round(now["mode"])]),
        Readout("Distance", now["distance"], "m"),
        Readout("Settles at", "never" if settles is None else settles, "m", "Behind a straight target."),
        Readout("Angle off nose", now["angle"], "°"),
        Readout("Natural frequency", math.sqrt(stiffness / mass) / (2 * math.pi), "Hz"),
        Readout(
            "Damping ratio",
            values["damping"] / math.sqrt(4 * mass * stiffness) if stiffness else "no spring",
            help="Below 1 the distance overshoots.",
        ),
        Readout("Turn radius", now["speed"] / turn if turn > 1e-4 else "straight", "m"),
    ]


def _time_engaged(run: Trace) -> float:
    return round(np.count_nonzero(run.history["mode"][1:] != DISENGAGED) * TICK, 9)


def _overshoot(run: Trace) -> float:
    settles = settling_distance(run.values)
    beyond = run.history["distance"] - (run.values["follow_distance"] if settles is None else settles)
    engaged = run.history["mode"] != DISENGAGED
    return float((beyond * (-1 if beyond[0] >= 0 else 1)).max(initial=0, where=engaged))


def _distance_error(run: Trace) -> float:
    errors = np.abs(run.history["distance"] - run.values["follow_distance"])
    return float(errors[3 * len(errors) // 4 :].mean())


OUTCOMES = (
    Outcome("time_engaged", "s", "How long the mode was engaged", _time_engaged),
    Outcome(
        "overshoot", "m", "How far, while engaged, it passed the distance that it settles at", _overshoot
    ),
    Outcome("distance_error", "m", "Mean gap from `follow_distance` in the last quarter", _distance_error),
)

SCENE = kit.Scene(
    name="dogfight",
    summary="A plane chasing another on a spring",
    params=PARAMS,
    events=EVENTS,
    outcomes=OUTCOMES,
    build=build,
    start=start,
    motion=kit.Steps(Row, _step, _observe),
    adapt=adapt,
    readouts=readouts,
    substep_cost=lambda model: 0.1,
)
