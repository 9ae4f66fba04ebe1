"""Small controls that the panels share."""

import contextlib
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL, TEXT, Box
from kinelab.app.live.preparation import is_compiling
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.views.shapes import Colour
from kinelab.app.wording.labels import label_for
from kinelab.app.wording.labels import with_unit as with_unit
from kinelab.physics.spec.scene import Readout

Titles = Mapping[str, str] | None  # for the options that their own names do not suit

_FLAGS = imgui.WindowFlags_
_FIXED = _FLAGS.no_title_bar | _FLAGS.no_resize | _FLAGS.no_move | _FLAGS.no_background | _FLAGS.no_nav
_IN_FRONT = int(_FIXED | _FLAGS.no_focus_on_appearing)  # plain numbers: an enum's `|` is slow
_BEHIND = int(_IN_FRONT | _FLAGS.no_bring_to_front_on_focus)
_PADDING = imgui.StyleVar_.window_padding
NO_SCROLL = _FLAGS.no_scrollbar | _FLAGS.no_scroll_with_mouse
_LINGERED_ON = imgui.HoveredFlags_.for_tooltip | imgui.HoveredFlags_.allow_when_disabled
_ROW, _ROWS_SHOWN = 18.0, 6
_CLEAR = imgui.ImVec4(0, 0, 0, 0)


def figure(value: float, digits: int = 4) -> str:
    """A number to read at a glance: no exponent where it can do without, and no more digits than asked."""
    if not math.isfinite(value) or not 1e-4 <= abs(value) < 1e7:
        return f"{value + 0.0:.{digits - 1}g}"
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
    text = f"{value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def steady_figure(value: float) -> str:
    """For a number that keeps changing: its decimals stay put."""
    size = abs(value)
    decimals = 3 if size < 10 else 2 if size < 100 else 1 if size < 1000 else 0
    return f"{round(value, decimals) + 0.0:.{decimals}f}" if size < 1e9 else f"{value:.3g}"


def printable(text: str) -> str:
    """A file's name may hold bytes that are no text, which ImGui refuses."""
    return text.encode(errors="replace").decode()


def literal(text: str) -> str:
    """For a label, which ImGui would end at "##". A space of no width keeps the signs apart."""
    return re.sub(r"#(?=#|$)", "#\u200b", printable(text))


def within(text: str, width: float) -> str:
    while len(text) > 1 and imgui.calc_text_size(text).x > width:
        text = text[:-2] + "…"
    return text


def local_keys(text: str) -> str:
    """On a Mac, ImGui takes Cmd for Ctrl."""
    return text.replace("Ctrl+", "Cmd+") if imgui.get_io().config_mac_osx_behaviors else text


