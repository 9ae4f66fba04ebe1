"""The crew module in see-through water, with its CG and CB."""

import math
from pathlib import Path

import numpy as np

from kinelab.app.views import aids, effects, parachutes, splashes
from kinelab.app.views import splashdown_panels as panels
from kinelab.app.views.models.hulls import bag, hull_look
from kinelab.app.views.shapes import (
    BLACK,
    BLUE,
    GREEN,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    WHITE,
    YELLOW,
    Colour,
    Legend,
    Marker,
    Ribbon,
    Shape,
    Solid,
    World,
)
from kinelab.app.views.splashdown_start import first_moment
from kinelab.app.views.view import Aim, Framing, Importer, Moment, Overlay, View, Viewpoint
from kinelab.app.views.water import Water
from kinelab.app.views.weather import water_of
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.parachute import mouth_radius
from kinelab.physics.errors import InputError
from kinelab.physics.formats.meshes import MESH_SUFFIXES, read_mesh
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.splashdown import landing
from kinelab.physics.scenes.splashdown.hull import bag_places, hull_of
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.scenes.splashdown.sea_params import sea_of
from kinelab.physics.spec.params import Range, Values

_LANDING_PLOTS = (("g_peak",), ("z", "wave_z"), ("tilt",))
_LOOKING_UP = math.radians(22)


def _framing(moment: Moment) -> Framing:
    look, place, now = hull_look(moment.values), moment.point(), moment.now
    size, girth = look.size, look.girth
    # The eye rides out a bob, but never lets the hull leave the picture. It rises and falls with the sea.
    z, surface = moment.smoothed(["z", "wave_z"], 1.5)
    steady = 0.6 * (z - surface) + 0.75 * now["wave_z"] + 0.25 * surface
    height = min(max(steady, place[2] - 0.6 * size), place[2] + 0.6 * size)
    focus = np.array([place[0], place[1], height + 0.2 * girth])
    radius = 0.65 * size + 1.1 * girth + 0.3 * girth * now["bag_fill"]
    if moment.values["water_model"] == "real":
        radius += 0.5 * girth  # room for the spray, and for the waves to be seen as waves
    if not now.get("hanging"):
        return Framing(focus, radius)
    # From high up the whole cluster is in view, against the sky. The eye closes in as the water nears.
    line = moment.vector("canopy") - place
    canopies = mouth_radius(moment.values["parachute_area"]) * max(1.4, 0.4 * moment.values["parachutes"])
    whole = 0.56 * math.hypot(*line) + canopies + size
    share = min(max((place[2] - now["wave_z"] - size) / (0.8 * whole), 0.0), 1.0)
    share = share * share * (3 - 2 * share)
    wider = radius * (max(whole / radius, 1.0) ** share - 1)
    return Framing(focus + line * (0.54 * wider / whole), radius + wider, dip=_LOOKING_UP * share)


def _body(moment: Moment, viewpoint: Viewpoint) -> Solid:
    rotation = moment.rotation()
    return Solid(hull_look(moment.values).mesh, aids.body_origin(moment, rotation), rotation, role="vehicle")


def _splashes(moment: Moment, size: float) -> list[Shape]:
    ages, rows = moment.past(["volume", "x", "y", "vz"], effects.SPLASH_SECONDS, 1000)
    entries = np.flatnonzero((rows[:-1, 0] == 0) & (rows[1:, 0] > 0) & (rows[:-1, 3] < -0.5))
    return [shape for i in entries[-2:] for shape in effects.splash(rows[i, 1:3], size, -rows[i, 3], ages[i])]


def _stirred(moment: Moment, hull: Solid, viewpoint: Viewpoint, water: Water | None) -> list[Shape]:
    """The waterline, and all the white water."""
    now, look = moment.now, hull_look(moment.values)
    surface, girth = np.zeros(1), look.girth
    if water and len(water.waves):
        corners, faces = look.shared_corners
        surface = water.height_near(*hull.axes[:2] @ corners.T + hull.position[:2, None])[faces]
    waterline = effects.waterline(look.triangles, hull.axes, hull.position, surface)
    shapes: list[Shape] = []
    if len(waterline):
        sinking = now["entry_speed"] if water else now["vz"]
        stir = min(abs(sinking) / 3 + math.hypot(*moment.vector("omega")) / 120, 1.0)
        if water:
            shapes.append(splashes.collar(waterline, girth, min(stir + water.wind / 50, 1.0)))
        else:
            shapes.append(effects.foam(waterline, girth, stir, moment.time))
        if "waterline" in viewpoint.overlays:
            shapes += [effects.skirt(waterline, 0.02 * girth, YELLOW, 1.0), Legend("Waterline", YELLOW)]
    if not water:
        return shapes + _splashes(moment, girth)
    for entry in splashes.entries(moment, water, girth):
        shapes += splashes.splash(entry, water, girth)
    return [*shapes, *splashes.first_rings(moment, girth), splashes.wake(moment, water, girth)]


