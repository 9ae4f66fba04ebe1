"""Lists of values in a sweep, and keywords that a scene's parameters share."""

import pickle
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
from mesh_samples import box, saved
from physics_support import ran

from kinelab.physics import Each, InputError, Scenario, sweep
from kinelab.physics.analysis.sweep_plan import plan_sweep
from kinelab.physics.formats.meshes import read_mesh

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
EVASIVE = {"target_path": "evasive", "duration": 8}
ONE = {"stiffness": (1, 1, 1)}


@pytest.mark.parametrize("form", [Each(1200, 800, 1000), Each(np.array([1200, 800, 1000])), "1200, 800,1e3"])
def test_a_list_gives_a_run_for_each_value_in_its_order(form):
    rows = sweep("touchdown", {"mass": form}, duration=1)
    assert rows == [
        {"mass": mass, **ran("touchdown", 1, mass=mass).outcomes, "status": "ok"}
        for mass in (1200, 800, 1000)
    ]


@pytest.mark.parametrize("form", [Each("pursuit", "lead"), "Pursuit, LEAD", ["pursuit", "lead"]])
def test_choices_and_flags_are_listed(form):
    rows = sweep("missile", {"guidance": form, "self_destruct": Each(True, False)}, duration=9)
    settings = [{"guidance": g, "self_destruct": s} for g in ("pursuit", "lead") for s in (True, False)]
    assert rows == [{**given, **ran("missile", 9, **given).outcomes, "status": "ok"} for given in settings]


def test_samples_are_drawn_evenly_from_a_list():
    vary = {"guidance": "lead,off,pursuit", "thrust": Each(0.25, 1), "height": (10, 20)}
    rows = sweep("missile", vary, duration=0, random=300)
    assert {row["thrust"] for row in rows} == {0.25, 1}
    assert all(75 < sum(row["guidance"] == word for row in rows) < 125 for word in ("lead", "off", "pursuit"))


def test_a_listed_choice_gives_its_parameters_their_effect():
    assert len(sweep("dogfight", {"seed": Each(1, 2), "target_path": "circle,evasive"}, duration=0)) == 4
    with pytest.raises(InputError, match="no effect"):
        sweep("dogfight", {"seed": Each(1, 2), "target_path": "circle,straight"}, target_path="evasive")


@pytest.mark.parametrize(
    ("vary", "complaint"),
    [
        ({"mass": Each()}, "empty"),
        ({"mass": "800,800.0"}, "twice"),
        ({"mass": "1,000,2,000"}, "commas"),
        ({"mass": "0,5:1,5:3"}, "comma"),
        ({"mass": "800,"}, "must be a number"),
        ({"mass": Each(800, -1)}, "out of range"),
        ({"mass": [1, 2, 3, 4]}, "Each"),
        ({"mass": [0.5, 1, 1.5]}, "Each"),
        ({"cg_offset": "1,2,3"}, "one component"),
        ({"hull": "box,spere"}, "did you mean 'sphere'"),
        ({"hull": "0:1:2"}, "hull=capsule,"),
        ({"hull_file": "a.stl,b.stl"}, "a sweep for each"),
    ],
)
def test_a_bad_list_is_refused(vary, complaint):
    with pytest.raises(InputError, match=complaint):
        sweep("splashdown", vary)


@pytest.mark.parametrize(
    "span", [[800, 1000, 1200], (800, 1000, 1200), (200, 150, 100), [1, 2, 5], (2, 4, 8)]
)
def test_a_range_that_looks_like_a_list_warns_and_is_still_a_range(span):
    with pytest.warns(
        UserWarning, match=rf"{span[2]:,} values.*Each\({span[0]}, {span[1]}, {span[2]}\)"
    ) as told:
        assert len(sweep("touchdown", {"mass": span}, duration=0)) == span[2]
    assert told[0].filename == __file__


@pytest.mark.parametrize("span", [(800, 1200, 5), [800, 1200, 5], (1, 2, 5), (1, 100, 101), "2:4:8"])
def test_a_plain_range_does_not_warn(span):
    assert len(sweep("touchdown", {"mass": span}, duration=0)) in (5, 8, 101)


@pytest.mark.parametrize("seed", [0, 99])
def test_on_a_grid_the_seed_is_the_scenes(seed):
    (row,) = sweep("dogfight", ONE, seed=seed, **EVASIVE)
    assert row.items() >= ran("dogfight", 8, target_path="evasive", stiffness=1, seed=seed).outcomes.items()
    assert [row] == sweep("dogfight", ONE, set={"seed": seed}, **EVASIVE) != sweep("dogfight", ONE, **EVASIVE)


def test_with_samples_the_seed_picks_them_and_says_so():
    vary = {"stiffness": (1, 2)}
    with pytest.warns(UserWarning, match=r"seed stays at 1; .*set=\{'seed'"):
        rows = sweep("dogfight", vary, random=2, seed=99, **EVASIVE)
    assert [row["stiffness"] for row in rows] == pytest.approx(1 + np.random.default_rng(99).random(2))
    assert rows == sweep("dogfight", vary, random=2, seed=99, set={"seed": 1}, **EVASIVE)
    assert rows != sweep("dogfight", vary, random=2, seed=99, set={"seed": 2}, **EVASIVE)
    with pytest.raises(InputError, match="twice"):
        sweep("dogfight", ONE, seed=1, set={"Seed": 2})


@pytest.mark.parametrize("name", ["duration", "jobs", "random"])
def test_any_keyword_that_a_scene_shares_warns(name, monkeypatch):
    usual = Scenario.values.fget
    monkeypatch.setattr(Scenario, "values", property(lambda scenario: {**usual(scenario), name: 7}))
    assert sweep("missile", {"thrust": Each(1)})
    with pytest.warns(UserWarning, match=f"{name} stays at 7"):
        sweep("missile", {"thrust": Each(1)}, **{name: 1})


def test_a_trial_with_a_mesh_carries_no_path_that_another_system_cannot_make(tmp_path):
    mesh = read_mesh(saved(box((3, 2, 1)), tmp_path))
    scenario = Scenario("splashdown").with_params({"hull": "mesh", "hull_file": mesh})
    trial = plan_sweep(scenario, {"mass": Each(2000)}, 0.1).trial
    assert b"pathlib" not in pickle.dumps(trial.run)
    sent = pickle.loads(pickle.dumps(trial))
    assert sent == trial and sent.run([2000]) == trial.run([2000])
    foreign = replace(mesh, path=PureWindowsPath(r"C:\hulls\box.stl"))
    assert pickle.loads(pickle.dumps(foreign)).path == Path("C:/hulls/box.stl")
