"""What a hull stirs up in real water: a crown of spray, rings and foam. They are for the eye only."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from kinelab.app.views import effects
from kinelab.app.views.shapes import Shape
from kinelab.app.views.view import Moment
from kinelab.app.views.water import Rings, Spray, Stain, Water
from kinelab.physics.core.compiler import Array

_GRAVITY = 9.81
_LIFE = 30.0  # of a splash's foam, in units of √(radius/g): 14 s for a crew module
_SLOWEST, _FASTEST = 0.15, 6.0  # Froude numbers: a slower entry throws nothing, and a faster one no more
_AROUND = np.linspace(0, 2 * math.pi, 41)
_OUTWARD = np.column_stack([np.cos(_AROUND), np.sin(_AROUND)])
_WAKE_POINTS = 10
# For each corner of the triangles beside a segment of the waterline: its ring, and its end of the segment.
_COLLAR_CORNERS = np.add.outer(np.arange(3), (0, 0, 1, 0, 1, 1)).ravel(), np.tile((0, 1, 1, 0, 1, 0), 3)


class Entry(NamedTuple):
    place: Array  # x and y of the water that was struck, as the waves have carried it since
    drift: Array  # the hull's velocity over that water
    speed: float  # into it
    age: float


class _Sheet(NamedTuple):
    """The speeds are of its tip, as shares of the entry's."""

    rise: float
    spread: float
    mist: float


_SHEETS = (_Sheet(1.12, 0.34, 0.55), _Sheet(0.66, 0.7, 0.8))


def entries(moment: Moment, water: Water, radius: float) -> list[Entry]:
    """The last two that still show."""
    found, life = [], _LIFE * math.sqrt(radius / _GRAVITY)
    for event in [event for event in moment.events[-6:] if event.name == "entry"][-2:]:
        if (age := moment.time - event.time) < life:
            # The tick before, since by the end of this one the water has slowed the hull.
            first = moment.history.ticks - 1 - (math.floor(moment.time * 100 + 1e-6) - event.tick) - 1
            if first >= 0:
                row = moment.history.table(["x", "y", "vx", "vy", "entry_speed"], first, first + 1)[:, 0]
                place = row[:2] + water.sway(row[:2], moment.time) - water.sway(row[:2], event.time)
                found.append(Entry(place, row[2:4], float(row[4]), age))
    return found


def splash(entry: Entry, water: Water, radius: float) -> list[Shape]:
    """From a body of this radius. It is alike at any scale for one Froude number."""
    beat = math.sqrt(radius / _GRAVITY)
    froude, beats = min(entry.speed * beat / radius, _FASTEST), entry.age / beat
    if froude < _SLOWEST:
        return []
    strength, left = min(froude / 1.6, 1.0), 1 - beats / _LIFE
    centre = entry.place + entry.drift * (0.5 * beat * -math.expm1(-beats))
    reach = radius * (1.1 + (0.3 + 0.85 * froude) * -math.expm1(-beats / 2.2) + 0.03 * beats)
    fresh = strength * min(2 * beats, 1)
    amounts = fresh * np.array([(left * (0.42 + 0.7 * math.exp(-beats / 7)), 0, 0), (0, left**3, 0)])
    rim = (reach * (1 + 0.14 * _fingers(0, 9))[:, None] * _OUTWARD)[::2]
    shapes: list[Shape] = [
        _patches(np.array([centre, centre]), np.array([rim, 0.85 * rim]), amounts, core=0.5),
        Rings(centre, radius, entry.age, 0.36 * strength * min(beats / 2, 1) * left**2),
    ]
    if beats < _spray_beats(froude):
        thrown = entry._replace(speed=froude * radius / beat)
        shapes += [_crown(thrown, water, radius, index) for index in range(len(_SHEETS))]
    return shapes


def first_rings(moment: Moment, radius: float) -> list[Shape]:
    """From a hull that starts in the water out of balance, and so makes waves without an entry."""
    beat = math.sqrt(radius / _GRAVITY)
    left = 1 - moment.time / (_LIFE * beat)
    if left <= 0 or moment.history.ticks < 2 or moment.history.chunks[0] is None:
        return []
    x, y, volume, speed = moment.history.table(["x", "y", "volume", "entry_speed"], 0, round(300 * beat) + 3)
    if not volume[:3].any():
        return []
    strength = min(float(np.abs(speed).max()) * beat / radius, 1.0)
    return [Rings(np.array([x[0], y[0]]), radius, moment.time, 0.3 * strength * left)]


@cache
def _fingers(seed: int, most: int) -> Array:
    """A ragged outline, from about −1 to 1, with up to so many lobes."""
    lobes = np.arange(2, most + 1)
    phases = np.random.default_rng(seed).random(len(lobes)) * 2 * math.pi
    return np.asarray(np.sin(np.outer(_AROUND, lobes) + phases).sum(axis=1) / math.sqrt(len(lobes)))


