"""The spring with which a user pulls a body about."""

from typing import NamedTuple

from kinelab.physics.core.compiler import law
from kinelab.physics.core.rigid_body import Body, Mass, in_world, velocity_at
from kinelab.physics.core.vectors import (
    Z_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    apply,
    cross,
    dot,
    limited,
    scale,
    sub,
    unit,
)

_FREQUENCY = 5.0  # rad/s of the whole mass on the spring, so that any body feels the same in the hand
_DAMPING_RATIO = 0.7
_STRONGEST = 40.0  # m/s²
_FASTEST_DECAY = 60.0  # 1/s at the held point: slow enough to need no substeps of its own


class Pull(NamedTuple):
    held: bool
    arm: Vec  # from the CG to the held point, in the body's axes
    target: Vec


@law
def pull_loads(pull: Pull, mass: Mass, body: Body, omega: Vec) -> tuple[Vec, Vec]:
    """The force and torque that draw the held point toward the target."""
    if not pull.held:
        return ZERO, ZERO
    arm = apply(body.rotation, pull.arm)
    stretch = sub(pull.target, add(body.position, arm))
    drag = 2.0 * _DAMPING_RATIO * _FREQUENCY
    wanted = add_scaled(scale(stretch, _FREQUENCY**2), velocity_at(body, omega, arm), -drag)
    # On a long arm a slender body gives way far more than its mass suggests, so the spring softens.
    lever = cross(arm, unit(wanted, Z_AXIS))
    give = 1.0 / mass.total + dot(lever, in_world(mass.inverse_inertia, body.rotation, lever))
    force = scale(limited(wanted, _STRONGEST), min(mass.total, _FASTEST_DECAY / (drag * give)))
    return force, cross(arm, force)
