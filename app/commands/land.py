"""Lands a vehicle at a given sink rate, reports what its gear bears, and finds the most that it survives."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace

from kinelab.app.commands import flags, gear, gear_tuning, options, reporting
from kinelab.app.wording.landing import hardest_text, landing_lines, leg_rows, survival_rule, verdict
from kinelab.physics import InputError, hardest_landing, land
from kinelab.physics.analysis.landing_setup import WISHES
from kinelab.physics.formats.scenario_file import write_scenario

_PLACEHOLDERS = {"m/s": "M/S", "°": "DEGREES", "s": "S", "m": "M", "N": "NEWTONS", "g": "G"}


def add_arguments(parser: ArgumentParser) -> None:
    gear.add_vehicle_arguments(parser)
    for param in WISHES:
        help = f"{param.help[0].lower()}{param.help[1:-1]} ({f'{param.default:g} {param.unit}'.strip()})"
        parser.add_argument(
            f"--{param.name.replace('_', '-')}", metavar=_PLACEHOLDERS.get(param.unit, "X"), help=help
        )
    parser.add_argument(
        "--hardest", action="store_true", help="also find the highest sink rate that it survives"
    )
    flags.add_save(parser, "the landing")
    flags.add_json(parser)
    reporting.add_argument(parser)
    gear_tuning.add_arguments(parser)
    options.add_set(parser)


def execute(arguments: Namespace) -> None:
    with options.reading_for(arguments.save, arguments.report):
        scenario, file = gear.opened(arguments, "land")
    given = {name.partition(".")[0] for name in options.keywords(arguments)}
    if file and file.format == "Orbiter" and "contact_law" not in given:
        scenario = scenario.with_params({"contact_law": "orbiter"})
    scenario = gear_tuning.tuned(scenario, arguments)
    wishes = {param.name: text for param in WISHES if (text := getattr(arguments, param.name)) is not None}
    result = land(scenario.values, **wishes)
    if clash := result.changes.keys() & given:
        raise InputError(f"the landing sets {min(clash)} itself; see kinelab land --help for its own flags")
    hardest = hardest_landing(scenario.values, **wishes) if arguments.hardest else None
    warnings, law = (*scenario.notes, *result.notes), scenario.values["contact_law"]
    if arguments.save:
        write_scenario(replace(scenario.with_params(result.changes), notes=()), arguments.save)
    if arguments.report:
        from kinelab.app.commands.gear_reports import landing_report

        reporting.write(landing_report(arguments.file, scenario, result, hardest), arguments.report)
    if arguments.json:
        figures = {name: value for name, value in asdict(result).items() if name not in ("changes", "notes")}
        figures |= {"points": [leg._asdict() for leg in result.points], "survives": result.survives}
        figures |= {"contact_law": law, "hardest": hardest and hardest._asdict(), "warnings": warnings}
        print(json.dumps(figures))
        return
    print(f"At {result.approach['sink_rate']:g} m/s, under the {law} contact law: {verdict(result)}")
    options.print_table(leg_rows(result), "  ")
    print()
    options.print_table([(line.label, str(line.value)) for line in landing_lines(result)], "  ")
    print()
    if hardest:
        print(hardest_text(hardest))
    print(survival_rule(scenario.values, result.limits))
    for warning in warnings:
        options.warn(warning)
