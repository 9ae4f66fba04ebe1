"""The tiling patterns that shade real water: wind chop, ripples, the lace of foam, and drops of spray.

Chop and ripples are small random seas of their own, moved on by deep water's ω² = g·k and summed by an FFT.
So their crests rise and die as real ones do, where those of a sliding picture would not.
"""

import math
from functools import cache, lru_cache

import numpy as np

from kinelab.physics.core.compiler import Array

_GRAVITY = 9.81
_LOOP = 600.0  # s after which they repeat, which keeps their phases small enough for single precision
_SPREAD = 0.14 * 255  # a pattern's standard deviation, in a texture's bytes
_FOAM_LAG = 0.5  # rad by which a crest's foam trails it


@cache
def _cycles(size: int) -> tuple[Array, Array, Array]:
    """The cycles across the tile of each wave in an FFT's order: along x, along y, and in all."""
    x, y = np.meshgrid(*[np.fft.fftfreq(size, 1 / size)] * 2)
    return x, y, np.maximum(np.hypot(x, y), 1e-9)


@cache
def _dice(size: int, seed: int) -> Array:
    """Random phases. Patterns of all sizes share their long waves, so a change of quality keeps the sea."""
    whole = np.fft.fftfreq(size, 1 / size).astype(int)
    shares = np.random.default_rng(seed).random((256, 256))[np.ix_(whole, whole)]
    return np.asarray(np.exp(2j * math.pi * shares))


def _band(cycles: Array, low: float, high: float, power: float) -> Array:
    return np.asarray(np.exp(-((low / cycles) ** 4) - (cycles / high) ** 2) * cycles**-power)


def _field(weights: Array, seed: int) -> Array:
    """A still pattern with a standard deviation of 1."""
    values = np.fft.ifft2(weights * _dice(len(weights), seed)).real
    return np.asarray(values / values.std())


def _ranked(values: Array) -> Array:
    """Bytes that are spread evenly, so that a threshold is also a share of the area."""
    ranks = values.ravel().argsort().argsort().reshape(values.shape)
    return np.asarray(ranks * 256 // values.size, np.uint8)


def _paired(first: Array, second: Array) -> Array:
    """For one FFT to give two real patterns, as its real and imaginary parts: the factors of cos and sin."""

    def mirrored(part: Array) -> Array:
        return np.conj(np.roll(part[::-1, ::-1], 1, axis=(0, 1)))

    ahead, behind = first + 1j * second, mirrored(first) + 1j * mirrored(second)
    return np.array([ahead + behind, -1j * (ahead - behind)], np.complex64) / 2


@lru_cache(maxsize=8)
def _spectra(size: int, heading: float, seed: int) -> tuple[Array, Array]:
    """Of the slopes along x and y, and of the crests."""
    x, y, cycles = _cycles(size)
    downwind = (x * math.cos(heading) + y * math.sin(heading)) / cycles
    spread = _dice(size, seed) * (0.12 + np.maximum(downwind, 0) ** 2)
    slopes, crests = spread * _band(cycles, 4, 0.45 * size, 0.85), spread * _band(cycles, 5, 34, 0.9)
    slopes, crests = (part * (_SPREAD * 2**0.5 / np.linalg.norm(part)) for part in (slopes, crests))
    crests = crests * np.exp(1j * _FOAM_LAG)
    return _paired(1j * slopes * x / cycles, 1j * slopes * y / cycles), _paired(crests, 0 * crests)


@lru_cache(maxsize=8)
def _turns(size: int, tile: float) -> Array:
    """That each wave makes in a loop."""
    frequencies = np.sqrt(_GRAVITY * math.tau * _cycles(size)[2] / tile)
    return np.round(frequencies * _LOOP / math.tau).astype(np.float32)


def _moving(spectra: tuple[Array, ...], tile: float, time: float) -> list[Array]:
    """For each spectrum, its two patterns as the low and the high byte of a word."""
    from scipy import fft  # slow to import, and faster than numpy's in single precision

    phases = _turns(spectra[0].shape[-1], tile) * np.float32(math.tau * (time % _LOOP) / _LOOP)
    cos, sin, words = np.cos(phases), np.sin(phases), []
    for even, odd in spectra:
        now = even * cos + odd * sin
        now[0, 0] = 128 + 128j
        values = fft.ifft2(now, norm="forward", overwrite_x=True).view(np.float32)
        words.append(values.clip(0, 255, out=values).astype(np.uint8).view("<u2").astype("<u4"))
    return words


def _texels(words: Array) -> Array:
    return words.astype("<u4", copy=False).view(np.uint8).reshape(*words.shape, 4)


def chop(size: int, tile: float, heading: float, time: float) -> Array:
    """Slopes along x and y, crests, and streaks along the wind, on a tile so many metres across."""
    slopes, crests = _moving(_spectra(size, round(heading, 2), 1), tile, time)
    return _texels(slopes | (crests & 255) << 16 | _streaks(size, round(heading, 2)))


def ripples(size: int, tile: float, heading: float, time: float) -> Array:
    """Slopes along x and y, lace, and the specks of its bubbles."""
    (slopes,) = _moving(_spectra(size, round(heading, 2), 2)[:1], tile, time)
    return _texels(slopes | _lace(size))


@lru_cache(maxsize=4)
def _streaks(size: int, heading: float) -> Array:
    x, y, cycles = _cycles(size)
    along = x * math.cos(heading) + y * math.sin(heading)
    streaks = _field(_band(cycles, 3, 0.4 * size, 0.7) / (1 + (along / 5) ** 2), 3)
    return np.asarray(128 + _SPREAD * streaks).clip(0, 255).astype(np.uint32) << 24


@cache
def _lace(size: int) -> Array:
    """Foam gathers in a net of ridges, round the holes where water wells up."""
    cycles = _cycles(size)[2]
    coarse, fine = _field(_band(cycles, 4, 11, 1), 4), _field(_band(cycles, 12, 36, 1), 5)
    specks = _field(_band(cycles, 20, 0.7 * size, 0.4), 6)
    lace = _ranked(-np.sqrt(np.abs(coarse)) - 0.75 * np.sqrt(np.abs(fine)) + 0.22 * specks)
    return lace.astype(np.uint32) << 16 | _ranked(specks).astype(np.uint32) << 24


@cache
def drops() -> Array:
    """The order in which a sheet of spray tears, with its jets along y; and billows for its shading."""
    x, y, cycles = _cycles(256)
    jets = _field(_band(np.hypot(x, 3 * y) + 1e-9, 4, 60, 1.1), 7)
    specks, billows = _field(_band(cycles, 50, 140, 0), 8), _field(_band(cycles, 3, 50, 1.25), 9)
    order = _ranked(0.75 * jets + 0.8 * specks + 0.5 * billows)
    return np.dstack([order, _ranked(billows + 0.6 * jets), order, order])
