"""What a launch opens on, and what it shows while the physics is not ready."""

import argparse
import threading
import time
from unittest.mock import Mock

import numba
import numpy as np
import pytest
from app_support import panels_with
from pytest import approx

from kinelab.app.commands import window as command
from kinelab.app.live.preparation import Preparation
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings, save_settings
from kinelab.app.views import get_view
from kinelab.physics import SCENE_NAMES, Scenario, Simulation
from kinelab.physics.core.progress import report
from kinelab.physics.cursor import Cursor
from kinelab.physics.water import SEA_STATES


@pytest.mark.parametrize(
    ("words", "has_run_before", "parachutes"),
    [([], False, 3), ([], True, 0), (["splashdown"], False, 0), (["--set", "mass=5000"], False, 0)],
)
def test_only_a_first_launch_opens_on_the_parachutes(words, has_run_before, parachutes, monkeypatch):
    if has_run_before:
        save_settings(Settings())
    opened = []
    monkeypatch.setattr(command, "start_lab", lambda scenario, path: opened.append(scenario) or Mock())
    monkeypatch.setattr(command, "window_on", Mock())
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    command.prepare(parser.parse_args(words))
    assert opened[0].values["parachutes"] == parachutes
    assert opened[0].values["water_model"] == ("real" if parachutes else "trick")


def test_the_preview_is_where_the_run_will_start():
    sim = Simulation(command.FIRST_RUN, trim=5)
    preview = get_view(sim.scene.name).preview(sim.scenario).now
    placed = [name for name in sim.channels if name.startswith(("r_", "riser_", "canopy_")) or name == "z"]
    for name in set(placed) - {"riser_force"}:
        stretch = 0.5 * name.startswith("canopy")
        assert preview[name] == approx(sim.channels[name], abs=1e-6 + stretch), name


def test_a_thread_tells_of_its_own_compiling_and_of_other_slow_work():
    preparation, other, told = Preparation(), Preparation(), []

    def work():
        report("Working", 0.5)
        told.append(preparation.now)
        numba.njit(lambda: 1)()
        told.append(preparation.now)
        preparation.finish()

    thread = threading.Thread(target=preparation.watch, args=[work])
    thread.start()
    thread.join()
    assert told[0][:2] == ("Working", 0.5)
    assert told[1].work.startswith("Compiling") and told[1].share > 0
    assert preparation.now is other.now is None


def test_work_that_is_done_once_does_not_shorten_the_forecast(monkeypatch):
    follow, done = Cursor.follow, []

    def slow_at_first(cursor, edits, until, *more):
        if threading.current_thread().name == "forecast" and until > 100 and not done:
            done.append(until)
            end = time.thread_time() + 0.3
            while time.thread_time() < end:
                pass
        return follow(cursor, edits, until, *more)

    monkeypatch.setattr(Cursor, "follow", slow_at_first)
    lab = Lab(Settings())
    try:
        lab.open(Scenario("splashdown", time=0.0))
        lab.settle()
        assert done[0] < lab.forecast.reach == 1000
    finally:
        lab.close()


@pytest.mark.parametrize("source", ["apollo_parachutes", *SCENE_NAMES])
def test_a_newcomer_sees_a_few_controls_and_every_fold_without_scrolling(source):
    with panels_with(source) as panels:
        marks, params = panels.ui.landmarks, panels.lab.tab.scene.params
        assert 4 <= sum(param.name in marks or f"{param.name}.x" in marks for param in params) <= 8
        assert all(marks[p.group].y + 22 < marks["play"].y - 8 for p in params if p.group in marks)


def test_a_sea_has_its_state_whichever_slider_set_it():
    def state(**values):
        values = Scenario("splashdown").with_params({"water_model": "real", **values}).values
        return get_view("splashdown").option_titles(values)["sea_state"][values["sea_state"]]

    assert (state(), state(sea="regular"), state(sea_state=5)) == ("0, glassy", "Custom", "5, rough")
    for number, (height, _) in SEA_STATES.items():
        assert state(sea="jonswap", wave_height=height) == f"About {number}"
    assert state(sea="jonswap", wave_height=30) == "About 9"


def test_each_invitation_comes_true():
    def after(scene, name, end):
        sim = Simulation(scene)
        sim.advance(30 * (scene == "dogfight"))  # the others start again
        sim.set(**{name: end(sim.scene.params[name].slider)})
        sim.advance(40)
        return sim

    def turns(rows):
        return np.count_nonzero(np.diff(np.sign(np.diff(rows[::10].round(3)))) == 2)

    assert after("splashdown", "cg_offset", lambda ends: (0, 0, ends[1])).channels["tilt"] > 120
    assert np.isnan(after("missile", "max_steering", lambda ends: 0.05 * ends[1]).outcomes["time_to_hit"])
    assert [event.name for event in after("dogfight", "damping", min).events] == ["disengage"]
    assert turns(after("touchdown", "damping_scale", min).history["height"]) >= 3
