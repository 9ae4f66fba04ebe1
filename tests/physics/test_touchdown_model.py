"""The car and the cube on their springs, under the physical law."""

import numpy as np
import pytest
from physics_support import columns, event_names, ran, readout, xyz
from pytest import approx

from kinelab.physics import InputError, Simulation
from kinelab.physics.core.ground import bumps
from kinelab.physics.scenes.touchdown.readouts import rest_of


def wheels(sim, channel):
    return [sim.channels[f"{channel}_{number}"] for number in (1, 2, 3, 4)]


def test_the_tuned_car_at_rest():
    sim = ran("touchdown", 10)
    assert (sim.params["front_stiffness"], sim.params["rear_stiffness"]) == approx((21689, 27852), abs=0.5)
    assert 2 * np.array(wheels(sim, "load")) == approx([4337.8, 4337.8, 5570.3, 5570.3], abs=0.05)
    assert wheels(sim, "depth") == approx([0.1] * 4, abs=1e-5)
    assert sim.channels["z"] == approx(0.322, abs=1e-5)
    assert readout(sim, "Static sag") == approx(0.1)
    assert readout(sim, "Heave") == "1.576 Hz, ratio 0.499"


def test_equal_springs():
    sim = ran("touchdown", 10, front_stiffness=24770, rear_stiffness=24770, friction_scale=0)
    assert sim.channels["pitch"] == approx(0.592, abs=0.005)
    assert wheels(sim, "depth") == approx([0.0872, 0.0872, 0.1128, 0.1128], abs=1e-4)


def test_wheels_are_numbered_from_the_front_right():
    front_right, front_left, rear_right, rear_left = wheels(
        Simulation("touchdown", height=0.3, roll=2, pitch=3), "depth"
    )
    assert front_left < front_right < rear_left < rear_right


@pytest.mark.parametrize("params", [{"mass": 505}, {"gravity": 9.81 / 2}])
def test_mass_and_gravity_never_retune_the_springs(params):
    assert wheels(ran("touchdown", 10, **params), "depth") == approx([0.05] * 4, abs=1e-5)


def test_the_sources_critical_damping_is_a_ratio_of_2_on_four_points():
    assert rest_of(Simulation("cube_sinks").params).modes["heave"].damping_ratio == approx(2)


@pytest.mark.parametrize("seed", range(6))
def test_statics_finds_the_rest_that_the_motion_reaches(seed):
    random = np.random.default_rng(seed)
    params = {"cg_offset": random.uniform(-0.3, 0.3, 3), "mass": random.uniform(500, 4500)}
    sim = ran("touchdown", 30, friction_scale=0, compression_limit=0.15 * (seed % 2), height=1, **params)
    rest = rest_of(sim.params)
    assert rest.height == approx(sim.channels["z"], abs=1e-5)
    assert rest.loads == approx([sim.channels[f"load_{number}"] for number in range(1, 13)], abs=0.5)


def test_the_swing_has_the_frequency_that_statics_gives():
    sim = ran("touchdown", 20, damping_scale=0, friction_scale=0, height=0.322, roll=0.2)
    crossings = np.flatnonzero(np.diff(np.sign(sim.history["roll"])))
    frequency = 50 / np.diff(crossings).mean()
    assert frequency == approx(rest_of(sim.params).modes["roll"].frequency, rel=0.002)


@pytest.mark.parametrize("params", [{"gravity": 0}, {"stiffness_scale": 0}, {"cg_offset": (0, 2, 1)}])
def test_a_body_with_no_upright_rest_says_so(params):
    assert readout(Simulation("touchdown", **params), "Static sag") == "no upright rest"


def test_the_ground_never_pulls():
    sim = ran("touchdown", 3, height=0.322, velocity=(0, 0, 3))
    assert columns(sim, "load_1", "load_3").min() == 0
    assert event_names(sim) == ["touchdown"]


def test_the_bump_stop_shortens_the_travel():
    free, stopped = (ran("touchdown", 3, height=1.2, compression_limit=limit) for limit in (0, 0.15))
    assert 0.15 < stopped.history["deepest"].max() < 0.75 * free.history["deepest"].max()
    assert "bottom_out" in event_names(stopped)
    assert "bottom_out" not in event_names(free)


def test_the_ground_rises_toward_plus_x():
    sim = ran("touchdown", 2, slope=10, height=0.322, friction_scale=0)
    travelled = np.linalg.norm(xyz(sim)[-1] - xyz(sim)[0])
    assert travelled == approx(0.5 * 9.81 * np.sin(np.radians(10)) * 2**2, rel=1e-4)
    assert sim.channels["x"] < 0
    assert sim.channels["pitch"] == approx(10, abs=0.01)


def test_the_bumps_normal_is_square_to_their_surface():
    for x, y in np.random.default_rng(0).uniform(-20, 20, (50, 2)):
        height, normal = bumps(x, y, 0.3, 5)
        for dx, dy in ((1e-7, 0), (0, 1e-7)):
            assert np.dot(normal, (dx, dy, bumps(x + dx, y + dy, 0.3, 5)[0] - height)) == approx(0, abs=1e-12)
        assert 0 <= height <= 0.3


def test_a_custom_table_sinks_by_the_weight_over_its_springs():
    corners = [(np.cos(angle), np.sin(angle), -1) for angle in np.radians([0, 120, 240])]
    points = [{"position": at, "stiffness": 1e4, "damping": 500, "mu": 1, "mu_lng": 1} for at in corners]
    sim = ran("touchdown", 10, vehicle="custom", points=points, mass=100, height=1.2)
    assert sim.channels["depth_3"] == approx(100 * 9.81 / 3e4)
    assert "depth_4" not in sim.history


def test_a_custom_vehicle_needs_points():
    with pytest.raises(InputError, match="at least one point"):
        Simulation("touchdown", vehicle="custom")
