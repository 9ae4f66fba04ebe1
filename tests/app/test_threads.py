"""The physics and forecast threads, through the lab that the panels use."""

import gc
import time
import weakref
from dataclasses import replace

import numpy as np
import pytest
from app_support import lab_with, panels_with
from physics_support import ran, whole_history

from kinelab.physics import SCENE_NAMES, InputError, Scenario, SimulationError
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.params import Number


def recorded(run):
    return run.recording.table(list(run.recording)).T


def main_sliders(scene):
    return [param for param in get_scene(scene).params if param.main and type(param) is Number]


def play_until(lab, tick):
    lab.set_speed(10)
    lab.play(True)
    lab.waits(60)
    while (now := lab.physics.snapshot).run.cursor.tick < tick and lab.physics.errors.empty():
        if not now.playing:  # a flight that is over pauses by itself
            lab.seek(tick / 100)
        time.sleep(0.005)
    lab.play(False)


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_a_threaded_run_with_live_edits_equals_its_replay(scene):
    random = np.random.default_rng(1)
    with lab_with(scene) as lab:
        lab.play(True)
        for _ in range(40):
            param = random.choice(main_sliders(scene))
            lab.set({param.name: random.uniform(*param.slider)})
            lab.set_speed(random.uniform(0.1, 10))
            time.sleep(0.01)
            lab.update()
        lab.play(False)
        lab.settle()
        run = lab.snapshot.run
        assert len(run.scenario.edits) > 3
        assert np.array_equal(whole_history(ran(run.scenario, run.cursor.time)), recorded(run))


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_an_untouched_run_follows_its_forecast_to_the_bit(scene):
    with lab_with(scene) as lab:
        lab.seek(0.37)
        param = main_sliders(scene)[0]
        lab.set({param.name: 0.8 * lab.values[param.name]})
        lab.settle()
        forecast = lab.forecast
        assert (forecast.first, forecast.last(lab.tick)) == (37, 1037)
        play_until(lab, 1037)
        lab.settle()
        assert np.array_equal(forecast.rows.T[1:1001], recorded(lab.snapshot.run)[38:1038])
        assert [e for e in forecast.events if e.tick <= 1037] == [
            e for e in lab.snapshot.run.events if 37 < e.tick <= 1037
        ]
        extended = lab.forecast
        assert np.array_equal(extended.rows[:, -1], whole_history(ran(lab.scenario(), extended.end.time))[-1])


def test_a_forecast_that_was_drawn_is_freed_once_it_is_outdated():
    with panels_with("dogfight") as panels:
        drawn = weakref.ref(panels.lab.forecast)
        for damping in (2, 3, 4):
            panels.lab.set({"damping": damping})
            panels.finish()
        gc.collect()
        assert drawn() is None


def test_a_moment_does_not_keep_its_forecast_alive():
    """The picture keeps some moments for as long as their forecast lives, which would then be for ever."""
    with lab_with("dogfight") as lab:
        forecast = replace(lab.forecast)
    moment, watched = forecast.lasting_moment(100), weakref.ref(forecast)
    del forecast
    gc.collect()
    assert watched() is None and moment.history["time"][-1] == 1


def test_the_forecast_holds_recorded_edits_and_coming_events():
    with lab_with("missile") as lab:
        assert [event.name for event in lab.forecast.events] == ["hit"]
        lab.seek(1)
        lab.set({"guidance": "off"})
        lab.seek(0.5)
        lab.settle()
        assert [event.name for event in lab.forecast.events] == ["burnout"]


