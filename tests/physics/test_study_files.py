"""A scenario and a screenshot keep their plots, pins, overlays and edit mode."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from kinelab.physics import Edit, InputError, Scenario, Simulation
from kinelab.physics.formats.picture_file import read_picture, write_picture
from kinelab.physics.formats.scenario_file import parse_scenario, scenario_text
from kinelab.physics.study import MOST_SAMPLES, Overlay, Pin, Plot, Samples, Study

PINNED = Scenario("dogfight", {"damping": 0.3}, (Edit(150, {"damping": 2.0}),))
SAMPLES = Samples(np.array([0, 0.1, 1 / 3]), np.array([1, np.nan, -2e-9]))
STUDY = Study(
    "from_start", 6.0, (0.5, 3.0), (0.0, 4.0), "wide",
    (Plot(("distance", "angle"), y_range=(-1.0, 2.0)), Plot(("speed",), "against", "distance")),
    (Pin(PINNED, "#009e73", 'Soft "one"'), Pin(Scenario("dogfight"), "#cc79a7")),
    (Overlay("Radar", "distance", SAMPLES, 2.0, 3.0, 4.0, "Ours"),),
)  # fmt: skip
HEAD = 'format = 1\nscene = "dogfight"\n'


def test_a_study_comes_back_whole():
    text = scenario_text(Scenario("dogfight", {"damping": 4.0}, study=STUDY))
    back = parse_scenario(text, "saved")
    assert replace(back.study, pins=None) == replace(STUDY, pins=None) and scenario_text(back) == text
    for pin, was in zip(back.study.pins, STUDY.pins, strict=True):
        assert (pin.name, pin.colour, pin.scenario.edits) == (was.name, was.colour, was.scenario.edits)
        assert pin.scenario.values == was.scenario.values
    assert Simulation(back).scenario.study == back.study and "study" not in scenario_text(
        Scenario("dogfight")
    )


def test_megabytes_of_measured_data_ride_inside_a_picture(tmp_path):
    times = np.arange(MOST_SAMPLES // 2) / 7
    study = Study(overlays=(Overlay("Log", "speed", Samples(times, np.sin(times))),))
    assert (
        write_picture(Image.new("RGB", (4, 4)), Scenario("dogfight", study=study), tmp_path / "a.png") is None
    )
    assert read_picture(tmp_path / "a.png").study == study
    assert Image.open(tmp_path / "a.png").size == (4, 4)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('[study]\nedit_mode = "from_begin"', "line 4: unknown edit_mode"),
        ("[study]\nloop = [3, 1]", "loop must rise"),
        ("[study]\nduration = nan", "duration = nan is out of range"),
        ("[study]\npins = 3", r"\[\[study.pins\]\]"),
        ("[[study.plots]]\nchannels = [1]", "line 3: a channel must be text"),
        ('[[study.plots]]\nchannels = ["x"]\nkind = "against"', "names a channel"),
        ("[[study.pins]]\n" * 7, "7 pins; the limit is 6"),
        ('[[study.pins]]\nscene = "evil.py"', "unknown key 'scene'"),
        ("[[study.pins]]\n[[study.pins]]\nparams = {dampin = 1}", "line 5: .*did you mean 'damping'"),
        ('[[study.pins]]\ncolour = "red"', "colour is written as"),
        ('[[study.overlays]]\nchannel = "x"\nsamples = "0 1\\n1,5 2"', "sample 2"),
        ('[[study.overlays]]\nchannel = "x"\nsamples = "1 1\\n0 2"', "goes back in time"),
    ],
)
def test_a_damaged_study_is_refused_with_its_cause(table, cause):
    with pytest.raises(InputError, match=cause):
        parse_scenario(HEAD + table, "bad.toml")


def test_a_plot_of_a_channel_that_has_gone_is_told_and_does_not_stop_the_opening():
    opened = parse_scenario(HEAD + '[[study.plots]]\nchannels = ["sped"]', "old.toml")
    assert "did you mean 'speed'" in opened.notes[0]


def test_recording_ahead_and_running_from_the_start_match_a_plain_run():
    sim = Simulation(PINNED)
    sim.advance(1)
    again = sim.from_start({"damping": 3.0}, PINNED.edits)
    for ticks in (150, 450, 100):  # the first stops on the edit's own tick
        again.record_ahead(ticks)
    plain = Simulation(PINNED, damping=3.0)
    plain.advance(7)
    assert (again.tick, sim.tick, sim.params["damping"]) == (0, 100, 0.3)
    assert np.array_equal(again.recording["distance"], plain.history["distance"])
