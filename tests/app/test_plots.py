"""The plots as an instrument: zoom, cursor, pins, measured data and export."""

import math
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from app_support import kinelab, lab_with, panels_with, refusal
from PIL import Image

from kinelab.app.plotting.figures import ON_DARK, figure_of
from kinelab.app.plotting.spectrum import peak, spectrum
from kinelab.app.session.recovery import Recovery
from kinelab.app.ui.opening import open_file
from kinelab.app.wording.channels import title_of
from kinelab.physics import Simulation
from kinelab.physics.formats.sources import open_source
from kinelab.physics.spec.channels import Channel
from kinelab.physics.study import Plot

SAVED = Path(__file__).parents[1] / "released" / "study" / "dampers.toml"
NAMES = ["Damping scale 0.3", "Damping scale 2"]


def marks(panels, start):
    return [name.removeprefix(start) for name in panels.ui.landmarks if name.startswith(start)]


def words_in(svg):
    return {
        "".join(text.itertext()) for text in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")
    }


def test_three_drops_are_compared_exported_and_reopened_from_a_screenshot(tmp_path):
    with panels_with("touchdown", edit_mode=None) as panels:
        lab = panels.lab
        for value in (0.3, 2):
            panels.enter("damping_scale:value", value)
            panels.key("P")
        panels.enter("damping_scale:value", 6)
        panels.click("layout:wide")
        panels.finish()
        assert [pin.name for pin in lab.pins] == NAMES and len({pin.colour for pin in lab.pins}) == 2
        runs = [Simulation("touchdown", damping_scale=value) for value in (6, 0.3, 2)]
        for run in runs:
            run.advance(10)
        table = dict(row.split(":") for row in marks(panels, "compared:"))
        assert table["Damping scale"] == "6|0.3|2"
        peaks = [run.outcomes["peak_load"] for run in runs]
        assert [*map(float, table["Peak load (N)"].split("|"))] == pytest.approx(peaks, abs=0.5)

        panels.point("plot 0", 0.9 / lab.time_range[1])
        panels.frames()
        read = dict(row.split(":") for row in marks(panels, "reading:"))
        assert read[NAMES[0]] == f"{runs[1].history['height'][90]:.3f} m" and len(read) == 4

        for name in ("channels 0", "Export…", "export.svg"):
            panels.click(name)
        panels.type(tmp_path / "drops")
        panels.finish()
        words = words_in(tmp_path / "drops.svg")
        assert {*NAMES, "Damping scale 6", "Height of the CG (m)", "Time (s)"} <= words
        assert "Pitch" not in words and "Before the edit" not in words
        lab.settings.picture_size = "64x64"
        panels.key("F12")
        panels.finish()
        (shot,) = lab.settings.picture_folder.glob("*.png")
    with lab_with(shot, edit_mode=None, plots={"touchdown": "x"}) as lab:
        assert (lab.study.edit_mode, lab.study.layout) == ("from_start", "wide")
        assert lab.plotted.plots[0].channels == ("height",) and [pin.name for pin in lab.pins] == NAMES
        for source, run in zip(lab.plotted.comparison.sources, runs, strict=True):
            assert np.array_equal(source.history["height"], run.history["height"])


def test_the_mouse_zooms_pans_fits_and_docks():
    with panels_with("touchdown", edit_mode=None) as panels:
        lab, end = panels.lab, panels.lab.time_range[1]
        panels.point("plot 1")
        panels.io.add_mouse_wheel_event(0, 1)
        panels.frames()
        assert lab.time_range == pytest.approx((0.1 * end, 0.9 * end), abs=0.01)
        panels.drag("plot 0", (0.5, 0.5), (0.25, 0.5))
        assert lab.time_range == pytest.approx((0.3 * end, 1.1 * end), abs=0.02) and lab.tick == 0
        panels.drag("plot 0", (-0.05, 0.5), (-0.05, 0.8))
        assert lab.study.plots[0].y_range and not lab.tab.draft.unsaved
        panels.click("plot 2")
        panels.press(True)
        panels.press(False)
        assert (lab.time_range, lab.study.plots[0].y_range, lab.tick) == ((0, end), None, 0)
        panels.drag("plots grip", (0.5, 0.5), (0.5, -30))
        assert lab.study.layout == "wide" and panels.layout.view.height < 400
        panels.drag("plots grip", (0.5, 0.5), (0.5, -40))
        assert lab.study.layout == "large" and panels.layout.frame is None


def test_six_pins_are_named_removed_brought_back_and_recovered():
    with panels_with("dogfight", edit_mode="from_start") as panels:
        lab = panels.lab
        for value in range(1, 8):
            lab.set({"damping": value})
            lab.toggle_pin()
        panels.frames()
        assert len({pin.colour for pin in lab.pins}) == 6 and "6 runs are pinned already" in panels.notices
        panels.enter("pin 2", "Soft")
        panels.click("pin 1")
        panels.click("Remove")
        assert [pin.name for pin in lab.pins[:2]] == ["Soft", "Damping 3 N·s/m"]
        panels.key("Ctrl+Z")
        panels.click("pin 1")
        panels.click("Return to it")
        assert (lab.values["damping"], len(lab.pins)) == (2, 6)
        lab.open(open_source(SAVED.with_name("chase.toml")))
        panels.frames()
        assert len(lab.pins) == 1
        Recovery(lab).close()
        assert len(open_source(lab.set_aside.drafts[-1].copy).study.pins) == 6
        panels.key("Ctrl+Z")
        assert len(lab.pins) == 6


