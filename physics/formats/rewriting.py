"""Changes a few stretches of a user's own text files, and leaves every other byte as it was."""

import difflib
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import (
    LARGEST_TEXT,
    check_writable,
    decode_text,
    encoding_of,
    read_bytes,
    replacing,
    unused_path,
)


class Span(NamedTuple):
    """A stretch of a file. `start` and `end` count characters of what `read_text` gives."""

    path: Path
    start: int
    end: int
    line: int
    text: str  # as it was read, by which a later change to the file is noticed

    @classmethod
    def within(cls, path: Path, whole: str, start: int, end: int) -> "Span":
        return cls(path, start, end, whole.count("\n", 0, start) + 1, whole[start:end])


class TextEdit(NamedTuple):
    span: Span
    text: str


class ByHand(NamedTuple):
    """A change that cannot be made safely, with the text for the user to paste."""

    file: str
    line: int
    cause: str
    paste: str

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.cause}; paste this:\n{self.paste}"


@dataclass(frozen=True)
class Rewrite:
    """A plan, which touches nothing until `write`. Half a tuning is worse than none, so it is all or nothing.

    `prove` reads the written files afresh, and raises an InputError unless they give what was meant.
    """

    edits: tuple[TextEdit, ...]
    prove: Callable[[], None]
    by_hand: tuple[ByHand, ...] = ()
    notes: tuple[str, ...] = ()

    def diff(self) -> str:
        lines: list[str] = []
        for path, (old, new) in self._contents().items():
            before, after = (decode_text(data, str(path)).split("\n") for data in (old, new))
            lines += difflib.unified_diff(before, after, str(path), str(path), n=1, lineterm="")
        return "".join(f"{line}\n" for line in lines)

    def write(self) -> dict[Path, Path]:
        """Gives the backup of each file that it changed."""
        if self.by_hand:
            raise InputError(
                "\n".join(["nothing was written, as some changes need your hand", *map(str, self.by_hand)])
            )
        contents = self._contents()
        for path in contents:
            check_writable(path)
        backups = {path: _backed_up(path, old) for path, (old, _) in contents.items()}
        written = []
        try:
            for path, (_, new) in contents.items():
                _put(path, new)
                written.append(path)
            self.prove()
        except BaseException as error:
            for path in written:
                _put(path, contents[path][0])
            for backup in backups.values():
                backup.unlink()
            if isinstance(error, InputError):
                raise InputError(f"the change was undone: {error}") from None
            raise
        return backups

    def _contents(self) -> dict[Path, tuple[bytes, bytes]]:
        """Each file that would change, as it is and as it would be."""
        contents = {}
        for path in dict.fromkeys(edit.span.path for edit in self.edits):
            old = read_bytes(path, LARGEST_TEXT)
            new = edited(old, (edit for edit in self.edits if edit.span.path == path), str(path))
            if new != old:
                contents[path] = (old, new)
        return contents


def edited(data: bytes, edits: Iterable[TextEdit], name: str) -> bytes:
    """In the file's own encoding, with its byte-order mark, and with each line's own ending."""
    mark, encoding = encoding_of(data, name)
    raw, plain = data.removeprefix(mark).decode(encoding), decode_text(data, name)
    ending = next(iter(re.findall(r"\r\n|\r|\n", raw)), "\n")
    pairs = [found.start() - number for number, found in enumerate(re.finditer("\r\n", raw))]
    parts, done = [], 0
    for span, text in sorted(set(edits)):
        if plain[span.start : span.end] != span.text:
            raise InputError(
                f"{name}, line {span.line}: the file has changed since it was read; open it again"
            )
        start, end = (place + bisect_left(pairs, place) for place in (span.start, span.end))
        if start < done:
            raise InputError(f"{name}, line {span.line}: two changes fall on the same text")
        parts += [raw[done:start], text.replace("\n", ending)]
        done = end
    return mark + "".join([*parts, raw[done:]]).encode(encoding)


def _backed_up(path: Path, data: bytes) -> Path:
    """As ship.cpp.bak, then ship.cpp-2.bak: no backup replaces another, and no compiler picks one up."""
    backup = unused_path(path.with_name(f"{path.name}.bak"))
    _put(backup, data)
    return backup


def _put(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
