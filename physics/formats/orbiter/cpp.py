"""Touchdown tables in C++. The vessel is set up first, then each function that sets one is run."""

import contextlib
import math
import re
from collections.abc import Callable, Iterator, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from kinelab.physics.formats.orbiter.cfg import find_settings
from kinelab.physics.formats.orbiter.cpp_calls import Run
from kinelab.physics.formats.orbiter.cpp_expressions import Shared, is_points
from kinelab.physics.formats.orbiter.cpp_files import unread_tanks
from kinelab.physics.formats.orbiter.cpp_machine import Leave
from kinelab.physics.formats.orbiter.cpp_program import Function, Key, Store, line_of
from kinelab.physics.formats.orbiter.cpp_source import Preprocessor, parse
from kinelab.physics.formats.orbiter.cpp_tables import table_of
from kinelab.physics.formats.orbiter.cpp_values import Items, Vec
from kinelab.physics.formats.orbiter.following import ALL_KINDS, Follower
from kinelab.physics.formats.orbiter.paths import CUT_SHORT, Decisions, explore
from kinelab.physics.formats.orbiter.state import VISIBILITIES, State
from kinelab.physics.formats.orbiter.vessel import (
    CONSTANTS,
    Figure,
    Inputs,
    Table,
    Unevaluated,
    Vessel,
    looks_like_mass,
)

_SDK = {**CONSTANTS, "M_PI": math.pi, "NULL": 0, "TRUE": 1, "FALSE": 0}
_SDK |= {f"MESHVIS_{name}": flag for name, flag in VISIBILITIES.items()}
_MOST_ROUNDS, _MOST_STEPS = 6, 200_000  # the steps, in one round


def read_cpp(text: str, path: Path | None, inputs: Inputs) -> Vessel:
    reader = _Reader(path, inputs)
    try:
        return reader.read(text)
    except RecursionError:
        raise Unevaluated("it is nested too deeply to evaluate", remedy="paste the table alone") from None
    except Unevaluated as failure:
        raise reader.placed(failure) from None


