"""Finds the part of a run where something happens, for the time axis and the loop."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from kinelab.app.plotting.sources import Comparison, measured, thinned
from kinelab.physics.core.compiler import Array
from kinelab.physics.study import Plot, Span

_SEEN = 0.01  # of a curve's whole range: about a pixel
_NOISY = 0.03  # the same for measured data, which never lies still
_BUCKETS = 500
_MARGIN = 0.12  # of the span, left quiet after it
_SHORTEST = 0.5  # s


def least_visible(values: Array) -> float:
    """The least change in a curve that its plot would show. Rounding noise is drawn flat."""
    low, high = float(values.min()), float(values.max())
    return max(_SEEN * (high - low), 2e-5 * max(abs(low), abs(high)), 2e-5)


def active_span(comparison: Comparison, plots: Iterable[Plot], now: float, past: float) -> Span | None:
    """From the first motion to the last, or None if there is none.

    With a `past`, it reaches no further back than that from `now`, or from the last motion before it.
    """
    names = {name for plot in plots for name in (*plot.channels, plot.against) if name}
    whole = (0.0, comparison.sources[0].end)
    curves = list(_curves(comparison, names, whole))
    bands = [max(least_visible(v), noise * np.ptp(v)) if len(v) else math.inf for _, v, noise in curves]
    span = _moving(curves, bands)
    if span and past and (start := min(span[1], now) - past) > span[0]:
        span = _moving(list(_curves(comparison, names, (start, span[1] + 1))), bands) or (start, span[1])
    return span


def framed(span: Span | None, end: float) -> Span:
    """With a quiet margin, and on round figures, so that small changes leave the axis alone."""
    if span is None:
        return 0.0, max(end, _SHORTEST)
    first, last = span
    length = max(last - first, _SHORTEST)
    step = 10 ** math.floor(math.log10(length)) / 2
    start = 0.0 if first < 0.3 * length else math.floor((first - 0.03 * length) / step) * step
    stop = min(math.ceil((first + length * (1 + _MARGIN)) / step) * step, max(end, start + _SHORTEST))
    return round(start, 6), round(stop, 6)


def _curves(comparison: Comparison, names: set[str], span: Span) -> Iterator[tuple[Array, Array, float]]:
    """Each with the share of its range that counts as noise."""
    for name in sorted(names):
        for source in comparison.having(name):
            if source.role != "before":
                yield *source.whole(name, span, _BUCKETS), 0.0
    for overlay in comparison.overlays:
        if overlay.channel in names:
            times, values = thinned(*measured(overlay, span), _BUCKETS)
            known = np.isfinite(values) & (times >= span[0]) & (times <= span[1])
            yield times[known], values[known], _NOISY


def _moving(curves: list[tuple[Array, Array, float]], bands: list[float]) -> Span | None:
    firsts, lasts = [], []
    for (times, values, _), band in zip(curves, bands, strict=True):
        if len(values) > 1:
            begun = np.flatnonzero(np.abs(values - values[0]) > band)
            unsettled = np.flatnonzero(np.abs(values - values[-1]) > band)
            if len(begun) and len(unsettled):
                firsts.append(float(times[begun[0] - 1]))
                lasts.append(float(times[unsettled[-1] + 1]))
    return (min(firsts), max(lasts)) if firsts else None
