"""A file that a parameter holds, as it was when it was read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from kinelab.physics.formats.overlaps import claim_input

_ENOUGH = 16384  # bytes


@dataclass(frozen=True)
class InputFile:
    """Two are equal if they have one path and the same bytes. Each kind adds what it read, uncompared."""

    path: Path
    sha256: str

    def __getstate__(self) -> dict[str, Any]:
        """The path travels as text, because a worker on Linux cannot make a WindowsPath."""
        return {**vars(self), "path": self.path.as_posix()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, path=Path(state["path"]))

    @property
    def digests(self) -> tuple[str, ...]:
        """The SHA-256 of every file that went into it."""
        return (self.sha256,)


File = TypeVar("File", bound=InputFile)


def read_once(read: Callable[[Path], File], path: Path, keep: bool = True) -> File:
    """What `read` makes of a file, which is kept for a while unless the file changes."""
    claim_input(path)
    try:
        status = path.stat()
    except (OSError, ValueError):
        return read(path)  # which reports the cause
    if not keep:
        return read(path.resolve())
    file: File = _kept(read, path.resolve(), (status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    return file


@lru_cache(maxsize=3)
def _kept(read: Callable[[Path], Any], path: Path, stamp: object) -> Any:
    return read(path)


def first_bytes(path: Path) -> bytes:
    """Enough to tell what a file is; none if it cannot be read, which its reader will explain."""
    try:
        if not path.is_file():  # a pipe would never answer
            return b""
        with path.open("rb") as file:
            return file.read(_ENOUGH)
    except (OSError, ValueError):
        return b""


def first_lines(path: Path) -> bytes:
    """The same, cut where no character of several bytes is broken."""
    data = first_bytes(path)
    if len(data) == _ENOUGH and b"\0" not in data:
        return data.rstrip(bytes(range(128, 256)))
    return data
