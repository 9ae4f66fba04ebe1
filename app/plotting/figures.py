"""A plot worked out to its curves and axes, which the window and the exports then only have to draw."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from kinelab.app.plotting.sources import Comparison, Source, Titled, measured, thinned
from kinelab.app.plotting.spectrum import peak, spectrum
from kinelab.app.views.shapes import BLUE, GREEN, ORANGE, SKY, VERMILION, YELLOW, Colour, colour
from kinelab.app.views.view import View
from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.params import Values
from kinelab.physics.study import MOST_CHANNELS, MOST_PLOTS, Overlay, Plot, Span

# Lengths on and off, in widths of the line. With pins, a colour means a run, so channels differ by these.
PATTERNS: tuple[tuple[float, ...], ...] = ((), (4.0, 2.0), (1.2, 1.6), (6.0, 1.6, 1.2, 1.6))
_FAINT = 0.01  # of a spectrum's peak, past the last of which its axis stops


class Palette(NamedTuple):
    channels: tuple[Colour, ...]
    measured: tuple[Colour, ...]
    lightest: float  # the luminance that a pin's colour is darkened to

    def pin(self, tint: Colour) -> Colour:
        red, green, blue, alpha = tint
        scale = min(self.lightest / max(0.3 * red + 0.59 * green + 0.11 * blue, 1e-6), 1.0)
        return red * scale, green * scale, blue * scale, alpha

    def overlay(self, index: int) -> Colour:
        return self.measured[index % len(self.measured)]


ON_DARK = Palette(
    (SKY, ORANGE, GREEN, YELLOW), tuple(map(colour, ("f2f4f8", "ff8f8f", "b5e08a", "c9a97a"))), 1.0
)
ON_LIGHT = Palette(
    (BLUE, VERMILION, GREEN, colour("8a7400")),
    tuple(map(colour, ("161b24", "b3261e", "4d7a1a", "7a5a2a"))),
    0.62,
)


class Axis(NamedTuple):
    title: str
    unit: str
    limits: Span


@dataclass(frozen=True, eq=False)
class Curve:
    of: Source | Overlay
    channel: Titled
    xs: Array
    ys: Array
    colour: Colour
    look: Literal["line", "forecast", "faint", "measured"] = "line"
    pattern: tuple[float, ...] = ()
    peak: tuple[float, float] | None = None  # of a spectrum

    @property
    def source(self) -> Source | None:
        return self.of if isinstance(self.of, Source) else None


class Shade(NamedTuple):
    """A channel's band, as its two edges."""

    low: Curve
    high: Curve


@dataclass(frozen=True, eq=False)
class Figure:
    plot: Plot
    span: Span  # of time
    channels: list[Titled]
    curves: list[Curve]  # from the back to the front
    across: Axis
    up: dict[str, Axis]  # one for each unit
    shades: Sequence[Shade] = ()

    def own(self, channel: Titled) -> Curve | None:
        """The present run's."""
        curves = (c for c in reversed(self.curves) if c.channel is channel and c.source)
        return next(curves, None)


def usual_plots(
    view: View, values: Values, remembered: str | None, channels: Mapping[str, Titled]
) -> tuple[Plot, ...]:
    """`remembered` is as "z;pitch,roll". It gives way if none is left, as in a user's edited scene."""
    chosen = [Plot(tuple(names.split(","))) for names in (remembered or "").split(";")]
    if remembered == "" or (kept := drawable(chosen, channels)):
        return kept if remembered else ()
    return drawable([Plot(names) for names in view.usual_plots(values)], channels)


def drawable(plots: Sequence[Plot], channels: Mapping[str, Titled]) -> tuple[Plot, ...]:
    """Without the channels that this run lacks."""
    known = (
        replace(
            plot, channels=tuple(dict.fromkeys(n for n in plot.channels if n in channels))[:MOST_CHANNELS]
        )
        for plot in plots
        if not plot.against or plot.against in channels
    )
    return tuple(plot for plot in known if plot.channels)[:MOST_PLOTS]


def padded(low: float, high: float) -> Span:
    """Limits with a margin, and with room enough that rounding noise stays a flat line."""
    margin = max(0.08 * (high - low), 2e-3 * max(abs(low), abs(high)), 1e-3)
    return low - margin, high + margin


def figure_of(plot: Plot, comparison: Comparison, span: Span, palette: Palette, buckets: int) -> Figure:
    """Every kind of plot shows the same `span` of time. `buckets` is about its width in pixels."""
    channels = [comparison.channels[name] for name in plot.channels]
    curves: list[Curve] = []
    for source in reversed(comparison.sources):
        for index, channel in enumerate(channels):
            tint, style = palette.channels[index], PATTERNS[index if comparison.has_pins else 0]
            if comparison.has_pins:
                tint = palette.pin(source.colour) if source.colour else palette.channels[0]
            if channel.name in source.history and (plot.against or "time") in source.history:
                drawn = partial(Curve, source, channel, colour=tint, pattern=style)
                curves += _simulated(plot, source, channel.name, drawn, span, buckets)
    for index, overlay in enumerate(comparison.overlays):
        if overlay.channel in plot.channels:
            channel, (times, values) = comparison.channels[overlay.channel], measured(overlay, span)
            curve = Curve(overlay, channel, times, values, palette.overlay(index), "measured")
            curves += _measured(plot, comparison, curve, span, buckets)
    across = _across(plot, comparison, curves, span)
    shades = list(_shades(plot, comparison, curves, span, buckets))
    up = _axes(plot, channels, [*curves, *(edge for shade in shades for edge in shade)], across.limits)
    return Figure(plot, span, channels, curves, across, up, shades)


