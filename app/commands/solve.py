"""Finds the parameters that give a wanted outcome, or the best one within some limits.

OUTCOME is one of the scene's (see kinelab params SCENE), final_, least_ or most_ before a channel,
CHANNEL@TIME, or a parameter that is varied. Two goals give their best trade-offs.
"""

import json
from argparse import ArgumentParser, Namespace

from kinelab.app.commands import flags, options, reporting, searching
from kinelab.app.wording import solving as wording
from kinelab.physics.analysis.solving.solve import answer, ask
from kinelab.physics.analysis.sweep_plan import USUAL_DURATION


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    searching.add_vary(parser)
    for names, metavar, help in (
        (["--want"], "OUTCOME=VALUE", "reach this, within 0.1%% or as VALUE+-TOLERANCE says"),
        (["--minimise", "--minimize"], "OUTCOME", "make this as small as it can be"),
        (["--maximise", "--maximize"], "OUTCOME", "make this as large as it can be"),
        (["--keep"], "'OUTCOME<=VALUE'", "stay within this limit, with <=, >=, < or >"),
    ):
        parser.add_argument(*names, action="append", default=[], metavar=metavar, help=help)
    flags.add_duration(parser, f"seconds in each run ({USUAL_DURATION:g})", default=USUAL_DURATION)
    searching.add_arguments(parser)


def execute(arguments: Namespace) -> None:
    scenario = options.scenario_from(arguments, *searching.outputs(arguments), cautions=False)
    question = ask(
        scenario,
        searching.mapping("--vary", arguments.vary),
        arguments.duration,
        arguments.seed,
        arguments.max_runs,
        want=searching.mapping("--want", arguments.want),
        keep=arguments.keep,
        minimise=arguments.minimise,
        maximise=arguments.maximise,
    )
    with searching.workers(arguments, "solving", question.most_runs) as evaluator:
        solution = answer(question, evaluator)
    searching.save(arguments, solution.scenario)
    if arguments.report:
        from kinelab.app.commands.search_reports import solve_report

        reporting.write(solve_report(arguments, question, solution), arguments.report)
    for warning in solution.warnings:
        options.warn(warning)
    if arguments.json:
        figures = {key: getattr(solution, key) for key in ("params", "outcomes", "met", "runs", "warnings")}
        figures["outcomes"] = {name: wording.finite(value) for name, value in solution.outcomes.items()}
        print(json.dumps(figures | {"trade_offs": [each._asdict() for each in solution.trade_offs]}))
        return
    print(wording.verdict(question, solution))
    for table in wording.solution_tables(question, solution):
        print()
        options.print_table(table, "  ")
