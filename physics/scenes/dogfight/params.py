"""The chaser's parameters, and its target's."""

from enum import IntEnum

from kinelab.physics import kit


class Damped(IntEnum):
    OWN_SPEED = 0
    CLOSING_SPEED = 1


class Course(IntEnum):
    STRAIGHT = 0
    CIRCLE = 1
    FIGURE_EIGHT = 2
    EVASIVE = 3
    WAYPOINTS = 4
    TRACK = 5
    KEYS = 6


# fmt: off
class _ThrottleSpring(kit.Group, title="Throttle spring"):
    stiffness = kit.number(1, "Force for each metre beyond the follow distance.",
        unit="N/m", limits=(0, 1e12), slider=(0.02, 10), log=True, main=True)
    damping = kit.number(1.5, "Force against each m/s of the damped speed.",
        unit="N·s/m", limits=(0, 1e12), slider=(0, 6), main=True)
    follow_distance = kit.number(100, "The spring's rest length.",
        unit="m", limits=(0, 1e7), slider=(20, 600), main=True)
    damping_on = kit.choice(Damped.OWN_SPEED,
        "Damp the plane's speed, as the source does, or the closing speed.", main=True)
    mass = kit.number(1, "Only its ratio to stiffness and damping matters.",
        unit="kg", limits=(1e-3, 1e10), slider=(0.1, 10), log=True)
    min_speed = kit.number(40, "Slowest that the chaser flies.",
        unit="m/s", limits=(0, 1e5), slider=(0, 120))
    max_speed = kit.number(300, "Fastest that the chaser flies.",
        unit="m/s", limits=(0, 1e5), slider=(120, 600))


class _Turning(kit.Group):
    turn_gain = kit.number(2, "Rate of turn for each degree off the nose.",
        unit="1/s", limits=(0, 1e5), slider=(0, 8), main=True)
    near_threshold = kit.number(5, "Within this angle of the nose, the stick alone turns the plane.",
        unit=kit.DEGREES, limits=(0, 180), slider=(0, 30), main=True)
    far_threshold = kit.number(45, "Past this angle from the nose, the mode disengages.",
        unit=kit.DEGREES, limits=(0, 180), slider=(5, 120), main=True)
    max_distance = kit.number(2000, "Past this distance, the mode disengages.",
        unit="m", limits=(0, 1e9), slider=(200, 5000))
    max_turn_rate = kit.number(45, "Limit on each axis, and the rate at full stick.",
        unit=kit.DEGREES_PER_SECOND, limits=(0, 3600), slider=(2, 120))


class _Pilot(kit.Group):
    engage = kit.flag(True, "Setting it engages the mode again, or lets go of it.",
        momentary=True, main=True)
    stick_yaw = kit.number(0, "Nose to the right.", limits=(-1, 1), slider=(-1, 1))
    stick_pitch = kit.number(0, "Nose up.", limits=(-1, 1), slider=(-1, 1))
    stick_roll = kit.number(0, "Right wing down.", limits=(-1, 1), slider=(-1, 1))
    throttle = kit.number(0, "Speeds up or slows down, while disengaged.", limits=(-1, 1), slider=(-1, 1))
    max_roll_rate = kit.number(120, "Rate of roll at full stick.",
        unit=kit.DEGREES_PER_SECOND, limits=(0, 3600), slider=(10, 360))
    max_acceleration = kit.number(40, "Acceleration at full throttle.",
        unit="m/s²", limits=(0, 1e5), slider=(0, 100))


class _Target(kit.Group):
    target_path = kit.choice(Course.FIGURE_EIGHT, "The target's course.")
    target_speed = kit.number(120, "The target's speed, at which the chaser also starts.",
        unit="m/s", limits=(0, 1e5), slider=(40, 300))
    target_turn_rate = kit.number(14.324, "Its rate of turn to the right; it scales an evasive course.",
        unit=kit.DEGREES_PER_SECOND, limits=(-360, 360), slider=(-45, 45),
        when=("target_path", "circle", "figure_eight", "evasive"))
    seed = kit.integer(1, "Picks one evasive course.",
        limits=(0, 2**32), slider=(0, 100), when=("target_path", "evasive"))
    waypoints = kit.courses.waypoints(
        ((0, 1400, 950), (700, 2000, 1050), (1400, 1300, 950), (1300, 100, 850), (600, -600, 800)))
    track_place = kit.courses.track_place("at_start")


class _Start(kit.Group, live=False):
    start_distance = kit.number(400, "How far behind the target the chaser starts.",
        unit="m", limits=(0, 1e7), slider=(20, 1500))
    height = kit.number(900, "Height at which both start, flying north.",
        unit="m", limits=(0, 1e7), slider=(200, 4000))


class _Picture(kit.Group):
    drawn_bank = kit.number(60, "Bank that the planes are drawn with in a hard turn. It changes no result, "
        "and at 0 the picture shows the model's own roll.", unit=kit.DEGREES, limits=(0, 90), slider=(0, 90))
# fmt: on


class Settings(_ThrottleSpring, _Turning, _Pilot, _Target, kit.courses.OwnCourse, _Start, _Picture):
    pass


PARAMS = kit.Params(Settings)
