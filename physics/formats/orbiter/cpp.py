"""Touchdown tables in C++: every TOUCHDOWNVTX array, and whatever is given to SetTouchdownPoints."""

import contextlib
import math
import re
from pathlib import Path
from typing import Any

from kinelab.physics.formats.files import find_beside
from kinelab.physics.formats.orbiter import cpp_values as values
from kinelab.physics.formats.orbiter.cpp_machine import Leave, Machine
from kinelab.physics.formats.orbiter.cpp_source import Preprocessor, parse
from kinelab.physics.formats.orbiter.cpp_values import Items, Row, Vec
from kinelab.physics.formats.orbiter.vessel import (
    CONSTANTS,
    POINT_FIELDS,
    USUAL_SPRING,
    Definitions,
    Table,
    Triple,
    Unevaluated,
    Vessel,
    each,
    looks_like_mass,
    or_failure,
    undefined,
)
from kinelab.physics.spec.points import Point


def read_cpp(text: str, path: Path | None, definitions: Definitions) -> Vessel:
    try:
        return _Reader(definitions).read(text, path)
    except RecursionError:
        raise Unevaluated("it is nested too deeply to evaluate", remedy="paste the table alone") from None


class _Reader:
    def __init__(self, definitions: Definitions) -> None:
        given = {**CONSTANTS, "M_PI": math.pi, **definitions}
        self._known = {
            n: Vec(zip("xyz", v, strict=True)) if isinstance(v, tuple) else v for n, v in given.items()
        }
        self._machine = Machine(self._known, self._on_call, self._on_array)
        self._vessel = Vessel()
        self._declared: dict[
            int, tuple[Any, Table]
        ] = {}  # by the array's identity, until it is given to Orbiter
        self._last_set: Table | None = None

    def read(self, text: str, path: Path | None) -> Vessel:
        machine, vessel, source = self._machine, self._vessel, Preprocessor(self._truth)
        if path and path.suffix.lower() in (".cpp", ".cc", ".cxx") and "#include" not in text:
            source.include(find_beside(path.parent, f"{path.stem}.h"))
        source.read(text, path)
        for unit in source.units:
            with contextlib.suppress(Leave):
                machine.run(unit.root)
        machine.leave_scope()
        # Orbiter makes the vessel, then sets its capabilities; other functions may run in any order.
        waiting = [(name, node) for name, nodes in machine.functions.items() for node in nodes]
        waiting.sort(
            key=lambda item: (item[1].child_by_field_name("type") is not None, "SetClassCaps" not in item[0])
        )
        for _, node in waiting:
            if node.id not in machine.called and (
                node.child_by_field_name("type") is None
                or re.search(rb"(?i)touchdown|Set(EmptyMass|PMI|ClassCaps)", node.text)
            ):
                machine.call(node, [])
                machine.leave_scope()
        given, vessel.tables = vessel.tables, []
        for table in sorted(
            [*(t for _, t in self._declared.values() if t.points or t.failure), *given], key=lambda t: t.line
        ):
            vessel.add(table)
        self._look_for_lost_tables(source.units[-1].root)
        if vessel.mass is None:
            named = {
                name: self._evaluate(source.expand(name)) for name in source.macros if looks_like_mass(name)
            }
            named |= {name: value for name, value in machine.scope.items() if looks_like_mass(name)}
            vessel.take_mass_from(
                {name: value for name, value in named.items() if isinstance(value, int | float)}
            )
        vessel.notes += source.notes + machine.notes
        return vessel

    def _evaluate(self, expression: str) -> Any:
        root = parse(f"x = ({expression});")
        return (
            None
            if root.has_error or not root.named_children
            else self._machine.value(root.named_children[0].named_children[0].child_by_field_name("right"))
        )

    def _truth(self, condition: str) -> bool:
        value = self._evaluate(condition)
        return isinstance(value, int | float) and bool(value)

    def _look_for_lost_tables(self, root: Any) -> None:
        """A declaration so damaged that it was never seen as one must still be reported."""
        names = {re.split(r"[:\[]", table.name)[0] for table in self._vessel.tables}
        for found in re.finditer(rb"TOUCHDOWNVTX\s+(\w+)\s*\[[^\]]*\]\s*=?\s*\{", root.text or b""):
            if (name := found[1].decode()) not in names:
                line = root.start_point[0] + root.text.count(b"\n", 0, found.start()) + 1
                failure = Unevaluated(
                    "this table is not valid C++, or is empty", line, remedy="check its commas and brackets"
                )
                self._vessel.add(Table(name, line, failure=failure))

    def _on_array(self, name: str, value: Any, line: int) -> None:
        if isinstance(value, Items) and value and all(isinstance(inner, Items) for inner in value):
            for index, inner in enumerate(value):
                inner.name = f"{name}[{index}]"
                self._on_array(inner.name, inner, line)
            return
        known = self._declared.get(id(value))
        if known is None or not (known[1].points or known[1].failure or known[1].name == ""):
            self._declared[id(value)] = (value, _table(name, line, value))

    def _on_call(self, name: str, arguments: list[Any], line: int) -> Any:
        vessel, first = self._vessel, arguments[0] if arguments else None
        if name == "SetTouchdownPoints" and arguments:
            self._set_points(arguments, line)
        elif name == "SetEmptyMass" and not isinstance(vessel.mass, float):
            vessel.mass = or_failure(_number, first, line)
        elif name == "SetPMI" and not isinstance(vessel.inertia, tuple):
            vessel.inertia = or_failure(_vector, first, line)
        elif name == "SetSurfaceFrictionCoeff" and len(arguments) == 2 and self._last_set:
            try:
                self._last_set.friction = (_number(arguments[0], line), _number(arguments[1], line))
            except Unevaluated as failure:
                self._last_set.failure = failure
        elif name in ("AddMesh", "oapiLoadMeshGlobal", "oapiLoadMesh") and isinstance(first, str):
            vessel.mesh_name = vessel.mesh_name or first
        elif name == "GetEmptyMass":
            return (
                vessel.mass
                if vessel.mass is not None
                else self._known.get("empty_mass", undefined(["empty_mass"], line))
            )
        else:
            return None
        return 0

    def _set_points(self, arguments: list[Any], line: int) -> None:
        first = arguments[0]
        if len(arguments) == 3:
            rows = Items(Row(zip(POINT_FIELDS, (place, *USUAL_SPRING), strict=True)) for place in arguments)
            table = _table("SetTouchdownPoints", line, rows)
            table.old_call = True
        else:
            declared = self._declared.get(id(first), (None, None))[1]
            table = _table(
                getattr(first, "name", "") or (declared and declared.name) or "SetTouchdownPoints",
                line,
                first,
            )
            self._declared[id(first)] = (first, Table("", line))
            count = arguments[-1]
            if isinstance(count, int) and table.points and count != len(table.points):
                harm = "drop the last ones" if count < len(table.points) else "read past them"
                table.notes.append(
                    f"Line {line} gives Orbiter a count of {count} for {len(table.points)} points, so it "
                    f"would {harm}. Correct the count."
                )
        self._vessel.tables.append(table)
        self._last_set = table


