"""What every panel is handed: the lab, the look, and the little that the panels themselves remember."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from typing import Protocol, TypeVar

from imgui_bundle import imgui

from kinelab.app.frames.painter import Box
from kinelab.app.session.capture import Capture
from kinelab.app.session.lab import Lab
from kinelab.app.session.page_state import OnePerClass
from kinelab.app.ui.theme import THEMES, Fonts, Theme
from kinelab.app.views.view import Moment
from kinelab.physics import KinelabError

Kept = TypeVar("Kept")
Question = TypeVar("Question")


class Dialog(Protocol):
    title: str
    width: float

    def draw(self, ui: "UiContext") -> bool:
        """False once it is finished with."""


@dataclass
class Sought:
    """A control that the user is being taken to."""

    scene: str
    side: str
    page: str
    landmark: str
    absent: str  # what to say if the page does not have it
    then: Callable[[], None]  # once it is in sight
    frames: int = 0  # of looking for it
    found: float = 0.0  # when, by ImGui's clock


@dataclass
class UiContext:
    lab: Lab
    fonts: Fonts
    capture: Capture | None = None  # None while the panels are themselves being photographed
    texture_of: Callable[[Traversable], int] = lambda file: 0  # 0 if there is no such picture
    moment: Moment | None = None
    dialog: Dialog | None = None
    typing: str = ""  # the slider whose value is being typed
    sought: Sought | None = None
    pressing: str = ""  # the button that the palette presses in this frame
    gliding: bool = False  # the plots are on their way to a new fit, and need more frames
    quitting: bool = False
    landmarks: dict[str, Box] = field(default_factory=dict)  # where named controls are, for automation
    _kept: OnePerClass = field(default_factory=OnePerClass)

    @property
    def theme(self) -> Theme:
        return THEMES[self.lab.settings.theme]

    def kept(self, kind: type[Kept]) -> Kept:
        """A panel's own state, made at its first use."""
        return self._kept.get(kind)

    def shared(self, kind: type[Kept]) -> Kept:
        """A page's state, which a screenshot of the panels shows too."""
        return self.lab.pages.states.get(kind)

    def answer(self, work: Callable[[Question], Kept], question: Question) -> Kept | None:
        """`work(question)`, made on a thread. Until it is ready, the answer before it."""
        latest = self.lab.pages.latest(work)
        return latest.answer(question) if self.capture else latest.answer_now(question)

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


Panel = Callable[[UiContext], None]
