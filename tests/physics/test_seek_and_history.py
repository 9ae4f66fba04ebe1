"""Rewinding, branching, the memory cap, and runs that stop on an error."""

import numpy as np
import pytest
from physics_support import event_names, ran, whole_history

from kinelab.physics import Edit, InputError, Scenario, Simulation, SimulationError

SCRIPTED = Scenario("dogfight", edits=(Edit(200, {"stiffness": 2.0}), Edit(600, {"damping": 3.0})))


def test_a_seek_keeps_the_recorded_future():
    sim = ran("missile", 10)
    sim.seek(2)
    assert (len(sim.history["time"]), len(sim.recording["time"])) == (201, 1001)
    assert (sim.events, [event.name for event in sim.recorded_events]) == ([], ["hit"])
    sim.advance(8)
    assert event_names(sim) == ["hit"]


def test_a_seek_brings_back_the_values_of_that_time():
    sim = ran(SCRIPTED, 10)
    for time, stiffness in ((1.99, 1), (2, 2), (0, 1), (30, 2)):
        sim.seek(time)
        assert sim.params["stiffness"] == stiffness


def test_an_edit_in_the_past_branches_and_spares_old_views():
    sim = ran("missile", 10)
    old = sim.history
    heights = old["z"]
    sim.seek(2)
    sim.set(guidance="off")
    assert (sim.recording.ticks, sim.recorded_events) == (201, ())
    sim.advance(8)
    assert np.array_equal(whole_history(sim), whole_history(ran(sim.scenario, 10)))
    assert not np.array_equal(sim.history["z"], heights)
    assert np.array_equal(old["z"], heights)


def test_a_branch_drops_later_edits_but_an_edit_in_the_present_keeps_them():
    sim = ran(SCRIPTED, 4)
    sim.set(mass=2)
    assert [edit.tick for edit in sim.scenario.edits] == [200, 400, 600]
    sim.seek(3)
    sim.set(mass=3)
    assert [edit.tick for edit in sim.scenario.edits] == [200, 300]


def test_a_restart_keeps_the_users_values_and_replays_the_sources_edits():
    sim = ran(SCRIPTED, 4)
    sim.set(mass=2, engage=False)
    sim.restart()
    assert (sim.time, sim.params["mass"], sim.params["stiffness"], sim.params["engage"]) == (0, 2, 1, True)
    assert sim.scenario.edits == SCRIPTED.edits


def test_a_starting_value_restarts_the_run():
    sim = ran("splashdown", 2)
    sim.set(height=7)
    assert (sim.time, list(sim.history["z"])) == (0, [7])


@pytest.mark.parametrize("seed", range(4))
def test_any_wandering_under_a_tiny_cap_equals_a_plain_replay(seed):
    random, sim = np.random.default_rng(seed), Simulation("dogfight", history_cap=0)
    sim.advance(60)
    held = sim.history_bytes
    for _ in range(40):
        near_a_chunks_edge = max(512 * int(random.integers(0, 16)) + int(random.integers(-1, 2)), 0)
        sim.seek(random.choice([near_a_chunks_edge / 100, random.uniform(0, 80)]))
        if random.random() < 0.4:
            sim.set(turn_gain=random.uniform(0.2, 4), engage=bool(random.random() < 0.8))
        sim.step(int(random.integers(0, 1500)))
        assert sim.history_bytes <= held
        assert sim.history.recent(["time"], 1)[0, -1] == sim.time
    replay = ran(sim.scenario, sim.time)
    assert np.array_equal(whole_history(sim), whole_history(replay))
    assert (sim.events, sim.channels) == (replay.events, replay.channels)
    outlines = (run.history.outline("distance", 0, sim.tick // 64 * 64, 3) for run in (sim, replay))
    assert np.array_equal(*outlines)


def test_the_cap_bounds_the_rows_in_memory():
    sim = ran("dogfight", 300, history_cap=2**20)
    assert 2**19 < sim.history_bytes <= 2**20
    assert sim.history.recent(["z"], 10**6).size < len(sim.history["z"]) == 30001


@pytest.mark.parametrize("cap", [0, 2**28])
def test_an_outline_keeps_the_peaks_in_few_points(cap):
    random, sim = np.random.default_rng(3), ran("dogfight_loose", 200, history_cap=cap)
    for _ in range(150):
        history = sim.history.until(int(random.integers(10, 20000)))
        first = int(random.integers(0, history.ticks - 1))
        stop, buckets = int(random.integers(first + 1, history.ticks + 50)), int(random.choice([5, 100, 900]))
        times, values = history.outline("distance", first, stop, buckets)
        exact = history.table(["distance"], first, stop) if cap else None
        assert len(times) == len(values) <= 2 * buckets + 4
        assert (np.diff(times) >= 0).all()
        if exact is not None:
            assert values.min() <= exact.min() + 1e-4 and values.max() >= exact.max() - 1e-4


def test_an_outline_of_nothing_is_empty():
    assert [part.size for part in ran("missile", 1).history.outline("z", 500, 900, 10)] == [0, 0]


@pytest.mark.parametrize("seconds", [1, 5])
def test_a_later_edit_that_is_too_stiff_stops_the_run_there_until_it_is_replaced(seconds):
    sim = Simulation(Scenario("dogfight", edits=(Edit(100, {"damping": 1e12}),)))
    with pytest.raises(InputError, match=r"the edit at 1 s: damping = 1e\+12 is too stiff"):
        sim.advance(seconds)
    assert (sim.time, sim.params["damping"], sim.history.ticks) == (1, 1.5, 101)
    sim.set(damping=2)
    sim.advance(1)
    assert sim.scenario.edits == (Edit(100, {"damping": 2}),)


def test_a_runaway_stops_at_its_last_good_tick_and_can_be_rewound():
    sim = ran("splashdown", 1.1)
    sim.cursor.state.angular_momentum[:] = 1e30  # a spin that no substep could follow
    with pytest.raises(SimulationError, match=r"ran away after 1\.1 s"):
        sim.advance(1)
    assert sim.time == 1.1
    assert np.isfinite(whole_history(sim)).all()
    sim.seek(0.5)
    sim.advance(1)
    assert sim.time == 1.5
