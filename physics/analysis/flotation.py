"""Will it float upright? A hull's rests and their verdict, its righting arms, and a designer's figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis import verdicts, waterline
from kinelab.physics.analysis.buoyancy_surface import floated, surface_of, up_at
from kinelab.physics.analysis.cg_margins import STEEPEST_LIST, cg_margins
from kinelab.physics.analysis.criteria import Criterion, Judge, hump
from kinelab.physics.analysis.heeling import (
    SIDES,
    Balance,
    Equilibrium,
    Side,
    checked_angles,
    curve,
    transverse_gm,
)
from kinelab.physics.analysis.landscape import Landscape
from kinelab.physics.analysis.loading import cg_place, datum, is_loaded_as
from kinelab.physics.analysis.rests import Basins, Rest
from kinelab.physics.core.solids import CapsuleShape
from kinelab.physics.errors import unknown_name
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec.params import Values, plain_name

# The parameters that bear on a hull at rest in calm water.
STATIC = (
    *("mass", "cg_offset", "water_density", "gravity", *CapsuleShape._fields),
    *(p.name for p in PARAMS if p.name.startswith(("hull", "bag_")) or p.group == "Loading"),
)
_ALIKE = 3e-4  # of the girth: arms that differ by less differ only by the mesh's facets


class Flooding(NamedTuple):
    """The least heel at which an opening goes under, and to which side; None if it never does."""

    name: str
    heel: float | None
    side: str | None


@dataclass(frozen=True)
class Stability:
    mass: float
    volume: float  # displaced
    reserve: float  # the volume still above the water
    draft: float  # upright
    gm: float
    sinks: bool
    curve: tuple[Balance, ...]  # toward `side`
    equilibria: tuple[Equilibrium, ...]  # on that curve, from 0° to 180°
    verdict: str
    cg_rise: float | None  # how far the CG may rise before a rest appears, vanishes, splits or merges
    cg_drop: float | None  # how far it must fall to leave one rest, near upright
    notes: tuple[str, ...]
    rests: tuple[Rest, ...] = ()  # the most upright first
    neutral: bool = False  # from upright it turns freely, about one axis or about all
    side: str = "starboard"
    worse_side: str | None = None  # None where the two are alike
    other_curve: tuple[Balance, ...] = ()
    other_equilibria: tuple[Equilibrium, ...] = ()
    cg: tuple[float, ...] = ()  # from the stern, the centreline and the keel
    condition: str | None = None  # the scenario's loading condition that this is
    # The rest are None or empty where they mean nothing, as for a hull that sinks.
    gm_longitudinal: float | None = None
    trim: float | None = None  # upright, in degrees, bow down
    draft_aft: float | None = None
    draft_fore: float | None = None
    freeboard: float | None = None
    largest_arm: float | None = None  # to the worse side, as the next two are
    largest_arm_heel: float | None = None
    vanishing_angle: float | None = None
    openings: tuple[Flooding, ...] = ()
    flooding_angle: float | None = None
    criteria: tuple[Criterion, ...] = ()
    passes: bool | None = None
    highest_cg: float | None = None  # above the keel, that passes the criteria


def righting_arms(values: Values, angles: Sequence[float]) -> tuple[Balance, ...]:
    """The curve alone, at signed heels, for the splashdown scene's values."""
    return curve(surface_of(values).loaded(values["cg_offset"]), angles)


def floating_height(values: Values, heel: float, trim: float) -> float:
    """Of the CG over the water, with the hull held at an attitude given in degrees."""
    body = surface_of(values).loaded(values["cg_offset"])
    (row,) = floated(body, up_at(*np.radians([heel, trim])))
    return float(row["up"] @ (body.cg - row["pivot"]))


def stability(
    values: Values, angles: Sequence[float] = range(0, 181, 5), side: str | None = None
) -> Stability:
    return study(values, angles, side)[0]


