"""A hull's added mass in every pose, as a table that is filled in as it is needed.

A pose is the direction of up in the hull's axes, and the share of the volume that is wet. Each entry is a
pure function of the hull, so the order of filling changes nothing. Entries are blended with smooth, positive
weights: the blend then has no negative mass, and its slopes, which are the slamming forces, never jump.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.callbacks import call_python
from kinelab.physics.core.compiler import Array, kernel, lane_law, law, shared_law
from kinelab.physics.core.progress import report
from kinelab.physics.core.vectors import ZERO, Vec, add_scaled, as_vec, cross, dot, norm, scale, vec
from kinelab.physics.water.rankine import influence, sudden_added_mass
from kinelab.physics.water.shape import Shape, to_hull_axes

_PANELS, _FINE_PANELS = 64, 320
# The added mass leaps as the last of the deck goes under, which a real hull, with air behind it, never feels.
_WETTEST = 0.93
_LEVELS = 32  # steps in the fourth root of the wet share, which crowds them where slamming peaks
_SOFTENING = 1e-5  # of the volume: it keeps the slope finite as a flat face meets the water
_ROOT_DRY, _ROOT_WET = _SOFTENING**0.25, (1 + _SOFTENING) ** 0.25
_PER_ROOT = (_LEVELS + 0.5) / (_ROOT_WET - _ROOT_DRY)
_TURNS = 8  # steps across each face of a cube of directions: 11.25°
_NEARNESS = math.cos(math.radians(16))  # directions that are nearer than this are blended
_STEP_PER_TURN = math.radians(3)

# The rows that `look_up` fills: the matrix, and its slopes with the wet share, with depth, and with up.
VALUE, BY_SHARE, BY_DEPTH, BY_UP, ROWS = 0, 1, 2, 3, 6


def _directions() -> Array:
    steps = np.tan(np.linspace(-math.pi / 4, math.pi / 4, _TURNS + 1)).round(12)
    cube = np.array([point for point in itertools.product(steps, repeat=3) if max(map(abs, point)) == 1])
    return np.asarray(cube / np.linalg.norm(cube, axis=1, keepdims=True) + 0.0)


_DIRECTIONS = _directions()
_NUMBERS = {tuple(direction.round(9) + 0.0): number for number, direction in enumerate(_DIRECTIONS)}


class Table(NamedTuple):
    """For water of unit density, in the hull's axes and about its origin."""

    directions: Array  # (3, n), each to be divided by `aspect`
    aspect: Vec  # it gives a long hull fine steps in pitch, and any hull steps under 6° about upright
    entries: Array  # for each direction and level, 36 numbers
    known: Array
    deep: Array  # far from the surface
    centre: Vec
    half_size: Vec
    breadth: float  # the middle one of those three


class AddedMass:
    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        # Level 0 and the one before it are dry. One more after the last repeats it.
        known = np.zeros((len(_DIRECTIONS), _LEVELS + 3), bool)
        known[:, :2] = True
        # Few panels give a smooth hull too little and one with edges too much, in every pose alike.
        upright = np.array([0.0, 0.0, 1.0])
        fine, coarse = (self._solved(upright, 0.5, count)[2, 2] for count in (_FINE_PANELS, _PANELS))
        # LAPACK's last digits vary with its threads at this size, so these two are rounded, for exact replay.
        self._correction = round(float(np.clip(fine / coarse, 0.8, 1.2)), 3) if coarse > 0 else 1.0
        whole = shape.all_panels(_FINE_PANELS)
        deep = sudden_added_mass(whole, influence(whole, math.inf)).ravel()
        grain = 2.0 ** (math.frexp(deep.max())[1] - 26)
        deep = grain * np.round(deep / grain) + 0.0
        entries = np.zeros((*known.shape, 36))
        box = as_vec(shape.centre), as_vec(shape.half_size), float(np.median(shape.half_size))
        length, beam, height = shape.half_size
        aspect = as_vec((length, beam, min(height, length / 2, beam / 2)))
        self.table = Table(_DIRECTIONS.T.copy(), aspect, entries, known, deep, *box)

    def _solved(self, up: Array, share: float, panels: int) -> Array:
        height = self._shape.afloat(up, share).level
        wet, turn = self._shape.panels(up, height, panels), to_hull_axes(up)
        return np.asarray(turn @ sudden_added_mass(wet, influence(wet, height)) @ turn.T)

    def fill(self, number: int, slot: int) -> None:
        """One entry, and its mirror images."""
        shape, level = self._shape, min(slot - 1, _LEVELS)
        report("Working out the hull's added mass", level / _LEVELS)
        direction = np.where(
            np.isin(np.arange(3), shape.mirrors), np.abs(_DIRECTIONS[number]), _DIRECTIONS[number]
        )
        up = direction / self.table.aspect
        up /= np.linalg.norm(up)
        share = min((_ROOT_DRY + (level + 0.5) / _PER_ROOT) ** 4 - _SOFTENING, _WETTEST)
        matrix = self._correction * self._solved(up, share, _PANELS)
        slots = slice(level + 1, level + 2 + (level == _LEVELS))
        choices = [(1, -1) if axis in shape.mirrors and direction[axis] else (1,) for axis in range(3)]
        for flip in map(np.array, itertools.product(*choices)):
            signs = np.concatenate([flip, flip * flip.prod()])  # a turn is mirrored the other way
            image = _NUMBERS[tuple((direction * flip).round(9) + 0.0)]
            self.table.entries[image, slots] = (matrix * np.outer(signs, signs)).ravel()
            self.table.known[image, slots] = True