def test_a_flight_that_is_over_pauses_and_a_slider_starts_it_again():
    with lab_with("missile") as lab:
        lab.seek(8)
        lab.steer({"steer_up": 50})
        lab.steer({"steer_up": 0})
        lab.play(True)
        lab.settle()
        assert lab.tick >= 800
        deadline = time.monotonic() + 30
        while lab.playing and time.monotonic() < deadline:
            lab.settle()
        assert not lab.playing and lab.tick >= lab.snapshot.run.events[-1].tick + 400
        lab.play(True)
        lab.play(False)
        lab.settle()
        assert lab.tick < 400
        lab.seek(6)
        lab.set({"max_steering": 10})
        lab.settle()
        assert lab.tick == 0 and [event.name for event in lab.forecast.events] == ["burnout"]
        assert not lab.scenario().edits


def test_a_slow_setting_shortens_the_horizon():
    stiff = Scenario("touchdown").with_params(
        {"mass": 50, "damping_scale": 150, "height": 0.42, "throttle": 1, "fine_steps": True}
    )
    with lab_with(stiff, horizon=120.0) as lab:
        assert 0 < lab.forecast.reach < lab.forecast.horizon


def test_a_refused_edit_changes_nothing_and_the_slider_goes_back():
    with lab_with("touchdown") as lab:
        lab.set({"damping_scale": 1e9})
        assert lab.values["damping_scale"] == 1e9
        with pytest.raises(InputError, match="too stiff"):
            lab.settle()
        lab.update()
        assert lab.values["damping_scale"] == 1


def test_an_error_pauses_at_the_last_good_tick(monkeypatch):
    with lab_with("dogfight", forecast=False) as lab:
        motion = get_scene("dogfight").motion
        true_run = motion.run

        def failing(model, state, clock, rows, extra):
            first = clock.tick
            true_run(model, state, clock, rows, extra)
            motion.records(rows)["speed"][max(51 - first, 0) :] = np.nan

        monkeypatch.setattr(motion, "run", failing)
        play_until(lab, 100)
        with pytest.raises(SimulationError, match=r"0\.5 s"):
            lab.settle()
        lab.update()
        assert (lab.tick, lab.playing) == (50, False)


def test_undo_takes_a_whole_drag_and_an_opening():
    with lab_with("splashdown") as lab:
        lab.seek(1)
        for index, mass in enumerate((10_000, 11_000, 12_000)):
            lab.set({"mass": mass}, continuing=index > 0)
        lab.settle()
        lab.open(Scenario("splashdown", time=0.0))
        seen = []
        for act in (lab.settle, lab.undo, lab.undo, lab.redo, lab.redo):
            act()
            lab.settle()
            seen.append((lab.values["mass"], lab.tick))
        assert seen == [(9300, 0), (12_000, 100), (9300, 100), (12_000, 100), (9300, 0)]


def test_a_pinned_run_stays_as_it_was_and_keeps_ahead():
    with lab_with("dogfight") as lab:
        lab.seek(2)
        lab.toggle_pin()
        lab.set({"damping": 0.2})
        lab.seek(30)
        lab.settle()
        while lab.physics.snapshot.pinned.recording.ticks < 4001:
            time.sleep(0.01)
        pinned = recorded(lab.physics.snapshot.pinned)[:4001]
        assert np.array_equal(pinned, whole_history(ran("dogfight", 40)))
        assert not np.array_equal(pinned[3000], recorded(lab.snapshot.run)[3000])


def test_each_scene_keeps_its_run():
    with lab_with("dogfight") as lab:
        lab.seek(3)
        lab.switch("missile")
        lab.play(False)
        lab.settle()
        lab.switch("dogfight")
        lab.settle()
        assert (lab.scene, lab.tick) == ("dogfight", 300)


def test_ticks_are_blended_but_modes_are_not():
    with lab_with("dogfight_breakaway") as lab:
        lab.seek(20)
        lab.settle()
        run = lab.snapshot.run
        tick = int(np.flatnonzero(run.recording["mode"] == 0)[0]) - 1
        before, between, after = (run.moment(tick + share).now for share in (0, 0.25, 1))
        assert between["y"] == pytest.approx(0.75 * before["y"] + 0.25 * after["y"])
        assert between["mode"] == before["mode"] != after["mode"]
