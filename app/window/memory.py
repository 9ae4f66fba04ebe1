"""Gives freed memory back to the system."""

import ctypes
import sys

_M_ARENA_MAX = -8


def _call_glibc(name: str, *arguments: object) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):  # musl lacks some
        function(*arguments)


def share_one_heap() -> None:
    """Before any thread starts. glibc would make a heap for each, whose free end it cannot be asked for."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def return_freed_memory() -> None:
    """glibc shrinks a heap only from its end, so old runs leave holes in it."""
    _call_glibc("malloc_trim", ctypes.c_size_t(0))
