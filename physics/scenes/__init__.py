"""Finds a scene by its name: a built-in one, an installed package's, or a user's file.

Each built-in scene is a module here that defines SCENE, with a view of the same name in the app.
"""

import importlib
import importlib.util
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.spec.params import plain_name
from kinelab.physics.spec.scene import Scene

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from kinelab.physics.authoring.program import Entry

SCENE_NAMES = ("splashdown", "missile", "dogfight", "touchdown")
ENTRY_POINT_GROUP = "kinelab.scenes"


def is_scene_file(name: object) -> bool:
    return str(name).strip().lower().endswith(".py")


def scene_names() -> tuple[str, ...]:
    """The built-in ones, and then the installed ones, whose code is not run until they are asked for."""
    return (*SCENE_NAMES, *_installed())


def get_scene(name: str) -> Scene:
    """A user's scene is loaded again if its files have changed, which runs its code and takes a while."""
    plain = plain_name(name)
    if plain in SCENE_NAMES:
        scene: Scene = importlib.import_module(f"{__name__}.{plain}").SCENE
        return scene
    if not is_scene_file(name) and plain not in _installed():
        raise unknown_name("scene", str(name), scene_names())
    from kinelab.physics.authoring.scene_files import file_entry, load

    return load(file_entry(name) if is_scene_file(name) else _entry_of(plain)).scene


@cache
def _installed() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    found = {plain_name(point.name): point for point in entry_points(group=ENTRY_POINT_GROUP)}
    return {name: found[name] for name in sorted(found) if name not in SCENE_NAMES and name.isidentifier()}


def _entry_of(name: str) -> "Entry":
    """Finds the module's file without running its package, which is loaded as a user's file is."""
    from kinelab.physics.authoring.program import Entry

    point = _installed()[name]
    top, *inner = point.module.split(".")
    spec = importlib.util.find_spec(top)
    roots = [Path(place) for place in spec.submodule_search_locations or ()] if spec else []
    if spec and spec.origin and not roots:
        roots = [Path(spec.origin).with_suffix("")]
    for root in roots:
        stem = "/".join([root.name, *inner])
        for file in (f"{stem}/__init__.py", f"{stem}.py"):
            if (root.parent / file).is_file():
                return Entry(name, str(root.parent), file, top, point.attr or "")
    raise InputError(f"the installed scene {name} names {point.module}, which has no .py file; reinstall it")
