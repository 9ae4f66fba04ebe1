"""What the readers of Orbiter's Lua, C++ and .cfg files find. Everything here is in Orbiter's frame."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from kinelab.physics.errors import InputError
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
    "GGRAV": 6.67259e-11,
}
POINT_FIELDS = ("pos", "stiffness", "damping", "mu", "mu_lng")
USUAL_SPRING = (1e6, 1e5, 0.5, 0.1)  # stiffness, damping, mu and mu_lng of a .cfg file's three points


class Unevaluated(InputError):
    """Something that the file does not settle, and what the user could supply to settle it.

    `names` could be defined, and `wants` is the table or the mass if giving that would do. The `remedy`
    for those is in the flags of `kinelab gear`; other front ends add their own to `problem`.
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
    ) -> None:
        self.cause, self.line, self.remedy, self.wants = cause, line, remedy, wants
        self.names = tuple(dict.fromkeys(names))
        place = f"{file}, line {line}" if line else file
        self.problem = f"{place}: {cause}" if file else cause
        super().__init__(f"{self.problem}; {remedy}" if remedy else self.problem)

    @property
    def answerable(self) -> bool:
        return bool(self.names or self.wants)

    def within(self, file: str) -> "Unevaluated":
        return Unevaluated(self.cause, self.line, self.names, remedy=self.remedy, wants=self.wants, file=file)


def undefined(names: Iterable[str], line: int) -> Unevaluated:
    names = list(dict.fromkeys(names))
    listed, flags = ", ".join(names), " ".join(f"--define {name}=VALUE" for name in names)
    verb, pronoun = ("is", "its value") if len(names) == 1 else ("are", "their values")
    return Unevaluated(f"{listed} {verb} not defined", line, names, remedy=f"give {pronoun} with {flags}")


def together(failures: list[Unevaluated]) -> Unevaluated:
    """One error for several, so that all the missing names can be asked for at once."""
    stuck = next((failure for failure in failures if not failure.names), None)
    return stuck or undefined((name for failure in failures for name in failure.names), failures[0].line)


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


@dataclass
class Table:
    name: str
    line: int
    points: list[Point] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failure: Unevaluated | None = None
    old_call: bool = False  # three bare vectors, whose springs Orbiter makes from the mass
    friction: tuple[float, float] | None = None  # along and across, from a later call that overwrites it

    def add(self, point: Point) -> None:
        if len(self.points) >= MOST_POINTS:
            raise Unevaluated(
                f"the table has over {MOST_POINTS} points, which is the limit", self.line, remedy="thin it"
            )
        self.points.append(point)


@dataclass
class Vessel:
    tables: list[Table] = field(default_factory=list)
    mass: float | Unevaluated | None = None
    inertia: Triple | Unevaluated | None = None  # over mass: pitch, yaw and roll
    mass_note: str = ""  # where the mass came from, if not from Orbiter's own call
    mesh_name: str = ""
    notes: list[str] = field(default_factory=list)

    def take_mass_from(self, variables: Mapping[str, float]) -> None:
        if len(set(variables.values())) == 1:
            name, mass = next(iter(variables.items()))
            self.mass, self.mass_note = (
                float(mass),
                f"Nothing sets the mass, so it is taken from the variable {name}: {mass:g} kg.",
            )

    def add(self, table: Table) -> None:
        """A table that is met twice is kept once; two of one name are told apart by their lines."""
        for other in self.tables:
            same = (other.points, str(other.failure)) == (table.points, str(table.failure))
            if same and other.name.partition(":")[0] == table.name:
                other.notes += [note for note in table.notes if note not in other.notes]
                other.friction = other.friction or table.friction
                return
        names = {other.name for other in self.tables}
        if table.name in names:
            table.name = f"{table.name}:{table.line}"
        while table.name in names:
            table.name += "b"
        self.tables.append(table)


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
