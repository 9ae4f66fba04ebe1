"""The runs and the measured data that a plot can draw, read without ever simulating a long stretch."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from kinelab.app.views.shapes import Colour
from kinelab.app.views.view import View
from kinelab.app.wording.channels import title_of
from kinelab.physics import History
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.cursor import Cursor
from kinelab.physics.study import Overlay, Span

NOTHING = (np.empty(0), np.empty(0))


class Titled(NamedTuple):
    name: str
    title: str
    unit: str
    help: str


def titled_channels(cursor: Cursor, view: View) -> dict[str, Titled]:
    """No two have one title."""
    channels, own = cursor.scene.channels_for(cursor.values), view.titles(cursor.values)
    titles = {channel.name: own.get(channel.name) or title_of(channel) for channel in channels}
    uses = Counter(titles.values())
    return {
        name: Titled(name, titles[name] + (f" ({name})" if uses[titles[name]] > 1 else ""), unit, help)
        for name, unit, help in channels
    }


class Ahead(NamedTuple):
    """A forecast's rows, a tick apart."""

    columns: Mapping[str, int]
    rows: Array
    first: int


@dataclass(frozen=True, eq=False)
class Source:
    """A run: its history, and then any forecast."""

    name: str
    role: Literal["present", "pin", "before"]
    history: History
    colour: Colour | None = None  # a pin's own
    ahead: Ahead | None = None
    # The last of each channel: a pin's stay the same through a drag.
    _outlines: dict[str, tuple[object, tuple[Array, Array]]] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def end(self) -> float:
        ticks = self.ahead.first + self.ahead.rows.shape[1] if self.ahead else 0
        return (max(ticks, self.history.ticks) - 1) / TICKS_PER_SECOND

    def past(self, name: str, span: Span, buckets: int) -> tuple[Array, Array]:
        first, stop = _ticks(span)
        share = (min(stop, self.history.ticks) - first) / max(stop - first, 1)
        asked = first, stop, max(int(buckets * share), 8)
        if name not in self._outlines or self._outlines[name][0] != asked:
            self._outlines[name] = asked, self.history.outline(name, *asked)
        return self._outlines[name][1]

    def future(self, name: str, span: Span, buckets: int) -> tuple[Array, Array]:
        if not self.ahead:
            return NOTHING
        (columns, rows, _), steps = self.ahead, self._steps(self.ahead, *_ticks(span))
        return thinned(rows[columns["time"], steps], rows[columns[name], steps], buckets)

    def whole(self, name: str, span: Span, buckets: int) -> tuple[Array, Array]:
        if not self.ahead:
            return self.past(name, span, buckets)
        times, values = np.hstack([self.past(name, span, buckets), self.future(name, span, buckets)])
        return times, values

    def rows(self, names: list[str], span: Span) -> tuple[Array, Array]:
        """Every tick that is in memory: those recorded, and those forecast from the last of them on."""
        first, stop = _ticks(span)
        recorded = self.history.until(stop - 1)
        return recorded.recent(names, max(recorded.ticks - first, 0)), self._coming(names, first, stop)

    def value_at(self, name: str, seconds: float) -> float | None:
        """At the nearest tick: the exact value, not an outline's."""
        tick = round(seconds * TICKS_PER_SECOND)
        if tick < 0:
            return None
        recorded = tick < self.history.ticks
        cell = (
            self.history.table([name], tick, tick + 1) if recorded else self._coming([name], tick, tick + 1)
        )
        return float(cell[0, 0]) if cell.size else None

    def _coming(self, names: list[str], first: int, stop: int) -> Array:
        if not self.ahead:
            return np.empty((len(names), 0))
        columns, rows, _ = self.ahead
        return rows[[columns[name] for name in names], self._steps(self.ahead, first, stop)]

    def _steps(self, ahead: Ahead, first: int, stop: int) -> slice:
        """Of the forecast's rows, for those of the ticks that lie from the last recorded one on."""
        first = max(first, self.history.ticks - 1)
        return slice(max(first - ahead.first, 0), max(stop - ahead.first, 0))


@dataclass(frozen=True, eq=False)
class Band:
    """Where nine in ten of many runs lie, at each tick from 0."""

    edges: Mapping[str, Array]  # by channel: the 5th percentile, and the 95th
    runs: int
    stale: bool = False  # it is of the settings before the latest edit

    def outline(self, name: str, span: Span, buckets: int) -> tuple[Array, Array, Array]:
        """Times, lows and highs. A bucket takes its widest, so that no peak is lost."""
        first, stop = _ticks(span)
        lows, highs = self.edges[name][:, first:stop]
        size = max(len(lows) // max(buckets, 1), 1)
        starts = np.arange(0, len(lows), size)
        times = (first + (starts + np.minimum(starts + size, len(lows)) - 1) / 2) / TICKS_PER_SECOND
        return times, np.minimum.reduceat(lows, starts), np.maximum.reduceat(highs, starts)


@dataclass(frozen=True, eq=False)
class Comparison:
    """All that is laid over one another. The present run comes first."""

    channels: Mapping[str, Titled]
    sources: Sequence[Source]
    overlays: Sequence[Overlay] = ()
    band: Band | None = None

    @property
    def has_pins(self) -> bool:
        return any(source.role == "pin" for source in self.sources)

    def having(self, *names: str) -> list[Source]:
        return [source for source in self.sources if all(name in source.history for name in names)]


def measured(overlay: Overlay, span: Span) -> tuple[Array, Array]:
    """Its samples within a span, and one on each side."""
    first, stop = np.searchsorted(overlay.times, span)
    within = slice(max(first - 1, 0), stop + 1)
    return overlay.times[within], overlay.values[within]


def nearest_sample(overlay: Overlay, seconds: float, within: float) -> tuple[float, float] | None:
    """A sample as it was measured; none is made up between two."""
    times, values = measured(overlay, (seconds, seconds))
    index = int(np.abs(times - seconds).argmin())
    inside = overlay.times[0] - within <= seconds <= overlay.times[-1] + within
    return (float(times[index]), float(values[index])) if inside and math.isfinite(values[index]) else None


def thinned(times: Array, values: Array, buckets: int) -> tuple[Array, Array]:
    """The least and the greatest of each bucket, which draw as all the points would."""
    size = len(values) // max(buckets, 1)
    if size < 3:
        return times, values
    whole = len(values) // size * size
    lows = highs = values[:whole].reshape(-1, size)
    if (gaps := np.isnan(lows)).any():
        lows, highs = np.where(gaps, np.inf, lows), np.where(gaps, -np.inf, highs)
    starts, kept = np.arange(0, whole, size), np.zeros(len(values), bool)
    kept[starts + lows.argmin(axis=1)] = kept[starts + highs.argmax(axis=1)] = True
    kept[0] = kept[whole - 1 :] = True
    return times[kept], values[kept]


def _ticks(span: Span) -> tuple[int, int]:
    return max(math.floor(span[0] * TICKS_PER_SECOND), 0), max(math.ceil(span[1] * TICKS_PER_SECOND) + 1, 0)
