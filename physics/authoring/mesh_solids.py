"""From a mesh file to a closed solid in metres, with x forward and z up."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.mesh_repair import Mended, mend
from kinelab.physics.core.stance import STANCES
from kinelab.physics.errors import InputError
from kinelab.physics.surfaces.topology import size_of, volumes

_SIZE_LIMITS = (1e-4, 1e5)  # m
_LONGEST_SHIP = 500.0  # m
_SMALLEST_MODEL = 0.05  # m
_UNIT_NAMES = {1e-6: "microns", 1e-3: "millimetres", 0.01: "centimetres", 0.0254: "inches", 0.3048: "feet"}


class MeshSolid(NamedTuple):
    surface: Array  # triangles
    hollows: Array
    notes: tuple[str, ...]


def forward_axis(file: Any, up: str, forward: str) -> str:
    """What `auto` stands for. glTF says z, but many hulls are drawn along x all the same."""
    if forward != "auto":
        return forward
    if file.y_up and up == "y":
        width, _, length = np.ptp(file.vertices, axis=0)
        return "x" if width > 2 * length else "z"
    return "minus_z" if up == "x" else "x"


def file_axes(file: Any, up: str, forward: str) -> Array:
    """Rows: our x, y and z in the file's axes."""
    forward = forward_axis(file, up, forward)
    if forward.endswith(up):
        raise InputError(f"{up} cannot point both up and forward; choose another axis for one of them")
    ahead, above = STANCES[forward][2], STANCES[up][2]
    return np.array([ahead, np.cross(above, ahead) + 0.0, above])


def unit_hint(file: Any, scale: float) -> str:
    """A sentence, if the mesh's size suggests other units."""
    size = size_of(file.vertices) * scale
    if scale == 1 and size > _LONGEST_SHIP:
        return f"At {size:,.0f} m it is longer than any ship. If it is in millimetres, use --scale 0.001."
    if scale == file.unit < 1 and size < _SMALLEST_MODEL:
        return f"The file says {_UNIT_NAMES[scale]}, so it is {size:.3g} m long. For metres, use --scale 1."
    return ""


def wetted_note(file: Any, volume: float) -> str:
    if top := file.vertices[:, 2].max():
        return (
            f"Panel files mostly hold only the wetted part. If this one's top, z = {top:.4g}, is the "
            f"waterline, it displaces {volume:.6g} m³, and its stability is unknown wherever that goes under."
        )
    return (
        f"The file holds only the wetted part, which displaces {volume:.6g} m³, and a flat lid closes it at "
        "the waterline. The hull above is unknown, and so is its stability wherever that lid goes under."
    )


@lru_cache(maxsize=2)
def mended(file: Any, repair: str, mirror: bool = False, across: int = 1) -> Mended:
    try:
        return mend(file.vertices, file.faces, repair, mirror=mirror, across=across, wetted=file.wetted)
    except InputError as error:
        lost = "".join(f". {note.rstrip('.')}" for note in file.notes if "lost precision" in note)
        error.args = (f"{file.path}: {error}{lost}",)
        raise


def mesh_solid(file: Any, scale: float, up: str, forward: str, repair: str, mirror: bool) -> MeshSolid:
    axes, hint = file_axes(file, up, forward), unit_hint(file, scale)
    surface = mended(file, repair, mirror, int(np.abs(axes[1]).argmax()))
    vertices = surface.vertices @ (scale * axes.T)
    if not _SIZE_LIMITS[0] <= (size := size_of(vertices)) <= _SIZE_LIMITS[1]:
        remedy = hint[:-1] or f"Scale it to between {_SIZE_LIMITS[0]:g} and {_SIZE_LIMITS[1]:g} m"
        raise InputError(f"{file.path}: the hull would be {size:.3g} m long. {remedy}")
    notes = [*file.notes, *surface.notes]
    if file.y_up and (up, forward) == ("y", "auto"):
        notes.append(
            "As glTF says, y is up and z is forward."
            if axes[0, 2]
            else "glTF has z forward, but this hull is over twice as long along x, so x is taken as forward."
        )
    if hint or scale == file.unit != 1:
        notes.append(hint or f"The file is in {_UNIT_NAMES[scale]}.")
    if file.wetted:
        notes.append(wetted_note(file, volumes(vertices, surface.faces).sum()))
    return MeshSolid(vertices[surface.faces], vertices[surface.hollows], tuple(notes))
