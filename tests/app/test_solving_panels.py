"""The Solve page, and a drag of a curve, in the real panels."""

from pathlib import Path

import pytest
from app_support import panels_with

from kinelab.physics import Simulation

LOG = Path(__file__).parents[2] / "examples" / "bounce.csv"
SLIDERS = ("stiffness_scale", "damping_scale")


@pytest.fixture
def panels():
    with panels_with("touchdown", edit_mode="from_start") as panels:
        panels.click("Solve")
        yield panels


def again(panels, seconds):
    sim = Simulation("touchdown", **{name: panels.lab.values[name] for name in SLIDERS})
    sim.advance(seconds)
    return sim


def undoes_in_one_step(panels):
    panels.key("Ctrl+Z")
    return not panels.lab.tab.undo and all(panels.lab.values[name] == 1 for name in SLIDERS)


def test_a_typed_outcome_moves_the_sliders(panels):
    panels.choose("outcome 1", "bounce")
    panels.enter("value 1", "0.15")
    panels.finish()
    assert "met" in panels.ui.landmarks and again(panels, 10).outcomes["bounce"] == pytest.approx(0.15, 1e-3)
    assert undoes_in_one_step(panels) and "met" not in panels.ui.landmarks


def test_another_edit_stops_a_search(panels):
    panels.choose("kind 1", "lowest")
    panels.click("Find it")
    panels.lab.set({"damping_scale": 7})
    panels.finish()
    assert panels.lab.values["damping_scale"] == 7 and "has stopped" in panels.notices


def test_a_curve_follows_a_drag_up_and_pans_sideways(panels):
    from kinelab.app.ui.plots.state import PlotsState

    figure = panels.ui.kept(PlotsState).figures[0][1]
    (first, last), (low, high) = figure.across.limits, figure.up["m"].limits
    across, plots = (0.8 - first) / (last - first), panels.lab.study.plots
    start, end = ((across, (high - z) / (high - low)) for z in (again(panels, 0.8).channels["height"], 0.5))
    panels.drag("plot 0", start, (across, (start[1] + end[1]) / 2), end)
    panels.finish()
    assert again(panels, 0.8).channels["height"] == pytest.approx(0.5, abs=0.01)
    assert panels.lab.study.plots == plots and panels.lab.tick == 0 and undoes_in_one_step(panels)
    panels.finish()
    panels.drag("plot 0", start, (across - 0.2, start[1]))
    assert panels.lab.study.time_range and not panels.lab.tab.undo


def test_a_trade_off_is_chosen_by_a_click(panels, monkeypatch):
    monkeypatch.setattr("kinelab.physics.analysis.solving.runs.RUNS_EACH", 40)
    panels.click("and")
    for number, outcome in ((1, "peak_g"), (2, "most_depth_1")):
        panels.choose(f"outcome {number}", outcome)
        panels.choose(f"kind {number}", "lowest")
    panels.enter("Duration (s)", "0.7")
    panels.click("Find it")
    panels.finish()
    balanced = again(panels, 0.7)
    panels.click("trade-off 1")
    gentle = again(panels, 0.7)
    assert gentle.outcomes["peak_g"] < balanced.outcomes["peak_g"]
    assert gentle.history["depth_1"].max() > balanced.history["depth_1"].max()


def test_data_that_the_plots_grow_to_show_is_not_called_off_them(panels, tmp_path):
    (log := tmp_path / "late.csv").write_text("time (s),height (m)\n7,0.3\n7.5,0.4\n8,0.2\n8.5,0.3\n")
    panels.open(log)
    panels.click("Lay it over")
    panels.finish()
    assert panels.lab.time_range[1] > 8 and "off the plots" not in str(panels.notices)


def test_a_dropped_log_is_fitted_and_lined_up(panels):
    assert "Fit the data" not in panels.ui.landmarks
    panels.click("Parameters")
    panels.open(LOG)
    panels.click("Lay it over")
    assert "off the plots, at 12.0" in str(panels.notices)
    for name in ("fit to data", "Fit the data"):
        panels.click(name)
    panels.finish()
    assert [panels.lab.values[name] for name in SLIDERS] == pytest.approx([1, 0.37], rel=0.01)
    assert panels.lab.study.overlays[0].delay == pytest.approx(-12.43, abs=2e-3)
    assert "fitted" in panels.ui.landmarks and undoes_in_one_step(panels)
