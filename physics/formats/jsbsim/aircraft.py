"""The sections of an aircraft's XML that bear on its gear, wherever they are kept."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import find_beside
from kinelab.physics.formats.jsbsim.contacts import Contact, read_contact
from kinelab.physics.formats.jsbsim.xml_tree import Element, read_xml

_SYSTEMS = ("system", "flight_control", "autopilot")
_MOST_SYSTEMS = 200
_SET_AT_RUN_TIME = {
    r"inertia/(pointmass-|empty-weight)": "a point mass",
    r"propulsion/tank(\[\d+\])?/(contents-lbs|external-flow|[xyz]-position)": "a tank",
    r"(gear|contact)/unit(\[\d+\])?/[xyz]-position": "a contact's place",
}


@dataclass(frozen=True)
class Aircraft:
    root: Element
    balance: Element
    tanks: list[Element]
    contacts: list[Contact]
    files: tuple[Path, ...]


def read_aircraft(path: Path) -> Aircraft:
    root = read_xml(path)
    if root.tag != "fdm_config":
        raise root.fault(
            f"this is a <{root.tag}>; open the JSBSim aircraft's own file, whose root is <fdm_config>"
        )
    files = [path]

    def section(element: Element) -> Element:
        """What an included file holds comes after the element's own children."""
        if not element.attributes.get("file"):
            return element
        if (found := _included(element)) is None:
            raise element.fault(
                f"{element.attributes['file'][:80]!r} was not found; put it beside the aircraft"
            )
        other = read_xml(found)
        if other.tag != element.tag:
            raise other.fault(f"this is a <{other.tag}>, and {path.name} wants a <{element.tag}> from it")
        files.append(found)
        return replace(element, children=element.children + other.children)

    balance, ground = section(root.needed("mass_balance")), section(root.needed("ground_reactions"))
    tanks = section(propulsion).all("tank") if (propulsion := root.first("propulsion")) else []
    ground.needed("contact")
    contacts = [read_contact(element, index) for index, element in enumerate(ground.all("contact"))]
    return Aircraft(root, balance, tanks, contacts, tuple(files))


def left_out(aircraft: Aircraft) -> list[str]:
    """What JSBSim would run and Kinelab does not, where that could change the rest."""
    root, notes, unread = aircraft.root, [], []
    systems = [child for child in root.children if child.tag in _SYSTEMS]
    for number, system in enumerate(list(systems)):
        if name := system.attributes.get("file"):
            found = _included(system) if number < _MOST_SYSTEMS else None
            try:
                systems += [read_xml(found)] if found else []
            except InputError:
                found = None
            unread += [] if found else [name[:40]]
    parts = [part for system in systems for part in system.walk()]
    for pattern, what in _SET_AT_RUN_TIME.items():
        if setter := next((part for part in parts if re.match(pattern, _property_set_by(part))), None):
            notes.append(
                f"A system changes {what} as JSBSim runs ({setter.origin}). Kinelab takes the file's own "
                "figure, so the aircraft may rest otherwise there."
            )
    if unread:
        notes.append(
            f"These systems could not be read, so any change that they make is missed: {', '.join(unread)}."
        )
    for tag, what in (
        ("external_reactions", "forces"),
        ("child", "aircraft"),
        ("buoyant_forces", "gas cells"),
    ):
        if (found_part := root.first(tag)) and (found_part.children or found_part.attributes):
            notes.append(f"The {what} of <{tag}> ({found_part.origin}) are left out.")
    return notes


def _property_set_by(part: Element) -> str:
    if part.tag == "output" or (part.tag == "property" and "value" in part.attributes):
        return part.text
    return part.attributes.get("name", "")


def _included(element: Element) -> Path | None:
    name = element.attributes["file"]
    name += "" if name.lower().endswith(".xml") else ".xml"
    if element.tag in _SYSTEMS:  # JSBSim keeps shared ones two folders up
        return find_beside(element.path.parent, name, ("", "Systems"), up=2)
    return find_beside(element.path.parent, name)
