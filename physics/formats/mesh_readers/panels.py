"""Meshes that are lists of numbers: OFF, and the panels of the seakeeping programs WAMIT and Nemoh."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import decode_text
from kinelab.physics.formats.mesh_readers.parsed import AGAIN, Parsed, check, fanned, within_limit

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[ed][-+]?\d+)?", re.ASCII)
_LEVEL = 1e-4  # of the mesh's size: how near a plane the vertices on it lie
_FOOT = 0.3048


class _Lines:
    """The numbers that each line begins with. A remark may follow them."""

    def __init__(self, text: str, first: int = 1) -> None:
        self._rows, self.line = self._numbers(text, first), first

    def _numbers(self, text: str, first: int) -> Iterator[list[float]]:
        for number, line in enumerate(text.lower().split("\n"), start=first):
            self.line = number
            # Fortran allows commas between numbers, but those of "1,5 2,5 0" are decimal marks.
            words = re.sub(r",(?!\S)", " ", re.split("[#!]", line)[0]).split()
            if words and (len(words) == 1 or words[1][0].isalpha()):
                words[:1] = words[0].replace(",", " ").split()
            row = []
            for word in words:
                if not _NUMBER.fullmatch(word):
                    if word[0] in "+-.0123456789":
                        raise self.wrong(f"{word[:20]!r} is not a number such as 1.5")
                    break
                row.append(float(word.replace("d", "e")))
            if words:
                yield row

    def wrong(self, what: str) -> InputError:
        return InputError(f"line {self.line}: {what}; {AGAIN}")

    def row(self, least: int, what: str, last: bool = False) -> list[float]:
        """With `last`, the file may end here, which gives an empty row."""
        row = next(self._rows, None)
        if row is None and not last:
            raise InputError(f"it is cut short where {what} should be; {AGAIN}")
        if row is not None and len(row) < least:
            raise self.wrong(f"{what} should be here")
        return row or []

    def whole(self, numbers: list[float], what: str) -> list[int]:
        if not all(0 <= number < 2**53 and number.is_integer() for number in numbers):
            raise self.wrong(f"{what} must be whole numbers from 0 up")
        return [int(number) for number in numbers]

    def counts(self, least: int, what: str) -> list[int]:
        return self.whole(self.row(least, what)[:least], what)


def read_off(data: bytes, path: Path) -> Parsed:
    text = decode_text(data, "the mesh")
    head = re.match(r"(?i)(?:\s|#.*\n)*(?:ST)?C?N?OFF(?![ \t]*BINARY)", text)
    if not head:
        raise InputError(f"it does not begin with OFF, as a text OFF file in three dimensions does; {AGAIN}")
    lines = _Lines(text[head.end() :], head[0].count("\n") + 1)
    corners, count = lines.counts(2, "the numbers of vertices and faces")
    within_limit(count)
    vertices, polygons = [lines.row(3, "a vertex")[:3] for _ in range(corners)], []
    for _ in range(count):
        row = lines.row(2, "a face")
        (length,) = lines.whole(row[:1], "a face's vertices")
        polygons.append(lines.whole(row[1 : 1 + length], "a face's vertices"))
        if len(polygons[-1]) < length or max(polygons[-1], default=0) >= corners:
            raise lines.wrong(f"a face needs {length} vertices from 0 to {corners - 1}")
    return Parsed(np.array(vertices).reshape(-1, 3), fanned(polygons))


def read_gdf(data: bytes, path: Path) -> Parsed:
    lines = _Lines(decode_text(data, "the mesh").partition("\n")[2], 2)
    gravity = lines.row(2, "ULEN and GRAV")[1]
    symmetry = lines.row(2, "ISX and ISY")[:2]
    if not set(symmetry) <= {0, 1}:
        raise lines.wrong("ISX and ISY must be 0 or 1")
    sizes = lines.row(1, "the number of panels")
    (count,) = lines.whole(sizes[:1], "NPAN and IGDEF")
    if sizes[1:2] not in ([], [0]):
        raise InputError("it holds WAMIT's higher-order patches; export low-order panels, as in its _low.gdf")
    within_limit(2 * count)
    numbers: list[float] = []
    for _ in range(count):
        panel: list[float] = []
        while len(panel) < 12:
            row = lines.row(1, f"a corner of panel {len(numbers) // 12 + 1:,} of {count:,}")
            panel += row[:3] if len(row) in (4, 5) and len(panel) % 3 == 0 else row  # some number their rows
        numbers += panel[:12]
    mirrors = [axis for axis, flag in enumerate(symmetry) if flag]
    panels = _completed(np.reshape(numbers, (-1, 3)), np.arange(4 * count).reshape(-1, 4), mirrors)
    return panels._replace(unit=_FOOT if 32 < gravity < 32.4 else 1.0)


def read_nemoh(data: bytes, path: Path) -> Parsed:
    """The solver's mesh, which begins with 2 and a flag; or the mesher's, which begins with two counts."""
    lines = _Lines(decode_text(data, "the mesh"))
    head = lines.row(1, "a Nemoh mesh's first line, 2 and then 0 or 1 for symmetry,")
    if len(head) == 1:
        (corners,), (count,) = lines.whole(head, "the counts"), lines.counts(1, "the number of panels")
        nodes = {number + 1: lines.row(3, "a node")[:3] for number in range(corners)}
        rows: Iterator[list[int]] = (lines.counts(4, "a panel's four nodes") for _ in range(count))
    elif head[0] == 2 and head[1] in (0, 1):
        nodes = {}
        while (row := lines.row(1, "a node, or the zeros that end them,"))[0]:
            if len(row) < 4 or row[0] in nodes:
                raise lines.wrong("a node needs a number of its own, then x, y and z")
            nodes[lines.whole(row[:1], "nodes' numbers")[0]] = row[1:4]
        rows = iter(lambda: lines.counts(4, "a panel, or the zeros that end them,"), [0] * 4)
    else:
        raise lines.wrong("a Nemoh mesh begins with 2, then 0 or 1 for symmetry")
    place, quads = {number: index for index, number in enumerate(nodes)}, []
    for quad in rows:
        if not all(number in place for number in quad):
            raise lines.wrong("a panel names a node that is not listed")
        quads.append([place[number] for number in quad])
    vertices = np.reshape(list(nodes.values()), (-1, 3))
    return _completed(vertices, np.array(quads, np.int64).reshape(-1, 4), [1] * (head[1:2] == [1]))


def _completed(vertices: Array, quads: Array, mirrors: list[int]) -> Parsed:
    """With its mirror images. It loses any lid, which seldom fits its rim, and gets another when mended."""
    faces = quads[:, [(0, 1, 2), (0, 2, 3)]].reshape(-1, 3)
    check(vertices, faces)
    near = _LEVEL * np.ptp(vertices, axis=0).max()
    for axis in mirrors:
        if vertices[faces, axis].min() < -100 * near and vertices[faces, axis].max() > 100 * near:
            name = "xy"[axis]
            raise InputError(
                f"it says that it is one half, yet lies on both sides of {name} = 0; mend its flag"
            )
        vertices[np.abs(vertices[:, axis]) <= near, axis] = 0
        faces = np.vstack([faces, faces[:, ::-1] + len(vertices)])
        vertices = np.vstack([vertices, vertices * np.where(np.arange(3) == axis, -1, 1)])
    top = vertices[faces, 2].max()
    vertices[np.abs(vertices[:, 2] - top) <= near, 2] = top = 0.0 if abs(top) <= near else top
    return Parsed(vertices, faces[vertices[faces, 2].min(axis=1) < top], wetted=True)
