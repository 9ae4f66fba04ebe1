"""What C++ statements could do if they were run, for those that the machine does not or cannot run."""

import re
from dataclasses import dataclass, field
from typing import Any

from kinelab.physics.formats.orbiter.cpp_program import (
    Function,
    Program,
    is_constant,
    is_indirect,
    qualified,
    text,
    variable_of,
)
from kinelab.physics.formats.orbiter.state import CALLS

LOOPS = ("for_statement", "while_statement", "do_statement", "for_range_loop")
LOOKING_METHODS = ("data", "size", "begin", "end", "at", "front", "back", "empty", "c_str", "reserve")
_JUMPS = ("return_statement", "break_statement", "continue_statement", "goto_statement")
_ONLY_READS = re.compile(
    r"(oapi)?(Set|Add|Create|Insert|Write|Register|Def)[A-Z]\w*|_V|__[a-z]+|printf|sizeof|size"
)
_FILLS = re.compile(r"(?i)get|read|scan|load|parse|calc|comput|adjust|update|fill|init|normali[sz]e|swap")


@dataclass
class Effects:
    changed: set[str] = field(default_factory=set)  # variables that it assigns to
    handed: set[str] = field(default_factory=set)  # to functions that could change them, if they are points
    kinds: set[str] = field(default_factory=set)  # of the calls that it makes to Orbiter
    jumps: set[str] = field(default_factory=set)  # out of it
    unseen: set[str] = field(default_factory=set)  # classes, of which it calls methods defined elsewhere

    def take(self, other: "Effects") -> None:
        for name, found in vars(other).items():
            getattr(self, name).update(found)


def orbiter_kind(name: str) -> str:
    return CALLS.get(name.lower(), "") if name[:1].isupper() else ""


def may_fill(name: str, index: int, argument: Any, prototypes: list[Function]) -> tuple[bool, bool]:
    """Whether a function that cannot be read may change an argument: whatever it is, and if it is points."""
    if prototypes:
        writes = any(prototype.may_write(index) for prototype in prototypes)
        return writes, writes
    if _ONLY_READS.fullmatch(name) or orbiter_kind(name) or (index and name in ("memcpy", "memmove")):
        return False, False
    named = argument.type in ("identifier", "field_expression", "subscript_expression")
    return text(argument).startswith("&") or name.startswith("mem") or bool(
        named and _FILLS.search(name)
    ), True


class Foresight:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[int, Effects] = {}

    def of_function(self, function: Function) -> Effects:
        """As its caller sees them, but with its parameters still among what is changed."""
        if function.node.id not in self._known:
            self._known[function.node.id] = effects = Effects()  # first, for a function that calls itself
            if function.body:
                effects.take(self.of(function.body, function))
                effects.jumps.clear()
        return self._known[function.node.id]

    def of(self, node: Any, within: Function | None) -> Effects:
        if node.id not in self._known:
            self._known[node.id] = self._walk(node, within)
        return self._known[node.id]

    def _walk(self, top: Any, within: Function | None) -> Effects:
        effects = Effects()
        local: dict[str, str] = {}  # for a pointer or a reference, the variable that it stands for
        waiting: list[tuple[Any, tuple[str, ...]]] = [(top, ())]
        while waiting:
            node, caught = waiting.pop()
            kind, child = node.type, node.child_by_field_name
            if kind in ("assignment_expression", "update_expression"):
                effects.changed.add(variable_of(child("left") or child("argument")))
            elif kind in ("declaration", "for_range_loop") and (node is not top or kind != "declaration"):
                for part in node.children_by_field_name("declarator"):
                    named = part.child_by_field_name("declarator") if part.type == "init_declarator" else part
                    given = part.child_by_field_name("value") or child("right")
                    shared = is_indirect(named) and not is_constant(node)
                    local[variable_of(named)] = variable_of(given) if shared else ""
            elif kind == "call_expression":
                self._call(child("function"), child("arguments").named_children, within, effects)
            elif kind in _JUMPS and kind not in caught:
                effects.jumps.add(kind)
            if kind in (*LOOPS, "switch_statement", "lambda_expression"):
                stopped = {"switch_statement": _JUMPS[1:2], "lambda_expression": _JUMPS}.get(
                    kind, _JUMPS[1:3]
                )
                caught = (*caught, *stopped)
            waiting += ((part, caught) for part in node.named_children if part.type != "catch_clause")
        for names in (effects.changed, effects.handed):
            meant = {local.get(name, name) for name in names} - {""}
            names.clear()
            names |= meant
        return effects

    def _call(self, called: Any, arguments: list[Any], within: Function | None, effects: Effects) -> None:
        program, name, here = self._program, qualified(called)[1], within.scope if within else ()
        definitions = program.candidates(program.functions, called, len(arguments), here)
        if orbiter_kind(name) and not any(len(found.parameters) == len(arguments) for found in definitions):
            effects.kinds.add(orbiter_kind(name))
            return
        for definition in definitions:
            inner = self.of_function(definition)
            named = [variable_of(part.child_by_field_name("declarator")) for part in definition.parameters]
            effects.take(
                Effects(inner.changed - {*named}, inner.handed - {*named}, inner.kinds, set(), inner.unseen)
            )
            for index, argument in enumerate(arguments):
                if definition.may_write(index) and named[index] in inner.changed | inner.handed:
                    effects.changed.add(variable_of(argument))
        if definitions:
            return
        prototypes = program.candidates(program.prototypes, called, len(arguments), here)
        if called.type != "field_expression":
            effects.unseen |= {prototype.owner for prototype in prototypes if changes_members(prototype)}
        elif name not in LOOKING_METHODS:
            effects.handed.add(variable_of(called))
        for index, argument in enumerate(arguments):
            anything, points = may_fill(name, index, argument, prototypes)
            if (points and argument.type not in ("binary_expression", "sizeof_expression")) or anything:
                (effects.changed if anything else effects.handed).add(variable_of(argument))


def changes_members(prototype: Function) -> bool:
    return bool(prototype.owner) and not re.search(r"\)\s*const\b|^static\b", text(prototype.node))
