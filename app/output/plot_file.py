"""Plots for a paper, as SVG, PDF or PNG: white, a page's text wide, with every axis and curve named."""

import io
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure as Sheet
from matplotlib.lines import Line2D
from PIL import Image

from kinelab.app.plotting.figures import ON_LIGHT, Axis, Curve, Figure, figure_of
from kinelab.app.plotting.sources import Comparison, Source
from kinelab.physics import InputError, Scenario
from kinelab.physics.formats.files import replacing
from kinelab.physics.formats.picture_file import write_picture
from kinelab.physics.study import Overlay, Plot, Span

SUFFIXES = (".svg", ".png", ".pdf")
_WIDTH = 6.5  # inches
_DOTS = 300  # to the inch
_BUCKETS = 4000
_MOST_MARKERS = 300  # more samples are drawn as a line
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
STYLE = {
    "font.size": 9,
    "svg.fonttype": "none",  # text stays text, for an editor
    "svg.hashsalt": "kinelab",  # the same plot gives the same file
    "pdf.fonttype": 42,  # journals refuse Type 3
    "text.parse_math": False,  # a name may hold a dollar sign
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
}


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: plots are SVG, PNG or PDF files; end the name with one of those")


def write_sheet(sheet: Any, path: Path, dots_per_inch: int = _DOTS) -> None:
    """A matplotlib figure, in the format that its name ends with."""
    check_plot_path(path)
    kind = path.suffix.lower()[1:]
    with matplotlib.rc_context(STYLE), replacing(path) as scratch:
        sheet.savefig(scratch, format=kind, dpi=dots_per_inch, metadata=_UNDATED.get(kind))


def write_plots(
    plots: Sequence[Plot],
    comparison: Comparison,
    span: Span,
    scenario: Scenario,
    path: Path,
    report: Callable[[float], None] = lambda share: None,
) -> None:
    """A PNG also carries the scenario, as a screenshot does. If `report` raises, nothing is written."""
    check_plot_path(path)
    if not plots:
        raise InputError("there are no plots to draw; add one first")
    kind = path.suffix.lower()[1:]
    drawn = drawn_plots(plots, comparison, span, kind)
    report(0.9)
    if kind == "png":
        write_picture(Image.open(io.BytesIO(drawn)).convert("RGB"), scenario, path, dots_per_inch=_DOTS)
    else:
        with replacing(path) as scratch:
            scratch.write_bytes(drawn)


def drawn_plots(plots: Sequence[Plot], comparison: Comparison, span: Span, kind: str) -> bytes:
    comparison = replace(comparison, sources=[s for s in comparison.sources if s.role != "before"])
    band = comparison.band if comparison.band and not comparison.band.stale else None
    comparison = replace(comparison, band=band)
    figures = [figure_of(plot, comparison, span, ON_LIGHT, _BUCKETS) for plot in plots]
    drawn = io.BytesIO()
    with matplotlib.rc_context(STYLE):
        sheet = _sheet(figures)
        if band and any(figure.shades for figure in figures):
            sheet.axes[0].set_title(
                f"Shaded: 5% to 95% of {band.runs} runs", loc="left", fontsize=7, color="0.35"
            )
        sheet.savefig(drawn, format=kind, dpi=_DOTS, metadata=_UNDATED.get(kind))
    return drawn.getvalue()


