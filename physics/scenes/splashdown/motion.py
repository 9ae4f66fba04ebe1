"""The splashdown scene's model, state, step and channels."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kinelab.physics.core import rigid_body
from kinelab.physics.core.buoyancy import HullTree, displaced
from kinelab.physics.core.compiler import Array, Record, kernel, law
from kinelab.physics.core.integrator import TICK, Loads, largest_rates, make_stepper, pace_for
from kinelab.physics.core.pull import pull_loads
from kinelab.physics.core.rigid_body import Body, angular_velocity, kinetic_energy, read_body
from kinelab.physics.core.vectors import (
    X_AXIS,
    Y_AXIS,
    ZERO,
    Vec,
    add,
    apply,
    clamp,
    cross,
    dot,
    norm,
    product,
    put,
    put_mat,
    rotation_about,
    scale,
    sub,
    unit,
    vec,
)
from kinelab.physics.errors import InputError
from kinelab.physics.scenes.splashdown.hull import Hull, bag_places, hull_of
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec import body as common
from kinelab.physics.spec.body import STANDARD_GRAVITY
from kinelab.physics.spec.channels import Channels, Sheet, scalar, vector
from kinelab.physics.spec.params import Values, new_record
from kinelab.physics.spec.scene import Change, Model, Readout, State

CHANNELS = Channels(
    common.POSITION,
    common.VELOCITY,
    scalar("tilt", "°", "Angle of the hull's axis from the vertical, 0–180"),
    scalar("volume", "m³", "Displaced volume"),
    vector("cb", "m", "Centre of buoyancy (the CG when dry)"),
    scalar("displaced_mass", "kg", "Mass of the displaced water"),
    scalar("righting_arm", "m", "Level distance from CG to CB, positive when it reduces the tilt"),
    common.MOMENTUM,
    common.ANGULAR_MOMENTUM,
    common.OMEGA,
    common.ROTATION,
    scalar("weight", "N", "Weight, downward"),
    scalar("buoyancy", "N", "Buoyancy, upward"),
    vector("drag", "N", "Drag"),
    common.PULL_FORCE,
    vector("force", "N", "Total force"),
    vector("buoyancy_torque", "N·m", "Torque of the buoyancy about the CG"),
    vector("drag_torque", "N·m", "Torque of the drag"),
    vector("pull_torque", "N·m", "Torque of the pulling spring"),
    vector("torque", "N·m", "Total torque"),
    scalar("acceleration", "g", "Size of the CG's acceleration"),
    scalar("g_load", "g", "Acceleration as the crew feels it: 1 afloat, 0 in free fall"),
    scalar("bag_fill", "", "Share of their volume that the uprighting bags hold"),
    scalar("energy", "J", "Kinetic energy, plus the potential energy of body and water"),
)

_SETTINGS = PARAMS.record_type([*rigid_body.MASS_FIELDS, ("pace", "f8"), ("hull_volume", "f8")])
_STATE = np.dtype([*rigid_body.BODY_FIELDS, ("bag_fill", "f8")])


class _Floats(NamedTuple):
    """Whatever displaces water."""

    hull: HullTree
    bags: Array
    bag_radius: float


def build(values: Values) -> Model:
    model = PARAMS.record(_SETTINGS, values)
    settings, hull = model[0], hull_of(values)
    rigid_body.set_inertia(settings, _inertia(values, hull))
    settings.hull_volume = hull.volume
    settings.pace = _pace(settings, hull)
    return model, hull.tree, bag_places(values)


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


def _pace(settings: Record, hull: Hull) -> float:
    """Substeps a second for the drag, and for the water as a spring under the hull's widest section."""
    least_inertia = np.linalg.eigvalsh(settings.inertia_tensor.reshape(3, 3))[0]
    _, middle, longest = np.sort(hull.size / 2)
    offset = np.linalg.norm(hull.bounds.mean(axis=0) - settings.cg_offset)
    stiffness = settings.water_density * settings.gravity * 4 * middle * longest
    swing = stiffness * (1 / settings.mass + (longest**2 / 3 + offset**2) / least_inertia)
    if settings.bag_inflation > 0:
        lever = math.hypot(settings.bag_spread, settings.bag_height) + np.linalg.norm(settings.cg_offset)
        area = settings.bag_count * math.pi * settings.bag_radius**2
        swing += (
            settings.water_density * settings.gravity * area * (1 / settings.mass + lever**2 / least_inertia)
        )
    sliding, turning = settings.linear_drag / settings.mass, settings.angular_drag / least_inertia
    most_decay, most_swing = largest_rates()
    for name, excess in (
        ("linear_drag", sliding / most_decay),
        ("angular_drag", turning / most_decay),
        ("water_density", swing / most_swing),
    ):
        if excess > 1:
            raise InputError(
                f"{name} = {settings[name]:g} is too stiff to simulate for a body of {settings.mass:g} kg; "
                f"the largest value that works is {0.99 * settings[name] / excess:.3g}"
            )
    return pace_for(max(sliding, turning), swing)


