"""A drag up or down from the present run's curve, which the Solve page's sliders follow."""

import importlib
from dataclasses import dataclass, replace

from imgui_bundle import imgui

from kinelab.app.frames.painter import Box
from kinelab.app.plotting.figures import Figure
from kinelab.app.session.solving import Pull
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.solve_form import chosen_sliders, ranges_of
from kinelab.app.ui.theme import packed
from kinelab.app.wording.labels import label_for
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.study import Plot, Span

_REACH, _SLOP = 7.0, 4.0  # points


@dataclass(frozen=True)
class _Handle:
    plot: int
    channel: str
    time: float
    value: float
    limits: Span  # of its axis


class _Pulling:
    handle: _Handle | None = None  # that is pointed at, or held
    pull: Pull | None = None
    plots: tuple[Plot, ...] | None = None  # the study's own, while the axis is held still
    prepared = False


def hint(ui: UiContext) -> str:
    """For the tooltip of the plot that is pointed at."""
    if not ui.kept(_Pulling).handle:
        return ""
    return f"Drag up or down to move {_names(ui)} (see Solve)\n"


def pulls(ui: UiContext, index: int, figure: Figure, box: Box) -> bool:
    """Call it just after the plot's button. True while it has taken the drag."""
    state, active = ui.kept(_Pulling), imgui.is_item_active()
    if state.handle and state.handle.plot != index and imgui.is_mouse_down(0):
        return False
    if state.pull and not active:
        _let_go(ui, state)
        return True
    if not active or imgui.is_item_activated():
        if imgui.is_item_hovered() or (state.handle and state.handle.plot == index):
            state.handle = _handle_at(ui, index, figure, box) if imgui.is_item_hovered() else None
    elif state.handle and not state.pull and imgui.is_mouse_dragging(0, _SLOP):
        moved = imgui.get_mouse_drag_delta(0, _SLOP)
        if abs(moved.y) > abs(moved.x):
            _take_hold(ui, state, state.handle, figure)
        state.handle = state.handle if state.pull else None  # sideways, it is a pan
    if state.handle and state.handle.plot == index:
        _show(ui, state, state.handle, figure, box)
        return state.pull is not None
    return False


def _names(ui: UiContext) -> str:
    names = list(map(label_for, chosen_sliders(ui)))
    return " and ".join(names) if len(names) < 3 else f"{len(names)} sliders"


def _handle_at(ui: UiContext, index: int, figure: Figure, box: Box) -> _Handle | None:
    lab, io, (first, last) = ui.lab, imgui.get_io(), figure.across.limits
    if figure.plot.kind != "time" or not lab.tab.from_start or io.key_shift or io.key_ctrl:
        return None
    across = (io.mouse_pos.x - box.x) / box.width
    time = round((first + across * (last - first)) * TICKS_PER_SECOND) / TICKS_PER_SECOND
    near = []
    for channel in figure.channels if 0 <= across <= 1 and time >= 0 else ():
        value = lab.plotted.comparison.sources[0].value_at(channel.name, time)
        if value is not None:
            handle = _Handle(index, channel.name, time, value, figure.up[channel.unit].limits)
            near.append((abs(_height_of(handle, value, box) - io.mouse_pos.y), handle))
    gap, nearest = min(near, key=lambda pair: pair[0], default=(_REACH, None))
    return nearest if gap < _REACH and chosen_sliders(ui) else None


def _height_of(handle: _Handle, value: float, box: Box) -> float:
    low, high = handle.limits
    return box.y + box.height * (high - value) / (high - low)


def _take_hold(ui: UiContext, state: _Pulling, handle: _Handle, figure: Figure) -> None:
    lab, (low, high) = ui.lab, handle.limits
    with ui.reporting():
        state.pull = Pull(lab, ranges_of(ui), handle.channel, handle.time, high - low)
        # An axis that went on fitting the curve would slide away under the pointer.
        state.plots, plots = lab.study.plots, list(lab.plotted.plots)
        plots[handle.plot] = replace(figure.plot, y_range=next(iter(figure.up.values())).limits)
        lab.change_study(plots=tuple(plots))


def _let_go(ui: UiContext, state: _Pulling) -> None:
    assert state.pull
    state.pull.held = False
    if not state.pull.is_of_another_run:
        ui.lab.change_study(plots=state.plots)
    state.pull = state.handle = None


def _show(ui: UiContext, state: _Pulling, handle: _Handle, figure: Figure, box: Box) -> None:
    (first, last), (low, high) = figure.across.limits, handle.limits
    x, y = box.x + box.width * (handle.time - first) / (last - first), _height_of(handle, handle.value, box)
    tint = ui.theme.text
    imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ns)
    if not state.prepared:  # the import takes a second, which the first drag should not wait for
        state.prepared = True
        ui.lab.tasks.start("", lambda _: importlib.import_module("scipy.optimize"), lambda _: None)
    if state.pull:
        y += imgui.get_mouse_drag_delta(0, 0.0).y
        state.pull.wanted = wanted = high - (y - box.y) / box.height * (high - low)
        unit = ui.lab.plotted.comparison.channels[handle.channel].unit
        text = f"{widgets.with_unit(widgets.figure(wanted, 3), unit)} at {handle.time:.2f} s"
        if not state.pull.reached:
            text, tint = f"{text}\n{_names(ui)} can bring it no nearer from here.", ui.theme.warning
        widgets.tooltip(text)
    imgui.get_foreground_draw_list().add_circle((x, y), 6.0, packed(tint), 16, 1.8)
