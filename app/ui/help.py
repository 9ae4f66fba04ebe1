"""The F1 list of every key and gesture."""

from imgui_bundle import imgui

from kinelab.app.ui import widgets
from kinelab.app.ui.actions import ACTIONS
from kinelab.app.ui.context import UiContext
from kinelab.app.views import get_view
from kinelab.app.wording.labels import label_for
from kinelab.physics import SCENE_NAMES

_MOUSE = (
    ("Drag", "Orbit"),
    ("Right or middle drag", "Pan (or Shift+drag)"),
    ("Wheel", "Zoom"),
    ("Ctrl+drag", "Pull the hull or the car"),
    ("Drag a waypoint", "Move it; with Shift, up and down"),
    ("Click a value", "Type it"),
    ("Right-click a slider", "Reset it"),
    ("Click ± by a value", "Give it a spread, for the odds"),
    ("Click a plot", "Go to that moment"),
    ("Wheel on a plot", "Zoom in time; with Shift, up and down"),
    ("Drag a plot", "Pan"),
    ("Drag a curve", "The Solve page's sliders follow"),
    ("Double-click a plot", "Fit"),
    ("Drop a file", "Open it, or lay a CSV over a plot"),
)


class Help:
    title, width = "Keys and mouse", 1180.0

    def draw(self, ui: UiContext) -> bool:
        imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(6, 3))
        if imgui.begin_table("help", 4):
            imgui.table_next_column()
            widgets.heading(ui, "Keys")
            keys = [
                ("F1", "This list"),
                *((action.keys[0], action.label) for action in ACTIONS.values() if action.keys),
            ]
            files = [line for line in keys if line[0].startswith("Ctrl") or line[0].endswith("F12")]
            _lines(ui, [line for line in keys if line not in files], 60)
            imgui.table_next_column()
            widgets.heading(ui, "Work and files")
            _lines(ui, files, 88)
            imgui.table_next_column()
            views = [(name, get_view(name)) for name in SCENE_NAMES]
            if ui.lab.snapshot and ui.lab.tab.scene.origin:
                views.insert(0, (ui.lab.tab.scene.name, ui.lab.tab.view))
            for scene, view in views:
                lines = [(", ".join(filter(None, c.keys)).upper(), c.label) for c in view.controls]
                lines += [(key.upper(), label_for(flag)) for flag, key in view.actions.items()]
                if lines:
                    widgets.heading(ui, scene)
                    _lines(ui, lines, 60)
            imgui.dummy((0, 4))
            widgets.paragraph(
                "The arrow keys act as W, A, S and D. A game controller works too.", ui.theme.dim
            )
            imgui.table_next_column()
            widgets.heading(ui, "Mouse")
            _lines(ui, list(_MOUSE), 136)
            imgui.end_table()
        imgui.pop_style_var()
        return not widgets.button(ui, "Close")


def _lines(ui: UiContext, lines: list[tuple[str, str]], indent: float) -> None:
    for keys, meaning in lines:
        start = imgui.get_cursor_pos_x()
        imgui.text_colored(ui.theme.accent, widgets.local_keys(keys))
        imgui.same_line()
        imgui.set_cursor_pos_x(start + indent)
        widgets.paragraph(meaning, ui.theme.text)
