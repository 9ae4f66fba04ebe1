"""Turns ribbons, puffs and veils into triangles, in the one format that effect.vert.glsl reads."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from kinelab.app.frames.camera import Eye
from kinelab.app.render.graphics import Graphics
from kinelab.app.views.shapes import Puffs, Ribbon, Triangles
from kinelab.physics.core.compiler import Array

_LAYOUT = "place:3f tangent:3f corner:2f size:4f colour:4f"
_PLACE, _TANGENT, _CORNER, _COLOUR = slice(0, 3), slice(3, 6), slice(6, 8), slice(12, 16)
_HALF_WIDTH, _LEAST_PIXELS, _DASHES, _GLOW = range(8, 12)
_QUAD = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])
_DASH_PIXELS = 12.0


@lru_cache(maxsize=2)
def _quad_indices(count: int, step: int) -> Array:
    return (step * np.arange(count, dtype=np.int32)[:, None] + np.array([0, 1, 2, 2, 1, 3], np.int32)).ravel()


def _quads(count: int, step: int) -> Array:
    return _quad_indices(max(1024, 1 << count.bit_length()), step)[: 6 * count]


def _lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.vecdot(vectors, vectors)))


def _ribbon(ribbon: Ribbon, eye: Eye, metres_a_pixel: float) -> tuple[Array, Array]:
    offsets = ribbon.points - eye.position
    steps = offsets[1:] - offsets[:-1]
    rows = np.zeros((len(offsets), 16), np.float32)
    rows[:, _PLACE], rows[:, _COLOUR] = offsets, ribbon.colours
    rows[1:, _TANGENT] = steps
    rows[:-1, _TANGENT] += steps
    # The shader fades the outermost pixel, so the ribbon is drawn that much wider.
    rows[:, _HALF_WIDTH], rows[:, _LEAST_PIXELS] = ribbon.width / 2, ribbon.pixels / 2 + 0.6
    if ribbon.dashed:
        directions = offsets / (_lengths(offsets)[:, None] + 1e-30)
        if eye.parallel:
            directions = offsets @ eye.axes[:2].T / eye.parallel
        turned = _lengths(directions[1:] - directions[:-1])
        to_the_end = np.cumsum(turned[::-1])[::-1]  # dashes are counted back from the last point
        rows[:-1, _DASHES] = to_the_end / (metres_a_pixel * _DASH_PIXELS)
    rows = np.repeat(rows, 2, axis=0)
    rows[0::2, 6], rows[1::2, 6] = -1, 1
    return rows, _quads(len(steps), 2)


def _puffs(puffs: Puffs, eye: Array) -> tuple[Array, Array]:
    rows = np.zeros((len(puffs.radii), 4, 16), np.float32)
    rows[..., _PLACE], rows[..., _COLOUR] = (puffs.centres - eye)[:, None], puffs.colours[:, None]
    rows[..., _CORNER], rows[..., _HALF_WIDTH], rows[..., _GLOW] = _QUAD, puffs.radii[:, None], puffs.glow
    return rows.reshape(-1, 16), _quads(len(rows), 4)


def _triangles(triangles: Triangles, eye: Array) -> tuple[Array, Array]:
    rows = np.zeros((len(triangles.corners), 16), np.float32)
    rows[:, _PLACE], rows[:, _COLOUR] = triangles.corners - eye, triangles.colours
    return rows, np.arange(len(rows), dtype=np.int32)


class Effects:
    def __init__(self, graphics: Graphics) -> None:
        self._program = graphics.program("effect", "effect")
        self._vertices, self._indices = (
            graphics.context.buffer(reserve=1024, dynamic=True) for _ in range(2)
        )
        self._array = graphics.vertex_array(self._program, self._vertices, _LAYOUT, self._indices)

    def draw(
        self, shapes: Sequence[Ribbon | Puffs | Triangles], eye: Eye, clip: Array, metres_a_pixel: float
    ) -> None:
        vertices, indices, count = [], [], 0
        for shape in shapes:
            if isinstance(shape, Ribbon):
                rows, order = _ribbon(shape, eye, metres_a_pixel)
            else:
                rows, order = (
                    _puffs(shape, eye.position)
                    if isinstance(shape, Puffs)
                    else _triangles(shape, eye.position)
                )
            vertices.append(rows)
            indices.append(order + count)
            count += len(rows)
        if not (drawn := sum(map(len, indices))):
            return
        for buffer, parts in ((self._vertices, vertices), (self._indices, indices)):
            data = np.concatenate(parts)
            buffer.orphan(data.nbytes)
            buffer.write(data)
        self._program.set(clip_from_offset=clip, eye_axes=eye.axes, metres_a_pixel=metres_a_pixel)
        self._program.set(parallel=eye.gaze)
        self._array.render(vertices=drawn)
