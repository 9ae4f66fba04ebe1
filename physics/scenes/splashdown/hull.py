"""From the parameters to the hull that floats: the crew module, a simple solid, or a user's mesh."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.kit import (
    Array,
    HullTree,
    InputError,
    Values,
    build_tree,
    file_axes,
    mesh_solid,
    solids,
)


@dataclass(frozen=True, eq=False)
class Hull:
    """The body's origin is the module's default CG, or any other hull's centroid."""

    triangles: Array
    origin: Array  # where that is in the mesh's own coordinates, once they are scaled and turned
    volume: float  # that it can displace
    solid_volume: float  # the same, less any sealed hollows
    inertia: Array  # over mass, as a uniform solid
    notes: tuple[str, ...] = ()

    @cached_property
    def tree(self) -> HullTree:
        return build_tree(self.triangles)

    @cached_property
    def bounds(self) -> Array:
        corners = self.triangles.reshape(-1, 3)
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    @property
    def size(self) -> Array:
        return np.asarray(self.bounds[1] - self.bounds[0])


class _Recipe(NamedTuple):
    kind: str
    source: Any  # the module's shape, a solid's size, or a mesh file
    scale: float = 1.0
    up: str = "z"
    forward: str = "auto"
    repair: str = "none"
    mirror: bool = False


def capsule_shape(values: Values) -> solids.CapsuleShape:
    return solids.CapsuleShape(*(values[name] for name in solids.CapsuleShape._fields))


def hull_of(values: Values) -> Hull:
    kind, file = values["hull"], values["hull_file"]
    if bool(file) != (kind == "mesh"):
        raise InputError('hull = "mesh" and hull_file go together; give both or neither')
    if kind == "mesh":
        return _hull(_Recipe(kind, file, *(values[f"hull_{name}"] for name in _Recipe._fields[2:])))
    return _hull(_Recipe(kind, capsule_shape(values) if kind == "capsule" else values["hull_size"]))


def from_file_axes(values: Values) -> Array:
    """The matrix that scales and turns a place in the mesh's file. `Hull.origin` is yet to be taken off."""
    if values["hull"] != "mesh":
        return np.eye(3)
    return np.asarray(
        values["hull_scale"] * file_axes(values["hull_file"], values["hull_up"], values["hull_forward"])
    )


def bag_places(values: Values) -> Array:
    angles = np.arange(values["bag_count"]) * 2 * np.pi / max(values["bag_count"], 1)
    # The first is abeam, so that the ring is the same fore and aft and brings no trim.
    ring = values["bag_spread"] * np.column_stack([np.sin(angles), np.cos(angles), 0 * angles])
    return np.asarray(ring + np.array([0, 0, values["bag_height"]]))


@lru_cache(maxsize=4)
def _hull(recipe: _Recipe) -> Hull:
    if recipe.kind == "capsule":
        profile = solids.capsule_profile(recipe.source)
        if len(profile) == 0:
            keel = recipe.source.shield_centre - recipe.source.shield_radius
            raise InputError(
                f"the hull is empty: top_height and cone_apex must be above its keel at {keel:g} m"
            )
        triangles = solids.revolve(profile)
        volume, _, inertia = solids.mass_properties(triangles)
        return Hull(triangles, np.zeros(3), volume, volume, inertia)
    if recipe.kind != "mesh":
        return _about_centroid(solids.primitive(recipe.kind) * recipe.source, np.empty((0, 3, 3)), ())
    return _about_centroid(*mesh_solid(*recipe[1:]))


def _about_centroid(surface: Array, hollows: Array, notes: tuple[str, ...]) -> Hull:
    solid_volume, centroid, inertia = solids.mass_properties(np.concatenate([surface, hollows]))
    volume = solids.mass_properties(surface)[0] if len(hollows) else solid_volume
    return Hull(surface - centroid, centroid, volume, solid_volume, inertia, notes)
