"""Finds a file anywhere in an add-on, which keeps its sources far from its Config and Meshes folders."""

import contextlib
import os
import re
from functools import cached_property
from pathlib import Path

_FOLDERS_UP, _MOST_ENTRIES = 6, 20_000
_AT_THE_TOP = (re.compile(r"\.git"), re.compile(r"(?i)(readme|license)(\.\w+)?|orbiter\.exe"))


class Project:
    """With nothing to mark its top, it is empty: a stranger's file must never be taken for the vessel's."""

    def __init__(self, path: Path) -> None:
        self._folder = path.absolute().parent

    @cached_property
    def files(self) -> list[Path]:
        found: list[Path] = []
        for folder, inner, names in os.walk(top) if (top := self._top()) else ():
            inner[:] = sorted(name for name in inner if name[0] != "." and name.lower() != "textures")
            found += (Path(folder, name) for name in sorted(names))
            if len(found) > _MOST_ENTRIES:
                return []
        return found

    def named(self, name: str) -> list[Path]:
        """Those whose paths end most like `name`, which is written as on Windows. One under Meshes leads."""
        steps = [step for step in re.split(r"[\\/]+", name.lower()) if step][::-1]

        def likeness(path: Path) -> tuple[int, bool]:
            parts = [part.lower() for part in reversed(path.parts)]
            return sum(parts[: n + 1] == steps[: n + 1] for n in range(len(steps))), "meshes" in parts

        found = [path for path in self.files if [path.name.lower()] == steps[:1]]
        best = max(map(likeness, found), default=None)
        return [path for path in found if likeness(path) == best]

    def _top(self) -> Path | None:
        for mark in _AT_THE_TOP:
            for folder in (self._folder, *self._folder.parents[:_FOLDERS_UP]):
                if folder in (Path.home(), folder.parent):
                    break
                with contextlib.suppress(OSError):
                    if any(mark.fullmatch(entry.name) for entry in folder.iterdir()):
                        return folder
        return None
