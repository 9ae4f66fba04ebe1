"""The touchdown scene's state, step and channels.

The body is simulated in the ground's frame, with gravity tilted by the slope, and reported in the world's.
"""

import math
from typing import NamedTuple

from kinelab.physics import kit
from kinelab.physics.kit import (
    TICK,
    TICKS_PER_SECOND,
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Array,
    Body,
    Clock,
    Mat,
    Values,
    Vec,
    add,
    add_scaled,
    apply,
    apply_transposed,
    common,
    contact,
    dot,
    emit,
    law,
    mat,
    norm,
    orbiter_contact,
    product,
    put,
    put_mat,
    rigid_body,
    rotation_about,
    scale,
    struts,
    sub,
    transposed,
    vec,
)
from kinelab.physics.scenes.touchdown.at_rest import at_rest, set_down
from kinelab.physics.scenes.touchdown.cruise import cruise
from kinelab.physics.scenes.touchdown.forces import (
    OnGround,
    Stiff,
    is_physical,
    lift_force,
    move,
    new_stiff,
    out_of_reach,
    pulled,
    ration,
    road_pace_for,
    road_under,
)
from kinelab.physics.scenes.touchdown.params import RoadShape, Start
from kinelab.physics.scenes.touchdown.peaks import Peak, Ride, note_peaks
from kinelab.physics.scenes.touchdown.vehicle import Model, touchdown_points

# Orbiter's test for a vessel at rest (Vesselbase.cpp, CheckLanded).
_TICKS_TO_FREEZE, _TICKS_TO_LOOK = 5 * TICKS_PER_SECOND, TICKS_PER_SECOND // 10
_STILL = 1e-4  # m²/s, and rad/s
_FRAME = 1.0 / 60.0  # s


class Row:
    position = common.POSITION
    velocity = common.VELOCITY
    pitch = kit.channel("°", "Nose above the horizon")
    roll = kit.channel("°", "Right side down", wraps=True)
    heading = kit.channel("°", "Nose clockwise from north; it starts at 90 + `yaw`", wraps=True)
    speed = kit.channel("m/s", "Speed of the CG")
    height = kit.channel("m", "Height of the CG above the ground, bumps aside")
    odometer = kit.channel("m", "Distance moved along the nose")
    omega = common.OMEGA
    rotation = common.ROTATION
    total_load = kit.channel("N", "Sum of the points' loads")
    deepest = kit.channel("m", "Depth of the deepest point")
    friction = kit.vector_channel("N", "Total friction and drive")
    pull_force = common.PULL_FORCE
    g_load = kit.channel("g", "Acceleration as an occupant feels it")
    momentum = common.MOMENTUM
    angular_momentum = common.ANGULAR_MOMENTUM
    energy = kit.channel("J", "Kinetic energy, plus that of gravity and the springs")


_RIDE_CHANNELS = (
    kit.Channel("road_height", "m", "Height of the road under the CG, as a tyre feels it"),
    kit.Channel("az", "m/s²", "Vertical acceleration of the CG"),
    kit.Channel("az_rms", "m/s²", "Its RMS through the tick; on ridges, at the tick"),
    kit.Channel("tick_peak_g", "g", "The largest `g_load` in the tick; on ridges, at the tick"),
    kit.Channel("tick_peak_load", "N", "The largest load on a point in the tick; on ridges, at the tick"),
)

EVENTS = kit.Events()
_TOUCHDOWN = EVENTS.add("touchdown", "A point met the ground after all had been off it")
_BOTTOM_OUT = EVENTS.add("bottom_out", "A point reached compression_limit")
_LANDED = EVENTS.add(
    "landed", "Under Orbiter's law the body was frozen after 5 s at rest, until the next edit"
)
_NO_REST = EVENTS.add(
    "no_rest", "It was to start at rest, but no upright rest was found, so it was set down level"
)
_TOO_STIFF = EVENTS.add(
    "stiff",
    "To keep up with real time, stiff points now take implicit steps, which damp fast shaking",
)


class Chassis(kit.BodyState):
    odometer: float
    deepest: float  # at the last tick
    still_ticks: int
    still_position: kit.Triple  # where that count began
    still_rotation: kit.Matrix
    learnt: float  # the cruise control's integral term
    restless: bool  # it was to start at rest, and could not
    told_stiff: bool  # since the last edit


class State(NamedTuple):
    chassis: Chassis
    grips: Array
    peaks: Array  # of Peak, kept up only with `fine_steps`
    ride: Ride
    stiff: Stiff


def point_channels(values: Values) -> tuple[kit.Channel, ...]:
    return (*common.point_channels(len(touchdown_points(values))), *_RIDE_CHANNELS)


