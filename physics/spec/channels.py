"""What a scene reports at each tick, and the events that it logs."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, law

BATCH_TICKS = 512  # the most ticks in one kernel call
_LOG_SIZE = 4 * BATCH_TICKS
LOG_TYPE = np.dtype(
    [
        ("now", "i8"),  # the tick being reached, which the kernel keeps up to date
        ("count", "i8"),
        ("kind", "i8", _LOG_SIZE),
        ("time", "f8", _LOG_SIZE),
        ("tick", "i8", _LOG_SIZE),
    ]
)


class Channel(NamedTuple):
    name: str
    unit: str
    help: str


@dataclass(frozen=True)
class Output:
    """A field of the row that a kernel writes, and the channels in it."""

    field: str
    channels: tuple[Channel, ...]


def scalar(name: str, unit: str, help: str) -> Output:
    return Output(name, (Channel(name, unit, help),))


def vector(field: str, unit: str, help: str, prefix: str | None = None) -> Output:
    """Three channels in world axes, named `field_x` and so on unless a prefix is given."""
    start = f"{field}_" if prefix is None else prefix
    return Output(field, tuple(Channel(start + axis, unit, f"{help}, {axis}") for axis in "xyz"))


def matrix(field: str, prefix: str, help: str) -> Output:
    """Nine channels, row by row: the first letter is a world axis, and the second the vehicle's."""
    cells = [row + column for row in "xyz" for column in "xyz"]
    return Output(field, tuple(Channel(f"{prefix}_{cell}", "", f"{help}, entry {cell}") for cell in cells))


class Channels:
    def __init__(self, *outputs: Output) -> None:
        self.declared = tuple(channel for output in outputs for channel in output.channels)
        self.row_type: np.dtype[Any] = np.dtype(
            [(o.field, "f8", len(o.channels)) if len(o.channels) > 1 else (o.field, "f8") for o in outputs]
        )


class EventKind(NamedTuple):
    name: str
    help: str
    reason: str = ""


class Event(NamedTuple):
    time: float
    name: str
    reason: str
    tick: int  # the tick at which the run learned of it


class Sheet(NamedTuple):
    """Where a kernel writes: row 0 is the state that it was given, and each further row is one tick on."""

    rows: Array
    extra: Array  # a row a tick, for channels whose number depends on the vehicle
    log: Array


@law
def emit(log: Array, kind: int, time: float) -> None:
    entries = log[0]
    if entries.count < _LOG_SIZE:
        entries.kind[entries.count], entries.time[entries.count] = kind, time
        entries.tick[entries.count] = entries.now
        entries.count += 1
