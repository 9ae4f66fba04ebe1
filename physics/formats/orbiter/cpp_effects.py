"""What C++ statements could change if they were run, for those that the machine has to give up on."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from kinelab.physics.formats.orbiter.cpp_expressions import last_name, text

_INDIRECT = ("pointer_declarator", "reference_declarator", "array_declarator")


def heading_of(declaration: Any) -> Any:
    """The part with a function's name and parameters, if it declares a function."""
    node = declaration.child_by_field_name("declarator")
    while node and node.type != "function_declarator":
        node = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
    return node


def parameters_of(declaration: Any) -> list[Any]:
    listed = heading_of(declaration).child_by_field_name("parameters").named_children
    return [parameter for parameter in listed if text(parameter) != "void"]


def changed_by(statements: Iterable[Any], functions: Mapping[str, list[Any]]) -> set[str]:
    """The variables from outside that they assign to, directly or through the file's own functions."""
    by_function: dict[int, set[str]] = {}

    def inside(nodes: Iterable[Any]) -> set[str]:
        changed: set[str] = set()
        local: dict[str, str] = {}  # for a pointer or a reference, the variable that it stands for
        for node in _descendants(nodes):
            child = node.child_by_field_name
            if node.type in ("assignment_expression", "update_expression"):
                changed.add(_variable(child("left") or child("argument")))
            elif node.type in ("declaration", "for_range_loop"):
                for part in node.children_by_field_name("declarator"):
                    named = part.child_by_field_name("declarator") if part.type == "init_declarator" else part
                    given = part.child_by_field_name("value") or child("right")
                    local[_variable(named)] = _variable(given) if named.type in _INDIRECT else ""
            elif node.type == "call_expression":
                changed |= by_call(child("function"), child("arguments").named_children)
        return {local.get(name, name) for name in changed} - {""}

    def by_call(function: Any, arguments: list[Any]) -> set[str]:
        name = last_name(function)
        changed = {_variable(function)} if name in ("push_back", "emplace_back") else set()
        for definition in functions.get(name, ()):
            if definition.id not in by_function:
                by_function[definition.id] = set()  # until it is known, for a function that calls itself
                by_function[definition.id] = inside([definition])
            assigned = by_function[definition.id]
            named = [parameter.child_by_field_name("declarator") for parameter in parameters_of(definition)]
            changed |= assigned - set(map(_variable, named))
            for parameter, argument in zip(named, arguments, strict=False):
                if parameter and parameter.type in _INDIRECT and _variable(parameter) in assigned:
                    changed.add(_variable(argument))
        return changed

    return inside(statements)


def _descendants(nodes: Iterable[Any]) -> Iterator[Any]:
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        waiting += node.named_children
        yield node


def _variable(node: Any) -> str:
    """`td[i].pos.y`, `&td[1]` and `this->td` all belong to `td`."""
    while node and "identifier" not in node.type:
        inner = next(iter(node.named_children), None)
        node = node.child_by_field_name("field") if inner and inner.type == "this" else inner
    return last_name(node) if node else ""
