"""Declares parameters as a class's attributes: `length = number(1, "Pivot to bob.", unit="m")`.

Each function gives a declaration, but is typed as the value that code will find under that name.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, TypeVar, cast

from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.params import Choice, Flag, Integer, Number, Range, Shortcut, Values, Vector

Option = TypeVar("Option", str, IntEnum)

_WIDEST = (-1e15, 1e15)


def _ranged(default: Any, slider: Range | None, limits: Range) -> dict[str, Any]:
    """Unless it is given, a slider runs from 0 to twice the default."""
    if slider is None:
        parts = default if isinstance(default, tuple | list) else [default]
        low, high = 2 * min(0, *parts), 2 * max(0, *parts)
        low, high = (low, high) if low < high else (-1, 1)
        slider = (max(low, limits[0]), min(high, limits[1]))
    return {"slider": slider, "limits": limits}


def number(
    default: float, help: str = "", *, slider: Range | None = None, limits: Range = _WIDEST, **options: Any
) -> float:
    return cast(float, Number("", default, help, **_ranged(default, slider, limits), **options))


def integer(
    default: int, help: str = "", *, slider: Range | None = None, limits: Range = _WIDEST, **options: Any
) -> int:
    return cast(int, Integer("", default, help, **_ranged(default, slider, limits), **options))


def vector(
    default: tuple[float, float, float],
    help: str = "",
    *,
    slider: Range | None = None,
    limits: Range = _WIDEST,
    **options: Any,
) -> Array:
    return cast(Array, Vector("", default, help, **_ranged(default, slider, limits), **options))


def flag(default: bool, help: str = "", **options: Any) -> bool:
    return cast(bool, Flag("", default, help, **options))


def choice(default: Option, help: str = "", **options: Any) -> Option:
    """One of the words in `options=(...)`; or, quicker to compare in a kernel, a member of an IntEnum."""
    if isinstance(default, IntEnum):
        numbers = {member.name.lower(): member.value for member in type(default)}
        options |= {"options": tuple(numbers), "numbers": tuple(numbers.values())}
        return cast(Option, Choice("", default.name.lower(), help, **options))
    return cast(Option, Choice("", default, help, **options))


def shortcut(help: str, sets: Mapping[str, Values], **options: Any) -> str:
    """A choice between "none" and named sets of other parameters' values."""
    return cast(str, Shortcut("", "none", help, options=("none", *sets), sets=sets, **options))
