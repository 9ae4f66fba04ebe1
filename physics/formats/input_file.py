"""A file that a parameter holds, as it was when it was read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from kinelab.physics.formats.overlaps import claim_input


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
