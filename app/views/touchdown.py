"""The car, the cube or a custom vehicle, on springs that can be seen to compress."""

import math
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from kinelab.app.views import aids
from kinelab.app.views import touchdown_panels as panels
from kinelab.app.views.modelling import turn
from kinelab.app.views.models import car
from kinelab.app.views.models.custom import custom_look
from kinelab.app.views.per_values import per_values
from kinelab.app.views.relief import Relief
from kinelab.app.views.shapes import (
    BLACK,
    GREEN,
    SKY,
    VERMILION,
    WHITE,
    Legend,
    Marker,
    Shape,
    Solid,
    World,
    colour,
    faded,
)
from kinelab.app.views.view import Aim, Control, Framing, Importer, Moment, Overlay, View, Viewpoint
from kinelab.app.wording.labels import label_for
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.stance import STANCES
from kinelab.physics.formats.jsbsim.reader import JSBSIM_SUFFIXES
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.formats.orbiter.reader import TABLE_SUFFIXES, read_vessel
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.touchdown.loading import loaded_cg
from kinelab.physics.scenes.touchdown.params import TYRE_BOTTOM, RoadShape
from kinelab.physics.scenes.touchdown.roads import surface_of
from kinelab.physics.scenes.touchdown.vehicle import WHEEL_NAMES, loaded_mass, touchdown_points, up_axis_of
from kinelab.physics.spec.params import Range, Values

_COIL = colour("#e02b20")
_MOST_LABELS = 8
_WHEELS_AND_COILS = np.array(
    [[(x, y - math.copysign(inset, y), 0) for x, y in car.WHEEL_PLACES] for inset in (0, car.SPRING_INSET)]
)
_MOON_GRAVITY = 2.0  # m/s²: under less, the ground is drawn as the Moon's


@per_values
def _world(values: Values) -> World:
    road, slope = surface_of(values), math.radians(values["slope"])
    surface: Literal["road", "runway", "terrain", "moon"] = "road"
    if 0 < values["gravity"] < _MOON_GRAVITY:
        surface = "moon"
    elif road.terrain_file:
        surface = "terrain"
    elif values["vehicle"] == "custom":
        surface = "runway"
    if road.flat:
        return World(surface, slope)
    kerb = (road.road_start, road.drawn.skew) if road.shape == RoadShape.STEP else None
    return World(
        surface, slope, relief=Relief(road, road.heights, road.finest, road.lowest, road.highest, kerb)
    )


def _prepare(values: Values) -> None:
    _size(values)
    surface_of(values).heights(0.0, 0.0)  # compiles the sampler


@per_values
def _positions(values: Values) -> Array:
    return np.array([point.position for point in touchdown_points(values)])


@per_values
def _size(values: Values) -> float:
    if values["vehicle"] == "custom":
        return custom_look(values).reach
    return 2.1 if values["vehicle"] == "car" else 1.15


@per_values
def _forward(values: Values) -> tuple[str, float]:
    forward = STANCES[up_axis_of(values)][0]
    return "xyz"[int(np.abs(forward).argmax())], float(forward.sum())


def _framing(moment: Moment) -> Framing:
    size, place, (axis, sign) = _size(moment.values), moment.point(), _forward(moment.values)
    height, east, north = moment.smoothed(["height", f"r_x{axis}", f"r_y{axis}"], 1.2)
    # The eye rides out a bounce, but never lets the body leave the picture.
    place[2] += min(max(height - moment.now["height"], -0.4 * size), 0.4 * size)
    place[2] += 0.4 if moment.values["vehicle"] == "cube" else 0.05 * size
    return Framing(place, 1.12 * size, math.atan2(sign * north, sign * east))


def body_origin(moment: Moment) -> Array:
    """Where the vehicle's own origin is, which `cg_offset` and its fuel move the CG away from."""
    return np.asarray(moment.point() - moment.rotation() @ loaded_cg(moment.values))


def _body(moment: Moment, viewpoint: Viewpoint) -> Solid:
    kind, rotation = moment.values["vehicle"], moment.rotation()
    mesh = (
        car.whole_car()
        if kind == "car"
        else car.cube()
        if kind == "cube"
        else custom_look(moment.values).mesh
    )
    return Solid(mesh, body_origin(moment), rotation, role="vehicle")


def _car(moment: Moment, origin: Array, rotation: Array, depths: Array) -> list[Shape]:
    values = moment.values
    shapes: list[Shape] = [Solid(car.car_body(), origin, rotation, role="vehicle")]
    spin = turn(1, moment.now["odometer"] / car.WHEEL_RADIUS)
    rolling = rotation @ spin
    steered = rotation @ turn(2, -values["steer"] * math.radians(values["max_steer"])) @ spin
    # The point goes into the ground; the wheel stays on it, and the spring takes up the difference.
    hubs = np.minimum(TYRE_BOTTOM - values["lowering"] + car.WHEEL_RADIUS + depths, car.SPRING_TOP - 0.15)
    hubs_and_feet = origin + _WHEELS_AND_COILS @ rotation.T + hubs[:, None] * rotation[:, 2]
    wheel, coil = car.wheel(), car.coil(_COIL)
    for index, hub in enumerate(hubs.tolist()):
        squeezed = rotation * (1, 1, car.SPRING_TOP - hub)
        shapes.append(
            Solid(wheel, hubs_and_feet[0, index], steered if index < 2 else rolling, role="vehicle")
        )
        shapes.append(Solid(coil, hubs_and_feet[1, index], squeezed, role="vehicle"))
    return shapes


