"""What a release promised: its names, and that the files which it saved still open whole."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest
from public_details import public_details
from public_names import public_names

from kinelab.app.frames.camera import Camera
from kinelab.app.session.settings import load_settings, settings_path
from kinelab.app.views import get_view
from kinelab.physics import Simulation
from kinelab.physics.formats.sources import open_source

HERE = Path(__file__).parent
SAVED = HERE / "format_1"
ENDS = json.loads((SAVED / "final_channels.json").read_text())


def test_every_public_name_is_pinned_and_none_has_gone():
    pinned, present = set((HERE / "names.txt").read_text(encoding="utf-8").splitlines()), set(public_names())
    assert not pinned - present, "users' programs rely on these"
    assert not present - pinned, "add these to names.txt"


@pytest.mark.parametrize("name", ENDS)
def test_a_saved_run_replays_to_where_it_stood(name):
    scenario = open_source(SAVED / name)
    assert scenario.edits and not scenario.notes
    sim = Simulation(scenario)
    sim.advance(scenario.time)
    assert {channel: sim.channels[channel] for channel in ENDS[name]} == pytest.approx(ENDS[name], 1e-5, 1e-5)
    camera = Camera(get_view(scenario.scene))
    camera.restore(scenario.view)
    assert camera.saved().items() >= scenario.view.items()


def test_saved_settings_come_back():
    settings_path().parent.mkdir(parents=True)
    saved = json.loads(shutil.copy(SAVED / "settings.json", settings_path()).read_text())
    settings, complaint = load_settings()
    assert not complaint and {"format": 1, **asdict(settings)}.items() >= saved.items()


def test_defaults_methods_and_json_keys_are_pinned_and_none_has_changed():
    pinned = set((HERE / "details.txt").read_text(encoding="utf-8").splitlines())
    present = set(public_details())
    assert not pinned - present, "users' programs rely on these"
    assert not present - pinned, "add these to details.txt"
