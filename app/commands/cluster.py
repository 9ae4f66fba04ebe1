"""The connection to a Dask cluster, which may lose its workers or its scheduler."""

import contextlib
import logging
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Any

from kinelab.app.commands import options
from kinelab.physics import InputError, KinelabError

_CONNECT_PATIENCE = 10  # s
_ANSWER_PATIENCE = 60  # s: a busy scheduler is slow, and not lost
_CLOSE_PATIENCE = 2  # s
_WATCH_EVERY = 1.0  # s


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self.executor: Executor = client.get_executor(pure=False)
        self._client, self._address = client, address
        self._due, self._idle = time.monotonic() + _WATCH_EVERY, False
        self._question: Any = None
        self._asked = 0.0

    def watch(self) -> None:
        """Asks for the workers now and then, and never waits for the answer."""
        self.check_link()
        now = time.monotonic()
        if self._question is None and now > self._due:
            self._question, self._asked = self._ask(), now
        elif self._question and self._question.done():
            question, self._question, self._due = self._question, None, now + _WATCH_EVERY
            if not question.cancelled() and not question.exception():
                self._report(idle=not question.result())
        elif self._question and now > self._asked + _ANSWER_PATIENCE:
            raise self._lost()

    def check_link(self) -> None:
        if self._client.status != "running":
            raise self._lost() from None

    def _ask(self) -> Any:
        import asyncio

        async def threads_by_worker() -> Any:
            return await self._client.scheduler.ncores()

        return asyncio.run_coroutine_threadsafe(threads_by_worker(), self._client.loop.asyncio_loop)

    def _report(self, idle: bool) -> None:
        """It waits, since a batch system may yet start some."""
        if idle and not self._idle:
            options.warn(
                f"the cluster at {self._address} has no workers; the runs wait for one, "
                "and Ctrl-C keeps the finished rows"
            )
        elif self._idle and not idle:
            options.warn("the cluster has workers again")
        self._idle = idle

    def _lost(self) -> KinelabError:
        return KinelabError(f"the Dask scheduler at {self._address} was lost; start it again")


@contextlib.contextmanager
def connected(address: str | None) -> Iterator[Cluster | None]:
    if not address:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask; install it with: pip install 'kinelab[cluster]'") from None
    with _quiet():
        try:
            client = Client(address, timeout=_CONNECT_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            cause = " ".join(str(error).split())
            raise InputError(f"no Dask scheduler answers at {address} ({cause}); check the address") from None
        cluster = Cluster(client, address)
        try:
            yield cluster
        except KinelabError as error:
            if not isinstance(error, InputError):
                cluster.check_link()  # which is plainer than what the runs failed with
            raise
        finally:
            with contextlib.suppress(Exception):
                client.close(timeout=_CLOSE_PATIENCE)


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    usual = logging.root.manager.disable
    logging.disable(logging.CRITICAL)  # Dask, Tornado and asyncio each log a lost link as tracebacks
    try:
        yield
    finally:
        logging.disable(usual)
