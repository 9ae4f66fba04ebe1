"""Reads a table of measurements: a column of times, and columns of values."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import unknown_name
from kinelab.physics.formats.files import read_text
from kinelab.physics.formats.measured.figures import decimal_marks, is_gap, is_number, read_numbers
from kinelab.physics.formats.measured.grid import Grid, find_grid
from kinelab.physics.formats.measured.questions import Asker
from kinelab.physics.formats.measured.stamps import is_date, is_stamp, read_stamps
from kinelab.physics.formats.measured.units import TIME_UNITS, split_heading, usual_spelling
from kinelab.physics.rounding import significant
from kinelab.physics.scenario import LONGEST_RUN
from kinelab.physics.spec.params import number_within
from kinelab.physics.study import LARGEST_FIGURE, LONGEST_NAME, MOST_SAMPLES, Samples

SUFFIXES = (".csv", ".tsv", ".txt")
LARGEST_FILE = 32 * 2**20  # bytes
_ANSWERS = ("separator", "decimal", "time_column", "time_unit", "rate", "clock", "date_order", "order")
TIME_HEADING = re.compile(
    r"(?i)t|.*time(?:stamp)?|time[ _].*|elapsed|zeit|temps|tiempo|tempo|tijd|tid|czas|время"
)
_WORDS = ("seconds", "milliseconds", "microseconds", "nanoseconds", "minutes", "hours", "days")
_IN_WORDS = dict(zip(TIME_UNITS, _WORDS, strict=True))
_LIKELY = (1e-3, 30 * LONGEST_RUN)  # s that a record may last, for its unit to be offered
_NO_TIMES = "none"
_LOOKED_AT = 2000  # cells that decide what a column holds


class Column(NamedTuple):
    name: str
    unit: str  # "" where the file does not say
    values: Array  # NaN in a gap


@dataclass(frozen=True, eq=False)
class Measurements:
    times: Array  # s, never decreasing
    columns: tuple[Column, ...]
    notes: tuple[str, ...]  # what was left out or changed

    def __getitem__(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise unknown_name("column", name, [column.name for column in self.columns])

    def samples(self, name: str) -> Samples:
        """A column for an overlay. A very long one keeps only the least and greatest of each stretch."""
        times, values = self.times, self[name].values
        known = np.flatnonzero(~np.isnan(values))
        if 2 * len(known) <= len(values):  # a slower sensor in a shared log, whose blanks are no gaps
            times, values = times[known], values[known]
        if len(values) > MOST_SAMPLES:
            size = -(-len(values) // (MOST_SAMPLES // 2))
            blocks = np.pad(values, (0, -len(values) % size), constant_values=np.nan).reshape(-1, size)
            lows, highs = (np.nan_to_num(side, nan=np.inf).argmin(axis=1) for side in (blocks, -blocks))
            kept = np.unique(np.stack([lows, highs]) + size * np.arange(len(blocks)))
            times, values = times[kept], values[kept]
        return Samples(times, values)


def read_measurements(path: str | os.PathLike[str], **answers: object) -> Measurements:
    """Raises Ambiguous where the file has two readings; it names the keyword that settles the matter."""
    for key in answers.keys() - set(_ANSWERS):
        raise unknown_name("answer", key, _ANSWERS)
    asker = Asker(str(path), answers)
    grid = find_grid(read_text(Path(path).expanduser(), LARGEST_FILE), asker)
    columns, clocks = number_columns(grid, asker)
    name = _time_column(columns, clocks, asker)
    if name in clocks:
        times = read_stamps(clocks[name], grid.lines, asker)
    elif name in columns:
        times = _in_seconds(columns.pop(name), asker)
    else:
        rate = asker.ask("rate", "How many rows are there in a second?", {})
        times = np.arange(len(grid.lines)) / number_within("the rate", rate, (1e-6, 1e9), "Hz")
    rows = _in_order(times, grid.lines, asker)
    kept = tuple(column._replace(values=column.values[rows]) for column in columns.values())
    kept = tuple(column for column in kept if not np.isnan(column.values).all())
    if not kept:
        raise asker.refusal("it has times but no values; it needs a second column of numbers")
    times = times[rows]
    if abs(times[0]) > LONGEST_RUN or name in clocks:  # by the calendar, or since a logger was switched on
        asker.notes.append("Times count from the first row.")
        times = np.round(times - times[0], 6 if abs(times[0]) > LONGEST_RUN else 9)
    return Measurements(times, kept, tuple(asker.notes))


def number_columns(grid: Grid, asker: Asker) -> tuple[dict[str, Column], dict[str, list[str]]]:
    """By name: those of numbers, and those of clock readings. Columns of words are left out."""
    stride = max(len(grid.lines) // _LOOKED_AT, 1)
    usual = decimal_marks(cell for cells in grid.columns for cell in cells[::stride])
    if grid.separator == "," and not any("," in cell for cells in grid.columns for cell in cells[::stride]):
        usual = {"."}
    columns: dict[str, Column] = {}
    clocks: dict[str, list[str]] = {}
    dates: tuple[str, ...] = ()
    for number, (heading, unit, cells) in enumerate(zip(*grid[:3], strict=True), start=1):
        name, headed = split_heading(heading)
        name = " ".join(name.split())[: LONGEST_NAME - 10] or f"Column {number}"
        name = f"{name} ({number})" if name in (*columns, *clocks, _NO_TIMES) else name
        filled = [cell for cell in cells[::stride] if not is_gap(cell)] or [c for c in cells if not is_gap(c)]
        stamps, days, numbers = (sum(map(kind, filled)) for kind in (is_stamp, is_date, is_number))
        if 2 * stamps > len(filled):
            dated = dates and not any(is_date(cell.split()[0]) for cell in filled)
            clocks[name] = [f"{d} {c}" for d, c in zip(dates, cells, strict=True)] if dated else list(cells)
        elif 2 * days > len(filled):
            dates = cells
        elif 2 * numbers > len(filled):
            values, written = read_numbers(name, cells, grid.lines, usual, asker)
            unit = "" if is_gap(unit.strip("[]()")) else unit
            columns[name] = Column(name, usual_spelling(written or unit or headed)[:16], values)
    return columns, clocks


def _time_column(columns: dict[str, Column], clocks: dict[str, list[str]], asker: Asker) -> str:
    if not columns:
        raise asker.refusal("no column of numbers was found; it needs one of times and one of values")
    likely = [*clocks, *time_columns(columns)]
    if len(likely) == 1 and "time_column" not in asker.answers:
        return likely[0]
    if len(columns) == 1 and not clocks:
        return _NO_TIMES
    options = {name: name for name in (*likely, *columns)} | {_NO_TIMES: "none: the rows are evenly spaced"}
    return asker.ask("time_column", "Which column holds the time?", options)


def time_columns(columns: dict[str, Column]) -> list[str]:
    """Those whose names or units say that they are times."""
    named = [
        name for name, column in columns.items() if TIME_HEADING.fullmatch(name) or column.unit in TIME_UNITS
    ]
    return [name for name in named if _moves_one_way(columns[name].values) or len(named) == 1]


def _moves_one_way(values: Array) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return bool(max((steps > 0).sum(), (steps < 0).sum()) > 0.9 * np.count_nonzero(steps))


def _in_seconds(column: Column, asker: Asker) -> Array:
    unit, known = column.unit, column.values[~np.isnan(column.values)]
    if unit not in TIME_UNITS or "time_unit" in asker.answers:
        span = float(np.ptp(known)) if len(known) else 0.0
        sizes = {name: size for name, size in TIME_UNITS.items() if _LIKELY[0] <= span * size <= _LIKELY[1]}
        sizes = sizes if len(sizes) > 1 and "time_unit" not in asker.answers else TIME_UNITS
        options = {
            n: f"{_IN_WORDS[n]}: it lasts {significant(span * s, 4):,.10g} s" for n, s in sizes.items()
        }
        unit = asker.ask("time_unit", f"In what unit is the column {column.name}?", options)
    size = TIME_UNITS[unit]
    return column.values * size if size >= 1 else column.values / round(1 / size)  # 40 ms is just 0.04


def _in_order(times: Array, lines: list[int], asker: Asker) -> Array:
    """The rows to keep, by time."""
    timed = np.abs(times) < LARGEST_FIGURE / 2
    rows = np.flatnonzero(timed)
    if len(rows) < 2 or np.ptp(times[rows]) == 0:
        raise asker.refusal("it needs at least two rows with different times")
    if len(rows) < len(times):
        line = lines[int(timed.argmin())]
        asker.notes.append(f"Rows with no time are left out: {len(times) - len(rows):,}, from line {line}.")
    steps = np.diff(times[rows])
    if (steps <= 0).all():  # the newest first
        return rows[::-1]
    if (steps < 0).any():
        back = int((steps < 0).argmax()) + 1
        options = {"sort": "sort all the rows by time", "first": "keep only the rows before it"}
        if (
            asker.ask("order", f"The time goes back on line {lines[rows[back]]}. What then?", options)
            == "first"
        ):
            return rows[:back]
    return rows[np.argsort(times[rows], kind="stable")]
