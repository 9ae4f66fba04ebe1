"""The righting arm against heel: the worse side, the other, and any pinned run's."""

from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui

from kinelab.app.ui import widgets
from kinelab.app.ui.charts import Chart, chart, padded
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.ui.workbenches.basin_chart import UP, release
from kinelab.app.views.shapes import Colour
from kinelab.app.wording.hydro import other_side
from kinelab.physics.analysis.buoyancy_surface import heel_and_trim
from kinelab.physics.analysis.flotation import Stability
from kinelab.physics.analysis.heeling import SIDES, Balance, sound_rows
from kinelab.physics.core.compiler import Array

_NUDGE = 0.5  # degrees: released exactly on a tipping point, the hull would balance there
_ON_THE_CURVE = 10.0  # degrees of trim


def _sides(result: Stability) -> dict[str, Sequence[Balance]]:
    other = {other_side(result): result.other_curve} if result.worse_side else {}
    return {result.side: result.curve, **other}


def _columns(curve: Sequence[Balance]) -> Array:
    """Heels and arms, for as long as the hull goes over its side."""
    heels, arms, trims, _ = np.array(curve).T
    return np.array([heels, arms])[:, : sound_rows(trims)]


def draw_arms(ui: UiContext, result: Stability, is_round: bool, pinned: Stability | None) -> None:
    theme, curves = ui.theme, [_columns(curve) for curve in _sides(result).values()]
    kept = [_columns(pinned.curve)] if pinned else []
    whole = np.array(result.curve).T[:2]
    arms = np.concatenate([arms for _, arms in (whole, *curves, *kept)])
    up = padded(min(arms.min(), -0.2 * arms.max()), max(arms.max(), -0.2 * arms.min()))
    with chart("righting arm", 160, (-4, 184), up, "°", list(range(0, 181, 30))) as plot:
        if plot:
            plot.curve(np.array([0.0, 180]), np.zeros(2), theme.dim, 1.0)
            _draw_unsound(ui, plot, whole, len(curves[0][0]))
            for heels, arms in kept:
                plot.curve(heels, arms, theme.pinned, 1.6)
            for heels, arms in curves[1:]:
                plot.dashes(heels, arms, theme.curves[0])
            plot.curve(curves[0][0], curves[0][1], theme.curves[0], 2.2)
            if result.flooding_angle is not None:
                _mark_heel(plot, result.flooding_angle, _floods(result), plot.height - 14, theme.warning)
            _mark_equilibria(ui, plot, result)
            _mark_the_present(ui, plot, result, is_round)
            _offer_release(ui, plot, result)
    ui.mark("righting arm")


def _draw_unsound(ui: UiContext, plot: Chart, whole: Array, sound: int) -> None:
    """Faintly, the part of the curve on which the hull has gone over an end."""
    if sound < whole.shape[1]:
        heels, arms = whole[:, max(sound - 1, 0) :]
        plot.curve(heels, arms, (*ui.theme.dim[:3], 0.45), 1.2)
        _mark_heel(plot, heels[0], "over an end", 0, ui.theme.dim)


def _floods(result: Stability) -> str:
    """With the side, where it is not the one that the curve leads with."""
    sides = {side for _, heel, side in result.openings if heel == result.flooding_angle}
    return f"floods to {other_side(result)}" if result.worse_side and result.side not in sides else "floods"


def _mark_heel(plot: Chart, heel: float, label: str, down: float, tint: Colour) -> None:
    plot.rule(heel, tint)
    x = min(plot.place(heel, 0)[0] + 4, plot.left + plot.width - imgui.calc_text_size(label).x)
    plot.draw.add_text((x, plot.top + down), packed(tint), label)


def _mark_equilibria(ui: UiContext, plot: Chart, result: Stability) -> None:
    free = {True: 0.0, False: 0.0}  # where the labels above and below the axis have got to
    for heel, stable in result.equilibria:
        (x, y), label = plot.place(heel, 0), f"{heel:.0f}°"
        plot.dot(heel, 0, ui.theme.text, 5)
        if not stable:
            plot.dot(heel, 0, ui.theme.panel, 3.3)
        across = max(x - imgui.calc_text_size(label).x - 3, plot.left)
        if 0 < heel < 180 and across >= free[stable]:  # on the side that the curve leaves free
            plot.draw.add_text((across, y - 17 if stable else y + 5), packed(ui.theme.text), label)
            free[stable] = x


def _mark_the_present(ui: UiContext, plot: Chart, result: Stability, is_round: bool) -> None:
    assert ui.moment
    heel, trim = (ui.moment.now["tilt"], 0.0) if is_round else map(float, heel_and_trim(ui.moment.point(UP)))
    heels, arms, trims, _ = np.array(_sides(result).get("port" if heel < 0 else "starboard", result.curve)).T
    if abs(trim - np.interp(abs(heel), heels, trims)) < _ON_THE_CURVE:
        plot.dot(abs(heel), float(np.interp(abs(heel), heels, arms)), ui.theme.curves[1], 4.5)


def _offer_release(ui: UiContext, plot: Chart, result: Stability) -> None:
    if not (pointed := plot.pointed_at()):
        return
    rows = {
        side: min(rows, key=lambda row: abs(row.heel - pointed[0])) for side, rows in _sides(result).items()
    }
    side, row = min(rows.items(), key=lambda each: abs(each[1].gz - pointed[1]))
    plot.rule(row.heel, ui.theme.dim)
    imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
    to = f" to {side}" if result.worse_side else ""
    widgets.tooltip(f"{row.heel:.0f}°{to}: righting arm {row.gz:+.3f} m, trim {round(row.trim, 1) + 0:.1f}°")
    if imgui.is_mouse_clicked(0):
        points = result.equilibria if side == result.side else result.other_equilibria
        tipping = any(abs(heel - row.heel) < 0.1 and not stable for heel, stable in points)
        heel = row.heel + tipping * (_NUDGE if row.heel < 90 else -_NUDGE)
        release(ui, SIDES[side] * heel, row.trim, row.height)
