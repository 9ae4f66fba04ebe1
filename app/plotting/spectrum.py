"""A signal's amplitude against frequency."""

import numpy as np

from kinelab.app.plotting.sources import NOTHING
from kinelab.physics.core.compiler import Array

_FEWEST = 8  # samples
_LONGEST = 2**17
_SMOOTH = 4096  # points that a short signal is padded to, so that its peak is drawn where it is


def spectrum(times: Array, values: Array) -> tuple[Array, Array]:
    """Frequencies in Hz, and amplitudes such that a steady sine reads its own.

    The mean is taken out and a Hann window put on. Straight lines first bridge uneven samples and gaps.
    """
    known = np.isfinite(values)
    times, values = times[known], values[known]
    steps = np.diff(times)
    if np.count_nonzero(steps) < _FEWEST:
        return NOTHING
    span = times[-1] - times[0]
    count = round(min(span / np.median(steps[steps > 0]), _LONGEST - 1)) + 1
    even, window = np.interp(np.linspace(times[0], times[-1], count), times, values), np.hanning(count)
    size = min(max(2 ** (8 * count - 1).bit_length(), _SMOOTH), 2 * _LONGEST)
    amplitudes = np.abs(np.fft.rfft((even - np.average(even, weights=window)) * window, size))
    return np.fft.rfftfreq(size, span / (count - 1)), 2 * amplitudes / window.sum()


def peak(frequencies: Array, amplitudes: Array, seconds: float) -> tuple[float, float] | None:
    """The highest one, unless fewer than two of its cycles were seen: a drift would look the same."""
    if not len(amplitudes) or amplitudes.max() < 1e-9:
        return None
    top = int(amplitudes.argmax())
    return (float(frequencies[top]), float(amplitudes[top])) if frequencies[top] * seconds >= 2 else None
