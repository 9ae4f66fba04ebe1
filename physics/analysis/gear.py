"""How a vehicle will rest on its touchdown points, and what its author should know before flying it."""

import math
from dataclasses import dataclass

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.orbiter_contact import DEEPEST, DEEPEST_GRIP, ORBITER_STEP
from kinelab.physics.core.stance import (
    STANCES,
    Standing,
    orbiter_up,
    rolling_skew,
    support_margin,
    valid_order,
)
from kinelab.physics.core.statics import Mode, Rest
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.formats.orbiter.export import LANGUAGES, table_text
from kinelab.physics.scenes.touchdown.loading import loaded_cg, loaded_mass
from kinelab.physics.scenes.touchdown.params import PARAMS, TYRE_BOTTOM
from kinelab.physics.scenes.touchdown.readouts import rest_of
from kinelab.physics.scenes.touchdown.readouts import standing_of as standing_of
from kinelab.physics.scenes.touchdown.table import firm_points, retracted, struts_of, touchdown_points
from kinelab.physics.scenes.touchdown.vehicle import mesh_vertices
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.points import Point

_STABLE_REACH = 5.0  # step × rate up to which an explicit eighth-order Runge-Kutta method is stable, roughly
_JSBSIM_STEP = 1 / 120  # s, unless a script or FlightGear sets another
_USUAL_ACCELERATION = 100  # the most that a vessel on the ground is likely to meet


@dataclass(frozen=True)
class GearReport:
    """Where the vehicle has no upright rest, depths and loads are 0 and the figures of that rest are None."""

    mass: float  # with the fuel that it carries
    gravity: float
    points: tuple[Point, ...]  # as they act: scaled, and from the CG in the vehicle's axes
    depths: tuple[float, ...]
    loads: tuple[float, ...]
    warnings: tuple[str, ...]
    modes: dict[str, Mode]
    height: float | None = None  # of the CG
    pitch: float | None = None  # degrees from its stance: nose up
    roll: float | None = None  # right side down
    clearance: float | None = None  # of the mesh over the ground; negative in it
    tip_slope: float | None = None  # degrees, in its weakest direction, with the springs held as they rest
    unstable_acceleration: float | None = None  # Orbiter's time acceleration: an estimate
    supports: tuple[int, ...] = ()  # the numbers, from 1, of the points that it stands on
    grip: float | None = None  # the share of mu × weight that Orbiter's friction reaches
    # Orbiter poses a vessel that starts landed on its first three springs alone. Against the true rest:
    start_drop: float | None = None  # m lower
    start_tilt: float | None = None  # degrees


def is_jsbsim(values: Values) -> bool:
    return bool(values["struts"]) or values["contact_law"] == "jsbsim"


def point_names(values: Values) -> list[str]:
    return [strut.name or f"point {number}" for number, strut in enumerate(struts_of(values), start=1)]


def grip_share(values: Values, rest: Rest) -> float | None:
    if is_jsbsim(values):
        return None
    pressed = np.minimum(rest.depths, DEEPEST_GRIP) @ [point.stiffness for point in acting_points(values)]
    return float(pressed / rest.loads.sum())


def acting_points(values: Values) -> tuple[Point, ...]:
    scales = (values[f"{name}_scale"] for name in ("stiffness", "damping", "friction", "friction"))
    factors, cg = np.array(list(scales)), loaded_cg(values)
    return tuple(
        Point(tuple((p.position - cg).tolist()), *(factors * p[1:]).tolist())
        for p in touchdown_points(values)
    )


def lowest_of_mesh(values: Values, up: Array) -> float | None:
    """The height of the mesh's lowest point over the CG, along a direction in the body's axes."""
    if values["vehicle"] == "custom":
        corners = mesh_vertices(values) if values["mesh_file"] else None
    else:  # the tyres, or the cube's base, which lie straight above the supports
        corners = np.array([point.position for point in touchdown_points(values)[:4]])
        corners[:, 2] = TYRE_BOTTOM if values["vehicle"] == "car" else 0.0
    return None if corners is None else float((corners @ up).min() - up @ loaded_cg(values))


