"""Chooses among the tables and masses of a file: openly where there is a ground, else by asking."""

import re
from typing import NamedTuple

import numpy as np

from kinelab.physics.errors import unknown_name
from kinelab.physics.formats.orbiter.vessel import Assumption, Body, Table, Unevaluated

_DOWN = re.compile(r"down|(gear|leg|wheel)s?_?dn|deploy|extend")
_UP = re.compile(r"(^|_|gear|legs?|wheels?)up($|_|:)|retract|stow")
_OF_GEAR = re.compile(r"(?i)gear|leg|wheel")
_LEAST_DROP = 0.01  # m, between gear up and gear down


class Chosen(NamedTuple):
    table: Table
    reason: str  # "" if there was nothing to choose


def gear_state(table: Table, tables: list[Table]) -> str:
    """ "gear down", "gear up" or "", by its name or by a twin whose first three points lie elsewhere."""
    name = re.sub(r"touch_?down", "", table.name.lower())
    if named := ("gear down" if _DOWN.search(name) else "gear up" if _UP.search(name) else ""):
        return named
    drops = [_drop(table, other) for other in tables if other is not table]
    if any(drop < -_LEAST_DROP for drop in drops):
        return "gear up"
    return "gear down" if any(drop > _LEAST_DROP for drop in drops) else ""


def _drop(table: Table, other: Table) -> float:
    """How far below a twin's its first three points lie; 0 if it is no twin. Twins share their last point."""
    ours, theirs = table.points, other.points
    if len(ours) != len(theirs) or len(ours) < 3 or "never" in (table.given, other.given):
        return 0.0
    if len(ours) > 3 and ours[-1].position != theirs[-1].position:
        return 0.0
    if table.place == other.place and not any(
        _OF_GEAR.search(a.text) for a in _telling(table.bodies, other.bodies)
    ):
        return 0.0
    one, two = (np.array([point.position for point in points[:3]]) for points in (ours, theirs))
    with np.errstate(all="ignore"):
        ups = [np.cross(p[0] - (p[1] + p[2]) / 2, p[2] - p[1]) for p in (one, two)]
        up, other_up = (axis / np.linalg.norm(axis) for axis in ups)
        up = -up if up[1] < -0.9 else up  # left and right are swapped
        return float((two - one).mean(axis=0) @ up) if abs(up @ other_up) > 0.9 else 0.0


def choose_table(tables: list[Table], name: str | None, file: str) -> Chosen:
    if name is not None:
        alike = [table for table in tables if table.name.lower() == name.strip().lower()]
        if not alike:
            raise unknown_name("table", name, (table.name for table in tables))
        return Chosen(next((table for table in alike if table.name == name), alike[0]), "as you chose")
    if len(tables) == 1:
        return Chosen(tables[0], "")
    given = [table for table in tables if table.given != "never"] or tables
    down = [table for table in given if gear_state(table, tables) == "gear down"]
    first = [table for table in down or given if table.given == "at the start"]
    best = first or down or given
    fewest = min(map(_surprises, best))
    unlikely = [body for table in best if _surprises(table) > fewest for body in table.bodies]
    best = [table for table in best if _surprises(table) == fewest]
    reason = (
        "gear down" if down else "the one that it starts with" if first else "the one that Orbiter is given"
    )
    if len(best) > 1 and len(working := [table for table in best if not table.failure]) == 1 and not first:
        best, reason = working, reason if down else "the only one that can be worked out"
    if ways := [way for way in _telling(best[0].bodies, unlikely) if way.expected is not None]:
        reason += f", taking it that {_listed(ways)}"
    if all(table.failure for table in best):  # what they lack comes first
        return Chosen(
            next((table for table in best if table.failure and table.failure.names), best[0]), reason
        )
    if len(best) == 1 or len({(tuple(table.points), str(table.failure)) for table in best}) == 1:
        return Chosen(best[0], reason)
    listed = ", ".join(f"{table.name} ({about_table(table, tables)})" for table in tables)
    raise _question(f"it holds {len(tables)} tables: {listed}", best[0].bodies, best[1].bodies, file, "table")


