"""Parameters that hold rows beside a table of points: their struts, and where the fuel lies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.spec.params import Flag, Param, Vector, number_within, plain_name
from kinelab.physics.spec.points import DAMPING_LIMITS, MOST_POINTS, POSITION

_AXIS = Vector("axis", (0, 0, 1), "", limits=(-1, 1), slider=(-1, 1))


class Strut(NamedTuple):
    """What JSBSim knows of a contact beyond a Point. Dampers add a·v + b·v²."""

    name: str = ""
    axis: tuple[float, ...] = (0.0, 0.0, 1.0)  # up the leg; zeros for structure, which gives in any direction
    rebound: float = -1.0  # N·s/m as it extends; -1 if it has one damper for both ways
    square: float = 0.0  # N·s²/m² as it compresses
    square_rebound: float = 0.0
    brakes: bool = True
    retracts: bool = False

    def scaled(self, factor: float) -> "Strut":
        """With all its dampers this much stronger."""
        rebound = self.rebound if self.rebound < 0 else self.rebound * factor
        return self._replace(
            rebound=rebound, square=self.square * factor, square_rebound=self.square_rebound * factor
        )

    def checked(self) -> "Strut":
        if not isinstance(self.name, str) or not self.name.isprintable():
            raise InputError("its name must be one line of text")
        rebound = -1.0 if self.rebound == -1 else number_within("rebound", self.rebound, DAMPING_LIMITS)
        return Strut(
            self.name,
            _AXIS.check(self.axis),
            rebound,
            number_within("square", self.square, DAMPING_LIMITS),
            number_within("square_rebound", self.square_rebound, DAMPING_LIMITS),
            Flag("brakes", True, "").check(self.brakes),
            Flag("retracts", False, "").check(self.retracts),
        )


class FuelPlace(NamedTuple):
    fuel: float = 1.0  # the share that is carried
    position: tuple[float, ...] = (0.0, 0.0, 0.0)  # of its centre, from the empty vehicle's CG

    def checked(self) -> "FuelPlace":
        return FuelPlace(number_within("fuel", self.fuel, (0, 1)), POSITION.check(self.position))


@dataclass(frozen=True, kw_only=True)
class Rows(Param):
    """A list of tables, in which a key that is left out has its default."""

    row: type[Strut] | type[FuelPlace]
    kind = "rows"

    def check(self, value: object) -> tuple[Any, ...]:
        if isinstance(value, str) or not isinstance(value, Sequence):
            raise InputError(f"{self.name} is a list of tables; give it in a scenario file or from Python")
        if len(value) > MOST_POINTS:
            raise InputError(f"{self.name} has {len(value)} rows; the limit is {MOST_POINTS}")
        rows = []
        for number, row in enumerate(value, start=1):
            try:
                rows.append(self._row(row).checked())
            except InputError as error:
                raise InputError(f"row {number} of {self.name}: {error}") from None
        return tuple(rows)

    def _row(self, row: object) -> Strut | FuelPlace:
        if isinstance(row, Strut | FuelPlace):
            row = row._asdict()
        if not isinstance(row, Mapping):
            raise InputError(f"it must be a table of {', '.join(self.row._fields)}")
        fields = {plain_name(key): value for key, value in row.items()}
        for key in fields.keys() - set(self.row._fields):
            raise unknown_name("key", key, self.row._fields)
        return self.row(**fields)

    def text(self, value: Any) -> str:
        return f"{len(value)} rows" if value else "none"

    def allowed(self) -> str:
        return f"tables of {', '.join(self.row._fields)}"


def row_table(row: type[Strut] | type[FuelPlace], help: str, **options: Any) -> Any:
    return Rows("", (), help, row=row, **options)
