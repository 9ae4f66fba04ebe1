"""A lunar lander. Open it with `kinelab examples/lander.py`; W is the engine, and A and D lean it."""

import numpy as np

from kinelab.physics.kit import Point, RigidBody, Vehicle, channel, event, number, outcome, state

FEET = [(x, y, -2.0) for x in (-2.0, 2.0) for y in (-2.0, 2.0)]
CORNERS = [(x, y, z) for x in (-1.1, 1.1) for y in (-1.1, 1.1) for z in (-0.8, 1.9)]


class Lander(RigidBody):
    """Fly down on the engine, and meet the ground gently before the fuel runs out."""

    throttle = number(0, "Share of the engine's full thrust.", slider=(0, 1), limits=(0, 1))
    lean = number(0, "Turns it toward +x with small thrusters.", slider=(-1, 1), limits=(-1, 1))
    max_thrust = number(9000, "At full throttle.", unit="N", slider=(2000, 30000))
    leg_stiffness = number(12000, "Of each leg.", unit="N/m", slider=(2000, 100000), log=True)
    leg_damping = number(2500, "Of each leg.", unit="N·s/m", slider=(0, 10000))
    dry_mass = number(1500, "With empty tanks.", unit="kg", slider=(500, 5000), group="Craft")
    exhaust_speed = number(3000, "Thrust over fuel flow.", unit="m/s", slider=(500, 4500), group="Craft")
    safe_speed = number(4, "The fastest landing that it survives.", unit="m/s", group="Craft")
    gravity = number(1.62, "Moon 1.62, Mars 3.71.", unit="m/s²", slider=(0, 10), group="Craft")
    start_height = number(25, "Of the CG.", unit="m", slider=(2, 200), live=False, group="Start")
    start_fuel = number(120, "In the tanks.", unit="kg", slider=(0, 600), live=False, group="Start")

    fuel = state("kg", "Fuel left")
    thrust = channel("N", "The engine's force")
    touchdown = event("A leg met the ground")
    crash = event("It met the ground faster than safe_speed")

    def vehicle(self):
        legs = [Point(foot, self.leg_stiffness, self.leg_damping, 0.8, 0.8) for foot in FEET]
        cabin = [Point(corner, 2e5, 1e4, 0.5, 0.5) for corner in CORNERS]
        return Vehicle(mass=self.dry_mass, inertia=(1.2, 1.2, 1.5), gravity=self.gravity, points=legs + cabin)

    def start(self):
        self.position = (0, 0, self.start_height)
        self.fuel = self.start_fuel

    def forces(self, rate):
        self.carried_mass = self.fuel
        self.thrust = self.throttle * self.max_thrust if self.fuel > 0 else 0.0
        self.push(self.to_world((0, 0, self.thrust)))
        rate.fuel = -self.thrust / self.exhaust_speed
        # The small thrusters steer toward a rate of turn, and so also stop a spin.
        wanted = np.array([0.0, 0.4 * self.lean, 0.0])
        self.twist(3 * self.dry_mass * (wanted - self.omega))
        self.touchdown = self.ground_load > 0
        self.crash = self.ground_load > 0 and self.speed > self.safe_speed

    @outcome("kg")
    def fuel_left(run):
        """At the end"""
        return run.history["fuel"][-1]

    @outcome("g")
    def peak_g(run):
        """The hardest jolt"""
        return run.history["g_load"].max()
