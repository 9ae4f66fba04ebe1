"""The commands on a user's scene, and rows between ticks."""

import shutil

import numpy as np
import pytest
from app_support import kinelab, kinelab_json, refusal
from scene_samples import NEXT_LINE, PENDULUM, SPRING, spring_with, written

from kinelab.physics import Simulation


def table(tmp_path, *words):
    assert kinelab("run", *words, "--csv", tmp_path / "rows.csv").code == 0
    return np.genfromtxt(tmp_path / "rows.csv", delimiter=",", names=True)


@pytest.mark.parametrize(
    ("every", "seconds"), [("1/60", 1 / 60), ("0.0025", 0.0025), ("7.77", 7.77), ("6.001", 6.001)]
)
def test_rows_come_at_any_interval_and_at_the_end(tmp_path, every, seconds):
    rows = table(tmp_path, written(tmp_path, SPRING), "--duration", 20, "--every", every)
    assert rows["time"] == pytest.approx([*np.arange(0, 20 - 1e-9, seconds), 20], abs=1e-11)
    assert rows["x"] == pytest.approx(np.cos(2 * rows["time"]), abs=5.1e-5)  # h²·ẍ/8


def test_between_ticks_a_mode_holds_and_a_heading_goes_the_short_way(tmp_path):
    circling = ["--set", "steer_right=120", "--set", "launch_pitch=0", "--set", "height=900"]
    rows = table(tmp_path, "missile", "--duration", 12, "--every", "1/700", *circling)
    assert set(rows["powered"]) == {0, 1}
    assert np.abs(np.diff(np.unwrap(rows["heading"], period=360))).max() < 0.04
    assert -180 <= rows["heading"].min() < -179.9 and 179.9 < rows["heading"].max() <= 180


def test_json_has_the_outcomes():
    assert kinelab_json("run", "missile_hit")["outcomes"]["hit"] == 1
    result = kinelab_json("run", PENDULUM, "--set", "damping=0")
    assert (result["scene"], result["outcomes"]["least_angle"]) == ("pendulum", pytest.approx(-60, abs=1e-3))


def test_params_lists_a_files_scene():
    names = [param["name"] for param in kinelab_json("params", PENDULUM)["parameters"]]
    assert names == ["length", "damping", "gravity", "start_angle"]


def test_a_saved_run_needs_trust(tmp_path):
    Simulation(PENDULUM, length=2).save(saved := tmp_path / "run.toml")
    picture = ["-o", tmp_path / "x.png"]
    for words in (
        ["run"],
        ["shot", *picture],
        ["video", "-o", tmp_path / "x.gif"],
        ["sweep", "--vary", "length=1,2"],
    ):
        assert "add --trust" in refusal(*words, saved)
    assert "needs the touchdown scene" in refusal("gear", saved)
    assert kinelab_json("run", saved, "--trust") == kinelab_json("run", PENDULUM, "--set", "length=2")


def test_a_mistake_is_one_line_and_a_scene_is_never_an_output(tmp_path):
    assert f"line {NEXT_LINE}: IndexError" in refusal(
        "run", spring_with(tmp_path, "np.zeros(1)[int(self.time)] = 1")
    )
    copy = shutil.copy(PENDULUM, tmp_path)
    for _ in range(2):  # the second time, it is already loaded
        assert "pendulum.py" in refusal("run", copy, "--csv", copy)
        assert kinelab("run", copy).code == 0


def test_a_sweep_does_not_resume_across_a_change_of_code(tmp_path):
    words = ["sweep", written(tmp_path, SPRING), "--vary", "stiffness=1,2", "--csv", tmp_path / "table.csv"]
    assert kinelab(*words).code == kinelab(*words, "--resume").code == 0
    spring_with(tmp_path, "rate.v -= self.v")
    assert "code has changed" in refusal(*words, "--resume")
