"""The shape of the ground, for drawing. Its heights come from the sampler that the physics feels."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.ground import Road, sample_road


@dataclass(frozen=True)
class Relief:
    """Ground that is not flat, as heights over its mean plane."""

    source: Hashable  # equal for grounds of one shape
    heights: Callable[[Array, Array], Array] = field(compare=False)  # at x and y, in the ground's axes
    wavelengths: tuple[float, float]  # m: the shortest that matter, along x and along y
    low: float
    high: float
    kerb: tuple[float, float] | None = None  # x and skew, if it is level but for an edge at x − skew·y


def ridges(height: float, spacing: float) -> Relief:
    road, wavelengths = Road(float(height), float(spacing)), (spacing * 2 / 3, 2 * spacing)
    return Relief(road[:2], lambda x, y: sample_road(road, x, y)[0], wavelengths, 0.0, height)
