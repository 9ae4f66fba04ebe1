"""A hull's centres of buoyancy over the whole sphere of attitudes, on a grid of tilts and azimuths.

For one displacement they do not depend on the CG, so the grid is kept while the CG moves.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from kinelab.physics.core.attitudes import ATTITUDE, float_each, swing_each, walk_each
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.hydrostatics import EXACT, Floater
from kinelab.physics.core.vectors import Vec, as_vec
from kinelab.physics.scenes.splashdown.hull import Hull, bag_places, hull_of
from kinelab.physics.spec.params import Values

TILTS = np.radians([0, 2, *range(5, 180, 5), 178, 180])
COLUMNS = 64
CELL = math.radians(5)
_CLOSE = 1e-2  # of the volume; the CB's error is far smaller, and every answer is then refined


@dataclass(frozen=True, eq=False)
class Surface:
    """The hull with its bags at one displacement. One that sinks is held just under water."""

    hull: Hull
    bags: Array
    bag_radius: float
    volume: float  # displaced
    capacity: float  # the most that it can displace

    @property
    def girth(self) -> float:
        """The length that tolerances are shares of: for a boat, half its beam."""
        return float(np.median(self.hull.size)) / 2

    def loaded(self, cg: Array | Vec) -> Floater:
        reach = float(np.linalg.norm(np.abs(self.hull.bounds - cg).max(axis=0)))
        if self.bag_radius and len(self.bags):
            reach = max(reach, float(np.linalg.norm(self.bags - cg, axis=1).max()) + self.bag_radius)
        return Floater(self.hull.tree, self.bags, self.bag_radius, as_vec(cg), self.volume, 1.001 * reach)

    @cached_property
    def azimuths(self) -> Array:
        """Of `up`, anticlockwise from x. They crowd abeam of a long hull, where its valleys are narrow."""
        crowding = np.clip(math.sqrt(self.hull.size[0] / self.hull.size[1]), 0.5, 2)
        even = np.arange(COLUMNS) * 2 * np.pi / COLUMNS
        return np.asarray(np.arctan2(crowding * np.sin(even), np.cos(even)) % (2 * np.pi))

    @cached_property
    def grid(self) -> Array:
        """Attitudes with their CBs, a row for each tilt. The first and last rows each repeat one."""
        grid = np.zeros((len(TILTS), COLUMNS), ATTITUDE)
        grid["up"] = up_from(TILTS[:, None], self.azimuths)
        body, close = self.loaded((0, 0, 0)), max(_CLOSE * min(self.capacity / self.volume - 1, 1), EXACT)
        half = COLUMNS // 2

        def fill(columns: slice) -> None:
            rows = grid[1:-1, columns].copy()
            rows[1::2] = rows[1::2, ::-1].copy()  # to and fro, so that each is beside the last
            float_each(body, rows.reshape(-1), close)
            rows[1::2] = rows[1::2, ::-1].copy()
            grid[1:-1, columns] = rows

        grid[[0, -1]] = floated(body, grid["up"][[0, -1], 0])[:, None]
        fill(slice(half + 1))
        # Most hulls are their own mirror image, which saves half the work.
        other, middle = grid[1:-1, half + 1 :], self.hull.bounds[:, 1].mean()
        for name in ("cb", "pivot"):
            other[name] = grid[name][1:-1, half - 1 : 0 : -1] * (1, -1, 1) + (0, 2 * middle, 0)
        if not self._is_mirrored(body, other.reshape(-1)[::41], middle):
            fill(slice(half + 1, None))
        return grid

    def _is_mirrored(self, body: Floater, samples: Array, middle: float) -> bool:
        """Whether its corners and bags pair off across the middle, and some mirrored CBs prove right."""
        places = np.vstack([self.hull.triangles.reshape(-1, 3), self.bags])
        along, across = places[:, ::2] @ (0.618, 0.786), 0.437 * (places[:, 1] - middle)
        keys, mirrored = np.unique(along + across), np.unique(along - across)
        slack = 1e-6 * body.reach
        if (np.searchsorted(keys, mirrored - slack) == np.searchsorted(keys, mirrored + slack)).any():
            return False
        return bool(np.abs(floated(body, samples["up"])["cb"] - samples["cb"]).max() < 5e-4 * self.girth)


def surface_of(values: Values) -> Surface:
    """For the splashdown scene's values."""
    radius = values["bag_radius"] * values["bag_inflation"] ** (1 / 3)
    bags = tuple(map(tuple, bag_places(values).tolist())) if radius else ()
    volume = values["mass"] / values["water_density"] if values["water_density"] else math.inf
    return kept_surface(hull_of(values), bags, radius, volume)


@lru_cache(maxsize=4)
def kept_surface(hull: Hull, bags: tuple[Vec, ...], radius: float, volume: float) -> Surface:
    capacity = hull.volume + len(bags) * 4 / 3 * math.pi * radius**3
    return Surface(hull, np.array(bags, float).reshape(-1, 3), radius, min(volume, capacity), capacity)


def up_from(tilt: Array | float, azimuth: Array | float) -> Array:
    across = np.sin(tilt)
    parts = np.broadcast_arrays(across * np.cos(azimuth), across * np.sin(azimuth), np.cos(tilt))
    return np.stack(parts, axis=-1)


def up_at(heel: Array | float, trim: Array | float) -> Array:
    """After a turn about the hull's x by the heel, and about the world's y by the trim, in radians."""
    level = np.cos(trim)
    return np.stack(np.broadcast_arrays(-np.sin(trim), level * np.sin(heel), level * np.cos(heel)), axis=-1)


def heel_and_trim(up: Array) -> tuple[Array, Array]:
    """In degrees. Heel is positive with starboard down, and trim with the bow down."""
    x, y, z = np.moveaxis(up, -1, 0)
    return np.degrees(np.arctan2(y, z)), np.degrees(np.arctan2(-x, np.hypot(y, z)))


def energies(body: Floater, rows: Array) -> Array:
    """The CG's height over the CB."""
    return np.asarray(np.einsum("...i,...i->...", rows["up"], body.cg - rows["cb"]))


def moved(rows: Array, ups: Array) -> Array:
    """Attitudes at `ups`, yet to be floated, that take their first guess at the water from `rows`."""
    fresh = np.empty(ups.shape[:-1], ATTITUDE)
    fresh[...] = rows
    fresh["up"] = ups / np.linalg.norm(ups, axis=-1, keepdims=True)
    return fresh.reshape(-1)


def floated(body: Floater, ups: Array) -> Array:
    rows = moved(np.zeros((), ATTITUDE), ups)
    if len(rows):
        float_each(body, rows, EXACT)
    return rows


def swung(body: Floater, rows: Array, furthest: float = 0.0) -> Array:
    """The rows with their metacentric heights, once each has turned about z to the floor of its valley."""
    rows = rows.copy()
    swing_each(body, rows, furthest)
    return rows


def walked(body: Floater, rows: Array, walk: int, furthest: float = 3.0) -> Array:
    rows = rows.copy()
    walk_each(body, rows, walk, furthest)
    return rows


def joined(*parts: Array) -> Array:
    """As numpy's concatenate, which would drop the records' padding and so compile each kernel again."""
    return np.concatenate(parts, dtype=ATTITUDE)
