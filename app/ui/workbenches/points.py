"""The table of touchdown points, in Orbiter's frame, and the editor of the one that is selected."""

from dataclasses import replace
from typing import Any

import numpy as np

from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.views import aids
from kinelab.app.views.shapes import YELLOW, Marker
from kinelab.physics import InputError
from kinelab.physics.analysis.tuning import as_table
from kinelab.physics.formats.orbiter.frame import from_orbiter, to_orbiter
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.touchdown.vehicle import touchdown_points
from kinelab.physics.spec import points as table
from kinelab.physics.spec.params import Number, Vector
from kinelab.physics.spec.points import Point

_EDITS = {
    "Add": "A copy of the selected point, at the end of the table.",
    "Mirror": "Its mirror image, left for right, at the end of the table.",
    "Delete": "The selected point.",
}
_FRICTIONS = (
    Number("mu", 0, "Friction across the rolling direction.", limits=table.FRICTION_LIMITS, slider=(0, 3)),
    Number("mu_lng", 0, "Friction along it.", limits=table.FRICTION_LIMITS, slider=(0, 3)),
)


class Selection:
    row = 0


def selected_point(ui: UiContext, points: tuple[Point, ...]) -> int:
    """Its row. It is marked in the 3D view."""
    assert ui.moment
    row, rotation = min(ui.shared(Selection).row, len(points) - 1), ui.moment.rotation()
    place = aids.body_origin(ui.moment, rotation) + rotation @ points[row].position
    ui.lab.pages.highlights = [Marker(place, "", YELLOW, "halo")]
    return row


def draw_points(ui: UiContext) -> None:
    points, selection = touchdown_points(ui.lab.values), ui.shared(Selection)

    def cells(row: int) -> list[str]:
        return [
            *(f"{part:.3f}" for part in to_orbiter(points[row].position)),
            f"{points[row].stiffness / 1000:.4g}",
        ]

    row = selected_point(ui, points)
    row = selection.row = widgets.table(ui, "points", ("x", "y", "z", "kN/m"), len(points), cells, row)
    pressed = widgets.buttons(ui, _EDITS, disabled=["Delete"] * (len(points) < 2))
    with ui.reporting():
        if pressed == "Delete":
            _set(ui, [*points[:row], *points[row + 1 :]])
        elif pressed:
            _set(ui, [*points, _mirrored(points, row) if pressed == "Mirror" else points[row]])
            selection.row = len(points)
    _edit(ui, points, row)


def _mirrored(points: tuple[Point, ...], row: int) -> Point:
    x, y, z = points[row].position
    for number, other in enumerate(points, start=1):
        if other.position == (x, -y, z):
            raise InputError(f"point {number} is already at the mirror image of point {row + 1}")
    return points[row]._replace(position=(x, -y, z))


def _edit(ui: UiContext, points: tuple[Point, ...], row: int) -> None:
    """The sliders' ranges come from the opened vehicle, so that they hold still during a drag."""
    opened, mass = touchdown_points(ui.lab.opened), ui.lab.values["mass"]
    reach = significant(1.5 * np.abs([point.position for point in opened]).max(), 2) or 1.0
    fields = (
        replace(table.POSITION, help="From the origin, in Orbiter's frame.", slider=(-reach, reach)),
        Number("stiffness", 0, "Force for each metre of depth.", unit="N/m",
               limits=table.STIFFNESS_LIMITS, slider=(mass, 1000 * mass), log=True),
        Number("damping", 0, "Force for each m/s of sinking.", unit="N·s/m",
               limits=table.DAMPING_LIMITS, slider=(0.1 * mass, 100 * mass), log=True),
        *_FRICTIONS,
    )  # fmt: skip
    point, usual = points[row], opened[row] if len(opened) == len(points) else points[row]
    for field in fields:
        value, was = getattr(point, field.name), getattr(usual, field.name)
        if isinstance(field, Vector):
            value, was = to_orbiter(value), to_orbiter(was)
        if moved := sliders.parameter(ui, field, value, was):
            changed: dict[str, Any] = {
                field.name: from_orbiter(moved.value) if isinstance(field, Vector) else moved.value
            }
            _set(ui, [*points[:row], point._replace(**changed), *points[row + 1 :]], moved.continuing)


def _set(ui: UiContext, points: list[Point], continuing: bool = False) -> None:
    ui.lab.set(as_table(ui.lab.values, tuple(points)), continuing=continuing)
