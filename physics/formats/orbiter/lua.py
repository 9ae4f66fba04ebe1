"""Touchdown tables in Lua. The whole script is run once, to find its tables, and then each path to one."""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kinelab.physics.formats.orbiter.following import Follower
from kinelab.physics.formats.orbiter.lua_failures import (
    MOST_INSTRUCTIONS,
    Exhausted,
    Skipped,
    explained,
    failure_of,
    listed,
    placed,
)
from kinelab.physics.formats.orbiter.lua_sandbox import run_in_sandbox
from kinelab.physics.formats.orbiter.lua_source import Marked, Routine, mark
from kinelab.physics.formats.orbiter.lua_tables import for_orbiter, table_of
from kinelab.physics.formats.orbiter.paths import CUT_SHORT, Decisions, explore
from kinelab.physics.formats.orbiter.state import CALLS, State, plain_call
from kinelab.physics.formats.orbiter.vessel import (
    Assumption,
    Inputs,
    Place,
    Table,
    Unevaluated,
    Vessel,
    looks_like_mass,
)

_MOST_SKIPPED, _MOST_TOLD = 25, 3
# In instructions, so that a slow machine follows as many paths as a fast one.
_MOST_IN_ALL, _COST_OF_A_RUN = 5 * MOST_INSTRUCTIONS, 20_000
_ABOUT_GEAR = re.compile(r"(?i)stiffness|touchdownpoints")
# A snippet from a forum may be a bare table, or only its rows.
_WRAPPINGS = ("{}", "return {}", "return {{{}\n}}")
_HANDLES = -1e6  # as in the sandbox


def read_lua(text: str, path: Path | None, inputs: Inputs) -> Vessel:
    try:
        return _Reader(text, path, inputs).read()
    except Unevaluated as failure:
        raise failure.within(str(path or "")) from None


@dataclass
class _Path:
    state: State
    entries: tuple[Routine, ...]  # run after the set-up


