"""From the parameters to the points that the kernel presses on the ground."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import (
    STANCES,
    Y_AXIS,
    Array,
    InputError,
    Mat,
    Point,
    Values,
    Vec,
    as_mat,
    as_vec,
    common,
    contact,
    rigid_body,
    rotation_about,
)
from kinelab.physics.scenes.touchdown.params import (
    FRONT_AXLE,
    HALF_TRACK,
    PARAMS,
    REAR_AXLE,
    TYRE_BOTTOM,
    Settings,
)

WHEEL_NAMES = ("front right", "front left", "rear right", "rear left")
# The source gives no body shape: these are the corners of a tub that tapers to its waist.
_CAR_BODY = [
    (x, side * half_width, z)
    for z, half_width, ends in ((-0.05, 0.62, (1.95, -1.72)), (0.95, 0.72, (0.62, -1.15)))
    for x in ends
    for side in (-1, 1)
]
_MESH_AXES = {  # rows: our forward, left and up in the file's axes
    "kinelab": np.eye(3),
    "gltf": np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]]),
    "blender": np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]),
}


class Model(NamedTuple):
    settings: Settings
    mass: kit.Mass
    gear: contact.Gear
    ground: kit.Ground
    pull: kit.Pull  # with its target in the world's frame
    to_world: Mat  # from the ground's frame, in which the body is simulated
    stance: Mat  # the body's attitude when it stands level


def up_axis_of(values: Values) -> str:
    return str(values["up_axis"]) if values["vehicle"] == "custom" else "z"


def loaded_mass(values: Values) -> float:
    """With the fuel that it carries."""
    return float(values["mass"] + values["fuel"] * values["fuel_mass"])


def mesh_vertices(values: Values) -> Array:
    """Those of a custom vehicle's mesh, in the vehicle's axes. A .msh is turned to ours as it is read."""
    mesh, axes = values["mesh_file"], values["mesh_axes"]
    if axes == "auto":
        axes = "gltf" if mesh.y_up else "kinelab"
    return np.asarray(mesh.vertices @ (values["mesh_scale"] * _MESH_AXES[axes].T))


def touchdown_points(values: Values) -> tuple[Point, ...]:
    """The vehicle's table before any scale is applied, in its own axes."""
    if values["vehicle"] == "custom":
        return tuple(values["points"])
    lowering, friction = values["lowering"], values["body_friction"]

    def body_point(x: float, y: float, z: float) -> Point:
        return Point((x, y, z), values["body_stiffness"], values["body_damping"], friction, friction)

    if values["vehicle"] == "cube":
        return tuple(body_point(x, y, z) for z, x, y in product((-lowering, 1.0), (0.5, -0.5), (-0.5, 0.5)))
    wheels = [
        Point(
            (x, y, TYRE_BOTTOM - lowering),
            values[f"{axle}_stiffness"],
            values[f"{axle}_damping"],
            values["tyre_grip"],
            values["rolling_resistance"],
        )
        for (axle, x), y in product((("front", FRONT_AXLE), ("rear", REAR_AXLE)), (-HALF_TRACK, HALF_TRACK))
    ]
    return (*wheels, *(body_point(*corner) for corner in _CAR_BODY))


def build(values: Values, for_stepping: bool = True) -> Model:
    table = touchdown_points(values)
    if not table:
        raise InputError("a custom vehicle needs at least one point; list them in `points`")
    if values["points"] and values["vehicle"] != "custom":
        raise InputError(f'`points` has no effect on the {values["vehicle"]}; add vehicle = "custom"')
    settings = PARAMS.settings({**values, "mass": loaded_mass(values)})  # kernels know only the whole mass
    stance = STANCES[up_axis_of(values)]
    mass = rigid_body.mass_of(settings.mass, settings.cg_offset, np.diag(settings.inertia))
    positions, stiffness, damping, mu, mu_lng = (np.array(column) for column in zip(*table, strict=True))
    springs = stiffness * settings.stiffness_scale, damping * settings.damping_scale
    frictions = mu * settings.friction_scale, mu_lng * settings.friction_scale
    points = contact.contact_points(mass, positions, *springs, *frictions)
    gear = contact.Gear(points, values["compression_limit"], values["bump_stop_scale"], values["top_speed"])
    if for_stepping:
        gear = gear._replace(axle=_apply_controls(values, settings, stance, points))
        _refuse_too_stiff(values, points)
    ground = kit.Ground(values["bump_height"], values["bump_spacing"])
    to_world = as_mat(rotation_about(Y_AXIS, -settings.slope))
    return Model(settings, mass, gear, ground, common.pull_of(settings, mass.cg), to_world, as_mat(stance))


