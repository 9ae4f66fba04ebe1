"""A lunar lander. Open it with `kinelab examples/lander.py`; W is the engine, and A and D lean it."""

import numpy as np

from kinelab.app.kit import banner, box, cone, flame, focus, line, on_body, rod, sphere, trail
from kinelab.physics.kit import Point, RigidBody, Vehicle, channel, event, number, outcome, state

FEET = [(x, y, -2.0) for x in (-2.0, 2.0) for y in (-2.0, 2.0)]
CORNERS = [(x, y, z) for x in (-1.1, 1.1) for y in (-1.1, 1.1) for z in (-0.8, 1.9)]
RING = np.array([(np.cos(angle), np.sin(angle), 0) for angle in np.linspace(0, 2 * np.pi, 49)])


class Lander(RigidBody):
    """Fly down on the engine, and meet the ground gently before the fuel runs out."""

    scenery = "moon"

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

    keys = {"throttle": "W", "lean": "AD"}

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

    def view(self):
        height = max(self.position[2], 0)
        yield focus(self.position - (0, 0, min(0.38 * height, 10)), 3.6 + min(0.65 * height, 17))
        yield on_body(self.cabin(), flame((0, 0, -1.3), (0, 0, -6 * self.thrust / self.max_thrust)))
        yield [self.leg(foot) for foot in FEET], trail(seconds=6)
        yield [line(radius * RING + (0, 0, 0.02), "yellow") for radius in (1, 6, 6.3)]
        if self.crash:
            yield banner("Crashed. R tries again", "red")
        elif self.ground_load > 0:
            yield banner(f"Landed with {self.fuel:.0f} kg of fuel", "green")
        else:
            safe = self.speed < self.safe_speed
            yield banner(f"{self.speed:.1f} m/s, {self.fuel:.0f} kg of fuel", "green" if safe else "orange")

    def cabin(self):
        yield box((0, 0, -0.2), (2.2, 2.2, 1.2), "gold"), cone((0, 0, -1.45), (0, 0, -0.3), 0.55, "grey")
        yield rod((0, 0, 0.4), (0, 0, 0.6), 0.95, "black"), sphere((0, 0, 1.05), 0.95, "silver")
        yield (
            rod((0, 0, 1.8), (0, 0, 2.1), 0.35, "grey"),
            rod((0, -0.95, 1.25), (0, 0.95, 1.25), 0.24, "blue"),
        )
        yield [sphere((x, 0, 0.75), 0.38, "white") for x in (-0.95, 0.95)]

    def leg(self, foot):
        """The point sinks into the ground on its spring; the pad stays on top, and the strut shortens."""
        x, y, _ = foot
        hip, *knees = (
            self.position + self.to_world(place)
            for place in ((0.55 * x, 0.55 * y, 0.3), (0.55 * x, 0, -0.75), (0, 0.55 * y, -0.75))
        )
        pad = self.position + self.to_world(foot)
        pad[2] = max(pad[2], 0)
        sleeve = hip + 0.6 * (pad - hip)
        yield rod(hip, sleeve, 0.1, "gold"), rod(hip, pad, 0.055), [rod(knee, sleeve, 0.04) for knee in knees]
        yield cone(pad, pad + self.to_world((0, 0, 0.22)), 0.42, "silver")

    @outcome("kg")
    def fuel_left(run):
        """At the end"""
        return run.history["fuel"][-1]

    @outcome("g")
    def peak_g(run):
        """The hardest jolt"""
        return run.history["g_load"].max()
