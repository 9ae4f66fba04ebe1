"""Takes the user to a control: turns to its page, scrolls to it, rings it, and then acts on it."""

from collections.abc import Callable

from imgui_bundle import imgui

from kinelab.app.frames.painter import Box
from kinelab.app.ui.context import Sought, UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.views.view import Page

_RINGED, _FADING = 3.0, 0.6  # s
_PATIENCE = 4  # frames, since a page learns its height from the frame before


def turn_to(ui: UiContext, scene: str, page: Page, fold: str = "") -> None:
    settings = ui.lab.settings
    ui.lab.switch(scene)
    settings.panels, settings.tabs[f"{scene}.{page.side}"] = True, page.title
    if fold:
        settings.switches[f"{scene}.{fold}"] = True


def point_to(
    ui: UiContext, scene: str, page: Page, landmark: str, absent: str, then: Callable[[], None] = lambda: None
) -> None:
    """`absent` is said if the page turns out not to have it."""
    turn_to(ui, scene, page)
    ui.sought = Sought(scene, page.side, page.title, landmark, absent, then)


def mark_control(ui: UiContext, name: str) -> None:
    """Names the whole row of a parameter's control, which was the last item, even if it is out of sight."""
    top, left = imgui.get_item_rect_min().y, imgui.get_cursor_screen_pos().x
    width, height = imgui.get_content_region_avail().x, imgui.get_item_rect_size().y
    ui.landmarks[f"{name}:control"] = Box(left, top, width, height)


def follow(ui: UiContext, side: str, page: str) -> None:
    """Called at the foot of a page, while something is sought."""
    lab, sought = ui.lab, ui.sought
    if not sought or sought.side != side:
        return
    ui.gliding, ui.pressing = True, ""
    if lab.opening or lab.physics.acknowledged < lab.physics.sent or ui.dialog:
        ui.sought = None if ui.dialog and sought.found else sought
        return
    box = ui.landmarks.get(sought.landmark)
    elsewhere = (lab.scene, page) != (sought.scene, sought.page)
    if elsewhere or (sought.found and not box) or imgui.is_key_pressed(imgui.Key.escape, False):
        ui.sought = None
    elif not box:
        sought.frames = 0 if lab.tasks.running else sought.frames + 1
        if sought.frames > _PATIENCE:
            ui.sought = None
            lab.notices.say(sought.absent, "search")
    elif not sought.found:
        sought.frames += 1
        if not _scrolled_to(box) or sought.frames > 2 * _PATIENCE:
            sought.found = imgui.get_time()
            sought.then()
    elif (left := sought.found + _RINGED - imgui.get_time()) > 0:
        tint = packed(ui.theme.accent, round(min(left / _FADING, 1), 1))
        corners = (box.x - 5, box.y - 3), (box.x + box.width + 5, box.y + box.height + 3)
        imgui.get_window_draw_list().add_rect(*corners, tint, rounding=5, thickness=2)
    else:
        ui.sought = None


def _scrolled_to(box: Box) -> bool:
    """False if it is in sight already."""
    top, height = imgui.get_window_pos().y, imgui.get_window_height()
    if top <= box.y and box.y + box.height <= top + height:
        return False
    imgui.set_scroll_y(imgui.get_scroll_y() + box.y - top - height / 3)
    return True
