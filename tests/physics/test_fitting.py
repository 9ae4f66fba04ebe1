"""A fit recovers what made its data, and knows how well. KINELAB_FIT_TRIALS=500 measures the coverage."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from physics_support import ran
from scipy.stats import binom

from kinelab.physics import InputError, Simulation, fit

TABLES = Path(__file__).parents[1] / "reference"
SPRINGS = {f"{axle}_stiffness": (2e3, 2e5) for axle in ("front", "rear")}
SPRINGS |= {f"{axle}_damping": (100, 2e4) for axle in ("front", "rear")}
FAR_OFF = {"front_stiffness": 1e5, "rear_stiffness": 5e3, "front_damping": 400, "rear_damping": 1e4}
DROP = {"height": 0.8, "pitch": 5, "friction_scale": 0}
HOP = {"height": 0.322, "velocity": (0, 0, 3), "friction_scale": 0}
CUBE = {"vehicle": "cube", "mass": 1000, "height": 0.095}
RANGES = {"body_stiffness": (2e3, 1e6), "body_damping": (5, 5000)}


def swing(times, stiffness=1e5, damping=60):
    """The cube's height, in closed form."""
    rest, decay = 0.1 - 9810 / (4 * stiffness), 4 * damping / 2000
    rate, t = np.sqrt(4 * stiffness / 1000 - decay**2), times.clip(0)
    return rest + (0.095 - rest) * np.exp(-decay * t) * (np.cos(rate * t) + decay / rate * np.sin(rate * t))


@cache
def drop():
    history = ran("touchdown", 1.5, **DROP).history
    return {name: history[name] for name in ("time", "z", "pitch")}


def covers(found, truth):
    return [low <= truth[name] <= high for name, (low, high) in found.intervals.items()]


@pytest.mark.parametrize(
    ("table", "scene", "vary", "settings"),
    [
        ("car_drop", "touchdown", SPRINGS, DROP | FAR_OFF),
        ("car_hop", "touchdown", SPRINGS, HOP | FAR_OFF | {"offset": 0}),
        ("capsule_drop", "splashdown", {"mass": (3000, 20000)}, {"mass": 18000}),
    ],
)
def test_the_reference_tables_give_back_their_parameters(table, scene, vary, settings):
    found, truth = fit(scene, TABLES / f"{table}.csv", vary, jobs=1, **settings), Simulation(scene).params
    assert found.params == pytest.approx({name: truth[name] for name in vary}, rel=1e-3)
    assert all(covers(found, truth)) and not found.inseparable and abs(found.offset) < 1e-4


def test_thirty_swings_with_gaps_and_an_unknown_offset_do_not_trap_it():
    """The log missed the drop, so it also fits fairly well a swing out, with the wrong damping."""
    random, offset = np.random.default_rng(0), 500
    times = np.sort(random.uniform(0.7, 10, 500))
    heights = np.where((times > 4) & (times < 5), np.nan, swing(times) + random.normal(0, 1e-3, 500))
    data = {"time": times + offset, "Sensor": heights}
    found = fit("touchdown", data, RANGES, match={"sensor": "z"}, jobs=1, **CUBE, body_stiffness=1e4)
    for name, truth in (("body_stiffness", 1e5), ("body_damping", 60)):  # within 3 standard deviations
        assert abs(found.params[name] - truth) < 0.75 * np.ptp(found.intervals[name])
    assert np.ptp(found.intervals["body_stiffness"]) < 150
    assert np.ptp(found.intervals["body_damping"]) < 4 and found.offset == pytest.approx(offset, abs=2e-3)
    assert found.rms == pytest.approx(1e-3, rel=0.1) and not found.warnings


def test_what_the_data_cannot_fix_is_named():
    """The settings that swing alike lie in a curved valley, with false minima on both sides."""
    times = np.arange(0, 4, 0.08)
    data = {"time": times, "z": swing(times, damping=0) + np.random.default_rng(0).normal(0, 1e-4, 50)}
    vary = {"mass": (300, 3000), "body_stiffness": (3e4, 3e5, "log"), "top_speed": (5, 50)}
    found = fit("touchdown", data, vary, offset=0, jobs=1, **CUBE, body_damping=0)
    assert found.inseparable == (("mass", "body_stiffness"),) and found.intervals["top_speed"] == (5, 50)
    assert found.intervals["mass"] == pytest.approx((300, 3000), rel=0.05)
    assert found.params["body_stiffness"] / found.params["mass"] == pytest.approx(100, rel=1e-3)
    assert "cannot tell mass and body_stiffness apart" in found.warnings[0]
    assert "says little about top_speed" in found.warnings[1]


def test_a_model_that_cannot_fit_says_so():
    found = fit(
        "touchdown", drop(), {"damping_scale": (0.2, 5)}, offset=0, max_runs=40, stiffness_scale=4, **DROP
    )
    assert any("does not reproduce z" in note for note in found.warnings)


@pytest.mark.parametrize("smoothing", [0, 0.7])
def test_the_intervals_cover_the_truth_as_often_as_they_claim(smoothing):
    """With white noise, and with noise that a sensor's filter has smoothed. The offset is unknown."""
    from scipy.signal import lfilter

    trials, data, hits = int(os.environ.get("KINELAB_FIT_TRIALS", 8)), drop(), []
    vary = {"stiffness_scale": (0.2, 5), "damping_scale": (0.2, 5)}
    for seed in range(trials):
        noise = lfilter([1], [1, -smoothing], np.random.default_rng(seed).normal(size=(2, 151)))
        noisy = data | {"z": data["z"] + 0.002 * noise[0], "pitch": data["pitch"] + 0.1 * noise[1]}
        found = fit("touchdown", noisy, vary, max_runs=25, jobs=1, damping_scale=1.3, **DROP)
        hits.append(covers(found, dict.fromkeys(vary, 1)))
    print(f"\ncoverage with smoothing {smoothing}: {np.mean(hits, axis=0)}")
    low, high = binom.interval(0.999, trials, 0.95)
    assert all(low <= count <= high for count in np.sum(hits, axis=0))


@pytest.mark.parametrize(
    ("data", "asked", "complaint"),
    [
        ({"time": [0, 1, 2, 3], "hub": [1, 2, 3, 4]}, {}, "--match"),
        ({"time": [0, 1, 2, 3], "z": [1, 2, 3, 4]}, {"match": {"hub": "z"}}, "unknown column"),
        ({"time": [0, 1, 2, 3], "z": [1, 2, 3, 4]}, {"offset": 9}, "before the run starts"),
        ({"time": [0, 1, 2], "z": [1, 2, 3]}, {}, "too few"),
        ({"time": [0, 1, 2, 9e3], "z": [1, 2, 3, 4]}, {}, "over the limit"),
        ({"time": [0, 1, 2], "z": [1, 2]}, {}, "one value for each"),
        ({"z": [1, 2]}, {}, '"time"'),
    ],
)
def test_bad_data_is_refused_at_once(data, asked, complaint):
    with pytest.raises(InputError, match=complaint):
        fit("touchdown", data, {"mass": (500, 2000)}, **asked)