class _Reader(Follower[Routine, _Path]):
    def __init__(self, text: str, path: Path | None, inputs: Inputs) -> None:
        self._complaint: Callable[[str], str | None] = run_in_sandbox(None, {})
        text = re.sub(r"\A#.*", "", text)
        source = next((way.format(text) for way in _WRAPPINGS if not self._complaint(way.format(text))), None)
        if source is None:
            line, cause = placed(str(self._complaint(text)), 0)
            remedy = "correct it, or paste the table alone"
            raise Unevaluated(f"this is not valid Lua ({cause})", line, remedy=remedy)
        self._path, self._inputs, self._lines = path, inputs, source.split("\n")
        self._marked, self._skipped = Marked(source), list[Skipped]()
        self._errors: list[Any] = []  # of functions that stopped, on any path
        self._allowance = _MOST_IN_ALL

    def read(self) -> Vessel:
        report, skipped = self._run_everything(), self._skipped
        vessel, starts = self.follow()
        vessel.notes += [f"Line {failure.line} was skipped: {failure.cause}." for _, failure in skipped]
        given = {table.name.partition(":")[0] for table in vessel.tables}
        used = {
            (lines, point.position)
            for t in vessel.tables
            for lines, point in zip(t.rows, t.points, strict=True)
        }
        for entry in listed(report["tables"]):
            table = self._table(entry)
            copied = used & {(lines, p.position) for lines, p in zip(table.rows, table.points, strict=True)}
            if table.name not in given and not (vessel.tables and entry.get("passed")) and not copied:
                table.bodies = [start.state.body for start in starts]
                vessel.add(table)
        errors = [*listed(report["errors"]), *self._errors]
        if vessel.tables:
            errors = [error for error in errors if self._bears_on_gear(error, vessel)]
        _tell_of_unfinished(vessel, errors, report["unrun"], self._lines)
        if skipped and not vessel.tables:
            raise skipped[0].failure
        vessel.take_mass_from({n: mass for n, mass in sorted(report["masses"].items()) if looks_like_mass(n)})
        vessel.whole &= not any(error["stage"] == 0 for error in self._errors)
        vessel.notes += [CUT_SHORT] * (not self.complete)
        vessel.setters = {
            kind: [
                Place(self._path, n)
                for n, line in enumerate(self._lines, 1)
                if name in line.partition("--")[0]
            ]
            for kind, name in (("mass", "set_emptymass"), ("tanks", "create_propellantresource"))
        }
        for table in vessel.tables:
            table.failure = table.failure and table.failure.within(str(self._path or ""))
        return vessel

    def functions(self) -> list[Routine]:
        return self._marked.routines

    def set_up(self) -> list[_Path]:
        return self._paths((), (), fresh=False)

    def then(self, start: _Path, function: Routine, watched: Set[str]) -> list[_Path]:
        return self._paths((*start.entries, function), start.state.body.assumed, fresh="table" in watched)

    def reaches_table(self, function: Routine) -> bool:
        return function.name in self._marked.givers

    def _bears_on_gear(self, error: Any, vessel: Vessel) -> bool:
        """Whether a function that stopped sets the vessel up, names a table, or tells Orbiter of a figure."""
        text = "\n".join(self._lines[error["first"] - 1 : error["last"]])
        names = {re.split(r"[:\[]", table.name)[0].rpartition(".")[2] for table in vessel.tables}
        words = set(re.findall(r"\w+", text))
        calls = any(plain_call(word) in CALLS for word in words)
        return bool(
            calls or not error["stage"] or words & (names | self._marked.givers) or _ABOUT_GEAR.search(text)
        )

    def _run_everything(self) -> Any:
        """A statement that stops the script, and is not about the gear, is left out."""
        lines, skipped = self._lines, self._skipped
        while True:
            self._marked = mark("\n".join(lines))
            if self._complaint(self._marked.text):
                raise Unevaluated("this Lua cannot be followed", remedy="paste the table alone")
            report = self._run(Decisions())
            if not report.get("error"):
                return report
            failure = failure_of(report["error"], lines)
            span = _statement_at(lines, report["error"]["statement"], self._complaint)
            hopeless = isinstance(failure, Exhausted) or len(skipped) == _MOST_SKIPPED
            if hopeless or span is None or _ABOUT_GEAR.search("\n".join(lines[span])):
                raise skipped[0].failure if skipped and not hopeless else failure
            skipped.append(Skipped("\n".join(lines[span]), failure))
            lines[span] = [""] * len(lines[span])

    def _run(self, decisions: Decisions, **plan: Any) -> Any:
        def decide(site: int, now: bool = False) -> bool:
            words, line = self._marked.sites[site]
            return decisions.decide(words, Place(self._path, line), first=now)

        def setting(name: bytes, line: int) -> Any:
            """True for an item that is taken to be there, and None for one that is not."""
            key = name.decode(errors="replace")
            value = self._inputs.setting(key)
            if value is None:
                return decisions.decide(f"the .cfg item {key}", Place(self._path, line), False) or None
            return value.encode() if isinstance(value, str) else value

        text = self._marked.text
        report = run_in_sandbox(text, self._inputs.definitions, decide=decide, setting=setting, **plan)
        self._allowance -= report["spent"] + _COST_OF_A_RUN + len(text)
        return report

    def _paths(
        self, entries: tuple[Routine, ...], settled: tuple[Assumption, ...], fresh: bool
    ) -> list[_Path]:
        def run(decisions: Decisions) -> _Path:
            report = self._run(decisions, entries=[entry.lines.encode() for entry in entries])
            self._errors += listed(report["errors"])
            state = self._replayed(report, len(entries) if fresh else 0)
            if error := report.get("error"):
                state.doubt("table", failure_of(error, self._lines), Place(self._path, error["line"]))
            state.assume(decisions.assumed)
            return _Path(state, entries)

        paths, complete = explore(run, settled, lambda: self._allowance > 0)
        self.complete &= complete
        return paths

    def _replayed(self, report: Any, first_stage: int) -> State:
        """Tables that were given before `first_stage` are left out."""
        state, handles, stale = State(), dict[Any, Any](), 0
        for number, call in enumerate(listed(report["calls"]), start=1):
            name, line = plain_call(call["name"]), call["line"]
            if CALLS[name] == "table":
                entry = report["tables"][call["entry"]]
                if "old_call" in entry:
                    state.give_three(
                        self._table(entry), any(r.sets_up for r in self.functions()) and not call["stage"]
                    )
                else:
                    state.give(self._table(entry))
                stale += call["stage"] < first_stage
            else:
                given = [for_orbiter(call["given"].get(index), line) for index in (1, 2, 3)]
                given = [explained(v, self._skipped) if isinstance(v, Unevaluated) else v for v in given]
                given[0] = handles.get(given[0], given[0]) if CALLS[name] in ("tanks", "meshes") else given[0]
                handles[_HANDLES - number] = state.call(name, given, Place(self._path, line))
        del state.tables[:stale]
        return state

    def _table(self, entry: dict[str, Any]) -> Table:
        table = table_of(entry, self._path)
        if "failure" in entry:
            table.failure = failure_of(entry["failure"], self._lines)
        elif table.failure:
            table.failure = explained(table.failure, self._skipped)
        else:
            table.failure = next((line.failure for line in self._skipped if line.edits(table.name)), None)
        return table


def _tell_of_unfinished(vessel: Vessel, errors: list[Any], unrun: int, lines: list[str]) -> None:
    """Functions that stopped part-way, or were never reached. One may have been about to set a table."""
    failures = [failure_of(error, lines) for error in errors]
    for error, failure in zip(errors, failures, strict=True):
        told = any(
            t.failure and (t.failure.line, str(t.failure)) == (failure.line, str(failure))
            for t in vessel.tables
        )
        if not told and _ABOUT_GEAR.search("\n".join(lines[error["statement"] - 1 : error["last"]])):
            table = Table(f"function:{error['first']}", Place(None, error["first"]), failure=failure)
            table.given = "never" if any(other.given != "never" for other in vessel.tables) else "later"
            vessel.add(table)
    failures = list({failure.line: failure for failure in failures}.values())  # callbacks share their helpers
    vessel.notes += [
        f"A function stopped at line {failure.line}, and the rest of it is left out: {failure.cause}."
        for failure in failures[:_MOST_TOLD]
    ]
    if others := failures[_MOST_TOLD:]:
        vessel.notes.append(f"More stopped, at lines {', '.join(str(other.line) for other in others)}.")
    if unrun:
        cause = f"{unrun} of its functions were not run, as the script is too long to evaluate"
        if not vessel.tables:
            raise Unevaluated(f"{cause}", remedy="paste the table alone")
        vessel.notes.append(f"{cause}.")
    if failures and not vessel.tables:
        raise Unevaluated(f"no touchdown table was found, and {failures[0]}", failures[0].line)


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
