"""Word of slow preparation, such as a hull's coefficients, for whoever waits on this thread."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from kinelab.physics.core.clock import check_wanted

_listener: ContextVar[Callable[[str, float], None]] = ContextVar("listener", default=lambda work, share: None)


@contextlib.contextmanager
def reporting_to(listener: Callable[[str, float], None]) -> Iterator[None]:
    """The listener is given the work in words, and the share of it that is done."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(work: str, share: float) -> None:
    """The work can also be stopped here."""
    check_wanted()
    _listener.get()(work, share)
