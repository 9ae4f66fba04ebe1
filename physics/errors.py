"""The errors that Kinelab reports to its users."""

import difflib
from collections.abc import Iterable


class KinelabError(Exception):
    """A failure whose message is complete: it names the cause and the remedy."""


class InputError(KinelabError, ValueError):
    """A name, value or file that cannot be used."""


class SimulationError(KinelabError):
    """The motion left the range of numbers; the run stands at its last good tick."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """An error that offers the nearest known name, or lists them when none is near."""
    names = list(known)
    wanted = name.strip().lower()
    near = difflib.get_close_matches(wanted, names, n=1) or [n for n in names if wanted and wanted in n]
    remedy = f"did you mean '{near[0]}'?" if near else f"choose from {', '.join(names)}"
    return InputError(f"unknown {kind} {name[:60]!r}; {remedy}")
