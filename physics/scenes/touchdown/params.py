"""The touchdown scene's parameters. The defaults are the source's VW Thing, tuned by its rule."""

import math
from enum import IntEnum
from typing import Any, TypeAlias

from kinelab.physics import kit
from kinelab.physics.kit import (
    DAMPING_LIMITS,
    FRICTION_LIMITS,
    STIFFNESS_LIMITS,
    common,
    road_grids,
    road_params,
    rows,
)

RoadShape: TypeAlias = kit.ground.RoadShape

FRONT_AXLE, REAR_AXLE, HALF_TRACK, TYRE_BOTTOM = 1.392, -1.084, 0.689, -0.322  # m from the CG
TYRE_RADIUS = 0.3  # m
_MASS, _TRAVEL = 1010.0, 0.1
_WEIGHT = _MASS * 9.81
_FRONT_SHARE = -REAR_AXLE / (FRONT_AXLE - REAR_AXLE)
_CAR, _BUILT_IN = ("vehicle", "car"), ("vehicle", "car", "cube")
_CUSTOM = ("vehicle", "custom")
_EDGED, _TERRAIN, _DROP = ("road", "step", "profile"), ("road", "terrain"), ("start", "drop")
_STIFFNESS = {
    "front": _WEIGHT * _FRONT_SHARE / 2 / _TRAVEL,
    "rear": _WEIGHT * (1 - _FRONT_SHARE) / 2 / _TRAVEL,
    "body": _WEIGHT / _TRAVEL,
}  # fixed: a change of mass, gravity or CG never retunes a spring


class Start(IntEnum):
    DROP = 0
    AT_REST = 1


class ContactLaw(IntEnum):
    PHYSICAL = 0
    ORBITER = 1
    JSBSIM = 2


def _stiffness(place: str, **options: Any) -> float:
    help, slider = f"Stiffness of each {place} point.", (1e3, 3e5)
    return kit.number(
        _STIFFNESS[place], help, unit="N/m", limits=STIFFNESS_LIMITS, slider=slider, log=True, **options
    )


def _damping(place: str, share_of_critical: float, **options: Any) -> float:
    default = share_of_critical * math.sqrt(4 * _STIFFNESS[place] * _MASS)
    return kit.number(
        default, f"Damping of each {place} point.", unit="N·s/m", limits=DAMPING_LIMITS, **options
    )


def _scale(name: str, slider: tuple[float, float], *, log: bool) -> float:
    help = f"Multiplies the {name} of every point."
    return kit.number(1, help, limits=(0, 1e9), slider=slider, log=log, main=log)


# fmt: off
class _Springs(kit.Group):
    stiffness_scale = _scale("stiffness", (0.1, 100), log=True)
    damping_scale = _scale("damping", (0.01, 100), log=True)
    front_stiffness = _stiffness("front", main=True, when=_CAR)
    front_damping = _damping("front", 0.25, slider=(0, 1e4), main=True, when=_CAR)
    rear_stiffness = _stiffness("rear", main=True, when=_CAR)
    rear_damping = _damping("rear", 0.25, slider=(0, 1e4), main=True, when=_CAR)
    body_stiffness = _stiffness("body", when=_BUILT_IN)
    body_damping = _damping("body", 1.0, slider=(0, 5e4), when=_BUILT_IN)
    lowering = kit.number(_TRAVEL, "How far the supporting points stand below the tyres or the cube's base.",
        unit="m", limits=(-100, 100), slider=(0, 0.6), when=_BUILT_IN)
    compression_limit = kit.number(0, "Depth at which a point meets its bump stop; 0 for none.",
        unit="m", limits=(0, 1e4), slider=(0, 0.5), when=("contact_law", "physical"))
    bump_stop_scale = kit.number(20, "Stiffness that the bump stop adds, as a multiple of the point's own.",
        limits=(0, 1e6), slider=(1, 100), log=True, when=("contact_law", "physical"))