def test_a_dropped_csv_is_asked_about_converted_and_kept_inside_the_scenario(tmp_path):
    (path := tmp_path / "rig.csv").write_text("Zeit;Hub [mm]\n0;900,0\n250;593,4\n", encoding="utf-16")
    with panels_with("touchdown") as panels:
        open_file(panels.ui, path)
        panels.finish()
        panels.click("answer:ms")
        panels.finish()
        panels.enter("Later by (s)", "0,5")
        panels.click("Lay it over")
        assert not panels.lab.study.overlays
        panels.enter("Later by (s)", 0)
        panels.click("Lay it over")
        (overlay,) = panels.lab.study.overlays
        assert (overlay.name, overlay.channel, panels.lab.tab.draft.unsaved) == ("rig", "height", True)
        assert overlay.values == pytest.approx(0.9 - 9.81 / 2 * overlay.times**2, abs=1e-4)  # free fall
        panels.click("presets")
        panels.click("preset:car_moon")
        panels.key("Ctrl+S")
        panels.type(tmp_path / "run")
        panels.finish()
    path.unlink()
    assert open_source(tmp_path / "run.toml").study.overlays == (overlay,)


def test_the_measured_sphere_carries_its_data_in_metres_with_its_credit():
    (overlay,) = open_source("measured_sphere").study.overlays
    assert (overlay.channel, overlay.values[0]) == ("z", pytest.approx(0.15, abs=1e-4))
    assert "Kramer" in overlay.credit and "CC BY 4.0" in overlay.credit


def test_unlike_units_a_phase_plot_and_a_spectrum():
    with lab_with("touchdown", "from_start") as lab:
        lab.set({"damping_scale": 0.02, "height": 0.37})
        lab.settle()

        def figure(*plot):
            return figure_of(Plot(*plot), lab.plotted.comparison, (0, 10), ON_DARK, 200)

        mixed = figure(("height", "total_load", "depth_1"))
        assert list(mixed.up) == ["m", "N"] and mixed.up["m"].limits[1] < 1 < 1e4 < mixed.up["N"].limits[1]
        turn = math.sqrt(9.81 / 0.1)  # rad/s, on springs that sag by 0.1 m
        phase = figure(("vz",), "against", "height").curves[-1]
        assert np.ptp(phase.ys) / np.ptp(phase.xs) == pytest.approx(turn, rel=0.03)
        assert figure(("height",), "spectrum").curves[-1].peak[0] == pytest.approx(turn / math.tau, rel=0.01)


def test_a_spectrum_reads_a_sine_and_takes_no_drift_for_one():
    times = np.sort(np.random.default_rng(1).uniform(0, 10, 3000))
    assert peak(*spectrum(times, 5 + 0.3 * np.sin(math.tau * 2.37 * times)), 10) == pytest.approx(
        (2.37, 0.3), 0.01
    )
    assert peak(*spectrum(times, times), 10) is None and peak(*spectrum(times[:3], times[:3]), 10) is None


@pytest.mark.parametrize(
    ("name", "help", "title"),
    [
        ("depth_1", "Depth of point 1; 0 off the ground", "Depth of point 1"),
        ("omega_y", "Angular velocity, y", "Angular velocity, y"),
        ("swing_rate", "How fast it goes", "Swing rate"),
        ("th", "angle of the rod. From straight down", "Angle of the rod"),
        ("z", "", "z"),
    ],
)
def test_titles_are_in_words(name, help, title):
    assert title_of(Channel(name, "", help)) == title


def test_the_command_draws_a_saved_study(tmp_path):
    for name in ("a.svg", "a.pdf", "a.png"):
        assert kinelab("plot", SAVED, "-o", tmp_path / name, *["--plot", "z"] * (name != "a.svg")).code == 0
    words = words_in(tmp_path / "a.svg")
    assert {"Soft", NAMES[1], "Free fall", "Data: Worked out from $g$", "Frequency (Hz)"} <= words
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF") and Image.open(
        tmp_path / "a.png"
    ).width == 1950
    assert len(open_source(tmp_path / "a.png").study.pins) == 2
    assert "also an input" in refusal("plot", tmp_path / "a.png", "-o", tmp_path / "a.png")
    assert "did you mean 'height'" in refusal("plot", SAVED, "--plot", "vz:hieght", "-o", tmp_path / "b.svg")
    assert "SVG, PNG or PDF" in refusal("plot", SAVED, "-o", tmp_path / "b.jpg")
    scene = shutil.copy(Path(__file__).parents[2] / "examples" / "pendulum.py", tmp_path)
    (tmp_path / "own.toml").write_text(f'format = 1\nscene = "{Path(scene).name}"\n[[study.pins]]\n')
    assert "add --trust" in refusal("plot", tmp_path / "own.toml", "-o", tmp_path / "b.svg")
