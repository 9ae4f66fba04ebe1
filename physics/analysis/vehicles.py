"""Brings in a user's vehicle from any file that can hold one."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from kinelab.physics.analysis.tuning import as_table
from kinelab.physics.errors import InputError
from kinelab.physics.formats.orbiter.reader import TABLE_SUFFIXES, read_vessel, vehicle_scenario
from kinelab.physics.formats.sources import Source, open_built_in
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
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in TABLE_SUFFIXES:
        mass = PARAMS["mass"].check(params["mass"]) if "mass" in params else None
        scenario = vehicle_scenario(read_vessel(Path(source).expanduser(), define), table, mass)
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
    return scenario.with_params({**as_table(scenario.values), "mesh_file": mesh}) if mesh else scenario
