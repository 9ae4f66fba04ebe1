"""The shape of the ground, for drawing. Its heights come from the sampler that the physics feels."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.ground import bumps


@dataclass(frozen=True)
class Relief:
    """Ground that is not flat, as heights over its mean plane."""

    source: Hashable  # equal for grounds of one shape
    heights: Callable[[Array, Array], Array] = field(compare=False)  # at x and y, in the ground's axes
    wavelengths: tuple[float, float]  # m: the shortest that matter, along x and along y
    low: float
    high: float


def ridges(height: float, spacing: float) -> Relief:
    heights = np.vectorize(lambda x, y: bumps(x, y, height, spacing)[0])
    return Relief(("ridges", height, spacing), heights, (spacing * 2 / 3, 2 * spacing), 0.0, height)
