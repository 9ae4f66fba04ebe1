"""Searches that move the sliders as they go: a solve, a fit, and a point that is dragged.

Each works on the run from its start, and is one step to undo. Any other edit ends it.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from kinelab.app.live.rerun import split
from kinelab.app.live.tasks import Task
from kinelab.app.session.lab import Lab
from kinelab.physics import Fit, Solution
from kinelab.physics.analysis.evaluator import Evaluator, cores
from kinelab.physics.analysis.solving.fit import FitQuestion, answer_fit, ask_fit
from kinelab.physics.analysis.solving.follow import Followed, Follower
from kinelab.physics.analysis.solving.runs import Setting
from kinelab.physics.analysis.solving.series import series_of
from kinelab.physics.analysis.solving.solve import Question, answer, ask
from kinelab.physics.analysis.solving.space import read_space
from kinelab.physics.errors import unknown_name
from kinelab.physics.rounding import significant

Answer = TypeVar("Answer", Solution, Fit)

_MOST_JOBS = 4  # more threads would mostly take the GIL from the window
_SHOW_EVERY = 0.1  # s


class Mover:
    """Sets the varied sliders again and again, for as long as nothing else changes the run."""

    def __init__(self, lab: Lab, vary: Mapping[str, object]) -> None:
        shown, self._whole = lab.scenario(), {name.partition(".")[0] for name in vary}
        # A value that is set from the start replaces its timed edits, so the search leaves them out too.
        present = {name: lab.values[name] for name in self._whole}
        self.scenario = replace(shown, edits=split(shown.edits, self._whole)[0]).with_params(present)
        self._lab, self._names, self._moved = lab, tuple(vary), False
        self._draft, self._scene, self._set = lab.tab.draft, lab.tab.scene, present
        self._edits = lab.tab.edits_made

    @property
    def is_of_another_run(self) -> bool:
        lab = self._lab
        return bool(lab.opening) or lab.tab.draft is not self._draft or lab.tab.scene is not self._scene

    @property
    def is_outdated(self) -> bool:
        return self.is_of_another_run or self._lab.tab.edits_made != self._edits

    @property
    def differs_only_in_its_sliders(self) -> bool:
        if self.is_of_another_run:
            return False
        shown, own = self._draft.scenario, dict.fromkeys(self._whole)
        same_edits = split(shown.edits, self._whole)[0] == self.scenario.edits
        return same_edits and {**shown.values, **own} == {**self.scenario.values, **own}

    def move(self, setting: Sequence[float]) -> None:
        values = self.scenario.with_params(dict(zip(self._names, setting, strict=True))).values
        changes = {name: values[name] for name in self._whole}
        if changes != self._set and not self.is_outdated:
            self._lab.set(changes, continuing=self._moved, from_start=True)
            self._set, self._moved, self._edits = changes, True, self._lab.tab.edits_made


class Job:
    """A solve or a fit: under way while it has no answer and its task runs."""

    question: Question | FitQuestion
    task: Task

    def __init__(self, lab: Lab, vary: Mapping[str, object]) -> None:
        self.mover, self.runs = Mover(lab, vary), 0
        self.answer: Solution | Fit | None = None
        self._lab, self._vary = lab, vary
        self._best: Setting | None = None

    @property
    def running(self) -> bool:
        return self.task in self._lab.tasks.running and not self.task.cancelled

    @property
    def is_fit(self) -> bool:
        return isinstance(self.question, FitQuestion)

    def solve(self, duration: object, **wished: object) -> "Job":
        self.question = question = ask(self.mover.scenario, self._vary, duration, **wished)

        def work(evaluator: Evaluator) -> tuple[Callable[[], Solution], Callable[[], Setting | None]]:
            search = question.search(evaluator)
            return lambda: answer(question, evaluator, search), lambda: (best := search.best) and best.setting

        return self._start(work, lambda solution: None)

    def fit(self, line_up: bool) -> "Job":
        """To all the overlays. If they may be lined up too, they move together."""
        lab, scenario = self._lab, self.mover.scenario
        channels = {c.name: c for c in scenario.definition.channels_for(scenario.values)}
        overlays = lab.study.overlays
        for missing in {overlay.channel for overlay in overlays} - channels.keys():
            raise unknown_name("channel", missing, channels)
        series = [series_of(o.name, channels[o.channel], o.times, o.values) for o in overlays]
        self.question = question = ask_fit(scenario, series, self._vary, None if line_up else 0.0)

        def work(evaluator: Evaluator) -> tuple[Callable[[], Fit], Callable[[], Setting | None]]:
            search, space = question.search(evaluator), question.space

            def best() -> Setting | None:
                return space.setting(search.best.point[: len(space)]) if search.best else None

            return lambda: answer_fit(question, evaluator, search), best

        def shift(fit: Fit) -> None:
            if fit.offset and lab.study.overlays is overlays:
                moved = (replace(each, delay=round(each.delay - fit.offset, 6)) for each in overlays)
                lab.change_study(overlays=tuple(moved), work=True)

        return self._start(work, shift)

    def _start(
        self,
        prepare: Callable[[Evaluator], tuple[Callable[[], Answer], Callable[[], Setting | None]]],
        then: Callable[[Answer], None],
    ) -> "Job":
        def work(task: Task) -> Answer:
            evaluator, due = Evaluator(jobs=min(max(cores() - 1, 1), _MOST_JOBS)), 0.0
            finish, best = prepare(evaluator)

            def turn(share: float) -> None:
                nonlocal due
                self.runs = evaluator.runs
                task.report(share)
                if time.monotonic() > due:
                    self._best, due = best(), time.monotonic() + _SHOW_EVERY

            with evaluator.reporting(turn, self.question.most_runs):
                return finish()

        def done(found: Answer) -> None:
            if not self.mover.is_outdated:
                self.answer = found
                self.mover.move(tuple(found.params.values()))
                then(found)

        self.task = self._lab.tasks.start("", work, done)
        self.task.disposable = True
        _each_frame(self._lab, self._watch())
        return self

    def _watch(self) -> Iterator[None]:
        while self.running:
            if self.mover.is_outdated:
                self.task.cancelled = True
                self._lab.notices.say("The search has stopped, since the run was changed.", "solving")
            elif self._best:
                self.mover.move(self._best)
            yield


class Pull:
    """A point of a channel's curve, which is being dragged. The newest `wanted` value always wins."""

    def __init__(
        self, lab: Lab, vary: Mapping[str, object], channel: str, moment: float, span: float
    ) -> None:
        self.wanted: float | None = None
        self.held = self.reached = True
        self._lab, self._mover = lab, Mover(lab, vary)
        self._space = read_space(self._mover.scenario, vary)
        self._follower = Follower(self._mover.scenario, self._space, channel, moment, span)
        self._first = self._space.setting(self._space.point_of(self._mover.scenario.values))
        _each_frame(lab, self._follow())

    @property
    def is_of_another_run(self) -> bool:
        return self._mover.is_of_another_run

    def _follow(self) -> Iterator[None]:
        asked, task, tasks = None, None, self._lab.tasks
        while (self.held or self.wanted != asked or task in tasks.running) and not self._mover.is_outdated:
            if self.wanted is not None and self.wanted != asked and task not in tasks.running:
                asked = self.wanted
                task = tasks.start("", self._work_for(asked), self._take)
                task.disposable = True
            yield
        if task:
            task.cancelled = True

    def _work_for(self, value: float) -> Callable[[Task], Followed]:
        return lambda task: self._follower.to(value, lambda: not task.cancelled)

    def _take(self, followed: Followed) -> None:
        self.reached = followed.reached
        if followed.setting != self._first:
            self._first, ranges = (), self._space.ranges
            rounded = (significant(value, 6) for value in followed.setting)
            self._mover.move([min(max(v, r.low), r.high) for v, r in zip(rounded, ranges, strict=True)])


def _each_frame(lab: Lab, steps: Iterator[Any]) -> None:
    lab.tasks.drive("", (0.0 for _ in steps), lambda _: None)
