"""Messages for the user, shown over the 3D view."""

import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

from kinelab.physics import KinelabError

_MOST = 4
_SECONDS_SHOWN = 7.0


@dataclass(eq=False)
class Notice:
    text: str
    error: bool = False  # errors, and notices with choices, stay until they are dismissed
    topic: str = ""  # a newer notice on the same topic takes its place
    choices: dict[str, Callable[[], None]] = field(default_factory=dict)
    posted: float = field(default_factory=time.monotonic)


class Notices:
    def __init__(self) -> None:
        self.shown: list[Notice] = []

    def post(self, notice: Notice) -> None:
        kept = [n for n in self.shown if n.text != notice.text and not (n.topic and n.topic == notice.topic)]
        self.shown = [*kept, notice][-_MOST:]

    def say(self, text: str, topic: str = "") -> None:
        self.post(Notice(text, topic=topic))

    def offer(self, text: str, topic: str, choices: dict[str, Callable[[], None]]) -> None:
        self.post(Notice(text, topic=topic, choices=choices))

    def fail(self, error: Exception, topic: str = "") -> None:
        text = str(error)
        if not isinstance(error, KinelabError):
            traceback.print_exception(error, file=sys.stderr)
            text = f"Kinelab met a fault of its own ({type(error).__name__}: {error}); the console has more"
        self.post(Notice(text, error=True, topic=topic))

    def dismiss(self, topic: str) -> None:
        self.shown = [notice for notice in self.shown if notice.topic != topic]

    def expire(self) -> None:
        oldest = time.monotonic() - _SECONDS_SHOWN
        if any(notice.posted < oldest for notice in self.shown):
            self.shown = [n for n in self.shown if n.error or n.choices or n.posted >= oldest]
