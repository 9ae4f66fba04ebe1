"""A vessel's .cfg file, with the .dat table that it may name and the Lua that it may hold."""

import re
from pathlib import Path

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import find_beside, read_text
from kinelab.physics.formats.orbiter.lua import read_lua
from kinelab.physics.formats.orbiter.vessel import USUAL_SPRING, Definitions, Table, Unevaluated, Vessel
from kinelab.physics.spec.params import read_number
from kinelab.physics.spec.points import Point


def read_cfg(text: str, path: Path | None, definitions: Definitions) -> Vessel:
    header = re.search(r"(?s)--\[\[(.*?)(?:\]\]|\Z)", text)
    vessel = read_lua(text, definitions) if header else Vessel()
    items: dict[str, tuple[int, str]] = {}
    for number, line in enumerate(text[: header.end(1) if header else None].split("\n"), start=1):
        key, equals, value = line.removeprefix("--[[").partition(";")[0].partition("=")
        if equals:
            items.setdefault(key.strip().lower(), (number, value.strip()))
    if "mass" in items and not isinstance(vessel.mass, float):
        (vessel.mass,) = _numbers("Mass", *items["mass"], counts=range(1, 2))
    if "inertia" in items and not isinstance(vessel.inertia, tuple):
        pitch, yaw, roll = _numbers("Inertia", *items["inertia"], counts=range(3, 4))
        vessel.inertia = (pitch, yaw, roll)
    vessel.mesh_name = vessel.mesh_name or items.get("meshname", (0, ""))[1]
    if "touchdownpoints" in items:
        nine = _numbers("TouchdownPoints", *items["touchdownpoints"], counts=range(9, 10))
        points = [Point(tuple(nine[start : start + 3]), *USUAL_SPRING) for start in (0, 3, 6)]
        vessel.add(Table("TouchdownPoints", items["touchdownpoints"][0], points))
    if "collisionhull" in items:
        vessel.add(_collision_hull(path, *items["collisionhull"]))
    return vessel


def read_dat(text: str, name: str) -> Table:
    """A count, then rows of x y z [stiffness [damping [mu [mu_lng]]]]."""
    lines = (
        (number, line.partition(";")[0].strip()) for number, line in enumerate(text.split("\n"), start=1)
    )
    (first, heading), *rows = [(number, line) for number, line in lines if line] or [(1, "")]
    (count,) = _numbers("the count of points", first, heading, range(1, 2))
    if count != len(rows):
        raise Unevaluated(
            f"it declares {count:g} points and holds {len(rows)}", first, remedy="correct the count"
        )
    table, short = Table(name, first), 0
    for number, line in rows:
        x, y, z, *spring = _numbers("a point", number, line, range(3, 8))
        table.add(Point((x, y, z), *spring, *USUAL_SPRING[len(spring) :]))
        short += len(spring) < len(USUAL_SPRING)
    if short:
        table.notes.append(
            f"{short} of the rows leave out fields, which are taken here as those of a .cfg file's three "
            "points: stiffness 1e6, damping 1e5, mu 0.5 and mu_lng 0.1."
        )
    return table


def _numbers(what: str, line: int, text: str, counts: range) -> list[float]:
    try:
        numbers = [read_number(what, word) for word in text.split()]
    except InputError as error:
        raise Unevaluated(str(error), line) from None
    if len(numbers) not in counts:
        wanted = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        raise Unevaluated(f"{what} has {len(numbers)} numbers", line, remedy=f"give it {wanted}")
    return numbers


def _collision_hull(path: Path | None, line: int, name: str) -> Table:
    file = name if name.lower().endswith(".dat") else f"{name}.dat"
    found = path and find_beside(path.parent, file, ("", "Config"), up=3)
    try:
        if not found:
            raise InputError(f"CollisionHull names {file}, which is not beside the file; put it there")
        return read_dat(read_text(found), "CollisionHull")
    except InputError as error:
        cause = f"{file}, line {error.line}: {error}" if isinstance(error, Unevaluated) else str(error)
        return Table("CollisionHull", line, failure=Unevaluated(cause, line))
