"""Draws a whole frame, the 3D view and the panels round it, on to a canvas."""

from kinelab.app.render.graphics import Canvas, Rect
from kinelab.app.render.quality import Quality
from kinelab.app.render.renderer import Renderer
from kinelab.app.ui.interface import Interface, Layout


def paint_frame(
    renderer: Renderer,
    interface: Interface,
    layout: Layout,
    canvas: Canvas,
    quality: Quality,
    scale: float,
) -> None:
    def pixels(box: tuple[float, float, float, float]) -> Rect:
        x, y, width, height = box
        left, right = round(x * scale), round((x + width) * scale)
        top, bottom = round(y * scale), round((y + height) * scale)
        return left, canvas.size[1] - bottom, max(right - left, 1), max(bottom - top, 1)

    panel = interface.ui.theme.panel
    if layout.frame:
        renderer.draw(
            canvas, pixels(layout.view), layout.frame.picture, layout.frame.eye, quality, scale, panel
        )
    canvas.resolve()
    if not layout.frame:
        canvas.fill((0, 0, *canvas.size), panel)
    for box in layout.bars:
        canvas.fill(pixels(box), interface.ui.theme.bar)
    interface.paint(canvas)
    renderer.graphics.collect()
