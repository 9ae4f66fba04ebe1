"""The flight of a body that spins too fast for RK4 to follow in real time, as a stiff spring can fling it."""

import math

from kinelab.physics.core.compiler import law, shared_law
from kinelab.physics.core.integrator import STEP_PER_TURN
from kinelab.physics.core.rigid_body import Body, Mass, angular_velocity
from kinelab.physics.core.vectors import Vec, add_scaled, dot, norm, scale, squared_up, transposed

_STEP_PER_WHIRL = 0.2  # radians, at the fastest spin that the body's energy allows
_MOST_WHIRLS = 4096.0


@law
def steps_to_turn(mass: Mass, body: Body, dt: float) -> float:
    """How many a step method needs in this time, for the body's spin alone."""
    return norm(angular_velocity(mass, body)) * dt / STEP_PER_TURN


@shared_law
def whirled(mass: Mass, body: Body, acceleration: Vec, dt: float) -> Body:
    """Flight with no torque, for a body whose axes are its principal ones.

    The kinetic energy is a sum of three terms, each of which alone turns the body about one of its axes.
    Taking those turns one by one (Strang's splitting) keeps the energy from drifting, even in long steps.
    """
    momentum, inverse = body.angular_momentum, mass.inverse_inertia
    x, y, z = transposed(body.rotation)
    give_x, give_y, give_z = inverse[0][0], inverse[1][1], inverse[2][2]
    fastest = math.sqrt(dot(momentum, angular_velocity(mass, body)) * max(give_x, give_y, give_z))
    count = int(min(fastest * dt / _STEP_PER_WHIRL, _MOST_WHIRLS)) + 1
    half = 0.5 * dt / count
    for _ in range(count):
        y, z = _turned(y, z, half * give_x * dot(momentum, x))
        z, x = _turned(z, x, half * give_y * dot(momentum, y))
        x, y = _turned(x, y, 2.0 * half * give_z * dot(momentum, z))
        z, x = _turned(z, x, half * give_y * dot(momentum, y))
        y, z = _turned(y, z, half * give_x * dot(momentum, x))
    position = add_scaled(body.position, add_scaled(body.velocity, acceleration, 0.5 * dt), dt)
    return Body(
        position, add_scaled(body.velocity, acceleration, dt), squared_up(transposed((x, y, z))), momentum
    )


@law
def _turned(first: Vec, second: Vec, angle: float) -> tuple[Vec, Vec]:
    sine, cosine = math.sin(angle), math.cos(angle)
    return add_scaled(scale(first, cosine), second, sine), add_scaled(scale(second, cosine), first, -sine)
