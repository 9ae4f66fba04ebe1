"""Plans the edits that give an aircraft's contacts new figures, each in the unit that the file has it in."""

import math
from functools import partial

import numpy as np

from kinelab.physics.errors import InputError
from kinelab.physics.formats.jsbsim import units
from kinelab.physics.formats.jsbsim.aircraft import Aircraft, read_aircraft
from kinelab.physics.formats.jsbsim.contacts import Contact
from kinelab.physics.formats.rewriting import ByHand, Rewrite, TextEdit
from kinelab.physics.scenes.touchdown.table import struts_of, touchdown_points
from kinelab.physics.spec.params import Values

_DIGITS = 7
_SPRINGS = {  # the element, its attributes, and its unit in SI
    "stiffness": ("spring_coeff", 'unit="LBS/FT"', units.SPRING["LBS/FT"]),
    "damping": ("damping_coeff", 'unit="LBS/FT/SEC"', units.DAMPER["LBS/FT/SEC"]),
    "rebound": ("damping_coeff_rebound", 'unit="LBS/FT/SEC"', units.DAMPER["LBS/FT/SEC"]),
    "square": ("damping_coeff", 'type="SQUARE" unit="LBS/FT2/SEC2"', units.SQUARE_DAMPER["LBS/FT2/SEC2"]),
    "square_rebound": (
        "damping_coeff_rebound",
        'type="SQUARE" unit="LBS/FT2/SEC2"',
        units.SQUARE_DAMPER["LBS/FT2/SEC2"],
    ),
}
_NOT_WRITTEN = {
    "mass": "mass",
    "cg_offset": "CG",
    "inertia": "inertia",
    "fuel_mass": "tanks' size",
    "fuel": "fuel",
}


def plan_rewrite(aircraft: Aircraft, opened: Values, values: Values) -> Rewrite:
    wanted = _figures(values)
    prove = partial(_prove, aircraft, wanted)
    names = [strut.name for strut in struts_of(values)]
    if names != [contact.strut.name for contact in aircraft.contacts]:
        first = aircraft.contacts[0].element
        paste = contacts_text(values)
        return Rewrite(
            (), prove, (ByHand(str(first.path), first.line, "contacts were added or removed", paste),)
        )
    edits, by_hand = [], []
    for contact, figures in zip(aircraft.contacts, wanted, strict=True):
        for name, value in figures.items():
            found = contact.figures.get(name, units.Figure(0.0))
            if _alike(found.value, value):
                continue
            if name == "mu_lng" and not any(contact.strut.axis):
                if not _alike(value, figures["mu"]):
                    raise contact.element.fault(
                        "structure has one friction in JSBSim; make mu and mu_lng alike"
                    )
            elif found.element and (span := found.element.span()):
                edits.append(TextEdit(span, _number(value / found.scale)))
            else:
                by_hand.append(_by_hand(contact, name, value))
    changed = [word for name, word in _NOT_WRITTEN.items() if values[name] != opened[name]]
    notes = [f"Only the contacts are written; the file keeps its own {' and '.join(changed)}."] * bool(
        changed
    )
    return Rewrite(tuple(edits), prove, tuple(by_hand), tuple(notes))


def contacts_text(values: Values) -> str:
    """What Kinelab knows of each contact, as XML. Steering and brakes are not among it."""
    lines = []
    for strut, figures in zip(struts_of(values), _figures(values), strict=True):
        wheel = any(strut.axis)
        name = strut.name.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;")
        lines.append(f'<contact type="{"BOGEY" if wheel else "STRUCTURE"}" name="{name}">')
        place = " ".join(f"<{axis}>{_number(figures[axis] / units.INCH)}</{axis}>" for axis in "xyz")
        lines.append(f'  <location unit="IN"> {place} </location>')
        unused = {
            "damping" if strut.square else "square",
            "rebound" if strut.square_rebound else "square_rebound",
        }
        unused |= {"x", "y", "z", *(() if wheel else ("mu_lng",))}
        lines += [f"  {_element(key, value, wheel)}" for key, value in figures.items() if key not in unused]
        lines += ["  <retractable>1</retractable>"] * strut.retracts + ["</contact>"]
    return "\n".join(lines)


def _figures(values: Values) -> list[dict[str, float]]:
    """For each contact, as they act, under the names of `Contact.figures`."""
    rows = []
    for point, given in zip(touchdown_points(values), struts_of(values), strict=True):
        strut = given.scaled(values["damping_scale"])
        row = dict(zip("xyz", units.to_jsbsim(point.position, values["datum"]), strict=True))
        row |= {"mu": point.mu * values["friction_scale"], "mu_lng": point.mu_lng * values["friction_scale"]}
        row |= {"stiffness": point.stiffness * values["stiffness_scale"]}
        row |= {"damping": point.damping * values["damping_scale"], "square": strut.square}
        rows.append(
            row
            | (
                {"rebound": strut.rebound, "square_rebound": strut.square_rebound}
                if strut.rebound >= 0
                else {}
            )
        )
    return rows


def _by_hand(contact: Contact, name: str, value: float) -> ByHand:
    found = contact.figures.get(name, units.Figure(0.0))
    element = found.element or contact.element
    if name in "xyz":
        paste = f"<{name}>{_number(value / found.scale)}</{name}>"
    else:
        paste = _element(name, value, any(contact.strut.axis))
    cause = f"the {name} of {contact.strut.name or 'this contact'} is not written as one plain number"
    if name in _SPRINGS and contact.element.first("strut_force"):
        cause += ", and JSBSim ignores coefficients while there is a <strut_force>"
    return ByHand(str(element.path), element.line, cause, paste)


def _element(name: str, value: float, wheel: bool) -> str:
    if name in _SPRINGS:
        tag, attributes, scale = _SPRINGS[name]
        return f"<{tag} {attributes}>{_number(value / scale)}</{tag}>"
    tag = "dynamic_friction" if not wheel else "static_friction" if name == "mu" else "rolling_friction"
    return f"<{tag}>{_number(value)}</{tag}>"


def _number(value: float) -> str:
    return np.format_float_positional(value + 0.0, _DIGITS, fractional=False, trim="-")


def _alike(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=10.0 ** (1 - _DIGITS), abs_tol=1e-9)


def _prove(aircraft: Aircraft, wanted: list[dict[str, float]]) -> None:
    contacts = read_aircraft(aircraft.files[0]).contacts
    if len(contacts) != len(wanted):
        raise InputError(f"{aircraft.files[0]} has changed since it was read; open it again")
    for contact, figures in zip(contacts, wanted, strict=True):
        for name, value in figures.items():
            if not _alike(found := contact.figures.get(name, units.Figure(0.0)).value, value):
                raise contact.element.fault(f"its {name} reads back as {found:g}, and should be {value:g}")
