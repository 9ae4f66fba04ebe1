"""Lists the scenes and presets, or one scene's parameters, channels and events."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from kinelab.app.commands import flags
from kinelab.app.commands.options import print_table
from kinelab.app.wording.labels import spoken_unit
from kinelab.physics import SCENE_NAMES
from kinelab.physics.formats.sources import presets
from kinelab.physics.scenes import get_scene, scene_names
from kinelab.physics.spec.params import Choice, Number, Param
from kinelab.physics.spec.scene import Scene


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "scene",
        metavar="SCENE",
        nargs="?",
        help=f"{', '.join(SCENE_NAMES)}, an installed scene or a Python file",
    )
    flags.add_json(parser, "everything")


def execute(arguments: Namespace) -> None:
    if arguments.json:
        everything = {"scenes": [_described(get_scene(name)) for name in SCENE_NAMES]}
        print(json.dumps(_described(get_scene(arguments.scene)) if arguments.scene else everything, indent=1))
    elif arguments.scene:
        _print_scene(get_scene(arguments.scene))
    else:
        for scene in map(get_scene, SCENE_NAMES):
            print(f"{scene.name}: {scene.summary}")
            print_table(_presets(scene).items(), "  ")
        for name in scene_names()[len(SCENE_NAMES) :]:
            print(f"{name}: from an installed package")
        print("\nkinelab params SCENE lists a scene's parameters and channels.")


def _presets(scene: Scene) -> dict[str, str]:
    return {name: preset.description for name, preset in presets().items() if preset.scene == scene.key}


def _described(scene: Scene) -> dict[str, Any]:
    def parameter(param: Param) -> dict[str, Any]:
        facts = {key: getattr(param, key) for key in ("name", "kind", "unit", "help", "live", "group")}
        facts["default"] = scene.params.defaults[param.name]
        if isinstance(param, Number):
            facts |= {"limits": param.limits, "slider": param.slider}
        return facts | ({"options": param.options} if isinstance(param, Choice) else {})

    return {
        "name": scene.name,
        "summary": scene.summary,
        "presets": [{"name": name, "description": text} for name, text in _presets(scene).items()],
        "parameters": [parameter(param) for param in scene.params],
        "channels": [channel._asdict() for channel in scene.channels_for(scene.params.defaults)],
        "events": [event._asdict() for event in scene.events],
        "outcomes": [{"name": o.name, "unit": o.unit, "help": o.help} for o in scene.outcomes],
    }


def _print_scene(scene: Scene) -> None:
    defaults = scene.params.defaults
    sections: dict[str, Any] = {
        "presets": _presets(scene).items(),
        "parameters (* restarts the scene)": [
            (
                p.name + "*" * (not p.live),
                f"{p.text(defaults[p.name])} {spoken_unit(p.unit)}",
                f"{p.help} [{p.allowed()}]",
            )
            for p in scene.params
        ],
        "channels": scene.channels_for(defaults),
        "events": [(f"{event.name} {event.reason}", event.help) for event in scene.events],
        "outcomes of a sweep": [outcome[:3] for outcome in scene.outcomes],
    }
    print(f"{scene.name}: {scene.summary}")
    for title, rows in sections.items():
        if rows:
            print(f"\n{title}")
            print_table(rows, "  ")