def _number(value: Any, line: int) -> float:
    if isinstance(value, Unevaluated):
        raise value
    if not isinstance(value, int | float):
        raise Unevaluated(
            "something other than a number stands where one should",
            line,
            remedy="check the order of the fields",
        )
    return float(value)


def _vector(value: Any, line: int) -> Triple:
    value = values.converted(value, "vec", line)
    if not isinstance(value, Vec):
        raise (
            value
            if isinstance(value, Unevaluated)
            else Unevaluated("a vector is needed", line, remedy="write _V(x, y, z)")
        )
    x, y, z = each(lambda axis: _number(value[axis], line), "xyz")
    return x, y, z


def _table(name: str, line: int, rows: Any) -> Table:
    def point(row: Any) -> Point:
        if not isinstance(row, Row):
            raise (
                row
                if isinstance(row, Unevaluated)
                else Unevaluated("a row is not a point", line, remedy="put it in braces")
            )
        return Point(*each(lambda key: (_vector if key == "pos" else _number)(row[key], line), POINT_FIELDS))

    table = Table(name, line)
    try:
        filled = [row for row in rows if row is not None] if isinstance(rows, Items) else [rows]
        for made in each(point, filled):
            table.add(made)
        if filled and isinstance(rows, Items) and len(filled) < len(rows):
            table.notes.append(
                f"{name} has room for {len(rows)} points and fills {len(filled)}; the rest are left out here."
            )
    except Unevaluated as failure:
        table.failure = failure
    return table
