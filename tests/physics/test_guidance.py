"""The missile's guidance laws, their lag and field of view, and flying out of an orbit."""

import math

import numpy as np
import pytest
from physics_support import columns, event_names, ran, xyz
from pytest import approx

LEVEL = {"launch_pitch": 0, "height": 100, "burn_time": 120, "target_velocity": (0, 0, 0)}
ABEAM = LEVEL | {"target_position": (900, 0, 100)}  # inside the tightest turn, whose radius is 750 m
LAWS = ["pursuit", "lead", "proportional"]


def navigated(gain, **params):
    """The time of the hit, shares of it short of the very end, and the steering at each."""
    sim = ran("missile", 11, guidance="proportional", navigation_gain=gain, **LEVEL | params)
    flight = sim.outcomes["time_to_hit"]
    shares = sim.history["time"][1:] / flight
    return sim, flight, shares[shares < 0.95], sim.history["steering_right"][1:][shares < 0.95]


@pytest.mark.parametrize("gain", [2, 3, 4, 5])
def test_proportional_navigation_after_a_heading_error(gain):
    """Zarchan, Tactical and Strategic Missile Guidance, as is the next."""
    sim, flight, shares, steering = navigated(gain, launch_heading=-2, target_position=(0, 3000, 100))
    first = 300 * math.radians(2) * gain / flight
    assert steering == approx(first * (1 - shares) ** (gain - 2), rel=0.02, abs=0.002 * first)
    assert sim.outcomes["steering_effort"] == approx(first * flight / (gain - 1), rel=0.02)


@pytest.mark.parametrize("gain", [3, 4, 5])
def test_proportional_navigation_against_a_turning_target(gain):
    head_on = {"target_position": (0, 5000, 100), "target_velocity": (0, -200, 0)}
    _, _, shares, steering = navigated(gain, target_path="circle", target_turn_rate=-0.5, **head_on)
    last = 200 * math.radians(0.5) * gain / (gain - 2)
    assert steering == approx(last * (1 - (1 - shares) ** (gain - 2)), rel=0.02, abs=0.005 * last)


@pytest.mark.parametrize("heading", [0, 70, 90, 180])
def test_proportional_navigation_hits_from_any_heading(heading):
    far = LEVEL | {"target_position": (0, 3000, 600), "target_velocity": (80, 0, 0)}
    assert event_names(ran("missile", 40, guidance="proportional", launch_heading=heading, **far)) == ["hit"]


def test_the_line_of_sight_channels_agree_with_the_paths():
    sim = ran("missile", 3, guidance="pursuit", update_rate=1000)
    sight = xyz(sim, "target_") - xyz(sim)
    sight /= np.linalg.norm(sight, axis=1, keepdims=True)
    turning = np.degrees(np.linalg.norm(np.gradient(sight, 0.01, axis=0), axis=1))
    off_nose = np.degrees(np.arccos((sight * columns(sim, "r_xx", "r_yx", "r_zx")).sum(axis=1)))
    assert sim.history["sight_rate"][1:-1] == approx(turning[1:-1], rel=0.01)
    assert sim.history["closing_speed"][1:-1] == approx(
        -np.gradient(sim.history["distance"], 0.01)[1:-1], rel=0.01
    )
    assert sim.history["angle"] == approx(off_nose, abs=1e-5)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("rate", [20, 100])
def test_a_lag_takes_the_steering_63_percent_of_the_way_in_its_time(law, rate):
    sim = ran("missile", 0.5, guidance=law, steering_lag=0.5, update_rate=rate, max_steering=20, **ABEAM)
    assert sim.channels["steering_right"] == approx(20 * (1 - 1 / math.e), rel=1e-3)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize(("field", "events"), [(41, ["hit"]), (39, ["lost"])])
def test_a_target_outside_the_field_of_view_is_not_steered_for(law, field, events):
    aside = LEVEL | {"target_position": (0, 2000, 100), "launch_heading": 20}
    sim = ran("missile", 10, guidance=law, field_of_view=field, **aside)
    assert event_names(sim) == events
    assert (sim.outcomes["steering_effort"] > 0) == (events == ["hit"])


def test_a_target_that_comes_into_view_is_taken_up():
    crossing = LEVEL | {"target_position": (-1500, 3000, 100), "target_velocity": (250, 0, 0)}
    assert event_names(ran("missile", 30, guidance="pursuit", field_of_view=40, **crossing))[0] == "lost"
    assert ran("missile", 6, guidance="pursuit", field_of_view=40, **crossing).channels["mode"] == 1


@pytest.mark.parametrize("law", LAWS)
def test_a_target_inside_the_turning_circle_is_orbited(law):
    sim = ran("missile", 100, guidance=law, **ABEAM)
    assert event_names(sim) == ["orbit"]
    assert sim.events[0].time == approx(2 * math.pi * 750 / 300, abs=0.02)
    assert math.isnan(sim.outcomes["time_to_hit"])
    assert sim.outcomes["steering_effort"] == approx(120 * 100)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("lag", [0, 0.2])
def test_flying_out_and_coming_back_hits_it(law, lag):
    sim = ran("missile", 40, guidance=law, fly_out=True, steering_lag=lag, **ABEAM)
    assert event_names(sim) == ["fly_out", "hit"]
    assert sim.outcomes["time_to_hit"] == sim.events[-1].time


def test_an_orbit_that_was_not_foreseen_is_left_after_one_lap():
    circling = ABEAM | {"target_path": "circle", "target_velocity": (0, 110, 0), "target_turn_rate": 90}
    sim = ran("missile", 20, fly_out=True, **circling)
    assert event_names(sim) == ["orbit", "fly_out"]
    assert [event.time for event in sim.events] == approx([2 * math.pi * 750 / 300] * 2, abs=0.02)


@pytest.mark.parametrize("preset", ["missile", "missile_hit", "missile_chase"])
def test_flying_out_leaves_an_attack_that_works_alone(preset):
    assert np.array_equal(xyz(ran(preset, 12, fly_out=True)), xyz(ran(preset, 12)))


def test_the_dogfights_velocity_is_the_rate_of_its_position():
    sim = ran("dogfight", 10, target_path="evasive")
    assert xyz(sim, "v")[1:-1] == approx(np.gradient(xyz(sim), 0.01, axis=0)[1:-1], abs=0.4)
