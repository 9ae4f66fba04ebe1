"""Parameters and channels that several scenes share."""

from typing import Any

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.pull import Pull
from kinelab.physics.core.vectors import Vec, as_vec, sub
from kinelab.physics.spec.channels import Channel, matrix_channel, vector_channel
from kinelab.physics.spec.declare import flag, number, vector
from kinelab.physics.spec.params import Group
from kinelab.physics.spec.units import DEGREES_PER_SECOND

STANDARD_GRAVITY = 9.80665  # m/s² in one g
FAR = (-1e7, 1e7)  # m: the limits of any place in the world


def mass(default: float, slider: tuple[float, float]) -> float:
    help = "A live change keeps the velocity; inertia follows the mass."
    return number(default, help, unit="kg", limits=(1e-3, 1e10), slider=slider, log=True, main=True)


def gravity() -> float:
    return number(9.81, "Earth 9.81, Mars 3.71, Moon 1.62.", unit="m/s²", limits=(0, 1000), slider=(0, 25))


def cg_offset(reach: float, **options: Any) -> Array:
    help = "Moves the centre of gravity within the body, in its own axes."
    return vector((0, 0, 0), help, unit="m", limits=(-1e4, 1e4), slider=(-reach, reach), **options)


def start_velocity(fastest: float, **options: Any) -> Array:
    help = "Starting velocity, in world axes."
    return vector((0, 0, 0), help, unit="m/s", limits=(-1e4, 1e4), slider=(-fastest, fastest), **options)


def start_spin(**options: Any) -> Array:
    help = "Starting rate of turn about the world axes."
    return vector((0, 0, 0), help, unit=DEGREES_PER_SECOND, limits=(-1e5, 1e5), slider=(-360, 360), **options)


class Pulling(Group, title="Pull", momentary=True, hidden=True):
    """A scene with these lets the mouse pull its body."""

    pull = flag(False, "Whether a spring pulls the body, as the mouse does.")
    pull_point = vector(
        (0, 0, 0),
        "Where the spring holds the body, in the body's axes.",
        unit="m",
        limits=FAR,
        slider=(-5, 5),
    )
    pull_target = vector(
        (0, 0, 0), "Where the spring's other end is, in the world.", unit="m", limits=FAR, slider=(-20, 20)
    )


def pull_of(settings: Pulling, cg: Vec) -> Pull:
    return Pull(bool(settings.pull), sub(as_vec(settings.pull_point), cg), as_vec(settings.pull_target))


POSITION = vector_channel("m", "Position of the CG", prefix="")
VELOCITY = vector_channel("m/s", "Velocity", prefix="v")
ROTATION = matrix_channel("Rotation from the vehicle's axes to the world's", prefix="r_")
MOMENTUM = vector_channel("kg·m/s", "Linear momentum")
ANGULAR_MOMENTUM = vector_channel("kg·m²/s", "Angular momentum about the CG")
OMEGA = vector_channel("°/s", "Angular velocity")
PULL_FORCE = vector_channel("N", "Force of the pulling spring")
TARGET = vector_channel("m", "Position of the target")
TARGET_VELOCITY = vector_channel("m/s", "Velocity of the target", prefix="target_v")


def point_channels(count: int) -> tuple[Channel, ...]:
    numbers = range(1, count + 1)
    return (
        *(Channel(f"depth_{n}", "m", f"Depth of point {n}; 0 off the ground") for n in numbers),
        *(Channel(f"load_{n}", "N", f"Force of the ground on point {n}, along its normal") for n in numbers),
    )
