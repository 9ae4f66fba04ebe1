"""The map of basins, the curve's export and pin, and the Loading page."""

import numpy as np
import pytest
from app_support import panels_with

from kinelab.app.ui.workbenches.stability import analyse
from kinelab.app.views.shapes import Marker
from kinelab.physics import Simulation, hydro
from kinelab.physics.analysis.basin_map import ACROSS, DOWN
from kinelab.physics.analysis.hulls import afloat
from kinelab.physics.formats.sources import open_source

BOX = afloat({"hull": "box"})


def clicked(panels, *names):
    for name in names:
        panels.click(name)
        panels.finish()


def test_the_map_divides_a_box_at_its_sides():
    basins = analyse(BOX.values).basins
    assert basins.rest[DOWN // 2].tolist() == [1] * (ACROSS // 4) + [0] * (ACROSS // 2) + [1] * (ACROSS // 4)
    assert basins.height[DOWN // 2, ACROSS // 2] == 0 and basins.height[0].min() > 0.9


def test_a_click_on_the_map_releases_the_hull_there():
    with panels_with(BOX) as panels:
        clicked(panels, "Stability")
        panels.lab.set({"parachutes": 1})
        panels.click("basins", 0.2, 0.3)
        assert panels.lab.values["parachutes"] == 0
        values, sim = panels.lab.values, Simulation(panels.lab.scenario())
        assert -150 < values["tilt"] < -110 and 20 < values["trim"] < 45 and panels.lab.playing
        assert sim.channels["volume"] == pytest.approx(4, abs=1e-3)
        sim.advance(60)
        assert sim.channels["tilt"] == pytest.approx(180, abs=0.1)


def test_a_pin_keeps_the_curve_and_an_export_has_both_sides(tmp_path):
    with panels_with(BOX, size=(1280, 1000)) as panels:
        clicked(panels, "Stability", "pin")
        panels.enter("cg_offset.y:value", 0.1)
        panels.finish()
        assert "pinned verdict:also floats at 180°" in panels.ui.landmarks
        assert "verdict:lists at 13.0°, and also floats at 167°" in panels.ui.landmarks
        clicked(panels, "Export the curve…")
        panels.type(tmp_path / "arms.csv")
        panels.finish()
        expected = hydro("box", tcg=0.1, angles=range(-180, 181)).curve
        assert np.loadtxt(tmp_path / "arms.csv", delimiter=",", skiprows=1) == pytest.approx(
            np.array(expected)
        )


def test_conditions_and_openings_are_made_seen_and_kept_in_a_screenshot():
    with panels_with(BOX, size=(1280, 1000)) as panels:
        clicked(panels, "Loading")
        panels.enter("cg_above_the_keel:value", 0.3)
        assert panels.lab.values["cg_offset"] == pytest.approx((0, 0, -0.2))
        clicked(panels, "Loading conditions", "Add condition", "Add condition", "Add weight")
        entries = {
            "Name": "Laden",
            "Weight name": "Cargo",
            "weight:value": 900,
            "weight_above_the_keel:value": 1.3,
        }
        for name, text in entries.items():
            panels.enter(name, text)
        assert (panels.lab.values["mass"], panels.lab.values["cg_offset"][2]) == pytest.approx((5000, -0.02))
        clicked(panels, "Openings", "Add", "Mirror")
        labels = {shape.label for shape in panels.lab.pages.highlights if isinstance(shape, Marker)}
        assert labels >= {"Cargo", "Opening 1", "Opening 2"}
        panels.enter("Name", "condition 1")
        assert "two conditions" in panels.notices
        clicked(panels, "condition", "condition:Condition 1")
        assert panels.lab.values["mass"] == 4100

        panels.key("F12")
        panels.finish()
        saved = open_source(panels.notices.rpartition("Saved ")[2])
        laden = hydro(saved, condition="laden")
        assert (laden.mass, laden.cg[2], len(laden.openings)) == pytest.approx((5000, 0.48, 2))
        assert hydro(saved).condition == "Condition 1"
