"""The order in which a vessel's code is followed, in either language.

It is set up as Orbiter would. Then each function that gives Orbiter a table is run once from there.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Generic, Protocol, TypeVar

from kinelab.physics.formats.orbiter.state import CALLS, State, plain_call, tables_given
from kinelab.physics.formats.orbiter.vessel import Table, Unevaluated, Vessel

ALL_KINDS = frozenset(CALLS.values())
_LATER = frozenset({"table", "friction", "mass", "inertia"})
_MOST_STARTS, _MOST_CALLERS = 8, 3


class Routine(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def words(self) -> frozenset[str]: ...
    @property
    def parameter_names(self) -> frozenset[str]: ...
    @property
    def sets_up(self) -> bool: ...


class Followed(Protocol):
    state: State


Function = TypeVar("Function", bound=Routine)
Path = TypeVar("Path", bound=Followed)


class Follower(ABC, Generic[Function, Path]):
    complete = True  # whether every path was followed

    @abstractmethod
    def functions(self) -> Sequence[Function]: ...

    @abstractmethod
    def set_up(self) -> list[Path]: ...

    @abstractmethod
    def then(self, start: Path, function: Function, watched: Set[str]) -> list[Path]:
        """The paths through one more function. If tables are `watched`, they hold only the new ones."""

    @abstractmethod
    def reaches_table(self, function: Function) -> bool: ...

    def follow(self) -> tuple[Vessel, list[Path]]:
        vessel, starts = Vessel(), self.set_up()
        for kind in ("mass", "tanks", "meshes", "inertia"):
            starts = self._completed(starts, kind)
        tables = tables_given([start.state for start in starts], "at the start")
        by_mass: dict[str, Path] = {}  # the likeliest start with each mass
        for start in sorted(starts, key=lambda start: start.state.body.surprises):
            by_mass.setdefault(repr(start.state.body.mass), start)
        self.complete &= len(by_mass) <= _MOST_STARTS
        for function in self._calling("table"):
            for start in list(by_mass.values())[:_MOST_STARTS]:
                tables += self._tables_from(start, function)
        filled = {table.place for table in tables if not table.failure}
        tables.sort(key=lambda table: (table.given == "later", table.line))
        for table in tables:  # a path on which nothing fills a table is not one that the vessel takes
            if not (table.failure and table.place in filled and "filled" in table.failure.cause):
                vessel.add(table)
        vessel.starts = [start.state.body for start in starts]
        vessel.friction = starts[0].state.friction
        if len({repr(start.state.friction and start.state.friction.value) for start in starts}) > 1:
            friction = next(start.state.friction for start in starts if start.state.friction)
            failure = Unevaluated(
                "the friction depends on a condition", friction.origin.line, file=friction.origin.file
            )
            vessel.friction = friction._replace(value=failure)
        vessel.whole = any(function.name.lower().endswith("setclasscaps") for function in self.functions())
        return vessel, starts

    def _calling(self, kind: str) -> list[Function]:
        return [
            f
            for f in self.functions()
            if not f.sets_up and kind in {CALLS.get(plain_call(w)) for w in f.words}
        ]

    def _completed(self, starts: list[Path], kind: str) -> list[Path]:
        """What the set-up leaves out may be set by a function that runs soon after it."""
        if any(getattr(start.state.body, kind) for start in starts):
            return starts
        entries = [function for function in self._calling(kind) if not self.reaches_table(function)]
        watched = {kind, "mass", "tanks", "inertia"}  # or a tank under a condition would be left out
        paths = [path for s in starts[:_MOST_STARTS] for f in entries for path in self.then(s, f, watched)]
        paths = [path for path in paths if getattr(path.state.body, kind)]
        if kind == "mass":
            paths = [path for path in paths if path.state.body.mass and path.state.body.mass.known] or paths
        distinct: dict[str, Path] = {}
        for path in paths:
            distinct.setdefault(repr((replace(path.state.body, assumed=()), path.state.tables)), path)
        return list(distinct.values()) or starts

    def _tables_from(self, start: Path, function: Function, depth: int = 0) -> list[Table]:
        """A function that needs its arguments is run from those that call it."""
        tables = tables_given([path.state for path in self.then(start, function, _LATER)], "later")
        needy = [
            table
            for table in tables
            if table.failure and function.parameter_names & {n.partition(".")[0] for n in table.failure.names}
        ]
        callers = [
            other for other in self.functions() if function.name in other.words and other is not function
        ]
        for table in () if callers else needy:
            assert table.failure
            cause = f"{table.failure.cause}, as nothing here calls {function.name}()"
            table.failure = table.failure.but(
                cause=cause, remedy=f"open the file that does, or {table.failure.remedy}"
            )
        if not (needy and callers and depth < _MOST_CALLERS):
            return tables
        found = [
            t for caller in callers if not caller.sets_up for t in self._tables_from(start, caller, depth + 1)
        ]
        return [table for table in tables if table not in needy] + found
