"""Carries what went wrong on a thread to the window."""

import queue
import traceback
from collections.abc import Iterator


def as_exception(error: BaseException) -> Exception:
    """A SystemExit would end a thread without a word, and the window if it were raised there."""
    if isinstance(error, Exception):
        return error
    wrapped = RuntimeError(repr(error))
    wrapped.__cause__ = error
    return wrapped


class Faults(queue.SimpleQueue[Exception]):
    def __init__(self) -> None:
        self._told: set[object] = set()

    def put_once(self, error: BaseException) -> None:
        """For work that is tried over and over: one kind of error from one line is told once."""
        places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        fault = (type(error), *places[-1:])
        if fault not in self._told:
            self._told.add(fault)
            self.put(as_exception(error))

    def drain(self) -> Iterator[Exception]:
        while not self.empty():
            yield self.get()
