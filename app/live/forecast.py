"""The coming seconds: the real simulation run ahead, on a thread that keeps only the newest request."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinelab.app.frames.run import values_at
from kinelab.app.live.faults import Faults
from kinelab.app.live.preparation import Preparation
from kinelab.app.live.snapshot import Snapshot
from kinelab.app.views.view import Moment
from kinelab.physics import Event, History, KinelabError, Scenario
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.core.compiler import Array
from kinelab.physics.cursor import Cursor
from kinelab.physics.history import CHUNK_TICKS
from kinelab.physics.scenario import Edit

_SPARE = TICKS_PER_SECOND  # ticks past the horizon, so that play extends a forecast only once a second
_BUDGET = 0.25  # s of this thread's processor time for one forecast
_SLOW_BATCH = 0.05  # s
_BUDGET_IN_A_DRAG = 0.04  # once a newer request is waiting


@dataclass(frozen=True, eq=False)
class Forecast:
    revision: int
    horizon: int  # the ticks that were asked for
    reach: int  # and the ticks ahead that can be kept up, which a slow setting makes fewer
    columns: dict[str, int]
    rows: Array  # (channels, ticks), ending at `end`
    events: tuple[Event, ...]
    scenario: Scenario
    end: Cursor
    failure: str = ""  # why the run cannot go past `end`

    @property
    def first(self) -> int:
        return self.end.tick + 1 - len(self.rows[0])

    def last(self, tick: float) -> int:
        """The last tick to show, as seen from the present."""
        return min(int(tick) + self.reach, self.end.tick)

    def ahead(self, name: str, tick: float) -> Array:
        """A channel from the present to the horizon."""
        return self.rows[
            self.columns[name], max(int(tick) - self.first, 0) : self.last(tick) + 1 - self.first
        ]

    def moment(self, tick: int) -> Moment:
        now = dict(zip(self.columns, self.rows[:, tick - self.first].tolist(), strict=True))
        history = self._history.until(tick - self.first)
        events = [event for event in self.events if event.tick <= tick]
        values = values_at(tick, self.scenario, self.end)
        return Moment(tick / TICKS_PER_SECOND, now, values, history, events, self.scenario)

    def lasting_moment(self, tick: int) -> Moment:
        """For the few ticks that are asked for at every frame."""
        if tick not in self._lasting:
            self._lasting[tick] = self.moment(tick)
        return self._lasting[tick]

    @cached_property
    def _lasting(self) -> dict[int, Moment]:
        return {}

    @cached_property
    def _history(self) -> History:
        rows = self.rows  # not through self: what is kept for as long as a forecast lives holds its moments

        def chunk(index: int) -> Array:
            return rows[:, index * CHUNK_TICKS : (index + 1) * CHUNK_TICKS]

        chunks = tuple(map(chunk, range(self.rows.shape[1] // CHUNK_TICKS + 1)))
        return History(self.columns, self.rows.shape[1], chunks, np.empty((len(self.columns), 0, 2)), chunk)


class Forecaster:
    def __init__(self) -> None:
        self.newest: Forecast | None = None
        self.horizon = 0  # ticks; 0 for no forecast
        self.errors = Faults()
        self.preparation = Preparation()
        self._wanted: Snapshot | None = None
        self._failed_at: object = None
        self._wake, self._stopping = threading.Event(), False
        self._thread = threading.Thread(
            target=self.preparation.watch, args=[self._work], name="forecast", daemon=True
        )
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._wanted is not None and not self._serves(self._wanted)

    def set_horizon(self, ticks: int) -> None:
        if ticks != self.horizon:
            self.horizon = ticks
            self._wake.set()

    def request(self, snapshot: Snapshot) -> None:
        self._wanted = snapshot
        if self.busy:
            self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        self._thread.join(2.0)

    def _serves(self, snapshot: Snapshot) -> bool:
        known = self.newest
        if (
            not self.horizon
            or snapshot.goal is not None
            or self._failed_at == _attempt(snapshot, self.horizon)
        ):
            return True
        if known is None or (known.revision, known.horizon) != (snapshot.revision, self.horizon):
            return False
        return bool(known.failure) or snapshot.run.cursor.tick + known.reach <= known.end.tick

    def _work(self) -> None:
        while self._wake.wait() and not self._stopping:
            self._wake.clear()
            wanted, horizon = self._wanted, self.horizon
            if wanted is None:
                continue
            try:
                if not self._serves(wanted):
                    with stopping_unless(lambda: not self._stopping):
                        self.newest, self._failed_at = self._run_ahead(wanted, horizon), None
            except Stopped:
                return
            except BaseException as error:
                self.errors.put_once(error)
                self.newest, self._failed_at = None, _attempt(wanted, horizon)
            self.preparation.finish()

    def _run_ahead(self, snapshot: Snapshot, horizon: int) -> Forecast:
        run, known, began = snapshot.run, self.newest, time.thread_time()
        present = run.cursor.tick
        # The cursor already holds any edit at its own tick, and so does a forecast that starts from it.
        edits = [edit for edit in run.scenario.edits if edit.tick > present]
        cursor, parts, reach, failure = run.cursor, [run.cursor.row[:, None]], horizon, ""
        events: list[Event] = []
        if known and (known.revision, known.horizon) == (snapshot.revision, horizon):
            reach = known.reach
            if known.first <= present < known.end.tick:
                cursor, parts = known.end, [known.rows[:, max(present - known.first - _SPARE, 0) :]]
                events = [event for event in known.events if event.tick > present - _SPARE]
        goal, batch = present + reach + min(_SPARE, reach), 8
        one_off = True  # as far as is known of the slow batches
        try:
            while cursor.tick < goal:
                start, before = cursor, time.thread_time()
                for stretch in cursor.follow(edits, min(cursor.tick + batch, goal)):
                    parts.append(stretch.rows.T)
                    events += stretch.events
                    cursor = stretch.end
                stale = self._wanted is not None and self._wanted.revision != snapshot.revision
                taken = time.thread_time() - before
                if not stale and taken > _SLOW_BATCH and one_off and cursor.tick < present + reach:
                    # Work that is done once, such as a hull's added mass in a new pose, shortens no horizon.
                    one_off = _time_to_follow(start, edits, cursor.tick) < taken / 2
                    began += (time.thread_time() - before) * one_off
                spent = time.thread_time() - began
                if spent > (_BUDGET_IN_A_DRAG if stale else _BUDGET) and cursor.tick < present + reach:
                    reach = cursor.tick - present
                    break
                batch = batch * 4 if spent < 0.01 else batch
        except KinelabError as error:
            failure = str(error)
        rows = np.concatenate(parts, axis=1, out=np.empty((len(cursor.row), sum(p.shape[1] for p in parts))))
        columns = dict(run.recording.columns)
        return Forecast(
            snapshot.revision, horizon, reach, columns, rows, tuple(events), run.scenario, cursor, failure
        )


def _time_to_follow(start: Cursor, edits: Sequence[Edit], until: int) -> float:
    began = time.thread_time()
    for _ in start.follow(edits, until):
        pass
    return time.thread_time() - began


def _attempt(snapshot: Snapshot, horizon: int) -> tuple[int, int, int]:
    """After a fault, the forecast is tried again when this changes: at an edit, or in the next second."""
    return snapshot.revision, horizon, snapshot.run.cursor.tick // TICKS_PER_SECOND
