"""Makes one solid of bodies that overlap, nest or touch, with manifold3d, and checks it with rays."""

from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.errors import InputError
from kinelab.physics.surfaces.bodies import Body
from kinelab.physics.surfaces.rays import crossed
from kinelab.physics.surfaces.topology import Array, members, sides_of, size_of, volumes

_HAIR = 1e-6  # of the mesh's size: a gap that is only the rounding of its numbers
_MOST_COMPARED = 2000  # bodies whose bounds are compared pair by pair
_MOST_SWOLLEN = 100_000  # triangles


class United(NamedTuple):
    vertices: Array
    faces: Array  # the surface that water can reach
    hollows: Array  # facing inward
    cavities: list[int]  # the bodies that were taken as hollows


def unite(vertices: Array, bodies: list[Body]) -> United | None:
    """None if the bodies stand apart, and so need no change."""
    from manifold3d import ManifoldError

    bounds = np.array(
        [[vertices[body.faces].min((0, 1)), vertices[body.faces].max((0, 1))] for body in bodies]
    )
    whole = np.array([bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)])
    middle, hair = whole.mean(axis=0), _HAIR * size_of(whole)
    if len(bodies) <= _MOST_COMPARED:
        meeting = (bounds[:, None, 0] <= bounds[None, :, 1] + hair).all(axis=2)
        if (meeting & meeting.T).sum() == len(bodies):
            return None
    centred, given = vertices - middle, np.vstack([body.faces for body in bodies])
    try:
        parts = [_solid(centred, body.faces) for body in bodies]
        material, cavities = _less_hollows(parts, bodies, bounds, hair)
        joined = _sum(parts)
        _check(centred, given, joined, whole - middle)
        filled = _filled(joined)
        if len(given) <= _MOST_SWOLLEN:  # plates that miss each other by a hair still keep the water out
            sealed = _filled(_sum([_swollen(part, hair) for part in parts]))
            if sealed.volume() > 1.001 * filled.volume() + 4 * hair * joined.surface_area():
                filled = sealed
        material = _sum(material) if cavities else joined
        if filled.num_tri() == len(given) and not cavities and _alike(filled, sum(b.volume for b in bodies)):
            return None
        places, faces = _arrays(filled)
        if _alike(material, filled.volume()) or material.volume() < 1e-9 * filled.volume():
            return United(places + middle, faces, faces[:0], cavities)
        more, hollows = _arrays(filled - material)
    except ManifoldError as error:
        raise _failure(str(error)) from None
    return United(np.vstack([places, more]) + middle, faces, hollows[:, ::-1] + len(places), cavities)


def _failure(cause: str) -> InputError:
    return InputError(
        f"its bodies cannot be united ({cause}); do it in your modeller, or choose the repair convex_hull"
    )


def _solid(vertices: Array, faces: Array) -> Any:
    from manifold3d import Manifold, Mesh64

    used, own = np.unique(faces, return_inverse=True)
    return Manifold(Mesh64(vertices[used], np.ascontiguousarray(own.reshape(-1, 3), np.uint64)))


def _arrays(solid: Any) -> tuple[Array, Array]:
    mesh = solid.to_mesh64()
    return np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, np.int64)


def _sum(parts: list[Any]) -> Any:
    from manifold3d import Manifold, OpType

    return Manifold.batch_boolean(parts, OpType.Add)


def _alike(solid: Any, volume: float) -> bool:
    return bool(abs(solid.volume() - volume) <= 1e-9 * volume)


def _swollen(part: Any, hair: float) -> Any:
    low, high = np.reshape(part.bounding_box(), (2, 3))
    middle = (low + high) / 2
    return part.translate(-middle).scale(1 + 2 * hair / (high - low)).translate(middle)


def _filled(solid: Any) -> Any:
    """With its sealed hollows filled, which are the shells that face inward."""
    vertices, faces = _arrays(solid)
    shell = sides_of(faces).patches()
    enclosed = np.bincount(shell, volumes(vertices, faces))
    if enclosed.min() >= 0:
        return solid
    return _sum([_solid(vertices, faces[own]) for own in members(shell) if enclosed[shell[own[0]]] > 0])


def _less_hollows(
    parts: list[Any], bodies: list[Body], bounds: Array, hair: float
) -> tuple[list[Any], list[int]]:
    """The solid bodies less their hollows; and the hollows, which lie within one and face the other way."""
    inside_out, volume = np.array([b.inside_out for b in bodies]), np.array([b.volume for b in bodies])
    if inside_out.all() or not inside_out.any():
        return parts, []
    hollow = np.zeros(len(bodies), bool)
    held: list[list[Any]] = [[] for _ in bodies]
    for small in np.argsort(-volume):
        around = ((bounds[:, 0] <= bounds[small, 0] + hair) & (bounds[:, 1] >= bounds[small, 1] - hair)).all(
            1
        )
        around &= ~hollow & (inside_out != inside_out[small]) & (volume > (1 + 1e-6) * volume[small])
        for large in np.flatnonzero(around):
            if (parts[small] - parts[large]).volume() <= 1e-6 * volume[small]:
                hollow[small] = True
                held[large].append(parts[small])
    solids = [parts[n] - _sum(held[n]) if held[n] else parts[n] for n in np.flatnonzero(~hollow)]
    return solids, np.flatnonzero(hollow).tolist()


def _check(vertices: Array, faces: Array, joined: Any, bounds: Array) -> None:
    """Rays must spend as long inside the union as inside any of its bodies."""
    before, rays = crossed(vertices, faces, bounds)
    after, fewer = crossed(*_arrays(joined), bounds, rays)
    if fewer < rays:
        before, _ = crossed(vertices, faces, bounds, fewer)
    if joined.is_empty() or abs(after.inside - before.inside) > 1e-3 * before.inside:
        raise _failure("the surface of one passes through itself")
