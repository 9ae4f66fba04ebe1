"""What a user says about a rigid body, and the records that our laws need for it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinelab.physics.authoring.mesh_solids import mesh_solid
from kinelab.physics.core.buoyancy import HullTree, build_tree
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.contact import Gear, contact_points
from kinelab.physics.core.rigid_body import Mass, mass_of
from kinelab.physics.core.solids import primitive
from kinelab.physics.core.vectors import X_AXIS, Y_AXIS, Z_AXIS, rotation_about
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.spec.mesh_param import MeshParam
from kinelab.physics.spec.params import Vector, number_within
from kinelab.physics.spec.points import Point, PointTable

_SOLIDS = ("box", "cylinder", "sphere", "boat")
_POSITIVE, _NOT_NEGATIVE = (1e-12, 1e15), (0.0, 1e15)
_FIGURES = ("gravity", "water_density", "drag_area", "air_density", "linear_drag", "angular_drag")


class BodyLaws(NamedTuple):
    mass: Mass
    gear: Gear
    hull: HullTree
    floats: bool
    gravity: float
    water_density: float
    drag_area: float
    air_density: float
    linear_drag: float
    angular_drag: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Vehicle:
    """Places are in the body's axes, from its CG. The ground and the water both lie at z = 0."""

    mass: float  # kg
    inertia: Sequence[float]  # over mass, about x, y and z, in m²
    gravity: float = 9.81
    points: Sequence[Point] = ()  # sprung points that meet the ground
    hull: Array | None = None  # triangles that displace water, from solid_hull or mesh_hull
    water_density: float = 1025.0
    drag_area: float = 0.0  # m²: the drag coefficient times its area
    air_density: float = 1.225
    linear_drag: float = 0.0  # N·s/m
    angular_drag: float = 0.0  # N·m·s

    def __post_init__(self) -> None:
        """Checks here, so that a mistake is blamed on the line that makes the vehicle."""
        checked = {name: number_within(name, getattr(self, name), _NOT_NEGATIVE) for name in _FIGURES}
        inertia = Vector("inertia", (1, 1, 1), "", limits=_POSITIVE, slider=(0, 1)).check(self.inertia)
        mass, points = (
            number_within("mass", self.mass, _POSITIVE),
            PointTable("points", (), "").check(self.points),
        )
        vars(self).update(checked, mass=mass, inertia=inertia, points=points)
        if self.hull is not None:
            hull = vars(self)["hull"] = np.asarray(self.hull, float)
            if hull.shape[1:] != (3, 3) or not _is_closed(hull):
                raise InputError(
                    "a hull is a closed surface of (n, 3, 3) triangles; use solid_hull or mesh_hull"
                )

    def laws(self) -> BodyLaws:
        mass = mass_of(self.mass, np.zeros(3), np.diag(self.inertia))
        table = np.array([(*point.position, *point[1:]) for point in self.points]).reshape(-1, 7)
        gear = Gear(contact_points(mass, table[:, :3], *table[:, 3:].T))
        hull = primitive("box") if self.hull is None else self.hull  # any tree, to keep to one kernel
        figures = (getattr(self, name) for name in _FIGURES)
        return BodyLaws(mass, gear, _tree(hull.tobytes()), self.hull is not None, *figures)


def _is_closed(triangles: Array) -> bool:
    """A closed surface's areas cancel, and it encloses a volume."""
    areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    cancel = np.abs(areas.sum(axis=0)).max() <= 1e-6 * np.abs(areas).sum()
    return bool(cancel and (areas * triangles[:, 0]).sum() > 0)


@lru_cache(maxsize=4)
def _tree(triangles: bytes) -> HullTree:
    return build_tree(np.frombuffer(triangles).reshape(-1, 3, 3))


def solid_hull(kind: str, size: Sequence[float]) -> Array:
    """A box, cylinder (along x), sphere or boat of this length, beam and height. Add a vector to move it."""
    if kind not in _SOLIDS:
        raise unknown_name("solid", kind, _SOLIDS)
    sides = Vector("size", (1, 1, 1), "", limits=_POSITIVE, slider=(0, 1)).check(size)
    return np.asarray(primitive(kind) * sides)


def mesh_hull(path: str | os.PathLike[str]) -> Array:
    """A closed mesh, about its file's own origin, in the units and axes that its format states."""
    file = MeshParam("hull", "", "").check(Path(path))
    assert not isinstance(file, str), "only an empty path gives no mesh"
    return mesh_solid(file, file.unit, "y" if file.y_up else "z", "auto", "none", mirror=False).surface


def attitude(roll: float = 0.0, pitch: float = 0.0, yaw: float = 0.0) -> Array:
    """A rotation from angles in radians: right side down, nose up, and nose to the left."""
    turns = (rotation_about(Z_AXIS, yaw), rotation_about(Y_AXIS, -pitch), rotation_about(X_AXIS, roll))
    return np.asarray(np.linalg.multi_dot([np.array(turn) for turn in turns]))
