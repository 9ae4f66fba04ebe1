"""Finds heave, pitch and roll against frequency: a vehicle's on a sine road, or a hull's in regular waves."""

import json
import math
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from kinelab.app.commands import options
from kinelab.app.wording import response as words
from kinelab.physics import InputError, Response
from kinelab.physics.analysis.response import curves
from kinelab.physics.analysis.response.linear import MOTIONS
from kinelab.physics.analysis.response.steady import steady_run
from kinelab.physics.formats.csv_file import write_csv

_LISTS = {"frequencies": "frequency", "speeds": "speed", "periods": "period"}


def add_arguments(parser: ArgumentParser) -> None:
    help = "a scene, a preset or a saved run; a vehicle's file; a mesh; or box, cylinder, sphere or boat"
    parser.add_argument("source", metavar="SOURCE", help=help)
    points = parser.add_mutually_exclusive_group()
    for name, against in _LISTS.items():
        help = f"in {words.UNITS[against]}, or a list such as 1,1.5,2 (round the natural ones)"
        points.add_argument(f"--{name}", metavar="FROM:TO:STEP", help=help)
    parser.add_argument("--runs", action="store_true", help="also simulate each row until it is steady")
    parser.add_argument("--mass", metavar="KG", help="in place of the source's")
    parser.add_argument("--csv", metavar="PATH", type=Path, help="save the curves, with their phases")
    parser.add_argument("--plot", metavar="X.svg|X.png|X.pdf", type=Path, help="save a picture of the curves")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options.add_set(parser)


def execute(arguments: Namespace) -> None:
    if arguments.plot:
        from kinelab.app.output.plot_file import check_plot_path

        check_plot_path(arguments.plot)
    given = options.keywords(arguments) | ({} if arguments.mass is None else {"mass": arguments.mass})
    lists = {
        name: options.figures(f"--{name}", text, curves.MOST_POINTS)
        for name in _LISTS
        if (text := getattr(arguments, name)) is not None
    }
    with options.reading_for(arguments.csv, arguments.plot):
        scenario = curves.shaken(arguments.source, given)
    linear = curves.linear_of(scenario.scene, scenario.values)
    chosen = curves.chosen_frequencies(linear, *map(lists.get, _LISTS))
    against = _LISTS[next(iter(lists))] if lists else words.AXES[linear.kind][0]
    if against not in words.AXES[linear.kind]:
        raise InputError("a road has speeds and frequencies, not periods; give --speeds or --frequencies")
    rows = curves.spaced_frequencies(linear) if chosen is None else chosen
    runs, progress = [], options.Progress("simulating")
    for frequency in rows.tolist() * arguments.runs:
        runs.append(steady_run(linear, frequency))
        progress.show(len(runs) / len(rows))
    table = replace(
        curves.response_of(linear, rows), runs=tuple(runs), notes=(*scenario.notes, *linear.notes)
    )
    curve = table
    if chosen is None:
        curve = replace(curves.response_of(linear, curves.curve_frequencies(linear)), runs=table.runs)
    for note in table.notes:
        options.warn(note)
    saved = table if runs else curve
    if arguments.csv:
        columns = words.columns_of(saved)
        write_csv(arguments.csv, list(columns), zip(*columns.values(), strict=True))
    if arguments.plot:
        from kinelab.app.output.response_plot import write_response_plot

        write_response_plot(curve, against, arguments.plot)
    if arguments.json:
        print(json.dumps(_as_json(replace(saved, notes=table.notes))))
        return
    _describe(curve, against)
    if not arguments.csv:
        _print_rows(table)


def _as_json(result: Response) -> dict[str, Any]:
    columns = {
        name: [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in cells]
        for name, cells in words.columns_of(result).items()
    }
    modes = {name: mode._asdict() for name, mode in result.modes.items()}
    facts = {"kind": result.kind, "height": result.height, "units": result.units, "modes": modes}
    return facts | columns | {"warnings": result.notes}


def _describe(result: Response, against: str) -> None:
    print(words.headline(result))
    rows = [("", "natural", "highest", "")]
    for motion, sizes in result.amplitudes.items():
        where = words.both_places(result, float(result.frequency[sizes.argmax()]))
        peak = "none" if result.is_flat(motion) else f"{sizes.max():.3g} {result.units[motion]} at {where}"
        doubt = "untrue" if result.untrue[sizes.argmax()] and not result.is_flat(motion) else ""
        rows.append((motion.capitalize(), words.mode_text(result, motion, against), peak, doubt))
    options.print_table(rows, "  ")
    flat = [words.why_flat(result, motion) for motion in MOTIONS if result.is_flat(motion)]
    for line in filter(None, (*flat, words.drag_text(result), *words.untrue_lines(result, against))):
        print(line)


def _print_rows(result: Response) -> None:
    axes, simulated = words.AXES[result.kind], ["run"] * bool(result.runs)
    headings = [f"{against} {words.UNITS[against]}" for against in axes]
    for motion in MOTIONS:
        headings += [f"{motion} {result.units[motion]}", *simulated]
    table = [[*headings, ""]]
    for row, reason in enumerate(result.untrue):
        runs = result.runs[row : row + 1]
        cells = [f"{result.across(against)[row]:.4g}" for against in axes]
        for motion, sizes in result.amplitudes.items():
            cells += [f"{size:.3f}" for size in (sizes[row], *(getattr(run, motion) for run in runs))]
        remarks = [f"untrue: {reason}"] * bool(reason) + [f"run: {run.doubt}" for run in runs if run.doubt]
        table.append([*cells, "; ".join(remarks)])
    print()
    options.print_table(table, "  ")
