"""The thread that alone owns the simulations. Commands queue up; the newest snapshot overwrites the last."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from kinelab.app.frames.label_layout import prepare_labels
from kinelab.app.frames.run import Run
from kinelab.app.live.faults import Faults, as_exception
from kinelab.app.live.forecast import Forecaster
from kinelab.app.live.pins import Pins
from kinelab.app.live.preparation import Preparation
from kinelab.app.live.rerun import Edits, Replay, split
from kinelab.app.live.snapshot import Snapshot, bound_for
from kinelab.app.live.stepping import HISTORY_CAP, SLICE, step_for_a_slice
from kinelab.app.live.track import Track
from kinelab.app.live.undo import Displaced, Edited, Receipt, Step, Steps, Unpinned
from kinelab.physics import KinelabError, Scenario, Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.scenario import ticks_in
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Scene
from kinelab.physics.study import DURATIONS, Study

_PERIOD = 0.01  # s between steps
_SEEK_PATIENCE = 0.25  # s
_RERUN_PATIENCE = 0.2  # s for a whole new run to be shown at once; a slower one is shown as it grows
_LONGEST_RERUN = round(DURATIONS[1] * TICKS_PER_SECOND)  # a playhead beyond it goes back to the start
_MOST_BEHIND = 0.25  # s of the clock that play may catch up; the rest is forgiven


class _Command(NamedTuple):
    ticket: int
    act: Callable[[], None]
    topic: Hashable  # of several in a row on one topic, only the last that is accepted matters


class PhysicsThread:
    """Each command returns a ticket; `acknowledged` passes it once `snapshot` shows its effect."""

    def __init__(self, forecaster: Forecaster) -> None:
        self.snapshot: Snapshot | None = None
        self.acknowledged = self.sent = 0
        self.receipts: deque[Receipt] = deque()
        self.errors, self.pin_errors = Faults(), Faults()
        self.preparation = Preparation()
        self._forecaster = forecaster
        self._commands: deque[_Command] = deque()
        self._wake, self._stopping = threading.Event(), False
        # Everything below belongs to the thread.
        self._tracks: dict[str, Track] = {}
        self._ticket = 0  # of the command in hand
        self._scene, self._playing, self._speed = "", False, 1.0
        self._halted = False  # by an error, where it would otherwise be playing
        self._revision = self._floor = 0
        self._goal: int | None = None
        self._clock, self._owed, self._achieved = 0.0, 0.0, 1.0
        self._thread = threading.Thread(
            target=self.preparation.watch, args=[self._work], name="physics", daemon=True
        )
        self._thread.start()

    def open(self, scenario: Scenario, tag: Any) -> int:
        """`tag` comes back on this run's receipts."""

        def act() -> None:
            displaced = self._open(scenario, tag)
            steps = self._track.steps
            self._accept(steps.taking(displaced) if displaced else steps, displaced)

        return self._send(act)

    def switch(self, scene: str, tag: Any) -> int:
        """Goes back to a scene's run, or starts its default one under this tag."""

        def act() -> None:
            if scene not in self._tracks:
                self._open(Scenario(scene), tag)
            self._scene = scene
            self._jumped()

        return self._send(act, "switch")

    def reload(self, scene: Scene) -> int:
        """Replays the run on show up to its present, under another version of its scene."""

        def act() -> None:
            if scene.key == self._scene:
                present = self._goal or self._sim.tick
                self._track.sim = self._sim.carried_to(scene)
                self._playing |= self._halted
                self._jumped(goal=present or None)
                self._accept(self._track.steps.fitting(scene.params))

        return self._send(act)

    def set(self, changes: Values, gesture: int | None = None) -> int:
        """The edits of a `gesture` make one step to undo. Without one it is steering, which makes none."""

        def act() -> None:
            values, steps = self._sim.params, self._track.steps
            checked = self._sim.scene.params.check(changes, values)  # one may set others
            self._edit(checked, reviving=gesture is not None)
            if gesture is not None:
                steps = steps.taking(Edited({name: values[name] for name in checked}, checked, gesture))
            self._accept(steps)

        return self._send(act, (frozenset(changes), gesture))

    def set_from_start(self, changes: Values, gesture: int) -> int:
        """Simulates the run again with other starting values, and holds the playhead."""
        return self._send(lambda: self._set_from_start(changes, gesture), (frozenset(changes), gesture, True))

    def move_edits_to_start(self, gesture: int) -> int:
        """The sliders that were moved live keep their values, but from the start."""

        def act() -> None:
            names = self._track.steps.edited_live()
            if timed := split(self._sim.scenario.edits, names)[1]:
                self._set_from_start({n: v for edit in timed for n, v in edit.changes.items()}, gesture)

        return self._send(act)

    def replay(self, scene: str, replay: Replay | None) -> int:
        return self._send(lambda: setattr(self._tracks[scene], "replay", replay), ("replay", scene))

    def undo(self) -> int:
        def act() -> None:
            if (steps := self._track.steps).undo:
                self._retrace(steps.undo[-1], steps.undone, backward=True)

        return self._send(act)

    def redo(self) -> int:
        def act() -> None:
            if (steps := self._track.steps).redo:
                self._retrace(steps.redo[-1], steps.redone, backward=False)

        return self._send(act)

    def seek(self, tick: int) -> int:
        return self._send(lambda: self._seek(tick), "seek")

    def step(self, ticks: int) -> int:
        def act() -> None:
            self._playing = False
            self._seek(max(self._sim.tick + ticks, 0))

        return self._send(act)

    def restart(self) -> int:
        def act() -> None:
            self._sim.restart()
            self._track.stuck = False
            self._jumped()
            self._record_ahead(_RERUN_PATIENCE)

        return self._send(act, "restart")

    def pace(self, playing: bool | None, speed: float) -> int:
        """Plays, pauses, or with None only changes the speed."""

        def act() -> None:
            self._speed = self._achieved = speed
            if playing not in (None, self._playing):
                self._playing, self._halted = not self._playing, False
                if self._playing and self._scene and self._track.has_played_out:
                    self._seek(0)
                self._reset_clock()

        return self._send(act)

    def toggle_pin(self) -> int:
        return self._send(lambda: self._accept(self._track.toggle_pin()))

    def unpin(self, colour: str) -> int:
        return self._send(lambda: self._accept(self._track.unpin(colour)))

    def rename_pin(self, colour: str, name: str) -> int:
        def act() -> None:
            self._track.pins.rename(colour, name)
            self._accept(self._track.steps)

        return self._send(act)

    def stop(self, patience: float) -> bool:
        """False if the thread is still inside the compiler, which cannot be interrupted."""
        self._stopping = True
        self._wake.set()
        self._thread.join(patience)
        return not self._thread.is_alive()

    def _send(self, act: Callable[[], None], topic: Hashable = None) -> int:
        self.sent += 1
        self._commands.append(_Command(self.sent, act, topic))
        self._wake.set()
        return self.sent

    @property
    def _track(self) -> Track:
        if not self._scene:
            raise KinelabError("no scene is open yet; choose one")
        return self._tracks[self._scene]

    @property
    def _sim(self) -> Simulation:
        return self._track.sim

    def _open(self, scenario: Scenario, tag: Any) -> Displaced | None:
        """Plays a scenario from its start or, if it was saved at some moment, waits there.

        The scene's pins stay, unless the scenario has a list of its own.
        """
        scene, tick, own = scenario.scene, ticks_in("time", scenario.time or 0), scenario.study.pins
        sim, displaced = Simulation(replace(scenario, study=Study()), history_cap=HISTORY_CAP), None
        track = Track(sim, tag, pins=Pins(own or ()))
        if old := self._tracks.get(scene):
            track.steps, track.pins = old.steps, old.pins if own is None else track.pins
            left = bound_for(self._goal if scene == self._scene else None, old.sim.scenario)
            study = Study(pins=None if own is None else old.pins.kept)
            displaced = Displaced(replace(left, study=study), old.tag)
        self._tracks[scene] = track
        self._scene, self._playing = scene, scenario.time is None
        self._jumped(goal=tick or None)
        return displaced

    def _edit(self, changes: Values, *, reviving: bool) -> None:
        """An edit that is `reviving` restarts a run that is over, where it would otherwise do nothing."""
        self._sim.set(**changes)
        self._revision, self._goal = self._revision + 1, None
        self._floor = min(self._floor, self._sim.tick)
        try:
            if reviving and self._track.last_tick is not None:
                self._sim.restart()
                self._jumped()
        except KinelabError as error:  # the edit itself stands
            self.errors.put(error)

    def _set_from_start(self, changes: Values, gesture: int) -> None:
        start = self._sim.scenario.values
        changes = self._sim.scene.params.check(changes, start)  # one may set others
        removed = self._rerun(changes)
        step = Edited({name: start[name] for name in changes}, changes, gesture, removed)
        self._accept(self._track.steps.taking(step))
        self._record_ahead(_RERUN_PATIENCE)

    def _rerun(self, changes: Values, restored: Edits = ()) -> Edits:
        present = self._goal or self._sim.tick
        removed, sim = self._track.begin_again(changes, restored), self._sim
        present = present if present <= _LONGEST_RERUN else 0
        try:
            with contextlib.suppress(Stopped), stopping_unless(lambda: not self._stopping):
                step_for_a_slice(sim, present, _RERUN_PATIENCE)
        except KinelabError as error:  # the edit itself stands
            present = sim.tick
            self.errors.put(error)
        # The clock runs on, so that play keeps its pace through a drag.
        self._playing, self._halted = self._playing or self._halted, False
        self._revision, self._goal = self._revision + 1, present if sim.tick < present else None
        self._floor = min(self._floor, sim.tick)
        return removed

    def _retrace(self, step: Step, moved: Callable[[Step], Steps], *, backward: bool) -> None:
        if isinstance(step, Edited):
            changes = step.before if backward else step.after
            if step.removed is None and not self._track.replay:
                self._edit(changes, reviving=True)
            else:
                self._rerun(changes, step.removed or () if backward else ())
            self._accept(moved(step))
            self._record_ahead(_RERUN_PATIENCE)
        elif isinstance(step, Unpinned):
            self._accept(moved(self._track.retrace_pin(step, backward)))
        elif displaced := self._open(step.scenario, step.tag):
            # The way back leads to the run as it stands now, with all the driving since it was opened.
            self._accept(moved(displaced), displaced)

    def _accept(self, steps: Steps, displaced: Displaced | None = None) -> None:
        track, scenario = self._track, bound_for(self._goal, self._sim.scenario)
        track.steps, track.stuck = steps, False
        self.receipts.append(Receipt(self._ticket, scenario, track.tag, steps, displaced, track.pins.kept))

    def _reset_clock(self) -> None:
        self._clock, self._owed = time.perf_counter(), 0.0
        self._floor = self._sim.tick if self._scene else 0

    def _jumped(self, goal: int | None = None) -> None:
        self._revision, self._goal = self._revision + 1, goal
        self._halted = False
        self._reset_clock()

    def _seek(self, tick: int) -> None:
        recorded = self._sim.recording.ticks - 1
        self._sim.seek(min(tick, recorded) / TICKS_PER_SECOND)
        self._jumped(goal=tick if tick > recorded else None)

    def _work(self) -> None:
        prepare_labels()
        while not self._stopping or self._commands:  # an edit made just before quitting is still kept
            self._wake.clear()
            ticket, hurry = self._obey(), False
            try:
                if self._scene:
                    hurry = self._advance_or_halt()
                    behind = self._record_ahead(SLICE)
                    behind |= self._track.advance_pins(self._forecaster.horizon, self.pin_errors)
                    self._publish(ticket, behind)
                    hurry |= behind
            except BaseException as error:
                self._playing, self._goal, hurry = False, None, False
                self.errors.put_once(error)
            self.preparation.finish()
            self.acknowledged = ticket
            if not hurry and not self._commands and not self._stopping:
                self._wake.wait(_PERIOD if self._playing else None)

    def _obey(self) -> int:
        """Carries out what is waiting, and gives the last ticket."""
        waiting = [self._commands.popleft() for _ in range(len(self._commands))]
        for _, alike in groupby(waiting, lambda command: command.topic or command.ticket):
            # A short seek lands before the next command; a long one gives way to it.
            patience = time.perf_counter() + _SEEK_PATIENCE
            while self._goal is not None and time.perf_counter() < patience and not self._stopping:
                self._advance_or_halt()
            for earlier, command in enumerate(reversed(list(alike))):
                try:
                    self._ticket = command.ticket
                    command.act()
                    break
                except BaseException as error:  # a refused command changes nothing
                    if not earlier:
                        self.errors.put(as_exception(error))
        return waiting[-1].ticket if waiting else self.acknowledged

    def _advance_or_halt(self) -> bool:
        try:
            with stopping_unless(lambda: not self._stopping):
                return self._advance()
        except Stopped:
            return False
        except BaseException as error:  # the run stands at its last good tick
            self._halted, self._playing, self._goal = self._playing, False, None
            self.errors.put(as_exception(error))
            return False

    def _advance(self) -> bool:
        """Steps as far as is due, for a bounded time. True if there is more to do at once."""
        sim = self._sim
        if self._goal is not None:
            step_for_a_slice(sim, self._goal - sim.tick)
            if sim.tick >= self._goal:
                self._jumped()
            return self._goal is not None
        if not self._playing:
            return False
        if (loop := self._track.loop) and sim.tick >= loop[1]:
            self._seek(loop[0])
            return self._goal is not None
        clock, rate = time.perf_counter(), self._speed * TICKS_PER_SECOND
        elapsed, self._clock = clock - self._clock, clock
        owed = self._owed + elapsed * rate
        forgiven = max(owed - 1 - _MOST_BEHIND * rate, 0.0)
        due = min(int(owed - forgiven), loop[1] - sim.tick) if loop else int(owed - forgiven)
        self._owed = owed - forgiven - step_for_a_slice(sim, due)
        kept_up = self._speed - forgiven / TICKS_PER_SECOND / max(elapsed, 1e-9)
        self._achieved += (kept_up - self._achieved) * min(elapsed / 0.5, 1.0)
        self._playing = not self._track.has_played_out
        return self._playing and self._owed >= 1

    def _record_ahead(self, seconds: float) -> bool:
        with stopping_unless(lambda: not self._stopping):
            return self._goal is None and self._track.record_ahead(seconds, self.errors)

    def _publish(self, ticket: int, behind: bool) -> None:
        sim, rate = self._sim, self._speed * TICKS_PER_SECOND
        self.snapshot = Snapshot(
            run=Run.of(sim),
            pins=self._track.pins.runs,
            ticket=ticket,
            revision=self._revision,
            playing=self._playing,
            achieved=self._achieved,
            goal=self._goal,
            clock=self._clock,
            due=sim.tick + self._owed - 1 - 2 * _PERIOD * rate,
            rate=rate,
            floor=self._floor,
            behind=behind,
        )
        self._forecaster.request(self.snapshot)
