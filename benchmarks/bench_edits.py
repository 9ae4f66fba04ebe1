"""An edit from the start: from the slider's new value to the whole 10 s run redrawn in the plots."""

import itertools
import statistics
import time
from collections.abc import Iterator

import numpy as np
from frames import SIZE, bench_graphics
from harness import ROUNDS, Result, require

from kinelab.app.render.graphics import Canvas
from kinelab.app.render.quality import QUALITIES
from kinelab.app.render.renderer import Renderer
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings
from kinelab.app.ui.interface import Interface
from kinelab.app.ui.plots.state import PlotsState
from kinelab.app.ui.screen import paint_frame
from kinelab.physics import Scenario, Simulation
from kinelab.physics.study import FROM_START, Pin, Study

LOW, TARGET = QUALITIES["low"], 0.033
SIX_PINS = tuple(Pin(Scenario("touchdown", {"damping_scale": n / 2}), f"#{n}0a0c0") for n in range(1, 7))
# The scene, its values, its pins, and the slider that is dragged with its two ends.
DRAGS = {
    "touchdown": ("touchdown", {}, (), "damping_scale", (0.1, 3)),
    "touchdown, six pins": ("touchdown", {}, SIX_PINS, "damping_scale", (0.1, 3)),
    "touchdown, height": ("touchdown", {}, (), "height", (0.5, 2)),
    "splashdown": ("splashdown", {}, (), "mass", (6000, 12_000)),
    "missile": ("missile", {}, (), "max_steering", (10, 100)),
    "dogfight": ("dogfight", {}, (), "damping", (0.3, 3)),
    "real water": ("splashdown", {"water_model": "real"}, (), "mass", (6000, 12_000)),
}


def drag(label: str, layout: str) -> tuple[float, float]:
    """Median seconds until the new curves are in ImGui's draw lists, and until they are pixels."""
    scene, values, pins, name, ends = DRAGS[label]
    graphics, lab = bench_graphics(), Lab(Settings())
    renderer, canvas = Renderer(graphics), Canvas(graphics, SIZE, LOW.samples)
    try:
        lab.open(Scenario(scene, values, time=1.0, study=Study(FROM_START, layout=layout, pins=pins)))
        lab.settle()
        interface, times = Interface(graphics, lab), []
        lab.plotted.held = True
        for count, value in zip(itertools.count(), np.linspace(*ends, ROUNDS + 3).tolist()):
            began = time.perf_counter()
            lab.set({name: value}, continuing=bool(count))
            while lab.physics.acknowledged < lab.physics.sent or lab.physics.snapshot.behind:
                time.sleep(0.0002)
            lab.update()
            frame = interface.frame(SIZE, 1.0, 1 / 30, panels=True)
            listed = time.perf_counter() - began
            paint_frame(renderer, interface, frame, canvas, LOW, 1.0)
            graphics.finish()
            times.append((listed, time.perf_counter() - began))
            lab.settle()
        figure, plain = (
            interface.ui.kept(PlotsState).figures[0][1],
            Simulation(scene, **values, **{name: value}),
        )
        plain.advance(10)
        own = figure.own(figure.channels[0])
        whole = own.source.history[own.channel.name]
        require(np.array_equal(whole, plain.history[own.channel.name]), "the plot has the whole new run")
        interface.close()
    finally:
        lab.close()
    listed, painted = (statistics.median(column) for column in zip(*times[3:], strict=True))
    return listed, painted


def measure() -> Iterator[Result]:
    for label in DRAGS:
        limit = None if label == "real water" else 1
        listed, painted = drag(label, "side")
        yield Result(f"{label}, edit to curve laid out", listed, "the aim", TARGET, slower=limit)
        yield Result(f"{label}, and the frame in software", painted, "the aim", TARGET)
        if label == "touchdown":
            painted = drag(label, "large")[1]
            yield Result(f"{label}, edit to pixels, plots enlarged", painted, "the aim", TARGET, slower=limit)
