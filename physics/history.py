"""The channels of a run so far, as a read-only view that any thread may hold without a lock."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from kinelab.physics.core.clock import BATCH_TICKS, TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.tables import BLOCK_TICKS
from kinelab.physics.errors import unknown_name

if TYPE_CHECKING:  # to callers, a history is a plain Mapping
    _Dict = object
else:
    _Dict = dict

CHUNK_TICKS = BATCH_TICKS


class UnknownChannel(KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class _SeenAsDict(_Dict):
    """pandas takes columns only from a real dict. This one holds nothing itself, and cannot be changed."""

    def _refuse(self, *given: object, **named: object) -> NoReturn:
        raise TypeError("a history is read-only; dict(history) gives a copy that can be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __post_init__(self: Any) -> None:
        dict.__setitem__(self, None, None)  # json would otherwise take it for empty, without asking

    def copy(self: Any) -> dict[str, Array]:
        return dict(self)

    def __or__(self: Any, other: Any) -> Any:
        return dict(self) | other

    def __ne__(self, other: object) -> bool:
        return not self == other


@dataclass(frozen=True, eq=False, repr=False)
class History(Mapping[str, Array], _SeenAsDict):
    """`history["z"]` is a numpy array with an entry a tick, beside `history["time"]`."""

    columns: Mapping[str, int]
    ticks: int  # the number of rows
    chunks: tuple[Array | None, ...]  # each (channels, CHUNK_TICKS); None where dropped for the memory cap
    envelope: Array  # (channels, blocks, 2): the least and greatest value in each finished block
    recompute: Callable[[int], Array]

    def __getitem__(self, name: str) -> Array:
        return self.table([name]).ravel()

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def __repr__(self) -> str:
        return f"<History of {self.ticks:,} ticks: {', '.join(self.columns)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a copy holds every row, and so needs no scene."""
        rows = self.table(list(self.columns))
        chunks = tuple(rows[:, first : first + CHUNK_TICKS] for first in range(0, self.ticks, CHUNK_TICKS))
        return History, (dict(self.columns), self.ticks, chunks, self.envelope[:, : self._blocks()], None)

    def until(self, tick: int) -> "History":
        return History(self.columns, min(self.ticks, tick + 1), self.chunks, self.envelope, self.recompute)

    def table(self, names: list[str], first: int = 0, stop: int | None = None) -> Array:
        """A row a channel over a range of ticks. Dropped chunks are simulated again, to the same bits."""
        rows, parts = self._rows(names), []
        first, stop = max(first, 0), self.ticks if stop is None else min(stop, self.ticks)
        for index in range(first // CHUNK_TICKS, -(-stop // CHUNK_TICKS)):
            chunk, start = self.chunks[index], index * CHUNK_TICKS
            chunk = self.recompute(index) if chunk is None else chunk
            parts.append(chunk[rows, max(first - start, 0) : stop - start])
        if len(parts) == 1:
            return parts[0]
        return np.concatenate(parts, axis=1) if parts else np.empty((len(names), 0))

    def row(self, tick: int) -> Array:
        """Every channel at one tick, in the order of `columns`."""
        index, within = divmod(tick, CHUNK_TICKS)
        chunk = self.chunks[index]
        return np.array((self.recompute(index) if chunk is None else chunk)[:, within])

    def recent(self, names: list[str], ticks: int) -> Array:
        """The last rows, as many of them as are in memory; it never simulates."""
        return self.table(names, self._held_from(max(self.ticks - ticks, 0), self.ticks))

    def outline(self, name: str, first: int, stop: int, buckets: int) -> tuple[Array, Array]:
        """Times and values that draw like the channel, peaks included, in about 2 × buckets points at most.

        Buckets begin at multiples of their length, so that a scrolling plot does not shimmer.
        """
        first, stop = max(first, 0), min(stop, self.ticks)
        if first >= stop:
            return np.empty(0), np.empty(0)
        stride = math.ceil((stop - first) / max(buckets, 1))
        start = first - first % stride
        if stride < BLOCK_TICKS // 2 and self._held_from(start, stop) == start:
            if stride <= 2:
                times, values = self.table(["time", name], first, stop)
                return times, values
            (values,) = self.table([name], start, stop)
            return _zigzag(values, values, stride, start, 1, stop)
        group = math.ceil(stride / BLOCK_TICKS)
        first_block = first // (BLOCK_TICKS * group) * group
        stop_block = min(math.ceil(stop / BLOCK_TICKS), self._blocks())
        low, high = self.envelope[self._rows([name])[0], first_block:stop_block].T
        tail = self.recent([name], self.ticks % BLOCK_TICKS)
        if stop > self._blocks() * BLOCK_TICKS and tail.size:
            low, high = np.append(low, tail.min()), np.append(high, tail.max())
        return _zigzag(low, high, group, first_block * BLOCK_TICKS, BLOCK_TICKS, stop)

    def _blocks(self) -> int:
        return self.ticks // BLOCK_TICKS

    def _held_from(self, first: int, stop: int) -> int:
        """The earliest tick from which every row up to `stop` is in memory."""
        for index in range((stop - 1) // CHUNK_TICKS, first // CHUNK_TICKS - 1, -1):
            if self.chunks[index] is None:
                return min((index + 1) * CHUNK_TICKS, stop)
        return first

    def _rows(self, names: list[str]) -> list[int]:
        try:
            return [self.columns[name] for name in names]
        except KeyError as error:
            raise UnknownChannel(str(unknown_name("channel", str(error.args[0]), self.columns))) from None


def _zigzag(
    low: Array, high: Array, group: int, first: int, ticks_each: int, stop: int
) -> tuple[Array, Array]:
    """Both extremes of each group of entries, in the order in which the curve is heading."""
    if len(low) == 0:
        return np.empty(0), np.empty(0)
    starts = np.arange(0, len(low), group)
    least, most = np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)
    middle = least + most
    values, falling = np.empty(2 * len(starts)), middle[1:] < middle[:-1]
    values[0::2], values[1::2] = least, most
    np.copyto(values[2::2], most[1:], where=falling)
    np.copyto(values[3::2], least[1:], where=falling)
    ticks = first + np.arange(0.5, len(values)) * (group * ticks_each / 2)
    return np.minimum(ticks, stop - 1) / TICKS_PER_SECOND, values
