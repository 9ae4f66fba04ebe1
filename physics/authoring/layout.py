"""Where each declaration of a user's class lies in memory, and the `self` that plain Python gets."""

import math
from typing import Any, cast

import numpy as np

from kinelab.physics.authoring.bases import EventField, RigidBody, StateField
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.spec.channels import CELLS, Channels, Output
from kinelab.physics.spec.params import Params, Values

_BODY_STATES = ("position", "velocity", "omega", "rotation")


def declared(author: type, kind: Any) -> dict[str, Any]:
    """A base class's first, and each in its class's order."""
    names = dict.fromkeys(name for owner in reversed(author.__mro__) for name in vars(owner))
    return {name: getattr(author, name) for name in names if isinstance(getattr(author, name, None), kind)}


def _shape(output: Output) -> tuple[int, ...]:
    return (3, 3) if output.parts == CELLS else (len(output.parts),) if output.parts else ()


class Layout:
    """`self` is time, the states, the channels and the events, all as floats, and then the parameters."""

    def __init__(self, author: type, params: Params[Any]) -> None:
        self.params, self.is_body = params, issubclass(author, RigidBody)
        outputs = declared(author, Output)
        self.states = {name: field for name, field in outputs.items() if isinstance(field, StateField)}
        self.results = {name: field for name, field in outputs.items() if name not in self.states}
        self.events: dict[str, EventField] = declared(author, EventField)
        self.channels = Channels(type("Row", (), self.states | self.results))
        self.shapes = {name: _shape(field) for name, field in (self.states | self.results).items()}
        floats = {"time": (), **self.shapes, **dict.fromkeys(self.events, ())}
        fields = [(name, "f8", shape) for name, shape in floats.items()]
        self.self_type = np.dtype([*fields, *params.fields.values()], align=True)
        self.rate_type = np.dtype([(name, "f8", self.shapes[name]) for name in self.states])
        # A body's own rates are the kit's to set.
        self.rated = [name for name in self.states if not (self.is_body and name in _BODY_STATES)]
        self.state_count = self.rate_type.itemsize // 8
        self._self_class = _view_class(author, self.self_type, list(floats), "self")
        self._rate_class = _view_class(object, self.rate_type, self.rated, "rate")

    def new_values(self, values: Values) -> Array:
        memory = np.zeros(math.ceil(self.self_type.itemsize / 8))
        self.write_params(memory, values)
        return memory

    def write_params(self, memory: Array, values: Values) -> None:
        record = np.ndarray((), self.self_type, memory)
        for name, value in self.params.in_code(values).items():
            record[name] = value

    def self_on(self, memory: Array) -> Any:
        return self._self_class(memory)

    def rate_on(self, memory: Array) -> Any:
        return self._rate_class(memory)


def _view_class(base: type, kind: np.dtype[Any], writable: list[str], called: str) -> type:
    """A subclass whose attributes are the fields of a record that lies in an array of floats."""
    members = {name: _attribute(name, kind, name in writable) for name in kind.names or ()}

    def __init__(self: Any, memory: Array) -> None:
        vars(self).update(_floats=memory, _record=np.ndarray((), kind, memory))

    def __setattr__(self: Any, name: str, value: Any) -> None:
        if name not in writable:
            raise refusal_to_set(called, name, list(members), writable)
        members[name].fset(self, value)

    return type(
        base.__name__ if called == "self" else "Rate",
        (base,),
        {**members, "__init__": __init__, "__setattr__": __setattr__},
    )


def refusal_to_set(called: str, name: str, fields: list[str], writable: list[str]) -> InputError:
    if name in fields:
        return InputError(f"{called}.{name} cannot be set; it is a parameter, or Kinelab works it out")
    error = unknown_name("state" if called == "rate" else "state or channel", name, writable)
    return InputError(
        f"{error}" + " Whatever a scene keeps must be declared in its class." * (called == "self")
    )


def _attribute(name: str, kind: np.dtype[Any], writable: bool) -> Any:
    field, offset = cast(Any, kind.fields)[name][:2]
    place = offset // 8

    def get_array(self: Any) -> Array:
        array: Array = self._record[name]
        return array if writable else array.copy()

    def set_array(self: Any, value: Any) -> None:
        if np.shape(value) != field.shape:
            raise InputError(f"{name} needs {' × '.join(map(str, field.shape))} numbers, not {value!r:.60}")
        self._record[name] = value

    def set_float(self: Any, value: Any) -> None:
        if value is None or isinstance(value, str | complex) or np.ndim(value):
            raise InputError(f"{name} needs one real number, not {value!r:.60}")
        self._floats[place] = value

    if field.shape:
        return property(get_array, set_array)
    if field == np.float64:
        return property(lambda self: self._floats.item(place), set_float)
    return property(lambda self: self._record[name].item())
