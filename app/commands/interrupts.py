"""Ctrl-C, and the signals that mean the same. It imports little, to be in place before anything slow."""

import _thread
import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
STOPPING = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
_TIDYING = 1.0  # s after an interrupt, in which another would only break the clearing up
_RETRY = 0.02  # s


@contextlib.contextmanager
def handled_by(handler: Callable[[int], object]) -> Iterator[None]:
    """A signal that is ignored, as under nohup, stays so."""
    in_charge = threading.current_thread() is threading.main_thread()
    usual = {
        n: way for n in STOPPING if in_charge and (way := signal.getsignal(n)) not in (signal.SIG_IGN, None)
    }
    try:
        for number in usual:
            signal.signal(number, lambda number, _: handler(number))
        yield
    finally:
        for number, way in usual.items():
            signal.signal(number, way)


@contextlib.contextmanager
def raising() -> Iterator[None]:
    """Each signal leaves the block as a KeyboardInterrupt, whatever a library makes of it on the way."""
    last, calm_until, usual_hook = 0, 0.0, sys.unraisablehook

    def interrupt(number: int) -> None:
        nonlocal last, calm_until
        if time.monotonic() >= calm_until:
            last, calm_until = number, time.monotonic() + _TIDYING
            raise KeyboardInterrupt

    def unraisable(report: Any) -> None:
        """Python drops an exception in a finalizer or in a callback from C, and the compiler has many."""
        nonlocal calm_until
        if last and report.exc_type is KeyboardInterrupt:
            calm_until = 0.0
            threading.Timer(_RETRY, _thread.interrupt_main, [last]).start()
        elif not last:  # after an interrupt, half-made objects complain as they go
            usual_hook(report)

    sys.unraisablehook = unraisable
    try:
        with handled_by(interrupt):
            yield
    except Exception as error:
        if last and not type(error).__module__.startswith("kinelab"):  # such as an ImportError
            raise KeyboardInterrupt from None
        raise
    finally:
        sys.unraisablehook = usual_hook


@contextlib.contextmanager
def postponed() -> Iterator[None]:
    """For a last save, which an interrupt must wait for."""
    arrived: list[int] = []
    with handled_by(arrived.append):
        yield
    if arrived:
        raise KeyboardInterrupt
