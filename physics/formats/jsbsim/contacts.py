"""A <contact>, with JSBSim's defaults (src/models/FGLGear.cpp)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from kinelab.physics.formats.jsbsim import units
from kinelab.physics.formats.jsbsim.strut_force import strut_figures
from kinelab.physics.formats.jsbsim.units import Figure, figure, triplet
from kinelab.physics.formats.jsbsim.xml_tree import Element
from kinelab.physics.spec.points import Point
from kinelab.physics.spec.rows import Strut

BRAKE_GROUPS = ("LEFT", "RIGHT", "CENTER", "NOSE", "TAIL")


class Contact(NamedTuple):
    element: Element
    figures: dict[str, Figure]  # x, y and z in the file's frame, and the fields of Point and Strut
    strut: Strut

    def point(self, datum: Sequence[float]) -> Point:
        place = units.from_jsbsim([self.figures[axis].value for axis in "xyz"], datum)
        return Point(place, *(self.figures[name].value for name in Point._fields[1:]))


def read_contact(element: Element, index: int) -> Contact:
    wheel = element.attributes.get("type") == "BOGEY"
    figures = dict(zip("xyz", triplet(element.needed("location"), units.LENGTH), strict=True))
    if function := element.first("strut_force"):
        figures |= strut_figures(function, index)
    else:
        figures |= _springs(element)
    if wheel:
        figures |= {"mu": figure(element, "static_friction"), "mu_lng": figure(element, "rolling_friction")}
    else:
        figures["mu"] = figures["mu_lng"] = figure(element, "dynamic_friction", default=1.0)
    for name, found in figures.items():
        if found.value < 0 and name not in "xyz":
            raise (found.element or element).fault(f"this contact's {name} is negative; give it 0 or more")
    group = element.first("brake_group")
    dampers = {
        name: figures[name].value for name in ("rebound", "square", "square_rebound") if name in figures
    }
    strut = Strut(
        name=" ".join("".join(filter(str.isprintable, element.attributes.get("name", ""))).split())[:60],
        axis=_axis(element) if wheel else (0.0, 0.0, 0.0),
        rebound=dampers.get("rebound", -1.0),
        square=dampers.get("square", 0.0),
        square_rebound=dampers.get("square_rebound", 0.0),
        brakes=wheel and group is not None and group.text in BRAKE_GROUPS,
        retracts=figure(element, "retractable").value >= 1,
    )
    return Contact(element, figures, strut)


def _springs(element: Element) -> dict[str, Figure]:
    """What is left out is 0. JSBSim's default for structure, the empty weight, is not yet set here."""
    figures = {"stiffness": figure(element, "spring_coeff", units.SPRING), "damping": Figure(0.0)}
    for tag, linear, square in (
        ("damping_coeff", "damping", "square"),
        ("damping_coeff_rebound", "rebound", "square_rebound"),
    ):
        if (damper := element.first(tag)) and damper.attributes.get("type") == "SQUARE":
            figures |= {linear: Figure(0.0), square: figure(element, tag, units.SQUARE_DAMPER)}
        elif damper:
            figures[linear] = figure(element, tag, units.DAMPER)
    return figures


def _axis(element: Element) -> tuple[float, float, float]:
    """Up the strut, in our axes."""
    if (orientation := element.first("orientation")) is None:
        return 0.0, 0.0, 1.0
    roll, pitch, _ = (part.value for part in triplet(orientation, units.ANGLE))
    return math.sin(pitch), math.sin(roll) * math.cos(pitch), math.cos(roll) * math.cos(pitch)
