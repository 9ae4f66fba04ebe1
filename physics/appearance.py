"""What a vehicle looks like, apart from what floats or collides. No kernel sees it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.spec.params import number_within

ROLES = ("vehicle", "target")
AXES = ("x", "-x", "y", "-y", "z", "-z")
SCALES, OFFSETS = (1e-9, 1e9), (-1e6, 1e6)


@dataclass(frozen=True)
class Appearance:
    """A mesh file that is drawn in place of a scene's own model.

    With no `scale`, it is sized and centred to match that model. With one, which is the metres in a unit of
    the file, its origin is the vehicle's. `offset` then moves it, in metres forward, left and up. `forward`
    and `up` name the file's axes, as "x" or "-z"; left out, they go by its format.
    """

    file: Path
    scale: float | None = None
    forward: str = ""
    up: str = ""
    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {
            "file": _path(self.file),
            "scale": None if self.scale is None else number_within("a model's scale", self.scale, SCALES),
            "forward": _axis("forward", self.forward),
            "up": _axis("up", self.up),
            "offset": _offset(self.offset),
        }
        vars(self).update(checked)
        if self.up and self.up[-1] == self.forward[-1:]:
            raise InputError(f"a model's forward and up are both along {self.up[-1]}; give two axes")

    def __getstate__(self) -> dict[str, Any]:
        """The path travels as text, because a worker on Linux cannot make a WindowsPath."""
        return {**vars(self), "file": self.file.as_posix()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, file=Path(state["file"]))


def checked_appearances(given: object) -> dict[str, Appearance]:
    """By role. A bare path stands for an appearance with all else left out."""
    if not isinstance(given, Mapping):
        raise InputError('write a scenario\'s appearance as {"vehicle": Appearance("car.glb")}')
    if unknown := [role for role in given if role not in ROLES]:
        raise unknown_name("appearance", str(unknown[0]), ROLES)
    return {role: look if isinstance(look, Appearance) else Appearance(look) for role, look in given.items()}


def _path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or not str(given).strip() or "\0" in str(given):
        raise InputError('a model must be the path of a mesh file, as "car.glb"')
    return Path(os.path.abspath(os.path.expanduser(given)))  # noqa: PTH100, PTH111 (these never raise)


def _axis(name: str, given: object) -> str:
    axis = str(given).strip().lower().replace("−", "-").removeprefix("+")
    if axis and axis not in AXES:
        raise InputError(f"a model's {name} cannot be {given!r:.20}; choose from {', '.join(AXES)}")
    return axis


def _offset(given: Any) -> tuple[float, ...]:
    parts = given.split(",") if isinstance(given, str) else given
    if isinstance(parts, Mapping) or not hasattr(parts, "__len__") or len(parts) != 3:
        raise InputError("a model's offset must be three numbers: metres forward, left and up")
    return tuple(number_within("a model's offset", part, OFFSETS, "m") for part in parts)
