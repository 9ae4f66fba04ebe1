"""Checks the methods of a user's class, and turns them into functions of a record for numba."""

import ast
import copy
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.dispatcher import Dispatcher
from numba.extending import register_jitable

from kinelab.physics.authoring.layout import Layout, refusal_to_set
from kinelab.physics.authoring.program import Program
from kinelab.physics.core.compiler import USERS_OPTIONS
from kinelab.physics.errors import SceneError, unknown_name

_SET_BY_A_BODY = ("speed", "tilt", "ground_load", "wet_volume", "g_load")


def make_callable_from_kernels(program: Program) -> None:
    """Any function of the user's may then be called by compiled code, with its indices checked."""
    for module in program.modules:
        for value in vars(module).values():
            if isinstance(value, Dispatcher):
                if value.py_func.__module__ == module.__name__:
                    value.targetoptions["boundscheck"] = True
            elif inspect.isfunction(value) and value.__module__ == module.__name__:
                _jitable(value)


def _jitable(function: Callable[..., Any]) -> Any:
    return register_jitable(no_cfunc_wrapper=True, **USERS_OPTIONS)(function)


def compiled_hook(function: Callable[..., Any], layout: Layout) -> Any:
    """A dispatcher for `function(self, rate)`, or `function(self)`. Raises whatever numba raises."""
    kinds = (numba.from_dtype(layout.self_type), numba.from_dtype(layout.rate_type))
    if function.__code__.co_argcount == 1:
        alone = _jitable(function)
        function = lambda self, rate: alone(self)  # noqa: E731
    return numba.njit(numba.none(*kinds), no_cpython_wrapper=True, no_cfunc_wrapper=True, **USERS_OPTIONS)(
        function
    )


class Flattener:
    """For one hook and every method that it calls."""

    def __init__(self, program: Program, author: type, layout: Layout, hook: str) -> None:
        self.program, self.author, self.layout, self.hook = program, author, layout, hook
        results = [name for name in layout.results if not (layout.is_body and name in _SET_BY_A_BODY)]
        self.writable = [*(layout.states if hook in ("start", "update") else results), *layout.events]
        self._done: dict[Any, Any] = {}

    def flattened(self, method: Callable[..., Any]) -> Callable[..., Any]:
        """Raises SceneError for a name that does not exist, or one that this hook may not set."""
        if method not in self._done:
            self._done[method] = method  # so that recursion ends here; numba then refuses it
            if (tree := self._definition(method)) and tree.args.args:
                is_hook = method is getattr(self.author, self.hook)
                rewriter = _Rewriter(self, method.__code__.co_filename, tree, is_hook)
                tree.decorator_list, tree.returns, tree.args.defaults = [], None, []
                for argument in tree.args.args:
                    argument.annotation = None
                module = ast.fix_missing_locations(ast.Module([rewriter.visit(tree)], []))
                names, made = {**method.__globals__, **rewriter.added}, dict[str, Any]()
                exec(compile(module, method.__code__.co_filename, "exec"), names, made)
                made[tree.name].__defaults__ = method.__defaults__
                self._done[method] = made[tree.name]
        flat: Callable[..., Any] = self._done[method]
        return flat

    def _definition(self, method: Callable[..., Any]) -> ast.FunctionDef | None:
        code = method.__code__
        tree = self.program.trees.get(code.co_filename)
        if method.__module__.startswith("kinelab."):
            tree = ast.parse(Path(code.co_filename).read_bytes())
        for node in ast.walk(tree) if tree else ():
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first_line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
                if first_line == code.co_firstlineno:
                    return copy.deepcopy(node)
        return None


