"""The key to the runs and the measured data, from which each is also renamed or removed."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.plotting.compared import THIS_RUN, PinnedRun
from kinelab.app.session import studying
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.plots.overlay_dialog import OverlayDialog
from kinelab.app.ui.plots.state import PlotsState, palette_of
from kinelab.app.ui.solve_form import PAGE
from kinelab.app.ui.theme import packed
from kinelab.app.views.shapes import Colour
from kinelab.physics.study import LONGEST_NAME

_LINE, _MARK = 18.0, 17.0


class _Renaming:
    text = ""


def draw_legend(ui: UiContext) -> None:
    lab, state, palette = ui.lab, ui.kept(PlotsState), palette_of(ui)
    overlays, state.lit = lab.study.overlays, None
    if band := lab.plotted.comparison.band:
        widgets.paragraph(f"Shaded: 5% to 95% of {band.runs} runs", ui.theme.dim, SMALL)
    if not lab.pins and not overlays:
        return
    right = imgui.get_cursor_screen_pos().x + imgui.get_content_region_avail().x
    imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(8, 1))
    now = lab.run_name if lab.run_name == THIS_RUN else f"Now: {lab.run_name}"
    _key(ui, "present", now, palette.channels[0], "", None)
    state.lit = lab.run_name if imgui.is_item_hovered() else None
    clicked = None
    for number, pinned in enumerate(lab.pins, start=1):
        if _key(ui, f"pin {number}", pinned.name, palette.pin(pinned.colour), icons.ICON_FA_THUMBTACK, right):
            clicked = pinned
        state.lit = pinned.name if imgui.is_item_hovered() else state.lit
        widgets.tip("A pinned run. Click to rename it, return to it or remove it.")
    for index, overlay in enumerate(overlays):
        if _key(ui, f"overlay {index + 1}", overlay.name, palette.overlay(index), "ring", right):
            ui.dialog = OverlayDialog(overlay)
        state.lit = overlay if imgui.is_item_hovered() else state.lit
        widgets.tip(f"Measured data, over {overlay.channel}. Click to line it up or remove it.")
    if overlays and ui.capture:
        if _key(ui, "fit to data", "Fit to it…", ui.theme.accent, icons.ICON_FA_BULLSEYE, right):
            lab.settings.tabs[f"{lab.scene}.left"], lab.settings.panels = PAGE, True
        widgets.tip("Let some sliders find the run that is closest to the measured data.")
    imgui.pop_style_var()
    for credit in dict.fromkeys(overlay.credit for overlay in overlays if overlay.credit):
        widgets.paragraph(f"Data: {credit}", ui.theme.dim, SMALL - 1)
        ui.mark(f"credit:{credit}")
    for pinned in lab.pins:
        _pin_menu(ui, pinned, pinned is clicked)
    imgui.dummy((0, 0))


def _key(ui: UiContext, name: str, text: str, tint: Colour, icon: str, right: float | None) -> bool:
    """It follows the one before on its line, if it ends before `right`."""
    imgui.push_font(None, SMALL + 1)
    text = widgets.printable(text)
    # In steps, so that a figure which changes under a drag seldom moves the keys after it.
    width = _MARK + imgui.calc_text_size(text).x + 2
    width = width if right else 32 * (width // 32 + 1)
    if right and imgui.get_item_rect_max().x + 8 + width <= right:
        imgui.same_line()
    clicked = imgui.invisible_button(name, (max(min(width, imgui.get_content_region_avail().x), 1), _LINE))
    ui.mark(name)
    (x, y, _, _), draw = ui.landmarks[name], imgui.get_window_draw_list()
    if icon == "ring":
        draw.add_circle((x + 6, y + 9), 3.2, packed(tint), 12, 1.3)
    elif icon:
        draw.add_text(ui.fonts.regular, SMALL, (x, y + 3), packed(tint), icon)
    else:
        draw.add_rect_filled((x, y + 8), (x + 13, y + 11), packed(tint), 1)
    draw.add_text(
        (x + _MARK, y + 2), packed(ui.theme.text if right and imgui.is_item_hovered() else tint), text
    )
    imgui.pop_font()
    return clicked


def _pin_menu(ui: UiContext, pinned: PinnedRun, opened: bool) -> None:
    lab, renaming, colour = ui.lab, ui.kept(_Renaming), pinned.pin.colour
    if opened:
        imgui.open_popup(f"pin {colour}")
        renaming.text = pinned.pin.name
    if not imgui.begin_popup(f"pin {colour}"):
        return
    if imgui.is_window_appearing():
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(260)
    flags = imgui.InputTextFlags_.auto_select_all
    changed, renaming.text = imgui.input_text_with_hint("##name", "Type a name", renaming.text, flags)
    if changed:
        lab.physics.rename_pin(colour, " ".join(renaming.text.split())[:LONGEST_NAME])
    helps = {"Return to it": "Makes its values the present ones", "Remove": "Ctrl+Z brings it back"}
    pressed = widgets.buttons(ui, helps)
    if pressed == "Remove":
        lab.physics.unpin(colour)
    elif pressed:
        with ui.reporting():
            studying.return_to(lab, pinned.pin)
    if pressed or imgui.is_key_pressed(imgui.Key.enter, False):
        imgui.close_current_popup()
    imgui.end_popup()
