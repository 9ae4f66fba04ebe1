"""Keeps unsaved runs on disk, so that the launch after a quit or a crash can offer them back."""

import contextlib
import secrets
import time
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from kinelab.app.lab import Lab
from kinelab.app.live.tasks import Task
from kinelab.physics import Scenario
from kinelab.physics.formats.files import reporting_write_errors
from kinelab.physics.formats.scenario_file import write_scenario

_INTERVAL = 2.0  # s between looks at what has changed
MOST_KEPT = 20


class Recovery:
    """Each launch writes TOKEN.SCENE.toml and holds TOKEN.lock, so that two copies keep out of each other."""

    def __init__(self, lab: Lab) -> None:
        self._lab, self._token = lab, secrets.token_hex(4)
        self._folder = platformdirs.user_state_path("kinelab", appauthor=False) / "unsaved"
        self._lock = FileLock(self._folder / f"{self._token}.lock", thread_local=False)
        self._written: dict[str, tuple[int, int]] = {}  # by scene: its count of changes, and its time / 10 s
        self._due = 0.0
        self._task: Task | None = None
        lab.left_behind = self._find_left_behind()

    def keep_up(self) -> None:
        if (
            time.monotonic() >= self._due
            and self._task not in self._lab.tasks.running
            and not self._lab.working
        ):
            self._due = time.monotonic() + _INTERVAL
            if outdated := self._outdated():
                restored, self._lab.restored = self._lab.restored, []
                self._task = self._lab.tasks.start(
                    "", lambda task: self._write(outdated, restored), lambda _: None
                )

    def close(self) -> None:
        """Raises InputError if an unsaved run could not be kept."""
        self._written = dict.fromkeys(self._written, (-1, -1))
        try:
            self._write(self._outdated(), [] if self._lab.opening else self._lab.restored)
        finally:
            self._lock.release(force=True)
            with contextlib.suppress(OSError):
                Path(self._lock.lock_file).unlink()

    def _outdated(self) -> dict[str, Scenario | None]:
        """The runs to write, and None for those that have been saved since."""
        outdated: dict[str, Scenario | None] = {}
        for scene, tab in self._lab.tabs.items():
            if tab.snapshot and tab.changes != tab.saved:
                stamp = (tab.changes, int(tab.snapshot.run.cursor.time / 10))
                if self._written.get(scene) != stamp:
                    outdated[scene], self._written[scene] = self._lab.scenario(scene), stamp
            elif self._written.pop(scene, None):
                outdated[scene] = None
        return outdated

    def _write(self, runs: dict[str, Scenario | None], restored: list[Path]) -> None:
        for scene, scenario in runs.items():
            path = self._folder / f"{self._token}.{scene}.toml"
            with reporting_write_errors(path):
                if scenario is None:
                    path.unlink(missing_ok=True)
                    continue
                self._folder.mkdir(parents=True, exist_ok=True)
                self._lock.acquire()
            write_scenario(scenario, path)
        for path in restored:
            with contextlib.suppress(OSError):
                path.unlink()

    def _find_left_behind(self) -> list[Path]:
        """The newest first."""
        found = []
        with contextlib.suppress(OSError):
            for path in self._folder.glob("[!.]*.toml"):
                lock = self._folder / f"{path.name.partition('.')[0]}.lock"
                with contextlib.suppress(Timeout, OSError):
                    with FileLock(lock, timeout=0):
                        found.append((path.stat().st_mtime, path))
                    lock.unlink(missing_ok=True)
            found.sort(reverse=True)
            for _, path in found[MOST_KEPT:]:
                path.unlink()
        return [path for _, path in found[:MOST_KEPT]]
