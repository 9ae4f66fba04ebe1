"""The sea as one table of linear deep-water waves, which both the forces and the picture read.

The surface is z = Σ amplitude·cos(kx·x + ky·y − frequency·t + phase), with frequency² = g·k.
"""

import math
from enum import IntEnum
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, law

WAVE = np.dtype([(name, "f8") for name in ("amplitude", "frequency", "kx", "ky", "phase")])
JONSWAP_WAVES = 64
MOST_LAYERS = 3
# Sea states 1 to 8: the middle of the WMO's band of significant heights (m), and the most probable peak
# period (s) in the open North Atlantic (Lee and Bales, 1984). They give none for state 1.
SEA_STATES = {
    1: (0.05, 3.0),
    2: (0.3, 7.5),
    3: (0.88, 7.5),
    4: (1.88, 8.8),
    5: (3.25, 9.7),
    6: (5.0, 12.4),
    7: (7.5, 15.0),
    8: (11.5, 16.4),
}

_BAND = (0.6, 4.0)  # of the peak frequency: 99.6% of the spectrum's energy
_GOLDEN = (math.sqrt(5) - 1) / 2


class Kind(IntEnum):
    CALM = 0
    REGULAR = 1
    JONSWAP = 2


class Sea(NamedTuple):
    kind: float = Kind.CALM
    height: float = 0.0  # crest to trough, or significant
    period: float = 0.0  # or the peak's
    direction: float = 0.0  # radians from +x, toward which it travels
    spread: float = 0.0  # radians: the standard deviation of the directions
    seed: float = 0.0
    gravity: float = 0.0

    def plain(self) -> "Sea":
        """Without the settings that it does not use, so that like seas are equal."""
        if self.kind == Kind.CALM or self.height == 0 or self.gravity < 1e-6:
            return Sea()
        return self._replace(spread=0.0, seed=0.0) if self.kind == Kind.REGULAR else self

    @property
    def steepness(self) -> float:
        """Height over length, as a share of that at which such waves break."""
        if self.kind == Kind.CALM:
            return 0.0
        # Michell's 1/7 for one wave, and DNV-RP-C205's 1/15 for a sea's peak.
        limit = 1 / 7 if self.kind == Kind.REGULAR else 1 / 15
        return 2 * math.pi * self.height / (self.gravity * self.period**2) / limit


class Layer(NamedTuple):
    """A sea that fades in over the ones before it."""

    sea: Sea
    start: float = -1.0
    duration: float = 1.0


def jonswap(ratio: Array) -> Array:
    """The spectrum's shape, at frequencies over the peak's (Hasselmann et al., 1973)."""
    width = np.where(ratio < 1, 0.07, 0.09)
    peak = 3.3 ** np.exp(-((ratio - 1) ** 2) / (2 * width**2))
    return np.asarray(ratio**-5 * np.exp(-1.25 / ratio**4) * peak)


@lru_cache(maxsize=16)
def waves_of(sea: Sea) -> Array:
    if sea.kind == Kind.JONSWAP:
        ratios, amplitudes, turns, phases = _random_sea(int(sea.seed))
    else:
        count = int(sea.kind == Kind.REGULAR)
        ratios, amplitudes, turns, phases = (np.full(count, value) for value in (1.0, 0.5, 0.0, 0.0))
    waves = np.zeros(len(ratios), WAVE)
    if len(waves):
        frequency, direction = 2 * math.pi / sea.period * ratios, sea.direction + sea.spread * turns
        number = frequency**2 / sea.gravity
        waves["amplitude"], waves["frequency"], waves["phase"] = sea.height * amplitudes, frequency, phases
        waves["kx"], waves["ky"] = number * np.cos(direction), number * np.sin(direction)
    return waves


@lru_cache(maxsize=16)
def _random_sea(seed: int) -> tuple[Array, Array, Array, Array]:
    """Frequencies, amplitudes, directions and phases, for a peak, a height and a spread of 1."""
    place, phase, offset = np.random.default_rng(seed).random((3, JONSWAP_WAVES))
    grid = np.linspace(*_BAND, 2000)
    energy = jonswap(grid)
    # Bands are narrow where the energy is, and each wave lies anywhere in its own, so the sea never repeats.
    crowding = np.cumsum(energy**0.6)
    steps = np.arange(JONSWAP_WAVES + 1) / JONSWAP_WAVES
    edges = np.interp(steps, crowding / crowding[-1], grid)
    shares = np.diff(np.interp(edges, grid, np.cumsum(energy)))
    amplitudes = np.sqrt(2 * shares / shares.sum()) / 4
    # Golden steps spread the directions evenly within every part of the spectrum.
    quantiles = 0.01 + 0.98 * ((offset[0] + _GOLDEN * np.arange(JONSWAP_WAVES)) % 1)
    turns = np.array([NormalDist().inv_cdf(quantile) for quantile in quantiles])
    return edges[:-1] + place * np.diff(edges), amplitudes, turns, 2 * math.pi * phase


def eased(layers: tuple[Layer, ...], sea: Sea, time: float) -> tuple[Layer, ...]:
    """The layers after a live change. A fade that is under way ends first, so there are at most three."""
    begun = [layer for layer in layers if layer.start < time]
    newest = begun[-1]
    end = newest.start + newest.duration
    kept = begun[-2:] if end > time else [newest]
    if sea == newest.sea:
        return tuple(kept)
    # Slow enough that the fade adds less acceleration than the waves have.
    duration = 0.7 * max(sea.period, newest.sea.period)
    return (*kept, Layer(sea, max(end, time), duration))


@law
def fade(start: float, duration: float, time: float) -> tuple[float, float, float]:
    """A layer's share, from 0 to 1, and its first two rates of change, which begin and end at 0."""
    x = min(max((time - start) / duration, 0.0), 1.0)
    bump = x * (1.0 - x)
    share = x * x * x * (10.0 - 15.0 * x + 6.0 * x * x)
    return share, 30.0 * bump * bump / duration, 60.0 * bump * (1.0 - 2.0 * x) / duration**2


def waves_at(layers: tuple[Layer, ...], time: float) -> Array:
    """One table for a moment, with each layer's amplitudes at their share. At most two layers show."""
    shares = [fade(layer.start, layer.duration, time)[0] for layer in layers]
    tables = [np.zeros(0, WAVE)]
    for layer, share, next_share in zip(layers, shares, [*shares[1:], 0.0], strict=True):
        if share > next_share:
            tables.append(waves_of(layer.sea).copy())
            tables[-1]["amplitude"] *= share - next_share
    return np.concatenate(tables)


def surface(waves: Array, x: Array | float, y: Array | float, time: float) -> Array:
    """The surface's height at some places."""
    phases = np.multiply.outer(x, waves["kx"]) + np.multiply.outer(y, waves["ky"])
    return np.asarray(np.cos(phases + (waves["phase"] - waves["frequency"] * time)) @ waves["amplitude"])
