"""What the plots have in common: their axes, solid and dashed curves, and rules."""

import contextlib
import math
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

import numpy as np
from imgui_bundle import imgui, implot

from kinelab.app.frames.painter import SMALL, Box
from kinelab.app.plotting.figures import padded as padded
from kinelab.app.ui.theme import packed
from kinelab.app.views.shapes import Colour
from kinelab.physics.core.compiler import Array

_MOST_DASHES = 1200
_PLOT = implot.Flags_.canvas_only | implot.Flags_.no_frame | implot.Flags_.no_inputs
_AXIS = implot.AxisFlags_.no_menus | implot.AxisFlags_.no_highlight | implot.AxisFlags_.no_side_switch
_THOUSANDS = ((1e6, "M"), (1e3, "k"))
_X, _Y = implot.ImAxis_.x1, implot.ImAxis_.y1

Limits = tuple[float, float]


class Chart:
    """A plot that is being drawn. Its limits are set by the caller, never dragged."""

    def __init__(self, across: Limits, up: Limits, box: Box | None = None) -> None:
        """With a `box` it stands over a plot that is finished, and takes only rules, rings and dots."""
        if box is None:
            corner, size = implot.get_plot_pos(), implot.get_plot_size()
            box = Box(corner.x, corner.y, size.x or 1, size.y or 1)
        self.across, self.up = across, up
        self.left, self.top, self.width, self.height = box
        self.draw = imgui.get_window_draw_list()

    def place(self, x: float, y: float) -> tuple[float, float]:
        (x0, x1), (y0, y1) = self.across, self.up
        return self.left + self.width * (x - x0) / (x1 - x0), self.top + self.height * (y1 - y) / (y1 - y0)

    def pointed_at(self) -> tuple[float, float] | None:
        mouse = imgui.get_io().mouse_pos
        across, down = (mouse.x - self.left) / self.width, (mouse.y - self.top) / self.height
        if not (0 <= across <= 1 and 0 <= down <= 1 and imgui.is_window_hovered()):
            return None
        (x0, x1), (y0, y1) = self.across, self.up
        return x0 + across * (x1 - x0), y1 - down * (y1 - y0)

    def curve(self, xs: Array, ys: Array, tint: Colour, weight: float = 1.8) -> None:
        if len(xs) > 1:
            implot.plot_line("##", np.ascontiguousarray(xs), np.ascontiguousarray(ys), _spec(tint, weight))

    def dashes(
        self, xs: Array, ys: Array, tint: Colour, pattern: tuple[float, ...] = (4, 4), weight: float = 1.5
    ) -> None:
        """`pattern` is the points on and off, which are the same on the screen however steep the curve."""
        if len(xs) > 1:
            (x0, x1), (y0, y1), period = self.across, self.up, sum(pattern)
            across, up = xs * (self.width / (x1 - x0)), ys * (self.height / (y1 - y0))
            along = np.zeros(len(xs))
            np.hypot(across[1:] - across[:-1], up[1:] - up[:-1]).cumsum(out=along[1:])
            length = float(along[-1])
            if not length <= period * _MOST_DASHES:  # too wild for dashes to be told apart
                self.curve(xs, ys, (*tint[:3], 0.45 * tint[3]), 1.0)
                return
            ends = _dash_ends(pattern)[: math.ceil(length / period) * len(pattern)]
            implot.plot_line(
                "##", np.interp(ends, along, xs), np.interp(ends, along, ys), _spec(tint, weight, True)
            )

    def shade(self, xs: Array, lows: Array, highs: Array, tint: Colour) -> None:
        if len(xs) > 1:
            spec = implot.Spec(fill_color=imgui.ImVec4(*tint))
            xs, lows, highs = map(np.ascontiguousarray, (xs, lows, highs))
            implot.plot_shaded("##", xs, lows, highs, spec)

    def rings(self, xs: Array, ys: Array, tint: Colour, radius: float) -> None:
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            if math.isfinite(x + y):
                self.draw.add_circle(self.place(x, y), radius, packed(tint), 10, 1.0)

    def rule(self, x: float, tint: Colour, alpha: float = 1.0) -> None:
        if self.across[0] <= x <= self.across[1]:
            place = round(self.place(x, 0)[0])
            self.draw.add_rect_filled(
                (place, self.top), (place + 1, self.top + self.height), packed(tint, alpha)
            )

    def dot(self, x: float, y: float, tint: Colour, radius: float = 3.0) -> None:
        self.draw.add_circle_filled(self.place(x, y), radius, packed(tint), 14)


@cache
def _dash_ends(pattern: tuple[float, ...]) -> Array:
    """How far along a curve each dash begins and ends."""
    starts = np.arange(_MOST_DASHES, dtype=float)[:, None] * sum(pattern)
    return np.ravel(starts + np.cumsum([0, *pattern[:-1]]))