def clock_text(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds < 600 else f"{int(seconds // 60)}:{int(seconds % 60):02d} min"


@contextlib.contextmanager
def region(
    name: str, box: Box, flags: int = 0, padding: tuple[float, float] = (12, 10), *, in_front: bool = False
) -> Iterator[None]:
    imgui.set_next_window_pos(imgui.ImVec2(box.x, box.y))
    imgui.set_next_window_size(imgui.ImVec2(box.width, box.height))
    imgui.push_style_var(_PADDING, imgui.ImVec2(*padding))
    imgui.begin(name, None, (_IN_FRONT if in_front else _BEHIND) | int(flags))
    imgui.pop_style_var()
    yield
    imgui.end()


def tip(text: str) -> None:
    if text and imgui.is_item_hovered(_LINGERED_ON):
        tooltip(text)


def tooltip(text: str) -> None:
    if imgui.begin_tooltip():
        imgui.push_text_wrap_pos(340)
        imgui.text_unformatted(printable(text))
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def paragraph(text: str, tint: Colour, size: float = TEXT) -> None:
    imgui.push_font(None, size)
    imgui.push_style_color(imgui.Col_.text, packed(tint))
    imgui.push_text_wrap_pos(0)
    imgui.text_unformatted(printable(text))
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()
    imgui.pop_font()


def working(ui: UiContext) -> None:
    """In place of a page's first answer."""
    why = " The first time, it is compiled, which can take half a minute." * is_compiling()
    paragraph(f"Working it out…{why}", ui.theme.dim)


def heading(ui: UiContext, text: str) -> None:
    imgui.dummy((0, 2))
    imgui.push_font(ui.fonts.bold, SMALL)
    paragraph(text.upper(), ui.theme.dim, SMALL - 1)
    imgui.pop_font()


def warning(ui: UiContext, text: str) -> None:
    paragraph(icons.ICON_FA_TRIANGLE_EXCLAMATION, ui.theme.warning, SMALL + 1)
    imgui.same_line()
    paragraph(text, ui.theme.text, SMALL + 1)


def button(ui: UiContext, label: str, help: str = "", *, enabled: bool = True, width: float = 0) -> bool:
    imgui.begin_disabled(not enabled)
    pressed = imgui.button(literal(label), (width, 0)) or (enabled and label == ui.pressing)
    imgui.end_disabled()
    ui.mark(label)
    tip(local_keys(help))
    return pressed


def buttons(ui: UiContext, helps: dict[str, str], disabled: Iterable[str] = ()) -> str:
    """A row of buttons that fills the width; returns the label of the one that was pressed."""
    width, pressed = (imgui.get_content_region_avail().x - 6 * (len(helps) - 1)) / len(helps), ""
    for index, (label, help) in enumerate(helps.items()):
        if index:
            imgui.same_line()
        pressed = label if button(ui, label, help, enabled=label not in disabled, width=width) else pressed
    return pressed


def icon_button(
    ui: UiContext, name: str, icon: str, help: str, *, enabled: bool = True, lit: bool = False
) -> bool:
    """A button with no face until it is pointed at. `icon` may have words after it."""
    imgui.push_style_color(imgui.Col_.button, _CLEAR)
    imgui.push_style_color(imgui.Col_.text, packed(ui.theme.accent if lit else ui.theme.text))
    imgui.begin_disabled(not enabled)
    pressed = imgui.button(f"{icon}###{name}", (30 if len(icon) == 1 else 0, 0))
    imgui.end_disabled()
    imgui.pop_style_color(2)
    ui.mark(name)
    tip(local_keys(help))
    return pressed


def tabs(ui: UiContext, labels: Sequence[str], chosen: str, padding: float = 16) -> str:
    """A row of underlined tabs; returns the one that is now chosen."""
    draw, theme, result = imgui.get_window_draw_list(), ui.theme, chosen
    for index, label in enumerate(labels):
        if index:
            imgui.same_line(0, 0)
        width = imgui.calc_text_size(label).x + padding
        if imgui.invisible_button(label, (width, 26)):
            result = label
        ui.mark(label)
        x, y, _, _ = ui.landmarks[label]
        tint = theme.text if label == chosen or imgui.is_item_hovered() else theme.dim
        draw.add_text((x + padding / 2, y + 4), packed(tint), label)
        if label == chosen:
            draw.add_rect_filled((x + 4, y + 24), (x + width - 4, y + 26), packed(theme.accent))
    return result


def segments(ui: UiContext, helps: dict[str, str], chosen: str, height: float = 25) -> str:
    """A switch between a few words; returns the one that is now chosen."""
    draw, theme, corner, result = (
        imgui.get_window_draw_list(),
        ui.theme,
        imgui.get_cursor_screen_pos(),
        chosen,
    )
    sizes = [imgui.calc_text_size(label) for label in helps]
    end = (corner.x + sum(size.x + 16 for size in sizes), corner.y + height)
    draw.add_rect_filled(corner, end, packed(theme.frame), 5)
    for index, ((label, help), size) in enumerate(zip(helps.items(), sizes, strict=True)):
        if index:
            imgui.same_line(0, 0)
        result = label if imgui.invisible_button(label, (size.x + 16, height)) else result
        ui.mark(label)
        tip(help)
        x, y, width, _ = ui.landmarks[label]
        if label == chosen:
            draw.add_rect_filled((x + 2, y + 2), (x + width - 2, y + height - 2), packed(theme.accent), 4)
        tint = theme.panel if label == chosen else theme.text if imgui.is_item_hovered() else theme.dim
        draw.add_text((x + 8, round(y + (height - size.y) / 2)), packed(tint), label)
    return result


def drop_down(ui: UiContext, name: str, shown: str, width: float) -> bool:
    """True while its list is open, which `imgui.end_combo` then closes."""
    corner, draw = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
    width = width if width > 0 else imgui.get_content_region_avail().x
    shown = within(literal(shown), width - 28)
    imgui.set_next_item_width(width)
    is_open = imgui.begin_combo(
        f"##{name}", shown, imgui.ComboFlags_.height_large | imgui.ComboFlags_.no_arrow_button
    )
    place = (corner.x + width - 20, corner.y + 7)
    draw.add_text(ui.fonts.regular, SMALL - 2, place, packed(ui.theme.dim), icons.ICON_FA_CHEVRON_DOWN)
    ui.landmarks[name] = Box(corner.x, corner.y, width, 25)
    return is_open


def choice(
    ui: UiContext, name: str, chosen: str, options: Iterable[str], width: float = -1, titles: Titles = None
) -> str:
    """A drop-down list; returns the option that is now chosen."""
    result, titles = chosen, titles or {}
    if drop_down(ui, name, titles.get(chosen) or label_for(chosen), width):
        for option in options:
            if imgui.selectable(literal(titles.get(option) or label_for(option)), option == chosen)[0]:
                result = option
            ui.mark(f"{name}:{option}")
        imgui.end_combo()
    return result


def radios(ui: UiContext, options: Iterable[str], chosen: str) -> str:
    """A row of radio buttons; returns the one that is now chosen."""
    for index, option in enumerate(options):
        if index:
            imgui.same_line(0, 14)
        chosen = option if imgui.radio_button(literal(option), option == chosen) else chosen
        ui.mark(option)
    return chosen


def row_label(text: str, field_width: float) -> None:
    """A label at the left, after which the next item stands at the right edge."""
    right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(printable(text))
    imgui.same_line(right - field_width)
    imgui.set_next_item_width(field_width)


def text_row(ui: UiContext, label: str, text: str, hint: str = "", width: float = 120) -> str:
    row_label(label, width)
    text = imgui.input_text_with_hint(f"##{label}", hint, text, imgui.InputTextFlags_.auto_select_all)[1]
    ui.mark(label)
    return text


def fold(ui: UiContext, title: str) -> bool:
    """A heading that opens and closes, and remembers which."""
    switches, key = ui.lab.settings.switches, f"{ui.lab.scene}.{title}"
    is_open, width = switches.get(key, False), imgui.get_content_region_avail().x
    if imgui.invisible_button(key, (max(width, 1), 22)):
        switches[key] = not is_open
    ui.mark(title)
    (x, y, _, _), draw, theme = ui.landmarks[title], imgui.get_window_draw_list(), ui.theme
    tint = packed(theme.text if is_open or imgui.is_item_hovered() else theme.dim)
    chevron = icons.ICON_FA_CHEVRON_DOWN if is_open else icons.ICON_FA_CHEVRON_RIGHT
    draw.add_rect_filled((x, y - 1), (x + width, y), packed(theme.frame))
    draw.add_text(ui.fonts.bold, TEXT - 1, (x, y + 6), tint, title)
    draw.add_text(ui.fonts.regular, SMALL - 1, (x + width - 13, y + 7), tint, chevron)
    return is_open


def table(
    ui: UiContext,
    name: str,
    headings: Sequence[str],
    count: int,
    cells: Callable[[int], Sequence[str]],
    chosen: int,
) -> int:
    """Numbered rows of figures, which scroll past the first few; returns the row that is now chosen."""
    draw, theme, left = imgui.get_window_draw_list(), ui.theme, imgui.get_cursor_screen_pos().x
    width = imgui.get_content_region_avail().x - 12 * (count > _ROWS_SHOWN)

    def write(texts: Sequence[str], y: float, tint: Colour) -> None:
        for column, text in enumerate(texts):
            right = left + 22 + (width - 26) * column / len(headings)
            draw.add_text((right - imgui.calc_text_size(text).x, y), packed(tint), text)

    imgui.push_font(None, SMALL)
    write(["", *headings], imgui.get_cursor_screen_pos().y, theme.dim)
    imgui.dummy((width, 10))
    imgui.begin_child(name, (0, _ROW * min(count, _ROWS_SHOWN + 0.5)))
    draw, top, first = (
        imgui.get_window_draw_list(),
        imgui.get_cursor_screen_pos().y,
        int(imgui.get_scroll_y() / _ROW),
    )
    for row in range(first, min(first + _ROWS_SHOWN + 2, count)):
        y = top + row * _ROW
        imgui.set_cursor_screen_pos((left, y))
        chosen = row if imgui.invisible_button(str(row), (max(width, 1), _ROW)) else chosen
        ui.mark(f"{name}:{row + 1}")
        if row == chosen or imgui.is_item_hovered():
            draw.add_rect_filled((left, y), (left + width, y + _ROW), packed(theme.frame), 3)
        write([str(row + 1), *cells(row)], y + 2, theme.accent if row == chosen else theme.text)
    imgui.set_cursor_screen_pos((left, top))
    imgui.dummy((1, count * _ROW))
    imgui.end_child()
    imgui.pop_font()
    return chosen


def readouts(ui: UiContext, lines: Iterable[Readout]) -> None:
    draw, theme, width = imgui.get_window_draw_list(), ui.theme, imgui.get_content_region_avail().x
    for label, value, unit, help in lines:
        text = value if isinstance(value, str) else with_unit(steady_figure(value), unit)
        corner, text_width = imgui.get_cursor_screen_pos(), imgui.calc_text_size(text).x
        drop = 17 if imgui.calc_text_size(label).x + text_width + 8 > width else 0
        draw.add_text(corner, packed(theme.dim), label)
        draw.add_text((corner.x + width - text_width, corner.y + drop), packed(theme.text), text)
        imgui.dummy((width, 13 + drop))
        tip(help)
    imgui.dummy((0, 0))
