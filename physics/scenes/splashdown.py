"""A crew module dropped into water, after SIM_splashdown in NASA's Trick (github.com/nasa/trick).

Departures from the source: it counts grid points for the displaced volume, which makes the floating module
flicker, where we clip a mesh; and its drag uses the previous RK4 stage's velocity, where ours uses the
current one. Neither has slamming or added mass, so the peak g is not a real capsule's.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kinelab.physics.core import rigid_body
from kinelab.physics.core.buoyancy import HullTree, build_tree, submerged
from kinelab.physics.core.compiler import Array, Record, kernel, law
from kinelab.physics.core.integrator import Loads, largest_rates, make_stepper, pace_for
from kinelab.physics.core.pull import pull_loads
from kinelab.physics.core.rigid_body import Body, angular_velocity, kinetic_energy, read_body
from kinelab.physics.core.solids import CapsuleShape, capsule_profile, revolve
from kinelab.physics.core.vectors import (
    X_AXIS,
    ZERO,
    Vec,
    add,
    apply,
    cross,
    dot,
    norm,
    put,
    put_mat,
    rotation_about,
    scale,
    sub,
    unit,
    vec,
)
from kinelab.physics.errors import InputError
from kinelab.physics.spec import body as common
from kinelab.physics.spec.body import STANDARD_GRAVITY
from kinelab.physics.spec.channels import Channels, Sheet, scalar, vector
from kinelab.physics.spec.params import Number, Params, Values, Vector, group, new_record
from kinelab.physics.spec.scene import Change, Model, Readout, Scene, State

PARAMS = Params(
    group(
        "Body",
        common.mass(9300, slider=(1000, 50000)),
        common.cg_offset(1.0, main=True),
        Vector("gyration", (1, 1, 1), "Radii A, B, C: the inertia is mass × (B²+C², A²+C², A²+B²).",
               unit="m", limits=(0, 1e4), slider=(0.2, 3)),
    ),
    group(
        "Water and air",
        Number("water_density", 1025, "Sea water 1025, fresh water 1000.",
               unit="kg/m³", limits=(0, 1e5), slider=(200, 2000), main=True),
        Number("linear_drag", 2000, "Force against each m/s of velocity, in air as in water.",
               unit="N·s/m", limits=(0, 1e12), slider=(0, 20000), main=True),
        Number("angular_drag", 5000, "Torque against each rad/s of spin, in air as in water.",
               unit="N·m·s", limits=(0, 1e15), slider=(0, 50000), main=True),
        common.gravity(),
    ),
    group(
        "Start",
        Number("height", 3, "Starting height of the CG above the water.",
               unit="m", limits=(-1e5, 1e5), slider=(-6, 20)),
        Number("tilt", 120, "Starting right-handed turn about world x.",
               unit="°", limits=(-360, 360), slider=(0, 180)),
        *common.start_motion(fastest=15),
        live=False,
    ),
    group(
        "Hull",
        Number("shield_radius", 6.04, "Radius of the sphere that forms the heat shield.",
               unit="m", limits=(1e-3, 1e4), slider=(5.4, 7)),
        Number("shield_centre", 5.14, "Height of that sphere's centre above the default CG.",
               unit="m", limits=(-1e4, 1e4), slider=(4.2, 5.8)),
        Number("cone_apex", 3.82, "Height of the apex of the cone that forms the side.",
               unit="m", limits=(-1e4, 1e4), slider=(2.5, 6)),
        Number("cone_angle", 32.5, "Half-angle of that cone.", unit="°", limits=(0.1, 89.9), slider=(15, 50)),
        Number("top_height", 2.40, "Height of the flat top.",
               unit="m", limits=(-1e4, 1e4), slider=(0.5, 3.8)),
    ),
    common.PULL,
)  # fmt: skip

CHANNELS = Channels(
    common.POSITION,
    common.VELOCITY,
    scalar("tilt", "°", "Angle of the hull's axis from the vertical, 0–180"),
    scalar("volume", "m³", "Displaced volume"),
    vector("cb", "m", "Centre of buoyancy (the CG when dry)"),
    scalar("displaced_mass", "kg", "Mass of the displaced water"),
    scalar("righting_arm", "m", "Level distance from CG to CB, positive when it reduces the tilt"),
    vector("momentum", "kg·m/s", "Linear momentum"),
    vector("angular_momentum", "kg·m²/s", "Angular momentum about the CG"),
    vector("omega", "°/s", "Angular velocity"),
    common.ROTATION,
    scalar("weight", "N", "Weight, downward"),
    scalar("buoyancy", "N", "Buoyancy, upward"),
    vector("drag", "N", "Drag"),
    vector("pull_force", "N", "Force of the pulling spring"),
    vector("force", "N", "Total force"),
    vector("buoyancy_torque", "N·m", "Torque of the buoyancy about the CG"),
    vector("drag_torque", "N·m", "Torque of the drag"),
    vector("pull_torque", "N·m", "Torque of the pulling spring"),
    vector("torque", "N·m", "Total torque"),
    scalar("acceleration", "g", "Size of the CG's acceleration"),
    scalar("g_load", "g", "Acceleration as the crew feels it: 1 afloat, 0 in free fall"),
    scalar("energy", "J", "Kinetic energy, plus the potential energy of body and water"),
)

_SETTINGS = PARAMS.record_type([*rigid_body.MASS_FIELDS, ("pace", "f8"), ("hull_volume", "f8")])
_STATE = np.dtype(rigid_body.BODY_FIELDS)


class Hull(NamedTuple):
    tree: HullTree
    volume: float
    half_size: Array
    centre: Array


def capsule_shape(values: Values) -> CapsuleShape:
    return CapsuleShape(*(values[name] for name in CapsuleShape._fields))


@lru_cache(maxsize=8)
def _capsule(shape: CapsuleShape) -> Hull:
    profile = capsule_profile(shape)
    if len(profile) == 0:
        keel = shape.shield_centre - shape.shield_radius
        raise InputError(f"the hull is empty: top_height and cone_apex must be above its keel at {keel:g} m")
    tree = build_tree(revolve(profile))
    root = tree.nodes[1]
    return Hull(tree, root["volume"] / 6, root["half_size"], root["centre"])


def build(values: Values) -> Model:
    model = PARAMS.record(_SETTINGS, values)
    settings, hull = model[0], _capsule(capsule_shape(values))
    squares = settings.gyration**2
    if np.sort(squares)[1] < 1e-12:
        raise InputError("gyration leaves the body no inertia about one axis; make two of its radii positive")
    rigid_body.set_inertia(settings, np.diag(squares.sum() - squares))
    settings.hull_volume = hull.volume
    settings.pace = _pace(settings, hull)
    return model, hull.tree


def _pace(settings: Record, hull: Hull) -> float:
    """Substeps a second for the drag, and for the water as a spring under the hull's widest section."""
    least_inertia = np.linalg.eigvalsh(settings.inertia_tensor.reshape(3, 3))[0]
    _, middle, longest = np.sort(hull.half_size)
    offset = np.linalg.norm(hull.centre - settings.cg_offset)
    stiffness = settings.water_density * settings.gravity * 4 * middle * longest
    swing = stiffness * (1 / settings.mass + (longest**2 / 3 + offset**2) / least_inertia)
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
    rotation = rotation_about(X_AXIS, settings.tilt)
    momentum = rigid_body.in_world(settings.inertia_tensor, rotation, vec(settings.spin))
    rigid_body.write_body(state[0], Body((0, 0, settings.height), vec(settings.velocity), rotation, momentum))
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
def _forces(settings: Record, hull: HullTree, body: Body, omega: Vec) -> _Forces:
    up, cg = body.rotation[2], vec(settings.cg_offset)  # both in the hull's axes
    volume, moment = submerged(hull, up, dot(up, cg) - body.position[2])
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
def _loads(settings: Record, hull: HullTree, body: Body, omega: Vec) -> Loads:
    return _total(settings, _forces(settings, hull, body, omega))