def gear_report(values: Values) -> GearReport:
    """For the touchdown scene's values, on level ground."""
    values = PARAMS.completed(values)
    points, stand, rest = acting_points(values), standing_of(values), rest_of(values)
    places = np.array([point.position for point in points])
    warnings = [] if is_jsbsim(values) else _order_warnings(points, places, stand)
    if len(points) >= 3 or is_jsbsim(values):
        warnings += _balance_warnings(places, stand)
    mass, supports = loaded_mass(values), tuple((stand.supports + 1).tolist())
    if rest is None:
        zeros = (0.0,) * len(points)
        warnings.append(f"It has no upright rest: {_why_no_rest(values)}.")
        return GearReport(
            mass, values["gravity"], points, zeros, zeros, tuple(warnings), {}, supports=supports
        )
    stands, arms = rest.rotation @ STANCES[stand.up_axis].T, places @ rest.rotation.T
    lowest, bearing = lowest_of_mesh(values, rest.rotation[2]), (rest.loads > 0) & firm_points(values)
    acceleration = drop = tilt = None
    if weak := [name for name, mode in rest.modes.items() if not mode.frequency]:
        warnings.append(
            f"It has no margin in {' or '.join(weak)}: any tilt will topple it. Stiffen or spread the points."
        )
    if is_jsbsim(values):
        warnings += _jsbsim_warnings(values, rest)
    else:
        acceleration = _STABLE_REACH / (rest.fastest_rate * ORBITER_STEP)
        warnings += _orbiter_warnings(values, rest, acceleration)
        drop, tilt = _start_error(points, mass * values["gravity"], rest)
    return GearReport(
        mass,
        values["gravity"],
        points,
        tuple((rest.depths * ~retracted(values)).tolist()),
        tuple(rest.loads.tolist()),
        tuple(warnings),
        rest.modes,
        height=rest.height,
        pitch=math.degrees(math.asin(stands[2, 0])),
        roll=math.degrees(math.atan2(stands[2, 1], stands[2, 2])),
        clearance=None if lowest is None else rest.height + lowest,
        tip_slope=math.degrees(math.atan2(max(support_margin(arms[bearing, :2]), 0), max(rest.height, 0))),
        unstable_acceleration=acceleration,
        supports=supports,
        grip=grip_share(values, rest),
        start_drop=drop,
        start_tilt=tilt,
    )


def empty_and_full(values: Values) -> dict[str, GearReport]:
    """The rest with empty and with full tanks; nothing for a vehicle that has none."""
    shares = {"empty": 0.0, "full": 1.0} if values.get("fuel_mass") else {}
    return {name: gear_report({**values, "fuel": share}) for name, share in shares.items()}


def _why_no_rest(values: Values) -> str:
    if values["gravity"] == 0:
        return "there is no weight"
    if values["contact_law"] == "orbiter" and rest_of({**values, "contact_law": "physical"}):
        return "it sinks past Orbiter's cap of 1 m, where a point's force stops growing. Stiffen the points"
    return "it topples, or no spring holds it up"


def _start_error(points: tuple[Point, ...], weight: float, rest: Rest) -> tuple[float | None, float | None]:
    """As Vessel.cpp's InitLanded: the first three share the weight by statics, even if one must pull."""
    places, stiffness = (
        np.array([p.position for p in points[:3]]),
        np.array([p.stiffness for p in points[:3]]),
    )
    if len(points) < 3 or not stiffness.all() or (up := orbiter_up(places)) @ rest.rotation[2] < 0.5:
        return None, None
    level = places - np.outer(places @ up, up)
    shares = np.linalg.lstsq(np.vstack([np.ones(3), level.T]), [1, 0, 0, 0], rcond=None)[0]
    pressed = places + np.outer(shares * weight / stiffness, up)
    up = orbiter_up(pressed)
    return rest.height + float(up @ pressed[0]), math.degrees(
        math.acos(np.clip(up @ rest.rotation[2], -1, 1))
    )


def footprint_of(places: Array, stand: Standing) -> Array:
    """The supports as seen from above, round the CG."""
    forward = STANCES[stand.up_axis][0] - stand.up * (stand.up @ STANCES[stand.up_axis][0])
    forward /= np.linalg.norm(forward)
    return np.asarray(places[stand.supports] @ np.column_stack([forward, np.cross(stand.up, forward)]))


