"""Friction, driving and the particulars of Orbiter's law."""

import numpy as np
import pytest
from physics_support import energy_gain, event_names, ran, xyz
from pytest import approx

STANDING = {"height": 0.322}
ORBITER = {"contact_law": "orbiter"}


def moved(sim, since=0):
    places = xyz(sim)[round(since * 100) :]
    return np.linalg.norm(places - places[0], axis=1).max()


def sled(mu, sag):
    """A low body on four like points, whose first three make x its rolling direction."""
    corners = [(1, 0, -0.2), (0, 1, -0.2), (0, -1, -0.2), (-1, 0, -0.2)]
    spring = {"stiffness": 100 * 9.81 / (4 * sag), "damping": 300, "mu": mu, "mu_lng": mu}
    points = [{"position": corner, **spring} for corner in corners]
    return {"vehicle": "custom", "points": points, "mass": 100, "height": 0.2 - sag}


def test_a_braked_car_stays_put_on_a_slope():
    sim = ran("touchdown", 60, slope=5, brake=1, **STANDING)
    assert moved(sim) < 0.01
    assert moved(sim, since=5) < 1e-6


def test_a_braked_car_creeps_under_orbiters_law():
    sim = ran("touchdown", 60, slope=5, brake=1, **STANDING, **ORBITER)
    assert moved(sim, since=30) > 1
    assert "landed" not in event_names(sim)


def test_orbiters_creep_has_its_derived_speed():
    sim = ran("touchdown", 20, slope=5, **sled(0.5, sag=0.05), **ORBITER)
    assert sim.channels["speed"] == approx(10 * (np.tan(np.radians(5)) / 0.5) ** 2, rel=0.005)


def test_orbiters_friction_stops_growing_at_a_depth_of_10_cm():
    sim = ran("touchdown", 1, velocity=(30, 0, 0), **sled(0.2, sag=0.2), **ORBITER)
    assert 30 - sim.channels["vx"] == approx(0.2 * 9.81 / 2, rel=0.005)


def test_orbiters_depth_is_capped_at_a_metre():
    now = ran("touchdown", 0, height=-3, **ORBITER)
    assert now.channels["load_1"] == approx(now.params["front_stiffness"])


def test_orbiters_friction_never_reverses_the_velocity():
    flat = {"cg_offset": (0, 0, -0.2), "height": -0.2}  # or it rocks, and its feet push the CG to and fro
    sim = ran("touchdown", 2, velocity=(0.01, 0, 0), **sled(50, sag=0.2) | flat, **ORBITER)
    assert sim.history["vx"].min() > -1e-12
    assert sim.channels["vx"] < 1e-4


def test_orbiter_skews_the_cars_rolling_direction_by_29_degrees():
    now = ran("touchdown", 0, **ORBITER)
    axle = now.cursor.model.gear.points["axle"][0]
    assert abs(np.degrees(np.arctan2(axle[0], axle[1]))) == approx(29, abs=0.2)


def test_orbiter_freezes_a_body_at_rest_until_the_next_edit():
    sim = ran("touchdown", 6, **STANDING, **ORBITER)
    assert [(event.name, event.time) for event in sim.events] == [("landed", 5)]
    assert moved(sim, since=5) == sim.channels["speed"] == 0
    sim.set(mass=1500)
    sim.advance(10)
    assert event_names(sim) == ["landed", "landed"]
    assert sim.channels["depth_1"] == approx(0.1 * 1500 / 1010, rel=1e-3)


@pytest.mark.parametrize("law", ["physical", "orbiter"])
def test_friction_stops_a_spin_on_the_spot(law):
    sim = ran("touchdown", 4, spin=(0, 0, 90), contact_law=law, **STANDING)
    assert sim.channels["omega_z"] == approx(0, abs=0.01)


@pytest.mark.parametrize(("slope", "slides"), [(26, False), (27.2, True)])
def test_a_body_slides_past_its_angle_of_friction(slope, slides):
    sim = ran("touchdown", 10, slope=slope, **sled(0.5, sag=0.01))
    angle = np.radians(slope)
    expected = 9.81 * (np.sin(angle) - 0.5 * np.cos(angle)) if slides else 0
    assert sim.history["speed"][1000] - sim.history["speed"][900] == approx(expected, abs=1e-4)


