"""Closes the holes whose rims leave no doubt about the missing surface."""

import heapq
from collections import defaultdict
from itertools import permutations
from typing import NamedTuple

import numpy as np

from kinelab.physics.surfaces.topology import Array, areas, groups, normals, size_of, volumes

_FLAT = 1e-5  # of the mesh's size: how far a flat rim may stray from its plane, and the width of a crack
_SMALL = 1e-3  # of the body's volume: the most that a hole of any shape may leave in doubt
_MOST_SHEER = 0.25  # of a hole's width: how far a deck's edge may rise and fall
_MOST_DOUBT = 0.45  # of the body's volume: that rise times the deck's area
_MOST_CORNERS, _MOST_FOLDS = 16, 3


class Caps(NamedTuple):
    faces: Array
    cracks: int  # holes with no width, as where one face's corner lies on another's side
    holes: int  # the others that were closed
    bent: int  # of those, the ones that are spanned straight across a rim that is not flat
    left: list[Array]  # the rims that stay open
    halved: bool = False  # the mesh was open along one side, like half a hull


class _Plane(NamedTuple):
    normal: Array  # the rim runs anticlockwise about it
    flat: Array  # the rim's places in the plane, the first axis along its length
    rise: float
    area: float

    @property
    def width(self) -> float:
        return float(np.ptp(self.flat[:, 1]))


def rims_of(edges: Array) -> list[Array]:
    """Splits open edges into loops that pass no vertex twice, each running as its cap's faces must."""
    onward = defaultdict(list)
    for start, stop in edges.tolist():
        onward[stop].append(start)
    rims = []
    for first in list(onward):
        path, place = [first], {first: 0}
        while onward[path[-1]]:
            vertex = onward[path[-1]].pop()
            if vertex in place:
                rims.append(np.array(path[place[vertex] :]))
                for gone in path[place[vertex] + 1 :]:
                    del place[gone]
                del path[place[vertex] + 1 :]
            else:
                place[vertex] = len(path)
                path.append(vertex)
    return rims


def cap(vertices: Array, faces: Array, edges: Array, every_hole: bool, waterline: bool) -> Caps:
    """Closes cracks; with `waterline`, also holes at the top and panels' seams; or every hole that it can."""
    near, rims = _FLAT * size_of(vertices), rims_of(edges)
    top = vertices[:, 2].max()
    piece = groups(len(vertices), faces[:, :2].ravel(), faces[:, 1:].ravel())
    bulk = _bulk(vertices, faces, edges, piece)
    beside = _faces_beside(vertices, faces, edges)
    made, flats, left, cracks, bent = [faces[:0]], defaultdict(list), [], 0, 0
    for rim in rims:
        points, body = vertices[rim], piece[rim[0]]
        plane, length = _plane(points), np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1).sum()
        narrow = plane.area <= 1e-2 * length**2 or plane.rise > near
        zipped = rim[_zipped(points)] if narrow else faces[:0]
        gap = areas(vertices, zipped).sum() if narrow else plane.area
        at_waterline = waterline and points[:, 2].min() >= top - 100 * near
        if gap <= near * length / 2 or (waterline and not at_waterline and gap <= 200 * near * length):
            made.append(rim[_zipped(points)])
            cracks += 1
        elif not (every_hole or at_waterline):
            left.append(rim)
        elif plane.rise <= near or at_waterline:
            flats[body].append((rim, plane))
        elif (folded := _folded(vertices, rim, near, bulk[body], beside, _MOST_FOLDS)) is not None:
            made.append(folded[0])
            bent += folded[1]
        elif gap * plane.rise <= _SMALL * bulk[body]:
            made.append(zipped)
        else:
            left.append(rim)
    made += [lid for own in flats.values() for lid in _lids(vertices, own, 100 * near)]
    return Caps(np.vstack(made), cracks, len(rims) - cracks - len(left), bent, left)


def _bulk(vertices: Array, faces: Array, edges: Array, piece: Array) -> Array:
    """Each connected piece's volume, roughly: with a fan over each hole."""
    hole = np.unique(groups(len(vertices), *edges.T)[edges[:, 0]], return_inverse=True)[1]
    middles = np.column_stack([np.bincount(hole, part) for part in vertices[edges[:, 0]].T])
    closed = np.vstack([faces, np.column_stack([edges[:, ::-1], len(vertices) + hole])])
    places = np.vstack([vertices, middles / np.bincount(hole)[:, None]])
    return np.abs(np.bincount(piece[closed[:, 0]], volumes(places, closed), piece.max() + 1))


