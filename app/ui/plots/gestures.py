"""The mouse on a plot: wheel to zoom, drag to pan, click to go there, and double-click to fit."""

from dataclasses import replace

import numpy as np
from imgui_bundle import imgui

from kinelab.app.frames.painter import Box
from kinelab.app.plotting.figures import Figure
from kinelab.app.session import studying
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.plots.canvas import GUTTER
from kinelab.app.ui.plots.pulling import pulls
from kinelab.app.ui.plots.state import PlotsState
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.scenario import LONGEST_RUN
from kinelab.physics.study import LARGEST_FIGURE, Span

_ZOOM = 0.8  # of a range, for each notch of the wheel
_SHORTEST = 0.05  # s
_SLOP = 4.0  # points that a click may wander


def obey_mouse(ui: UiContext, index: int, figure: Figure, box: Box) -> bool:
    """True while the pointer rests within the axes. Over the figures at the side, it acts up and down."""
    io, state, kind = imgui.get_io(), ui.kept(PlotsState), figure.plot.kind
    imgui.set_cursor_screen_pos((box.x - GUTTER, box.y))
    imgui.set_next_item_allow_overlap()
    imgui.invisible_button("plot", (box.width + GUTTER * len(figure.up), box.height))
    ui.landmarks[f"plot {index}"] = box
    hovered, active = imgui.is_item_hovered(), imgui.is_item_active()
    imgui.set_item_key_owner(imgui.Key.mouse_wheel_y)  # or the page would scroll too
    if pulls(ui, index, figure, box):
        return False
    anchor = io.mouse_pos - imgui.get_mouse_drag_delta(0, 0.0) if active else io.mouse_pos
    across, up = (anchor.x - box.x) / box.width, 1 - (anchor.y - box.y) / box.height
    at_side = not 0 <= across <= 1
    upright = at_side or io.key_shift or io.key_ctrl

    if imgui.is_item_activated():
        state.dragged = imgui.is_mouse_double_clicked(0)  # the second click of two goes nowhere
        if not state.dragged:
            state.tick_before_click = ui.lab.tick
        else:
            studying.fit(ui.lab)
            if not ui.lab.playing:
                ui.lab.seek(state.tick_before_click / TICKS_PER_SECOND)
    elif active and imgui.is_mouse_dragging(0, _SLOP):
        moved = io.mouse_delta if state.dragged else imgui.get_mouse_drag_delta(0, _SLOP)
        state.dragged, free = True, kind == "against" or figure.plot.y_range is not None
        sideways, upward = -moved.x / box.width * (not upright), moved.y / box.height * (upright or free)
        _move(ui, index, figure, (sideways, 1 + sideways), (upward, 1 + upward))
        imgui.set_mouse_cursor(imgui.MouseCursor_.resize_all)
    elif hovered and (wheel := io.mouse_wheel or io.mouse_wheel_h * io.key_shift):
        wide = _ZOOM**wheel if not upright else 1.0
        tall = _ZOOM**wheel if upright or kind == "against" else 1.0
        _move(ui, index, figure, _about(across, wide), _about(up, tall))

    time = (
        _time_at(figure, across, up, box)
        if (hovered or imgui.is_item_deactivated()) and not at_side
        else None
    )
    if imgui.is_item_deactivated() and not state.dragged and time is not None:
        ui.lab.seek(time)
    if hovered and at_side:
        imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ns)
    resting = hovered and not at_side and not (active and state.dragged)
    state.pointed = time if resting else state.pointed
    return resting


def _about(pivot: float, size: float) -> Span:
    return (0.0, 1.0) if size == 1 else (pivot * (1 - size), pivot + (1 - pivot) * size)


def _part(limits: Span, shares: Span) -> Span | None:
    """None where floats could no longer tell its ends apart, or hold them."""
    low, high = (limits[0] + share * (limits[1] - limits[0]) for share in shares)
    size = max(abs(low), abs(high))
    return (
        (float(low), float(high)) if high - low > max(1e-7 * size, 1e-12) and size < LARGEST_FIGURE else None
    )


def _move(ui: UiContext, index: int, figure: Figure, across: Span, up: Span) -> None:
    """To a part of what is shown, which is given as shares of its width and its height."""
    lab, plot = ui.lab, figure.plot
    if across != (0, 1) and (span := _part(figure.across.limits, across)):
        length = min(span[1] - span[0], LONGEST_RUN)
        start = (
            span[0] if plot.kind == "against" else max(span[0], min(_earliest(ui), figure.across.limits[0]))
        )
        if plot.kind != "time":
            plot = replace(plot, x_range=(start, start + span[1] - span[0]))
        elif length >= _SHORTEST:
            start = min(start, LONGEST_RUN)
            lab.change_study(time_range=(start, start + length))
    if up != (0, 1) and (span := _part(next(iter(figure.up.values())).limits, up)):
        plot = replace(plot, y_range=span)
    if plot is not figure.plot:
        lab.change_study(plots=(*lab.plotted.plots[:index], plot, *lab.plotted.plots[index + 1 :]))


def _earliest(ui: UiContext) -> float:
    """Measured data may begin before the run does."""
    return max(min([0.0, *(float(overlay.times[0]) for overlay in ui.lab.study.overlays)]), -LONGEST_RUN)


def _time_at(figure: Figure, across: float, up: float, box: Box) -> float | None:
    """On a plot of one channel against another, the moment of the nearest point of the present run."""
    (x0, x1), own = figure.across.limits, figure.own(figure.channels[0])
    if figure.plot.kind == "time":
        return round((x0 + across * (x1 - x0)) * TICKS_PER_SECOND) / TICKS_PER_SECOND
    if figure.plot.kind == "spectrum" or own is None or (source := own.source) is None:
        return None
    times, xs, ys = np.hstack(source.rows(["time", figure.plot.against, own.channel.name], figure.span))
    y0, y1 = figure.up[own.channel.unit].limits
    distances = np.hypot(
        ((xs - x0) / (x1 - x0) - across) * box.width, ((ys - y0) / (y1 - y0) - up) * box.height
    )
    return float(times[distances.argmin()]) if len(times) else None
