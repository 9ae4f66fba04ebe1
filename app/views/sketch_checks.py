"""Reads the places, sizes and colours that a user's view gives."""

import contextlib
import re
from collections.abc import Sequence
from typing import TypeAlias, TypeGuard

import numpy as np

from kinelab.app.views import shapes
from kinelab.app.views.shapes import Colour, colour
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, unknown_name

Paint: TypeAlias = str | Sequence[float]
_FURTHEST = 1e15  # m
_NAMED = {
    "orange": shapes.ORANGE,
    "sky": shapes.SKY,
    "green": shapes.GREEN,
    "yellow": shapes.YELLOW,
    "blue": shapes.BLUE,
    "red": colour("#d63a26"),
    "purple": shapes.PURPLE,
    "gold": colour("#d9a436"),
    "brown": colour("#8a5a33"),
    "white": shapes.WHITE,
    "silver": colour("#c9ced6"),
    "grey": colour("#5c636e"),
    "gray": colour("#5c636e"),
    "black": shapes.BLACK,
}


def _is_plain(given: object) -> TypeGuard[float]:
    """The usual case, which is spared numpy's slower checks: a view has hundreds in each frame."""
    return isinstance(given, float | int) and abs(given) < _FURTHEST


def _numbers(given: object) -> Array:
    """Empty unless they are all real numbers, and within reach."""
    with contextlib.suppress(TypeError, ValueError):
        numbers = np.array(given)
        if numbers.dtype.kind in "fiub" and np.abs(numbers.astype(float)).max() < _FURTHEST:
            return numbers.astype(float)
    return np.empty(0)


def _refusal(name: str, needs: str, given: object) -> InputError:
    shown = re.sub(r"np\.float64\((.*?)\)", r"\1", repr(given))
    return InputError(f"{name} must be {needs}, not {shown:.60}")


def place_from(name: str, given: object) -> Array:
    parts = given.tolist() if isinstance(given, np.ndarray) else given
    if isinstance(parts, tuple | list) and len(parts) == 3 and all(map(_is_plain, parts)):
        return np.array(parts, float)
    if (place := _numbers(given)).shape != (3,):
        raise _refusal(name, "three finite numbers (x, y, z)", given)
    return place


def places_from(name: str, given: object) -> Array:
    if (places := _numbers(given)).shape[1:] != (3,) or len(places) < 2:
        raise _refusal(name, "a list of two places or more, each three finite numbers", given)
    return places


def size_from(name: str, given: object) -> float:
    if _is_plain(given) and given >= 0:
        return float(given)
    if (size := _numbers(given)).shape != () or size < 0:
        raise _refusal(name, "one number, 0 or more", given)
    return float(size)


def turn_from(given: object) -> Array:
    if given is None:
        return np.eye(3)
    turn = _numbers(given)
    if turn.shape != (3, 3) or np.abs(turn @ turn.T - np.eye(3)).max() > 0.1:
        raise _refusal("rotation", "one from attitude(roll, pitch, yaw)", given)
    return turn


def colour_from(given: object) -> Colour:
    if isinstance(given, str):
        if re.fullmatch("#[0-9a-fA-F]{6}", given):
            return colour(given)
        if given.lower() not in _NAMED:
            raise unknown_name("colour", given, _NAMED)
        return _NAMED[given.lower()]
    parts = _numbers(given)
    if parts.shape not in ((3,), (4,)) or parts.min() < 0 or parts.max() > 1:
        raise _refusal("a colour", 'a name, "#rrggbb", or three or four numbers from 0 to 1', given)
    red, green, blue, alpha = [*parts.tolist(), 1.0][:4]
    return red, green, blue, alpha
