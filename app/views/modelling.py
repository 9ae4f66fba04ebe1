"""A small kit for building meshes. A part is an (n, 3, 3) array of triangles until it is painted."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from kinelab.app.views.shapes import Colour, Mesh
from kinelab.physics.core.compiler import Array

MOST_DRAWN = 20_000  # triangles of a user's mesh: more would slow a software renderer
_CREASE = math.cos(math.radians(33))  # faces that meet at a sharper angle are not shaded as one surface
_NEIGHBOURS = 12  # faces round a corner that its normal may draw on


def sheet(grid: Array, closed: bool = False) -> Array:
    """Triangles over a (rows, columns, 3) grid, facing along column step × row step."""
    if closed:
        grid = np.concatenate([grid, grid[:, :1]], axis=1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def loft(rings: ArrayLike) -> Array:
    """A closed skin over rings of equally many corners, facing outward."""
    grid = np.asarray(rings, float)
    ends = [np.broadcast_to(ring.mean(axis=0), (1, *ring.shape)) for ring in (grid[0], grid[-1])]
    part = sheet(np.concatenate([ends[0], grid, ends[1]]), closed=True)
    return part if np.linalg.det(part).sum() > 0 else part[:, ::-1]


def spindle(stations: Sequence[tuple[float, ...]], sides: int = 16) -> Array:
    """A body along x, from rows of (x, radius) or (x, half width, half height, z of the centre)."""
    angles = np.linspace(0, 2 * math.pi, sides, endpoint=False)
    rows = [row if len(row) == 4 else (row[0], row[1], row[1], 0.0) for row in stations]
    return loft(
        [
            np.column_stack([np.full(sides, x), width * np.cos(angles), z + height * np.sin(angles)])
            for x, width, height, z in rows
        ]
    )


def ball(centre: ArrayLike, radii: tuple[float, float, float], sides: int = 14) -> Array:
    angles = np.linspace(0, math.pi, sides // 2 + 2)
    return np.asarray(
        spindle([(math.cos(a), math.sin(a)) for a in angles], sides) * radii + np.asarray(centre)
    )


def box_round(points: Array) -> tuple[list[float], list[float]]:
    """Its low and its high corner. numpy is far quicker along a row than down a column of so few."""
    columns = points.T.copy()
    return columns.min(axis=1).tolist(), columns.max(axis=1).tolist()


def axes_along(direction: Array) -> Array:
    """A rotation whose first column is this direction, and whose second is level where it can be."""
    x, y, z = (direction / (math.hypot(*direction) or 1.0)).tolist()
    level = math.hypot(x, y)
    left_x, left_y = (-y / level, x / level) if level > 1e-9 else (0.0, 1.0)
    return np.array([[x, left_x, -z * left_y], [y, left_y, z * left_x], [z, 0.0, level]])


def rod(start: ArrayLike, end: ArrayLike, radius: float, sides: int = 8) -> Array:
    along = np.subtract(end, start)
    part = spindle([(0, radius), (float(np.linalg.norm(along)), radius)], sides)
    return np.asarray(part @ axes_along(along).T + start)


def box(low: tuple[float, float, float], high: tuple[float, float, float], bevel: float = 0.0) -> Array:
    (x0, y0, z0), (x1, y1, z1) = low, high
    if not bevel:
        return loft([[(x, y0, z0), (x, y1, z0), (x, y1, z1), (x, y0, z1)] for x in (x0, x1)])
    stations = ((x0, bevel), (x0 + bevel, 0.0), (x1 - bevel, 0.0), (x1, bevel))
    return loft([section(x, (y0 + cut, y1 - cut), (z0 + cut, z1 - cut), bevel * 0.9) for x, cut in stations])


def section(
    x: float, ys: tuple[float, float], zs: tuple[float, float], bevel: float
) -> list[tuple[float, ...]]:
    """A rectangle across x with its corners cut off, as a ring for `loft`."""
    (y0, y1), (z0, z1), b = ys, zs, bevel
    corners = [(y0 + b, z0), (y1 - b, z0), (y1, z0 + b), (y1, z1 - b)]
    corners += [(y1 - b, z1), (y0 + b, z1), (y0, z1 - b), (y0, z0 + b)]
    return [(x, y, z) for y, z in corners]


def wing(stations: Sequence[tuple[float, float, float]], thickness: float) -> Array:
    """A flying surface along y, from rows of (y, x of the leading edge, x of the trailing edge)."""
    rings = []
    for y, leading, trailing in stations:
        crest, half = 0.6 * leading + 0.4 * trailing, thickness * (leading - trailing) / 2
        rings.append([(leading, y, 0), (crest, y, half), (trailing, y, 0), (crest, y, -half)])
    return loft(rings)


def turn(axis: int, angle: float) -> Array:
    """A right-handed rotation about x, y or z (0, 1 or 2), in radians."""
    c, s, i, j = math.cos(angle), math.sin(angle), (axis + 1) % 3, (axis + 2) % 3
    rotation = np.eye(3)
    rotation[i, i], rotation[i, j], rotation[j, i], rotation[j, j] = c, -s, s, c
    return rotation


def both_sides(part: Array) -> Array:
    """A part and its mirror image in y."""
    return np.concatenate([part, (part * (1, -1, 1))[:, ::-1]])


def paint(part: Array, colour: Colour | Array, gloss: float = 0.3) -> Array:
    """A part as rows of a mesh, three a triangle. There may be a colour for each triangle."""
    faces = np.cross(part[:, 1] - part[:, 0], part[:, 2] - part[:, 0])
    areas = np.linalg.norm(faces, axis=1)
    real = areas > 1e-12 * areas.max(initial=0)
    corners, faces = part[real].reshape(-1, 3), np.repeat(faces[real] / areas[real, None], 3, axis=0)
    finish = np.full((len(corners), 4), gloss)
    finish[:, :3] = np.repeat(np.broadcast_to(np.asarray(colour)[..., :3], (len(part), 3))[real], 3, axis=0)
    return np.hstack([corners, _smooth_normals(corners, faces), finish]).astype(np.float32)


def _smooth_normals(corners: Array, faces: Array) -> Array:
    """Each corner's normal: the mean of the faces that meet there without a crease."""
    cells = np.rint(corners / (1e-6 * np.abs(corners).max(initial=1e-30))).astype(np.int64)
    places = cells @ np.array([1, 2**21, 2**42])
    order = np.argsort(places, kind="stable")
    places, faces = places[order], faces[order].astype(np.float32)
    sums = faces.copy()
    for step in range(1, _NEIGHBOURS if len(corners) > 30_000 else 8 * _NEIGHBOURS):
        pairs = np.flatnonzero(places[step:] == places[:-step])
        if len(pairs) == 0:
            break
        pairs = pairs[np.einsum("ij,ij->i", faces[pairs], faces[pairs + step]) > _CREASE]
        sums[pairs] += faces[pairs + step]
        sums[pairs + step] += faces[pairs]
    normals = np.empty_like(sums)
    normals[order] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return normals


