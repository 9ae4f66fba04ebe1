"""Real water under live edits, replays and extreme sliders, and what it says of its own limits."""

import os
import subprocess
import sys

import numpy as np
import pytest
from physics_support import energy_gain, ran, whole_history
from pytest import approx
from water_trials import APOLLO, BOX, MODULE, REAL, at_rest

from kinelab.physics import Simulation, SimulationError, sweep
from kinelab.physics.core.progress import reporting_to
from kinelab.physics.scenes.splashdown.landing import wet_hull_of

STORM = {"sea_state": 5, "wind": 15}
BOAT = {**REAL, "hull": "boat", "hull_size": (10, 3.2, 1.8), "mass": 9000, "tilt": 0, "height": 0.4}


def test_a_run_with_edits_replays_to_the_bit_with_its_coefficients_forgotten(tmp_path):
    sim = ran("splashdown", 1, **APOLLO, **STORM, tilt=27.5, parachutes=3, height=6)
    for change in ({"wave_height": 1}, {"mass": 6000}, {"sea": "regular"}, {"sea_state": 3}, {"wind": 0}):
        sim.set(**change)
        sim.advance(0.7)
    sim.save(tmp_path / "a.toml")
    wet_hull_of.cache_clear()
    again = ran(tmp_path / "a.toml", sim.time)
    assert np.array_equal(whole_history(again), whole_history(sim))
    again.seek(2)
    again.advance(sim.time - 2)
    assert again.channels == sim.channels


def test_neither_the_number_of_threads_nor_the_kernels_cache_changes_a_digit():
    """On a new machine, this process has compiled the kernels that the others load."""
    params = {**BOX, "height": -2, "tilt": 10, "sea_state": 3}
    code = f"from water_trials import ran; print(ran('splashdown', 1, **{params}).channels, end='')"
    for threads in ("1", "2"):
        environment = os.environ | {"OPENBLAS_NUM_THREADS": threads, "PYTHONPATH": os.pathsep.join(sys.path)}
        printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
        assert printed == str(ran("splashdown", 1, **params).channels)


@pytest.mark.parametrize(
    "change",
    [{"wave_height": 5}, {"wave_period": 12}, {"wave_direction": 180}, {"sea_seed": 9}, {"sea": "calm"}],
)
def test_a_change_of_sea_eases_in(change):
    sim = ran("splashdown", 10, **at_rest(MODULE), sea_state=4)
    unchanged = sim.copy()
    sim.set(**change)
    for run in (sim, unchanged):
        run.advance(15)
    apart = sim.history["wave_z"] - unchanged.history["wave_z"]
    assert np.abs(apart[:1010]).max() < 1e-3 < 0.3 < np.abs(apart).max()
    assert np.abs(np.diff(sim.history["g_load"][900:])).max() < 0.02


def test_a_dragged_slider_never_jolts_the_surface_and_ends_at_its_value():
    sim = ran("splashdown", 0.01, **at_rest(MODULE))
    for height in np.linspace(0.1, 2, 60):
        sim.set(sea="regular", wave_height=height, wave_period=5)
        sim.advance(0.05)
    sim.advance(17)
    surface = sim.history["wave_z"]
    assert np.abs(np.diff(surface, 2)).max() / 0.01**2 < 1.5 * (2 * np.pi / 5) ** 2
    assert np.ptp(surface[-600:]) == approx(2, rel=0.01)


@pytest.mark.parametrize(
    "params",
    [
        {**MODULE, "velocity": (4, -6, -9), "spin": (60, -40, 90)},
        {**MODULE, "water_drag": 0, "air_density": 0, "tilt": 20, "height": 1},
        {**MODULE, "mass": 1000, "water_density": 2000, "height": -6, "water_drag": 0},
        {**MODULE, "mass": 50000, "water_drag": 3},
        {**MODULE, "tilt": 180, "bag_inflation": 1, "cg_offset": (0.3, 0, 0.8)},
        {**BOAT, "tilt": 25, "height": 0.8, "water_drag": 0},
        {**BOX, "mass": 800, "height": 1.5, "tilt": 5},
    ],
)
def test_with_no_waves_or_wind_energy_never_grows(params):
    sim = ran("splashdown", 8, **params)
    lost = sim.history["energy"][0] - sim.channels["energy"]
    assert energy_gain(sim) < 1e-3 * lost


