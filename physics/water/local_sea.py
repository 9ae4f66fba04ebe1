"""The sea as one hull feels it: a plane that rises, tilts and moves with the water under it.

Waves shorter than the hull are averaged out across it, and the water's motion fades with the depth of the
CB. The waves are summed once a tick, and carried across the tick by their rates of change.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, law, shared_law
from kinelab.physics.core.records import Record, Triple
from kinelab.physics.core.vectors import Mat, Vec, add_scaled, apply, dot, put, scale, sub, vec
from kinelab.physics.water.floating import HEADINGS
from kinelab.physics.water.waves import WAVE, fade

# A wave of one layer, with what the panel solution adds to it at each heading, as (cosine, sine) parts.
FELT_WAVE = np.dtype(
    [*WAVE.descr, ("number", "f8"), ("direction", "f8"), ("leftover", "f4", (HEADINGS + 1, 2, 6))]
)


class Seas(NamedTuple):
    """Each layer fades in at its start, and out at the next one's."""

    waves: tuple[Array, Array, Array]
    starts: Vec
    durations: Vec


class LocalSea(Record):
    """Vectors are in world axes."""

    time: float
    place: Triple  # where it was summed; z is the plane's height there
    rise: float  # its rate of change, and that rate's
    rise_change: float
    slope: Triple  # z is 0
    slope_change: Triple
    velocity: Triple
    acceleration: Triple
    spin: Triple  # of the plane, faded with depth
    spin_change: Triple
    leftover: Annotated[Array, "f8", (2, 6)]  # force and torque in the hull's axes, and their rates of change


class Plane(NamedTuple):
    up: Vec
    depth: float  # of the hull's origin under it
    velocity: Vec
    acceleration: Vec
    spin: Vec


@law
def _share(seas: Seas, layer: int, time: float) -> Vec:
    """With its first two rates of change."""
    share = fade(seas.starts[layer], seas.durations[layer], time)
    if layer + 1 == len(seas.waves):
        return share
    return sub(share, fade(seas.starts[layer + 1], seas.durations[layer + 1], time))


@shared_law
def surface_height(seas: Seas, place: Vec, time: float) -> float:
    height = 0.0
    for layer in range(len(seas.waves)):
        share = _share(seas, layer, time)[0]
        for wave in seas.waves[layer] if share > 0.0 else seas.waves[layer][:0]:
            phase = wave.kx * place[0] + wave.ky * place[1] - wave.frequency * time + wave.phase
            height += share * wave.amplitude * math.cos(phase)
    return height


@shared_law
def sample(
    seas: Seas, place: Vec, time: float, spread: Mat, depth: float, heading: float, sea: LocalSea
) -> None:
    """`spread` is the covariance of the hull's volume in world axes, and `heading` that of its level axes."""
    height = rise = rise_change = 0.0
    slope = slope_change = velocity = acceleration = spin = spin_change = (0.0, 0.0, 0.0)
    for axis in range(6):
        sea.leftover[0, axis] = sea.leftover[1, axis] = 0.0
    for layer in range(len(seas.waves)):
        share, growth, growth_change = _share(seas, layer, time)
        for wave in seas.waves[layer] if share > 0.0 else seas.waves[layer][:0]:
            k, omega, way = wave.number, wave.frequency, (wave.kx, wave.ky, 0.0)
            phase = dot(way, place) - omega * time + wave.phase
            cos, sin = wave.amplitude * math.cos(phase), wave.amplitude * math.sin(phase)

            turns = (wave.direction - heading) / (2.0 * math.pi)
            turns = (turns - math.floor(turns)) * HEADINGS
            low = min(int(turns), HEADINGS - 1) if turns > 0.0 else 0
            for side, weight in ((low, share * (1.0 + low - turns)), (low + 1, share * (turns - low))):
                for axis in range(6):
                    real, imaginary = wave.leftover[side, 0, axis], wave.leftover[side, 1, axis]
                    sea.leftover[0, axis] += weight * (real * cos - imaginary * sin)
                    sea.leftover[1, axis] += weight * omega * (real * sin + imaginary * cos)

            felt, reaching = math.exp(-0.5 * dot(way, apply(spread, way))), math.exp(-k * depth)
            # The wave's complex height, and its first two rates of change, as its layer grows.
            z = complex(felt * cos, felt * sin)
            z, dz, ddz = (
                share * z,
                complex(growth, -omega * share) * z,
                complex(growth_change - omega * omega * share, -2.0 * omega * growth) * z,
            )
            height, rise, rise_change = height + z.real, rise + dz.real, rise_change + ddz.real
            slope, slope_change = add_scaled(slope, way, -z.imag), add_scaled(slope_change, way, -dz.imag)
            level, axis_of_tilt = scale(way, -1.0 / k), (-way[1], way[0], 0.0)
            velocity = add_scaled(velocity, (level[0] * dz.imag, level[1] * dz.imag, dz.real), reaching)
            acceleration = add_scaled(
                acceleration, (level[0] * ddz.imag, level[1] * ddz.imag, ddz.real), reaching
            )
            spin = add_scaled(spin, axis_of_tilt, reaching * dz.imag)
            spin_change = add_scaled(spin_change, axis_of_tilt, reaching * ddz.imag)
    sea.time, sea.rise, sea.rise_change = time, rise, rise_change
    put(sea.place, (place[0], place[1], height))
    put(sea.slope, slope)
    put(sea.slope_change, slope_change)
    # Water that flows along a slope also climbs it.
    put(sea.velocity, (velocity[0], velocity[1], velocity[2] + dot(velocity, slope)))
    put(sea.acceleration, acceleration)
    put(sea.spin, spin)
    put(sea.spin_change, spin_change)


@law
def plane_at(sea: LocalSea, origin: Vec, time: float) -> Plane:
    since = time - sea.time
    slope = add_scaled(vec(sea.slope), vec(sea.slope_change), since)
    up = scale((-slope[0], -slope[1], 1.0), 1.0 / math.sqrt(1.0 + dot(slope, slope)))
    depth = dot(up, sub(vec(sea.place), origin)) + up[2] * since * (sea.rise + 0.5 * since * sea.rise_change)
    velocity = add_scaled(vec(sea.velocity), vec(sea.acceleration), since)
    return Plane(
        up, depth, velocity, vec(sea.acceleration), add_scaled(vec(sea.spin), vec(sea.spin_change), since)
    )