def start(model: Model) -> State:
    points, chassis, ride = model.gear.points, kit.new_record(Chassis), kit.new_record(Ride)
    grips = kit.new_records(contact.Grip, len(points))
    if model.settings.start == Start.DROP:
        body = _dropped(model)
    elif rest := at_rest(model):
        body, grips, chassis.learnt = rest
    else:
        body, chassis.restless = set_down(model), True
    rigid_body.write_body(chassis, body)
    chassis.deepest = max(0.0, -body.position[2] - (points["arm"] @ body.rotation[2]).min())
    if model.ground.shape != RoadShape.RIDGES or model.settings.start == Start.AT_REST:
        chassis.deepest = max(
            0.0, *(contact.touch(model.ground, point, body, ZERO).depth for point in points)
        )
    ride.last_square = -1.0
    state = State(chassis, grips, kit.new_records(Peak, len(points) + 1), ride, new_stiff(model))
    if model.settings.fine_steps:
        note_peaks(model, state.grips, state.peaks, rigid_body.read_body(chassis), ZERO)
    return state


def _dropped(model: Model) -> Body:
    settings = model.settings
    lean = product(rotation_about(Y_AXIS, -settings.pitch), rotation_about(X_AXIS, settings.roll))
    if settings.yaw:
        lean = product(rotation_about(Z_AXIS, -settings.yaw), lean)
    rotation = product(lean, model.stance)
    velocity = apply_transposed(model.to_world, vec(settings.velocity))
    spin = apply_transposed(model.to_world, vec(settings.spin))
    momentum = rigid_body.in_world(model.mass.inertia, rotation, spin)
    return Body((0.0, 0.0, settings.height), velocity, rotation, momentum)


def adapt(change: kit.Change[Model], state: State) -> None:
    before, after = change.before.settings, change.after.settings
    rigid_body.keep_motion(state.chassis, change.before.mass, change.after.mass)
    state.chassis.still_ticks, state.chassis.told_stiff = 0, False
    # Friction held for a heavier body, or under the other law, would kick this one.
    state.grips["friction"] *= min(after.mass / before.mass, 1.0) * (before.contact_law == after.contact_law)


@law
def step(model: Model, state: State, clock: Clock) -> None:
    chassis, ride, airborne = state.chassis, state.ride, state.chassis.deepest == 0.0
    ride.force = ride.load = ride.squares = 0.0
    ration(state.stiff.effort)
    if chassis.still_ticks < _TICKS_TO_FREEZE:
        body, throttle, road_pace = rigid_body.read_body(chassis), 1.0, 0.0
        if model.cruise.speed > 0.0:
            throttle, chassis.learnt = cruise(model, body, chassis.learnt, airborne)
        if model.stride < math.inf:
            road_pace = road_pace_for(model, body)
        contacts = contact.Contacts(
            model.mass, contact.throttled(model.gear, throttle), model.ground, state.grips
        )
        parts = OnGround(
            model, contacts, state.peaks, ride, state.stiff, road_pace, kit.tick_start(clock), airborne
        )
        move(model.mass, parts, chassis, clock)
        chassis.odometer += dot(apply(mat(chassis.rotation), model.stance[0]), vec(chassis.velocity)) * TICK


@law
def _attitude(stands: Mat) -> tuple[float, float, float]:
    """Pitch, roll and heading in degrees."""
    pitch = math.atan2(stands[2][0], math.sqrt(stands[0][0] ** 2 + stands[1][0] ** 2))
    roll, heading = math.atan2(stands[2][1], stands[2][2]), math.atan2(stands[0][0], stands[1][0])
    return math.degrees(pitch), math.degrees(roll), math.degrees(heading)


@kit.shared_law
def _lifted_g(model: Model, row: Row, support: Vec, time: float) -> float:
    felt = apply(model.to_world, add(support, lift_force(model, time)))
    felt = add(felt, add(vec(row.friction), vec(row.pull_force)))
    return norm(felt) / (model.mass.total * common.STANDARD_GRAVITY)


