"""What stands beside a road or a runway. None of it is felt, so it all keeps off the paving.

Each row is a corner: the foot of its prop in the ground's axes, its place from there in the world's, and its
colour, already lit. The paving that they avoid is laid out in shaders/land_sites.glsl.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from kinelab.app.render.graphics import SUN
from kinelab.app.views.modelling import sheet, turn
from kinelab.app.views.relief import Relief
from kinelab.app.views.shapes import Colour, colour
from kinelab.physics.core.compiler import Array

LAYOUT = "foot:3f part:3f tint:3f"
BLOCK = 400.0  # m of road, after which the grounds repeat. The first is centred on the origin
SIGHTS = {  # m along the road from the eye, at which each kind of prop has shrunk away
    "road": {"roadside": 190.0, "boards": 190.0, "trees": 590.0},
    "runway": {"boards": 590.0, "trees": 790.0},
}
MOST_BLOCKS = 5  # in sight at once
_WIDEST = 25.0  # m that a prop may reach from its foot
_WHITE, _ORANGE, _STEEL = colour("#f2f2ee"), colour("#f06414"), colour("#b4bac0")
# A letter's strokes, each as left, bottom, right and top, on a body 3 wide and 5 high.
_STROKES = {
    "t": (0, 4.2, 3, 5),
    "m": (0, 2.1, 3, 2.9),
    "b": (0, 0, 3, 0.8),
    "q": (0, 2.1, 0.8, 5),
    "p": (2.2, 2.1, 3, 5),
    "z": (0, 0, 0.8, 2.9),
    "n": (2.2, 0, 3, 2.9),
    "i": (1.1, 0, 1.9, 5),
    "1": (0.5, 0, 1, 2.6),
    "2": (1.75, 0, 2.25, 2.6),
    "3": (3, 0, 3.5, 2.6),
    "4": (0.5, 2.1, 3.5, 2.6),
}
_SPELLINGS = "tbqpzn i tmbpz tmbpn mqpn tmbqn tmbqzn tpn tmbqpzn tmbqpn m 1234"
_LETTERS = dict(zip("0123456789-m", _SPELLINGS.split(), strict=True))


def runway_half_width(radius: float) -> float:
    """Half of the narrowest of ICAO's widths that suits a vehicle of this radius."""
    return next((width for width in (18, 30, 45) if width > 1.8 * radius), 60) / 2


def blocks_in_sight(here: Array, ahead: Array, tangents: tuple[float, float], sight: float) -> range:
    """An eye that looks well along the road has no need of the blocks behind it."""
    x, along = float(here[0]), float(ahead[0]) * math.hypot(1, *tangents) / math.hypot(*tangents)
    least, most = x - (_WIDEST if along > 1 else sight), x + (_WIDEST if along < -1 else sight)
    return range(round(least / BLOCK), round(most / BLOCK) + 1)


class Block(NamedTuple):
    """Props in order along one side of the road and then the other, so that those in view lie together."""

    rows: Array
    indices: Array
    feet: Array  # a column for each prop
    starts: list[int]  # of each prop's indices, and then their end

    def in_view(self, anchor: Array, sides: Array, spare: float, sight: float) -> tuple[int, int]:
        """A stretch of its indices. `sides` point out of the view, which reaches `spare` m along them."""
        feet = self.feet + anchor[:, None]
        (seen,) = ((sides.dot(feet).max(axis=0) < spare + _WIDEST) & (np.abs(feet[0]) < sight)).nonzero()
        return (self.starts[seen[0]], self.starts[seen[-1] + 1]) if len(seen) else (0, 0)


