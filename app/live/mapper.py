"""Fills a sweep's table in other processes, where it cannot take the GIL from the window."""

import contextlib
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from kinelab.app.live.tasks import Task, Tasks
from kinelab.physics.analysis.sweep_plan import Plan
from kinelab.physics.analysis.sweeps import Table, cores, fill

_MOST_WORKERS = 8  # each takes about 150 MB


class Mapper:
    def __init__(self, tasks: Tasks, plan: Plan) -> None:
        self.table = Table(plan)
        self.task = tasks.start("", self._work, lambda _: None)
        self.task.disposable = True

    def _work(self, task: Task) -> None:
        context = multiprocessing.get_context("spawn")
        watched, held = context.Pipe(duplex=False)
        workers = min(max(cores() - 1, 1), _MOST_WORKERS)
        pool = ProcessPoolExecutor(workers, context, _serve, (watched,))
        try:
            with contextlib.closing(fill(self.table, pool, order=self.table.plan.coarse_first())) as shares:
                for share in shares:
                    task.report(share)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            held.close()
            watched.close()


def _serve(watched: Any) -> None:
    """A worker gives way to the window, and ends when the pipe closes: at a cancel, or if the window dies."""

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            watched.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=watch, daemon=True).start()
