"""Shows how a vehicle rests on its touchdown points, tunes them, and exports them for Orbiter."""

import json
from argparse import ArgumentParser, Namespace, _ActionsContainer
from dataclasses import replace

from kinelab.app.commands import (
    flags,
    gear_origins,
    gear_printing,
    gear_tuning,
    gear_writing,
    options,
    reporting,
)
from kinelab.app.wording.gear import fuel_warnings
from kinelab.physics import InputError, Scenario, export_table, gear_report
from kinelab.physics.analysis.gear import empty_and_full
from kinelab.physics.analysis.vehicles import open_with_file
from kinelab.physics.formats.orbiter.export import LANGUAGES
from kinelab.physics.formats.scenario_file import scenario_text
from kinelab.physics.formats.vehicle_file import VehicleFile


def add_vehicle_arguments(parser: ArgumentParser) -> None:
    """Those that `opened` reads; `kinelab land` has them too."""
    parser.add_argument(
        "file", metavar="FILE", help="Orbiter's Lua, C++ or .cfg, JSBSim's XML, or a scenario or preset"
    )
    flags.add_weight(parser, "the source's")
    parser.add_argument(
        "--mesh",
        metavar="FILE",
        help="the mesh that tuning stands on the ground: a file, or one that the source names",
    )
    add_file_arguments(parser)


def add_file_arguments(parser: _ActionsContainer) -> None:
    parser.add_argument("--table", metavar="NAME", help="which table, where the file holds several")
    help = "the value of a name that the file does not define (may be repeated)"
    parser.add_argument("--define", action="append", default=[], metavar="NAME=VALUE", help=help)
    parser.add_argument("--fuel", metavar="SHARE", help="how full its tanks are, from 0 to 1")


def add_arguments(parser: ArgumentParser) -> None:
    add_vehicle_arguments(parser)
    gear_tuning.add_arguments(parser)
    parser.add_argument(
        "--to",
        "--export",
        dest="export",
        type=str.lower,
        choices=(*LANGUAGES, "toml"),
        help="print the table alone, in this format",
    )
    gear_writing.add_arguments(parser)
    flags.add_json(parser)
    reporting.add_argument(parser)
    options.add_set(parser)


def opened(arguments: Namespace, command: str) -> tuple[Scenario, VehicleFile | None]:
    given = options.keywords(arguments, command, ("table", "define", "source"))
    given |= {
        name: getattr(arguments, name)
        for name in ("mass", "gravity", "mesh", "fuel")
        if getattr(arguments, name) is not None
    }
    define = dict(options.pairs("--define", arguments.define))
    return open_with_file(arguments.file, arguments.table, define, given.pop("mesh", None), given)


def execute(arguments: Namespace) -> None:
    if arguments.export and arguments.json:
        raise InputError("--export and --json both print to standard output; keep one")
    with options.reading_for(arguments.report):
        scenario, file = opened(arguments, "gear")
    scenario = gear_tuning.tuned(scenario, arguments)
    report = gear_report(scenario.values)
    fuelled = fuel_warnings(report, empty_and_full(scenario.values))
    report = replace(report, warnings=(*scenario.notes, *report.warnings, *fuelled))
    if arguments.report:
        from kinelab.app.commands.gear_reports import rest_report

        reporting.write(rest_report(arguments.file, scenario, file, report), arguments.report)
    if arguments.diff or arguments.write:
        gear_writing.write_back(file, scenario.values, arguments)
        if not arguments.json:
            for warning in report.warnings:
                options.warn(warning)
            return
    if arguments.json:
        print(
            json.dumps(
                gear_origins.with_origins(
                    gear_printing.as_json(scenario.values, report), file, scenario.values
                )
            )
        )
        return
    warnings = list(report.warnings)
    if arguments.export == "toml":
        print(scenario_text(scenario), end="")
    elif arguments.export:
        text, reordering = export_table(scenario.values, arguments.export)
        print(text, end="")
        warnings += reordering
    else:
        gear_printing.describe(scenario.values, report)
        gear_origins.describe(file, scenario.values)
    for warning in warnings:
        options.warn(warning)