def _faces_beside(vertices: Array, faces: Array, edges: Array) -> dict[tuple[int, int], Array]:
    """The unit normal of the face across each step of a rim."""
    near = faces[np.isin(faces, edges).sum(axis=1) > 1]
    facing = normals(vertices, near)
    facing /= np.linalg.norm(facing, axis=1, keepdims=True) + 1e-300
    corners = zip(near.tolist(), facing, strict=True)
    return {(face[c], face[c - 1]): normal for face, normal in corners for c in range(3)}


def _plane(points: Array) -> _Plane:
    centred = points - points.mean(axis=0)
    spanned = np.cross(centred, np.roll(centred, -1, axis=0)).sum(axis=0) / 2
    area = float(np.linalg.norm(spanned))
    normal = spanned / area if area else np.array([0.0, 0, 1])
    level = centred - np.outer(centred @ normal, normal)
    along = np.linalg.eigh(level.T @ level)[1][:, 2]
    flat = centred @ np.column_stack([along, np.cross(normal, along)])
    return _Plane(normal, flat, float(np.ptp(centred @ normal)), area)


def _zipped(points: Array) -> Array:
    """Triangles over a rim of any shape, made by cutting off the smallest corner each time."""
    count, places = len(points), points.tolist()
    before, after = [(n - 1) % count for n in range(count)], [(n + 1) % count for n in range(count)]

    def entry(n: int) -> tuple[float, int, int, int]:
        # A corner with no area goes first, which closes a crack along a curve without spanning the curve.
        a, b, c = places[before[n]], places[n], places[after[n]]
        (x, y, z), (u, v, w) = ([q - p for p, q in zip(b, end, strict=True)] for end in (a, c))
        spanned = (y * w - z * v) ** 2 + (z * u - x * w) ** 2 + (x * v - y * u) ** 2
        return spanned + 1e-8 * ((x - u) ** 2 + (y - v) ** 2 + (z - w) ** 2) ** 2, before[n], n, after[n]

    waiting = sorted(map(entry, range(count)))
    made: list[tuple[int, int, int]] = []
    while len(made) < count - 2:
        _, a, b, c = heapq.heappop(waiting)
        if (before[b], after[b]) == (a, c):
            made.append((a, b, c))
            after[a], before[c], before[b] = c, a, -1
            heapq.heappush(waiting, entry(a))
            heapq.heappush(waiting, entry(c))
    return np.array(made, np.int64).reshape(-1, 3)


def _triangulated(outlines: list[Array]) -> Array:
    from manifold3d import triangulate

    return np.asarray(
        triangulate([np.ascontiguousarray(one) for one in outlines], allow_convex=False), np.int64
    )


def _lids(vertices: Array, flats: list[tuple[Array, _Plane]], near: float) -> list[Array]:
    """Caps for one body's flat rims. One that lies within another and runs the other way is a well in it."""
    flats = sorted(flats, key=lambda flat: -flat[1].area)
    facing, starts = np.array([plane.normal for _, plane in flats]), vertices[[rim[0] for rim, _ in flats]]
    done, lids = np.zeros(len(flats), bool), []
    for number, (rim, plane) in enumerate(flats):
        if done[number]:
            continue
        done[number] = True
        along = np.cross(plane.normal, np.eye(3)[np.abs(plane.normal).argmin()])
        axes, rims = np.column_stack([along, np.cross(plane.normal, along)]), [rim]
        offsets, outline = starts - starts[number], (vertices[rim] - starts[number]) @ axes
        for other in np.flatnonzero(
            ~done & (facing @ plane.normal < -0.99) & (abs(offsets @ plane.normal) < near)
        ):
            if _within(offsets[other] @ axes, outline):
                done[other] = True
                rims.append(flats[other][0])
        lids.append(
            np.concatenate(rims)[_triangulated([(vertices[one] - starts[number]) @ axes for one in rims])]
        )
    return lids