def test_tricks_drags_belong_to_tricks_water():
    plain, dragged = (
        ran("splashdown", 1, **REAL),
        ran("splashdown", 1, **REAL, linear_drag=1e9, angular_drag=0),
    )
    assert plain.channels == dragged.channels


def test_no_quadratic_drag_is_none():
    assert not ran("splashdown", 2, **REAL, water_drag=0).history["drag_z"].any()


def test_a_new_hull_reports_its_progress_once():
    reports = []
    with reporting_to(lambda work, share: reports.append(share)):
        ran("splashdown", 0.1, **BOX | {"hull_size": (7, 3, 2.1), "mass": 9000})
        first = len(reports)
        ran("splashdown", 0.1, **BOX | {"hull_size": (7, 3, 2.1), "mass": 9000})
    assert len(reports) == first > 5 and 0 == min(reports) < max(reports) <= 1


def test_a_sea_state_sets_the_sliders_until_one_is_moved(tmp_path):
    def sea(sim):
        return [sim.params[name] for name in ("sea_state", "sea", "wave_height", "wave_period")]

    sim = ran("splashdown", 0.1, **REAL, sea_state=4)
    assert sea(sim) == ["4", "jonswap", 1.88, 8.8]
    sim.set(wave_height=1)
    assert sea(sim) == ["none", "jonswap", 1, 8.8]
    sim.save(path := tmp_path / "a.toml")
    assert sea(ran(path, 0.1)) == sea(sim)
    path.write_text(
        'format = 1\nscene = "splashdown"\n[params]\nwater_model = "real"\nwave_period = 12\nsea_state = 6\n'
    )
    assert sea(Simulation(path)) == ["none", "jonswap", 5, 12]


def test_each_sea_state_lies_in_its_band():
    ends = (0, 0.1, 0.5, 1.25, 2.5, 4, 6, 9, 14)
    for number in range(1, 9):
        height = Simulation("splashdown", **REAL, sea_state=number).params["wave_height"]
        assert ends[number - 1] < height < ends[number]


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"sea": "regular"}, "only with water_model = real"),
        ({"wind": 10}, "only with water_model = real"),
        ({**REAL, "wave_height": 3}, "The sea is calm"),
        ({**REAL, "sea": "regular", "wave_height": 3, "wave_period": 3}, "would break"),
    ],
)
def test_it_says_when_a_sea_is_idle_or_impossible(params, words):
    with pytest.warns(UserWarning, match=words):
        Simulation("splashdown", **params)


def test_a_sweep_of_waves_in_a_calm_says_so():
    with pytest.warns(UserWarning, match="The sea is calm"):
        sweep("splashdown", {"wave_height": (1, 2, 2)}, duration=0.1, **REAL)


@pytest.mark.filterwarnings("ignore:Waves this steep")
def test_a_hull_that_breaking_waves_spin_up_is_stopped():
    light = {"mass": 1000, "inertia": (0.04,) * 3, "cg_offset": (1, 1, -1), "water_drag": 0, "air_density": 0}
    hull = {"hull": "sphere", "hull_size": (12, 12, 12), "height": -6, "water_density": 2000, "gravity": 25}
    sim = Simulation("splashdown", **REAL, **light, **hull, sea="regular", wave_period=2, wave_height=14)
    with pytest.raises(SimulationError, match="ran away"):
        sim.advance(1)
    spin = np.linalg.norm([sim.history[f"omega_{axis}"] for axis in "xyz"], axis=0)
    assert 0 < np.radians(spin.max()) < 1500