class _Reader(Follower[Function, Run]):
    def __init__(self, path: Path | None, inputs: Inputs) -> None:
        given = {**_SDK, **inputs.definitions}
        known = {n: Vec(zip("xyz", v, strict=True)) if isinstance(v, tuple) else v for n, v in given.items()}
        self._source = Preprocessor(path, inputs, self._truth)
        self._shared = Shared(inputs, known, self._source.place)
        self._program, self._foresight = self._shared.program, self._shared.foresight
        self._top = Run(self._shared, Store(), Decisions(), State())
        self._runs: list[Run] = []
        self._changers: dict[str, list[Function]] = {}  # of each variable
        self._path, self._last_step = path, 0

    def read(self, text: str) -> Vessel:
        shared, source = self._shared, self._source
        root = source.read_all(text)
        for tree in source.roots:
            with contextlib.suppress(Leave):
                self._top.run(tree)
        self._top.settle()
        setups = [f for f in self._program.defined if f.name.endswith("SetClassCaps")]
        if shared.inputs.path and setups:
            find_settings(shared.inputs, [shared.inputs.path.stem, setups[0].owner], script=False)
        for _ in range(_MOST_ROUNDS):
            self._runs, self.complete, self._last_step = [], True, shared.steps + _MOST_STEPS
            vessel, starts = self.follow()
            self._add_declared(vessel, starts)
            for failure in _failures(vessel):
                shared.wanted |= failure.forks
            if shared.wanted <= shared.forks:
                break
            shared.forks |= shared.wanted
        self._look_for_lost_tables(vessel, root)
        self._look_for_a_mass(vessel)
        for table in vessel.every_table:
            self._place_failures(table)
        vessel.notes += [*source.notes, *shared.notes, *[CUT_SHORT] * (not self.complete)]
        vessel.setters = {
            kind: [
                source.place(line_of(tree) + tree.text.count(b"\n", 0, found.start()))
                for tree in source.roots
                for found in re.finditer(rb"\b%s\s*\(\s*(?!double\b|void\b)[^\s)]" % name, tree.text or b"")
            ]
            for kind, name in (("mass", b"SetEmptyMass"), ("tanks", b"CreatePropellantResource"))
        }
        if self._path:
            vessel.setters["tanks"] += unread_tanks(self._path, shared.inputs.texts)
        return vessel

    def functions(self) -> list[Function]:
        """But for a base class's that the vessel overrides."""
        program = self._program
        vessels = {f.owner for f in program.defined if f.name.endswith("SetClassCaps")}
        hidden = {
            (base, f.name)
            for f in program.defined
            if {f.owner} == vessels
            for base in program.family(f.owner)[1:]
        }
        return [f for f in program.defined if (f.owner, f.name) not in hidden]

    def set_up(self) -> list[Run]:
        program, starts = self._program, []
        setups = [function for function in program.defined if function.name.endswith("SetClassCaps")]
        likely = min({f.owner for f in program.defined if "SetTouchdownPoints" in f.words} or {""})
        bases = {base for setup in setups for base in program.family(setup.owner)[1:]}
        for owner, last in [(f.owner, [f]) for f in setups if f.owner not in bases] or [(likely, [])]:
            made = [self._constructor(name) for name in reversed(program.family(owner))]
            first = [*program.functions.get("InitModule", ())[:1], *filter(None, made)]
            starts += self._paths(self._top, [*first, *last], ALL_KINDS, setting_up=True)
        return starts

    def then(self, start: Run, function: Function, watched: Set[str]) -> list[Run]:
        return self._paths(start, [function], watched)

    def reaches_table(self, function: Function) -> bool:
        return "table" in self._foresight.of_function(function).kinds

    def _constructor(self, owner: str) -> Function | None:
        return next((f for f in self._program.functions.get(owner, ()) if f.owner == owner), None)

    def _paths(
        self, start: Run, functions: list[Function], watched: Set[str], setting_up: bool = False
    ) -> list[Run]:
        def run(decisions: Decisions) -> Run:
            store = Store(start.store, None if setting_up else self._recall(start, functions[-1]))
            made = Run(self._shared, store, decisions, start.state.copy(), watched)
            made.setting_up, made.called = setting_up, set(start.called)
            if "table" in watched and not setting_up:
                made.state.tables.clear()
                for editor in self._editors(start, functions[-1].words):
                    if decisions.decide(f"{editor.name}() has run", self._source.place(line_of(editor.node))):
                        made.call(editor, [])
            for function in functions:
                if function not in made.called or not setting_up:
                    made.call(function, [])
            made.state.assume(decisions.assumed)
            return made

        runs, complete = explore(run, start.state.body.assumed, lambda: self._shared.steps < self._last_step)
        self._runs += runs
        self.complete &= complete
        return runs

    def _recall(self, start: Run, entry: Function) -> Callable[[Key, Any], Any]:
        """By the time that a function runs, others may have changed a variable since the set-up."""

        def recall(key: Key, value: Any) -> Any:
            if value is None or key in self._program.constants or is_points(value) or isinstance(value, str):
                return value
            name = key[1].partition(".")[0]
            if name not in self._changers:
                others = (f for f in self._program.defined if name in f.words and not f.sets_up)
                self._changers[name] = [f for f in others if name in self._foresight.of_function(f).changed]
            return None if any(f not in start.called or f is entry for f in self._changers[name]) else value

        return recall

    def _editors(self, start: Run, words: Set[str]) -> list[Function]:
        """Functions that change one of these tables without giving it to Orbiter, at some unknown time."""
        names = {name for _, name in self._program.tables} & words
        found = [f for f in self._program.defined if names & f.words and f not in start.called]
        effects = {f: self._foresight.of_function(f) for f in found if f.name not in words}
        return [f for f, e in effects.items() if names & (e.changed | e.handed) and "table" not in e.kinds]

    def _add_declared(self, vessel: Vessel, starts: list[Run]) -> None:
        """Tables that never reach Orbiter in what was read, as in a snippet or a header."""
        start, given = starts[0], {re.split(r"[:\[]", table.name)[0] for table in vessel.tables}
        if not given:
            names = {name for _, name in self._program.tables}
            builders = [
                f for f in self._program.defined if "TOUCHDOWNVTX" in f.words and f not in start.called
            ]
            start = self._paths(start, [*self._editors(start, names), *builders], set(), setting_up=True)[0]
        used = {line for run in (self._top, *self._runs) for line in run.used}
        arrays = [(key[1], start.store[key], line) for key, line in self._program.tables.items()]
        for name, value, line in arrays + [array for run in self._runs for array in run.arrays]:
            nested = isinstance(value, Items) and value and all(isinstance(inner, Items) for inner in value)
            for index, rows in enumerate(value if nested else [value]):
                table = table_of(f"{name}[{index}]" if nested else name, line, rows, None, self._source.place)
                lines = {n for row in rows for n in getattr(row, "lines", ())} if table.points else set()
                if (table.points or table.failure) and not (lines & used or (name in given and not nested)):
                    table.bodies = [run.state.body for run in starts]
                    vessel.add(table)

    def _evaluate(self, expression: str) -> Any:
        root = parse(f"x = ({expression});")
        if root.has_error or not root.named_children:
            return None
        return self._top.value(root.named_children[0].named_children[0].child_by_field_name("right"))

    def _truth(self, condition: str) -> bool:
        value = self._evaluate(condition)
        return isinstance(value, int | float) and bool(value)

    def _look_for_a_mass(self, vessel: Vessel) -> None:
        source = self._source
        named = {name: self._evaluate(source.expand(name)) for name in source.macros if looks_like_mass(name)}
        named |= {name: value for (_, name), value in self._top.store.items() if looks_like_mass(name)}
        vessel.take_mass_from({name: mass for name, mass in named.items() if isinstance(mass, int | float)})

    def _look_for_lost_tables(self, vessel: Vessel, root: Any) -> None:
        """A declaration so damaged that it was never seen as one must still be reported."""
        seen = {name for _, name in self._program.tables} | {a[0] for run in self._runs for a in run.arrays}
        for found in re.finditer(rb"TOUCHDOWNVTX\s+(\w+)\s*\[[^\]]*\]\s*=?\s*\{", root.text or b""):
            name, line = found[1].decode(), line_of(root) + root.text.count(b"\n", 0, found.start())
            if not vessel.tables or (name not in seen and root.has_error):
                cause = "this table is not valid C++, or is empty"
                failure = Unevaluated(cause, line, remedy="check its commas and brackets")
                vessel.tables = [table for table in vessel.tables if table.name != name or table.points]
                vessel.add(Table(name, self._source.place(line), failure=failure))

    def placed(self, value: Any) -> Any:
        """A failure with its own file and line."""
        if not isinstance(value, Unevaluated) or value.file or not value.line:
            return value
        place = self._source.place(value.line)
        return value.but(line=place.line, file=str(place.path or ""))

    def _place_failures(self, table: Table) -> None:
        def placed(figure: Figure | None) -> Any:
            return figure and figure._replace(value=self.placed(figure.value))

        table.failure = self.placed(table.failure)
        table.bodies = [
            replace(
                body,
                mass=placed(body.mass),
                inertia=placed(body.inertia),
                tanks=tuple(map(placed, body.tanks)),
            )
            for body in table.bodies
        ]


def _failures(vessel: Vessel) -> Iterator[Unevaluated]:
    for table in vessel.every_table:
        found: list[Any] = [table.failure]
        for body in table.bodies:
            found += [figure.value for figure in (body.mass, body.inertia, *body.tanks) if figure]
            found += [part for mesh in body.meshes if mesh and mesh.outside for part in mesh]
        yield from (item for item in found if isinstance(item, Unevaluated))
