"""The crew module in see-through water, with its CG and CB."""

import math
from pathlib import Path

import numpy as np

from kinelab.app.views import aids, effects
from kinelab.app.views.models.hulls import bag, hull_look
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
from kinelab.app.views.view import Aim, Framing, Importer, Moment, Overlay, Page, View, Viewpoint
from kinelab.physics.errors import InputError
from kinelab.physics.formats.meshes import MESH_SUFFIXES, read_mesh
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.splashdown.hull import bag_places, hull_of
from kinelab.physics.spec.params import Range, Values


def _framing(moment: Moment) -> Framing:
    (_, _, size, girth), place = hull_look(moment.values), moment.point()
    # The eye rides out a bob, but never lets the hull leave the picture.
    height = np.clip(0.6 * moment.smoothed(["z"], 1.5)[0], place[2] - 0.6 * size, place[2] + 0.6 * size)
    bags = 0.3 * girth * moment.now["bag_fill"]
    return Framing(np.array([place[0], place[1], height + 0.2 * girth]), 0.65 * size + 1.1 * girth + bags)


def _body(moment: Moment, viewpoint: Viewpoint) -> Solid:
    rotation = moment.rotation()
    return Solid(hull_look(moment.values).mesh, aids.body_origin(moment, rotation), rotation)


def _splashes(moment: Moment, size: float) -> list[Shape]:
    ages, rows = moment.past(["volume", "x", "y", "vz"], effects.SPLASH_SECONDS, 1000)
    entries = np.flatnonzero((rows[:-1, 0] == 0) & (rows[1:, 0] > 0) & (rows[:-1, 3] < -0.5))
    return [shape for i in entries[-2:] for shape in effects.splash(rows[i, 1:3], size, -rows[i, 3], ages[i])]


def _shapes(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    now, hull, (_, triangles, length, size) = moment.now, _body(moment, viewpoint), hull_look(moment.values)
    cg, cb = moment.point(), moment.vector("cb")
    shapes: list[Shape] = [hull]
    if radius := moment.values["bag_radius"] * now["bag_fill"] ** (1 / 3):
        places = hull.position + bag_places(moment.values) @ hull.axes.T
        shapes += [Solid(bag(), place, radius * hull.axes) for place in places]
    waterline = effects.waterline(triangles, hull.axes, hull.position)
    if len(waterline):
        stir = min(abs(now["vz"]) / 3 + float(np.linalg.norm(moment.vector("omega"))) / 120, 1.0)
        shapes.append(effects.foam(waterline, size, stir, moment.time))
        if "waterline" in viewpoint.overlays:
            shapes += [effects.skirt(waterline, 0.02 * size, YELLOW, 1.0), Legend("Waterline", YELLOW)]
    shapes += _splashes(moment, size)
    if "forces" in viewpoint.overlays:
        forces = [
            ("Weight", cg, np.array([0, 0, -now["weight"]]), VERMILION),
            ("Buoyancy", cb, np.array([0, 0, now["buoyancy"]]), SKY),
            ("Drag", cg, moment.vector("drag"), GREEN),
        ]
        shapes += aids.force_arrows(forces, now["weight"], 0.6 * size)
    if now["volume"] > 0:
        if "righting_arm" in viewpoint.overlays and abs(now["righting_arm"]) > 0.01 * size:
            corner = np.array([cb[0], cb[1], cg[2]])
            shapes.append(Ribbon(np.array([cg, corner]), YELLOW, pixels=3.5, on_top=True))
            shapes.append(Ribbon(np.array([corner, cb]), YELLOW, pixels=1.5, dashed=True, on_top=True))
            shapes.append(Legend(f"Righting arm {now['righting_arm']:+.2f} m", YELLOW))
        shapes.append(Marker(cb, "CB", BLUE, "quartered"))
    far = aids.too_far_to_see(cg, length, viewpoint.eye)
    name = "Crew module" if moment.values["hull"] == "capsule" else "Hull"
    shapes.append(Marker(cg, name if far else "CG", BLACK, "quartered", at_edge=True))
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


def _slider_ranges(values: Values, opened: Values) -> dict[str, Range]:
    if values["hull"] == "capsule":
        return {}
    hull = hull_of(values)
    full, (length, beam, height) = 1025 * hull.volume, hull.size
    drag, spread = full * math.sqrt(9.81 / height), np.linalg.eigvalsh(hull.inertia)
    ranges = {
        "mass": (0.02 * full, 1.2 * full),
        "cg_offset": (-0.6 * height, 0.6 * height),
        "inertia": (0, 3 * spread[2]),
        "inertia_products": (-spread[0], spread[0]),
        "linear_drag": (0, drag),
        "angular_drag": (0, drag * spread[0]),
        "height": (-2 * height, 5 * height),
        "bag_radius": (0, 0.5 * hull.volume ** (1 / 3)),
        "bag_spread": (0, 0.75 * min(length, beam)),
        "bag_height": (-height, 2 * height),
    }
    return {name: (significant(low, 2), significant(high, 2)) for name, (low, high) in ranges.items()}


def _mesh_asks(path: Path, with_settings: bool) -> bool:
    if with_settings:
        raise InputError("--set has no place beside a mesh; the window asks for its units and mass")
    read_mesh(path)
    return True


VIEW = View(
    world=lambda values: World("sea"),
    framing=_framing,
    shapes=_shapes,
    body=_body,
    aim=Aim("orbit", azimuth=-22, elevation=13),
    plots=(("z",), ("tilt",), ("volume",)),
    map=("cg_offset.z", "tilt", "final_tilt"),
    overlays=(
        Overlay("forces", "Force arrows"),
        Overlay("righting_arm", "Righting arm"),
        Overlay("waterline", "Waterline", on=False),
    ),
    pages=(
        Page("left", "Hull", "kinelab.app.ui.workbenches.hull:draw_hull"),
        Page("left", "Loading", "kinelab.app.ui.workbenches.loading:draw_loading"),
        Page("right", "Stability", "kinelab.app.ui.workbenches.stability:draw_stability"),
    ),
    importers=(Importer(MESH_SUFFIXES, "kinelab.app.ui.workbenches.hull_import:import_hull", _mesh_asks),),
    slider_ranges=_slider_ranges,
    prepare=hull_look,
    outlook=_outlook,
)
