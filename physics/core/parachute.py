"""A cluster of parachutes as one point with drag, on a riser that can only pull.

The point carries the air that moves with the canopies, which is what lets a body swing under them.
"""

import math
from typing import NamedTuple

from kinelab.physics.core.compiler import law
from kinelab.physics.core.drag import quadratic_drag
from kinelab.physics.core.records import Record, Triple
from kinelab.physics.core.rigid_body import Body, velocity_at
from kinelab.physics.core.vectors import (
    Z_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    apply,
    dot,
    norm,
    put,
    scale,
    sub,
    unit,
    vec,
)

RISER_FREQUENCY = 8.0  # rad/s of the body against the canopies: nylon lines that stretch a little
_RISER_DAMPING = 0.5
_CLOTH = 0.15  # kg for each m² of drag area: Apollo's mains weighed about 60 kg each
_DRAG_COEFFICIENT = 1.5  # on the inflated mouth's area


class Parachute(NamedTuple):
    drag_area: float  # of the whole cluster; 0 for none
    length: float
    arm: Vec  # from the CG to where the riser is fixed, in the body's axes
    mass: float  # of the cloth
    moving_mass: float  # with its air
    stiffness: float
    damping: float
    air_density: float
    gravity: float


class ParachuteState(Record):
    hanging: bool
    canopy: Triple
    canopy_velocity: Triple
    canopy_acceleration: Triple


def mouth_radius(drag_area: float) -> float:
    """Of one inflated canopy."""
    return math.sqrt(drag_area / (_DRAG_COEFFICIENT * math.pi))


def parachute_of(
    count: int, drag_area: float, length: float, arm: Vec, load: float, air_density: float, gravity: float
) -> Parachute:
    """For `count` canopies of one drag area, over a body of `load` kg. Each moves a disc's added mass."""
    cloth = _CLOTH * count * drag_area
    moving = max(cloth + count * 8 / 3 * air_density * mouth_radius(drag_area) ** 3, 1e-9)
    reduced = 1 / (1 / moving + 1 / load)
    spring = reduced * RISER_FREQUENCY**2, 2 * _RISER_DAMPING * reduced * RISER_FREQUENCY
    return Parachute(float(count * drag_area), length, arm, cloth, moving, *spring, air_density, gravity)


def descent_speed(parachute: Parachute, load: float) -> float:
    """The steady one, leaving out the body's own drag."""
    return math.sqrt(
        2 * (load + parachute.mass) * parachute.gravity / (parachute.air_density * parachute.drag_area)
    )


@law
def riser_pull(
    parachute: Parachute, state: ParachuteState, body: Body, omega: Vec, since: float
) -> tuple[Vec, float]:
    """The force on the body and the energy in the riser, some seconds after the canopy was last moved."""
    if not state.hanging:
        return ZERO, 0.0
    velocity = add_scaled(vec(state.canopy_velocity), vec(state.canopy_acceleration), since)
    canopy = add_scaled(vec(state.canopy), add(vec(state.canopy_velocity), velocity), 0.5 * since)
    arm = apply(body.rotation, parachute.arm)
    line = sub(canopy, add(body.position, arm))
    along, stretch = unit(line, Z_AXIS), max(norm(line) - parachute.length, 0.0)
    spring = parachute.stiffness * stretch
    # The damper never outdoes the spring, so the pull has no jump as the riser comes taut.
    damper = min(parachute.damping * dot(sub(velocity, velocity_at(body, omega, arm)), along), spring)
    return scale(along, max(spring + damper, 0.0)), 0.5 * spring * stretch


@law
def move_canopy(parachute: Parachute, state: ParachuteState, pull: Vec, wind: Vec, dt: float) -> None:
    """By Verlet's method, given the riser's pull at the substep's end. Once cut, it stops on the water."""
    velocity, acceleration = vec(state.canopy_velocity), vec(state.canopy_acceleration)
    guess = add_scaled(velocity, acceleration, dt)
    place = add_scaled(vec(state.canopy), add(velocity, guess), 0.5 * dt)
    force = sub(quadratic_drag(sub(guess, wind), parachute.air_density, parachute.drag_area), pull)
    now = scale(add(force, (0.0, 0.0, -parachute.mass * parachute.gravity)), 1.0 / parachute.moving_mass)
    velocity = add_scaled(velocity, add(acceleration, now), 0.5 * dt)
    if place[2] <= 0.0 and not state.hanging:
        place, velocity, now = (place[0], place[1], 0.0), ZERO, ZERO
    put(state.canopy, place)
    put(state.canopy_velocity, velocity)
    put(state.canopy_acceleration, now)


@law
def canopy_decay(parachute: Parachute, state: ParachuteState, wind: Vec) -> float:
    """The rate, in 1/s, at which its drag would stop it."""
    speed = norm(sub(vec(state.canopy_velocity), wind))
    return parachute.air_density * parachute.drag_area * speed / parachute.moving_mass
