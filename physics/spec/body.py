"""Parameters and channels that several scenes share."""

from typing import Any

from kinelab.physics.spec.channels import matrix, vector
from kinelab.physics.spec.params import Flag, Number, Param, Vector, group

STANDARD_GRAVITY = 9.80665  # m/s² in one g
FAR = (-1e7, 1e7)  # m: the limits of any place in the world


def mass(default: float, slider: tuple[float, float]) -> Param:
    help = "A live change keeps the velocity; inertia follows the mass."
    return Number("mass", default, help, unit="kg", limits=(1e-3, 1e10), slider=slider, log=True, main=True)


def gravity() -> Param:
    help = "Earth 9.81, Mars 3.71, Moon 1.62."
    return Number("gravity", 9.81, help, unit="m/s²", limits=(0, 1000), slider=(0, 25))


def cg_offset(reach: float, **options: Any) -> Param:
    help = "Moves the centre of gravity within the body, in its own axes."
    return Vector(
        "cg_offset", (0, 0, 0), help, unit="m", limits=(-1e4, 1e4), slider=(-reach, reach), **options
    )


def start_motion(fastest: float) -> list[Param]:
    return [
        Vector("velocity", (0, 0, 0), "Starting velocity, in world axes.",
               unit="m/s", limits=(-1e4, 1e4), slider=(-fastest, fastest)),
        Vector("spin", (0, 0, 0), "Starting rate of turn about the world axes.",
               unit="°/s", limits=(-1e5, 1e5), slider=(-360, 360)),
    ]  # fmt: skip


PULL = group(
    "Pull",
    Flag("pull", False, "Whether a spring pulls the body, as the mouse does."),
    Vector("pull_point", (0, 0, 0), "Where the spring holds the body, in the body's axes.",
           unit="m", limits=FAR, slider=(-5, 5)),
    Vector("pull_target", (0, 0, 0), "Where the spring's other end is, in the world.",
           unit="m", limits=FAR, slider=(-20, 20)),
    momentary=True,
    hidden=True,
)  # fmt: skip

POSITION = vector("position", "m", "Position of the CG", prefix="")
VELOCITY = vector("velocity", "m/s", "Velocity", prefix="v")
ROTATION = matrix("rotation", "r", "Rotation from the vehicle's axes to the world's")
MOMENTUM = vector("momentum", "kg·m/s", "Linear momentum")
ANGULAR_MOMENTUM = vector("angular_momentum", "kg·m²/s", "Angular momentum about the CG")
OMEGA = vector("omega", "°/s", "Angular velocity")
PULL_FORCE = vector("pull_force", "N", "Force of the pulling spring")
TARGET = vector("target", "m", "Position of the target")
TARGET_VELOCITY = vector("target_velocity", "m/s", "Velocity of the target", prefix="target_v")
