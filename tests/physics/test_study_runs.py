"""A study's run keeps less and stops sooner than an ordinary one, and must come to the same."""

import pickle
from dataclasses import replace

import pytest

from kinelab.physics import SCENE_NAMES, Edit, InputError, Scenario, Simulation
from kinelab.physics.analysis import lean_run
from kinelab.physics.analysis.evaluator import Evaluator
from kinelab.physics.analysis.measures import measure_named
from kinelab.physics.analysis.trials import OK, Trial
from kinelab.physics.formats.sources import open_source

CAR = Scenario("touchdown")
# On two points in a row, exactly upright but for a lean that takes 15 s to show.
BALANCED = {
    "vehicle": "custom",
    "mass": 100,
    "height": 0.99019,
    "roll": 1e-16,
    "points": [
        {"position": (x, 0, -1), "stiffness": 5e4, "damping": 2e3, "mu": 1, "mu_lng": 1} for x in (-1, 1)
    ],
}


def study_of(scenario, seconds, *extra):
    names = (*(outcome.name for outcome in scenario.definition.outcomes), *extra)
    return Trial(scenario.checked(), (), round(100 * seconds), measures=names)


@pytest.fixture
def endings(monkeypatch):
    """The times at which runs were cut short."""
    times, has_ended = [], lean_run.has_ended

    def noting(cursor, *others):
        if ended := has_ended(cursor, *others):
            times.append(cursor.time)
        return ended

    monkeypatch.setattr(lean_run, "has_ended", noting)
    return times


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_a_lean_run_has_the_same_bits(scene):
    trial = study_of(Scenario(scene), 3, "final_z", "least_x", "z@1.234")
    first, later, full = trial.run([]), trial.run([]), trial.run_in_full([])
    assert first == later == full == pickle.loads(pickle.dumps(trial)).run([]) and full.status == OK


@pytest.mark.parametrize(
    ("scenario", "extra", "stops"),
    [
        (CAR, ("final_x", "z@19"), True),
        (replace(CAR, edits=(Edit(1500, {"gravity": 60}),)), (), True),
        (replace(CAR, edits=(Edit(700, {"mass": 1500}),)), (), True),
        (CAR.with_params({"lift": 0.5, "lift_time": 14}), ("final_z",), False),
        (CAR.with_params({"damping_scale": 0}), (), False),
        (CAR.with_params(BALANCED), ("final_z",), False),
        (open_source("missile_hit"), (), True),
        (Scenario("missile", {"guidance": "off", "launch_pitch": -20}), ("final_distance",), False),
    ],
)
def test_stopping_early_changes_no_answer(scenario, extra, stops, endings):
    trial = study_of(scenario, 20, *extra)
    assert trial.run([]).outcomes == pytest.approx(
        trial.run_in_full([]).outcomes, rel=1e-9, abs=1e-8, nan_ok=True
    )
    assert bool(endings) == stops


def test_the_balanced_body_does_pause_and_then_fall():
    sim = Simulation(CAR.with_params(BALANCED))
    sim.advance(20)
    assert sim.history["speed"][600:641].max() < 1e-10 and sim.history["z"].min() < 0.5


def test_a_channel_that_only_some_runs_read_is_found():
    """The hull's points are read only where they are firm."""
    trial = Trial(CAR.checked(), ("body_stiffness", "height"), 200, measures=("bottomed_out",))
    assert [trial.run(setting).outcomes for setting in ([0, 0.9], [1e5, 6])] == [(0,), (1,)]


def test_answers_keep_their_order_and_failures_their_reason():
    trial = Trial(CAR.checked(), ("stiffness_scale",), 50, measures=("most_deepest",))
    with Evaluator(jobs=3) as evaluator:
        results = evaluator.map(trial.run, [[1], [-1], [4]])
    assert results[0].outcomes > results[2].outcomes and "out of range" in results[1].status
    assert evaluator.runs == 3


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("z", "final_z"), ("peak", "did you mean"), ("most_heigth", "'height'"), ("z@soon", "a number")],
)
def test_an_unknown_measure_gets_a_remedy(name, complaint):
    with pytest.raises(InputError, match=complaint):
        measure_named(CAR, name)
