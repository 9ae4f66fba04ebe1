"""Finds every attitude that a hull rests at, its righting arms with free trim, and a designer's figures."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from kinelab.app.commands import flags, mesh_options, options, reporting
from kinelab.app.wording.hydro import (
    CRITERION_HEADINGS,
    REST_HEADINGS,
    balance_lines,
    criteria_summary,
    criterion_cells,
    design_lines,
    headline,
    other_side,
    rest_cells,
    stability_lines,
)
from kinelab.physics import InputError
from kinelab.physics.analysis.criteria import CAUTION
from kinelab.physics.analysis.flotation import Stability
from kinelab.physics.analysis.heeling import MOST_ANGLES, Balance
from kinelab.physics.analysis.hulls import loaded_hull, noted_stability
from kinelab.physics.formats.csv_file import write_csv

_KEYWORDS = ("mass", "gravity", "lcg", "tcg", "vcg", "condition", "side", *mesh_options.KEYWORDS)
_WEIGHT, _OPENING = "NAME=KG@X,Y,Z", "NAME=X,Y,Z"


def add_arguments(parser: ArgumentParser) -> None:
    help = "a mesh file; box, cylinder, sphere or boat; or a scenario (the crew module)"
    parser.add_argument("mesh", metavar="MESH", nargs="?", help=help)
    flags.add_weight(parser, "the source's, or for a mesh half that of the water it can displace")
    mesh_options.add_arguments(parser)
    help = "of heel, in degrees, or a list such as 0,10,30 (0:180:5)"
    parser.add_argument("--angles", metavar="FROM:TO:STEP", default="0:180:5", help=help)
    flags.add_csv(parser, "the righting arms")
    flags.add_plot(parser, "the righting arms")
    flags.add_json(parser)
    reporting.add_argument(parser)
    parser.add_argument("--side", metavar="port|starboard", help="that the angles count toward (the worse)")
    options.add_set(parser)
    design = parser.add_argument_group(
        "loading", "Places are in metres forward of the stern, to port of the centreline and above the keel."
    )
    for flag, place in (("--lcg", "forward of the stern"), ("--tcg", "to port"), ("--vcg", "above the keel")):
        design.add_argument(flag, metavar="M", help=f"the CG, {place}")
    help = "one of the weights that make up the mass and the CG (may be repeated)"
    design.add_argument("--weight", action="append", metavar=_WEIGHT, help=help)
    design.add_argument("--condition", metavar="NAME", help="a loading condition that the scenario keeps")
    help = "a place where water would get in (may be repeated, and replaces the scenario's)"
    design.add_argument("--opening", action="append", metavar=_OPENING, help=help)
    help = "print the general criteria of the IMO's 2008 Intact Stability Code"
    design.add_argument("--criteria", action="store_true", help=help)


def execute(arguments: Namespace) -> None:
    given = options.keywords(arguments, "hydro", ("hull", "angles"))
    given |= {name: getattr(arguments, name) for name in _KEYWORDS if getattr(arguments, name) is not None}
    if arguments.weight:
        given["weights"] = [_named("--weight", word, _WEIGHT) for word in arguments.weight]
    if arguments.opening:
        given["openings"] = [_named("--opening", word, _OPENING) for word in arguments.opening]
    angles, side = options.figures("--angles", arguments.angles, MOST_ANGLES), given.pop("side", None)
    with options.reading_for(arguments.csv, arguments.plot, arguments.report):
        scenario = loaded_hull(arguments.mesh, given)
    result = noted_stability(scenario, angles, side)
    for note in result.notes:
        options.warn(note)
    if arguments.csv:
        write_csv(arguments.csv, Balance._fields, result.curve)
    if arguments.plot:
        from kinelab.app.output.arms_plot import write_arms_plot

        write_arms_plot(result, arguments.plot)
    if arguments.report:
        from kinelab.app.commands.hydro_report import report_of

        asked = [
            f"--angles={arguments.angles}",
            f"--side={result.side}",
            *["--criteria"] * arguments.criteria,
        ]
        reporting.write(report_of(scenario, result, arguments.criteria, asked), arguments.report)
    if arguments.json:
        print(json.dumps({name: _plain(value) for name, value in vars(result).items()}))
        return
    _describe(result, arguments.criteria)
    if not arguments.csv:
        _print_curve(result)


def _named(flag: str, word: str, form: str) -> tuple[str, ...]:
    """NAME=X,Y,Z or NAME=KG@X,Y,Z, in its parts."""
    name, equals, value = word.rpartition("=")
    parts = value.split("@")
    if not equals or len(parts) != 1 + form.count("@"):
        raise InputError(f"{flag} {word}: write it as {form}")
    return name, *parts


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return value._asdict()
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def _describe(result: Stability, with_criteria: bool) -> None:
    print(headline(result))
    rows = [(line.label, str(line.value)) for line in (*stability_lines(result), *design_lines(result))]
    options.print_table([*rows, *balance_lines(result)], "  ")
    if len(result.rests) > 1:
        print()
        options.print_table([REST_HEADINGS, *map(rest_cells, result.rests)], "  ")
    if with_criteria:
        print(f"\n{criteria_summary(result)}")
        if result.criteria:
            options.print_table([CRITERION_HEADINGS, *map(criterion_cells, result.criteria)], "  ")
        print(CAUTION)


def _print_curve(result: Stability) -> None:
    def cells(row: Balance) -> tuple[str, str]:
        return f"{round(row.gz, 4) + 0:9.4f}", f"{round(row.trim, 2) + 0:7.2f}"

    curves = [result.curve, result.other_curve] if result.worse_side else [result.curve]
    table = [("heel °", *("     GZ m", " trim °") * len(curves))]
    if result.worse_side:
        table.insert(0, ("", f"{result.side:>9}", "", f"{other_side(result):>9}", ""))
    for rows in zip(*curves, strict=True):
        table.append((f"{rows[0].heel:6g}", *(cell for row in rows for cell in cells(row))))
    print()
    options.print_table(table, "  ")
