"""Keeps the tests out of the user's own folders, and gives those that need one a virtual display."""

import ctypes
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
SKIPPED_HERE = {"not_on_windows": WINDOWS, "not_on_wine": WINE, "only_on_windows": not WINDOWS}

if WINDOWS:
    site = Path(__file__).with_name("windows_site")
    os.environ.setdefault("XDG_CACHE_HOME", str(platformdirs.user_cache_path("kinelab", appauthor=False)))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    runpy.run_path(str(site / "sitecustomize.py"))
if WINE:  # starts Wine's desktop, which would otherwise inherit some test's pipe and never close it
    ctypes.windll.user32.GetDesktopWindow()


def pytest_collection_modifyitems(items):
    for item in items:
        for name, applies in SKIPPED_HERE.items():
            for marker in item.iter_markers(name):
                reason = marker.args[0] if marker.args else marker.kwargs.get("reason")
                if not reason:
                    raise pytest.UsageError(f"{item.nodeid}: {name} needs a reason")
                if applies:
                    item.add_marker(pytest.mark.skip(reason=f"{name.replace('_', ' ')}: {reason}"))


def move_home(folder, monkeypatch):
    for name in ("CONFIG_HOME", "STATE_HOME", "PICTURES_DIR"):
        monkeypatch.setenv(f"XDG_{name}", str(folder / name.partition("_")[0].lower()))
    # For a Python on Windows that is started without the tests' PYTHONPATH.
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(folder / "config"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_MYPICTURES", str(folder / "pictures"))


@pytest.fixture(autouse=True, scope="session")
def shared_home(tmp_path_factory):
    """For the fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        move_home(tmp_path_factory.mktemp("home"), monkeypatch)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Settings, unsaved runs and pictures go here. The cache of kernels is shared, to compile them once."""
    folder = tmp_path_factory.mktemp("home")
    move_home(folder, monkeypatch)
    if not WINDOWS:  # Wine needs its own
        monkeypatch.delenv("DISPLAY", raising=False)
    return folder


@pytest.fixture
def display(monkeypatch):
    if WINDOWS:
        yield
        return
    if sys.platform == "darwin":
        pytest.skip("the tests cannot work a window on macOS")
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
