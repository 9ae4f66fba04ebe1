"""Finds the files that belong with a C++ source: its headers, and the other sources of its class."""

import contextlib
import os
import re
from functools import cached_property
from pathlib import Path

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import find_beside, read_text
from kinelab.physics.formats.orbiter.vessel import LARGEST_SOURCE

SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx")
_SDK = re.compile(r"(?i)orbitersdk\.h|\w+api\.h")  # its constants are built in
_STANDARD = re.compile(r"(?i)(math|std\w+|string|time|float|limits|assert|windows\w*|commctrl)\.h")
_FOLDERS_UP, _MOST_ENTRIES, _MOST_SIBLINGS = 2, 20_000, 300
_METHOD = re.compile(r"(?m)^[ \t]*(?:[\w:<>]+[ \t*&]+)*(\w+)::(~?\w+)\s*\([^;{}]*\)\s*(?:const\s*)?[{:]")
_INCLUDE = re.compile(r'#\s*include\s*"(?:[^"]*[/\\])?([^"/\\]+)"')


class Neighbourhood:
    """The build's include path is unknown, so a header that is not where it is said to be is looked for."""

    def __init__(self, path: Path) -> None:
        self._folder = path.absolute().parent
        self.guessed: list[str] = []
        self.unsure: list[str] = []

    def header(self, folder: Path, name: str, quoted: bool) -> Path | None:
        last = re.split(r"[\\/]", name)[-1]
        if _SDK.fullmatch(last):
            return None
        if (found := find_beside(folder, name)) or (not quoted and _STANDARD.fullmatch(last)):
            return found
        nearest = next((index[last.lower()] for index in self._indices if last.lower() in index), [])
        if len(nearest) > 1:
            self.unsure.append(last)
        elif nearest:
            self.guessed.append(Path(os.path.relpath(nearest[0], self._folder)).as_posix())
            return nearest[0]
        return None

    @cached_property
    def _indices(self) -> list[dict[str, list[Path]]]:
        """The files under the folder, then under each of the folders above it."""
        indices: list[dict[str, list[Path]]] = []
        room, done = _MOST_ENTRIES, ""
        for top in [self._folder, *self._folder.parents[:-2][:_FOLDERS_UP]]:
            index: dict[str, list[Path]] = {}
            for folder, inner, names in os.walk(top):
                inner[:] = [name for name in inner if name[0] != "." and str(Path(folder, name)) != done]
                room -= 1 + len(names)
                if room < 0:
                    return indices
                for name in names:
                    if name.lower().endswith((".h", ".hpp", ".hh", ".hxx", ".inc", ".inl")):
                        index.setdefault(name.lower(), []).append(Path(folder, name))
            indices.append(index)
            done = str(top)
            if (top / ".git").exists():  # the top of the project
                break
        return indices


def siblings_of(path: Path, text: str) -> list[Path]:
    """Sources in its folder that include one of its headers, and define more methods of its classes.

    One that defines a method again is another copy of the vessel, or another vessel.
    """
    methods = set(_METHOD.findall(text))
    classes = {owner for owner, _ in methods}
    headers = {name.lower() for name in _INCLUDE.findall(text) if not _SDK.fullmatch(name)}
    found = []
    with contextlib.suppress(OSError):
        others = sorted(other for other in path.parent.iterdir() if other.suffix.lower() in SOURCE_SUFFIXES)
        for other in others[:_MOST_SIBLINGS] if classes and headers else ():
            with contextlib.suppress(InputError):
                theirs = read_text(other, LARGEST_SOURCE)
                defined = {method for method in _METHOD.findall(theirs) if method[0] in classes}
                shared = headers & {name.lower() for name in _INCLUDE.findall(theirs)}
                if defined and shared and not defined & methods:
                    methods |= defined
                    found.append(other)
    return found
