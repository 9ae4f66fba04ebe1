"""A user's rigid body that has no view: its hull, its points, or else a block of its inertia."""

from functools import lru_cache

import numpy as np

from kinelab.app.views.models.custom import custom_look
from kinelab.app.views.models.simple import triangle_mesh, unit_mesh
from kinelab.app.views.shapes import ORANGE, Solid
from kinelab.physics.authoring.vehicle import Vehicle


@lru_cache(maxsize=8)
def bare_solids(vehicle: Vehicle) -> list[Solid]:
    """In the body's axes."""
    solids, origin = [], np.zeros(3)
    if vehicle.hull is not None:
        solids.append(Solid(triangle_mesh(vehicle.hull.tobytes(), ORANGE), origin))
    if vehicle.points:
        solids.append(Solid(custom_look({"mesh_file": "", "points": vehicle.points}).mesh, origin))
    # A block's inertia over mass about x is (y² + z²)/12, and so on.
    inertia = np.array(vehicle.inertia)
    sides = np.sqrt(np.maximum(6 * (inertia.sum() - 2 * inertia), 0.01 * inertia.max()))
    return solids or [Solid(unit_mesh("box", ORANGE[:3]), origin, np.diag(sides))]
