"""Rewrites a user's loops so that an endless one raises an error, even in machine code."""

import ast
import contextlib
import ctypes
import time
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

from numba.extending import overload

from kinelab.physics.core.clock import check_wanted

_PATIENCE = 2.0  # s for one loop, in code that runs hundreds of times a simulated second
_LOADING_PATIENCE = 8.0  # s, while the file itself runs and may fill its tables
# The clock is read at turns that are powers of two. Machine code needs the GIL for it, so starts later.
_FIRST_LOOK, _FIRST_COMPILED_LOOK = 1 << 4, 1 << 16
_patience = ContextVar("patience", default=_PATIENCE)
_clock = ctypes.CFUNCTYPE(ctypes.c_double)(time.monotonic)


class EndlessLoop(Exception):
    """Its arguments are the file and the line."""


def _turned(guard: tuple[int, float]) -> tuple[int, float]:
    """A loop's count of turns, which is −1 once it is overdue, and the time of its first look."""
    turns, began = guard[0] + 1, guard[1]
    if turns < _FIRST_LOOK or turns & (turns - 1):
        return turns, began
    check_wanted()
    if turns == _FIRST_LOOK:
        return turns, time.monotonic()
    return -1 if time.monotonic() - began > _patience.get() else turns, began


@overload(_turned, strict=False)  # type: ignore[untyped-decorator]
def _(guard: Any) -> Any:
    def turned(guard: Any) -> Any:
        turns, began = guard[0] + 1, guard[1]
        if turns < _FIRST_COMPILED_LOOK or turns & (turns - 1):
            return turns, began
        if turns == _FIRST_COMPILED_LOOK:
            return turns, _clock()
        return -1 if _clock() - began > _PATIENCE else turns, began

    return turned


GUARD_NAMES = {"_kinelab_turned": _turned, "_kinelab_endless": EndlessLoop}  # for the module's globals


@contextlib.contextmanager
def loading() -> Iterator[None]:
    token = _patience.set(_LOADING_PATIENCE)
    try:
        yield
    finally:
        _patience.reset(token)


class _Guard(ast.NodeTransformer):
    def __init__(self, path: str) -> None:
        self._path = path

    def _guarded(self, loop: ast.For | ast.While) -> list[ast.stmt]:
        self.generic_visit(loop)
        name = f"_kinelab_loop_{loop.lineno}_{loop.col_offset}"
        added = ast.parse(
            f"{name} = (0, 0.0)\n"
            f"{name} = _kinelab_turned({name})\n"
            f"if {name}[0] < 0: raise _kinelab_endless({self._path!r}, {loop.lineno})"
        )
        for node in ast.walk(added):
            ast.copy_location(node, loop)
        loop.body[:0] = added.body[1:]
        return [added.body[0], loop]

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        return self._guarded(node)

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        return self._guarded(node)


def with_guards(tree: ast.Module, path: str) -> ast.Module:
    _Guard(path).visit(tree)
    return tree
