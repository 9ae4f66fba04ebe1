"""From the parameters to the points that the kernel presses on the ground."""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import (
    STANCES,
    Y_AXIS,
    Array,
    InputError,
    Mat,
    Values,
    Vec,
    as_mat,
    as_vec,
    common,
    contact,
    rigid_body,
    rotation_about,
)
from kinelab.physics.scenes.touchdown.loading import loaded_cg
from kinelab.physics.scenes.touchdown.loading import loaded_mass as loaded_mass
from kinelab.physics.scenes.touchdown.params import PARAMS, Settings
from kinelab.physics.scenes.touchdown.roads import surface_of
from kinelab.physics.scenes.touchdown.table import firm_points, footing, retracted, struts_of
from kinelab.physics.scenes.touchdown.table import touchdown_points as touchdown_points
from kinelab.physics.scenes.touchdown.table import up_axis_of as up_axis_of

WHEEL_NAMES = ("front right", "front left", "rear right", "rear left")
_IMPLICIT_REACH = 16  # times the damping that RK4 can bear: enough for every corner of the sliders
_MESH_AXES = {  # rows: our forward, left and up in the file's axes
    "kinelab": np.eye(3),
    "gltf": np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]]),
    "blender": np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]),
}


class Cruise(NamedTuple):
    speed: float = 0.0  # m/s; 0 while it is off
    resistance: float = 0.0  # the wheels' friction along


class Model(NamedTuple):
    settings: Settings
    mass: kit.Mass
    gear: contact.Gear
    ground: kit.ground.Road
    pull: kit.Pull  # with its target in the world's frame
    to_world: Mat  # from the ground's frame, in which the body is simulated
    stance: Mat  # the body's attitude when it stands level
    stride: float  # m: the furthest that the road lets a substep go
    reach: float  # m from the CG to the furthest point
    cruise: Cruise


def mesh_vertices(values: Values) -> Array:
    """Those of a custom vehicle's mesh, in the vehicle's axes. A .msh is turned to ours as it is read."""
    mesh, axes = values["mesh_file"], values["mesh_axes"]
    if axes == "auto":
        axes = "gltf" if mesh.y_up else "kinelab"
    return np.asarray(mesh.vertices @ (values["mesh_scale"] * _MESH_AXES[axes].T) + values["mesh_offset"])


def build(values: Values, for_stepping: bool = True) -> Model:
    table = touchdown_points(values)
    if not table:
        raise InputError("a custom vehicle needs at least one point; list them in `points`")
    if values["points"] and values["vehicle"] != "custom":
        raise InputError(f'`points` has no effect on the {values["vehicle"]}; add vehicle = "custom"')
    settings = PARAMS.settings({**values, "mass": loaded_mass(values)})  # kernels know only the whole mass
    stance = STANCES[up_axis_of(values)]
    mass = rigid_body.mass_of(settings.mass, loaded_cg(values), np.diag(settings.inertia))
    positions, stiffness, damping, mu, mu_lng = (np.array(column) for column in zip(*table, strict=True))
    springs = stiffness * settings.stiffness_scale, damping * settings.damping_scale
    frictions = mu * settings.friction_scale, mu_lng * settings.friction_scale
    points = contact.contact_points(mass, positions, *springs, *frictions)
    gear = contact.Gear(points, values["compression_limit"], values["bump_stop_scale"], values["top_speed"])
    if values["contact_law"] == "jsbsim":
        _fit_struts(values, points)
        gear = gear._replace(on_struts=True, compression_limit=0.0)
    for field in ("stiffness", "damping", "rebound", "square", "square_rebound") * bool(values["struts"]):
        points[field][retracted(values)] = 0.0
    surface, cruise = surface_of(values), Cruise()
    if values["contact_law"] == "physical" and values["road"] not in ("ridges", "terrain"):
        gear = gear._replace(upright=True)
    if for_stepping:
        gear = gear._replace(axle=_apply_controls(values, settings, stance, points))
        if is_cruising(values):
            cruise = Cruise(values["cruise_speed"], float(points["mu_along"][points["drive"] != 0].mean()))
            gear = gear._replace(top_speed=math.inf)
        _refuse_too_stiff(values, points)
    to_world = as_mat(rotation_about(Y_AXIS, -settings.slope))
    pull, reach = common.pull_of(settings, mass.cg), float(np.linalg.norm(points["arm"], axis=1).max())
    return Model(
        settings, mass, gear, surface.felt, pull, to_world, as_mat(stance), surface.stride, reach, cruise
    )


def is_cruising(values: Values) -> bool:
    overruled = any(values[name] for name in ("throttle", "brake", "brake_left", "brake_right"))
    return bool(values["cruise_speed"] and values["max_acceleration"] and not overruled)


