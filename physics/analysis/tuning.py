"""The tuning rule: share out the weight, give each support k = load / travel, and lower it by that travel."""

import math
from typing import Any, NamedTuple
from warnings import warn

import numpy as np

from kinelab.physics.analysis.gear import (
    acting_points,
    footprint_of,
    grip_share,
    is_jsbsim,
    lowest_of_mesh,
    point_names,
)
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.orbiter_contact import DEEPEST, DEEPEST_GRIP
from kinelab.physics.core.stance import STANCES, Standing, release_height, support_margin
from kinelab.physics.errors import InputError
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.touchdown.loading import loaded_cg, loaded_mass
from kinelab.physics.scenes.touchdown.params import PARAMS
from kinelab.physics.scenes.touchdown.readouts import rest_of, standing_of
from kinelab.physics.scenes.touchdown.table import (
    firm_points,
    places_of,
    retracted,
    struts_of,
    touchdown_points,
)
from kinelab.physics.spec.params import Values, number_within
from kinelab.physics.spec.points import Point

TRAVEL_LIMITS, RATIO_LIMITS = (1e-5, 100.0), (0.0, 100.0)
USUAL_RATIO = 0.5
_DIGITS = 9  # few enough to read in an exported table
_MEANT_LEVEL = math.radians(5)  # supports that lean more are a tail-dragger's, and keep their lean
_FAR = 0.1  # of the longest arm
_UNSCALED = {"stiffness_scale": 1.0, "damping_scale": 1.0}


class Tuning(NamedTuple):
    changes: dict[str, Any]
    warnings: tuple[str, ...]
    held_back: bool  # whether the supports would have moved far, and were kept from it


class _Pose(NamedTuple):
    """The rest that is wanted. Places are from the CG."""

    stand: Standing
    places: Array  # of every point, after any move
    travels: Array  # of each support
    axes: Array  # along which each support gives


def as_table(values: Values, points: tuple[Point, ...] | None = None) -> dict[str, Any]:
    """The changes that make any vehicle a custom one, with its own points or with others."""
    changes: dict[str, Any] = {
        "vehicle": "custom",
        "points": touchdown_points(values) if points is None else points,
    }
    if values["vehicle"] != "custom":
        changes |= {"lowered": values["lowering"], "up_axis": "z", "mesh_file": ""}
    return changes


def tune(
    values: Values,
    travel: float,
    damping_ratio: float = USUAL_RATIO,
    *,
    keep_points: bool = False,
    empty_and_full: bool = False,
    move_far: bool = False,
) -> dict[str, Any]:
    """The changes that tune a vehicle. `plan_tuning` gives their warnings too."""
    ways = {"keep_points": keep_points, "empty_and_full": empty_and_full, "move_far": move_far}
    plan = plan_tuning(values, travel, damping_ratio, **ways)
    if plan.held_back:
        warn(f"{plan.warnings[0]} move_far=True moves them all the way.", stacklevel=2)
    return plan.changes


def plan_tuning(
    values: Values,
    travel: float,
    damping_ratio: float = USUAL_RATIO,
    *,
    keep_points: bool = False,
    empty_and_full: bool = False,
    move_far: bool = False,
) -> Tuning:
    """The ratio is the true one, of the whole body in heave. A JSBSim aircraft's points are always kept.

    With `empty_and_full`, the travel is that with full tanks; the ratio and the height are right halfway.
    """
    values = PARAMS.completed(values)
    travel = number_within("travel", travel, TRAVEL_LIMITS, "m")
    damping_ratio = number_within("damping ratio", damping_ratio, RATIO_LIMITS)
    if values["gravity"] == 0:
        raise InputError("with no gravity there is no weight to tune for; set the gravity")
    if retracted(values).any():
        raise InputError("the gear is up, so no leg bears weight; lower it before tuning")
    loaded = {**values, "fuel": 1.0} if empty_and_full else values
    lightest = values["mass"] / loaded_mass(loaded) if empty_and_full else 1.0
    keep_points, lowering = keep_points or is_jsbsim(values), travel * (1 + lightest) / 2
    pose, far = (_kept(loaded, travel), "") if keep_points else _moved(loaded, travel, lowering, move_far)
    stiffness = _stiffness(loaded, pose)
    # Damping in proportion to stiffness keeps heave a mode of its own.
    upright = pose.axes @ pose.stand.up
    omega = math.sqrt((stiffness / upright**2).sum() / (loaded_mass(loaded) * math.sqrt(lightest)))
    damping = 2 * damping_ratio * stiffness / omega

    is_car = values["vehicle"] == "car" and pose.stand.supports.tolist() == [0, 1, 2, 3]
    if is_car and not loaded_cg(loaded)[1] and not values["struts"]:
        changes = _car_changes(values, stiffness, damping) | ({} if keep_points else {"lowering": lowering})
    else:
        changes = _table_changes(values, pose.stand.supports, stiffness, damping)
        if not keep_points:
            changes |= _moves(loaded, changes["points"], pose) | {"lowered": lowering}
    warnings = [far] * bool(far) + _after_tuning({**loaded, **changes}, pose)
    return Tuning(changes, tuple(warnings), bool(far) and not move_far)


