"""Tables as CSV, with every number written so that it reads back to the same bits."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from kinelab.physics.formats.files import replacing
from kinelab.physics.history import CHUNK_TICKS, History

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")


def cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_MARKS) else value


def write_csv(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        print_csv(file, headings, rows)


def print_csv(file: TextIO, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Only a row's last cell may hold text."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(cell, headings))
    writer.writerows((*row[:-1], cell(row[-1])) for row in rows)


def history_rows(history: History, stride: int = 1) -> Iterator[list[float]]:
    """Every `stride`th row, and the last one whether it falls on the stride or not."""
    names = list(history)
    for first in range(0, history.ticks, CHUNK_TICKS):
        if -first % stride < CHUNK_TICKS:
            yield from history.table(names, first, first + CHUNK_TICKS)[
                :, -first % stride :: stride
            ].T.tolist()
    if (history.ticks - 1) % stride:
        yield history.table(names, history.ticks - 1)[:, 0].tolist()
