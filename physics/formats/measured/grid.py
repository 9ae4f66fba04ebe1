"""Finds the table in a text file: its separator, its headings and its rows, among titles and comments."""

import csv
import re
from collections import Counter
from itertools import compress
from typing import NamedTuple, TypeVar

from kinelab.physics.formats.measured.figures import is_gap, is_number
from kinelab.physics.formats.measured.questions import Asker
from kinelab.physics.formats.measured.stamps import is_date, is_stamp, with_months_in_figures
from kinelab.physics.formats.measured.units import is_unit

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 1_000_000, 256, 5_000_000
LONGEST_LINE = 65_536  # characters
_SEPARATORS = "\t;|, "  # where two split a file equally well, the earlier
_NONE = "\0"  # no text holds it
_COMMENT = re.compile(r"(?:#(?!N/A|[A-Z/0]+[!?])|%|//|!)+ ?")
_TRIED = 200  # lines that decide the separator
_PLAIN = str.maketrans({"−": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u200b": "", "\ufeff": ""})
_PLAIN |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # East Asian full-width forms
_ACCOUNTED = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]*)-")  # a spreadsheet's other ways to write a negative

Row = list[str]
Item = TypeVar("Item")


class Grid(NamedTuple):
    headings: Row  # "" where there is none
    units: Row
    columns: list[tuple[str, ...]]
    lines: list[int]  # of each row
    separator: str


def find_grid(text: str, asker: Asker, most_lines: int = MOST_ROWS) -> Grid:
    numbered = _numbered_lines(text, asker, most_lines)
    plain = [(number, line) for number, line in numbered if not _COMMENT.match(line.lstrip())]
    separator = _separator([line for _, line in plain], asker)
    if len(plain) + sum(line.count(separator) for _, line in plain if separator != " ") > MOST_CELLS:
        raise asker.refusal(f"it has over {MOST_CELLS:,} cells; save fewer columns or rows")
    least, tried = 1 if separator == _NONE else 2, [_split(line, separator) for _, line in _spread(plain)]
    widths = Counter(len(row) for row in tried if _is_data(row, least))
    if not widths:
        raise asker.refusal(f"no table of numbers was found; it needs {asker.needs}")
    width, rows = widths.most_common(1)[0][0], [(number, _split(line, separator)) for number, line in plain]
    start, names, units = _heads(numbered, rows, separator, width, least)
    width = max(width, len(names))
    if width > MOST_COLUMNS or width * len(rows) > MOST_CELLS:
        raise asker.refusal(
            f"it has {width:,} columns; the limits are {MOST_COLUMNS} and {MOST_CELLS:,} cells"
        )
    body = [(number, row) for number, row in rows[start:] if any(row)]
    for number, row in body:
        over = row[len(names) if names and separator == "," else width :]
        if separator in ", " and any(map(is_number, over)) and is_number(row[0]):
            raise asker.refusal(
                f"it has {len(row)} cells, more than there are columns; if its commas are decimal, "
                "save the file with semicolons between the columns",
                number,
            )
        if separator == " " and len(row) < width and _is_data(row, 1) and width > 2:
            raise asker.refusal("a cell is missing, and spaces cannot show which; write NaN there", number)

    def padded(row: Row) -> Row:
        return row if len(row) == width else (row + [""] * width)[:width]

    columns = list(zip(*(padded(row) for _, row in body), strict=True))
    return Grid(padded(names), padded(units), columns, [number for number, _ in body], separator)


def _numbered_lines(text: str, asker: Asker, most: int) -> list[tuple[int, str]]:
    """Without the blank ones. What is far too large is refused before any slow work."""
    lines = (text if text.isascii() else text.translate(_PLAIN)).split("\n")
    if (count := sum(map(bool, map(str.strip, lines)))) > most:
        raise asker.refusal(f"it has {count:,} lines; the limit is {most:,}")
    if (longest := max(map(len, lines))) > LONGEST_LINE:
        number = list(map(len, lines)).index(longest) + 1
        cause = f"it has {longest:,} characters; the limit is {LONGEST_LINE:,}, so write one sample to a line"
        raise asker.refusal(cause, number)
    numbers = compress(range(1, len(lines) + 1), map(str.strip, lines))
    return list(zip(numbers, with_months_in_figures(list(filter(str.strip, lines))), strict=True))


