"""Finds heave, pitch and roll against frequency: a vehicle's on a sine road, or a hull's in regular waves."""

import json
import math
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from kinelab.app.commands import flags, gear, mesh_options, options, reporting
from kinelab.app.wording import response as words
from kinelab.physics import InputError, Response
from kinelab.physics.analysis.response import curves
from kinelab.physics.analysis.response.steady import steady_run
from kinelab.physics.formats.csv_file import write_csv

_KEYWORDS = ("mass", "gravity", "table", "fuel", *mesh_options.KEYWORDS)
_LISTS = {"frequencies": "frequency", "speeds": "speed", "periods": "period"}


def add_arguments(parser: ArgumentParser) -> None:
    help = "a scene, a preset or a saved run; a vehicle's file; a mesh; or box, cylinder, sphere or boat"
    parser.add_argument("source", metavar="SOURCE", help=help)
    points = parser.add_mutually_exclusive_group()
    for name, against in _LISTS.items():
        help = f"in {words.UNITS[against]}, or a list such as 1,1.5,2 (round the natural ones)"
        points.add_argument(f"--{name}", metavar="FROM:TO:STEP", help=help)
    parser.add_argument("--runs", action="store_true", help="also simulate each row until it is steady")
    flags.add_csv(parser, "the curves, with their phases")
    flags.add_plot(parser, "the curves")
    flags.add_json(parser)
    reporting.add_argument(parser)
    options.add_set(parser)
    flags.add_weight(parser, "the source's, or for a mesh half that of the water it can displace")
    gear.add_file_arguments(parser.add_argument_group("a vehicle's file"))
    mesh_options.add_arguments(parser.add_argument_group("a hull"))


def execute(arguments: Namespace) -> None:
    given = options.keywords(arguments, "response", ("table", "define"))
    given |= {name: getattr(arguments, name) for name in _KEYWORDS if getattr(arguments, name) is not None}
    given |= {"define": dict(options.pairs("--define", arguments.define))} if arguments.define else {}
    lists = {
        name: options.figures(f"--{name}", text, curves.MOST_POINTS)
        for name in _LISTS
        if (text := getattr(arguments, name)) is not None
    }
    with options.reading_for(arguments.csv, arguments.plot, arguments.report):
        scenario = curves.shaken(arguments.source, given)
    linear = curves.linear_of(scenario.scene, scenario.values, given)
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
    if arguments.report:
        from kinelab.app.commands.response_report import report_of

        asked = [*(f"--{name}={getattr(arguments, name)}" for name in lists), *["--runs"] * arguments.runs]
        asked += [f"--set=wave_height={linear.height!r}"] * ("wave_height" in given)
        reporting.write(report_of(scenario, linear, curve, table, against, asked), arguments.report)
    if arguments.json:
        print(json.dumps(_as_json(replace(saved, notes=table.notes))))
        return
    print(words.headline(curve))
    options.print_table(words.summary_rows(curve, against), "  ")
    print(*words.remarks(curve, against), sep="\n")
    if not arguments.csv:
        print()
        options.print_table(words.table_rows(table), "  ")


def _as_json(result: Response) -> dict[str, Any]:
    columns = {
        name: [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in cells]
        for name, cells in words.columns_of(result).items()
    }
    modes = {name: mode._asdict() for name, mode in result.modes.items()}
    facts = {"kind": result.kind, "height": result.height, "units": result.units, "modes": modes}
    return facts | columns | {"warnings": result.notes}
