"""What the physics thread publishes: a run as it stood, which any thread may read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kinelab.app.views.view import Moment
from kinelab.physics import Event, History, Scenario, Simulation
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.integrator import TICKS_PER_SECOND
from kinelab.physics.cursor import Cursor
from kinelab.physics.spec.scene import Scene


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
        whole, names = math.floor(tick), list(self.recording)
        if tick == self.cursor.tick:
            row = self.cursor.row  # unlike the recorded row, it holds an edit made at this very tick
        else:
            rows = self.recording.table(names, whole, whole + 2)
            share = (tick - whole) * _continuous(self.cursor.scene, len(names))
            row = rows[:, 0] + share * (rows[:, -1] - rows[:, 0])
        now: Mapping[str, float] = dict(zip(names, row.tolist(), strict=True))
        events = [event for event in self.events if event.tick <= tick]
        return Moment(tick / TICKS_PER_SECOND, now, self.cursor.values, self.recording.until(whole), events)


@lru_cache(maxsize=16)
def _continuous(scene: Scene, width: int) -> Array:
    """1 for each column that may be blended; a mode or a flag may not."""
    blended = np.ones(width)
    for column, channel in enumerate(scene.channels.declared, start=1):
        blended[column] = bool(channel.unit) or channel.name.startswith("r_")
    return blended


@dataclass(frozen=True, eq=False)
class Snapshot:
    run: Run
    pinned: Run | None
    revision: int  # changes whenever the future does
    playing: bool
    achieved: float  # simulated seconds a second
    goal: int | None  # the tick that a long seek is still making for
    clock: float  # a reading of time.perf_counter,
    due: float  # the tick to show at that reading,
    rate: float  # the ticks a second from there,
    floor: int  # and the tick from which this stretch of play began

    def tick_to_show(self, clock: float) -> float:
        """It follows the clock a little behind the physics, so uneven steps and frames both look smooth."""
        newest = self.run.cursor.tick
        if not self.playing or self.goal is not None:
            return newest
        return min(max(self.due + (clock - self.clock) * self.rate, self.floor), newest)
