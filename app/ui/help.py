"""The F1 list of every key and gesture."""

from imgui_bundle import imgui

from kinelab.app.figures import label_for
from kinelab.app.ui import widgets
from kinelab.app.ui.actions import ACTIONS
from kinelab.app.ui.desk import Desk
from kinelab.app.views import get_view
from kinelab.physics import SCENE_NAMES

_MOUSE = (
    ("Drag", "Orbit"),
    ("Right or middle drag", "Pan (or Shift+drag)"),
    ("Wheel", "Zoom"),
    ("Ctrl+drag", "Pull the hull or the car"),
    ("Click a value", "Type it"),
    ("Right-click a slider", "Reset it"),
    ("Click a plot", "Go to that moment"),
    ("Drop a file", "Open it"),
)


class Help:
    title, width = "Keys and mouse", 900.0

    def draw(self, desk: Desk) -> bool:
        imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(6, 3))
        if imgui.begin_table("help", 3):
            imgui.table_next_column()
            widgets.heading(desk, "Keys")
            _lines(
                desk,
                [("F1", "This list"), *((action.keys[0], action.label) for action in ACTIONS.values())],
                88,
            )
            imgui.table_next_column()
            for scene in SCENE_NAMES:
                view = get_view(scene)
                lines = [(", ".join(filter(None, c.keys)).upper(), c.label) for c in view.controls]
                lines += [(key.upper(), label_for(flag)) for flag, key in view.actions.items()]
                if lines:
                    widgets.heading(desk, scene)
                    _lines(desk, lines, 60)
            imgui.dummy((0, 4))
            widgets.paragraph(
                "The arrow keys act as W, A, S and D. A game controller works too.", desk.theme.dim
            )
            imgui.table_next_column()
            widgets.heading(desk, "Mouse")
            _lines(desk, list(_MOUSE), 136)
            imgui.end_table()
        imgui.pop_style_var()
        return not widgets.button(desk, "Close")


def _lines(desk: Desk, lines: list[tuple[str, str]], indent: float) -> None:
    for keys, meaning in lines:
        start = imgui.get_cursor_pos_x()
        imgui.text_colored(desk.theme.accent, widgets.local_keys(keys))
        imgui.same_line()
        imgui.set_cursor_pos_x(start + indent)
        widgets.paragraph(meaning, desk.theme.text)
