"""A run for a study, which keeps no history: only the channels that are read, for as long as they change."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from kinelab.physics.analysis.endings import has_ended, ticks_between_looks
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.cursor import Cursor
from kinelab.physics.errors import unknown_name
from kinelab.physics.history import UnknownChannel
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.outcomes import Trace


class NotKept(BaseException):
    """A channel was read that the run did not keep. A user's `except Exception` must not hide that."""


class Kept(Mapping[str, Array]):
    """It lists every channel, as a history does, and notes which are read."""

    def __init__(self, names: Collection[str], kept: dict[str, Array]) -> None:
        self._names, self._kept = names, kept
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> Array:
        if name not in self._names:
            raise UnknownChannel(str(unknown_name("channel", str(name), self._names)))
        if name not in self._kept:
            raise NotKept(name)
        self.read.add(name)
        return self._kept[name].copy()  # an outcome may work in place

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names


def lean_run(
    scenario: Scenario, ticks: int, channels: Collection[str] | None, outcomes_only: bool = False
) -> tuple[Trace, Kept]:
    """The trace of a checked scenario, with those channels or with all. Where the run ends early, its last
    row fills the rest. `outcomes_only` promises that nothing but the scene's own outcomes will read it.
    """
    scene, edits = scenario.definition, scenario.edits
    cursor = Cursor.at_start(scene, scenario.values)
    names = ["time", *(channel.name for channel in scene.channels_for(cursor.values))]
    columns = {name: column for column, name in enumerate(names)}
    kept = [name for name in names[1:] if channels is None or name in channels]
    picks = [columns[name] for name in kept]
    table, events = np.empty((len(kept), ticks + 1)), []
    table[:, 0] = cursor.row[picks]
    last_edit = max((edit.tick for edit in edits if edit.tick <= ticks), default=-1)
    for rows, logged, end in cursor.follow(edits, ticks, ticks_between_looks(scene)):
        table[:, cursor.tick + 1 : end.tick + 1] = rows[:, picks].T
        events += logged
        cursor = end
        if last_edit < end.tick < ticks and has_ended(end, rows, columns, ticks - end.tick, outcomes_only):
            table[:, end.tick + 1 :] = table[:, end.tick, None]
            break
    if ticks and last_edit == ticks:
        cursor = cursor.replayed(next(edit for edit in edits if edit.tick == ticks))
    times = {"time": np.arange(ticks + 1) / TICKS_PER_SECOND}
    history = Kept(columns, times | dict(zip(kept, table, strict=True)))
    return Trace(history, events, cursor.values), history
