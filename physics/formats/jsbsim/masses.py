"""An aircraft's mass, CG and inertia (FGMassBalance.cpp and FGTank.cpp), in SI and the file's frame."""

from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.formats.jsbsim import units
from kinelab.physics.formats.jsbsim.units import figure, triplet
from kinelab.physics.formats.jsbsim.xml_tree import Element

_SHAPES = {  # inertia over mass, about x and across it, as multiples of radius² and length²
    "tube": (1, 1 / 2, 1 / 12),
    "cylinder": (1 / 2, 1 / 4, 1 / 12),
    "sphere": (2 / 3, 2 / 3, 0),
    "ball": (2 / 5, 2 / 5, 0),
}


class Lump(NamedTuple):
    mass: float
    place: Array
    inertia: Array  # about its own centre


def combined(lumps: list[Lump]) -> Lump:
    mass = sum(lump.mass for lump in lumps)
    place = sum((lump.mass * lump.place for lump in lumps), np.zeros(3)) / (mass or 1.0)
    inertia = np.zeros(3)
    for lump in lumps:
        squares = (lump.place - place) ** 2
        inertia += lump.inertia + lump.mass * (squares.sum() - squares)
    return Lump(mass, place, inertia)


def empty_aircraft(balance: Element) -> Lump:
    centres = [place for place in balance.all("location") if place.attributes.get("name") == "CG"]
    inertia = np.array([figure(balance, tag, units.INERTIA).value for tag in ("ixx", "iyy", "izz")])
    mass = figure(balance, "emptywt", units.MASS).value
    return Lump(mass, _place(centres[-1]) if centres else np.zeros(3), inertia)


def point_mass(element: Element) -> Lump:
    element.needed("weight")
    mass, inertia = figure(element, "weight", units.MASS).value, np.zeros(3)
    if (form := element.first("form")) and form.attributes.get("shape") in _SHAPES:
        radius, length = (figure(form, tag, units.SHAPE).value for tag in ("radius", "length"))
        along, across, long = _SHAPES[form.attributes["shape"]]
        inertia = mass * (
            np.array([along, across, across]) * radius**2 + np.array([0, long, long]) * length**2
        )
    return Lump(mass, _place(element.needed("location")), inertia)


def tank(element: Element, full: bool) -> Lump:
    """As the file fills it, or full. Its fuel sinks toward the drain as it empties."""
    capacity, contents = (figure(element, tag, units.MASS).value for tag in ("capacity", "contents"))
    if not 0 <= contents <= capacity:
        raise element.fault("this tank's <contents> must lie between 0 and its <capacity>")
    top = _place(element.first("location"))
    drain = _place(element.first("drain_location")) if element.first("drain_location") else top
    mass, radius = capacity if full else contents, figure(element, "radius", units.LENGTH).value
    inertia = 0.4 * mass * radius**2 * figure(element, "inertia_factor", default=1.0).value
    return Lump(mass, drain + (top - drain) * mass / (capacity or 1.0), np.full(3, inertia))


def _place(location: Element | None) -> Array:
    return np.array([part.value for part in triplet(location, units.LENGTH)]) if location else np.zeros(3)
