from math import cos, sin

from kinelab.app.kit import rod, sphere, trail
from kinelab.physics.kit import DEGREES, DEGREES_PER_SECOND, Equations, number, state


class Pendulum(Equations):
    """A bob on a light, rigid rod."""

    length = number(1, "From the pivot to the bob.", unit="m", slider=(0.1, 3), limits=(1e-6, 1e6))
    damping = number(0.1, "Slows the swing in proportion to its rate.", unit="1/s", slider=(0, 3))
    gravity = number(9.81, "Earth 9.81, Moon 1.62.", unit="m/s²", slider=(0, 25))
    start_angle = number(60, "From straight down.", unit=DEGREES, slider=(-180, 180), live=False)
    angle = state(DEGREES, "From straight down")
    swing = state(DEGREES_PER_SECOND, "Rate of turn")

    def start(self):
        self.angle = self.start_angle

    def rates(self, rate):
        rate.angle = self.swing
        rate.swing = -self.gravity / self.length * sin(self.angle) - self.damping * self.swing

    def bob(self):
        return self.length * sin(self.angle), 0, -self.length * cos(self.angle)

    def view(self):
        yield rod((0, -0.1, 0), (0, 0.1, 0), 0.035, "grey"), rod((0, 0, 0), self.bob(), 0.012)
        yield sphere(self.bob(), 0.09), trail(self.bob, seconds=0.6)
