"""Plots, pins, overlays and the edit mode, as this version saved them."""

from pathlib import Path

import pytest

from kinelab.physics import Edit
from kinelab.physics.formats.measured import Ambiguous, read_measurements
from kinelab.physics.formats.sources import open_source
from kinelab.physics.study import Plot

SAVED = Path(__file__).parent / "study"


def test_a_saved_study_opens_whole():
    study = open_source(SAVED / "dampers.toml").study
    assert (study.edit_mode, study.duration, study.layout) == ("from_start", 5, "wide")
    assert (study.loop, study.time_range) == ((0, 2), (0, 3))
    assert study.plots == (
        Plot(("height",), y_range=(0, 1)),
        Plot(("vz",), "against", "height"),
        Plot(("height",), "spectrum", x_range=(0, 5)),
    )
    pins = [(pin.name, pin.colour, pin.scenario.values["damping_scale"]) for pin in study.pins]
    assert pins == [("Soft", "#cc79a7", 0.3), ("", "#009e73", 2)]
    (overlay,) = study.overlays
    assert (overlay.channel, overlay.times[4], overlay.values[4]) == ("height", 0.2, pytest.approx(0.7038))
    (pin,) = open_source(SAVED / "chase.toml").study.pins
    assert (pin.scenario.values["damping"], pin.scenario.edits) == (0.3, (Edit(150, {"damping": 2}),))


def test_the_reader_of_measured_data_keeps_its_names(tmp_path):
    (path := tmp_path / "rig.csv").write_text("t;z (mm)\n0;1,5\n20;2,5\n")
    with pytest.raises(Ambiguous) as asked:
        read_measurements(path)
    assert (asked.value.key, "ms" in asked.value.options, bool(asked.value.question)) == (
        "time_unit",
        True,
        True,
    )
    unused = dict.fromkeys(("separator", "decimal", "rate", "clock", "date_order", "order"), "")
    data = read_measurements(path, time_column="t", time_unit="ms", **unused)
    assert (data.times[1], data["z"].unit, data.columns[0].values[1], data.notes) == (0.02, "mm", 2.5, ())
