"""Tells apart the closed bodies of a welded mesh, also where they share edges and walls."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from kinelab.physics.errors import InputError
from kinelab.physics.surfaces.rays import crossed
from kinelab.physics.surfaces.topology import (
    Array,
    Sides,
    areas,
    groups,
    members,
    normals,
    sides_of,
    size_of,
    turned,
    volumes,
    without_repeats,
)

_COINCIDENT = 1e-6  # of the mesh's size: walls that are no further apart are one wall
_THINNEST = 1e-7  # of its size: the volume over the area of a body that is more than a sheet


class Body(NamedTuple):
    faces: Array  # facing outward
    source: Array  # their numbers in the mesh
    volume: float
    inside_out: bool  # as most of it was given


class Parted(NamedTuple):
    bodies: list[Body]
    rest: Array  # the numbers of the faces that are in none of them


def plain_bodies(vertices: Array, faces: Array, sides: Sides) -> Parted:
    """Those in which every edge has just two faces. The rest is open, or shares walls."""
    if (sides.sharing == 2).all():
        return _closed_patches(vertices, faces, sides)
    # Files list one body after another. Each run of faces that closes is set apart, by giving it its own
    # vertices: a random number for each edge cancels once its second face has come.
    marks = np.random.default_rng(0).integers(2**63, size=len(sides.ends))[sides.edge]
    closes = np.bitwise_xor.accumulate(marks)[2::3] == 0
    run = np.cumsum(closes) - closes
    run[np.bincount(run)[run] <= 4] = -1  # a face and its back are no body
    own = np.unique(run[:, None] * len(vertices) + faces, return_inverse=True)[1].reshape(-1, 3)
    return _closed_patches(vertices, faces, sides_of(own))


def _closed_patches(vertices: Array, faces: Array, sides: Sides) -> Parted:
    patch, flipped = sides.patches(), sides.against_neighbours()
    of_side = np.repeat(patch, 3)
    unsound = np.zeros(len(sides.edge), bool)
    direction = np.where(np.repeat(flipped, 3), -sides.direction, sides.direction)
    unsound |= np.bincount(sides.edge, direction)[sides.edge] != 0
    if len(crowded := np.flatnonzero(sides.sharing[sides.edge] > 2)):
        _, within = np.unique(of_side[crowded] << 32 | sides.edge[crowded], return_inverse=True)
        unsound[crowded] = ((np.bincount(within) != 2) | (np.bincount(within, direction[crowded]) != 0))[
            within
        ]
    closed = ((np.bincount(of_side, unsound) == 0) & (np.bincount(patch) > 2))[patch]
    source = np.flatnonzero(closed)
    found = _bodies(vertices, turned(faces, flipped)[source], source, patch[source], flipped[source])
    return Parted(found, np.flatnonzero(~closed))


def _bodies(vertices: Array, faces: Array, source: Array, shell: Array, flipped: Array) -> list[Body]:
    """`flipped` marks the faces that are the reverse of the mesh's. Shells with no thickness are left out."""
    volume, area, found = volumes(vertices, faces), areas(vertices, faces), []
    thinnest = _THINNEST * size_of(vertices)
    for own in members(shell):
        enclosed = float(volume[own].sum())
        if abs(enclosed) > thinnest * area[own].sum():
            outward = faces[own] if enclosed > 0 else faces[own, ::-1]
            found.append(
                Body(outward, source[own], abs(enclosed), (flipped[own].mean() > 0.5) != (enclosed < 0))
            )
    return found


def without_sheets(faces: Array) -> Array:
    """The numbers of the faces that are left once every patch with a free edge is taken away."""
    kept = without_repeats(faces, either_way=True) if len(faces) else np.arange(0)
    while len(kept):
        sides = sides_of(faces[kept])
        patch = sides.patches()
        free = np.bincount(np.repeat(patch, 3), sides.sharing[sides.edge] == 1) > 0
        if not free.any():
            break
        kept = kept[~free[patch]]
    return kept


def with_annexes(vertices: Array, faces: Array, bodies: list[Body], rest: Array) -> Parted:
    """Takes in the rest, if it is open only where it joins the bodies: a bulkhead, or a bow with no back."""
    rest_once = rest[without_repeats(faces[rest], either_way=True)]
    sides, on_rim = sides_of(faces[rest_once]), np.zeros(len(vertices), bool)
    on_rim[sides.ends[sides.sharing == 1]] = True
    joined = [on_rim[body.faces].any() for body in bodies]
    if any(joined):
        pool = np.concatenate([*(body.source for body in compress(bodies, joined)), rest_once])
        pool = pool[without_repeats(faces[pool], either_way=True)]
        if sides_of(faces[pool]).sharing.min() > 1:
            apart = [body for body, joins in zip(bodies, joined, strict=True) if not joins]
            return Parted(apart + cells(vertices, faces[pool], pool), rest[:0])
    return Parted(bodies, rest)


