"""All that the physics thread keeps for one scene: its run, what it can undo, its pins and its loop."""

from dataclasses import dataclass, field
from typing import Any

from kinelab.app.frames.run import Run
from kinelab.app.live.faults import Faults, as_exception
from kinelab.app.live.pins import Pins
from kinelab.app.live.rerun import Edits, Replay, joined, split
from kinelab.app.live.stepping import record_for_a_slice
from kinelab.app.live.undo import Steps, Unpinned
from kinelab.physics import Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped
from kinelab.physics.spec.params import Values

_AFTERMATH = 4 * TICKS_PER_SECOND  # how long play goes on once a run is over, for its effects to fade


def _is_over(run: Run) -> bool:
    return run.cursor.scene.is_over(run.moment(run.recording.ticks - 1).now)


@dataclass
class Track:
    sim: Simulation
    tag: Any  # what the window knows the run by
    steps: Steps = field(default_factory=Steps)
    pins: Pins = field(default_factory=Pins)
    replay: Replay | None = None  # None while edits are live
    stuck: bool = False  # the run fails just past its recording, until something is changed

    @property
    def loop(self) -> tuple[int, int] | None:
        """The ticks between which play goes round. It ends early where the run cannot go on."""
        if self.replay is None:
            return None
        _, first, last = self.replay
        reached = self.sim.recording.ticks - 1
        return first, reached if self.stuck and first < reached < last else last

    @property
    def last_tick(self) -> int | None:
        """Where live play stops, if the run is over. It waits for the pinned runs that are seen to end."""
        sim = self.sim
        over = sim.scene.lasts_while and sim.scene.is_over(sim.channels)  # most scenes are spared the lookup
        if not over:
            return None
        runs = (pinned.run for pinned in self.pins.runs)
        ends = [run.events[-1].tick for run in runs if run.events and _is_over(run)]
        return max([sim.events[-1].tick, *ends]) + _AFTERMATH

    @property
    def has_played_out(self) -> bool:
        last = None if self.replay else self.last_tick
        return last is not None and self.sim.tick >= last

    def begin_again(self, changes: Values, restored: Edits) -> Edits:
        """With other starting values, whose timed edits it takes out and gives back."""
        kept, removed = split(self.sim.scenario.edits, changes)
        self.sim = self.sim.from_start(changes, joined(kept, restored))
        return removed

    def record_ahead(self, seconds: float, errors: Faults) -> bool:
        """Keeps a run that is edited from the start recorded to its end. True if there is more to do."""
        if self.replay is None or self.stuck:
            return False
        try:
            return record_for_a_slice(self.sim, max(self.replay.until, self.replay.last), seconds)
        except Stopped:
            return False
        except BaseException as error:  # what was recorded stands, and is what loops
            self.stuck = True
            errors.put(as_exception(error))
            return False

    def advance_pins(self, horizon: int, errors: Faults) -> bool:
        """Keeps them as far on as the recording and the forecast."""
        ends = (self.sim.tick + horizon + TICKS_PER_SECOND, self.sim.recording.ticks, *(self.replay or ()))
        return self.pins.keep_up(max(ends), errors)

    def toggle_pin(self) -> Steps:
        """Pins the run, or unpins it if it is pinned just as it is."""
        if pin := self.pins.like(self.sim.scenario):
            return self.unpin(pin.colour)
        self.pins.add(self.sim)
        return self.steps

    def unpin(self, colour: str) -> Steps:
        pin = self.pins.remove(colour)
        return self.steps.taking(Unpinned(pin)) if pin else self.steps

    def retrace_pin(self, step: Unpinned, backward: bool) -> Unpinned:
        known = self.pins.like(step.pin.scenario)
        if backward and not known:
            return Unpinned(self.pins.bring_back(step.pin))
        if known and not backward:
            self.pins.remove(known.colour)
        return step
