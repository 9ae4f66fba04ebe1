"""The waves that a floating hull makes at each frequency: its added mass and damping.

This is rankine.py's equation with green.py's wave term. At some frequencies it has false solutions, which
are sloshing inside the hull. A few sources on the waterplane absorb those, as in Ursell (1981), and vanish
for the true one.
"""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, kernel, lane_law, law
from kinelab.physics.core.progress import report
from kinelab.physics.water.green import REACH, wave_table, wave_term
from kinelab.physics.water.panels import Panels
from kinelab.physics.water.rankine import influence

_FREQUENCIES = 14
_LID_POINTS = 16
_SHORTEST = 1.6  # the largest k, times a panel's width


class Radiation(NamedTuple):
    """In the panels' axes, and for water of unit density."""

    numbers: Array  # k, in 1/m
    potentials: Array  # complex: for each k, each panel and each of the six motions
    added_mass: Array  # for each k, 6×6
    damping: Array  # the same, over the frequency


class _Problem(NamedTuple):
    """Rows and columns are the panels, and then the lid's points."""

    places: Array  # z is from the surface
    areas: Array
    normals: Array  # (panels, 6)
    still: Array  # the equations with no waves: the matrix, then the six right-hand sides
    image_sources: Array


@law
def _add_waves(
    problem: _Problem, k: float, wave: complex, outward: complex, i: int, j: int, rows: Array
) -> None:
    """The effect of source j at point i. `outward` is ∂G/∂R over R."""
    count, size, places, normal = len(problem.normals), len(problem.areas), problem.places, problem.normals
    if j < count:
        level = (places[j, 0] - places[i, 0]) * normal[j, 0] + (places[j, 1] - places[i, 1]) * normal[j, 1]
        upward = k * (wave + 2.0 * problem.image_sources[i, j] / problem.areas[j])
        entry = problem.still[i, j] - outward * level - upward * normal[j, 2]
        for motion in range(6):
            rows[0, i, size + motion] -= wave.real * normal[j, motion]
            rows[1, i, size + motion] -= wave.imag * normal[j, motion]
    else:
        entry = 4.0 * math.pi * (i == j) - 1j * k * (problem.still[i, j] + wave * problem.areas[j])
    rows[0, i, j], rows[1, i, j] = entry.real, entry.imag


@lane_law
def _subtract(
    real: Array, imaginary: Array, pivot_real: Array, pivot_imaginary: Array, factor: complex
) -> None:
    a, b = np.float32(factor.real), np.float32(factor.imag)
    for j in range(len(real)):
        real[j] -= a * pivot_real[j] - b * pivot_imaginary[j]
        imaginary[j] -= a * pivot_imaginary[j] + b * pivot_real[j]


@law
def _eliminate(rows: Array) -> None:
    """Gauss's method, which leaves the solutions in the last six columns.

    LAPACK would give other last digits with other numbers of threads, and a run must replay to the bit.
    """
    size = rows.shape[1]
    for i in range(size):
        best = i
        for j in range(i, size):
            if abs(rows[0, j, i]) + abs(rows[1, j, i]) > abs(rows[0, best, i]) + abs(rows[1, best, i]):
                best = j
        for part in range(2 * (best != i)):
            for j in range(rows.shape[2]):
                rows[part, i, j], rows[part, best, j] = rows[part, best, j], rows[part, i, j]
        inverse, start = 1.0 / complex(rows[0, i, i], rows[1, i, i]), i // 16 * 16  # whole SIMD lanes
        for j in range(i + 1, size):
            factor = complex(rows[0, j, i], rows[1, j, i]) * inverse
            _subtract(rows[0, j, start:], rows[1, j, start:], rows[0, i, start:], rows[1, i, start:], factor)
    for i in range(size - 1, -1, -1):
        inverse = 1.0 / complex(rows[0, i, i], rows[1, i, i])
        for column in range(size, size + 6):
            solved = complex(rows[0, i, column], rows[1, i, column]) * inverse
            rows[0, i, column], rows[1, i, column] = solved.real, solved.imag
            for j in range(i):
                change = complex(rows[0, j, i], rows[1, j, i]) * solved
                rows[0, j, column] -= change.real
                rows[1, j, column] -= change.imag


