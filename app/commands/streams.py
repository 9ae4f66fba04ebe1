"""Standard output and error that may be full, closed, or redirected on Windows."""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Iterator
from typing import Any


class OutputError(Exception):
    """Standard output has failed."""


class _Stream:
    """A failure is raised where the stream carries `results`. Lost progress must not stop the work."""

    def __init__(self, stream: Any, results: bool) -> None:
        self._stream, self._results = stream, results
        if hasattr(stream, "reconfigure") and not stream.closed:
            # A file or a pipe gets UTF-8, not Windows's code page. A console that lacks ° or ³ shows a ?.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @property
    def closed(self) -> bool:
        return self._stream is None or bool(getattr(self._stream, "closed", False))

    def isatty(self) -> bool:
        return not self.closed and bool(self._stream.isatty())

    def write(self, text: str) -> int:
        with self._reporting():
            if self.closed:
                raise OSError(errno.EBADF, "it is closed")
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        if not self.closed:
            with self._reporting():
                self._stream.flush()

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes once more as it exits, and would report the same failure.
            with contextlib.suppress(OSError, ValueError, AttributeError), io.FileIO(os.devnull, "w") as null:
                os.dup2(null.fileno(), self._stream.fileno())
            if not self._results:
                return
            if error.errno in (errno.EPIPE, errno.EINVAL):  # the second is a closed pipe on Windows
                raise BrokenPipeError from None
            raise OutputError(
                f"standard output cannot be written ({error.strerror or error}); send it somewhere else"
            ) from None


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    usual = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = _Stream(sys.stdout, results=True), _Stream(sys.stderr, results=False)
    try:
        yield
    finally:
        with contextlib.suppress(OutputError, BrokenPipeError):  # left by a command that has failed already
            sys.stdout.flush()
        sys.stdout, sys.stderr = usual
