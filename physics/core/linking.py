"""Two changes to how numba links laws into kernels."""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    """numba optimises every function with all that it calls, and makes machine code of the whole.

    A law is only ever linked into a kernel, which does both again, so here both are left out.
    """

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


class _SelfContained(JITCodeLibrary):  # type: ignore[misc]
    """A kernel would call the first copy of a law that the process had loaded, and not its own.

    Copies can differ in their last digits, so a run would depend on what had been compiled before it.
    """

    def _finalize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = "internal"
        super()._finalize_final_module()


class KernelCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _SelfContained(self.state.targetctx.codegen(), "kernel")
        self.state.library.enable_object_caching()


class LawCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), "law")
