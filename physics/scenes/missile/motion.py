"""The flight: the missile's updates, the hit test, and what is reported."""

import math
from typing import NamedTuple

from kinelab.physics import kit
from kinelab.physics.kit import (
    ZERO,
    Array,
    Clock,
    Triple,
    Vec,
    across,
    add,
    add_scaled,
    common,
    cross,
    dot,
    emit,
    law,
    norm,
    put,
    put_mat,
    scale,
    shared_law,
    steering,
    sub,
    transposed,
    unit,
    vec,
)
from kinelab.physics.scenes.missile.chaser import (
    BLIND,
    FLYING_OUT,
    ORBITING,
    SAME_TIME,
    UNGUIDED,
    Chaser,
    burning,
    fly,
    launched,
)
from kinelab.physics.scenes.missile.params import Settings
from kinelab.physics.scenes.missile.target import Model, move_drone, start_drone


class Row:
    position = common.POSITION
    velocity = common.VELOCITY
    speed = kit.channel("m/s", "Speed")
    heading = kit.channel("°", "Clockwise from north, −180 to 180", wraps=True)
    pitch = kit.channel("°", "Above the horizon")
    distance = kit.channel("m", "Distance to the target")
    miss_distance = kit.channel("m", "Closest approach so far")
    burn_time_left = kit.channel("s", "Time until burnout")
    powered = kit.channel("", "1 while the engine drives the missile", discrete=True)
    flying = kit.channel("", "1 until the flight ends", discrete=True)
    steering_right = kit.channel("m/s²", "Steering applied, to the right")
    steering_up = kit.channel("m/s²", "Steering applied, upward")
    rotation = common.ROTATION
    target = common.TARGET
    target_velocity = common.TARGET_VELOCITY
    closest = kit.vector_channel("m", "Where the missile was at its closest approach")
    mode = kit.channel("", "0 unguided, 1 homing, 2 blind to its target, 3 flying out", discrete=True)
    angle = kit.channel("°", "Angle from the nose to the target")
    closing_speed = kit.channel("m/s", "Rate at which the distance shrinks")
    sight_rate = kit.channel("°/s", "The line of sight's rate of turn")
    steering_effort = kit.channel("m/s", "The size of the steering, summed over time")
    orbited = kit.channel("°", "How far it has turned with the target inside its turn all the while")


EVENTS = kit.Events()
_BURNOUT = EVENTS.add("burnout", "The burn time ran out")
_HIT = EVENTS.add("hit", "The closest approach was within hit_radius")
_GROUND = EVENTS.add("ground", "The missile reached z = 0")
_SELF_DESTRUCT = EVENTS.add("self_destruct", "The missile was told to destroy itself")
_LOST = EVENTS.add("lost", "The target left the field of view")
_FLY_OUT = EVENTS.add("fly_out", "The missile began to fly out")
_ORBIT = EVENTS.add("orbit", "The missile had flown a whole circle round its target")


class Flight(kit.Record):
    target_velocity: Triple
    closest: Triple
    miss_distance: float
    effort: float
    flight_end: float
    # Update n falls at clock_start + n / update_rate; a live change of the rate starts the count again.
    clock_start: float
    updates: int
    flying: bool
    target_flying: bool
    burnt_out: bool
    doomed: bool


class State(NamedTuple):
    missile: Chaser
    drone: kit.targets.Target
    flight: Flight


def start(model: Model) -> State:
    settings = model.settings
    missile, flight = launched(settings), kit.new_record(Flight)
    flight.closest[:] = missile.position
    drone, flight.target_velocity[:] = start_drone(model)
    flight.miss_distance = norm(sub(vec(drone.position), vec(missile.position)))
    flight.flying = flight.target_flying = True
    flight.doomed = settings.self_destruct
    return State(missile, drone, flight)


def adapt(change: kit.Change[Model], state: State) -> None:
    missile, _, flight = state
    before, after = change.before.settings, change.after.settings
    flight.doomed |= after.self_destruct  # kept, since a press may end before the next update
    if before.update_rate != after.update_rate:
        flight.clock_start, flight.updates = missile.time, 0


@law
def _end_flight(state: State, clock: Clock, kind: int, time: float, place: Vec) -> None:
    missile, _, flight = state
    flight.flying, flight.flight_end = False, time
    missile.mode, missile.orbited = UNGUIDED, 0.0
    put(missile.position, place)
    put(missile.velocity, ZERO)
    put(missile.steering, ZERO)
    emit(clock, kind, time)


