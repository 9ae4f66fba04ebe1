"""For the suites that draw: 1280×720 in Mesa's software renderer, or with KINELAB_GPU=1 a GPU."""

import contextlib
import os
from collections.abc import Iterator

from harness import require

from kinelab.app.render.graphics import Graphics
from kinelab.app.render.quality import is_software
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings
from kinelab.physics import Scenario

SIZE = (1280, 720)
MOMENTS = {"splashdown": 1.2, "missile": 3.0, "dogfight": 6.0, "touchdown": 0.5}  # s: each at its busiest


def bench_graphics() -> Graphics:
    on_gpu = os.environ.get("KINELAB_GPU") == "1"
    if not on_gpu:
        os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    graphics = Graphics.headless()
    require(is_software(graphics.renderer_name) != on_gpu, f"{graphics.renderer_name} is the renderer wanted")
    return graphics


@contextlib.contextmanager
def lab_at(scene: str, seconds: float, **settings: object) -> Iterator[Lab]:
    lab = Lab(Settings(**settings))
    try:
        lab.open(Scenario(scene, time=seconds))
        lab.settle()
        yield lab
    finally:
        lab.close()
