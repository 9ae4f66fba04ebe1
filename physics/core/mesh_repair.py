"""Turns the triangles of a user's file into a closed surface that faces outward, and says what that took."""

from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.surfaces.bodies import Body, cells, plain_bodies, with_annexes, without_sheets
from kinelab.physics.surfaces.caps import Caps, cap
from kinelab.physics.surfaces.rays import crossed
from kinelab.physics.surfaces.topology import (
    alike,
    areas,
    counted,
    groups,
    sides_of,
    size_of,
    turned,
    volumes,
    without_repeats,
)
from kinelab.physics.surfaces.union import unite
from kinelab.physics.surfaces.welding import cut_plane, mirrored, weld

_NO_VOLUME = "the mesh encloses no volume; a hull must be a closed solid, not a sheet"
_MOST_CRACKED_EDGES = 50_000  # a mesh with more is refused at once, unless it is to be capped


class Mended(NamedTuple):
    vertices: Array
    faces: Array  # the surfaces that displace water
    hollows: Array  # those of sealed hollows inside them, facing inward
    notes: tuple[str, ...]


class OpenMeshError(InputError):
    def __init__(self, holes: int, edges: Array, capping: bool = False, halved: bool = False) -> None:
        """`capping` if caps were asked for, and `halved` if the mesh looks like half a hull."""
        places = ", ".join(f"{part:.4g}" for part in edges[0, 0])
        doubt = ", too far from flat to cap without guessing" * capping
        remedy = "choose mirror if it is half a hull; or else " * halved
        super().__init__(
            f"the mesh is open, with {counted(holes, 'hole')} ({counted(len(edges), 'edge')} round them, "
            f"one at {places}){doubt}; {remedy}close it, or choose the repair "
            f"{'cap or ' * (not capping)}convex_hull"
        )
        self.holes, self.edges, self.halved = holes, edges, halved  # edges are (n, 2, 3)


def mend(
    vertices: Array, faces: Array, repair: str, *, mirror: bool = False, across: int = 1, wetted: bool = False
) -> Mended:
    """`repair` is none, cap or convex_hull. A mesh that stays open raises OpenMeshError.

    `mirror` completes a half hull along the axis `across`. A `wetted` mesh gets a lid at its top.
    """
    notes = []
    if mirror:
        vertices, faces, note = mirrored(vertices, faces, across)
        notes.append(note)
    if repair == "convex_hull":
        notes.append("The convex hull is used: hollows and gaps between bodies count as solid.")
        return Mended(vertices, convex_hull(vertices, np.unique(faces)), faces[:0], tuple(notes))
    total = len(faces)
    vertices, faces, sides, welded = weld(vertices, faces)
    notes += [f"Welded {welded:,} duplicate vertices."] * (welded > 0 and not mirror and not wetted)
    given, (bodies, rest) = faces, plain_bodies(vertices, faces, sides)
    if len(rest) and bodies:
        bodies, rest = with_annexes(vertices, faces, bodies, rest)
    if len(rest):
        rest = rest[without_repeats(faces[rest], either_way=False)]
        faces, walls, caps = _closed(
            vertices, faces, rest, repair == "cap", wetted, None if mirror else across
        )
        bodies += _bodies_of(vertices, faces, walls)
        notes += _cap_notes(caps, wetted and repair != "cap")
    if not bodies:
        raise InputError(_NO_VOLUME)
    used = np.zeros(len(faces), bool)
    used[np.concatenate([body.source for body in bodies])] = True
    if (dropped := total - int(used[: len(given)].sum())) and not wetted:
        notes.append(f"Left out {counted(dropped, 'triangle')} that repeat others or enclose nothing.")
    return _as_one(vertices, given, bodies, notes)


def convex_hull(vertices: Array, used: Array) -> Array:
    """Faces, turned outward, round the vertices with these numbers."""
    from scipy.spatial import ConvexHull, QhullError

    if np.abs(vertices[used]).max() > 1000 * size_of(
        vertices[used]
    ):  # Qhull's tolerance grows with the reach
        vertices = vertices - vertices[used[0]]
    try:
        hull = ConvexHull(vertices[used])
    except QhullError:
        raise InputError("the mesh is flat, and has no convex hull; a hull must be a solid") from None
    faces = used[hull.simplices]
    a, b, c = (vertices[faces[:, corner]] for corner in range(3))
    inward = np.einsum("ij,ij->i", np.cross(b - a, c - a), hull.equations[:, :3]) < 0
    return turned(faces, inward)


