"""The area and moments of the section that a plane cuts from a hull.

Each cut triangle gives one edge PQ of the section's outline. With an origin in the plane, the triangles OPQ
sum to the section, as the tetrahedra in buoyancy.py sum to the volume.
"""

import math
from typing import NamedTuple

from kinelab.physics.core.buoyancy import LEAF_SIZE, HullTree, _next_subtree
from kinelab.physics.core.compiler import Array, lane_law, shared_law
from kinelab.physics.core.vectors import Mat, Vec, apply, dot, sub, vec


class Section(NamedTuple):
    """The integrals of 1, x, y, x², xy and y² over it."""

    area: float
    x: float
    y: float
    xx: float
    xy: float
    yy: float


@lane_law
def _with_leaf(sums: Section, leaves: Array, index: int, axes: Mat, origin: Vec) -> Section:
    leaf, shift = leaves[index], apply(axes, origin)
    area = x = y = xx = xy = yy = 0.0
    for i in range(LEAF_SIZE):
        ax, ay, az = sub(apply(axes, (leaf.ax[i], leaf.ay[i], leaf.az[i])), shift)
        bx, by, bz = sub(apply(axes, (leaf.bx[i], leaf.by[i], leaf.bz[i])), shift)
        cx, cy, cz = sub(apply(axes, (leaf.cx[i], leaf.cy[i], leaf.cz[i])), shift)
        a_alone, b_alone = (bz < 0.0) == (cz < 0.0), (az < 0.0) == (cz < 0.0)
        cut = not (a_alone & b_alone)
        # The corner that is alone on its side of the water, and the edges to the next and the last.
        lx = ax if a_alone else (bx if b_alone else cx)
        ly = ay if a_alone else (by if b_alone else cy)
        lz = az if a_alone else (bz if b_alone else cz)
        nx = (bx if a_alone else (cx if b_alone else ax)) - lx
        ny = (by if a_alone else (cy if b_alone else ay)) - ly
        nz = (bz if a_alone else (cz if b_alone else az)) - lz
        tx = (cx if a_alone else (ax if b_alone else bx)) - lx
        ty = (cy if a_alone else (ay if b_alone else by)) - ly
        tz = (cz if a_alone else (az if b_alone else bz)) - lz
        # The waterline's place along each, with one division.
        shared = (-lz if cut else 0.0) / (max(nz * tz, 1e-200) if cut else 1.0)
        to_next, to_last = shared * tz, shared * nz
        px, py, qx, qy = lx + to_next * nx, ly + to_next * ny, lx + to_last * tx, ly + to_last * ty
        twice = (px * qy - py * qx) * ((-1.0 if lz < 0.0 else 1.0) if cut else 0.0)
        sx, sy = px + qx, py + qy
        area += twice
        x += twice * sx
        y += twice * sy
        xx += twice * (sx * sx - px * qx)
        xy += twice * (sx * sy + px * py + qx * qy)
        yy += twice * (sy * sy - py * qy)
    return Section(
        sums.area + area / 2.0,
        sums.x + x / 6.0,
        sums.y + y / 6.0,
        sums.xx + xx / 12.0,
        sums.xy + xy / 24.0,
        sums.yy + yy / 12.0,
    )


@shared_law
def section(tree: HullTree, bags: Array, radius: float, axes: Mat, origin: Vec) -> Section:
    """Of the hull and its bags. The plane passes through `origin`; the rows of `axes` are its x, y and up."""
    nodes, leaves = tree
    up, sums, index = axes[2], Section(0.0, 0.0, 0.0, 0.0, 0.0, 0.0), 1
    level, spread = dot(up, origin), (abs(up[0]), abs(up[1]), abs(up[2]))
    while True:
        if abs(level - dot(vec(nodes[index].centre), up)) <= dot(vec(nodes[index].half_size), spread):
            if index < len(leaves):
                index *= 2
                continue
            sums = _with_leaf(sums, leaves, index - len(leaves), axes, origin)
        index = _next_subtree(index)
        if index == 1:
            break
    for i in range(len(bags)):
        x, y, z = apply(axes, sub((bags[i, 0], bags[i, 1], bags[i, 2]), origin))
        square = max(radius * radius - z * z, 0.0)
        disc = math.pi * square
        sums = Section(
            sums.area + disc,
            sums.x + disc * x,
            sums.y + disc * y,
            sums.xx + disc * (x * x + square / 4.0),
            sums.xy + disc * x * y,
            sums.yy + disc * (y * y + square / 4.0),
        )
    return sums
