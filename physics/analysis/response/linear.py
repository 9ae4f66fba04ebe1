"""What a body on a sine road and a body in waves have in common, once their motions are small."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.statics import Mode
from kinelab.physics.errors import InputError
from kinelab.physics.spec.params import Values

MOTIONS = ("heave", "pitch", "roll")
SPRUNG = [2, 4, 3]  # their places among x, y, z and the turns about those
SIGNS = np.array([1.0, -1.0, 1.0])  # pitch is nose up, which is a left-handed turn about y


class Solved(NamedTuple):
    """A row for each frequency. Phases go as e^(iωt), from a crest at the front wheels or a hull's CG."""

    motions: Array  # complex: heave, pitch and roll in metres and radians, for each metre of amplitude
    faults: dict[str, Array]  # why the linear answer may be untrue, and in which rows; the gravest first
    without_drag: Array | None = None  # the same motions


class Linear(ABC):
    """A scene's small motions about its rest, when it is shaken at one frequency."""

    scene: str
    kind: str
    units: tuple[str, str, str]
    channels: tuple[str, ...]  # that `measured` and `strayed` read
    patience: int  # the most natural periods that a steady run waits for its start to die away
    values: Values
    height: float  # crest to trough
    modes: dict[str, Mode]
    notes: tuple[str, ...] = ()
    present: float | None = None  # the frequency at which the values are shaking it, if they are
    wavelength: float | None = None  # a road's, along the vehicle's path
    spacing_in_step: float | None = None  # of crests that lift the front and the rear points together

    @abstractmethod
    def usual_frequencies(self) -> Array:
        """Enough to draw the curves by, apart from their peaks."""

    @abstractmethod
    def solve(self, frequencies: Array) -> Solved: ...

    @abstractmethod
    def scales(self, frequencies: Array) -> Array:
        """What turns each of `Solved.motions` into `units`."""

    @abstractmethod
    def changes_at(self, frequency: float) -> dict[str, Any]:
        """The settings that shake it at a frequency, from its rest, with nothing else to disturb it."""

    @abstractmethod
    def measured(self, history: Mapping[str, Array]) -> Array:
        """A run's heave, pitch and roll as three rows, in metres and radians."""

    @abstractmethod
    def strayed(self, history: Mapping[str, Array], frequency: float) -> str:
        """How a stretch of a run has left the conditions of `changes_at`, or "" if it has not."""

    def eased_in(self) -> dict[str, Any]:
        """What a steady run holds back for its first tick, because a live change of it is gentler."""
        return {}


def natural_modes(stiffness: Array, damping: Array, compliance: Array) -> dict[str, Mode]:
    """The undamped modes, each named for the motion with most of its energy.

    The matrices are 3×3, in the order of MOTIONS. `compliance` is the inverse of the mass.
    """
    try:
        root = np.linalg.cholesky(compliance)
    except np.linalg.LinAlgError:  # the error in a hull's added mass outweighs the hull
        raise InputError("it is too light for its size to have natural modes; raise its mass") from None
    squares, unweighted = np.linalg.eigh(root.T @ (stiffness + stiffness.T) @ root / 2)
    shapes = root @ unweighted
    decays, shares = np.diag(shapes.T @ damping @ shapes), shapes * np.linalg.solve(compliance, shapes)
    order = max(permutations(range(3)), key=lambda order: shares[range(3), order].sum())
    modes = {}
    for name, index in zip(MOTIONS, order, strict=True):
        omega = math.sqrt(squares[index]) if squares[index] > 1e-4 * squares.max() else 0.0
        modes[name] = Mode(omega / (2 * math.pi), float(decays[index] / (2 * omega)) if omega else 0.0)
    return modes


def sprung(matrix: Array) -> Array:
    """The part of a 6×6 matrix that belongs to heave, pitch and roll."""
    return np.asarray(matrix[np.ix_(SPRUNG, SPRUNG)])


def levers(arms: Array, ways: Array) -> Array:
    """For each point, a row of six: how far it goes along its way for each motion of the body."""
    return np.hstack([np.broadcast_to(ways, arms.shape), np.cross(arms, ways)])


def round_up(figure: float) -> float:
    """For the end of an axis, which should stand still while a slider moves the curve."""
    decade = 10.0 ** math.floor(math.log10(figure))
    return next(step * decade for step in (1, 1.5, 2, 3, 5, 7.5, 10) if step * decade >= figure * (1 - 1e-9))
