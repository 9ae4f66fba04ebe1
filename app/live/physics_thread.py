"""The thread that alone owns the simulations. Commands queue up; the newest snapshot overwrites the last."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from kinelab.app.live.forecast import Forecaster
from kinelab.app.live.snapshot import Run, Snapshot
from kinelab.physics import KinelabError, Scenario, Simulation
from kinelab.physics.core.integrator import TICKS_PER_SECOND
from kinelab.physics.spec.params import Values

HISTORY_CAP = 8 * 2**20  # bytes of rows for each run; older ones are simulated again when wanted
_PERIOD = 0.01  # s between steps
_SLICE = 0.02  # s of stepping, after which commands get their turn
_SEEK_PATIENCE = 0.25  # s
_MOST_BEHIND = 0.25  # s of the clock that play may catch up; the rest is forgiven
_AFTERMATH = 4 * TICKS_PER_SECOND  # how long play goes on once a run is over, for its effects to fade


class _Command(NamedTuple):
    ticket: int
    act: Callable[[], None]
    topic: Hashable  # of two in a row on one topic, only the second matters


class PhysicsThread:
    """Each command returns a ticket; `acknowledged` passes it once `snapshot` shows its effect."""

    def __init__(self, forecaster: Forecaster) -> None:
        self.snapshot: Snapshot | None = None
        self.acknowledged = self.sent = 0
        self.errors: queue.SimpleQueue[Exception] = queue.SimpleQueue()
        self._forecaster = forecaster
        self._commands: deque[_Command] = deque()
        self._wake, self._stopping = threading.Event(), False
        # Everything below belongs to the thread.
        self._runs: dict[str, Simulation] = {}
        self._pins: dict[str, Simulation] = {}
        self._scene, self._playing, self._speed = "", False, 1.0
        self._revision = self._floor = 0
        self._goal: int | None = None
        self._clock, self._owed, self._achieved = 0.0, 0.0, 1.0
        self._pin_failed = False
        self._thread = threading.Thread(target=self._work, name="physics", daemon=True)
        self._thread.start()

    def open(self, scenario: Scenario, tick: int, playing: bool) -> int:
        def act() -> None:
            self._runs[scenario.scene] = Simulation(scenario, history_cap=HISTORY_CAP)
            self._scene, self._playing = scenario.scene, playing
            self._jumped(goal=tick or None)

        return self._send(act)

    def switch(self, scene: str) -> int:
        """Goes back to a scene's run, or starts its default one."""

        def act() -> None:
            if scene not in self._runs:
                self._runs[scene] = Simulation(scene, history_cap=HISTORY_CAP)
                self._playing = True
            self._scene = scene
            self._jumped()

        return self._send(act, "switch")

    def set(self, changes: Values, *, reviving: bool = False) -> int:
        """An edit that is `reviving` restarts a run that is over, where it would otherwise do nothing."""

        def act() -> None:
            self._sim.set(**changes)
            if reviving and self._last_tick() is not None:
                self._sim.restart()
                self._jumped()
            self._revision, self._goal = self._revision + 1, None
            self._floor = min(self._floor, self._sim.tick)

        return self._send(act, frozenset(changes))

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
            self._jumped()

        return self._send(act, "restart")

    def pace(self, playing: bool | None, speed: float) -> int:
        """Plays, pauses, or with None only changes the speed."""

        def act() -> None:
            self._speed = self._achieved = speed
            if playing not in (None, self._playing):
                self._playing = not self._playing
                if self._playing and self._scene and self._has_played_out():
                    self._seek(0)
                self._reset_clock()

        return self._send(act)

    def pin(self, pinned: bool) -> int:
        def act() -> None:
            self._pins.pop(self._scene, None)
            self._pin_failed = False
            if pinned:
                self._pins[self._scene] = self._sim.copy()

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
    def _sim(self) -> Simulation:
        if not self._scene:
            raise KinelabError("no scene is open yet; choose one")
        return self._runs[self._scene]

    def _last_tick(self) -> int | None:
        """Where play stops, if the run is over."""
        sim = self._sim
        over = sim.scene.lasts_while and sim.scene.is_over(sim.channels)  # most scenes are spared the lookup
        return sim.events[-1].tick + _AFTERMATH if over else None

    def _has_played_out(self) -> bool:
        last = self._last_tick()
        return last is not None and self._sim.tick >= last

    def _reset_clock(self) -> None:
        self._clock, self._owed = time.perf_counter(), 0.0
        self._floor = self._sim.tick if self._scene else 0

    def _jumped(self, goal: int | None = None) -> None:
        self._revision, self._goal, self._pin_failed = self._revision + 1, goal, False
        self._reset_clock()

    def _seek(self, tick: int) -> None:
        recorded = self._sim.recording.ticks - 1
        self._sim.seek(min(tick, recorded) / TICKS_PER_SECOND)
        self._jumped(goal=tick if tick > recorded else None)

    def _work(self) -> None:
        while not self._stopping:
            self._wake.clear()
            ticket = self._obey()
            hurry = False
            if self._scene:
                try:
                    hurry = self._advance()
                except Exception as error:  # the run stands at its last good tick
                    self._playing, self._goal = False, None
                    self.errors.put(error)
                hurry |= self._advance_pinned()
                self._publish()
            self.acknowledged = ticket
            if not hurry and not self._commands and not self._stopping:
                self._wake.wait(_PERIOD if self._playing else None)

    def _obey(self) -> int:
        ticket = self.acknowledged
        for _ in range(len(self._commands)):
            ticket, act, topic = self._commands.popleft()
            if topic is None or not self._commands or self._commands[0].topic != topic:
                try:
                    # A short seek lands before the next command; a long one gives way to it.
                    patience = time.perf_counter() + _SEEK_PATIENCE
                    while self._goal is not None and time.perf_counter() < patience:
                        self._advance()
                    act()
                except Exception as error:  # a refused command changes nothing
                    self._goal = None
                    self.errors.put(error)
        return ticket

    def _advance(self) -> bool:
        """Steps as far as is due, for a bounded time. True if there is more to do at once."""
        sim = self._sim
        if self._goal is not None:
            _step_for_a_slice(sim, self._goal - sim.tick)
            if sim.tick >= self._goal:
                self._jumped()
            return self._goal is not None
        if not self._playing:
            return False
        clock, rate = time.perf_counter(), self._speed * TICKS_PER_SECOND
        elapsed, self._clock = clock - self._clock, clock
        owed = self._owed + elapsed * rate
        forgiven = max(owed - 1 - _MOST_BEHIND * rate, 0.0)
        self._owed = owed - forgiven - _step_for_a_slice(sim, int(owed - forgiven))
        kept_up = self._speed - forgiven / TICKS_PER_SECOND / max(elapsed, 1e-9)
        self._achieved += (kept_up - self._achieved) * min(elapsed / 0.5, 1.0)
        self._playing = not self._has_played_out()
        return self._playing and self._owed >= 1

    def _advance_pinned(self) -> bool:
        """Keeps a pinned run as far on as the forecast, a second at a time."""
        pinned = self._pins.get(self._scene)
        if pinned is None or self._pin_failed:
            return False
        wanted = self._sim.tick + self._forecaster.horizon + TICKS_PER_SECOND
        try:
            if pinned.tick < wanted:
                _step_for_a_slice(pinned, wanted + TICKS_PER_SECOND - pinned.tick)
        except KinelabError:
            self._pin_failed = True
        return pinned.tick < wanted

    def _publish(self) -> None:
        sim, pinned, rate = self._sim, self._pins.get(self._scene), self._speed * TICKS_PER_SECOND
        self.snapshot = Snapshot(
            run=Run.of(sim),
            pinned=Run.of(pinned) if pinned else None,
            revision=self._revision,
            playing=self._playing,
            achieved=self._achieved,
            goal=self._goal,
            clock=self._clock,
            due=sim.tick + self._owed - 1 - 2 * _PERIOD * rate,
            rate=rate,
            floor=self._floor,
        )
        self._forecaster.request(self.snapshot)


def _step_for_a_slice(sim: Simulation, ticks: int) -> int:
    """Steps in growing batches, so that even a very stiff run gives the thread back soon."""
    deadline, done, batch = time.perf_counter() + _SLICE, 0, 4
    while done < ticks and time.perf_counter() < deadline:
        count = min(batch, ticks - done)
        sim.step(count)
        done, batch = done + count, batch * 3
    return done