class _Rewriter(ast.NodeTransformer):
    """`self.lift(x)` becomes `lift(self, x)`, since a record has fields alone."""

    def __init__(self, flattener: Flattener, file: str, tree: ast.FunctionDef, is_hook: bool) -> None:
        self._flattener, self._layout, self._file, self._is_hook = flattener, flattener.layout, file, is_hook
        self._self, *others = (argument.arg for argument in tree.args.args)
        self._rate = others[0] if is_hook and others else ""
        self._is_users = file in flattener.program.trees
        self.added: dict[str, Any] = {}

    def _mistake(self, node: ast.expr | ast.stmt, cause: object) -> SceneError:
        return SceneError(str(cause), Path(self._file), node.lineno)

    def _owner(self, node: ast.AST) -> str:
        """ "self" or "rate" for an attribute of one of those."""
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            return {self._self: "self", self._rate: "rate"}.get(node.value.id, "")
        return ""

    def _global(self, node: ast.Attribute, value: Any) -> ast.expr:
        self.added[f"self_{node.attr}_"] = value
        return ast.copy_location(ast.Name(f"self_{node.attr}_", ast.Load()), node)

    def _method(self, node: ast.Attribute, function: Callable[..., Any]) -> ast.expr:
        return self._global(node, _jitable(self._flattener.flattened(function)))

    def _check_writing(self, node: ast.Attribute) -> None:
        layout, hook, name = self._layout, self._flattener.hook, node.attr
        fields = list(layout.self_type.names or ())
        if self._owner(node) == "rate":
            if name not in layout.rated:
                raise self._mistake(node, refusal_to_set("rate", name, list(layout.states), layout.rated))
        elif name not in self._flattener.writable and self._is_users:
            if name in layout.states:
                raise self._mistake(
                    node, f"{hook} cannot set self.{name}; set rate.{name}, or move this to update"
                )
            if name in layout.results and hook in ("start", "update"):
                main = "forces" if layout.is_body else "rates"
                raise self._mistake(
                    node, f"{hook} cannot set the channel {name}; set it in {main}, or make it a state"
                )
            raise self._mistake(node, refusal_to_set("self", name, fields, [*layout.shapes, *layout.events]))

    def visit_Return(self, node: ast.Return) -> ast.AST:
        returns_nothing = node.value is None or ast.unparse(node.value) == "None"
        if self._is_hook and not returns_nothing:
            remedy = (
                "call self.push, or set rate.name" if self._layout.is_body else "set rate.name or self.name"
            )
            raise self._mistake(node, f"what {self._flattener.hook} returns would be ignored; {remedy}")
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """A function inside the hook may return what it likes."""
        was_hook, self._is_hook = self._is_hook, self._is_hook and node.name == self._flattener.hook
        self.generic_visit(node)
        self._is_hook = was_hook
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = node.func
        if isinstance(called, ast.Attribute) and self._owner(called) == "self":
            member = inspect.getattr_static(self._flattener.author, called.attr, None)
            hook, pushes = self._flattener.hook, self._layout.is_body and called.attr in ("push", "twist")
            if pushes and hook != "forces":
                raise self._mistake(node, f"{called.attr} has no effect in {hook}; call it in forces")
            if inspect.isfunction(member):
                node.func, node.args = self._method(called, member), [called.value, *node.args]
            elif isinstance(member, staticmethod):
                node.func = self._global(called, _jitable(member.__func__))
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        owner, author, fields = self._owner(node), self._flattener.author, self._layout.self_type.names or ()
        if owner == "rate" or (owner and isinstance(node.ctx, ast.Store)):
            self._check_writing(node)
        elif owner and node.attr not in fields:
            if not hasattr(author, node.attr):
                raise self._mistake(node, unknown_name("name", node.attr, fields))
            member = inspect.getattr_static(author, node.attr)
            if isinstance(member, property) and member.fget:
                return ast.copy_location(ast.Call(self._method(node, member.fget), [node.value], []), node)
            if not callable(member):
                return self._global(node, member)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if (
            isinstance(node.ctx, ast.Store)
            and isinstance(node.value, ast.Attribute)
            and self._owner(node.value)
        ):
            self._check_writing(node.value)
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        """A vector is set part by part, which takes a tuple or an array, and checks its length."""
        self.generic_visit(node)
        for index, target in enumerate(node.targets):
            if (
                isinstance(target, ast.Attribute)
                and self._owner(target)
                and self._layout.shapes.get(target.attr) == (3,)
            ):
                whole = ast.Attribute(target.value, target.attr, ast.Load())
                parts: list[ast.expr] = [ast.Subscript(whole, ast.Constant(i), ast.Store()) for i in range(3)]
                node.targets[index] = ast.copy_location(ast.Tuple(parts, ast.Store()), target)
        return node
