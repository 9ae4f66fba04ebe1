"""Orbiter's .msh meshes, as leniently as Orbiter's own files need."""

import re
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError

_HIDDEN = 2
_DEFAULT_COLOUR = (0.85, 0.85, 0.85)


class Group(NamedTuple):
    points: Array  # in our frame
    faces: Array
    material: int  # both count from 1, and 0 is none
    texture: int
    lines: list[str]  # of its vertices,
    normals: bool  # which may have a normal before their place in the texture


class Msh(NamedTuple):
    groups: list[Group]  # the visible ones
    colours: Array  # the default, and then each material's
    textures: list[str]
    notes: list[str]

    def colour_of(self, group: Group) -> Array:
        return np.asarray(self.colours[group.material if group.material < len(self.colours) else 0])


class _Lines:
    def __init__(self, text: str) -> None:
        self._lines = [line.partition(";")[0].strip() for line in text.split("\n")]
        self.number = 0  # of the line last taken, from 1

    @property
    def left(self) -> int:
        return len(self._lines) - self.number

    def take(self) -> str | None:
        while self.left:
            self.number += 1
            if self._lines[self.number - 1]:
                return self._lines[self.number - 1]
        return None

    def since(self, number: int) -> list[str]:
        return list(filter(None, self._lines[number : self.number]))

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")

    def triples(self, count: int, kind: type, what: str) -> Array:
        """The first three numbers of each of the next lines."""
        rows = []
        for _ in range(count):
            words = (self.take() or "").split(None, 3)
            try:
                rows.append((kind(words[0]), kind(words[1]), kind(words[2])))
            except (ValueError, IndexError):
                cause = (
                    f"{what} should be three numbers" if words else f"the file ends where {what} should be"
                )
                raise self.error(f"{cause}; check the counts after GEOM, or export it again") from None
        return np.array(rows, object if kind is int else float).reshape(-1, 3)


def parse_msh(text: str) -> tuple[Array, Array, Array, list[str]]:
    """Vertices in our frame, faces, a colour a face, and notes."""
    mesh = read_msh(text)
    groups = mesh.groups
    offsets = np.cumsum([0, *(len(group.points) for group in groups)])
    faces = np.concatenate([offset + group.faces for offset, group in zip(offsets, groups, strict=False)])
    tints = np.repeat([mesh.colour_of(group) for group in groups], [len(g.faces) for g in groups], axis=0)
    return np.concatenate([group.points for group in groups]), faces, tints, mesh.notes


def read_msh(text: str) -> Msh:
    lines = _Lines(text)
    if (lines.take() or "").upper() != "MSHX1":
        raise lines.error("an Orbiter mesh begins with MSHX1; this is some other kind of file")
    shown, colours, declared, groups = [], [_DEFAULT_COLOUR], 0, 0
    material, texture = 0, 0  # a group that names none has those of the group before
    flip, hidden, normals = False, False, True
    while (line := lines.take()) is not None:
        keyword, rest = re.findall(r"(?s)([A-Za-z]*)\s*(.*)", line)[0]
        keyword = keyword.upper()
        if keyword == "MATERIALS":
            colours += _materials(lines)
            break
        if keyword == "TEXTURES":
            break
        if keyword == "TEXTURE" and (number := re.match(r"[0-9]{1,9}", rest)):
            texture = int(number[0])
        elif keyword == "NONORMAL":
            normals = False
        elif keyword == "GROUPS":
            (declared,) = _whole_numbers(lines, rest, 1)
        elif keyword == "MATERIAL":
            (material,) = _whole_numbers(lines, rest, 1)
        elif keyword == "FLAG":
            hidden = bool(_whole_numbers(lines, rest, 1, 16)[0] & _HIDDEN)
        elif keyword == "FLIP":
            flip = True
        elif keyword == "GEOM":
            first = lines.number
            points, triangles = _geometry(lines, *_whole_numbers(lines, rest, 2))
            if not hidden:
                # The change of hand turns Orbiter's clockwise fronts into faces that point inward.
                faces, ours = triangles if flip else triangles[:, ::-1], points[:, (2, 0, 1)] * (1, -1, 1)
                shown.append(
                    Group(ours, faces, material, texture, lines.since(first)[: len(points)], normals)
                )
            flip, hidden, normals, groups = False, False, True, groups + 1
    if not shown:
        raise lines.error("the mesh has no visible group; export it again")
    notes = [f"The mesh declares {declared} groups and holds {groups}."] * (groups < declared)
    names = [re.sub(r"(?i)\s+D$", "", name) for name in iter(lines.take, None)]  # D marks one that is redrawn
    return Msh(shown, np.clip(np.nan_to_num(colours), 0, 1), names, notes)


def _whole_numbers(lines: _Lines, text: str, count: int, base: int = 10) -> list[int]:
    try:
        numbers = [int(word, base) for word in text.split()[:count]]
    except ValueError:
        numbers = []
    if len(numbers) < count or min(numbers) < 0:
        raise lines.error(
            f"{'two whole numbers' if count > 1 else 'a whole number'} should follow here; correct it"
        )
    return numbers


def _geometry(lines: _Lines, vertex_count: int, triangle_count: int) -> tuple[Array, Array]:
    if vertex_count + triangle_count > lines.left:
        raise lines.error(
            f"the group declares {vertex_count:,} vertices and {triangle_count:,} triangles, but only "
            f"{lines.left:,} lines follow; the file is cut short or its counts are wrong"
        )
    first = lines.number
    points = lines.triples(vertex_count, float, "a vertex")
    if (bad := np.flatnonzero(~np.isfinite(points).all(axis=1))).size:
        raise InputError(f"line {first + 1 + bad[0]}: a vertex is not a finite number; export it again")
    first = lines.number
    triangles = lines.triples(triangle_count, int, "a triangle")
    if (bad := np.flatnonzero(((triangles < 0) | (triangles >= vertex_count)).any(axis=1))).size:
        raise InputError(
            f"line {first + 1 + bad[0]}: an index is out of range; "
            f"this group's run from 0 to {vertex_count - 1}"
        )
    return points, triangles.astype(np.int64)


def _materials(lines: _Lines) -> list[tuple[float, float, float]]:
    """The diffuse colour of each block, which is the line after `MATERIAL name`."""
    colours, after_heading = [], False
    while (line := lines.take()) is not None and not re.fullmatch(r"(?i)TEXTURES\s*\d+", line):
        if after_heading and re.match(r"[-+.\d]+\s+[-+.\d]", line):
            try:
                red, green, blue = map(float, line.split()[:3])
            except ValueError:
                raise lines.error("a material's colour should be four numbers; correct it") from None
            colours.append((red, green, blue))
        after_heading = line.upper().split()[0] == "MATERIAL"
    return colours
