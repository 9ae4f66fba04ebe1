"""The mouse in the 3D view, and the menus that float over it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.annotations import caption
from kinelab.app.frames.camera import MODE_LABELS
from kinelab.app.frames.frame import Frame
from kinelab.app.frames.painter import SMALL, Box
from kinelab.app.frames.picking import pick
from kinelab.app.ui import model_menu, places, sliders, widgets
from kinelab.app.ui.actions import ACTIONS
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.list_painter import ListPainter
from kinelab.app.ui.retained import retained
from kinelab.app.ui.theme import packed
from kinelab.app.views.appearances import dressed
from kinelab.app.views.shapes import BLACK, WHITE
from kinelab.app.views.view import FLAT_CAMERAS, Control
from kinelab.physics.spec.params import Number

_DEGREES_A_POINT = 0.3
_BUTTONS = imgui.ButtonFlags_
_ANY_BUTTON = _BUTTONS.mouse_button_left | _BUTTONS.mouse_button_right | _BUTTONS.mouse_button_middle
_HORIZON = Number(
    "horizon", 10, "How far ahead the forecast runs.", unit="s", limits=(1, 120), slider=(1, 60), log=True
)


class _Pull:
    depth: float | None = None  # from the eye to the hand, while it holds the body
    scene = ""


def reserved_in(view: Box) -> list[Box]:
    """The room that the menus and the hints take."""
    hints = Box(view.x + view.width / 2 - 250, view.y + view.height - 32, 500, 32)
    return [Box(view.x, view.y, 330, 36), hints]


def draw_viewport(ui: UiContext, frame: Frame, box: Box) -> None:
    _gestures(ui, frame, box)
    imgui.set_cursor_screen_pos((box.x + 10, box.y + 10))
    (menus, hints), over = reserved_in(box), ui.lab.tab.scene.is_over(frame.moment.now)
    retained(ui, "view's menus", partial(_menus, frame=frame), box=menus)
    retained(ui, "view's hints", partial(_hints, box=box, over=over), over, box=hints)


def _hints(ui: UiContext, box: Box, over: bool) -> None:
    view = ui.lab.tab.view
    hints = ["Drag: orbit", "Right drag: pan", "Wheel: zoom"]
    if _pulls(ui):
        hints.append(widgets.local_keys("Ctrl+drag: pull"))
    if other := view.other_controls(ui.lab.values):
        hints = [_keys_hint(other)]
    elif view.controls:
        hints.append(_steering_hint(view.controls))
    if over:
        hints = ["Move a slider to try again", "R: restart"]
    if places.listed(ui):
        hints = ["Drag a ring: move it", "Shift: up, down", "Double-click: add", "Delete: remove"]
    while len(hints) > 1 and imgui.calc_text_size("   ".join(hints)).x * SMALL / 15 > box.width - 100:
        del hints[-3 if len(hints) > 3 else -1]
    caption(
        ListPainter(),
        "   ".join([*hints, "F1: keys"]),
        (box.x + box.width / 2, box.y + box.height - 32),
        SMALL,
    )


def _pulls(ui: UiContext) -> bool:
    return ui.lab.tab.scene.origin is None and "pull" in ui.lab.values


def _steering_hint(controls: Sequence[Control]) -> str:
    steers = set("wasd") <= {key for control in controls for key in control.keys}
    return "WASD: steer" if steers else _keys_hint(controls)


def _keys_hint(controls: Sequence[Control]) -> str:
    keys = {control.label.lower(): ", ".join(filter(None, control.keys)).upper() for control in controls}
    return "   ".join(f"{letters}: {label}" for label, letters in list(keys.items())[:3])


def _gestures(ui: UiContext, frame: Frame, box: Box) -> None:
    """The view is one big button under everything else, so a click on a panel can never reach it."""
    lab, io, pull = ui.lab, imgui.get_io(), ui.kept(_Pull)
    imgui.set_cursor_screen_pos((box.x, box.y))
    imgui.set_next_item_allow_overlap()
    imgui.invisible_button("view", (box.width, box.height), _ANY_BUTTON)
    ui.mark("view")
    camera, active, delta = lab.tab.camera, imgui.is_item_active(), io.mouse_delta
    across, up = 2 * (io.mouse_pos.x - box.x) / box.width - 1, 1 - 2 * (io.mouse_pos.y - box.y) / box.height
    # On a Mac, ImGui calls the Ctrl key Super, and turns a click under it into a right click.
    mac_ctrl = io.config_mac_osx_behaviors and io.key_super
    can_pull = (io.key_ctrl or mac_ctrl) and _pulls(ui)
    if imgui.is_item_hovered():
        if io.mouse_wheel:
            camera.dolly(io.mouse_wheel)
        if can_pull:
            imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
    if places.take_mouse(ui, frame, box):
        return
    if imgui.is_item_activated() and can_pull and imgui.is_mouse_down(1 if mac_ctrl else 0):
        view = lab.tab.view
        body = view.solids(frame.moment, frame.viewpoint)[0]
        seen = dressed(view, lab.tab.draft.appearance).solids(frame.moment, frame.viewpoint)[0]
        start, further = (frame.eye.place(across, up, depth) for depth in (0, 1))
        place = seen.position + seen.axes @ pick(seen, start, further - start)
        held = np.linalg.solve(body.axes, place - body.position)
        pull.depth, pull.scene = frame.eye.depth_of(place), lab.scene
        lab.steer({"pull": True, "pull_point": tuple(held.tolist()), "pull_target": tuple(place.tolist())})
        lab.play(True)
        camera.hold(True)
    elif pull.depth is not None:
        if not active or lab.scene != pull.scene:
            pull.depth = None
            lab.tabs[pull.scene].camera.hold(False)
            if lab.scene == pull.scene:
                lab.steer({"pull": False})
        elif (delta.x or delta.y) and imgui.is_mouse_pos_valid():
            hand = frame.eye.place(across, up, pull.depth)
            lab.steer({"pull_target": tuple(np.round(hand, 4).tolist())})
    elif active and (delta.x or delta.y) and not imgui.is_item_activated():
        if imgui.is_mouse_down(0) and not io.key_shift:
            camera.orbit(delta.x * _DEGREES_A_POINT, -delta.y * _DEGREES_A_POINT)
        else:
            camera.slide(frame.eye, 2 * delta.x / box.width, -2 * delta.y / box.height)


def _popup(ui: UiContext, name: str, width: float = 0) -> bool:
    """Under its button. Model's keeps to the left, clear of the vehicle that it adjusts."""
    x, y, _, height = ui.landmarks["camera" if name == "model" else name]
    imgui.set_next_window_pos((x, y + height + 4))
    imgui.set_next_window_size((width, 0))
    return imgui.begin_popup(name)


