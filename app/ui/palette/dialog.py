"""The palette itself: a field, the entries that fit it, and what the chosen one does."""

import re
from collections.abc import Sequence

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.palette.entries import every_entry
from kinelab.app.ui.palette.entry import Entry
from kinelab.app.ui.preset_gallery import THUMBNAIL, draw_thumbnail
from kinelab.app.ui.theme import packed
from kinelab.app.wording.matching import fit, names_of

_ROW, _MOST_ROWS, _HELP_HEIGHT = 26.0, 10, 63.0
_LONGEST_QUERY = 80
_ICONS = {
    "action": icons.ICON_FA_BOLT,
    "page": icons.ICON_FA_TABLE_COLUMNS,
    "parameter": icons.ICON_FA_SLIDERS,
    "preset": icons.ICON_FA_IMAGE,
    "file": icons.ICON_FA_FILE,
}
_WITH_VALUE = re.compile(r"(.*?[a-z])(?:\s+to\s+|\s*=\s*|\s+)([-+−]?\.?\d.*)", re.IGNORECASE)
_WEAKEST = 0.55  # how far below the best fit the list ends


def search(entries: Sequence[Entry], query: str) -> list[Entry]:
    """The best first. A name with a number after it offers to set that, as in "mass 1200"."""
    if not (query := query.strip()[:_LONGEST_QUERY]):
        return list(entries)
    fits = [(found, entry) for entry in entries if (found := fit(query, entry.names))]
    if valued := _WITH_VALUE.fullmatch(query):
        named = [(fit(valued[1], names_of(entry.title)), entry) for entry in entries if entry.given]
        best = sorted((pair for pair in named if pair[0] > 1.5), key=lambda pair: -pair[0] - pair[1].standing)
        fits += [(found - 0.35, entry.given(valued[2])) for found, entry in best[:2] if entry.given]
    whole = [pair for pair in fits if pair[0] > 1]
    ranked = sorted(((found + entry.standing, entry) for found, entry in whole or fits), key=lambda p: -p[0])
    return [entry for rank, entry in ranked if rank > min(ranked[0][0] - _WEAKEST, 1.3)]


class Palette:
    title, width = "Search", 580.0

    def __init__(self, ui: UiContext) -> None:
        self._frames = 0
        self._offer("", every_entry(ui))

    def _offer(self, question: str, entries: Sequence[Entry]) -> None:
        self._question, self._entries, self._query = question, entries, ""
        self.found, self._row, self._moved = list(entries), 0, True

    def draw(self, ui: UiContext) -> bool:
        self._frames += 1
        self._field(ui)
        top, rows = imgui.get_cursor_pos_y(), min((imgui.get_io().display_size.y - 205) // _ROW, _MOST_ROWS)
        if self._question:
            widgets.paragraph(self._question, ui.theme.text)
            ui.mark(f"question:{self._question}")
        height = max(rows * _ROW - (imgui.get_cursor_pos_y() - top), _ROW)
        chosen = self._obey_keys(int(height // _ROW))
        chosen |= self._list(ui, height)
        imgui.separator()
        _describe(ui, self.found[self._row] if self.found else None)
        if chosen and self.found:
            with ui.reporting():
                if question := self.found[self._row].run():
                    self._offer(*question)
                    return True
            return False
        corner, size = imgui.get_window_pos(), imgui.get_window_size()
        outside = not imgui.is_mouse_hovering_rect(corner, (corner.x + size.x, corner.y + size.y), False)
        again = imgui.get_io().key_ctrl and imgui.is_key_pressed(imgui.Key.k, False)
        return self._frames < 3 or not (again or (outside and imgui.is_mouse_clicked(0)))

    def _field(self, ui: UiContext) -> None:
        if not imgui.is_any_item_active() and not imgui.is_mouse_down(0):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        hint = (
            ""
            if self._question
            else "An action, a page, a preset, a parameter, or a setting such as mass 1200"
        )
        changed, self._query = imgui.input_text_with_hint(f"##query{self._question}", hint, self._query)
        ui.mark("query")
        if changed:
            self.found, self._row, self._moved = search(self._entries, self._query), 0, True

    def _obey_keys(self, page: int) -> bool:
        """True for Enter."""
        key, last = imgui.Key, len(self.found) - 1
        for name, step in (
            (key.down_arrow, 1),
            (key.up_arrow, -1),
            (key.page_down, page),
            (key.page_up, -page),
        ):
            if self.found and imgui.is_key_pressed(name):
                row = self._row + step
                self._row, self._moved = row % (last + 1) if abs(step) == 1 else min(max(row, 0), last), True
        return any(imgui.is_key_pressed(name, False) for name in (key.enter, key.keypad_enter))

    def _list(self, ui: UiContext, height: float) -> bool:
        """True for a click. Only the rows in sight are drawn."""
        imgui.begin_child("found", (0, height))
        corner, width, clicked = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x, False
        if self._moved:
            lowest = (self._row + 1) * _ROW - height
            imgui.set_scroll_y(min(max(imgui.get_scroll_y(), lowest), self._row * _ROW))
        first, mouse = int(imgui.get_scroll_y() / _ROW), imgui.get_io().mouse_delta
        for row, entry in list(enumerate(self.found))[first : first + int(height / _ROW) + 2]:
            imgui.set_cursor_screen_pos((corner.x, corner.y + row * _ROW))
            pressed = imgui.invisible_button(str(row), (max(width, 1), _ROW))
            ui.mark(f"found:{row + 1}")
            pointed = imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
            if pressed or (pointed and (mouse.x or mouse.y) and not self._moved):
                self._row, clicked = row, clicked or pressed
            _draw_row(ui, entry, corner.x, corner.y + row * _ROW, width, row == self._row)
        imgui.set_cursor_screen_pos(corner)
        imgui.dummy((1, len(self.found) * _ROW))
        if not self.found:
            imgui.same_line()
            widgets.paragraph("Nothing fits that. Try fewer words, or others.", ui.theme.dim)
        imgui.end_child()
        self._moved = False
        return clicked


def _describe(ui: UiContext, entry: Entry | None) -> None:
    imgui.begin_child("help", (0, _HELP_HEIGHT), 0, widgets.NO_SCROLL)
    if entry and entry.picture:
        corner, scale = imgui.get_cursor_screen_pos(), _HELP_HEIGHT / THUMBNAIL[1]
        draw_thumbnail(ui, entry.picture, (corner.x, corner.y), scale)
        imgui.set_cursor_pos_x(scale * THUMBNAIL[0] + 10)
    help = (entry and entry.help) or "Up and Down choose, Enter goes, and Escape closes."
    widgets.paragraph(help, ui.theme.dim, SMALL + 1)
    imgui.end_child()


def _draw_row(ui: UiContext, entry: Entry, x: float, y: float, width: float, chosen: bool) -> None:
    draw, theme, font = imgui.get_window_draw_list(), ui.theme, ui.fonts.regular
    if chosen:
        draw.add_rect_filled((x, y), (x + width, y + _ROW), packed(theme.accent, 0.22), 5)
    draw.add_text(
        font, SMALL, (x + 8, y + 6), packed(theme.accent if chosen else theme.dim), _ICONS[entry.kind]
    )
    title = widgets.within(widgets.printable(entry.title), width - 130)
    note = widgets.within(entry.note, width - 64 - imgui.calc_text_size(title).x)
    draw.add_text((x + 32, y + 5), packed(theme.text), title)
    draw.add_text((x + width - 8 - imgui.calc_text_size(note).x, y + 5), packed(theme.dim), note)
