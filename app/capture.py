"""Pictures at the best quality and any size, drawn offscreen: for screenshots, videos and `kinelab shot`."""

import re
from typing import TYPE_CHECKING

from PIL.Image import Image

from kinelab.app.lab import Lab
from kinelab.app.render.graphics import Canvas
from kinelab.app.render.quality import BEST
from kinelab.app.render.renderer import Renderer
from kinelab.app.screen import paint_frame
from kinelab.physics import InputError

if TYPE_CHECKING:
    from kinelab.app.ui.interface import Interface

SMALLEST, LARGEST, MOST_PIXELS = 16, 8192, 8192 * 4608
_USUAL = (1280, 720)  # the size at which a point is a pixel
_FRAMES_TO_SETTLE = 4  # ImGui sizes some things from the frame before


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[x×]\s*(\d{1,9})\s*", text, re.IGNORECASE)
    if not match:
        raise InputError(f"the size {text[:40]!r} is not WIDTHxHEIGHT; write it as 1280x720")
    width, height = int(match[1]), int(match[2])
    if min(width, height) < SMALLEST or max(width, height) > LARGEST or width * height > MOST_PIXELS:
        raise InputError(
            f"the size {width}x{height} is out of range; use {SMALLEST} to {LARGEST} pixels a side, "
            "and no more in all than 8192x4608"
        )
    return width, height


class Studio:
    """It has panels of its own, so that a picture shows no menu, tooltip or notice."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._interface: Interface | None = None
        self._canvas: Canvas | None = None
        self.window: tuple[tuple[int, int], float] = (_USUAL, 1.0)  # its pixels, and the pixels in a point

    def picture(self, lab: Lab, size: tuple[int, int], panels: bool, scale: float | None = None) -> Image:
        from kinelab.app.ui.interface import Interface  # the panels' buttons call this class in turn

        fitting = min(size[0] / _USUAL[0], size[1] / _USUAL[1])
        scale = scale or (fitting if panels else max(fitting, min(1.0, 2 * fitting)))
        if self._interface is None:
            self._interface = Interface(self._renderer.graphics, lab)
        fresh = self._canvas is None or self._canvas.size != size or self._interface.desk.lab is not lab
        self._interface.desk.lab = lab
        if fresh or self._canvas is None:
            self._canvas = Canvas(self._renderer.graphics, size, BEST.samples)
        for _ in range(_FRAMES_TO_SETTLE if fresh and panels else 1):
            layout = self._interface.frame(size, scale, 0.0, panels)
        paint_frame(self._renderer, self._interface, layout, self._canvas, BEST, scale)
        return self._canvas.image()

    def tidy(self) -> None:
        """Gives back the canvas, which at 8K is a gigabyte."""
        self._canvas = None
        self._renderer.graphics.collect()
