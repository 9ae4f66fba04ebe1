"""A sweep as a report: its summary, each outcome's spread, and the outcomes against what drives them."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from kinelab.app.output.report.drawings import BLUE, GREY, RED, chart, simulated
from kinelab.app.output.report.parts import Block, Heading, Report, Shown, Table
from kinelab.app.output.sweep_plot import draw_panel
from kinelab.app.wording import odds as words
from kinelab.app.wording.labels import label_for, titled, with_unit
from kinelab.app.wording.outcomes import figure
from kinelab.physics import InputError
from kinelab.physics.analysis import sweeps
from kinelab.physics.analysis.drivers import LEAST_RUNS, mean_curve
from kinelab.physics.analysis.summary import Summary, is_seed

_MOST_OUTCOMES = 12  # that are drawn
_MOST_SHAPES = 100
_ROW = 1.8  # inches
_SAMPLED = (
    "The odds are only as good as the distributions that were given, and the inputs are drawn independently. "
    "An interval tells of the number of runs, and allows nothing for errors in the model."
)
_DRIVERS = (
    "An input’s share is of the variance that it accounts for alone, and is an estimate. An effect "
    "that shows "
    "only together with another input, or through a seed, is given to no one input."
)


def sweep_report(table: sweeps.Table, summary: Summary) -> Report:
    plan, others = table.plan, []
    for row in range(min(len(plan.settings), 50)):
        with contextlib.suppress(InputError):  # that run is counted as failed
            others.append(plan.trial.scenario_at(plan.setting(row)))
    scenario = plan.trial.scenario
    return Report(
        f"{'A sweep' if plan.random is None else 'The odds'}: "
        f"{scenario.title or label_for(summary['scene'])}",
        question_of(summary),
        [words.headline(summary), *summary_blocks(table, summary)],
        scenario,
        _example(table, summary),
        command=sweep_command(summary),
        warnings=words.warnings_of(summary),
        limits=odds_limits(summary),
        varied=summary["vary"],
        others=others,
    )


def question_of(summary: Summary) -> str:
    varied = ", ".join(f"{name} = {text}" for name, text in summary["vary"].items())
    return f"What does a run of {summary['duration']:g} s come to, with {varied}?"


def sweep_command(summary: Summary) -> list[str]:
    varied = [word for name, text in summary["vary"].items() for word in ("--vary", f"{name}={text}")]
    sampling = (
        [] if summary["seed"] is None else ["--random", str(summary["runs"]), "--seed", str(summary["seed"])]
    )
    return ["sweep", *varied, *sampling, "--duration", f"{summary['duration']:.12g}", "--summary"]


def odds_limits(summary: Summary) -> list[str]:
    ends = f"Each run ends at {summary['duration']:g} s, and its outcomes know nothing of what would follow."
    return [*[_SAMPLED] * (summary["seed"] is not None), _DRIVERS, ends]


def summary_blocks(table: sweeps.Table, summary: Summary) -> Iterator[Block]:
    yield f"{words.count_text(summary)} {words.interval_note(summary)}"
    yield from (Table(headings, rows) for headings, *rows in words.tables(summary))
    outcomes = list(summary["outcomes"].values())
    moving = [
        n for n, o in enumerate(outcomes) if o["runs"] and o["lowest"]["value"] != o["highest"]["value"]
    ]
    moving, plan = moving[:_MOST_OUTCOMES], table.plan
    if plan.random is not None and (spread := [n for n in moving if "percentiles" in outcomes[n]]):
        yield Heading("How the outcomes spread")
        caption = "The dashed lines are the 5th and 95th percentiles."
        yield from _panels(spread, partial(_histogram, table, outcomes), caption)
    if moving and plan.random is None and len(plan.axes) <= 2:
        yield Heading("The outcomes over the grid")
        yield from _panels(
            moving, lambda plot, n: draw_panel(plot, table, n, tuple(range(len(plan.axes)))), "", 2
        )
    elif moving:
        yield Heading("Each outcome against its strongest input")
        yield from _panels(
            moving, partial(_scatter, table, outcomes), "A dot is a run, and the line is their mean."
        )


def _panels(
    columns: list[int], draw: Callable[[Any, int], None], caption: str, across: int = 3
) -> Iterator[Block]:
    """A drawing a row, so that a page may break between them."""
    across = 2 if len(columns) in (1, 2, 4) else across

    def draw_row(row: list[int], sheet: Any) -> None:
        for plot, column in zip_longest(sheet.subplots(1, across), row):
            if column is None:
                plot.set_axis_off()
            else:
                draw(plot, column)
            for marks in (*plot.collections, *plot.lines[:1]):  # a million runs must not be a million shapes
                marks.set_rasterized(len(marks.get_xdata()) > _MOST_SHAPES if marks in plot.lines else True)

    for first in range(0, len(columns), across):
        is_last = first + across >= len(columns)
        yield chart(
            partial(draw_row, columns[first : first + across]),
            caption * is_last,
            _ROW if across == 3 else 2.3,
        )


def _histogram(table: sweeps.Table, outcomes: list[Summary], plot: Any, column: int) -> None:
    values, declared = table.outcomes[:, column], table.plan.trial.outcomes[column]
    values = values[np.isfinite(values)]
    room = 1e-9 * np.abs(values).max()  # so that values which differ by rounding alone can be binned
    bins = int(np.clip(len(values) ** 0.5, 5, 40))
    plot.hist(values, bins, range=(values.min() - room, values.max() + room), color=BLUE)
    for which in ("5", "95"):
        plot.axvline(outcomes[column]["percentiles"][which]["value"], color=RED, ls="--", lw=1)
    plot.set(xlabel=titled(declared.name, declared.unit), ylabel="Runs")


def _scatter(table: sweeps.Table, outcomes: list[Summary], plot: Any, column: int) -> None:
    plan = table.plan
    ranked = [plan.trial.names.index(driver["name"]) for driver in outcomes[column]["drivers"]]
    index = next((index for index in ranked if not is_seed(plan.axes[index])), ranked[0])
    draw_panel(plot, table, column, (index,))
    plot.lines[0].set(color=GREY, alpha=0.5, markeredgewidth=0)
    known = np.isfinite(table.outcomes[:, column])
    xs, ys = plan.settings[known, index], table.outcomes[known, column]
    if len(xs) >= LEAST_RUNS and np.ptp(xs) and plan.axes[index].numeric and not is_seed(plan.axes[index]):
        places, first = np.unique(xs, return_index=True)
        plot.plot(places, mean_curve(xs, ys).values[first].clip(ys.min(), ys.max()), color=BLUE)


def _example(table: sweeps.Table, summary: Summary) -> Shown:
    """The run with the highest load, or else the highest of the first outcome that varies."""
    plan, outcomes = table.plan, [item for item in summary["outcomes"].items() if item[1]["runs"]]
    if not outcomes:
        return simulated(plan.trial.scenario, summary["duration"], "The scenario with nothing varied")
    name, outcome = min(outcomes, key=lambda item: (not item[1].get("sd"), item[1]["unit"] != "g"))
    highest = outcome["highest"]
    setting = ", ".join(
        f"{param} = {figure(value, 12 if is_seed(axis) else 4) if axis.numeric else axis.param.text(value)}"
        for axis, (param, value) in zip(plan.axes, highest["params"].items(), strict=True)
    )
    value = with_unit(figure(highest["value"], 3), outcome["unit"])
    caption = f"The run with the highest {label_for(name).lower()}, {value} ({setting})"
    return simulated(plan.trial.scenario_at(plan.setting(highest["row"])), summary["duration"], caption)
