"""A response's curves for a paper, as SVG, PDF or PNG."""

import textwrap
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from kinelab.app.output.plot_file import STYLE, write_sheet
from kinelab.app.wording import response as words
from kinelab.app.wording.labels import titled
from kinelab.physics import Response
from kinelab.physics.analysis.response.linear import MOTIONS

_BLUE, _VERMILION = "#0072b2", "#d55e00"


def write_response_plot(result: Response, against: str, path: Path) -> None:
    shown = shown_motions(result)
    remarks = [words.why_flat(result, motion) for motion in MOTIONS if motion not in shown]
    remarks += [f"Shaded. {line}" for line in words.untrue_lines(result, against)]
    remarks += [words.run_text(result, run) for run in result.runs if run.doubt][:3]
    with matplotlib.rc_context(STYLE):
        sheet = Figure((6.5, 1.1 + 1.9 * len(shown) + 0.13 * len(remarks)), layout="constrained")
        draw_curves(result, against, sheet)
        if remarks:
            text = "\n".join(textwrap.fill(remark, 125) for remark in remarks)
            sheet.supxlabel(text, x=0.01, ha="left", fontsize=7, color="0.35")
        write_sheet(sheet, path)


def shown_motions(result: Response) -> list[str]:
    return [motion for motion in MOTIONS if not result.is_flat(motion)] or ["heave"]


def draw_curves(result: Response, against: str, sheet: Any) -> None:
    shown = shown_motions(result)
    panels = sheet.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
    for panel, motion in zip(panels, shown, strict=True):
        _draw(panel, result, motion, against)
    panels[0].set_title(words.headline(result), loc="left", fontsize=9)
    panels[-1].set_xlabel(titled(against, words.UNITS[against]))
    sheet.align_ylabels(panels)


def _draw(panel: Any, result: Response, motion: str, against: str) -> None:
    across, sizes = result.across(against), result.amplitudes[motion]
    order = across.argsort()
    panel.plot(across[order], sizes[order], color=_BLUE, lw=1.4, marker="." if len(sizes) < 30 else "")
    for first, last, _ in result.untrue_spans():
        panel.axvspan(
            across[first], across[min(last + 1, len(across) - 1)], color=_VERMILION, alpha=0.12, lw=0
        )
    for sure, label in ((True, "Real runs"), (False, "Runs that were not steady")):
        if runs := [run for run in result.runs if sure != bool(run.doubt)]:
            places = [result.place(run.frequency, against) for run in runs]
            found = [getattr(run, motion) for run in runs]
            panel.plot(places, found, "o" if sure else "x", ms=4, mfc="none", color=_VERMILION, label=label)
    top = 1.2 * panel.dataLim.y1
    if result.without_drag and motion in words.lowered_by_drag(result):
        free = result.without_drag[motion]
        panel.plot(across[order], free[order], "--", color=_BLUE, lw=0.8, label="Without drag")
        top = min(max(top, 1.05 * free.max()), 2 * top)
    if natural := result.modes[motion].frequency:
        label = f"Natural: {words.mode_text(result, motion, against)}"
        panel.axvline(result.place(natural, against), color="0.45", lw=0.8, ls=":", label=label)
    panel.set(ylabel=titled(motion, result.units[motion]), ylim=(0, top or 1), xlim=(0, 1.02 * across.max()))
    panel.spines["right"].set_visible(False)
    panel.grid(color="0.9", linewidth=0.5)
    if panel.get_legend_handles_labels()[0]:
        panel.legend()
