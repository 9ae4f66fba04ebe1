"""Takes turns on pyglet's own loop, which alone knows each platform's ways."""

import sys
import time
from collections.abc import Callable

import pyglet

FRAME = 1 / 120  # s: the shortest, for displays that do not make `flip` wait
_GAP = 0.002 if sys.platform == "darwin" else 1e-6  # s between turns; a Mac takes in events one by one


class EventLoop:
    """`turn` returns the seconds until the next one, or None to stop."""

    def __init__(self, turn: Callable[[], float | None]) -> None:
        self._turn = turn
        self._waiting = False  # for a turn that is scheduled
        self._began = self._due = 0.0
        self._error: BaseException | None = None

    def run(self) -> None:
        loop = pyglet.app.event_loop
        # Some Macs have a loop that polls at this interval, and without rest if given none.
        polls = type(loop) is not pyglet.app.base.EventLoop
        self._schedule(0)
        try:
            loop.run(FRAME if polls else None)
        finally:
            self._waiting = False
            pyglet.clock.unschedule(self._take_turn)
        if self._error:
            raise self._error

    def wake(self) -> None:
        """Brings the next turn forward to the next frame."""
        now = time.perf_counter()
        if self._waiting and self._due > max(now, self._began) + FRAME:
            pyglet.clock.unschedule(self._take_turn)
            self._schedule(self._began + FRAME - now)

    def _schedule(self, seconds: float) -> None:
        clock, seconds = pyglet.clock.get_default(), max(seconds, _GAP)
        self._waiting, self._due = True, time.perf_counter() + seconds
        clock.update_time()  # or the delay counts from the start of the last turn
        clock.schedule_once(self._take_turn, seconds)

    def _take_turn(self, _: float) -> None:
        self._waiting, self._began = False, time.perf_counter()
        try:
            seconds = self._turn()
        except BaseException as error:  # a timer of Windows's or Cocoa's would swallow it
            seconds, self._error = None, error
        if seconds is None:
            pyglet.app.event_loop.exit()
        else:
            self._schedule(seconds)
