"""Sends the real window seeded random actions, and checks that nothing breaks or grows."""

import itertools
import math
import random
import time
from typing import NamedTuple

import psutil
from mesh_samples import barge, box, saved, without_top
from orbiter_samples import FORMS, LUA_ROWS, written
from running_window import xdotool

from kinelab.app.session.settings import Settings, save_settings
from kinelab.app.views import get_view
from kinelab.physics import Simulation
from kinelab.physics.formats.sources import presets
from kinelab.physics.scenes import SCENE_NAMES

SIZE, SCALE = (768, 432), 0.6  # the layout of 1280 × 720 in a third of its pixels, which are most of the cost
KEYS = "1 2 3 4 1 2 3 4 space space r p f c h h period comma bracketleft bracketright ctrl+z ctrl+y F1 w a d"
KEYS += " F2 F3"
FIGURES = ("0", "-1", "1e9", "1e-9", "nan", "3", "0.5", "9,300", "250")
# Where the tour first stops in each scene: real water, pins, a route of the user's, and a shaped road.
FIRST_PRESETS = ("boat_sea_state_4", "missile_race", "dogfight_waypoints", "rough_road")
SHARED_PAGES = ("Solve", "Map", "Parameters", "Plots")
STOPS = [
    (scene, page)
    for scene, shared in zip(SCENE_NAMES, SHARED_PAGES, strict=True)
    for page in (*(page.title for page in get_view(scene).pages), shared)
]
PAGES = {page for _, page in STOPS}
TRIES = 8
SOUGHT = ("mass", "wave", "storm", "gain", "kerb", "response", "target", "pin", "camera", "qqq")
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
    "found:",
)


class Census(NamedTuple):
    megabytes: int
    threads: int
    gl_objects: int
    shaders: int  # each variant is compiled when first wanted, and kept
    children: int


def shrink_the_window():
    save_settings(Settings(ui_scale=SCALE, window_width=SIZE[0], window_height=SIZE[1]))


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
        self.folder, self.done, self.visited = folder, [], set()
        self._stops, self._first = itertools.cycle(STOPS), dict(zip(SCENE_NAMES, FIRST_PRESETS, strict=True))
        self._toured = ""  # the scene of the last stop

    def act(self, count):
        """Each call makes the whole tour at least once."""
        between = min(count // len(STOPS), 12) or 1
        weights = {
            self._click: 8, self._drag: 8, self._key: 8, self._page: 3, self._type: 2, self._scrub: 2,
            self._look: 2, self._open: 1.5, self._resize: 1, self._screenshot: 0.3, self._seek: 1.5,
        }  # fmt: skip
        for number, action in enumerate(self.dice.choices(list(weights), list(weights.values()), k=count)):
            action = action if number % between else self._next_stop
            asked = self.window.state.dialog and action != self._next_stop
            self.done.append((action.__name__, self._answer() if asked else action()))
            state = self.window.frames(1)
            assert all(map(math.isfinite, state.now.values())), self.done[-9:]
            assert "Traceback" not in self.window.output, (self.done[-9:], self.window.output)
            assert "Warning" not in self.window.output, (self.done[-9:], self.window.output)

    def census(self):
        """Taken in one state, after a tour that makes whatever is only made once."""
        window = self.window
        for scene in SCENE_NAMES:
            self._show(scene)
            if window.state.pinned:
                self._unpin_all()
            self._open_preset(scene, "defaults")
            if "Stop" in self._show_page("Map").landmarks:
                window.click("Stop")
        window.pause()
        window.key("F12")
        window.until(lambda state: state.idle)
        time.sleep(1.5)  # for the still picture, at the best quality
        process = psutil.Process(window.process.pid)
        objects, state = window.gl_objects(), window.until(lambda state: state.idle)
        workers = [child for child in process.children() if "spawn_main" in str(child.cmdline())]
        return Census(process.memory_info().rss // 2**20, state.threads, objects, state.shaders, len(workers))

    def _show(self, scene):
        """From whatever the dice have left. A file that was slow to open may still take the window away."""
        window = self.window
        if window.state.size != list(SIZE):
            window.resize(*SIZE)
        window.key("Escape")  # out of any field
        for _ in range(TRIES):
            state = window.until(lambda state: not state.opening)
            if state.dialog or state.typing:
                window.key("Escape")
            elif state.popup:
                self._press(0.5, 0.9)
            elif state.scene != scene:
                window.key(str(SCENE_NAMES.index(scene) + 1))
            else:
                return
        raise AssertionError(f"{scene} would not show", self.done[-9:], window.state.notices)

    def _open_preset(self, scene, name):
        title = presets()[name].title if name in presets() else "The defaults"
        for _ in range(TRIES):
            self._show(scene)
            self._press(name="presets")
            if f"preset:{name}" in self.window.state.landmarks:
                self.window.click(f"preset:{name}")
                if self.window.until(lambda state: not state.opening).title == title:
                    return
        raise AssertionError(f"{name} would not open", self.done[-9:], self.window.state.notices)

    def _show_page(self, page):
        for key in ("h", "F3", "F3", "h", "F3", "F3"):  # the panels may be hidden, or under the plots
            if page not in self.window.state.landmarks:
                self.window.key(key)
        self._press(name=page)
        if page not in self.window.state.pages:  # it was there from the start, or a fold has its name
            for name in ("Solve", "Map", page):
                self._press(name=name)
        return self.window.state

    def _next_stop(self):
        """The dice alone would leave some page unseen in a short run."""
        scene, page = next(self._stops)
        self._show(scene)
        if scene != self._toured:
            others = [name for name, preset in presets().items() if preset.scene == scene]
            self._open_preset(scene, self._first.pop(scene, None) or self.dice.choice(others))
        if page in self._show_page(page).pages:
            self.visited.add((scene, page))
        self._toured = scene
        return scene, page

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
            self.window.frames(2)  # the field takes the keys from its second frame
            self.window.type(figure)
            self.window.key("Return")
        return name, figure

    def _open(self):
        name = self.dice.choice(self.files)
        if self.window.key("ctrl+o").dialog == "Open":
            self.window.type(name)
            self.window.key("Return")
        return name

    def _seek(self):
        words = self.dice.choice(SOUGHT)
        if "query" in self.window.key("ctrl+k").landmarks:
            self.window.type(words)
            self.window.key("Return")
        return words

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
