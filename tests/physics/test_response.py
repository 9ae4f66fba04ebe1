"""The linear curves against a closed form, Capytaine, and real runs of the whole model."""

import math
from pathlib import Path

import numpy as np
import pytest
from physics_support import event_names, ran, reference
from pytest import approx
from water_trials import BOX, MODULE, SPHERE

from kinelab.physics import InputError, Scenario, gear_report, response
from kinelab.physics.analysis.response.curves import linear_of

EXAMPLES = Path(__file__).parents[2] / "examples"
WHEELBASE = 2.476
IN_STEP = {"bump_spacing": WHEELBASE, "damping_scale": 0.3}
BOAT = {"hull": "boat", "hull_size": (10, 3.2, 1.8), "mass": 12000, "cg_offset": (-0.1, 0, -0.2)}


def assert_runs_agree(found, in_roll=0.03):
    assert not any(found.untrue) and not any(run.doubt for run in found.runs)
    for motion, sizes in found.amplitudes.items():
        simulated = [getattr(run, motion) for run in found.runs]
        share = in_roll if motion == "roll" else 0.03
        assert simulated == approx(sizes, abs=share * sizes.max() + 1e-3), motion


def run_at(frequency, seconds, **params):
    values = Scenario("touchdown").with_params(params).values
    return ran("touchdown", seconds, **params | linear_of("touchdown", values).changes_at(frequency))


@pytest.mark.parametrize("damping_scale", [0.3, 1])
def test_a_balanced_car_has_the_textbooks_curve_by_both_routes(damping_scale):
    car = IN_STEP | {"damping_scale": damping_scale}
    natural, ratio = gear_report(car).modes["heave"]
    r = np.array([0.5, 0.8, 1, 1.2, 2, 3])
    found = response("touchdown", frequencies=natural * r, runs=True, **car)
    expected = np.sqrt((1 + (2 * ratio * r) ** 2) / ((1 - r * r) ** 2 + (2 * ratio * r) ** 2))
    assert found.modes["heave"] == approx((natural, ratio), rel=2e-3)
    assert found.heave == approx(expected, rel=0.02)
    assert [run.heave for run in found.runs] == approx(expected, rel=0.02)
    assert found.phases["heave"][2] == approx(math.degrees(math.atan(2 * ratio)) - 90, abs=1.5)
    assert found.speed == approx(natural * r * WHEELBASE) and found.is_flat("roll")


@pytest.mark.parametrize(
    ("source", "params"),
    [
        ("touchdown", {"bump_skew": 15}),
        ("touchdown", {"cg_offset": (0.3, 0, 0.2), "bump_spacing": 4, "damping_scale": 0.4}),
        (EXAMPLES / "bushplane.xml", {"bump_skew": 15, "bump_height": 0.01}),
        (EXAMPLES / "trainer.lua", {"contact_law": "orbiter", "bump_spacing": 9, "bump_height": 0.02}),
    ],
)
def test_any_vehicle_runs_as_its_curves_say(source, params):
    found = response(source, frequencies=[0.4, 1.3, 1.7, 2.5], runs=True, **params)
    assert_runs_agree(found, in_roll=0.08)  # the curves leave out the tyres' scrub


def test_pitch_has_the_phase_of_a_real_run():
    history = run_at(1.5, 10, bump_height=0.02).history
    crest, late = np.exp(2j * math.pi * ((history["x"] + 1.392) / 6 - 0.5)), slice(-400, None)
    pitch = history["pitch"][late] - history["pitch"][late].mean()
    phase = np.degrees(np.angle(pitch @ crest[late].conj()))
    assert response("touchdown", frequencies=[1.5]).phases["pitch"][0] == approx(phase, abs=2)


def test_gripping_tyres_make_it_roll_about_the_ground():
    sliding, rolling = gear_report({}).modes["roll"], response("touchdown").modes["roll"]
    assert rolling.frequency == approx(sliding.frequency * math.sqrt(0.4 / (0.4 + 0.422**2)), rel=2e-3)


