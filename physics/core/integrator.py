"""Carries a rigid body across one tick with RK4, in substeps as short as its forces need.

With each force and torque a scene reports a *pace*: the substeps a second that the springs and dampers
acting in that pose call for. A substep is the tick halved some number of times. It is thrown away and
halved again if any of its four stages met a pace too high for it, so a stiff contact can never act over
a step that it would make unstable. Stages with unequal paces straddle the start or end of a contact,
where the force jumps; such a substep is halved further, which brackets the moment of contact.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from kinelab.physics.core.compiler import Record, law, shared_law
from kinelab.physics.core.rigid_body import Body, angular_velocity, read_body, write_body
from kinelab.physics.core.vectors import Mat, Vec, add_scaled, norm, scale, squared_up

TICKS_PER_SECOND = 100
TICK = 1.0 / TICKS_PER_SECOND

MAX_PACE = 2.0**17 / TICK  # settings that could ask for more are refused
_STEP_PER_DECAY = 2.0  # rate × step; RK4 is stable up to 2.78
_STEP_PER_SWING = 0.2  # radians of a spring's cycle in a step: RK4 then loses 1e-6 of the energy in each
_STEP_PER_TURN = 0.05  # radians of the body's own rotation in a step
_CROSSING_PACE = 256.0 / TICK
_CROSSING_REFINEMENT = 8.0
_MOST_HALVINGS = 21


class Loads(NamedTuple):
    force: Vec
    torque: Vec  # about the CG
    pace: float


@law
def pace_for(decay: float, swing_squared: float) -> float:
    """Substeps a second for dampers of this total rate (1/s) and springs of this total ω² (1/s²)."""
    return max(decay / _STEP_PER_DECAY, math.sqrt(swing_squared) / _STEP_PER_SWING)


def largest_rates() -> tuple[float, float]:
    """The decay rate and the ω² at which `pace_for` reaches MAX_PACE."""
    return MAX_PACE * _STEP_PER_DECAY, (MAX_PACE * _STEP_PER_SWING) ** 2


@law
def _turning(omega: Vec, r: Mat) -> Mat:
    """skew(ω)·R."""
    return (
        add_scaled(scale(r[2], omega[1]), r[1], -omega[2]),
        add_scaled(scale(r[0], omega[2]), r[2], -omega[0]),
        add_scaled(scale(r[1], omega[0]), r[0], -omega[1]),
    )


@law
def _moved(body: Body, rate: Body, dt: float) -> Body:
    r, turn = body.rotation, rate.rotation
    return Body(
        add_scaled(body.position, rate.position, dt),
        add_scaled(body.velocity, rate.velocity, dt),
        (add_scaled(r[0], turn[0], dt), add_scaled(r[1], turn[1], dt), add_scaled(r[2], turn[2], dt)),
        add_scaled(body.angular_momentum, rate.angular_momentum, dt),
    )


@law
def unconstrained(settings: Record, parts: Any, body: Body, dt: float) -> Body:
    """The `constrain` of a scene that has only forces."""
    return body


def make_stepper(
    loads: Callable[[Record, Any, Body, Vec], Loads],
    constrain: Callable[[Record, Any, Body, float], Body] = unconstrained,
) -> Callable[[Record, Any, Record], None]:
    """The law `step(settings, parts, state)` for a scene's forces.

    `loads(settings, parts, body, omega)` gives the forces in a pose, and `constrain` may correct the
    velocities after each substep. `parts` is whatever else the two need, such as a hull.
    """

    @law
    def runge_kutta(settings: Record, parts: Any, body: Body, dt: float) -> tuple[Body, float, bool]:
        stage, total = body, body
        fastest, slowest = 0.0, math.inf
        for index in range(4):
            omega = angular_velocity(settings, stage)
            force, torque, pace = loads(settings, parts, stage, omega)
            fastest, slowest = max(fastest, pace), min(slowest, pace)
            acceleration = scale(force, 1.0 / settings.mass)
            rate = Body(stage.velocity, acceleration, _turning(omega, stage.rotation), torque)
            total = _moved(total, rate, dt / 6.0 if index == 0 or index == 3 else dt / 3.0)
            stage = _moved(body, rate, dt if index == 2 else 0.5 * dt)
        end = Body(total.position, total.velocity, squared_up(total.rotation), total.angular_momentum)
        return end, fastest, fastest != slowest

    @shared_law
    def step(settings: Record, parts: Any, state: Record) -> None:
        body = read_body(state)
        halvings = state.halvings
        remaining = 1 << _MOST_HALVINGS  # counted in the shortest substeps
        while remaining > 0:
            span = 1 << (_MOST_HALVINGS - halvings)
            dt = span * (TICK / (1 << _MOST_HALVINGS))
            spin_pace = norm(angular_velocity(settings, body)) / _STEP_PER_TURN
            if not spin_pace < MAX_PACE:  # a runaway: make it one that the Simulation reports
                state.position[2] = math.nan
                return
            end, pace, crossing = runge_kutta(settings, parts, body, dt)
            if crossing:
                pace = max(pace * _CROSSING_REFINEMENT, _CROSSING_PACE)
            strain = max(pace, spin_pace) * dt
            if strain > 1.0 and halvings < _MOST_HALVINGS:
                halvings += 1
                continue
            body = constrain(settings, parts, end, dt)
            remaining -= span
            if strain <= 0.5 and halvings > 0 and remaining & span == 0:
                halvings -= 1
        state.halvings = halvings
        write_body(state, body)

    return step
