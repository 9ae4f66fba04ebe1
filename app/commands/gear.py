"""Shows how a vehicle rests on its touchdown points, tunes them, and exports them for Orbiter."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from kinelab.app.commands import gear_writing, options
from kinelab.app.wording.gear import rest_lines
from kinelab.physics import InputError, export_table, gear_report, tune
from kinelab.physics.analysis.gear import GearReport
from kinelab.physics.analysis.tuning import USUAL_RATIO
from kinelab.physics.analysis.vehicles import open_with_file
from kinelab.physics.formats.orbiter.export import LANGUAGES
from kinelab.physics.formats.orbiter.frame import to_orbiter
from kinelab.physics.formats.scenario_file import scenario_text

_FIGURES = ("mass", "gravity", "height", "pitch", "roll", "clearance", "tip_slope", "unstable_acceleration")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a Lua, C++ or .cfg file, or a touchdown scenario or preset"
    )
    parser.add_argument("--table", metavar="NAME", help="which table, where the file holds several")
    parser.add_argument("--mass", metavar="KG", help="in place of the file's")
    parser.add_argument("--gravity", metavar="G", help="in m/s² (9.81)")
    help = "the value of a name that the file does not define (may be repeated)"
    parser.add_argument("--define", action="append", default=[], metavar="NAME=VALUE", help=help)
    parser.add_argument(
        "--mesh", metavar="PATH", help="the vehicle's mesh, which tuning stands on the ground"
    )
    parser.add_argument("--travel", metavar="M", help="tune the supports to rest this deep")
    parser.add_argument(
        "--damping-ratio", metavar="Z", help=f"and to this true ratio in heave ({USUAL_RATIO})"
    )
    parser.add_argument(
        "--export", type=str.lower, choices=(*LANGUAGES, "toml"), help="print the table alone"
    )
    gear_writing.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options.add_set(parser)


def execute(arguments: Namespace) -> None:
    if arguments.export and arguments.json:
        raise InputError("--export and --json both print to standard output; keep one")
    if arguments.damping_ratio is not None and arguments.travel is None:
        raise InputError("--damping-ratio needs a travel to tune for; add --travel M")
    given = options.keywords(arguments, "gear", ("table", "define", "source"))
    given |= {
        name: getattr(arguments, name)
        for name in ("mass", "gravity", "mesh")
        if getattr(arguments, name) is not None
    }
    define = dict(options.pairs("--define", arguments.define))
    scenario, file = open_with_file(arguments.file, arguments.table, define, given.pop("mesh", None), given)
    if arguments.travel is not None:
        ratio = USUAL_RATIO if arguments.damping_ratio is None else arguments.damping_ratio
        scenario = scenario.with_params(tune(scenario.values, arguments.travel, ratio))
    report = gear_report(scenario.values)
    report = replace(report, warnings=(*scenario.notes, *report.warnings))
    if arguments.diff or arguments.write:
        gear_writing.write_back(file, scenario.values, arguments)
        if not arguments.json:
            for warning in report.warnings:
                options.warn(warning)
            return
    if arguments.json:
        print(json.dumps(_as_json(report)))
        return
    warnings = list(report.warnings)
    if arguments.export == "toml":
        print(scenario_text(scenario), end="")
    elif arguments.export:
        text, reordering = export_table(scenario.values, arguments.export)
        print(text, end="")
        warnings += reordering
    else:
        _describe(report)
    for warning in warnings:
        options.warn(warning)


def _as_json(report: GearReport) -> dict[str, Any]:
    points = [
        point._asdict() | {"position": to_orbiter(point.position), "depth": depth, "load": load}
        for point, depth, load in zip(report.points, report.depths, report.loads, strict=True)
    ]
    modes = {name: mode._asdict() for name, mode in report.modes.items()}
    figures = {name: getattr(report, name) for name in _FIGURES}
    return {**figures, "modes": modes, "frame": "orbiter", "points": points, "warnings": report.warnings}


def _describe(report: GearReport) -> None:
    print(f"{report.mass:g} kg under {report.gravity:g} m/s², in Orbiter's frame (x right, y up, z forward)")
    rows: list[tuple[str, ...]] = [
        ("point", "x", "y", "z", "stiffness", "damping", "mu", "mu_lng", "depth mm", "load N")
    ]
    for number, (point, depth, load) in enumerate(
        zip(report.points, report.depths, report.loads, strict=True), 1
    ):
        given = (f"{value:.6g}" for value in (*to_orbiter(point.position), *point[1:]))
        rows.append((str(number), *given, f"{1000 * depth:.1f}", f"{load:.1f}"))
    options.print_table(rows, "  ")
    print()
    options.print_table([(line.label, str(line.value)) for line in rest_lines(report)], "  ")
