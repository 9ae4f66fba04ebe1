"""Arguments and reporting that the commands share."""

import contextlib
import math
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kinelab.physics import InputError, Scenario, UntrustedScene, open_vehicle
from kinelab.physics.formats.files import check_writable
from kinelab.physics.formats.orbiter.vessel import Unevaluated
from kinelab.physics.formats.overlaps import kept_apart
from kinelab.physics.formats.sources import open_source
from kinelab.physics.formats.vehicle_formats import is_vehicle_file
from kinelab.physics.spec.params import number_within, plain_name, read_number

USUAL_DURATION = 10.0  # s


def add_source(parser: ArgumentParser, default: str | None = None) -> None:
    help = "a scene, a preset, a saved run or a scene's Python file; see kinelab params"
    parser.add_argument(
        "source", metavar="SOURCE", nargs="?" if default else None, default=default, help=help
    )
    help = "let a scenario or a screenshot run the scene's Python file that it names"
    parser.add_argument("--trust", action="store_true", help=help)
    add_set(parser)


def add_set(parser: ArgumentParser) -> None:
    help = "set a parameter; a vector is 1,2,3 (may be repeated)"
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=help)


def pairs(flag: str, words: Iterable[str]) -> list[tuple[str, str]]:
    split = [word.partition("=") for word in words]
    for name, equals, value in split:
        if not (name.strip() and equals and value.strip()):
            raise InputError(f"{flag} {name}{equals}{value}: write it as NAME=VALUE")
    return [(name.strip(), value.strip()) for name, _, value in split]


def figures(flag: str, text: str, most: int) -> list[float]:
    """FROM:TO:STEP, or a list with commas."""
    parts = text.split(":")
    if len(parts) == 1:
        return [read_number(flag, word) for word in text.split(",")]
    if len(parts) != 3:
        raise InputError(
            f"{flag} {text}: write it as FROM:TO:STEP, such as 1:5:0.5, or as a list such as 1,2,5"
        )
    start = number_within(f"{flag} FROM", parts[0], (-1e9, 1e9))
    stop = number_within(f"{flag} TO", parts[1], (start, 1e9))
    step = number_within(f"{flag} STEP", parts[2], (max((stop - start) / (most - 1), 1e-9), 1e9))
    return [round(start + n * step, 9) for n in range(math.floor((stop - start) / step + 1e-9) + 1)]


def keywords(arguments: Namespace, command: str = "", taken: Iterable[str] = ()) -> dict[str, Any]:
    """Each --set, for a function whose own keywords are `taken`."""
    given = {plain_name(name): value for name, value in pairs("--set", arguments.set)}
    if clash := given.keys() & taken:
        raise InputError(f"--set {clash.pop()} has no place here; see kinelab {command} --help")
    return given


def with_settings(scenario: Scenario, arguments: Namespace) -> Scenario:
    """The later of two settings of one parameter wins."""
    for name, value in pairs("--set", arguments.set):
        scenario = scenario.with_params({plain_name(name): value})
    return scenario


@contextlib.contextmanager
def reading_for(*outputs: Path | None) -> Iterator[None]:
    """A command reads its inputs within this, which refuses outputs that would fail or destroy something."""
    paths = [path for path in outputs if path]
    for path in paths:
        check_writable(path)
    with kept_apart(paths):
        yield


def scenario_from(arguments: Namespace, *outputs: Path | None, cautions: bool = True) -> Scenario:
    try:
        with reading_for(*outputs):
            scenario = with_settings(_opened(arguments), arguments)
    except UntrustedScene as error:
        raise UntrustedScene(error.source, error.path, "add --trust") from None
    for note in (*scenario.notes, *(scenario.cautions if cautions else ())):
        warn(note)
    return scenario


def _opened(arguments: Namespace) -> Scenario:
    if not is_vehicle_file(arguments.source):
        return open_source(arguments.source, arguments.trust)
    given = keywords(arguments)
    mass = {"mass": given["mass"]} if "mass" in given else {}
    try:
        return open_vehicle(arguments.source, **mass)
    except Unevaluated as error:
        if not error.answerable:
            raise
        if error.wants == "mass":
            raise InputError(f"{error.problem}; give the mass with --set mass=KG") from None
        raise InputError(
            f"{error.problem}; {error.remedy} to kinelab gear, "
            "whose --export toml prints a scenario to use here"
        ) from None


def usual_duration(scenario: Scenario) -> float:
    """A saved run plays to where it was saved; any other, past its last edit."""
    return scenario.time or max(USUAL_DURATION, scenario.edits[-1].time if scenario.edits else 0.0)


def duration_from(arguments: Namespace, scenario: Scenario, start: float) -> float:
    """--duration, or else what is left of the usual one after --start."""
    if arguments.duration is not None:
        return read_number("--duration", arguments.duration)
    rest = usual_duration(scenario) - start
    return rest if rest > 0 else USUAL_DURATION


def warn(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr)


def print_table(rows: Iterable[Iterable[str]], indent: str = "") -> None:
    table = [list(row) for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        print(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


class Progress:
    """One line on standard error that is rewritten on a terminal, and otherwise a line every few seconds."""

    def __init__(self, label: str) -> None:
        self._label, self._terminal = label, sys.stderr.isatty()
        self._next, self._shown = time.monotonic() + 1.0, False

    def show(self, share: float) -> None:
        if time.monotonic() >= self._next or (share >= 1 and self._shown):
            self._next, self._shown = time.monotonic() + (0.2 if self._terminal else 5.0), share < 1
            end = "\r" if self._terminal and share < 1 else "\n"
            print(f"{self._label}: {share:.0%}", end=end, file=sys.stderr, flush=True)
