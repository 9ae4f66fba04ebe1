"""The decorators that turn Python into machine code, and the cache that keeps it."""

import contextlib
import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable
from numpy.typing import NDArray

from kinelab.physics.core.linking import KernelCompiler, LawCompiler

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing compiled here allocates, so reference counting (_nrt) would be pure overhead.
# With numpy's error model a division by zero gives a non-finite value, which the Simulation reports.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
# A user's own code may allocate, and its mistakes must raise errors instead of corrupting memory.
USERS_OPTIONS = {"error_model": "python", "_nrt": True, "boundscheck": True}
# Real water's laws are many and deep. The others keep numba's way, and so their last digits, on which the
# replay of a saved drive over bumps depends.
_COMPILED_ONCE = ("kinelab.physics.water.", "kinelab.physics.scenes.splashdown.landing")
_KERNEL_FOLDERS = ("core", "water", "spec", "authoring", "scenes")


def _is_ours(function: Callable[..., Any]) -> bool:
    return function.__module__.startswith("kinelab.")


def _jitable(function: Function, **options: Any) -> Function:
    options |= _OPTIONS if _is_ours(function) else USERS_OPTIONS
    if function.__module__.startswith(_COMPILED_ONCE):
        options["pipeline_class"] = LawCompiler
    return cast(Function, register_jitable(no_cfunc_wrapper=True, **options)(function))


def law(function: Function) -> Function:
    """A function that is compiled into the kernels that call it, and stays plain Python elsewhere."""
    return _jitable(function, fastmath={"contract"}, forceinline=True)


def shared_law(function: Function) -> Function:
    """A long law, kept out of line because copies of it would only slow the compiler."""
    return _jitable(function, fastmath={"contract"})


def lane_law(function: Function) -> Function:
    """A law whose sums may be reordered, so that its loop runs in SIMD lanes. Its inputs must be finite."""
    return _jitable(function, fastmath=True)


def inner_lane_law(function: Function) -> Function:
    """A part of such a loop's body."""
    return _jitable(function, fastmath=True, forceinline=True)


def kernel(function: Function) -> Function:
    """An entry point: compiled at its first call, cached on disk, and run without the GIL."""
    dispatcher = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    # numba reads its cache folder when the cache is made; the program's own setting is put back.
    own_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder())
    try:
        with contextlib.suppress(OSError, RuntimeError):  # nowhere to write: compile at each launch
            cache_folder().mkdir(parents=True, exist_ok=True)
            dispatcher._cache = _ForgivingCache(function)
    finally:
        numba.config.CACHE_DIR = own_folder
    return cast(Function, dispatcher)


def kernel_from(function: Function, name: str, laws: Sequence[Callable[..., Any]]) -> Function:
    """A kernel from a closure over some laws. With a user's law in it, it is never cached, nor stale."""
    # numba names both the cache's files and the machine code's symbols after the function.
    function.__qualname__ = f"{name}.{function.__name__}"
    if all(map(_is_ours, laws)):
        return kernel(function)
    return cast(Function, numba.njit(nogil=True, **USERS_OPTIONS)(function))


@cache
def cache_folder() -> Path:
    """A folder named for the kernels' source: numba alone misses a change in a function that they call."""
    digest = hashlib.sha256(f"{numba.__version__} {np.__version__} {numba.config.BOUNDSCHECK}".encode())
    for folder in _KERNEL_FOLDERS:
        for source in sorted((Path(__file__).parent.parent / folder).rglob("*.py")):
            digest.update(source.read_bytes())
    return platformdirs.user_cache_path("kinelab", appauthor=False) / "kernels" / digest.hexdigest()[:16]


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Treats a damaged entry as a missing one, and a full disk as no reason to stop."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """The folder stands for the source. numba would add a closure's pickle, which can vary by launch."""
        return signature, codegen.magic_tuple()

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first imports all that it could compile, SciPy included: a quarter of a launch."""
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)
