import math

import numpy as np
import pytest
from physics_support import columns, ran, readout, xyz
from pytest import approx

from kinelab.physics import InputError, Simulation
from kinelab.physics.core.steering import bearing

SPRING = {"mass": 1, "stiffness": 1, "damping": 1.5, "follow_distance": 100, "target_speed": 120}


def reasons(sim):
    return [(event.name, event.reason) for event in sim.events]


@pytest.mark.parametrize(("damping_on", "distance"), [("own_speed", 280), ("closing_speed", 100)])
def test_settling_distance(damping_on, distance):
    sim = ran("dogfight", 40, target_path="straight", damping_on=damping_on, **SPRING)
    assert sim.channels["distance"] == approx(distance, abs=1e-6)
    assert readout(sim, "Settles at") == approx(distance)


def test_a_circling_target_is_held_at_its_turn_rate_over_the_gain():
    sim = ran("dogfight", 60, target_path="circle", target_turn_rate=14.324, turn_gain=2, near_threshold=5)
    assert sim.history["angle"][-500:] == approx(7.16, abs=0.005)
    assert sim.history["z"] == approx(900)


def test_the_distance_is_a_damped_oscillator():
    sim = ran("dogfight", 10, target_path="straight", start_distance=300, **SPRING)
    time, decay, omega = sim.history["time"], 0.75, math.sqrt(1 - 0.75**2)
    exact = 280 + 20 * np.exp(-decay * time) * (np.cos(omega * time) + decay / omega * np.sin(omega * time))
    assert sim.history["distance"] == approx(exact, abs=0.03)
    assert readout(sim, "Damping ratio") == approx(0.75)


@pytest.mark.parametrize(
    ("direction", "angles"),
    [
        ((1, 0, 0), (0, 0, 0)),
        ((0, 0, 0), (0, 0, 0)),
        ((math.sqrt(3), -1, 0), (30, 30, 0)),
        ((1, 0, -1), (45, 0, -45)),
        ((0, 1, 1e-17), (90, -90, 0)),
        ((-1, 0, 0), (180, 180, 0)),
        ((-1, 1, 1e-17), (135, -135, 0)),
        ((-1, 1e-17, 1), (135, 0, 135)),
    ],
)
def test_bearing_keeps_its_axes_apart(direction, angles):
    assert np.degrees(bearing(direction)) == approx(angles)


def test_it_turns_round_for_a_target_that_it_has_overtaken():
    sim = ran("dogfight", 8, target_speed=0, start_distance=0, far_threshold=180, min_speed=100, stiffness=0)
    assert sim.history["angle"].max() > 179
    assert sim.history["angle"][100:].min() < 90


def test_speed_and_turn_rates_keep_their_limits():
    sim = ran("dogfight", 30, stiffness=10, damping=0, max_turn_rate=9, far_threshold=180, start_distance=200)
    assert (sim.history["speed"].min(), sim.history["speed"].max()) == (40, 300)
    assert np.abs(columns(sim, "yaw_rate", "pitch_rate")).max() == approx(9)


def test_the_plane_moves_along_its_nose():
    sim = ran("dogfight", 20, target_path="evasive", stick_roll=0.3)
    moves = np.diff(xyz(sim), axis=0)
    ahead = (moves * columns(sim, "r_xx", "r_yx", "r_zx")[:-1]).sum(axis=1)
    assert ahead / np.linalg.norm(moves, axis=1) == approx(1, abs=1e-4)


def test_the_stick_turns_only_within_the_near_threshold():
    sim = ran("dogfight", 5, target_path="straight", stick_yaw=0.2)
    angle, yaw_angle, rate = columns(sim, "angle", "yaw_angle", "yaw_rate").T
    assert (angle > 5).any()
    assert rate == approx(np.where(angle > 5, 2 * yaw_angle, 0.2 * 45))


def test_the_stick_still_rolls_while_the_autopilot_steers():
    sim = ran("dogfight", 20, target_path="circle")
    sim.set(stick_roll=0.5)
    sim.advance(0.1)
    assert sim.channels["mode"] == 2
    assert math.degrees(math.asin(sim.channels["r_zy"])) == approx(6, abs=0.01)


def test_too_far_disengages_and_gives_the_pilot_the_throttle():
    sim = ran("dogfight", 2, target_path="straight", start_distance=2500, throttle=0.5)
    assert reasons(sim) == [("disengage", "max_distance")]
    assert sim.channels["speed"] - sim.history["speed"][100] == approx(20)
    assert sim.channels["mode"] == sim.channels["spring_force"] == 0


def test_the_pilot_engages_again_and_lets_go():
    sim = ran("dogfight", 3, target_path="circle", far_threshold=3)
    sim.set(far_threshold=90, engage=True)
    sim.advance(3)
    sim.set(engage=False)
    sim.advance(1)
    assert reasons(sim) == [("disengage", "far_threshold"), ("engage", ""), ("disengage", "pilot")]


def test_a_seed_picks_one_evasive_course():
    first, again, other = (
        xyz(ran("dogfight", 10, target_path="evasive", seed=n), "target_") for n in (4, 4, 5)
    )
    assert np.array_equal(first, again)
    assert np.linalg.norm(first[-1] - other[-1]) > 10


def test_the_figure_of_eight_closes():
    path = xyz(ran("dogfight", 40, target_turn_rate=18), "target_")
    assert path[-1] == approx(path[0], abs=2)
    assert path[:, 0].max() == approx(-path[:, 0].min(), abs=2)


def test_crossed_speed_limits_are_refused():
    with pytest.raises(InputError, match="min_speed = 400 is above max_speed"):
        Simulation("dogfight", min_speed=400)
