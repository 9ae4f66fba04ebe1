"""Saves a sweep's rows as it goes, and at its end finds them a place whatever has failed."""

import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kinelab.app.commands import interrupts, options
from kinelab.app.commands.streams import OutputError
from kinelab.physics import InputError
from kinelab.physics.analysis.sweep_record import record_path, write_record
from kinelab.physics.analysis.sweeps import Table
from kinelab.physics.formats.csv_file import print_csv, write_csv
from kinelab.physics.formats.files import unused_path

KEEP_EVERY = 5.0  # s between saves of the table, against a crash


class Keeper:
    """`path` is the CSV, or None for standard output, unless a summary goes there and `printing` is off."""

    def __init__(self, table: Table, path: Path | None, printing: bool = True) -> None:
        self._table, self._path, self._printing = table, path, printing
        self._file = path if path and record_path(path) else None  # a pipe can be written only once
        self._due = time.monotonic() + KEEP_EVERY
        self._told: set[str] = set()

    def keep_up(self) -> None:
        began = time.monotonic()
        if not (self._file and self._table.finished and began > self._due):
            return
        try:
            self._save(self._file)
        except InputError as error:  # on Windows, as when a spreadsheet holds it open
            self._warn_once(f"{_cause(error)}; the sweep goes on, and will try again")
        self._due = time.monotonic() + max(KEEP_EVERY, 50 * (time.monotonic() - began))

    def finish(self) -> None:
        done, runs = self._table.finished, len(self._table.statuses)
        if not done:
            return
        with interrupts.postponed() if self._file else contextlib.nullcontext():
            try:
                if self._path:
                    self._save(self._path)
                elif self._printing:
                    self._print()
            except (InputError, OutputError) as error:
                raise InputError(f"{_cause(error)}; the rows are {self._rescue()} instead") from None
            if self._file and done < runs:
                options.warn(f"{done:,} of {runs:,} rows are kept; --resume does the rest")

    def _rows(self) -> Iterator[list[Any]]:
        for row in self._table.rows():
            yield [str(cell).lower() if isinstance(cell, bool) else cell for cell in row]

    def _print(self) -> None:
        print_csv(sys.stdout, self._table.headings, self._rows())
        sys.stdout.flush()

    def _save(self, path: Path) -> None:
        write_csv(path, self._table.headings, self._rows())
        try:
            write_record(self._table.plan, path)
        except InputError as error:
            self._warn_once(f"{_cause(error)}; --resume will have to check the rows by making them again")

    def _rescue(self) -> str:
        """Beside the file, or in the temporary folder, or on whichever stream is left. It says where."""
        if self._file:
            with contextlib.suppress(InputError, OSError):
                with _claimed(self._file.with_stem(f"{self._file.stem}-rescued")) as spare:
                    self._save(spare)
                return f"in {spare}"
        with contextlib.suppress(InputError, OSError):
            wanted = Path(tempfile.gettempdir(), f"kinelab-sweep-{os.getpid()}.csv")
            with _claimed(wanted) as spare, spare.open("w", encoding="utf-8", newline="") as file:
                print_csv(file, self._table.headings, self._rows())
            return f"in {spare}"
        if self._path:
            with contextlib.suppress(OutputError, BrokenPipeError):
                self._print()
                return "on standard output"
        print_csv(sys.stderr, self._table.headings, self._rows())
        return "on standard error"

    def _warn_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            options.warn(text)


@contextlib.contextmanager
def _claimed(wanted: Path) -> Iterator[Path]:
    path = unused_path(wanted)
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _cause(error: Exception) -> str:
    """A message without its remedy."""
    return str(error).rpartition("; ")[0] or str(error)