def _closed(
    vertices: Array, faces: Array, rest: Array, capping: bool, wetted: bool, across: int | None
) -> tuple[Array, Array, Caps | None]:
    """The faces with any caps after them, and the numbers of `rest` and the caps, less any sheets."""
    walls = rest[without_sheets(faces[rest])]
    twin = alike(np.sort(faces[rest], axis=1))[1]
    loose = ~np.isin(twin, twin[np.isin(rest, walls)])
    area = areas(vertices, faces)
    # A sheet with two sides, such as a sail or a fin, has no hole; unless it is most of the mesh.
    if (np.bincount(twin)[twin[loose]] > 1).all() and area[rest[loose]].sum() < 2 / 3 * area.sum():
        return faces, walls, None
    if np.linalg.matrix_rank(vertices - vertices[0], 1e-7 * size_of(vertices)) < 3:
        raise InputError(_NO_VOLUME)
    if (np.bincount(twin)[twin[loose]] > 1).all():
        rest = rest[without_repeats(faces[rest], either_way=True)]
    faces = faces.copy()
    faces[rest] = turned(faces[rest], sides_of(faces[rest]).against_neighbours())
    edges, caps = sides_of(faces[rest]).open_edges(), None
    if len(edges):
        halved = across is not None and cut_plane(vertices, np.unique(edges), across) is not None
        if capping or len(edges) <= _MOST_CRACKED_EDGES:
            caps = cap(vertices, faces[rest], edges, capping, wetted)._replace(halved=halved)
            edges = np.vstack([edges[:0], *(np.column_stack([np.roll(rim, -1), rim]) for rim in caps.left)])
        if caps is None or caps.left:
            holes = len(np.unique(groups(len(vertices), *edges.T)[edges[:, 0]]))
            raise OpenMeshError(holes, vertices[edges], capping, halved)
        rest, faces = np.append(rest, len(faces) + np.arange(len(caps.faces))), np.vstack([faces, caps.faces])
    return faces, rest, caps


def _bodies_of(vertices: Array, faces: Array, walls: Array) -> list[Body]:
    """Of faces that have no hole left."""
    if len(walls) == 0:
        return []
    found, rest = plain_bodies(vertices, faces[walls], sides_of(faces[walls]))
    bodies = [body._replace(source=walls[body.source]) for body in found]
    shared = walls[rest][without_sheets(faces[walls[rest]])]
    return bodies + (cells(vertices, faces[shared], shared) if len(shared) else [])


def _cap_notes(caps: Caps | None, lids_only: bool) -> list[str]:
    if caps is None:
        return []
    notes = [f"Closed {counted(caps.cracks, 'crack')} between faces."] * (caps.cracks > 0)
    notes += [f"Capped {counted(caps.holes, 'hole')}."] * (caps.holes > 0 and not lids_only)
    if caps.holes and caps.halved and not lids_only:
        notes.append("It was open along one side. If it is half a hull, choose mirror.")
    if caps.bent:
        notes.append(
            f"The cap on {counted(caps.bent, 'hole')} with an uneven rim runs straight across, "
            "like a deck with no camber."
        )
    return notes


def _as_one(vertices: Array, given: Array, bodies: list[Body], notes: list[str]) -> Mended:
    united = unite(vertices, bodies) if len(bodies) > 1 else None
    cavities = set(united.cavities if united else ())
    solids = [body for number, body in enumerate(bodies) if number not in cavities]
    source, faces = np.concatenate([body.source for body in solids]), np.vstack([b.faces for b in solids])
    if len(solids) > 1:
        order = np.argsort(source, kind="stable")
        source, faces = source[order], faces[order]
    own = (source < len(given)) & (np.bincount(source)[source] == 1)
    if flipped := int((faces[own, 0] != given[source[own], 0]).sum()):
        notes.append(f"Turned {counted(flipped, 'flipped face')} to face outward.")
    hollows = faces[:0]
    if united:
        vertices, faces, hollows, _ = united
        if len(solids) > 1:
            notes.append(f"United {len(solids):,} bodies: what overlaps or lies within another counts once.")
        if -volumes(vertices, hollows).sum() > 1e-4 * volumes(vertices, faces).sum():
            notes.append("The hollows sealed inside the hull keep water out, and weigh nothing.")
    rays, _ = crossed(vertices, faces, np.array([vertices.min(axis=0), vertices.max(axis=0)]))
    if rays.miscounted > 1e-3 * rays.inside:
        notes.append(
            f"The surface passes through itself, so about {rays.miscounted / (rays.inside or 1):.1%} of the "
            "volume is counted wrongly; mend it in your modeller."
        )
    return Mended(vertices, faces, hollows, tuple(notes))
