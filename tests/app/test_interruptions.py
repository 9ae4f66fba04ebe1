"""Signals, failing streams and a failing cluster end a command with a sentence, and leave nothing behind."""

import contextlib
import errno
import io
import subprocess
import sys
import time

import pytest
from app_support import kinelab
from mesh_samples import box, saved

from kinelab.app.cli import main

KINELAB = [sys.executable, "-m", "kinelab.app.cli"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
SWEEP = ["sweep", "missile", "--vary", "thrust=0.2:1:3"]
both_signals = pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a shell")


def after(preparation, *words):
    """Runs the program after some Python that arranges a signal, which a process can send itself anywhere."""
    code = f"import os, signal, sys, time\n{preparation}\nfrom kinelab.app.cli import main\nsys.exit(main())"
    return subprocess.run([sys.executable, "-c", code, *map(str, words)], timeout=120, **PIPES)


@both_signals
@pytest.mark.parametrize("module", ["argparse", "numpy", "numba", "kinelab.app.commands.run"])
def test_an_interrupt_during_the_imports(name, module):
    hook = f"""
class Finder:
    def find_spec(self, name, *_):
        if name == "{module}":
            try:
                signal.raise_signal(signal.{name})
            except BaseException as error:
                raise ImportError("as a compiled library reports it") from error
sys.meta_path.insert(0, Finder())"""
    result = after(hook, "run", "missile")
    assert (result.returncode, result.stderr) == (130, "kinelab: interrupted\n")


@both_signals
@pytest.mark.parametrize(
    "words",
    ["run missile --csv a.csv", "hydro --csv a.csv", "video missile --size 64x36 --duration 0.1 -o a.gif"],
)
def test_an_interrupt_while_saving_leaves_no_partial_file(name, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = after(f"os.fsync = lambda _: signal.raise_signal(signal.{name})", *words.split())
    assert result.returncode == 130 and "Traceback" not in result.stderr and not list(tmp_path.iterdir())


@both_signals
def test_an_interrupt_waits_for_a_sweeps_last_save(name, tmp_path):
    hook = f"os.fsync = lambda _: signal.raise_signal(signal.{name})"
    hook += "\nfrom kinelab.app.commands import sweep_keeper; sweep_keeper.KEEP_EVERY = 1e9"
    assert after(hook, *SWEEP, "--csv", tmp_path / "a.csv").returncode == 130
    assert (tmp_path / "a.csv").read_text() == kinelab(*SWEEP).out


def test_an_interrupt_does_not_wait_for_a_thread_that_is_stuck():
    hook = "from kinelab.physics.analysis.sweep_plan import Trial\n"
    hook += "Trial.run = lambda *_: (signal.raise_signal(signal.SIGINT), time.sleep(1000))"
    result = after(hook, *SWEEP, "--jobs", 1)
    assert (result.returncode, result.stderr) == (130, "kinelab: interrupted\n")


def test_an_interrupt_that_lands_in_a_finalizer_still_counts():
    hook = """
from kinelab.app.commands import run
class Litter:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
        time.sleep(0.01)
def execute(_):
    Litter()
    while True:
        time.sleep(0.01)
run.execute = execute"""
    result = after(hook, "run", "missile")
    assert (result.returncode, result.stderr) == (130, "kinelab: interrupted\n")


@linux
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("words", [["params", "--json"], ["run", "--help"], SWEEP])
def test_a_full_or_closed_output_gets_one_line(words, redirection, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    result = subprocess.run(["sh", "-c", f'"$@" {redirection}', "sh", *KINELAB, *words], **PIPES)
    lines = [line for line in result.stderr.splitlines() if not line.startswith("sweeping")]
    assert result.returncode == 2 and len(lines) == 1 and "standard output cannot be written" in lines[0]
    assert [file.read_text() for file in tmp_path.iterdir()] == [kinelab(*SWEEP).out] * (words == SWEEP)


@linux
@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_a_lost_warning_stops_nothing_and_stays_out_of_the_results(redirection):
    words = ["sweep", "splashdown", "--vary", "mass=0:9000:2", "--duration", "1"]
    result = subprocess.run(["sh", "-c", f'"$@" {redirection}', "sh", *KINELAB, *words], **PIPES)
    assert (result.returncode, result.stdout) == (0, kinelab(*words).out)


def test_a_closed_pipe_is_no_error():
    with subprocess.Popen([*KINELAB, "params"], **PIPES) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_nor_is_a_closed_pipe_as_windows_reports_it(tmp_path):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with contextlib.redirect_stdout(Closed()):
        assert main([*SWEEP, "--plot", str(tmp_path / "a.png")]) == 0
    assert (tmp_path / "a.png").exists()


def test_redirected_output_is_utf_8(tmp_path, monkeypatch):
    mesh = saved(box((3, 2, 1)), tmp_path)
    mesh = mesh.rename(mesh.with_stem("шлюпка"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    result = subprocess.run([*KINELAB, "gear", "touchdown", "--mesh", mesh, "--export", "toml"], **PIPES)
    assert "шлюпка" in result.stdout


@pytest.mark.not_on_wine("Dask waits for ever for a clock as coarse as Windows's")
@pytest.mark.parametrize("loss", ["workers", "scheduler"])
def test_a_failing_cluster_is_reported_and_the_rows_are_kept(loss, tmp_path):
    distributed = pytest.importorskip("distributed")
    table = tmp_path / "a.csv"
    words = [
        "sweep",
        "missile",
        "--vary",
        "guidance=pursuit,lead",
        "--vary",
        "thrust=0.2:1:100000",
        "--csv",
        table,
    ]
    cluster = distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    # Closing the cluster would otherwise look for its lost scheduler for half a minute.
    with pytest.importorskip("dask").config.set({"distributed.comm.timeouts.connect": "2s"}), cluster:
        process = subprocess.Popen([*KINELAB, *words, "--scheduler", cluster.scheduler_address], **PIPES)
        try:
            while not table.exists():
                assert process.poll() is None
                time.sleep(0.1)
            said = ""
            if loss == "workers":
                cluster.scale(0)
                while "has no workers" not in said:
                    said += process.stderr.readline()
                    assert process.poll() is None, said
            cluster.sync(cluster.scheduler.close)
            said += process.stderr.read()
            assert process.wait() == 2
        finally:
            process.kill()
            process.communicate()
    assert "scheduler at" in said and "was lost" in said and "rows are kept" in said
    assert all(line.startswith(("sweeping:", "warning:", "kinelab:")) for line in said.splitlines()), said
    assert table.read_text().splitlines()[1].startswith("pursuit,0.2")
