"""A Simulation in a notebook: its repr, pickles, data frames and control functions."""

import copy
import json
import pickle

import numpy as np
import pandas
import pytest
from physics_support import event_names, ran, whole_history
from pytest import approx

from kinelab.physics import SCENE_NAMES, InputError, Simulation


def test_the_repr_says_what_the_run_is():
    sim = ran("missile", 1, max_speed=400)
    sim.set(guidance="pursuit")
    assert repr(sim) == "<Simulation missile at 1 s: max_speed=400, guidance=pursuit, 1 edit>"
    assert repr(sim.history).startswith("<History of 101 ticks: time, x, y")


@pytest.mark.parametrize("source", [*SCENE_NAMES, "uprighting_bags"])
@pytest.mark.parametrize("twin_of", [lambda sim: pickle.loads(pickle.dumps(sim)), copy.deepcopy, copy.copy])
def test_a_pickle_or_a_copy_is_the_same_run_at_the_same_moment(source, twin_of):
    sim = ran(source, 2)
    sim.set(**({"thrust": 0.5} if source == "missile" else {"mass": 1.1 * sim.params["mass"]}))
    sim.advance(5)
    sim.seek(3)
    sim.advance(0.005)
    twin = twin_of(sim)
    assert (twin.channels, twin.recording.ticks) == (sim.channels, 701)
    for run in (sim, twin):
        run.advance(5.005)
    assert twin.time == 8.01 and np.array_equal(whole_history(twin), whole_history(sim))
    for run in (sim, twin):
        run.restart()
    assert twin.scenario == sim.scenario


def test_pandas_takes_the_history_as_columns():
    sim = ran("dogfight", 60, history_cap=0)
    frame = pandas.DataFrame(sim.history)
    assert list(frame.columns) == list(sim.history)
    assert np.array_equal(frame.to_numpy(), whole_history(sim))
    assert np.array_equal(pickle.loads(pickle.dumps(sim.history))["z"], frame["z"])


def test_the_history_is_still_a_read_only_mapping():
    history = ran("missile", 1).history
    assert list({**history}) == list(dict(history)) == list(history.copy()) == list(history.keys())
    assert history.get("nothing") is None and len(history.get("z")) == 101
    for misuse in (history.clear, lambda: history.update(z=1), lambda: json.dumps(history)):
        with pytest.raises(TypeError):
            misuse()


def test_control_sees_each_tick_and_its_edits_replay():
    sim, times = Simulation("touchdown", height=0.322), []

    def cruise(now):
        times.append(now["time"])
        return {"throttle": min(max(5 * (8 - now["vx"]), 0), 1)}

    sim.advance(10, control=cruise)
    assert times == approx(np.arange(1000) / 100) and sim.channels["vx"] == approx(8, abs=0.02)
    assert np.array_equal(whole_history(ran(sim.scenario, 10)), whole_history(sim))


def test_control_records_only_changes_and_may_repeat_an_action():
    sim = Simulation("dogfight_breakaway")
    sim.advance(1, control=lambda now: {"mass": 2} if now["time"] >= 0.5 else None)
    assert [edit.tick for edit in sim.scenario.edits] == [50]
    sim.advance(30, control=lambda now: None if now["mode"] else {"engage": True})
    assert "engage" in event_names(sim)


@pytest.mark.parametrize(
    ("wanted", "words"), [({"height": 9}, "starting value"), (3, "must return"), ({"mas": 1}, "mass")]
)
def test_a_bad_control_stops_the_run_where_it_was(wanted, words):
    sim = Simulation("splashdown")
    with pytest.raises(InputError, match=words):
        sim.advance(2, control=lambda now: wanted if now["time"] >= 1 else None)
    assert sim.time == 1
