"""Keeps the tests out of the user's own folders, and gives those that need one a virtual display."""

import os
import shutil
import subprocess

import pytest


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Settings, unsaved runs and pictures go here. The cache of kernels is shared, to compile them once."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("CONFIG_HOME", "STATE_HOME", "PICTURES_DIR"):
        monkeypatch.setenv(f"XDG_{name}", str(folder / name.partition("_")[0].lower()))
    monkeypatch.delenv("DISPLAY", raising=False)
    return folder


@pytest.fixture
def display(monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool; scripts/test installs them")
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "2100x1320x24", "-nolisten", "tcp"]
    server = subprocess.Popen([*command, "-noreset"], pass_fds=[writing], stderr=subprocess.DEVNULL)
    os.close(writing)
    with os.fdopen(reading) as announcement:
        monkeypatch.setenv("DISPLAY", f":{announcement.readline().strip()}")
    yield
    server.terminate()
    server.wait()


@pytest.fixture
def launch(display, tmp_path):
    """Starts the real window, with the arguments of `kinelab`."""
    from running_window import RunningWindow

    started = []

    def start(*arguments):
        started.append(RunningWindow(tmp_path, len(started), arguments))
        return started[-1].ready()

    yield start
    for window in started:
        window.process.kill()
        window.process.wait()
