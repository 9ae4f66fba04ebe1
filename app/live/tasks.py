"""Long work that must not freeze the window: it shows its progress and can be cancelled."""

import queue
import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from kinelab.app.live.faults import as_exception

Result = TypeVar("Result")
Question = TypeVar("Question")


class Cancelled(Exception):
    """Raised inside a task, so that it cleans up as it would after an error."""


@dataclass(eq=False)
class Task:
    label: str  # "" for work that the user need not see
    done: Callable[[Any], None]
    share: float | None = None  # of the work that is finished, where it is known
    cancelled: bool = False
    disposable: bool = False  # quitting does not wait for it
    compiles: bool = False  # it may be in the compiler, which cannot be interrupted
    steps: Generator[float, None, Any] | None = None
    thread: threading.Thread | None = None

    def give_up(self) -> None:
        """For work that may never end: it is no longer shown, or waited for."""
        self.cancelled, self.label = True, ""

    def report(self, share: float) -> None:
        self.share = share
        if self.cancelled:
            raise Cancelled


class Tasks:
    """Results and errors come back on the window's thread, in `poll`."""

    def __init__(self, failed: Callable[[Exception], None]) -> None:
        self.running: list[Task] = []
        self.finished = 0
        self._failed = failed
        self._finished: queue.SimpleQueue[tuple[Task, Any, Exception | None]] = queue.SimpleQueue()

    @property
    def compiling(self) -> bool:
        return any(task.compiles and not task.cancelled for task in self.running)

    def start(self, label: str, work: Callable[[Task], Result], done: Callable[[Result], None]) -> Task:
        task = Task(label, done)

        def run() -> None:
            try:
                self._finished.put((task, work(task), None))
            except BaseException as error:
                self._finished.put((task, None, as_exception(error)))

        task.thread = threading.Thread(target=run, name="task", daemon=True)
        task.thread.start()
        self.running.append(task)
        return task

    def drive(
        self, label: str, steps: Generator[float, None, Result], done: Callable[[Result], None]
    ) -> None:
        """For work that needs OpenGL: it takes a step a frame, and yields its share done."""
        self.running.append(Task(label, done, 0.0, steps=steps))

    def poll(self) -> None:
        for task in self.running:
            if task.steps:
                self._step(task, task.steps)
        while not self._finished.empty():
            task, result, error = self._finished.get()
            self.running.remove(task)
            self.finished += 1
            try:
                if error:
                    raise error
                if not task.cancelled:
                    task.done(result)
            except Cancelled:
                pass
            except Exception as failure:
                self._failed(failure)

    def close(self, patience: float) -> bool:
        """Drops unfinished drawing, and gives threads time to finish the files that they are writing.

        False if one may still be in the compiler.
        """
        for task in self.running:
            if task.steps:
                task.steps.close()
            elif task.thread:
                task.thread.join(0 if task.disposable else patience)
                task.cancelled = True
                task.thread.join(1.0)
        return not any(task.compiles and task.thread and task.thread.is_alive() for task in self.running)

    def _step(self, task: Task, steps: Generator[float, None, Any]) -> None:
        try:
            task.report(next(steps))
        except StopIteration as end:
            self._finished.put((task, end.value, None))
        except Exception as error:
            steps.close()
            self._finished.put((task, None, error))


class Latest(Generic[Question, Result]):
    """The answer to the newest question, worked out on a thread; those asked meanwhile are dropped."""

    def __init__(self, tasks: Tasks, work: Callable[[Question], Result]) -> None:
        self._tasks, self._work = tasks, work
        self._asked: Question | None = None
        self._answer: Result | None = None
        self._task: Task | None = None

    def answer(self, question: Question) -> Result | None:
        """It may still be the answer to an earlier question."""
        if question != self._asked and self._task not in self._tasks.running:
            self._asked = question
            self._task = self._tasks.start("", lambda task: self._work(question), self._keep)
            self._task.disposable = self._task.compiles = True
        return self._answer

    def answer_now(self, question: Question) -> Result | None:
        """For a picture, which must not show an earlier answer."""
        if question != self._asked or self._task in self._tasks.running:
            return self._work(question)
        return self._answer

    def _keep(self, answer: Result) -> None:
        self._answer = answer