class _Body(kit.Group):
    mass = common.mass(_MASS, slider=(50, 5000))
    fuel_mass = kit.number(0, "What the tanks hold when full, on top of `mass`.",
        unit="kg", limits=(0, 1e10), slider=(0, 5000))
    fuel = kit.number(0, "The share of `fuel_mass` that is carried.", limits=(0, 1), slider=(0, 1))
    fuel_places = rows.row_table(rows.FuelPlace, "The fuel's centre, from the empty CG, at some shares. "
        "With none it is at the CG.", hidden=True)
    cg_offset = common.cg_offset(0.8)
    inertia = kit.vector((0.4, 1.3, 1.5), "Inertia over mass, about the body's x, y and z.",
        unit="m²", limits=(1e-9, 1e9), slider=(0.05, 5), log=True)
    vehicle = kit.choice("car", "The car, a 1 m cube, or the table in `points`.",
        options=("car", "cube", "custom"), live=False, hidden=True)
    points = kit.point_table("A custom vehicle's touchdown points, in its own axes.",
        live=False, hidden=True, when=_CUSTOM)
    struts = rows.row_table(rows.Strut, "For each point, what JSBSim adds to it.",
        live=False, hidden=True, when=_CUSTOM)
    gear_up = kit.flag(False, "Stows the points whose struts retract.", hidden=True, when=_CUSTOM)
    datum = kit.vector((0, 0, 0), "Where a JSBSim file's origin lies, in the vehicle's axes.",
        unit="m", limits=(-1e4, 1e4), hidden=True, when=_CUSTOM)
    file_length = kit.choice("in", "The unit in which that file's lengths are shown.",
        options=("in", "ft", "m"), hidden=True, when=_CUSTOM)
    file_force = kit.choice("lbs", "And its forces: pounds, with springs by the foot, or newtons.",
        options=("lbs", "n"), hidden=True, when=_CUSTOM)
    vessel_size = kit.number(0, "Orbiter's Size: nothing touches while the CG is over twice as high. "
        "0 for no limit.", unit="m", limits=(0, 1e7), slider=(0, 50), when=("contact_law", "orbiter"))
    up_axis = kit.choice("z", "The body's axis that points up when it stands: x for a tail-sitter.",
        options=("z", "x", "y", "minus_z", "minus_x", "minus_y"),
        live=False, hidden=True, when=_CUSTOM)
    mesh_file = kit.mesh_file("What a custom vehicle looks like; only its points touch the ground.",
        scale="mesh_scale",
        for_show=True, live=False, hidden=True, when=_CUSTOM)
    mesh_scale = kit.number(1, "Metres in one of that file's units.",
        limits=(1e-9, 1e9), slider=(1e-3, 10), log=True, hidden=True, when=_CUSTOM)
    mesh_offset = kit.vector((0, 0, 0), "Where that mesh's origin lies, in the vehicle's axes.",
        unit="m", limits=(-1e6, 1e6), slider=(-5, 5), hidden=True, when=_CUSTOM)
    mesh_axes = kit.choice("auto", "That file's forward and up: x and z (kinelab), z and y (gltf), or −y "
        "and z (blender). Auto goes by its format.",
        options=("auto", "kinelab", "gltf", "blender"), hidden=True, when=_CUSTOM)
    lowered = kit.number(0, "How far tuning has already lowered the supports in `points`.",
        unit="m", limits=(-100, 100), slider=(0, 1), hidden=True, when=_CUSTOM)


class _Ground(kit.Group):
    contact_law = kit.choice(ContactLaw.PHYSICAL,
        "Ground that never pulls and truly grips, Orbiter's law, or JSBSim's struts.", main=True)
    gravity = common.gravity()
    slope = kit.number(0, "The ground rises toward +x. A live change tilts the body with it.",
        unit=kit.DEGREES, limits=(-89, 89), slider=(-30, 30))


class _Road(kit.Group):
    road = kit.choice(RoadShape.RIDGES, "Ridges that also roll the car, a sine wave, a kerb, ISO 8608's "
        "roughness, a profile from a table, or terrain from a height map.", main=True)
    bump_height = kit.number(0, "Height of the tallest ridge, the sine from trough to crest, or the kerb.",
        unit="m", limits=(0, 100), slider=(0, 0.5), when=("road", "ridges", "sine", "step"))
    bump_spacing = kit.number(6, "The sine's wavelength along x, or the distance from one ridge to the next. "
        "The ridges also have a long wave of twice this.",
        unit="m", limits=(0.1, 1e4), slider=(2, 20), when=("road", "ridges", "sine"))
    bump_skew = kit.number(0, "Turns the crests or the kerb so that the left wheels meet them first.",
        unit=kit.DEGREES, limits=(-85, 85), slider=(-60, 60), when=("road", "sine", "step"))
    road_class = kit.choice("c", "ISO 8608's class, from a, the smoothest. Each doubles the heights.",
        options=tuple(road_grids.ROUGHNESS), when=("road", "rough"))
    road_seed = kit.integer(1, "Picks another road of the same class.",
        limits=(0, 2**31 - 1), slider=(0, 100), when=("road", "rough"))
    profile_file = road_params.profile_file("A table of distance and height, or of distance, left and right.",
        live=False, when=("road", "profile"))
    road_start = kit.number(6, "The x of the kerb, or of the profile's first row.",
        unit="m", limits=(-1e5, 1e5), slider=(3, 50), when=_EDGED)
    tyre_radius = kit.number(TYRE_RADIUS, "Each point rolls over an edge as a wheel of this radius.",
        unit="m", limits=(0.02, 2), slider=(0.1, 1), when=_EDGED)
    terrain_file = road_params.height_map_file("A grey picture. Its top is +y, and its centre the start.",
        live=False, when=_TERRAIN)
    terrain_size = kit.number(200, "The height map's width, along x.",
        unit="m", limits=(1, 1e6), slider=(20, 2000), log=True, live=False, when=_TERRAIN)
    terrain_height = kit.number(10, "How far its white stands above its black.",
        unit="m", limits=(0, 1e4), slider=(0, 100), live=False, when=_TERRAIN)