@pytest.mark.parametrize(
    ("params", "reason", "happened"),
    [
        ({"bump_height": 0.08}, "a wheel lifts", lambda sim: sim.history["load_1"][-300:].min() == 0),
        (
            {"bump_height": 0.02, "compression_limit": 0.12},
            "it meets a bump stop",
            lambda sim: sim.history["deepest"][-300:].max() > 0.12 and "bottom_out" in event_names(sim),
        ),
    ],
)
def test_the_curve_is_marked_where_a_run_leaves_it(params, reason, happened):
    found = response("touchdown", **IN_STEP, **params)
    ((first, last, why),) = [span for span in found.untrue_spans() if span[0] > 0]
    assert why == reason and found.frequency[first] < found.modes["heave"].frequency < found.frequency[last]
    assert happened(run_at(found.frequency[first + 2], 12, **IN_STEP, **params))
    assert not happened(run_at(found.frequency[first - 3], 12, **IN_STEP, **params))


def test_runs_that_leave_the_curves_conditions_say_so():
    crabbing = response("touchdown", contact_law="orbiter", frequencies=[1.5], runs=True)
    assert "cannot run straight" in crabbing.untrue[0] and "it ran at" in crabbing.runs[0].doubt
    scrubbing = response("touchdown", **IN_STEP, bump_skew=30, frequencies=[1.3], runs=True)
    assert "scrub" in scrubbing.untrue[0] and scrubbing.runs[0].roll < 0.9 * scrubbing.roll[0]
    steep = response("splashdown", **BOAT, wave_direction=45, wave_height=0.5, periods=[2.5], runs=True)
    assert "steep" in steep.untrue[0] and "turned it" in steep.runs[0].doubt


@pytest.mark.parametrize(("name", "hull"), [("capsule", MODULE), ("box", BOX)])
def test_a_hull_has_capytaines_curves(name, hull):
    table = reference(f"wave_response_{name}")
    found = response("splashdown", **hull, periods=table["period"])
    assert found.without_drag["heave"] == approx(table["heave_over_amplitude"], rel=0.1, abs=0.05)
    assert found.without_drag["pitch"] == approx(table["pitch_over_slope"], rel=0.1, abs=0.05)
    assert found.is_flat("roll")


@pytest.mark.parametrize(
    ("hull", "direction", "periods"),
    [(BOAT, 50, [2, 2.3, 3.5]), (MODULE | {"cg_offset": (0, -0.1, 0)}, 200, [2.2, 4])],
)
def test_a_hull_runs_in_small_waves_as_its_curves_say(hull, direction, periods):
    small = {"wave_direction": direction, "wave_height": 0.004}
    assert_runs_agree(response("splashdown", **hull, **small, periods=periods, runs=True))


def test_drag_lowers_a_resonance_as_it_does_in_a_run():
    beam = {**BOX, "wave_direction": 90, "wave_height": 0.15, "water_drag": 5}
    natural = response("splashdown", **beam).modes["roll"].frequency
    found = response("splashdown", **beam, frequencies=[natural], runs=True)
    assert found.roll[0] < 0.4 * found.without_drag["roll"][0]
    assert found.runs[0].roll == approx(found.roll[0], rel=0.1)


def test_a_wind_sea_gives_the_curves_of_low_waves_unless_a_height_is_asked_for():
    low, high = response("boat_sea_state_4"), response("boat_sea_state_4", wave_height=1.88)
    assert low.height < 0.1 and not low.untrue[int(low.heave.argmax())]
    assert high.height == 1.88 and all(high.untrue)


def test_the_sphere_has_the_period_that_was_measured():
    table, modes = reference("sphere_decay_30mm"), response("splashdown", **SPHERE).modes
    times, heave = table["time"], table["heave_over_drop"]
    rows = np.flatnonzero((heave[:-1] > 0) & (heave[1:] <= 0))
    falls = [np.interp(0, -heave[row : row + 2], times[row : row + 2]) for row in rows]
    assert 1 / modes["heave"].frequency == approx(np.diff(falls).mean(), rel=0.02)
    assert modes["roll"].frequency == 0


@pytest.mark.parametrize(
    ("source", "given", "cause"),
    [
        ("missile", {}, "no road or waves"),
        ("splashdown", {"mass": 1e5}, "no waterline"),
        ("boat_sea_state_4", {"mass": 0.5}, "too light for its size"),
        ("splashdown", {"speeds": [1]}, "no speeds"),
        ("touchdown", {"gravity": 0}, "no steady upright rest"),
        ("touchdown", {"speeds": [1], "frequencies": [1]}, "keep one"),
        ("touchdown", {"frequencies": [0]}, "out of range"),
        ("touchdown", {"frequencies": []}, "give 1 to"),
    ],
)
def test_what_has_no_response_is_refused_with_the_cause(source, given, cause):
    with pytest.raises(InputError, match=cause):
        response(source, **given)
