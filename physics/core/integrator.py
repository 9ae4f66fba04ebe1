"""Carries a rigid body across one tick with RK4, in substeps as short as its forces need.

With each force and torque a scene reports a *pace*: the substeps a second that the springs and dampers
acting in that pose call for. A substep is the tick halved some number of times. It is thrown away and
halved again if any of its four stages met a pace too high for it, so a stiff contact can never act over
a step that it would make unstable. Stages with unequal paces straddle the start or end of a contact,
where the force jumps; such a substep is halved further, which brackets the moment of contact.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from kinelab.physics.core.clock import TICK, Clock, count_substep, tick_start
from kinelab.physics.core.compiler import law, shared_law
from kinelab.physics.core.rigid_body import (
    Body,
    BodyState,
    Mass,
    angular_velocity,
    read_body,
    turning,
    write_body,
)
from kinelab.physics.core.vectors import Vec, add_scaled, norm, scale, squared_up

Parts = TypeVar("Parts")

MAX_PACE = 2.0**17 / TICK  # settings that could ask for more are refused
_STEP_PER_DECAY = 2.0  # rate × step; RK4 is stable up to 2.78
_STEP_PER_SWING = 0.2  # radians of a spring's cycle in a step: RK4 then loses 1e-6 of the energy in each
STEP_PER_TURN = 0.05  # radians of the body's own rotation in a step
_CROSSING_PACE = 256.0 / TICK
_CROSSING_REFINEMENT = 8.0
_MOST_HALVINGS = 21
_IMPLICIT_HALVINGS = 8
IMPLICIT_PACE = 2.0**_IMPLICIT_HALVINGS / TICK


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
def _moved(body: Body, rate: Body, dt: float) -> Body:
    r, turn = body.rotation, rate.rotation
    return Body(
        add_scaled(body.position, rate.position, dt),
        add_scaled(body.velocity, rate.velocity, dt),
        (add_scaled(r[0], turn[0], dt), add_scaled(r[1], turn[1], dt), add_scaled(r[2], turn[2], dt)),
        add_scaled(body.angular_momentum, rate.angular_momentum, dt),
    )


@law
def unconstrained(parts: Any, body: Body, dt: float) -> Body:
    """The `constrain` of a scene that has only forces."""
    return body


@law
def _never(parts: Any, body: Body, unstable: bool) -> bool:
    return False


@law
def _no_step(parts: Any, body: Body, time: float, dt: float) -> tuple[Body, bool]:
    return body, False


class Implicit(NamedTuple):
    """What takes over where RK4's substeps would be too many. Its steps are 1/256 of a tick.

    `takes_over(parts, body, unstable)` is asked before each shorter substep; `unstable` at the shortest.
    `step(parts, body, time, dt)` gives the body, and whether the next step would again be too long for RK4.
    """

    takes_over: Callable[[Any, Body, bool], bool] = _never
    step: Callable[[Any, Body, float, float], tuple[Body, bool]] = _no_step


def make_stepper(
    loads: Callable[[Parts, Body, Vec, float], Loads],
    constrain: Callable[[Parts, Body, float], Body] = unconstrained,
    smooth: bool = False,
    implicit: Implicit | None = None,
) -> Callable[[Mass, Parts, BodyState, Clock], None]:
    """The law `step(mass, parts, state, clock)` for a scene's forces.

    `loads(parts, body, omega, time)` gives the forces in a pose, and `constrain(parts, body, dt)` may correct
    the velocities after each substep. `parts` is whatever else the two need, such as a hull. Forces that are
    `smooth` never jump, so their pace may vary freely.
    """

    takes_over, implicit_step = implicit or Implicit()

    @law
    def runge_kutta(mass: Mass, parts: Parts, body: Body, time: float, dt: float) -> tuple[Body, float, bool]:
        stage, total, elapsed = body, body, 0.0
        fastest, slowest = 0.0, math.inf
        for index in range(4):
            omega = angular_velocity(mass, stage)
            force, torque, pace = loads(parts, stage, omega, time + elapsed)
            fastest, slowest = max(fastest, pace), min(slowest, pace)
            acceleration = scale(force, 1.0 / mass.total)
            rate = Body(stage.velocity, acceleration, turning(omega, stage.rotation), torque)
            total = _moved(total, rate, dt / 6.0 if index == 0 or index == 3 else dt / 3.0)
            elapsed = dt if index == 2 else 0.5 * dt
            stage = _moved(body, rate, elapsed)
        end = Body(total.position, total.velocity, squared_up(total.rotation), total.angular_momentum)
        return end, fastest, fastest != slowest

    @shared_law
    def step(mass: Mass, parts: Parts, state: BodyState, clock: Clock) -> None:
        body = read_body(state)
        halvings = state.halvings
        remaining = 1 << _MOST_HALVINGS  # counted in the shortest substeps
        while remaining > 0:
            count_substep(clock)
            span = 1 << (_MOST_HALVINGS - halvings)
            dt = span * (TICK / (1 << _MOST_HALVINGS))
            spin_pace = norm(angular_velocity(mass, body)) / STEP_PER_TURN
            if not spin_pace < MAX_PACE:  # a runaway: make it one that the Simulation reports
                state.position[2] = math.nan
                return
            time = tick_start(clock) + TICK * (1.0 - remaining / (1 << _MOST_HALVINGS))
            if halvings > _IMPLICIT_HALVINGS and takes_over(parts, body, halvings == _MOST_HALVINGS):
                span = (remaining - 1) % (1 << (_MOST_HALVINGS - _IMPLICIT_HALVINGS)) + 1
                body, stiff = implicit_step(parts, body, time, span * (TICK / (1 << _MOST_HALVINGS)))
                remaining, halvings = remaining - span, _IMPLICIT_HALVINGS + stiff
                continue
            end, pace, crossing = runge_kutta(mass, parts, body, time, dt)
            if crossing and not smooth:
                pace = max(pace * _CROSSING_REFINEMENT, _CROSSING_PACE)
            strain = max(pace, spin_pace) * dt
            if strain > 1.0 and halvings < _MOST_HALVINGS:
                halvings += 1
                continue
            body = constrain(parts, end, dt)
            remaining -= span
            if strain <= 0.5 and halvings > 0 and remaining & span == 0:
                halvings -= 1
        state.halvings = halvings
        write_body(state, body)

    return step