def _crown(entry: Entry, water: Water, radius: float, index: int) -> Spray:
    """Each row is a ring of water in flight. The tip left first and fastest, as the hull first touched."""
    sheet, beat = _SHEETS[index], math.sqrt(radius / _GRAVITY)
    froude, tip = entry.speed * beat / radius, np.linspace(0, 1, 8)[:, None]
    flight = np.maximum(entry.age - (1 - tip) ** 2 * beat * (0.5 + 0.6 / (froude + 0.5)), 0)
    drag = 0.35 / beat  # 1/s
    carried = -np.expm1(-drag * flight) / drag  # the way that each m/s has made by now
    # A drifting hull ploughs up more water ahead of it.
    ahead = _OUTWARD @ entry.drift / (entry.speed + math.hypot(*entry.drift))
    speed = entry.speed * (0.04 + 0.96 * tip) * (1 + 0.15 * tip * _fingers(index + 1, 15) + 0.6 * ahead)
    out = radius * (0.95 - 0.25 * tip) + sheet.spread * speed * carried
    wind = water.wind * np.array([math.cos(water.heading), math.sin(water.heading)])
    blown = 0.6 * tip * (flight - carried) * wind + (0.2 + 0.3 * tip) * carried * entry.drift
    places = entry.place + out[..., None] * _OUTWARD + blown[:, None]
    height = sheet.rise * speed * carried - _GRAVITY * (flight - carried) / drag
    z = water.height_near(places[..., 0], places[..., 1]) + np.maximum(height, 0)

    left = min(_spray_beats(froude) - entry.age / beat, 1.0) * min(froude, 1.0)
    thinned = (1.25 - 0.85 * tip) * np.exp(-0.24 * flight / beat) * (tip > 0) * (tip < 1)
    density = left * thinned * np.clip(1 + height / (0.25 * radius), 0, 1) * np.minimum(8 * flight / beat, 1)
    around = _AROUND * (4 / math.tau) + 0.37 * index
    grain = np.dstack(np.broadcast_arrays(around, 1.1 * tip + 0.3 * index))
    light = np.clip(0.35 + 0.7 * tip - 0.25 * _OUTWARD[:, 1], 0, 1)
    return Spray(np.dstack([places, z]), grain, density, light, sheet.mist)


def _spray_beats(froude: float) -> float:
    return 2.0 + 1.8 * min(froude, 3.0)


@cache
def _patch_order(count: int) -> Array:
    """Triangles over the centre, then a core's outline, then the rim's."""
    core = np.arange(1, count)
    rim = core + count
    return np.column_stack([0 * core, core, core + 1, core, rim, rim + 1, core, rim + 1, core + 1]).ravel()


def _patches(centres: Array, rims: Array, amounts: Array, core: float) -> Stain:
    """Each is even within its core, and fades to its rim. Rims are (patches, corners, 2) from the centres."""
    order = _patch_order(rims.shape[1])
    corners = centres[:, None] + np.hstack([0 * rims[:, :1], core * rims, rims])[:, order]
    return Stain(
        corners.reshape(-1, 2), ((order <= rims.shape[1])[:, None] * amounts[:, None]).reshape(-1, 3)
    )


def collar(waterline: Array, size: float, stir: float) -> Stain:
    """Foam and shade round a waterline. `stir`, from 0 to 1, is how fast the hull moves through the water."""
    widths = size * np.array([-0.1, 0.02, 0.14 + 0.36 * stir, 0.6])
    foam = 0.7 + 0.35 * stir
    amounts = np.array([(foam, 0.3 * stir, 0.7), (foam, 0.3 * stir, 0.7), (0, 0.1 * stir, 0.45), (0, 0, 0)])
    rings = (
        waterline[:, None, :, :2] + effects.outward_from(waterline)[:, None, :, :2] * widths[:, None, None]
    )
    ring, end = _COLLAR_CORNERS
    return Stain(rings[:, ring, end].reshape(-1, 2), np.tile(amounts[ring], (len(waterline), 1)))


def wake(moment: Moment, water: Water, radius: float) -> Stain:
    """The foam that a hull leaves where it has pushed through the water."""
    beat = math.sqrt(radius / _GRAVITY)
    life = 12 * beat
    ages, rows = moment.past(["x", "y", "volume"], life, _WAKE_POINTS)
    places = rows[:, :2] - water.sway(rows[:, :2], moment.time - ages)
    speeds = np.hypot(*(places[1:] - places[:-1]).T) / np.maximum(ages[:-1] - ages[1:], 1e-6)
    if not (speeds > 0.08 * radius / beat).any():  # too slow to leave any
        return Stain(np.empty((0, 2)), np.empty((0, 3)))
    ages, places, wet = ages[:-1], places[:-1], rows[:-1, 2] > 0
    foams = np.clip(2 * speeds * beat / radius - 0.15, 0, 0.4) * wet
    foams *= np.clip(np.minimum(1 - ages / life, ages / beat), 0, 1)
    rims = (radius * (1.1 + 0.05 * ages / beat))[:, None, None] * _OUTWARD[::5]
    centres, shown = places + water.sway(places, moment.time), foams > 0.01
    return _patches(centres[shown], rims[shown], np.outer(foams[shown], (1, 0.3, 0)), core=0.4)
