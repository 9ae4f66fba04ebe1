"""Runs a user's file, and the helper modules beside it, apart from every other copy of them.

Each load is a package of its own, read straight from the source, so nothing in it can be stale and two
scenes may each have a helper.py.
"""

import ast
import builtins
import importlib
import importlib.util
import itertools
import os
import sys
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from kinelab.physics.authoring.loops import GUARD_NAMES, loading, with_guards
from kinelab.physics.formats.files import decode_text, read_bytes

_LARGEST = 16 * 2**20  # bytes of source in one file
_numbers = itertools.count(1)
_programs: dict[str, "Program"] = {}  # by package
_running: ContextVar["Program | None"] = ContextVar("running", default=None)


class Entry(NamedTuple):
    """Where a program begins. It pickles, in a form that any system can read."""

    key: str  # what a scenario calls the scene: its file's full path, or its entry point's name
    folder: str  # from which its modules' names count
    file: str  # the first module's, from that folder
    package: str = ""  # for an installed scene, the only name in that folder that is its own
    attribute: str = ""  # the scene's name in that module, where the entry point gives it

    @property
    def path(self) -> Path:
        return Path(self.folder, self.file)


def stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def read_source(path: Path) -> bytes:
    return b"" if (stamp_of(path) or (0, 1))[1] == 0 else read_bytes(path, _LARGEST)  # as __init__.py may be


def _text(source: bytes, path: Path) -> str:
    """By Python's own rules, or else as any text file: a unit such as m/s² may be saved in Windows-1252."""
    try:
        if b"\0" not in source:
            return importlib.util.decode_source(source)
    except (SyntaxError, UnicodeDecodeError):
        pass
    return decode_text(source, str(path))


class Program:
    def __init__(self, entry: Entry, shipped: Mapping[str, bytes] | None = None) -> None:
        """`shipped` is another process's copy of the sources, which stands in for the files."""
        self.entry, self.package, self._shipped = entry, f"_kinelab_scene_{next(_numbers)}", shipped or {}
        self.sources: dict[str, bytes] = {}  # by their paths from the folder
        self.data: dict[Path, tuple[int, int] | None] = {}  # other files that it read, with their stamps
        self.trees: dict[str, ast.Module] = {}  # by the names that tracebacks give them
        self.modules: list[ModuleType] = []

    def run(self) -> ModuleType:
        _install_hooks()
        _programs[self.package] = self
        *packages, last = self.entry.file.split("/")
        stem = "_".join(last.split(".")[:-1])
        self._main = ".".join([self.package, *packages, *[stem] * (stem != "__init__" or not packages)])
        token = _running.set(self)
        try:
            with loading():
                return importlib.import_module(self._main)
        finally:
            _running.reset(token)

    def find_spec(self, name: str) -> ModuleSpec | None:
        steps = name.split(".")[1:]
        file = self.entry.file if name == self._main else self._file_of("/".join(steps)) if steps else ""
        if not file and steps and not self._is_folder("/".join(steps)):
            return None
        is_package = not file or file.endswith("/__init__.py")
        loader: Any = self
        return ModuleSpec(name, loader, origin=file, is_package=is_package)

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's usual kind."""

    def exec_module(self, module: ModuleType) -> None:
        file = module.__spec__.origin if module.__spec__ else ""
        if not file:
            return
        path = Path(self.entry.folder, file)
        source = self.sources[file] = self._shipped[file] if file in self._shipped else read_source(path)
        tree = self.trees[str(path)] = with_guards(ast.parse(_text(source, path), str(path)), str(path))
        own_builtins = {**vars(builtins), "__import__": self._import}
        vars(module).update(GUARD_NAMES, __file__=str(path), __builtins__=own_builtins)
        self.modules.append(module)
        exec(compile(tree, str(path), "exec", dont_inherit=True), vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self._is_own(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]

    def _is_own(self, top: str) -> bool:
        if self.entry.package or top == "kinelab" or top in sys.builtin_module_names:
            return top == self.entry.package
        if self._file_of(top):
            return True
        # As in Python, a folder with no __init__.py gives way to any real module of its name.
        return self._is_folder(top) and getattr(importlib.util.find_spec(top), "origin", None) is None

    def _file_of(self, stem: str) -> str:
        files = (f"{stem}/__init__.py", f"{stem}.py")
        return next((f for f in files if f in self._shipped or Path(self.entry.folder, f).is_file()), "")

    def _is_folder(self, stem: str) -> bool:
        return (
            any(file.startswith(f"{stem}/") for file in self._shipped)
            or Path(self.entry.folder, stem).is_dir()
        )

    def note_opening(self, name: str) -> None:
        path = Path(name).absolute()
        near = any(path.is_relative_to(folder) for folder in (self.entry.folder, Path.cwd()))
        if near and path.suffix not in (".py", ".pyc") and not path.is_relative_to(sys.prefix):
            self.data[path] = stamp_of(path)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        program = _programs.get(name.partition(".")[0])
        return program.find_spec(name) if program else None


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    """A table that the file reads as it loads is compiled in, so a change to it is a change to the scene."""
    if event == "open" and (program := _running.get()):
        name, _, flags = arguments
        if isinstance(name, str | os.PathLike) and not flags & (os.O_WRONLY | os.O_RDWR):
            program.note_opening(os.fspath(name))


@cache
def _install_hooks() -> None:
    sys.meta_path.insert(0, _Finder)
    sys.addaudithook(_audit)
