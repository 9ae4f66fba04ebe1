"""Finds the point of a vehicle that the mouse is on."""

import numpy as np

from kinelab.app.views.shapes import Solid
from kinelab.physics.core.compiler import Array


def pick(solid: Solid, eye: Array, direction: Array) -> Array:
    """The first point that a ray meets, in the mesh's axes; after a miss, the corner nearest to the ray."""
    start, along = np.linalg.solve(solid.axes, np.column_stack([eye - solid.position, direction])).T
    corners = solid.mesh.vertices[:, :3].astype(float)
    a, b, c = (corners[solid.mesh.indices.ravel()[corner::3]] - start for corner in range(3))
    # The ray is inside a triangle when it passes all three edges on the same side.
    weights = np.column_stack([np.cross(b, c) @ along, np.cross(c, a) @ along, np.cross(a, b) @ along])
    inside = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
    if not inside.any():
        return np.asarray(corners[np.linalg.norm(np.cross(corners - start, along), axis=1).argmin()])
    shares = weights[inside] / weights[inside].sum(axis=1, keepdims=True)
    hits = shares[:, :1] * a[inside] + shares[:, 1:2] * b[inside] + shares[:, 2:] * c[inside]
    return np.asarray(start + hits[(hits @ along).argmin()])