def about_table(table: Table, tables: list[Table]) -> str:
    others = [
        body for other in tables if other.place == table.place and other is not table for body in other.bodies
    ]
    apart = len({other.place.path for other in tables}) > 1
    parts = [
        gear_state(table, tables),
        str(table.place) if apart else f"line {table.line}" * bool(table.line),
    ]
    parts += [f"if {_listed(ways)}"] if (ways := _telling(table.bodies, others)) else []
    parts += ["never given to Orbiter"] * (table.given == "never" and any(t.given != "never" for t in tables))
    if table.failure:
        names = table.failure.names
        parts += [
            f"needs {', '.join(names[:3])}" + " and more" * bool(names[3:]) if names else "cannot be read"
        ]
    return ", ".join(filter(None, parts)) or f"{len(table.points)} points"


def bodies_of(table: Table) -> list[Body]:
    return [body for member in (table, *table.kin) for body in member.bodies]


def masses_of(table: Table) -> dict[float, list[Body]]:
    """The paths that give each mass, the likeliest first."""
    masses: dict[float, list[Body]] = {}
    for body in sorted(bodies_of(table), key=lambda body: body.surprises):
        if body.mass and body.mass.known:
            masses.setdefault(float(f"{body.mass.value:.6g}"), []).append(body)
    return masses


def about_mass(mass: float, table: Table) -> str:
    masses = masses_of(table)
    ways = _telling(masses[mass], [body for other in masses if other != mass for body in masses[other]])
    figure = masses[mass][0].mass
    return f"if {_listed(ways)}" if ways else str(figure and figure.origin)


def choose_body(table: Table, mass: float | None, file: str, notes: list[str]) -> Body:
    """A mass that the user gives picks its own path, if it has one."""
    masses, bodies = masses_of(table), bodies_of(table) or [Body()]
    pool = masses.get(float(f"{mass:.6g}"), bodies) if mass is not None else bodies
    best = [body for body in pool if body.surprises == min(body.surprises for body in pool)]
    likely = [value for value, found in masses.items() if any(body in best for body in found)]
    if mass is None and len(likely) > 1:
        listed = ", ".join(f"{value:g} kg ({about_mass(value, table)})" for value in masses)
        raise _question(
            f"it gives {len(masses)} masses: {listed}", masses[likely[0]], masses[likely[1]], file, "mass"
        )
    body = next((body for body in best if body.mass and body.mass.known), best[0])
    unlike = [other for other in bodies if _figures(other) != _figures(body)]
    if ways := _telling([other for other in bodies if other not in unlike and other in pool], unlike, body):
        others = [f"{value:g} kg" for value in masses if body not in masses[value]]
        outcome = (
            f"the mass can be {' or '.join(others)}" if others else "its mass, fuel, inertia or mesh differs"
        )
        notes.append(f"It is taken that {_listed(ways)} ({ways[0].place}). Otherwise {outcome}.")
    return body


def _figures(body: Body) -> str:
    meshes = [(mesh.name, mesh.offset) for mesh in body.meshes if mesh and mesh.outside]
    return repr(([figure and figure.value for figure in (body.mass, body.inertia, *body.tanks)], meshes[:1]))


def _surprises(table: Table) -> int:
    return min((body.surprises for body in table.bodies), default=0)


def _telling(ours: list[Body], theirs: list[Body], example: Body | None = None) -> list[Assumption]:
    """What one of our paths assumes, that none of ours denies and one of theirs does."""
    denied = [
        {(item.text, not item.holds) for body in bodies for item in body.assumed} for bodies in (ours, theirs)
    ]
    assumed = (example or ours[0]).assumed if ours else ()
    against = [item for item in assumed if (item.text, item.holds) in denied[1]]
    return [item for item in against if (item.text, item.holds) not in denied[0]]


def _listed(ways: list[Assumption]) -> str:
    equal = {way.text.partition("==")[0] for way in ways if way.holds and "==" in way.text}
    ways = [way for way in ways if way.holds or way.text.partition("==")[0] not in equal]
    return " and ".join(map(str, ways[:3])) + " and more" * (len(ways) > 3)


def _question(cause: str, one: list[Body], other: list[Body], file: str, wants: str) -> Unevaluated:
    line = 0
    if (ways := _telling(one, other)) and str(ways[0].place.path or file) == file:
        line = ways[0].place.line
        cause = f"by the condition at line {line}, {cause}"
    if wants == "table":
        return Unevaluated(cause, line, remedy="choose one with --table NAME", wants="table", file=file)
    return Unevaluated(cause, line, remedy="choose one with --mass KG", wants="mass", file=file)
