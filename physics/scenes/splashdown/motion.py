"""The splashdown scene in Trick's water: its model, state, step and channels."""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import (
    TICK,
    X_AXIS,
    Y_AXIS,
    ZERO,
    Array,
    Body,
    Clock,
    InputError,
    Loads,
    Values,
    Vec,
    add,
    apply,
    clamp,
    common,
    cross,
    dot,
    law,
    norm,
    product,
    put,
    put_mat,
    rigid_body,
    rotation_about,
    scale,
    sub,
    unit,
    vec,
)
from kinelab.physics.scenes.splashdown.hull import Hull, bag_places, hull_of
from kinelab.physics.scenes.splashdown.params import PARAMS, Settings

_CHEAP_PACE = 12_000.0  # substeps a second, up to which the pace is the same in every pose


class Row:
    position = common.POSITION
    velocity = common.VELOCITY
    tilt = kit.channel("°", "Angle of the hull's axis from the vertical, 0–180")
    volume = kit.channel("m³", "Displaced volume")
    cb = kit.vector_channel("m", "Centre of buoyancy (the CG when dry)")
    displaced_mass = kit.channel("kg", "Mass of the displaced water")
    righting_arm = kit.channel("m", "Level distance from CG to CB, positive when it reduces the tilt")
    momentum = common.MOMENTUM
    angular_momentum = common.ANGULAR_MOMENTUM
    omega = common.OMEGA
    rotation = common.ROTATION
    weight = kit.channel("N", "Weight, downward")
    buoyancy = kit.channel("N", "Buoyancy, upward")
    drag = kit.vector_channel("N", "Drag")
    pull_force = common.PULL_FORCE
    force = kit.vector_channel("N", "Total force")
    buoyancy_torque = kit.vector_channel("N·m", "Torque of the buoyancy about the CG")
    drag_torque = kit.vector_channel("N·m", "Torque of the drag")
    pull_torque = kit.vector_channel("N·m", "Torque of the pulling spring")
    torque = kit.vector_channel("N·m", "Total torque")
    acceleration = kit.channel("g", "Size of the CG's acceleration")
    g_load = kit.channel("g", "Acceleration as the crew feels it: 1 afloat, 0 in free fall")
    bag_fill = kit.channel("", "Share of their volume that the uprighting bags hold")
    energy = kit.channel("J", "Kinetic energy, plus the potential energy of body and water")
    wave_z = kit.channel("m", "Height of the surface over or under the CG")
    g_peak = kit.channel("g", "The most `g_load` since the last tick; in Trick's water, at this one")


class Model(NamedTuple):
    settings: Settings
    mass: kit.Mass
    pull: kit.Pull
    hull: kit.HullTree
    hull_volume: float
    bags: Array  # their places
    pace: float
    bag_pace: float  # see kit.pace_of_bags
    weight: float


class State(kit.BodyState):
    bag_fill: float


class Running(NamedTuple):
    model: Model
    last: kit.LastClip  # a tick begins in the pose that was just observed


class Floating(NamedTuple):
    """The model, with its bags as full as they are in this tick."""

    model: Model
    bag_radius: float
    last: kit.LastClip


def build(values: Values, cheap_pace: float = _CHEAP_PACE) -> Model:
    settings, hull = PARAMS.settings(values), hull_of(values)
    mass = rigid_body.mass_of(settings.mass, settings.cg_offset, _inertia(values, hull))
    pull = common.pull_of(settings, mass.cg)
    pace, bag_pace = float(_pace(settings, mass, hull, settings.bag_inflation > 0)), 0.0
    if pace > cheap_pace and settings.bag_inflation > 0:
        pace, bag_pace = max(float(_pace(settings, mass, hull, False)), cheap_pace), pace
    weight = float(settings.mass * settings.gravity)
    return Model(settings, mass, pull, hull.tree, hull.volume, bag_places(values), pace, bag_pace, weight)


