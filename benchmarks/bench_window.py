"""The real window, under Xvfb: a warm launch to its first moving frame, and its use of a core when idle."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Result
from releases import FIRST, HERE, environment_for, first_release

ROUNDS = 9
# The window is stopped from within, since each version's own command has to do all the rest.
SCRIPT = """
import argparse, os, sys, time
from kinelab.app import cli

def watched(window):
    while window.lab.tick <= 0:
        window.turn()
    print(time.time())
    window.lab.play(False)
    for seconds in (3, 4) if os.environ["IDLE"] else (1e-9,):
        began, used = time.time(), time.process_time()
        while time.time() <= began + seconds:
            window.turn()
    print((time.process_time() - used) / max(time.time() - began, 1e-9), flush=True)
    os._exit(0)

def parsed(*given, parse=argparse.ArgumentParser.parse_args):
    command = sys.modules["kinelab.app.commands.window"]
    command.prepare = lambda arguments, prepare=command.prepare: watched(prepare(arguments))
    return parse(*given)

argparse.ArgumentParser.parse_args = parsed
cli.main()
"""


def launch(tree: Path, words: list[str], display: str, idle: bool = False) -> tuple[float, float]:
    """With no settings, so that no earlier run is resumed."""
    with tempfile.TemporaryDirectory() as home:
        own = {"XDG_CONFIG_HOME": home, "XDG_STATE_HOME": home, "DISPLAY": display, "IDLE": "1" * idle}
        command, began = [sys.executable, "-c", SCRIPT, *words], time.time()
        output = subprocess.run(command, env=environment_for(tree) | own, capture_output=True, check=True)
    moving, share = map(float, output.stdout.split())
    return moving - began, share


def measure() -> Iterator[Result]:
    if not shutil.which("Xvfb"):
        raise ModuleNotFoundError(name="Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    launches = [(HERE, ["splashdown"]), (first_release(), ["splashdown"]), (HERE, [])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            display = f":{server.stdout.readline().strip()}"
            rounds = [[launch(*one, display)[0] for one in launches] for _ in range(1 + ROUNDS)]
            idle = statistics.median(launch(*launches[0], display, idle=True)[1] for _ in range(3))
        finally:
            server.terminate()
    ours, theirs, landing = map(statistics.median, zip(*rounds[1:], strict=True))  # the first one compiles
    yield Result("warm launch to the first moving frame", ours, FIRST, theirs, slower=1)
    yield Result("the same on to Apollo's landing", landing, f"{FIRST}'s drop", theirs)
    yield Result("processor time while paused", idle, "time passed", 1.0)
