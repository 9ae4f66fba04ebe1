"""The energy of one loading over the grid of attitudes: its pits, valleys and basins."""

from functools import cached_property

import numpy as np

from kinelab.physics.analysis.buoyancy_surface import (
    CELL,
    COLUMNS,
    TILTS,
    Surface,
    energies,
    moved,
    swung,
    up_from,
)
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.vectors import Vec

FLAT = 1e-4  # of the girth: energies that differ by less are equal, but for the facets of a round hull
_NEUTRAL = 3e-4


def _neighbours() -> Array:
    """Each node's four: less tilt, more tilt, and either way round."""
    index = np.arange(len(TILTS) * COLUMNS).reshape(-1, COLUMNS)
    above, below = np.vstack([index[:1], index[:-1]]), np.vstack([index[1:], index[-1:]])
    return np.stack([above, below, np.roll(index, 1, 1), np.roll(index, -1, 1)], axis=-1).reshape(-1, 4)


NEIGHBOURS = _neighbours()


class Landscape:
    def __init__(self, surface: Surface, cg: Array | Vec) -> None:
        self.surface, self.body, self.girth = surface, surface.loaded(cg), surface.girth
        self.nodes = surface.grid.reshape(-1)
        self.energy = energies(self.body, self.nodes)
        self.neutral = bool(np.ptp(self.energy) < _NEUTRAL * self.girth)
        # Whether each tilt has the same energy all the way round.
        self.round_rows = np.ptp(self.energy.reshape(-1, COLUMNS), axis=1) < FLAT * self.girth

    @cached_property
    def pit_of(self) -> Array:
        """For each node, the one at which steps to the lowest neighbour end."""
        rank = np.argsort(np.argsort(self.energy, kind="stable"))
        choices = np.column_stack([np.arange(len(rank)), NEIGHBOURS])
        step = choices[np.arange(len(rank)), rank[choices].argmin(axis=1)]
        for pole, beside in ((0, 1), (len(TILTS) - 1, len(TILTS) - 2)):
            near = np.arange(COLUMNS) + COLUMNS * np.array([[pole], [beside]])
            step[near[0]] = near.ravel()[rank[near].argmin()]
        for _ in range(len(step).bit_length()):
            step = step[step]
        return np.asarray(step)

    @cached_property
    def valleys(self) -> Array:
        """At each tilt but 0° and 180°, the attitudes from which the hull would not swing round its z.

        Every rest lies on a valley, and raising the CG moves no valley.
        """
        grid, azimuths = self.surface.grid, self.surface.azimuths
        slope = np.cross(grid["up"], self.body.cg - grid["cb"])[..., 2]
        after = np.roll(slope, -1, axis=1)
        rows, columns = np.nonzero((slope < 0) & (after >= 0) & ~self.round_rows[:, None])
        gaps = np.diff(azimuths, append=2 * np.pi)
        shares = slope[rows, columns] / (slope - after)[rows, columns]
        ups = up_from(TILTS[rows], azimuths[columns] + shares * gaps[columns])
        found = swung(self.body, moved(grid[rows, columns], ups), float(gaps.max()))
        # Where all azimuths are alike, one stands for them.
        abeam = swung(self.body, grid[1:-1, COLUMNS // 4][self.round_rows[1:-1]])
        return np.concatenate([found, abeam], dtype=grid.dtype)

    @cached_property
    def balancing_rises(self) -> Array:
        """How far the CG must rise for the hull to balance at each valley's attitude.

        A rise of d takes d·sin(tilt) from the arm.
        """
        up, arm = self.valleys["up"], self.body.cg - self.valleys["cb"]
        return np.asarray((energies(self.body, self.valleys) * up[:, 2] - arm[:, 2]) / (1 - up[:, 2] ** 2))

    @cached_property
    def along_valleys(self) -> Array:
        """For each valley's attitude, the numbers of the next at less tilt and at more; or -1."""
        up = self.valleys["up"]
        if not len(up):
            return np.zeros((0, 2), int)
        row = np.abs(np.arccos(up[:, 2])[:, None] - TILTS).argmin(axis=1)
        apart = np.linalg.norm(up[:, None] - up, axis=-1)
        gaps = np.stack([np.where(row == row[:, None] + way, apart, np.inf) for way in (-1, 1)], axis=1)
        return np.where(gaps.min(axis=2) < 1.5 * CELL, gaps.argmin(axis=2), -1)
