"""What the side panels' pages remember, which the window shares with a screenshot of its panels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from kinelab.app.live.tasks import Latest, Question, Result, Tasks
from kinelab.app.views.shapes import Shape

State = TypeVar("State")


class OnePerClass:
    """Holds one instance of each class that is asked for, made at its first use."""

    def __init__(self) -> None:
        self._made: dict[type, object] = {}

    def get(self, kind: type[State]) -> State:
        if kind not in self._made:
            self._made[kind] = kind()
        return cast(State, self._made[kind])


class PageState:
    def __init__(self, tasks: Tasks) -> None:
        self.states = OnePerClass()
        self.highlights: list[Shape] = []  # what a page wants pointed out in this frame
        self._tasks = tasks
        self._answers: dict[Callable[..., object], Latest[Any, Any]] = {}

    def latest(self, work: Callable[[Question], Result]) -> Latest[Question, Result]:
        if work not in self._answers:
            self._answers[work] = Latest(self._tasks, work)
        return self._answers[work]