@kernel
def _solve(problem: _Problem, table: Array, k: float, rows: Array) -> None:
    places, size = problem.places, len(problem.areas)
    for i in range(size):
        for column in range(size, size + 6):
            rows[0, i, column] = problem.still[i, column]
    for i in range(size):
        for j in range(i + 1):
            distance = math.sqrt((places[i, 0] - places[j, 0]) ** 2 + (places[i, 1] - places[j, 1]) ** 2)
            depth = max(-places[i, 2] - places[j, 2], 0.0)
            # The mean of log r over a square is its value at 0.346 of the side.
            least = math.sqrt(max(0.12 * min(problem.areas[i], problem.areas[j]) - depth * depth, 0.0))
            distance = max(distance, least, 1e-3 * depth)
            wave, slope = wave_term(table, math.sqrt(k * distance), math.sqrt(k * depth))
            _add_waves(problem, k, k * wave, k * k / distance * slope, i, j, rows)
            if j < i:
                _add_waves(problem, k, k * wave, k * k / distance * slope, j, i, rows)
    _eliminate(rows)


def _lid(wet: Panels, level: float) -> tuple[Array, float]:
    """Points of a grid that lie on the waterplane, and the area that each stands for."""
    rim = wet.facets.reshape(-1, 3)
    rim = rim[rim[:, 2] >= rim[:, 2].max() - 1e-9 * np.ptp(rim, axis=0).max(), :2]
    low, extent = rim.min(axis=0), np.ptp(rim, axis=0) + 1e-12
    spacing = math.sqrt(max(-wet.panels["normal"][:, 2].sum(), 1e-12 * extent.prod()) / _LID_POINTS)
    counts = np.clip(np.round(extent / spacing), 1, 16).astype(int)
    x, y = np.meshgrid(*(low[i] + extent[i] * (np.arange(counts[i]) + 0.5) / counts[i] for i in range(2)))
    points = np.column_stack([x.ravel(), y.ravel(), np.full(x.size, level)])
    # The hull and its image enclose a point if they subtend the whole sphere at it.
    inside = influence(wet, level, points).dipoles.sum(axis=(0, 2)) < -3.5 * math.pi
    return points[inside], float((extent / counts).prod())


def _problem(wet: Panels, level: float) -> _Problem:
    lid, lid_area = _lid(wet, level)
    found = [
        np.concatenate(parts, axis=1)
        for parts in zip(influence(wet, level), influence(wet, level, lid), strict=True)
    ]
    dipoles, sources, motions = found
    places = np.concatenate([wet.panels["centre"], lid]) - (0, 0, level)
    gaps = np.linalg.norm(places[:, None] - places[len(wet.panels) :], axis=2)
    from_lid = 2 * lid_area / np.sqrt(gaps**2 + lid_area / (4 * math.pi))  # exact at the middle of a disc
    matrix = 4 * math.pi * np.eye(*dipoles.shape[1:]) - dipoles.sum(axis=0)
    return _Problem(
        places,
        np.append(wet.panels["area"], np.full(len(lid), lid_area)),
        np.ascontiguousarray(wet.panels["normal"]),
        np.hstack([matrix, from_lid, -motions.sum(axis=0)]),
        np.ascontiguousarray(sources[1]),
    )


def wave_numbers(wet: Panels, level: float) -> Array:
    """From waves far longer than the hull to the shortest that its panels can follow."""
    points = wet.facets.reshape(-1, 3)
    length, draft = math.hypot(*np.ptp(points[:, :2], axis=0)), level - points[:, 2].min()
    width = math.sqrt(wet.panels["area"].mean())
    return np.geomspace(
        0.3 / max(length, draft), min(_SHORTEST / width, REACH / max(length, 2 * draft)), _FREQUENCIES
    )


def radiate(wet: Panels, level: float, numbers: Array) -> Radiation:
    """For a hull under a surface at z = level."""
    problem = _problem(wet, level)
    size, count = len(problem.areas), len(wet.panels)
    potentials = np.empty((len(numbers), count, 6), complex)
    for index, number in enumerate(numbers):
        report("Working out the hull's waves", index / len(numbers))
        rows = np.zeros((2, size, -(-(size + 6) // 16) * 16), np.float32)
        _solve(problem, wave_table(), float(number), rows)
        potentials[index] = rows[0, :count, size : size + 6] + 1j * rows[1, :count, size : size + 6]
    forces = -problem.normals.T @ potentials
    forces = (forces + forces.transpose(0, 2, 1)) / 2
    return Radiation(numbers, potentials, forces.real, forces.imag)
