"""Tuning, landing and JSBSim's aircraft, on the command line and in the window."""

import shutil
from pathlib import Path

import pytest
from app_support import kinelab, kinelab_json, panels_with, refusal
from pytest import approx

from kinelab.physics import Simulation, gear_report, land, open_vehicle

EXAMPLES = Path(__file__).parents[2] / "examples"
TRAINER, BUSHPLANE = EXAMPLES / "trainer.lua", EXAMPLES / "bushplane.xml"


def told(panels, kind):
    return " ".join(name.partition(":")[2] for name in panels.ui.landmarks if name.startswith(f"{kind}:"))


@pytest.fixture
def belly(tmp_path):
    (tmp_path / "belly.obj").write_text("v 3 0 -0.2\nv -1 1 0\nv -1 -1 0\nf 1 2 3\n")
    return tmp_path / "belly.obj"


def test_tuning_flags(belly):
    def places(result):
        return [point["position"] for point in result["points"]]

    kept = kinelab_json("gear", TRAINER, "--travel", 0.2, "--keep-points")
    assert places(kept) == places(kinelab_json("gear", TRAINER)) and kept["grip"] == approx(0.5)
    assert any("50% of the grip" in warning for warning in kept["warnings"])
    both = kinelab_json("gear", TRAINER, "--travel", 0.1, "--empty-and-full", "--set", "fuel_mass=900")
    assert (
        both["full"]["depths"][:3] == approx([0.1] * 3)
        and both["full"]["mass"] == both["empty"]["mass"] + 900
    )
    assert "--move-far" in kinelab("gear", TRAINER, "--travel", 0.1, "--mesh", belly).err
    assert "needs a travel" in refusal("gear", TRAINER, "--keep-points")


def test_land(tmp_path):
    words = ("land", TRAINER, "--sink-rate", 2, "--speed", 8, "--pitch", 4, "--max-travel", 0.4)
    result = kinelab_json(*words, "--save", tmp_path / "landing.toml")
    expected = land(open_vehicle(TRAINER, contact_law="orbiter").values, sink_rate=2, speed=8, pitch=4)
    assert result["peak_g"] == expected.peak_g and not result["survives"] and "0.4 m" in result["failures"][0]
    played = Simulation(tmp_path / "landing.toml")
    assert played.channels["vz"] == -2
    played.advance(2)
    assert played.history["depth_2"].max() == approx(result["points"][1]["peak_travel"], rel=1e-3)
    text = kinelab("land", "touchdown", "--hardest").out
    assert "It survives." in text and "The hardest landing that it survives is" in text
    assert "sets slope itself" in refusal("land", "touchdown", "--set", "slope=3")
    assert "0 to 1" in refusal("land", "touchdown", "--lift", 3)


def test_an_aircraft_is_shown_and_written_in_its_own_frame(tmp_path):
    path = shutil.copy(BUSHPLANE, tmp_path)
    assert "lbs/ft/sec" in kinelab("gear", path).out
    assert kinelab("gear", path, "--travel", 0.08, "--write").code == 0
    result = kinelab_json("gear", path)
    assert result["frame"] == "jsbsim" and not any("Orbiter" in warning for warning in result["warnings"])
    assert [point["name"] for point in result["points"][:3]] == ["LEFT_MAIN", "RIGHT_MAIN", "TAIL_WHEEL"]
    assert result["points"][0]["position"] == approx([58 * 0.0254, -42 * 0.0254, -56 * 0.0254])
    assert [point["depth"] for point in result["points"]] == approx([0.08] * 3 + [0] * 4, abs=1e-6)
    assert kinelab_json("run", path, "--duration", 15)["final"]["depth_1"] == approx(0.08, abs=1e-4)


def test_the_landing_page_plays_what_it_reports():
    with panels_with("touchdown", (1280, 900)) as panels:
        lab = panels.lab
        panels.click("Landing")
        panels.enter("sink_rate:value", 6)
        panels.finish()
        assert lab.values["velocity"] == (0, 0, -6) and "does not survive" in told(panels, "verdict")
        panels.enter("sink_rate:value", 0.5)
        panels.enter("sink_rate:value", 7)
        panels.key("Ctrl+Z")
        panels.finish()
        assert told(panels, "verdict") == "It survives." and "m/s. Past that" in told(panels, "hardest")
        panels.click("Gear")
        panels.enter("travel:value", 0.2)
        assert lab.values["height"] == approx(0.522) and "50% of the grip" in told(panels, "tuning")
        panels.click("Landing")
        panels.click("Back to a drop")
        assert (lab.values["velocity"], lab.values["brake"], lab.values["fine_steps"]) == (
            (0, 0, 0),
            0,
            False,
        )


def test_the_window_asks_before_moving_points_far(belly):
    with panels_with("touchdown", (1280, 900)) as panels:
        panels.open(TRAINER)
        panels.open(belly)
        panels.click("Tune the supports")
        assert "gear stowed" in told(panels, "tuning") and panels.lab.values["points"][0].position[2] < -1
        panels.click("Move them all the way")
        assert panels.lab.values["points"][0].position[2] == approx(-0.3)


def test_an_aircraft_in_the_window(tmp_path):
    with panels_with("missile", (1280, 900)) as panels:
        lab = panels.lab
        panels.open(Path(shutil.copy(BUSHPLANE, tmp_path)))
        assert lab.values["contact_law"] == "jsbsim" and "empty and full" in panels.ui.landmarks
        panels.click("Tune the supports")
        assert gear_report({**lab.values, "fuel": 1}).depths[:3] == approx([0.1] * 3)
        panels.enter("position.z:value", -60)
        panels.enter("stiffness:value", 2500)
        panels.click("Copy XML")
        assert "<z>-60</z>" in panels.clipboard and '"LBS/FT">2500<' in panels.clipboard
        panels.click("Write it back…")
        panels.finish()
        panels.click("Write")
        panels.finish()
        assert "<z> -60 </z>" in (tmp_path / BUSHPLANE.name).read_text()
        panels.click("Remove")
        assert lab.values["struts"][0].name == "RIGHT_MAIN" and len(lab.values["points"]) == 6
