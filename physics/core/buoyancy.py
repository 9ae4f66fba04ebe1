"""The volume and centroid of the part of a closed triangle mesh that lies below a plane.

Each triangle (a, b, c) and an apex p span a signed tetrahedron of volume N·(a − p)/6, N = (b − a) × (c − a),
with its centroid at (a + b + c + p)/4. With p on the waterplane the cut face adds nothing, so the wet parts
of the triangles alone sum to the answer, for concave hulls and separate bodies too.

Both sums are linear in p. A tree of boxes therefore keeps their coefficients summed at each node: a node
wholly under water costs one evaluation, a dry one none, and only triangles near the waterline are clipped.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, inner_lane_law, kernel, lane_law, law, shared_law
from kinelab.physics.core.records import Record, Triple
from kinelab.physics.core.vectors import (
    ZERO,
    Vec,
    across,
    add,
    add_scaled,
    apply,
    dot,
    mat,
    put,
    scale,
    sub,
    vec,
)

LEAF_SIZE = 16

_NODE = np.dtype(
    [
        ("centre", "f8", 3),
        ("half_size", "f8", 3),
        ("volume", "f8"),  # Σ N·a
        ("area", "f8", 3),  # Σ N
        ("moment", "f8", 3),  # Σ s·(N·a), with s = a + b + c
        ("area_moment", "f8", 9),  # Σ s ⊗ N
    ]
)
# A leaf holds each coordinate of its triangles side by side, as SIMD lanes want them.
_LEAF = np.dtype([(vector + axis, "f8", LEAF_SIZE) for vector in "abcn" for axis in "xyz"])


class HullTree(NamedTuple):
    nodes: Array  # a binary heap: the root is 1, and node len(leaves) + i holds leaf i
    leaves: Array


class Immersion(NamedTuple):
    """The part of a hull under a plane, and its section by that plane. A moment is a size × its centroid."""

    volume: float
    moment: Vec
    area: float
    area_moment: Vec


def build_tree(triangles: Array) -> HullTree:
    """The tree of an (n, 3, 3) array of triangles, each anticlockwise as seen from outside."""
    order = _split_order(triangles.mean(axis=1))
    # Spare slots repeat one corner of the last real triangle: no area, and no effect on that leaf's box.
    real = order < len(triangles)
    slots = triangles[np.where(real, order, 0)]
    slots[~real] = slots[real][-1, 0]
    corners = slots.reshape(-1, LEAF_SIZE, 3, 3)
    a, b, c = corners[:, :, 0], corners[:, :, 1], corners[:, :, 2]
    normal = np.cross(b - a, c - a)
    count = len(corners)

    leaves = np.zeros(count, _LEAF)
    for name, vectors in zip("abcn", (a, b, c, normal), strict=True):
        for index, axis in enumerate("xyz"):
            leaves[name + axis] = vectors[:, :, index]

    volume, corner_sum = np.einsum("lti,lti->lt", normal, a), a + b + c
    occupied = real.reshape(count, LEAF_SIZE).any(axis=1, keepdims=True)
    low = _fold_up(np.where(occupied, corners.min(axis=(1, 2)), 1e100), np.minimum)
    high = _fold_up(np.where(occupied, corners.max(axis=(1, 2)), -1e100), np.maximum)
    nodes = np.zeros(2 * count, _NODE)
    nodes["centre"], nodes["half_size"] = (high + low) / 2, (high - low) / 2  # an empty box is always dry
    nodes["volume"] = _fold_up(volume.sum(axis=1), np.add)
    nodes["area"] = _fold_up(normal.sum(axis=1), np.add)
    nodes["moment"] = _fold_up(np.einsum("lti,lt->li", corner_sum, volume), np.add)
    nodes["area_moment"] = _fold_up((corner_sum.transpose(0, 2, 1) @ normal).reshape(count, 9), np.add)
    return HullTree(nodes, leaves)


def _split_order(centres: Array) -> Array:
    """Triangle numbers, padded to a full tree, such that each half of each run lies together in space."""
    count = len(centres)
    order = np.arange(LEAF_SIZE << ((count - 1) // LEAF_SIZE).bit_length())
    coordinates = np.full((3, len(order)), np.nan, np.float32)  # NaN sorts last, which gathers the padding
    coordinates[:, :count] = centres.T
    size = len(order)
    while size > LEAF_SIZE:
        runs = coordinates[:, order].reshape(3, -1, size)
        extent = np.nan_to_num(np.fmax.reduce(runs, axis=2) - np.fmin.reduce(runs, axis=2))
        keys = runs[extent.argmax(axis=0), np.arange(runs.shape[1])]
        order = np.take_along_axis(order.reshape(-1, size), np.argsort(keys, kind="stable"), axis=1).ravel()
        size //= 2
    return order


def _fold_up(leaf_values: Array, combine: np.ufunc) -> Array:
    levels = [leaf_values]
    while len(levels[0]) > 1:
        levels.insert(0, combine(levels[0][0::2], levels[0][1::2]))
    return np.concatenate([levels[0], *levels])


@inner_lane_law
def _corner_weights(
    whole: float, tip: float, to_next: float, to_last: float, lone_a: bool, lone_b: bool
) -> Vec:
    w_next, w_last = whole + tip * to_next, whole + tip * to_last
    w_lone = whole + tip * (3.0 - to_next - to_last)
    wa = w_lone if lone_a else (w_last if lone_b else w_next)
    wb = w_next if lone_a else (w_lone if lone_b else w_last)
    wc = w_last if lone_a else (w_next if lone_b else w_lone)
    return wa, wb, wc


@law
def _next_subtree(index: int) -> int:
    """The node that follows a finished one, depth first; 1 when the tree is done."""
    index += 1
    while index & 1 == 0:
        index >>= 1
    return index


def _clipper(with_waterplane: bool) -> Callable[[HullTree, Vec, float], Immersion]:
    """The flag is fixed as the law is compiled, so that buoyancy alone pays nothing for the waterplane."""

    @lane_law
    def clip_leaf(leaves: Array, index: int, up: Vec, level: float, apex: Vec) -> Immersion:
        """Σ 6·V and Σ 6·V·(a + b + c) over the wet parts of a leaf's triangles, and the same of N·up.

        A cut triangle has one corner alone on its side of the water. The small triangle at that corner is
        added if it is wet, and taken from the whole if it is dry.
        """
        leaf = leaves[index]
        total = mx = my = mz = area = px = py = pz = 0.0
        for i in range(LEAF_SIZE):
            ax, ay, az = leaf.ax[i], leaf.ay[i], leaf.az[i]
            bx, by, bz = leaf.bx[i], leaf.by[i], leaf.bz[i]
            cx, cy, cz = leaf.cx[i], leaf.cy[i], leaf.cz[i]
            da = level - ax * up[0] - ay * up[1] - az * up[2]
            db = level - bx * up[0] - by * up[1] - bz * up[2]
            dc = level - cx * up[0] - cy * up[1] - cz * up[2]
            wet_a, wet_b, wet_c = da > 0.0, db > 0.0, dc > 0.0
            lone_a, lone_b = wet_b == wet_c, wet_a == wet_c
            cut = not (lone_a & lone_b)
            lone = da if lone_a else (db if lone_b else dc)
            drop_next = lone - (db if lone_a else (dc if lone_b else da))
            drop_last = lone - (dc if lone_a else (da if lone_b else db))
            # The waterline's place along the two edges from the lone corner, with one division.
            shared = (lone if cut else 0.0) / ((drop_next * drop_last if cut else 1.0) + 1e-300)
            to_next, to_last = shared * drop_last, shared * drop_next
            volume = leaf.nx[i] * (ax - apex[0]) + leaf.ny[i] * (ay - apex[1]) + leaf.nz[i] * (az - apex[2])
            whole = volume if (wet_b if lone_a else wet_a) else 0.0
            tip = to_next * to_last * (volume if lone > 0.0 else -volume)
            wa, wb, wc = _corner_weights(whole, tip, to_next, to_last, lone_a, lone_b)
            total += whole + tip
            mx += wa * ax + wb * bx + wc * cx
            my += wa * ay + wb * by + wc * cy
            mz += wa * az + wb * bz + wc * cz
            if with_waterplane:
                rise = leaf.nx[i] * up[0] + leaf.ny[i] * up[1] + leaf.nz[i] * up[2]
                whole = rise if (wet_b if lone_a else wet_a) else 0.0
                tip = to_next * to_last * (rise if lone > 0.0 else -rise)
                wa, wb, wc = _corner_weights(whole, tip, to_next, to_last, lone_a, lone_b)
                area += whole + tip
                px += wa * ax + wb * bx + wc * cx
                py += wa * ay + wb * by + wc * cy
                pz += wa * az + wb * bz + wc * cz
        return Immersion(total, (mx, my, mz), area, (px, py, pz))

    @shared_law
    def clip(tree: HullTree, up: Vec, level: float) -> Immersion:
        nodes, leaves = tree
        spread = (abs(up[0]), abs(up[1]), abs(up[2]))
        # A plane far above the hull is lowered to just above it, which keeps the tetrahedra small.
        level = min(level, dot(vec(nodes[1].centre), up) + 1.001 * dot(vec(nodes[1].half_size), spread))
        apex = scale(up, level / dot(up, up))
        total, moment, area, area_moment = 0.0, ZERO, 0.0, ZERO
        index = 1
        while True:
            node = nodes[index]
            depth, reach = level - dot(vec(node.centre), up), dot(vec(node.half_size), spread)
            if depth > -reach:
                if depth >= reach:
                    total += node.volume - dot(vec(node.area), apex)
                    moment = add(moment, sub(vec(node.moment), apply(mat(node.area_moment), apex)))
                    if with_waterplane:
                        area += dot(vec(node.area), up)
                        area_moment = add(area_moment, apply(mat(node.area_moment), up))
                elif index < len(leaves):
                    index *= 2
                    continue
                else:
                    leaf = clip_leaf(leaves, index - len(leaves), up, level, apex)
                    total, moment = total + leaf.volume, add(moment, leaf.moment)
                    area, area_moment = area + leaf.area, add(area_moment, leaf.area_moment)
            index = _next_subtree(index)
            if index == 1:
                break
        if total <= 0.0:
            return Immersion(0.0, ZERO, 0.0, ZERO)
        # The wet faces' shadow on the waterplane is the waterplane itself, turned over.
        shadow = add_scaled(across(scale(area_moment, -1.0 / 6.0), up), apex, -0.5 * area)
        return Immersion(total / 6.0, scale(add_scaled(moment, apex, total), 1.0 / 24.0), -0.5 * area, shadow)

    return clip


immersion, _volume_only = _clipper(with_waterplane=True), _clipper(with_waterplane=False)


@law
def submerged(tree: HullTree, up: Vec, level: float) -> tuple[float, Vec]:
    """The volume where up·x < level, and its first moment (volume × centroid), in the mesh's axes."""
    found = _volume_only(tree, up, level)
    return found.volume, found.moment


