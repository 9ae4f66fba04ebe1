"""Finds the files that belong with a C++ source: its headers, and the other sources of its class."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from pathlib import Path

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import find_beside, read_text
from kinelab.physics.formats.orbiter.vessel import LARGEST_SOURCE, Place

SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx")
_SDK = re.compile(r"(?i)orbitersdk\.h|\w+api\.h")  # its constants are built in
_STANDARD = re.compile(r"(?i)(math|std\w+|string|time|float|limits|assert|windows\w*|commctrl)\.h")
_FOLDERS_UP, _MOST_ENTRIES, _MOST_SIBLINGS = 2, 20_000, 300
_METHOD = re.compile(r"(?m)^[ \t]*(?:[\w:<>]+[ \t*&]+)*(\w+)::(~?\w+)\s*\([^;{}]*\)\s*(?:const\s*)?[{:]")
_INCLUDE = re.compile(r'#\s*include\s*"(?:[^"]*[/\\])?([^"/\\]+)"')

_CONSTANT = re.compile(r"(?m)^(?:extern\s+)?const\s+\w+\s+(\w+)\s*(?:\[\w*\]\s*)?=")
_SETS_POINTS = re.compile(r"(?m)^[^/\n]*\bSetTouchdownPoints\s*\((?!const\b)")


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
    for other, theirs in _sources([path.parent] if classes and headers else []):
        defined = {method for method in _METHOD.findall(theirs) if method[0] in classes}
        shared = headers & {name.lower() for name in _INCLUDE.findall(theirs)}
        if defined and shared and not defined & methods:
            methods |= defined
            found.append(other)
    return found


def base_class_sources(texts: Mapping[Path, str]) -> list[Path]:
    """If nothing that was read sets the points: the sources beside its headers in which a base class does."""
    code = "\n".join(texts.values())
    if _SETS_POINTS.search(code):
        return []
    bases = set(re.findall(r"\bclass\s+\w+\s*:\s*public\s+(\w+)", code))
    return [
        other
        for other, theirs in _sources({path.parent for path in texts})
        if _SETS_POINTS.search(theirs) and any(owner in bases for owner, _ in _METHOD.findall(theirs))
    ]


def extern_sources(path: Path, texts: Mapping[Path, str]) -> list[Path]:
    """The sources that alone define constants declared as extern: in its folder, or else in one beside it."""
    code = "\n".join(texts.values())
    wanted = set(re.findall(r"\bextern\s+const\s+\w+\s+(\w+)", code)) - set(_CONSTANT.findall(code))
    folder = path.absolute().parent
    for folders in ([folder], folder.parent.glob("*/")) if wanted else ():
        defined = {other: wanted & set(_CONSTANT.findall(theirs)) for other, theirs in _sources(folders)}
        counts = Counter(name for names in defined.values() for name in names)
        if counts:
            return [other for other, names in defined.items() if {counts[name] for name in names} == {1}]
    return []


def unread_tanks(path: Path, texts: Mapping[Path, str]) -> list[Place]:
    """Where the other sources in its folder make tanks, as a subsystem with a class of its own may."""
    read, headers = {other.resolve() for other in texts}, {other.name.lower() for other in texts}
    return [
        Place(other, theirs.count("\n", 0, found.start()) + 1)
        for other, theirs in _sources([path.parent])
        if other.resolve() not in read
        and "SetClassCaps" not in theirs
        and headers & {name.lower() for name in _INCLUDE.findall(theirs)}
        for found in re.finditer(r"(?m)^[^/\n]*\bCreatePropellantResource\b", theirs)
    ]


def _sources(folders: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    paths = (path for folder in sorted(folders) for path in sorted(folder.glob("*")))
    for path in islice((path for path in paths if path.suffix.lower() in SOURCE_SUFFIXES), _MOST_SIBLINGS):
        with contextlib.suppress(InputError):
            yield path, read_text(path, LARGEST_SOURCE)
