"""Turns what a user names (a scene, a preset or a file) into a scenario."""

import os
from collections.abc import Mapping
from functools import cache
from importlib import resources
from pathlib import Path
from typing import TypeAlias

from kinelab.physics.errors import InputError, UntrustedScene, unknown_name
from kinelab.physics.formats.meshes import MESH_SUFFIXES, refuse_cad
from kinelab.physics.formats.picture_file import read_picture
from kinelab.physics.formats.report_file import REPORT_SUFFIXES, read_report
from kinelab.physics.formats.scenario_file import Trust, parse_scenario, read_scenario
from kinelab.physics.formats.vehicle_formats import is_vehicle_file, read_vehicle_file
from kinelab.physics.scenario import Scenario
from kinelab.physics.scenes import SCENE_NAMES, get_scene, is_scene_file, scene_names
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


def open_source(source: Source, trust: Trust = False) -> Scenario:
    """Naming a scene's file runs it. A scenario or a screenshot that names one needs `trust`."""
    if not isinstance(trust, bool | set | frozenset | list | tuple):
        raise InputError(f"trust must be True or False, not {trust!r}")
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
            if name in scene_names():
                return _default_run(name)
            if not Path(source).exists():
                raise unknown_name("scene or preset", source, [*scene_names(), *presets()])
    path = Path(source).expanduser()
    if is_scene_file(path):
        return _default_run(str(path))
    if is_vehicle_file(path):
        return read_vehicle_file(path).scenario
    refuse_cad(path)
    if path.suffix.lower() in MESH_SUFFIXES:
        raise InputError(
            f"{path} is a mesh; use it with kinelab hydro, or open it in the window and save a scenario"
        )
    if path.suffix.lower() in REPORT_SUFFIXES:
        return read_report(path, trust)
    return read_picture(path, trust) if path.suffix.lower() == ".png" else read_scenario(path, trust)


def open_built_in(source: Source, wanted: str) -> Scenario:
    """For an analysis that knows one built-in scene, and so never has reason to run a user's."""
    remedy = f"open it in the window instead, since this analysis needs the {wanted} scene"
    try:
        if not isinstance(source, Scenario) and is_scene_file(source):
            raise InputError(f"{source} is a scene of its own, and this analysis needs the {wanted} scene")
        return open_source(source)
    except UntrustedScene as error:
        raise UntrustedScene(error.source, error.path, remedy) from None


def _default_run(name: str) -> Scenario:
    scene = get_scene(name)
    return Scenario(scene.key, notes=scene.notes, version=scene.origin)
