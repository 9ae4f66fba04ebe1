"""sweep.csv is from the release: kinelab sweep missile --vary launch_heading=-180:180:9"""

from pathlib import Path

import numpy as np
import pytest
from app_support import kinelab, refusal

from kinelab.physics.analysis import sweep_resume

LINES = (Path(__file__).parent / "format_1" / "sweep.csv").read_text().splitlines(keepends=True)
WORDS = ("sweep", "missile", "--vary", "launch_heading=-180:180:9", "--resume", "--csv")


def figures(lines):
    return np.loadtxt(lines, delimiter=",", skiprows=1, usecols=range(3))


@pytest.mark.parametrize("rows", [0, 4, 9])
def test_it_resumes_and_keeps_its_shape(rows, tmp_path):
    (path := tmp_path / "a.csv").write_text("".join(LINES[: 1 + rows]))
    assert kinelab(*WORDS, path).code == 0
    lines = path.read_text().splitlines(keepends=True)
    assert lines[0] == LINES[0] and figures(lines) == pytest.approx(figures(LINES), 1e-9, 1e-9)


@pytest.mark.parametrize("change", [("--set", "hit_radius=200"), ("--duration", 3), ("--set", "thrust=0.5")])
def test_another_command_is_refused_even_where_the_first_and_last_rows_agree(change, tmp_path):
    (path := tmp_path / "a.csv").write_text("".join(LINES))
    assert "another source" in refusal(*WORDS, path, *change)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["".join(LINES)]


def test_a_table_too_long_to_check_whole_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(sweep_resume, "CHECKED_WHOLE", 1)
    (path := tmp_path / "a.csv").write_text("".join(LINES))
    assert "another source" in refusal(*WORDS, path, "--set", "hit_radius=200")
    assert "of its 9 rows were made again" in kinelab(*WORDS, path).err


def test_a_table_from_before_new_outcomes_goes_on_with_its_own_columns(tmp_path):
    lines = (
        (Path(__file__).parent / "format_1" / "sweep_splashdown.csv").read_text().splitlines(keepends=True)
    )
    (path := tmp_path / "a.csv").write_text("".join(lines[:3]))
    words = ("sweep", "splashdown", "--vary", "mass=6000:12000:3", "--duration", 2, "--resume", "--csv", path)
    assert kinelab(*words).code == 0
    resumed = path.read_text().splitlines(keepends=True)
    assert resumed[0] == lines[0] and figures(resumed) == pytest.approx(figures(lines), 1e-9, 1e-9)
