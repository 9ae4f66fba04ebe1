"""What several of the app's tests share."""

import contextlib
import io
import json
import time
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
from imgui_bundle import imgui

from kinelab.app.cli import main
from kinelab.app.render.graphics import Canvas, Graphics
from kinelab.app.render.quality import QUALITIES
from kinelab.app.render.renderer import Renderer
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings
from kinelab.app.ui.actions import key_named
from kinelab.app.ui.interface import Interface
from kinelab.app.ui.offscreen import OffscreenCapture
from kinelab.app.ui.screen import paint_frame
from kinelab.physics.formats.sources import open_source


def kinelab(*words):
    """Runs the command line in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main([str(word) for word in words])
    return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())


def kinelab_json(*words):
    result = kinelab(*words, "--json")
    assert result.code == 0, result.err
    return json.loads(result.out)


def refusal(*words):
    result = kinelab(*words)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1), result
    return result.err


@cache
def renderer():
    return Renderer(Graphics.headless())


def difference(one, other):
    """The mean difference of two pictures, in levels out of 255."""
    return np.abs(np.asarray(one.convert("RGB"), float) - np.asarray(other.convert("RGB"), float)).mean()


@contextlib.contextmanager
def lab_with(source, edit_mode="live", **settings):
    """A lab that is paused at the start. With no `edit_mode`, it has the source's own."""
    lab = Lab(Settings(**settings))
    try:
        scenario = open_source(source)
        lab.open(
            replace(scenario, study=replace(scenario.study, edit_mode=edit_mode or scenario.study.edit_mode))
        )
        lab.play(False)
        lab.seek(0)
        lab.settle()
        yield lab
    finally:
        lab.close()


class Panels:
    """The real panels with no window: events go straight to ImGui."""

    def __init__(self, lab, size=(1280, 720), scale=1.0):
        self.lab, self.size, self.scale = lab, size, scale
        lab.notices.expire = lambda: None  # compiling, or a busy machine, would outlast them
        renderer().graphics.context.__enter__()  # a command run in this process may have made its own current
        self.interface = Interface(renderer().graphics, lab, OffscreenCapture(renderer()))
        self.ui, self.io = self.interface.ui, imgui.get_io()
        self.clipboard = ""
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda context: self.clipboard
        platform.platform_set_clipboard_text_fn = lambda context, text: setattr(self, "clipboard", text)
        self.frames(3)

    @property
    def notices(self):
        return " ".join(notice.text for notice in self.lab.notices.shown)

    def frames(self, count=2):
        for _ in range(count):
            self.lab.waits(60)
            self.lab.update()
            self.layout = self.interface.frame(self.size, self.scale, 1 / 30, panels=True)

    def finish(self):
        """Draws frames until every task is done."""
        self.frames()
        deadline = time.monotonic() + 120
        while True:
            while self.lab.tasks.running or self.lab.working:
                assert time.monotonic() < deadline, "a task never finished"
                time.sleep(0.005)
                self.frames(1)
            self.frames()
            if not self.lab.tasks.running:  # the frames that show one task's result may start another
                return

    def point(self, name, across=0.5, down=0.5):
        x, y, width, height = self.ui.landmarks[name]
        self.io.add_mouse_pos_event(x + across * width, y + down * height)
        self.frames()

    def press(self, down, button=0):
        self.io.add_mouse_button_event(button, down)
        self.frames()

    def click(self, name, across=0.5, down=0.5, button=0):
        self.drag(name, (across, down), button=button)

    def drag(self, name, *places, button=0):
        self.point(name, *places[0])
        self.press(True, button)
        for place in places[1:]:
            self.point(name, *place)
        self.press(False, button)

    def choose(self, name, option):
        """From a drop-down list, which is scrolled if it is long."""
        self.click(name)
        self.point(name, down=2)
        for _ in range(20):
            if self.ui.landmarks[f"{name}:{option}"].y > self.ui.landmarks[name].y + 300:
                self.io.add_mouse_wheel_event(0, -1)
                self.frames()
        self.click(f"{name}:{option}")

    def hold(self, chord, down=True):
        for part in chord.split("+"):
            self.io.add_key_event(key_named(part), down)
        self.frames(1)

    def key(self, chord):
        self.hold(chord)
        self.hold(chord, False)
        self.frames()

    def type(self, text, then="Enter"):
        self.frames()
        self.io.add_input_characters_utf8(str(text))
        self.frames()
        if then:
            self.key(then)

    def enter(self, name, text):
        self.click(name)
        self.type(text)

    def open(self, path):
        self.key("Ctrl+O")
        self.type(path)
        self.finish()

    def picture(self):
        canvas = Canvas(renderer().graphics, self.size, 0)
        paint_frame(renderer(), self.interface, self.layout, canvas, QUALITIES["low"], self.scale)
        return canvas.image()


@contextlib.contextmanager
def panels_with(source, size=(1280, 720), scale=1.0, **settings):
    with lab_with(source, **settings) as lab:
        panels = Panels(lab, size, scale)
        yield panels
        panels.interface.close()
