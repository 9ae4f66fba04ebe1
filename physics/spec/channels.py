"""What a scene reports at each tick, and the events that it logs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.records import record_type
from kinelab.physics.spec.params import AXES
from kinelab.physics.spec.units import size_in_code

CELLS = tuple(row + column for row in AXES for column in AXES)


class Channel(NamedTuple):
    name: str
    unit: str
    help: str


@dataclass(frozen=True)
class Output:
    """A field of the row that a kernel writes, which holds one channel or several."""

    unit: str
    help: str
    parts: tuple[str, ...] = ()
    prefix: str | None = None  # of each part's name, in place of the field's name and an underscore
    discrete: bool = False
    wraps: bool = False

    def channels(self, field: str) -> tuple[Channel, ...]:
        start = f"{field}_" if self.prefix is None else self.prefix
        entry = "entry " if self.parts == CELLS else ""
        several = tuple(
            Channel(start + part, self.unit, f"{self.help}, {entry}{part}") for part in self.parts
        )
        return several or (Channel(field, self.unit, self.help),)

    def field(self, name: str) -> tuple[Any, ...]:
        return (name, "f8", len(self.parts)) if self.parts else (name, "f8")


def channel(unit: str = "", help: str = "", *, discrete: bool = False, wraps: bool = False) -> float:
    """A number to report. Between ticks a `discrete` one, such as a mode, holds its value, and an angle
    that `wraps` at ±180° goes the short way round.
    """
    return cast(float, Output(unit, help, discrete=discrete, wraps=wraps))


def vector_channel(unit: str = "", help: str = "", *, prefix: str | None = None) -> Array:
    """Three channels in world axes, named `field_x` and so on unless a prefix is given."""
    return cast(Array, Output(unit, help, AXES, prefix))


def matrix_channel(help: str, *, prefix: str) -> Array:
    """Nine channels, row by row: the first letter is a world axis, and the second the vehicle's."""
    return cast(Array, Output("", help, CELLS, prefix))


class Channels:
    """Those of a class whose attributes declare them, in its order. A kernel's row has those attributes."""

    def __init__(self, row: type) -> None:
        outputs = {name: value for name, value in vars(row).items() if isinstance(value, Output)}
        self.declared = tuple(
            channel for name, output in outputs.items() for channel in output.channels(name)
        )
        columns = {channel.name: column for column, channel in enumerate(self.declared, start=1)}
        self._discrete = [columns[name] for name, output in outputs.items() if output.discrete]
        self._wrapping = [columns[name] for name, output in outputs.items() if output.wraps]
        self.sizes_in_code = np.array([size_in_code(channel.unit) for channel in self.declared])
        self.converted = bool((self.sizes_in_code != 1).any())
        self._fields = [output.field(name) for name, output in outputs.items()]

    def blend(self, before: Array, after: Array, share: Array | float) -> Array:
        """The channels some way from one tick to the next, by a straight line. Row 0 of each is the time."""
        change = after - before
        change[self._discrete] = 0.0
        blended: Array = before + share * change
        for row in self._wrapping:
            angle = before[row] + share * ((change[row] + 180) % 360 - 180)
            blended[row] = angle - 360 * np.rint(angle / 360)
        return blended

    def row_type(self) -> np.dtype[Any]:
        return record_type(self._fields)


class EventKind(NamedTuple):
    name: str
    help: str
    reason: str = ""


class Events:
    """The kinds of event that a scene can log."""

    def __init__(self) -> None:
        self._kinds: list[EventKind] = []

    def add(self, name: str, help: str, reason: str = "") -> int:
        """The number by which a kernel emits it."""
        self._kinds.append(EventKind(name, help, reason))
        return len(self._kinds) - 1

    def __iter__(self) -> Iterator[EventKind]:
        return iter(self._kinds)

    def __getitem__(self, number: int) -> EventKind:
        return self._kinds[number]


class Event(NamedTuple):
    time: float
    name: str
    reason: str
    tick: int  # the tick at which the run learned of it
