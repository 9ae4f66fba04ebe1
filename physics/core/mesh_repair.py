"""Turns the triangles of a user's file into a closed surface that faces outward, and says what that took."""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError

_WELD = 1e-7  # of the mesh's reach: about the rounding of the 32-bit floats that most formats hold
_LOOSE_WELD = 5e-6  # of its size: for corners on a crack, as text with six digits leaves them
_MOST_NESTING_TESTS = 200
_SAMPLES = 12


class Mended(NamedTuple):
    vertices: Array
    faces: Array  # the surfaces that displace water
    hollows: Array  # those of sealed hollows inside them, facing inward
    notes: tuple[str, ...]


class OpenMeshError(InputError):
    def __init__(self, holes: int, edges: Array) -> None:
        places = ", ".join(f"{part:.4g}" for part in edges[0, 0])
        super().__init__(
            f"the mesh is open, with {_count(holes, 'hole')} ({_count(len(edges), 'edge')} round them, "
            f"one at {places}); close it, or choose the repair cap or convex_hull"
        )
        self.holes, self.edges = holes, edges  # (n, 2, 3)


def mend(vertices: Array, faces: Array, repair: str) -> Mended:
    """`repair` is none, cap or convex_hull. With none, an open mesh raises OpenMeshError."""
    if repair == "convex_hull":
        note = "The convex hull is used: hollows and gaps between bodies count as solid."
        return Mended(vertices, convex_hull(vertices, np.unique(faces)), faces[:0], (note,))
    vertices, faces, notes = _weld(vertices, faces)
    flipped = np.zeros(len(faces), bool)
    if len(_open_edges(faces)):
        flipped = _turned_against_neighbours(faces)
        faces = np.where(flipped[:, None], faces[:, ::-1], faces)
    edges = _open_edges(faces)
    if len(edges):
        _, hole_of = _groups(len(vertices), edges[:, 0], edges[:, 1])
        holes, hole = np.unique(hole_of[edges[:, 0]], return_inverse=True)
        if repair != "cap":
            raise OpenMeshError(len(holes), vertices[edges])
        # A fan from the middle: with signed volumes that is exact for any flat hole, even a concave one.
        middles = np.column_stack([np.bincount(hole, part) for part in vertices[edges[:, 0]].T])
        faces = np.vstack([faces, np.column_stack([edges[:, ::-1], len(vertices) + hole])])
        vertices = np.vstack([vertices, middles / np.bincount(hole)[:, None]])
        notes.append(f"Capped {_count(len(holes), 'hole')}.")

    shell = _shells(faces)
    volumes = np.bincount(shell, _volumes(vertices, faces))
    size = float(np.ptp(vertices, axis=0).max())
    if np.abs(volumes).max() <= 1e-12 * size**3:
        raise InputError("the mesh encloses no volume; a hull must be a closed solid, not a sheet")
    inside_out = volumes[shell] < 0
    faces = np.where(inside_out[:, None], faces[:, ::-1], faces)
    container, overlapping = _nesting(vertices, faces, shell, np.abs(volumes))
    outer = container[shell] < 0
    hollow = ~outer & (volumes[shell] * volumes[container[shell]] < 0)
    if turned := int(((flipped != inside_out[: len(flipped)]) & outer[: len(flipped)]).sum()):
        notes.append(f"Turned {_count(turned, 'flipped face')} to face outward.")
    if enclosed := int((container >= 0).sum()):
        notes.append(f"Found {_count(enclosed, 'surface')} sealed inside the hull, displacing no more water.")
    if overlapping:
        notes.append(
            "Some bodies overlap, and what they share is counted twice; unite them in your modeller."
        )
    return Mended(vertices, faces[outer], faces[hollow][:, ::-1], tuple(notes))


def convex_hull(vertices: Array, used: Array) -> Array:
    """Faces, turned outward, round the vertices with these numbers."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        hull = ConvexHull(vertices[used])
    except QhullError:
        raise InputError("the mesh is flat, and has no convex hull; a hull must be a solid") from None
    faces = used[hull.simplices]
    a, b, c = (vertices[faces[:, corner]] for corner in range(3))
    inward = np.einsum("ij,ij->i", np.cross(b - a, c - a), hull.equations[:, :3]) < 0
    return np.asarray(np.where(inward[:, None], faces[:, ::-1], faces))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _volumes(vertices: Array, faces: Array) -> Array:
    a, b, c = ((vertices - vertices.mean(axis=0))[faces[:, corner]] for corner in range(3))
    return np.asarray(np.einsum("ij,ij->i", np.cross(a, b), c) / 6)


def _groups(count: int, ones: Array, others: Array) -> tuple[int, Array]:
    """Numbers the connected groups of `count` things, given the pairs that are joined."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(ones), bool), (ones, others)), shape=(count, count))
    groups, labels = connected_components(links, directed=False)
    return groups, labels.astype(np.int64)


def _alike(rows: Array) -> tuple[Array, Array]:
    """The first of each set of equal rows, and each row's set: np.unique's answer, ten times sooner."""
    order = np.lexsort(rows.T)
    fresh = np.append(True, (rows[order[1:]] != rows[order[:-1]]).any(axis=1))
    labels = np.empty(len(rows), np.int64)
    labels[order] = np.cumsum(fresh) - 1
    return order[fresh], labels


