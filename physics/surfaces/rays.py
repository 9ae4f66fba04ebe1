"""A second opinion on what a surface encloses, from a grid of rays shot through it along z."""

from typing import NamedTuple

import numpy as np

from kinelab.physics.surfaces.topology import Array

_RAYS = 48  # a side
_MOST_TESTS = 2_000_000
_OFF_CENTRE = (0.41421356, 0.73205081)  # of a cell, so that no ray meets an edge of a regular mesh


class Crossed(NamedTuple):
    """Lengths along the rays, which stand for volumes."""

    inside: float  # within the surface once or more
    miscounted: float  # counted twice, or as less than nothing


def crossed(vertices: Array, faces: Array, bounds: Array, rays: int = _RAYS) -> tuple[Crossed, int]:
    """Also the rays a side, which are fewer than asked if the triangles are many and large."""
    grid = (vertices - bounds[0]) / np.maximum(bounds[1] - bounds[0], 1e-300) * rays
    x, y = (grid[:, axis][faces.T] - _OFF_CENTRE[axis] for axis in range(2))
    left, front = np.ceil(x.min(axis=0)), np.ceil(y.min(axis=0))
    wide, deep = np.ceil(x.max(axis=0)) - left, np.ceil(y.max(axis=0)) - front
    counts = (wide * deep).astype(np.int64)
    if counts.sum() > _MOST_TESTS and rays > 3:
        return crossed(vertices, faces, bounds, rays // 2)
    face = np.repeat(np.arange(len(faces)), counts)
    row, column = np.divmod(np.arange(len(face)) - (np.cumsum(counts) - counts)[face], wide[face])
    row, column = row + front[face], column + left[face]
    x, y = x[:, face] - column, y[:, face] - row
    weights = x[[1, 2, 0]] * y[[2, 0, 1]] - x[[2, 0, 1]] * y[[1, 2, 0]]
    hit = (weights > 0).all(axis=0) | (weights < 0).all(axis=0)
    weights, ray = weights[:, hit], (row * (rays + 2) + column)[hit]
    height = (weights * grid[:, 2][faces[face[hit]].T]).sum(axis=0) / weights.sum(axis=0)
    order = np.lexsort((height, ray))
    ray, entered = ray[order], np.cumsum(-np.sign(weights[0, order]))
    first = np.searchsorted(ray, ray)
    winding = (entered - np.append(0, entered)[first])[:-1]
    lengths = np.diff(height[order]) * (np.diff(ray) == 0)
    return Crossed(float(lengths @ (winding > 0)), float(lengths @ np.abs(winding - (winding > 0)))), rays
