"""The ground's shape, as heights over its mean plane. Physics and pictures both sample it here."""

import math
from typing import NamedTuple

from kinelab.physics.core.compiler import law
from kinelab.physics.core.vectors import Z_AXIS, Vec, unit

BUMP_PERIOD = 2.0  # the pattern repeats after this many spacings, in x and in y


class Ground(NamedTuple):
    bump_height: float = 0.0  # m: nothing stands higher
    bump_spacing: float = 1.0


@law
def ground_at(ground: Ground, x: float, y: float) -> tuple[float, Vec]:
    """The height and the normal."""
    height, normal = 0.0, Z_AXIS
    if ground.bump_height > 0.0:
        height, normal = bumps(x, y, ground.bump_height, ground.bump_spacing)
    return height, normal


@law
def bumps(x: float, y: float, height: float, spacing: float) -> tuple[float, Vec]:
    """The height and normal of ridges across x, whose crests rise and fall so that a car also rolls."""
    wave = math.pi / spacing
    sine, cosine = math.sin(wave * x), math.cos(wave * x)
    crest, crest_slope = 0.6 + 0.4 * math.sin(wave * (x + y)), 0.4 * wave * math.cos(wave * (x + y))
    along_y = height * sine * sine * crest_slope
    along_x = height * 2.0 * wave * sine * cosine * crest + along_y
    return height * sine * sine * crest, unit((-along_x, -along_y, 1.0), Z_AXIS)
