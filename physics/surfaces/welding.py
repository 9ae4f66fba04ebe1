"""Joins the vertices that are meant to be one, and completes a half hull."""

import numpy as np

from kinelab.physics.errors import InputError
from kinelab.physics.surfaces.topology import Array, Sides, alike, groups, sides_of, size_of

_WELD = 1e-7  # of the mesh's reach: about the rounding of the 32-bit floats that most formats hold
_LOOSE_WELD = 5e-6  # of its size: for corners on a crack, as text with six digits leaves them
_ON_THE_PLANE = 1e-4  # of its size


def weld(vertices: Array, faces: Array) -> tuple[Array, Array, Sides, int]:
    """The vertices, the faces that still have three corners, their sides, and how many vertices went."""
    from scipy.spatial import KDTree

    used = np.bincount(faces.ravel(), minlength=len(vertices)) > 0
    vertices, faces = vertices[used], (np.cumsum(used) - 1)[faces]
    # Far from the origin, a share of the reach would swallow the mesh's own detail.
    size, reach = size_of(vertices), float(np.abs(vertices).max())
    first, labels = alike(np.rint(vertices / (_WELD * min(reach, 16 * size) or 1.0)))
    vertices, faces = vertices[first], _whole(labels[faces])
    sides = sides_of(faces)
    if len(cracked := np.unique(sides.open_edges())):
        gap = _LOOSE_WELD * size + 2 * _WELD * min(reach, 1000 * size)
        distances, near = KDTree(vertices[cracked]).query(vertices[cracked], 8, distance_upper_bound=gap)
        rows, columns = np.nonzero(np.isfinite(distances))
        labels = groups(len(vertices), cracked[rows], cracked[near[rows, columns]])
        vertices, faces = vertices[np.unique(labels, return_index=True)[1]], _whole(labels[faces])
        sides = sides_of(faces)
    return vertices, faces, sides, int(used.sum()) - len(vertices)


def _whole(faces: Array) -> Array:
    faces = faces[(faces != faces[:, (1, 2, 0)]).all(axis=1)]
    if len(faces) == 0:
        raise InputError("the mesh has no triangle with any area; export it again")
    return np.asarray(faces)


def cut_plane(vertices: Array, rims: Array, axis: int) -> float | None:
    """Where along `axis` a half hull was cut: the one side of its bounds on which it stands open.

    `rims` holds the numbers of the vertices round its holes.
    """
    near, found = _ON_THE_PLANE * size_of(vertices), []
    for place in (vertices[:, axis].min(), vertices[:, axis].max()):
        rim = vertices[rims[np.abs(vertices[rims, axis] - place) <= near]]
        if len(rim) > 2 and np.linalg.svd(rim - rim.mean(axis=0), compute_uv=False)[1] > 100 * near:
            found.append(float(place))
    return found[0] if len(found) == 1 else None


def mirrored(vertices: Array, faces: Array, axis: int) -> tuple[Array, Array, str]:
    """The mesh with its mirror image, and a note. The plane is 0 along `axis`, or where the mesh was cut."""
    vertices, faces, sides, _ = weld(vertices, faces)
    across, near, name = vertices[:, axis], _ON_THE_PLANE * size_of(vertices), "xyz"[axis]
    low, high = across.min(), across.max()
    cut = cut_plane(vertices, np.unique(sides.ends[sides.sharing == 1]), axis)
    plane = 0.0 if cut is None or min(abs(low), abs(high)) <= near else cut
    if low < plane - near and high > plane + near:
        raise InputError(
            f"the mesh lies on both sides of {name} = 0 and is not cut open along one side, "
            "so it is no half hull; leave out mirror"
        )
    vertices[np.abs(across - plane) <= near, axis] = plane
    image = vertices.copy()
    image[:, axis] = 2 * plane - image[:, axis]
    both = np.vstack([faces, faces[:, ::-1] + len(vertices)])
    return np.vstack([vertices, image]), both, f"Mirrored in the file's plane {name} = {plane:.8g}."
