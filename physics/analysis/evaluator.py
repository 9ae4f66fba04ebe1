"""The one way to make many runs: on this machine's threads, or on any executor, such as a Dask cluster's.

A run is a function that pickles, `run(setting, wanted)`, and whose answer tells of its own failure.
So an exception here is the workers', and no result depends on what ran it.
"""

import contextlib
import os
import queue
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeVar

from kinelab.physics.analysis.sweep_axes import whole_number
from kinelab.physics.errors import InputError, KinelabError

Key = TypeVar("Key")
Answer = TypeVar("Answer")

MOST_JOBS = 1024
_MOST_WAITING = 256  # runs handed to another's executor at once: enough for a cluster, and bounded
_RETRIES = 2  # of a run that is lost with a cluster's worker
_PATIENCE = 0.1  # s between turns for the caller, while no run finishes


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Evaluator:
    """Use it in a `with`, whose end abandons the runs under way.

    `turn` is called after each run of `map`, and ten times a second at least. It may raise, to stop the work.
    """

    def __init__(
        self, executor: Executor | None = None, jobs: object = None, turn: Callable[[], None] = lambda: None
    ) -> None:
        if executor and jobs is not None:
            raise InputError(
                "jobs sets the number of this machine's threads; leave it out beside an executor"
            )
        self.runs = 0  # finished
        self._jobs = cores() if jobs is None else whole_number("jobs", jobs, 1, MOST_JOBS)
        self._executor, self._turn, self._wanted = executor, turn, True
        # The kernels release the GIL, so threads use every core, and they share one compilation.
        self._pool = ThreadPoolExecutor(self._jobs, "runs")

    def __enter__(self) -> "Evaluator":
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        self._wanted = False
        # After a failure it cannot wait: a thread may be in the compiler for a minute yet.
        self._pool.shutdown(wait=failure is None, cancel_futures=True)

    def reporting(self, progress: Callable[[float], None] | None, most_runs: int) -> "Evaluator":
        """Its turn is then to report the share of some number of runs that is done, which stays below 1."""
        if progress:
            self._turn = lambda: progress(min(self.runs / most_runs, 0.99))
        return self

    def map(self, run: Callable[..., Answer], settings: Sequence[Any]) -> list[Answer]:
        """What each setting comes to, in their order."""
        if not self._executor and 1 in (self._jobs, len(settings)):  # a thread would only add delay
            return [self._here(run, setting) for setting in settings]
        answers: dict[int, Answer] = {}
        with contextlib.closing(self.each(run, enumerate(settings))) as arrivals:
            for arrival in arrivals:
                if arrival:
                    answers[arrival[0]] = arrival[1]
                self._turn()
        return [answers[index] for index in range(len(settings))]

    def each(
        self, run: Callable[..., Answer], settings: Iterable[tuple[Key, Any]]
    ) -> Generator[tuple[Key, Answer] | None, None, None]:
        """Each key with its answer, as they finish; and None at times, while none does."""
        most, remaining = _MOST_WAITING if self._executor else 4 * self._jobs, iter(settings)
        waiting: dict[Future[Answer], tuple[Key, Any, int]] = {}
        finished: queue.SimpleQueue[Future[Answer]] = queue.SimpleQueue()

        def start(key: Key, setting: Any, retries: int) -> None:
            future = self._submit(run, setting)
            waiting[future] = key, setting, retries
            future.add_done_callback(finished.put)

        try:
            while True:
                for key, setting in islice(remaining, most - len(waiting)):
                    start(key, setting, _RETRIES if self._executor else 0)
                if not waiting:
                    return
                arrival = None
                with contextlib.suppress(queue.Empty):
                    future = finished.get(timeout=_PATIENCE)
                    key, setting, retries = waiting.pop(future)
                    if retries and (future.cancelled() or future.exception()):
                        start(key, setting, retries - 1)
                    else:
                        arrival = key, future.result()
                        self.runs += 1
                yield arrival
        except Exception as error:
            raise KinelabError(
                f"the workers that make the runs failed ({type(error).__name__}: {error})"
            ) from error
        finally:
            for future in waiting:
                with contextlib.suppress(Exception):  # a lost cluster has nothing left to cancel
                    future.cancel()

    def _here(self, run: Callable[..., Answer], setting: Any) -> Answer:
        def wanted() -> bool:
            self._turn()
            return True

        answer = run(setting, wanted)
        self.runs += 1
        self._turn()
        return answer

    def _submit(self, run: Callable[..., Answer], setting: Any) -> "Future[Answer]":
        if self._executor:
            return self._executor.submit(run, setting)
        return self._pool.submit(run, setting, lambda: self._wanted)
