"""The chase: both planes' steps, and what is reported."""

import math
from typing import NamedTuple

from kinelab.physics import kit
from kinelab.physics.kit import (
    TICK,
    Array,
    Clock,
    common,
    emit,
    law,
    mat,
    put,
    put_mat,
    scale,
    transposed,
    vec,
)
from kinelab.physics.scenes.dogfight.chaser import Chaser, fly, launched, situation
from kinelab.physics.scenes.dogfight.model import Model
from kinelab.physics.scenes.dogfight.target import adapt_target, move_target, start_target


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
    velocity = common.VELOCITY


EVENTS = kit.Events()
_ENGAGE = EVENTS.add("engage", "The pilot engaged the mode again")
_LOST_ANGLE = EVENTS.add("disengage", "The target passed far_threshold", reason="far_threshold")
_LOST_DISTANCE = EVENTS.add("disengage", "The target passed max_distance", reason="max_distance")
_LET_GO = EVENTS.add("disengage", "The pilot let go", reason="pilot")


class Switch(kit.Record):
    moved: bool  # by the pilot, since the last tick


class State(NamedTuple):
    plane: Chaser
    target: kit.targets.Target
    switch: Switch


def start(model: Model) -> State:
    return State(launched(model.settings), start_target(model), kit.new_record(Switch))


def adapt(change: kit.Change[Model], state: State) -> None:
    adapt_target(change, state.target)
    if change.given.get("engage", state.plane.engaged) != state.plane.engaged:
        state.plane.engaged, state.switch.moved = change.given["engage"], True


@law
def _substep(model: Model, state: State, time: float, dt: float, clock: Clock) -> None:
    settings, plane, target = model.settings, state.plane, state.target
    velocity, was_engaged = kit.targets.velocity_of(target), plane.engaged
    now = fly(settings, plane, vec(target.position), velocity, dt)
    if was_engaged and not plane.engaged:
        emit(clock, _LOST_ANGLE if now.angle > settings.far_threshold else _LOST_DISTANCE, time + dt)
    move_target(model, target, velocity, time, dt)


@law
def observe(model: Model, state: State, time: float, row: Row, extra: Array) -> None:
    settings, plane, target = model.settings, state.plane, state.target
    velocity = kit.targets.velocity_of(target)
    now = situation(settings, plane, vec(target.position), velocity)
    put(row.position, vec(plane.position))
    row.speed, row.distance, row.closing_speed = plane.speed, now.distance, now.closing_speed
    row.angle = math.degrees(now.angle)
    row.yaw_angle, row.pitch_angle = math.degrees(now.yaw_angle), math.degrees(now.pitch_angle)
    row.spring_force, row.damper_force, row.mode = now.spring, now.damper, now.mode
    row.yaw_rate, row.pitch_rate = math.degrees(now.yaw_rate), math.degrees(now.pitch_rate)
    put_mat(row.rotation, mat(plane.rotation))
    put(row.target, vec(target.position))
    put(row.target_velocity, velocity)
    row.target_yaw_rate = math.degrees(target.yaw_rate)
    put(row.velocity, scale(transposed(mat(plane.rotation))[0], plane.speed))


@law
def step(model: Model, state: State, clock: Clock) -> None:
    began, dt = kit.tick_start(clock), TICK / model.substeps
    if state.switch.moved:
        state.switch.moved = False
        emit(clock, _ENGAGE if state.plane.engaged else _LET_GO, began)
    for substep in range(model.substeps):
        kit.count_substep(clock)
        _substep(model, state, began + substep * dt, dt, clock)