@law
def observe(model: Model, state: State, time: float, row: Row, per_point: Array) -> None:
    settings, body, count = model.settings, rigid_body.read_body(state.chassis), len(model.gear.points)
    omega = rigid_body.angular_velocity(model.mass, body)
    support, grip, total_load, deepest, stored, most_load = ZERO, ZERO, 0.0, 0.0, 0.0, state.ride.load
    for i in range(count):
        point = model.gear.points[i]
        depth = load = 0.0
        stowed = settings.gear_up and point.stiffness == 0.0
        if contact.may_touch(model.ground, point, body) and not (stowed or out_of_reach(model, body)):
            at = contact.touch_again(model.ground, point, state.grips[i], body, omega)
            if at.depth > 0.0:
                depth = at.depth
                if model.gear.on_struts:
                    along, load, _ = struts.on_strut(point, body, omega, at)
                    depth = along.depth
                    stored += 0.5 * point.stiffness * depth**2
                elif is_physical(model):
                    depth, load = contact.travel(model.gear, at), contact.physical_load(model.gear, point, at)
                    stored += contact.physical_energy(model.gear, point, depth)
                else:
                    load = orbiter_contact.orbiter_load(point, at)
                    stored += orbiter_contact.orbiter_energy(point, depth)
                if state.stiff.effort.solved:  # k·d + c·ḋ would magnify the step's least error
                    load = state.grips[i].load
                support = add_scaled(support, at.normal, load)
                grip = add(grip, vec(state.grips[i].friction))
        per_point[i], per_point[count + i] = depth, load
        total_load, deepest = total_load + load, max(deepest, depth)
        most_load = max(most_load, load)

    to_world = model.to_world
    position, velocity = apply(to_world, body.position), apply(to_world, body.velocity)
    rotation = product(to_world, body.rotation)
    pull = pulled(model, body, omega)[0]
    put(row.position, position)
    put(row.velocity, velocity)
    row.pitch, row.roll, row.heading = _attitude(product(rotation, transposed(model.stance)))
    row.speed, row.height, row.odometer = norm(velocity), body.position[2], state.chassis.odometer
    put(row.omega, scale(apply(to_world, omega), 180.0 / math.pi))
    put_mat(row.rotation, rotation)
    row.total_load, row.deepest = total_load, deepest
    put(row.friction, apply(to_world, grip))
    put(row.pull_force, apply(to_world, pull))
    row.g_load = norm(add(add(support, grip), pull)) / (settings.mass * common.STANDARD_GRAVITY)
    put(row.momentum, scale(velocity, settings.mass))
    put(row.angular_momentum, apply(to_world, body.angular_momentum))
    row.energy = (
        rigid_body.kinetic_energy(model.mass, body, omega)
        + settings.mass * settings.gravity * position[2]
        + stored
    )
    if settings.lift > 0.0:
        row.g_load = _lifted_g(model, row, support, time)
        support = add(support, lift_force(model, time))
    ride, first = state.ride, 2 * count
    az = dot(add(add(support, grip), pull), to_world[2]) / settings.mass - settings.gravity
    per_point[first] = (
        road_under(model, body) if model.ground.bump_height > 0.0 or model.stride < math.inf else 0.0
    )
    per_point[first + 1] = az
    per_point[first + 2] = math.sqrt(ride.squares / TICK) if ride.squares > 0.0 else abs(az)
    per_point[first + 3] = max(row.g_load, ride.force / (settings.mass * common.STANDARD_GRAVITY))
    per_point[first + 4] = most_load


@kit.shared_law
def _is_still(chassis: Chassis, row: Row) -> bool:
    """Orbiter divides by the time since the vessel last moved: first over 0.1 s, then over each frame."""
    ticks = chassis.still_ticks + 1
    if ticks == 1:  # the pose a tick ago, near enough
        put(chassis.still_position, add_scaled(vec(chassis.position), vec(chassis.velocity), -TICK))
        put_mat(chassis.still_rotation, mat(chassis.rotation))
    if ticks < _TICKS_TO_LOOK:
        return True
    distance, angle = row.speed * _FRAME, math.radians(norm(vec(row.omega))) * _FRAME
    if ticks == _TICKS_TO_LOOK:
        distance = norm(sub(vec(chassis.position), vec(chassis.still_position)))
        now, then = mat(chassis.rotation), mat(chassis.still_rotation)
        cosine = 0.5 * (dot(now[0], then[0]) + dot(now[1], then[1]) + dot(now[2], then[2]) - 1.0)
        angle = math.acos(kit.clamp(cosine, -1.0, 1.0)) * ticks / (ticks - 1)
    return bool(max(distance**2, angle) <= _STILL * ticks * TICK)


@law
def note_events(model: Model, state: State, clock: Clock, row: Row) -> None:
    chassis, limit, time = state.chassis, model.gear.compression_limit, kit.tick_end(clock)
    if chassis.restless:
        chassis.restless = False
        emit(clock, _NO_REST, 0.0)
    if state.stiff.effort.implicit_steps and not chassis.told_stiff:
        chassis.told_stiff = True
        emit(clock, _TOO_STIFF, time)
    if chassis.deepest == 0.0 < row.deepest:
        emit(clock, _TOUCHDOWN, time)
    if is_physical(model):
        if limit > 0.0 and chassis.deepest < limit <= row.deepest:
            emit(clock, _BOTTOM_OUT, time)
    elif chassis.still_ticks < _TICKS_TO_FREEZE:
        powered = (
            model.settings.throttle != 0.0 or model.cruise.speed > 0.0 or norm(lift_force(model, time)) > 0.0
        )
        still = not powered and _is_still(chassis, row)
        chassis.still_ticks = chassis.still_ticks + 1 if still and row.deepest > 0.0 else 0
        if chassis.still_ticks == _TICKS_TO_FREEZE:
            put(chassis.velocity, ZERO)
            put(chassis.angular_momentum, ZERO)
            emit(clock, _LANDED, time)
    chassis.deepest = row.deepest