_step = make_stepper(_loads)


@law
def _observe(settings: Record, hull: HullTree, body: Body, row: Record) -> None:
    omega = angular_velocity(settings, body)
    forces = _forces(settings, hull, body, omega)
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
    settings, hull, body = model[0][0], model[1], state[0][0]
    for i in range(len(sheet.rows)):
        if i > 0:
            _step(settings, hull, body)
        _observe(settings, hull, read_body(body), sheet.rows[i])


def readouts(values: Values, model: Model, now: Mapping[str, float]) -> list[Readout]:
    density = values["water_density"]
    needed = values["mass"] / density if density else math.inf
    return [
        Readout("Tilt", now["tilt"], "°"),
        Readout("CG height", now["z"], "m"),
        Readout("Displaced volume", now["volume"], "m³"),
        Readout(
            "Volume at rest",
            needed if needed <= model[0][0].hull_volume else "sinks",
            "m³",
            "Archimedes: the mass over the water's density.",
        ),
        Readout("Righting arm", now["righting_arm"], "m", "Positive while buoyancy turns the hull upright."),
        Readout("Felt load", now["g_load"], "g", "With no slamming or added mass, not a real capsule's."),
    ]


SCENE = Scene(
    name="splashdown",
    summary="A crew module dropped into water",
    params=PARAMS,
    channels=CHANNELS,
    build=build,
    start=start,
    run=run,
    adapt=adapt,
    readouts=readouts,
)
