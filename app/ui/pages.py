"""The pages of the two side panels. A scene's view may add its own."""

from pkgutil import resolve_name

from imgui_bundle import imgui

from kinelab.app.ui import widgets
from kinelab.app.ui.context import Panel, UiContext
from kinelab.app.ui.odds import draw_odds, room_for_odds
from kinelab.app.ui.outcome_map import draw_map
from kinelab.app.ui.parameters import draw_parameters
from kinelab.app.ui.plots.page import draw_plots
from kinelab.app.ui.retained import retained
from kinelab.app.ui.solve_page import draw_solve

_EVERY_SCENE: dict[str, dict[str, Panel]] = {
    "left": {"Parameters": draw_parameters, "Solve": draw_solve},
    "right": {"Plots": draw_plots, "Map": draw_map},
}


def draw_side(ui: UiContext, side: str) -> None:
    key, chosen = f"{ui.lab.scene}.{side}", ui.lab.settings.tabs
    first, *rest = _EVERY_SCENE[side]
    own = {page.title: page.draw for page in ui.lab.tab.view.pages if page.side == side}
    titles = list(dict.fromkeys([first, *own, *rest]))
    page = chosen[key] if chosen.get(key) in titles else first

    def draw_tabs(ui: UiContext) -> None:
        imgui.set_cursor_pos_x(8)
        if (clicked := widgets.tabs(ui, titles, page)) != page:
            chosen[key] = clicked

    retained(ui, f"{side} tabs", draw_tabs, (page, titles))
    # The page scrolls under its tabs, with its bar in the margin.
    below = room_for_odds(ui) if side == "left" else 0
    imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(12, 4))
    imgui.begin_child(f"{key}.{page}", (0, -below), imgui.ChildFlags_.always_use_window_padding)
    imgui.pop_style_var()
    draw: Panel = resolve_name(own[page]) if page in own else _EVERY_SCENE[side][page]
    draw(ui)
    imgui.end_child()
    if below:
        draw_odds(ui)
