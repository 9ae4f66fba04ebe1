import numpy as np
import pytest
from physics_support import columns, energy_gain, ran, readout, xyz
from pytest import approx

from kinelab.physics import InputError, Simulation


def test_rest_is_archimedes_with_no_flicker():
    sim = ran("splashdown", 200)
    assert sim.history["volume"][-1000:] == approx(9.0732, abs=1e-4)
    assert sim.channels["z"] == approx(0.1826, abs=1e-3)
    assert sim.channels["displaced_mass"] == approx(9300)
    assert sim.channels["g_load"] == approx(1, abs=1e-3)
    assert readout(sim, "Volume at rest") == approx(9.0732, abs=1e-4)


@pytest.mark.parametrize("tilt", [30, 90, 130, 160, 179])
def test_it_rights_itself(tilt):
    assert ran("splashdown", 60, tilt=tilt, height=1).channels["tilt"] < 1


@pytest.mark.parametrize(("tilt", "settles_at"), [(97, 0), (104, 147.4)])
def test_a_raised_cg_settles_on_its_side_of_the_tipping_point(tilt, settles_at):
    sim = ran(
        "splashdown", 120, cg_offset=(0, 0, 0.2), tilt=tilt, height=0.8, linear_drag=2e4, angular_drag=3e4
    )
    assert sim.channels["tilt"] == approx(settles_at, abs=0.1)


def test_a_sunken_hull_hangs_with_its_cg_below_its_cb():
    sim = ran("splashdown", 120, mass=36500, height=-10, angular_drag=5e4)
    assert sim.channels["tilt"] < 0.1
    assert sim.channels["cb_z"] - sim.channels["z"] == approx(0.4281, abs=1e-3)
    assert readout(sim, "Volume at rest") == "sinks"


def test_a_light_hull_released_under_water_stays_bounded_and_settles():
    mass = 0.05 * 1025 * 35.1111
    sim = ran("splashdown", 90, mass=mass, height=-6)
    assert energy_gain(sim) < 1e-6 * sim.history["energy"][0]
    assert sim.history["z"].max() < sim.history["energy"][0] / (mass * 9.81)
    assert sim.history["volume"][-100:] == approx(0.05 * 35.1111, abs=1e-4)


def test_a_dry_hull_has_drag_and_its_cb_at_the_cg():
    sim = ran("splashdown", 2, height=100, spin=(30, 0, 0))
    assert not sim.history["volume"].any()
    assert np.array_equal(xyz(sim, "cb_"), xyz(sim))
    assert sim.channels["vz"] == approx(-9300 * 9.81 / 2000 * (1 - np.exp(-2 * 2000 / 9300)))
    assert sim.channels["omega_x"] == approx(30 * np.exp(-2 * 5000 / (2 * 9300)))


def test_inertia_comes_from_the_radii_and_follows_the_mass():
    sim = Simulation("splashdown", gyration=(1, 2, 3), tilt=0, spin=np.degrees([1, 1, 1]), mass=10)
    assert xyz(sim, "angular_momentum_")[0] == approx([130, 100, 50])


def test_a_live_change_of_mass_keeps_the_motion():
    sim = ran("splashdown", 1.5)
    before = sim.channels
    sim.set(mass=2 * 9300)
    for name in ("z", "vz", "omega_x"):
        assert sim.channels[name] == approx(before[name])
    assert sim.channels["angular_momentum_x"] == approx(2 * before["angular_momentum_x"])


def test_moving_the_cg_leaves_the_hull_where_it_is():
    sim = ran("splashdown", 1.5)
    before = sim.channels
    sim.set(cg_offset=(0.3, -0.2, 0.5))
    for name in ("volume", "cb_x", "cb_y", "cb_z", "tilt"):
        assert sim.channels[name] == approx(before[name], abs=1e-9)


def test_the_totals_are_the_sums_of_their_parts():
    sim = ran("splashdown", 3, pull=True, pull_point=(1, 0, 1), pull_target=(3, 2, 1))
    lift = np.outer(columns(sim, "buoyancy", "weight") @ (1, -1), (0, 0, 1))
    torques = (xyz(sim, f"{name}_torque_") for name in ("buoyancy", "drag", "pull"))
    assert np.allclose(xyz(sim, "force_"), lift + xyz(sim, "drag_") + xyz(sim, "pull_force_"))
    assert np.allclose(xyz(sim, "torque_"), sum(torques))


def test_the_pull_brings_the_held_point_to_its_target():
    sim = ran("splashdown", 30, pull=True, pull_point=(0, 0, 1), pull_target=(5, -3, 1.2), tilt=0)
    assert xyz(sim)[-1, :2] == approx((5, -3), abs=0.05)


@pytest.mark.parametrize(
    ("params", "words"),
    [({"top_height": -2}, "hull is empty"), ({"gyration": (1, 0, 0)}, "no inertia")],
)
def test_a_body_that_cannot_exist_is_refused(params, words):
    with pytest.raises(InputError, match=words):
        Simulation("splashdown", **params)
