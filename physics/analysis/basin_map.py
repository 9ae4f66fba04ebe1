"""The sphere of attitudes laid flat, with heel across and trim up: where each attitude drains to."""

from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.buoyancy_surface import COLUMNS, TILTS, heel_and_trim, up_at
from kinelab.physics.analysis.rests import Basins
from kinelab.physics.core.compiler import Array

ACROSS, DOWN = 144, 72


class BasinMap(NamedTuple):
    """Cells from −180° to 180° of heel, and from 90° of trim at the top to −90°."""

    rest: Array  # the number of the rest at which a slow hull ends
    height: Array  # the share of the cells whose energy is lower
    rings: tuple[Array, ...]  # rows of heel and trim round each ring of rests


def basin_map(basins: Basins) -> BasinMap:
    heels = np.radians((np.arange(ACROSS) + 0.5) * 360 / ACROSS - 180)
    trims = np.radians(90 - (np.arange(DOWN) + 0.5) * 180 / DOWN)
    x, y, z = np.moveaxis(up_at(heels, trims[:, None]), -1, 0)
    azimuths = np.append(basins.land.surface.azimuths, 2 * np.pi)
    row, down = np.divmod(np.interp(np.arccos(z), TILTS, np.arange(len(TILTS))), 1)
    column, along = np.divmod(np.interp(np.arctan2(y, x) % (2 * np.pi), azimuths, np.arange(COLUMNS + 1)), 1)
    nodes = np.dstack([basins.shares(), basins.land.energy.reshape(-1, COLUMNS)])
    cells = np.zeros((DOWN, ACROSS, nodes.shape[2]))
    for rows, weight in ((row, 1 - down), (row + 1, down)):
        for columns, share in ((column, 1 - along), (column + 1, along)):
            cells += (weight * share)[..., None] * nodes[rows.astype(int), columns.astype(int) % COLUMNS]
    energy = cells[..., -1] * (not basins.land.neutral)
    height = np.searchsorted(np.sort(energy, axis=None), energy - 1e-9 * basins.land.girth) / energy.size
    circles = (hollow.circle(240) for hollow in basins.hollows if hollow.axis is not None)
    rings = tuple(np.column_stack(heel_and_trim(circle)) for circle in circles)
    return BasinMap(cells[..., :-1].argmax(axis=-1), height, rings)
