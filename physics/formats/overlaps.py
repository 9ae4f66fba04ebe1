"""Keeps a command from writing over a file that it reads, or from writing one file twice."""

import contextlib
import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from itertools import combinations
from pathlib import Path

from kinelab.physics.errors import KinelabError

_outputs: ContextVar[Sequence[Path]] = ContextVar("outputs", default=())


class OverlapError(KinelabError):
    """Not an InputError, which a reader may forgive in a file that it can do without."""


@contextlib.contextmanager
def kept_apart(outputs: Sequence[Path]) -> Iterator[None]:
    """Refuses outputs that are one file, and any reading of them within the block."""
    for one, other in combinations(outputs, 2):
        if _same_file(one, other) or _same_new_file(one, other):
            raise OverlapError(f"{one} and {other} are one file; give each output its own name")
    token = _outputs.set(outputs)
    try:
        yield
    finally:
        _outputs.reset(token)


def claim_input(path: Path) -> None:
    """Every reader calls this, so the meshes and headers that a source pulls in are covered too."""
    for output in _outputs.get():
        if _same_file(path, output):
            alias = "" if path.name == output.name else f", as {path}"
            raise OverlapError(f"{output}: this output is also an input{alias}; choose another name")


def _same_file(one: Path, other: Path) -> bool:
    """By identity, which sees through links and letter case. A pipe or a device has nothing to lose."""
    try:
        return one.is_file() and one.samefile(other)
    except (OSError, ValueError):
        return False


def _same_new_file(one: Path, other: Path) -> bool:
    """Files yet to be made have only their names, which Windows and macOS take in any letter case."""
    first, second = (unicodedata.normalize("NFC", os.path.realpath(path)).casefold() for path in (one, other))
    return first == second and not one.exists()
