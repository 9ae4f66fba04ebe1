"""Small vehicles as touchdown values, from rows in Orbiter's frame. All their numbers are invented."""

import numpy as np

from kinelab.physics import Scenario
from kinelab.physics.core.stance import firm, release_height, standing
from kinelab.physics.formats.orbiter.frame import from_orbiter
from kinelab.physics.spec.points import Point

WREN = [
    ((0, -1.4, 3.1), 4e4, 6e3, 1.2, 0.02),
    ((-1.7, -1.4, -0.9), 7e4, 9e3, 2, 0.02),
    ((1.7, -1.4, -0.9), 7e4, 9e3, 2, 0.02),
]
_FEET = [(0, -2, 3), (-3, -2, 0), (0, -2, -3), (3, -2, 0)]
FEELERS = [((x, -3.3, z), 50, 20, 2, 2) for x, _, z in _FEET[1:]]


def moth(stiffness=2e4, damping=9e3, mu=2):
    return [(place, stiffness, damping, mu, mu) for place in _FEET]


def vessel(rows, mass=1800, gravity=9.81, **params):
    points = [Point(from_orbiter(place), *rest) for place, *rest in rows]
    places = np.array([point.position for point in points], float)
    bearing = firm(np.array([point.stiffness for point in points]), mass * gravity)
    up_axis = standing(places, None, bearing).up_axis
    given = {"vehicle": "custom", "points": points, "mass": mass, "gravity": gravity, "inertia": (2, 3, 4)}
    given |= {"up_axis": up_axis, "height": release_height(places, up_axis, bearing)}
    return Scenario("touchdown").with_params(given | params)