@lru_cache(maxsize=256)
def _spec(tint: Colour, weight: float, in_pairs: bool = False) -> implot.Spec:
    flags = implot.LineFlags_.segments if in_pairs else 0
    return implot.Spec(line_color=imgui.ImVec4(*tint), line_weight=weight, flags=flags)


def _round_ticks(limits: Limits, most: int) -> list[float]:
    least = (limits[1] - limits[0]) / max(most, 1)
    decade = 10.0 ** math.floor(math.log10(least))
    step = next(decade * multiple for multiple in (1, 2, 5, 10) if decade * multiple >= least)
    return [n * step for n in range(math.ceil(limits[0] / step), math.floor(limits[1] / step) + 1)]


@lru_cache(maxsize=32)
def tick_labels(limits: Limits, most: int) -> Mapping[float, str]:
    """Round figures, with digits enough to tell each from the next however far the axis is zoomed."""
    digits = math.ceil(math.log10(max(abs(limits[0]), abs(limits[1])) / (limits[1] - limits[0]))) + 3
    marks = _round_ticks(limits, most)
    marks = marks if len(marks) > 1 else _round_ticks(limits, 5)  # one figure alone gives no scale
    return {mark: _brief(mark + 0.0, max(digits, 4)) for mark in marks}


def _ticks(limits: Limits, most: int, log: bool) -> dict[float, float]:
    """The figure at each place."""
    if not log:
        return {mark: round(mark, 12) + 0.0 for mark in _round_ticks(limits, most)}
    if limits[1] - limits[0] > 2:
        return {mark: 10**mark for mark in _round_ticks(limits, most - 1) if mark == round(mark)}
    figures = [step * 10.0**decade for decade in range(-1, 3) for step in (1, 2, 5)]
    figures = [figure * 10.0 ** math.floor(limits[0]) for figure in figures]
    if limits[1] - limits[0] < 0.8:
        figures = _round_ticks((10 ** limits[0], 10 ** limits[1]), most)
    return {math.log10(figure): figure for figure in figures if limits[0] <= math.log10(figure) <= limits[1]}


@lru_cache(maxsize=256)
def _brief(figure: float, digits: int = 6) -> str:
    return next(
        (f"{figure / size:.{digits}g}{mark}" for size, mark in _THOUSANDS if abs(figure) >= 10 * size),
        f"{figure:.{digits}g}",
    )


@contextlib.contextmanager
def bare_chart(box: Box, across: Limits) -> Iterator[Chart | None]:
    """It fills a box, runs from 0 to 1 upward, and leaves its axes to the caller."""
    imgui.set_cursor_screen_pos((box.x, box.y))
    implot.push_style_var(implot.StyleVar_.plot_padding, imgui.ImVec2(0, 0))
    if implot.begin_plot("##bare", (box.width, box.height), _PLOT):
        bare = _AXIS | implot.AxisFlags_.no_decorations
        implot.setup_axes("", "", bare, bare)
        implot.setup_axes_limits(*across, 0, 1, implot.Cond_.always)
        implot.setup_finish()
        implot.push_plot_clip_rect(3)
        yield Chart(across, (0, 1))
        implot.pop_plot_clip_rect()
        implot.end_plot()
    else:
        yield None
    implot.pop_style_var()


@contextlib.contextmanager
def chart(
    name: str,
    height: float,
    across: Limits,
    up: Limits,
    unit: str,
    ticks: list[float] | None = None,
    logs: tuple[bool, bool] = (False, False),
) -> Iterator[Chart | None]:
    """Yields None while the plot is scrolled out of sight.

    `unit` follows each figure along the bottom. On an axis in `logs`, places are logarithms to base 10.
    """
    imgui.push_font(None, SMALL - 1)
    if implot.begin_plot(f"##{name}", (-1, height), _PLOT):
        implot.setup_axes("", "", _AXIS, _AXIS)
        implot.setup_axes_limits(*across, *up, implot.Cond_.always)
        bottom = dict(zip(ticks, ticks, strict=True)) if ticks else _ticks(across, 5, logs[0])
        for axis, marks, suffix in ((_X, bottom, unit), (_Y, _ticks(up, int(height // 22), logs[1]), "")):
            if marks:
                labels = [_brief(figure) + suffix for figure in marks.values()]
                implot.setup_axis_ticks(axis, list(marks), labels, False)
        implot.setup_finish()
        implot.push_plot_clip_rect(4)
        yield Chart(across, up)
        implot.pop_plot_clip_rect()
        implot.end_plot()
    else:
        yield None
    imgui.pop_font()
