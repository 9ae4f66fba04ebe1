"""The pages of the two side panels. A scene's view may add its own."""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name

from imgui_bundle import imgui

from kinelab.app.ui import pointing, widgets
from kinelab.app.ui.context import Panel, UiContext
from kinelab.app.ui.odds import draw_odds, room_for_odds
from kinelab.app.ui.retained import retained
from kinelab.app.views.view import Offer, Page, View

PARAMETERS = Page("left", "Parameters", "kinelab.app.ui.parameters:draw_parameters", "The scene's sliders.")
_FIRST = (
    PARAMETERS,
    Page(
        "right", "Plots", "kinelab.app.ui.plots.page:draw_plots", "Readouts, and the channels against time."
    ),
)
_LAST = (
    Page(
        "left",
        "Solve",
        "kinelab.app.ui.solve_page:draw_solve",
        "Moves the sliders to give a wanted outcome, or to fit measured or logged data.",
        (
            Offer("Find it", "Searches for the wanted outcome, once there are sliders that may move."),
            Offer("Fit the data", "Fits sliders to a log, once its CSV is laid over a plot (Ctrl+D)."),
        ),
    ),
    Page(
        "right",
        "Map",
        "kinelab.app.ui.outcome_map:draw_map",
        "A sweep of two parameters, coloured by an outcome.",
        (Offer("Draw the map", "Sweeps two parameters, while the scene plays on."),),
    ),
)
_panel: Callable[[str], Panel] = cache(resolve_name)


def pages_of(view: View) -> tuple[Page, ...]:
    return (*_FIRST, *view.pages, *_LAST)


def draw_side(ui: UiContext, side: str) -> None:
    key, chosen = f"{ui.lab.scene}.{side}", ui.lab.settings.tabs
    draws = {page.title: page.draw for page in pages_of(ui.lab.tab.view) if page.side == side}
    titles = list(draws)
    page = chosen[key] if chosen.get(key) in draws else titles[0]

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
    _panel(draws[page])(ui)
    if ui.sought:
        pointing.follow(ui, side, page)
    imgui.end_child()
    if below:
        draw_odds(ui)
