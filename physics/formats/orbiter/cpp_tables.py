"""Turns C++ values into the points and figures that Orbiter would get."""

from collections.abc import Callable
from typing import Any

from kinelab.physics.formats.orbiter import cpp_values as values
from kinelab.physics.formats.orbiter.cpp_values import Alias, Items, Row, Unset, Vec
from kinelab.physics.formats.orbiter.state import three_points
from kinelab.physics.formats.orbiter.vessel import (
    POINT_FIELDS,
    Place,
    Table,
    Triple,
    Unevaluated,
    each,
    or_failure,
)
from kinelab.physics.spec.points import Point


def for_orbiter(value: Any, line: int) -> Any:
    if isinstance(value, Alias):
        value = value.holder[value.key] or values.stuck("what this points to", line)
    if isinstance(value, Items) and value.kind == "vec" and value:
        value = value[0]
    return or_failure(_vector, value, line) if isinstance(value, Vec | Items) else value


def three_of(given: Items, place: Callable[[int], Place]) -> Table:
    line = given.lines[0] if given.lines else 0
    table = Table("SetTouchdownPoints", place(line))
    try:
        three_points(table, each(lambda value: _vector(value, line), given), *map(place, given.lines))
    except Unevaluated as failure:
        table.failure = failure
    return table


def table_of(name: str, line: int, rows: Any, count: Any, place: Callable[[int], Place]) -> Table:
    """`count` is the number of points that Orbiter is told, or None for a table that it is not given."""
    table = Table(name, place(line))
    try:
        if not isinstance(rows, Items):
            raise rows if isinstance(rows, Unevaluated) else values.stuck(name, line)
        filled = _counted(table, rows, count)
        for point, (_, row) in zip(
            each(lambda item: _point(table, *item, line), filled), filled, strict=True
        ):
            table.add(point, *map(place, dict.fromkeys(row.lines)))
        if isinstance(count, Unevaluated):
            raise count
        if count is not None and not filled:
            cause = f"{name} is given to Orbiter, but it is filled elsewhere"
            raise Unevaluated(cause, line, remedy="open the file that fills it")
    except Unevaluated as failure:
        table.failure, table.points, table.rows = failure, [], []
    return table


def _counted(table: Table, rows: Items, count: Any) -> list[tuple[int, Any]]:
    filled = [(index, row) for index, row in enumerate(rows) if row is not None]
    told = int(count) if isinstance(count, int | float) else len(rows)
    if filled and told > len(rows):
        harm = "would read past them"
    elif filled and told <= filled[-1][0]:
        harm = "drops the last ones, and so does Kinelab"
    else:
        harm = ""
    if harm:
        table.notes.append(
            f"Line {table.line} gives Orbiter a count of {told} for {len(filled)} points, so it {harm}. "
            "Correct the count."
        )
    filled = [(index, row) for index, row in filled if index < told]
    if filled and len(filled) < min(told, len(rows)):
        table.notes.append(
            f"{table.name} has room for {len(rows)} points and fills {len(filled)}; the rest are left out."
        )
    return filled


def _point(table: Table, index: int, row: Any, line: int) -> Point:
    if not isinstance(row, Row):
        failure = Unevaluated("a row is not a point", line, remedy="put it in braces")
        raise row if isinstance(row, Unevaluated) else failure
    fields = dict(row)
    for key in ("mu", "mu_lng"):
        if isinstance(fields[key], Unset):
            fields[key] = 0.0
            if key == "mu" or index < 3:  # Orbiter uses mu_lng on the first three alone
                table.notes.append(f"Nothing sets {key} of point {index + 1}, so it is taken as 0.")
    return Point(*each(lambda key: (_vector if key == "pos" else _number)(fields[key], line), POINT_FIELDS))


def _number(value: Any, line: int) -> float:
    if isinstance(value, Unevaluated):
        raise value
    if not isinstance(value, int | float):
        cause = "something other than a number stands where one should"
        raise Unevaluated(cause, line, remedy="check the order of the fields")
    return float(value)


def _vector(value: Any, line: int) -> Triple:
    value = values.converted(value, "vec", line)
    if not isinstance(value, Vec):
        failure = Unevaluated("a vector is needed", line, remedy="write _V(x, y, z)")
        raise value if isinstance(value, Unevaluated) else failure
    x, y, z = each(lambda axis: _number(value[axis], line), "xyz")
    return x, y, z
