"""The touchdown scene's parameters. The defaults are the source's VW Thing, tuned by its rule."""

import math

from kinelab.physics.spec import body as common
from kinelab.physics.spec.mesh_param import MeshParam
from kinelab.physics.spec.params import Choice, Number, Param, Params, Vector, group
from kinelab.physics.spec.points import DAMPING_LIMITS, FRICTION_LIMITS, STIFFNESS_LIMITS, PointTable

FRONT_AXLE, REAR_AXLE, HALF_TRACK, TYRE_BOTTOM = 1.392, -1.084, 0.689, -0.322  # m from the CG
_MASS, _TRAVEL = 1010.0, 0.1
_WEIGHT = _MASS * 9.81
_FRONT_SHARE = -REAR_AXLE / (FRONT_AXLE - REAR_AXLE)
_CAR, _BUILT_IN = ("vehicle", "car"), ("vehicle", "car", "cube")
_CUSTOM = ("vehicle", "custom")


def _spring(name: str, stiffness: float, share_of_critical: float, when: tuple[str, ...]) -> list[Param]:
    """These defaults are fixed: a change of mass, gravity or CG never retunes a spring."""
    main = name != "body"
    return [
        Number(f"{name}_stiffness", stiffness, f"Stiffness of each {name} point.", unit="N/m",
               limits=STIFFNESS_LIMITS, slider=(1e3, 3e5), log=True, main=main, when=when),
        Number(f"{name}_damping", share_of_critical * math.sqrt(4 * stiffness * _MASS),
               f"Damping of each {name} point.", unit="N·s/m",
               limits=DAMPING_LIMITS, slider=(0, 1e4 if main else 5e4), main=main, when=when),
    ]  # fmt: skip


def _scale(name: str, slider: tuple[float, float], *, log: bool) -> Param:
    help = f"Multiplies the {name} of every point."
    return Number(f"{name}_scale", 1, help, limits=(0, 1e9), slider=slider, log=log, main=log)


PARAMS = Params(
    group(
        "Springs",
        _scale("stiffness", (0.1, 100), log=True),
        _scale("damping", (0.01, 100), log=True),
        *_spring("front", _WEIGHT * _FRONT_SHARE / 2 / _TRAVEL, 0.25, _CAR),
        *_spring("rear", _WEIGHT * (1 - _FRONT_SHARE) / 2 / _TRAVEL, 0.25, _CAR),
        *_spring("body", _WEIGHT / _TRAVEL, 1.0, _BUILT_IN),
        Number("lowering", _TRAVEL, "How far the supporting points stand below the tyres or the cube's base.",
               unit="m", limits=(-100, 100), slider=(0, 0.6), when=_BUILT_IN),
        Number("compression_limit", 0, "Depth at which a point meets its bump stop; 0 for none.",
               unit="m", limits=(0, 1e4), slider=(0, 0.5), when=("contact_law", "physical")),
        Number("bump_stop_scale", 20, "Stiffness that the bump stop adds, as a multiple of the point's own.",
               limits=(0, 1e6), slider=(1, 100), log=True, when=("contact_law", "physical")),
    ),
    group(
        "Body",
        common.mass(_MASS, slider=(50, 5000)),
        common.cg_offset(0.8),
        Vector("inertia", (0.4, 1.3, 1.5), "Inertia over mass, about the body's x, y and z.",
               unit="m²", limits=(1e-9, 1e9), slider=(0.05, 5), log=True),
        Choice("vehicle", "car", "The car, a 1 m cube, or the table in `points`.",
               options=("car", "cube", "custom"), live=False, hidden=True),
        PointTable("points", (), "A custom vehicle's touchdown points, in its own axes.",
                   live=False, hidden=True, when=_CUSTOM),
        Choice("up_axis", "z", "The body's axis that points up when it stands: x for a tail-sitter.",
               options=("z", "x", "y", "minus_z", "minus_x", "minus_y"),
               live=False, hidden=True, when=_CUSTOM),
        MeshParam("mesh_file", "", "What a custom vehicle looks like; only its points touch the ground.",
                  for_show=True, live=False, hidden=True, when=_CUSTOM),
        Number("mesh_scale", 1, "Metres in one of that file's units.",
               limits=(1e-9, 1e9), slider=(1e-3, 10), log=True, hidden=True, when=_CUSTOM),
        Choice("mesh_axes", "auto", "That file's forward and up: x and z (kinelab), z and y (gltf), or −y "
               "and z (blender). Auto goes by its format.",
               options=("auto", "kinelab", "gltf", "blender"), hidden=True, when=_CUSTOM),
        Number("lowered", 0, "How far tuning has already lowered the supports in `points`.",
               unit="m", limits=(-100, 100), slider=(0, 1), hidden=True, when=_CUSTOM),
    ),
    group(
        "Ground",
        Choice("contact_law", "physical", "Ground that never pulls and truly grips, or Orbiter's law.",
               options=("physical", "orbiter"), main=True),
        common.gravity(),
        Number("slope", 0, "The ground rises toward +x. A live change tilts the body with it.",
               unit="°", limits=(-89, 89), slider=(-30, 30)),
        Number("bump_height", 0, "Height of the tallest bumps.", unit="m", limits=(0, 100), slider=(0, 0.5)),
        Number("bump_spacing", 6, "Distance from one ridge to the next.",
               unit="m", limits=(0.1, 1e4), slider=(2, 20)),
    ),
    group(
        "Friction",
        _scale("friction", (0, 3), log=False),
        Number("tyre_grip", 0.9, "Friction across a wheel, and along it when braked.",
               limits=FRICTION_LIMITS, slider=(0, 2), when=_CAR),
        Number("rolling_resistance", 0.02, "Friction along a free wheel.",
               limits=FRICTION_LIMITS, slider=(0, 0.2), when=_CAR),
        Number("body_friction", 0.2, "Friction of the body points.",
               limits=FRICTION_LIMITS, slider=(0, 2), when=_BUILT_IN),
    ),
    group(
        "Driving",
        Number("throttle", 0, "Drives the rear wheels; below 0 in reverse.", limits=(-1, 1), slider=(-1, 1)),
        Number("steer", 0, "Turns the front wheels to the right.", limits=(-1, 1), slider=(-1, 1)),
        Number("brake", 0, "Raises the wheels' friction along toward their friction across.",
               limits=(0, 1), slider=(0, 1)),
        Number("max_steer", 30, "Steering angle at full lock.", unit="°", limits=(0, 80), slider=(5, 45)),
        Number("max_acceleration", 4, "Drive force over mass, at full throttle from a standstill.",
               unit="m/s²", limits=(0, 1000), slider=(0, 10)),
        Number("top_speed", 30, "Speed at which the drive force has faded to nothing.",
               unit="m/s", limits=(0.1, 1e4), slider=(5, 60)),
    ),
    group(
        "Start",
        Number("height", 0.9, "Starting height of the CG above the ground.",
               unit="m", limits=(-1e4, 1e5), slider=(0, 3)),
        Number("pitch", 0, "Starting nose-up angle against the ground.",
               unit="°", limits=(-360, 360), slider=(-45, 45)),
        Number("roll", 0, "Starting right-side-down angle against the ground.",
               unit="°", limits=(-360, 360), slider=(-180, 180)),
        *common.start_motion(fastest=20),
        live=False,
    ),
    common.PULL,
)  # fmt: skip