@law
def _fly(settings: Settings, state: State, dt: float, clock: Clock) -> None:
    missile, drone, flight = state
    mode_was, orbited_was = missile.mode, missile.orbited
    fly(settings, missile, vec(drone.position), vec(flight.target_velocity), dt)
    flight.effort += norm(vec(missile.steering)) * dt
    # In the last metres of a hit, the target leaves any field of view.
    apart = norm(sub(vec(drone.position), vec(missile.position))) > settings.hit_radius
    if missile.mode != mode_was and (missile.mode == FLYING_OUT or (missile.mode == BLIND and apart)):
        emit(clock, _LOST if missile.mode == BLIND else _FLY_OUT, missile.time)
    if orbited_was < ORBITING <= missile.orbited:
        emit(clock, _ORBIT, missile.time + dt)


@shared_law
def _update(model: Model, state: State, now: float, clock: Clock) -> None:
    settings = model.settings
    missile, drone, flight = state
    began, dt = missile.time, now - missile.time
    was_at, target_was_at = vec(missile.position), vec(drone.position)
    if flight.flying and flight.doomed:
        _end_flight(state, clock, _SELF_DESTRUCT, now, was_at)
    if flight.flying:
        _fly(settings, state, dt, clock)
    if flight.target_flying:
        put(flight.target_velocity, move_drone(model, drone, began, now))
    missile.time = now
    if not flight.flying:
        return

    # The whole of the move is searched, as far as the ground, so that no speed or rate can tunnel.
    move, target_move = sub(vec(missile.position), was_at), sub(vec(drone.position), target_was_at)
    lands = missile.position[2] <= 0.0 and move[2] < 0.0
    last = was_at[2] / -move[2] if lands else 1.0
    offset = sub(target_was_at, was_at)
    fraction, gap = steering.closest_approach(offset, add(offset, sub(target_move, move)), last)
    if gap < flight.miss_distance:
        flight.miss_distance = gap
        put(flight.closest, add_scaled(was_at, move, fraction))
    hits = gap <= settings.hit_radius and (fraction < 1.0 or lands)  # at 1 it is still closing
    ended = began + dt * (fraction if hits else last)
    if not flight.burnt_out and missile.burn_end <= ended + SAME_TIME:
        flight.burnt_out = True
        emit(clock, _BURNOUT, missile.burn_end)
    if hits:
        flight.target_flying = False
        put(drone.position, add_scaled(target_was_at, target_move, fraction))
        _end_flight(state, clock, _HIT, ended, add_scaled(was_at, move, fraction))
    elif lands:
        _end_flight(
            state, clock, _GROUND, ended, (was_at[0] + move[0] * last, was_at[1] + move[1] * last, 0.0)
        )


@law
def observe(model: Model, state: State, time: float, row: Row, extra: Array) -> None:
    missile, drone, flight = state
    nose, right = vec(missile.nose), vec(missile.right)
    up = cross(right, nose)
    heading, pitch = steering.heading_and_pitch(nose)
    put(row.position, vec(missile.position))
    put(row.velocity, vec(missile.velocity))
    row.speed = norm(vec(missile.velocity))
    row.heading, row.pitch = math.degrees(heading), math.degrees(pitch)
    offset = sub(vec(drone.position), vec(missile.position))
    row.distance = norm(offset)
    row.miss_distance = flight.miss_distance
    row.burn_time_left = max(missile.burn_end - (time if flight.flying else flight.flight_end), 0.0)
    row.powered = flight.flying and burning(model.settings, missile)
    row.flying = flight.flying
    row.steering_right, row.steering_up = dot(vec(missile.steering), right), dot(vec(missile.steering), up)
    put_mat(row.rotation, transposed((nose, scale(right, -1.0), up)))
    put(row.target, vec(drone.position))
    put(row.target_velocity, vec(flight.target_velocity))
    put(row.closest, vec(flight.closest))
    row.mode, row.steering_effort, row.orbited = missile.mode, flight.effort, math.degrees(missile.orbited)
    relative = sub(vec(flight.target_velocity), vec(missile.velocity)) if flight.flying else ZERO
    row.angle = math.degrees(math.atan2(norm(across(offset, nose)), dot(offset, nose)))
    row.closing_speed = -dot(relative, unit(offset, nose))
    row.sight_rate = math.degrees(norm(steering.sight_rate(offset, relative)))


@law
def step(model: Model, state: State, clock: Clock) -> None:
    flight = state.flight
    while True:
        due = flight.clock_start + (flight.updates + 1) / model.settings.update_rate
        if due > kit.tick_end(clock) + SAME_TIME:
            break
        flight.updates += 1
        _update(model, state, due, clock)
