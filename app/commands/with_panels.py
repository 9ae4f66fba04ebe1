"""`shot` and `video` with --panels, which alone need a lab, its threads and ImGui."""

from collections.abc import Generator
from pathlib import Path

from PIL.Image import Image

from kinelab.app.output.clips import Clip
from kinelab.app.render.graphics import Graphics
from kinelab.app.render.renderer import Renderer
from kinelab.app.session.capture import record_clip
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings
from kinelab.app.ui.offscreen import OffscreenCapture
from kinelab.physics import Scenario


def picture(scenario: Scenario, size: tuple[int, int]) -> tuple[Image, Scenario]:
    """With the run as the picture shows it."""
    lab = Lab(Settings())
    try:
        lab.open(scenario)
        capture = _capture()
        lab.settle()
        return capture.picture(lab, size, panels=True), lab.scenario()
    finally:
        lab.close()


def record(scenario: Scenario, clip: Clip, path: Path) -> Generator[float, None, Path]:
    return record_clip(_capture(), scenario, Settings(), clip, path)


def _capture() -> OffscreenCapture:
    return OffscreenCapture(Renderer(Graphics.headless()))
