"""What the water needs to know of a hull, whatever its load: a light mesh, its symmetries and its faces."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinelab.physics.core import solids
from kinelab.physics.core.buoyancy import HullTree, build_tree, immersion
from kinelab.physics.core.compiler import Array, kernel
from kinelab.physics.core.progress import report
from kinelab.physics.core.vectors import Vec, as_vec, scale
from kinelab.physics.water.panels import Panels, level_axes, wet_panels

_MOST_TRIANGLES = 1500
_LIKENESS = 1e-3  # of the volume: how far two mirrored cuts may differ in a hull that counts as symmetric


@kernel
def _float(tree: HullTree, up: Vec, volume: float, low: float, high: float) -> tuple[float, Vec, float, Vec]:
    """Newton's method, kept inside a shrinking bracket."""
    level = 0.5 * (low + high)
    found = immersion(tree, up, level)
    for _ in range(100):
        if abs(found.volume - volume) <= 1e-9 * volume:
            break
        low, high = (low, level) if found.volume > volume else (level, high)
        level += (volume - found.volume) / found.area
        if not low < level < high:
            level = 0.5 * (low + high)
        found = immersion(tree, up, level)
    return level, scale(found.moment, 1.0 / volume), found.area, scale(found.area_moment, 1.0 / found.area)


@dataclass(frozen=True)
class Afloat:
    """A pose, in the hull's axes: it is wet where up·x < level."""

    up: Array
    level: float
    cb: Array
    area: float  # of the waterplane
    middle: Array  # of the waterplane


class Shape:
    def __init__(self, triangles: Array) -> None:
        self.volume, _, inertia = solids.mass_properties(triangles)
        self.spread = np.trace(inertia) / 2 * np.eye(3) - inertia  # the covariance of its volume
        self.triangles = _simplified(triangles, self.volume)
        self.corners = (
            triangles.reshape(-1, 3) if self.triangles is triangles else self.triangles.reshape(-1, 3)
        )
        low, high = self.corners.min(axis=0), self.corners.max(axis=0)
        self.centre, self.half_size = (high + low) / 2, (high - low) / 2
        self.reach = math.sqrt((self.corners**2).sum(axis=1).max())
        self._tree = build_tree(self.triangles)

    def afloat(self, up: Array, share: float) -> Afloat:
        """Held with one direction up, and with a share of its volume under water."""
        heights = self.corners @ up
        level, cb, area, middle = _float(
            self._tree, as_vec(up), share * self.volume, heights.min(), heights.max()
        )
        return Afloat(up, level, np.array(cb), area, np.array(middle))

    @cached_property
    def mirrors(self) -> tuple[int, ...]:
        """Those of x and y that it is symmetric in, judged by where it floats in some skew attitudes."""
        ups = np.array([(1, 2, 3), (3, -1, 1), (-2, 3, -2), (1, 1, -4), (4, 3, 0.5)]) / self.half_size
        ups /= np.linalg.norm(ups, axis=1, keepdims=True)

        def matches(flip: Array) -> bool:
            pairs = (
                (self.afloat(up, share), self.afloat(up * flip, share)) for up in ups for share in (0.15, 0.6)
            )
            return all(
                np.abs((one.cb - other.cb * flip) / self.half_size).max() < 3 * _LIKENESS
                for one, other in pairs
            )

        return tuple(axis for axis in (0, 1) if matches(np.where(np.arange(3) == axis, -1, 1)))

    @cached_property
    def sharpness(self) -> float:
        """From 0 for a smooth hull to 1 for one with edges, or bends tighter than a sixth of its beam."""
        panels = self.all_panels(256).panels
        normals = panels["normal"][:, :3] / panels["area"][:, None]
        gaps = np.linalg.norm(panels["centre"][:, None] - panels["centre"], axis=2)
        nearest = gaps.argsort(axis=1, kind="stable")[:, 1:5]
        turns = np.linalg.norm(normals[:, None] - normals[nearest], axis=2)
        tight = turns * np.median(self.half_size) > 3 * np.take_along_axis(gaps, nearest, axis=1)
        return min(5 * float(np.average(tight.any(axis=1), weights=panels["area"])), 1.0)

    def panels(self, up: Array, level: float, count: int) -> Panels:
        """Over the wet part, in level axes about the hull's origin."""
        mirrors = tuple(axis for axis in self.mirrors if up[axis] == 0)
        return wet_panels(self.triangles, up, level, count, mirrors, level_axes(up))

    def all_panels(self, count: int) -> Panels:
        return self.panels(np.array([0.0, 0.0, 1.0]), 2 * self.reach, count)


def to_hull_axes(up: Array) -> Array:
    """The 6×6 matrix that turns a force and a torque from the level axes into the hull's."""
    turn = np.zeros((6, 6))
    turn[:3, :3] = turn[3:, 3:] = level_axes(up).T
    return turn


def _simplified(triangles: Array, volume: float) -> Array:
    """A mesh of the same volume that is quick to cut. One that cannot be simplified is only slower."""
    if len(triangles) <= _MOST_TRIANGLES:
        return triangles
    import manifold3d

    report("Simplifying the hull", 0.0)
    corners = np.ascontiguousarray(triangles.reshape(-1, 3) + 0.0)
    _, first, faces = np.unique(corners.view("V24").ravel(), return_index=True, return_inverse=True)
    solid = manifold3d.Manifold(manifold3d.Mesh64(corners[first], faces.reshape(-1, 3).astype(np.uint64)))
    best, tolerance = triangles, 1e-3 * volume ** (1 / 3)
    for attempt in range(8):
        report("Simplifying the hull", attempt / 8)
        solid = solid.simplify(tolerance)
        if not abs(solid.volume() / volume - 1) < 0.03:
            break
        mesh = solid.to_mesh64()
        best = np.asarray(mesh.vert_properties)[:, :3][np.asarray(mesh.tri_verts)]
        if len(best) <= _MOST_TRIANGLES:
            break
        tolerance *= min(max(len(best) / _MOST_TRIANGLES, 1.3), 3)
    return np.asarray(best * (volume / solids.mass_properties(best)[0]) ** (1 / 3))
