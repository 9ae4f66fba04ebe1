"""Draws one plot: its axes, its curves, the playhead and the cursor."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL, Box
from kinelab.app.plotting.figures import Curve, Figure
from kinelab.app.plotting.sources import Source, nearest_sample
from kinelab.app.ui import widgets
from kinelab.app.ui.charts import Chart, bare_chart, tick_labels
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.plots.state import PlotsState
from kinelab.app.ui.retained import retained
from kinelab.app.ui.theme import packed
from kinelab.app.views.shapes import Colour, faded
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.study import Overlay, Span

GUTTER, FOOT = 40.0, 15.0  # points for the figures of an axis at the side, and at the bottom
_FIGURES = SMALL - 1  # their size
_MOST_RULES = 40
_FAR = 1e3  # heights off the plot, beyond which a line would overflow the draw list
_DOT = 3.0  # the radius of a reading
_TAG = 14.0  # a value's height beside the cursor


class Reading(NamedTuple):
    """Where the cursor meets a curve."""

    curve: Curve
    x: float
    y: float


def draw_figure(ui: UiContext, figure: Figure, box: Box, figured: bool) -> list[Reading]:
    """`box` is the area within the axes. Gives what the cursor reads, if there is one."""
    state = ui.kept(PlotsState)
    readings: list[Reading] = []
    if not imgui.is_rect_visible((box.x, box.y - 4), (box.x + box.width, box.y + box.height + FOOT)):
        return readings
    imgui.push_font(None, _FIGURES)
    still = partial(_still_part, figure=figure, box=box, figured=figured)
    retained(ui, f"figure at {box[:2]}", still, (figure, figured, state.lit), box=box)
    chart = Chart(figure.across.limits, (0, 1), box)
    chart.draw.push_clip_rect((box.x - 3, box.y - 3), (box.x + box.width + 3, box.y + box.height + 3), True)
    if figure.plot.kind == "time":
        _catch_up(ui, chart, figure)
        _playhead(ui, chart)
    if figure.plot.kind == "spectrum":
        readings = _read_spectra(ui, chart, figure)
    else:
        readings = _read_moment(ui, chart, figure, state.cursor)
    chart.draw.pop_clip_rect()
    imgui.pop_font()
    return readings


def _still_part(ui: UiContext, figure: Figure, box: Box, figured: bool) -> None:
    _axes(ui, figure, box, figured)
    with bare_chart(box, figure.across.limits) as chart:
        if chart:
            if figure.plot.kind == "time":
                _events(ui, chart)
            for low, high in figure.shades:
                tint = faded(low.colour, 0.1 if low.look == "faint" else 0.25)
                chart.shade(low.xs, _shares(figure, low), _shares(figure, high), tint)
            for curve in figure.curves:
                _curve(ui, chart, curve, _shares(figure, curve))


def _shares(figure: Figure, curve: Curve) -> Array:
    """Of the plot's height, so that every unit's axis is drawn in one frame."""
    low, high = figure.up[curve.channel.unit].limits
    return np.asarray(np.minimum(np.maximum((curve.ys - low) / (high - low), -_FAR), _FAR))


def _share(figure: Figure, curve: Curve, value: float) -> float:
    low, high = figure.up[curve.channel.unit].limits
    return min(max((value - low) / (high - low), -_FAR), _FAR)


def _axes(ui: UiContext, figure: Figure, box: Box, figured: bool) -> None:
    draw, theme = imgui.get_window_draw_list(), ui.theme
    grid, right, bottom = packed(theme.dim, 0.13), box.x + box.width, box.y + box.height
    draw.add_rect_filled((box.x, box.y), (right, bottom), packed(theme.bar, 0.55), 3)
    (x0, x1), unit = figure.across.limits, figure.across.unit
    for mark, label in tick_labels((x0, x1), max(int(box.width // 56), 2)).items():
        x = round(box.x + box.width * (mark - x0) / (x1 - x0))
        draw.add_rect_filled((x, box.y), (x + 1, bottom), grid)
        if figured:
            text = widgets.with_unit(label, unit)
            width = imgui.calc_text_size(text).x
            draw.add_text((round(min(x - width / 2, right + 2 - width)), bottom + 2), packed(theme.dim), text)
    for side, (unit, axis) in enumerate(figure.up.items()):
        low, high = axis.limits
        tint = packed(theme.dim)
        if len(figure.up) > 1 and not ui.lab.pins:
            own = [curve for c in figure.channels if c.unit == unit and (curve := figure.own(c))]
            tint = packed(own[0].colour) if len(own) == 1 else tint
        top = box.y + 14 * (len(figure.up) > 1)  # under the unit
        for mark, label in tick_labels(axis.limits, max(int(box.height // 19), 3)).items():
            y = round(box.y + box.height * (high - mark) / (high - low))
            if not side:
                draw.add_rect_filled((box.x, y), (right, y + 1), packed(theme.dim, 0.13 if mark else 0.3))
            if y >= top or len(figure.up) == 1:
                _in_gutter(box, side, min(max(y - 6, box.y - 3), bottom - 10), label, tint)
        if len(figure.up) > 1:
            _in_gutter(box, side, box.y - 3, unit, tint)


def _in_gutter(box: Box, side: int, y: float, text: str, tint: int) -> None:
    x = box.x + box.width + 4 + GUTTER * (side - 1) if side else box.x - 4 - imgui.calc_text_size(text).x
    imgui.get_window_draw_list().add_text((round(x), y), tint, text)


def _events(ui: UiContext, chart: Chart) -> None:
    lab, theme = ui.lab, ui.theme
    assert lab.snapshot and ui.moment
    coming = lab.forecast.events if lab.forecast else ()
    events = lab.snapshot.run.events if lab.tab.from_start else [*ui.moment.events, *coming]
    for event in [e for e in events if chart.across[0] <= e.time <= chart.across[1]][-_MOST_RULES:]:
        chart.rule(event.time, theme.warning, 0.22)


def _catch_up(ui: UiContext, chart: Chart, figure: Figure) -> None:
    """A figure lasts for many frames, so the part of its forecast that has since happened is drawn over."""
    assert ui.moment
    now = ui.moment.time
    for curve in figure.curves:
        if curve.look == "forecast" and (last := int(curve.xs.searchsorted(now, "right")) - 1) > 0:
            length = chart.place(now, 0)[0] - chart.place(float(curve.xs[0]), 0)[0]
            if length > _DOT:
                (low, high), stride = figure.up[curve.channel.unit].limits, max(int(2 * last / length), 1)
                for index in (*range(0, last, stride), last):
                    share = min(max((curve.ys.item(index) - low) / (high - low), -_FAR), _FAR)
                    chart.draw.path_line_to(imgui.ImVec2(*chart.place(curve.xs.item(index), share)))
                chart.draw.path_stroke(packed(curve.colour), thickness=2.0)


def _playhead(ui: UiContext, chart: Chart) -> None:
    assert ui.moment
    theme = ui.theme
    chart.rule(ui.moment.time, theme.text, 0.45)
    if not chart.across[0] <= ui.moment.time <= chart.across[1]:  # an arrow toward the playhead
        later = ui.moment.time > chart.across[1]
        tip, y = chart.left + (chart.width - 1 if later else 1), chart.top + chart.height - 7
        base = tip - 6 if later else tip + 6
        chart.draw.add_triangle_filled((base, y - 4), (tip, y), (base, y + 4), packed(theme.text, 0.6))


def _curve(ui: UiContext, chart: Chart, curve: Curve, ys: Array) -> None:
    lit = ui.kept(PlotsState).lit
    is_lit = lit is curve.of or (isinstance(curve.of, Source) and lit == curve.of.name)
    alpha = 0.36 if curve.look == "faint" else 1.0 if lit is None or is_lit else 0.25
    present = isinstance(curve.of, Source) and curve.of.role == "present"
    weight, pattern = 2.0 if present or is_lit else 1.5, curve.pattern
    if curve.look == "forecast":  # where dashes tell channels apart, the future is paler instead
        weight, pattern, alpha = (1.5, pattern, 0.55 * alpha) if ui.lab.pins else (1.5, (2.0, 2.0), alpha)
    tint = faded(curve.colour, alpha)
    if curve.look == "measured" and len(curve.xs) < chart.width / 2.5:
        chart.rings(curve.xs, ys, tint, 2.6 if len(curve.xs) < chart.width / 6 else 1.8)
    elif pattern:
        chart.dashes(curve.xs, ys, tint, tuple(2 * length for length in pattern), weight)
    else:
        chart.curve(curve.xs, ys, tint, 1.0 if curve.look == "measured" else weight)


def _one_each(figure: Figure) -> list[Curve]:
    """A curve for each run and channel: the present run first, and what was measured last."""
    latest = [*{(id(curve.of), curve.channel.name): curve for curve in figure.curves}.values()][::-1]
    order = {name: index for index, name in enumerate(figure.plot.channels)}
    return sorted(latest, key=lambda c: (order[c.channel.name], isinstance(c.of, Overlay)))


def _read_moment(ui: UiContext, chart: Chart, figure: Figure, cursor: float | None) -> list[Reading]:
    """Dots on the curves at the cursor or, with none, at the playhead."""
    assert ui.moment
    against, readings = figure.plot.against, []
    time = ui.moment.time if cursor is None else cursor
    for curve in _one_each(figure):
        x: float | None = time
        y: float | None = None
        if isinstance(curve.of, Overlay):
            if cursor is not None and not against:
                x, y = nearest_sample(curve.of, time, 1 / TICKS_PER_SECOND) or (None, None)
        elif cursor is None and curve.of.role == "present":
            x, y = ui.moment.now.get(against or "time"), ui.moment.now.get(curve.channel.name)
        elif cursor is not None or curve.of.role == "pin":
            x = curve.of.value_at(against, time) if against else time
            y = curve.of.value_at(curve.channel.name, time)
        if x is not None and y is not None:
            readings.append(Reading(curve, x, y))
    if cursor is not None and not against:
        chart.rule(cursor, ui.theme.text)
    for curve, x, y in reversed(readings):
        chart.dot(x, _share(figure, curve, y), _tint(curve), _DOT)
    return [] if cursor is None else readings


def _read_spectra(ui: UiContext, chart: Chart, figure: Figure) -> list[Reading]:
    curves, pointed = [curve for curve in _one_each(figure) if len(curve.xs)], chart.pointed_at()
    peaks = [Reading(curve, *curve.peak) for curve in curves if curve.peak and curve.look != "faint"]
    if not pointed:
        box = Box(chart.left, chart.top, chart.width, chart.height)
        _tags(ui, figure, box, [(peak, f"{peak.x:.3g} Hz") for peak in peaks])
        return []
    chart.rule(pointed[0], ui.theme.text)
    readings = [
        Reading(c, pointed[0], float(np.interp(pointed[0], c.xs, c.ys, right=np.nan))) for c in curves
    ]
    readings = [reading for reading in readings if np.isfinite(reading.y)]
    for curve, x, y in readings:
        chart.dot(x, _share(figure, curve, y), _tint(curve), _DOT)
    return readings


def _tint(curve: Curve) -> Colour:
    return faded(curve.colour, 0.6) if curve.look == "faint" else curve.colour


def _value(figure: Figure, reading: Reading) -> str:
    """To a thousandth of its axis, so that rounding noise reads as 0."""
    return _to_scale(reading.y, figure.up[reading.curve.channel.unit].limits)


def _to_scale(value: float, limits: Span) -> str:
    decimals = max(3 - math.ceil(math.log10(limits[1] - limits[0]) - 0.3), 0)
    return f"{round(value, decimals) + 0.0:.{decimals}f}" if abs(value) < 1e9 else f"{value:.4g}"


def _by_run(readings: list[Reading]) -> list[list[Reading]]:
    runs: dict[int, list[Reading]] = {}
    for reading in readings:
        runs.setdefault(id(reading.curve.of), []).append(reading)
    return list(runs.values())


def tag_readings(ui: UiContext, figure: Figure, box: Box, readings: list[Reading]) -> None:
    """Each run's values beside the cursor, in the title's order."""
    runs = _by_run([reading for reading in readings if reading.curve.look != "faint"])
    if len(runs) > 1:
        _tags(ui, figure, box, [(run[0], "   ".join(_value(figure, each) for each in run)) for run in runs])


def _tags(ui: UiContext, figure: Figure, box: Box, tags: list[tuple[Reading, str]]) -> None:
    """As many as fit, and none on another."""
    draw, (x0, x1) = imgui.get_window_draw_list(), figure.across.limits
    shown = [tag for tag in tags if x0 <= tag[0].x <= x1][: int(box.height // _TAG)]
    heights = [box.y + box.height * (1 - _share(figure, r.curve, r.y)) - _TAG / 2 for r, _ in shown]
    free = box.y
    imgui.push_font(None, _FIGURES)
    for place, index in enumerate(np.argsort(heights, kind="stable")):
        (curve, x, _), text = shown[index]
        top = round(min(max(heights[index], free), box.y + box.height - _TAG * (len(shown) - place)))
        width, left = imgui.calc_text_size(text).x + 6, box.x + box.width * (x - x0) / (x1 - x0) + 7
        left = round(left if left + width < box.x + box.width else left - width - 14)
        draw.add_rect_filled((left, top), (left + width, top + _TAG), packed(ui.theme.panel, 0.94), 3)
        draw.add_text((left + 3, top + 1), packed(_tint(curve)), text)
        free = top + _TAG
    imgui.pop_font()


def tell_readings(ui: UiContext, figure: Figure, heading: str, readings: list[Reading], hint: str) -> None:
    """The tooltip of the plot that is pointed at: a row for each run, and a column for each channel."""
    if not imgui.begin_tooltip():
        return
    imgui.push_font(None, SMALL + 1)
    imgui.text_unformatted(heading)
    runs, against = _by_run(readings), figure.plot.against
    titles = [figure.across.title] * bool(against) + [channel.title for channel in figure.channels]
    if runs and imgui.begin_table("readings", 1 + len(titles)):
        for title in ("", *titles) if len(titles) > 1 else ():
            imgui.table_next_column()
            imgui.text_colored(ui.theme.dim, widgets.printable(title))
        for run in runs:
            curve, x, _ = run[0]
            values = {
                r.curve.channel: widgets.with_unit(_value(figure, r), r.curve.channel.unit) for r in run
            }
            cells = [widgets.with_unit(_to_scale(x, figure.across.limits), figure.across.unit)] * bool(
                against
            )
            cells += [values.get(channel, "") for channel in figure.channels]
            imgui.table_next_column()
            imgui.text_colored(_tint(curve), widgets.printable(curve.of.name))
            for cell in cells:
                imgui.table_next_column()
                imgui.text_unformatted(cell)
            ui.mark(f"reading:{curve.of.name}:{'|'.join(cells)}")
        imgui.end_table()
    imgui.pop_font()
    imgui.push_font(None, _FIGURES)
    imgui.text_colored(ui.theme.dim, hint)
    imgui.pop_font()
    imgui.end_tooltip()
