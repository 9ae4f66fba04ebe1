"""One ImGui context, and the layout of a frame."""

from typing import NamedTuple

from imgui_bundle import imgui, implot

from kinelab.app.frames.annotations import Placing, draw_annotations
from kinelab.app.frames.frame import Frame
from kinelab.app.frames.painter import Box
from kinelab.app.render.graphics import Canvas, Graphics
from kinelab.app.render.imgui_painter import ImGuiPainter
from kinelab.app.session.capture import Capture
from kinelab.app.session.composing import compose
from kinelab.app.session.controls import Controls
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import RANGES
from kinelab.app.ui import actions, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.edit_mode import draw_offer
from kinelab.app.ui.help import Help
from kinelab.app.ui.list_painter import ListPainter
from kinelab.app.ui.messages import draw_dialog, draw_messages, obey_escape
from kinelab.app.ui.pages import draw_side
from kinelab.app.ui.plots import dock
from kinelab.app.ui.retained import begin_frame, retained, untouched
from kinelab.app.ui.theme import Theme, apply_theme, load_fonts, packed
from kinelab.app.ui.top_bar import draw_top_bar
from kinelab.app.ui.transport import draw_transport
from kinelab.app.ui.viewport import draw_viewport, reserved_in
from kinelab.app.ui.waiting import draw_waiting, preview

_BAR = 42.0
_NARROWEST_VIEW = 280.0
_ARROWS = {"w": "up_arrow", "a": "left_arrow", "s": "down_arrow", "d": "right_arrow"}


class Layout(NamedTuple):
    view: Box
    frame: Frame | None
    bars: list[Box]  # their plain backgrounds are cheaper cleared than drawn