def _fit_struts(values: Values, points: Array) -> None:
    for point, given in zip(points, struts_of(values), strict=True):
        one_damper, strut = given.rebound < 0, given.scaled(values["damping_scale"])
        point["strut"] = kit.unit(as_vec(strut.axis), kit.ZERO)
        point["rebound"] = point["damping"] if one_damper else strut.rebound
        point["square"] = strut.square
        point["square_rebound"] = strut.square if one_damper else strut.square_rebound


def _wheels(values: Values, heights: Array) -> Array:
    """The supports that roll; or, if none does, the lowest points that bear weight."""
    wheels = np.array([point.mu_lng < point.mu for point in touchdown_points(values)])
    if values["vehicle"] == "custom" and wheels.any():
        wheels &= np.isin(np.arange(len(wheels)), footing(values).supports)
    if wheels.any():
        return wheels
    firm = firm_points(values)
    return np.asarray(firm & (heights < heights[firm].min() + 0.05 * np.ptp(heights[firm]) + 1e-9))


def _apply_controls(values: Values, settings: Settings, stance: Array, points: Array) -> Vec:
    """Sets each point's rolling direction, braking and drive, and gives the body's unsteered axle."""
    level = points["arm"] @ stance.T  # forward, left and up as the vehicle stands
    wheels = _wheels(values, level[:, 2])
    rear, front = level[wheels, 0].min(), level[wheels, 0].max()
    steered = wheels & (level[:, 0] > (rear + front) / 2)
    driven, braked = wheels & ~steered, wheels
    sideways = level[:, 1] - level[wheels, 1].mean()
    on_left, on_right = sideways > 1e-3 * np.ptp(sideways), sideways < -1e-3 * np.ptp(sideways)
    if values["contact_law"] == "jsbsim":
        braked = np.array([strut.brakes for strut in struts_of(values)])

    skew = 0.0
    if values["contact_law"] == "orbiter" and len(points) >= 3:
        # Orbiter rolls toward the first point from between the next two, gives only those three a
        # friction of their own along that line, and brakes the second and third.
        ahead = level[0] - (level[1] + level[2]) / 2
        skew = math.atan2(ahead[1], ahead[0])
        points["mu_along"][3:] = points["mu_across"][3:]
        on_left, on_right = np.arange(len(points)) == 1, np.arange(len(points)) == 2
        braked = on_left | on_right
    brakes = np.maximum(settings.brake, on_left * settings.brake_left + on_right * settings.brake_right)
    points["mu_along"] += braked * brakes * (points["mu_across"] - points["mu_along"])
    throttle = 1.0 if is_cruising(values) else settings.throttle
    points["drive"] = driven * throttle * settings.max_acceleration * settings.mass / driven.sum()

    # Ackermann steering: every axle points at one centre, abreast of the rear wheels, so no tyre scrubs.
    curvature = -math.tan(settings.steer * settings.max_steer) / (front - rear) if steered.any() else 0.0
    turn = skew + steered * np.arctan2(curvature * (level[:, 0] - rear), 1 - curvature * sideways)
    points["axle"] = np.column_stack([-np.sin(turn), np.cos(turn), np.zeros(len(points))]) @ stance
    return as_vec(np.array([-math.sin(skew), math.cos(skew), 0.0]) @ stance)


def _refuse_too_stiff(values: Values, points: Array) -> None:
    """Refuses points that, all touching at once, would need more substeps than a tick may take."""
    most_decay, most_swing = kit.largest_rates()
    if not values["fine_steps"]:
        most_decay *= _IMPLICIT_REACH
    if values["compression_limit"] > 0:
        most_swing /= 1 + values["bump_stop_scale"]
    limits = [("damping", "N·s/m", most_decay), ("stiffness", "N/m", most_swing)]
    limits += [("rebound", "N·s/m", most_decay)]
    limits += [(field, "N·s²/m²", most_decay / 20) for field in ("square", "square_rebound")]  # at 10 m/s
    for field, unit, budget in limits:
        demands = points[field] * points["mobility"]
        if demands.sum() <= budget:
            continue
        # The ceiling that brings the total within the budget when every point above it is cut down to it.
        # The total is linear in the ceiling between one point's value and the next.
        ceilings = np.unique([0.0, *points[field]])
        low = np.interp(budget, np.minimum.outer(ceilings, points[field]) @ points["mobility"], ceilings)
        worst = int(np.argmax(demands * (points[field] > low)))
        part = f" ({WHEEL_NAMES[worst]})" if values["vehicle"] == "car" and worst < len(WHEEL_NAMES) else ""
        scale = "stiffness_scale" if field == "stiffness" else "damping_scale"
        largest_scale = values[scale] * budget / demands.sum()
        raise InputError(
            f"point {worst + 1}{part} is too stiff to simulate at {loaded_mass(values):g} kg: its {field} "
            f"is {points[field][worst]:.3g} {unit}, and the largest value that works is {0.99 * low:.3g} "
            f"{unit} on every point, or {scale} = {0.99 * largest_scale:.3g}"
        )
