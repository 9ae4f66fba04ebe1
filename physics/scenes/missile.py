"""A kinematic missile, after the missile kinematics model of MAK's VR-Forces. It has no aerodynamics.

Departures from the source: it never uses thrust, where our commanded speed is thrust × max_speed and 0
turns the engine off; it goes on rescaling the speed after burnout, which `free_fall` makes a choice; and
the target and the guidance are ours, which only produce the steering input.
"""

import math
from collections.abc import Mapping

import numpy as np

from kinelab.physics.core import steering
from kinelab.physics.core.compiler import Array, Record, kernel, law, shared_law
from kinelab.physics.core.integrator import TICK
from kinelab.physics.core.vectors import (
    X_AXIS,
    Z_AXIS,
    Vec,
    across,
    add,
    add_scaled,
    cross,
    dot,
    limited,
    norm,
    put,
    put_mat,
    scale,
    sub,
    transposed,
    unit,
    vec,
)
from kinelab.physics.spec import body as common
from kinelab.physics.spec.channels import Channels, EventKind, Sheet, emit, scalar, vector
from kinelab.physics.spec.outcomes import Outcome
from kinelab.physics.spec.params import Choice, Flag, Number, Params, Values, Vector, group, new_record
from kinelab.physics.spec.scene import Change, Model, Readout, Scene, State

_FALL: Vec = (0.0, 0.0, -9.8)  # the source's figure
_SAME_TIME = 1e-9  # s
_GUIDANCE_OFF, _PURSUIT, _LEAD = range(3)
_STRAIGHT, _CIRCLE, _WEAVE = range(3)
_BALLISTIC = 0
_BURNOUT, _HIT, _GROUND, _SELF_DESTRUCT = range(4)

PARAMS = Params(
    group(
        "Controls",
        Number("thrust", 1, "Share of the top speed; at 0 the engine is off and the missile falls.",
               limits=(0, 1), slider=(0, 1)),
        Number("max_speed", 300, "Speed at full thrust. The burn time is fixed at launch.",
               unit="m/s", limits=(1e-3, 1e5), slider=(50, 1000)),
        Choice("guidance", "lead", "Turn toward the target (pursuit) or where it will be (lead).",
               options=("off", "pursuit", "lead")),
        Number("max_steering", 120, "Limit on the steering acceleration.",
               unit="m/s²", limits=(0, 1e6), slider=(0, 400)),
        Number("steer_right", 0, "Steering to the right. Any steering by hand overrides the guidance.",
               unit="m/s²", limits=(-1e6, 1e6), slider=(-120, 120)),
        Number("steer_up", 0, "Steering upward. Any steering by hand overrides the guidance.",
               unit="m/s²", limits=(-1e6, 1e6), slider=(-120, 120)),
        Flag("self_destruct", False, "Ends the flight at the next update.", momentary=True),
        main=True,
    ),
    group(
        "Model",
        Number("update_rate", 100, "Updates of the model a second, whatever the display's frame rate.",
               unit="Hz", limits=(5, 1000), slider=(5, 1000), log=True),
        Choice("free_fall", "ballistic", "After burnout: fall freely, or keep the speed as the source does.",
               options=("ballistic", "constant_speed")),
        Number("guidance_gain", 6, "Rate of turn that the guidance asks for, per angle off its aim.",
               unit="1/s", limits=(0, 1e4), slider=(0, 30)),
        Number("hit_radius", 5, "A closest approach within this distance is a hit.",
               unit="m", limits=(0, 1e5), slider=(0.5, 50), log=True),
    ),
    group(
        "Launch",
        Number("range", 3000, "The burn lasts range / max_speed.",
               unit="m", limits=(0, 1e9), slider=(300, 10000)),
        Number("burn_time", 0, "Length of the burn; 0 takes it from the range.",
               unit="s", limits=(0, 1e6), slider=(0, 60)),
        Number("height", 10, "Height of the launch.", unit="m", limits=(0, 1e7), slider=(0, 2000)),
        Number("launch_heading", 0, "Clockwise from north.",
               unit="°", limits=(-360, 360), slider=(-180, 180)),
        Number("launch_pitch", 30, "Above the horizon.", unit="°", limits=(-90, 90), slider=(-10, 90)),
        live=False,
    ),
    group(
        "Target",
        Choice("target_path", "straight", "The drone's course.", options=("straight", "circle", "weave")),
        Vector("target_position", (200, 1200, 350), "Where the drone starts.",
               unit="m", limits=common.FAR, slider=(-4000, 4000)),
        Vector("target_velocity", (110, -20, 0), "Its starting velocity.",
               unit="m/s", limits=(-1e5, 1e5), slider=(-300, 300)),
        Number("target_turn_rate", 12, "Its rate of turn to the right, at the peak of a weave.",
               unit="°/s", limits=(-360, 360), slider=(-45, 45), when=("target_path", "circle", "weave")),
        Number("weave_period", 6, "Time of one weave, there and back.",
               unit="s", limits=(0.1, 1e4), slider=(2, 20), when=("target_path", "weave")),
        live=False,
    ),
)  # fmt: skip

