"""A moment of a run that can be stepped onward. Cursors never change, so threads may share them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.clock import BATCH_TICKS, TICKS_PER_SECOND, Clock, new_clock
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.records import copied
from kinelab.physics.core.tables import join_rows
from kinelab.physics.errors import InputError, SceneError, SimulationError
from kinelab.physics.scenario import Edit
from kinelab.physics.spec.channels import Event
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Change, Scene


class Stretch(NamedTuple):
    """Some ticks of a run: a row of channels for each, `time` first, and the cursor at the last."""

    rows: Array
    events: list[Event]
    end: "Cursor"


@dataclass(frozen=True, eq=False)
class Cursor:
    scene: Scene
    tick: int
    values: Values
    model: Any
    state: Any
    row: Array  # the channels now, `time` first

    @staticmethod
    def at_start(scene: Scene, values: Values) -> "Cursor":
        model = scene.build(values)
        width = 1 + len(scene.channels_for(values))
        return Cursor(scene, 0, values, model, scene.start(model), np.zeros(width))._run(0).end

    @property
    def time(self) -> float:
        return self.tick / TICKS_PER_SECOND

    def edited(self, changes: Values) -> "Cursor":
        """The same moment with some live parameters changed."""
        self.scene.params.require_live(changes)
        values = {**self.values, **changes}
        model, state = self.scene.build(values), copied(self.state)
        if len(self.scene.channels_for(values)) != len(self.row) - 1:
            raise InputError(
                f"{', '.join(changes)} changes the number of channels; declare it with live=False"
            )
        self.scene.adapt(Change(self.time, changes, self.model, model), state)
        return replace(self, values=values, model=model, state=state)._run(0).end

    def replayed(self, edit: Edit) -> "Cursor":
        """`edited` for an edit from a scenario, whose refusal has to say which edit it was."""
        try:
            return self.edited(edit.changes)
        except SceneError:
            raise
        except InputError as error:
            raise InputError(f"the edit at {edit.time:g} s: {error}") from None

    def follow(self, edits: Sequence[Edit], until: int, batch: int = BATCH_TICKS) -> Iterator[Stretch]:
        """Steps to a tick, in stretches that never cross a multiple of `batch`.

        An edit acts as its tick is left, so a cursor that has just arrived does not hold it yet.
        """
        cursor = self
        upcoming = bisect_left(edits, self.tick, key=lambda edit: edit.tick)
        while cursor.tick < until:
            if upcoming < len(edits) and edits[upcoming].tick == cursor.tick:
                cursor = cursor.replayed(edits[upcoming])
                upcoming += 1
            next_edit = edits[upcoming].tick if upcoming < len(edits) else until
            clock = cursor._new_clock()
            try:
                stretch, finite = cursor._stretch(
                    min(until, next_edit, (cursor.tick // batch + 1) * batch) - cursor.tick, clock
                )
            except SceneError:
                if clock.tick - 1 > cursor.tick:
                    yield cursor._run(int(clock.tick) - 1 - cursor.tick)
                raise
            if not finite:
                good = int(np.isfinite(stretch.rows).all(axis=1).argmin())
                if good:
                    yield cursor._run(good)
                raise SimulationError(
                    f"the motion ran away after {(cursor.tick + good) / TICKS_PER_SECOND:g} s, faster than "
                    "can be computed; use gentler forces, or more mass or inertia"
                )
            yield stretch
            cursor = stretch.end

    def _new_clock(self) -> Clock:
        return new_clock(self.tick, self.scene.substep_cost(self.model))

    def _run(self, ticks: int) -> Stretch:
        return self._stretch(ticks, self._new_clock())[0]

    def _stretch(self, ticks: int, clock: Clock) -> tuple[Stretch, bool]:
        """And whether all its rows are finite."""
        scene, state = self.scene, copied(self.state)
        sizes = scene.channels.sizes_in_code
        declared = np.empty((ticks + 1, len(sizes)))
        extra = np.empty((ticks + 1, len(self.row) - 1 - len(sizes)))
        scene.motion.run(self.model, state, clock, declared, extra)
        rows = np.empty((ticks + 1, len(self.row)))
        finite = join_rows(self.tick, declared / sizes if scene.channels.converted else declared, extra, rows)
        end = Cursor(scene, self.tick + ticks, self.values, self.model, state, rows[-1].copy())
        return Stretch(rows[1:], self._events(clock), end), finite

    def _events(self, clock: Clock) -> list[Event]:
        count, kinds = clock.logged, self.scene.events
        if not count:
            return []
        logged = (
            field[:count].tolist() for field in (clock.event_kinds, clock.event_times, clock.event_ticks)
        )
        return [
            Event(round(time, 9), kinds[kind].name, kinds[kind].reason, tick)
            for kind, time, tick in zip(*logged, strict=True)
        ]
