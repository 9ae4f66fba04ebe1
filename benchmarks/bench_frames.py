"""Whole frames with their panels: running beside paused, and after an hour beside the first minute."""

import multiprocessing
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor

import psutil
from frames import MOMENTS, SIZE, bench_graphics, lab_at
from harness import Result, require

from kinelab.app.live.stepping import HISTORY_CAP
from kinelab.app.render.graphics import Canvas
from kinelab.app.render.quality import QUALITIES, quality_for
from kinelab.app.render.renderer import Renderer
from kinelab.app.session.lab import Lab
from kinelab.app.ui.interface import Interface
from kinelab.app.ui.screen import paint_frame

ROUNDS, FRAMES = 8, 8


class Bench:
    def __init__(self) -> None:
        self.graphics = bench_graphics()
        self.quality = QUALITIES[quality_for(self.graphics.renderer_name)]
        self.renderer, self.canvas = (
            Renderer(self.graphics),
            Canvas(self.graphics, SIZE, self.quality.samples),
        )
        self.python_times: list[float] = []

    def framer(self, lab: Lab) -> Callable[[], tuple[float, float]]:
        """A job that draws a frame, and gives its time and the tick that it showed."""
        interface, last = Interface(self.graphics, lab), time.perf_counter()

        def frame() -> tuple[float, float]:
            nonlocal last
            began = time.perf_counter()
            lab.update()
            layout = interface.frame(SIZE, 1.0, began - last, panels=True)
            last = began
            self.python_times.append(time.perf_counter() - began)
            paint_frame(self.renderer, interface, layout, self.canvas, self.quality, 1.0)
            self.graphics.finish()
            return time.perf_counter() - began, lab.tick

        for _ in range(5):
            frame()
        return frame


def running_and_paused(bench: Bench, scene: str) -> Iterator[Result]:
    """Each round plays a stretch, then draws the very same moments again paused."""
    running, paused = [], []
    with lab_at(scene, MOMENTS[scene]) as lab:
        frame = bench.framer(lab)
        for _ in range(ROUNDS):
            lab.play(True)
            times, ticks = zip(*(frame() for _ in range(FRAMES)), strict=True)
            require(ticks[-1] > ticks[0], "the physics was running")
            running += times
            lab.play(False)
            for tick in ticks:
                lab.seek(tick / 100)
                lab.settle()
                paused.append(frame()[0])
    ours = statistics.median(running)
    yield Result(f"{scene}, whole frame, running", ours, "paused", statistics.median(paused), slower=1.1)
    yield Result(f"{scene}, whole frame, running", ours, "30 frames a second", 1 / 30, slower=1)


def after_an_hour(scene: str) -> list[Result]:
    """The plots show the whole run, which is their hardest case."""
    bench, process = Bench(), psutil.Process()
    with lab_at(scene, 60, plot_seconds=0.0) as young, lab_at(scene, 60, plot_seconds=0.0) as old:
        frames = bench.framer(young), bench.framer(old)
        before = process.memory_info().rss
        old.seek(3600)
        old.settle()
        times = [[frame()[0] for frame in frames] for _ in range(ROUNDS * FRAMES // 2)]
        after = process.memory_info().rss
        held = sum(chunk.nbytes for chunk in old.snapshot.run.recording.chunks if chunk is not None)
        require(old.tick == 360_000 and held <= HISTORY_CAP, "an hour's history is under its cap")
    first, last = (statistics.median(column) for column in zip(*times, strict=True))
    return [
        Result(f"{scene}, frame after an hour", last, "after a minute", first, slower=1.1),
        Result(f"{scene}, memory after an hour", after, "after a minute", before, slower=1.1, unit="MB"),
    ]


def measure() -> Iterator[Result]:
    bench = Bench()
    for scene in MOMENTS:
        yield from running_and_paused(bench, scene)
    for scene in MOMENTS:  # each in a fresh process, which has no freed memory to hide growth in
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield from pool.submit(after_an_hour, scene).result()
