"""A run as it stood, which any thread may read, and its moments."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass

from kinelab.app.views.view import Moment
from kinelab.physics import Event, History, InputError, Scenario, Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.cursor import Cursor
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Readout

HISTORY_CAP = 8 * 2**20  # bytes, for a run made only to be drawn: trails need just its recent past


@dataclass(frozen=True, eq=False)
class Run:
    cursor: Cursor
    scenario: Scenario
    recording: History
    events: tuple[Event, ...]

    @staticmethod
    def of(sim: Simulation) -> "Run":
        return Run(sim.cursor, sim.scenario, sim.recording, sim.recorded_events)

    def moment(self, tick: float) -> Moment:
        """The run at a tick of its recording, or a blend of the two ticks round it."""
        tick = min(tick, self.recording.ticks - 1)
        whole, names = math.floor(tick), self.recording.columns
        if tick == self.cursor.tick:
            row = self.cursor.row  # unlike the recorded row, it holds an edit made at this very tick
        else:
            before, after = (self.recording.row(at) for at in (whole, math.ceil(tick)))
            row = self.cursor.scene.channels.blend(before, after, tick - whole)
        now: Mapping[str, float] = dict(zip(names, row.tolist(), strict=True))
        events = [event for event in self.events if event.tick <= tick]
        values = values_at(whole, self.scenario, self.cursor)
        history = self.recording.until(whole)
        return Moment(tick / TICKS_PER_SECOND, now, values, history, events, self.scenario)

    def readouts(self, moment: Moment) -> list[Readout]:
        """With the values in force at that moment, which an edit since may have changed."""
        scene, cursor = self.cursor.scene, self.cursor
        unedited = all(value is cursor.values[name] for name, value in moment.values.items())
        model = cursor.model if unedited else scene.build(moment.values)
        return scene.readouts(moment.values, model, moment.now)


def check_simulation(sim: object) -> None:
    if not isinstance(sim, Simulation):
        raise InputError(f"this needs a Simulation, not a {type(sim).__name__}; pass Simulation(source)")


def values_at(tick: int, scenario: Scenario, known: Cursor) -> Values:
    """The values in force at a tick. Only those edited between it and a known moment are looked up."""
    edits = scenario.edits
    first = bisect_left(edits, min(tick, known.tick), key=lambda edit: edit.tick)
    stop = bisect_right(edits, max(tick, known.tick), key=lambda edit: edit.tick)
    wanted = {name for edit in edits[first:stop] for name in edit.changes}
    if not wanted:
        return known.values
    values = dict(known.values)
    for edit in reversed(edits[: bisect_right(edits, tick, key=lambda edit: edit.tick)]):
        values |= {name: value for name, value in edit.changes.items() if name in wanted}
        wanted.difference_update(edit.changes)
        if not wanted:
            return values
    return values | {name: value for name, value in scenario.values.items() if name in wanted}