def _weld(vertices: Array, faces: Array) -> tuple[Array, Array, list[str]]:
    from scipy.spatial import KDTree

    used, faces = np.unique(faces, return_inverse=True)
    vertices, faces = vertices[used], faces.reshape(-1, 3)
    first, labels = _alike(np.rint(vertices / (_WELD * np.abs(vertices).max() or 1.0)))
    vertices, faces = vertices[first], labels[faces]
    cracked = np.unique(_open_edges(faces))
    if len(cracked):
        reach = _LOOSE_WELD * np.ptp(vertices, axis=0).max() + 2 * _WELD * np.abs(vertices).max()
        distances, near = KDTree(vertices[cracked]).query(vertices[cracked], 8, distance_upper_bound=reach)
        rows, columns = np.nonzero(np.isfinite(distances))
        _, labels = _groups(len(vertices), cracked[rows], cracked[near[rows, columns]])
        vertices, faces = vertices[np.unique(labels, return_index=True)[1]], labels[faces]
    notes = [f"Welded {len(used) - len(vertices):,} duplicate vertices."] * (len(vertices) < len(used))
    total, faces = len(faces), faces[(faces != faces[:, (1, 2, 0)]).all(axis=1)]
    if len(faces) == 0:
        raise InputError("the mesh has no triangle with any area; export it again")
    lowest_first = np.take_along_axis(faces, (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    faces = faces[np.sort(_alike(lowest_first)[0])]
    dropped = f"Left out {_count(total - len(faces), 'repeated or empty triangle')}."
    return vertices, faces, notes + [dropped] * (len(faces) < total)


def _edges(faces: Array) -> tuple[Array, Array]:
    """For each side of each face, in order: a number for its edge, and +1 or −1 for its direction."""
    starts, ends = faces.ravel(), faces[:, (1, 2, 0)].ravel()
    return np.minimum(starts, ends) << 32 | np.maximum(starts, ends), np.sign(ends - starts)


def _open_edges(faces: Array) -> Array:
    """The (n, 2) edges that more faces run along than back. A closed surface has none."""
    keys, directions = _edges(faces)
    unique, which = np.unique(keys, return_inverse=True)
    excess = np.bincount(which, directions).astype(np.int64)
    edges = np.column_stack([unique >> 32, unique & 0xFFFFFFFF])
    return np.repeat(np.where(excess[:, None] > 0, edges, edges[:, ::-1]), np.abs(excess), axis=0)


def _neighbours(faces: Array) -> tuple[Array, Array, Array, Array]:
    """Pairs of faces on one edge; whether they turn the same way; and whether they are alone on it."""
    keys, directions = _edges(faces)
    order = np.argsort(keys, kind="stable")
    shared = np.concatenate([[False], keys[order[1:]] == keys[order[:-1]], [False]])
    pairs = np.flatnonzero(shared[1:-1])
    ones, others = order[pairs], order[pairs + 1]
    return ones // 3, others // 3, directions[ones] != directions[others], ~shared[pairs] & ~shared[pairs + 2]


def _turned_against_neighbours(faces: Array) -> Array:
    """The fewest faces to flip for all neighbours to agree, found on a graph of both sides of each."""
    ones, others, agree, alone = _neighbours(faces)
    ones, others, agree, count = ones[alone], others[alone], agree[alone], len(faces)
    _, side = _groups(
        2 * count, np.append(ones, ones + count), np.append(others + count * ~agree, others + count * agree)
    )
    front, back = side[:count], side[count:]
    votes = np.bincount(front, minlength=side.max() + 1)
    return np.asarray((votes[front] < votes[back]) | ((votes[front] == votes[back]) & (front > back)))


def _shells(faces: Array) -> Array:
    ones, others, _, _ = _neighbours(faces)
    return _groups(len(faces), ones, others)[1]


def _nesting(vertices: Array, faces: Array, shell: Array, volumes: Array) -> tuple[Array, bool]:
    """For each shell, the largest that encloses it or −1; and whether any are partly inside another."""
    container, overlapping, tests = np.full(len(volumes), -1), False, 0
    if len(volumes) == 1:
        return container, False
    order = np.argsort(shell, kind="stable")
    parts = np.split(vertices[faces[order]], np.flatnonzero(np.diff(shell[order])) + 1)
    low, high = (np.array([extreme(part, axis=(0, 1)) for part in parts]) for extreme in (np.min, np.max))
    for large in np.argsort(-volumes)[:_MOST_NESTING_TESTS]:
        meeting = (np.minimum(high, high[large]) > np.maximum(low, low[large])).all(axis=1)
        for small in np.flatnonzero(meeting & (volumes <= volumes[large]) & (container < 0)):
            if small != large and container[large] < 0 and tests < _MOST_NESTING_TESTS:
                tests += 1
                samples = parts[small][:: max(len(parts[small]) // _SAMPLES, 1)].mean(axis=1)
                inside = [_winding(parts[large], point) > 0.75 for point in samples]
                within = (low[small] >= low[large]).all() and (high[small] <= high[large]).all()
                if all(inside) and within:
                    container[small] = large
                else:
                    overlapping |= any(inside)
    return container, overlapping


def _winding(triangles: Array, point: Array) -> float:
    """1 inside a closed surface and 0 outside: its solid angle, by Van Oosterom and Strackee's formula."""
    rays = triangles - point
    a, b, c = (rays / (np.linalg.norm(rays, axis=2, keepdims=True) + 1e-300)).transpose(1, 0, 2)
    sines, cosines = (np.cross(a, b) * c).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1)
    return float(np.arctan2(sines, cosines)[np.abs(sines) > 1e-12].sum() / (2 * math.pi))