class Interface:
    def __init__(self, graphics: Graphics, lab: Lab, capture: Capture | None = None) -> None:
        self._contexts = imgui.create_context(), implot.create_context()
        self.activate()
        io = imgui.get_io()
        io.set_ini_filename(None)
        self.ui, self.controls = UiContext(lab, load_fonts(), capture), Controls()
        self._painter = ImGuiPainter(graphics)
        self.ui.texture_of = self._painter.texture_of
        self._theme: Theme | None = None
        self._opening_for = 0.0

    def activate(self) -> None:
        imgui.set_current_context(self._contexts[0])
        implot.set_current_context(self._contexts[1])

    def close(self) -> None:
        self.activate()
        implot.destroy_context(self._contexts[1])
        imgui.destroy_context(self._contexts[0])

    def frame(self, size: tuple[int, int], scale: float, seconds: float, panels: bool) -> Layout:
        """`size` is in pixels, and `scale` is the pixels in a point."""
        self.activate()
        ui, lab, io = self.ui, self.ui.lab, imgui.get_io()
        width, height = size[0] / scale, size[1] / scale
        io.display_size, io.display_framebuffer_scale = (
            imgui.ImVec2(width, height),
            imgui.ImVec2(scale, scale),
        )
        io.delta_time = max(seconds, 1e-4)
        if self._theme is not ui.theme:
            self._theme = ui.theme
            apply_theme(ui.theme)
        imgui.new_frame()
        # A font learns the scale only when it is pushed, and the bold one is mostly handed to draw lists.
        imgui.push_font(ui.fonts.bold, 0.0)
        imgui.pop_font()
        escaped = obey_escape(ui)
        begin_frame(ui, scale, in_real_time=seconds > 0)
        ui.landmarks.clear()
        ui.gliding = False
        ui.moment = lab.snapshot.run.moment(lab.tick) if lab.snapshot else None
        lab.pages.highlights = [] if panels else lab.pages.highlights
        view, bars = self._panels(width, height) if panels else (Box(0, 0, width, height), [])

        frame, covered = None, panels and ui.moment is not None and lab.study.layout == "large"
        with widgets.region("view", view, widgets.NO_SCROLL | imgui.WindowFlags_.no_inputs * covered):
            if ui.moment and not covered:
                controls = panels and lab.filmed_at is None
                frame = compose(lab, ui.moment, view.width / view.height)
                placing = ui.kept(Placing) if untouched(ui) else None
                draw_annotations(ListPainter(), frame, view, reserved_in(view) if controls else (), placing)
                if controls:
                    draw_viewport(ui, frame, view)
            else:
                frame = preview(lab, view.width / view.height)
            self._opening_for = self._opening_for + seconds if lab.opening else 0.0
            draw_waiting(lab, view, self._opening_for, over_scene=frame is not None)
        if ui.capture:
            self._keys(seconds)
            lab.plotted.held = imgui.is_any_item_active() and imgui.is_mouse_down(0)
            if panels and ui.moment:
                draw_offer(ui)
            draw_messages(ui, view)
            draw_dialog(ui, escaped)
        if "typing" not in ui.landmarks:  # the slider has gone from the screen
            ui.typing = ""
        imgui.render()
        return Layout(view, frame, bars)

    def paint(self, canvas: Canvas) -> None:
        self.activate()
        self._painter.paint(canvas)

    def _panels(self, width: float, height: float) -> tuple[Box, list[Box]]:
        ui, settings = self.ui, self.ui.lab.settings
        middle, wanted = max(height - 2 * _BAR, 1), settings.left_width + settings.right_width
        squeeze = min(max(width - _NARROWEST_VIEW, 0) / wanted, 1.0) * settings.panels
        left, right = (
            round(side * squeeze) if squeeze > 0.6 else 0
            for side in (settings.left_width, settings.right_width)
        )
        top, bottom = Box(0, 0, width, _BAR), Box(0, height - _BAR, width, _BAR)
        with widgets.region("top", top, widgets.NO_SCROLL, (12, 8)):
            retained(ui, "top", draw_top_bar)
        if ui.moment:
            with widgets.region("bottom", bottom, widgets.NO_SCROLL, (8, 8)):
                draw_transport(ui)
        centre, docked = Box(left, _BAR, max(width - left - right, 1), middle), dock.height_of(ui, middle)
        # A dock runs on under the Plots page, which has little left to show.
        page = settings.tabs.get(f"{ui.lab.scene}.right", "Plots")
        under = docked if docked < middle and page == "Plots" else 0
        if docked:
            dock.draw_dock(ui, Box(left, _BAR + middle - docked, centre.width + right * bool(under), docked))
        if ui.moment and ui.capture:
            dock.draw_grip(ui, centre, docked)
        for side, box in (
            ("left", Box(0, _BAR, left, middle)),
            ("right", Box(width - right, _BAR, right, middle - under)),
        ):
            if box.width and ui.moment:
                with widgets.region(side, box, widgets.NO_SCROLL, (0, 4)):
                    draw_side(ui, side)
                self._splitter(side, box, width)
        return centre._replace(height=middle - docked or middle), [top, bottom]

    def _splitter(self, side: str, box: Box, width: float) -> None:
        edge = Box(box.width if side == "left" else box.x, box.y, 5, box.height)
        with widgets.region(f"{side} edge", edge, widgets.NO_SCROLL, (0, 0), in_front=True):
            imgui.invisible_button("edge", (edge.width, edge.height))
            self.ui.mark(f"{side} edge")
            lit, y = imgui.is_item_hovered() or imgui.is_item_active(), edge.y + edge.height // 2
            if lit or (self.ui.capture and side == "right"):
                tint = packed(self.ui.theme.accent if lit else self.ui.theme.dim, 1.0 if lit else 0.6)
                imgui.get_window_draw_list().add_rect_filled(
                    (edge.x + 1, y - 18), (edge.x + 4, y + 18), tint, 2
                )
            if lit:
                imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
            if imgui.is_item_active() and imgui.is_mouse_dragging(0):
                x, (least, most) = imgui.get_io().mouse_pos.x, RANGES[f"{side}_width"]
                wanted = x if side == "left" else width - x
                setattr(self.ui.lab.settings, f"{side}_width", int(min(max(wanted, least), most)))

    def _keys(self, seconds: float) -> None:
        ui, io = self.ui, imgui.get_io()
        if imgui.is_key_pressed(imgui.Key.f1, False) and (ui.dialog is None or isinstance(ui.dialog, Help)):
            ui.dialog = None if ui.dialog else Help()
        free = not io.want_text_input and ui.dialog is None and not ui.typing

        def is_down(name: str) -> bool:
            keys = (name, _ARROWS.get(name, name))
            return free and not io.key_ctrl and any(imgui.is_key_down(actions.key_named(key)) for key in keys)

        if ui.lab.snapshot:
            self.controls.update(ui.lab, is_down, seconds)
        if free:
            actions.obey_keys(ui)
        elif ui.dialog is None:
            actions.obey_keys_while_typing(ui)