def _sheet(figures: list[Figure]) -> Any:
    sheet = Sheet((_WIDTH, 3.8 if len(figures) == 1 else 0.7 + 2.0 * len(figures)), layout="constrained")
    panels = sheet.subplots(len(figures), squeeze=False)[:, 0]
    for figure, below, panel in zip(figures, [*figures[1:], None], panels, strict=True):
        _panel(panel, figure)
        if below and below.plot.kind == figure.plot.kind == "time":
            panel.set_xlabel("")
            panel.tick_params(labelbottom=False)
    sheet.align_ylabels(panels)
    runs = {id(curve.of): curve for figure in reversed(figures) for curve in figure.curves}.values()
    simulated = [curve for curve in runs if isinstance(curve.of, Source)]
    if len(runs) > 1:
        # The pins in their order, then the present run, then what was measured.
        ordered = [*simulated[-2::-1], *simulated[-1:], *(c for c in runs if isinstance(c.of, Overlay))]
        names = [curve.of.name for curve in ordered]
        names[0] = names[0] if len(simulated) > 1 else "Simulated"
        handles = [_handle(replace(curve, pattern=())) for curve in ordered]
        if len(simulated) == 1:
            handles[0].set_color(ON_LIGHT.channels[0])
        columns = max(min(len(names), 95 // (max(map(len, names)) + 7)), 1)
        sheet.legend(handles, names, loc="outside upper center", ncols=columns)
    credits = dict.fromkeys(c.of.credit for c in runs if isinstance(c.of, Overlay) and c.of.credit)
    if credits:
        text = textwrap.fill(f"Data: {'; '.join(credits)}", 120)
        sheet.supxlabel(text, x=0.99, ha="right", fontsize=7, color="0.35")
    return sheet


def _panel(panel: Any, figure: Figure) -> None:
    sides = {unit: panel.twinx() if index else panel for index, unit in enumerate(figure.up)}
    for index, (unit, side) in enumerate(sides.items()):
        axis = figure.up[unit]
        several = sum(channel.unit == unit for channel in figure.channels) > 1
        title = _shared_words(figure, unit) if several else axis.title
        title = f"{title}, amplitude" if figure.plot.kind == "spectrum" else title
        side.set_ylabel(textwrap.fill(_label(axis._replace(title=title)), 26))
        side.set_ylim(axis.limits)
        side.spines["right"].set_visible(index > 0)
        side.spines["right"].set_position(("outward", 66 * max(index - 1, 0)))
    panel.set(xlabel=_label(figure.across), xlim=figure.across.limits)
    panel.grid(color="0.9", linewidth=0.5)
    for low, high in figure.shades:
        sides[low.channel.unit].fill_between(low.xs, low.ys, high.ys, color=low.colour, alpha=0.2, lw=0)
    for curve in figure.curves:
        sides[curve.channel.unit].plot(curve.xs, curve.ys, **_look(curve))
    own = list(filter(None, map(figure.own, figure.channels)))
    if len(own) > 1:
        by_pattern = any(curve.pattern for curve in own)
        handles = [_handle(replace(c, colour=(0.2, 0.2, 0.2, 1.0)) if by_pattern else c) for c in own]
        titles, place = (
            [curve.channel.title for curve in own],
            {"loc": "lower right", "bbox_to_anchor": (1, 1)},
        )
        panel.legend(
            handles,
            titles,
            ncols=len(own) if len("".join(titles)) < 45 else 2,
            borderaxespad=0,
            handlelength=3,
            **place,
        )


def _shared_words(figure: Figure, unit: str) -> str:
    """For an axis of several channels, whose legend names each: "Depth", or else all their titles."""
    titles = [channel.title for channel in figure.channels if channel.unit == unit]
    for end in (0, -1):
        words = {title.replace(",", "").split()[end].lower() for title in titles}
        if len(words) == 1 and words <= {"depth", "load", "velocity", "position", "steering", "force"}:
            return words.pop().capitalize()
    return ", ".join(titles)


def _label(axis: Axis) -> str:
    return f"{axis.title} ({axis.unit})" if axis.unit else axis.title


def _look(curve: Curve) -> dict[str, Any]:
    """A forecast is as exact as the rest of its run, so paper makes no difference between them."""
    if curve.look != "measured":
        return {"color": curve.colour, "lw": 1.3, "ls": (0, curve.pattern) if curve.pattern else "-"}
    if len(curve.xs) > _MOST_MARKERS:
        return {"color": curve.colour, "lw": 0.6, "zorder": 1.9}
    return {"color": curve.colour, "ls": "", "marker": "o", "ms": 3.2, "mfc": "none", "mew": 0.7}


def _handle(curve: Curve) -> Any:
    return Line2D([], [], **_look(curve))