CHANNELS = Channels(
    common.POSITION,
    common.VELOCITY,
    scalar("speed", "m/s", "Speed"),
    scalar("heading", "°", "Clockwise from north, −180 to 180"),
    scalar("pitch", "°", "Above the horizon"),
    scalar("distance", "m", "Distance to the target"),
    scalar("miss_distance", "m", "Closest approach so far"),
    scalar("burn_time_left", "s", "Time until burnout"),
    scalar("powered", "", "1 while the engine drives the missile"),
    scalar("flying", "", "1 until the flight ends"),
    scalar("steering_right", "m/s²", "Steering applied, to the right"),
    scalar("steering_up", "m/s²", "Steering applied, upward"),
    common.ROTATION,
    common.TARGET,
    common.TARGET_VELOCITY,
    vector("closest", "m", "Where the missile was at its closest approach"),
)

EVENTS = (
    EventKind("burnout", "The burn time ran out"),
    EventKind("hit", "The closest approach was within hit_radius"),
    EventKind("ground", "The missile reached z = 0"),
    EventKind("self_destruct", "The missile was told to destroy itself"),
)

OUTCOMES = (
    Outcome("hit", "", "1 if it hit the target", lambda run: run.met("hit")),
    Outcome("miss_distance", "m", "The closest approach", lambda run: run.history["miss_distance"][-1]),
)

_SETTINGS = PARAMS.record_type()
_STATE = np.dtype(
    [(name, "f8", 3) for name in ("position", "velocity", "nose", "right", "steering")]
    + [(name, "f8", 3) for name in ("target", "target_velocity", "closest")]
    + [("miss_distance", "f8"), ("burn_end", "f8"), ("flight_end", "f8"), ("time", "f8")]
    # Update n falls at clock_start + n / update_rate; a live change of the rate starts the count again.
    + [("clock_start", "f8"), ("updates", "i8")]
    + [(name, "?") for name in ("flying", "target_flying", "burnt_out", "doomed")],
    align=True,
)


def build(values: Values) -> Model:
    return (PARAMS.record(_SETTINGS, values),)


def start(model: Model) -> State:
    settings, state = model[0][0], new_record(_STATE)
    missile = state[0]
    missile.position[:] = missile.closest[:] = (0, 0, settings.height)
    missile.nose[:] = steering.direction_of(settings.launch_heading, settings.launch_pitch)
    missile.right[:] = steering.direction_of(settings.launch_heading + math.pi / 2, 0)
    missile.velocity[:] = missile.nose * settings.thrust * settings.max_speed
    missile.target[:], missile.target_velocity[:] = settings.target_position, settings.target_velocity
    missile.miss_distance = norm(sub(vec(missile.target), vec(missile.position)))
    missile.burn_end = settings.burn_time or settings.range / settings.max_speed
    missile.flying = missile.target_flying = True
    missile.doomed = settings.self_destruct
    return (state,)


def adapt(change: Change, state: State) -> None:
    missile = state[0][0]
    missile.doomed |= change.after[0][0].self_destruct  # kept, since a press may end before the next update
    if change.before[0][0].update_rate != change.after[0][0].update_rate:
        missile.clock_start, missile.updates = missile.time, 0


@law
def _drone_velocity(settings: Record, time: float) -> Vec:
    turn = 0.0
    if settings.target_path == _CIRCLE:
        turn = settings.target_turn_rate * time
    elif settings.target_path == _WEAVE:
        frequency = 2.0 * math.pi / settings.weave_period
        turn = settings.target_turn_rate / frequency * math.sin(frequency * time)
    x, y, z = vec(settings.target_velocity)
    return (x * math.cos(turn) + y * math.sin(turn), y * math.cos(turn) - x * math.sin(turn), z)