def _apply_controls(values: Values, settings: Settings, stance: Array, points: Array) -> Vec:
    """Sets each point's rolling direction, braking and drive, and gives the body's unsteered axle.

    Wheels are the points that roll.
    """
    level = points["arm"] @ stance.T  # forward, left and up as the vehicle stands
    wheels = np.array([point.mu_lng < point.mu for point in touchdown_points(values)])
    if not wheels.any():
        wheels = level[:, 2] < level[:, 2].min() + 0.05 * np.ptp(level[:, 2]) + 1e-9
    rear, front = level[wheels, 0].min(), level[wheels, 0].max()
    steered = wheels & (level[:, 0] > (rear + front) / 2)
    driven, braked = wheels & ~steered, wheels

    skew = 0.0
    if values["contact_law"] == "orbiter" and len(points) >= 3:
        # Orbiter rolls toward the first point from between the next two, gives only those three a
        # friction of their own along that line, and brakes the second and third.
        ahead = level[0] - (level[1] + level[2]) / 2
        skew = math.atan2(ahead[1], ahead[0])
        points["mu_along"][3:] = points["mu_across"][3:]
        braked = np.isin(np.arange(len(points)), (1, 2))
    points["mu_along"] += braked * settings.brake * (points["mu_across"] - points["mu_along"])
    points["drive"] = driven * settings.throttle * settings.max_acceleration * settings.mass / driven.sum()

    # Ackermann steering: every axle points at one centre, abreast of the rear wheels, so no tyre scrubs.
    curvature = -math.tan(settings.steer * settings.max_steer) / (front - rear) if steered.any() else 0.0
    sideways = level[:, 1] - level[wheels, 1].mean()
    turn = skew + steered * np.arctan2(curvature * (level[:, 0] - rear), 1 - curvature * sideways)
    points["axle"] = np.column_stack([-np.sin(turn), np.cos(turn), np.zeros(len(points))]) @ stance
    return as_vec(np.array([-math.sin(skew), math.cos(skew), 0.0]) @ stance)


def _refuse_too_stiff(values: Values, points: Array) -> None:
    """Refuses points that, all touching at once, would need more substeps than a tick may take."""
    most_decay, most_swing = kit.largest_rates()
    if values["compression_limit"] > 0:
        most_swing /= 1 + values["bump_stop_scale"]
    for field, unit, budget in (("damping", "N·s/m", most_decay), ("stiffness", "N/m", most_swing)):
        demands = points[field] * points["mobility"]
        if demands.sum() <= budget:
            continue
        # The ceiling that brings the total within the budget when every point above it is cut down to it.
        low, high = 0.0, float(points[field].max())
        for _ in range(200):
            ceiling = (low + high) / 2
            fits = np.minimum(points[field], ceiling) @ points["mobility"] <= budget
            low, high = (ceiling, high) if fits else (low, ceiling)
        worst = int(np.argmax(demands * (points[field] > low)))
        part = f" ({WHEEL_NAMES[worst]})" if values["vehicle"] == "car" and worst < len(WHEEL_NAMES) else ""
        largest_scale = values[f"{field}_scale"] * budget / demands.sum()
        raise InputError(
            f"point {worst + 1}{part} is too stiff to simulate at {loaded_mass(values):g} kg: its {field} "
            f"is {points[field][worst]:.3g} {unit}, and the largest value that works is {0.99 * low:.3g} "
            f"{unit} on every point, or {field}_scale = {0.99 * largest_scale:.3g}"
        )