def block(kind: str, surface: str, relief: Relief | None, number: int) -> Block:
    """One of the kinds in SIGHTS."""
    if kind == "boards":
        step, y = (50, 11.5) if surface == "road" else (200, 42.0)
        places = np.arange(-BLOCK / 2, BLOCK / 2, step).tolist()
        boards = [_at((x, y), _board(f"{number * BLOCK + x:.0f}m", surface == "runway")) for x in places]
        rows = np.concatenate(boards).astype(np.float32)
        indices = np.arange(len(rows), dtype=np.int32)
    else:
        rows, indices = _trees(surface) if kind == "trees" else _roadside()
    if relief:
        rows = rows.copy()
        rows[:, 2] = relief.heights(rows[:, 0].astype(float) + number * BLOCK, rows[:, 1].astype(float))
    feet = rows[indices[::3], :3]
    firsts = np.flatnonzero(np.diff(feet, axis=0, prepend=np.inf).any(axis=1))
    return Block(rows, indices, feet[firsts].T.astype(float, "C"), [*(3 * firsts).tolist(), len(indices)])


def _in_order(props: list[Array]) -> list[Array]:
    return sorted(props, key=lambda prop: (prop[0, 1] > 0, prop[0, 0]))


def _indexed(parts: list[Array]) -> tuple[Array, Array]:
    """With the corners that triangles share stored once."""
    rows = np.concatenate(parts).astype(np.float32)
    _, first, indices = np.unique(rows.view(f"V{rows.shape[1] * 4}").ravel(), True, True)
    return rows[first], indices.astype(np.int32)


@cache
def hills(barren: bool) -> tuple[Array, Array]:
    """Ranges all round the horizon, from the nearest. The lowest is a line of woods."""
    ranges = [(1500, 13, 90, "#2f4a2c"), (2600, 95, 17, "#4c6c4c"), (5200, 330, 11, "#56708a")]
    if barren:
        ranges = [(1500, 42, 13, "#8b8a88"), (3000, 190, 9, "#858483")]
    dice, rows = np.random.default_rng(3), []
    angles = np.linspace(0, 2 * math.pi, 145)
    ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    for distance, height, peaks, code in ranges:
        cycles = np.arange(2, 3 * peaks)
        waves = np.sin(np.outer(angles, cycles) + dice.uniform(0, 7, len(cycles))) @ (1 / (1 + cycles / 5))
        skyline = 1.25 * distance * ring
        skyline[:, 2] = height * np.interp(waves, (waves.min(), waves.max()), (0.12, 1))
        grid = np.array([skyline, distance * ring])
        shade = 1 + np.gradient(skyline[:, 2]) / distance * (22 if barren else 4) * ring[:, 0]
        tints = np.array([np.outer(shade, colour(code)[:3]), np.tile(colour(code)[:3], (len(ring), 1))])
        corners = sheet(grid).reshape(-1, 3)
        rows.append(np.hstack([corners, 0 * corners, sheet(tints).reshape(-1, 3)]))
    return _indexed(rows)


@cache
def _trees(surface: str) -> tuple[Array, Array]:
    dice, rows = np.random.default_rng(5), []
    near, far = (-70, 135) if surface == "road" else (-170, 170)
    for edge in (near, far):
        for _ in range(6):  # copses
            middle = dice.uniform(-BLOCK / 2 + 25, BLOCK / 2 - 25), edge * dice.uniform(1.1, 1.7)
            rows += [_at(middle + dice.uniform(-22, 22, 2), _tree(dice)) for _ in range(4)]
    return _indexed(_in_order(rows))


@cache
def _roadside() -> tuple[Array, Array]:
    """Cones, and the barriers at either side of the grounds."""
    rows = []
    for x in np.arange(-BLOCK / 2, BLOCK / 2, 10).tolist():
        if x % 50 and (x > 115 or x < -115 or (abs(x) < 70 and x != -30)):  # clear of the junctions
            rows.append(_at((x, 10), _cone()))
    post = _lit(_round([(0, 0.09), (0.85, 0.09)], 3), _STEEL)
    rail = _lit(sheet(np.array([[(x, 0, z) for x in (0, 25)] for z in (0.5, 0.85)], float)), _STEEL)
    barrier = np.concatenate([post, rail, rail[::-1]])
    rows += [_at((x, y), barrier) for x in np.arange(-BLOCK / 2, BLOCK / 2, 25).tolist() for y in (-30, 115)]
    return _indexed(_in_order(rows))


