"""Distributions, intervals and drivers, held to closed forms."""

import json
import math

import numpy as np
import pytest
from scipy import stats

from kinelab.physics import Each, Event, InputError, Scenario, odds, sweep
from kinelab.physics.analysis.drivers import effect_of
from kinelab.physics.analysis.estimates import percentile_interval, probability_interval, runs_to_bound
from kinelab.physics.analysis.summary import summarise
from kinelab.physics.analysis.sweep_plan import plan_sweep
from kinelab.physics.analysis.sweeps import Table
from kinelab.physics.analysis.trials import result_of
from kinelab.physics.formats.scenario_file import parse_scenario, scenario_text
from kinelab.physics.spec.outcomes import Outcome, Trace


def drawn(name, law, count=20_000, scene="splashdown", seed=0):
    scenario = Scenario(scene, {"water_model": "real"} if scene == "splashdown" else {})
    return plan_sweep(scenario, {name: law}, 1, count, seed).settings[:, 0]


def test_each_distribution_has_its_moments():
    normal, uniform = drawn("tilt", " Normal( 27.5, 4 )"), drawn("tilt", "uniform(10,40)")
    logs, half = np.log(drawn("mass", "log-normal(9000,0.3)")), drawn("wind", "normal(0,5,0,inf)")
    assert (normal.mean(), normal.std()) == pytest.approx((27.5, 4), abs=0.08)
    assert (uniform.mean(), uniform.std()) == pytest.approx((25, 30 / 12**0.5), abs=0.15)
    assert (logs.mean(), logs.std()) == pytest.approx((math.log(9000), 0.3), abs=0.006)
    assert half.min() > 0 and half.mean() == pytest.approx(5 * (2 / math.pi) ** 0.5, abs=0.06)
    dice = np.bincount(drawn("sea_seed", "uniform(1,6)").astype(int))
    assert dice / 20_000 == pytest.approx([0, *[1 / 6] * 6], abs=0.01)
    assert np.array_equal(drawn("tilt", stats.norm(27.5, 4), 50), normal[:50])


def test_the_released_forms_give_the_released_samples():
    vary = {"thrust": "0.3:1", "max_steering": (10, 200, "log")}
    assert plan_sweep(Scenario("missile"), vary, 1, 2, 7).settings.tolist() == [
        [0.737566826623, 146.994832461],
        [0.842979983172, 19.6336619646],
    ]


@pytest.mark.parametrize(
    ("law", "remedy"),
    [
        ("normal(5)", "normal.MEAN,SD"),
        ("normal(5,5,1,2", "normal.MEAN,SD"),
        ("normal(27,5,4)", "point for decimals"),
        ("normal(5,0)", "above 0"),
        ("normal(5,nan)", "out of range"),
        ("normal(5,1,3,2)", "below TO"),
        ("normel(5,1)", "did you mean 'normal'"),
        ("lognormal(9000,500)", "0.1 for 10%"),
        ("uniform(-9,-1)", "out of range"),
        (stats.lognorm, "its parameters"),
    ],
)
def test_a_bad_distribution_is_refused(law, remedy):
    with pytest.raises(InputError, match=remedy):
        drawn("mass", law, 5)


def test_a_distribution_needs_samples():
    with pytest.raises(InputError, match="--random"):
        sweep("missile", {"thrust": "normal(0.5,0.1)"})


def test_intervals_cover_the_truth_as_often_as_they_claim():
    """Summed over every possible sample, so there is no noise."""
    count, ranks = 80, np.arange(80.0)
    assert probability_interval(0, count) == pytest.approx([0, 1 - 0.025 ** (1 / count)])
    ends = np.array([probability_interval(times, 30) for times in range(31)])
    for truth in (0.02, 0.3, 0.5):
        assert stats.binom.pmf(range(31), 30, truth) @ ((ends[:, 0] <= truth) & (truth <= ends[:, 1])) >= 0.95
    for share in (0.05, 0.5, 0.95):
        low, high = percentile_interval(ranks, share)
        below = stats.binom(count, share)  # the truth lies between them if from low + 1 to high are below it
        assert below.cdf(low) <= 0.025 < below.cdf(low + 1) and below.sf(high) <= 0.025 < below.sf(high - 1)
    assert runs_to_bound(0.95) == 72
    assert [percentile_interval(ranks[:n], 0.95)[1] for n in (71, 72)] == [None, 71]
    assert percentile_interval(ranks[:70], 0.5, unknown=10) == [20, 49]  # of 80 they are 30 and 49