def _forces(moment: Moment) -> list[tuple[str, Array, Array, Colour]]:
    now, cg = moment.now, moment.point()
    weight, lift = np.array([0, 0, -now["weight"]]), np.array([0, 0, now["buoyancy"]])
    others = [("Drag", cg, moment.vector("drag"), GREEN)]
    if now.get("hanging"):
        line = moment.vector("canopy") - moment.vector("riser")
        pull = line * (now["riser_force"] / (math.hypot(*line) + 1e-30))
        others.append(("Riser", moment.vector("riser"), pull, PURPLE))
    if moment.values["water_model"] == "real":
        others.append(("Slamming and waves", cg, moment.vector("water_force"), ORANGE))
        others.append(("Wind", cg, moment.vector("wind_force"), WHITE))
        # A wave's pressure also pushes down its slope. That part has no channel, and is what is left over.
        left = moment.vector("force") - moment.vector("pull_force") - sum(force[2] for force in others)
        lift = np.append(left[:2], now["buoyancy"])
    return [("Weight", cg, weight, VERMILION), ("Buoyancy", moment.vector("cb"), lift, SKY), *others]


def _shapes(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    now, hull, look = moment.now, _body(moment, viewpoint), hull_look(moment.values)
    length, size = look.size, look.girth
    cg, cb, water = moment.point(), moment.vector("cb"), water_of(moment)
    shapes: list[Shape] = [hull]
    if radius := moment.values["bag_radius"] * now["bag_fill"] ** (1 / 3):
        places = hull.position + bag_places(moment.values) @ hull.axes.T
        shapes += [Solid(bag(), place, radius * hull.axes) for place in places]
    shapes += _stirred(moment, hull, viewpoint, water)
    if viewpoint.camera != "top":  # from where they would hide the hull
        shapes += parachutes.cluster(moment, water, hull.position + hull.axes @ look.top)
    if "forces" in viewpoint.overlays:
        shapes += aids.force_arrows(_forces(moment), now["weight"], 0.6 * size)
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
    _, rows = end.past(["tilt", "volume", "displaced_mass"], 4.0, 40)
    tilt, volume, displaced = rows.T
    if volume.min() > 0 and np.ptp(volume) < 1e-6 * volume[-1] and displaced[-1] < end.values["mass"]:
        return "Sinks"
    if volume.max() == 0:
        return ""
    if sea_of(end.values).height:
        # The next wave may tilt it further than the last did, so no steady angle is claimed.
        if tilt.max() < 45 or tilt.min() > 110:
            return f"Rides the waves {'upright' if tilt[-1] < 90 else 'inverted'}"
        return f"Tilted {tilt[-1]:.0f}°, in waves"
    if np.ptp(tilt) < 8:
        return (
            f"Floats at {tilt.mean():.0f}°"
            if 3 < tilt.mean() < 177
            else f"Floats at {180 * round(tilt.mean() / 180)}°"
        )
    return f"Rocks between {math.floor(tilt.min())}° and {math.ceil(tilt.max())}°"


def _slider_ranges(values: Values, opened: Values) -> dict[str, Range]:
    ranges: dict[str, Range] = {"height": (0, 200)} if values["parachutes"] else {}
    if values["hull"] == "capsule":
        # The module's own ranges are narrow, and another capsule's shape lies outside them.
        for name in ("shield_radius", "shield_centre", "cone_apex"):
            if opened[name] != PARAMS.defaults[name] and opened[name] > 0:
                ranges[name] = (significant(0.8 * opened[name], 2), significant(1.3 * opened[name], 2))
        return ranges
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
        **ranges,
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
    other_plots=lambda values: _LANDING_PLOTS if landing.is_used(values) else (),
    map=("cg_offset.z", "tilt", "final_tilt"),
    overlays=(
        Overlay("forces", "Force arrows"),
        Overlay("righting_arm", "Righting arm"),
        Overlay("waterline", "Waterline", on=False),
    ),
    pages=panels.PAGES,
    first_params=panels.first_params,
    option_titles=panels.option_titles,
    invitation=panels.INVITATION,
    importers=(Importer(MESH_SUFFIXES, "kinelab.app.ui.workbenches.hull_import:import_hull", _mesh_asks),),
    slider_ranges=_slider_ranges,
    prepare=hull_look,
    preview=first_moment,
    water=water_of,
    outlook=_outlook,
)
