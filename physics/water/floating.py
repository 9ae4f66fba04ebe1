"""A loaded hull's coefficients in the pose where it floats: the waves that it makes and that it scatters.

The forces treat the sea at the hull as one tilted, moving plane (see local_sea.py). That is right in any pose
for waves longer than the hull. For shorter ones, `leftover_forces` is what the panel solution finds beyond
it, so that small waves of any length act as linear theory says.
"""

import math
from functools import cached_property

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.water import memory
from kinelab.physics.water.panels import level_axes
from kinelab.physics.water.radiation import radiate, wave_numbers
from kinelab.physics.water.shape import Afloat, Shape, to_hull_axes

PANELS = 112
HEADINGS = 32
_LEVEL_ENOUGH = 1e-4  # of the hull's reach, between the CG and the vertical through the CB


def nearest_rest(shape: Shape, share: float, cg: Array) -> Afloat:
    """Where it comes to float from upright, by going down the CG's height over the CB."""

    def lowered(pose: Afloat) -> Afloat:
        stride = 1.0 / shape.reach
        for _ in range(300):
            arm = cg - pose.cb
            slope = arm - pose.up * (arm @ pose.up)
            if np.linalg.norm(slope) < _LEVEL_ENOUGH * shape.reach:
                break
            stride = min(stride, 0.1 / float(np.linalg.norm(slope)))
            tried = turned(pose, -stride * slope)
            pose, stride = (tried, 1.6 * stride) if height(tried) < height(pose) else (pose, 0.3 * stride)
        return pose

    def turned(pose: Afloat, by: Array) -> Afloat:
        return shape.afloat((pose.up + by) / np.linalg.norm(pose.up + by), share)

    def height(pose: Afloat) -> float:
        return float(pose.up @ (cg - pose.cb))

    pose = lowered(shape.afloat(np.array([0.0, 0.0, 1.0]), share))
    for _ in range(3):  # a balance may be a tipping one
        lowest = min((turned(pose, 0.05 * way) for way in level_axes(pose.up)[:2]), key=height)
        if height(lowest) > height(pose) - 0.05 * _LEVEL_ENOUGH * shape.reach:
            break
        pose = lowered(lowest)
    return turned(pose, np.where(np.abs(pose.up) < 1e-3, -pose.up, 0))


class Floating:
    """Where gravity and the water's density are 1, so that neither slider needs a new solution."""

    def __init__(self, shape: Shape, share: float, cg: Array) -> None:
        self.shape, self.share = shape, share
        self.pose = nearest_rest(shape, share, cg)
        self.axes, self._turn = level_axes(self.pose.up), to_hull_axes(self.pose.up)
        self.wet = shape.panels(self.pose.up, self.pose.level, PANELS)
        self.radiation = radiate(self.wet, self.pose.level, wave_numbers(self.wet, self.pose.level))

    @cached_property
    def _fit(self) -> tuple[Array, float, Array]:
        frequencies, ratio, strengths = memory.fit(self.radiation, self.wet)
        return frequencies, ratio, self._turn @ strengths @ self._turn.T

    def memory(self, density: float, gravity: float) -> memory.Memory:
        frequencies, ratio, strengths = self._fit
        return memory.memory_of(math.sqrt(gravity) * frequencies, ratio, density * gravity * strengths)

    def leftover_forces(self, numbers: Array, added_mass: Array) -> Array:
        """For each wave number and heading, six complex forces in the hull's axes, over ρ·g·amplitude.

        `added_mass` is the one that the plane's forces use in this pose. Phases go as e^(−iωt), from a crest
        over the hull's origin.
        """
        angles = 2 * math.pi * np.arange(HEADINGS) / HEADINGS
        ways = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        k, frequency = numbers[:, None, None], np.sqrt(numbers)[:, None, None]
        breadth = np.einsum("hi,ij,hj->h", ways, self.axes @ self.shape.spread @ self.axes.T, ways)
        felt = np.exp(-0.5 * k**2 * breadth[:, None])
        cb = self.axes @ self.pose.cb
        reaching = np.exp(-k * (self.pose.level - cb[2]))

        # The plane's pressure, as though it did not fade with depth, is summed over the same panels as the
        # wave's, so that their errors cancel for long waves.
        normals, places = self.wet.panels["normal"], self.wet.panels["centre"] - (0, 0, self.pose.level)
        gradient = k * (1j * ways + (0, 0, 1))
        forces = self._in_wave(numbers, ways) + felt * (normals.sum(axis=0) + gradient @ (places.T @ normals))
        unfaded = -felt * (1 - reaching) * gradient * (self.share * self.shape.volume)
        forces += np.concatenate([unfaded, np.cross(cb, unfaded)], axis=2)

        # The plane also drags its added mass and its memory along.
        velocity = felt * reaching * frequency * (ways + np.array([0, 0, -1j]))
        spin = felt * reaching * frequency * k * np.cross(ways, (0, 0, 1))
        motion = np.concatenate([velocity, spin], axis=2) @ self._turn.T
        resistance = memory.impedance(self.memory(1.0, 1.0), frequency.ravel()) - 1j * frequency * added_mass
        return np.asarray(forces @ self._turn.T - motion @ resistance)

    def _in_wave(self, numbers: Array, ways: Array) -> Array:
        """The whole force of a wave on the fixed hull, by Haskind's relation."""
        panels, k = self.wet.panels, numbers[:, None]
        normals, spread = panels["normal"], panels["spread"]
        solved = self.radiation.numbers
        potentials = memory.between(self.radiation.potentials, solved, numbers).astype(np.complex64)
        phases = (k[:, :, None] * (ways @ panels["centre"].T)).astype(np.float32)
        # A panel feels the wave's mean over its breadth and height; waves too short for it are left out.
        breadths = np.einsum("hi,pij,hj->hp", ways, spread, ways, optimize=True) - spread[:, 2, 2]
        limited = np.minimum(k, solved[-1])[:, :, None]
        depths = k * np.minimum(panels["centre"][:, 2] - self.pose.level, 0)
        sizes = np.exp((depths[:, None] - 0.5 * limited**2 * breadths).astype(np.float32))
        sizes *= np.clip(3 - 2 * k / solved[-1], 0, 1)[:, :, None]
        wave = sizes * np.cos(phases) + 1j * (sizes * np.sin(phases))
        inflow = (normals[:, 2] + 1j * ways @ normals[:, :3].T).astype(np.complex64)
        return np.asarray(
            k[:, :, None] * ((wave * inflow) @ potentials) - wave @ normals.astype(np.complex64)
        )
