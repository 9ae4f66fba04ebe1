"""A report's picture, plots and charts."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from PIL.Image import Image

from kinelab.app.output.pictures import picture
from kinelab.app.output.plot_file import STYLE, drawn_plots
from kinelab.app.output.report.parts import Drawing, Shown
from kinelab.app.plotting.activity import active_span, framed
from kinelab.app.plotting.figures import drawable, usual_plots
from kinelab.app.plotting.sources import Comparison, Source, titled_channels
from kinelab.app.views import view_of
from kinelab.physics import KinelabError, Scenario, Simulation
from kinelab.physics.study import Plot, Span

BLUE, RED, GREY = "#0072b2", "#d55e00", "#7a828e"
PICTURE_SIZE = (960, 480)
_WIDTH = 6.5  # inches, as the plots are
_PLOTS_A_PAGE = 4
_USUAL_MOMENT = 2.0  # s
_SVG = "image/svg+xml"


def chart(draw: Callable[[Any], object], caption: str = "", height: float = 3.0) -> Drawing:
    """`draw` is given an empty matplotlib figure, as wide as the page and `height` inches tall."""
    data, grid = io.BytesIO(), {"axes.grid": True, "grid.color": "0.9", "grid.linewidth": 0.5}
    with matplotlib.rc_context({**STYLE, **grid, "axes.axisbelow": True, "axes.spines.right": False}):
        figure = Figure((_WIDTH, height), layout="constrained")
        draw(figure)
        figure.savefig(data, format="svg", dpi=200, metadata={"Date": None})
    return Drawing(data.getvalue(), _SVG, caption)


def simulated(scenario: Scenario, seconds: float, caption: str = "", at: float | None = None) -> Shown:
    """Runs a scenario for its plots, with any measured data over them, and for a picture `at` a moment."""
    notes = []
    try:
        sim = Simulation(scenario)
    except KinelabError as error:
        return Shown(notes=[f"There is no picture and no plot, since that run cannot start: {error}"])
    try:
        sim.advance(seconds)
    except KinelabError as error:
        notes.append(f"The run that is plotted stopped at {sim.time:g} s: {error}")
    study, view, events = scenario.study, view_of(sim.scene), sim.events
    channels = titled_channels(sim.cursor, view)
    plots = drawable(study.plots or (), channels) or usual_plots(view, sim.params, None, channels)
    comparison = Comparison(channels, [Source("This run", "present", sim.history)], study.overlays)
    span = framed(active_span(comparison, plots, 0.0, 0.0), sim.time)
    drawn = plotted(plots, comparison, span, caption) if sim.tick else []
    moment = next(time for time in (at, scenario.time, _USUAL_MOMENT) if time is not None)
    sim.seek(min(moment, sim.time))
    image, why_not = _pictured(sim, f"{caption or 'The run'}, at {sim.time:g} s")
    return Shown(image, drawn, events, [*notes, *why_not])


def posed(scenario: Scenario, caption: str) -> Shown:
    """A picture of a scenario's start, for an answer that involves no motion."""
    image, why_not = _pictured(Simulation(scenario), caption)
    return Shown(image, notes=why_not, moves=False)


def plotted(plots: Sequence[Plot], comparison: Comparison, span: Span, caption: str = "") -> list[Drawing]:
    pages = [plots[first : first + _PLOTS_A_PAGE] for first in range(0, len(plots), _PLOTS_A_PAGE)]
    return [Drawing(drawn_plots(page, comparison, span, "svg"), _SVG, caption) for page in pages]


def snapshot(image: Image, caption: str) -> Drawing:
    data = io.BytesIO()
    image.convert("RGB").save(data, "JPEG", quality=90)
    return Drawing(data.getvalue(), "image/jpeg", caption)


def _pictured(sim: Simulation, caption: str) -> tuple[Drawing | None, list[str]]:
    try:
        return snapshot(picture(sim, size=PICTURE_SIZE), caption), []
    except KinelabError as error:
        return None, [f"The report has no picture: {error}"]
