"""What the physics thread publishes: a run as it stood, which any thread may read."""

from dataclasses import dataclass, replace

from kinelab.app.frames.run import Run
from kinelab.app.plotting.compared import PinnedRun
from kinelab.physics import Scenario
from kinelab.physics.core.clock import TICKS_PER_SECOND


def bound_for(goal: int | None, scenario: Scenario) -> Scenario:
    """A run in the middle of a long seek is kept with the time that it is making for."""
    return scenario if goal is None else replace(scenario, time=goal / TICKS_PER_SECOND)


@dataclass(frozen=True, eq=False)
class Snapshot:
    run: Run
    pins: tuple[PinnedRun, ...]
    ticket: int  # of the last command whose effect it shows
    revision: int  # changes whenever the future does
    playing: bool
    achieved: float  # simulated seconds a second
    goal: int | None  # the tick that a long seek is still making for
    clock: float  # a reading of time.perf_counter,
    due: float  # the tick to show at that reading,
    rate: float  # the ticks a second from there,
    floor: int  # and the tick from which this stretch of play began
    behind: bool = False  # the pins, or a run that is edited from the start, are still being recorded

    @property
    def pinned(self) -> Run | None:
        """The newest pin. `Lab.pins` has all of them, with their names and colours."""
        return self.pins[-1].run if self.pins else None

    @property
    def scenario(self) -> Scenario:
        return bound_for(self.goal, self.run.scenario)

    def tick_to_show(self, clock: float) -> float:
        """It follows the clock a little behind the physics, so uneven steps and frames both look smooth."""
        newest = self.run.cursor.tick
        if not self.playing or self.goal is not None:
            return newest
        return min(max(self.due + (clock - self.clock) * self.rate, self.floor), newest)