def _order_warnings(points: tuple[Point, ...], places: Array, stand: Standing) -> list[str]:
    if len(points) < 3:
        return ["Orbiter needs three points or more: nose, left and right. Add the missing ones."]
    warnings = []
    if stand.order == "swapped":
        warnings.append(
            "In points 2 and 3, left and right are swapped, which turns the vessel upside down in Orbiter. "
            "Exchange them; the export does, but writing back does not."
        )
    elif stand.order == "unusable":
        warnings.append(
            "Points 1 to 3 are not three supports round the CG's foot, yet Orbiter takes its up from them. "
            "List nose, left and right first; the export does, but writing back does not."
        )
    elif stand.up_axis == "minus_z":
        warnings.append(
            "Points 1 to 3 stand the vessel on its back in Orbiter. If that is not meant, exchange 2 and 3."
        )
    skew = rolling_skew(places, stand.up_axis)
    if stand.order != "unusable" and skew > 1 and any(point.mu != point.mu_lng for point in points[:3]):
        warnings.append(
            f"Orbiter's rolling direction is skewed by {skew:.0f}°, so the vessel will crab: it runs from "
            "between points 2 and 3 to point 1. Put point 1 on the centre line, with 2 and 3 a mirrored pair."
        )
    return warnings


def _balance_warnings(places: Array, stand: Standing) -> list[str]:
    margin = support_margin(footprint_of(places, stand))
    warning = (
        f"The CG is outside the supports{f', by {-margin:.3g} m' if margin else ''}, so the vessel "
        "will tip over. Move or add a point so that they surround it."
    )
    return [warning] * (margin <= 0)


def _jsbsim_warnings(values: Values, rest: Rest) -> list[str]:
    warnings, struts, names = [], struts_of(values), point_names(values)
    hull = [names[n] for n in np.flatnonzero(rest.loads) if not any(struts[n].axis)]
    if hull and any(any(strut.axis) for strut in struts) and not values["gear_up"]:
        warnings.append(f"It rests on its structure, at {', '.join(hull)}.")
    if rest.fastest_rate * _JSBSIM_STEP > 1:
        warnings.append(
            f"JSBSim's usual 120 steps a second may be too few, and make it shake: it needs about "
            f"{rest.fastest_rate:.0f} (an estimate). Less damping or a longer travel lowers that."
        )
    return warnings


def _orbiter_warnings(values: Values, rest: Rest, acceleration: float) -> list[str]:
    warnings, depths = [], rest.depths * firm_points(values)
    if depths.max() > DEEPEST:
        warnings.append(
            f"Point {depths.argmax() + 1} would sag {depths.max():.3g} m, past Orbiter's cap of "
            "1 m, where its force stops growing: the vessel may sink through the ground. Stiffen the points."
        )
    if 0 < 2 * values["vessel_size"] < rest.height:
        warnings.append(
            f"Orbiter sees no contact above twice the vessel's Size, so it will hang at "
            f"{2 * values['vessel_size']:g} m and shake. Give it a Size over {rest.height:.3g} m."
        )
    if acceleration < _USUAL_ACCELERATION:
        when = (
            "even at normal speed"
            if acceleration <= 1
            else f"from a time acceleration of about ×{acceleration:.2g}"
        )
        warnings.append(
            f"Orbiter's step may become unstable and fling the vessel {when} (an estimate, at 60 frames a "
            "second). Less damping or a longer travel raises that time acceleration."
        )
    return warnings


def export_table(values: Values, language: str) -> tuple[str, list[str]]:
    """Lua or C++ text, and a warning if the points had to be reordered."""
    values = PARAMS.completed(values)
    points = acting_points(values)
    if language not in LANGUAGES:
        raise unknown_name("language", language, LANGUAGES)
    if len(points) < 3:
        raise InputError("Orbiter needs three points or more; add the missing ones")
    order = valid_order(np.array([point.position for point in points]), standing_of(values))
    roll, pitch, yaw = values["inertia"]
    lowered = values["lowered" if values["vehicle"] == "custom" else "lowering"]
    facts = {"mass": values["mass"], "pitch": pitch, "yaw": yaw, "roll": roll, "lowered": lowered}
    first = ", ".join(str(number + 1) for number in order[:3])
    warnings = [
        f"The points were reordered, so that Orbiter stands the vessel upright: {first} now come first."
    ]
    return table_text([points[number] for number in order], language, facts), warnings * (
        order != sorted(order)
    )
