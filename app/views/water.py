"""Real water as it is drawn: the simulated waves, the weather over them, and what a hull leaves on them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.water.waves import surface

_SIGHT_LINE = np.array([0, 0.3, 0.45, 0.6, 0.75, 0.9, 1, 1.1])  # shares of the way from the focus to the eye


@dataclass(frozen=True, eq=False)
class Water:
    """The sea at one instant."""

    waves: Array  # the physics' own table
    time: float
    wind: float  # m/s
    heading: float  # radians from +x, toward which it blows
    blown: Array  # how far the air has moved since the start, in x and y
    hull: Array  # where the hull is: foam is kept round it
    size: float  # its radius, which sets the scale of ripples and foam

    def height(self, x: Array | float, y: Array | float) -> Array:
        return surface(self.waves, x, y, self.time)

    def height_near(self, x: Array, y: Array) -> Array:
        """For the hundreds of places on a hull or a canopy: in single precision, which is far faster."""
        here = self.hull if x.size == 0 else (x.flat[0], y.flat[0])
        places, terms = np.ones((*x.shape, 3), np.float32), np.empty((3, len(self.waves)), np.float32)
        places[..., 0], places[..., 1] = x - here[0], y - here[1]
        terms[:2], terms[2] = self._numbers.T, self._phases(np.array(here[:2]), self.time) % math.tau
        return np.asarray(np.cos(places @ terms) @ self.waves["amplitude"].astype(np.float32))

    def sway(self, places: Array, times: Array | float) -> Array:
        """How far the waves have carried the water whose mean places these are, in x and y."""
        phases = self._phases(places, times).astype(np.float32)  # a tenth of the time, and foam cannot tell
        return np.asarray(np.sin(phases) @ self._swings)

    def clear_of_waves(self, eye: Array, focus: Array, clearance: float) -> Array:
        """An eye, raised until it is over the water and sees the surface at its focus over every crest."""
        places = focus + np.outer(_SIGHT_LINE, eye - focus)
        heights = self.height(places[:, 0], places[:, 1])
        base = max(heights[0], focus[2])
        needed = np.append(base + (heights[1:] - base) / _SIGHT_LINE[1:] + clearance, eye[2])
        # A soft maximum, so that the eye glides from one crest to the next.
        softness, highest = 0.5 * min(clearance, self.deviation) + 1e-12, needed.max()
        lift = softness * np.log(np.exp((needed - highest) / softness).sum())
        return np.array([eye[0], eye[1], highest + lift])

    def _phases(self, places: Array, times: Array | float) -> Array:
        passed = np.multiply.outer(times, self.waves["frequency"])
        return np.asarray(places @ self._numbers.T + self.waves["phase"] - passed)

    @cached_property
    def _numbers(self) -> Array:
        return np.column_stack([self.waves["kx"], self.waves["ky"]])

    @cached_property
    def _swings(self) -> Array:
        """How far each wave carries the water, in x and y."""
        return np.asarray(self._numbers * (-self.waves["amplitude"] / np.hypot(*self._numbers.T))[:, None])

    @cached_property
    def deviation(self) -> float:
        """The surface's standard deviation: a quarter of the significant height."""
        return float(np.sqrt(np.square(self.waves["amplitude"]).sum() / 2))

    @property
    def overcast(self) -> float:
        """From 0 for a fair sky to 1 for a gale's."""
        share = min(max((self.wind - 7) / 12, 0.0), 1.0)
        return share * share * (3 - 2 * share)


@dataclass(slots=True)
class Stain:
    """Triangles of disturbed water, seen from above. Where stains overlap, they add."""

    corners: Array  # (n, 2)
    amounts: Array  # (n, 3), each from 0 to 1: foam, bubbles under the surface, and shade


@dataclass(slots=True)
class Rings:
    """The waves that spread from a splash. They shade the surface, and do not move it."""

    centre: Array
    radius: float  # of the body that made them
    age: float
    steepness: float


@dataclass(slots=True)
class Spray:
    """A sheet of thrown water, which tears into drops as it thins."""

    places: Array  # (rows, columns, 3)
    grain: Array  # (rows, columns, 2): each place's own spot in the pattern of drops, which repeats at 1
    density: Array  # (rows, columns): 0 is nothing, and 1 is solid white
    light: Array  # (rows, columns): 0 in the shade, and 1 in the sun
    mist: float = 0.0  # how thickly it fills the gaps between the drops
