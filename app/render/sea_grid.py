"""The corners at which real water's surface is worked out: only where the eye looks, and finest near it."""

import math
from functools import lru_cache

import numpy as np

from kinelab.app.frames.camera import Eye
from kinelab.app.views.water import Water
from kinelab.physics.core.compiler import Array

_HORIZON = 4000.0  # in heights of the eye
_CRESTS = 4.0  # standard deviations that no crest or trough is expected to pass


def fan(eye: Eye, water: Water, steepness: float, rows: int, columns: int) -> Array:
    """For an eye with perspective: arcs round the place under it, from far to near."""
    _, up, backward = eye.axes
    down = math.asin(min(max(backward[2], -1.0), 1.0))
    ahead = up[:2] * math.sin(down) - backward[:2] * math.cos(down)
    across, half = eye.tangents[0], math.atan(eye.tangents[1])
    crest, over = _CRESTS * water.deviation, eye.position[2] - float(water.height(*eye.position[:2]))
    height = max(eye.position[2], over, crest, eye.near)

    level = math.cos(down) - eye.tangents[1] * abs(math.sin(down))  # the forward reach of the corner rays
    if level > 0.05:
        spread, fall = 1.03 * math.atan(across / level), math.tan(max(down + half, 0.01))
        nearest = 0.9 * max((eye.position[2] - crest) / fall, over / (fall + _CRESTS * steepness), 0.0)
    else:
        spread, nearest, columns = math.pi, 0.0, 2 * columns
    furthest = _HORIZON * height
    if down - half > 0.02:
        furthest = min(furthest, 1.2 * (height + crest) * math.hypot(1, across) / math.sin(down - half))

    # Even steps up the picture serve the foreground, and even ratios the crests against the sky.
    # More arcs pass by the hull, whose waterline shows every wave.
    ends = np.arcsinh(np.array([min(nearest, furthest / 2), furthest]) / height)
    trial = height * np.sinh(np.linspace(ends[0], ends[1], 200))
    beyond_hull = (trial - math.dist(eye.position[:2], water.hull[:2])) / (2 * water.size + 0.1 * height)
    progress = 1.3 * np.arctan(trial / height) + np.log((trial + height) / (trial + 70 * height))
    progress += 0.45 * np.arctan(beyond_hull)
    radii = np.interp(np.linspace(progress[-1], progress[0], rows), progress, trial)
    angles = math.atan2(ahead[1], ahead[0]) + np.linspace(-spread, spread, columns)
    outward = np.column_stack([np.cos(angles), np.sin(angles)])
    grid = np.zeros((rows, columns, 7), np.float32)
    grid[..., :2] = radii[:, None, None] * outward
    grid[0, :, 2] = 0.85 * (furthest == _HORIZON * height)
    grid[..., 3:5] = np.gradient(radii)[:, None, None] * outward
    grid[..., 5:] = grid[..., 1::-1] * (-2 * spread / columns, 2 * spread / columns)
    return grid


def square(eye: Eye, side: int) -> Array:
    """For an eye without perspective that looks straight down."""
    wide, high = (
        1.01 * eye.parallel * tangent * axis[:2]
        for tangent, axis in zip(eye.tangents, eye.axes, strict=False)
    )
    steps = np.linspace(-1, 1, side)[:, None]
    grid = np.zeros((side, side, 7), np.float32)
    grid[..., :2] = (steps * high)[:, None] + steps * wide
    grid[..., 3:5], grid[..., 5:] = high * (2 / side), wide * (2 / side)
    return grid


@lru_cache(maxsize=8)
def triangles(rows: int, columns: int) -> Array:
    """Row by row."""
    index = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).ravel()
