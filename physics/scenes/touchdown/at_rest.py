"""The start that is already at rest on the springs, on any road and slope, standing or cruising."""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import X_AXIS, Y_AXIS, Z_AXIS, ZERO, Array, Body, contact
from kinelab.physics.scenes.touchdown.cruise import foreseen, rolling_direction
from kinelab.physics.scenes.touchdown.params import ContactLaw, RoadShape
from kinelab.physics.scenes.touchdown.peaks import pressed
from kinelab.physics.scenes.touchdown.readouts import level_rest
from kinelab.physics.scenes.touchdown.vehicle import Model

_BALANCED = 1e-6  # of the weight
_SOFT = 0.02  # the sag of soft springs, over the vehicle's reach
_TOPPLED = math.radians(60)


class Balance(NamedTuple):
    body: Body
    grips: Array
    drive: float  # N
    unbalanced: Array  # the upward force and the torques about x and y, over the weight


def at_rest(model: Model) -> tuple[Body, Array, float] | None:
    """The body, the friction that holds it, and what the cruise control has learnt of the hill."""
    found = _settled(model, _rough_rest(model)) or _settled_by_stiffening(model)
    if found is None:
        return None
    body, learnt, normal = found.body, 0.0, Z_AXIS
    if model.cruise.speed and model.ground.shape == RoadShape.TERRAIN:
        learnt = found.drive / model.mass.total - foreseen(model, rolling_direction(model, body, Z_AXIS))
        normal = kit.ground.ground_at(model.ground, 0.0, 0.0)[1]
    velocity = kit.scale(rolling_direction(model, body, normal), model.settings.cruise_speed)
    return body._replace(velocity=velocity), found.grips, learnt


def _settled(model: Model, guess: tuple[float, Array] | None) -> Balance | None:
    """The balance near a height and a rotation."""
    if guess is None:
        return None

    def balance(change: Array) -> Balance:
        rise, roll, pitch = change.tolist()
        turned = _leaning(roll, pitch) @ guess[1]
        return _balance(model, Body((0.0, 0.0, guess[0] + rise), ZERO, kit.as_mat(turned), ZERO))

    change = np.zeros(3)
    found = balance(change)
    if np.abs(found.unbalanced).max() > _BALANCED:
        from scipy.optimize import root

        change = root(lambda at: balance(at).unbalanced, change, tol=1e-12, options={"maxfev": 80}).x
        found = balance(change)
    return (
        found if np.abs(found.unbalanced).max() <= _BALANCED and math.hypot(*change[1:]) < _TOPPLED else None
    )


def _settled_by_stiffening(model: Model) -> Balance | None:
    """Stiff springs may miss the road at the first guess. Soft ones find it, and lead the way."""
    level, found = level_rest(model), None
    softest = float(level.depths.max()) / (_SOFT * model.reach) if level else 1.0
    if softest >= 1.0:
        return None
    for share in np.geomspace(softest, 1.0, 1 + math.ceil(-math.log2(softest))):
        points = model.gear.points.copy()
        points["stiffness"] *= share
        softer = model._replace(gear=model.gear._replace(points=points))
        guess = (found.body.position[2], np.array(found.body.rotation)) if found else _rough_rest(softer)
        found = _settled(softer, guess)
    return found


def _leaning(roll: float, pitch: float) -> Array:
    return np.array(kit.product(kit.rotation_about(Y_AXIS, pitch), kit.rotation_about(X_AXIS, roll)))


def _rough_rest(model: Model) -> tuple[float, Array] | None:
    """The height and rotation on the plane that best fits the road, with the springs taking up the rest."""
    level = level_rest(model)
    if level is None:
        return None
    points, heading = model.gear.points.copy(), np.array(kit.rotation_about(Z_AXIS, -model.settings.yaw))
    places, feet = points["arm"] @ (heading @ level.rotation).T, level.depths > 0
    heights = np.array([kit.ground.ground_at(model.ground, x, y)[0] for x, y, _ in places.tolist()])
    terms = np.c_[np.ones(len(places)), places[:, :2]]
    plane = np.linalg.lstsq(terms[feet], heights[feet], rcond=1e-6)[0]
    if heights.any():
        points["arm"] -= np.outer(heights - terms @ plane, level.rotation[2])
        level = level_rest(model._replace(gear=model.gear._replace(points=points))) or level
    rise, along_x, along_y = plane.tolist()
    lean = _leaning(math.atan(along_y / math.hypot(1, along_x)), -math.atan(along_x))
    return rise + level.height * math.hypot(1, along_x, along_y), lean @ heading @ level.rotation


def set_down(model: Model) -> Body:
    """For a vehicle with no upright rest: level, and just touching the road."""
    rotation = kit.product(kit.rotation_about(Z_AXIS, -model.settings.yaw), model.stance)
    places = (model.gear.points["arm"] @ np.array(rotation).T).tolist()
    height = max(kit.ground.ground_at(model.ground, x, y)[0] - z for x, y, z in places)
    body = Body((0.0, 0.0, height), ZERO, rotation, ZERO)
    return body._replace(
        velocity=kit.scale(rolling_direction(model, body, Z_AXIS), model.settings.cruise_speed)
    )


def _balance(model: Model, body: Body) -> Balance:
    """Each point shares the friction that would hold the body, by what it can bear."""
    points, grips = model.gear.points, kit.new_records(contact.Grip, len(model.gear.points))
    arms, normals, loads = np.zeros((len(points), 3)), np.zeros((len(points), 3)), np.zeros(len(points))
    for i, point in enumerate(points):
        if contact.may_touch(model.ground, point, body):
            at = contact.touch(model.ground, point, body, ZERO)
            if at.depth > 0:
                at, loads[i] = pressed(model, point, body, ZERO, at)
                arms[i], normals[i] = at.arm, at.normal
                grips["along"][i], grips["across"][i] = contact.tangents(kit.vec(point.axle), body, at.normal)
    weight = model.mass.total * model.settings.gravity
    down = -weight * (1 - model.settings.lift) * np.array(model.to_world[2])
    unheld = loads @ normals + down
    rolling = model.settings.cruise_speed > 0
    resisting = points["mu_along"] * loads
    along = -resisting * rolling
    # How a newton more of friction, along and across, is shared among the points.
    driving = np.abs(points["drive"]) * (loads > 0) * bool(model.cruise.speed)
    shares = np.array([driving if rolling else resisting, points["mu_across"] * loads])
    most = shares.sum(axis=1)
    shares /= np.maximum(most, 1e-300)[:, None]
    ways = np.array([shares[0] @ grips["along"], shares[1] @ grips["across"]])
    needed = np.linalg.lstsq(ways[:, :2].T, -(unheld + along @ grips["along"])[:2], rcond=1e-9)[0]
    if model.settings.contact_law == ContactLaw.ORBITER and not rolling:
        most[:] = 0.0  # its friction comes only with speed
    needed = np.clip(needed, -most, most)
    along, across = along + needed[0] * shares[0], needed[1] * shares[1]
    grips["friction"] = along[:, None] * grips["along"] + across[:, None] * grips["across"]
    pushes = normals * loads[:, None] + grips["friction"]
    lift = pushes[:, 2].sum() + down[2]
    torque = np.cross(arms, pushes).sum(axis=0) / np.abs(points["arm"]).max()
    return Balance(body, grips, float(needed[0]), np.array([lift, *torque[:2]]) / weight)
