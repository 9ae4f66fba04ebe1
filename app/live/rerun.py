"""An edit from the start: the run again, with a value that now holds throughout."""

from collections.abc import Collection
from typing import NamedTuple

from kinelab.physics import Edit

Edits = tuple[Edit, ...]


class Replay(NamedTuple):
    """What a run that is edited from the start keeps recorded, and the stretch that it plays. In ticks."""

    until: int
    first: int
    last: int


def split(edits: Edits, names: Collection[str]) -> tuple[Edits, Edits]:
    """The edits of other parameters, and those of these."""
    if not any(name in edit.changes for edit in edits for name in names):
        return edits, ()

    def part(wanted: bool) -> Edits:
        each = (Edit(e.tick, {n: v for n, v in e.changes.items() if (n in names) == wanted}) for e in edits)
        return tuple(edit for edit in each if edit.changes)

    return part(False), part(True)


def joined(edits: Edits, more: Edits) -> Edits:
    by_tick = {edit.tick: edit.changes for edit in edits}
    for tick, changes in more:
        by_tick[tick] = {**by_tick.get(tick, {}), **changes}
    return tuple(Edit(tick, by_tick[tick]) for tick in sorted(by_tick))
