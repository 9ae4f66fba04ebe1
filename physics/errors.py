"""The errors that Kinelab reports to its users."""

import difflib
from collections.abc import Iterable
from pathlib import Path


class KinelabError(Exception):
    """A failure whose message is complete: it names the cause and the remedy."""


class InputError(KinelabError, ValueError):
    """A name, value or file that cannot be used."""


class SimulationError(KinelabError):
    """The motion left the range of numbers; the run stands at its last good tick."""


class SceneError(InputError, SimulationError):
    """A mistake in a user's scene. Met in a run, it leaves the run at its last good tick."""

    def __init__(self, cause: str, path: Path, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        return f"{self.path}{f', line {self.line}' if self.line else ''}: {self.cause}"


class UntrustedScene(InputError):
    """A scenario names a scene's file, which is a program. Each front end has its own way to allow it."""

    def __init__(self, source: str, path: Path, remedy: str = "pass trust=True") -> None:
        super().__init__(source, path, remedy)
        self.source, self.path, self.remedy = source, path, remedy

    def __str__(self) -> str:
        return f"{self.source} would run the program {self.path}; if you trust that file, {self.remedy}"


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """An error that offers the nearest known name, or lists them when none is near."""
    names = list(known)
    wanted = name.strip().lower()
    near = difflib.get_close_matches(wanted, names, n=1) or [n for n in names if wanted and wanted in n]
    remedy = f"did you mean '{near[0]}'?" if near else f"choose from {', '.join(names)}"
    return InputError(f"unknown {kind} {name[:60]!r}; {remedy}")
