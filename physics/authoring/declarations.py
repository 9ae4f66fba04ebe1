"""Reads the parameters and outcomes that a user's class declares, and refuses a class that cannot work."""

import ast
import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from kinelab.physics.authoring.bases import Equations, EventField, RigidBody, StateField
from kinelab.physics.authoring.layout import declared
from kinelab.physics.authoring.program import Program
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, SceneError
from kinelab.physics.spec.channels import Channel, Output
from kinelab.physics.spec.outcomes import Outcome, Trace
from kinelab.physics.spec.params import Choice, Number, Param, Params, plain_name

_KEYWORDS = ("time", "trust", "history_cap", "status")  # Simulation's own, and columns of our tables
_ARGUMENTS = {"start": 1, "update": 1, "vehicle": 1, "rates": 2, "forces": 2}
_SUMMARIES: dict[str, tuple[str, Callable[[Array], float]]] = {
    "final": ("At the end", lambda values: values[-1]),
    "least": ("The least", lambda values: values.min()),
    "most": ("The most", lambda values: values.max()),
}


def class_mistake(program: Program, author: type, cause: str, member: str = "") -> SceneError:
    """Blames the line that declares a member, or else the class's first."""
    places = []
    for file, tree in program.trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef) and node.name in (owner.__name__ for owner in author.__mro__):
                lines = [line for line in node.body if member in _names_bound(line)]
                places.append((not lines, node.name != author.__name__, file, (lines or [node])[0].lineno))
    return (
        SceneError(cause, Path(min(places)[2]), min(places)[3])
        if places
        else SceneError(cause, program.entry.path)
    )


def _names_bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef):
        return [statement.name]
    return [n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]


def check_class(program: Program, author: type) -> None:
    base: type = RigidBody if issubclass(author, RigidBody) else Equations
    fields = declared(author, Param | Output | EventField)
    channels: set[str] = set()
    for name, field in fields.items():
        try:
            if name in _KEYWORDS or getattr(base, name, field) is not field:
                raise InputError(f"Kinelab uses the name {name} itself; choose another")
            if isinstance(field, Param):
                _check_param(replace(field, name=name), fields)
            for channel in field.channels(name) if isinstance(field, Output) else ():
                if channel.name in channels:
                    raise InputError(f"there is already a channel named {channel.name}; choose another name")
                channels.add(channel.name)
        except InputError as error:
            raise class_mistake(program, author, str(error), name) from None
    if not declared(author, StateField):
        raise class_mistake(program, author, 'the scene has no state; declare one, as height = state("m")')
    needed = "vehicle" if base is RigidBody else "rates"
    if getattr(author, needed) is getattr(base, needed):
        raise class_mistake(program, author, f"the scene needs a method named {needed}")
    if base is RigidBody and inspect.isfunction(getattr(author, "rates", None)):
        raise class_mistake(program, author, "a RigidBody sets its rates in forces; rename this", "rates")
    for hook, count in _ARGUMENTS.items():
        method = getattr(author, hook, None)
        if hasattr(base, hook) and (not inspect.isfunction(method) or method.__code__.co_argcount != count):
            form = f"def {hook}({', '.join(('self', 'rate')[:count])})"
            raise class_mistake(program, author, f"write this method as {form}", hook)
    if author.__init__ is not object.__init__:  # type: ignore[misc]
        raise class_mistake(program, author, "__init__ is never called; set the state in start", "__init__")


def _check_param(param: Param, fields: dict[str, Any]) -> None:
    if param.name != plain_name(param.name):
        raise InputError(f"a parameter's name is in lower case; write {plain_name(param.name)}")
    if isinstance(param, Choice) and any(option != plain_name(option) for option in param.options):
        raise InputError("options are in lower case, with underscores for spaces")
    param.check(param.default)
    if param.field() is None:
        raise InputError("a class's parameters are numbers, integers, vectors, flags and choices")
    if isinstance(param, Number):
        low, high = param.slider
        if not param.limits[0] <= low < high <= param.limits[1] or (param.log and low <= 0):
            raise InputError("a slider is (low, high), within the limits, and above 0 if it is a log one")
    if param.when and not isinstance(fields.get(param.when[0]), Choice):
        raise InputError("when is the name of a choice, and then the options under which this has an effect")


def params_of(author: type) -> Params[Any]:
    """Those in no group are shown first."""
    params = {
        name: param if param.group else replace(param, group="Parameters", main=not param.hidden)
        for name, param in declared(author, Param).items()
    }
    return Params(type("Settings", (), params))


def outcomes_of(author: type, channels: Sequence[Channel], events: Sequence[str]) -> tuple[Outcome, ...]:
    """Whether each event happened; and the class's own, or failing those each channel's ends and extremes."""

    def summary(kind: str, channel: Channel) -> Outcome:
        def measure(run: Trace) -> float:
            return _SUMMARIES[kind][1](run.history[channel.name])

        return Outcome(
            f"{kind}_{channel.name}", channel.unit, f"{_SUMMARIES[kind][0]} `{channel.name}`", measure
        )

    def happened(event: str) -> Outcome:
        return Outcome(event, "", "1 if that event was logged", lambda run: run.met(event))

    own = [outcome._replace(name=name) for name, outcome in declared(author, Outcome).items()]
    usual = [summary(kind, channel) for channel in channels for kind in _SUMMARIES]
    return (*(own or usual), *map(happened, events))
