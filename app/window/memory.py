"""Gives freed memory back to the system."""

import ctypes
import sys


def return_freed_memory() -> None:
    """glibc keeps a heap for each thread and shrinks it only from its end, so old runs leave holes in it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):  # musl has none
        trim(ctypes.c_size_t(0))
