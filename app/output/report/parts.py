"""What a report is made of. Every string in it is plain text, which the page escapes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from kinelab.physics import Event, Scenario


class Heading(NamedTuple):
    text: str


class Table(NamedTuple):
    headings: Sequence[str]  # none, for labels and their values
    rows: Sequence[Sequence[str]]
    caption: str = ""


class Drawing(NamedTuple):
    data: bytes
    media_type: str
    caption: str = ""


Block: TypeAlias = str | Heading | Table | Drawing  # a string is a paragraph


@dataclass(frozen=True)
class Shown:
    """The one run, or the one pose, that illustrates the answer."""

    picture: Drawing | None = None
    plots: Sequence[Drawing] = ()
    events: Sequence[Event] = ()
    notes: Sequence[str] = ()  # why any of it is missing
    moves: bool = True  # False for statics, on which the limits of the scene's motion have no bearing


@dataclass(frozen=True)
class Report:
    title: str
    question: str
    answer: Sequence[Block]  # the first paragraph is set large
    scenario: Scenario
    shown: Shown
    command: Sequence[str] = ("run",)  # the command, and the flags with which it gives this answer again
    warnings: Sequence[str] = ()  # on this answer; the scenario's own notes and cautions are added
    limits: Sequence[str] = ()  # of the method; the scene's own are added
    varied: Mapping[str, str] = field(default_factory=dict)  # how, by a parameter's or a component's name
    acting: Sequence[str] | None = None  # the parameters that bear on the answer, where not all do
    others: Sequence[Scenario] = ()  # more runs that the answer rests on, whose limits may differ