def cut_at(part: Array, height: float) -> Array:
    """The same surface with no triangle across a level plane, so that its paint can change there."""
    under = part[:, :, 2] < height
    crossing = under.any(axis=1) & ~under.all(axis=1)
    alone = (under[crossing] == (under[crossing].sum(axis=1, keepdims=True) == 1)).argmax(axis=1)
    a, b, c = (part[crossing][np.arange(len(alone)), (alone + step) % 3] for step in range(3))
    ab, ac = (a + (end - a) * (height - a[:, 2:]) / (end[:, 2:] - a[:, 2:]) for end in (b, c))
    pieces = (np.stack(corners, axis=1) for corners in ((a, ab, ac), (ab, b, c), (ab, c, ac)))
    return np.concatenate([part[~crossing], *pieces])


def thinned(vertices: Array, faces: Array, most: int) -> tuple[Array, Array]:
    """A part of about `most` triangles at most, and the faces that they were, by merging nearby corners."""
    part, kept = vertices[faces], np.arange(len(faces))
    sample = part[:: len(part) // 20_000 + 1]
    areas = np.linalg.norm(np.cross(sample[:, 1] - sample[:, 0], sample[:, 2] - sample[:, 0]), axis=1) / 2
    cell = max(math.sqrt(areas.mean() * len(part) / most), 1e-5 * np.ptp(vertices, axis=0).max(), 1e-30)
    while len(kept) > most:
        cells = np.rint((vertices - vertices.min(axis=0)) / cell).astype(np.int64) @ (1, 2**21, 2**42)
        cluster = np.unique(cells, return_inverse=True)[1]
        merged, cell = cluster[faces], 1.3 * cell
        kept = np.flatnonzero((merged != merged[:, (1, 2, 0)]).all(axis=1))
        middles = np.column_stack([np.bincount(cluster, axis) for axis in vertices.T])
        part = (middles / np.bincount(cluster)[:, None])[merged[kept]]
    return part, kept


def assemble(*painted: Array, two_sided: bool = False) -> Mesh:
    """One mesh from painted parts, with the corners that they share stored once."""
    rows = np.concatenate(painted)
    keys = rows.copy()
    keys[:, 3:6] = np.round(keys[:, 3:6], 3) + 0.0
    _, first, indices = np.unique(keys.view(f"V{keys.shape[1] * 4}").ravel(), True, True)
    return Mesh(rows[first], indices.astype(np.int32), two_sided)


def placed(mesh: Mesh, position: ArrayLike, rotation: Array) -> Array:
    """A mesh's rows, moved, to be assembled into another."""
    rows = mesh.vertices[mesh.indices]
    rows[:, :3] = rows[:, :3] @ rotation.T + position
    rows[:, 3:6] = rows[:, 3:6] @ rotation.T
    return np.asarray(rows)
