"""The scenes. Each is a module here that defines SCENE, with a view of the same name in the app."""

import importlib

from kinelab.physics.errors import unknown_name
from kinelab.physics.spec.params import plain_name
from kinelab.physics.spec.scene import Scene

SCENE_NAMES = ("splashdown", "missile", "dogfight", "touchdown")


def get_scene(name: str) -> Scene:
    if plain_name(name) not in SCENE_NAMES:
        raise unknown_name("scene", name, SCENE_NAMES)
    scene: Scene = importlib.import_module(f"{__name__}.{plain_name(name)}").SCENE
    return scene
