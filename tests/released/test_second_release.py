"""What the second release saved: real water, roads, targets, users' scenes, models, reports and odds."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from app_support import kinelab

from kinelab.physics import Simulation
from kinelab.physics.formats.scenario_file import scenario_text
from kinelab.physics.formats.sources import open_source

SAVED = Path(__file__).parent / "second"
ENDS = json.loads((SAVED / "final_channels.json").read_text())


def holds(later, earlier):
    """A later version may add keys, but must keep every one that was there."""
    if isinstance(earlier, dict):
        return all(key in later and holds(later[key], value) for key, value in earlier.items())
    if isinstance(earlier, list):
        return len(later) == len(earlier) and all(map(holds, later, earlier))
    return later == earlier


@pytest.mark.parametrize("name", ENDS)
def test_a_saved_run_replays_to_where_it_stood(name):
    scenario = open_source(SAVED / name, trust=True)
    assert scenario.edits and not scenario.notes and ENDS[name]
    sim = Simulation(scenario)
    sim.advance(scenario.time)
    assert {channel: sim.channels[channel] for channel in ENDS[name]} == pytest.approx(ENDS[name], 1e-4, 1e-4)


@pytest.mark.parametrize("name", [name for name in ENDS if name.endswith(".toml")])
def test_saving_it_again_loses_nothing(name):
    again = tomllib.loads(scenario_text(open_source(SAVED / name, trust=True), SAVED))
    assert holds(again, tomllib.loads((SAVED / name).read_text("utf-8")))


def test_a_report_opens_as_its_run():
    assert open_source(SAVED / "report.html").values == open_source(SAVED / "loaded_boat.toml").values


def test_a_table_of_odds_can_be_lengthened(tmp_path):
    for name in ("odds.csv", "odds.csv.sweep.json"):
        shutil.copy(SAVED / name, tmp_path)
    table, asked = tmp_path / "odds.csv", ("missile", "--vary", "max_speed=normal(300,20)", "--duration", 2)
    before = table.read_text("utf-8").splitlines()
    result = kinelab("sweep", *asked, "--random", 4, "--csv", table, "--resume")
    assert result.code == 0, result.err
    assert table.read_text("utf-8").splitlines()[:-1] == before