@law
def table_place(share: float) -> tuple[float, float]:
    """Where a wet share lies among the levels, and how fast that moves with it."""
    root = math.sqrt(math.sqrt(min(share, 1.0) + _SOFTENING))
    return (root - _ROOT_DRY) * _PER_ROOT, 0.25 * _PER_ROOT / (root * root * root)


@law
def _stretched(v: Vec, by: Vec) -> Vec:
    return v[0] * by[0], v[1] * by[1], v[2] * by[2]


@law
def half_height(table: Table, up: Vec) -> float:
    """Of the ellipsoid that fills the hull's box."""
    return norm(_stretched(up, table.half_size))


@law
def turning_pace(table: Table, up: Vec, spin: Vec) -> float:
    """Substeps a second that follow the table from one direction to the next."""
    return norm(_stretched(cross(up, spin), table.aspect)) / (
        norm(_stretched(up, table.aspect)) * _STEP_PER_TURN
    )


@lane_law
def _gather(
    entries: Array, number: int, slot: int, weights: Vec, slopes: Vec, near: float, by_up: Vec, out: Array
) -> None:
    for i in range(36):
        a, b, c = entries[number, slot, i], entries[number, slot + 1, i], entries[number, slot + 2, i]
        value = weights[0] * a + weights[1] * b + weights[2] * c
        out[VALUE, i] += near * value
        out[BY_SHARE, i] += near * (slopes[0] * a + slopes[1] * b + slopes[2] * c)
        out[BY_UP, i] += by_up[0] * value
        out[BY_UP + 1, i] += by_up[1] * value
        out[BY_UP + 2, i] += by_up[2] * value


@shared_law
def look_up(table: Table, up: Vec, level: float, share: float, request: Array, out: Array) -> None:
    """Fills (ROWS, 36) numbers. For an entry that is missing, it puts the entry's place in request[1:] and
    calls the Python function whose id is request[0].
    """
    for row in range(ROWS):
        for i in range(36):
            out[row, i] = 0.0
    size = table.aspect
    squeezed = _stretched(up, size)
    height = norm(squeezed)
    aim = scale(squeezed, 1.0 / height)
    place, per_share = table_place(share)
    slot = min(int(place), _LEVELS)
    x = place - slot  # along a quadratic B-spline
    weights = (0.5 * (1.0 - x) ** 2, 0.5 + x * (1.0 - x), 0.5 * x * x)
    slopes = scale((x - 1.0, 1.0 - 2.0 * x, x), per_share)
    total, total_by_up = 0.0, ZERO
    for number in range(len(table.known)):
        direction = (table.directions[0, number], table.directions[1, number], table.directions[2, number])
        excess = dot(direction, aim) - _NEARNESS
        if excess > 0.0:
            for wanted in range(slot, slot + 3):
                if not table.known[number, wanted]:
                    request[1], request[2] = number, wanted
                    call_python(request[0])
            toward = scale(add_scaled(direction, aim, -excess - _NEARNESS), 2.0 * excess / height)
            by_up = _stretched(toward, size)
            _gather(table.entries, number, slot, weights, slopes, excess * excess, by_up, out)
            total, total_by_up = total + excess * excess, add_scaled(total_by_up, by_up, 1.0)

    # Once the hull is under, the surface's image fades as the cube of its distance, on the scale of the beam.
    height = half_height(table, up)
    distance = 1.0 + max(level - dot(up, table.centre) - height, 0.0) / table.breadth
    gone = 1.0 - 1.0 / distance**3
    deep, by_depth = gone * gone, 6.0 * gone / (distance**4 * table.breadth)
    outward = _stretched(_stretched(up, table.half_size), table.half_size)
    depth_by_up = add_scaled(scale(table.centre, -1.0), outward, -1.0 / height)
    for i in range(36):
        value = out[VALUE, i] / total
        gain = table.deep[i] - value
        out[VALUE, i], out[BY_DEPTH, i] = value + deep * gain, by_depth * gain
        out[BY_SHARE, i] *= (1.0 - deep) / total
        for axis in range(3):
            near_surface = (out[BY_UP + axis, i] - value * total_by_up[axis]) / total
            out[BY_UP + axis, i] = (1.0 - deep) * near_surface + by_depth * gain * depth_by_up[axis]


@kernel
def look_up_now(table: Table, up: Vec, level: float, share: float, request: Array, out: Array) -> None:
    look_up(table, up, level, share, request, out)


@law
def times(matrices: Array, row: int, push: Vec, turn: Vec) -> tuple[Vec, Vec]:
    """One of the 6×6 matrices, applied to a velocity and a spin."""
    m = matrices[row]
    return (
        (_row(m, 0, push, turn), _row(m, 6, push, turn), _row(m, 12, push, turn)),
        (_row(m, 18, push, turn), _row(m, 24, push, turn), _row(m, 30, push, turn)),
    )


@law
def _row(m: Array, start: int, push: Vec, turn: Vec) -> float:
    return dot(vec(m[start:]), push) + dot(vec(m[start + 3 :]), turn)