def _inertia(values: Values, hull: Hull) -> Array:
    """Over mass. A moved CG keeps the tensor, as the source's radii do."""
    if values["hull"] == "capsule":
        squares = np.square(values["gyration"])
        if np.sort(squares)[1] < 1e-12:
            raise InputError(
                "gyration leaves the body no inertia about one axis; make two of its radii positive"
            )
        return np.diag(squares.sum() - squares)
    (xx, yy, zz), (yz, xz, xy) = values["inertia"], values["inertia_products"]
    tensor = np.where(np.diag([xx, yy, zz]) > 0, np.diag([xx, yy, zz]), hull.inertia)
    if any(values["inertia_products"]) or min(xx, yy, zz) > 0:
        tensor = np.diag(np.diag(tensor)) + np.array([[0, xy, xz], [xy, 0, yz], [xz, yz, 0]])
    if np.linalg.eigvalsh(tensor)[0] <= 1e-12 * tensor.max():
        raise InputError("inertia_products are too large for this inertia; no body has such a tensor")
    return np.asarray(tensor)


def _pace(settings: Settings, mass: kit.Mass, hull: Hull, with_bags: bool) -> float:
    """Substeps a second for the drag, and for the water as a spring under the hull's widest section."""
    least_inertia = np.linalg.eigvalsh(np.array(mass.inertia))[0]
    _, middle, longest = np.sort(hull.size / 2)
    offset = np.linalg.norm(hull.bounds.mean(axis=0) - settings.cg_offset)
    stiffness = settings.water_density * settings.gravity * 4 * middle * longest
    swing = stiffness * (1 / settings.mass + (longest**2 / 3 + offset**2) / least_inertia)
    if with_bags:
        lever = math.hypot(settings.bag_spread, settings.bag_height) + np.linalg.norm(settings.cg_offset)
        area = settings.bag_count * math.pi * settings.bag_radius**2
        swing += (
            settings.water_density * settings.gravity * area * (1 / settings.mass + lever**2 / least_inertia)
        )
    sliding, turning = settings.linear_drag / settings.mass, settings.angular_drag / least_inertia
    most_decay, most_swing = kit.largest_rates()
    for name, excess in (
        ("linear_drag", sliding / most_decay),
        ("angular_drag", turning / most_decay),
        ("water_density", swing / most_swing),
    ):
        if excess > 1:
            given = getattr(settings, name)
            raise InputError(
                f"{name} = {given:g} is too stiff to simulate for a body of {settings.mass:g} kg; "
                f"the largest value that works is {0.99 * given / excess:.3g}"
            )
    return kit.pace_for(max(sliding, turning), swing)


def start(model: Model) -> State:
    state = kit.new_record(State)
    place(model, state)
    return state


def place(model: Model, state: State) -> None:
    settings = model.settings
    rotation = product(rotation_about(Y_AXIS, settings.trim), rotation_about(X_AXIS, settings.tilt))
    momentum = rigid_body.in_world(model.mass.inertia, rotation, vec(settings.spin))
    rigid_body.write_body(state, Body((0, 0, settings.height), vec(settings.velocity), rotation, momentum))
    state.bag_fill = settings.bag_inflation


def adapt(change: kit.Change[Model], state: State) -> None:
    rigid_body.keep_motion(state, change.before.mass, change.after.mass)


class Forces(NamedTuple):
    volume: float
    cb_arm: Vec  # from the CG to the centre of buoyancy
    weight: float
    buoyancy: float
    drag: Vec
    pull: Vec
    buoyancy_torque: Vec
    drag_torque: Vec
    pull_torque: Vec


@law
def bag_radius(model: Model, state: State) -> float:
    return float(model.settings.bag_radius * state.bag_fill ** (1.0 / 3.0))


