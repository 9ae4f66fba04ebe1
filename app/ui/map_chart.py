"""A sweep as a curve or a heat map that fills in, with the present setting marked. A click loads a run."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from imgui_bundle import imgui, implot

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui import widgets
from kinelab.app.ui.charts import Chart, Limits, chart, padded
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.views.shapes import BLACK, WHITE
from kinelab.app.wording.labels import label_for, titled
from kinelab.physics.analysis.sweep_axes import Axis
from kinelab.physics.analysis.sweep_plan import OK
from kinelab.physics.analysis.sweeps import Table
from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.params import AXES, Values

_COLOURS = implot.Colormap_.viridis  # even to the eye, with or without colour blindness
_BAR_STEPS = 10


def value_of(values: Values, name: str) -> float:
    whole, _, part = name.partition(".")
    return float(values[whole][AXES.index(part)] if part else values[whole])


def draw_chart(ui: UiContext, table: Table, column: int) -> None:
    axes, outcome = table.plan.axes, table.plan.trial.outcomes[column]
    values = table.outcomes[:, column].copy()  # the mapper's thread goes on writing
    known = values[np.isfinite(values)]
    extremes = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    title, flat = titled(outcome.name, outcome.unit), len(axes) == 1
    up = padded(*extremes) if flat else _limits(axes[1])
    widgets.paragraph(title if flat else titled(axes[1].name, axes[1].param.unit), ui.theme.dim, SMALL)
    room = imgui.get_window_height() - imgui.get_cursor_pos_y() - 118
    height = min(max(room, 150), imgui.get_content_region_avail().x)
    with chart("map", height, _limits(axes[0]), up, "", logs=(axes[0].log, not flat and axes[1].log)) as plot:
        if plot:
            here = [_place(axis, value_of(ui.lab.values, axis.name)) for axis in axes]
            if flat:
                places, found = np.linspace(*_ends(axes[0]), axes[0].points), np.isfinite(values)
                plot.curve(places[found], values[found], ui.theme.curves[0], 2.2)
                plot.rule(here[0], ui.theme.curves[1])
            elif len(known):
                _heat_map(ui, plot, table, values, extremes)
                plot.draw.add_circle(plot.place(*here), 6, packed(BLACK), 20, 4.0)
                plot.draw.add_circle(plot.place(*here), 6, packed(WHITE), 20, 2.0)
            _offer_run(ui, plot, table, column)
    ui.mark("map")
    label = titled(axes[0].name, axes[0].param.unit)
    imgui.set_cursor_pos_x(imgui.get_window_width() - imgui.calc_text_size(label).x * SMALL / 15 - 20)
    widgets.paragraph(label, ui.theme.dim, SMALL)
    if not flat:
        _colour_bar(ui, title, extremes)
    mark = "orange line" if flat else "ring"
    widgets.paragraph(f"The {mark} is the present setting. Click to load a run.", ui.theme.dim, SMALL)


def _place(axis: Axis, value: float) -> float:
    return float(np.log10(max(value, 1e-300))) if axis.log else value


def _ends(axis: Axis) -> Limits:
    return _place(axis, axis.start), _place(axis, axis.stop)


def _limits(axis: Axis) -> Limits:
    """Half a step past each end, so that every cell is centred on its run."""
    low, high = _ends(axis)
    half = (high - low) / (axis.points - 1) / 2
    return low - half, high + half


def _heat_map(ui: UiContext, plot: Chart, table: Table, values: Array, extremes: Limits) -> None:
    """A cell that is still to come shows the nearest finished run of a coarser grid."""
    shape = tuple(axis.points for axis in table.plan.axes)
    cells, done = values.reshape(shape), np.array([bool(status) for status in table.statuses]).reshape(shape)
    stride = 2
    while not done.all() and stride < max(shape):
        nearest = np.ix_(*(np.minimum((np.arange(n) + stride // 2) // stride * stride, n - 1) for n in shape))
        cells, done, stride = np.where(done, cells, cells[nearest]), done | done[nearest], 2 * stride
    low, high = extremes[0], max(extremes[1], np.nextafter(extremes[0], np.inf))
    (x0, x1), (y0, y1) = plot.across, plot.up
    picture = np.ascontiguousarray(np.nan_to_num(cells, nan=low).T[::-1])
    implot.push_colormap(_COLOURS)
    implot.plot_heatmap("##map", picture, low, high, "", implot.Point(x0, y0), implot.Point(x1, y1))
    implot.pop_colormap()
    width, height = plot.width / shape[0], plot.height / shape[1]
    for column, row in np.argwhere(np.isnan(cells)).tolist():
        x, y = plot.left + column * width, plot.top + plot.height - (row + 1) * height
        plot.draw.add_rect_filled((x, y), (x + width, y + height), packed(ui.theme.frame))


def _colour_bar(ui: UiContext, title: str, extremes: Limits) -> None:
    draw, corner, width = (
        imgui.get_window_draw_list(),
        imgui.get_cursor_screen_pos(),
        imgui.get_content_region_avail().x,
    )
    tints = [
        imgui.get_color_u32(implot.sample_colormap(n / _BAR_STEPS, _COLOURS)) for n in range(_BAR_STEPS + 1)
    ]
    for step, (left, right) in enumerate(pairwise(tints)):
        x = corner.x + width * step / _BAR_STEPS
        draw.add_rect_filled_multi_color(
            (x, corner.y), (x + width / _BAR_STEPS, corner.y + 9), left, right, right, left
        )
    imgui.push_font(None, SMALL)
    low, high = (widgets.figure(round(end, 9)) for end in extremes)
    for share, text in ((0, low), (0.5, title), (1, high)):
        x = corner.x + share * (width - imgui.calc_text_size(text).x)
        draw.add_text((x, corner.y + 12), packed(ui.theme.text), text)
    imgui.pop_font()
    imgui.dummy((width, 27))


def _offer_run(ui: UiContext, plot: Chart, table: Table, column: int) -> None:
    if not (pointed := plot.pointed_at()):
        return
    plan, index = table.plan, 0
    for axis, place in zip(plan.axes, pointed, strict=False):
        low, high = _limits(axis)
        index = index * axis.points + min(int((place - low) / (high - low) * axis.points), axis.points - 1)
    setting, status = plan.settings[index].tolist(), table.statuses[index]
    given = [
        _words(axis.name, value, axis.param.unit) for axis, value in zip(plan.axes, setting, strict=True)
    ]
    found = [
        _words(o.name, v, o.unit) for o, v in zip(plan.trial.outcomes, table.outcomes[index], strict=True)
    ]
    results = found if status == OK else [f"This run failed: {status}" if status else "Not run yet"]
    widgets.tooltip("\n".join([*given, "", *results]))
    places = [_place(axis, value) for axis, value in zip(plan.axes, setting, strict=True)]
    if status == OK:
        plot.dot(
            places[0], places[1] if places[1:] else table.outcomes[index, column], ui.theme.curves[1], 3.5
        )
    if imgui.is_mouse_clicked(0) and status in (OK, ""):
        with ui.reporting():
            chosen = replace(
                plan.trial.scenario_at(setting),
                view=ui.lab.tab.camera.saved(),
                appearance=ui.lab.tab.draft.appearance,
                study=replace(ui.lab.study, pins=None),
            )
            told = f"From the map: {', '.join(given)}." + f" {found[column]}." * (status == OK)
            ui.lab.open(replace(chosen, title="From the map", description=told), unsaved=True)


def _words(name: str, value: float, unit: str) -> str:
    return f"{label_for(name)} {widgets.with_unit(widgets.figure(round(value, 9)), unit)}"
