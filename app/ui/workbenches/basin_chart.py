"""The map of basins: every attitude, coloured by the rest that it leads to. A click releases the hull."""

import math
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui, implot

from kinelab.app.ui import widgets
from kinelab.app.ui.charts import Chart, chart
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.views.shapes import BLACK, BLUE, GREEN, ORANGE, PURPLE, VERMILION, WHITE, YELLOW
from kinelab.app.wording.hydro import energy_text
from kinelab.physics.analysis.basin_map import ACROSS, DOWN, BasinMap
from kinelab.physics.analysis.buoyancy_surface import heel_and_trim
from kinelab.physics.analysis.flotation import floating_height
from kinelab.physics.analysis.rests import Rest
from kinelab.physics.spec.params import Values

_HUES = (BLUE, VERMILION, PURPLE, GREEN, ORANGE, YELLOW)  # the first is kept for the most upright rest
_SHADES = 7
_TRAIL = 4.0  # s
_NEAR = 7.0  # points: a click this near to a rest is on it
UP = ("r_zx", "r_zy", "r_zz")  # the channels of the vertical, in the hull's axes


def release(ui: UiContext, heel: float, trim: float, height: float) -> None:
    still = (0.0, 0.0, 0.0)
    start = {"tilt": round(heel, 3) + 0.0, "trim": round(trim, 3) + 0.0, "height": round(height, 5)}
    if ui.lab.values["parachutes"]:  # under them it would start at their speed of descent
        start["parachutes"] = 0
    ui.lab.set({**start, "velocity": still, "spin": still})
    ui.lab.play(True)


def draw_basins(ui: UiContext, basins: BasinMap, rests: Sequence[Rest], values: Values) -> None:
    with chart("basins", 152, (-180, 180), (-90, 90), "°", list(range(-180, 181, 90))) as plot:
        if plot:
            _paint(basins)
            for ring in basins.rings:
                for heel, trim in ring.tolist():
                    plot.dot(heel, trim, WHITE, 1.2)
            for rest in rests:
                for heel in () if rest.ring else (-180, 180) if rest.heel == 180 else (rest.heel,):
                    plot.dot(heel, rest.trim, BLACK, 4.6)
                    plot.dot(heel, rest.trim, WHITE, 3.4)
            _mark_the_present(ui, plot)
            _offer_release(ui, plot, basins, rests, values)
    ui.mark("basins")


def _paint(basins: BasinMap) -> None:
    if implot.get_colormap_index("basins") < 0:
        lights = np.linspace(0.42, 1, _SHADES)
        colours = [(*(light * part for part in hue[:3]), 1) for hue in _HUES for light in lights]
        implot.add_colormap("basins", np.array(colours, np.float32), True)
    hue = np.where(basins.rest == 0, 0, 1 + (basins.rest - 1) % (len(_HUES) - 1))
    cells = hue * _SHADES + np.floor(basins.height * _SHADES) + 0.5
    implot.push_colormap("basins")
    corners = implot.Point(-180, -90), implot.Point(180, 90)
    implot.plot_heatmap("##basins", cells, 0, len(_HUES) * _SHADES, "", *corners)
    implot.pop_colormap()


def _mark_the_present(ui: UiContext, plot: Chart) -> None:
    assert ui.moment
    ages, ups = ui.moment.past(UP, _TRAIL, 100)
    places = [plot.place(heel, trim) for heel, trim in np.column_stack(heel_and_trim(ups)).tolist()]
    for age, start, end in zip(ages.tolist(), places, places[1:], strict=False):
        if math.dist(start, end) < plot.width / 4:  # else it has gone off one edge and on at another
            plot.draw.add_line(start, end, packed(WHITE, round(max(1 - age / _TRAIL, 0), 1)), 1.4)
    plot.draw.add_circle(places[-1], 7, packed(BLACK), 20, 4.5)
    plot.draw.add_circle(places[-1], 7, packed(YELLOW), 20, 2.2)


def _offer_release(
    ui: UiContext, plot: Chart, basins: BasinMap, rests: Sequence[Rest], values: Values
) -> None:
    if not (pointed := plot.pointed_at()):
        return
    heel, trim = pointed
    row, column = (
        min(int((90 - trim) / 180 * DOWN), DOWN - 1),
        min(int((heel + 180) / 360 * ACROSS), ACROSS - 1),
    )
    end = rests[basins.rest[row, column]]
    for rest in rests:
        across = ((heel - rest.heel + 180) % 360 - 180) / 360 * plot.width
        if not rest.ring and math.hypot(across, (trim - rest.trim) / 180 * plot.height) < _NEAR:
            heel, trim, end = rest.heel, rest.trim, rest
    imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
    leaving = "" if end.energy is None else f",\nwhich takes {energy_text(end.energy)} to leave"
    fate = f"\nMoving slowly, it ends at {end.tilt:.0f}°{leaving}." * bool(basins.height.any())
    widgets.tooltip(f"Heel {round(heel)}°, trim {round(trim)}°{fate}")
    if imgui.is_mouse_clicked(0):
        release(ui, heel, trim, floating_height(values, heel, trim))
