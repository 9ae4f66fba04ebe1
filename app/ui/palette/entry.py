"""One line of the palette."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kinelab.app.wording.matching import Names, names_of


class Question(NamedTuple):
    """A second step, for an entry that leaves something open."""

    text: str
    entries: Sequence["Entry"]


@dataclass(frozen=True)
class Entry:
    kind: str  # "action", "page", "parameter", "preset" or "file"
    title: str
    run: Callable[[], Question | None]
    note: str = ""  # at the right: its key, its value, or where it is
    help: str = ""
    others: str = ""  # more words that it goes by
    standing: float = 0.0  # added to its fit, so that the likelier of two alike comes first
    given: Callable[[str], "Entry"] | None = None  # the entry for a value that is typed after its name
    picture: str = ""  # the name of its thumbnail

    @cached_property
    def names(self) -> Names:
        return names_of(self.title, self.others, self.help)