def _kept(values: Values, travel: float) -> _Pose:
    """The supports stay, so the vehicle rests on the plane that fits them, with the lowest a travel deep."""
    stand, places = standing_of(values), places_of(values)
    axes = np.zeros((len(stand.supports), 3))
    if values["contact_law"] == "jsbsim":
        axes += [struts_of(values)[number].axis for number in stand.supports]
    structure = ~axes.any(axis=1)
    for _ in range(8):  # structure gives along the plane's own normal
        axes[structure] = stand.up
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
        feet = places[stand.supports] + travel * axes
        _, spreads, directions = np.linalg.svd(feet - feet.mean(axis=0))
        if len(feet) >= 3 and spreads[1] > 1e-9 * spreads[0]:
            stand = stand._replace(up=directions[2] * np.sign(directions[2] @ stand.up))
    heights = feet @ stand.up
    travels = travel - (heights - heights.min()) / (axes @ stand.up)
    if travels.min() < 0.1 * travel:
        name = point_names(values)[stand.supports[travels.argmin()]]
        raise InputError(
            f"{name} stands {travel - travels.min():.3g} m above the lowest support, so at a travel of "
            f"{travel:g} m it would hardly touch; give a longer travel, or move that point"
        )
    return _Pose(stand, places, travels, axes)


def _moved(values: Values, travel: float, lowering: float, move_far: bool) -> tuple[_Pose, str]:
    """The supports go level, and below the mesh; with a warning if that is far from where they are."""
    own, places = standing_of(values), places_of(values)
    level, feet = STANCES[own.up_axis][2], places[own.supports]
    levelled = own._replace(up=level) if own.up @ level > math.cos(_MEANT_LEVEL) else own
    lowered = values["lowered" if values["vehicle"] == "custom" else "lowering"]

    def rises(stand: Standing, ground: float | None) -> Array:
        """From where each support was before any tuning, to the ground."""
        heights = feet @ stand.up + lowered
        return np.asarray((heights.min() if ground is None else ground) - heights)

    mesh = lowest_of_mesh(values, levelled.up)
    stand, rise, warning = levelled, rises(levelled, mesh), ""
    far, furthest = _FAR * np.linalg.norm(places, axis=1).max(), rise[np.abs(rise).argmax()]
    if abs(furthest) > far and values["vehicle"] == "custom":
        to_level = np.abs(rises(levelled, None)).max() > far
        aim = "To stand level" if to_level else "To stand the mesh on the ground"
        why = ", as when a mesh has its gear stowed" if furthest > 0 and not to_level else ""
        warning = (
            f"{aim}, the supports move {'up' if furthest > 0 else 'down'} by {abs(furthest):.2f} m{why}."
        )
        if not move_far:
            stand = own if to_level else levelled
            rise = rises(stand, None)
            warning = warning.replace(" move ", " would move ") + " They were only lowered by the travel."
    places[own.supports] += np.outer(rise + lowered - lowering, stand.up)
    count = len(own.supports)
    return _Pose(stand, places, np.full(count, travel), np.tile(stand.up, (count, 1))), warning


def _stiffness(values: Values, pose: _Pose) -> Array:
    """Each support's, to bear what any feelers leave of the weight."""
    stand, feet = pose.stand, pose.places.copy()
    feet[stand.supports] += pose.axes * pose.travels[:, None]
    depths = (feet[stand.supports[0]] - feet) @ stand.up
    depths = depths.clip(0, DEEPEST if values["contact_law"] == "orbiter" else None)
    felt = ~firm_points(values) * depths * [point.stiffness for point in acting_points(values)]
    weight = loaded_mass(values) * values["gravity"] - felt.sum()
    if weight <= 0:
        raise InputError("the feelers alone would bear the weight; soften or raise them")
    shares = _shares(footprint_of(feet + felt @ feet / weight, stand))
    return np.asarray(shares * weight * (pose.axes @ stand.up) / pose.travels)


def _car_changes(values: Values, stiffness: Array, damping: Array) -> dict[str, Any]:
    springs = {"front_stiffness": stiffness[0], "rear_stiffness": stiffness[2]}
    springs |= {"front_damping": damping[0], "rear_damping": damping[2]}
    for name in ("stiffness", "damping"):
        springs[f"body_{name}"] = values[f"body_{name}"] * values[f"{name}_scale"]
    return _UNSCALED | {name: significant(value, _DIGITS) for name, value in springs.items()}


