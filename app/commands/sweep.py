"""Runs many settings, and writes a row for each: the varied parameters, the outcomes and a status."""

import contextlib
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from kinelab.app.commands import options
from kinelab.app.commands.cluster import Cluster, connected
from kinelab.app.commands.sweep_keeper import Keeper
from kinelab.physics import InputError
from kinelab.physics.analysis.sweep_plan import OK, USUAL_DURATION, plan_sweep
from kinelab.physics.analysis.sweep_record import record_path
from kinelab.physics.analysis.sweep_resume import resume
from kinelab.physics.analysis.sweeps import Table, fill


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    help = (
        "a parameter or a vector's component, and its range, which :log spaces by ratio; "
        "or its values, as NAME=A,B,C (may be repeated)"
    )
    parser.add_argument("--vary", action="append", default=[], metavar="NAME=FROM:TO:COUNT", help=help)
    parser.add_argument("--duration", metavar="S", default=USUAL_DURATION, help="of each run (20)")
    parser.add_argument("--csv", metavar="PATH", type=Path, help="save the table, in place of printing it")
    parser.add_argument("--plot", metavar="X.png", type=Path, help="save a curve or map of each outcome")
    parser.add_argument("--jobs", metavar="N", help="runs at once (one a core)")
    parser.add_argument("--random", metavar="N", help="sample the ranges N times, in place of a grid")
    parser.add_argument("--seed", metavar="S", help="picks the samples (0)")
    parser.add_argument("--resume", action="store_true", help="keep the rows that the CSV already has")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def execute(arguments: Namespace) -> None:
    _check(arguments)
    varied = options.pairs("--vary", arguments.vary)
    if len(dict(varied)) < len(varied):
        raise InputError("a parameter is varied twice; keep one")
    record = record_path(arguments.csv) if arguments.csv else None
    scenario = options.scenario_from(arguments, arguments.csv, record, arguments.plot, cautions=False)
    seed = arguments.seed or 0
    table = Table(plan_sweep(scenario, dict(varied), arguments.duration, arguments.random, seed))
    for caution in table.plan.cautions():
        options.warn(caution)
    edited = {name for edit in scenario.edits for name in edit.changes}
    for name in edited & {axis.param.name for axis in table.plan.axes}:
        options.warn(f"{name} is varied at the start only: an edit in the scenario sets it later")
    keeper = Keeper(table, arguments.csv)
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
            raise
        with contextlib.suppress(BrokenPipeError):  # the reader has gone, but the picture is still wanted
            keeper.finish()
    if failed := sum(status != OK for status in table.statuses):
        options.warn(f"{failed:,} of {len(table.statuses):,} runs failed; the status column says why")
    if arguments.plot:
        from kinelab.app.output.sweep_plot import write_plot

        write_plot(table, arguments.plot)


def _check(arguments: Namespace) -> None:
    for wrong, cause in (
        (arguments.resume and not arguments.csv, "--resume needs the table to go on with; add --csv PATH"),
        (arguments.seed and not arguments.random, "--seed needs --random N; a scene's is --set seed=S"),
        (arguments.scheduler and arguments.jobs, "a cluster decides its own --jobs; leave it out"),
        (arguments.plot and arguments.plot.suffix.lower() != ".png", "--plot is a PNG; end it with .png"),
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
