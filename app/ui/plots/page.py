"""The right panel's Plots page: readouts, the table of pins, and the plots unless they are elsewhere."""

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui import widgets
from kinelab.app.ui.context import Panel, UiContext
from kinelab.app.ui.plots import menus
from kinelab.app.ui.plots.canvas import GUTTER
from kinelab.app.ui.plots.comparison import draw_comparison
from kinelab.app.ui.plots.legend import draw_legend
from kinelab.app.ui.plots.stack import draw_stack
from kinelab.app.ui.plots.state import PlotsState
from kinelab.app.ui.retained import FIGURES_LIFE, playhead_step, retained
from kinelab.physics import SceneError
from kinelab.physics.core.clock import TICKS_PER_SECOND

_PARTS = ("Readouts", "Comparison")
_ROWS_BESIDE_PLOTS, _MOST_ROWS = 9, 24


class _Page:
    part = _PARTS[0]
    opened: object = None


def draw_plots(ui: UiContext) -> None:
    follow_playhead(ui, "plots", _page)


def follow_playhead(ui: UiContext, name: str, draw: Panel) -> None:
    """Plots are drawn afresh only when the playhead has moved by a pixel."""
    (start, end), state = ui.lab.time_range, ui.kept(PlotsState)
    if state.gliding or state.pointed is not None or state.cursor is not None:
        draw(ui)
    else:
        key = playhead_step(ui, (imgui.get_window_width() - GUTTER) / (end - start))
        retained(ui, name, draw, key, life=FIGURES_LIFE)


def _page(ui: UiContext) -> None:
    lab, page = ui.lab, ui.shared(_Page)
    assert lab.snapshot and ui.moment
    beside = lab.study.layout == "side"
    if page.opened is not lab.tab.draft.opened:  # a run that comes with pins is there to be compared
        page.opened, page.part = lab.tab.draft.opened, _PARTS[bool(lab.study.pins)]
    shown = _PARTS if lab.pins else _PARTS[:1]
    if lab.pins and beside:  # with room for only one of them
        imgui.push_font(None, SMALL + 1)
        page.part = widgets.segments(ui, dict.fromkeys(_PARTS, ""), page.part, 20)
        imgui.pop_font()
        shown = (page.part,)
    if "Comparison" in shown:
        draw_comparison(ui, _ROWS_BESIDE_PLOTS if beside else _MOST_ROWS)
    if "Readouts" in shown:
        retained(ui, "readouts", _readouts, life=FIGURES_LIFE)
    forecast = None if lab.tab.from_start else lab.forecast
    if forecast and (forecast.failure or forecast.reach < forecast.horizon):
        seconds = (forecast.last(lab.tick) - lab.tick) / TICKS_PER_SECOND
        cause = forecast.failure or "these settings are slow to simulate"
        widgets.warning(ui, f"The forecast covers only {seconds:.1f} s: {cause}.")
    if beside:
        draw_area(ui)


def _readouts(ui: UiContext) -> None:
    assert ui.lab.snapshot and ui.moment
    try:
        widgets.readouts(ui, ui.lab.snapshot.run.readouts(ui.moment))
    except SceneError as error:
        widgets.warning(ui, str(error))


def draw_area(ui: UiContext) -> None:
    """The key, the plots and their buttons, down to the foot of the window that they are in."""
    if ui.lab.plotted.comparison.sources and not ui.lab.opening:
        draw_legend(ui)
        draw_stack(ui, imgui.get_window_height() - imgui.get_cursor_pos_y() - menus.TOOLBAR - 6)
        retained(ui, "plots' toolbar", menus.toolbar)
