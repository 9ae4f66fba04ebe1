"""The lab as the window shows it, at the best quality and any size: for screenshots and recordings."""

from PIL.Image import Image, Resampling

from kinelab.app.output.sizes import USUAL, scale_for
from kinelab.app.render.graphics import Canvas
from kinelab.app.render.quality import BEST
from kinelab.app.render.renderer import Renderer
from kinelab.app.session.lab import Lab
from kinelab.app.ui.interface import Interface
from kinelab.app.ui.screen import paint_frame

_FRAMES_TO_SETTLE = 4  # ImGui sizes some things from the frame before


class OffscreenCapture:
    """It has panels of its own, so that a picture shows no menu, tooltip or notice."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._interface: Interface | None = None
        self._canvas: Canvas | None = None
        self.window: tuple[tuple[int, int], float] = (USUAL, 1.0)  # its pixels, and the pixels in a point

    def picture(self, lab: Lab, size: tuple[int, int], panels: bool, scale: float | None = None) -> Image:
        scale = scale or scale_for(size, panels)
        if panels and scale < 1:  # smaller print than the fonts' own would lose its points and commas
            whole = round(size[0] / scale), round(size[1] / scale)
            return self.picture(lab, whole, panels, 1.0).resize(size, Resampling.LANCZOS)
        if self._interface is None:
            self._interface = Interface(self._renderer.graphics, lab)
        fresh = self._canvas is None or self._canvas.size != size or self._interface.ui.lab is not lab
        self._interface.ui.lab = lab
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
