"""Tables as CSV, with every number written so that it reads back to the same bits."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.formats.files import replacing
from kinelab.physics.history import CHUNK_TICKS, History
from kinelab.physics.spec.channels import Channels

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


def resampled_rows(history: History, channels: Channels, every: float) -> Iterator[list[float]]:
    """A row at each multiple of `every` seconds and at the end, blended where it falls between ticks."""
    names, last, stride = list(history), history.ticks - 1, every * TICKS_PER_SECOND
    if stride >= 1 and abs(stride - round(stride)) < 1e-9:
        yield from history_rows(history, round(stride))
        return
    count, batch = math.ceil(last / stride - 1e-9), max(min(int(CHUNK_TICKS / stride), CHUNK_TICKS), 1)
    for first in range(0, count, batch):
        times = np.arange(first, min(first + batch, count)) * every
        ticks = np.round(times * TICKS_PER_SECOND, 9)
        whole = np.minimum(ticks.astype(int), last - 1)
        table = history.table(names, whole[0], whole[-1] + 2)
        rows = channels.blend(table[:, whole - whole[0]], table[:, whole - whole[0] + 1], ticks - whole)
        rows[0] = np.round(times, 12)
        yield from rows.T.tolist()
    yield history.table(names, last)[:, 0].tolist()
