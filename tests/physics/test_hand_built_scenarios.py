"""A Scenario made in Python gets the checks that a file gets, wherever it is used."""

import numpy as np
import pytest
from physics_support import ran, whole_history

from kinelab.physics import (
    Edit,
    InputError,
    Scenario,
    Simulation,
    export_table,
    gear_report,
    hydro,
    open_vehicle,
    sweep,
    tune,
)
from kinelab.physics.formats.scenario_file import scenario_text

BAD = [
    (
        Scenario("touchdown", {"vehicle": "cube"}, (Edit(50, {"vehicle": "car"}),)),
        "vehicle is a starting",
    ),
    (Scenario("touchdown", {"mas": 5}), "did you mean 'mass'"),
    (Scenario("touchdown", {"mass": -5}), "out of range"),
    (Scenario("touchdown", [("mass", 5)]), "{name: value}"),
    (Scenario("touchdown", {}, (Edit(50, {"mas": 5}),)), "the edit at 0.5 s: unknown parameter"),
    (Scenario("touchdown", {}, (Edit(50, {"mass": float("nan")}),)), "out of range"),
    (Scenario("touchdown", {}, (Edit(-1, {"mass": 5}),)), "tick = -1 is out of range"),
    (Scenario("touchdown", {}, (Edit(2.5, {"mass": 5}),)), "whole hundredths"),
    (Scenario("touchdown", {}, ({"mass": 5},)), "Edit(tick"),
    (Scenario("touchdown", time=-1), "time = -1"),
    (Scenario("tuchdown"), "did you mean 'touchdown'"),
]
USES = [Simulation, open_vehicle, hydro, scenario_text, lambda bad: sweep(bad, {"gravity": "1:2:2"})]


@pytest.mark.parametrize(("scenario", "words"), BAD)
def test_a_bad_scenario_is_refused_before_anything_runs(scenario, words):
    for use in USES:
        with pytest.raises(InputError) as refusal:
            use(scenario)
        assert words in str(refusal.value)


def test_edits_may_come_in_any_order_and_form():
    loose = [(200, {"Damping": "3"}), Edit(100, {"mass": 2}), Edit(200, {"mass": 3}), Edit(0, {"height": 50})]
    tidy = (Edit(100, {"mass": 2.0}), Edit(200, {"damping": 3.0, "mass": 3.0}))
    sim = ran(Scenario("Dogfight", {}, loose), 3)
    assert sim.scenario == Scenario("dogfight", {"height": 50.0}, tidy, time=3)
    assert np.array_equal(whole_history(sim), whole_history(ran(sim.scenario, 3)))


def test_a_later_change_to_the_callers_dictionary_cannot_reach_the_run():
    changes = {"mass": 500}
    sim = Simulation(Scenario("touchdown", {"vehicle": "cube"}, (Edit(50, changes),)))
    changes["vehicle"] = "car"
    sim.advance(1)
    assert (sim.params["vehicle"], sim.params["mass"]) == ("cube", 500)


@pytest.mark.parametrize("use", [gear_report, lambda v: tune(v, 0.1), lambda v: export_table(v, "lua")])
def test_hand_built_values_are_checked_too(use):
    with pytest.raises(InputError, match="did you mean 'mass'"):
        use({**Scenario("touchdown").values, "mas": 5})


def test_a_step_is_a_whole_number_of_ticks():
    sim = Simulation("missile")
    with pytest.raises(InputError, match="whole number"):
        sim.step(2.5)
    sim.step(np.int64(3))
    assert sim.time == 0.03
