"""The real window, under Xvfb: a warm launch to its first moving frame, and its use of a core when idle."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from harness import Result

SCRIPT = """
import argparse, time
from kinelab.app.commands import window as command
parser = argparse.ArgumentParser()
command.add_arguments(parser)
window = command.prepare(parser.parse_args(["splashdown"]))

def turns():
    while window.lab.tick <= 0:
        yield
    print(time.time())
    window.lab.play(False)
    for seconds in (3, 4):
        began, used = time.time(), time.process_time()
        while time.time() < began + seconds:
            yield
    print((time.process_time() - used) / (time.time() - began))
    window.interface.ui.quitting = True
    yield

window.run(turns().__next__)
"""


def launch(environment: dict[str, str]) -> tuple[float, float]:
    began = time.time()
    output = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, check=True)
    moving, idle = map(float, output.stdout.split())
    return moving - began, idle


def measure() -> Iterator[Result]:
    if not shutil.which("Xvfb"):
        raise ModuleNotFoundError(name="Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        tempfile.TemporaryDirectory() as home,
    ):
        try:
            own = {"XDG_CONFIG_HOME": home, "XDG_STATE_HOME": home, "LIBGL_ALWAYS_SOFTWARE": "1"}
            environment = {**os.environ, **own, "DISPLAY": f":{server.stdout.readline().strip()}"}
            launches, idles = zip(*(launch(environment) for _ in range(3)), strict=True)
        finally:
            server.terminate()
    yield Result("warm launch to first moving frame", min(launches), "the aim", 2.0, slower=1)
    yield Result("processor time while paused", min(idles), "time passed", 1.0)
