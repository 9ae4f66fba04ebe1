"""The plots docked below the view or enlarged over it, and the grip that drags them there."""

from imgui_bundle import imgui

from kinelab.app.frames.painter import Box
from kinelab.app.session.settings import RANGES
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.plots.page import draw_area, follow_playhead
from kinelab.app.ui.theme import packed

_GRIP, _GRIP_WIDTH = 10.0, 120.0
_TO_SIDE, _TO_LARGE = 0.15, 0.9  # of the height, past which a drag changes the layout


def height_of(ui: UiContext, room: float) -> float:
    """Of the dock; 0 while the plots are in the side panel."""
    layout = ui.lab.study.layout if ui.moment else "side"
    return room if layout == "large" else round(room * ui.lab.settings.dock_share) if layout == "wide" else 0


def draw_dock(ui: UiContext, box: Box) -> None:
    with widgets.region("dock", box, widgets.NO_SCROLL, (0, 0)):
        imgui.get_window_draw_list().add_rect_filled(
            box[:2], (box.x + box.width, box.y + 1), packed(ui.theme.frame)
        )
        imgui.set_cursor_pos_y(_GRIP)
        imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(12, 2))
        imgui.begin_child("plots", (0, 0), imgui.ChildFlags_.always_use_window_padding)
        imgui.pop_style_var()
        follow_playhead(ui, "dock", draw_area)
        imgui.end_child()


def draw_grip(ui: UiContext, middle: Box, height: float) -> None:
    """On the dock's top edge or, with no dock, at the foot of the view. `middle` is the view and the dock."""
    lab, theme, foot = ui.lab, ui.theme, middle.y + middle.height
    box = Box(middle.x + (middle.width - _GRIP_WIDTH) / 2, foot - (height or _GRIP), _GRIP_WIDTH, _GRIP)
    with widgets.region("grip", box, widgets.NO_SCROLL, (0, 0), in_front=True):
        clicked = imgui.invisible_button("grip", (box.width, box.height))
        ui.mark("plots grip")
        lit, draw = imgui.is_item_hovered() or imgui.is_item_active(), imgui.get_window_draw_list()
        if not height:
            draw.add_rect_filled(
                (box.x + 24, box.y), (box.x + box.width - 24, foot + 5), packed(theme.bar), 5
            )
        tint = packed(theme.accent if lit else theme.dim)
        draw.add_rect_filled((box.x + 38, box.y + 4), (box.x + box.width - 38, box.y + 8), tint, 2)
        if lit:
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ns)
        if imgui.is_item_active() and imgui.is_mouse_dragging(0):
            share, (least, most) = (foot - imgui.get_io().mouse_pos.y) / middle.height, RANGES["dock_share"]
            lab.change_study(layout="side" if share < _TO_SIDE else "large" if share > _TO_LARGE else "wide")
            if lab.study.layout == "wide":
                lab.settings.dock_share = round(min(max(share, least), most), 3)
        elif clicked and not imgui.get_mouse_drag_delta(0).y:
            lab.change_study(layout="side" if lab.study.layout == "wide" else "wide")
        elif not imgui.is_item_active():
            widgets.tip("Drag up for wide plots below the view, and on to the top to enlarge them over it")
