"""The right panel's page of readouts and plots: the past, the dashed forecast and any pinned run."""

import re
from typing import NamedTuple

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui, implot

from kinelab.app.frames.painter import SMALL
from kinelab.app.session.lab import Lab
from kinelab.app.ui import widgets
from kinelab.app.ui.charts import Limits, chart, padded
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.views.shapes import Colour
from kinelab.app.wording.labels import label_for
from kinelab.physics import SceneError
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.channels import Channel

_SPANS = {"5 s": 5.0, "10 s": 10.0, "30 s": 30.0, "2 min": 120.0, "whole run": 0.0}
_MOST_PLOTS, _MOST_CURVES = 8, 4
_TITLE = 18.0
_MOST_RULES = 40


class _Curve(NamedTuple):
    channel: Channel
    tint: Colour
    past: tuple[Array, Array]
    future: tuple[Array, Array]
    pinned: tuple[Array, Array]


class _State:
    def __init__(self) -> None:
        self.cursor: float | None = None  # the time pointed at in any plot, a frame ago
        self.search = ""
        self.titles = 0.0  # the height that they took, a frame ago
        self.channels: tuple[object, dict[str, Channel]] = (None, {})


def draw_plots(ui: UiContext) -> None:
    lab, state = ui.lab, ui.kept(_State)
    assert lab.snapshot and ui.moment
    cursor = lab.snapshot.run.cursor
    try:
        widgets.readouts(ui, lab.snapshot.run.readouts(ui.moment))
    except SceneError as error:
        widgets.warning(ui, str(error))
    _differences(ui)
    if lab.forecast and (lab.forecast.failure or lab.forecast.reach < lab.forecast.horizon):
        seconds = (lab.forecast.last(lab.tick) - lab.tick) / TICKS_PER_SECOND
        cause = lab.forecast.failure or "these settings are slow to simulate"
        widgets.warning(ui, f"The forecast covers only {seconds:.1f} s: {cause}.")

    if state.channels[0] is not lab.snapshot.run.recording.columns:
        channels = {channel.name: channel for channel in cursor.scene.channels_for(cursor.values)}
        state.channels = (lab.snapshot.run.recording.columns, channels)
    plots = _chosen(lab, state.channels[1])
    before = [list(plot) for plot in plots]
    top = imgui.get_cursor_pos_y()
    room = imgui.get_window_height() - top - 30 - state.titles
    height = max(room // max(len(plots), 1), 64)
    across, pointed = _time_limits(lab), None
    aligned = implot.begin_aligned_plots("plots")
    for index, names in enumerate(plots):
        imgui.push_id(index)
        pointed = _plot(ui, index, names, across, height) or pointed
        imgui.pop_id()
    if aligned:
        implot.end_aligned_plots()
    state.titles = imgui.get_cursor_pos_y() - top - height * len(plots)
    state.cursor = pointed[0] if pointed else None
    if pointed and imgui.is_mouse_clicked(0):
        lab.seek(pointed[0])

    if widgets.icon_button(ui, "add plot", f"{icons.ICON_FA_PLUS} Plot", "Add a plot of any channels",
                           enabled=len(plots) < _MOST_PLOTS):  # fmt: skip
        imgui.open_popup("channels")
        state.search = ""
    if imgui.begin_popup("channels"):
        added: list[str] = []
        _channel_list(ui, added)
        if added:
            plots.append(added)
            imgui.close_current_popup()
        imgui.end_popup()
    imgui.same_line()
    widgets.row_label("", 104)
    span = next(
        (label for label, seconds in _SPANS.items() if seconds == lab.settings.plot_seconds), "custom"
    )
    lab.settings.plot_seconds = _SPANS.get(
        widgets.choice(ui, "span", span, _SPANS, 104), lab.settings.plot_seconds
    )
    widgets.tip("How much of the past the plots show")
    if plots != before:
        lab.settings.plots[lab.scene] = ";".join(",".join(names) for names in plots if names)


def _chosen(lab: Lab, channels: dict[str, Channel]) -> list[list[str]]:
    saved = lab.settings.plots.get(lab.scene)
    gone = saved and not channels.keys() & set(re.split("[,;]", saved))  # as from a user's edited scene
    usual = lab.tab.view.usual_plots(lab.values)
    plots = usual if saved is None or gone else [plot.split(",") for plot in saved.split(";")]
    known = ([name for name in plot if name in channels][:_MOST_CURVES] for plot in plots)
    return [plot for plot in known if plot][:_MOST_PLOTS]


def _time_limits(lab: Lab) -> Limits:
    now, past = lab.tick / TICKS_PER_SECOND, lab.settings.plot_seconds
    start = max(now - past, 0.0) if past else 0.0
    return start, max(now + lab.settings.horizon * lab.settings.forecast, start + (past or 10.0))


def _differences(ui: UiContext) -> None:
    snapshot = ui.lab.snapshot
    if snapshot and snapshot.pinned and ui.moment:
        pinned, values = snapshot.pinned.moment(ui.lab.tick).values, ui.moment.values
        old, scene = snapshot.pinned.cursor.scene, snapshot.run.cursor.scene
        lines = ["the code before the reload"] * (old is not scene) + [
            f"{label_for(p.name)} {old.params[p.name].text(pinned[p.name])}, now "
            + widgets.with_unit(p.text(values[p.name]), p.unit)
            for p in scene.params
            if pinned.get(p.name, values[p.name]) != values[p.name] and not p.momentary
        ]
        text = "\n".join(lines) or "the same parameters"
        widgets.paragraph(f"{icons.ICON_FA_THUMBTACK} Pinned: {text}", ui.theme.pinned, SMALL + 1)


def _curve(lab: Lab, channel: Channel, tint: Colour, across: Limits, buckets: int) -> _Curve:
    assert lab.snapshot
    first, stop = (int(limit * TICKS_PER_SECOND) for limit in across)
    share = (lab.tick + 1 - first) / (stop - first)
    past = lab.snapshot.run.recording.outline(
        channel.name, first, int(lab.tick) + 1, max(int(buckets * share), 8)
    )
    future = pinned = (np.empty(0), np.empty(0))
    if lab.forecast:
        future = lab.forecast.ahead("time", lab.tick), lab.forecast.ahead(channel.name, lab.tick)
    if lab.snapshot.pinned and channel.name in lab.snapshot.pinned.recording:
        pinned = lab.snapshot.pinned.recording.outline(channel.name, first, stop, buckets)
    return _Curve(channel, tint, past, future, pinned)


def _value_at(curve: _Curve, lab: Lab, seconds: float) -> float | None:
    """The exact value, not the outline's."""
    assert lab.snapshot
    tick = round(seconds * TICKS_PER_SECOND)
    if 0 <= tick <= lab.tick:
        return float(lab.snapshot.run.recording.table([curve.channel.name], tick, tick + 1)[0, 0])
    times, values = curve.future
    return float(np.interp(seconds, times, values)) if len(times) and seconds <= times[-1] else None


def _plot(
    ui: UiContext, index: int, names: list[str], across: Limits, height: float
) -> tuple[float, float] | None:
    lab, theme, state = ui.lab, ui.theme, ui.kept(_State)
    assert lab.snapshot and ui.moment
    buckets = int(imgui.get_content_region_avail().x / 2)
    channels = state.channels[1]
    curves = [
        _curve(lab, channels[n], tint, across, buckets) for n, tint in zip(names, theme.curves, strict=False)
    ]
    now, shown = ui.moment.time, state.cursor
    values = [ui.moment.now[c.channel.name] if shown is None else _value_at(c, lab, shown) for c in curves]
    _title(ui, index, names, curves, values)

    every = np.concatenate([part[1] for curve in curves for part in curve[2:]])
    pointed = None
    with chart("plot", height, across, padded(float(every.min()), float(every.max())), " s") as plot:
        if plot:
            events = [*ui.moment.events, *(lab.forecast.events if lab.forecast else ())]
            for event in events[-_MOST_RULES:]:
                plot.rule(event.time, theme.warning, 0.35)
            plot.rule(now, theme.dim, 0.7)
            for curve, value in zip(curves, values, strict=True):
                plot.curve(*curve.pinned, theme.pinned, 1.4)
                plot.dashes(*curve.future, curve.tint)
                plot.curve(*curve.past, curve.tint)
                if value is not None:
                    plot.dot(now if shown is None else shown, value, curve.tint)
            if shown is not None:
                plot.rule(shown, theme.text)
            pointed = plot.pointed_at()
    ui.mark(f"plot {index}")
    if pointed:
        imgui.set_tooltip(f"{pointed[0]:.2f} s: click to go there")
    return pointed


def _title(
    ui: UiContext, index: int, names: list[str], curves: list[_Curve], values: list[float | None]
) -> None:
    """Each channel with its value and unit, on as many lines as they need; a click chooses others."""
    corner, width = imgui.get_cursor_screen_pos(), max(imgui.get_content_region_avail().x, 1)
    draw, x, y = imgui.get_window_draw_list(), 0.0, 0.0
    imgui.push_font(None, SMALL + 1)
    for curve, value in zip(curves, values, strict=True):
        name, unit, _ = curve.channel
        # Spaced for a value of fixed length, so that the next title does not jitter.
        room = imgui.calc_text_size(f"{name}  -0.000 {unit}").x + 8
        x, y = (0.0, y + _TITLE) if x and x + room > width - 10 else (x, y)
        figure = "" if value is None else widgets.steady_figure(value)
        draw.add_text(
            (corner.x + x, corner.y + y), packed(curve.tint), f"{name}  {widgets.with_unit(figure, unit)}"
        )
        x += room
    imgui.pop_font()
    if imgui.invisible_button("title", (width, y + _TITLE - 4)):
        imgui.open_popup("channels")
        ui.kept(_State).search = ""
    ui.mark(f"channels {index}")
    tint = packed(ui.theme.text if imgui.is_item_hovered() else ui.theme.dim)
    draw.add_text(
        ui.fonts.regular, SMALL - 2, (corner.x + width - 11, corner.y + 1), tint, icons.ICON_FA_CHEVRON_DOWN
    )
    widgets.tip("\n".join([*(curve.channel.help for curve in curves), "Click to choose channels."]))
    if imgui.begin_popup("channels"):
        if widgets.button(ui, "Remove this plot", width=-1):
            names.clear()
        else:
            _channel_list(ui, names)
        if not names:
            imgui.close_current_popup()
        imgui.end_popup()


def _channel_list(ui: UiContext, names: list[str]) -> None:
    state = ui.kept(_State)
    imgui.set_next_item_width(380)
    if imgui.is_window_appearing():
        imgui.set_keyboard_focus_here()
    state.search = imgui.input_text_with_hint("##search", "Search the channels", state.search)[1]
    imgui.begin_child("list", (380, 300))
    for name, unit, help in state.channels[1].values():
        if state.search.lower() in f"{name} {help}".lower():
            imgui.begin_disabled(name not in names and len(names) >= _MOST_CURVES)
            if imgui.checkbox(name, name in names)[0]:
                (names.remove if name in names else names.append)(name)
            ui.mark(f"channel:{name}")
            imgui.end_disabled()
            imgui.same_line(170)
            widgets.paragraph(f"{help} ({unit})" if unit else help, ui.theme.dim, SMALL)
    imgui.end_child()
