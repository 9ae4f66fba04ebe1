"""The two classes that a user's scene extends, and the declarations that only they need."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from kinelab.physics.authoring.vehicle import Vehicle
from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.channels import CELLS, Output, channel, vector_channel
from kinelab.physics.spec.outcomes import Outcome, Trace
from kinelab.physics.spec.params import AXES
from kinelab.physics.spec.units import DEGREES, DEGREES_PER_SECOND


@dataclass(frozen=True)
class StateField(Output):
    """A channel that is carried from one moment to the next."""


@dataclass(frozen=True)
class EventField:
    help: str


def state(unit: str = "", help: str = "", *, discrete: bool = False) -> float:
    """A number that changes with time. It starts at 0, unless `start` sets it, and it is a channel too."""
    return cast(float, StateField(unit, help, discrete=discrete))


def vector_state(unit: str = "", help: str = "", *, prefix: str | None = None) -> Array:
    return cast(Array, StateField(unit, help, AXES, prefix))


def event(help: str = "") -> bool:
    """Set it to a condition. The event is logged each time that the condition becomes true."""
    return cast(bool, EventField(help))


def outcome(unit: str = "") -> Callable[[Callable[[Trace], float]], Outcome]:
    """Marks a function of a finished run as one of the figures that a sweep tabulates."""
    return lambda measure: Outcome(measure.__name__, unit, (measure.__doc__ or "").strip(), measure)


class Equations:
    """A scene that gives the rates at which its state changes."""

    time: float  # s

    def start(self) -> None:
        """Sets the state at time 0."""

    def rates(self, rate: Any) -> None:
        """Sets `rate.name` for each state that changes, and any channels and events."""

    def update(self) -> None:
        """Runs after each tick, and may make the state jump."""


class RigidBody:
    """A scene that gives the forces on one body. Its origin is its CG, with x forward, y left and z up."""

    time: float  # s

    # authoring/body_laws.py finds these by their places.
    position = vector_state("m", "Position of the CG", prefix="")
    velocity = vector_state("m/s", "Velocity", prefix="v")
    omega = vector_state(DEGREES_PER_SECOND, "Angular velocity")
    rotation = cast(Array, StateField("", "Rotation from the body's axes to the world's", CELLS, "r_"))

    speed = channel("m/s", "Speed of the CG")
    tilt = channel(DEGREES, "Angle of the body's z from the vertical")
    ground_load = channel("N", "Upward force of the ground")
    wet_volume = channel("m³", "Displaced volume")
    carried_mass = channel("kg", "Mass on top of the vehicle's own, such as fuel")
    g_load = channel("g", "Acceleration as an occupant feels it")
    total_force = vector_channel("N", "Total force")
    total_torque = vector_channel("N·m", "Total torque about the CG")

    def vehicle(self) -> Vehicle:
        """Describes the body from the parameters, at the start and at each edit."""
        raise NotImplementedError

    def start(self) -> None:
        """Sets the state at time 0. Unless it says otherwise, the body is level and still at the origin."""

    def forces(self, rate: Any) -> None:
        """Calls `push` and `twist`, and sets `rate.name` for the scene's own states."""

    def update(self) -> None:
        """Runs after each tick, and may make the state jump."""

    def to_world(self, direction: Any) -> Array:
        """A vector in the body's axes, turned into the world's."""
        x, y, z = direction
        turned, r = np.empty(3), self.rotation
        for i in range(3):
            turned[i] = r[i, 0] * x + r[i, 1] * y + r[i, 2] * z
        return turned

    def to_body(self, direction: Any) -> Array:
        x, y, z = direction
        turned, r = np.empty(3), self.rotation
        for i in range(3):
            turned[i] = r[0, i] * x + r[1, i] * y + r[2, i] * z
        return turned

    def push(self, force: Any, at: Any = (0.0, 0.0, 0.0)) -> None:
        """Adds a force in the world's axes, which acts at a place given in the body's."""
        x, y, z = force
        self.total_force[0] += x
        self.total_force[1] += y
        self.total_force[2] += z
        arm = self.to_world(at)
        self.twist((arm[1] * z - arm[2] * y, arm[2] * x - arm[0] * z, arm[0] * y - arm[1] * x))

    def twist(self, torque: Any) -> None:
        """Adds a torque in the world's axes."""
        x, y, z = torque
        self.total_torque[0] += x
        self.total_torque[1] += y
        self.total_torque[2] += z
