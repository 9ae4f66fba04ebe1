"""A user's own vehicle."""

from functools import lru_cache
from itertools import combinations

import numpy as np

from kinelab.app.views.modelling import assemble, ball, paint, rod
from kinelab.app.views.shapes import Mesh, colour
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.points import Point


def custom_body(values: Values) -> Mesh:
    return _frame(values["points"])


@lru_cache(maxsize=4)
def _frame(points: tuple[Point, ...]) -> Mesh:
    """Struts from the origin to each point, and between the first three."""
    places = [np.array(point.position) for point in points]
    thickness = 0.015 * (float(np.abs(places).max()) or 1.0)
    ends = [*((np.zeros(3), place) for place in places), *combinations(places[:3], 2)]
    struts = [rod(start, end, thickness) for start, end in ends if (start != end).any()]
    hub = ball((0, 0, 0), (6 * thickness,) * 3)
    return assemble(paint(np.concatenate([hub, *struts]), colour("#c9ced6"), 0.5))
