"""A hull's righting arms for a paper, as SVG, PDF or PNG."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from kinelab.app.output.plot_file import STYLE, write_sheet
from kinelab.app.output.report import BLUE, GREY
from kinelab.app.wording import hydro as words
from kinelab.physics.analysis.flotation import Stability


def write_arms_plot(result: Stability, path: Path) -> None:
    with matplotlib.rc_context(STYLE):
        sheet = Figure((6.5, 3.4), layout="constrained")
        draw_arms(result, sheet)
        write_sheet(sheet, path)


def draw_arms(result: Stability, figure: Any) -> None:
    plot = figure.subplots()
    plot.axhline(0, color=GREY, lw=0.8)
    sides = [(result.curve, result.side, "-"), (result.other_curve, words.other_side(result), "--")]
    for curve, side, pattern in sides if result.worse_side else sides[:1]:
        heels, arms = [row.heel for row in curve], [row.gz for row in curve]
        plot.plot(heels, arms, pattern, color=BLUE, marker="." * (len(curve) < 20), label=f"To {side}")
    first, last = result.curve[0].heel, result.curve[-1].heel
    for stable, label in ((True, "Stable"), (False, "Tipping")):
        if heels := [heel for heel, kind in result.equilibria if kind == stable and first <= heel <= last]:
            fill = "black" if stable else "white"
            plot.plot(heels, [0] * len(heels), "o", color="black", mfc=fill, ms=5, label=label)
    if result.flooding_angle is not None and first <= result.flooding_angle <= last:
        plot.axvline(result.flooding_angle, color=GREY, ls=":", label="Water gets in")
    plot.set(xlabel="Heel (°)", ylabel="Righting arm, GZ (m)")
    figure.legend(loc="outside upper center", ncols=5)