class _Friction(kit.Group):
    friction_scale = _scale("friction", (0, 3), log=False)
    tyre_grip = kit.number(0.9, "Friction across a wheel, and along it when braked.",
        limits=FRICTION_LIMITS, slider=(0, 2), when=_CAR)
    rolling_resistance = kit.number(0.02, "Friction along a free wheel.",
        limits=FRICTION_LIMITS, slider=(0, 0.2), when=_CAR)
    body_friction = kit.number(0.2, "Friction of the body points.",
        limits=FRICTION_LIMITS, slider=(0, 2), when=_BUILT_IN)


class _Driving(kit.Group):
    cruise_speed = kit.number(0, "The speed that the cruise control holds; 0 for none. It gives way while "
        "the throttle or a brake is on.", unit="m/s", limits=(0, 1000), slider=(0, 40))
    throttle = kit.number(0, "Drives the rear wheels; below 0 in reverse.", limits=(-1, 1), slider=(-1, 1))
    steer = kit.number(0, "Turns the front wheels to the right.", limits=(-1, 1), slider=(-1, 1))
    brake = kit.number(0, "Raises the wheels' friction along toward their friction across.",
        limits=(0, 1), slider=(0, 1))
    brake_left = kit.number(0, "The same on the left alone.", limits=(0, 1), slider=(0, 1))
    brake_right = kit.number(0, "The same on the right alone.", limits=(0, 1), slider=(0, 1))
    lift = kit.number(0, "The share of the weight that wings or engines hold at the start.",
        limits=(0, 1), slider=(0, 1))
    lift_time = kit.number(1, "How long that lasts. It then fades to nothing in as long again.",
        unit="s", limits=(0.01, 1e6), slider=(0.1, 30), log=True)
    max_steer = kit.number(30, "Steering angle at full lock.", unit=kit.DEGREES, limits=(0, 80),
        slider=(5, 45))
    max_acceleration = kit.number(4, "Drive force over mass, at full throttle from a standstill.",
        unit="m/s²", limits=(0, 1000), slider=(0, 10))
    top_speed = kit.number(30, "Speed at which the drive force has faded to nothing.",
        unit="m/s", limits=(0.1, 1e4), slider=(5, 60))


class _Start(kit.Group, live=False):
    start = kit.choice(Start.DROP, "From the height and motion below; or at rest on the springs, and "
        "rolling at `cruise_speed`.")
    height = kit.number(0.9, "Starting height of the CG above the ground.",
        unit="m", limits=(-1e4, 1e5), slider=(0, 3), when=_DROP)
    pitch = kit.number(0, "Starting nose-up angle against the ground.",
        unit=kit.DEGREES, limits=(-360, 360), slider=(-45, 45), when=_DROP)
    roll = kit.number(0, "Starting right-side-down angle against the ground.",
        unit=kit.DEGREES, limits=(-360, 360), slider=(-180, 180), when=_DROP)
    yaw = kit.number(0, "Starting turn of the nose to the right of +x.",
        unit=kit.DEGREES, limits=(-360, 360), slider=(-180, 180))
    fine_steps = kit.flag(False, "Takes shorter steps, and notes the peaks between ticks for a landing test.",
        hidden=True)
    velocity = common.start_velocity(fastest=20, when=_DROP)
    spin = common.start_spin(when=_DROP)
# fmt: on


class Settings(_Springs, _Body, _Ground, _Road, _Friction, _Driving, _Start, common.Pulling):
    pass


PARAMS = kit.Params(Settings)
