"""Real water against measurements, closed forms and Capytaine. docs/validation.md gives the sources."""

import math

import numpy as np
import pytest
from physics_support import event_names, ran, reference
from pytest import approx
from water_trials import (
    APOLLO,
    BOX,
    CAPSULE,
    MODULE,
    REAL,
    SPHERE,
    at_rest,
    cone_peak,
    entry,
    sphere_decay,
    steady_response,
    wave_response,
)

from kinelab.physics import Simulation
from kinelab.physics.scenes.splashdown.hull import hull_of
from kinelab.physics.scenes.splashdown.landing import wet_hull_of
from kinelab.physics.water import memory, waves
from kinelab.physics.water.radiation import radiate

# k·a, then the added mass over ρV and the damping over ρVω (Hulme, J. Fluid Mech. 121, 1982).
HULME = ((0.5, 0.5861, 0.3391), (1, 0.4284, 0.2484), (2, 0.3884, 0.1031))
CONES = ((45, 3.13, 2.26), (45, 4.43, 4.54), (60, 3.13, 4.81), (60, 4.43, 9.56))


@pytest.mark.parametrize(("millimetres", "allowed"), [(30, 0.04), (150, 0.06)])
def test_the_sphere_decays_as_it_was_measured(millimetres, allowed):
    _, measured, simulated = sphere_decay(millimetres)
    assert simulated == approx(measured, abs=allowed)


def test_the_preset_is_that_sphere():
    assert (
        ran("measured_sphere", 1).channels["z"] == ran("splashdown", 1, **SPHERE, height=0.15).channels["z"]
    )


@pytest.mark.parametrize("body_length", [0, 0.03, 0.2])
def test_cones_feel_the_measured_peaks_whatever_is_behind_them(body_length, tmp_path):
    for half_angle, speed, measured in CONES:
        assert cone_peak(tmp_path, half_angle, speed, body_length) == approx(measured, rel=0.2)


def test_a_capsules_peak_lies_between_von_karman_and_wagner():
    flat, slow, *pitched = (
        entry(0.5, speed, tilt, **CAPSULE) for speed, tilt in ((9.1, 0), (4.55, 0), (9.1, 30), (9.1, 40))
    )
    peak = flat.outcomes["peak_g"]
    assert 20 < peak < 31
    assert peak / slow.outcomes["peak_g"] == approx(4, rel=0.05)
    assert all(0.1 < sim.outcomes["peak_g"] / peak < 0.45 for sim in pitched)
    assert "flat_slam" not in event_names(flat)


def test_the_peak_does_not_depend_on_where_the_ticks_fall():
    start = entry(0, 9.1, 0, **CAPSULE).scenario
    heights = start.values["height"] + np.linspace(0, 0.091, 5)
    peaks = [ran(start, 0.2, height=height).outcomes["peak_g"] for height in heights]
    assert peaks == approx([peaks[0]] * 5, rel=0.03)


def test_a_flat_face_says_that_its_peak_is_unknown():
    assert "flat_slam" in event_names(ran("splashdown", 1, **BOX, height=2))
    assert "flat_slam" not in event_names(ran("splashdown", 1, **BOX | {"tilt": 20}, height=2.6))


def test_a_hemisphere_has_hulmes_added_mass_and_damping():
    hull = wet_hull_of(hull_of(Simulation("splashdown", **SPHERE).params))
    radius, volume = 0.15, 2 / 3 * math.pi * 0.15**3
    floating, (sizes, added, damping) = hull.floating(0.5, (0.0, 0.0, 0.0)), np.transpose(HULME)
    solved = radiate(floating.wet, floating.pose.level, sizes / radius)
    assert solved.added_mass[:, 2, 2] / volume == approx(added, rel=0.05)
    assert solved.damping[:, 2, 2] / volume == approx(damping, rel=0.05)

    # The same, from the table and the oscillators that a run uses.
    sudden, frequencies = hull.sudden_added_mass((0.0, 0.0, 1.0), 0.0, 0.5)[2, 2], np.sqrt(sizes / radius)
    response = memory.impedance(floating.memory(1.0, 1.0), frequencies)[:, 2, 2] / frequencies
    assert sudden / volume == approx(0.5, rel=0.05)
    assert (sudden - response.imag) / volume == approx(added, rel=0.05)
    assert response.real / volume == approx(damping, rel=0.05)


def test_deep_down_a_sphere_carries_half_its_displacement():
    sim = ran("splashdown", 0.01, **SPHERE, height=-20, water_drag=0)
    water, mass = 998.2 * 4 / 3 * math.pi * 0.15**3, SPHERE["mass"]
    assert sim.channels["vz"] / 0.01 == approx((water - mass) * 9.82 / (mass + water / 2), rel=0.01)


def test_a_sinking_sphere_reaches_the_speed_of_its_drag():
    sim = ran("splashdown", 8, **SPHERE | {"mass": 20}, height=-1)
    weight = (20 - 998.2 * 4 / 3 * math.pi * 0.15**3) * 9.82
    assert weight / (0.5 * 998.2 * math.pi * 0.15**2 * sim.channels["vz"] ** 2) == approx(0.47, rel=0.1)


@pytest.mark.parametrize("hull", ["capsule", "box"])
def test_small_waves_move_a_hull_as_capytaine_says(hull):
    for period, *expected in reference(f"wave_response_{hull}"):
        assert wave_response(hull, period) == approx(tuple(expected), rel=0.1, abs=0.05), period


