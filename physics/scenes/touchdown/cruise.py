"""A cruise control: it works the engine, forward or back, to hold a speed along the rolling direction.

It foresees the slope and the rolling resistance, and leaves the rest to proportional and integral terms.
"""

from kinelab.physics import kit
from kinelab.physics.kit import TICK, Z_AXIS, Body, Vec, contact, dot, law, shared_law
from kinelab.physics.scenes.touchdown.vehicle import Model

# An error dies away critically damped, with a time constant of 1 s: too slowly to stir the springs.
_PROPORTIONAL, _INTEGRAL = 2.0, 1.0  # 1/s, 1/s²


@law
def foreseen(model: Model, ahead: Vec) -> float:
    """The drive over mass that holds a speed on smooth ground."""
    up = model.to_world[2]
    return float(model.settings.gravity * (dot(up, ahead) + model.cruise.resistance * up[2]))


@law
def rolling_direction(model: Model, body: Body, normal: Vec) -> Vec:
    return contact.tangents(model.gear.axle, body, normal)[0]


@shared_law
def cruise(model: Model, body: Body, learnt: float, airborne: bool) -> tuple[float, float]:
    """The share of full throttle for this tick, and the integral term after it, in m/s²."""
    ahead = rolling_direction(model, body, Z_AXIS)
    speed, most = dot(body.velocity, ahead), model.settings.max_acceleration
    if model.ground.shape == kit.ground.RoadShape.TERRAIN:  # up a hill, and not across the map
        normal = kit.ground.ground_at(model.ground, body.position[0], body.position[1])[1]
        speed = dot(body.velocity, rolling_direction(model, body, normal))
    error = model.cruise.speed - speed
    wanted = foreseen(model, ahead) + _PROPORTIONAL * error + learnt
    if abs(wanted) < most and not airborne:
        learnt += _INTEGRAL * error * TICK
    return kit.clamp(wanted / most, -1.0, 1.0), learnt
