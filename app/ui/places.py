"""Dragging, adding and removing the places that a view's parameter lists, such as waypoints."""

import math
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui

from kinelab.app.frames.camera import Eye
from kinelab.app.frames.frame import Frame
from kinelab.app.frames.painter import Box
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.views.shapes import WHITE, YELLOW
from kinelab.physics.core.compiler import Array

Places = tuple[tuple[float, ...], ...]

_REACH = 14.0  # points from a place within which the mouse takes hold of it
_GRAZING = 0.1  # the sine of the flattest angle at which a level plane can be pointed at


class Selection:
    row = 0


class _Drag:
    scene = ""  # while a place is held
    moved = False


def listed(ui: UiContext) -> Places:
    """None while their parameter has no effect."""
    name, values = ui.lab.tab.view.places, ui.lab.values
    places: Places = values[name] if name and ui.lab.tab.scene.params[name].applies(values) else ()
    return places


def selected(ui: UiContext) -> int:
    return min(ui.shared(Selection).row, len(listed(ui)) - 1)


def move(ui: UiContext, place: Sequence[float], continuing: bool) -> None:
    places, row = listed(ui), selected(ui)
    _set(ui, [*places[:row], place, *places[row + 1 :]], row, continuing)


def add(ui: UiContext, place: Sequence[float]) -> None:
    """After the selected one."""
    places, row = listed(ui), selected(ui) + 1
    _set(ui, [*places[:row], place, *places[row:]], row)


def remove(ui: UiContext) -> None:
    places, row = listed(ui), selected(ui)
    if len(places) > 1:
        _set(ui, [*places[:row], *places[row + 1 :]], max(row - 1, 0))


def _set(ui: UiContext, places: list[Sequence[float]], row: int, continuing: bool = False) -> None:
    param = ui.lab.tab.scene.params[ui.lab.tab.view.places]
    with ui.reporting():
        ui.lab.set({param.name: param.check(places)}, continuing=continuing, from_start=True)
        ui.shared(Selection).row = row


def take_mouse(ui: UiContext, frame: Frame, box: Box) -> bool:
    """Call it after the view's button. True while the mouse has hold of a place."""
    lab, io, drag, places = ui.lab, imgui.get_io(), ui.kept(_Drag), listed(ui)
    if drag.scene and not (places and imgui.is_item_active() and drag.scene == lab.scene):
        lab.tabs[drag.scene].camera.hold(False)
        drag.scene = ""
    if not places:
        return False
    spots = [_on_screen(frame.eye, box, place) for place in places]
    mouse = (io.mouse_pos.x, io.mouse_pos.y)
    gap, nearest = min((math.dist(spot, mouse), row) for row, spot in enumerate(spots))
    over = imgui.is_item_hovered() and gap <= _REACH
    _ring(box, spots[selected(ui)], packed(YELLOW))
    if over and not drag.scene:
        _ring(box, spots[nearest], packed(WHITE))
    if over or drag.scene:
        imgui.set_mouse_cursor(
            imgui.MouseCursor_.resize_ns if io.key_shift else imgui.MouseCursor_.resize_all
        )

    present = np.array(places[selected(ui)])
    if drag.scene:
        if (io.mouse_delta.x or io.mouse_delta.y) and imgui.is_mouse_pos_valid():
            before = (mouse[0] - io.mouse_delta.x, mouse[1] - io.mouse_delta.y)
            move(ui, _dragged(frame.eye, box, present, before, mouse, io.key_shift).tolist(), drag.moved)
            drag.moved = True
    elif over and imgui.is_item_activated() and imgui.is_mouse_down(0):
        ui.shared(Selection).row, drag.scene, drag.moved = nearest, lab.scene, False
        lab.tab.camera.hold(True)
    elif imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
        add(ui, _tidy(_pointed_at(frame.eye, box, mouse, present)).tolist())
    elif not io.want_text_input and not ui.dialog and imgui.is_key_pressed(imgui.Key.delete, False):
        remove(ui)
    return bool(drag.scene)


def _on_screen(eye: Eye, box: Box, place: Sequence[float]) -> tuple[float, float]:
    across, up, depth = eye.project(np.array(place))
    spot = box.x + box.width * (1 + across) / 2, box.y + box.height * (1 - up) / 2
    return spot if depth > 0 else (-1e6, -1e6)


def _ring(box: Box, spot: tuple[float, float], tint: int) -> None:
    if box.x < spot[0] < box.x + box.width and box.y < spot[1] < box.y + box.height:
        imgui.get_window_draw_list().add_circle(spot, 11, tint, 24, 2.0)


def _pointed_at(eye: Eye, box: Box, mouse: tuple[float, float], beside: Array, level: bool = True) -> Array:
    """Under the mouse, level with a place. Where that plane is seen edge on, at the place's depth instead."""
    across, up = 2 * (mouse[0] - box.x) / box.width - 1, 1 - 2 * (mouse[1] - box.y) / box.height
    facing, depth = eye.place(across, up, eye.depth_of(beside)), eye.depth_of(beside)
    ray = eye.place(across, up, depth + 1) - facing
    if level and abs(ray[2]) > _GRAZING * np.linalg.norm(ray):
        further = (beside[2] - facing[2]) / ray[2]
        if eye.parallel or depth + further > 0:
            return np.asarray(facing + further * ray)
    return facing


def _dragged(
    eye: Eye, box: Box, place: Array, before: tuple[float, float], after: tuple[float, float], upward: bool
) -> Array:
    """It keeps its height unless it is moved `upward`, or is seen from the side with no perspective."""
    spot = _on_screen(eye, box, place.tolist())
    wanted = (spot[0] + after[0] - before[0], spot[1] + after[1] - before[1])
    shift = _pointed_at(eye, box, wanted, place, level=not upward) - place
    if upward:  # as far as the mouse went up the view, which works from above too
        return _tidy(place + np.array([0, 0, shift @ eye.axes[1] / max(eye.axes[1, 2], 0.3)]))
    return _tidy(place + shift * (1, 1, eye.level))


def _tidy(place: Array) -> Array:
    """To a tenth of a metre, and not under the ground."""
    return np.asarray(np.round([place[0], place[1], max(place[2], 0.0)], 1))
