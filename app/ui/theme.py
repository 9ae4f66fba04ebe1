"""Colours, fonts and spacing. Sizes are in points; the pixels in a point are set once, for everything."""

from functools import lru_cache
from typing import NamedTuple

from imgui_bundle import imgui, implot

from kinelab.app.frames.painter import SMALL, TEXT, font_folder
from kinelab.app.views.shapes import BLUE, GREEN, ORANGE, SKY, VERMILION, YELLOW, Colour, colour, faded


class Theme(NamedTuple):
    panel: Colour
    bar: Colour
    popup: Colour
    frame: Colour
    hover: Colour
    text: Colour
    dim: Colour
    accent: Colour
    warning: Colour
    pinned: Colour
    curves: tuple[Colour, ...]


def _theme(codes: str, curves: tuple[Colour, ...]) -> Theme:
    panel, bar, popup, frame, hover, text, dim, accent, warning, pinned = map(colour, codes.split())
    return Theme(panel, bar, popup, frame, hover, text, dim, accent, warning, pinned, curves)


THEMES = {
    "dark": _theme(
        "191d25 11141a 232833 2c3340 3a4354 e8ebf0 98a2b3 56b4e9 f0a840 e09cc2", (SKY, ORANGE, GREEN, YELLOW)
    ),
    "light": _theme(
        "f7f8fa e7eaef ffffff d9dee6 c3cbd8 161b24 535d6d 0072b2 a84a00 a8487f",
        (BLUE, VERMILION, GREEN, colour("8a7400")),
    ),
}


class Fonts(NamedTuple):
    regular: imgui.ImFont
    bold: imgui.ImFont


@lru_cache(maxsize=4096)
def packed(tint: Colour, alpha: float = 1.0) -> int:
    """A colour as draw lists take it."""
    red, green, blue, opacity = (round(255 * part) for part in (*tint[:3], tint[3] * alpha))
    return red | green << 8 | blue << 16 | opacity << 24


def load_fonts() -> Fonts:
    """Roboto with Font Awesome's icons, both as imgui-bundle ships them."""
    folder, atlas = font_folder(), imgui.get_io().fonts
    icons = imgui.ImFontConfig()
    icons.merge_mode, icons.glyph_min_advance_x = True, TEXT
    fonts = []
    for weight in ("Regular", "Bold"):
        fonts.append(atlas.add_font_from_file_ttf(str(folder / "Roboto" / f"Roboto-{weight}.ttf"), TEXT))
        atlas.add_font_from_file_ttf(str(folder / "Font_Awesome_6_Free-Solid-900.otf"), SMALL, icons)
    return Fonts(*fonts)


def apply_theme(theme: Theme) -> None:
    style, clear = imgui.get_style(), faded(theme.panel, 0.0)
    style.font_size_base = TEXT
    style.window_padding, style.frame_padding = imgui.ImVec2(12, 10), imgui.ImVec2(8, 5)
    style.item_spacing, style.cell_padding = imgui.ImVec2(6, 6), imgui.ImVec2(4, 2)
    style.window_rounding = style.popup_rounding = style.child_rounding = 7
    style.frame_rounding = style.grab_rounding = style.scrollbar_rounding = 5
    style.window_border_size, style.scrollbar_size, style.disabled_alpha = 0, 10, 0.4
    style.window_min_size = imgui.ImVec2(1, 1)
    roles = {
        theme.text: "text input_text_cursor",
        theme.dim: "text_disabled",
        theme.popup: "window_bg popup_bg title_bg title_bg_active",
        clear: "child_bg scrollbar_bg table_header_bg table_row_bg border_shadow resize_grip",
        theme.frame: "frame_bg button header separator scrollbar_grab table_border_light table_border_strong",
        theme.hover: "frame_bg_hovered frame_bg_active button_hovered header_hovered header_active border "
        "scrollbar_grab_hovered checkbox_selected_bg",
        faded(theme.accent, 0.5): "button_active text_selected_bg",
        theme.accent: "check_mark slider_grab slider_grab_active scrollbar_grab_active plot_histogram",
        (0.0, 0.0, 0.0, 0.45): "modal_window_dim_bg",
    }
    for tint, names in roles.items():
        for name in names.split():
            style.set_color_(getattr(imgui.Col_, name), imgui.ImVec4(*tint))

    plots = implot.get_style()
    plots.plot_padding, plots.label_padding = imgui.ImVec2(2, 4), imgui.ImVec2(4, 2)
    plots.plot_border_size, plots.plot_min_size = 0, imgui.ImVec2(40, 40)
    plots.major_tick_len = plots.minor_tick_len = imgui.ImVec2(0, 0)
    plots.minor_alpha = 0
    for name, tint in (
        ("frame_bg", clear),
        ("plot_bg", clear),
        ("plot_border", clear),
        ("axis_text", theme.dim),
        ("axis_grid", faded(theme.dim, 0.2)),
        ("axis_bg_hovered", clear),
        ("axis_bg_active", clear),
    ):
        plots.set_color_(getattr(implot.Col_, name), imgui.ImVec4(*tint))
