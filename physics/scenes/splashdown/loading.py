"""What a designer keeps with a hull: named loading conditions, and the openings that would flood it.

Places are in metres: forward of the stern, to port of the centreline, and above the keel.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from kinelab.physics import kit
from kinelab.physics.kit import InputError

MOST_ROWS = 200
_LONGEST_NAME = 60
MASS: Any = kit.number(0, "A negative one is taken away.", unit="kg", limits=(-1e12, 1e12), slider=(0, 1000))
PLACE: Any = kit.vector(
    (0, 0, 0), "From the stern, the centreline and the keel.", unit="m", limits=(-1e6, 1e6), slider=(-1, 1)
)


class Weight(NamedTuple):
    name: str
    mass: float
    position: tuple[float, ...]


class Opening(NamedTuple):
    name: str
    position: tuple[float, ...]


class Condition(NamedTuple):
    name: str
    weights: tuple[Weight, ...]

    @property
    def mass(self) -> float:
        return sum(weight.mass for weight in self.weights)

    @property
    def cg(self) -> tuple[float, ...]:
        moments = (sum(weight.mass * weight.position[axis] for weight in self.weights) for axis in range(3))
        return tuple(moment / self.mass for moment in moments)


Row = TypeVar("Row", Weight, Opening, Condition)


def checked_weights(given: object) -> tuple[Weight, ...]:
    weights = _rows(Weight, given)
    if (total := sum(weight.mass for weight in weights)) <= 0:
        raise InputError(f"the weights come to {total:g} kg; their sum must be positive")
    return weights


def _name(given: object) -> str:
    name = given.strip() if isinstance(given, str) else ""
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise InputError(f"its name must be text of 1 to {_LONGEST_NAME} characters")
    return name


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "name": _name,
    "mass": replace(MASS, name="mass").check,
    "position": replace(PLACE, name="position").check,
    "weights": checked_weights,
}


def _rows(kind: type[Row], given: object) -> tuple[Row, ...]:
    """Each row is a table of its fields, or those fields in order."""
    noun, fields = kind.__name__.lower(), ", ".join(kind._fields)
    if isinstance(given, str) or not isinstance(given, Sequence):
        raise InputError(f"{noun}s are a list of tables of {fields}")
    if len(given) > MOST_ROWS:
        raise InputError(f"there are {len(given)} {noun}s; the limit is {MOST_ROWS}")
    rows = []
    for number, row in enumerate(given, start=1):
        if isinstance(row, tuple | list) and len(row) == len(kind._fields):
            row = dict(zip(kind._fields, row, strict=True))
        table = {str(k).strip().lower(): v for k, v in row.items()} if isinstance(row, Mapping) else {}
        try:
            if table.keys() != set(kind._fields):
                raise InputError(f"it needs {fields}" + (f", and has {', '.join(table)}" if table else ""))
            rows.append(kind(*(_CHECKS[field](table[field]) for field in kind._fields)))
        except InputError as error:
            raise InputError(f"{noun} {number}: {error}") from None
    return tuple(rows)


class _Openings(kit.Param):
    kind = "table"

    def check(self, value: object) -> tuple[Any, ...]:
        return _rows(Opening, value)

    def text(self, value: Any) -> str:
        return ", ".join(row.name for row in value) or "none"

    def allowed(self) -> str:
        return f"up to {MOST_ROWS} tables of name, position"


class _Conditions(_Openings):
    def check(self, value: object) -> tuple[Any, ...]:
        conditions = _rows(Condition, value)
        names = [condition.name.casefold() for condition in conditions]
        if twice := [
            condition.name for condition in conditions if names.count(condition.name.casefold()) > 1
        ]:
            raise InputError(f"two conditions are named {twice[0]!r}; rename one")
        return conditions

    def allowed(self) -> str:
        return f"up to {MOST_ROWS} tables of name, weights"


# As starting values they survive a rewind, which would drop an edit.
class Loading(kit.Group, live=False, hidden=True):
    conditions = _Conditions("", (), "Named lists of weights. Choosing one sets the mass and the CG.")
    openings = _Openings("", (), "Places where water would get in, for the flooding angle.")
