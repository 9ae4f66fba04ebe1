"""kinelab gear, hydro and sweep."""

import csv
import io
import signal
import subprocess
import sys
import time

import pytest
from app_support import kinelab, kinelab_json, refusal
from mesh_samples import barge, box, saved, without_top
from orbiter_samples import FORMS, LUA_ROWS, written
from PIL import Image

SWEEP = ("sweep", "splashdown", "--vary", "cg_offset.z=0:0.6:3", "--vary", "tilt=10:170:2", "--duration", 2)


def test_gear_reports_the_tricycle(tmp_path):
    path = written(tmp_path, "a.cpp", FORMS["plain.cpp"])
    result = kinelab_json("gear", path)
    assert [point["depth"] for point in result["points"]] == pytest.approx([0.0833, 0.0618, 0.0618], abs=5e-5)
    assert result["points"][1]["position"] == [-1.5, -1.2, -0.8]
    assert (result["mass"], result["warnings"], list(result["modes"])) == (
        2400,
        [],
        ["heave", "roll", "pitch"],
    )
    moon = kinelab_json("gear", path, "--mass", 1200, "--gravity", 1.62)
    assert sum(point["load"] for point in moon["points"]) == pytest.approx(1200 * 1.62)
    assert "83.3" in kinelab("gear", path).out


@pytest.mark.parametrize("language", ["lua", "cpp", "toml"])
def test_gear_tunes_and_exports_what_it_reads_back(language, tmp_path):
    tuning = ("--travel", 0.25, "--damping-ratio", 0.7)
    path = written(tmp_path, "a.lua", LUA_ROWS.replace("6e4", "k"))
    exported = kinelab("gear", path, "--mass", 900, "--define", "k=1e4", *tuning, "--export", language).out
    again = kinelab_json("gear", written(tmp_path, f"b.{language}", exported))
    assert [point["depth"] for point in again["points"]] == pytest.approx([0.25] * 3)
    assert again["modes"]["heave"]["damping_ratio"] == pytest.approx(0.7)
    assert kinelab_json("gear", tmp_path / f"b.{language}", *tuning)["points"] == again["points"]


def test_other_commands_take_a_table(tmp_path):
    path = written(tmp_path, "a.lua", LUA_ROWS)
    assert "--set mass=KG" in refusal("run", path)
    assert kinelab_json("run", path, "--set", "mass=2400")["final"]["depth_1"] == pytest.approx(
        0.0833, abs=1e-4
    )


@pytest.mark.parametrize(("form", "options"), [("glb", ()), ("stl", ("--set", "mesh_axes=gltf"))])
def test_a_vehicles_mesh_is_turned_from_its_own_axes(form, options, tmp_path):
    table, mesh = written(tmp_path, "a.lua", FORMS["plain.lua"]), tmp_path / f"hull.{form}"
    box((3, 2, 8)).export(mesh)
    tuned = kinelab_json("gear", table, "--mesh", mesh, *options, "--travel", 0.1)
    assert (tuned["height"], tuned["clearance"]) == pytest.approx((1, 0), abs=1e-6)


def test_hydro(tmp_path):
    module = kinelab_json("hydro")
    assert module["equilibria"] == [{"heel": 0, "stable": True}, {"heel": 180, "stable": False}]
    assert len(module["curve"]) == 37 and module["gm"] == pytest.approx(3.229, abs=1e-3)
    words = ("--mass", 3e6, "--water-density", 1000, "--cg", "30,0,3", "--angles", "10:40:30")
    result = kinelab("hydro", saved(barge(), tmp_path), *words, "--csv", tmp_path / "a.csv")
    assert "rights itself" in result.out and "Welded" in result.err
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [float(row["gz"]) for row in rows] == pytest.approx([0.20709, 1.12707], abs=1e-5)
    assert "1 hole" in refusal("hydro", saved(without_top(barge()), tmp_path))


def test_hydro_leads_with_the_worse_side_and_lists_the_rests():
    port, starboard = (kinelab("hydro", "box", "--tcg", offset).out for offset in (0.1, -0.1))
    assert "to port 13.0° stable, 90.0° tipping, 167.0° stable" in " ".join(port.split())
    assert "6.5 kJ" in port and "may rise" not in port  # it can capsize as it is
    assert port.splitlines()[-37:] == starboard.splitlines()[-37:]
    rests = kinelab_json("hydro", "--cg", "0.02,0,0.15")["rests"]
    assert [rests[1][key] for key in ("tilt", "heel", "trim")] == pytest.approx([141.6, 180, 38.4], abs=0.01)


