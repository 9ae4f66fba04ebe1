"""JSBSim's units, and its frame: x aft, y right and z up, from any origin."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from kinelab.physics.formats.jsbsim.xml_tree import Element
from kinelab.physics.spec.params import Values

INCH, FOOT, POUND = 0.0254, 0.3048, 0.45359237
POUND_FORCE = POUND * 9.80665
SLUG = POUND_FORCE / FOOT

# Each kind's units, in SI. The first is what a number without a unit is in.
LENGTH = {"IN": INCH, "FT": FOOT, "M": 1.0}
SHAPE = {"FT": FOOT, "IN": INCH, "M": 1.0, "CM": 0.01, "KM": 1000.0}
MASS = {"LBS": POUND, "KG": 1.0, "SLUG": SLUG}
INERTIA = {"SLUG*FT2": SLUG * FOOT**2, "KG*M2": 1.0}
SPRING = {"LBS/FT": POUND_FORCE / FOOT, "N/M": 1.0}
DAMPER = {"LBS/FT/SEC": POUND_FORCE / FOOT, "N/M/SEC": 1.0}
SQUARE_DAMPER = {"LBS/FT2/SEC2": POUND_FORCE / FOOT**2, "N/M2/SEC2": 1.0}
ANGLE = {"RAD": 1.0, "DEG": math.pi / 180}


class Figure(NamedTuple):
    """A value in SI. It is `scale` times the number in `element`, or JSBSim's default if there is none."""

    value: float
    element: Element | None = None
    scale: float = 1.0


class Shown(NamedTuple):
    """The units in which an aircraft is shown: each a name, and its size in SI."""

    length: tuple[str, float]
    force: tuple[str, float]
    spring: tuple[str, float]
    damper: tuple[str, float]
    mass: tuple[str, float]


def shown_units(values: Values) -> Shown:
    length = values["file_length"], LENGTH[values["file_length"].upper()]
    if values["file_force"] == "n":
        return Shown(length, ("N", 1.0), ("N/m", 1.0), ("N·s/m", 1.0), ("kg", 1.0))
    spring = SPRING["LBS/FT"]
    return Shown(length, ("lbs", POUND_FORCE), ("lbs/ft", spring), ("lbs/ft/sec", spring), ("lbs", POUND))


def unit_of(element: Element, kind: dict[str, float]) -> str:
    unit = element.attributes.get("unit") or next(iter(kind))
    if unit not in kind:
        raise element.fault(f"<{element.tag}> cannot be in {unit[:40]!r}; use {' or '.join(kind)}")
    return unit


def figure(parent: Element, tag: str, kind: dict[str, float] | None = None, default: float = 0.0) -> Figure:
    if (element := parent.first(tag)) is None:
        return Figure(default)
    scale = kind[unit_of(element, kind)] if kind else 1.0
    return Figure(element.number() * scale, element, scale)


def triplet(element: Element, kind: dict[str, float]) -> list[Figure]:
    """x, y and z, or roll, pitch and yaw. One that is left out is 0."""
    scale, parts = kind[unit_of(element, kind)], []
    for axis, angle in (("x", "roll"), ("y", "pitch"), ("z", "yaw")):
        part = element.first(axis) or element.first(angle)
        parts.append(Figure(part.number() * scale, part, scale) if part else Figure(0.0, None, scale))
    return parts


def from_jsbsim(place: Sequence[float], datum: Sequence[float]) -> tuple[float, float, float]:
    """`datum` is where the file's origin lies in our axes."""
    return datum[0] - place[0], datum[1] - place[1], datum[2] + place[2]


def to_jsbsim(place: Sequence[float], datum: Sequence[float]) -> tuple[float, float, float]:
    x, y, z = datum[0] - place[0], datum[1] - place[1], place[2] - datum[2]
    return round(x, 12) + 0.0, round(y, 12) + 0.0, round(z, 12) + 0.0
