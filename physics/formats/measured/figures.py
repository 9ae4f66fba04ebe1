"""A column's cells as numbers, with a decimal point or comma, marks between thousands, units and gaps."""

import contextlib
import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.formats.measured.questions import Asker
from kinelab.physics.study import LARGEST_FIGURE

_NUMBER = re.compile(
    r"([-+]?(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d*)?|\d[\d.,]*|[.,]\d+)(?:[eEdD][-+]?\d+)?)"
    r" ?((?![eEdD]$)[A-Za-zµμ°%][A-Za-z²³/·*^°]{0,7}[23]?)?",
    re.ASCII,
)
_GAP = re.compile(r"(?i)|[-+]?(nan|inf|infinity)|#?n/?a|null|none|missing|#\S+[!?]|[-–—?.]+")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # as 1,234
_MARKS = {"point": ".", "comma": ","}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{other}\d{{3}})+(\{mark}\d*)?") for mark, other in (".,", ",.")
}


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_gap(cell: str) -> bool:
    return _GAP.fullmatch(cell) is not None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Those that the cells prove. 1,234 proves none."""
    marks = set()
    for cell in cells:
        if ("," in cell or "." in cell) and (found := _NUMBER.fullmatch(cell)):
            figure = found[1]
            last = max(".,", key=figure.rfind)
            if figure.count(last) > 1:
                other = "," if last == "." else "."
                marks |= {other} if _GROUPED[other].fullmatch(figure) else set()
            elif not _EITHER.fullmatch(figure):
                marks.add(last)
    return marks


def read_numbers(
    heading: str, cells: Sequence[str], lines: Sequence[int], usual: set[str], asker: Asker
) -> tuple[Array, str]:
    """The values, and any unit written after them. `usual` holds the decimal marks seen in the file."""
    if usual == {"."}:
        with contextlib.suppress(ValueError):  # most files, at numpy's speed
            return _within_range(np.array(cells, float)), ""
    mark = _decimal_mark(heading, cells, lines, usual, asker)
    values, units, strays = np.full(len(cells), math.nan), set(), []
    for index, cell in enumerate(cells):
        found = _NUMBER.fullmatch(cell)
        if found and not math.isnan(value := _value(found[1], mark)):
            values[index] = value
            units.add(found[2] or "")
        elif not is_gap(cell):
            strays.append(index)
    if len(units - {""}) > 1:
        raise asker.refusal(f"{heading} mixes the units {' and '.join(sorted(units - {''})[:4])}; use one")
    if strays:
        asker.notes.append(
            f"{heading}: {len(strays):,} of its cells hold no number and are left as gaps, "
            f"the first being {cells[strays[0]][:20]!r} on line {lines[strays[0]]}."
        )
    return _within_range(values), max(units, default="")


def _decimal_mark(
    heading: str, cells: Sequence[str], lines: Sequence[int], usual: set[str], asker: Asker
) -> str:
    marks = decimal_marks(cells)
    if len(marks) > 1:
        firsts = [next(i for i, cell in enumerate(cells) if mark in decimal_marks([cell])) for mark in marks]
        one, other = (cells[index] for index in sorted(firsts))
        raise asker.refusal(
            f"{heading} has both {one} and {other}; use a decimal point or a comma throughout",
            lines[max(firsts)],
        )
    if len(known := marks or usual) == 1:
        return min(known)
    for cell, line in zip(cells, lines, strict=True):
        if (found := _NUMBER.fullmatch(cell)) and _EITHER.fullmatch(found[1]):
            readings = {name: f"{_value(found[1], mark):g}" for name, mark in _MARKS.items()}
            options = {name: f"{figure}, with a decimal {name}" for name, figure in readings.items()}
            return _MARKS[asker.ask("decimal", f"What is {found[1]} on line {line}?", options)]
    return "."


def _value(figure: str, mark: str) -> float:
    other = "," if mark == "." else "."
    if other in figure and not _GROUPED[mark].fullmatch(figure):
        return math.nan
    try:
        return float(re.sub(rf"[ '’{other}]", "", figure).replace(mark, ".").lower().replace("d", "e"))
    except ValueError:
        return math.nan


def _within_range(values: Array) -> Array:
    """Instruments write 9.9e37 for a reading that is off their scale."""
    return np.where(np.abs(values) <= LARGEST_FIGURE, values, math.nan)
