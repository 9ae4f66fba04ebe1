"""From what an Orbiter file holds to a scenario, with the origin of each of its figures."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.stance import firm, release_height, standing
from kinelab.physics.errors import InputError
from kinelab.physics.formats.orbiter import variants
from kinelab.physics.formats.orbiter.frame import from_orbiter
from kinelab.physics.formats.orbiter.looks import choose_look, looks_of
from kinelab.physics.formats.orbiter.reader import Reading, read_vessel
from kinelab.physics.formats.orbiter.state import USUAL_SIZE, with_old_springs
from kinelab.physics.formats.orbiter.vessel import Body, Figure, Table, Unevaluated
from kinelab.physics.formats.orbiter.writing import plan_rewrite
from kinelab.physics.formats.origins import USER, Origin
from kinelab.physics.formats.vehicle_file import Choices, Variant, VehicleFile
from kinelab.physics.rounding import significant
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.points import Point

_GRAVITIES = (9.81, 3.71, 1.62)


def read_orbiter(source: Path | str, choices: Choices) -> VehicleFile:
    return vehicle_of(read_vessel(source, choices.define), choices)


def vehicle_of(reading: Reading, choices: Choices) -> VehicleFile:
    table, reason = variants.choose_table(reading.vessel.tables, choices.table, reading.name)
    if table.failure:
        others = "; or choose another table with --table NAME" * (len(reading.vessel.tables) > 1)
        hints = "".join(f". {note.removesuffix('.')}" for note in reading.inputs.notes)
        raise table.failure.but(remedy=table.failure.remedy + others + hints).within(reading.name)
    if not table.points:
        raise InputError(f"{reading.name}, line {table.line}: the table has no points; give it three or more")
    try:
        return _Vehicle(reading, choices, table, reason).file()
    except Unevaluated:
        raise
    except InputError as error:
        raise InputError(f"{table.place.path or reading.name}, line {table.line or 1}: {error}") from None


def table_variants(reading: Reading, choices: Choices, chosen: Table | None) -> tuple[Variant, ...]:
    """A mass that was one of a table's own does not go with the user to another."""
    tables, own = reading.vessel.tables, chosen and choices.mass in variants.masses_of(chosen)
    return tuple(
        Variant(
            table.name,
            variants.about_table(table, tables),
            replace(
                choices,
                table=table.name,
                mass=None if own and choices.mass not in variants.masses_of(table) else choices.mass,
            ),
            chosen=table is chosen,
            places=tuple(from_orbiter(point.position) for point in table.points),
            state=variants.gear_state(table, tables),
        )
        for table in tables
    )


def mass_variants(table: Table, choices: Choices, chosen: float | None) -> tuple[Variant, ...]:
    return tuple(
        Variant(
            f"{mass:g} kg",
            variants.about_mass(mass, table),
            replace(choices, mass=mass),
            chosen=chosen is not None and mass == significant(chosen, 6),
        )
        for mass in variants.masses_of(table)
    )


