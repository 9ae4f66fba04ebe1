"""The two ways to edit: live, and from the start."""

import time

import numpy as np
import pytest
from app_support import lab_with, panels_with

from kinelab.app.live import physics_thread
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings
from kinelab.physics import Edit, Scenario, Simulation, SimulationError
from kinelab.physics.formats.sources import open_source, presets


def plain(channel, source="touchdown", **params):
    sim = Simulation(source, **params)
    sim.advance(10)
    return sim.history[channel]


def drawn(lab, channel):
    return {source.role: source.history[channel] for source in lab.plotted.comparison.sources}


def test_a_drag_redraws_the_whole_run_and_holds_the_playhead():
    with panels_with("touchdown", edit_mode=None) as panels:
        lab = panels.lab
        lab.seek(0.6)
        panels.frames()
        assert lab.time_range == lab.loop and 1.5 < lab.time_range[1] < 3  # the bounce fills the plot
        fit = lab.time_range
        panels.point("damping_scale")
        panels.press(True)
        for share in (0.4, 0.3):
            panels.point("damping_scale", share)
        assert (lab.tick, lab.time_range, lab.scenario().edits) == (60, fit, ())
        curves = drawn(lab, "height")
        assert np.array_equal(curves["present"], plain("height", damping_scale=lab.values["damping_scale"]))
        assert np.array_equal(curves["before"], plain("height"))
        panels.press(False)
        assert lab.time_range[1] > 2 * fit[1]
        panels.key("Ctrl+Z")
        assert lab.tick == 60 and np.array_equal(drawn(lab, "height")["present"], plain("height"))


def test_play_loops_its_stretch_until_steering_makes_edits_live():
    with lab_with("car_tuned", edit_mode=None) as lab:
        lab.change_study(loop=(0.2, 0.5))
        lab.seek(0.2)
        lab.set_speed(10)
        lab.settle()
        lab.play(True)
        revision = lab.snapshot.revision
        while lab.snapshot.revision < revision + 3:  # each time round is a jump
            lab.update()
            assert 20 <= lab.snapshot.run.cursor.tick <= 50
            time.sleep(0.002)
        lab.steer({"throttle": 1})
        while lab.tick < 80:
            lab.update()
            time.sleep(0.002)
        assert lab.study.edit_mode == "live" and lab.scenario().edits[0].changes == {"throttle": 1}


def test_a_value_set_from_the_start_overrides_its_timed_edits_and_undo_brings_them_back():
    edits = (Edit(100, {"gravity": 5.0, "throttle": 1.0}), Edit(200, {"gravity": 3.0}))
    with lab_with(Scenario("touchdown", edits=edits), "from_start") as lab:
        lab.set({"gravity": 2.0})
        lab.set({"gravity": -1.0})
        lab.waits(10)
        lab.update()
        assert "out of range" in lab.notices.shown[0].text
        assert (lab.values["gravity"], lab.scenario().edits) == (2, (Edit(100, {"throttle": 1.0}),))
        lab.undo()
        lab.settle()
        assert (lab.values["gravity"], lab.scenario().edits) == (9.81, edits)


def test_a_live_edit_that_shows_nothing_offers_the_other_way():
    with panels_with("touchdown") as panels:
        lab = panels.lab
        lab.seek(8)
        panels.frames()
        for name, value, offered in (("top_speed", 20, False), ("damping_scale", 0.2, True)):
            lab.set({name: value})
            panels.finish()
            assert ("Edit from the start" in panels.ui.landmarks) == offered
        assert len(lab.tab.scene.motion.kernel.signatures) == 1, "the whole number made it compile again"
        panels.click("Edit from the start")
        assert lab.tab.from_start and not lab.scenario().edits
        assert np.array_equal(drawn(lab, "height")["present"], plain("height", damping_scale=0.2))
        panels.click("Live")
        lab.seek(9)
        panels.enter("mass:value", 2000)  # the car sinks at once
        panels.finish()
        assert lab.scenario().edits and "Edit from the start" not in panels.ui.landmarks


def test_a_slow_run_is_shown_as_it_grows_and_the_newest_edit_wins(monkeypatch):
    monkeypatch.setattr(physics_thread, "_RERUN_PATIENCE", 0.0)
    with lab_with("dogfight", "from_start") as lab:
        lab.seek(7)
        for value in np.linspace(0.3, 3, 30):
            lab.set({"damping": value}, continuing=value > 0.3)
        lab.settle()
        assert lab.tick == 700 and len(lab.tab.undo) == 1
        assert np.array_equal(drawn(lab, "speed")["present"], plain("speed", "dogfight", damping=3))


def test_only_what_asks_for_it_opens_from_the_start(tmp_path):
    (file := tmp_path / "old.toml").write_text('format = 1\nscene = "touchdown"\n')
    lab = Lab(Settings())
    try:
        for scenario, path, mode in (
            (Scenario("touchdown"), None, "from_start"),
            (open_source(file), file, "live"),
            (presets()["car_moon"], None, "from_start"),
            (presets()["bumpy_drive"], None, "live"),
            (Scenario("dogfight"), None, "live"),
        ):
            lab.open(scenario, path)
            lab.play(False)
            lab.settle()
            assert lab.study.edit_mode == mode
    finally:
        lab.close()


def test_a_click_on_the_timeline_leaves_its_scale_alone():
    with panels_with("dogfight") as panels:
        for _ in range(2):
            panels.click("timeline", 0.9)
            assert panels.lab.tick == pytest.approx(1800, abs=5)
            panels.point("view")


def test_a_run_that_fails_part_way_says_so_and_keeps_what_it_reached(monkeypatch):
    record = Simulation.record_ahead

    def fail_late(sim, ticks):
        record(sim, min(ticks, 300 - (sim.recording.ticks - 1)))
        if sim.recording.ticks > 300:
            raise SimulationError("it ran away")

    with lab_with("dogfight", "from_start") as lab:
        monkeypatch.setattr(Simulation, "record_ahead", fail_late)
        lab.set({"damping": 2.0})
        assert not lab.waits(10)
        lab.update()
        assert [notice.text for notice in lab.notices.shown] == ["it ran away"]
        assert len(drawn(lab, "speed")["present"]) == 301
        monkeypatch.undo()
        lab.set({"damping": 3.0})
        lab.settle()
        assert not lab.notices.shown and len(drawn(lab, "speed")["present"]) == 1001
