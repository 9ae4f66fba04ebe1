"""What a ride comes to. Each figure leaves out the start, and is NaN where the run cannot tell it."""

import math
from collections.abc import Callable

import numpy as np

from kinelab.physics.kit import TICK, TICKS_PER_SECOND, Array, Outcome, Trace, statics
from kinelab.physics.scenes.touchdown.readouts import rest_of
from kinelab.physics.scenes.touchdown.roads import surface_of
from kinelab.physics.scenes.touchdown.vehicle import is_cruising

_FORGOTTEN = 6.0  # time constants of the slowest mode, which leave 0.25% of the start
_SHORTEST = 2 * TICKS_PER_SECOND
_AT_SPEED = 0.02  # of the cruise speed
_STEADY, _STILL = 0.01, 1e-6  # the change of an amplitude, as a share and in m
# Of the acceleration's mean square, the least that must be slow enough to show from tick to tick.
_SEEN_FOR_COMFORT, _SEEN_FOR_AMPLITUDE = 0.25, 0.7
_BETWEEN = np.linspace(0, 1, 8, endpoint=False)[:, None]


def comfort_gain(frequencies: Array) -> Array:
    """ISO 2631-1's Wk: a band from 0.4 to 100 Hz, a fall from 12.5 Hz, and a step up from 2.37 to 3.35 Hz."""
    s = 1j * np.asarray(frequencies, float)

    def resonance(corner: float, quality: float) -> Array:
        return np.asarray(1 + s / (quality * corner) + (s / corner) ** 2)

    band = (s / 0.4) ** 2 / resonance(0.4, math.sqrt(0.5)) / resonance(100, math.sqrt(0.5))
    fall = (1 + s / 12.5) / resonance(12.5, 0.63)
    step = resonance(2.37, 0.91) / resonance(3.35, 0.91) * (2.37 / 3.35) ** 2
    return np.asarray(np.abs(band * fall * step))


def _slowest_decay(mode: statics.Mode) -> float:
    ratio = mode.damping_ratio
    return math.tau * mode.frequency * (ratio if ratio < 1 else 1 / (ratio + math.sqrt(ratio**2 - 1)))


def _ride_begins(run: Trace) -> int | None:
    """The first tick that owes nothing to the drop, to a sudden road, or to gathering speed."""
    values, rest = run.values, rest_of(run.values)
    touching = np.flatnonzero(run.history["deepest"] > 0)
    if rest is None or not len(touching) or run.met("no_rest"):
        return None
    first = int(touching[0])
    sudden = values["road"] in ("ridges", "sine", "rough") and not surface_of(values).flat
    if sudden or values["start"] == "drop":
        decay = min(map(_slowest_decay, rest.modes.values()))
        if decay <= 0:
            return None
        first += math.ceil(min(_FORGOTTEN / decay / TICK, 1e9))
    if is_cruising(values):
        shortfall = 1 - run.history["speed"] / values["cruise_speed"]
        reached = np.flatnonzero((np.abs(shortfall) < _AT_SPEED) | (shortfall * shortfall[0] < 0))
        first = max(first, int(reached[0])) if len(reached) else len(shortfall)
    return first if first + _SHORTEST <= len(run.history["time"]) else None


def _over_the_ride(name: str, unit: str, help: str, measure: Callable[[Trace, int], float]) -> Outcome:
    def measured(run: Trace) -> float:
        first = _ride_begins(run)
        return math.nan if first is None else measure(run, first)

    return Outcome(name, unit, help, measured)


def _rms_acceleration(run: Trace, first: int) -> float:
    return math.sqrt(np.mean(run.history["az_rms"][first + 1 :] ** 2))


def _mean_accelerations(run: Trace, first: int, least_seen: float) -> Array | None:
    """Through each tick. None if the shaking is so fast that those means lose most of it."""
    means = np.diff(run.history["vz"][first:]) / TICK
    return means if np.mean(means**2) >= least_seen * _rms_acceleration(run, first) ** 2 - 1e-12 else None


def _comfort(run: Trace, first: int) -> float:
    """A tick's mean weakens a wave by a known factor. Above 50 Hz it weakens it much as Wk would."""
    means = _mean_accelerations(run, first, _SEEN_FOR_COMFORT)
    if means is None:
        return math.nan
    # Mirrored, the record has no jump at its ends, which would count as a jolt.
    mirrored = np.concatenate([means, means[::-1]])
    frequencies = np.fft.rfftfreq(len(mirrored), TICK)
    gains = comfort_gain(frequencies) / np.sinc(frequencies * TICK)
    return math.sqrt(np.mean(np.fft.irfft(np.fft.rfft(mirrored) * gains) ** 2))


def _steady_amplitude(run: Trace, first: int) -> float:
    history, values = run.history, run.values
    first = max(first, len(history["time"]) // 2)
    periodic = values["road"] in ("ridges", "sine") or surface_of(values).flat
    if not periodic or _mean_accelerations(run, first, _SEEN_FOR_AMPLITUDE) is None:
        return math.nan
    slope, height = math.radians(values["slope"]), history["height"][first:]
    rise = (history["vz"][first:] * math.cos(slope) - history["vx"][first:] * math.sin(slope)) * TICK
    # A crest may lie between two ticks, so the ticks are joined by cubics that have their rates.
    change, t = np.diff(height), _BETWEEN
    path = height[:-1] + t * change + t * (1 - t) * ((1 - t) * (rise[:-1] - change) - t * (rise[1:] - change))
    earlier, later = np.array_split(path, 2, axis=1)
    amplitude = float(np.ptp(later)) / 2
    drift = max(abs(later.max() - earlier.max()), abs(later.min() - earlier.min()))
    return amplitude if drift <= max(_STEADY * amplitude, _STILL) else math.nan


def _on_supports(run: Trace, channel: str, first: int) -> list[Array]:
    rest = rest_of(run.values)
    assert rest is not None, "a ride has begun"
    carrying = np.flatnonzero(rest.loads > 1e-3 * rest.loads.max())
    return [run.history[f"{channel}_{index + 1}"][first:] for index in carrying]


def _suspension_travel(run: Trace, first: int) -> float:
    return max(float(np.ptp(depths)) for depths in _on_supports(run, "depth", first))


def _load_variation(run: Trace, first: int) -> float:
    loads = _on_supports(run, "load", first)
    if _mean_accelerations(run, first, _SEEN_FOR_COMFORT) is None or min(map(np.mean, loads)) <= 0:
        return math.nan
    return max(float(100 * load.std() / load.mean()) for load in loads)


RIDE_OUTCOMES = (
    _over_the_ride(
        "steady_amplitude",
        "m",
        "Half the range of `height` late in the run; none unless it has come to repeat within 1%",
        _steady_amplitude,
    ),
    _over_the_ride(
        "rms_acceleration",
        "m/s²",
        "RMS vertical acceleration once the start has died away; none without 2 s of such a ride",
        _rms_acceleration,
    ),
    _over_the_ride(
        "comfort",
        "m/s²",
        "The same under ISO 2631's Wk weighting, so less is better; none if the shaking is mostly over 65 Hz",
        _comfort,
    ),
    _over_the_ride(
        "suspension_travel",
        "m",
        "The widest range of a wheel's depth in that ride, or none",
        _suspension_travel,
    ),
    _over_the_ride(
        "load_variation",
        "%",
        "The standard deviation of a wheel's load over its mean in that ride, for the worst wheel; or none",
        _load_variation,
    ),
)