def _at(foot: Array | tuple[float, float], prop: Array) -> Array:
    return np.hstack([np.tile([*foot, 0], (len(prop), 1)), prop])


def _lit(part: Array, tint: Colour | Array) -> Array:
    normals = np.cross(part[:, 1] - part[:, 0], part[:, 2] - part[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    normals = normals[areas > 0] / areas[areas > 0, None]
    light = 0.7 + 0.1 * normals[:, 2] + 0.36 * np.maximum(normals @ SUN, 0)
    return np.hstack([part[areas > 0].reshape(-1, 3), np.outer(np.repeat(light, 3), tint[:3])])


def _round(stations: list[tuple[float, float]], sides: int) -> Array:
    """An upright body from rows of height and radius, from the bottom."""
    angles = np.linspace(0, 2 * math.pi, sides, endpoint=False)
    rings = [
        np.column_stack([r * np.cos(angles), r * np.sin(angles), np.full(sides, z)]) for z, r in stations
    ]
    return sheet(np.array(rings), closed=True)


def _tree(dice: np.random.Generator) -> Array:
    size, spin = dice.uniform(6, 11), turn(2, dice.uniform(0, 7))
    fir = dice.random() < 0.4
    outline = [(0.14, 0.25), (1.15, 0)] if fir else [(0.16, 0.14), (0.42, 0.42), (0.78, 0.33), (0.95, 0)]
    leaves = np.multiply(colour("#2c5436" if fir else "#4d7536"), dice.uniform(0.85, 1.15))
    trunk = _lit(size * _round([(-0.1, 0.04), (0.2, 0.035)], 3), colour("#4a3a2c"))
    return np.concatenate([_lit(size * _round(outline, 5) @ spin, leaves), trunk])


@cache
def _cone() -> Array:
    bands = ((0, 0.26, _ORANGE), (0.26, 0.4, _WHITE), (0.4, 0.62, _ORANGE))
    return np.concatenate(
        [_lit(_round([(z, 0.17 * (1 - z / 0.62)) for z in ends], 6), tint) for *ends, tint in bands]
    )


def _board(text: str, large: bool) -> Array:
    """It reads from both sides, and is turned toward those who drive up the road."""
    left = 0.05 - 0.2 * len(text)
    letters = [_letter(letter) + np.eye(6)[0] * (left + 0.4 * n) for n, letter in enumerate(text)]
    front = np.concatenate([_panel(len(text)), *letters])
    rows = np.concatenate([front, front * (-1, -1, 1, 0.8, 0.8, 0.8)])
    rows[:, :3] = rows[:, :3] @ turn(2, -0.45).T * (2.5 if large else 1)
    return rows


def _upright(left: float, bottom: float, right: float, top: float, y: float, tint: Colour) -> Array:
    corners = sheet(np.array([[(x, y, z) for x in (left, right)] for z in (bottom, top)])).reshape(-1, 3)
    return np.hstack([corners, np.tile(tint[:3], (6, 1))])


@cache
def _panel(letters: int) -> Array:
    half = 0.2 * letters + 0.12
    front = _upright(-half, 0.55, half, 1.35, 0, colour("#1f5f9e"))
    legs = [_upright(x - 0.03, -0.3, x + 0.03, 0.55, 0, _STEEL) for x in (0.1 - half, half - 0.1)]
    return np.concatenate([front, *legs])


@cache
def _letter(letter: str) -> Array:
    strokes = (0.1 * np.add(_STROKES[stroke], (0, 7, 0, 7)) for stroke in _LETTERS[letter])
    return np.concatenate([_upright(a, b, c, d, -0.02, _WHITE) for a, b, c, d in strokes])
