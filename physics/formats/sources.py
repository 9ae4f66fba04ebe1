"""Turns what a user names (a scene, a preset or a file) into a scenario."""

import os
from collections.abc import Mapping
from functools import cache
from importlib import resources
from pathlib import Path
from typing import TypeAlias

from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.formats.orbiter.reader import TABLE_SUFFIXES, read_vessel, vehicle_scenario
from kinelab.physics.formats.picture_file import read_picture
from kinelab.physics.formats.scenario_file import parse_scenario, read_scenario
from kinelab.physics.scenario import Scenario
from kinelab.physics.scenes import SCENE_NAMES
from kinelab.physics.spec.params import plain_name

Source: TypeAlias = str | os.PathLike[str] | Scenario


@cache
def presets() -> Mapping[str, Scenario]:
    """The scenarios that come with Kinelab, by name."""
    files = sorted((resources.files("kinelab.assets") / "presets").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml"): parse_scenario(file.read_text(encoding="utf-8"), file.name)
        for file in files
        if file.name.endswith(".toml")
    }


def open_source(source: Source) -> Scenario:
    if isinstance(source, Scenario):
        return source.checked()
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a source is a name, a path or a Scenario, not a {type(source).__name__}")
    if isinstance(source, str):
        name = plain_name(source)
        if name in SCENE_NAMES:
            return Scenario(name)
        if name.isidentifier() and len(name) < 200:
            if name in presets():
                return presets()[name]
            if not Path(source).exists():
                raise unknown_name("scene or preset", source, [*SCENE_NAMES, *presets()])
    path = Path(source).expanduser()
    if path.suffix.lower() in TABLE_SUFFIXES:
        return vehicle_scenario(read_vessel(path))
    if path.suffix.lower() in MESH_SUFFIXES:
        raise InputError(
            f"{path} is a mesh; use it with kinelab hydro, or open it in the window and save a scenario"
        )
    return read_picture(path) if path.suffix.lower() == ".png" else read_scenario(path)