def cells(vertices: Array, faces: Array, source: Array) -> list[Body]:
    """The bodies that faces with no free edge wall in, whichever way they turn, and with shared walls."""
    flipped = sides_of(faces).against_neighbours()
    faces, count = turned(faces, flipped), len(faces)
    sides = sides_of(faces)
    side, following = _round_each_edge(vertices, faces, sides)
    # Face f has a front, f, and a back, f + count. Those that look at each other bound one space.
    looks_on = side // 3 + count * (sides.direction[side] < 0)
    looks_back = following // 3 + count * (sides.direction[following] > 0)
    shell = groups(2 * count, looks_on, looks_back)
    if (shell[:count] == shell[count:]).any():
        raise _tangled(vertices[faces[shell[:count] == shell[count:]][0, 0]])
    # Of the shells that share walls, any one is the sum of the others. The most tangled is left out.
    area = np.bincount(shell, np.tile(areas(vertices, faces), 2))
    cluster = groups(len(area), shell[:count], shell[count:])
    kept = ~np.isin(shell, [own[area[own].argmax()] for own in members(cluster)])
    both, reverse = np.vstack([faces, faces[:, ::-1]]), np.append(flipped, ~flipped)
    found = _bodies(vertices, both[kept], np.tile(source, 2)[kept], shell[kept], reverse[kept])
    for body in found:  # walls that cross with no edge between them can turn part of a shell inside out
        corners = vertices[body.faces].reshape(-1, 3)
        bounds = np.array([corners.min(axis=0), corners.max(axis=0)])
        rays, _ = crossed(corners, np.arange(len(corners)).reshape(-1, 3), bounds, 16)
        if rays.miscounted > 1e-2 * rays.inside:
            raise _tangled(corners[0])
    return found


def _tangled(near: Array) -> InputError:
    return InputError(
        f"the mesh's inside cannot be told from its outside, near {', '.join(f'{x:.4g}' for x in near)}; "
        "unite its bodies in your modeller, or choose the repair convex_hull"
    )


def _round_each_edge(vertices: Array, faces: Array, sides: Sides) -> tuple[Array, Array]:
    """Every side, and the one that follows it in a right-handed turn about their edge."""
    order, starts = sides.order.copy(), np.cumsum(sides.sharing) - sides.sharing
    crowded = sides.sharing[sides.edge[order]] > 2
    side = order[crowded]
    edge = sides.edge[side]
    foot, head = vertices[sides.ends[edge]].transpose(1, 0, 2)
    axis = (head - foot) / np.linalg.norm(head - foot, axis=1, keepdims=True)
    out = np.cross(axis, vertices[faces[side // 3, (side + 2) % 3]] - foot)
    first = np.cross(axis, (0.3137, 0.5591, 0.7673))  # askew, so that no wall lies where the angle wraps
    angle = np.arctan2((out * np.cross(axis, first)).sum(axis=1), (out * first).sum(axis=1))
    slack = np.minimum(_COINCIDENT * size_of(vertices) / (np.linalg.norm(out, axis=1) + 1e-300), 1e-2)
    by_angle = np.lexsort((angle, edge))
    side, edge, angle, slack = side[by_angle], edge[by_angle], angle[by_angle], slack[by_angle]
    apart = (np.diff(edge) != 0) | (np.diff(angle) > np.maximum(slack[1:], slack[:-1]))
    # Walls that coincide are stacked in the same order at all of their edges: by their patches' numbers,
    # along the way that the patches face, or the reverse where they face away from a fixed direction.
    patch, facing = sides.patches(), normals(vertices, faces)
    lean = np.column_stack([np.bincount(patch, part) for part in facing.T]) @ (0.7673, 0.3137, 0.5591)
    lift = ((patch + 1) * np.where(lean[patch] < 0, -1, 1))[side // 3] * sides.direction[side]
    order[crowded] = side[np.lexsort((lift, np.cumsum(np.append(True, apart))[: len(side)]))]
    following = np.roll(order, -1)
    following[starts + sides.sharing - 1] = order[starts]
    return order, following