def _spread(items: list[Item]) -> list[Item]:
    return items[:: max(len(items) // _TRIED, 1)]


def _split(line: str, separator: str) -> Row:
    if separator == " ":
        cells = re.findall(r'"[^"]*"|\S+(?: [(\[][^)\]]{0,40}[)\]])?', line)  # a heading keeps its "(mm)"
    elif '"' in line and separator != _NONE:
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return []
    else:
        cells = line.split(separator)
    cells = [cell.strip(" \t\"'").removeprefix('="') for cell in cells]
    return [_signed(cell) if cell.endswith((")", "-")) else cell for cell in cells]


def _signed(cell: str) -> str:
    found = _ACCOUNTED.fullmatch(cell)
    return f"-{found[1] or found[2]}" if found else cell


def _is_figure(cell: str) -> bool:
    return is_number(cell) or is_stamp(cell) or is_date(cell)


def _is_data(row: Row, least: int) -> bool:
    return sum(map(_is_figure, row)) >= least


def _separator(lines: list[str], asker: Asker) -> str:
    tried = _spread(lines)
    split = {separator: [_split(line, separator) for line in tried] for separator in _SEPARATORS}
    counts = {separator: sum(_is_data(row, 2) for row in rows) for separator, rows in split.items()}
    # A row with a gap may be data under a wrong separator alone, so a near tie goes to the earlier.
    good = [separator for separator, count in counts.items() if count and count >= 0.5 * max(counts.values())]
    if good[:2] == [",", " "]:  # as in "0,5 1,5" or "0.5, 1.5"
        broken = sum(" " in cell and not _is_figure(cell) for row in split[","] for cell in row)
        whole = all(map(_is_figure, split[" "][len(tried) // 2]))
        return " " if whole and broken >= counts[","] else ","
    if good[:1] == [","] and all(is_number(line.strip()) for line in tried[len(tried) // 2 :]):
        heading = next((line for line in reversed(lines[:_TRIED]) if not _is_data(_split(line, ","), 1)), "")
        options = {"comma": "two columns", "none": "one number with a decimal comma"}
        if heading:
            return "," if "," in heading else _NONE
        if asker.ask("separator", f"What is {tried[-1].strip()}?", options) == "none":
            return _NONE
    return good[0] if good else _NONE


def _heads(
    numbered: list[tuple[int, str]], rows: list[tuple[int, Row]], separator: str, width: int, least: int
) -> tuple[int, Row, Row]:
    """The first row of data, and the headings and units above it, which may be in a comment."""

    def is_words(row: Row) -> bool:
        if all(is_gap(cell) or _is_figure(cell) for cell in row):
            return False
        return not (_is_data(row, least) or _is_figure(row[0]) or any(map(is_stamp, row)))

    # A title such as "Rate;100;Hz;2" may pass for data, so the data begins after the last full row of words.
    first = next(i for i, (_, row) in enumerate(rows) if _is_data(row, least) and len(row) >= min(width, 2))
    for index, (_, row) in enumerate(rows[first : min(first + 40, len(rows) // 2)], first):
        if is_words(row) and sum(not is_gap(cell) for cell in row) >= max(width, 2):
            earlier = [above for _, above in rows[:index]]
            first = first if row in earlier else index + 1
    while first < len(rows) - 1 and not _is_data(rows[first][1], 1):
        first += 1
    while first and any(row := rows[first - 1][1]) and not is_words(row):  # its first values are gaps
        first -= 1
    lines = [line.lstrip(" ") for number, line in numbered[: first + _TRIED] if number < rows[first][0]]
    above = [
        _split(line[len(mark[0]) :] if (mark := _COMMENT.match(line)) else line, separator) for line in lines
    ]
    filled = max(sum(map(bool, rows[first][1])) - 1, min(width, 2))
    full = [row for row in above if any(row) and len(row) >= filled]
    if len(full) > 1 and _are_units(full[-1]) and not _are_units(full[-2]):
        return first, full[-2], full[-1]
    named = [row for row in full if sum(map(bool, row)) >= filled] or full
    if not named and separator == "," and above and len(above[-1]) > 1:  # decimal commas may have split rows
        named = above[-1:]
    return first, named[-1] if named and not (separator == " " and len(named[-1]) != width) else [], []


def _are_units(row: Row) -> bool:
    """A row of dashes is one too: it says that no column has a unit."""
    cells = [cell for cell in row if not is_gap(cell)]
    return 2 * sum(is_unit(cell.strip("[]()")) or cell[0] in "[(" for cell in cells) >= len(cells)
