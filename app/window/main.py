"""The window and its loop, which sleeps while nothing changes."""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pyglet

from kinelab.app.render.graphics import Canvas
from kinelab.app.render.quality import BEST, QUALITIES, quality_for
from kinelab.app.render.renderer import Renderer
from kinelab.app.session import documents
from kinelab.app.session.lab import Lab
from kinelab.app.session.notices import Notice
from kinelab.app.session.recovery import Recovery
from kinelab.app.session.reloading import Reloader
from kinelab.app.session.settings import RANGES, save_settings
from kinelab.app.window import macos
from kinelab.app.window.event_loop import FRAME, EventLoop
from kinelab.app.window.memory import return_freed_memory
from kinelab.app.window.native import open_window
from kinelab.physics import KinelabError

_LINGER = 0.8  # s of frames after the last input, for tooltips to appear in
_NAP = 0.1  # s between looks at the threads while idle
_GLANCE = 0.005  # s between them while a task runs
_COMPILERS_TURN = 0.08  # s between frames while a scene loads: both need the GIL
_SMALLEST_LAYOUT = (960, 560)  # points that the panels need


class Window:
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.native, self.graphics = open_window((lab.settings.window_width, lab.settings.window_height))
        from kinelab.app.ui.interface import Interface  # after the window is up: the import is slow
        from kinelab.app.ui.offscreen import OffscreenCapture
        from kinelab.app.ui.window_input import WindowInput

        self._renderer = Renderer(self.graphics)
        self._capture = OffscreenCapture(self._renderer)
        self.interface = Interface(self.graphics, lab, self._capture)
        self._loop = EventLoop(self._turn_in_loop)
        self._each_turn: Callable[[], None] = lambda: None
        self._input = WindowInput(self.native, self.interface, lambda: self.scale, self._loop.wake)
        self._recovery, self._reloader = Recovery(lab), Reloader(lab)
        self._canvas: Canvas | None = None
        self._clock, self._hidden = time.perf_counter(), False
        self._drawn: object = None  # what the last frame showed
        self._refined, self.frames = False, 0
        self._controllers: Any = None
        self.native.push_handlers(
            on_close=self._on_close,
            on_file_drop=self._on_drop,
            on_expose=self._input.touch,
            on_hide=partial(self._set_hidden, True),
            on_show=partial(self._set_hidden, False),
        )
        if lab.set_aside.copies:
            newest = lab.set_aside.copies[0]
            choices: dict[str, Callable[[], None]] = {
                "Restore": partial(documents.restore, lab, newest),
                "Discard": partial(documents.discard, lab, newest),
            }
            lab.notices.post(
                Notice(f"A run was left unsaved: {documents.describe_unsaved(newest)}.", choices=choices)
            )

    @property
    def scale(self) -> float:
        """Pixels in a point. A very large window gets larger panels, and a small one smaller, to fit."""
        width, height = self.native.get_framebuffer_size()
        wanted = self.lab.settings.ui_scale or max(
            self.native.scale, int(min(width / 1920, height / 1000) * 4) / 4, 1
        )
        return float(max(min(wanted, width / _SMALLEST_LAYOUT[0], height / _SMALLEST_LAYOUT[1]), 0.5))

    def open(self, path: Path) -> None:
        from kinelab.app.ui.opening import open_file

        open_file(self.interface.ui, path)

    def run(self, each_turn: Callable[[], None] = lambda: None) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self._on_close())
        sys.setswitchinterval(0.001)  # the compiler holds the GIL, and frames wait this long for each turn
        if sys.platform == "darwin":
            macos.before_termination(self._keep)
        self._each_turn = each_turn
        try:
            self._loop.run()
        finally:
            self._close()

    def turn(self) -> None:
        """One turn, for a caller with a loop of its own. It then sleeps until the next event or frame."""
        self.native.dispatch_events()
        pyglet.app.platform_event_loop.step(self._catch_up())

    def _turn_in_loop(self) -> float | None:
        seconds = self._catch_up()
        self._each_turn()
        return None if self.interface.ui.quitting else seconds

    def _catch_up(self) -> float:
        """Draws a frame if one is needed, and returns the seconds that may be slept."""
        lab = self.lab
        lab.update()
        self._recovery.keep_up()
        self._reloader.keep_up()
        size = self.native.get_framebuffer_size()
        showing = (lab.snapshot, lab.forecast, lab.notices.shown, lab.tasks.finished, size)
        if self._hidden or min(size) < 2:
            self.interface.controls.let_go(lab)
        elif showing != self._drawn or self._lively():
            self._drawn, self._refined = showing, False
            self.draw()
            compiling = lab.tasks.compiling or (lab.preparing is not None and lab.preparing.is_long)
            return max(self._clock + FRAME - time.perf_counter(), _COMPILERS_TURN * compiling)
        elif not self._refined:  # with time to spare, a still picture gets the best quality
            self._refined = True
            self.draw(best=lab.settings.quality == "auto")
            self._find_controllers()
            return_freed_memory()
        return _GLANCE if lab.tasks.running else _NAP

    def draw(self, best: bool = False) -> None:
        from kinelab.app.ui.screen import paint_frame

        clock, size, scale = time.perf_counter(), self.native.get_framebuffer_size(), self.scale
        seconds, self._clock = min(clock - self._clock, 0.25), clock
        chosen = self.lab.settings.quality
        quality = (
            BEST
            if best
            else QUALITIES[quality_for(self.graphics.renderer_name) if chosen == "auto" else chosen]
        )
        if self._canvas is None or (self._canvas.size, self._canvas.samples) != (size, quality.samples):
            self._canvas = Canvas(self.graphics, size, quality.samples, window=True)
        self._capture.window = (size, scale)
        if self.lab.snapshot:
            self.lab.tab.camera.advance(seconds)
        layout = self.interface.frame(size, scale, seconds, panels=True)
        paint_frame(self._renderer, self.interface, layout, self._canvas, quality, scale)
        self._canvas.present()
        self.native.flip()
        self._input.show_cursor()
        self.frames += 1
        if self.frames == 30:
            self._find_controllers()

    def _lively(self) -> bool:
        lab = self.lab
        touched = time.monotonic() - self._input.last_event < _LINGER or self._input.holding
        moving = lab.playing or (lab.snapshot is not None and lab.tab.camera.gliding)
        waiting = lab.working or any(
            (task.label or task.disposable) and not task.cancelled for task in lab.tasks.running
        )
        return touched or moving or waiting or self.interface.controls.active or self.interface.ui.gliding

    def _find_controllers(self) -> None:
        """Not before the first frames, which it would delay."""
        if self._controllers is not None:
            return
        self._controllers, controls = False, self.interface.controls

        def connect(controller: Any) -> None:
            with contextlib.suppress(Exception):
                controller.open()
                controls.controller = controller

        # With no input devices, or no right to read them, each platform fails in its own way.
        with contextlib.suppress(Exception):
            self._controllers = pyglet.input.ControllerManager()
            self._controllers.push_handlers(
                on_connect=connect, on_disconnect=lambda _: setattr(controls, "controller", None)
            )
            for controller in self._controllers.get_controllers()[:1]:
                connect(controller)

    def _set_hidden(self, hidden: bool) -> None:
        self._hidden = hidden
        self._input.touch()

    def _on_drop(self, x: int, y: int, paths: list[str]) -> None:
        self._input.touch()
        for path in paths:
            self.open(Path(path))

    def _on_close(self) -> bool:
        self.interface.ui.quitting = True
        return True

    def _keep(self) -> bool:
        """Saves the settings and the unsaved runs. False if a thread would not stop."""
        lab = self.lab
        for name, pixels in zip(
            ("window_width", "window_height"), self.native.get_framebuffer_size(), strict=True
        ):
            least, most = RANGES[name]
            setattr(lab.settings, name, int(min(max(pixels / self.native.scale, least), most)))
        self._reloader.close()
        stopped = lab.close()
        for keep in (self._recovery.close, partial(save_settings, lab.settings)):
            try:
                keep()
            except KinelabError as error:
                print(f"kinelab: {error}", file=sys.stderr)
        return stopped

    def _close(self) -> None:
        stopped = self._keep()
        self.native.close()
        # The compiler would crash an interpreter that shut down under it.
        if not stopped and sys.exception() is None:
            sys.stdout.flush()
            os._exit(0)