@cache
def _numbered(kind: str, count: int) -> list[str]:
    return [f"{kind}_{number}" for number in range(1, count + 1)]


def _shapes(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    now, values, body = moment.now, moment.values, _body(moment, viewpoint)
    origin, rotation, size = body.position, body.axes, _size(values)
    points = origin + _positions(values) @ rotation.T
    depths, loads = ([now[name] for name in _numbered(kind, len(points))] for kind in ("depth", "load"))
    world = _world(values)
    normal = world.ground_axes[:, 2]
    touching = [i for i, depth in enumerate(depths) if depth > 0]

    shapes: list[Shape]
    if values["vehicle"] == "car":
        shapes = _car(moment, origin, rotation, np.array(depths[:4]))
    else:
        shapes = [body, Solid(body.mesh, origin, rotation, faded(SKY, 0.3), buried=True, role="vehicle")]
        for i in touching[:_MOST_LABELS]:
            shapes.append(
                aids.zigzag(points[i], points[i] + normal * depths[i], 0.035 * size, _COIL, 6, True)
            )
    if values["vehicle"] == "custom" and not custom_look(values).whole:
        shapes.append(Legend("Some of its textures are missing or unreadable"))
    if world.surface == "terrain" and world.relief:
        shapes.append(Legend(f"Contours every {aids.contour_step(world.relief):g} m"))
    if "forces" in viewpoint.overlays:
        weight = loaded_mass(values) * values["gravity"]
        forces = [("Weight", moment.point(), np.array([0, 0, -weight]), VERMILION)]
        forces += [
            ("Load on a point", points[i] + normal * depths[i], normal * loads[i], SKY) for i in touching
        ]
        forces.append(
            ("Friction and drive", moment.point() - normal * now["height"], moment.vector("friction"), GREEN)
        )
        shapes += aids.force_arrows(forces, weight, 0.7 * size)
    if "points" in viewpoint.overlays:
        eye, places = viewpoint.eye.tolist(), points.tolist()
        nearest = set(sorted(touching, key=lambda i: math.dist(places[i], eye))[:_MOST_LABELS])
        for i, (depth, load) in enumerate(zip(depths, loads, strict=True)):
            if depth > 0 or values["vehicle"] != "car" or i < len(car.WHEEL_PLACES):
                force = f"{load / 1000:,.2f} kN" if abs(load) >= 100 else f"{load:.1f} N"
                label = f"{i + 1}: {depth * 1000:.0f} mm, {force}" if i in nearest else ""
                shapes.append(Marker(points[i], label, SKY if depth > 0 else WHITE))
    far = aids.too_far_to_see(origin, size, viewpoint.eye)
    if far or "cg" in viewpoint.overlays:
        shapes.append(
            Marker(moment.point(), values["vehicle"].capitalize() if far else "CG", BLACK, "quartered", True)
        )
    return shapes + aids.pull_spring(moment, origin, rotation)


def _slider_ranges(values: Values, opened: Values) -> dict[str, Range]:
    if values["vehicle"] != "custom":
        return {}
    size, mass, inertia = significant(_size(values), 1), opened["mass"], opened["inertia"]
    return {
        "mass": (mass / 10, mass * 10),
        "fuel_mass": (0, max(mass, 2 * opened["fuel_mass"])),
        "cg_offset": (-0.4 * size, 0.4 * size),
        "inertia": (min(inertia) / 10, max(inertia) * 10),
        "height": (0, 3 * size),
        "compression_limit": (0, 0.25 * size),
    }


def _table_asks(path: Path, with_settings: bool) -> bool:
    return not with_settings and read_vessel(path).leaves_questions


def _titles(values: Values) -> dict[str, str]:
    names = WHEEL_NAMES if values["vehicle"] == "car" else [strut.name for strut in values["struts"]]
    return {"height": "Height of the CG", "z": "Position of the CG, z"} | {
        f"{kind}_{number}": f"{label_for(name)} {kind}"
        for number, name in enumerate(names, start=1)
        for kind in ("depth", "load")
        if name
    }


VIEW = View(
    world=_world,
    framing=_framing,
    shapes=_shapes,
    body=_body,
    aim=Aim("orbit", azimuth=-58, elevation=13),
    plots=(("height",), ("pitch", "roll"), ("depth_1", "depth_3")),
    titles=_titles,
    from_start=True,
    map=("stiffness_scale", "damping_scale", "settling_time"),
    overlays=(
        Overlay("points", "Touchdown points"),
        Overlay("forces", "Force arrows", on=False),
        Overlay("cg", "Centre of gravity"),
    ),
    controls=(
        Control("throttle", "Reverse, forward", ("s", "w"), "righttrigger"),
        Control("steer", "Steer left, right", ("a", "d"), "leftx"),
        Control("brake", "Brake", ("", "x"), "lefttrigger"),
    ),
    pages=panels.PAGES,
    first_params=panels.first_params,
    first_outcomes=panels.first_outcomes,
    option_titles=panels.option_titles,
    invitation=panels.INVITATION,
    importers=(
        Importer(
            TABLE_SUFFIXES,
            "kinelab.app.ui.workbenches.gear_import:import_vehicle",
            _table_asks,
            pasted="a touchdown table",
        ),
        Importer(
            JSBSIM_SUFFIXES, "kinelab.app.ui.workbenches.jsbsim_import:import_aircraft", lambda *_: False
        ),
        Importer(MESH_SUFFIXES, "kinelab.app.ui.workbenches.gear_import:import_look", only_when_shown=True),
    ),
    slider_ranges=_slider_ranges,
    prepare=_prepare,
)