def test_hydro_for_a_designer():
    words = ["hydro", "box", "--set", "hull_size=60,10,10", "--opening", "vent=30,4,7", "--criteria"]
    words += ["--weight", "hull=3e6@30,0,3", "--weight", "fuel, aft=75000@30,0,3"]
    text, result = kinelab(*words).out, kinelab_json(*words)
    assert "vent floods" in text and "at 26.6° to port" in text and "FAILS" in text
    assert "design aid, not an approval" in text
    assert (result["mass"], result["cg"], result["passes"]) == (3_075_000, [30, 0, 3], False)
    assert "NAME=KG@X,Y,Z" in refusal("hydro", "--weight", "hull=3e6")


def test_sweep_prints_saves_and_plots(tmp_path):
    printed = kinelab(*SWEEP).out
    rows = list(csv.DictReader(io.StringIO(printed)))
    outcomes = ["final_tilt", "peak_g", "settling_time", "inverted", "rms_heave", "rms_roll", "rms_pitch"]
    assert list(rows[0]) == ["cg_offset.z", "tilt", *outcomes, "status"]
    assert kinelab(*SWEEP, "--jobs", 1, "--csv", tmp_path / "a.csv").out == ""
    assert (tmp_path / "a.csv").read_text() == printed and len(rows) == 6
    third = ("--vary", "mass=-1:9000:2")
    for words in (SWEEP, SWEEP[:4], (*SWEEP, "--random", 5), (*SWEEP, *third)):
        assert kinelab(*words, "--plot", tmp_path / "a.png").code == 0
        assert len(Image.open(tmp_path / "a.png").getcolors(10**6)) > 100


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_keeps_the_finished_rows_and_resume_does_the_rest(tmp_path):
    path, whole = tmp_path / "a.csv", tmp_path / "whole.csv"
    words = ["sweep", "missile", "--vary", "thrust=0.2:1:600", "--duration", "5"]
    assert kinelab(*words, "--csv", whole).code == 0
    slowed = (
        "import sys, time; from kinelab.app.cli import main;"
        "from kinelab.physics.analysis.sweep_plan import Trial;"
        "run = Trial.run; Trial.run = lambda *given: (time.sleep(0.1), run(*given))[1]; sys.exit(main())"
    )
    process = subprocess.Popen([sys.executable, "-c", slowed, *words, "--csv", path], stderr=subprocess.PIPE)
    while not path.exists() and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert b"--resume does the rest" in process.communicate(timeout=60)[1] and process.returncode == 130
    kept = path.read_text()
    assert 1 < kept.count("\n") < 601 and set(kept.splitlines()) < set(whole.read_text().splitlines())
    assert "another source" in refusal(*words, "--set", "max_speed=200", "--csv", path, "--resume")
    assert "line" in refusal(*words[:3], "thrust=0.2:1:7", *words[4:], "--csv", path, "--resume")
    assert path.read_text() == kept
    assert kinelab(*words, "--csv", path, "--resume").code == 0
    assert path.read_text() == whole.read_text()


def test_resume_takes_a_table_as_a_spreadsheet_saves_it_and_never_loses_a_figure(tmp_path):
    path = tmp_path / "a.csv"
    words = ["sweep", "missile", "--vary", "thrust=0.2:1:4", "--csv", path, "--resume"]
    assert kinelab(*words[:-1]).code == 0
    whole = path.read_text()
    for separator in (", ", ";", "\t"):
        lines = [line.upper().replace(",", separator) + separator for line in whole.splitlines()[:-1]]
        path.write_bytes("\r\n".join([*lines, separator * 3, " ", ""]).encode("utf-8-sig"))
        assert kinelab(*words).code == 0 and path.read_text() == whole
    path.write_text(noted := whole.replace(",ok", ",my favourite", 1))
    assert "line 2" in refusal(*words) and path.read_text() == noted


@pytest.mark.not_on_wine("Dask waits for ever for a clock as coarse as Windows's")
def test_a_dask_cluster_gives_the_same_rows():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        result = kinelab(*SWEEP, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 6
    assert result.out == kinelab(*SWEEP).out


def test_without_dask_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "kinelab[cluster]" in refusal(*SWEEP, "--scheduler", "unused")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((*SWEEP, "--resume"), "--csv"),
        ((*SWEEP, "--seed", 1), "--random"),
        ((*SWEEP, "--jobs", 0), "jobs = 0"),
        ((*SWEEP, "--plot", "a.jpg"), ".png"),
        ((*SWEEP, "--vary", "mass=1:2:1000000"), "6,000,000 runs"),
        ((*SWEEP, "--csv", "no/such/folder/a.csv"), "cannot be written"),
        (("gear", "touchdown", "--damping-ratio", 1), "--travel"),
        (("gear", "missile"), "touchdown"),
        (("hydro", "--angles", "0:180:0"), "STEP"),
        (("hydro", "--mass", "9,300"), "comma"),
    ],
)
def test_bad_input_gets_one_line(words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in refusal(*words)
