"""A sweep's table is never mixed with another's, and its rows are never lost."""

import csv
import errno
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from app_support import kinelab, refusal
from mesh_samples import box, saved
from PIL import Image

from kinelab.app.commands import sweep_keeper
from kinelab.physics.analysis.sweep_plan import Trial

LISTS = ["sweep", "missile", "--vary", "guidance=pursuit,lead", "--vary", "self_destruct=no,yes"]
HEADINGS = ["sweep", "missile", "--vary", "launch_heading=-180:180:8"]
TABLE = Path("a.csv")
RESUME = ["--csv", TABLE, "--resume"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cut_to(rows):
    TABLE.write_text("".join(TABLE.read_text().splitlines(keepends=True)[: 1 + rows]))


def as_a_spreadsheet_saves(text, separator):
    def shown(cell):
        try:
            number = float(cell)
        except ValueError:
            return cell.upper()
        digits = f"{number:.2E}" if 0 < abs(number) < 1e-4 else f"{round(number, 9):.10g}"
        return digits.replace(".", ",") if separator == ";" else digits

    heading, *rows = csv.reader(text.splitlines())
    lines = [separator.join(map(shown, row)) for row in (heading, *reversed(rows[:-1]))]
    return "\r\n".join([*lines, ""]).encode("utf-8-sig")


@pytest.mark.parametrize("more", [[], ["--random", 7], ["--vary", "thrust=1,0.3,0.5"]])
def test_lists_are_saved_plotted_and_resumed(more):
    assert kinelab(*LISTS, *more, "--csv", TABLE, "--plot", "a.png").code == 0
    whole = TABLE.read_text()
    rows = list(csv.DictReader(whole.splitlines()))
    assert {row["guidance"] for row in rows} == {"pursuit", "lead"}
    assert {(row["self_destruct"], row["hit"]) for row in rows} >= {("true", "0.0"), ("false", "1.0")}
    assert len(Image.open("a.png").getcolors(10**6)) > 100
    cut_to(2)
    assert kinelab(*LISTS, *more, *RESUME).code == 0 and TABLE.read_text() == whole


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize("words", [LISTS, HEADINGS])
def test_the_record_outlives_a_spreadsheets_save(words, separator):
    kinelab(*words, "--csv", TABLE)
    whole = TABLE.read_text()
    TABLE.write_bytes(as_a_spreadsheet_saves(whole, separator))
    assert "hit_radius was" in refusal(*words, "--set", "hit_radius=200", *RESUME)
    assert kinelab(*words, *RESUME).code == 0 and TABLE.read_text() == whole


def test_each_thing_that_made_the_table_is_checked(tmp_path):
    """None of these changes shows in runs so short."""
    mesh = saved(box((3, 2, 1)), tmp_path)
    scenario = f'format = 1\nscene = "splashdown"\nparams = {{hull = "mesh", hull_file = "{mesh.name}"}}\n'
    Path("a.toml").write_text(scenario)
    Path("b.toml").write_text(scenario + "edits = [{time = 9, set = {gravity = 5}}]\n")
    words = ["--vary", "mass=2000:3000:3", "--duration", 0.02, *RESUME]
    assert kinelab("sweep", "a.toml", *words).code == 0
    whole = TABLE.read_text()
    assert "timed edits" in refusal("sweep", "b.toml", *words)
    assert "duration was 0.02" in refusal("sweep", "a.toml", *words, "--duration", 0.03)
    assert "bag_radius was" in refusal("sweep", "a.toml", *words, "--set", "bag_radius=0.123")
    assert "mass=2000:3000:3, with a grid" in refusal("sweep", "a.toml", *words, "--random", 3)
    shutil.copy(mesh, moved := mesh.with_stem("moved"))
    saved(box((3, 2, 2)), tmp_path)
    assert "hull_file has changed" in refusal("sweep", "a.toml", *words)
    assert kinelab("sweep", "a.toml", *words, "--set", f"hull_file={moved}").code == 0
    assert TABLE.read_text() == whole


def test_a_finer_grid_takes_up_the_rows_and_makes_only_two_again(monkeypatch):
    kinelab("sweep", "missile", "--vary", "thrust=0:1:5", "--csv", TABLE)
    finer, runs, run = ("sweep", "missile", "--vary", "thrust=0:1:9"), [], Trial.run
    whole = kinelab(*finer).out
    monkeypatch.setattr(Trial, "run", lambda *given: (runs.append(given), run(*given))[1])
    assert kinelab(*finer, *RESUME).code == 0
    assert (TABLE.read_text(), len(runs)) == (whole, 4 + 2)


def test_a_record_does_not_vouch_for_another_table_and_a_damaged_one_does_no_harm():
    whole = kinelab(*HEADINGS).out
    kinelab(*HEADINGS, "--csv", TABLE)
    TABLE.write_text(kinelab(*HEADINGS, "--set", "hit_radius=200").out)
    assert "another source" in refusal(*HEADINGS, *RESUME)
    for damage in ("", "{", "[]", '{"format": 1, "params": 3}'):
        TABLE.write_text(whole)
        cut_to(3)
        Path("a.csv.sweep.json").write_text(damage)
        assert kinelab(*HEADINGS, *RESUME).code == 0 and TABLE.read_text() == whole


@pytest.mark.parametrize("refusals", [3, 10**6])
def test_a_table_that_a_spreadsheet_holds_open_ends_nothing_and_loses_nothing(refusals, monkeypatch):
    whole, replace, tries = kinelab(*HEADINGS).out, Path.replace, []

    def held(scratch, target):
        if target.name == "a.csv" and len(tries) < refusals:
            tries.append(target)
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(scratch, target)

    keep_up = sweep_keeper.Keeper.keep_up
    monkeypatch.setattr(
        sweep_keeper.Keeper, "keep_up", lambda self: (setattr(self, "_due", 0), keep_up(self))
    )
    monkeypatch.setattr(Path, "replace", held)
    result = kinelab(*HEADINGS, "--csv", TABLE)
    assert result.err.count("the sweep goes on") == 1
    if refusals == 3:
        assert result.code == 0 and TABLE.read_text() == whole
    else:
        assert result.code == 2 and "the rows are in a-rescued.csv" in result.err
        assert Path("a-rescued.csv").read_text() == whole


def test_rows_that_a_full_disk_refuses_go_elsewhere(home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left")

    whole = kinelab(*HEADINGS).out
    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    message = refusal(*HEADINGS, "--csv", TABLE)
    (spare,) = home.glob("*.csv")
    assert str(spare) in message and spare.read_text() == whole and not list(Path().iterdir())
    monkeypatch.setattr(tempfile, "tempdir", str(home / "gone"))
    result = kinelab(*HEADINGS, "--csv", TABLE)
    assert (result.code, result.out) == (2, whole)
