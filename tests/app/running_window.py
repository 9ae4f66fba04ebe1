"""The real window in a process of its own, worked with the mouse and keys as a user would work it."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from PIL import ImageGrab

WINDOWS = sys.platform == "win32"
if WINDOWS:
    import windows_desktop

PATIENCE = 200  # s: long enough for a first compilation on a busy machine


def xdotool(*words):
    if WINDOWS:
        return windows_desktop.xdotool(words)
    return subprocess.run(["xdotool", *map(str, words)], check=True, capture_output=True, text=True).stdout


class RunningWindow:
    def __init__(self, folder, number, arguments):
        self._report, self._log = folder / f"report-{number}.json", folder / f"window-{number}.log"
        self._others, self._state, self._text = self._windows(), SimpleNamespace(), b""
        with self._log.open("w") as log:
            command = [
                sys.executable,
                Path(__file__).with_name("window_reporter.py"),
                self._report,
                *arguments,
            ]
            self.process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)

    @staticmethod
    def _windows():
        if WINDOWS:
            return windows_desktop.windows("Kinelab")
        found = subprocess.run(
            ["xdotool", "search", "--onlyvisible", "--name", "Kinelab"], capture_output=True
        )
        return set(found.stdout.decode().split())

    @property
    def output(self):
        return self._log.read_text("utf-8", "replace")

    @property
    def state(self):
        assert self.process.poll() is None, f"the window has gone:\n{self.output}"
        # The report may not be there yet, and Windows refuses it while it is being replaced.
        with contextlib.suppress(FileNotFoundError, PermissionError):
            if (
                text := self._report.read_bytes()
            ) != self._text:  # it is asked far more often than it changes
                self._state, self._text = SimpleNamespace(**json.loads(text)), text
        return self._state

    def ready(self):
        self.until(lambda state: hasattr(state, "scene"))
        (self.id,) = self._windows() - self._others
        self.focus()
        return self

    def focus(self):
        xdotool("windowraise", self.id, "windowfocus", "--sync", self.id)

    def until(self, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while not condition(state := self.state):
            notices = getattr(state, "notices", "")
            assert time.monotonic() < deadline, f"it never happened; notices: {notices}\n{self.output}"
            time.sleep(0.01)
        return state

    def frames(self, count=3):
        """Lets the window take in what was sent: ImGui takes a press and its release in separate frames."""
        wanted, deadline = self.state.frames + count, time.monotonic() + 1.5
        return self.until(lambda state: state.frames >= wanted or time.monotonic() > deadline)

    def point(self, name, across=0.5, down=0.5):
        self.until(lambda state: name in state.landmarks, 20)
        state = self.frames(2)  # a dialog or a notice finds its size and place in its second frame
        x, y, width, height = (state.scale * part for part in state.landmarks[name])
        xdotool("mousemove", "--window", self.id, round(x + across * width), round(y + down * height))
        self.frames()

    def click(self, name, across=0.5, down=0.5, button=1):
        self.point(name, across, down)
        xdotool("click", button)
        return self.frames(4)

    def drag(self, name, *places, button=1, release=True):
        self.point(name, *places[0])
        xdotool("mousedown", button)
        self.frames(2)
        for place in places[1:]:
            self.point(name, *place)
        if release:
            xdotool("mouseup", button)
        return self.frames()

    def key(self, *keys):
        for key in keys:
            xdotool("key", key)
            self.frames(4)
        return self.state

    def type(self, text):
        xdotool("type", "--delay", 2, "--", text)
        return self.frames(6 + 2 * len(text))

    def enter(self, name, text):
        self.click(name)
        self.frames(2)
        self.type(text)
        return self.key("Return")

    def pause(self):
        if self.state.playing:
            self.key("space")
        return self.until(lambda state: not state.playing and state.idle)

    def until_asleep(self):
        frames = -1
        while frames != (frames := self.state.frames):
            time.sleep(1.5)
        return self.state

    def resize(self, width, height):
        xdotool("windowsize", self.id, width, height)
        self.until(lambda state: state.size == [width, height])
        return self.frames()

    def gl_objects(self):
        census = self._report.with_suffix(".census")
        census.touch()
        self.until(lambda state: not census.exists())
        time.sleep(0.2)
        return self.state.gl_objects

    def photograph(self):
        """What the X server really shows."""
        shell = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.id).split())
        x, y, width, height = (int(shell[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
        return ImageGrab.grab((x, y, x + width, y + height))

    def quit(self):
        xdotool("key", "ctrl+q")
        return self.process.wait(30)
