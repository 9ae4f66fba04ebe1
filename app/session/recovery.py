"""Keeps unsaved runs on disk, so that the launch after a quit or a crash can offer them back."""

import contextlib
import itertools
import secrets
import time
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from kinelab.app.live.tasks import Task
from kinelab.app.session.draft import Draft
from kinelab.app.session.lab import Lab
from kinelab.physics import KinelabError, Scenario
from kinelab.physics.formats.files import reporting_write_errors
from kinelab.physics.formats.scenario_file import write_scenario

_INTERVAL = 2.0  # s between looks at what has changed
MOST_KEPT = 20
_GRACE = 30 * 24 * 3600  # s for which a copy is kept however many there are


class _Job(NamedTuple):
    draft: Draft
    scenario: Scenario | None  # None for a run that has been saved, whose copies go
    stamp: object
    copy: Path | None
    restored_from: Path | None


class Recovery:
    """Each run has a copy of its own, TOKEN.NUMBER.SCENE.toml, so that opening another cannot touch it.

    A launch holds TOKEN.lock, so that two windows keep out of each other.
    """

    def __init__(self, lab: Lab) -> None:
        self._lab, self._token = lab, secrets.token_hex(4)
        self._folder = platformdirs.user_state_path("kinelab", appauthor=False) / "unsaved"
        self._lock: Any = None
        self._numbers = itertools.count(1)
        self._failing = False
        self._due = 0.0
        self._task: Task | None = None
        lab.set_aside.copies = self._find_left_behind()

    def keep_up(self) -> None:
        """A displaced run is written at once. What could not be written is tried again at each look."""
        lab = self._lab
        urgent = not self._failing and any(draft.copied is None for draft in lab.set_aside.drafts)
        if (urgent or time.monotonic() >= self._due) and self._task not in lab.tasks.running:
            self._due = time.monotonic() + _INTERVAL
            if jobs := self._outdated():
                self._task = lab.tasks.start(
                    "", lambda task: self._do(jobs), lambda errors: self._done(jobs, errors)
                )

    def close(self) -> None:
        """Raises InputError if an unsaved run could not be kept."""
        for tab in self._lab.tabs.values():
            tab.draft.copied = None  # for the very last moment and camera
        try:
            for error in filter(None, self._do(self._outdated())):
                raise error
        finally:
            if self._lock:
                self._lock.release(force=True)
                with contextlib.suppress(OSError):
                    Path(self._lock.lock_file).unlink()

    def _outdated(self) -> list[_Job]:
        lab, jobs = self._lab, []
        lab.set_aside.drafts = [d for d in lab.set_aside.drafts if d.unsaved or d.copy or d.restored_from]
        runs = [(draft, draft.scenario) for draft in lab.set_aside.drafts]
        runs += [(tab.draft, lab.scenario(scene)) for scene, tab in lab.tabs.items()]
        for draft, scenario in runs:
            stamp = (draft.changes, int((scenario.time or 0) / 10), draft in lab.set_aside.drafts)
            if draft.unsaved and draft.copied != stamp:
                if draft.copy is None:
                    name = scenario.definition.name.replace(".", "_")[:60]
                    draft.copy = self._folder / f"{self._token}.{next(self._numbers)}.{name}.toml"
                jobs.append(_Job(draft, scenario, stamp, draft.copy, draft.restored_from))
            elif not draft.unsaved and (draft.copy or draft.restored_from):
                jobs.append(_Job(draft, None, None, draft.copy, draft.restored_from))
        return jobs

    def _do(self, jobs: list[_Job]) -> list[Exception | None]:
        """One run that cannot be written must not hold up the others."""
        errors: list[Exception | None] = []
        for job in jobs:
            try:
                self._write(job)
                errors.append(None)
            except Exception as error:
                errors.append(error)
        return errors

    def _write(self, job: _Job) -> None:
        if job.copy:
            with reporting_write_errors(job.copy):
                if job.scenario is None:
                    job.copy.unlink(missing_ok=True)
                else:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    self._lock = self._lock or _lock_on(self._folder / f"{self._token}.lock")
                    self._lock.acquire()
                    write_scenario(job.scenario, job.copy)
        if job.restored_from:
            with contextlib.suppress(OSError):
                job.restored_from.unlink()

    def _done(self, jobs: list[_Job], errors: list[Exception | None]) -> None:
        lab = self._lab
        for job, error in zip(jobs, errors, strict=True):
            if error:
                continue
            job.draft.copied, job.draft.restored_from = job.stamp, None
            if job.scenario is None:
                job.draft.copy = None
                lab.set_aside.copies = [copy for copy in lab.set_aside.copies if copy != job.copy]
            elif job.copy and job.draft in lab.set_aside.drafts and job.copy not in lab.set_aside.copies:
                lab.set_aside.copies = [job.copy, *lab.set_aside.copies]
                lab.notices.say("The run before this one was not saved. File > Unsaved runs has it.", "kept")
        failure = next(filter(None, errors), None)
        if failure is None:
            lab.notices.dismiss("recovery")
        elif not self._failing:
            told = KinelabError(f"An unsaved run has no recovery copy, so save it yourself. {failure}")
            lab.notices.fail(told if isinstance(failure, KinelabError) else failure, "recovery")
        self._failing = failure is not None

    def _find_left_behind(self) -> list[Path]:
        """The newest first."""
        found = []
        with contextlib.suppress(OSError):
            for path in self._folder.glob("[!.]*.toml"):
                lock = self._folder / f"{path.name.partition('.')[0]}.lock"
                with contextlib.suppress(OSError):  # which a lock that is held raises too
                    with _lock_on(lock, timeout=0):
                        found.append((path.stat().st_mtime, path))
                    lock.unlink(missing_ok=True)
        found.sort(reverse=True)
        stale = [path for written, path in found[MOST_KEPT:] if written < time.time() - _GRACE]
        for path in stale:
            with contextlib.suppress(OSError):
                path.unlink()
        return [path for _, path in found if path not in stale]


def _lock_on(path: Path, timeout: float = -1) -> Any:
    from filelock import FileLock  # slow to import, and most launches need none

    return FileLock(path, timeout, thread_local=False)
