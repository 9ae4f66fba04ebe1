"""Records a run as the window would show it: in a lab of its own, with its forecast and its pins."""

import math
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from PIL.Image import Image

from kinelab.app.output.clips import Clip, kind_of, writing
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings
from kinelab.physics import Scenario


class Capture(Protocol):
    """Draws a lab offscreen, with or without its panels."""

    window: tuple[tuple[int, int], float]  # its pixels, and the pixels in a point

    def picture(self, lab: Lab, size: tuple[int, int], panels: bool, scale: float | None = None) -> Image: ...

    def tidy(self) -> None:
        """Gives back the memory that the last picture took."""


def record_clip(
    capture: Capture, scenario: Scenario, settings: Settings, clip: Clip, path: Path
) -> Generator[float, None, Path]:
    """Yields the share done after each frame. Closing it early leaves no half-written file."""
    clip.check(kind_of(path))
    lab = Lab(settings)
    lab.filmed_at = lab.speed = clip.speed
    try:
        lab.open(replace(scenario, time=0.0))
        with writing(path, clip) as write:
            for frame in range(clip.frames):
                tick = clip.tick_of(frame)
                lab.physics.seek(math.ceil(tick))
                while lab.waits(0.05):
                    yield frame / clip.frames
                lab.settle()
                lab.tick = tick
                write(capture.picture(lab, clip.size, clip.panels))
                yield (frame + 1) / clip.frames
    finally:
        lab.close()
        capture.tidy()
    return path
