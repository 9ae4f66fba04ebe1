import numpy as np
import pytest
from physics_support import event_names, ran, readout, xyz
from pytest import approx

from kinelab.physics import Simulation

LEVEL = {
    "guidance": "off",
    "launch_pitch": 0,
    "height": 500,
    "burn_time": 1000,
    "target_position": (0, 0, 9e3),
}
PARKED = {"target_velocity": (0, 0, 0), "guidance": "off"}


def test_burnout_apex_and_ground():
    sim = ran("missile", 60, guidance="off", max_speed=300, range=3000, launch_pitch=30, height=10)
    burnout, ground = sim.events
    assert (burnout.name, ground.name) == ("burnout", "ground")
    measured = (burnout.time, sim.history["z"].max(), ground.time, sim.channels["y"])
    assert measured == approx((10, 2658, 48.6, 12626), rel=0.005)
    assert sim.channels["z"] == sim.channels["speed"] == sim.channels["flying"] == 0


@pytest.mark.parametrize("rate", [5, 7, 30, 100, 333, 1000])
@pytest.mark.parametrize("free_fall", ["ballistic", "constant_speed"])
def test_it_follows_the_sources_update_at_any_rate(rate, free_fall):
    position, velocity = np.array([0.0, 0, 500]), np.array([0.0, 240, 0])
    for update in range(3 * rate):
        burning = update < 2 * rate
        right = np.array([velocity[1], -velocity[0], 0]) / 240
        velocity = velocity + (60 * right if burning else np.array([0, 0, -9.8])) / rate
        if burning or free_fall == "constant_speed":
            velocity *= 240 / np.linalg.norm(velocity)
        position = position + velocity / rate
    params = LEVEL | {"burn_time": 2, "thrust": 0.8, "steer_right": 60}
    sim = ran("missile", 3, update_rate=rate, free_fall=free_fall, **params)
    assert xyz(sim)[-1] == approx(position, abs=1e-6)
    assert sim.channels["heading"] == approx(np.degrees(np.arctan2(velocity[0], velocity[1])))
    assert sim.channels["pitch"] == approx(np.degrees(np.arcsin(velocity[2] / np.linalg.norm(velocity))))


def test_level_steering_flies_a_circle_of_2000_m():
    sim = ran("missile", 42, steer_right=45, **LEVEL)
    assert np.linalg.norm(xyz(sim) - (2000, 0, 500), axis=1) == approx(2000, rel=0.001)
    assert readout(sim, "Turn radius") == approx(2000, rel=0.001)


def test_steering_up_flies_a_whole_loop():
    sim = ran("missile", 21, steer_up=90, **LEVEL)
    assert np.linalg.norm(xyz(sim) - (0, 0, 1500), axis=1) == approx(1000, rel=0.002)


def test_steering_is_limited_as_a_vector():
    now = ran("missile", 1, steer_right=300, steer_up=400, max_steering=50, **LEVEL).channels
    assert (now["steering_right"], now["steering_up"]) == approx((30, 40), rel=1e-3)


@pytest.mark.parametrize("rate", [5, 10])
def test_nothing_tunnels(rate):
    for distance in [*np.random.default_rng(2).uniform(10, 1900, 30), 100, 1000]:
        params = LEVEL | PARKED | {"target_position": (3, distance, 500)}
        sim = ran("missile", 2.5, max_speed=1000, update_rate=rate, hit_radius=5, **params)
        assert event_names(sim) == ["hit"]
        assert (sim.events[0].time, sim.channels["miss_distance"]) == approx((distance / 1000, 3))


def test_a_crossing_target_is_met_between_updates():
    params = LEVEL | {"target_position": (-450, 450, 500), "target_velocity": (1000, 0, 0)}
    assert event_names(ran("missile", 1, max_speed=1000, update_rate=10, **params)) == ["hit"]


@pytest.mark.parametrize(("height", "outcome"), [(10, "hit"), (-20, "ground")])
def test_the_last_update_is_searched_as_far_as_the_ground(height, outcome):
    dive = {"launch_pitch": -90, "height": 150, "max_speed": 1000, "update_rate": 10}
    assert event_names(ran("missile", 1, target_position=(0, 0, height), **dive, **PARKED)) == [outcome]


def test_a_miss_reports_its_distance_and_place():
    sim = ran("missile", 3, update_rate=5, **LEVEL | PARKED | {"target_position": (12, 410, 500)})
    assert not sim.events
    assert sim.channels["miss_distance"] == approx(12)
    assert xyz(sim, "closest_")[-1] == approx((0, 410, 500))


@pytest.mark.parametrize("rate", [5, 10, 100])
@pytest.mark.parametrize("path", ["straight", "circle", "weave"])
def test_lead_guidance_hits(path, rate):
    assert event_names(ran("missile", 10, target_path=path, update_rate=rate)) == ["hit"]


def test_pursuit_turns_round_for_a_target_dead_astern():
    params = LEVEL | PARKED | {"guidance": "pursuit", "target_position": (0, -3000, 500)}
    assert event_names(ran("missile", 30, **params)) == ["hit"]


def test_with_no_thrust_it_falls_and_the_burn_clock_runs_on():
    sim = ran("missile", 1, **LEVEL | {"burn_time": 4})
    sim.set(thrust=0, steer_right=100)
    sim.advance(2)
    assert xyz(sim, "v")[-1] == approx((0, 300, -19.6))
    assert (sim.channels["powered"], sim.channels["burn_time_left"]) == approx((0, 1))


def test_the_burn_time_is_fixed_at_launch():
    sim = ran("missile", 1, guidance="off")
    sim.set(max_speed=600)
    sim.advance(10)
    assert [(event.name, event.time) for event in sim.events] == [("burnout", 10)]


def test_no_range_means_no_powered_update():
    sim = ran("missile", 0.2, range=0, update_rate=5, guidance="off", launch_pitch=0)
    assert not sim.history["powered"].any()
    assert sim.channels["vz"] == approx(-9.8 * 0.2)


def test_a_press_of_self_destruct_between_updates_ends_the_flight_for_good():
    sim = ran("missile", 1.02, update_rate=5)
    sim.set(self_destruct=True)
    sim.advance(0.05)
    sim.set(self_destruct=False, steer_up=50)
    sim.advance(20)
    assert [(event.name, event.time) for event in sim.events] == [("self_destruct", 1.2)]
    assert not np.ptp(xyz(sim)[120:], axis=0).any()
    assert sim.channels["burn_time_left"] == approx(8.8)


def test_a_live_change_of_rate_loses_no_time():
    sim = Simulation("missile", update_rate=7, **LEVEL)
    sim.advance(1.1)
    sim.set(update_rate=50)
    sim.advance(0.9)
    assert sim.channels["y"] == approx(600)
