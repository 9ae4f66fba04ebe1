"""The table of touchdown points, in its simulator's frame and units, and the selected one's editor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.views.shapes import YELLOW, Marker
from kinelab.app.views.touchdown import body_origin
from kinelab.physics import InputError
from kinelab.physics.analysis.gear import is_jsbsim
from kinelab.physics.analysis.landing_setup import keeping_landing
from kinelab.physics.analysis.tuning import as_table
from kinelab.physics.formats.jsbsim.units import from_jsbsim, shown_units, to_jsbsim
from kinelab.physics.formats.orbiter.frame import from_orbiter, to_orbiter
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.touchdown.table import struts_of
from kinelab.physics.scenes.touchdown.vehicle import touchdown_points
from kinelab.physics.spec import points as table
from kinelab.physics.spec.params import Number, Values, Vector
from kinelab.physics.spec.points import Point
from kinelab.physics.spec.rows import Strut

_EDITS = {
    "Add": "A copy of the selected point, at the end of the table.",
    "Mirror": "Its mirror image, left for right, at the end of the table.",
    "Remove": "The selected point.",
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
    place = body_origin(ui.moment) + rotation @ points[row].position
    ui.lab.pages.highlights = [Marker(place, "", YELLOW, "halo")]
    return row


class _Frame:
    """How a vehicle's figures are shown. Each unit is a name, and its size in SI."""

    def __init__(self, values: Values) -> None:
        self._datum = values["datum"] if is_jsbsim(values) else None
        self.length, self.spring, self.damper = ("m", 1.0), ("N/m", 1.0), ("N·s/m", 1.0)
        if self._datum:
            self.length, _, self.spring, self.damper, _ = shown_units(values)

    def shown(self, place: Sequence[float]) -> tuple[float, ...]:
        if not self._datum:
            return to_orbiter(place)
        return tuple(round(part / self.length[1], 9) for part in to_jsbsim(place, self._datum))

    def ours(self, place: Sequence[float]) -> tuple[float, ...]:
        return (
            from_jsbsim([part * self.length[1] for part in place], self._datum)
            if self._datum
            else from_orbiter(place)
        )

    def mirrored(self, place: Sequence[float]) -> tuple[float, ...]:
        return place[0], (2 * self._datum[1] if self._datum else 0.0) - place[1], place[2]


def draw_points(ui: UiContext) -> None:
    values, selection = ui.lab.values, ui.shared(Selection)
    points, struts, frame = touchdown_points(values), struts_of(values), _Frame(values)
    decimals, spring = (
        1 if frame.length[0] == "in" else 3,
        ("kN/m", 1e3) if frame.spring[1] == 1 else frame.spring,
    )

    def cells(row: int) -> list[str]:
        place = (f"{part:.{decimals}f}" for part in frame.shown(points[row].position))
        return [*place, widgets.figure(points[row].stiffness / spring[1])]

    row = selected_point(ui, points)
    row = selection.row = widgets.table(ui, "points", ("x", "y", "z", spring[0]), len(points), cells, row)
    pressed = widgets.buttons(ui, _EDITS, disabled=["Remove"] * (len(points) < 2))
    with ui.reporting():
        if pressed == "Remove":
            _set(ui, [*points[:row], *points[row + 1 :]], [*struts[:row], *struts[row + 1 :]])
        elif pressed:
            point, strut = points[row], struts[row]._replace(name="")
            if pressed == "Mirror":
                point = _mirrored(points, row, frame)
                strut = strut._replace(axis=(strut.axis[0], 0.0 - strut.axis[1], strut.axis[2]))
            _set(ui, [*points, point], [*struts, strut])
            selection.row = len(points)
    if struts[row].name:
        widgets.paragraph(struts[row].name, ui.theme.accent)
    _edit(ui, points, row, frame)


def _mirrored(points: tuple[Point, ...], row: int, frame: _Frame) -> Point:
    image = frame.mirrored(points[row].position)
    for number, other in enumerate(points, start=1):
        if np.allclose(other.position, image, rtol=0, atol=1e-9):
            raise InputError(f"point {number} is already at the mirror image of point {row + 1}")
    return points[row]._replace(position=image)


def _edit(ui: UiContext, points: tuple[Point, ...], row: int, frame: _Frame) -> None:
    """The sliders' ranges come from the opened vehicle, so that they hold still during a drag."""
    opened, mass = touchdown_points(ui.lab.opened), ui.lab.values["mass"]
    reach = significant(1.5 * np.abs([frame.shown(point.position) for point in opened]).max(), 2) or 1.0
    sizes = {"stiffness": frame.spring[1], "damping": frame.damper[1]}
    mass /= frame.spring[1]
    fields = (
        replace(table.POSITION, help="From the origin, in the frame named above.", unit=frame.length[0],
                slider=(-reach, reach)),
        Number("stiffness", 0, "Force for each unit of depth.", unit=frame.spring[0],
               limits=table.STIFFNESS_LIMITS, slider=(mass, 1000 * mass), log=True),
        Number("damping", 0, "Force for each unit of the rate of sinking.", unit=frame.damper[0],
               limits=table.DAMPING_LIMITS, slider=(0.1 * mass, 100 * mass), log=True),
        *_FRICTIONS,
    )  # fmt: skip
    point, usual = points[row], opened[row] if len(opened) == len(points) else points[row]
    for field in fields:
        size, is_place = sizes.get(field.name, 1.0), isinstance(field, Vector)
        value, was = (
            frame.shown(each.position) if is_place else getattr(each, field.name) / size
            for each in (point, usual)
        )
        if moved := sliders.parameter(ui, field, value, was):
            changed: dict[str, Any] = {
                field.name: frame.ours(moved.value) if is_place else moved.value * size
            }
            edited = [*points[:row], point._replace(**changed), *points[row + 1 :]]
            with ui.reporting():
                _set(ui, edited, ui.lab.values["struts"], moved.continuing)


def _set(ui: UiContext, points: list[Point], struts: Sequence[Strut], continuing: bool = False) -> None:
    values = ui.lab.values
    changes = as_table(values, tuple(points)) | ({"struts": tuple(struts)} if values["struts"] else {})
    ui.lab.set(keeping_landing(values, changes), continuing=continuing)
