"""The figures that the touchdown scene derives from its springs."""

import math
from collections.abc import Mapping
from functools import lru_cache, partial

import numpy as np

from kinelab.physics.kit import (
    X_AXIS,
    Readout,
    Values,
    orbiter_contact,
    rotation_about,
    stance,
    statics,
)
from kinelab.physics.scenes.touchdown.params import PARAMS, ContactLaw
from kinelab.physics.scenes.touchdown.table import firm_points, footing, places_of, struts_of
from kinelab.physics.scenes.touchdown.vehicle import Model, build

_NUDGE = math.radians(1)
_SET_THE_REST = [p.name for p in PARAMS if p.group in ("Springs", "Body", "Ground") and "mesh" not in p.name]


def rest_of(values: Values) -> statics.Rest | None:
    """How the vehicle rests on level ground; None if it topples."""
    return _rest(tuple((name, values[name]) for name in _SET_THE_REST))


@lru_cache(maxsize=8)
def _rest(items: tuple[tuple[str, object], ...]) -> statics.Rest | None:
    return level_rest(build({**PARAMS.defaults, **dict(items)}, for_stepping=False))


def level_rest(model: Model) -> statics.Rest | None:
    gear, points, law = model.gear, model.gear.points, model.settings.contact_law
    limit = gear.compression_limit if law == ContactLaw.PHYSICAL else 0.0
    springs = statics.Springs(
        points["arm"], points["stiffness"], points["damping"], limit or math.inf, gear.bump_stop_scale
    )
    if law == ContactLaw.ORBITER:
        springs = springs._replace(deepest=orbiter_contact.DEEPEST)
    elif gear.on_struts:  # over a small swing, two dampers act as their mean
        springs = springs._replace(
            struts=points["strut"], damping=(points["damping"] + points["rebound"]) / 2
        )
    inertia, level = np.array(model.mass.inertia), np.array(model.stance)
    find = partial(statics.find_rest, springs, model.mass.total, inertia, model.settings.gravity)
    rest = find(level)
    if gear.on_struts and rest and not rest.modes["roll"].frequency:  # a glider leans on a wing tip
        return find(np.array(rotation_about(X_AXIS, _NUDGE)) @ rest.rotation) or rest
    return rest


def standing_of(values: Values) -> stance.Standing:
    """How it stands, with the points that carry it as its supports."""
    stand = footing(values)
    rest = rest_of(values) if values["vehicle"] == "custom" else None
    if rest is None:
        return stand
    places, loaded = places_of(values), (rest.loads > 0) & firm_points(values)
    if values["struts"]:  # the file says which points are legs
        legs = loaded & [any(strut.axis) for strut in struts_of(values)]
        surround = stance.support_margin((places[legs] @ rest.rotation.T)[:, :2]) > 0
        return stand._replace(up=rest.rotation[2], supports=np.flatnonzero(legs if surround else loaded))
    return stance.without_idlers(places, stand, loaded)


def readouts(values: Values, model: Model, now: Mapping[str, float]) -> list[Readout]:
    lines = [Readout("CG height", now["height"], "m"), Readout("Speed", now["speed"], "m/s")]
    rest = rest_of(values)
    if rest is None:
        return [*lines, Readout("Static sag", "no upright rest")]
    lines.append(
        Readout("Static sag", float(rest.depths.max()), "m", "The deepest point, at rest on level ground.")
    )
    return lines + mode_lines(rest.modes)


def mode_lines(modes: Mapping[str, statics.Mode]) -> list[Readout]:
    lines = []
    for name, mode in modes.items():
        # The source's √(4·m·k) gives each point the whole mass, so four such points have a ratio of 2.
        help = "Undamped frequency of the whole body, and its true damping ratio: 1 is critical."
        figures = (
            f"{mode.frequency:.3f} Hz, ratio {mode.damping_ratio:.3f}" if mode.frequency else "no margin"
        )
        lines.append(Readout(name.capitalize(), figures, help=help))
    return lines
