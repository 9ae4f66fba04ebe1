"""Users' scenes in the lab: tabs, reloading, mistakes and trust."""

import contextlib
import math
import threading
import time

import pytest
from app_support import panels_with
from scene_samples import LANDER, NEXT_LINE, PENDULUM, SPRING, spring_with, written

from kinelab.app.live import watcher
from kinelab.app.session import documents
from kinelab.app.session.recovery import Recovery
from kinelab.app.session.reloading import Reloader
from kinelab.app.ui.outcome_map import Forms
from kinelab.app.views.shapes import Outline, Solid
from kinelab.physics import Simulation
from kinelab.physics.authoring import loops
from kinelab.physics.authoring.program import Program


@pytest.fixture
def editing(monkeypatch):
    """Panels on a source, whose `until` turns the lab over as the window does."""
    monkeypatch.setattr(watcher, "PERIOD", 0.01)
    run, stack = Program.run, contextlib.ExitStack()

    def off_the_windows_thread(program):
        assert threading.current_thread() is not threading.main_thread()
        return run(program)

    def start(source):
        panels = stack.enter_context(panels_with(source))
        reloader = stack.enter_context(contextlib.closing(Reloader(panels.lab)))
        monkeypatch.setattr(Program, "run", off_the_windows_thread)

        def until(words):
            deadline = time.monotonic() + 120
            while not (words() if callable(words) else words in panels.notices):
                assert time.monotonic() < deadline, panels.notices
                reloader.keep_up()
                time.sleep(0.02)
                panels.frames(1)
            panels.frames()

        panels.until = until
        return panels

    with stack:
        yield start


def now(lab, name):
    return lab.snapshot.run.moment(lab.tick).now[name]


def test_saving_replays_the_run_with_its_sliders_and_says_what_changed(tmp_path, editing):
    written(tmp_path, "PUSH = 0\n", "helper.py")
    code = SPRING.replace("import math", "import helper") + "        rate.v += helper.PUSH\n"
    panels = editing(written(tmp_path, code.replace("    x = ", "    spare = number(1)\n    x = ")))
    lab = panels.lab
    lab.set({"stiffness": 9})
    lab.set({"spare": 2})
    lab.toggle_pin()
    lab.seek(2)
    panels.frames()
    changes = lab.tab.draft.changes

    written(tmp_path, code.replace("    x = ", "    extra = number(1)\n    x = "))
    panels.until("Reloaded scene.py. New: extra. Gone: spare. Your settings of spare")
    assert (lab.values, lab.tick, lab.playing) == ({"stiffness": 9, "extra": 1}, 200, False)
    assert lab.tab.draft.changes == changes and lab.opened == {"stiffness": 4, "extra": 1}
    assert now(lab, "x") == pytest.approx(math.cos(6), abs=1e-6)

    written(tmp_path, "PUSH = 18\n", "helper.py")
    panels.until(lambda: now(lab, "x") > 1 and lab.tick == 200)
    assert now(lab, "x") == pytest.approx(2 - math.cos(6), abs=1e-6)
    assert lab.snapshot.pinned.moment(200).now["x"] == pytest.approx(math.cos(6), abs=1e-6)
    panels.key("Ctrl+Z")  # the edit of what has gone is no step any more
    assert lab.values["stiffness"] == 4
    panels.key("R")  # and an edit is still the user's own, which a restart keeps
    assert lab.values["stiffness"] == 4 and not lab.snapshot.run.scenario.edits


def test_a_mistake_shows_its_line_while_the_last_good_version_runs_on(tmp_path, editing, monkeypatch):
    monkeypatch.setattr(loops, "_LOADING_PATIENCE", 0.05)
    panels = editing(written(tmp_path, SPRING))
    lab, good = panels.lab, panels.lab.tab.scene
    lab.set({"stiffness": 9})
    for more, indent, words in (
        ("rate.v = (", 8, "SyntaxError"),
        ("while True: pass", 0, "this loop does not end"),
        ("def view(self): return [][0]", 4, "IndexError"),
        ("np.zeros(3)[int(self.time)] = 1", 8, "IndexError: index 3"),
    ):
        spring_with(tmp_path, more, indent)
        panels.until(f"line {NEXT_LINE}: {words}")
        assert lab.tab.scene is good and lab.values["stiffness"] == 9 and lab.tab.draft.unsaved

    panels.click("Use it anyway")
    lab.seek(5)
    panels.until(lambda: lab.tick == 299)
    spring_with(tmp_path, "import decimal; decimal.Decimal(1)")
    panels.until("plain Python")
    assert "IndexError" not in panels.notices and lab.values["stiffness"] == 9


