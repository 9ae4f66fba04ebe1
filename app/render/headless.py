"""Lends a renderer with no window to any thread.

An OpenGL context belongs to one thread, and a thread has one at a time. So the main thread draws for itself
while it has no other context. Other callers wait on one thread that is kept for drawing, since a context
made for a passing thread would be lost with it.
"""

import contextlib
import ctypes
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

from kinelab.app.render.graphics import Graphics
from kinelab.app.render.renderer import Renderer

Result = TypeVar("Result")

_ASKS_FOR_THE_CONTEXT = {
    "win32": [("opengl32", "wglGetCurrentContext")],
    "darwin": [("/System/Library/Frameworks/OpenGL.framework/OpenGL", "CGLGetCurrentContext")],
}.get(sys.platform, [("libGL.so.1", "glXGetCurrentContext"), ("libEGL.so.1", "eglGetCurrentContext")])
_own = threading.local()
_starting = threading.Lock()
_jobs: queue.SimpleQueue[tuple[Callable[[Renderer], Any], Future[Any]]] = queue.SimpleQueue()


def with_renderer(work: Callable[[Renderer], Result]) -> Result:
    """Whatever context the caller had stays current."""
    if threading.current_thread() is threading.main_thread() and not any(ask() for ask in _context_getters()):
        return _draw(work)
    with _starting:
        _drawing_thread()
    result: Future[Result] = Future()
    _jobs.put((work, result))
    return result.result()


def _draw(work: Callable[[Renderer], Result]) -> Result:
    if not hasattr(_own, "renderer"):
        _own.renderer = Renderer(Graphics.headless())
    renderer: Renderer = _own.renderer
    with renderer.graphics.context:
        try:
            return work(renderer)
        finally:
            renderer.graphics.collect()


@cache
def _drawing_thread() -> threading.Thread:
    """Not an executor's, which takes no more work once the main thread has ended."""

    def serve() -> None:
        while True:
            work, result = _jobs.get()
            try:
                result.set_result(_draw(work))
            except BaseException as error:
                result.set_exception(error)
            del work, result  # or the last picture would be held until the next

    thread = threading.Thread(target=serve, name="pictures", daemon=True)
    thread.start()
    return thread


@cache
def _context_getters() -> list[Callable[[], int | None]]:
    getters = []
    for library, name in _ASKS_FOR_THE_CONTEXT:
        with contextlib.suppress(OSError, AttributeError):  # what is not installed has no context
            getter = getattr(ctypes.CDLL(library), name)
            getter.restype = ctypes.c_void_p
            getters.append(getter)
    return getters