def study(values: Values, angles: Sequence[float], side: str | None = None) -> tuple[Stability, Basins]:
    """The angles count toward `side`: by default the worse, or starboard if any is negative."""
    wanted = checked_angles(angles)
    if side is not None and plain_name(side) not in SIDES:
        raise unknown_name("side", str(side), SIDES)
    surface = surface_of(values)
    land = Landscape(surface, values["cg_offset"])
    basins, body, hull = Basins(land), land.body, surface.hull
    sinks = values["mass"] >= values["water_density"] * surface.capacity
    buoyancy = values["water_density"] * values["gravity"] * surface.volume
    rests = basins.rests(buoyancy)
    rolling = verdicts.free_roll(basins)
    neutral, any_heel = bool(rolling), rolling in (verdicts.NEUTRAL, verdicts.ANY_HEEL)

    sides = {name: Side(body, name) for name in SIDES}
    worse = _worse(sides["starboard"], sides["port"], surface.girth)
    toward = plain_name(side) if side else worse if worse and wanted.min() >= 0 else "starboard"
    lead, other = sorted(sides.values(), key=lambda each: each.name != toward)
    (upright,) = lead.curve(np.zeros(1))

    rise, safe = (None, 0.0) if sinks or neutral else cg_margins(basins)
    settled = len(rests) == 1 and verdicts.home(rests)
    result = Stability(
        mass=values["mass"],
        volume=surface.volume,
        reserve=0.0 if sinks else surface.capacity - surface.volume,
        draft=float(hull.size[2]) if sinks else waterline.deepest(body, hull, upright),
        gm=transverse_gm(body),
        sinks=sinks,
        curve=lead.curve(wanted),
        equilibria=() if any_heel else lead.equilibria(basins.is_rest),
        verdict="sinks" if sinks else verdicts.verdict(rests, rolling),
        cg_rise=rise,
        cg_drop=-safe if safe < 0 and not settled else None,
        notes=(*hull.notes, *verdicts.cautions(rests, buoyancy, surface.girth, rise)),
        rests=rests,
        neutral=neutral,
        side=toward,
        worse_side=worse,
        other_curve=other.curve(wanted),
        other_equilibria=() if any_heel else other.equilibria(basins.is_rest),
        cg=cg_place(values),
        condition=next((each.name for each in values["conditions"] if is_loaded_as(values, each)), None),
    )
    return result if sinks else _for_a_designer(result, values, sides, upright), basins


def _worse(starboard: Side, port: Side, girth: float) -> str | None:
    """The side with the smaller largest arm."""
    if np.abs(starboard.arms - port.arms).max() < _ALIKE * girth:
        return None

    def strength(side: Side) -> tuple[float, float]:
        found = hump(side.arms)
        return round(found.arm / girth, 7) if found else 0.0, float(side.arms[:90].sum())

    return min(starboard, port, key=strength).name


def _for_a_designer(result: Stability, values: Values, sides: dict[str, Side], upright: Balance) -> Stability:
    worse, hull, notes = sides[result.worse_side or "starboard"], surface_of(values).hull, list(result.notes)
    body, places = worse.body, [datum(values) + opening.position for opening in values["openings"]]
    floodings = []
    for opening, place in zip(values["openings"], places, strict=True):
        heels = [(heel, name) for name, side in sides.items() if (heel := side.goes_under(place)) is not None]
        floodings.append(Flooding(opening.name, *min(heels, default=(None, None))))
    pitch_gm = waterline.longitudinal_gm(body, upright)
    result = replace(
        result,
        gm_longitudinal=pitch_gm,
        trim=upright.trim,
        openings=tuple(floodings),
        flooding_angle=min((each.heel for each in floodings if each.heel is not None), default=None),
    )
    if result.verdict == verdicts.NEUTRAL:
        return result
    if pitch_gm <= 0 or abs(upright.trim) >= STEEPEST_LIST:
        notes.append("It tips fore or aft from upright, so the curve of heel says little; go by its rests.")
        return replace(result, notes=tuple(notes))
    found = None if result.neutral and not result.equilibria else hump(worse.arms)
    vanishing = found.end if found else None
    if found and (found.end > worse.sound_to or (found.end == 180 and result.rests[-1].tilt > 90)):
        notes.append("It goes over an end sooner than over its side, so go by its rests, not by the curve.")
        found, vanishing = found if found.heel <= worse.sound_to else None, None
    if result.flooding_angle is not None:
        notes.append(
            f"Water gets in at {result.flooding_angle:.0f}° of heel; the verdict takes the hull as sealed."
        )
    judge = Judge(list(sides.values()), places, result.gm)
    criteria, rise = judge.criteria(), judge.highest_rise(min(-result.cg[2], 0.0), pitch_gm)
    aft, fore = waterline.end_drafts(body, hull, upright)
    return replace(
        result,
        notes=tuple(notes),
        draft_aft=aft,
        draft_fore=fore,
        freeboard=waterline.freeboard(body, hull, result.rests[0]),
        largest_arm=found.arm if found else None,
        largest_arm_heel=found.heel if found else None,
        vanishing_angle=vanishing,
        criteria=criteria,
        passes=all(criterion.passes for criterion in criteria),
        highest_cg=None if rise is None else result.cg[2] + rise,
    )
