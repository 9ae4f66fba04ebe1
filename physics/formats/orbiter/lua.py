"""Touchdown tables in Lua, found by running it in sandbox.lua under limits on instructions and memory."""

import re
from collections.abc import Callable
from importlib import resources
from typing import Any

from kinelab.physics.formats.orbiter.lua_failures import (
    MOST_INSTRUCTIONS,
    MOST_MEMORY,
    MOST_SECONDS,
    Exhausted,
    Skipped,
    explained,
    failure_of,
    listed,
    placed,
)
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

_MOST_SKIPPED, _MOST_TOLD = 25, 3
_ABOUT_GEAR = re.compile(r"(?i)stiffness|touchdownpoints")
# A snippet from a forum may be a bare table, or only its rows.
_WRAPPINGS = ("{}", "return {}", "return {{{}\n}}")


def read_lua(text: str, definitions: Definitions) -> Vessel:
    complaint: Callable[[str], str | None] = _sandbox(None, {})
    text = re.sub(r"\A#.*", "", text)
    source = next((way.format(text) for way in _WRAPPINGS if not complaint(way.format(text))), None)
    if source is None:
        line, cause = placed(str(complaint(text)), 0)
        raise Unevaluated(
            f"this is not valid Lua ({cause})", line, remedy="correct it, or paste the table alone"
        )
    vessel, lines = Vessel(), source.split("\n")
    skipped: list[Skipped] = []
    while (report := _sandbox("\n".join(lines), definitions)).get("error"):
        failure = failure_of(report["error"], lines)
        span = _statement_at(lines, report["error"]["statement"], complaint)
        hopeless = isinstance(failure, Exhausted) or len(skipped) == _MOST_SKIPPED
        if hopeless or span is None or _ABOUT_GEAR.search("\n".join(lines[span])):
            raise skipped[0].failure if skipped and not hopeless else failure
        skipped.append(Skipped("\n".join(lines[span]), failure))
        lines[span] = [""] * len(lines[span])
    vessel.notes += [f"Line {failure.line} was skipped: {failure.cause}." for _, failure in skipped]

    for entry in listed(report["tables"]):
        if not entry.get("superseded"):
            table = _table(entry)
            if "failure" in entry:
                table.failure = failure_of(entry["failure"], lines)
            elif table.failure:
                table.failure = explained(table.failure, skipped)
            else:
                table.failure = next((line.failure for line in skipped if line.edits(table.name)), None)
            vessel.add(table)
    _tell_of_unfinished(vessel, report, lines)
    if skipped and not vessel.tables:
        raise skipped[0].failure
    vessel.mesh_name = report.get("mesh", "")
    vessel.mass = or_failure(_number, report["mass"], "the mass", 0) if "mass" in report else None
    vessel.inertia = or_failure(_vector, report["inertia"], "the PMI", 0) if "inertia" in report else None
    if isinstance(vessel.mass, Unevaluated):
        vessel.mass = explained(vessel.mass, skipped)
    if isinstance(vessel.inertia, Unevaluated):
        vessel.inertia = explained(vessel.inertia, skipped)
    if vessel.mass is None:
        vessel.take_mass_from(
            {name: mass for name, mass in sorted(report["masses"].items()) if looks_like_mass(name)}
        )
    return vessel


def _tell_of_unfinished(vessel: Vessel, report: dict[str, Any], lines: list[str]) -> None:
    """Functions that stopped part-way, or were never reached. One may have been about to set a table."""
    errors = listed(report["errors"])
    failures = [failure_of(error, lines) for error in errors]
    for error, failure in zip(errors, failures, strict=True):
        told = any(
            t.failure and (t.failure.line, str(t.failure)) == (failure.line, str(failure))
            for t in vessel.tables
        )
        if not told and _ABOUT_GEAR.search("\n".join(lines[error["statement"] - 1 : error["last"]])):
            vessel.add(Table(f"function:{error['first']}", error["first"], failure=failure))
    failures = list({failure.line: failure for failure in failures}.values())  # callbacks share their helpers
    vessel.notes += [
        f"A function stopped at line {failure.line}, and the rest of it is left out: {failure.cause}."
        for failure in failures[:_MOST_TOLD]
    ]
    if others := failures[_MOST_TOLD:]:
        vessel.notes.append(f"More stopped, at lines {', '.join(str(other.line) for other in others)}.")
    if report["unrun"]:
        cause = f"{report['unrun']} of its functions were not run, as the script is too long to evaluate"
        if not vessel.tables:
            raise Unevaluated(f"{cause}", remedy="paste the table alone")
        vessel.notes.append(f"{cause}.")
    if failures and not vessel.tables:
        raise Unevaluated(f"no touchdown table was found, and {failures[0]}", failures[0].line)


def _sandbox(source: str | None, definitions: Definitions) -> Any:
    """The report on a script; without one, a function that gives the complaint about a text, if any."""
    from lupa import lua54

    def no_attributes(*_: object) -> str:
        raise AttributeError("Python is out of reach")

    runtime = lua54.LuaRuntime(
        encoding=None,
        source_encoding="utf-8",
        register_eval=False,
        register_builtins=False,
        attribute_filter=no_attributes,
        max_memory=MOST_MEMORY,
    )
    known = {name.encode(): value for name, value in {**CONSTANTS, **definitions}.items()}
    sandbox = (resources.files(__package__) / "sandbox.lua").read_bytes()

    def plain(value: Any) -> Any:
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        return (
            {plain(key): plain(item) for key, item in value.items()}
            if lua54.lua_type(value) == "table"
            else value
        )

    try:
        given = (None if source is None else source.encode(), runtime.table_from(known, recursive=True))
        result = runtime.execute(sandbox, *given, MOST_INSTRUCTIONS, MOST_SECONDS)
    except (lua54.LuaError, MemoryError) as error:
        cause = (
            f"over {MOST_MEMORY // 2**20} MiB of memory"
            if isinstance(error, MemoryError)
            else plain(error.args[0])
        )
        raise Unevaluated(
            f"the script cannot be run ({str(cause)[:80]})", remedy="paste the table alone"
        ) from None
    return plain(result) if source is not None else lambda text: plain(result(text.encode()))


def _statement_at(lines: list[str], line: int, complaint: Callable[[str], str | None]) -> slice | None:
    """The fewest whole lines round this one that are Lua by themselves, and that the rest can do without."""
    for length in range(1, 41):
        for first in range(max(line - length, 0), line):
            span = slice(first, first + length)
            if not complaint("\n".join(lines[span])) and not complaint(
                "\n".join(lines[:first] + lines[span.stop :])
            ):
                return span
    return None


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


def _table(entry: dict[str, Any]) -> Table:
    table = Table(entry.get("name") or "set_touchdownpoints", entry["line"], old_call="old_call" in entry)
    try:
        rows = _known(entry["rows"])
        numbered = sorted((key, row) for key, row in rows.items() if isinstance(key, int))
        if [key for key, _ in numbered] != list(range(1, len(rows) + 1)):
            table.notes.append(
                "The rows are not numbered from 1 without gaps, so Orbiter may drop some of them."
            )
        for point in each(lambda item: _point(table, *item), numbered):
            table.add(point)
        if friction := entry.get("friction"):
            table.friction = (
                _number(friction.get(1), "mu_lng", table.line),
                _number(friction.get(2), "mu", table.line),
            )
    except Unevaluated as failure:
        table.failure = failure
    return table


def _point(table: Table, number: int, row: Any) -> Point:
    what, line = f"point {number}", table.line
    if table.old_call:
        return Point(_vector(row, what, line), *USUAL_SPRING)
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
