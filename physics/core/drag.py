"""Resistance to motion through air or water."""

from kinelab.physics.core.compiler import law
from kinelab.physics.core.vectors import Vec, norm, scale


@law
def linear_drag(velocity: Vec, coefficient: float) -> Vec:
    """−c·v: a force from a velocity, or a torque from a spin."""
    return scale(velocity, -coefficient)


@law
def quadratic_drag(velocity: Vec, density: float, drag_area: float) -> Vec:
    """−½·ρ·Cd·A·|v|·v, for the velocity through the fluid. The drag area is Cd·A."""
    return scale(velocity, -0.5 * density * drag_area * norm(velocity))
