"""Looks at a scene's files on a thread of its own, since a disk may be slow, and says when they change."""

import contextlib
import threading
from collections import deque
from pathlib import Path
from typing import NamedTuple

from kinelab.physics.authoring.program import stamp_of
from kinelab.physics.authoring.scene_files import SceneFile

PERIOD = 0.15  # s between looks. A save has to stand for one, so that half a file is not loaded
_MOST_NEIGHBOURS = 200


class Watch(NamedTuple):
    path: Path  # of the scene's file
    version: SceneFile | None  # that is running; None if the file has yet to load
    # Where the last try failed. What else that try read is not known, so any module beside it counts.
    failed_in: Path | None = None
    stamp: object = None  # of a file that has yet to load, when it was last tried
    others: tuple[Path, ...] = ()  # that were read with it


def _stamps(watch: Watch) -> dict[Path, object]:
    """A folder's own stamp tells of a file that is new."""
    paths = [watch.path, watch.path.parent, *watch.others, *(watch.version.paths if watch.version else ())]
    for folder in {watch.path.parent, watch.failed_in.parent} if watch.failed_in else ():
        with contextlib.suppress(OSError):
            paths += sorted(folder.glob("*.py"))[:_MOST_NEIGHBOURS]
    return {path: stamp_of(path) for path in paths}


class Watcher:
    def __init__(self) -> None:
        self._watch: Watch | None = None
        self._changes: deque[Watch] = deque()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="watcher", daemon=True)

    def has_changed(self, watch: Watch | None) -> bool:
        """Says what to watch from now on. True once for each save of its files."""
        self._watch = watch
        if watch and self._thread.ident is None:
            self._thread.start()
        changed = [self._changes.popleft()[:2] for _ in range(len(self._changes))]
        return watch is not None and watch[:2] in changed

    def stop(self) -> None:
        self._stopping.set()

    def _work(self) -> None:
        subject: object = None
        judged: dict[Path, object] = {}
        before: dict[Path, object] = {}
        while not self._stopping.wait(PERIOD):
            if (watch := self._watch) is None:
                subject = None
                continue
            stamps = _stamps(watch)
            if watch[:2] != subject:
                subject, judged = watch[:2], stamps
                # It may have been saved as it loaded, or while its scene was not on show.
                if watch.version.has_changed() if watch.version else stamps[watch.path] != watch.stamp:
                    self._changes.append(watch)
            elif stamps == before:
                touched = {path for path, stamp in stamps.items() if judged.get(path, stamp) != stamp}
                judged = stamps
                if touched - {None if watch.failed_in else watch.path.parent}:
                    self._changes.append(watch)
            before = stamps
