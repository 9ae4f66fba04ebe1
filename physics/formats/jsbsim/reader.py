"""From a JSBSim aircraft to a touchdown scenario, whose origin is the aircraft's CG without fuel."""

import math
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.formats.jsbsim import units
from kinelab.physics.formats.jsbsim.aircraft import Aircraft, left_out, read_aircraft
from kinelab.physics.formats.jsbsim.contacts import BRAKE_GROUPS
from kinelab.physics.formats.jsbsim.masses import combined, empty_aircraft, point_mass, tank
from kinelab.physics.formats.jsbsim.writer import plan_rewrite
from kinelab.physics.formats.origins import USER, Origin
from kinelab.physics.formats.vehicle_file import Choices, VehicleFile
from kinelab.physics.scenario import Scenario
from kinelab.physics.scenes.touchdown.readouts import rest_of
from kinelab.physics.scenes.touchdown.table import firm_points, places_of
from kinelab.physics.spec.params import Values, plain_name
from kinelab.physics.spec.rows import FuelPlace

JSBSIM_SUFFIXES = (".xml",)
_DROP = 0.05  # m


def read_jsbsim(path: Path, choices: Choices) -> VehicleFile:
    """The table is "down" or "up", for the gear."""
    if choices.define:
        raise InputError("a JSBSim aircraft has no names to define; leave them out")
    position = plain_name(choices.table or "down")
    if position not in ("down", "up"):
        raise unknown_name("table", position, ("down", "up"))
    aircraft = read_aircraft(path)
    if position == "up" and not any(contact.strut.retracts for contact in aircraft.contacts):
        raise InputError(f"{path}: none of its contacts is retractable, so its gear stays down")
    if (gas := aircraft.root.first("buoyant_forces")) and choices.mass is None:
        raise gas.fault(
            "gas holds it up, which Kinelab does not model; give what its gear bears with --mass KG"
        )
    params = _masses(aircraft)
    params["mass"] = choices.mass or params["mass"]
    params |= {"vehicle": "custom", "contact_law": "jsbsim", "gear_up": position == "up", **_units(aircraft)}
    params["points"] = [contact.point(params["datum"]) for contact in aircraft.contacts]
    params["struts"] = [contact.strut for contact in aircraft.contacts]
    scenario = Scenario("touchdown", title=path.name, description=f"A JSBSim aircraft, from {path.name}.")
    try:
        scenario = scenario.with_params(params)
        scenario = scenario.with_params(_start(scenario.values))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return VehicleFile(
        "JSBSim",
        replace(scenario, notes=(*left_out(aircraft), *_defaults_used(aircraft))),
        partial(plan_rewrite, aircraft, scenario.values),
        aircraft.files,
        _origins(aircraft, choices),
        tuple(contact.element.origin for contact in aircraft.contacts),
        choices,
    )


def _masses(aircraft: Aircraft) -> dict[str, Any]:
    dry = combined([empty_aircraft(aircraft.balance), *map(point_mass, aircraft.balance.all("pointmass"))])
    carried, full = (combined([tank(each, filled) for each in aircraft.tanks]) for filled in (False, True))
    whole = combined([dry, carried])
    if dry.mass <= 0 or whole.inertia.min() <= 0:
        raise aircraft.balance.fault("it needs an <emptywt>, <ixx>, <iyy> and <izz> above 0")
    datum = (-np.array(units.from_jsbsim(dry.place.tolist(), (0, 0, 0)))).tolist()
    places = {
        fuel.mass / full.mass: units.from_jsbsim(fuel.place.tolist(), datum)
        for fuel in (carried, full)
        if fuel.mass
    }
    return {
        "mass": dry.mass,
        "datum": datum,
        "inertia": whole.inertia / whole.mass,
        "fuel_mass": full.mass,
        "fuel": carried.mass / (full.mass or 1.0),
        "fuel_places": [FuelPlace(*row) for row in places.items()],
    }


def _units(aircraft: Aircraft) -> dict[str, str]:
    """Those that most of its contacts use."""
    lengths = Counter(
        units.unit_of(each.element.needed("location"), units.LENGTH) for each in aircraft.contacts
    )
    springs = Counter(
        each.figures["stiffness"].scale == 1
        for each in aircraft.contacts
        if each.element.first("spring_coeff")
    )
    return {
        "file_length": lengths.most_common(1)[0][0],
        "file_force": "n" if springs[True] > springs[False] else "lbs",
    }


def _start(values: Values) -> dict[str, float]:
    """Just above the ground, in the attitude in which it rests."""
    rest = rest_of(values)
    up = rest.rotation[2] if rest else np.array([0.0, 0.0, 1.0])
    return {
        "height": round(_DROP - float((places_of(values)[firm_points(values)] @ up).min()), 3),
        "pitch": round(math.degrees(math.asin(up[0])), 1) + 0.0,
        "roll": round(math.degrees(math.atan2(up[1], up[2])), 1) + 0.0,
    }


def _defaults_used(aircraft: Aircraft) -> list[str]:
    notes = []
    if not any(place.attributes.get("name") == "CG" for place in aircraft.balance.all("location")):
        notes.append('It has no <location name="CG">, so the empty CG is at the origin, as in JSBSim.')
    for contact in aircraft.contacts:
        name = f"{contact.strut.name or 'A contact'} ({contact.element.origin})"
        if not (contact.element.first("spring_coeff") or contact.element.first("strut_force")):
            notes.append(f"{name} gives no spring, so it bears nothing, as in JSBSim.")
        group = contact.element.first("brake_group")
        if group and group.text not in (*BRAKE_GROUPS, "NONE", ""):
            notes.append(f"{name} has an unknown brake group, {group.text[:20]!r}, so it has no brake.")
        if contact.element.attributes.get("type") not in ("BOGEY", "STRUCTURE"):
            notes.append(f"{name} is neither BOGEY nor STRUCTURE, so it is structure, as in JSBSim.")
    return notes


def _origins(aircraft: Aircraft, choices: Choices) -> dict[str, Origin]:
    balance, count = aircraft.balance, len(aircraft.balance.all("pointmass"))
    added = f"with {count} point mass{'es' * (count > 1)}" if count else ""
    origins = {
        "mass": USER if choices.mass else replace((balance.first("emptywt") or balance).origin, detail=added),
        "inertia": replace((balance.first("ixx") or balance).origin, detail="with its loads"),
    }
    if aircraft.tanks:
        detail = f"{len(aircraft.tanks)} tanks" * (len(aircraft.tanks) > 1)
        origins["fuel_mass"] = replace(aircraft.tanks[0].origin, detail=detail)
    return origins