def test_drivers_match_sobols_indices():
    """Ishigami's function, whose second input acts both ways and whose third acts only with the first."""
    a, b, c = np.random.default_rng(1).uniform(-math.pi, math.pi, (3, 5000))
    values = np.sin(a) + 7 * np.sin(b) ** 2 + 0.1 * c**4 * np.sin(a)
    effects = [effect_of(xs, values) for xs in (a, b, c)]
    assert [effect.share for effect in effects] == pytest.approx([0.3139, 0.4424, 0], abs=0.02)
    assert [effect.trend for effect in effects] == ["mixed", "mixed", "none"]
    assert effect_of(a, 3 * b - 4 * a) == (pytest.approx(16 / 25, abs=0.02), "falls")
    assert effect_of(a[:200], (a[:200] > 2) * 1.0).trend == "rises"
    assert effect_of(a[:40], a[:40] ** 2 + b[:40] / 2).trend == "mixed"
    assert effect_of(np.round(a), np.round(a) % 2, ordered=False) == (pytest.approx(1), "differs")


def test_chance_is_seldom_taken_for_an_effect():
    random = np.random.default_rng(2)
    trends = [effect_of(random.random(100), random.lognormal(0, 2, 100)).trend for _ in range(150)]
    assert trends.count("none") >= 146


def test_a_drop_has_the_odds_of_its_closed_form():
    """Undamped, the cube's springs take its weight over its fall and their travel: m·g·(h + d) = k·d² / 2."""
    cube = {"vehicle": "cube", "mass": 1000, "body_stiffness": 1e4, "body_damping": 0, "lowering": 0}
    vary = {"height": "normal(0.3,0.05)", "body_friction": "uniform(0.5,1)"}
    found = odds("touchdown", vary, random=150, duration=0.8, compression_limit=0, **cube)["outcomes"][
        "peak_g"
    ]

    def peak(height):
        return math.sqrt(1 + 2 * 4e4 * height / (1000 * 9.81)) + 1

    for percent in (5, 50, 95):
        low, high = found["percentiles"][str(percent)]["interval"]
        assert low < peak(stats.norm(0.3, 0.05).ppf(percent / 100)) < high < low + 0.15
    assert [(d["name"], d["trend"]) for d in found["drivers"]] == [
        ("height", "rises"),
        ("body_friction", "none"),
    ]
    assert found["drivers"][0]["share"] > 0.999


def test_draws_outside_the_limits_are_counted_and_widen_the_interval():
    found = odds("missile", {"hit_radius": "normal(3,3)", "guidance": Each("pursuit", "lead")}, random=60)
    negative = sum(row["hit_radius"] < 0 for row in found["rows"])
    assert negative > 3 and (found["runs"], found["ok"]) == (60, 60 - negative)
    assert found["failed"] == found["out_of_range"] == found["failures"][0]["runs"] == negative
    hit = found["outcomes"]["hit"]
    assert hit["times"] == sum(row["hit"] == 1 for row in found["rows"]) and hit["runs"] == found["ok"]
    assert hit["interval_with_failed"][0] < hit["interval"][0] < hit["probability"] <= hit["interval"][1]
    shared = {"unit", "runs", "undefined", "lowest", "highest", "drivers", "unexplained"}
    assert hit.keys() == shared | {"times", "probability", "interval", "interval_with_failed"}
    assert found["outcomes"]["miss_distance"].keys() == shared | {"mean", "sd", "percentiles"}
    json.dumps(found, allow_nan=False)


def test_a_saved_spread_is_a_normal_distribution():
    head = 'format = 1\nscene = "touchdown"\n[study.spreads]\n'
    scenario = parse_scenario(head + "mass = 50\ncg_offset.z = 0.1\nmast = 1", "a.toml")
    assert "did you mean 'mass'" in scenario.notes[0]
    assert parse_scenario(scenario_text(scenario), "b.toml").study == scenario.study
    varied = odds(scenario, random=2, duration=0.1)["vary"]
    assert varied == {"mass": "normal(1010,50)", "cg_offset.z": "normal(0,0.1)"}
    with pytest.raises(InputError, match="line 4: the ± of mass"):
        parse_scenario(head + "mass = -1", "a.toml")


def test_runs_that_slam_flat_are_counted():
    table = Table(plan_sweep(Scenario("splashdown"), {"tilt": (0, 90)}, 1, 2))
    peak = Outcome("peak_g", "g", "", lambda run: 1.0)
    for row, event in enumerate(("flat_slam", "entry")):
        table.enter(row, result_of([peak] * table.outcomes.shape[1], Trace({}, [Event(0, event, "", 0)], {})))
    assert summarise(table)["doubts"] == {"flat_slam": 1}