def _shades(
    plot: Plot, comparison: Comparison, curves: list[Curve], span: Span, buckets: int
) -> Iterator[Shade]:
    band, own = comparison.band, {c.channel.name: c for c in curves if c.of is comparison.sources[0]}
    for name, curve in own.items():
        if band and plot.kind == "time" and name in band.edges:
            times, *edges = band.outline(name, span, buckets)
            yield Shade(
                *(replace(curve, xs=times, ys=ys, look="faint" if band.stale else "line") for ys in edges)
            )


def _simulated(
    plot: Plot, source: Source, name: str, drawn: Callable[..., Curve], span: Span, buckets: int
) -> Iterator[Curve]:
    """`drawn` makes a curve from its points and its look."""
    look, future_look = ("faint", "faint") if source.role == "before" else ("line", "forecast")
    if plot.kind == "time":
        past, future = source.past(name, span, buckets), source.future(name, span, buckets)
    else:
        recorded, coming = source.rows([plot.against or "time", name], span)
        if plot.kind == "spectrum":
            yield _spectrum(drawn(*np.hstack([recorded, coming[:, bool(recorded.size) :]]), look=look))
            return
        past, future = (recorded[0], recorded[1]), (coming[0], coming[1])
    if len(future[0]):
        yield drawn(*future, look=future_look)
    yield drawn(*past, look=look)


def _measured(plot: Plot, comparison: Comparison, curve: Curve, span: Span, buckets: int) -> Iterator[Curve]:
    if plot.kind == "time":
        times, values = thinned(curve.xs, curve.ys, buckets)
        yield replace(curve, xs=times, ys=values)
    elif plot.kind == "spectrum":
        yield replace(_spectrum(curve), look="line")
    else:  # only against what was measured at the same times
        for times, values in (measured(o, span) for o in comparison.overlays if o.channel == plot.against):
            if np.array_equal(times, curve.xs):
                stride = len(times) // (8 * buckets) + 1
                yield replace(curve, xs=values[::stride], ys=curve.ys[::stride])
                return


def _spectrum(curve: Curve) -> Curve:
    times = curve.xs
    frequencies, amplitudes = spectrum(times, curve.ys)
    top = peak(frequencies, amplitudes, float(times[-1] - times[0])) if len(times) else None
    return replace(curve, xs=frequencies, ys=amplitudes, peak=top)


def _across(plot: Plot, comparison: Comparison, curves: list[Curve], span: Span) -> Axis:
    if plot.kind == "time":
        return Axis("Time", "s", span)
    if plot.kind == "against":
        channel = comparison.channels[plot.against]
        return Axis(channel.title, channel.unit, plot.x_range or padded(*_extremes([c.xs for c in curves])))
    ends = [c.xs[c.ys >= _FAINT * c.ys.max()][-1] for c in curves if len(c.ys) and c.ys.max() > 1e-9]
    return Axis("Frequency", "Hz", plot.x_range or (0.0, 1.25 * float(max(ends, default=4.0)) or 1.0))


def _axes(plot: Plot, channels: list[Titled], curves: list[Curve], across: Span) -> dict[str, Axis]:
    axes = {}
    for unit in dict.fromkeys(channel.unit for channel in channels):
        own = [curve for curve in curves if curve.channel.unit == unit]
        if plot.kind == "against":
            low, high = _extremes([curve.ys for curve in own])
        else:
            reach = 0.01 if plot.kind == "time" else 0.0  # a tick, for a view that lies between two
            low, high = _extremes([_between(curve, across[0] - reach, across[1] + reach) for curve in own])
        limits = (0.0, max(1.15 * high, 1e-6)) if plot.kind == "spectrum" else padded(low, high)
        axes[unit] = Axis(", ".join(c.title for c in channels if c.unit == unit), unit, limits)
    if plot.y_range:
        low, high = next(iter(axes.values())).limits
        bottom, top = ((end - low) / (high - low) for end in plot.y_range)
        for unit, (title, _, (low, high)) in axes.items():
            limits = low + bottom * (high - low), low + top * (high - low)
            axes[unit] = Axis(title, unit, limits if limits[0] < limits[1] else (low, high))
    return axes


def _between(curve: Curve, left: float, right: float) -> Array:
    """Of a curve that runs from left to right."""
    return curve.ys[curve.xs.searchsorted(left) : curve.xs.searchsorted(right, "right")]


def _extremes(arrays: list[Array]) -> Span:
    values = np.concatenate([np.empty(0), *arrays])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
