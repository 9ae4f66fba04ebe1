"""The release saved these with a glTF hull, which it stood on `hull_up` with x forward."""

import json
from pathlib import Path

import pytest

from kinelab.physics import Simulation
from kinelab.physics.formats.sources import open_source

SAVED = Path(__file__).parent / "gltf_hull"
ENDS = json.loads((SAVED / "final_channels.json").read_text())


@pytest.mark.parametrize("name", ENDS)
def test_the_hull_keeps_its_pose_also_once_saved_again(name, tmp_path):
    assert not open_source(SAVED / name).notes
    Simulation(SAVED / name).save(tmp_path / name)
    for path in (SAVED / name, tmp_path / name):
        sim = Simulation(path)
        sim.advance(2)
        assert {channel: sim.channels[channel] for channel in ENDS[name]} == pytest.approx(ENDS[name], 1e-5)
