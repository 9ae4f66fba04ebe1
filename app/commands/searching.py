"""The arguments and the workers that `solve` and `fit` share."""

import contextlib
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kinelab.app.commands import flags, options, reporting
from kinelab.app.commands.cluster import connected
from kinelab.physics import InputError, Scenario
from kinelab.physics.analysis.evaluator import Evaluator
from kinelab.physics.analysis.solving.runs import RUNS_EACH
from kinelab.physics.formats.scenario_file import write_scenario


def add_vary(parser: ArgumentParser) -> None:
    help = "a parameter or a vector's component, and the range to search (may be repeated)"
    parser.add_argument("--vary", action="append", default=[], metavar="NAME=FROM:TO", help=help)


def add_arguments(parser: ArgumentParser) -> None:
    reporting.add_argument(parser)
    flags.add_json(parser)
    flags.add_save(parser, "the answer")
    flags.add_seed(parser, "steers the search", default=0)
    parser.add_argument(
        "--max-runs", metavar="N", help=f"of the search ({RUNS_EACH} for each that is varied)"
    )
    flags.add_workers(parser)


def outputs(arguments: Namespace) -> list[Path | None]:
    """Once the flags are seen to agree."""
    if arguments.scheduler and arguments.jobs:
        raise InputError("a cluster decides its own --jobs; leave it out")
    return [arguments.save, arguments.report]


def mapping(flag: str, words: list[str]) -> dict[str, str]:
    pairs = options.pairs(flag, words)
    if len(dict(pairs)) < len(pairs):
        raise InputError(f"{flag} is given twice for one name; keep one")
    return dict(pairs)


@contextlib.contextmanager
def workers(arguments: Namespace, label: str, most_runs: int) -> Iterator[Evaluator]:
    progress = options.Progress(label)
    with connected(arguments.scheduler) as cluster:

        def show(share: float) -> None:
            progress.show(share)
            if cluster:
                cluster.watch()

        executor = cluster.executor if cluster else None
        with Evaluator(executor, arguments.jobs).reporting(show, most_runs) as evaluator:
            yield evaluator
    progress.show(1.0)


def save(arguments: Namespace, scenario: Scenario) -> None:
    if arguments.save:
        write_scenario(replace(scenario, notes=()), arguments.save)
