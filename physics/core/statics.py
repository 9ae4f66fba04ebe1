"""How a body rests on sprung points on level ground, and how it swings about that rest."""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.struts import LEAST_UPRIGHT
from kinelab.physics.core.vectors import rotation_about

MODE_NAMES = ("heave", "roll", "pitch")
_DEEPEST = 1e9  # m: springs that would sag further hold nothing up
_STEEPEST = math.radians(60)  # past this from its starting attitude, a body has toppled


class Mode(NamedTuple):
    frequency: float  # Hz, undamped; 0 where nothing restores the body
    damping_ratio: float


class Rest(NamedTuple):
    height: float  # of the CG
    rotation: Array
    depths: Array  # 0 off the ground
    loads: Array
    modes: dict[str, Mode]
    fastest_rate: float  # 1/s: the largest eigenvalue of its small motions, which limits an explicit step


class Springs(NamedTuple):
    arms: Array  # (n, 3), from the CG, in the body's axes
    stiffness: Array
    damping: Array
    compression_limit: float = math.inf
    bump_stop_scale: float = 0.0
    deepest: float = math.inf  # past which a point's force stops growing
    struts: Array | None = None  # (n, 3): the axes along which points slide; zeros for the ground's normal

    def travels(self, height: float, rotation: Array) -> tuple[Array, Array, Array]:
        """Each point's travel, its strut's axis in the world, and the cosine of that strut's lean."""
        axes = np.zeros_like(self.arms) if self.struts is None else self.struts @ rotation.T
        axes[~axes.any(axis=1), 2] = 1.0
        upright = np.maximum(axes[:, 2], LEAST_UPRIGHT)
        return (-height - self.arms @ rotation[2]) / upright, axes, upright

    def at(self, depths: Array) -> tuple[Array, Array, float]:
        """Each point's load and its stiffness at these depths, and the energy in them all."""
        pressed, stopped = np.clip(depths, 0, self.deepest), np.maximum(depths - self.compression_limit, 0)
        beyond = np.maximum(depths, 0) - pressed
        loads = self.stiffness * (pressed + self.bump_stop_scale * stopped)
        rates = self.stiffness * (((pressed > 0) & (beyond == 0)) + self.bump_stop_scale * (stopped > 0))
        stored = self.stiffness @ (pressed**2 + self.bump_stop_scale * stopped**2) / 2 + loads @ beyond
        return loads, rates, float(stored)


def find_rest(springs: Springs, mass: float, inertia: Array, gravity: float, stance: Array) -> Rest | None:
    """The balance nearest to the attitude `stance`, or None if the body topples or nothing holds it up.

    Newton's method on the potential energy, in height and in turns about world x and y.
    """
    weight = mass * gravity
    if weight <= 0 or springs.stiffness.sum() * min(springs.deepest, _DEEPEST) <= weight:
        return None
    size = float(np.abs(springs.arms).max()) or 1.0
    units = np.array([1.0, size, size])

    def energy(height: float, rotation: Array) -> float:
        return weight * height + springs.at(springs.travels(height, rotation)[0])[2]

    rotation = stance
    height = (
        -float((springs.arms @ rotation[2])[springs.stiffness > 0].min()) - weight / springs.stiffness.sum()
    )
    for _ in range(300):
        arms = springs.arms @ rotation.T
        depths, struts, upright = springs.travels(height, rotation)
        loads, rates, _ = springs.at(depths)
        loads, rates = loads / upright, rates / upright**2
        if springs.struts is not None:  # the ground pushes where the wheel has slid to
            arms += struts * np.maximum(depths, 0)[:, None]
        lifts = np.column_stack([np.ones(len(arms)), arms[:, 1], -arms[:, 0]])  # ∂(point's z)/∂(coordinate)
        unbalanced = loads @ lifts - [weight, 0, 0]
        stiffness = lifts.T * rates @ lifts
        # Loads that act below the CG tip the body further once it leans.
        stiffness += np.diag([0.0, 1.0, 1.0]) * float(loads @ arms[:, 2])
        leaning = lifts.T * (loads / upright) @ np.column_stack([0 * loads, struts[:, 1], -struts[:, 0]])
        stiffness += leaning + leaning.T
        if np.abs(unbalanced / units).max() < 1e-9 * weight + 1e-15 * size * rates.sum():
            damping = lifts.T * (springs.damping * (depths > 0) / upright**2) @ lifts
            modes, rate = _modes(stiffness, damping, mass, rotation @ inertia @ rotation.T)
            return Rest(height, rotation, np.maximum(depths, 0), loads, modes, rate)

        # Downhill along every axis, whatever its curvature, and by no more than a few degrees at once.
        curvatures, axes = np.linalg.eigh(stiffness / np.outer(units, units))
        step = (
            axes
            @ (axes.T @ (unbalanced / units) / np.maximum(np.abs(curvatures), 1e-3 * weight / size))
            / units
        )
        step /= max(1.0, math.hypot(*step[1:]) / 0.05)
        before = energy(height, rotation)
        for _ in range(60):
            angle = math.hypot(*step[1:])
            turn = (
                np.array(rotation_about((step[1] / angle, step[2] / angle, 0), angle)) if angle else np.eye(3)
            )
            if energy(height + step[0], turn @ rotation) <= before + 1e-13 * weight * (size + abs(height)):
                break
            step /= 2
        height, rotation = height + float(step[0]), turn @ rotation
        if rotation[2] @ stance[2] < math.cos(_STEEPEST):
            return None
    return None


def _modes(stiffness: Array, damping: Array, mass: float, inertia: Array) -> tuple[dict[str, Mode], float]:
    """The three undamped modes, each named for the motion with most of its energy; and the fastest rate."""
    masses = np.zeros((3, 3))
    masses[0, 0] = mass
    masses[1:, 1:] = np.linalg.inv(np.linalg.inv(inertia)[:2, :2])  # the body is free to yaw
    unweighted = np.linalg.inv(np.linalg.cholesky(masses))
    squares, shapes = np.linalg.eigh(unweighted @ stiffness @ unweighted.T)
    decays = np.diag(shapes.T @ unweighted @ damping @ unweighted.T @ shapes)
    modes, shares = {}, shapes**2
    for _ in MODE_NAMES:
        motion, mode = np.unravel_index(shares.argmax(), shares.shape)
        shares[motion, :] = shares[:, mode] = -1
        omega = math.sqrt(squares[mode]) if squares[mode] > 1e-9 * abs(squares).max() else 0.0
        modes[MODE_NAMES[motion]] = Mode(
            omega / (2 * math.pi), float(decays[mode] / (2 * omega)) if omega else 0.0
        )
    response = -np.linalg.solve(masses, np.hstack([stiffness, damping]))
    rates = np.linalg.eigvals(np.vstack([np.eye(3, 6, 3), response]))
    return {name: modes[name] for name in MODE_NAMES}, float(np.abs(rates).max())
