"""The canopies, their lines and their risers. They fan out round the one point that the physics has."""

import math

import numpy as np

from kinelab.app.views.effects import tinted
from kinelab.app.views.models.canopy import GORES, canopy, limp_canopies, limp_corners
from kinelab.app.views.shapes import Ribbon, Shape, Solid
from kinelab.app.views.view import Moment
from kinelab.app.views.water import Water
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.parachute import mouth_radius

_LINE = (0.86, 0.85, 0.8)
_RISER_SHARE = 0.22  # of the way to a canopy, at which its lines meet
_SLACKENING = 2.5  # s in which an unloaded canopy loses its shape
_GLIDE = 4.0  # radii
_AFLOAT = 15.0  # s that wet cloth takes to sink
_SEAMS = np.arange(GORES) * math.tau / GORES
_HEM = 0.97 * np.column_stack([np.cos(_SEAMS), np.sin(_SEAMS), 0 * _SEAMS]).astype(np.float32)


def cluster(moment: Moment, water: Water | None, top: Array) -> list[Shape]:
    """`top` is the place on the hull from which a bridle leads to the physics' riser."""
    values, count = moment.values, moment.values["parachutes"]
    if not count or (soaked := _soaked(moment)) >= 1:
        return []
    radius, length = mouth_radius(values["parachute_area"]), values["riser_length"]
    middle, riser, cut = moment.vector("canopy"), moment.vector("riser"), moment.last("cut")
    loose = moment.time - cut.time if cut else 0.0
    slack = -math.expm1(-((loose / _SLACKENING) ** 2))
    # Once cut, the risers spring up, and then trail under the cloth.
    heading = math.radians(values["wave_direction"])
    downwind = np.array([math.cos(heading), math.sin(heading), 0])
    trailing = length * (0.3 * downwind + np.array([0, 0, 0.55]))
    line = trailing + (middle - riser - trailing) * math.exp(-loose / 0.8)
    # Slack canopies also glide, which the physics' point does not. So even in still air they miss the hull.
    middle = middle + downwind * (_GLIDE * radius * -math.expm1(-loose / 4) * slack)
    fixing, frame = middle - line, _axes_round(line)

    index, time = np.arange(count), moment.time
    around = math.tau * index / count + 0.5 + 0.05 * np.sin(0.5 * time + 2 * index)
    touching = radius / math.sin(math.pi / count) if count > 1 else 0.0
    fan = touching * (1.12 + 0.05 * np.sin(0.8 * time + 2.4 * index) - 0.17 * slack)
    staggered = slack * radius * 0.5 * np.cos(2.4 * index)
    centres = middle + np.column_stack([fan * np.cos(around), fan * np.sin(around), staggered]) @ frame.T
    breaths = 1 + 0.02 * np.sin(2.3 * time + 1.7 * index)
    axes = radius * np.array(
        [_axes_round(c - fixing) * (b, b, 1 / b) for c, b in zip(centres, breaths, strict=True)]
    )

    shapes: list[Shape]
    if cut:
        model = np.vstack([limp_corners(), _HEM])
        places = centres[:, None] + _crumpled(model, slack, loose + 7.0 * index[:, None]) @ axes.mT
        places = _settled(places, model, radius, middle[2], soaked, water)
        shapes = [Solid(limp_canopies(places - middle), middle, role="scenery")]
        hems = places[:, -GORES:]
    else:
        shapes = [Solid(canopy(), at, own, role="scenery") for at, own in zip(centres, axes, strict=True)]
        shapes.append(Ribbon(np.array([top, riser]), (*_LINE, 1.0), 0.005 * radius, pixels=1.3))
        hems = centres[:, None] + _HEM @ axes.mT
    # Lines fade as their end nears the water, which would hide them.
    if shown := min(max(fixing[2] / (0.15 * length), 0.0), 1.0) if cut else 1.0:
        knots = fixing + _RISER_SHARE * (centres - fixing)
        shapes.append(_lines(knots, hems, 0.3 * shown * (1 - 0.5 * slack)))
        shapes.append(_lines(fixing[None], knots[None], shown, 0.003 * radius))
    return shapes


def _soaked(moment: Moment) -> float:
    """From 0 until the canopies come down, to 1 once they have sunk."""
    if moment.now["hanging"] or moment.now["canopy_z"] > 0:
        return 0.0
    ages, heights = moment.past(["canopy_z"], _AFLOAT + 0.1, 10_000)
    return float(ages[np.argmax(heights <= 0)] / _AFLOAT)


def _axes_round(line: Array) -> Array:
    """With z along a line. They do not spin as it passes through the vertical."""
    x, y, z = (line / (math.hypot(*line) + 1e-30)).tolist()
    bend = 1 / max(1 + z, 1e-9)
    return np.array([[1 - x * x * bend, -x * y * bend, x], [-x * y * bend, 1 - y * y * bend, y], [-x, -y, z]])


def _crumpled(model: Array, slack: float, times: Array) -> Array:
    """With no load on its lines a canopy's mouth closes, and its cloth folds and flaps."""
    x, y, z = model.T
    around, out, times = np.arctan2(y, x), np.hypot(x, y), times.astype(np.float32)
    folds = 0.2 * np.sin(3 * around + 0.9 * times) + 0.1 * np.sin(7 * around - 1.7 * times + 4 * z)
    closing = 1 + slack * (folds - 0.42 + 0.15 * z)
    flap = out * (0.22 * np.sin(2 * around + 1.1 * times) + 0.45 * np.sin(around + 0.3 * times))
    sag = 0.35 * z * np.sin(0.6 * times)
    return np.dstack(
        [x * closing + slack * sag, y * closing * (1 - 0.3 * slack), z + slack * (flap - 0.3 * z)]
    )


def _settled(
    places: Array, model: Array, radius: float, height: float, soaked: float, water: Water | None
) -> Array:
    """Cloth that has reached the water lies on it. The rest comes down as the physics' point does."""
    if height > 2 * radius:
        return places
    x, y, z = model.T
    # Trapped air holds some folds up, and others are awash.
    lying = radius * (0.025 + 0.035 * np.sin(7 * x + 3 * y) * np.sin(6 * y - 2 * z) - 0.09 * soaked**2)
    lying = lying + (water.height_near(places[..., 0], places[..., 1]) if water else 0.0)
    places[..., 2] = lying + min(height / radius, 1.0) * np.maximum(places[..., 2] - lying, 0)
    # What has sunk draws together, until nothing is left.
    middles = places.mean(axis=1, keepdims=True)
    places[..., :2] = (middles + (places - middles) * min(4 * (1 - soaked), 1.0))[..., :2]
    return places


def _lines(knots: Array, ends: Array, alpha: float, width: float = 0.0) -> Ribbon:
    """From each knot to its own ends. One ribbon runs up a line and down the next, and turns unseen."""
    pairs = np.empty((*ends.shape[:2], 2, 3))
    pairs[:, :, 0], pairs[:, :, 1] = knots[:, None], ends
    pairs = pairs.reshape(-1, 2, 3)
    pairs[1::2] = pairs[1::2, ::-1]
    alphas = np.tile((0, alpha, alpha, 0), len(pairs))
    return Ribbon(np.repeat(pairs.reshape(-1, 3), 2, axis=0), tinted(_LINE, alphas), width, pixels=0.8)