def test_a_boat_that_nothing_was_tuned_on_does_so_too_from_any_side():
    """From Capytaine 3.0, on this hull's own 754 wet triangles with a lid."""
    boat = {**REAL, "hull": "boat", "hull_size": (10, 3.2, 1.8), "mass": 12000, "cg_offset": (-0.1, 0, -0.2)}
    boat |= {"tilt": 0, "trim": 1.2204, "height": -0.10869}
    for direction, period, expected in (
        (0, 2.5, (0.33, 0, 0.54)),
        (45, 2.5, (0.60, 0.81, 0.58)),
        (45, 3.5, (0.88, 0.74, 0.70)),
        (90, 3, (1.04, 1.22, 0.01)),
    ):
        assert steady_response(boat, period, direction) == approx(expected, rel=0.1, abs=0.05)


@pytest.mark.parametrize("sea", ["regular", "jonswap"])
def test_a_small_hull_rides_the_surface(sea):
    sim = Simulation("splashdown", **SPHERE, height=0)
    sim.advance(0.01)
    sim.set(sea=sea, wave_height=2, wave_period=9)
    sim.advance(40)
    assert np.ptp(sim.history["wave_z"]) > 1.5
    assert sim.history["z"] == approx(sim.history["wave_z"], abs=0.02)


@pytest.mark.parametrize("tilt", [0, 27.5, 45, 60, 75, 90, 120, 150, 180])
def test_from_eight_and_a_half_metres_a_second_the_module_never_leaves_the_water(tilt):
    assert entry(5, 8.5, tilt, **MODULE).history["volume"][1:].min() > 0


def test_enough_drift_trips_apollo():
    still, *drifting = (entry(12, 8.5, 27.5, drift, **APOLLO) for drift in (0, -10, 5, 10))
    assert still.history["tilt"].max() < 30 and not still.outcomes["inverted"]
    assert all(sim.history["tilt"].max() > 90 for sim in drifting)
    assert any(sim.outcomes["inverted"] for sim in drifting)


def test_real_water_floats_a_hull_where_archimedes_does():
    sim = ran("splashdown", 60, **MODULE, tilt=20, height=1)
    assert sim.history["z"][-500:].mean() == approx(at_rest(MODULE)["height"], abs=2e-3)


def test_a_random_sea_has_its_height_and_period_and_does_not_repeat():
    table = waves.waves_of(waves.Sea(waves.Kind.JONSWAP, 3, 9, 0, 0.4, 7, 9.81))
    heights = (
        np.cos(table["phase"] - np.outer(np.arange(0, 7200, 0.5), table["frequency"])) @ table["amplitude"]
    )
    assert len(table) >= 64 and table["frequency"] ** 2 == approx(9.81 * np.hypot(table["kx"], table["ky"]))
    assert 4 * heights.std() == approx(3, rel=0.02)
    # JONSWAP's mean time between upward crossings is 0.78 of its peak's period (DNV-RP-C205).
    assert 7200 / ((heights[:-1] < 0) & (heights[1:] >= 0)).sum() == approx(0.78 * 9, rel=0.06)
    likeness = np.correlate(heights, heights[:1200]) / (heights[:1200] @ heights[:1200])
    assert np.abs(likeness[100:]).max() < 0.6


@pytest.mark.parametrize(("direction", "along"), [(0, "x"), (90, "y")])
def test_waves_and_wind_go_where_they_are_sent(direction, along):
    sim = ran("splashdown", 10, **at_rest(MODULE), sea="regular", wave_height=0.5, wave_direction=direction)
    number, frequency = (2 * math.pi / 7) ** 2 / sim.params["gravity"], 2 * math.pi / 7
    phase = number * sim.history[along] - frequency * sim.history["time"]
    assert sim.history["wave_z"] == approx(0.25 * np.cos(phase), abs=1e-9)
    blown = ran("splashdown", 20, **at_rest(MODULE), wind=15, wave_direction=direction)
    assert blown.channels[along] == approx(math.hypot(blown.channels["x"], blown.channels["y"]), rel=1e-3)
    assert blown.channels[along] > 2


def test_the_outcomes_are_those_of_the_motion():
    sim = ran("splashdown", 160, **at_rest(MODULE), sea="regular", wave_height=0.2, wave_period=8)
    slope = math.degrees(0.1 * (2 * math.pi / 8) ** 2 / sim.params["gravity"])
    found = [sim.outcomes[f"rms_{name}"] for name in ("heave", "roll", "pitch")]
    assert found == approx([0.1 / math.sqrt(2), 0, slope / math.sqrt(2)], rel=0.05, abs=1e-3)


@pytest.mark.parametrize("water", ["real", "trick"])
def test_parachutes_descend_steadily_drift_with_the_wind_and_are_cut(water):
    hanging = APOLLO | {"water_model": water, "parachutes": 3, "tilt": 31.5, "height": 300}
    sim = ran("splashdown", 45, **hanging, **({"wind": 6} if water == "real" else {}))
    aloft = slice(500, round(100 * sim.events[0].time) - 10)
    assert event_names(sim)[:2] == ["entry", "cut"] and sim.channels["riser_force"] == 0
    steady = math.sqrt(2 * 4932 * 9.81 / (1.225 * 3 * 390))
    assert -sim.history["vz"][aloft].mean() == approx(steady, rel=0.03)
    assert sim.history["vx"][aloft].mean() == approx(6 * (water == "real"), abs=0.1)
    assert sim.history["tilt"][aloft].mean() == approx(27.5, abs=1.5)
    assert np.abs(sim.history["tilt"][: aloft.stop] - 27.5).max() == approx(4, abs=1)


def test_in_the_air_it_falls_freely_but_for_its_drag():
    sim = ran("splashdown", 2, **REAL, height=100, air_density=0)
    assert sim.channels["z"] == approx(100 - 2 * sim.params["gravity"], abs=1e-9)
    assert ran("splashdown", 2, **REAL, height=100).channels["z"] > sim.channels["z"] + 1e-3
