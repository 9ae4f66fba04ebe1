"""Simulated time, the log of events, and the pauses in which a long kernel call can be stopped."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Annotated, Any

from numba.extending import overload

from kinelab.physics.core.callbacks import call_python
from kinelab.physics.core.compiler import Array, law
from kinelab.physics.core.records import Record, new_record

TICKS_PER_SECOND = 100
TICK = 1.0 / TICKS_PER_SECOND
BATCH_TICKS = 512  # the most ticks in one kernel call

_LOG_SIZE = 4 * BATCH_TICKS
_PAUSE_EVERY = 50_000.0  # µs of work. A pause waits for the GIL, so more of them would slow the window's runs
_wanted: ContextVar[Callable[[], bool]] = ContextVar("wanted", default=lambda: True)


class Stopped(Exception):
    """The work was no longer wanted."""


class Clock(Record):
    tick: int  # the one being reached
    pause_id: int
    substeps_between_pauses: int
    substeps_left: int
    logged: int
    event_kinds: Annotated[Array, "i8", _LOG_SIZE]
    event_times: Annotated[Array, "f8", _LOG_SIZE]
    event_ticks: Annotated[Array, "i8", _LOG_SIZE]


def new_clock(tick: int, substep_cost: float) -> Clock:
    """`substep_cost` is a rough figure, in µs. It spaces the pauses, and changes no result."""
    check_wanted()
    clock = new_record(Clock)
    clock.tick, clock.pause_id = tick, id(check_wanted)
    clock.substeps_left = clock.substeps_between_pauses = int(_PAUSE_EVERY / substep_cost) + 1
    return clock


@contextlib.contextmanager
def stopping_unless(wanted: Callable[[], bool]) -> Iterator[None]:
    """On this thread, a long kernel call raises Stopped soon after `wanted()` turns false."""
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


def check_wanted() -> None:
    """Merely running this lets Python raise a Ctrl-C that is waiting."""
    if not _wanted.get()():
        raise Stopped


def _pause_by_id(pause_id: int) -> None:
    check_wanted()


@overload(_pause_by_id, strict=False)  # type: ignore[untyped-decorator]
def _(pause_id: Any) -> Any:
    return lambda pause_id: call_python(pause_id)


@law
def count_substep(clock: Clock) -> None:
    """Any loop whose length the sliders decide calls this at each turn, so that it can be interrupted."""
    clock.substeps_left -= 1
    if clock.substeps_left <= 0:
        clock.substeps_left = clock.substeps_between_pauses
        _pause_by_id(clock.pause_id)


@law
def tick_start(clock: Clock) -> float:
    return (clock.tick - 1) * TICK


@law
def tick_end(clock: Clock) -> float:
    return clock.tick * TICK


@law
def emit(clock: Clock, kind: int, time: float) -> None:
    """Logs an event, of a kind that `Events.add` gave."""
    if clock.logged < _LOG_SIZE:
        clock.event_kinds[clock.logged], clock.event_times[clock.logged] = kind, time
        clock.event_ticks[clock.logged] = clock.tick
        clock.logged += 1
