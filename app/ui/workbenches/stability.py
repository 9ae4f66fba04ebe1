"""The Stability page: the righting arm at every heel, and what follows from it."""

from typing import Any

import numpy as np
from imgui_bundle import imgui

from kinelab.app.frames.painter import LARGE, SMALL
from kinelab.app.ui import widgets
from kinelab.app.ui.charts import Chart, chart, padded
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.wording.hydro import stability_lines
from kinelab.physics import InputError
from kinelab.physics.analysis.flotation import Stability, stability
from kinelab.physics.scenes.splashdown.params import PARAMS

_MATTER = [p.name for p in PARAMS if p.group not in ("Start", "Pull") and "drag" not in p.name]
_HEELS = range(0, 181, 2)
_NUDGE = 0.5  # degrees: released exactly on a tipping point, the hull would balance there


def _analyse(given: dict[str, Any]) -> Stability | None:
    try:
        return stability({**PARAMS.defaults, **given}, _HEELS)
    except InputError:  # the physics refuses the same values, and says why
        return None


def draw_stability(ui: UiContext) -> None:
    assert ui.moment
    values, now, theme = ui.lab.values, ui.moment.now, ui.theme
    given = {name: values[name] for name in _MATTER} | {"bag_inflation": round(now["bag_fill"], 2)}
    result = ui.answer(_analyse, given)
    if result is None:
        widgets.paragraph("Working it out…", theme.dim)
        return
    safe = result.verdict.startswith("rights itself")
    imgui.push_font(ui.fonts.bold, LARGE)
    widgets.paragraph(f"It {result.verdict}", theme.text if safe else theme.warning, LARGE)
    imgui.pop_font()
    ui.mark(f"verdict:{result.verdict}")
    widgets.paragraph("Righting arm (m) against heel about x", theme.dim, SMALL)
    heels, arms = np.array([(row.heel, row.gz) for row in result.curve]).T
    up = padded(min(arms.min(), -0.12 * arms.max()), max(arms.max(), -0.12 * arms.min()))
    with chart("righting arm", 230, (-4, 184), up, "°", list(range(0, 181, 30))) as plot:
        if plot:
            plot.curve(np.array([0.0, 180]), np.zeros(2), theme.dim, 1.0)
            plot.curve(heels, arms, theme.curves[0], 2.2)
            _mark_equilibria(ui, plot, result)
            plot.rule(now["tilt"], theme.curves[1], 0.6)
            plot.dot(now["tilt"], float(np.interp(now["tilt"], heels, arms)), theme.curves[1], 5)
            _offer_release(ui, plot, result)
    ui.mark("righting arm")
    widgets.paragraph(
        "Filled marks are stable, and hollow ones tip. The orange dot is the present tilt. "
        "Click the curve to release the hull there.",
        theme.dim,
        SMALL,
    )
    widgets.readouts(ui, stability_lines(result))
    for note in result.notes:
        widgets.paragraph(note, theme.dim, SMALL)


def _mark_equilibria(ui: UiContext, plot: Chart, result: Stability) -> None:
    for heel, stable in result.equilibria:
        (x, y), label = plot.place(heel, 0), f"{heel:.0f}°"
        plot.dot(heel, 0, ui.theme.text, 5)
        if not stable:
            plot.dot(heel, 0, ui.theme.panel, 3.3)
        if 0 < heel < 180:  # on the side that the curve leaves free
            across = max(x - imgui.calc_text_size(label).x - 3, plot.left)
            plot.draw.add_text((across, y - 17 if stable else y + 5), packed(ui.theme.text), label)


def _offer_release(ui: UiContext, plot: Chart, result: Stability) -> None:
    if not (pointed := plot.pointed_at()):
        return
    row = min(result.curve, key=lambda row: abs(row.heel - pointed[0]))
    plot.rule(row.heel, ui.theme.dim)
    imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
    widgets.tooltip(f"{row.heel:.0f}°: righting arm {row.gz:+.3f} m, trim {round(row.trim, 1) + 0:.1f}°")
    if imgui.is_mouse_clicked(0):
        tipping = any(abs(heel - row.heel) < 0.1 and not stable for heel, stable in result.equilibria)
        tilt, still = row.heel + tipping * (_NUDGE if row.heel < 90 else -_NUDGE), (0.0, 0.0, 0.0)
        start = {"tilt": tilt, "trim": round(row.trim, 3) + 0.0, "height": round(row.height, 5)}
        ui.lab.set({**start, "velocity": still, "spin": still})
        ui.lab.play(True)
