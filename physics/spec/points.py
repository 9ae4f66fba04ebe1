"""A parameter that holds a table of touchdown points."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.spec.params import Param, Vector, number_within, plain_name

MOST_POINTS = 1000
STIFFNESS_LIMITS = DAMPING_LIMITS = (0.0, 1e15)
FRICTION_LIMITS = (0.0, 1000.0)
POSITION = Vector("position", (0, 0, 0), "", unit="m", limits=(-1e4, 1e4), slider=(-10, 10))


class Point(NamedTuple):
    position: tuple[float, ...]  # m, in the vehicle's axes
    stiffness: float
    damping: float
    mu: float  # friction across the rolling direction
    mu_lng: float  # and along it


class PointTable(Param):
    kind = "points"

    def check(self, value: object) -> tuple[Point, ...]:
        if isinstance(value, str) or not isinstance(value, Sequence):
            raise InputError(f"{self.name} is a list of tables; give it in a scenario file or from Python")
        if len(value) > MOST_POINTS:
            raise InputError(f"{self.name} has {len(value)} points; the limit is {MOST_POINTS}")
        points = []
        for number, row in enumerate(value, start=1):
            try:
                points.append(_point(row))
            except InputError as error:
                raise InputError(f"point {number}: {error}") from None
        return tuple(points)

    def text(self, value: Any) -> str:
        return f"{len(value)} points" if value else "none"

    def allowed(self) -> str:
        return f"up to {MOST_POINTS} tables of {', '.join(Point._fields)}"


def point_table(help: str, **options: Any) -> Any:
    return PointTable("", (), help, **options)


def _point(row: object) -> Point:
    if isinstance(row, Point):
        row = row._asdict()
    if not isinstance(row, Mapping):
        raise InputError(f"it must be a table of {', '.join(Point._fields)}")
    fields = {plain_name(key): value for key, value in row.items()}
    for key in fields.keys() - set(Point._fields):
        raise unknown_name("key", key, Point._fields)
    if missing := [key for key in Point._fields if key not in fields]:
        raise InputError(f"it has no {' or '.join(missing)}; each point needs {', '.join(Point._fields)}")
    return Point(
        POSITION.check(fields["position"]),
        number_within("stiffness", fields["stiffness"], STIFFNESS_LIMITS, "N/m"),
        number_within("damping", fields["damping"], DAMPING_LIMITS, "N·s/m"),
        number_within("mu", fields["mu"], FRICTION_LIMITS),
        number_within("mu_lng", fields["mu_lng"], FRICTION_LIMITS),
    )
