"""The Response page and its command."""

import csv

from app_support import kinelab, kinelab_json, panels_with, refusal
from pytest import approx

from kinelab.physics import response


def marked(panels, start):
    return [name for name in panels.ui.landmarks if name.startswith(start)]


def test_a_teacher_gets_a_resonance_curve_and_drives_at_its_peak(tmp_path):
    with panels_with("touchdown", size=(1280, 900)) as panels:
        lab = panels.lab
        panels.click("Response")
        panels.finish()
        assert marked(panels, "response:") == ["response:heave", "response:pitch"]
        for button in ("Put the axles in step", "Turn the crests by 15°"):
            panels.click(button)
            panels.finish()
        assert lab.values["bump_spacing"] == 2.476 and "response:roll" in panels.ui.landmarks
        panels.click("response:heave", 0.37)
        panels.finish()
        assert (lab.values["road"], lab.values["start"]) == ("sine", "at_rest")
        assert lab.values["cruise_speed"] / 2.476 == approx(1.55, abs=0.2)
        assert "real run" in panels.ui.landmarks
        assert not any("lifts" in name for name in marked(panels, "warning:"))
        panels.enter("bump_height:value", 0.2)
        panels.finish()
        assert any("a wheel lifts" in name for name in marked(panels, "warning:"))
        panels.click("Road")  # its fold, so that both panels show the skew
        panels.enter("bump_skew:value", 10)
        panels.finish()
        assert lab.values["bump_skew"] == 10
        panels.click("Export the curves…")
        panels.type(tmp_path / "curves.csv")
        panels.finish()
        assert (tmp_path / "curves.csv").read_text().startswith("frequency,speed,heave,pitch,roll,")
        lab.set({"gravity": 0})
        panels.finish()
        assert "no response" in panels.ui.landmarks


def test_a_hull_is_offered_real_water_and_then_meets_the_wave_that_is_clicked():
    with panels_with("splashdown") as panels:
        for name in ("Response", "Switch to real water", "response:heave"):
            panels.click(name, 0.7)
            panels.finish()
        assert panels.lab.values["sea"] == "regular" and panels.lab.values["wave_period"] == approx(
            5.2, abs=0.4
        )
        assert panels.lab.values["tilt"] == 0 and "real run" in panels.ui.landmarks


def test_the_command_gives_the_functions_figures_in_every_form(tmp_path):
    expected = response("car_moon", speeds=[2, 4, 6], mass=900)
    words = ("response", "car_moon", "--speeds", "2:6:2", "--mass", 900, "--runs")
    found = kinelab_json(*words, "--csv", tmp_path / "a.csv", "--plot", tmp_path / "a.svg")
    assert (
        found["heave"] == expected.heave.tolist()
        and found["modes"]["roll"] == expected.modes["roll"]._asdict()
    )
    assert found["heave_run"] == approx(found["heave"], rel=0.03)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [float(row["pitch"]) for row in rows] == found["pitch"]
    assert "Speed (m/s)" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert kinelab(*words, "--report", tmp_path / "a.html").code == 0
    assert f"{expected.heave[1]:.3f}" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert f"{expected.heave[1]:.3f}" in kinelab(*words).out and "No roll" in kinelab(*words).out


def test_the_command_refuses_with_the_cause():
    assert "FROM:TO:STEP" in refusal("response", "touchdown", "--speeds", "1:2")
    assert "not periods" in refusal("response", "touchdown", "--periods", "1")
    assert "SVG, PNG or PDF" in refusal("response", "touchdown", "--plot", "a.gif")
