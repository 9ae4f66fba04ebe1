"""The crew module in see-through water, with its CG and CB."""

import math

import numpy as np

from kinelab.app.views import aids, effects
from kinelab.app.views.models.capsule import capsule, capsule_triangles
from kinelab.app.views.shapes import (
    BLACK,
    BLUE,
    GREEN,
    SKY,
    VERMILION,
    YELLOW,
    Legend,
    Marker,
    Ribbon,
    Shape,
    Solid,
    World,
)
from kinelab.app.views.view import Aim, Framing, Moment, Overlay, Sight, View
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenes.splashdown.hull import capsule_shape
from kinelab.physics.spec.params import Values


def _triangles(values: Values) -> Array:
    return capsule_triangles(capsule_shape(values))


def _size(values: Values) -> float:
    return float(np.abs(_triangles(values)).max())


def _framing(moment: Moment) -> Framing:
    size, place = _size(moment.values), moment.point()
    # The eye rides out a bob, but never lets the hull leave the picture.
    height = np.clip(0.6 * moment.smoothed(["z"], 1.5)[0], place[2] - 0.6 * size, place[2] + 0.6 * size)
    return Framing(np.array([place[0], place[1], height + 0.2 * size]), 1.75 * size)


def _body(moment: Moment, sight: Sight) -> Solid:
    rotation = moment.rotation()
    return Solid(capsule(capsule_shape(moment.values)), aids.body_origin(moment, rotation), rotation)


def _splashes(moment: Moment, size: float) -> list[Shape]:
    ages, rows = moment.past(["volume", "x", "y", "vz"], effects.SPLASH_SECONDS, 1000)
    entries = np.flatnonzero((rows[:-1, 0] == 0) & (rows[1:, 0] > 0) & (rows[:-1, 3] < -0.5))
    return [shape for i in entries[-2:] for shape in effects.splash(rows[i, 1:3], size, -rows[i, 3], ages[i])]


def _shapes(moment: Moment, sight: Sight) -> list[Shape]:
    now, hull, size = moment.now, _body(moment, sight), _size(moment.values)
    cg, cb = moment.point(), moment.vector("cb")
    shapes: list[Shape] = [hull]
    waterline = effects.waterline(_triangles(moment.values), hull.axes, hull.position)
    if len(waterline):
        stir = min(abs(now["vz"]) / 3 + float(np.linalg.norm(moment.vector("omega"))) / 120, 1.0)
        shapes.append(effects.foam(waterline, size, stir, moment.time))
        if "waterline" in sight.overlays:
            shapes += [effects.skirt(waterline, 0.02 * size, YELLOW, 1.0), Legend("Waterline", YELLOW)]
    shapes += _splashes(moment, size)
    if "forces" in sight.overlays:
        forces = [
            ("Weight", cg, np.array([0, 0, -now["weight"]]), VERMILION),
            ("Buoyancy", cb, np.array([0, 0, now["buoyancy"]]), SKY),
            ("Drag", cg, moment.vector("drag"), GREEN),
        ]
        shapes += aids.force_arrows(forces, now["weight"], 0.6 * size)
    if now["volume"] > 0:
        if "righting_arm" in sight.overlays and abs(now["righting_arm"]) > 0.01 * size:
            corner = np.array([cb[0], cb[1], cg[2]])
            shapes.append(Ribbon(np.array([cg, corner]), YELLOW, pixels=3.5, on_top=True))
            shapes.append(Ribbon(np.array([corner, cb]), YELLOW, pixels=1.5, dashed=True, on_top=True))
            shapes.append(Legend(f"Righting arm {now['righting_arm']:+.2f} m", YELLOW))
        shapes.append(Marker(cb, "CB", BLUE, "quartered"))
    far = aids.too_far_to_see(cg, size, sight.eye)
    shapes.append(Marker(cg, "Crew module" if far else "CG", BLACK, "quartered", at_edge=True))
    return shapes + aids.pull_spring(moment, hull.position, hull.axes)


def _outlook(end: Moment) -> str:
    _, rows = end.past(["tilt", "volume", "vz"], 4.0, 40)
    tilt, volume, rise = rows.T
    if volume.min() > 0 and np.ptp(volume) < 1e-6 * volume[-1] and rise[-1] < 0:
        return "Sinks"
    if volume.max() == 0:
        return ""
    if np.ptp(tilt) < 8:
        return (
            f"Floats at {tilt.mean():.0f}°"
            if 3 < tilt.mean() < 177
            else f"Floats at {180 * round(tilt.mean() / 180)}°"
        )
    return f"Rocks between {math.floor(tilt.min())}° and {math.ceil(tilt.max())}°"


VIEW = View(
    world=lambda values: World("sea"),
    framing=_framing,
    shapes=_shapes,
    body=_body,
    aim=Aim("orbit", azimuth=-22, elevation=13),
    plots=(("z",), ("tilt",), ("volume",)),
    overlays=(
        Overlay("forces", "Force arrows"),
        Overlay("righting_arm", "Righting arm"),
        Overlay("waterline", "Waterline", on=False),
    ),
    outlook=_outlook,
)
