"""What programs rely on beyond names: defaults, History's methods and JSON keys. Run it to list them."""

import contextlib
import inspect
import io
import json

from public_names import function_names

import kinelab.app
import kinelab.physics as api
from kinelab.app.cli import main
from kinelab.physics.rounding import significant
from kinelab.physics.scenes import get_scene

HISTORY = "until table recent outline keys values items get __getitem__ __iter__ __len__ __contains__"
SIMULATION = "recording recorded_events history_bytes"
JSON_COMMANDS = (
    "run dogfight_breakaway",
    "gear touchdown",
    "land touchdown --hardest",
    "hydro --cg 0,0,0.2",
    "solve touchdown --vary damping_scale=0.1:5 --want bounce=0.05 --duration 2",
    "sweep missile --vary hit_radius=normal(3,4) --vary thrust=0.3:1 --random 30",
    "response touchdown --speeds 4,8 --runs",
    "params",
    "params missile",
)
KEYED_BY_NAME = ("final", "outcomes")  # their keys are channels and outcomes, which are pinned by name


def argument_defaults(name, function):
    for argument in inspect.signature(function).parameters.values():
        if argument.default is not argument.empty:
            yield f"python {name} default {argument.name} {argument.default!r}"


def json_keys(value, path):
    """Every key's path, with the kind of value that it holds."""
    if isinstance(value, dict) and not path.endswith(KEYED_BY_NAME):
        for key, item in value.items():
            yield from json_keys(item, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path} list"
        for item in value:
            yield from json_keys(item, f"{path}[]")
    else:
        yield f"{path} {'number' if type(value) in (int, float) else type(value).__name__}"


def public_details():
    for name in kinelab.app.__all__:
        yield from argument_defaults(f"app.{name}", getattr(kinelab.app, name))
    for owner, names in ((api.History, HISTORY), (api.Simulation, SIMULATION)):
        for name in names.split():
            yield from function_names(f"{owner.__name__}.{name}", getattr(owner, name))
    history = api.Simulation("missile").history
    yield from (f"field History.{name}" for name in ("columns", "ticks") if hasattr(history, name))
    functions = {name: getattr(api, name) for name in api.__all__}
    functions |= {f"Simulation.{name}": getattr(api.Simulation, name) for name in ("__init__", "step")}
    functions["History.table"] = api.History.table
    for name, function in functions.items():
        if inspect.isfunction(function):
            yield from argument_defaults(name, function)
    for scene in map(get_scene, api.SCENE_NAMES):
        for param in scene.params:
            default = scene.params.defaults[param.name]
            shown = significant(default, 12) if isinstance(default, float) else default
            yield f"{scene.name} default {param.name} {shown!r} {'live' if param.live else 'start'}"
    for command in JSON_COMMANDS:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            assert main([*command.split(), "--json"]) == 0
        yield from sorted(set(json_keys(json.loads(printed.getvalue()), f"json {command}: ")))


if __name__ == "__main__":
    print("\n".join(public_details()))
