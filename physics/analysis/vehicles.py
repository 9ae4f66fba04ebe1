"""Brings in a user's vehicle from any file that can hold one."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from kinelab.physics.analysis.tuning import as_table
from kinelab.physics.errors import InputError
from kinelab.physics.formats.sources import Source, open_built_in
from kinelab.physics.formats.vehicle_file import Choices, VehicleFile
from kinelab.physics.formats.vehicle_formats import is_vehicle_file, read_vehicle_file
from kinelab.physics.scenario import Scenario
from kinelab.physics.scenes.touchdown.params import PARAMS


def open_vehicle(
    source: Source,
    *,
    table: str | None = None,
    define: Mapping[str, object] | None = None,
    mesh: str | os.PathLike[str] | None = None,
    **params: Any,
) -> Scenario:
    """A touchdown scenario from an Orbiter file or any other source. Other keywords set parameters."""
    return open_with_file(source, table, define, mesh, params)[0]


def open_with_file(
    source: Source,
    table: str | None,
    define: Mapping[str, object] | None,
    mesh: str | os.PathLike[str] | None,
    params: Mapping[str, Any],
) -> tuple[Scenario, VehicleFile | None]:
    """The same, with what is known of the simulator's file that it came from, if it did."""
    file = None
    if not isinstance(source, Scenario) and is_vehicle_file(source):
        mass = PARAMS["mass"].check(params["mass"]) if "mass" in params else None
        file = read_vehicle_file(Path(source).expanduser(), Choices(table, define or {}, mass))
        offered = file.variants.get("mesh", ()) if mesh and not Path(mesh).is_file() else ()
        if named := next((variant for variant in offered if variant.name.lower() == str(mesh).lower()), None):
            file, mesh = read_vehicle_file(Path(source).expanduser(), named.choices), None
        scenario = file.scenario
        params = {name: value for name, value in params.items() if name != "mass" or file.format != "Orbiter"}
    elif table or define:
        raise InputError("a table and definitions apply to a Lua, C++ or .cfg file; leave them out")
    else:
        scenario = open_built_in(source, "touchdown")
        if scenario.scene != "touchdown":
            raise InputError(
                f"{source} is a {scenario.scene} scenario; name a touchdown one, or an Orbiter file"
            )
        # The vehicle is the one that the run ends with.
        edited = {name: value for edit in scenario.edits for name, value in edit.changes.items()}
        lasting = {name: value for name, value in edited.items() if not PARAMS[name].momentary}
        scenario = replace(scenario, params={**scenario.params, **lasting}, edits=(), time=None)
    scenario = scenario.with_params(params)
    if mesh:
        offset = params.get("mesh_offset", (0, 0, 0))
        scenario = scenario.with_params(
            {**as_table(scenario.values), "mesh_file": mesh, "mesh_offset": offset}
        )
    return scenario, file
