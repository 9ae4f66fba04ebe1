"""A kinematic missile, after the missile kinematics model of MAK's VR-Forces. It has no aerodynamics.

Departures from the source: it never uses thrust, where our commanded speed is thrust × max_speed and 0
turns the engine off; it goes on rescaling the speed after burnout, which `free_fall` makes a choice; and
the target and the guidance are ours, which only produce the steering input.
"""

import math
from collections.abc import Mapping
from enum import IntEnum

from kinelab.physics import kit
from kinelab.physics.kit import (
    X_AXIS,
    Z_AXIS,
    Array,
    Clock,
    Outcome,
    Readout,
    Triple,
    Values,
    Vec,
    across,
    add,
    add_scaled,
    common,
    cross,
    dot,
    emit,
    law,
    limited,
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

_FALL: Vec = (0.0, 0.0, -9.8)  # the source's figure
_SAME_TIME = 1e-9  # s


class Guidance(IntEnum):
    OFF = 0
    PURSUIT = 1
    LEAD = 2


class Course(IntEnum):
    STRAIGHT = 0
    CIRCLE = 1
    WEAVE = 2


class FreeFall(IntEnum):
    BALLISTIC = 0
    CONSTANT_SPEED = 1


# fmt: off
class _Controls(kit.Group, main=True):
    thrust = kit.number(1, "Share of the top speed; at 0 the engine is off and the missile falls.",
        limits=(0, 1), slider=(0, 1))
    max_speed = kit.number(300, "Speed at full thrust. The burn time is fixed at launch.",
        unit="m/s", limits=(1e-3, 1e5), slider=(50, 1000))
    guidance = kit.choice(Guidance.LEAD, "Turn toward the target (pursuit) or where it will be (lead).")
    max_steering = kit.number(120, "Limit on the steering acceleration.",
        unit="m/s²", limits=(0, 1e6), slider=(0, 400))
    steer_right = kit.number(0, "Steering to the right. Any steering by hand overrides the guidance.",
        unit="m/s²", limits=(-1e6, 1e6), slider=(-120, 120))
    steer_up = kit.number(0, "Steering upward. Any steering by hand overrides the guidance.",
        unit="m/s²", limits=(-1e6, 1e6), slider=(-120, 120))
    self_destruct = kit.flag(False, "Ends the flight at the next update.", momentary=True)


class _Updates(kit.Group, title="Model"):
    update_rate = kit.number(100, "Updates of the model a second, whatever the display's frame rate.",
        unit="Hz", limits=(5, 1000), slider=(5, 1000), log=True)
    free_fall = kit.choice(FreeFall.BALLISTIC,
        "After burnout: fall freely, or keep the speed as the source does.")
    guidance_gain = kit.number(6, "Rate of turn that the guidance asks for, per angle off its aim.",
        unit="1/s", limits=(0, 1e4), slider=(0, 30))
    hit_radius = kit.number(5, "A closest approach within this distance is a hit.",
        unit="m", limits=(0, 1e5), slider=(0.5, 50), log=True)


class _Launch(kit.Group, live=False):
    range = kit.number(3000, "The burn lasts range / max_speed.",
        unit="m", limits=(0, 1e9), slider=(300, 10000))
    burn_time = kit.number(0, "Length of the burn; 0 takes it from the range.",
        unit="s", limits=(0, 1e6), slider=(0, 60))
    height = kit.number(10, "Height of the launch.", unit="m", limits=(0, 1e7), slider=(0, 2000))
    launch_heading = kit.number(0, "Clockwise from north.",
        unit=kit.DEGREES, limits=(-360, 360), slider=(-180, 180))
    launch_pitch = kit.number(30, "Above the horizon.", unit=kit.DEGREES, limits=(-90, 90), slider=(-10, 90))


class _Target(kit.Group, live=False):
    target_path = kit.choice(Course.STRAIGHT, "The drone's course.")
    target_position = kit.vector((200, 1200, 350), "Where the drone starts.",
        unit="m", limits=common.FAR, slider=(-4000, 4000))
    target_velocity = kit.vector((110, -20, 0), "Its starting velocity.",
        unit="m/s", limits=(-1e5, 1e5), slider=(-300, 300))
    target_turn_rate = kit.number(12, "Its rate of turn to the right, at the peak of a weave.",
        unit=kit.DEGREES_PER_SECOND, limits=(-360, 360), slider=(-45, 45),
        when=("target_path", "circle", "weave"))
    weave_period = kit.number(6, "Time of one weave, there and back.",
        unit="s", limits=(0.1, 1e4), slider=(2, 20), when=("target_path", "weave"))
# fmt: on


class Settings(_Controls, _Updates, _Launch, _Target):
    pass


PARAMS = kit.Params(Settings)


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


EVENTS = kit.Events()
_BURNOUT = EVENTS.add("burnout", "The burn time ran out")
_HIT = EVENTS.add("hit", "The closest approach was within hit_radius")
_GROUND = EVENTS.add("ground", "The missile reached z = 0")
_SELF_DESTRUCT = EVENTS.add("self_destruct", "The missile was told to destroy itself")

OUTCOMES = (
    Outcome("hit", "", "1 if it hit the target", lambda run: run.met("hit")),
    Outcome("miss_distance", "m", "The closest approach", lambda run: run.history["miss_distance"][-1]),
)


class Missile(kit.Record):
    position: Triple
    velocity: Triple
    nose: Triple
    right: Triple
    steering: Triple
    target: Triple
    target_velocity: Triple
    closest: Triple
    miss_distance: float
    burn_end: float
    flight_end: float
    time: float
    # Update n falls at clock_start + n / update_rate; a live change of the rate starts the count again.
    clock_start: float
    updates: int
    flying: bool
    target_flying: bool
    burnt_out: bool
    doomed: bool


def start(settings: Settings) -> Missile:
    missile = kit.new_record(Missile)
    missile.position[:] = missile.closest[:] = (0, 0, settings.height)
    missile.nose[:] = steering.direction_of(settings.launch_heading, settings.launch_pitch)
    missile.right[:] = steering.direction_of(settings.launch_heading + math.pi / 2, 0)
    missile.velocity[:] = missile.nose * settings.thrust * settings.max_speed
    missile.target[:], missile.target_velocity[:] = settings.target_position, settings.target_velocity
    missile.miss_distance = norm(sub(vec(missile.target), vec(missile.position)))
    missile.burn_end = settings.burn_time or settings.range / settings.max_speed
    missile.flying = missile.target_flying = True
    missile.doomed = settings.self_destruct
    return missile


def adapt(change: kit.Change[Settings], missile: Missile) -> None:
    missile.doomed |= change.after.self_destruct  # kept, since a press may end before the next update
    if change.before.update_rate != change.after.update_rate:
        missile.clock_start, missile.updates = missile.time, 0


@law
def _drone_velocity(settings: Settings, time: float) -> Vec:
    turn = 0.0
    if settings.target_path == Course.CIRCLE:
        turn = settings.target_turn_rate * time
    elif settings.target_path == Course.WEAVE:
        frequency = 2.0 * math.pi / settings.weave_period
        turn = settings.target_turn_rate / frequency * math.sin(frequency * time)
    x, y, z = vec(settings.target_velocity)
    return (x * math.cos(turn) + y * math.sin(turn), y * math.cos(turn) - x * math.sin(turn), z)


@law
def _steering(settings: Settings, missile: Missile, dt: float) -> Vec:
    nose, right = vec(missile.nose), vec(missile.right)
    wanted = add_scaled(scale(right, settings.steer_right), cross(right, nose), settings.steer_up)
    if settings.guidance != Guidance.OFF and settings.steer_right == 0.0 and settings.steer_up == 0.0:
        speed = settings.thrust * settings.max_speed
        aim = sub(vec(missile.target), vec(missile.position))
        if settings.guidance == Guidance.LEAD:
            aim = steering.lead_point(aim, vec(missile.target_velocity), speed)
        gain = min(settings.guidance_gain, 1.0 / dt)  # never ask to turn past the aim in one update
        wanted = scale(steering.turn_toward(nose, aim, right), gain * speed)
    return limited(wanted, settings.max_steering)


@law
def _powered(settings: Settings, missile: Missile) -> bool:
    return bool(missile.flying and settings.thrust > 0.0 and missile.time < missile.burn_end - _SAME_TIME)


@law
def _fly(settings: Settings, missile: Missile, dt: float) -> None:
    """Steps 3 to 7 of the source's update."""
    powered = _powered(settings, missile)
    steer = _steering(settings, missile, dt) if powered else (0.0, 0.0, 0.0)
    velocity = add_scaled(vec(missile.velocity), steer if powered else _FALL, dt)
    nose = unit(velocity, vec(missile.nose))
    if powered or (settings.free_fall != FreeFall.BALLISTIC and settings.thrust > 0.0):
        velocity = scale(nose, settings.thrust * settings.max_speed)
    put(missile.steering, steer)
    put(missile.velocity, velocity)
    put(missile.position, add_scaled(vec(missile.position), velocity, dt))
    put(missile.nose, nose)
    # "Right" is level, and keeps its side through the vertical so that steady steering flies a loop.
    right = unit(cross(nose, Z_AXIS), unit(across(vec(missile.right), nose), X_AXIS))
    put(missile.right, right if dot(right, vec(missile.right)) >= 0.0 else scale(right, -1.0))


@law
def _end_flight(missile: Missile, clock: Clock, kind: int, time: float, place: Vec) -> None:
    missile.flying, missile.flight_end = False, time
    put(missile.position, place)
    put(missile.velocity, (0.0, 0.0, 0.0))
    put(missile.steering, (0.0, 0.0, 0.0))
    emit(clock, kind, time)


@shared_law
def _update(settings: Settings, missile: Missile, now: float, clock: Clock) -> None:
    began, dt = missile.time, now - missile.time
    was_at, target_was_at = vec(missile.position), vec(missile.target)
    if missile.flying and missile.doomed:
        _end_flight(missile, clock, _SELF_DESTRUCT, now, was_at)
    if missile.flying:
        _fly(settings, missile, dt)
    if missile.target_flying:
        put(missile.target, add_scaled(target_was_at, _drone_velocity(settings, began + 0.5 * dt), dt))
        put(missile.target_velocity, _drone_velocity(settings, now))
    missile.time = now
    if not missile.flying:
        return

    # The whole of the move is searched, as far as the ground, so that no speed or rate can tunnel.
    move, target_move = sub(vec(missile.position), was_at), sub(vec(missile.target), target_was_at)
    lands = missile.position[2] <= 0.0 and move[2] < 0.0
    last = was_at[2] / -move[2] if lands else 1.0
    offset = sub(target_was_at, was_at)
    fraction, gap = steering.closest_approach(offset, add(offset, sub(target_move, move)), last)
    if gap < missile.miss_distance:
        missile.miss_distance = gap
        put(missile.closest, add_scaled(was_at, move, fraction))
    hits = gap <= settings.hit_radius and (fraction < 1.0 or lands)  # at 1 it is still closing
    ended = began + dt * (fraction if hits else last)
    if not missile.burnt_out and missile.burn_end <= ended + _SAME_TIME:
        missile.burnt_out = True
        emit(clock, _BURNOUT, missile.burn_end)
    if hits:
        missile.target_flying = False
        put(missile.target, add_scaled(target_was_at, target_move, fraction))
        _end_flight(missile, clock, _HIT, ended, add_scaled(was_at, move, fraction))
    elif lands:
        _end_flight(
            missile, clock, _GROUND, ended, (was_at[0] + move[0] * last, was_at[1] + move[1] * last, 0.0)
        )


@law
def _observe(settings: Settings, missile: Missile, time: float, row: Row, extra: Array) -> None:
    nose, right = vec(missile.nose), vec(missile.right)
    up = cross(right, nose)
    heading, pitch = steering.heading_and_pitch(nose)
    put(row.position, vec(missile.position))
    put(row.velocity, vec(missile.velocity))
    row.speed = norm(vec(missile.velocity))
    row.heading, row.pitch = math.degrees(heading), math.degrees(pitch)
    row.distance = norm(sub(vec(missile.target), vec(missile.position)))
    row.miss_distance = missile.miss_distance
    row.burn_time_left = max(missile.burn_end - (time if missile.flying else missile.flight_end), 0.0)
    row.powered = _powered(settings, missile)
    row.flying = missile.flying
    row.steering_right, row.steering_up = dot(vec(missile.steering), right), dot(vec(missile.steering), up)
    put_mat(row.rotation, transposed((nose, scale(right, -1.0), up)))
    put(row.target, vec(missile.target))
    put(row.target_velocity, vec(missile.target_velocity))
    put(row.closest, vec(missile.closest))


@law
def _step(settings: Settings, missile: Missile, clock: Clock) -> None:
    while True:
        due = missile.clock_start + (missile.updates + 1) / settings.update_rate
        if due > kit.tick_end(clock) + _SAME_TIME:
            break
        missile.updates += 1
        _update(settings, missile, due, clock)


def readouts(values: Values, settings: Settings, now: Mapping[str, float]) -> list[Readout]:
    turn, limit = math.hypot(now["steering_right"], now["steering_up"]), values["max_steering"]
    commanded = values["thrust"] * values["max_speed"]
    return [
        Readout("Flight", "powered" if now["powered"] else "falling" if now["flying"] else "over"),
        Readout("Speed", now["speed"], "m/s"),
        Readout("Burn time left", now["burn_time_left"], "s"),
        Readout("Distance", now["distance"], "m"),
        Readout("Miss distance", now["miss_distance"], "m", "The closest approach so far."),
        Readout("Turn radius", now["speed"] ** 2 / turn if turn > 0.1 else "straight", "m"),
        Readout("Tightest turn", commanded**2 / limit if limit else "none", "m", "Speed² / max_steering."),
    ]


SCENE = kit.Scene(
    name="missile",
    summary="A kinematic missile and a target drone",
    params=PARAMS,
    events=EVENTS,
    outcomes=OUTCOMES,
    build=PARAMS.settings,
    start=start,
    motion=kit.Steps(Row, _step, _observe),
    adapt=adapt,
    readouts=readouts,
    lasts_while="flying",
)
