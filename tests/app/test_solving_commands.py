"""`solve` and `fit` on the command line."""

import shutil
from pathlib import Path

import pytest
from app_support import kinelab, kinelab_json, refusal

from kinelab.physics.formats.sources import open_source

LOG = Path(__file__).parents[2] / "examples" / "bounce.csv"
SOLVE = ("solve", "touchdown", "--vary", "damping_scale=0.1:5", "--duration", 2)
DAMPING = ("--vary", "damping_scale=0.05:5")


def test_a_saved_answer_runs_to_its_outcomes(tmp_path):
    found = kinelab_json(*SOLVE, "--want", "bounce=0.05", "--keep", "peak_g<4", "--save", tmp_path / "a.toml")
    assert found["met"] and found["outcomes"]["bounce"] == pytest.approx(0.05, rel=1e-3)
    assert kinelab_json("run", tmp_path / "a.toml", "--duration", 2)["outcomes"] == found["outcomes"]


def test_an_unmet_wish_is_an_answer_that_says_so():
    result = kinelab(*SOLVE, "--want", "peak_g=1", "--max-runs", 20)
    assert result.code == 0 and result.out.startswith("Not met") and "the nearest found is 3." in result.err


def test_the_example_log_gives_what_made_it_and_a_report(tmp_path):
    found = kinelab_json("fit", "touchdown", LOG, *DAMPING, "--report", tmp_path / "a.html")
    low, high = found["intervals"]["damping_scale"]
    assert 0.365 < low < 0.37 < high < 0.375 and found["offset"] == pytest.approx(12.43, abs=1e-3)
    assert found["rms"] == pytest.approx(0.0015, rel=0.15) and not found["warnings"]
    saved = open_source(tmp_path / "a.html")
    assert (
        saved.values.items() >= found["params"].items() and saved.study.overlays[0].delay == -found["offset"]
    )


def test_bad_input_is_refused(tmp_path):
    log = shutil.copy(LOG, tmp_path / "log.toml")
    assert "log.toml" in refusal("fit", "touchdown", log, *DAMPING, "--save", log)
    assert Path(log).read_bytes() == LOG.read_bytes()
    assert "is in mm" in refusal("fit", "touchdown", LOG, *DAMPING, "--match", "height (mm)=pitch")
    (tmp_path / "ms.csv").write_text("time,z\n0,1\n400,2\n800,3\n1200,4\n")
    assert "--read time_unit=" in refusal("fit", "touchdown", tmp_path / "ms.csv", *DAMPING)
    assert "twice" in refusal(*SOLVE, "--want", "bounce=1", "--want", "bounce=2")
    assert "--jobs" in refusal(*SOLVE, "--jobs", 2, "--scheduler", "unused")
