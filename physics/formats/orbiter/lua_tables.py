"""Turns the values that the sandbox reports into the points and figures that Orbiter would get."""

from collections import Counter
from pathlib import Path
from typing import Any

from kinelab.physics.formats.orbiter.lua_failures import listed
from kinelab.physics.formats.orbiter.state import three_points
from kinelab.physics.formats.orbiter.vessel import (
    POINT_FIELDS,
    USUAL_SPRING,
    Place,
    Table,
    Triple,
    Unevaluated,
    each,
    or_failure,
    undefined,
)
from kinelab.physics.spec.points import Point


def _known(value: Any) -> Any:
    if isinstance(value, dict) and "__unknown" in value:
        raise undefined(sorted(value["__unknown"]), value["__line"])
    return value


def _number(value: Any, what: str, line: int) -> float:
    if isinstance(_known(value), bool) or not isinstance(value, int | float):
        shown = "missing" if value is None else "a table" if isinstance(value, dict) else repr(value)[:40]
        raise Unevaluated(f"{what} is {shown}", line, remedy="it must be a number")
    return float(value)


def _vector(value: Any, what: str, line: int) -> Triple:
    if not isinstance(_known(value), dict):
        raise Unevaluated(
            f"{what} is not a vector", line, remedy="write it as {x=0, y=0, z=0} or _V(0, 0, 0)"
        )
    x, y, z = each(lambda axis: _number(value.get(axis), f"{what}.{axis}", line), "xyz")
    return x, y, z


def for_orbiter(value: Any, line: int) -> Any:
    return or_failure(_vector, value, "the argument", line) if isinstance(value, dict) else value


def table_of(entry: dict[str, Any], path: Path | None) -> Table:
    table = Table(entry.get("name") or "set_touchdownpoints", Place(path, entry["line"]))
    try:
        rows = _known(entry["rows"])
        numbered = sorted((key, row) for key, row in rows.items() if isinstance(key, int))
        if [key for key, _ in numbered] != list(range(1, len(rows) + 1)):
            table.notes.append(
                "The rows are not numbered from 1 without gaps, so Orbiter may drop some of them."
            )
        if "old_call" in entry:
            places = each(lambda item: _vector(item[1], f"point {item[0]}", table.line), numbered)
            three_points(table, places, *(Place(path, table.line + more) for more in range(4)))
            return table
        made = _own_line_first([listed(entry["lines"].get(key, {})) for key, _ in numbered])
        for point, lines in zip(each(lambda item: _point(table, *item), numbered), made, strict=True):
            table.add(point, *(Place(path, line) for line in lines))
        if table.points and not table.line:
            table.place = table.rows[0][0]
        if handed := entry.get("handed"):
            cause = f"it may be filled or changed elsewhere, by {handed['name']}, which is not defined here"
            raise Unevaluated(cause, handed["line"], remedy="paste that function into the file")
    except Unevaluated as failure:
        table.failure, table.points, table.rows = failure, [], []
    return table


def _own_line_first(made: list[list[int]]) -> list[list[int]]:
    """Each row has its constructor's first and last lines, then its callers'. A helper's line says little."""
    shared = Counter(line for lines in made for line in set(lines))
    spans = [[*range(lines[0], lines[1] + 1), *lines[2:]] if lines else [] for lines in made]
    return [sorted(lines, key=lambda line: max(shared[line], 1)) for lines in spans]


def _point(table: Table, number: int, row: Any) -> Point:
    what, line = f"point {number}", table.line
    if not isinstance(_known(row), dict) or "pos" not in row:
        raise Unevaluated(
            f"{what} has no pos, so Orbiter would silently drop it",
            line,
            remedy=f"give it {', '.join(POINT_FIELDS)}",
        )
    # Orbiter would lose such a point. It is kept here, so that the export gives it back whole.
    usual = dict(zip(POINT_FIELDS[1:], USUAL_SPRING, strict=True))
    faults = [f"has no {key} (taken here as {usual[key]:g})" for key in POINT_FIELDS if key not in row]
    faults += [
        f"has the extra key {str(key)[:30]}" for key in sorted(row, key=str) if key not in POINT_FIELDS
    ]
    if faults:
        table.notes.append(
            f"Orbiter would silently drop {what}, which {' and '.join(faults)}. "
            f"Give it exactly {', '.join(POINT_FIELDS)}."
        )
    whole = {**usual, **row}
    return Point(
        *each(
            lambda key: (_vector if key == "pos" else _number)(whole[key], f"{what}'s {key}", line),
            POINT_FIELDS,
        )
    )
