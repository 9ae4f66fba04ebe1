"""Finds the parameters that reproduce a measured or logged run, each with its 95% interval.

Columns match channels by name. Times may be uneven, have gaps, and be offset from the run's.
"""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from kinelab.app.commands import flags, options, reporting, searching
from kinelab.app.wording import solving as wording
from kinelab.physics import InputError
from kinelab.physics.analysis.solving.fit import answer_fit, ask_fit
from kinelab.physics.analysis.solving.logs import matched, read_log
from kinelab.physics.formats.measured import Ambiguous


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    parser.add_argument(
        "data", metavar="DATA.csv", type=Path, help="a column of times, and columns of values"
    )
    searching.add_vary(parser)
    help = "compare a column with a channel of another name (may be repeated)"
    parser.add_argument("--match", action="append", default=[], metavar="COLUMN=CHANNEL", help=help)
    help = "when the run starts, by the log's clock (it is fitted too)"
    parser.add_argument("--offset", metavar="S", help=help)
    flags.add_duration(parser, "seconds of the log to use (all)")
    help = "answer a question about how to read the file, as time_unit=ms (may be repeated)"
    parser.add_argument("--read", action="append", default=[], metavar="KEY=ANSWER", help=help)
    searching.add_arguments(parser)


def execute(arguments: Namespace) -> None:
    outputs, answers = searching.outputs(arguments), searching.mapping("--read", arguments.read)
    scenario = options.scenario_from(arguments, *outputs, cautions=False)
    if "path" in answers:
        raise InputError("--read path is no question about the file; see kinelab fit --help")
    try:
        with options.reading_for(*outputs):
            data = read_log(arguments.data, **answers)
    except Ambiguous as question:
        raise InputError(f"{question}, with --read {question.key}=...") from None
    series, notes = matched(scenario, data, searching.mapping("--match", arguments.match))
    vary, settings = searching.mapping("--vary", arguments.vary), (arguments.seed, arguments.max_runs)
    asked = ask_fit(
        scenario, series, vary, arguments.offset, arguments.duration, *settings, [*data.notes, *notes]
    )
    with searching.workers(arguments, "fitting", asked.most_runs) as evaluator:
        found = answer_fit(asked, evaluator)
    searching.save(arguments, found.scenario)
    if arguments.report:
        from kinelab.app.commands.search_reports import fit_report

        reporting.write(fit_report(arguments, asked, found), arguments.report)
    for warning in found.warnings:
        options.warn(warning)
    if arguments.json:
        print(json.dumps({f.name: getattr(found, f.name) for f in fields(found) if f.name != "scenario"}))
        return
    print(wording.fit_verdict(asked, found))
    for table in wording.fit_tables(asked, found):
        print()
        options.print_table(table, "  ")
