"""A .msh's groups with their textures, which are looked for where Orbiter and add-ons keep them."""

import contextlib
from functools import partial
from pathlib import Path

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import decode_text, find_file, read_bytes
from kinelab.physics.formats.mesh_readers.materials import (
    BLENDED_CUTOFF,
    LARGEST_TEXTURE,
    Material,
    Part,
    Textures,
)
from kinelab.physics.formats.orbiter.msh import Group, read_msh

_FOLDERS = ("Textures2", "Textures")  # the first holds the sharper versions
_LEVELS = 4  # folders above the mesh's own that may hold those


def msh_parts(data: bytes, path: Path, textures: Textures) -> list[Part]:
    mesh, by_texture = read_msh(decode_text(data, "the mesh")), dict[int, list[Group]]()
    for group in mesh.groups:
        by_texture.setdefault(group.texture if group.texture <= len(mesh.textures) else 0, []).append(group)
    parts = []
    for number, groups in by_texture.items():
        name, pixels = mesh.textures[number - 1] if number else "0", None
        if name != "0":  # which stands for a picture that the vessel's code supplies
            pixels = textures.get(name.casefold(), name, partial(_read, name, path.parent))
        # Orbiter's default material is white, which only a texture makes into a colour.
        tints = [mesh.colour_of(g) if g.material or pixels is None else np.ones(3) for g in groups]
        colours = np.repeat(np.array(tints, np.float32), [len(group.faces) for group in groups], axis=0)
        corners = np.concatenate([group.points[group.faces] for group in groups])
        places = np.concatenate([_places(group)[group.faces] for group in groups])
        material = Material(pixels, cutoff=BLENDED_CUTOFF, two_sided=False)
        parts.append(Part(corners, np.repeat(colours[:, None], 3, axis=1), places, material))
    return parts


def _places(group: Group) -> Array:
    """A vertex may leave its two numbers out."""
    first, places = 6 if group.normals else 3, np.zeros((len(group.lines), 2), np.float32)
    for row, line in zip(places, group.lines, strict=True):
        with contextlib.suppress(ValueError):
            across, down = map(float, line.split()[first : first + 2])
            row[:] = across, down
    return places


def _read(name: str, folder: Path) -> bytes:
    """Names are Windows's: backslashes, in any letter case. No name can lead out of the folders searched."""
    steps = [step for step in name.replace("\\", "/").split("/") if step not in ("", ".")]
    roots = [(above, [kind]) for above in (folder, *folder.parents[:_LEVELS]) for kind in _FOLDERS]
    for tried in (steps, steps[-1:]):
        for start, first in (*roots, (folder, [])):
            if found := find_file(start, [*first, *tried]):
                return read_bytes(found, LARGEST_TEXTURE)
    raise InputError("it is neither beside the mesh nor in a Textures folder beside or above it")
