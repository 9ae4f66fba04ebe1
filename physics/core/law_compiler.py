"""Spares numba work that it would throw away, which shortens the wait at a first launch.

numba optimises every function together with all that it calls, and makes machine code of the whole. A law
is only ever linked into a kernel, which does both again, so a law five calls deep was compiled six times.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    _final_module: Any

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
        self._get_module_for_linking()  # numba keeps this for the callers
        # All that must exist in memory is the slot where numba stores a function's Python environment.
        slots = (str(item) for item in self._final_module.global_variables if "NumbaEnv" in item.name)
        self._final_module = llvm.parse_assembly("\n".join(slots))
        super()._finalize_final_module()


class LawCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), "law")