@law
def forces(floating: Floating, body: Body, omega: Vec) -> Forces:
    model, settings = floating.model, floating.model.settings
    up, cg = body.rotation[2], model.mass.cg  # both in the hull's axes
    level = dot(up, cg) - body.position[2]
    volume, moment = kit.displaced_again(
        model.hull, model.bags, floating.bag_radius, up, level, floating.last
    )
    cb_arm = apply(body.rotation, sub(scale(moment, 1.0 / volume), cg)) if volume > 0.0 else ZERO
    buoyancy = settings.water_density * volume * settings.gravity
    drag = kit.linear_drag(body.velocity, settings.linear_drag)
    pull, pull_torque = kit.pull_loads(model.pull, model.mass, body, omega)
    buoyancy_torque = cross(cb_arm, (0.0, 0.0, buoyancy))
    drag_torque = kit.linear_drag(omega, settings.angular_drag)
    return Forces(
        volume, cb_arm, model.weight, buoyancy, drag, pull, buoyancy_torque, drag_torque, pull_torque
    )


@law
def bag_pace(floating: Floating, body: Body) -> float:
    model, up = floating.model, body.rotation[2]
    if model.bag_pace == 0.0:
        return 0.0
    level = dot(up, model.mass.cg) - body.position[2]
    return kit.pace_of_bags(model.bags, floating.bag_radius, model.bag_pace, up, level)


@law
def _total(model: Model, f: Forces) -> Loads:
    force = add((0.0, 0.0, f.buoyancy - f.weight), add(f.drag, f.pull))
    return Loads(force, add(f.buoyancy_torque, add(f.drag_torque, f.pull_torque)), model.pace)


@law
def _loads(floating: Floating, body: Body, omega: Vec, time: float) -> Loads:
    force, torque, pace = _total(floating.model, forces(floating, body, omega))
    return Loads(force, torque, max(pace, bag_pace(floating, body)))


_move = kit.make_stepper(_loads, smooth=True)


@law
def fill_bags(model: Model, state: State) -> None:
    most = TICK / max(model.settings.bag_fill_time, TICK)
    state.bag_fill = clamp(model.settings.bag_inflation, state.bag_fill - most, state.bag_fill + most)


@law
def step(run: Running, state: State, clock: Clock) -> None:
    model = run.model
    fill_bags(model, state)
    _move(model.mass, Floating(model, bag_radius(model, state), run.last), state, clock)


@law
def observe(run: Running, state: State, time: float, row: Row, extra: Array) -> None:
    model, body = run.model, rigid_body.read_body(state)
    omega = rigid_body.angular_velocity(model.mass, body)
    found = forces(Floating(model, bag_radius(model, state), run.last), body, omega)
    report(model, state, body, omega, found, _total(model, found), row)


@law
def report(
    model: Model, state: State, body: Body, omega: Vec, forces: Forces, total: Loads, row: Row
) -> None:
    settings = model.settings
    r = body.rotation
    lean = (r[0][2], r[1][2], 0.0)  # the level part of the hull's axis
    cb = add(body.position, forces.cb_arm)
    put(row.position, body.position)
    put(row.velocity, body.velocity)
    row.tilt = math.degrees(math.atan2(norm(lean), r[2][2]))
    row.volume = forces.volume
    put(row.cb, cb)
    row.displaced_mass = settings.water_density * forces.volume
    row.righting_arm = dot(forces.cb_arm, unit(lean, ZERO))
    put(row.momentum, scale(body.velocity, settings.mass))
    put(row.angular_momentum, body.angular_momentum)
    put(row.omega, scale(omega, 180.0 / math.pi))
    put_mat(row.rotation, r)
    row.weight, row.buoyancy = forces.weight, forces.buoyancy
    put(row.drag, forces.drag)
    put(row.pull_force, forces.pull)
    put(row.force, total.force)
    put(row.buoyancy_torque, forces.buoyancy_torque)
    put(row.drag_torque, forces.drag_torque)
    put(row.pull_torque, forces.pull_torque)
    put(row.torque, total.torque)
    row.acceleration = norm(total.force) / (settings.mass * common.STANDARD_GRAVITY)
    row.g_load = norm(add(total.force, (0.0, 0.0, forces.weight))) / (settings.mass * common.STANDARD_GRAVITY)
    potential = forces.weight * body.position[2] - forces.buoyancy * cb[2]
    row.energy = rigid_body.kinetic_energy(model.mass, body, omega) + potential
    row.bag_fill, row.wave_z, row.g_peak = state.bag_fill, 0.0, row.g_load
