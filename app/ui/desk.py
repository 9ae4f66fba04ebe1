"""What every panel is handed: the lab, the look, and the little that the panels themselves remember."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from imgui_bundle import imgui

from kinelab.app.capture import Studio
from kinelab.app.lab import Lab
from kinelab.app.live.tasks import Latest
from kinelab.app.ui.theme import THEMES, Fonts, Theme
from kinelab.app.views.view import Moment
from kinelab.physics import KinelabError

Kept = TypeVar("Kept")
Question = TypeVar("Question")


class Box(NamedTuple):
    """In points, from the top left."""

    x: float
    y: float
    width: float
    height: float


class Dialog(Protocol):
    title: str
    width: float

    def draw(self, desk: "Desk") -> bool:
        """False once it is finished with."""


@dataclass
class Desk:
    lab: Lab
    fonts: Fonts
    studio: Studio | None = None  # None while the panels are themselves being photographed
    moment: Moment | None = None
    dialog: Dialog | None = None
    typing: str = ""  # the slider whose value is being typed
    quitting: bool = False
    landmarks: dict[str, Box] = field(default_factory=dict)  # where named controls are, for automation
    _kept: dict[type, Any] = field(default_factory=dict)

    @property
    def theme(self) -> Theme:
        return THEMES[self.lab.settings.theme]

    def kept(self, kind: type[Kept]) -> Kept:
        """A panel's own state, made at its first use."""
        if kind not in self._kept:
            self._kept[kind] = kind()
        kept: Kept = self._kept[kind]
        return kept

    def bench(self, kind: type[Kept]) -> Kept:
        """A workbench's state, which a screenshot of the panels shows too."""
        if kind not in self.lab.benches:
            self.lab.benches[kind] = kind()
        kept: Kept = self.lab.benches[kind]
        return kept

    def answer(self, work: Callable[[Question], Kept], question: Question) -> Kept | None:
        """`work(question)`, made on a thread. Until it is ready, the answer before it."""
        if work not in self.lab.benches:
            self.lab.benches[work] = Latest(self.lab.tasks, work)
        latest: Latest[Question, Kept] = self.lab.benches[work]
        return latest.answer(question) if self.studio else latest.answer_now(question)

    def ask(self, dialog: Dialog) -> None:
        self.dialog = dialog

    def mark(self, name: str) -> None:
        """Names the item that was just drawn."""
        corner, size = imgui.get_item_rect_min(), imgui.get_item_rect_size()
        self.landmarks[name] = Box(corner.x, corner.y, size.x, size.y)

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Turns a refusal into a notice."""
        try:
            yield
        except KinelabError as error:
            self.lab.notices.fail(error)


Panel = Callable[[Desk], None]
