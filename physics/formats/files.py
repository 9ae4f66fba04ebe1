"""Reading files as people really save them, and writing them so that a failure loses nothing."""

import codecs
import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from kinelab.physics.errors import InputError
from kinelab.physics.formats.overlaps import claim_input

LARGEST_TEXT = 64 * 2**20  # bytes
_ANY_WRITER = 0o222  # Windows's read-only attribute clears these bits too
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)


def read_bytes(path: Path, largest: int) -> bytes:
    claim_input(path)
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; name a file in it")
        with path.open("rb") as file:
            data = b"" if os.fstat(file.fileno()).st_size > largest else file.read(largest + 1)
            if len(data) > largest or os.fstat(file.fileno()).st_size > largest:
                raise InputError(f"{path}: the file is over the limit of {largest // 2**20} MiB")
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            f"{path}: cannot be read ({getattr(error, 'strerror', error)}); check the path"
        ) from None
    if not data:
        raise InputError(f"{path}: the file is empty; save it again")
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: this is only Git LFS's pointer to the file; run git lfs pull")
    return data


def find_file(folder: Path, steps: list[str]) -> Path | None:
    """A file in or under a folder, by names in any letter case. A step such as .. finds nothing."""
    try:
        for step in steps:
            alike = [entry for entry in folder.iterdir() if entry.name.casefold() == step.casefold()]
            folder = min(alike, key=lambda entry: (entry.name != step, entry.name))
        return folder if folder.is_file() else None
    except (OSError, ValueError):
        return None


def read_text(path: Path, largest: int = LARGEST_TEXT) -> str:
    return decode_text(read_bytes(path, largest), str(path))


def find_beside(folder: Path, name: str, within: Sequence[str] = ("",), up: int = 0) -> Path | None:
    """A file named as on Windows, in any letter case: in `folder`, or `within` it or some folders `up`."""
    steps = [step for step in name.replace("\\", "/").split("/") if step.strip()]
    for start in (folder.absolute(), *folder.absolute().parents[:up]):
        for inner, wanted in product(within, (steps, steps[-1:])):
            place = start
            with contextlib.suppress(OSError, StopIteration, ValueError):
                for step in filter(None, (inner, *wanted)):
                    alike = (entry for entry in place.iterdir() if entry.name.lower() == step.lower())
                    place = place / step if (place / step).exists() else next(alike)
                if place.is_file():
                    return place
    return None


def decode_text(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark, with any line ending."""
    mark, encoding = encoding_of(data, name)
    text = data.removeprefix(mark).decode(encoding).removesuffix("\x1a")  # DOS's end-of-file mark
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes, name: str) -> tuple[bytes, str]:
    """The byte-order mark, which may be empty, and the encoding of what follows it."""
    mark, encodings = next(((mark, [known]) for mark, known in _MARKS if data.startswith(mark)), (b"", []))
    if not encodings and 3 * data.count(0) > len(data):  # UTF-16 with no mark: every other byte is 0
        encodings = ["utf-16-le" if data[1::2].count(0) > data[0::2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        with contextlib.suppress(UnicodeDecodeError):
            if "\0" not in data.removeprefix(mark).decode(encoding):
                return mark, encoding
    raise InputError(f"{name}: this is a binary or damaged file, not text; save it as UTF-8 text")


@contextlib.contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError(f"{path}: cannot be written ({cause}); choose another place") from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file to write, which takes the place of `path` only once it is whole."""
    with reporting_write_errors(path):
        check_writable(path)
        if path.exists() and not path.is_file():  # a pipe or a device must not be renamed over
            yield path
            return
        target = Path(os.path.realpath(path))
        with _scratch_beside(target) as scratch:
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written.fileno())
            _copy_permissions(target, scratch)
            scratch.replace(target)


@contextlib.contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    """Not from tempfile, which on Windows tries an unwritable folder again without end."""
    scratch = target.with_name(f".kinelab-{secrets.token_hex(8)}{target.suffix}")
    try:
        mode = target.stat().st_mode & 0o666 | 0o600  # what is private stays so while it is written
    except FileNotFoundError:
        mode = 0o666
    try:
        scratch.touch(mode, exist_ok=False)
        yield scratch
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    """As far as the user and the file system allow: anyone may keep a group, but only root an owner."""
    if not old.exists():
        return
    status = old.stat()
    if hasattr(os, "chown"):
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.chown(new, owner, group)
    with contextlib.suppress(OSError):
        shutil.copystat(old, new)  # with Linux's access lists, but also with the old date
    with contextlib.suppress(OSError):
        os.utime(new)


def check_writable(path: Path) -> None:
    """Refuses a hopeless place before the work is done, rather than after."""
    with reporting_write_errors(path):
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; name a file in it")
        if not path.exists() or path.is_file():
            with _scratch_beside(Path(os.path.realpath(path))):
                pass
        # A rename would replace it regardless, and root may write anything.
        if path.is_file() and not (path.stat().st_mode & _ANY_WRITER and os.access(path, os.W_OK)):
            raise InputError(f"{path}: the file is read-only; choose another name, or make it writable")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def unused_path(wanted: Path) -> Path:
    """Claims `wanted`, or the first free name-2, name-3 and so on, by creating it empty."""
    with reporting_write_errors(wanted):
        path, number = wanted, 1
        while True:
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                number += 1
                path = wanted.with_stem(f"{wanted.stem}-{number}")
            else:
                return path
