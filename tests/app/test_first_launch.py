"""What a launch opens on, and what it shows while the physics is not ready."""

import argparse
import threading
import time
from unittest.mock import Mock

import numba
import pytest
from pytest import approx

from kinelab.app.commands import window as command
from kinelab.app.live.preparation import Preparation
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings, save_settings
from kinelab.app.views import get_view
from kinelab.physics import Scenario, Simulation
from kinelab.physics.core.progress import report
from kinelab.physics.cursor import Cursor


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
