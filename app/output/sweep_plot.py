"""A sweep's table as a picture: a curve, heat map or scatter for each outcome."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from kinelab.app.output.plot_file import write_sheet
from kinelab.app.wording.labels import label_for, titled
from kinelab.physics.analysis.sweep_axes import Axis
from kinelab.physics.analysis.sweeps import Table
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array

_PANEL = (4.8, 3.8)  # inches
_MOST_TICKS = 8
_BLUE = "#0072b2"


def write_plot(table: Table, path: Path) -> None:
    """Past two parameters, each outcome is set against each of them in turn."""
    plan = table.plan
    outcomes, axes = plan.trial.outcomes, plan.axes
    shown: list[tuple[int, ...]] = [(0, 1)] if len(axes) == 2 else [(index,) for index in range(len(axes))]
    panels = [(column, across) for across in shown for column in range(len(outcomes))]
    columns = min(len(outcomes), 3) if len(shown) == 1 else len(outcomes)
    rows = -(-len(panels) // columns)
    figure = Figure((_PANEL[0] * columns, _PANEL[1] * rows), layout="constrained")
    seconds = plan.trial.ticks / TICKS_PER_SECOND
    figure.suptitle(
        f"{label_for(plan.trial.scenario.definition.name)}: {table.finished:,} runs of {seconds:g} s"
    )
    for number, (column, across) in enumerate(panels, start=1):
        draw_panel(figure.add_subplot(rows, columns, number), table, column, across)
    write_sheet(figure, path, 110)


def draw_panel(plot: Any, table: Table, column: int, across: tuple[int, ...]) -> None:
    """An outcome over one axis, or over both of two."""
    plan = table.plan
    outcomes, axes = plan.trial.outcomes, plan.axes
    values, title = table.outcomes[:, column], titled(outcomes[column].name, outcomes[column].unit)
    if len(across) == 2:
        plot.set_title(title)
        plot.figure.colorbar(_field(plot, table, values))
    else:
        axis, places = axes[across[0]], plan.settings[:, across[0]]
        joined = len(axes) == 1 and plan.random is None and axis.numeric
        order, size = np.argsort(places, kind="stable"), 9 if axis.values else 4
        plot.plot(places[order], values[order], ".-" if joined else ".", color=_BLUE, markersize=size)
        plot.set_ylabel(title)
        plot.grid(alpha=0.3)
    for side, axis in zip("xy", (axes[index] for index in across), strict=False):
        label, scale = titled(axis.name, axis.param.unit), "log" if axis.log else "linear"
        plot.set(**{f"{side}label": label, f"{side}scale": scale})
        if axis.values and (len(across) == 2 or not axis.numeric):
            _name_ticks(plot, side, axis)


def _name_ticks(plot: Any, side: str, axis: Axis) -> None:
    step, places = -(-axis.points // _MOST_TICKS), sorted(axis.grid)
    labels = [f"{place:g}" if axis.numeric else axis.param.text(axis.value_at(place)) for place in places]
    getattr(plot, f"set_{side}ticks")(range(0, axis.points, step), labels[::step])
    plot.set(**{f"{side}lim": (-0.5, axis.points - 0.5)})


def _spaced(axis: Axis, places: Array) -> Array:
    """On a map, listed values get cells of one size, in rising order."""
    return np.searchsorted(sorted(axis.grid), places) if axis.values else places


def _field(plot: Any, table: Table, values: Array) -> Any:
    across, up = table.plan.axes
    plot.set_facecolor("#d9dee6")  # shows where a run failed
    if table.plan.random is None and min(len(set(across.grid)), len(set(up.grid))) > 1:
        xs, ys = (_spaced(axis, np.array(axis.grid)) for axis in (across, up))
        cells = values.reshape(across.points, up.points)[np.ix_(xs.argsort(), ys.argsort())]
        return plot.pcolormesh(np.sort(xs), np.sort(ys), np.ma.masked_invalid(cells.T), shading="nearest")
    places = map(_spaced, table.plan.axes, table.plan.settings.T)
    return plot.scatter(*places, c=values, s=float(np.clip(20_000 / len(values), 2, 60)))
