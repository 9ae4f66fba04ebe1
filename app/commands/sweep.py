"""Runs many settings, and writes a row for each: the varied parameters, the outcomes and a status."""

import contextlib
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import partial

from kinelab.app.commands import flags, options, reporting
from kinelab.app.commands.cluster import Cluster, connected
from kinelab.app.commands.sweep_keeper import Keeper
from kinelab.app.wording import odds as words
from kinelab.physics import InputError
from kinelab.physics.analysis.summary import Summary, summarise
from kinelab.physics.analysis.sweep_axes import spreads_of
from kinelab.physics.analysis.sweep_plan import OK, USUAL_DURATION, plan_sweep
from kinelab.physics.analysis.sweep_record import record_path
from kinelab.physics.analysis.sweep_resume import resume
from kinelab.physics.analysis.sweeps import Table, fill


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    help = (
        "a parameter or a vector's component, and its range, which :log spaces by ratio; "
        "or its values, as NAME=A,B,C; or, with --random, 'NAME=normal(MEAN,SD)', uniform(FROM,TO) "
        "or lognormal(MEDIAN,SIGMA) (may be repeated)"
    )
    parser.add_argument("--vary", action="append", default=[], metavar="NAME=FROM:TO:COUNT", help=help)
    flags.add_duration(parser, f"seconds in each run ({USUAL_DURATION:g})", default=USUAL_DURATION)
    flags.add_csv(parser, "the table, in place of printing it")
    flags.add_plot(parser, "each outcome, as a curve or a map")
    flags.add_workers(parser)
    parser.add_argument("--random", metavar="N", help="sample the ranges N times, in place of a grid")
    flags.add_seed(parser, "picks the samples")
    parser.add_argument("--resume", action="store_true", help="keep the rows that the CSV already has")
    help = "print each outcome's percentiles or probability, and what drives it, in place of the rows"
    parser.add_argument("--summary", action="store_true", help=help)
    flags.add_json(parser, "that summary")
    reporting.add_argument(parser)


def execute(arguments: Namespace) -> None:
    _check(arguments)
    varied = options.pairs("--vary", arguments.vary)
    if len(dict(varied)) < len(varied):
        raise InputError("a parameter is varied twice; keep one")
    record = record_path(arguments.csv) if arguments.csv else None
    outputs = (arguments.csv, record, arguments.plot, arguments.report)
    scenario = options.scenario_from(arguments, *outputs, cautions=False)
    seed = arguments.seed or 0
    table = Table(
        plan_sweep(scenario, dict(varied) or spreads_of(scenario), arguments.duration, arguments.random, seed)
    )
    for caution in table.plan.cautions():
        options.warn(caution)
    edited = {name for edit in scenario.edits for name in edit.changes}
    for name in edited & {axis.param.name for axis in table.plan.axes}:
        options.warn(f"{name} is varied at the start only: an edit in the scenario sets it later")
    summing = arguments.summary or arguments.json
    keeper = Keeper(table, arguments.csv, printing=not summing)
    with connected(arguments.scheduler) as cluster:
        run = partial(_run, cluster, arguments.jobs)
        if arguments.resume and arguments.csv.exists():
            for note in resume(table, arguments.csv, partial(run, "checking the table", lambda: None)):
                options.warn(note)
        try:
            run("sweeping", keeper.keep_up, table, None)
        except BaseException:
            with contextlib.suppress(BrokenPipeError):
                keeper.finish()
                if summing and not arguments.csv and table.finished:  # or the runs would all be lost
                    options.warn(f"this sums up only {table.finished:,} of {len(table.statuses):,} runs")
                    _print_summary(summarise(table), arguments.json)
            raise
        with contextlib.suppress(BrokenPipeError):  # the reader has gone, but the picture is still wanted
            keeper.finish()
    summary = summarise(table) if summing or arguments.report else {}
    if summing:
        with contextlib.suppress(BrokenPipeError):
            _print_summary(summary, arguments.json)
    else:
        if failed := sum(status != OK for status in table.statuses):
            options.warn(f"{failed:,} of {len(table.statuses):,} runs failed; the status column says why")
        for warning in words.doubt_warnings(table.doubts):
            options.warn(warning)
    if arguments.plot:
        from kinelab.app.output.sweep_plot import write_plot

        write_plot(table, arguments.plot)
    if arguments.report:
        from kinelab.app.output.report.odds import sweep_report

        reporting.write(sweep_report(table, summary), arguments.report)


def _print_summary(summary: Summary, as_json: bool) -> None:
    for warning in words.warnings_of(summary):
        options.warn(warning)
    if as_json:
        print(json.dumps(summary))
    else:
        print(words.count_text(summary))
        for rows in words.tables(summary):
            print()
            options.print_table(rows, "  ")
        print(f"\n{words.interval_note(summary)}")
    sys.stdout.flush()


def _check(arguments: Namespace) -> None:
    for wrong, cause in (
        (arguments.resume and not arguments.csv, "--resume needs the table to go on with; add --csv PATH"),
        (arguments.seed and not arguments.random, "--seed needs --random N; a scene's is --set seed=N"),
        (arguments.summary and arguments.json, "--summary and --json both print the summary; keep one"),
        (arguments.scheduler and arguments.jobs, "a cluster decides its own --jobs; leave it out"),
    ):
        if wrong:
            raise InputError(cause)


def _run(
    cluster: Cluster | None,
    jobs: str | None,
    label: str,
    each_turn: Callable[[], None],
    table: Table,
    order: Iterable[int] | None,
) -> None:
    progress = options.Progress(label)
    with contextlib.closing(fill(table, cluster.executor if cluster else None, jobs, order)) as shares:
        for share in shares:
            progress.show(share)
            each_turn()
            if cluster:
                cluster.watch()