@pytest.mark.parametrize("direction", [(1, 0, 0), (0.6, 0.8, 0)])
def test_a_slide_is_straight_and_as_long_as_coulomb_says(direction):
    sim = ran("touchdown", 4, velocity=10 * np.array(direction), **sled(0.5, sag=0.01))
    assert xyz(sim)[-1, :2] == approx(10**2 / (2 * 0.5 * 9.81) * np.array(direction[:2]), abs=0.06)


def test_a_free_car_slows_by_its_rolling_resistance():
    sim = ran("touchdown", 5, velocity=(10, 0, 0), **STANDING)
    assert sim.channels["vx"] == approx(10 - 0.02 * 9.81 * 5, abs=0.005)


@pytest.mark.parametrize("throttle", [1, -1])
def test_the_throttle_reaches_the_speed_at_which_drive_meets_resistance(throttle):
    sim = ran("touchdown", 90, throttle=throttle, **STANDING)
    assert sim.channels["vx"] == approx(throttle * 30 * (1 - 0.02 * 9.81 / 4), rel=1e-3)


@pytest.mark.parametrize("steer", [1, -0.4])
def test_a_slow_car_turns_on_its_ackermann_circle(steer):
    now = ran("touchdown", 20, steer=steer, throttle=0.3, top_speed=2, **STANDING).channels
    radius = np.hypot(2.476 / np.tan(np.radians(30 * steer)), 1.084)
    assert now["speed"] / np.radians(-now["omega_z"]) == approx(np.sign(steer) * radius, rel=0.01)


def test_steering_at_a_standstill_moves_nothing():
    assert moved(ran("touchdown", 5, steer=1, **STANDING)) < 1e-9


def test_tyres_bear_no_more_than_their_grip():
    sim = ran("touchdown", 6, velocity=(25, 0, 0), steer=1, throttle=1, **STANDING)
    share = np.linalg.norm(xyz(sim, "friction_"), axis=1) / sim.history["total_load"]
    assert 0.7 < share.max() <= 0.9 + 1e-9


def test_full_brakes_slow_the_car_at_the_tyres_grip():
    speeds = ran("touchdown", 3, velocity=(30, 0, 0), brake=1, **STANDING).history["vx"]
    assert speeds[200] - speeds[300] == approx(0.9 * 9.81, rel=0.002)


def test_a_car_that_rolls_over_rests_on_its_body_points():
    now = ran("touchdown", 20, velocity=(25, 0, 0), steer=1, tyre_grip=2, **STANDING).channels
    assert abs(now["roll"]) > 60
    assert now["speed"] < 1e-6
    assert sum(now[f"load_{number}"] for number in range(5, 13)) > 0.25 * 1010 * 9.81


def test_wheels_that_jam_against_each_other_feed_in_no_energy():
    sim = ran("touchdown", 10, friction_scale=1e4, slope=-5, damping_scale=0.2)
    assert energy_gain(sim) < 1e-6 * sim.history["energy"][0]


@pytest.mark.parametrize("friction", [3, 30, 1e4, 1e9])
def test_no_friction_feeds_a_tumbling_car_energy(friction):
    for seed in range(12):
        draw = np.random.default_rng(seed).uniform
        start = {"pitch": draw(-20, 20), "roll": draw(-20, 20), "velocity": draw(-4, 4, 3), "height": 1.5}
        ground = {"slope": draw(-20, 20), "bump_height": 0.2 * (seed % 4 == 3), "brake": seed % 2}
        springs = {"damping_scale": 10 ** draw(-2, 0), "stiffness_scale": 10 ** draw(-0.5, 1)}
        sim = ran("touchdown", 6, friction_scale=friction, **start, **ground, **springs)
        assert energy_gain(sim) < 1010 * 9.81 * 0.001, seed  # what would lift it a millimetre


def test_strong_friction_holds_on_a_slope_past_45_degrees():
    assert moved(ran("touchdown", 20, slope=60, **sled(10, sag=0.01)), since=10) < 1e-6
