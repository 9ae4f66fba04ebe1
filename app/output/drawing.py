"""Draws a run with no window: a moment and a camera go in, and an image comes out."""

import math
from collections.abc import Generator
from pathlib import Path

from PIL.Image import Image

from kinelab.app.frames.annotations import draw_annotations
from kinelab.app.frames.camera import Camera
from kinelab.app.frames.frame import frame_of, speed_note
from kinelab.app.frames.painter import Box
from kinelab.app.frames.run import Run
from kinelab.app.output.clips import Clip, kind_of, writing
from kinelab.app.output.image_painter import ImagePainter
from kinelab.app.output.sizes import scale_for
from kinelab.app.render.graphics import Canvas
from kinelab.app.render.headless import with_renderer
from kinelab.app.render.quality import BEST
from kinelab.app.render.renderer import Renderer
from kinelab.app.views.view import Moment, View
from kinelab.physics import Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND


def draw(
    view: View,
    moment: Moment,
    camera: Camera,
    overlays: frozenset[str],
    size: tuple[int, int],
    speed: float = 1.0,
) -> Image:
    frame, scale = frame_of(view, moment, camera, overlays, size[0] / size[1]), scale_for(size)
    frame.add(speed_note(speed))

    def render(renderer: Renderer) -> Image:
        canvas = Canvas(renderer.graphics, size, BEST.samples)
        renderer.draw(canvas, (0, 0, *size), frame.picture, frame.eye, BEST, scale)
        canvas.resolve()
        return canvas.image()

    image = with_renderer(render)
    draw_annotations(ImagePainter(image, scale), frame, Box(0, 0, size[0] / scale, size[1] / scale))
    return image


def record(
    view: View, sim: Simulation, camera: Camera, overlays: frozenset[str], clip: Clip, path: Path
) -> Generator[float, None, None]:
    """Moves `sim` through the clip, and yields the share done after each frame."""
    clip.check(kind_of(path))
    with writing(path, clip) as write:
        for frame in range(clip.frames):
            tick = clip.tick_of(frame)
            sim.seek(math.ceil(tick) / TICKS_PER_SECOND)
            write(draw(view, Run.of(sim).moment(tick), camera, overlays, clip.size, clip.speed))
            yield (frame + 1) / clip.frames
