"""Outcomes, and tables of them."""

import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from physics_support import ran

from kinelab.physics import SCENE_NAMES, InputError, Scenario, sweep
from kinelab.physics.analysis.sweep_plan import plan_sweep
from kinelab.physics.analysis.sweeps import Table, fill
from kinelab.physics.scenes import get_scene

GRID = {"cg_offset.z": (0, 0.6, 3), "tilt": "10:170:2"}
STRAIGHT = {"target_path": "straight", "damping_on": "closing_speed", "start_distance": 120}


def test_a_grid_runs_in_order_and_each_row_is_its_run():
    rows = sweep("splashdown", GRID, duration=3, mass=9000)
    assert [(row["cg_offset.z"], row["tilt"]) for row in rows] == [
        (z, t) for z in (0, 0.3, 0.6) for t in (10, 170)
    ]
    alone = ran("splashdown", 3, mass=9000, cg_offset=(0, 0, 0.3), tilt=170)
    assert rows[3] == {"cg_offset.z": 0.3, "tilt": 170, **alone.outcomes, "status": "ok"}


def test_the_rows_are_the_same_whatever_runs_them():
    expected = sweep("splashdown", GRID, duration=2, jobs=1)
    assert sweep("splashdown", GRID, duration=2, jobs=5) == expected
    for executor in (ThreadPoolExecutor(3), ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))):
        with executor:
            assert sweep("splashdown", GRID, duration=2, executor=executor) == expected


def test_samples_follow_their_seed_and_keep_to_their_ranges():
    def samples(seed):
        vary = {"stiffness": (0.1, 10, "log"), "seed": (0, 5)}
        return sweep("dogfight", vary, duration=0.5, random=40, seed=seed, target_path="evasive")

    rows = samples(3)
    assert rows == samples(3) != samples(4) and {row["seed"] for row in rows} <= set(range(6))
    assert all(0.1 <= row["stiffness"] <= 10 for row in rows)
    assert 12 < sum(row["stiffness"] < 1 for row in rows) < 28


def test_a_failed_run_gets_its_reason_and_the_rest_go_on():
    low, good, stiff = sweep("touchdown", {"stiffness_scale": (1e-9, 1e9, 3, "log")}, duration=1, mass=50)
    assert (low["status"], good["status"], stiff["peak_load"]) == ("ok", "ok", None)
    assert "too stiff" in stiff["status"]
    assert "out of range" in sweep("splashdown", {"mass": (0, 9000, 2)}, duration=1)[0]["status"]


def test_coarse_runs_come_first_and_a_sweep_can_be_left():
    plan = plan_sweep(Scenario("missile"), {"thrust": (0, 1, 17), "max_speed": (100, 500, 17)}, 1)
    order = plan.coarse_first()
    assert sorted(order) == list(range(289))
    assert set(order[:9]) == {17 * row + column for row in (0, 8, 16) for column in (0, 8, 16)}
    table = Table(plan)
    shares = fill(table, order=order)
    while table.finished < 3:
        next(shares)
    shares.close()
    assert len(list(table.rows())) == 3


@pytest.mark.parametrize(
    ("vary", "complaint"),
    [
        (
            {"mass": (1, 2, 10**6), "tilt": (0, 1, 10**6)},
            "1,000,000,000,000 runs, over the limit of 1,000,000",
        ),
        ({"mas": (1, 2, 3)}, "did you mean 'mass'"),
        ({"cg_offset": (1, 2, 3)}, "cg_offset.z"),
        ({"mass.z": (1, 2, 3)}, "no vector"),
        ({"hull": (1, 2, 3)}, "not a number"),
        ({"hull_scale": (1, 2, 3)}, "no effect"),
        ({"mass": (1, 2)}, "FROM:TO:COUNT"),
        ({"mass": (1, 2, 2.5)}, "whole number"),
        ({"mass": (1, math.nan, 2)}, "out of range"),
        ({"mass": (-5, -1, 2)}, "out of range"),
        ({"tilt": (0, 9, 2, "log")}, "above 0"),
        ({"mass": (1, 2, 2), " Mass": (1, 2, 2)}, "twice"),
        ({}, "nothing is varied"),
    ],
)
def test_a_bad_sweep_is_refused_at_once(vary, complaint):
    with pytest.raises(InputError, match=complaint):
        sweep("splashdown", vary)


@pytest.mark.parametrize("scene", SCENE_NAMES)
@pytest.mark.parametrize("seconds", [0, 5])
def test_every_scene_has_finite_outcomes_with_names_of_their_own(scene, seconds):
    outcomes = ran(scene, seconds).outcomes
    may_be_unknown = {outcome.name for outcome in get_scene(scene).outcomes if "none" in outcome.help}
    assert outcomes and not any(map(math.isinf, outcomes.values()))
    assert {name for name, value in outcomes.items() if math.isnan(value)} <= may_be_unknown
    assert not outcomes.keys() & get_scene(scene).params.defaults.keys()


def test_overshoot_is_that_of_a_second_order_system():
    outcomes = ran("dogfight", 40, **STRAIGHT, damping=1).outcomes
    assert outcomes["overshoot"] == pytest.approx(20 * math.exp(-math.pi * 0.5 / math.sqrt(0.75)), abs=0.01)
    assert outcomes["time_engaged"] == 40 and outcomes["distance_error"] < 1e-3
    assert ran("dogfight", 40, **STRAIGHT, damping=3).outcomes["overshoot"] == 0
    sim = ran("dogfight_breakaway", 60)
    assert sim.outcomes["time_engaged"] == pytest.approx(sim.events[0].time, abs=0.011)


def test_a_hit_and_a_miss():
    assert ran("missile_hit", 20).outcomes["hit"] == 1
    missed = ran("missile", 20, guidance="off").outcomes
    assert missed["hit"] == 0 and missed["miss_distance"] > 100


def test_a_landing():
    """The cube, set down at the top of its travel with a damping ratio of 0.1 in heave."""
    cube = {"vehicle": "cube", "mass": 1000, "body_stiffness": 25_000, "body_damping": 500, "height": 0.1}
    outcomes, sag = ran("touchdown", 20, **cube).outcomes, 0.0981
    assert outcomes["bounce"] == pytest.approx(sag * math.exp(-2 * math.pi * 0.1 / math.sqrt(0.99)), rel=1e-2)
    assert outcomes["settling_time"] == pytest.approx(-math.log(0.02) / (0.1 * 10), abs=0.2)
    assert outcomes["peak_load"] == pytest.approx(outcomes["peak_g"] * 9.80665 * 250)
    assert outcomes["bottomed_out"] == 0
    assert ran("touchdown", 2, **cube, compression_limit=0.15).outcomes["bottomed_out"] == 1
    assert ran("touchdown", 2, height=6).outcomes["bottomed_out"] == 1
    assert ran("touchdown", 20, **{**cube, "body_damping": 0}).outcomes["settling_time"] == 20


def test_a_run_that_is_lost_with_its_worker_is_made_again():
    class LosesTheFirst(ThreadPoolExecutor):
        lost = False

        def submit(self, *work):
            lost, self.lost = self.lost, True
            return super().submit(*work) if lost else super().submit(lambda: 1 / 0)

    vary = {"thrust": (0.2, 1, 3)}
    with LosesTheFirst(1) as executor:
        again = sweep("missile", vary, duration=1, executor=executor)
    np.testing.assert_equal(again, sweep("missile", vary, duration=1))  # with no hit, time_to_hit is NaN