@kernel
def submerged_many(tree: HullTree, ups: Array, levels: Array, volumes: Array, moments: Array) -> None:
    """`submerged` for a list of planes."""
    for i in range(len(levels)):
        volumes[i], moment = submerged(tree, (ups[i, 0], ups[i, 1], ups[i, 2]), levels[i])
        moments[i, 0], moments[i, 1], moments[i, 2] = moment


@law
def displaced(tree: HullTree, bags: Array, radius: float, up: Vec, level: float) -> tuple[float, Vec]:
    """`submerged`, with spheres of one radius fixed to the hull at the (n, 3) places in `bags`."""
    volume, moment = submerged(tree, up, level)
    return with_bags(volume, moment, bags, radius, up, level)


class LastClip(Record):
    """Scratch for one hull in one call of a kernel."""

    up: Triple
    level: float
    volume: float
    moment: Triple


@shared_law
def _submerged_again(tree: HullTree, up: Vec, level: float, last: LastClip) -> tuple[float, Vec]:
    if last.level != level or vec(last.up) != up:
        last.volume, moment = submerged(tree, up, level)
        last.level = level
        put(last.up, up)
        put(last.moment, moment)
    return last.volume, vec(last.moment)


@law
def displaced_again(
    tree: HullTree, bags: Array, radius: float, up: Vec, level: float, last: LastClip
) -> tuple[float, Vec]:
    """`displaced`, at no cost if the plane is the last one."""
    volume, moment = _submerged_again(tree, up, level, last)
    return with_bags(volume, moment, bags, radius, up, level)


@law
def with_bags(
    volume: float, moment: Vec, bags: Array, radius: float, up: Vec, level: float
) -> tuple[float, Vec]:
    for i in range(len(bags) if radius > 0.0 else 0):
        centre = (bags[i, 0], bags[i, 1], bags[i, 2])
        wet = min(level - dot(centre, up) + radius, 2.0 * radius)  # the height of the cap under water
        if wet > 0.0:
            cap = math.pi * wet * wet * (radius - wet / 3.0)
            lowness = 0.25 * math.pi * (wet * (2.0 * radius - wet)) ** 2  # cap × its centroid's drop
            volume, moment = volume + cap, add_scaled(add_scaled(moment, centre, cap), up, -lowness)
    return volume, moment


@law
def pace_of_bags(bags: Array, radius: float, most: float, up: Vec, level: float) -> float:
    """They are as stiff as their sections by the surface are large. `most` is for all cut in half."""
    share = 0.0
    for i in range(len(bags) if most * radius > 0.0 else 0):
        share += max(1.0 - ((level - dot(vec(bags[i]), up)) / radius) ** 2, 0.0) / len(bags)
    return most * math.sqrt(share)
