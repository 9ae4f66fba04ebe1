"""Sends the real window seeded random actions, and checks that nothing breaks or grows."""

import math
import random
import time
from typing import NamedTuple

import psutil
from mesh_samples import barge, box, saved, without_top
from orbiter_samples import FORMS, LUA_ROWS, written
from running_window import xdotool

from kinelab.physics import Simulation

SIZE = (1280, 720)
KEYS = "1 2 3 4 1 2 3 4 space space r p f c h h period comma bracketleft bracketright ctrl+z ctrl+y F1 w a d"
KEYS += " F2 F3"
FIGURES = ("0", "-1", "1e9", "1e-9", "nan", "3", "0.5", "9,300", "250")
PAGES = ("Parameters", "Hull", "Loading", "Gear", "Plots", "Stability", "Rest", "Map")
# These lead to the user's own folders, or quit.
LEFT_ALONE = (
    "File",
    "Export…",
    "Open…",
    "Mesh…",
    "Paste",
    "record",
    "shape:a mesh",
    "menu:",
    "export",
    "add data",
)


class Census(NamedTuple):
    megabytes: int
    threads: int
    gl_objects: int
    children: int


def sample_files(folder):
    Simulation("missile_chase").save(folder / "a.toml")
    (folder / "bad.toml").write_bytes(b"\0\1\2")
    (folder / "bad.stl").write_bytes(b"solid")
    written(folder, "a.lua", FORMS["plain.lua"])
    written(folder, "b.lua", LUA_ROWS)
    written(folder, "a.cpp", FORMS["plain.cpp"])
    saved(barge(), folder, "stl", "a")
    saved(without_top(box((3, 2, 1))), folder, "obj", "a")
    return ["a.toml", "bad.toml", "bad.stl", "a.lua", "b.lua", "a.cpp", "a.stl", "a.obj", "gone.toml"]


class Soak:
    def __init__(self, window, folder, seed):
        self.window, self.dice, self.files = window, random.Random(seed), sample_files(folder)
        self.folder, self.done = folder, []

    def act(self, count):
        weights = {
            self._click: 8, self._drag: 8, self._key: 8, self._page: 3, self._type: 2, self._scrub: 2,
            self._look: 2, self._open: 1.5, self._resize: 1, self._screenshot: 0.3,
        }  # fmt: skip
        for action in self.dice.choices(list(weights), list(weights.values()), k=count):
            self.done.append((action.__name__, self._answer() if self.window.state.dialog else action()))
            state = self.window.frames(1)
            assert all(map(math.isfinite, state.now.values())), self.done[-9:]
            assert "Traceback" not in self.window.output, (self.done[-9:], self.window.output)
            assert "Warning" not in self.window.output, (self.done[-9:], self.window.output)

    def census(self):
        """Taken in one state, after a tour that makes whatever is only made once."""
        window = self.window
        window.resize(*SIZE)
        for scene in "1234":
            while window.key("Escape").dialog:
                pass
            self._press(0.5, 0.3)  # closes any menu
            window.key(scene)
            window.until(lambda state: not state.opening)
            if window.state.pinned:
                self._unpin_all()
            window.click("presets")
            window.click("preset:defaults")
            window.until(lambda state: state.title == "The defaults" and not state.opening)
            if "Map" not in window.state.landmarks:
                window.key("h")
            if "Stop" in window.click("Map").landmarks:
                window.click("Stop")
        window.pause()
        window.key("F12")
        window.until(lambda state: state.idle)
        time.sleep(1.5)  # for the still picture, at the best quality
        process = psutil.Process(window.process.pid)
        objects, state = window.gl_objects(), window.until(lambda state: state.idle)
        workers = [child for child in process.children() if "spawn_main" in str(child.cmdline())]
        return Census(process.memory_info().rss // 2**20, state.threads, objects, len(workers))

    def _unpin_all(self):
        text = f'format = 1\nscene = "{self.window.state.scene}"\nstudy = {{ pins = [], layout = "side" }}'
        (self.folder / "unpinned.toml").write_text(text)
        self.window.key("ctrl+o")
        self.window.type(str(self.folder / "unpinned.toml"))
        self.window.key("Return")
        self.window.until(lambda state: not state.pinned)

    def _move(self, name, across, down):
        state = self.window.state
        x, y, width, height = (state.scale * part for part in state.landmarks.get(name, (0, 0, 9, 9)))
        place = max(round(x + across * width), 1), max(round(y + down * height), 1)
        xdotool("mousemove", "--window", self.window.id, *place)
        self.window.frames(1)

    def _press(self, across=0.5, down=0.5, name="view"):
        self._move(name, across, down)
        xdotool("click", 1)
        self.window.frames(3)
        return name

    def _pick(self, wanted=lambda name: True):
        state = self.window.state
        seen = (
            name
            for name, (_, y, _, height) in state.landmarks.items()
            if (y + height) * state.scale < state.size[1]
        )
        names = sorted(name for name in seen if wanted(name) and not name.startswith(LEFT_ALONE))
        listed = [name for name in names if ":" in name and not name.endswith((":value", ":reset"))]
        return self.dice.choice((listed if self.dice.random() < 0.5 else []) or names or ["view"])

    def _click(self):
        return self._press(self.dice.random(), name=self._pick())

    def _page(self):
        return self._press(name=self._pick(lambda name: name in PAGES))

    def _slide(self, name, button=1, height=lambda: 0.5):
        self._move(name, self.dice.random(), height())
        xdotool("mousedown", button)
        for _ in range(3):
            self._move(name, self.dice.uniform(-0.1, 1.1), height())
        xdotool("mouseup", button)
        return name

    def _drag(self):
        marks = self.window.state.landmarks
        return self._slide(self._pick(lambda name: f"{name}:value" in marks))

    def _scrub(self):
        return self._slide("timeline")

    def _look(self):
        pulling = self.dice.random() < 0.3
        xdotool("keydown" if pulling else "keyup", "ctrl")
        self._slide("view", self.dice.choice((1, 1, 3)), lambda: self.dice.uniform(0.15, 0.7))
        xdotool("keyup", "ctrl", "click", "--repeat", 3, "--delay", 1, self.dice.choice((4, 5)))

    def _key(self):
        self.window.key(key := self.dice.choice(KEYS.split()))
        return key

    def _type(self):
        name, figure = (
            self._press(name=self._pick(lambda name: name.endswith(":value"))),
            self.dice.choice(FIGURES),
        )
        if self.window.state.typing:
            self.window.type(figure)
            self.window.key("Return")
        return name, figure

    def _open(self):
        name = self.dice.choice(self.files)
        if self.window.key("ctrl+o").dialog == "Open":
            self.window.type(name)
            self.window.key("Return")
        return name

    def _answer(self):
        marks = self.window.frames().landmarks
        for name in ("Cap the holes", "Float it"):
            if name in marks:
                self._press(name=name)
        if "Mass (kg)" in marks and "Float it" not in marks:
            self._press(name="Mass (kg)")
            self.window.type("800")
            self.window.key("Return")
        self.window.key("Escape")

    def _resize(self):
        size = self.dice.choice(
            [SIZE, (1024, 640), (self.dice.randint(300, 1500), self.dice.randint(200, 900))]
        )
        self.window.resize(*size)
        return size

    def _screenshot(self):
        self.window.key(self.dice.choice(("F12", "shift+F12")))
