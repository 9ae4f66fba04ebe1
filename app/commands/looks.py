"""The arguments for how a run looks: users' models, and the camera."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from kinelab.app.commands import options
from kinelab.app.frames.camera import MODE_LABELS, aimed_camera
from kinelab.app.views import view_of
from kinelab.app.views.appearances import with_models
from kinelab.physics import Appearance, InputError, Scenario


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="NAME", help=f"{', '.join(MODE_LABELS)}, as the scene has them")
    parser.add_argument("--zoom", metavar="X", help="2 shows twice as much")
    add_model_arguments(parser)


def add_model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", metavar="FILE", help="a mesh to draw as the vehicle; the physics ignores it"
    )
    parser.add_argument("--model-scale", metavar="M", help="metres in a unit of it (fitted to the vehicle)")
    parser.add_argument(
        "--model-forward",
        metavar="AXIS",
        type=_signed,
        help="its forward, such as x or -y (by its format)",
    )
    parser.add_argument("--model-up", metavar="AXIS", type=_signed, help="its up (by its format)")
    parser.add_argument("--model-offset", metavar="X,Y,Z", help="moves it forward, left and up, in metres")
    parser.add_argument("--target-model", metavar="FILE", help="a mesh to draw as the target, fitted to it")


def _signed(axis: str) -> str:
    """A parameter spells -y as minus_y, and so may a flag."""
    return axis.lower().replace("minus_", "-")


def any_given(arguments: Namespace) -> bool:
    return any_model(arguments) or any((arguments.camera, arguments.zoom))


def any_model(arguments: Namespace) -> bool:
    return any(_adjustments(arguments)) or any((arguments.model, arguments.target_model))


def applied(scenario: Scenario, arguments: Namespace, *outputs: Path | None) -> Scenario:
    scenario = with_their_models(scenario, arguments, *outputs)
    if arguments.camera is None and arguments.zoom is None:
        return scenario
    view = view_of(scenario.definition)
    camera = aimed_camera(view, scenario.view, options.warn, arguments.camera, zoom=arguments.zoom)
    return replace(scenario, view=camera.saved())


def with_their_models(scenario: Scenario, arguments: Namespace, *outputs: Path | None) -> Scenario:
    """With its models read, so that an output which would replace one, or a texture, is refused."""
    vehicle = scenario.appearance.get("vehicle") if arguments.model is None else Appearance(arguments.model)
    if adjustments := _adjustments(arguments):
        if vehicle is None:
            raise InputError(f"--model-{min(adjustments)} has no model to act on; add --model FILE")
        vehicle = replace(vehicle, **adjustments)
    chosen = vehicle if arguments.model is not None or adjustments else None
    with options.reading_for(*outputs):
        scenario, notes = with_models(scenario, chosen, arguments.target_model)
        if any(outputs):  # a mesh that is a parameter has textures too
            view_of(scenario.definition).prepare(scenario.values)
    for note in notes:
        options.warn(note)
    return replace(scenario, notes=(*scenario.notes, *notes))


def _adjustments(arguments: Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, f"model_{name}") for name in ("scale", "forward", "up", "offset")}
    return {name: value for name, value in given.items() if value is not None}