class _Vehicle:
    def __init__(self, reading: Reading, choices: Choices, table: Table, reason: str) -> None:
        self._reading, self._choices, self._table = reading, choices, table
        self._notes = [*reading.inputs.notes, *reading.vessel.notes, *table.notes]
        tables = reading.vessel.tables
        if tables[1:] and choices.table is None:
            others = ", ".join(other.name for other in tables if other is not table)
            self._notes.append(
                f"Of its {len(tables)} tables, {table.name} is shown: {reason}. It also has {others}."
            )
        self._body = variants.choose_body(table, choices.mass, reading.name, self._notes)
        self._first = table
        self._table = table = next((other for other in table.kin if self._body in other.bodies), table)
        self._origins = {"points": table.place.origin(", ".join(filter(None, (table.name, reason))))}
        self._origins |= {
            name: origin for name in ("springs", "friction") if (origin := getattr(table, name))
        }
        self._offered = {"table": table_variants(reading, choices, self._first)}

    def file(self) -> VehicleFile:
        reading, table, mass = self._reading, self._table, self._mass()
        points = [point._replace(position=from_orbiter(point.position)) for point in self._sprung(mass)]
        name = Path(reading.name).name
        scenario = Scenario("touchdown", title=name, description=f"{table.name}, from {name}.")
        scenario = scenario.with_params({"vehicle": "custom", "points": points, "mass": mass})
        places, stiffness = np.array([p.position for p in points]), np.array([p.stiffness for p in points])
        bearing = firm(stiffness, mass * _GRAVITIES[0])
        stand = standing(places, bearing=bearing)
        scenario = scenario.with_params(
            {
                "up_axis": stand.up_axis,
                "height": release_height(places, stand.up_axis, bearing),
                "inertia": self._inertia(places),
                "vessel_size": min(max(size.value, 0), 1e7)
                if (size := self._body.size) and size.known
                else 0,
                "fuel_mass": (fuel := self._fuel()),
                "lowered": reading.remembered.get(
                    "lowered",
                    _tuned_travel(places[stand.supports], stiffness[stand.supports], stand.up, mass, fuel),
                ),
                **self._mesh(),
            }
        )
        self._offered["mass"] = mass_variants(self._first, self._choices, mass)
        scenario = replace(scenario, notes=tuple(self._notes))
        return VehicleFile(
            "Orbiter",
            scenario,
            partial(plan_rewrite, reading, table, scenario.values),
            tuple(reading.inputs.texts),
            self._origins,
            tuple(lines[0].origin() for lines in table.rows),
            self._choices,
            {kind: offered for kind, offered in self._offered.items() if offered[1:]},
        )

    def _mass(self) -> float:
        found, given = self._reading.mass_of(self._body), self._choices.mass
        if found and found.known and (given is None or significant(found.value, 6) == significant(given, 6)):
            self._origins["mass"] = self._with_others(found.origin, "mass", [found])
            if found.origin.kind != "file":
                self._notes.append(f"Nothing sets the mass, so it is {found.origin}: {found.value:g} kg.")
            return float(found.value)
        if given is not None:
            self._origins["mass"] = USER
            return given
        failure = found.value if found else Unevaluated("it gives no mass")
        remedy = (
            f"{failure.remedy}, or the mass" if failure.names else "give the mass" if found else "give one"
        )
        raise failure.but(remedy=f"{remedy} with --mass KG", wants="mass").within(self._reading.name)

    def _with_others(self, origin: Origin, kind: str, used: list[Figure]) -> Origin:
        """Says where else the code sets it, which no path that was followed comes to."""
        seen = [figure for body in self._table.bodies for figure in (body.mass, *body.tanks) if figure]
        known = {(figure.origin.file, figure.origin.line) for figure in (*used, *seen)}
        others = [
            p for p in self._reading.vessel.setters.get(kind, ()) if (p.origin().file, p.line) not in known
        ]
        if not others or origin.kind != "file":
            return origin
        if any(origin == place.origin() for place, _ in self._reading.inputs.settings.values()):
            return replace(origin, detail="which overrules the code")
        first = f"line {others[0].line}" if others[0].origin().file == origin.file else str(others[0])
        told = f"{'set again later' if kind == 'mass' else 'more may be made'}, at {first}"
        return replace(
            origin,
            detail="; ".join(filter(None, (origin.detail, told + " and elsewhere" * bool(others[1:])))),
        )

    def _sprung(self, mass: float) -> list[Point]:
        table, own = self._table, self._body.mass
        if table.needs_mass and not own:
            self._origins["springs"] = Origin(
                "default", detail=f"Orbiter's rule for three vectors, from {mass:g} kg"
            )
            return with_old_springs(table.points, mass)
        if table.springs and self._origins["mass"] is USER and self._reading.language != "cfg":
            self._notes.append(f"The springs stay as the file makes them: {table.springs}.")
        return table.points

    def _inertia(self, places: Array) -> tuple[float, ...]:
        """In our order: roll, pitch, yaw."""
        reading, found, size = self._reading, self._body.inertia, self._body.size
        if found is None and {"pitch", "yaw", "roll"} <= reading.remembered.keys():
            kept = tuple(reading.remembered[axis] for axis in ("pitch", "yaw", "roll"))
            found = Figure(kept, reading.remembered_at.origin("Kinelab's comment"))
        if found and found.known:
            (pitch, yaw, roll), self._origins["inertia"] = found.value, found.origin
            return roll, pitch, yaw
        if not found and (size.known if size else reading.vessel.whole or reading.has_no_code):
            roll = size.value if size else USUAL_SIZE
            pitch = yaw = 2 * roll
            how = f"Orbiter's default of 2, 2 and 1 times {'its' if size else 'the default'} Size"
            self._origins["inertia"] = Origin("default", detail=how)
        else:
            squares = np.maximum(2 * np.abs(places).max(axis=0), 0.2 * np.abs(places).max() + 1e-3) ** 2
            roll, pitch, yaw = (significant(value, 3) for value in (squares.sum() - squares) / 20)
            how = "an estimate, for an egg round the points"
            self._origins["inertia"] = Origin("estimate", detail=how)
        cause = (
            f"The inertia did not evaluate ({found.value.within(reading.name)})"
            if found
            else "The file gives no inertia"
        )
        self._notes.append(
            f"{cause}, so PMI is taken as {pitch:g}, {yaw:g}, {roll:g} m²: {how}. "
            "Pitch and roll frequencies depend on it."
        )
        return roll, pitch, yaw

    def _fuel(self) -> float:
        tanks = self._body.tanks
        if lost := next((tank for tank in tanks if not tank.known), None):
            self._origins["fuel_mass"] = Origin("estimate", detail="unknown, so left out")
            self._notes.append(
                f"The fuel is unknown, and is left out ({lost.value.within(self._reading.name)})."
            )
            return 0.0
        if tanks:
            origin = replace(tanks[0].origin, detail=f"{len(tanks)} tanks" if tanks[1:] else "")
            self._origins["fuel_mass"] = self._with_others(origin, "tanks", list(tanks))
        elif later := self._reading.vessel.setters.get("tanks"):
            self._origins["fuel_mass"] = later[0].origin("a tank that may be made, and is not counted")
        return float(sum(tank.value for tank in tanks))

    def _mesh(self) -> dict[str, Any]:
        path, bodies = self._reading.inputs.path, list[Body]([self._body, *variants.bodies_of(self._first)])
        looks = looks_of(bodies, self._reading.inputs)
        chosen = choose_look(self._body, looks, self._choices.mesh, self._notes) if path else None
        self._offered["mesh"] = tuple(
            Variant(
                look.name,
                ", ".join([*["inside"] * look.inside, f"line {look.use.place.line}"]),
                replace(self._choices, mesh=look.name),
                chosen=bool(chosen and chosen[0] is look),
                mesh=look.path,
            )
            for look in looks
            if look.path
        )
        if not chosen:
            return {"mesh_file": ""}
        look, mesh, reason = chosen
        self._origins["mesh_file"] = look.use.place.origin(
            ", ".join(filter(None, (reason, look.far and f"found in {look.far}")))
        )
        assert isinstance(look.use.offset, tuple)
        return {
            "mesh_file": mesh,
            **({"mesh_offset": from_orbiter(look.use.offset)} if any(look.use.offset) else {}),
        }


def _tuned_travel(feet: Array, stiffness: Array, up: Array, mass: float, fuel: float) -> float:
    """How far tuning has lowered supports that were written back, since the user's file cannot say so.

    Their sign is that they balance under the CG and sink by a round figure, on the Earth, Mars or the Moon.
    """
    total = stiffness.sum()
    if not total or np.linalg.norm(np.cross(stiffness @ feet / total, up)) > 1e-4 * np.abs(feet).max():
        return 0.0
    for gravity in _GRAVITIES:
        for load in (mass, mass + fuel):
            travel = float(load * gravity / total)
            if abs(significant(travel, 2) - travel) < 1e-5 * travel <= 1e-5:
                return significant(travel, 2) * (1 + mass / load) / 2
    return 0.0
