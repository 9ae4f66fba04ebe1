"""How a vehicle will rest on its touchdown points, and what its author should know before flying it."""

import math
from dataclasses import dataclass

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.orbiter_contact import DEEPEST, ORBITER_STEP
from kinelab.physics.core.stance import STANCES, Standing, rolling_skew, standing, support_margin, valid_order
from kinelab.physics.core.statics import Mode, Rest
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.formats.orbiter.export import LANGUAGES, table_text
from kinelab.physics.scenes.touchdown.params import PARAMS, TYRE_BOTTOM
from kinelab.physics.scenes.touchdown.readouts import rest_of
from kinelab.physics.scenes.touchdown.vehicle import loaded_mass, mesh_vertices, touchdown_points, up_axis_of
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.points import Point

_STABLE_REACH = 5.0  # step × rate up to which an explicit eighth-order Runge-Kutta method is stable, roughly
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


def acting_points(values: Values) -> tuple[Point, ...]:
    scales = (values[f"{name}_scale"] for name in ("stiffness", "damping", "friction", "friction"))
    factors, cg = np.array(list(scales)), np.array(values["cg_offset"])
    return tuple(
        Point(tuple((p.position - cg).tolist()), *(factors * p[1:]).tolist())
        for p in touchdown_points(values)
    )


def standing_of(values: Values) -> Standing:
    places = np.array([point.position for point in acting_points(values)])
    return standing(places, up_axis_of(values))


def lowest_of_mesh(values: Values, up: Array) -> float | None:
    """The height of the mesh's lowest point over the CG, along a direction in the body's axes."""
    if values["vehicle"] == "custom":
        corners = mesh_vertices(values) if values["mesh_file"] else None
    else:  # the tyres, or the cube's base, which lie straight above the supports
        corners = np.array([point.position for point in touchdown_points(values)[:4]])
        corners[:, 2] = TYRE_BOTTOM if values["vehicle"] == "car" else 0.0
    return None if corners is None else float((corners @ up).min() - up @ values["cg_offset"])


def gear_report(values: Values) -> GearReport:
    """For the touchdown scene's values, on level ground."""
    values = PARAMS.completed(values)
    points, stand, rest = acting_points(values), standing_of(values), rest_of(values)
    places = np.array([point.position for point in points])
    warnings = _layout_warnings(points, places, stand)
    if rest is None:
        cause = "there is no weight" if values["gravity"] == 0 else "it topples, or no spring holds it up"
        zeros = (0.0,) * len(points)
        return GearReport(
            loaded_mass(values),
            values["gravity"],
            points,
            zeros,
            zeros,
            (*warnings, f"It has no upright rest: {cause}."),
            {},
        )
    stands, arms = rest.rotation @ STANCES[stand.up_axis].T, places @ rest.rotation.T
    lowest, acceleration = (
        lowest_of_mesh(values, rest.rotation[2]),
        _STABLE_REACH / (rest.fastest_rate * ORBITER_STEP),
    )
    return GearReport(
        loaded_mass(values),
        values["gravity"],
        points,
        tuple(rest.depths.tolist()),
        tuple(rest.loads.tolist()),
        (*warnings, *_rest_warnings(rest, acceleration)),
        rest.modes,
        height=rest.height,
        pitch=math.degrees(math.asin(stands[2, 0])),
        roll=math.degrees(math.atan2(stands[2, 1], stands[2, 2])),
        clearance=None if lowest is None else rest.height + lowest,
        tip_slope=math.degrees(
            math.atan2(max(support_margin(arms[rest.loads > 0, :2]), 0), max(rest.height, 0))
        ),
        unstable_acceleration=acceleration,
    )


def footprint_of(places: Array, stand: Standing) -> Array:
    """The supports as seen from above, round the CG."""
    forward = STANCES[stand.up_axis][0] - stand.up * (stand.up @ STANCES[stand.up_axis][0])
    forward /= np.linalg.norm(forward)
    return np.asarray(places[stand.supports] @ np.column_stack([forward, np.cross(stand.up, forward)]))


def _layout_warnings(points: tuple[Point, ...], places: Array, stand: Standing) -> list[str]:
    if len(points) < 3:
        return ["Orbiter needs three points or more: nose, left and right. Add the missing ones."]
    warnings = []
    if stand.order == "swapped":
        warnings.append(
            "In points 2 and 3, left and right are swapped, which turns the vessel upside down in Orbiter. "
            "Exchange them; the export does."
        )
    elif stand.order == "unusable":
        warnings.append(
            "Points 1 to 3 are not three supports round the CG's foot, yet Orbiter takes its up from them. "
            "List nose, left and right first; the export does."
        )
    skew = rolling_skew(places, stand.up_axis)
    if stand.order != "unusable" and skew > 1 and any(point.mu != point.mu_lng for point in points[:3]):
        warnings.append(
            f"Orbiter's rolling direction is skewed by {skew:.0f}°, so the vessel will crab: it runs from "
            "between points 2 and 3 to point 1. Put point 1 on the centre line, with 2 and 3 a mirrored pair."
        )
    margin = support_margin(footprint_of(places, stand))
    if margin <= 0:
        warnings.append(
            f"The CG is outside the supports{f', by {-margin:.3g} m' if margin else ''}, so the vessel "
            "will tip over. Move or add a point so that they surround it."
        )
    return warnings


def _rest_warnings(rest: Rest, acceleration: float) -> list[str]:
    warnings = []
    if rest.depths.max() > DEEPEST:
        warnings.append(
            f"Point {rest.depths.argmax() + 1} would sag {rest.depths.max():.3g} m, past Orbiter's cap of "
            "1 m, where its force stops growing: the vessel may sink through the ground. Stiffen the points."
        )
    if weak := [name for name, mode in rest.modes.items() if not mode.frequency]:
        warnings.append(
            f"It has no margin in {' or '.join(weak)}: any tilt will topple it. Stiffen or spread the points."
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
