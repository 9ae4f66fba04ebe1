"""The grids under a rough road and a measured profile."""

import math
from functools import lru_cache

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.ground import STEEPEST, tyre_drop

# ISO 8608's spectrum is G(n) = G₀·(n / 0.1)⁻², with n in cycles a metre and G₀ in m³.
ROUGHNESS = {"a": 16e-6, "b": 64e-6, "c": 256e-6, "d": 1024e-6, "e": 4096e-6}
ROUGH_BAND = (0.011, 2.83)  # cycles a metre
ROUGH_SIZE = (1024.0, 12.0)  # m after which it repeats, along x and y
_ROUGH_NODES = (16384, 32)
MOST_ACROSS = 4  # waves across that width

_FINEST_CELL, _MOST_CELLS = 0.01, 1_000_000  # of a profile, in m


@lru_cache(maxsize=4)
def rough_grid(seed: int) -> Array:
    """For G₀ = 1 m³: a sum of waves with random phases, each with just its share of the spectrum.

    Every wave lies at an angle of its own, so each track along x has the same spectrum, while two tracks
    share their long waves and not their short ones. The angles are those of a surface that is alike in
    all directions, on which the sine of a wave's angle is spread evenly. Waves that would then be too
    short across for the grid take any angle that fits.
    """
    (length, width), (columns, rows) = ROUGH_SIZE, _ROUGH_NODES
    random = np.random.default_rng(seed)
    along = np.arange(math.ceil(ROUGH_BAND[0] * length), math.floor(ROUGH_BAND[1] * length) + 1)
    cycles = along / length
    amplitudes = np.sqrt(2 * (cycles / 0.1) ** -2 / length)
    phases, sines, rounding = random.random((3, len(along)))
    across = np.floor(width * cycles * np.tan(np.arcsin(2 * sines - 1)) + rounding)
    fitting = random.integers(-MOST_ACROSS, MOST_ACROSS + 1, len(along))
    across = np.where(np.abs(across) <= MOST_ACROSS, across, fitting).astype(int)
    smoothing = (np.sinc(along / columns) * np.sinc(across / rows)) ** 4  # by the B-spline, undone here
    spectrum = np.zeros((rows, columns // 2 + 1), complex)
    spectrum[across, along] = amplitudes / smoothing * np.exp(2j * np.pi * phases) / 2
    return np.ascontiguousarray(np.fft.irfft2(spectrum, norm="forward"), np.float32)


def profile_grid(distances: Array, tracks: Array, radius: float) -> tuple[Array, float, float]:
    """A row a track, with the distance of its first node and its cell. Samples are joined by straight lines.

    With a radius, it is the path of the bottom of a rigid tyre, which bridges whatever it cannot enter.
    """
    margin = radius + 0.05 + float(np.ptp(tracks)) / math.tan(STEEPEST) * (radius > 0)
    span = float(distances[-1] - distances[0]) + 2 * margin
    cell = max(_FINEST_CELL, span / _MOST_CELLS)
    spare = math.ceil(margin / cell)
    places = distances[0] + cell * np.arange(-spare, math.ceil(span / cell) - spare + 2)
    grid = np.array([np.interp(places, distances, track) for track in tracks])
    if radius > 0:
        grid = _rolled_over(grid, cell, radius)
    return np.ascontiguousarray(grid, np.float32), float(places[0]), cell


def _rolled_over(grid: Array, cell: float, radius: float) -> Array:
    path, steepest = grid.copy(), float(np.abs(np.diff(grid)).max())
    for shift in range(1, min(math.ceil(radius / cell) + 1, grid.shape[1])):
        drop = tyre_drop(shift * cell, radius)[0]
        if drop > steepest * shift:  # the tyre curves away faster than the road can rise
            break
        np.maximum(path[:, shift:], grid[:, :-shift] - drop, out=path[:, shift:])
        np.maximum(path[:, :-shift], grid[:, shift:] - drop, out=path[:, :-shift])
    ramp = math.tan(STEEPEST) * cell * np.arange(grid.shape[1])
    for _ in range(2):  # no steeper than STEEPEST, going either way
        path = (np.maximum.accumulate(path + ramp, axis=1) - ramp)[:, ::-1]
    return path