def _within(point: Array, outline: Array) -> bool:
    rays = (outline - point) @ (1, 1j)
    return bool(abs(np.angle(np.roll(rays, -1) * rays.conj()).sum()) > np.pi)


def _folded(
    vertices: Array, rim: Array, near: float, bulk: float, beside: dict[tuple[int, int], Array], folds: int
) -> tuple[Array, bool] | None:
    """A cap of flat parts, such as a transom, and at most one deck with sheer; and whether it has one."""
    points = vertices[rim]
    plane = _plane(points)
    if plane.rise <= near:
        cover = rim[_triangulated([plane.flat])]
        return None if _doubles_back(rim, plane, beside) else (cover, False)
    for part, remainder in _flat_parts(points, near) if folds else ():
        own = _plane(points[part])
        if _doubles_back(rim[part], own, beside):
            continue
        if (rest := _folded(vertices, rim[remainder], near, bulk, beside, folds - 1)) is None:
            break
        # A fold that runs the length of a deck with sheer should have followed that sheer.
        fold = np.linalg.norm(points[part[0]] - points[part[-1]])
        if not rest[1] or fold <= 1.05 * _plane(points[remainder]).width:
            return np.vstack([rim[part][_triangulated([own.flat])], rest[0]]), rest[1]
        return None
    if plane.rise <= _MOST_SHEER * plane.width and plane.rise * plane.area <= _MOST_DOUBT * bulk:
        return rim[_beamwise(plane.flat, _triangulated([plane.flat]))], True
    return None


def _flat_parts(points: Array, near: float) -> list[tuple[Array, Array]]:
    """The flat stretches of a rim that end at sharp folds, each with the remainder; the largest first."""
    count, steps = len(points), np.roll(points, -1, axis=0) - points
    steps /= np.linalg.norm(steps, axis=1, keepdims=True) + 1e-300
    straightness = (steps * np.roll(steps, 1, axis=0)).sum(axis=1)
    corners = [n for n in np.argsort(straightness)[:_MOST_CORNERS] if straightness[n] < 0.87]
    found = []
    for start, stop in permutations(corners, 2):
        part = np.arange(start, stop + 1 + count * (stop < start)) % count
        if 4 <= len(part) < count and (plane := _plane(points[part])).rise <= near < plane.width:
            # Any single corner is flat, so a stretch must turn at two places to show a plane.
            turns = (straightness[part[1:-1]] < 1 - 1e-6).sum()
            if turns > 1 and np.abs(steps[[start - 1, stop]] @ plane.normal).min() > 0.5:
                remainder = np.arange(stop, start + 1 + count * (start < stop)) % count
                found.append((plane.area, part, remainder))
    return [(part, remainder) for _, part, remainder in sorted(found, key=lambda one: -one[0])]


def _doubles_back(rim: Array, plane: _Plane, beside: dict[tuple[int, int], Array]) -> bool:
    """Whether a flat cap would lie back on a face that is there already."""
    steps = zip(rim.tolist(), np.roll(rim, -1).tolist(), strict=True)
    return any(beside[step] @ plane.normal < -0.999 for step in steps if step in beside)


def _beamwise(flat: Array, faces: Array) -> Array:
    """Flips diagonals until the triangles are Delaunay's, which span a long hole from side to side."""
    place = (flat @ (1, 1j)).tolist()
    apex = {(face[c - 2], face[c - 1]): face[c] for face in faces.tolist() for c in range(3)}
    waiting, flips = list(apex), len(flat) ** 2
    while waiting and flips:
        a, b = waiting.pop()
        if (a, b) not in apex or (b, a) not in apex:
            continue
        c, d = apex[a, b], apex[b, a]
        at_c = (place[b] - place[c]) * (place[a] - place[c]).conjugate()
        at_d = (place[a] - place[d]) * (place[b] - place[d]).conjugate()
        if (at_c * at_d).imag < -1e-9 * abs(at_c * at_d) and (c, d) not in apex:  # the two are over 180°
            del apex[a, b], apex[b, a]
            apex |= {(a, d): c, (d, c): a, (c, a): d, (b, c): d, (c, d): b, (d, b): c}
            waiting += [(a, d), (d, b), (b, c), (c, a)]
            flips -= 1
    return np.array([(a, b, c) for (a, b), c in apex.items() if a < min(b, c)], np.int64).reshape(-1, 3)
