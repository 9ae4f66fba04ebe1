"""Records: named fields that a kernel reads and writes in place, declared as a class of annotations.

The class is only the declaration, which lets mypy check each use. What `new_record` gives is an element of
a numpy structured array. Records are flat, because numba cannot nest them.
"""

from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar, cast, get_args, get_type_hints

import numpy as np

from kinelab.physics.core.compiler import Array

Triple: TypeAlias = Annotated[Array, "f8", 3]
Matrix: TypeAlias = Annotated[Array, "f8", 9]  # row by row
Kind = TypeVar("Kind", bound="Record")
State = TypeVar("State")

_SCALARS = {float: "f8", int: "i8", bool: "?"}


class Record:
    """Each field is a float, an int, a bool, a Triple, a Matrix or `Annotated[Array, "f8", length]`."""


def record_type(fields: list[tuple[Any, ...]]) -> np.dtype[Any]:
    """A type whose fields read as attributes in Python, as they do in a kernel."""
    for name, *_ in fields:
        if hasattr(np.record, name):
            raise TypeError(f"a field cannot be named {name!r}, which numpy uses; choose another name")
    return np.dtype((np.record, np.dtype(fields, align=True)))


@cache
def _type_of(kind: Any) -> np.dtype[Any]:
    fields: list[tuple[Any, ...]] = []
    for name, hint in get_type_hints(kind, include_extras=True).items():
        fields.append((name, _SCALARS[hint]) if hint in _SCALARS else (name, *get_args(hint)[1:]))
    return record_type(fields)


def new_records(kind: type[Record], count: int) -> Array:
    return np.zeros(count, _type_of(cast(Any, kind)))


def new_record(kind: type[Kind]) -> Kind:
    """One with every field at zero."""
    return cast(Kind, new_records(kind, 1)[0])


def copied(state: State) -> State:
    """A record, an array, or a named tuple of those, in memory of its own."""
    parts: Any = state
    if isinstance(state, tuple):
        return cast(State, parts._make(map(copied, state)))
    # As bytes, because numpy copies records field by field.
    copy = np.ndarray(parts.shape, parts.dtype, bytearray(parts.tobytes()))
    return cast(State, copy if isinstance(state, np.ndarray) else copy[()])
