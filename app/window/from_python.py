"""Opens the window for a script or a notebook.

It gets a process of its own: a window needs the main thread, takes over Ctrl-C, and may end the process.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from kinelab.app.frames.run import check_simulation
from kinelab.app.views.appearances import load_appearances
from kinelab.app.window.launch import start_lab, window_on
from kinelab.physics import KinelabError, Simulation

_RUN, _REFUSAL = "run.pickle", "refusal.txt"


def show(sim: Simulation) -> None:
    """Opens the window on a copy of the run, and returns when it is closed.

    It is paused at the present moment, unless the run has yet to start.
    """
    check_simulation(sim)
    with tempfile.TemporaryDirectory(prefix="kinelab-") as folder:
        Path(folder, _RUN).write_bytes(pickle.dumps(replace(sim.scenario, time=sim.time or None)))
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        window = subprocess.Popen([sys.executable, "-P", "-m", __name__, folder], env=environment)
        try:
            window.wait()
        except BaseException:
            window.terminate()  # it keeps any unsaved run as it closes
            window.wait()
            raise
        if (refusal := Path(folder, _REFUSAL)).exists():
            raise KinelabError(refusal.read_text("utf-8"))
    if window.returncode:
        raise KinelabError(f"the window ended with status {window.returncode}; the console has more")


def _serve(folder: Path) -> None:
    try:
        scenario = pickle.loads((folder / _RUN).read_bytes())
        notes = (*scenario.notes, *load_appearances(scenario.appearance))
        window_on(start_lab(replace(scenario, notes=notes))).run()
    except KinelabError as error:
        (folder / _REFUSAL).write_text(str(error), "utf-8", "replace")


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