@law
def _steering(settings: Record, missile: Record, dt: float) -> Vec:
    nose, right = vec(missile.nose), vec(missile.right)
    wanted = add_scaled(scale(right, settings.steer_right), cross(right, nose), settings.steer_up)
    if settings.guidance != _GUIDANCE_OFF and settings.steer_right == 0.0 and settings.steer_up == 0.0:
        speed = settings.thrust * settings.max_speed
        aim = sub(vec(missile.target), vec(missile.position))
        if settings.guidance == _LEAD:
            aim = steering.lead_point(aim, vec(missile.target_velocity), speed)
        gain = min(settings.guidance_gain, 1.0 / dt)  # never ask to turn past the aim in one update
        wanted = scale(steering.turn_toward(nose, aim, right), gain * speed)
    return limited(wanted, settings.max_steering)


@law
def _powered(settings: Record, missile: Record) -> bool:
    return bool(missile.flying and settings.thrust > 0.0 and missile.time < missile.burn_end - _SAME_TIME)


@law
def _fly(settings: Record, missile: Record, dt: float) -> None:
    """Steps 3 to 7 of the source's update."""
    powered = _powered(settings, missile)
    steer = _steering(settings, missile, dt) if powered else (0.0, 0.0, 0.0)
    velocity = add_scaled(vec(missile.velocity), steer if powered else _FALL, dt)
    nose = unit(velocity, vec(missile.nose))
    if powered or (settings.free_fall != _BALLISTIC and settings.thrust > 0.0):
        velocity = scale(nose, settings.thrust * settings.max_speed)
    put(missile.steering, steer)
    put(missile.velocity, velocity)
    put(missile.position, add_scaled(vec(missile.position), velocity, dt))
    put(missile.nose, nose)
    # "Right" is level, and keeps its side through the vertical so that steady steering flies a loop.
    right = unit(cross(nose, Z_AXIS), unit(across(vec(missile.right), nose), X_AXIS))
    put(missile.right, right if dot(right, vec(missile.right)) >= 0.0 else scale(right, -1.0))


@law
def _end_flight(missile: Record, log: Array, kind: int, time: float, place: Vec) -> None:
    missile.flying, missile.flight_end = False, time
    put(missile.position, place)
    put(missile.velocity, (0.0, 0.0, 0.0))
    put(missile.steering, (0.0, 0.0, 0.0))
    emit(log, kind, time)


@shared_law
def _update(settings: Record, missile: Record, now: float, log: Array) -> None:
    began, dt = missile.time, now - missile.time
    was_at, target_was_at = vec(missile.position), vec(missile.target)
    if missile.flying and missile.doomed:
        _end_flight(missile, log, _SELF_DESTRUCT, now, was_at)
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
        emit(log, _BURNOUT, missile.burn_end)
    if hits:
        missile.target_flying = False
        put(missile.target, add_scaled(target_was_at, target_move, fraction))
        _end_flight(missile, log, _HIT, ended, add_scaled(was_at, move, fraction))
    elif lands:
        _end_flight(
            missile, log, _GROUND, ended, (was_at[0] + move[0] * last, was_at[1] + move[1] * last, 0.0)
        )


@law
def _observe(settings: Record, missile: Record, time: float, row: Record) -> None:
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


@kernel
def run(model: Model, state: State, tick: int, sheet: Sheet) -> None:
    settings, missile = model[0][0], state[0][0]
    for i in range(len(sheet.rows)):
        sheet.log[0].now, time = tick + i, (tick + i) * TICK
        while i > 0:
            due = missile.clock_start + (missile.updates + 1) / settings.update_rate
            if due > time + _SAME_TIME:
                break
            missile.updates += 1
            _update(settings, missile, due, sheet.log)
        _observe(settings, missile, time, sheet.rows[i])


def readouts(values: Values, model: Model, now: Mapping[str, float]) -> list[Readout]:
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


SCENE = Scene(
    name="missile",
    summary="A kinematic missile and a target drone",
    params=PARAMS,
    channels=CHANNELS,
    events=EVENTS,
    outcomes=OUTCOMES,
    build=build,
    start=start,
    run=run,
    adapt=adapt,
    readouts=readouts,
    lasts_while="flying",
)
