"""A small picture of a table's points from the side and from ahead, with the file's other tables behind."""

from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.physics.formats.vehicle_file import Variant

_MOST_DRAWN = 200


def draw_tables(ui: UiContext, tables: Sequence[Variant], chosen: str, height: float = 120) -> None:
    drawn = sorted((table for table in tables if table.places), key=lambda table: table.name == chosen)
    every = np.array([(0, 0, 0), *(place for table in drawn for place in table.places)], float)
    if not drawn or not np.isfinite(every).all():
        return
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    imgui.dummy((width, height))
    ui.mark("preview")
    draw, theme = imgui.get_window_draw_list(), ui.theme
    draw.add_rect_filled(corner, (corner.x + width, corner.y + height), packed(theme.bar), 6)
    middle, extent = (every.min(axis=0) + every.max(axis=0)) / 2, np.ptp(every, axis=0) + 1e-9
    zoom = min((width / 2 - 30) / extent[:2].max(), (height - 42) / extent[2])
    for axis, title in enumerate(("from the right", "from ahead")):
        centre = np.array([corner.x + width * (0.25 + axis / 2), corner.y + height / 2 + 8])
        places = (every - middle)[:, (axis, 2)] * (zoom, -zoom) + centre
        draw.add_text(
            ui.fonts.regular, SMALL, (corner.x + 8 + axis * width / 2, corner.y + 4), packed(theme.dim), title
        )
        x, y = places[0].tolist()  # the CG
        draw.add_line((x - 5, y), (x + 5, y), packed(theme.text))
        draw.add_line((x, y - 5), (x, y + 5), packed(theme.text))
        start = 1
        for table in drawn:
            for number, place in enumerate(places[start : start + len(table.places)][:_MOST_DRAWN].tolist()):
                if table.name == chosen:
                    draw.add_circle_filled(place, 4 if number < 3 else 2.5, packed(theme.accent))
                else:
                    draw.add_circle(place, 3, packed(theme.dim, 0.6))
            start += len(table.places)