def test_a_file_that_will_not_open_opens_once_it_is_mended_and_its_view_may_fail(tmp_path, editing):
    panels = editing("missile")
    panels.open(written(tmp_path, SPRING + "oops\n"))
    panels.until(f"line {NEXT_LINE}: NameError")
    view = "    def view(self): yield sphere((0, 0, math.sqrt(5 - self.stiffness)), 1)\n"
    written(tmp_path, f"{SPRING}{view}from kinelab.app.kit import sphere\n")
    panels.until(lambda: panels.lab.tab.scene.name == "scene")
    assert not panels.notices and {"Scene", "Missile"} <= panels.ui.landmarks.keys()
    panels.lab.set({"stiffness": 6})
    panels.until(f"line {NEXT_LINE}: ValueError")
    assert (
        panels.lab.playing and len([s for s in panels.layout.frame.picture.shapes if type(s) is Solid]) == 2
    )
    panels.key("Ctrl+Z")
    panels.until(lambda: not panels.notices)


@pytest.mark.parametrize("way", ["open", "paste", "restore"])
def test_a_saved_run_asks_before_it_runs_a_scenes_file(tmp_path, editing, way):
    code = written(tmp_path, f"{SPRING}open(__file__ + '.ran', 'w').close()\n")
    text = f"format = 1\nscene = '{code.resolve().as_posix()}'\nscene_sha256 = 'old'\n"
    text += "params = { stiffness = 7, removed = 1 }\n"
    saved, panels = written(tmp_path, text, "run.toml"), editing("missile")
    panels.clipboard = text
    for answer in ("Cancel", "Run it"):
        if way == "restore":
            documents.restore(panels.lab, saved)
        else:
            panels.open(saved) if way == "open" else panels.key("Ctrl+V")
        panels.until("Run it only if you trust it")
        assert not (tmp_path / "scene.py.ran").exists() and panels.lab.scene == "missile"
        panels.click(answer)
    panels.until("Its setting of removed no longer fits")
    assert panels.lab.values == {"stiffness": 7}


def test_the_lander_is_flown_with_keys_and_kept_in_a_recovery_copy():
    with panels_with(LANDER) as panels:
        lab = panels.lab
        recovery = Recovery(lab)
        lab.seek(1)
        panels.hold("W")
        panels.hold("A")
        panels.frames(8)
        assert (lab.values["throttle"], lab.values["lean"]) == (1, -1)
        assert any(type(s) is Outline and s.dashed and s.solids for s in panels.layout.frame.picture.shapes)
        lab.seek(2)
        panels.frames()
        recovery.close()
        assert documents.describe_unsaved(lab.tab.draft.copy).startswith("Lander, ")
        kept = Simulation(lab.tab.draft.copy, trust=True)
        kept.seek(2)
        assert kept.channels["fuel"] == now(lab, "fuel") == pytest.approx(117)
        lab.tab.draft.copy.unlink()


def test_a_users_scene_has_a_map_and_a_tab():
    with panels_with(PENDULUM) as panels:
        panels.click("Map")
        form = panels.ui.shared(Forms)[panels.lab.scene]
        assert ([span.name for span in form.ranges], form.outcome) == (["length", "damping"], "final_angle")
        panels.key("2")
        panels.click("Pendulum")
        assert panels.lab.tab.scene.name == "pendulum"


def test_a_scenario_is_not_saved_over_its_scene(tmp_path):
    with panels_with(code := written(tmp_path, SPRING)) as panels:
        documents.save(panels.lab, code)
        panels.finish()
        assert "was left as it is" in panels.notices and code.read_text("utf-8") == SPRING
