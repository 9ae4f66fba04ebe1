"""A solve's answers, each checked by a run of its own or by a closed form."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from physics_support import ran

from kinelab.physics import InputError, SimulationError, solve

# Set down with no load, a cube is a mass on a spring, whose damping ratio is body_damping / 5000.
CUBE = {"vehicle": "cube", "mass": 1000, "body_stiffness": 25_000, "body_damping": 500, "height": 0.1}
SAG = 0.0981
SPRINGS = {"stiffness_scale": (0.3, 20), "damping_scale": (0.1, 5)}


def test_a_wanted_overshoot_gives_the_textbook_damping():
    deepest = SAG * (1 + math.exp(-math.pi * 0.3 / math.sqrt(1 - 0.3**2)))
    found = solve(
        "touchdown", {"body_damping": (0, 4000)}, want={"most_deepest": deepest}, duration=1, **CUBE
    )
    assert found.met and found.params["body_damping"] == pytest.approx(1500, rel=5e-3) and found.runs < 30


def test_two_wants_are_met_by_an_ordinary_run_whatever_ran_the_search():
    asked = {"want": {"peak_g": 6, "z@0.5": 0.37}, "duration": 1}
    found = solve("touchdown", SPRINGS, jobs=1, **asked)
    sim = ran("touchdown", 1, **found.params)
    assert found.met and found.outcomes == sim.outcomes | {"z@0.5": sim.history["z"][50]}
    assert (sim.outcomes["peak_g"], sim.history["z"][50]) == pytest.approx((6, 0.37), rel=1e-3)
    with ThreadPoolExecutor(3) as pool:
        assert solve("touchdown", SPRINGS, executor=pool, **asked) == found


def test_the_softest_spring_lies_at_the_edge_that_energy_gives():
    """With no damper it sinks to twice its sag, which must stay above the bump stop at 0.15 m."""
    cube = CUBE | {"body_damping": 0, "compression_limit": 0.15}
    vary, name = {"body_stiffness": (1e4, 1e5)}, "body_stiffness"
    found = solve(
        "touchdown", vary, minimise=name, keep="bottomed_out<=0", duration=0.4, max_runs=200, **cube
    )
    assert found.met and found.params[name] == pytest.approx(2 * 9810 / 0.15 / 4, rel=2e-3)
    softer = cube | {name: found.params[name] * 0.9999}
    assert ran("touchdown", 0.4, **softer).outcomes["bottomed_out"] == 1


def test_an_unmet_wish_says_so_with_the_nearest():
    found = solve("touchdown", {"body_damping": (0, 900)}, want={"most_deepest": 0.1}, duration=0.5, **CUBE)
    assert not found.met and found.params == {"body_damping": 900}
    assert "most_deepest = 0.1 was not met" in found.warnings[0] and "upper end" in found.warnings[1]


def test_a_jump_past_the_wanted_value_is_named():
    found = solve("touchdown", {"height": (1, 3)}, want={"bottomed_out": 0.5}, duration=0.8, max_runs=150)
    assert not found.met and "jumps from 0 to 1 at height = 1.98" in found.warnings[0]


def test_trade_offs_beat_a_grid():
    found = solve("touchdown", SPRINGS, minimise=["peak_g", "most_deepest"], duration=0.7, max_runs=400)
    front = [(each.outcomes["peak_g"], each.outcomes["most_deepest"]) for each in found.trade_offs]
    assert len(front) > 10 and front == sorted(front) == sorted(front, key=lambda pair: -pair[1])
    for stiffness, damping in [(k, c) for k in (0.7, 2, 6) for c in (0.5, 1, 2)]:
        sim = ran("touchdown", 0.7, stiffness_scale=stiffness, damping_scale=damping)
        other = sim.outcomes["peak_g"], sim.history["deepest"].max()
        assert not any(other[0] < 0.97 * g and other[1] < 0.97 * depth for g, depth in front)


def test_an_impact_that_falls_between_ticks_is_not_taken_for_a_gentle_one():
    assert ran("touchdown", 1, stiffness_scale=100, damping_scale=100).outcomes["peak_g"] < 1.2
    found = solve("touchdown", {"damping_scale": (0.1, 100)}, minimise="peak_g", duration=1, max_runs=100)
    assert found.params["damping_scale"] < 1 and 3 < found.outcomes["peak_g"] < 3.2
    assert any("too sharp" in note for note in found.warnings)
    firm = solve("touchdown", {"damping_scale": (3, 5)}, want={"peak_g": 9}, duration=1)
    assert firm.met and "between ticks" in firm.warnings[0]


def test_failed_runs_are_counted_and_never_an_answer():
    vary = {"stiffness_scale": (1, 1e9)}
    found = solve("touchdown", vary, want={"z@0.01": 5}, duration=0.01, max_runs=40, mass=1, height=3)
    assert not found.met and any("runs failed" in note and "too stiff" in note for note in found.warnings)
    with pytest.raises(SimulationError, match=r"all \d+ runs failed.*too stiff"):
        solve("touchdown", {"stiffness_scale": (1e8, 1e9)}, minimise="peak_g", max_runs=10, mass=0.01)


@pytest.mark.parametrize(
    ("vary", "asked", "complaint"),
    [
        ({"mass": (1, 2)}, {}, "nothing is asked"),
        ({}, {"minimise": "peak_g"}, "nothing is varied"),
        ({"mass": (1, 2, 5)}, {"minimise": "peak_g"}, "FROM:TO"),
        ({"mass": (1, 1)}, {"minimise": "peak_g"}, "two different"),
        ({"mass": (-1, 1)}, {"minimise": "peak_g"}, "out of range"),
        ({"contact_law": (0, 1)}, {"minimise": "peak_g"}, "not a number"),
        ({"mass": (1, 2)}, {"minimise": "gravity"}, "not varied"),
        ({"mass": (1, 2)}, {"minimise": "mass"}, "name an outcome"),
        ({"mass": (1, 2)}, {"keep": "peak_g=3"}, "OUTCOME<=VALUE"),
        ({"mass": (1, 2)}, {"want": {"peak_g": math.nan}}, "out of range"),
        ({"mass": (1, 2)}, {"want": {"z@30": 1}}, "after the run's end"),
        ({"mass": (1, 2)}, {"minimise": "bounce", "maximise": "bounce"}, "twice"),
    ],
)
def test_a_bad_question_is_refused_at_once(vary, asked, complaint):
    with pytest.raises(InputError, match=complaint):
        solve("touchdown", vary, **asked)
