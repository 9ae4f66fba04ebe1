"""How far the CG may rise before a hull's rests change, and how far it must fall to leave only one."""

import math

import numpy as np

from kinelab.physics.analysis.buoyancy_surface import (
    CELL,
    COLUMNS,
    energies,
    floated,
    joined,
    moved,
    up_from,
    walked,
)
from kinelab.physics.analysis.landscape import Landscape
from kinelab.physics.analysis.rests import Basins
from kinelab.physics.core.attitudes import DOWN, STEADILY_DOWN
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.hydrostatics import Floater

STEEPEST_LIST = 45.0  # degrees: a hull that rests beyond this is not upright
_FINEST, _ROUND = 2e-5, 5e-4  # of the girth


def cg_margins(basins: Basins) -> tuple[float | None, float]:
    """The least rise at which a rest appears, vanishes, splits or merges, if there is one.

    And the rise, usually negative, below which the only rest is near upright.
    """
    land = basins.land
    ringed = any(hollow.axis is not None and abs(hollow.axis[2]) > 0.999 for hollow in basins.hollows)
    if ringed or np.ptp(land.energy.reshape(-1, COLUMNS), axis=1).max() < _ROUND * land.girth:
        return _of_a_round_hull(land)
    rises, valleys = land.balancing_rises, land.valleys
    # Each valley's attitude is a balance for some height of the CG, and these are the stable ones.
    stable = valleys["gm"] - rises * valleys["up"][:, 2] > 0
    beside = land.along_valleys
    lowest = stable & ~((beside >= 0) & stable[beside] & (rises[beside] < rises[:, None])).any(axis=1)
    starts = [(valleys[index : index + 1], float(rises[index])) for index in np.flatnonzero(lowest)]
    # With the CG this far up, the hull hangs from it, inverted.
    points = [hollow.row for hollow in basins.hollows if hollow.axis is None]
    far = 3 * (land.body.reach + float(np.abs(joined(valleys, *points)["gm"]).max(initial=0)))
    ends = [(row, 0.0) for row in points] + [(walked(_raised(land, far), land.nodes[-1:], DOWN), far)]
    lower = valleys["up"][stable & (rises < 0)]
    for row, rise in ends:  # unless a lower balance nearby already stands for it
        if not (lower @ row["up"][0] > math.cos(CELL)).any():
            starts.append((row, rise))
            lower = np.vstack([lower, row["up"]])
    # A rest is born beside an unstable balance, so an upright one need not be followed far below them all.
    upright_gm = float(land.nodes["gm"][0] - land.body.cg[2])  # the grid's is for a CG at the origin
    floor = float(rises[~stable].min(initial=min(upright_gm, 0))) - 0.5 * land.girth
    ends_below = (
        _birth(land, row, rise, min(floor, rise) if _is_upright(row) else -far) for row, rise in starts
    )
    births = [birth for birth in ends_below if birth is not None]
    if len(points) != 1 or points[0]["up"][0, 2] < 0.99:  # where upright has given way, if it has
        hanging = walked(_raised(land, floor), land.nodes[:1], DOWN)
        births += filter(None, [_followed(land, hanging, floor, 0.0)[0]])
    rise = min((birth for birth in births if birth > 0), default=far)
    for row in points:
        rise = min(rise, _followed(land, row, 0.0, rise)[0] or rise)
    steep = stable & (valleys["up"][:, 2] < math.cos(math.radians(STEEPEST_LIST - 1)))
    return rise if rise < far else None, min([*births, *rises[steep].tolist()], default=0.0)


def _is_upright(row: Array) -> bool:
    return bool(row["up"][0, 2] > math.cos(math.radians(STEEPEST_LIST)))


def _raised(land: Landscape, rise: float) -> Floater:
    x, y, z = land.body.cg
    return land.body._replace(cg=(x, y, z + rise), reach=land.body.reach + abs(rise))


def _birth(land: Landscape, row: Array, rise: float, floor: float) -> float | None:
    """The least rise at which a rest is there, or the pair that it splits into as the CG falls."""
    birth, row = _followed(land, row, rise, floor)
    if birth is None:
        return None
    below = birth - max(50 * _FINEST * land.girth, 1e-3 * abs(birth))
    heir = walked(_raised(land, below), moved(row, row["up"] + 1e-3 * row["soft"]), DOWN, CELL / 2)
    if heir["found"][0] and heir["gm"][0] > 0 and not _is_upright(heir):
        return _followed(land, heir, below, floor)[0] or birth
    return birth


def _followed(land: Landscape, row: Array, rise: float, goal: float) -> tuple[float | None, Array]:
    """Follows a rest as the CG moves toward a goal. Gives the rise at which it ends, if it does, and where.

    It ends where its lesser metacentric height reaches 0, so the steps shorten as that falls.
    """
    finest, way = _FINEST * land.girth, math.copysign(1, goal - rise)
    row = walked(_raised(land, rise), row, STEADILY_DOWN, CELL)
    gm, stumbled = float(row["gm"][0]), False
    step = max(0.05 * min(gm, land.girth), finest / 4)
    while row["found"][0] and (left := way * (goal - rise)) > finest:
        step = min(step, left)
        there = walked(_raised(land, rise + way * step), row, STEADILY_DOWN, CELL)
        if not there["found"][0]:
            if step < finest:
                return rise + way * step / 2, row
            step, stumbled = step / 3, True
            continue
        fall, gm = gm - float(there["gm"][0]), float(there["gm"][0])
        row, rise = there, rise + way * step
        to_zero = step * gm / fall if fall > 0 else math.inf
        if to_zero < 3 * finest:
            return rise + way * to_zero, row
        step, stumbled = min(step * (1 if stumbled else 4), 0.7 * to_zero), False
    return None, row


def _of_a_round_hull(land: Landscape) -> tuple[float | None, float]:
    """One side tells all: rings come and go at the extremes of the rise that balances each tilt."""
    tilts = np.radians([0.1, *np.arange(0.5, 180), 179.9])
    weakest = land.surface.azimuths[land.energy.reshape(-1, COLUMNS).sum(axis=0).argmin()]
    rows = floated(land.body, up_from(tilts, weakest))
    arms = land.body.cg - rows["cb"]
    rises = (energies(land.body, rows) * np.cos(tilts) - arms[:, 2]) / np.sin(tilts) ** 2
    slopes = np.sign(np.diff(rises))
    extremes = rises[np.concatenate([[True], slopes[1:] != slopes[:-1], [True]])]
    return float(extremes[extremes > 0].min()) if (extremes > 0).any() else None, float(rises.min())