def _table_changes(values: Values, supports: Array, stiffness: Array, damping: Array) -> dict[str, Any]:
    firmer, slower = values["stiffness_scale"], values["damping_scale"]
    points = [
        p._replace(stiffness=p.stiffness * firmer, damping=p.damping * slower)
        for p in touchdown_points(values)
    ]
    struts = [strut.scaled(slower) for strut in struts_of(values)]
    for number, k, mean in zip(supports, stiffness, damping, strict=True):
        point, strut = points[number], struts[number]
        c = point.damping
        if not (strut.square or strut.square_rebound):
            # A rebound damper keeps its proportion, and the two have the wanted mean.
            share = c / (c + strut.rebound) if strut.rebound >= 0 and c + strut.rebound > 0 else 0.5
            c = significant(2 * share * mean, _DIGITS)
            if strut.rebound >= 0:
                struts[number] = strut._replace(rebound=significant(2 * (1 - share) * mean, _DIGITS))
        points[number] = point._replace(stiffness=significant(k, _DIGITS), damping=c)
    return (
        as_table(values, tuple(points)) | _UNSCALED | ({"struts": tuple(struts)} if values["struts"] else {})
    )


def _moves(values: Values, table: tuple[Point, ...], pose: _Pose) -> dict[str, Any]:
    points, positions = list(table), (pose.places + loaded_cg(values)).round(9) + 0.0
    for number in pose.stand.supports:
        points[number] = points[number]._replace(position=tuple(positions[number].tolist()))
    height = release_height(pose.places, pose.stand.up_axis, firm_points(values))
    return {"points": tuple(points), "height": height}


def _after_tuning(tuned: Values, pose: _Pose) -> list[str]:
    """Finds the tuned vehicle's rest by statics, and says where it is not what was asked for."""
    rest, supports, names = rest_of(tuned), pose.stand.supports, point_names(tuned)
    if rest is None:
        return [
            "So tuned, it has no upright rest: the springs are too soft to keep it up. Shorten the travel."
        ]
    warnings = []
    others = np.setdiff1d(np.flatnonzero(firm_points(tuned) & (rest.loads > 0)), supports)
    if np.abs(rest.depths[supports] - pose.travels).max() > 1e-3 * pose.travels.max():
        cause = (
            f"{names[others[0]]} touches too" if len(others) else "a leg meets its limit, or it leans over"
        )
        warnings.append(f"It will not rest at the travel asked for, as {cause}. Shorten the travel.")
    struts = struts_of(tuned)
    if square := [names[n] for n in supports if struts[n].square or struts[n].square_rebound]:
        warnings.append(f"A square-law damper has no ratio, so the damping of {', '.join(square)} was left.")
    if tuned["struts"] and abs(off_centre := loaded_cg(tuned)[1] - tuned["datum"][1]) > 1e-3:
        warnings.append(
            f"The CG is {abs(off_centre):.3f} m {'left' if off_centre > 0 else 'right'} of the centre line, "
            "so the two sides get different springs. For a matched pair, centre the load first."
        )
    grip = grip_share(tuned, rest)
    if grip is not None and grip < 0.995:
        warnings.append(
            f"Orbiter's friction stops growing at a depth of {DEEPEST_GRIP:g} m, so at this travel the "
            f"vessel has {grip:.0%} of the grip that its mu says. To make that up, multiply mu and mu_lng by "
            f"{1 / grip:.2f}."
        )
    return warnings


def _shares(footprint: Array) -> Array:
    """Each support's share of the weight. Three have one answer; more get the most even that balances.

    That is the share of greatest entropy, ∝ exp(λ·place), which is the lever rule on a rectangle and never
    asks a support to pull. λ puts the shares' centre under the CG.
    """
    if len(footprint) < 3 or support_margin(footprint) <= 1e-9 * np.abs(footprint).max():
        raise InputError(
            "the CG is outside the supports, so no springs can hold it level; move or add a point"
        )
    from scipy.optimize import root  # only now: the import is slow
    from scipy.special import softmax

    places = footprint / np.abs(footprint).max(axis=0)

    def centre_and_slope(lean: Array) -> tuple[Array, Array]:
        shares = softmax(places @ lean)
        centre = shares @ places
        return centre, (places - centre).T * shares @ (places - centre)

    lean = root(centre_and_slope, np.zeros(2), jac=True, method="lm", tol=1e-15, options={"factor": 0.1}).x
    return np.asarray(softmax(places @ lean))
