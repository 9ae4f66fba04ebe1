"""Each preset, and each default scene, shows what it says it will."""

import numpy as np
import pytest
from physics_support import columns, event_names, ran, xyz
from pytest import approx

from kinelab.physics.formats.sources import presets

WHEEL_DEPTHS = ("depth_1", "depth_2", "depth_3", "depth_4")


@pytest.mark.parametrize("name", presets())
def test_every_preset_is_described_and_runs(name):
    assert presets()[name].title and presets()[name].description.endswith(".")
    assert ran(name, 2).time == 2


def test_the_default_scenes_show_their_point_within_five_seconds():
    assert ran("splashdown", 5).history["tilt"].min() < 45
    assert event_names(ran("missile", 5)) == ["hit"]
    chase = ran("dogfight", 5)
    assert chase.channels["distance"] == approx(280, abs=20)
    assert chase.channels["mode"] == 2
    assert ran("touchdown", 5).channels["z"] == approx(0.322, abs=1e-4)


def test_trick_drop():
    sim = ran("trick_drop", 30)
    assert (sim.history["z"][0], sim.history["tilt"][0]) == approx((3, 120))
    assert sim.history["z"].min() < -0.5
    assert sim.channels["tilt"] < 2


def test_upside_down():
    assert ran("upside_down", 60).history["tilt"][-1000:] == approx(180, abs=0.5)


def test_missile_hit():
    assert event_names(ran("missile_hit", 10)) == ["hit"]


def test_missile_burnout():
    sim = ran("missile_burnout", 60)
    assert event_names(sim) == ["burnout", "ground"]
    assert (sim.events[0].time, sim.history["z"].max()) == approx((10, 2658), rel=0.001)


def test_the_chase_hits_at_100_hz_and_misses_at_10():
    smooth, coarse = ran("missile_chase", 120), ran("missile_chase_10hz", 120)
    assert coarse.params == {**smooth.params, "update_rate": 10}
    assert event_names(smooth) == ["hit"]
    assert event_names(coarse) == ["burnout", "ground"]


def test_missile_race():
    pins = presets()["missile_race"].study.pins
    pursuit, lead, proportional = (
        ran(run, 15).outcomes for run in ("missile_race", *(p.scenario for p in pins))
    )
    assert pursuit["time_to_hit"] > max(lead["time_to_hit"], proportional["time_to_hit"]) + 1
    assert proportional["steering_effort"] < 0.8 * lead["steering_effort"]


def test_missile_dodge():
    assert event_names(ran("missile_dodge", 15)) == ["hit"]
    sim = ran("missile_dodge", 10)
    sim.set(target_stick_yaw=1)
    sim.advance(5)
    assert event_names(sim) == ["lost"]


def test_dogfight_waypoints():
    assert not ran("dogfight_waypoints", 120).events


def test_dogfight_tight():
    sim = ran("dogfight_tight", 120)
    assert sim.history["distance"][500:] == approx(60, abs=1)
    assert not sim.events


def test_dogfight_loose():
    sim = ran("dogfight_loose", 120)
    assert np.count_nonzero(np.diff(sim.history["distance"][:3000] > 200)) >= 4
    assert np.ptp(sim.history["distance"][500:]) > 100
    assert not sim.events


def test_dogfight_breakaway():
    assert [event.reason for event in ran("dogfight_breakaway", 5).events] == ["far_threshold"]


@pytest.mark.parametrize(("name", "level"), [("cube_sinks", -0.5), ("cube_rests", 0)])
def test_the_cubes_hold_their_level_for_minutes(name, level):
    sim = ran(name, 600)
    assert sim.history["z"][1500:] == approx(level, abs=1e-4)
    assert np.abs(columns(sim, "pitch", "roll")).max() < 1e-3


def test_a_tilt_topples_the_cube_that_rests():
    assert np.abs(ran("cube_rests", 15, roll=20).history["roll"]).max() > 45


def test_car_equal_springs():
    assert ran("car_equal_springs", 5).channels["pitch"] == approx(0.59, abs=0.005)


def test_car_tuned():
    assert columns(ran("car_tuned", 5), *WHEEL_DEPTHS)[-1] == approx(0.1, abs=5e-4)


def test_car_moon():
    assert columns(ran("car_moon", 10), *WHEEL_DEPTHS)[-1] == approx(0.1 * 1.62 / 9.81, abs=1e-4)


def test_bumpy_drive_is_lively_and_stays_upright():
    sim = ran("bumpy_drive", 300)
    assert 15 < np.ptp(sim.history["pitch"][:500]) < 40
    assert 2 < np.abs(sim.history["roll"]).max() < 10
    assert (columns(sim, *WHEEL_DEPTHS)[100:500].min(axis=0) == 0).all()
    assert xyz(sim)[-1, 0] > 5 * 300


def test_apollo_parachutes():
    sim = ran("apollo_parachutes", 25)
    assert event_names(sim) == ["entry", "cut"] and sim.events[0].time < 5
    hanging = sim.history["hanging"] > 0
    assert sim.history["vz"][hanging].mean() == approx(-8.4, abs=0.3)
    assert sim.history["tilt"][hanging] == approx(27.5, abs=5)
    assert 4 < sim.outcomes["peak_g"] < 15
    assert sim.history["tilt"].max() < 70


def test_apollo_tripped():
    sim = ran("apollo_tripped", 45)
    assert sim.history["tilt"][900:1400].min() > 90 and sim.history["tilt"][-1000:].max() < 45
    assert ran("apollo_tripped", 45, bag_radius=0).history["tilt"][900:].min() > 90
    assert ran("apollo_tripped", 14, wind=0).history["tilt"].max() < 70


def test_boat_sea_state_4():
    sim = ran("boat_sea_state_4", 60)
    assert [sim.params[name] for name in ("sea", "wave_height", "wave_period")] == ["jonswap", 1.88, 8.8]
    assert np.corrcoef(sim.history["z"], sim.history["wave_z"])[0, 1] > 0.95
    assert 5 < sim.history["tilt"].max() < 30
