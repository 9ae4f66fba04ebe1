"""The missile's parameters, and its target's."""

from enum import IntEnum

from kinelab.physics import kit
from kinelab.physics.kit import (
    common,
)


class Guidance(IntEnum):
    OFF = 0
    PURSUIT = 1
    LEAD = 2
    PROPORTIONAL = 3


class Course(IntEnum):
    STRAIGHT = 0
    CIRCLE = 1
    WEAVE = 2
    WAYPOINTS = 3
    TRACK = 4
    KEYS = 5


class FreeFall(IntEnum):
    BALLISTIC = 0
    CONSTANT_SPEED = 1


_GUIDED = ("guidance", "pursuit", "lead", "proportional")


# fmt: off
class _Controls(kit.Group, main=True):
    thrust = kit.number(1, "Share of the top speed; at 0 the engine is off and the missile falls.",
        limits=(0, 1), slider=(0, 1))
    max_speed = kit.number(300, "Speed at full thrust. The burn time is fixed at launch.",
        unit="m/s", limits=(1e-3, 1e5), slider=(50, 1000))
    guidance = kit.choice(Guidance.LEAD, "Turn toward the target (pursuit), toward where it will be (lead), "
        "or so as to stop the line of sight from turning (proportional).")
    navigation_gain = kit.number(4, "Steering is this × closing speed × the line of sight's rate of turn.",
        limits=(0, 100), slider=(1, 8), when=("guidance", "proportional"))
    max_steering = kit.number(120, "Limit on the steering acceleration.",
        unit="m/s²", limits=(0, 1e6), slider=(0, 400))
    steer_right = kit.number(0, "Steering to the right. Any steering by hand overrides the guidance.",
        unit="m/s²", limits=(-1e6, 1e6), slider=(-120, 120))
    steer_up = kit.number(0, "Steering upward. Any steering by hand overrides the guidance.",
        unit="m/s²", limits=(-1e6, 1e6), slider=(-120, 120))
    self_destruct = kit.flag(False, "Ends the flight at the next update.", momentary=True)


class _Guidance(kit.Group):
    guidance_gain = kit.number(6, "Rate of turn that the guidance asks for, per angle off its aim.",
        unit="1/s", limits=(0, 1e4), slider=(0, 30), when=_GUIDED)
    steering_lag = kit.number(0, "Time in which the steering goes 63% of the way to what is asked of it.",
        unit="s", limits=(0, 1e3), slider=(0, 2))
    field_of_view = kit.number(360, "Whole width of the cone about the nose in which it sees the target.",
        unit=kit.DEGREES, limits=(0, 360), slider=(10, 360), when=_GUIDED)
    fly_out = kit.flag(False, "Fly straight out and come back, where it would orbit the target.",
        when=_GUIDED)


class _Updates(kit.Group, title="Model"):
    update_rate = kit.number(100, "Updates of the model a second, whatever the display's frame rate.",
        unit="Hz", limits=(5, 1000), slider=(5, 1000), log=True)
    free_fall = kit.choice(FreeFall.BALLISTIC,
        "After burnout: fall freely, or keep the speed as the source does.")
    hit_radius = kit.number(5, "A closest approach within this distance is a hit.",
        unit="m", limits=(0, 1e5), slider=(0.5, 50), log=True)


class _Launch(kit.Group, live=False):
    range = kit.number(3000, "The burn lasts range / max_speed.",
        unit="m", limits=(0, 1e9), slider=(300, 10000))
    burn_time = kit.number(0, "Length of the burn; 0 takes it from the range.",
        unit="s", limits=(0, 1e6), slider=(0, 60))
    height = kit.number(10, "Height of the launch.", unit="m", limits=(0, 1e7), slider=(0, 2000))
    launch_heading = kit.number(0, "Clockwise from north.",
        unit=kit.DEGREES, limits=(-360, 360), slider=(-180, 180))
    launch_pitch = kit.number(30, "Above the horizon.", unit=kit.DEGREES, limits=(-90, 90), slider=(-10, 90))


class _Target(kit.Group, live=False):
    target_path = kit.choice(Course.STRAIGHT, "The drone's course.")
    target_position = kit.vector((200, 1200, 350), "Where the drone starts.",
        unit="m", limits=common.FAR, slider=(-4000, 4000))
    target_velocity = kit.vector((110, -20, 0), "Its starting velocity.",
        unit="m/s", limits=(-1e5, 1e5), slider=(-300, 300),
        when=("target_path", "straight", "circle", "weave", "keys"))
    target_turn_rate = kit.number(12, "Its rate of turn to the right, at the peak of a weave.",
        unit=kit.DEGREES_PER_SECOND, limits=(-360, 360), slider=(-45, 45),
        when=("target_path", "circle", "weave"))
    weave_period = kit.number(6, "Time of one weave, there and back.",
        unit="s", limits=(0.1, 1e4), slider=(2, 20), when=("target_path", "weave"))


class _Route(kit.Group, title="Target"):
    target_speed = kit.number(120, "Its speed through waypoints, or along a track with no times.",
        unit="m/s", limits=(0, 1e5), slider=(0, 300), when=("target_path", "waypoints", "track"))
    waypoints = kit.courses.waypoints(
        ((900, 1500, 450), (1300, 2300, 650), (300, 2700, 550), (-500, 1800, 350)))
    track_place = kit.courses.track_place("as_written")
# fmt: on


class Settings(_Controls, _Guidance, _Updates, _Launch, _Target, _Route, kit.courses.OwnCourse):
    pass


PARAMS = kit.Params(Settings)
