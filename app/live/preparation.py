"""The slow preparation that a thread is busy with, such as compiling, for the window to tell of."""

import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from numba.core import event

from kinelab.physics.core.progress import reporting_to

PATIENCE = 0.4  # s before a wait is explained
_COMPILING = "Compiling the physics. This is done once, and can take a minute"
_FUNCTIONS = 170  # about as many as the largest scene compiles; a smaller one's bar ends early
_own = threading.local()


class Progress(NamedTuple):
    work: str
    share: float
    since: float  # a reading of time.monotonic

    @property
    def is_long(self) -> bool:
        return time.monotonic() - self.since > PATIENCE


class Preparation:
    """One thread writes it, and any may read `now`."""

    def __init__(self) -> None:
        self.now: Progress | None = None
        self._compiled = 0

    def watch(self, work: Callable[[], None]) -> None:
        """Does the thread's work."""
        _own.preparation = self
        with reporting_to(self._report):
            work()

    def finish(self) -> None:
        self.now, self._compiled = None, 0

    def count_compiled(self, functions: int) -> None:
        self._compiled += functions
        self._report(_COMPILING, min(self._compiled / _FUNCTIONS, 0.98), compiling=True)

    def _report(self, work: str, share: float, compiling: bool = False) -> None:
        if compiling or not self._compiled:  # beside the compiler, other work is only a flicker
            self.now = Progress(work, share, self.now.since if self.now else time.monotonic())


class _Compiler(event.Listener):  # type: ignore[misc]
    """numba tells of each function that is not in its cache, on the thread that compiles it."""

    unfinished = 0  # numba's own lock guards it

    def on_start(self, _: Any) -> None:
        self.unfinished += 1
        if hasattr(_own, "preparation"):
            _own.preparation.count_compiled(0)

    def on_end(self, _: Any) -> None:
        self.unfinished -= 1
        if hasattr(_own, "preparation"):
            _own.preparation.count_compiled(1)


_compiler = _Compiler()
event.register("numba:compile", _compiler)


def is_compiling() -> bool:
    """On any thread."""
    return _compiler.unfinished > 0
