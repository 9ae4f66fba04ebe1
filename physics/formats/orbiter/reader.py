"""From an Orbiter file or pasted text to its tables, and from one of them to a scenario."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kinelab.physics.core.stance import release_height, standing
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.formats.files import find_beside, read_text
from kinelab.physics.formats.meshes import MeshFile, read_mesh
from kinelab.physics.formats.orbiter.cfg import read_cfg, read_dat
from kinelab.physics.formats.orbiter.cpp import read_cpp
from kinelab.physics.formats.orbiter.cpp_source import LARGEST_SOURCE
from kinelab.physics.formats.orbiter.export import remembered
from kinelab.physics.formats.orbiter.frame import from_orbiter
from kinelab.physics.formats.orbiter.lua import read_lua
from kinelab.physics.formats.orbiter.vessel import (
    Table,
    Unevaluated,
    Vessel,
    looks_like_mass,
    read_definition,
)
from kinelab.physics.formats.rewriting import Rewrite
from kinelab.physics.formats.vehicle_file import Choices, VehicleFile
from kinelab.physics.rounding import significant
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.points import Point

_LANGUAGES = {".lua": "lua", ".cfg": "cfg", ".dat": "dat", ".txt": ""}
_LANGUAGES |= dict.fromkeys((".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"), "cpp")
TABLE_SUFFIXES = tuple(_LANGUAGES)


@dataclass(frozen=True)
class Reading:
    """All that a file holds. A table that did not evaluate is here too, with its failure."""

    name: str
    path: Path | None
    vessel: Vessel
    remembered: Mapping[str, float]  # from the comment that Kinelab exports with a table

    @property
    def mass(self) -> float | Unevaluated | None:
        return self.remembered.get("mass") if self.vessel.mass is None else self.vessel.mass

    @property
    def leaves_questions(self) -> bool:
        """Whether the user has yet to choose a table, define a name or give the mass."""
        first, *others = self.vessel.tables
        if first.failure and not others:
            return bool(first.failure.names)
        return bool(others) or not isinstance(self.mass, float)

    def blame(self, failure: Unevaluated) -> Unevaluated:
        return failure.within(self.name)

    def table(self, name: str | None) -> Table:
        tables = {table.name.lower(): table for table in self.vessel.tables}
        if name is None and len(tables) > 1:
            listed = ", ".join(
                f"{table.name} (line {table.line})" if table.line else table.name for table in tables.values()
            )
            raise Unevaluated(
                f"{self.name} holds {len(tables)} tables: {listed}",
                remedy="choose one with --table NAME",
                wants="table",
            )
        exact = [table for table in self.vessel.tables if name in (None, table.name)]
        if not exact and name is not None and name.strip().lower() not in tables:
            raise unknown_name("table", name, (table.name for table in self.vessel.tables))
        return exact[0] if exact else tables[str(name).strip().lower()]


def read_vessel(source: Path | str, define: Mapping[str, object] | None = None) -> Reading:
    """`source` is a file, or pasted text."""
    path = source if isinstance(source, Path) else None
    name, text = str(path or "the pasted text"), read_text(path, LARGEST_SOURCE) if path else str(source)
    definitions = {key.strip(): read_definition(key, value) for key, value in (define or {}).items()}
    language = _LANGUAGES.get(path.suffix.lower() if path else "") or _language_of(text)
    try:
        if language == "lua":
            vessel = read_lua(text, definitions)
        elif language == "dat":
            vessel = Vessel([read_dat(text, "CollisionHull")])
        else:
            vessel = (read_cpp if language == "cpp" else read_cfg)(text, path, definitions)
    except Unevaluated as failure:
        raise failure.within(name) from None
    if not vessel.tables:
        raise InputError(
            f"{name}: no touchdown table was found; it needs a Lua list of points, a TOUCHDOWNVTX array, "
            "or TouchdownPoints ="
        )
    if vessel.mass is None:
        vessel.take_mass_from(
            {n: v for n, v in definitions.items() if looks_like_mass(n) and isinstance(v, float)}
        )
    return Reading(name, path, vessel, remembered(text))


def read_orbiter(path: Path, choices: Choices) -> VehicleFile:
    def rewrite(values: Values) -> Rewrite:
        raise InputError(f"{path}: this file cannot be written; use --export")

    scenario = vehicle_scenario(read_vessel(path, choices.define), choices.table, choices.mass)
    return VehicleFile("Orbiter", scenario, rewrite, (path,), choices=choices)


def vehicle_scenario(reading: Reading, table_name: str | None = None, mass: float | None = None) -> Scenario:
    table, vessel = reading.table(table_name), reading.vessel
    if table.failure:
        raise reading.blame(table.failure)
    if not table.points:
        raise InputError(f"{reading.name}, line {table.line}: the table has no points; give it three or more")
    notes = [*vessel.notes, *table.notes]
    if mass is None:
        found = reading.mass
        if isinstance(found, Unevaluated):
            remedy = (
                f"{found.remedy}, or the mass with --mass KG"
                if found.names
                else "give the mass with --mass KG"
            )
            raise reading.blame(
                Unevaluated(found.cause, found.line, found.names, remedy=remedy, wants="mass")
            )
        if found is None:
            raise reading.blame(
                Unevaluated("it gives no mass", remedy="give one with --mass KG", wants="mass")
            )
        mass = found
        notes += filter(None, [vessel.mass_note])
    points = [
        point._replace(position=from_orbiter(point.position))
        for point in _as_orbiter_has_them(table, mass, notes)
    ]
    scenario = Scenario(
        "touchdown",
        title=Path(reading.name).name,
        description=f"{table.name}, from {Path(reading.name).name}.",
    )
    try:
        scenario = scenario.with_params(
            {
                "vehicle": "custom",
                "points": points,
                "mass": mass,
                "lowered": reading.remembered.get("lowered", 0),
            }
        )
        places = np.array([point.position for point in points])
        up_axis = standing(places).up_axis
        fitted = {
            "up_axis": up_axis,
            "height": release_height(places, up_axis),
            "mesh_file": _mesh(reading, notes),
        }
        return replace(
            scenario.with_params({**fitted, "inertia": _inertia(reading, places, notes)}), notes=tuple(notes)
        )
    except InputError as error:
        raise InputError(f"{reading.name}, line {table.line or 1}: {error}") from None


def _language_of(text: str) -> str:
    if re.search(r"TOUCHDOWNVTX|SetTouchdownPoints", text):
        return "cpp"
    return "cfg" if re.search(r"(?im)^\s*(TouchdownPoints\s*=\s*[-+.\d]|CollisionHull\s*=)", text) else "lua"


def _as_orbiter_has_them(table: Table, mass: float, notes: list[str]) -> list[Point]:
    points = table.points
    if table.old_call:
        stiffness = 1e6 if mass == 1000 else 20 * mass
        points = [point._replace(stiffness=stiffness, damping=0.1 * stiffness) for point in points]
    if table.friction:
        along, across = table.friction
        points = [point._replace(mu=across, mu_lng=along) for point in points]
        notes.append(
            f"A later call sets every point's friction to mu {across:g} and mu_lng {along:g}, "
            "whatever the table says."
        )
    return points


def _inertia(reading: Reading, places: np.ndarray, notes: list[str]) -> tuple[float, ...]:
    """In our order: roll, pitch, yaw."""
    found = reading.vessel.inertia
    if found is None and {"pitch", "yaw", "roll"} <= reading.remembered.keys():
        found = (reading.remembered["pitch"], reading.remembered["yaw"], reading.remembered["roll"])
    if isinstance(found, tuple):
        return found[2], found[0], found[1]
    squares = np.maximum(2 * np.abs(places).max(axis=0), 0.2 * np.abs(places).max() + 1e-3) ** 2
    roll, pitch, yaw = (significant(value, 3) for value in (squares.sum() - squares) / 20)
    cause = f"The inertia did not evaluate ({reading.blame(found)})" if found else "The file gives no inertia"
    notes.append(
        f"{cause}, so PMI is taken as {pitch:g}, {yaw:g}, {roll:g} m², for an egg round the points. "
        "Pitch and roll frequencies depend on it."
    )
    return roll, pitch, yaw


def _mesh(reading: Reading, notes: list[str]) -> MeshFile | str:
    name = reading.vessel.mesh_name
    if not (name and reading.path):
        return ""
    found = find_beside(
        reading.path.parent, name if name.lower().endswith(".msh") else f"{name}.msh", ("", "Meshes"), up=4
    )
    try:
        if found:
            return read_mesh(found)
        notes.append(f"The mesh {name} was not found beside the file or in a Meshes folder above it.")
    except InputError as error:
        notes.append(f"The mesh is left out. {error}.")
    return ""
