"""What the readers of Orbiter's Lua, C++ and .cfg files find. Everything here is in Orbiter's frame."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import read_text
from kinelab.physics.formats.orbiter.project import Project
from kinelab.physics.formats.origins import Origin
from kinelab.physics.spec.params import read_number
from kinelab.physics.spec.points import MOST_POINTS, Point

Item = TypeVar("Item")
Triple = tuple[float, float, float]
Definitions = Mapping[str, float | Triple]

CONSTANTS = {
    "PI": math.pi,
    "PI05": math.pi / 2,
    "PI025": math.pi / 4,
    "PI2": 2 * math.pi,
    "RAD": math.pi / 180,
    "DEG": 180 / math.pi,
    "G": 9.81,
    "GGRAV": 6.67259e-11,
}
LARGEST_SOURCE = 8 * 2**20  # bytes, for one file and for what its macros make of it
POINT_FIELDS = ("pos", "stiffness", "damping", "mu", "mu_lng")
USUAL_SPRING = (1e6, 1e5, 0.5, 0.1)  # stiffness, damping, mu and mu_lng of a .cfg file's three points


class Place(NamedTuple):
    path: Path | None  # None in pasted text
    line: int

    def origin(self, detail: str = "") -> Origin:
        return Origin("file", str(self.path or "the pasted text"), self.line, detail)

    def __str__(self) -> str:
        return str(self.origin())


class Unevaluated(InputError):
    """Something that the file does not settle, and what the user could supply to settle it.

    `names` could be defined, and `wants` is the table or the mass if giving that would do. The `remedy`
    for those is in the flags of `kinelab gear`; other front ends add their own to `problem`.
    `forks` are conditions in the code, which would settle it if each of their ways were followed apart.
    """

    def __init__(
        self,
        cause: str,
        line: int = 0,
        names: Iterable[str] = (),
        *,
        remedy: str = "",
        wants: Literal["", "table", "mass"] = "",
        file: str = "",
        forks: frozenset[int] = frozenset(),
    ) -> None:
        self.cause, self.line, self.remedy, self.wants = cause, line, remedy, wants
        self.names, self.file, self.forks = tuple(dict.fromkeys(names)), file, forks
        place = f"{file}, line {line}" if line else file
        self.problem = f"{place}: {cause}" if file else cause
        super().__init__(f"{self.problem}; {remedy}" if remedy else self.problem)

    @property
    def answerable(self) -> bool:
        return bool(self.names or self.wants)

    def but(self, **changes: Any) -> "Unevaluated":
        fields = ("cause", "line", "names", "remedy", "wants", "file", "forks")
        return Unevaluated(**{**{name: getattr(self, name) for name in fields}, **changes})

    def within(self, file: str) -> "Unevaluated":
        """It keeps its own file, if that is a header."""
        return self.but(file=self.file or file)

    def __deepcopy__(self, memo: object) -> "Unevaluated":
        return self


def undefined(names: Iterable[str], line: int) -> Unevaluated:
    names = list(dict.fromkeys(names))
    listed, flags = ", ".join(names), " ".join(f"--define {name}=VALUE" for name in names)
    verb, pronoun = ("is", "its value") if len(names) == 1 else ("are", "their values")
    return Unevaluated(f"{listed} {verb} not defined", line, names, remedy=f"give {pronoun} with {flags}")


def together(failures: list[Unevaluated]) -> Unevaluated:
    """One error for several, so that all the missing names can be asked for at once."""
    if stuck := [failure for failure in failures if not failure.names]:
        return next((failure for failure in stuck if not failure.forks), None) or stuck[0].but(
            forks=frozenset().union(*(failure.forks for failure in stuck))
        )
    if len({failure.names for failure in failures}) == 1:
        return failures[0]
    names = (name for failure in failures for name in failure.names)
    return undefined(names, failures[0].line).but(file=failures[0].file)


def each(read: Callable[[Item], Any], items: Iterable[Item]) -> list[Any]:
    """Reads on past a failure, so that every undefined name is found."""
    values, failures = [], []
    for item in items:
        try:
            values.append(read(item))
        except Unevaluated as failure:
            failures.append(failure)
    if failures:
        raise together(failures)
    return values


def or_failure(read: Callable[..., Any], *arguments: Any) -> Any:
    """For a value whose failure matters only if the user does not give it some other way."""
    try:
        return read(*arguments)
    except Unevaluated as failure:
        return failure


class Figure(NamedTuple):
    value: Any  # a number, a Triple or an Unevaluated
    origin: Origin

    @property
    def known(self) -> bool:
        return not isinstance(self.value, Unevaluated)


class MeshUse(NamedTuple):
    name: str | Unevaluated
    place: Place
    offset: Triple | Unevaluated = (0.0, 0.0, 0.0)
    outside: bool = True  # whether it shows in the outside view


class Assumption(NamedTuple):
    """One way of a condition that the file does not settle."""

    text: str
    place: Place
    holds: bool
    expected: bool | None  # the way that it is likelier to go, where there is a ground for saying

    def __str__(self) -> str:
        if self.text.startswith("the .cfg item"):
            return f"{self.text} is {'set' if self.holds else 'absent'}"
        if self.text.endswith(" has run"):
            return self.text if self.holds else self.text.replace(" has run", " has not run")
        return f"{self.text} is {str(self.holds).lower()}"


@dataclass(frozen=True)
class Body:
    """All but the points, as one path through the code leaves it."""

    mass: Figure | None = None
    inertia: Figure | None = None  # over mass: pitch, yaw and roll
    size: Figure | None = None
    tanks: tuple[Figure, ...] = ()
    meshes: tuple[MeshUse | None, ...] = ()  # by Orbiter's index; None where one was deleted
    assumed: tuple[Assumption, ...] = ()

    @property
    def surprises(self) -> int:
        return sum(item.expected not in (None, item.holds) for item in self.assumed)


@dataclass
class Table:
    name: str
    place: Place  # where it is given to Orbiter; failing that, where it is declared
    points: list[Point] = field(default_factory=list)
    rows: list[tuple[Place, ...]] = field(
        default_factory=list
    )  # the lines that make each point, its own first
    notes: list[str] = field(default_factory=list)
    failure: Unevaluated | None = None
    springs: Origin | None = None  # where they are Orbiter's own, as the form has no room for them
    friction: Origin | None = None  # where that is not the rows'
    needs_mass: bool = False  # a snippet's three vectors, whose springs wait for the user's mass
    given: Literal["never", "later", "at the start"] = "never"
    bodies: list[Body] = field(default_factory=list)  # one for each path that gives this table
    kin: list["Table"] = field(default_factory=list)  # the same points, with the springs of other masses

    @property
    def line(self) -> int:
        return self.place.line

    def add(self, point: Point, *lines: Place) -> None:
        if len(self.points) >= MOST_POINTS:
            raise Unevaluated(
                f"the table has over {MOST_POINTS} points, which is the limit", self.line, remedy="thin it"
            )
        self.points.append(point)
        self.rows.append(lines or (self.place,))


@dataclass
class Vessel:
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    starts: list[Body] = field(default_factory=list)  # as each path through the set-up leaves it
    named_mass: Figure | None = None  # a variable that looks like the mass, for want of anything that sets it
    friction: Figure | None = None  # along and across, as the set-up leaves it, for a .cfg's points
    whole: bool = False  # all that sets the vessel up was read, so what it leaves out has Orbiter's default
    setters: dict[str, list[Place]] = field(default_factory=dict)  # each call that sets the mass, or a tank

    @property
    def every_table(self) -> list[Table]:
        return [member for table in self.tables for member in (table, *table.kin)]

    def take_mass_from(self, variables: Mapping[str, float]) -> None:
        if len(set(variables.values())) == 1:
            name, mass = next(iter(variables.items()))
            self.named_mass = Figure(float(mass), Origin("estimate", detail=f"the variable {name}"))

    def add(self, table: Table) -> None:
        """A table that is met twice is kept once; two of one name are told apart by their lines."""
        for other in (member for first in self.tables for member in (first, *first.kin)):
            same = (other.points, _cause(other)) == (table.points, _cause(table))
            if same and other.name.partition(":")[0] == table.name:
                other.notes += [note for note in table.notes if note not in other.notes]
                if table.given == other.given:
                    other.bodies += [body for body in table.bodies if body not in other.bodies]
                return
        for other in self.tables:
            alike = [point.position for point in other.points] == [point.position for point in table.points]
            new = not _masses(table) & set().union(*map(_masses, (other, *other.kin)))
            if (
                table.points
                and alike
                and new
                and _masses(table)
                and (other.place, other.given) == (table.place, table.given)
            ):
                table.name = other.name
                other.kin.append(table)
                return
        names = {other.name for other in self.tables}
        if table.name in names:
            table.name = f"{table.name}:{table.line}"
        stem, number = table.name, 1
        while table.name in names:
            number += 1
            table.name = f"{stem}.{number}"
        self.tables.append(table)


def _masses(table: Table) -> set[float]:
    return {body.mass.value for body in table.bodies if body.mass and body.mass.known}


def _cause(table: Table) -> str:
    return table.failure.cause if table.failure else ""


@dataclass
class Inputs:
    """What a reader works from. `drafts` stand in for files, so that a change can be tried unwritten."""

    path: Path | None
    definitions: Definitions
    drafts: Mapping[Path, str] = field(default_factory=dict)
    texts: dict[Path, str] = field(default_factory=dict)  # of every file that has been read
    settings: dict[str, tuple[Place, str]] = field(default_factory=dict)  # the .cfg's items, in lower case
    notes: list[str] = field(default_factory=list)  # on the files that were looked for

    @cached_property
    def project(self) -> Project:
        assert self.path
        return Project(self.path)

    def read(self, path: Path) -> str:
        if path not in self.texts:
            self.texts[path] = self.drafts[path] if path in self.drafts else read_text(path, LARGEST_SOURCE)
        return self.texts[path]

    def setting(self, key: str) -> Any:
        """An item of the vessel's .cfg file, as its code would read it; None if there is none."""
        if key in self.definitions or key.lower() not in self.settings:
            return self.definitions.get(key)
        text = self.settings[key.lower()][1]
        try:
            return read_definition(key, text.split())
        except InputError:
            return {"true": True, "false": False}.get(text.lower(), text)


def read_definition(name: str, value: object) -> float | Triple:
    """A number, or three of them for a vector."""
    parts = value.split(",") if isinstance(value, str) and value.count(",") == 2 else value
    numbers = [read_number(name, part) for part in (parts if isinstance(parts, list | tuple) else [parts])]
    if len(numbers) not in (1, 3) or not all(map(math.isfinite, numbers)):
        raise InputError(f"{name} must be a finite number, or three such as 1,2,3")
    return numbers[0] if len(numbers) == 1 else (numbers[0], numbers[1], numbers[2])


def looks_like_mass(name: str) -> bool:
    plain = name.lower().replace("_", "")
    return plain in ("mass", "drymass", "emass") or plain.endswith("emptymass")
