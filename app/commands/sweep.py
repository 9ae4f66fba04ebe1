"""Runs many settings, and writes a row for each: the varied parameters, the outcomes and a status."""

import contextlib
import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import Executor
from pathlib import Path

from kinelab.app.commands import options
from kinelab.physics import InputError
from kinelab.physics.analysis.sweep_plan import OK, USUAL_DURATION, plan_sweep
from kinelab.physics.analysis.sweep_resume import resume
from kinelab.physics.analysis.sweeps import Table, fill
from kinelab.physics.formats.csv_file import print_csv, write_csv
from kinelab.physics.formats.files import check_writable

_KEEP_EVERY = 5.0  # s between saves of the table, against a crash
_CONNECT_PATIENCE = 10  # s


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    help = "a parameter or a vector's component, and its range; :log spaces it by ratio (may be repeated)"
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
    scenario, seed = options.scenario_from(arguments), arguments.seed or 0
    table = Table(plan_sweep(scenario, dict(varied), arguments.duration, arguments.random, seed))
    edited = {name for edit in scenario.edits for name in edit.changes}
    for name in edited & {axis.param.name for axis in table.plan.axes}:
        options.warn(f"{name} is varied at the start only: an edit in the scenario sets it later")
    if arguments.resume and arguments.csv.exists():
        resume(table, arguments.csv)
    try:
        with _cluster(arguments.scheduler) as executor:
            _run(table, executor, arguments)
    finally:
        if table.finished:
            _write(table, arguments.csv)
        if arguments.csv and 0 < table.finished < len(table.statuses):
            options.warn(
                f"{table.finished:,} of {len(table.statuses):,} rows are kept; --resume does the rest"
            )
    if failed := sum(status != OK for status in table.statuses):
        options.warn(f"{failed:,} of {len(table.statuses):,} runs failed; the status column says why")
    if arguments.plot:
        from kinelab.app.sweep_plot import write_plot

        write_plot(table, arguments.plot)


def _check(arguments: Namespace) -> None:
    for wrong, cause in (
        (arguments.resume and not arguments.csv, "--resume needs the table to go on with; add --csv PATH"),
        (arguments.seed and not arguments.random, "--seed picks random samples; add --random N"),
        (arguments.scheduler and arguments.jobs, "a cluster decides its own --jobs; leave it out"),
        (arguments.plot and arguments.plot.suffix.lower() != ".png", "--plot is a PNG; end it with .png"),
    ):
        if wrong:
            raise InputError(cause)
    for path in filter(None, (arguments.csv, arguments.plot)):
        check_writable(path)


def _run(table: Table, executor: Executor | None, arguments: Namespace) -> None:
    progress, due = options.Progress("sweeping"), time.monotonic() + _KEEP_EVERY
    keeps = arguments.csv and (arguments.csv.is_file() or not arguments.csv.exists())  # not so a pipe
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)  # a batch system's Ctrl-C
    try:
        with contextlib.closing(fill(table, executor, arguments.jobs)) as shares:
            for share in shares:
                progress.show(share)
                if keeps and time.monotonic() > due:
                    began = time.monotonic()
                    _write(table, arguments.csv)
                    due = time.monotonic() + max(_KEEP_EVERY, 50 * (time.monotonic() - began))
    finally:
        signal.signal(signal.SIGTERM, usual)


def _write(table: Table, path: Path | None) -> None:
    if path:
        write_csv(path, table.headings, table.rows())
    else:
        print_csv(sys.stdout, table.headings, table.rows())


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if not address:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask; install it with: pip install 'kinelab[cluster]'") from None
    try:
        client = Client(address, timeout=_CONNECT_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"no Dask scheduler answers at {address} ({cause}); check the address") from None
    with client:
        yield client.get_executor(pure=False)
