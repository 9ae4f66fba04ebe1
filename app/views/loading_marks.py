"""A hull's weights and openings in the 3D view, and its CG's distances from the stern and the keel."""

from collections.abc import Iterable

import numpy as np

from kinelab.app.views import aids
from kinelab.app.views.shapes import GREEN, ORANGE, WHITE, YELLOW, Marker, Ribbon, Shape
from kinelab.app.views.view import Moment
from kinelab.physics.analysis.loading import cg_place, datum
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenes.splashdown.loading import Weight

_MOST_NAMED = 8


def _in_world(moment: Moment, places: object) -> Array:
    rotation = moment.rotation()
    return np.asarray(aids.body_origin(moment, rotation) + (datum(moment.values) + places) @ rotation.T)


def opening_marks(moment: Moment) -> list[Shape]:
    openings = moment.values["openings"]
    return [
        Marker(_in_world(moment, position), name * (len(openings) <= _MOST_NAMED), ORANGE, "diamond")
        for name, position in openings
    ]


def weight_marks(moment: Moment, weights: Iterable[Weight], chosen: int) -> list[Shape]:
    marks: list[Shape] = []
    for number, weight in enumerate(weights):
        place = _in_world(moment, weight.position)
        marks.append(Marker(place, "", GREEN, "dot"))
        if number == chosen:
            marks.append(Marker(place, weight.name, YELLOW, "halo"))
    return marks


def cg_dimensions(moment: Moment) -> list[Shape]:
    x, y, z = cg_place(moment.values)
    path = _in_world(moment, [(0, 0, 0), (x, 0, 0), (x, y, 0), (x, y, z)])
    return [
        Ribbon(path, WHITE, pixels=1.6, dashed=True, on_top=True),
        Marker(path[0], "Stern, keel", WHITE, "cross"),
    ]
