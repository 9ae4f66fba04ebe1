"""Makes a mesh to draw from a user's file, with its colours and textures."""

from collections.abc import Sequence

import numpy as np

from kinelab.app.views.modelling import MOST_DRAWN, assemble, paint, thinned
from kinelab.app.views.shapes import WHITE, Mesh, Patch
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.mesh_readers.materials import Part

MOST_TEXTURED = 100_000  # triangles: merging corners would smear a texture, so more of them are kept


def painted_mesh(parts: Sequence[Part], turn: Array | None = None, offset: Array | None = None) -> Mesh:
    """`turn` may also scale, and `offset` is added after it."""
    corners = np.concatenate([part.corners for part in parts]).reshape(-1, 3)
    corners = corners if turn is None else corners @ turn.T + (0.0 if offset is None else offset)
    faces = np.arange(len(corners)).reshape(-1, 3)
    textured = any(part.material.texture is not None for part in parts)
    triangles, kept = thinned(corners, faces, MOST_TEXTURED if textured else MOST_DRAWN)
    areas = np.linalg.norm(
        np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1
    )
    real = areas > 2e-12 * areas.max(initial=0)  # stricter than `paint`, which then drops none
    if not real.any():
        raise InputError("none of the mesh's triangles has any area")
    rows, kept = paint(triangles[real], WHITE, 0.4), kept[real]
    rows[:, 6:9] = np.concatenate([part.colours for part in parts])[kept].reshape(-1, 3)
    if not textured:
        return assemble(rows, two_sided=True)

    places = np.concatenate([part.places for part in parts])[kept].reshape(-1, 2)
    whole = assemble(np.hstack([rows, places], dtype=np.float32))
    ends = (3 * np.searchsorted(kept, np.cumsum([0, *(len(part.corners) for part in parts)]))).tolist()
    patches = tuple(
        Patch(first, stop - first, *part.material)
        for part, first, stop in zip(parts, ends, ends[1:], strict=False)
        if stop > first
    )
    coarse = None
    if len(kept) > MOST_DRAWN:
        coarse = assemble(paint(thinned(corners, faces, MOST_DRAWN)[0], WHITE), two_sided=True)
    return Mesh(whole.vertices, whole.indices, True, patches, coarse)
