"""Keeps a run's rows, events and checkpoints, under a cap on the rows' memory.

Rows are appended and never overwritten, which is what lets a History be read without locks: a branch
copies the arrays that it would otherwise write into. Past the cap, the chunks furthest from the present
are dropped. Each chunk has a checkpoint, so it can be simulated again when it is wanted.
"""

import copy
from collections.abc import Sequence
from functools import partial

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.tables import BLOCK_TICKS, store_rows
from kinelab.physics.cursor import Cursor, Stretch
from kinelab.physics.history import CHUNK_TICKS, History
from kinelab.physics.scenario import Edit
from kinelab.physics.spec.channels import Event

_FEWEST_CHUNKS = 4


class Recorder:
    def __init__(self, start: Cursor, cap_bytes: int) -> None:
        names = ["time", *(channel.name for channel in start.scene.channels_for(start.values))]
        self._columns = {name: index for index, name in enumerate(names)}
        self._most_chunks = max(cap_bytes // (len(names) * CHUNK_TICKS * 8), _FEWEST_CHUNKS)
        self._chunks: list[Array | None] = []
        self._held: set[int] = set()
        self._checkpoints: list[Cursor] = []
        self._envelope: Array = np.empty((len(names), CHUNK_TICKS // BLOCK_TICKS, 2), np.float32)
        self.events: tuple[Event, ...] = ()
        self.last_tick = -1
        self.end = start  # the latest cursor known on the recorded way
        self.append(Stretch(start.row[None], [], start))

    @property
    def row_bytes(self) -> int:
        return len(self._held) * len(self._columns) * CHUNK_TICKS * 8

    def copy(self) -> "Recorder":
        """A recorder that shares the finished chunks, and goes its own way from here."""
        twin = copy.copy(self)
        twin._chunks, twin._checkpoints = list(self._chunks), list(self._checkpoints)
        twin.cut_after(self.last_tick)
        return twin

    def checkpoint_before(self, tick: int) -> Cursor:
        return self._checkpoints[min(tick // CHUNK_TICKS, len(self._checkpoints) - 1)]

    def append(self, stretch: Stretch) -> None:
        """Adds the stretch that begins just after the last recorded tick."""
        opens_chunk = stretch.end.tick % CHUNK_TICKS == 0
        self._write(stretch.rows[:-1] if opens_chunk else stretch.rows)
        if opens_chunk:
            self._checkpoints.append(stretch.end)
            self._chunks.append(None)
            self._hold(len(self._chunks) - 1, np.empty((len(self._columns), CHUNK_TICKS)), stretch.end.tick)
            self._write(stretch.rows[-1:])
        self.events += tuple(stretch.events)
        self.end = stretch.end

    def cut_after(self, tick: int) -> None:
        """Forgets everything after a tick whose chunk is in memory."""
        index = tick // CHUNK_TICKS
        del self._chunks[index + 1 :], self._checkpoints[index + 1 :]
        self._held = {held for held in self._held if held <= index}
        self._chunks[index] = np.array(self._chunks[index])
        self._envelope = self._envelope.copy()
        self.events = tuple(event for event in self.events if event.tick <= tick)
        self.last_tick = tick
        self.end = self.end if self.end.tick <= tick else self._checkpoints[index]

    def restore(self, tick: int, edits: Sequence[Edit], chunks_before: int = 0) -> None:
        """Brings the chunk of a tick back into memory, with some before it."""
        here = tick // CHUNK_TICKS
        for index in range(max(here - chunks_before, 0), here + 1):
            if self._chunks[index] is None:
                self._hold(index, _simulate_chunk(self._checkpoints, edits, index), tick)

    def view(self, edits: Sequence[Edit]) -> History:
        recompute = partial(_simulate_chunk, tuple(self._checkpoints), edits)
        return History(self._columns, self.last_tick + 1, tuple(self._chunks), self._envelope, recompute)

    def _hold(self, index: int, chunk: Array, present: int) -> None:
        self._chunks[index] = chunk
        self._held.add(index)
        if len(self._held) > self._most_chunks:
            unfinished = len(self._chunks) - 1
            furthest = max(self._held - {unfinished, index}, key=lambda i: abs(i - present // CHUNK_TICKS))
            self._held.remove(furthest)
            self._chunks[furthest] = None

    def _write(self, rows: Array) -> None:
        if len(rows) == 0:
            return
        chunk, first = self._chunks[-1], self.last_tick + 1
        assert chunk is not None, "the unfinished chunk is never dropped"
        old_blocks, blocks = first // BLOCK_TICKS, (first + len(rows)) // BLOCK_TICKS
        if blocks > self._envelope.shape[1]:
            roomier = np.empty((len(self._columns), blocks * 5 // 4, 2), np.float32)
            roomier[:, :old_blocks] = self._envelope[:, :old_blocks]
            self._envelope = roomier
        assert first % CHUNK_TICKS + len(rows) <= CHUNK_TICKS and rows.shape[1] == len(chunk), "the rows fit"
        store_rows(rows, first, chunk, self._envelope)
        self.last_tick += len(rows)


def _simulate_chunk(checkpoints: Sequence[Cursor], edits: Sequence[Edit], index: int) -> Array:
    start = checkpoints[index]
    stretches = start.follow(edits, start.tick + CHUNK_TICKS - 1)
    return np.concatenate([start.row[None], *(stretch.rows for stretch in stretches)]).T.copy()
