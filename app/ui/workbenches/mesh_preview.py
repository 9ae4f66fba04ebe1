"""A small picture of a mesh that is not yet afloat, with its holes marked. A drag turns it."""

import math

import numpy as np
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.views.modelling import thinned, turn
from kinelab.physics.core.compiler import Array

_MOST_TRIANGLES, _MOST_EDGES = 2000, 1500


class MeshPreview:
    def __init__(self, vertices: Array, faces: Array, holes: Array) -> None:
        """`holes` holds the (n, 2, 3) edges round them."""
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        middle, reach = (low + high) / 2, float(np.linalg.norm(high - low)) / 2 or 1.0
        self._part = _quartered(thinned(vertices - middle, faces, _MOST_TRIANGLES)[0]) / reach
        self._holes = (holes[:: len(holes) // _MOST_EDGES + 1] - middle) / reach
        self._azimuth, self._elevation = math.radians(-35), math.radians(22)

    def draw(self, ui: UiContext, upright: Array, height: float, front: str = "bow") -> None:
        """`upright` turns the file's axes into ours."""
        corner, width = imgui.get_cursor_screen_pos(), max(imgui.get_content_region_avail().x, 1)
        imgui.invisible_button("preview", (width, height))
        if imgui.is_item_active():
            delta = imgui.get_io().mouse_delta
            self._azimuth += 0.01 * delta.x
            self._elevation = min(max(self._elevation + 0.01 * delta.y, -1.5), 1.5)
        looking = turn(0, self._elevation) @ turn(2, self._azimuth)  # x right, y away and z up the screen
        part, holes = self._part @ (looking @ upright).T, self._holes @ (looking @ upright).T
        part = part[np.argsort(-part[:, :, 1].mean(axis=1))]
        normals = np.cross(part[:, 1] - part[:, 0], part[:, 2] - part[:, 0])
        facing = np.abs(normals @ (-0.3, -0.6, 0.74)) / (np.linalg.norm(normals, axis=1) + 1e-300)
        greys = (85 + 150 * facing).astype(np.int64) * 0x010101 + 0xFF0A0400
        extent = np.abs(part).max(axis=(0, 1), initial=1e-9)
        zoom = 0.45 * min(width / extent[0], height / extent[2]) * np.array([1, -1])
        middle, draw = (corner.x + width / 2, corner.y + height / 2), imgui.get_window_draw_list()
        draw.add_rect_filled(corner, (corner.x + width, corner.y + height), packed(ui.theme.bar), 6)
        flags, draw.flags = draw.flags, 0  # smoothed edges would show as cracks
        for (a, b, c), grey in zip((part[..., ::2] * zoom + middle).tolist(), greys.tolist(), strict=True):
            draw.add_triangle_filled(a, b, c, grey)
        draw.flags = flags
        for a, b in (holes[..., ::2] * zoom + middle).tolist():
            draw.add_line(a, b, packed(ui.theme.warning), 2.5)
        foot = np.array([corner.x + 26, corner.y + height - 22])
        for name, tip in zip((front, "", "up"), looking.T[:, ::2] * (18, -18), strict=True):
            if name:
                draw.add_line(foot.tolist(), (foot + tip).tolist(), packed(ui.theme.dim), 1.5)
                label = (foot + 1.45 * tip - (5, 7)).tolist()
                draw.add_text(ui.fonts.regular, SMALL, label, packed(ui.theme.dim), name)


def _quartered(part: Array) -> Array:
    """Triangles are painted in order of depth, which only comes out right for small ones."""
    while 0 < 4 * len(part) <= _MOST_TRIANGLES:
        places = np.concatenate([part, (part + part[:, (1, 2, 0)]) / 2], axis=1)
        part = places[:, [(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)]].reshape(-1, 3, 3)
    return part
