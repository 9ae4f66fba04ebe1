"""The part of deep water's Green function that makes waves, as a table.

For a source that pulses as e^(−iωt), G = 1/r + 1/r* + k·W(X, Y). Here r* is the distance to the source's
image, X is k times the level distance, and Y is k times the sum of the two depths. From Newman (1985),

    W = −π·e^(−Y)·(H₀(X) + Y₀(X) − 2i·J₀(X)) − 2·∫₀^Y e^(t − Y) / √(X² + t²) dt,

and ∂W/∂z = k·W + 2/r*. The table's steps are even in √X and √Y, which follows the logarithm at the origin.
"""

import math
from functools import cache

import numpy as np

from kinelab.physics.core.compiler import Array, law

REACH = 64.0  # the largest X and Y
_COLUMNS, _ROWS = 768, 192


@cache
def wave_table() -> Array:
    """W and ∂W/∂X, each as its real and imaginary parts."""
    from scipy import special

    x = REACH * np.linspace(1e-4, 1, _COLUMNS + 1) ** 2
    y = REACH * np.linspace(0, 1, _ROWS + 1) ** 2
    # With t = X·sinh(s) the integrals are smooth, even where X is far less than Y.
    nodes, weights = np.polynomial.legendre.leggauss(3)
    angles = np.arcsinh(y[:, None] / x)
    integral, slope = np.zeros((2, len(y), len(x)))
    for row in range(1, len(y)):
        half = (angles[row] - angles[row - 1]) / 2
        s = angles[row - 1] + half * (1 + nodes[:, None])
        terms = half * weights[:, None] * np.exp(x * np.sinh(s) - y[row])
        decay = math.exp(y[row - 1] - y[row])
        integral[row] = decay * integral[row - 1] + terms.sum(axis=0)
        # The integral's slope in X is taken by parts, which leaves the same terms times e^(−s).
        slope[row] = decay * slope[row - 1] + (terms * np.exp(-s)).sum(axis=0)
    fading, distance = np.exp(-y)[:, None], np.hypot(x, y[:, None])
    slope = x / (distance * (distance + y[:, None])) - slope
    value = -math.pi * fading * (special.struve(0, x) + special.y0(x)) - 2 * integral
    outward = math.pi * fading * (special.struve(1, x) + special.y1(x) - 2 / math.pi)
    parts = (value, 2 * math.pi * fading * special.j0(x), outward + 2 * (fading / x - slope))
    return np.stack([*parts, -2 * math.pi * fading * special.j1(x)], axis=-1).astype(np.float32)


@law
def wave_term(table: Array, root_x: float, root_y: float) -> tuple[complex, complex]:
    """W and ∂W/∂X, from √X and √Y."""
    across = min(root_x * (_COLUMNS / math.sqrt(REACH)), _COLUMNS - 1e-6)
    down = min(root_y * (_ROWS / math.sqrt(REACH)), _ROWS - 1e-6)
    column, row = int(across), int(down)
    value = slope = 0j
    for i, row_share in ((row, 1.0 + row - down), (row + 1, down - row)):
        for j, column_share in ((column, 1.0 + column - across), (column + 1, across - column)):
            share = row_share * column_share
            value += complex(share * table[i, j, 0], share * table[i, j, 1])
            slope += complex(share * table[i, j, 2], share * table[i, j, 3])
    return value, slope
