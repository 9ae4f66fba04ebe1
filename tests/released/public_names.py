"""Every name that a user's program or file may rely on. Run it to list those of this version."""

import argparse
import dataclasses
import importlib
import inspect

import kinelab.app
import kinelab.app.kit
import kinelab.physics
import kinelab.physics.kit
from kinelab.app.cli import COMMANDS
from kinelab.app.session.settings import Settings
from kinelab.physics.analysis.criteria import Criterion
from kinelab.physics.analysis.flotation import Balance, Equilibrium, Flooding, Stability
from kinelab.physics.analysis.gear import GearReport
from kinelab.physics.analysis.landing import Hardest, Landing, Leg
from kinelab.physics.analysis.response.steady import SteadyRun
from kinelab.physics.analysis.rests import Rest
from kinelab.physics.analysis.tuning import Tuning
from kinelab.physics.core.statics import Mode
from kinelab.physics.formats.sources import presets
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.points import Point
from kinelab.physics.spec.scene import Readout

SIMULATION = (
    "__init__ advance step set seek restart copy save time tick params channels readouts history events"
)
SIMULATION += " outcomes scenario"


def function_names(name, function):
    yield f"python {name}"
    if inspect.isfunction(function):
        for place, argument in enumerate(inspect.signature(function).parameters.values()):
            how = "keyword" if argument.kind in (argument.KEYWORD_ONLY, argument.VAR_KEYWORD) else place
            yield f"python {name} argument {argument.name} {how}"


def public_names():
    api = kinelab.physics
    for name in api.__all__:
        yield from function_names(name, getattr(api, name))
    for name in kinelab.app.__all__:
        yield from function_names(f"app.{name}", getattr(kinelab.app, name))
    for prefix, kit in (("app.kit", kinelab.app.kit), ("kit", kinelab.physics.kit)):
        for name in kit.__all__:
            yield from function_names(f"{prefix}.{name}", getattr(kit, name))
    for owner, names in ((api.Simulation, SIMULATION), (api.Scenario, "values with_params")):
        for name in names.split():
            yield from function_names(f"{owner.__name__}.{name}", getattr(owner, name))
    records = (api.Scenario, api.Edit, api.Event, Stability, Balance, Equilibrium, GearReport, Mode, Point)
    records += (Rest, Criterion, Flooding, api.Response, SteadyRun)
    for record in (*records, Readout, Settings, Landing, Leg, Hardest, Tuning):
        fields = getattr(record, "_fields", None) or [field.name for field in dataclasses.fields(record)]
        yield from (f"field {record.__name__}.{field}" for field in fields)
    for command in ("window", *COMMANDS):
        parser = argparse.ArgumentParser()
        importlib.import_module(f"kinelab.app.commands.{command}").add_arguments(parser)
        for action in parser._actions:
            yield from (f"command {command} {flag}" for flag in action.option_strings or [action.metavar])
    yield from (f"preset {name}" for name in presets())
    for scene in map(get_scene, api.SCENE_NAMES):
        for param in scene.params:
            yield f"{scene.name} parameter {param.name} {param.kind} {param.unit}".strip()
            yield from (f"{scene.name} option {param.name} {word}" for word in getattr(param, "options", ()))
        for channel in scene.channels_for(scene.params.defaults):
            yield f"{scene.name} channel {channel.name} {channel.unit}".strip()
        yield from (f"{scene.name} event {event.name} {event.reason}".strip() for event in scene.events)
        yield from (
            f"{scene.name} outcome {outcome.name} {outcome.unit}".strip() for outcome in scene.outcomes
        )


if __name__ == "__main__":
    print("\n".join(public_names()))
