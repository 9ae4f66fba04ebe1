"""Every attitude at which a hull can rest, and the energy that it takes to leave each."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.buoyancy_surface import (
    CELL,
    COLUMNS,
    energies,
    floated,
    heel_and_trim,
    joined,
    moved,
    walked,
)
from kinelab.physics.analysis.landscape import FLAT, NEIGHBOURS, Landscape
from kinelab.physics.core.attitudes import DOWN, UP, drain
from kinelab.physics.core.compiler import Array

_SNAP = 0.05  # degrees: an angle this near to 0° or 180° is there, but for the mesh's rounding
_SAME = math.radians(0.1)
_RIPPLE = 1e-5  # of the girth
_LEVEL = 1e-6  # of the girth: a smaller metacentric height tells no rest from a ridge
_RING_OF = 12  # equal rests round an axis, which are a round hull's facets
_PASSES_TRIED = 4  # between each two basins
# A little to either side of each, for a rest must hold a nudge, and a slight loll has two.
_BY_THE_AXES = np.vstack([way * np.eye(3) + nudge for way in (1, -1) for nudge in (1e-3, -1e-3)])


class Rest(NamedTuple):
    """An attitude that the hull returns to when it is nudged. Angles are in degrees."""

    tilt: float  # of the hull's z from the vertical
    heel: float  # about x, starboard down
    trim: float  # then about the world's y, bow down
    height: float  # of the CG over the water
    energy: float | None  # J, to reach the lowest pass to another rest; None where there is no other
    ring: bool  # it stands for a ring of equal rests round an axis of the hull


@dataclass(eq=False)
class Hollow:
    """A rest as the search holds it."""

    row: Array  # one attitude
    energy: float
    axis: Array | None = None  # of a ring
    depth: float = math.inf  # under its lowest pass
    members: list[Array] = field(default_factory=list)  # each `up` that has proved to be this rest

    @property
    def up(self) -> Array:
        return np.asarray(self.row["up"][0])

    def holds(self, up: Array, within: float = _SAME) -> bool:
        if self.axis is not None:
            return abs(_angle(up, self.axis) - _angle(self.up, self.axis)) < math.radians(1.5)
        return any(math.dist(up, member) < within for member in self.members)

    def circle(self, count: int) -> Array:
        """The attitudes round a ring."""
        assert self.axis is not None
        return _turned(self.up, self.axis, np.linspace(0, 2 * np.pi, count))


class Basins:
    """Walks downhill from wherever a rest may be, and then up to the passes between those found."""

    def __init__(self, land: Landscape) -> None:
        self.land, self.hollows = land, list[Hollow]()
        self._pits = np.unique(land.pit_of)
        self._of_pit: list[Hollow] = []
        if land.neutral:
            self.hollows = [Hollow(floated(land.body, np.array([0.0, 0, 1])), 0.0)]
            self._of_pit = self.hollows * len(self._pits)
            return
        ends = walked(land.body, land.nodes[self._pits], DOWN)
        self._of_pit = self._file(ends)
        # A deck that is nearly awash makes a basin narrower than the grid, so each axis is tried too.
        starts = joined(self._likely_valleys(), floated(land.body, _BY_THE_AXES))
        near = walked(land.body, starts, DOWN, 1.6 * CELL)
        self._file(near[near["found"] & (near["gm"] > 0)])
        self._gather_facets()
        if len(self.hollows) > 1:
            self._find_passes()
        self.hollows.sort(key=lambda hollow: (-round(hollow.up[2], 5), -round(hollow.up[1], 5), hollow.up[0]))

    def rests(self, weight: float) -> tuple[Rest, ...]:
        return tuple(self._rest(hollow, weight) for hollow in self.hollows)

    def is_rest(self, up: Array) -> bool:
        return any(hollow.holds(up, math.radians(0.5)) for hollow in self.hollows)

    def shares(self) -> Array:
        """How much of each node drains to each rest, as (tilts, azimuths, rests)."""
        land = self.land
        apart = np.linalg.norm(land.nodes["up"][NEIGHBOURS] - land.nodes["up"][:, None], axis=-1)
        weights = np.maximum(land.energy[:, None] - land.energy[NEIGHBOURS], 0) / np.maximum(apart, 1e-9) ** 2
        weights[apart < 1e-9] = 0
        shares = np.zeros((len(land.nodes), len(self.hollows)))
        sources = np.flatnonzero(weights.sum(axis=1) == 0)
        shares[sources, self._labels()[sources]] = 1
        for number, hollow in enumerate(self.hollows):  # one that is too shallow to hold a pit
            if hollow not in self._of_pit:
                nearest = int((land.nodes["up"] @ hollow.up).argmax())
                shares[nearest], weights[nearest] = np.arange(len(self.hollows)) == number, 0
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
        drain(np.argsort(land.energy), NEIGHBOURS, weights, shares)
        return shares.reshape(-1, COLUMNS, len(self.hollows))

    def _rest(self, hollow: Hollow, weight: float) -> Rest:
        up, row = hollow.up, hollow.row
        tilt, (heel, trim) = math.degrees(_angle(up, np.array([0, 0, 1]))), heel_and_trim(up)
        on_end = abs(trim) > 90 - _SNAP
        return Rest(
            _snapped(tilt),
            0.0 if on_end else _snapped(float(heel)),
            round(float(trim), 6) + 0.0,
            float(up @ (self.land.body.cg - row["pivot"][0])),
            weight * hollow.depth if hollow.depth < math.inf else None,
            hollow.axis is not None,
        )

    def _likely_valleys(self) -> Array:
        """All but those whose valley runs on downhill too steeply to have levelled out on the way.

        No curvature is less than minus the energy, so a slope cannot steepen faster than that.
        """
        land = self.land
        rises, valleys = land.balancing_rises, land.valleys
        onward = np.where(rises > 0, land.along_valleys[:, 0], land.along_valleys[:, 1])
        slopes = rises * np.hypot(valleys["up"][:, 0], valleys["up"][:, 1])
        most = 1.5 * CELL * np.maximum(energies(land.body, valleys), 0)
        runs_on = (onward >= 0) & (slopes[onward] * np.sign(slopes) > most)
        return np.asarray(valleys[~runs_on])

    def _file(self, ends: Array) -> list[Hollow]:
        """The rest at which each walk has ended. The lowest are filed first, to stand for the others."""
        levels, filed = energies(self.land.body, ends), {}
        for index in np.argsort(levels).tolist():
            filed[index] = self._hollow_at(ends[index : index + 1], float(levels[index]))
        return [filed[index] for index in range(len(ends))]

    def _hollow_at(self, row: Array, energy: float) -> Hollow:
        land, up = self.land, row["up"][0]
        if known := next((hollow for hollow in self.hollows if hollow.holds(up)), None):
            return known
        for hollow in self.hollows:
            if self._is_ripple_of(hollow, up, energy):
                hollow.members.append(up)
                return hollow
        axis = self._ring_axis(up) if abs(row["gm"][0]) < 0.05 * land.girth else None
        if axis is None and row["gm"][0] < _LEVEL * land.girth:
            # A hull's symmetry may have held the walk on a ridge.
            ends = self._off_both_sides(row)
            if (energies(land.body, ends) < energy - 1e-13 * land.girth).all():
                return self._file(ends)[0]
        hollow = Hollow(row, energy, members=[up])
        if axis is not None:
            self._make_ring(hollow, axis)
        self.hollows.append(hollow)
        return hollow

    def _off_both_sides(self, row: Array) -> Array:
        """A ridge with no curvature, as under a half-sunk cube's edge, has no slope to follow close by."""
        nudge = 2e-2 if abs(row["gm"][0]) < _LEVEL * self.land.girth else 1e-3
        ups = row["up"] + np.array([[nudge], [-nudge]]) * row["soft"]
        return walked(self.land.body, moved(row, ups), DOWN)

    def _is_ripple_of(self, hollow: Hollow, up: Array, energy: float) -> bool:
        """Whether a rest is only a facet on the floor of a lower one."""
        body, ripple = self.land.body, _RIPPLE * self.land.girth
        nearest = min(hollow.members, key=lambda member: math.dist(member, up))
        if math.dist(nearest, up) > 2.5 * CELL or energy - hollow.energy < 1e-4 * ripple:
            return False
        between = floated(body, up + np.linspace(0, 1, 7)[1:-1, None] * (nearest - up))
        return bool(np.abs(energies(body, between) - energy).max() < ripple)

    def _ring_axis(self, up: Array) -> Array | None:
        """An axis that the hull can turn about from this attitude, with no change of energy."""
        land, hull = self.land, self.land.surface.hull
        axes = [*np.eye(3)[[2, 0, 1]], *np.linalg.eigh(hull.inertia)[1].T]
        if offset := float(np.linalg.norm(land.body.cg)):
            axes.append(np.array(land.body.cg) / offset)
        for axis in axes:
            # Golden angles, so that no polygon's symmetry passes for a circle's.
            ups = _turned(up, axis, 2.399963 * np.arange(24))
            radius = float(np.linalg.norm(np.cross(up, axis)))
            if radius > math.radians(0.5) and all(
                np.ptp(energies(land.body, floated(land.body, some))) < FLAT * land.girth * radius**2
                for some in (ups[:3], ups)
            ):
                return np.asarray(axis)
        return None

    def _make_ring(self, hollow: Hollow, axis: Array) -> None:
        """The attitude nearest to upright stands for it; or, round z, the one of pure heel."""
        toward = np.array([0.0, 1, 0] if abs(axis[2]) > 0.999 else [0.0, 0, 1])
        across, along = toward - axis * (toward @ axis), float(hollow.up @ axis)
        up = along * axis + math.sqrt(1 - along**2) * across / np.linalg.norm(across)
        hollow.axis, hollow.row = axis, floated(self.land.body, up)

    def _gather_facets(self) -> None:
        """Many equal rests round an axis are the ring of a round hull that has been meshed coarsely."""
        for hollow in list(self.hollows):
            equal = [h for h in self.hollows if abs(h.energy - hollow.energy) < FLAT * self.land.girth]
            if hollow not in self.hollows or hollow.axis is not None or len(equal) < _RING_OF:
                continue
            ups = np.array([other.up for other in equal])
            axis = np.linalg.svd(ups - ups.mean(axis=0))[2][-1]
            if np.ptp(ups @ axis) < 1e-3:
                self._make_ring(hollow, axis)
                self.hollows = [h for h in self.hollows if h is hollow or h not in equal]
                self._of_pit = [hollow if h in equal else h for h in self._of_pit]

    def _labels(self) -> Array:
        of_pit = np.array([self.hollows.index(hollow) for hollow in self._of_pit])
        return np.asarray(of_pit[np.searchsorted(self._pits, self.land.pit_of)])

    def _find_passes(self) -> None:
        """Climbs from where the grid's basins meet, and from each rest along its valley.

        A pass counts for the rests that walks down from it reach.
        """
        body, (meetings, rims) = self.land.body, self._meetings()
        climbs = [walked(body, meetings, UP)]
        for hollow in self.hollows:
            if hollow.axis is None:  # the grid sees the far passes of any rest that holds one of its pits
                ups = hollow.up + np.array([[1e-3], [-1e-3]]) * hollow.row["soft"]
                furthest = 4 * CELL if hollow in self._of_pit else 3.0
                climbs.append(walked(body, moved(hollow.row, ups), UP, furthest))
        passes = joined(*climbs)
        passes = passes[passes["found"]]
        levels, tried = energies(body, passes), list[Array]()
        for index in np.argsort(levels).tolist():
            row, level = passes[index : index + 1], float(levels[index])
            if all(hollow.depth < math.inf for hollow in self.hollows):
                break
            if all(math.dist(row["up"][0], up) > _SAME for up in tried):
                tried.append(row["up"][0])
                one, other = self._file(self._off_both_sides(row))
                for hollow in (one, other) if one is not other else ():
                    hollow.depth = min(hollow.depth, max(level - hollow.energy, 0.0))
        for hollow in self.hollows:
            if hollow.depth == math.inf:  # no pass was reached; the grid's rim stands in, or the next rest
                next_rest = min(other.energy for other in self.hollows if other is not hollow)
                hollow.depth = max(rims.get(hollow, next_rest) - hollow.energy, 0.0)

    def _meetings(self) -> tuple[Array, dict[Hollow, float]]:
        """The lowest few nodes along each border between basins, and each basin's lowest rim."""
        land, labels = self.land, self._labels()
        here, sides = np.nonzero(labels[NEIGHBOURS] > labels[:, None])
        there = NEIGHBOURS[here, sides]
        tops = np.where(land.energy[here] > land.energy[there], here, there)
        borders = labels[here] * len(self.hollows) + labels[there]
        starts, rims = [], dict[Hollow, float]()
        for border in np.unique(borders).tolist():
            nodes = tops[borders == border]
            for number in divmod(border, len(self.hollows)):
                hollow = self.hollows[number]
                rims[hollow] = min(rims.get(hollow, math.inf), float(land.energy[nodes].min()))
            ups, levels = land.nodes["up"][nodes], land.energy[nodes]
            beaten = (ups @ ups.T > math.cos(3 * CELL)) & (levels < levels[:, None])
            lowest = np.unique(nodes[~beaten.any(axis=1)])
            starts += lowest[np.argsort(land.energy[lowest])][:_PASSES_TRIED].tolist()
        return land.nodes[np.array(starts, int)], rims


def _angle(one: Array, other: Array) -> float:
    return 2 * math.atan2(math.dist(one, other), math.dist(one, -other))


def _turned(up: Array, axis: Array, angles: Array) -> Array:
    along = axis * (up @ axis)
    return np.asarray(
        along + np.outer(np.cos(angles), up - along) + np.outer(np.sin(angles), np.cross(axis, up))
    )


def _snapped(angle: float) -> float:
    return next((end for end in (0.0, 180.0) if abs(abs(angle) - end) < _SNAP), angle)