def _menus(ui: UiContext, frame: Frame) -> None:
    lab = ui.lab
    camera, view, settings = lab.tab.camera, lab.tab.view, lab.settings
    imgui.push_style_color(imgui.Col_.button, packed(BLACK, 0.55))
    imgui.push_style_color(imgui.Col_.button_hovered, packed(BLACK, 0.8))
    imgui.push_style_color(imgui.Col_.text, packed(WHITE))
    opened = ""
    for name, label in (
        ("camera", f"{icons.ICON_FA_VIDEO}  {MODE_LABELS[camera.mode]}"),
        ("overlays", f"{icons.ICON_FA_LAYER_GROUP}  Show"),
        ("model", f"{icons.ICON_FA_CUBE}  Model"),
    ):
        opened = name if imgui.button(f"{label}###{name}") else opened
        ui.mark(name)
        imgui.same_line()
    imgui.pop_style_color(3)
    if opened:
        imgui.open_popup(opened)
    if _popup(ui, "camera"):
        for mode in camera.modes:
            if mode == FLAT_CAMERAS[0]:
                imgui.separator_text("Without perspective")
            key = ACTIONS[mode].keys[0] if mode in FLAT_CAMERAS else ""
            if imgui.menu_item(MODE_LABELS[mode], key, mode == camera.mode)[0]:
                camera.set_mode(mode)
            ui.mark(f"camera:{mode}")
        imgui.separator()
        if imgui.menu_item("Reframe", "F", False)[0]:
            camera.reframe()
        imgui.end_popup()
    if _popup(ui, "model", model_menu.WIDTH):
        model_menu.draw_model_menu(ui, frame)
        imgui.end_popup()
    if _popup(ui, "overlays", 230):
        shown = lab.overlays()
        for overlay in view.overlays:
            changed, ticked = imgui.checkbox(overlay.label, overlay.name in shown)
            ui.mark(f"overlay:{overlay.name}")
            if changed:
                settings.switches[f"{lab.scene}.{overlay.name}"] = ticked
        if view.overlays:
            imgui.separator()
        settings.forecast = imgui.checkbox("Forecast", settings.forecast)[1]
        if moved := sliders.parameter(ui, _HORIZON, settings.horizon, _HORIZON.default):
            settings.horizon = float(moved.value)
        imgui.end_popup()
