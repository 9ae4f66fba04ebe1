"""The plots, one under another, on one axis of time."""

import math
from dataclasses import replace
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL, Box
from kinelab.app.plotting.figures import Figure, figure_of
from kinelab.app.session import studying
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.plots import menus, pulling
from kinelab.app.ui.plots.canvas import FOOT, GUTTER, draw_figure, tag_readings, tell_readings
from kinelab.app.ui.plots.gestures import obey_mouse
from kinelab.app.ui.plots.state import PlotsState, palette_of
from kinelab.app.ui.retained import FIGURES_LIFE, retained, untouched
from kinelab.app.ui.theme import packed
from kinelab.physics.study import Plot, Span

_LINE, _GAP = 17.0, 6.0  # points for a line of a title, and between plots
_LOWEST = 48.0  # of a plot, under which the page scrolls instead
_LOWEST_IN_ONE_COLUMN = 78.0  # where there is room for two
_GLIDE = 0.07  # s for the time axis to go two thirds of the way to a new fit
_SPARE = 0.5  # s
_SWATCH = 20.0
_HINT = "Wheel: zoom   Drag: pan   Double-click: fit"


def draw_stack(ui: UiContext, height: float) -> None:
    lab, state = ui.lab, ui.kept(PlotsState)
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    plots, span = lab.plotted.plots, _glided(ui, width * imgui.get_io().display_framebuffer_scale.x)
    state.cursor, state.pointed = state.pointed, None
    if not plots:
        widgets.paragraph("There are no plots. Add one with + Plot.", ui.theme.dim)
    crowded = len(plots) > 1 and height / len(plots) - _LINE - _GAP < _LOWEST_IN_ONE_COLUMN
    columns = [range(len(plots))]
    if crowded and width > 600:
        columns = [range(len(plots) // 2), range(len(plots) // 2, len(plots))]
    each, bottom = (width - 16 * (len(columns) - 1)) / len(columns), corner.y + height
    for number, indices in enumerate(columns):
        end = _column(ui, plots, indices, span, Box(corner.x + number * (each + 16), corner.y, each, height))
        bottom = max(bottom, end)
    imgui.set_cursor_screen_pos(corner)
    imgui.dummy((width, bottom - corner.y - _GAP))


def _glided(ui: UiContext, pixels: float) -> Span:
    """A zoom is followed at once, and so is everything in a picture. Plots scroll by whole pixels."""
    lab, state = ui.lab, ui.kept(PlotsState)
    wanted, shown = lab.time_range, state.span
    behind = (
        max(abs(shown[0] - wanted[0]), abs(shown[1] - wanted[1])) / (wanted[1] - wanted[0]) if shown else 1
    )
    if shown and behind * (pixels - GUTTER) < 1 and untouched(ui):
        return shown
    if shown and ui.capture and state.of is lab.tab.draft and not lab.study.time_range:
        left = 0.0 if behind < 0.01 else math.exp(-imgui.get_io().delta_time / _GLIDE)
        wanted = wanted[0] + left * (shown[0] - wanted[0]), wanted[1] + left * (shown[1] - wanted[1])
    state.span, state.of, ui.gliding = wanted, lab.tab.draft, wanted != lab.time_range
    state.gliding = ui.gliding and behind > 0.03  # plots that scroll are always a little behind
    return wanted


def _column(ui: UiContext, plots: tuple[Plot, ...], indices: range, span: Span, box: Box) -> float:
    """Gives where it ends."""
    state, channels = ui.kept(PlotsState), ui.lab.plotted.comparison.channels
    units = max((len({channels[name].unit for name in plots[i].channels}) for i in indices), default=1)
    width = max(box.width - GUTTER * units - 2, 20)
    figured = {i: i == indices[-1] or not plots[i].kind == plots[i + 1].kind == "time" for i in indices}
    taken = sum(state.titles.get(i, _LINE) + _GAP + FOOT * figured[i] for i in indices)
    height, y = max((box.height - taken) // max(len(indices), 1), _LOWEST), box.y
    for index in indices:
        imgui.push_id(index)
        figure = _figure(ui, index, plots[index], span, int(width / 2))
        title = partial(_title, index=index, figure=figure, box=Box(box.x, y, box.width, _LINE))
        retained(ui, f"title {index}", title, y, life=FIGURES_LIFE)
        y += state.titles[index]
        _plot(ui, index, figure, Box(round(box.x + GUTTER), round(y), round(width), height), figured[index])
        y += height + _GAP + FOOT * figured[index]
        imgui.pop_id()
    return y


def _figure(ui: UiContext, index: int, plot: Plot, span: Span, buckets: int) -> Figure:
    """Worked out afresh only when something in it has changed, so a looping run costs little."""
    made, comparison, palette = ui.kept(PlotsState).figures, ui.lab.plotted.comparison, palette_of(ui)
    key, (start, end) = (comparison, plot, palette, buckets), span
    known = made[index][1] if index in made and made[index][0] == key else None
    if plot.kind != "time" or not untouched(ui):
        exact = known and known.span == span and (plot.kind != "time" or known.across.limits == span)
        figure = known if known and exact else figure_of(plot, comparison, span, palette, buckets)
    elif known and known.across.limits == span:
        figure = known
    else:  # a plot that scrolls has curves to spare on the right, so that mostly its axis alone moves
        if not (known and known.span[0] <= start and end <= known.span[1]):
            known = figure_of(
                plot, comparison, (start, end + _SPARE * ui.lab.plotted.scrolls), palette, buckets
            )
        figure = replace(known, across=known.across._replace(limits=span))
    made[index] = key, figure
    return figure


def _plot(ui: UiContext, index: int, figure: Figure, box: Box, figured: bool) -> None:
    readings, kind = draw_figure(ui, figure, box, figured), figure.plot.kind
    cursor = ui.kept(PlotsState).cursor
    if obey_mouse(ui, index, figure, box):
        if readings and ui.lab.study.layout == "side":  # at the pointer, it would hide most of the plot
            imgui.set_next_window_pos((box.x - GUTTER - 16, box.y), imgui.Cond_.always, (1, 0))
        if readings:
            heading = (
                f"{readings[0].x:.3g} Hz" if kind == "spectrum" else f"{cursor:.2f} s: click to go there"
            )
            tell_readings(ui, figure, heading, readings, pulling.hint(ui) + _HINT)
        elif kind == "time" and cursor is not None:
            imgui.set_tooltip(f"{cursor:.2f} s")
    elif kind != "spectrum":
        tag_readings(ui, figure, box, readings)
    zoomed = figure.plot.x_range or figure.plot.y_range or (ui.lab.study.time_range and not index)
    if zoomed and ui.capture:
        imgui.set_cursor_screen_pos((box.x + box.width - 33, box.y + 3))
        imgui.push_font(None, SMALL)
        if imgui.small_button("Fit"):
            studying.fit(ui.lab)
        imgui.pop_font()
        ui.mark("fit")


def _title(ui: UiContext, index: int, figure: Figure, box: Box) -> None:
    """Each channel with its value, on as many lines as needed; a click chooses others. Notes its height."""
    assert ui.moment
    lab, cursor, plot = ui.lab, ui.kept(PlotsState).cursor, figure.plot
    draw, x, y = imgui.get_window_draw_list(), 0.0, 0.0
    imgui.push_font(None, SMALL + 1)

    def write(text: str, room: float, tint: int, pattern: tuple[float, ...] | None = None) -> None:
        nonlocal x, y
        lead = _SWATCH + 4 if pattern is not None else 0
        x, y = (0.0, y + _LINE) if x and x + lead + room > box.width - 14 else (x, y)
        if pattern is not None:
            _swatch(box.x + x, box.y + y + 7, pattern, tint)
        draw.add_text((box.x + x + lead, box.y + y), tint, widgets.printable(text))
        x += lead + room + 10

    if plot.kind == "spectrum":
        write("Spectrum of", imgui.calc_text_size("Spectrum of").x - 6, packed(ui.theme.dim))
    for channel in figure.channels:
        own, present = figure.own(channel), lab.plotted.comparison.sources[0]
        value = ui.moment.now.get(channel.name) if cursor is None else present.value_at(channel.name, cursor)
        # Spaced for a value of fixed length, so that the next title does not jitter.
        widest = text = f"{channel.title} ({channel.unit})" if channel.unit else channel.title
        if plot.kind == "time":
            widest = f"{channel.title}  -0.000 {channel.unit}"
            figures = "" if value is None else widgets.steady_figure(value)
            text = f"{channel.title}  {widgets.with_unit(figures, channel.unit)}"
        tint = packed(ui.theme.text if lab.pins or own is None else own.colour)
        patterned = own and lab.pins and len(figure.channels) > 1
        write(text, imgui.calc_text_size(widest).x, tint, own.pattern if own and patterned else None)
    if plot.against:
        x -= 6
        text = f"against {figure.across.title}"
        write(text, imgui.calc_text_size(text).x, packed(ui.theme.dim))
    imgui.pop_font()
    imgui.set_cursor_screen_pos((box.x, box.y))
    clicked = imgui.invisible_button("title", (max(box.width, 1), y + _LINE - 1))
    ui.mark(f"channels {index}")
    tint = packed(ui.theme.text if imgui.is_item_hovered() else ui.theme.dim)
    draw.add_text(
        ui.fonts.regular, SMALL - 2, (box.x + box.width - 11, box.y + 2), tint, icons.ICON_FA_CHEVRON_DOWN
    )
    lines = [f"{channel.name}: {channel.help}".removesuffix(": ") for channel in figure.channels]
    widgets.tip("\n".join([*lines, "Click to choose channels, or to export this plot."]))
    menus.plot_menu(ui, index, clicked)
    ui.kept(PlotsState).titles[index] = y + _LINE + 1


def _swatch(x: float, y: float, pattern: tuple[float, ...], tint: int) -> None:
    lengths, along, step = [2 * length for length in pattern] or [_SWATCH], 0.0, 0
    while along < _SWATCH:
        end = min(along + lengths[step % len(lengths)], _SWATCH)
        if step % 2 == 0:
            imgui.get_window_draw_list().add_rect_filled((x + along, y), (x + end, y + 2), tint)
        along, step = end, step + 1
