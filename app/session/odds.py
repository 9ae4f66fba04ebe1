"""Keeps the odds of the run on show up to date, for as long as any slider has a ±."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kinelab.app.live.ensemble import Ensemble, Question, run_ensemble
from kinelab.app.live.tasks import Task, Tasks
from kinelab.app.plotting.compared import is_same_run
from kinelab.app.plotting.sources import Band
from kinelab.app.session.tab import Tab
from kinelab.physics import KinelabError, Scenario
from kinelab.physics.analysis.sweep_axes import spreads_of
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.study import Plot, Study

# In live play the runs are made again, longer, once they are done and the plots have outgrown them.
_LENGTHS = tuple(seconds * TICKS_PER_SECOND for seconds in (20, 40, 80, 120))
_GRACE = 0.5  # s


class Visit(NamedTuple):
    """One of the runs, on show in place of the one that they were drawn round."""

    centre: Scenario
    run: Scenario


class Odds:
    def __init__(self, tasks: Tasks) -> None:
        self.question: Question | None = None  # None with no ±
        self.shown: Ensemble | None = None  # it may be of an earlier question: a gap would flicker in a drag
        self.failure = ""  # why there can be no runs at all
        self.outcome = ""  # the one that the user chose to see
        self.visit: Visit | None = None
        self.visiting = False
        self._tasks = tasks
        self._task: Task | None = None
        self._started: Question | None = None
        self._newest: Ensemble | None = None
        self._seen: tuple[object, int] = (None, 0)

    @property
    def is_current(self) -> bool:
        """Finished runs stand while longer ones are made."""
        shown = self.shown
        return shown is not None and (shown.question is self.question or _stands_for(shown, self.question))

    @property
    def band(self) -> Band | None:
        return replace(self.shown.band, stale=not self.is_current) if self.shown else None

    def update(self, tab: Tab, run: Scenario, plots: Sequence[Plot], last_tick: int) -> None:
        """`last_tick` is as far as the plots reach."""
        spreads = tab.draft.study.spreads
        about = (spreads and (run.scene, run.version, run.params, run.edits), spreads, plots, self.visit)
        if tab.from_start:
            ticks = round(tab.duration * TICKS_PER_SECOND)
        else:
            ticks = next((end for end in _LENGTHS if end >= last_tick), _LENGTHS[-1])
            if self.question and about == self._seen[0] and self._is_running():
                ticks = min(ticks, self.question.ticks)  # or slow runs would never be done
        if (about, ticks) != self._seen:
            self._seen = about, ticks
            self.visiting = bool(spreads and self.visit and is_same_run(run, self.visit.run))
            self._ask(
                self.visit.centre if self.visit and self.visiting else run,
                Study(spreads=spreads),
                plots,
                ticks,
            )
        # Only one runs at a time, so the newest question waits for a cancelled one to end.
        if self._started is not self.question and not self._is_running():
            self._started, self.failure = self.question, ""
            if self.question:
                self._task = self._tasks.start("", partial(self._work, self.question), lambda _: None)
                self._task.disposable = self._task.compiles = True
        newest = self._newest
        self.shown = newest if newest and self.question and _alike(newest.question, self.question) else None
        self.shown = None if self.failure else self.shown

    def settle(self) -> bool:
        """Waits for all the runs. True if `update` then has more to take in."""
        if self._is_running() and self._task and self._task.thread:
            self._task.thread.join()
            return True
        return self._started is not self.question or (
            self.shown is not None and self.shown is not self._newest
        )

    def _ask(self, run: Scenario, study: Study, plots: Sequence[Plot], ticks: int) -> None:
        question = None
        if study.spreads:
            scenario = Scenario(run.scene, run.values, run.edits, version=run.version, study=study)
            names = dict.fromkeys(name for plot in plots if plot.kind == "time" for name in plot.channels)
            question = Question(scenario, run.version, ticks, tuple(names)) if spreads_of(scenario) else None
        if question != self.question:
            self.question = question
            self._newest = self._newest if question else None

    def _is_running(self) -> bool:
        return bool(self._task and self._task.thread and self._task.thread.is_alive())

    def _work(self, question: Question, task: Task) -> None:
        shown, until = False, time.monotonic() + _GRACE

        def show(ensemble: Ensemble) -> None:
            nonlocal shown
            shown = True
            if ensemble.is_whole or not (self._newest and _stands_for(self._newest, question)):
                self._newest = ensemble

        def wanted() -> bool:
            """In a drag every question is soon outdated, so it is given time to show its first few runs."""
            return not task.cancelled and (
                self.question is question or (not shown and time.monotonic() < until)
            )

        try:
            run_ensemble(question, show, wanted)
        except KinelabError as error:
            self.failure = str(error)


def _stands_for(ensemble: Ensemble, question: Question | None) -> bool:
    if not question or not ensemble.is_whole or ensemble.question.ticks > question.ticks:
        return False
    return ensemble.question._replace(ticks=question.ticks) == question


def _alike(one: Question, other: Question) -> bool:
    return one.scenario.scene == other.scenario.scene and one.version is other.version
