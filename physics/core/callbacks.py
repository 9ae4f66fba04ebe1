"""Calls from a kernel to a function that is known only by its address, so that the kernel stays cached.

An exception in the function ends the kernel, and is raised where the kernel was called.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def call_python(typing: Any, function_id: Any) -> Any:
    """Takes the GIL, and calls the Python function whose `id` this is, with no arguments."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        result = python.call_function_objargs(builder.inttoptr(arguments[0], python.pyobj), [])
        python.decref(result)
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def call_compiled(typing: Any, address: Any, first: Any, second: Any) -> Any:
    """Calls a compiled function of two records, which lie in the memory of these two arrays."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kinds = (types.voidptr, types.voidptr)
        function_type = context.call_conv.get_function_type(types.none, kinds)
        function = builder.inttoptr(arguments[0], function_type.as_pointer())
        pointers = [
            builder.bitcast(context.make_array(kind)(context, builder, array).data, cgutils.voidptr_t)
            for kind, array in zip(signature.args[1:], arguments[1:], strict=True)
        ]
        status, _ = context.call_conv.call_function(builder, function, types.none, kinds, pointers)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64, first, second), generate


def address_of(dispatcher: Any) -> int:
    """For `call_compiled`. It holds for as long as the dispatcher, which has one signature, is kept."""
    (compiled,) = dispatcher.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
