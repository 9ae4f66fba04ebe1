"""The pages of the two side panels. A workbench adds its own to the scene that it serves."""

from imgui_bundle import imgui

from kinelab.app.ui import widgets
from kinelab.app.ui.context import Panel, UiContext
from kinelab.app.ui.parameters import draw_parameters
from kinelab.app.ui.plots import draw_plots
from kinelab.app.ui.workbenches.gear import draw_gear
from kinelab.app.ui.workbenches.hull import draw_hull
from kinelab.app.ui.workbenches.outcome_map import draw_map
from kinelab.app.ui.workbenches.rest import draw_rest
from kinelab.app.ui.workbenches.stability import draw_stability

_EVERY_SCENE: dict[str, dict[str, Panel]] = {
    "left": {"Parameters": draw_parameters},
    "right": {"Plots": draw_plots, "Map": draw_map},
}
_WORKBENCHES: dict[str, dict[str, Panel]] = {
    "splashdown.left": {"Hull": draw_hull},
    "splashdown.right": {"Stability": draw_stability},
    "touchdown.left": {"Gear": draw_gear},
    "touchdown.right": {"Rest": draw_rest},
}


def draw_side(ui: UiContext, side: str) -> None:
    key, chosen = f"{ui.lab.scene}.{side}", ui.lab.settings.tabs
    (first, *rest) = _EVERY_SCENE[side].items()
    pages = dict([first, *_WORKBENCHES.get(key, {}).items(), *rest])
    page = chosen[key] if chosen.get(key) in pages else first[0]
    imgui.set_cursor_pos_x(8)
    if (clicked := widgets.tabs(ui, list(pages), page)) != page:
        chosen[key] = clicked
    # The page scrolls under its tabs, with its bar in the margin.
    imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(12, 4))
    imgui.begin_child(f"{key}.{page}", (0, 0), imgui.ChildFlags_.always_use_window_padding)
    imgui.pop_style_var()
    pages[page](ui)
    imgui.end_child()
