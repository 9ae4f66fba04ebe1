"""Which faces of a mesh meet, and which way they turn."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def size_of(vertices: Array) -> float:
    return float(np.ptp(vertices, axis=0).max())


def normals(vertices: Array, faces: Array) -> Array:
    """Each is as long as its face's area."""
    first = vertices[faces[:, 0]]
    return np.cross(vertices[faces[:, 1]] - first, vertices[faces[:, 2]] - first) / 2


def areas(vertices: Array, faces: Array) -> Array:
    return np.asarray(np.linalg.norm(normals(vertices, faces), axis=1))


def volumes(vertices: Array, faces: Array) -> Array:
    """Of the tetrahedron from the mesh's middle to each face. Those of a closed surface sum to its volume."""
    centred = vertices - vertices.mean(axis=0)
    a, b, c = (centred[faces[:, corner]] for corner in range(3))
    return np.asarray(np.einsum("ij,ij->i", np.cross(a, b), c) / 6)


def turned(faces: Array, which: Array) -> Array:
    return np.asarray(np.where(which[:, None], faces[:, ::-1], faces))


def groups(count: int, ones: Array, others: Array) -> Array:
    """Numbers the connected groups of `count` things, given the pairs that are joined."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(ones), bool), (ones, others)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)


def members(labels: Array) -> list[Array]:
    """The places of each label that occurs."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []


def alike(rows: Array) -> tuple[Array, Array]:
    """The first of each set of equal rows, and each row's set: np.unique's answer, ten times sooner."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    fresh = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    labels = np.empty(len(rows), np.int64)
    labels[order] = np.cumsum(fresh) - 1
    return order[fresh], labels


def without_repeats(faces: Array, either_way: bool) -> Array:
    """The numbers of the faces to keep. With `either_way`, a face and its reverse count as one."""
    if either_way:
        return np.sort(alike(np.sort(faces, axis=1))[0])
    lowest_first = np.take_along_axis(faces, (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    return np.sort(alike(lowest_first)[0])


class Sides(NamedTuple):
    """Side 3f + c of face f runs from its corner c to the next."""

    edge: Array  # the number of the edge that each lies on
    direction: Array  # +1 from the edge's lower vertex to its higher, or −1
    ends: Array  # each edge's two vertices, the lower first
    sharing: Array  # how many sides lie on each edge
    order: Array  # the sides, edge by edge

    def open_edges(self) -> Array:
        """The (n, 2) edges that more faces run along than back. A closed surface has none."""
        excess = np.bincount(self.edge, self.direction).astype(np.int64)
        ends, excess = self.ends[excess != 0], excess[excess != 0]
        return np.repeat(np.where(excess[:, None] > 0, ends, ends[:, ::-1]), np.abs(excess), axis=0)

    def pairs(self) -> tuple[Array, Array]:
        """The sides that are alone together on an edge."""
        starts = (np.cumsum(self.sharing) - self.sharing)[self.sharing == 2]
        return self.order[starts], self.order[starts + 1]

    def patches(self) -> Array:
        """A number for each face, shared by those that plain edges join."""
        ones, others = self.pairs()
        return groups(len(self.edge) // 3, ones // 3, others // 3)

    def against_neighbours(self) -> Array:
        """The fewest faces to flip for all neighbours to agree, found on a graph of both sides of each."""
        (ones, others), count = self.pairs(), len(self.edge) // 3
        agree = self.direction[ones] != self.direction[others]
        if agree.all():
            return np.zeros(count, bool)
        ones, others = ones // 3, others // 3
        across = np.append(others + count * ~agree, others + count * agree)
        side = groups(2 * count, np.append(ones, ones + count), across)
        front, back = side[:count], side[count:]
        votes = np.bincount(front, minlength=side.max() + 1)
        return np.asarray((votes[front] < votes[back]) | ((votes[front] == votes[back]) & (front > back)))


def sides_of(faces: Array) -> Sides:
    starts, stops = faces.ravel(), faces[:, (1, 2, 0)].ravel()
    keys = np.minimum(starts, stops) << 32 | np.maximum(starts, stops)
    order = np.argsort(keys)
    fresh = np.diff(keys[order], prepend=-1) != 0
    edge, unique = np.empty(len(keys), np.int64), keys[order[fresh]]
    edge[order] = np.cumsum(fresh) - 1
    ends = np.column_stack([unique >> 32, unique & 0xFFFFFFFF])
    return Sides(edge, np.sign(stops - starts), ends, np.bincount(edge), order)
