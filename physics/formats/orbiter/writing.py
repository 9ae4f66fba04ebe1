"""Writes moved points back into the numbers that they came from, in any of Orbiter's forms.

Which number makes which figure is found by trial: each candidate is nudged by an amount of its own, and
the draft is read. A figure that moves by just one of those amounts comes from that number.
"""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.orbiter.export import remembered_span, row_text, table_text
from kinelab.physics.formats.orbiter.frame import from_orbiter, to_orbiter
from kinelab.physics.formats.orbiter.literals import code_of, literals_of, value_of, written_like
from kinelab.physics.formats.orbiter.reader import LANGUAGES, Reading, read_vessel
from kinelab.physics.formats.orbiter.vessel import Place, Table
from kinelab.physics.formats.rewriting import ByHand, Rewrite, Span, TextEdit
from kinelab.physics.scenes.touchdown.table import footing
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.points import Point

Cell = tuple[int, int]  # a point's number from 0, and one of _COLUMNS
_COLUMNS = ("x", "y", "z", "stiffness", "damping", "mu", "mu_lng")
_NUDGE, _MOST_TRIALS, _MOST_NUDGED = 1e-7, 12, 8000
_UNWRITTEN = {"mass": "mass", "inertia": "inertia", "fuel_mass": "fuel"}


def plan_rewrite(reading: Reading, table: Table, opened: Values, values: Values) -> Rewrite:
    if reading.inputs.path is None:
        raise InputError("pasted text has no file to change; copy the table instead")
    scales = [values[f"{name}_scale"] for name in ("stiffness", "damping", "friction", "friction")]
    wanted = [
        (*to_orbiter(np.subtract(point.position, values["cg_offset"])), *np.multiply(point[1:], scales))
        for point in values["points"]
    ]
    notes = [
        f"Only the points are written, so the file keeps its own {words}."
        for name, words in _UNWRITTEN.items()
        if values[name] != opened[name]
    ]
    if any(values["cg_offset"]):
        notes.append("The points are written from the moved CG, so the mesh must be moved to match.")
    if len(wanted) >= 3 and footing(values).order != "valid":
        notes.append("The points keep their order, which is wrong for Orbiter. The export mends it.")
    plan = _Plan(
        reading,
        table,
        np.array(wanted),
        _rows(p._replace(position=to_orbiter(p.position)) for p in opened["points"]),
    )
    edits, by_hand = plan.changes()
    span = remembered_span(reading.inputs.path, reading.inputs.texts[reading.inputs.path], "lowered")
    if edits and span:
        edits.append(TextEdit(span, f"{values['lowered']:.12g}"))
    return Rewrite(tuple(edits), lambda: plan.prove({}), tuple(by_hand), tuple(notes))


def _rows(points: Iterable[Point]) -> Array:
    return np.array([(*point.position, *point[1:]) for point in points])


def _alike(one: Array, other: Array) -> Array:
    """To the digits that are written."""
    return np.asarray(np.isclose(one, other, rtol=2e-6, atol=1e-6))