def start(model: Model) -> State:
    settings, state = model[0][0], new_record(_STATE)
    rotation = product(rotation_about(Y_AXIS, settings.trim), rotation_about(X_AXIS, settings.tilt))
    momentum = rigid_body.in_world(settings.inertia_tensor, rotation, vec(settings.spin))
    rigid_body.write_body(state[0], Body((0, 0, settings.height), vec(settings.velocity), rotation, momentum))
    state[0].bag_fill = settings.bag_inflation
    return (state,)


def adapt(change: Change, state: State) -> None:
    rigid_body.keep_motion(state[0][0], change.before[0][0], change.after[0][0])


class _Forces(NamedTuple):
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
def _forces(settings: Record, floats: _Floats, body: Body, omega: Vec) -> _Forces:
    up, cg = body.rotation[2], vec(settings.cg_offset)  # both in the hull's axes
    volume, moment = displaced(
        floats.hull, floats.bags, floats.bag_radius, up, dot(up, cg) - body.position[2]
    )
    cb_arm = apply(body.rotation, sub(scale(moment, 1.0 / volume), cg)) if volume > 0.0 else ZERO
    weight = settings.mass * settings.gravity
    buoyancy = settings.water_density * volume * settings.gravity
    drag = scale(body.velocity, -settings.linear_drag)
    pull, pull_torque = pull_loads(settings, body, omega, vec(settings.pull_target))
    buoyancy_torque = cross(cb_arm, (0.0, 0.0, buoyancy))
    drag_torque = scale(omega, -settings.angular_drag)
    return _Forces(volume, cb_arm, weight, buoyancy, drag, pull, buoyancy_torque, drag_torque, pull_torque)


@law
def _total(settings: Record, f: _Forces) -> Loads:
    force = add((0.0, 0.0, f.buoyancy - f.weight), add(f.drag, f.pull))
    return Loads(force, add(f.buoyancy_torque, add(f.drag_torque, f.pull_torque)), settings.pace)


@law
def _loads(settings: Record, floats: _Floats, body: Body, omega: Vec) -> Loads:
    return _total(settings, _forces(settings, floats, body, omega))


_step = make_stepper(_loads)


@law
def _observe(settings: Record, floats: _Floats, body: Body, row: Record) -> None:
    omega = angular_velocity(settings, body)
    forces = _forces(settings, floats, body, omega)
    total = _total(settings, forces)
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
    row.acceleration = norm(total.force) / (settings.mass * STANDARD_GRAVITY)
    row.g_load = norm(add(total.force, (0.0, 0.0, forces.weight))) / (settings.mass * STANDARD_GRAVITY)
    potential = forces.weight * body.position[2] - forces.buoyancy * cb[2]
    row.energy = kinetic_energy(settings, body, omega) + potential


@kernel
def run(model: Model, state: State, tick: int, sheet: Sheet) -> None:
    settings, body = model[0][0], state[0][0]
    for i in range(len(sheet.rows)):
        if i > 0:
            most = TICK / max(settings.bag_fill_time, TICK)
            body.bag_fill = clamp(settings.bag_inflation, body.bag_fill - most, body.bag_fill + most)
        floats = _Floats(model[1], model[2], settings.bag_radius * body.bag_fill ** (1.0 / 3.0))
        if i > 0:
            _step(settings, floats, body)
        _observe(settings, floats, read_body(body), sheet.rows[i])
        sheet.rows[i].bag_fill = body.bag_fill


def readouts(values: Values, model: Model, now: Mapping[str, float]) -> list[Readout]:
    density = values["water_density"]
    needed = values["mass"] / density if density else math.inf
    bags = now["bag_fill"] * values["bag_count"] * 4 / 3 * math.pi * values["bag_radius"] ** 3
    return [
        Readout("Tilt", now["tilt"], "°"),
        Readout("CG height", now["z"], "m"),
        Readout("Displaced volume", now["volume"], "m³"),
        Readout(
            "Volume at rest",
            needed if needed <= model[0][0].hull_volume + bags else "sinks",
            "m³",
            "Archimedes: the mass over the water's density.",
        ),
        Readout("Righting arm", now["righting_arm"], "m", "Positive while buoyancy turns the hull upright."),
        Readout("Felt load", now["g_load"], "g", "With no slamming or added mass, not a real capsule's."),
    ]
