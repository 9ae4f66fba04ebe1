"""Shaped ground as nested square grids round the vehicle, each with cells twice as large as the last.

This is a geometry clipmap (Losasso and Hoppe, 2004). Corners are fixed to the ground, so nothing swims, and
toward its edge each grid blends into the next, so nothing pops. All lengths are in the ground's axes.
"""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from kinelab.app.render.graphics import SUN
from kinelab.app.views.relief import Relief
from kinelab.physics.core.compiler import Array

# Without detail, and with. Twelve cells a wave draw a sine within 2% of its height.
_CELLS_A_WAVE = (12, 24)
_COUNTS = {False: ((32, 32), (96, 96)), True: ((48, 12), (96, 24))}  # for ground that varies little along y
_MOST_LEVELS = 11
_KERB_FACE = 0.004  # m from the foot of a kerb to its top
_MARGIN = 4  # samples beyond each edge, for slopes and means
_SAMPLES = 4  # along x in each cell: shading is that much finer than the triangles
_RAKING = np.array([0.94, -0.34])  # toward a low light, which shows what the high sun would not


class Level(NamedTuple):
    cell: tuple[float, float]  # m along x and y. Powers of two, so that neighbours' corners agree to the bit
    counts: tuple[int, int]  # of cells
    middle: tuple[float, float]
    hole: tuple[int, int] | None  # cells from its middle to that of the finer level; None for the finest

    @property
    def reach(self) -> float:
        return self.cell[0] * self.counts[0] / 2

    @property
    def blend(self) -> tuple[float, float]:
        """The distances from the vehicle between which it becomes the next level."""
        return self.reach / 2 + self.cell[1] / 2, self.reach - self.cell[1]

    def indices_below(self, y: float) -> int:
        """How many of the indices of its `triangles` lie wholly below some y."""
        columns, rows = self.counts
        # In pairs of rows, because a rim's triangles span two.
        below = min(max(2 * math.floor(((y - self.middle[1]) / self.cell[1] + rows / 2) / 2), 0), rows)
        holed = 0 if self.hole is None else min(max(below - rows // 4 - self.hole[1], 0), rows // 2)
        return 6 * (below * columns - holed * columns // 2)


def levels(relief: Relief, centre: Array, radius: float, detail: bool) -> list[Level]:
    """From the finest, which holds a vehicle of this radius, out to where the shape is too small to see."""
    along, across = relief.wavelengths
    counts = _COUNTS[across > 2 * along][detail]
    # A cell's diagonal crosses the waves along both of its sides.
    waves = 1 / max(along, 1e-9) + counts[0] / counts[1] / max(across, 1e-9)
    wanted = 1 / max(waves, 0.02 / radius) / _CELLS_A_WAVE[detail]
    size = 2.0 ** max(math.floor(math.log2(wanted)), math.ceil(math.log2(2.5 * radius / counts[0])))
    x, y = centre[:2].tolist()
    made: list[Level] = []
    while not made or (made[-1].reach < 90 + 250 * (relief.high - relief.low) and len(made) < _MOST_LEVELS):
        dx, dy = size, size * counts[0] / counts[1]
        middle = 2 * dx * round(x / (2 * dx)), 2 * dy * round(y / (2 * dy))
        inner = made[-1].middle if made else None
        hole = inner and (round((inner[0] - middle[0]) / dx), round((inner[1] - middle[1]) / dy))
        made.append(Level((dx, dy), counts, middle, hole))
        size *= 2
    return made


@cache
def triangles(counts: tuple[int, int], hole: tuple[int, int] | None = None, nested: bool = True) -> Array:
    """Every second corner of a level's rim is left out, so that the rim is the next one's hole exactly."""
    columns, rows = counts
    index = np.arange((rows + 1) * (columns + 1), dtype=np.int32).reshape(rows + 1, columns + 1)
    for rim in (index[0], index[-1], index[:, 0], index[:, -1]) * nested:
        rim[1::2] = rim[:-1:2]
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    kept = np.ones((rows, columns), bool)
    if hole is not None:
        left, bottom = columns // 4 + hole[0], rows // 4 + hole[1]
        kept[bottom : bottom + rows // 2, left : left + columns // 2] = False
    return np.stack([a, b, c, a, c, d], axis=-1)[kept]


def sampled(relief: Relief, level: Level) -> tuple[Array, Array]:
    """Its corners, as x and y from its middle, the height, and the next level's; and its shading."""
    (columns, rows), (dx, dy) = level.counts, level.cell
    per_row = _SAMPLES if columns == rows else 2
    xs = np.arange(-columns * _SAMPLES // 2 - _MARGIN, columns * _SAMPLES // 2 + _MARGIN + 1) * dx / _SAMPLES
    ys = np.arange(-rows * per_row // 2 - 1, rows * per_row // 2 + 2) * dy / per_row
    heights = relief.heights(*np.meshgrid(xs + level.middle[0], ys + level.middle[1]))

    lines = heights[1:-1:per_row]
    corners = np.empty((rows + 1, columns + 1, 4), np.float32)
    corners[..., 0], corners[..., 1] = xs[_MARGIN:-_MARGIN:_SAMPLES], ys[1:-1:per_row, None]
    corners[..., 2] = lines[:, _MARGIN:-_MARGIN:_SAMPLES] if level.hole is None else _cell_means(lines, 1)
    coarse = corners[..., 3]
    coarse[::2, ::2] = _cell_means(lines[::2], 2)
    coarse[::2, 1::2] = (coarse[::2, :-1:2] + coarse[::2, 2::2]) / 2
    coarse[1::2, ::2] = (coarse[:-1:2, ::2] + coarse[2::2, ::2]) / 2
    coarse[1::2, 1::2] = (coarse[:-1:2, :-1:2] + coarse[2::2, 2::2]) / 2
    return corners, _shading(heights.astype(np.float32), dx / _SAMPLES, dy / per_row, _raking_gain(relief))


def across_kerb(relief: Relief, kerb: tuple[float, float], eye: Array, size: float) -> Array:
    """Level ground with one edge needs no levels. This is a grid of corners round the eye, and from it."""
    x, skew = kerb
    spread = size * 4.0 ** np.arange(8)
    ys, edge = np.concatenate([-spread[::-1], spread]), x - eye[0] - skew * eye[1]
    xs, ys = np.meshgrid(np.sort([*ys, edge - _KERB_FACE, edge + 1e-6]), ys)
    heights = relief.heights(xs[0] + eye[0] + skew * eye[1], np.zeros(1))
    return np.stack(np.broadcast_arrays(xs - skew * ys, ys, heights, heights), axis=-1).astype(np.float32)


def _cell_means(lines: Array, stride: int) -> Array:
    """Along x, over cells `stride` times this level's. A wave shorter than a cell would seem a long one."""
    width = lines.shape[1] - 2 * _MARGIN
    a, b, c, d, e = (lines[:, _MARGIN + n * stride :][:, : width : _SAMPLES * stride] for n in range(-2, 3))
    return np.asarray((a + e) / 8 + (b + c + d) / 4)


def _shading(heights: Array, dx: float, dy: float, gain: float) -> Array:
    """Bytes of half the brightness, here and as the next level has it, and of the steepness."""
    along = (heights[1:-1, 2:] - heights[1:-1, :-2]) / (2 * dx)
    across = (heights[2:, 1:-1] - heights[:-2, 1:-1]) / (2 * dy)
    steepness = along * along + across * across
    (sun_x, sun_y, sun_z), (low_x, low_y) = SUN.tolist(), _RAKING.tolist()
    sun = np.maximum(sun_z - along * sun_x - across * sun_y, 0) / (sun_z * np.sqrt(1 + steepness))
    light = (0.6 + 0.4 * sun) * (1 - 0.36 * np.tanh(gain * (along * low_x + across * low_y)))
    inner = _MARGIN - 1
    texels = np.zeros((len(light), light.shape[1] - 2 * inner, 4), np.uint8)
    texels[..., 0] = 127.5 * light[:, inner:-inner] + 0.5
    beside = light[:, inner - 1 : -inner - 1] + light[:, inner + 1 : 1 - inner]
    texels[..., 1] = 127.5 / 3 * (light[:, inner:-inner] + beside) + 0.5
    texels[..., 2] = 255 * np.minimum(np.sqrt(steepness[:, inner:-inner]), 1)
    return texels


@lru_cache(maxsize=4)
def _raking_gain(relief: Relief) -> float:
    """The gentler the ground, the lower the light: a slope of 1% shows, and one of 30% still shows more."""
    step = min(*relief.wavelengths, 100) / 5.3
    xs = step * np.arange(-200, 800)
    slopes = np.abs(np.diff(relief.heights(xs, np.zeros_like(xs)))) / step
    usual = float(np.sqrt(np.mean(slopes[slopes > 0] ** 2))) if slopes.any() else 0.05
    return float(1.0 / (usual + 0.004) ** 0.72)