class _Plan:
    def __init__(self, reading: Reading, table: Table, wanted: Array, opened: Array) -> None:
        self._reading, self._table, self._wanted = reading, table, wanted
        self._old, self._trials = _rows(table.points), 0
        self._key = next(key for key, other in _keyed(reading).items() if other is table)
        if (
            opened.shape == wanted.shape
        ):  # a snippet's springs come from the user's mass, and not from the file
            self._wanted = np.where(_alike(opened, wanted), self._old, wanted)

    def changes(self) -> tuple[list[TextEdit], list[ByHand]]:
        if self._old.shape != self._wanted.shape:
            return [], [self._whole("the number of points has changed")]
        moved = [(row, column) for row, column in np.argwhere(self._old != self._wanted).tolist()]
        if self._table.springs and any(column >= 3 for _, column in moved):
            return [], [self._whole("this form holds only three places, and no springs")]
        if not moved:
            return [], []
        own = {place for row, _ in moved for place in self._table.rows[row]}
        sources = self._sources([span for span in self._literals if Place(span.path, span.line) in own])
        if lacking := {abs(self._old[cell]) for cell in moved if cell not in sources}:
            sources = self._sources([s for s in self._literals if abs(value_of(s)) in lacking]) | sources
        edits, causes = set(), dict[int, list[tuple[str, str]]]()
        for cell in moved:
            found = self._edit(cell, sources) if cell in sources else "is worked out, or left out"
            if isinstance(found, TextEdit):
                edits.add(found)
            else:
                causes.setdefault(cell[0], []).append((_COLUMNS[cell[1]], found))
        if causes:
            return sorted(edits), [self._row(row, found) for row, found in causes.items()]
        try:
            self.prove(self._drafts({edit.span: edit.text for edit in edits}))
        except InputError as error:
            return [], [self._whole(f"its numbers cannot be changed one by one, as {error}")]
        return sorted(edits), []

    def prove(self, drafts: Mapping[Path, str]) -> None:
        """The table must read as was meant, and all else as before, but for rows that it shares."""
        tables = _keyed(self._read(drafts))
        found = tables.get(self._key)
        rows = _rows(found.points if found else ())
        if rows.shape != self._wanted.shape or not _alike(rows, self._wanted).all():
            raise InputError(f"{self._table.name} would not read as was meant")
        shared = {lines[0] for lines in self._table.rows}
        for key, before in _keyed(self._reading).items():
            after = tables.get(key)
            if after is None or len(after.points) != len(before.points):
                raise InputError(f"{before.name} would change too")
            pairs = zip(before.points, after.points, before.rows, strict=True)
            if any(one != other and lines[0] not in shared for one, other, lines in pairs):
                raise InputError(f"{before.name} would change too")
            if _figures(before) != _figures(after):
                raise InputError("the mass, the inertia or the fuel would change too")

    def _read(self, drafts: Mapping[Path, str]) -> Reading:
        return read_vessel(self._reading.source, self._reading.inputs.definitions, drafts)

    def _language(self, path: Path | None) -> str:
        language = LANGUAGES.get(path.suffix.lower(), "cpp") if path else ""
        if language == "cfg" and path and "--[[" in self._reading.inputs.texts[path]:
            return "cfg" if self._table.name == "TouchdownPoints" else "lua"
        return language or self._reading.language

    @cached_property
    def _literals(self) -> list[Span]:
        texts = self._reading.inputs.texts
        return [
            span for path, text in texts.items() for span in literals_of(path, text, self._language(path))
        ]

    def _drafts(self, changes: Mapping[Span, str]) -> dict[Path, str]:
        texts = dict(self._reading.inputs.texts)
        for span in sorted(changes, reverse=True):
            texts[span.path] = texts[span.path][: span.start] + changes[span] + texts[span.path][span.end :]
        return texts

    def _written(self, span: Span, value: float, digits: int = 7) -> str:
        before = self._reading.inputs.texts[span.path][max(span.start - 40, 0) : span.start]
        return written_like(span, value, before, digits)

    def _sources(self, spans: list[Span]) -> dict[Cell, tuple[Span, float]]:
        """For each figure that is one of these numbers plus something fixed: that number, and its sign."""
        if not spans or self._trials >= _MOST_TRIALS or len(spans) > _MOST_NUDGED:
            return {}
        self._trials += 1
        # Roots, so that no nudge is the sum or a plain multiple of others.
        nudges = np.array(
            [_NUDGE * math.sqrt(n + math.pi) * max(abs(value_of(s)), 1) for n, s in enumerate(spans)]
        )
        changes = {
            s: self._written(s, value_of(s) + nudge, 17) for s, nudge in zip(spans, nudges, strict=True)
        }
        try:
            found = _keyed(self._read(self._drafts(changes))).get(self._key)
        except InputError:
            found = None
        rows = _rows(found.points if found else ())
        if rows.shape != self._old.shape or not np.allclose(rows, self._old, rtol=1e-3, atol=1e-3):
            half = len(spans) // 2  # one of them steers the code
            return self._sources(spans[:half]) | self._sources(spans[half:]) if half else {}
        sources = {}
        for (row, column), shift in np.ndenumerate(rows - self._old):
            nearest = int(np.abs(nudges - abs(shift)).argmin())
            if abs(nudges[nearest] - abs(shift)) < 1e-6 * abs(shift):
                sources[row, column] = (spans[nearest], math.copysign(1, shift))
        return sources

    def _edit(self, cell: Cell, sources: dict[Cell, tuple[Span, float]]) -> TextEdit | str:
        """The edit, or why there can be none."""
        span = sources[cell][0]
        shifts = {c: (self._wanted[c] - self._old[c]) * sign for c, (s, sign) in sources.items() if s == span}
        values = value_of(span) + np.array(list(shifts.values()))
        where = Place(span.path, span.line)
        if not _alike(values, values[0]).all():
            return f"comes from one number ({where}) with figures that must now differ"
        if self._used_elsewhere(span, {row for row, _ in shifts}):
            return f"comes from a number ({where}) that other code uses too"
        return TextEdit(span, self._written(span, round(float(values[0]), 9)))

    def _used_elsewhere(self, span: Span, rows: set[int]) -> bool:
        """A number outside the rows is a constant's, whose name must stand only in the table."""
        lines = {place for lines in self._table.rows for place in lines}
        if any(Place(span.path, span.line) in (*self._table.rows[row], self._table.place) for row in rows):
            return False
        texts = {
            path: code_of(text, self._language(path)) for path, text in self._reading.inputs.texts.items()
        }
        before = texts[span.path][max(span.start - 300, 0) : span.start]
        named = re.findall(r"#\s*define\s+(\w+)|(?<![\w])(?![xyz]\b)(\w+)\s*(?:\[\w*\]\s*)?=(?!=)", before)
        if not named:
            return True
        name = re.compile(rf"\b{''.join(named[-1])}\b")
        uses = [
            Place(path, text.count("\n", 0, found.start()) + 1)
            for path, text in texts.items()
            for found in name.finditer(text)
        ]
        return len([place for place in uses if place not in lines]) > 1

    def _points(self) -> list[Point]:
        rounded = [[float(f"{value:.7g}") for value in row] for row in self._wanted.round(9)]
        return [Point(from_orbiter(row[:3]), *row[3:]) for row in rounded]

    def _row(self, row: int, causes: list[tuple[str, str]]) -> ByHand:
        place, why = self._table.rows[row][0], causes[0][1]
        *first, last = (name for name, cause in causes if cause == why)
        names = f"{', '.join(first)} and {last}" if first else last
        friction = self._table.friction
        if friction and friction.kind == "file" and causes[0][0].startswith("mu"):
            why = f"is overwritten by a later call ({friction})"
        why = re.sub("^comes", "come", re.sub("^is", "are", why)) if first else why
        text = row_text(self._points()[row], self._language(place.path))
        return ByHand(str(place.path), place.line, f"point {row + 1}'s {names} {why}", text)

    def _whole(self, cause: str) -> ByHand:
        place, points = self._table.place, self._points()
        language = self._language(place.path)
        if language in ("cfg", "dat"):
            text = "\n".join([str(len(points)), *(row_text(point, "dat") for point in points)])
            cause += "; put CollisionHull = gear in its place, and make Config/gear.dat" * (language == "cfg")
        else:
            call = (
                f"SetTouchdownPoints(tdvtx, {len(points)});"
                if language == "cpp"
                else "vi:set_touchdownpoints(touchdown_points)"
            )
            text = table_text(points, language, {}).partition("\n")[2] + call
        return ByHand(str(place.path), place.line, cause, text)


def _keyed(reading: Reading) -> dict[tuple[str, int], Table]:
    tables = reading.vessel.tables
    return {(table.name, n): member for table in tables for n, member in enumerate((table, *table.kin))}


def _figures(table: Table) -> list[str]:
    return [repr([f and f.value for f in (body.mass, body.inertia, *body.tanks)]) for body in table.bodies]
