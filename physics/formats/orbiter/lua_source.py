"""Finds the statements of a Lua script that bear on the gear, and marks them for the sandbox.

Lua takes any unknown value as true, and as unequal to everything. The marks let the sandbox see each such
test, and where each point is made. No line moves.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from kinelab.physics.formats.orbiter.state import CALLS, plain_call

_FUNCTIONS = ("function_declaration", "function_definition")
_CONTROLS = ("if_statement", "while_statement", "repeat_statement", "for_statement")
_JUMPS = ("return_statement", "break_statement", "goto_statement")
_COMPARISONS = ("==", "~=", "<", "<=", ">", ">=")
_COMMON = frozenset({"self", "vi", "oapi", "math", "vec", "table", "ipairs", "pairs", "_V", "_", "cfg"})
_FIELDS = frozenset({"stiffness", "damping", "mu", "mu_lng"})


@dataclass(eq=False)
class Routine:
    name: str
    lines: str  # first:last, by which the sandbox finds it
    words: frozenset[str]
    parameter_names: frozenset[str]

    @property
    def sets_up(self) -> bool:
        return self.name in ("new", "init") or "setclasscaps" in self.name.lower()


@dataclass
class Marked:
    text: str
    sites: list[tuple[str, int]] = field(default_factory=list)  # each test's text and line
    routines: list[Routine] = field(default_factory=list)
    givers: set[str] = field(default_factory=set)  # the functions that come to give Orbiter a table


def mark(source: str) -> Marked:
    import tree_sitter
    import tree_sitter_lua

    data = source.encode(errors="replace")
    root = tree_sitter.Parser(tree_sitter.Language(tree_sitter_lua.language())).parse(data).root_node
    return _Marker(root).marked(data)


def _text(node: Any) -> str:
    return str(node.text.decode(errors="replace"))


def _within(node: Any, into_functions: bool = True) -> Iterator[Any]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += (part for part in node.named_children if into_functions or part.type not in _FUNCTIONS)


def _around(node: Any) -> Iterator[Any]:
    """What holds a node, out to its function."""
    while (node := node.parent) is not None:
        yield node
        if node.type in _FUNCTIONS:
            return


def _names(node: Any) -> set[str]:
    text = re.sub(r"\"[^\"\n]*\"|'[^'\n]*'|--.*|\.[xyz]\b|\b\w+\s*=(?!=)", "", _text(node))
    return set(re.findall(r"\b[A-Za-z_]\w*", text)) - _COMMON


def _targets(assignment: Any) -> set[str]:
    return (
        set(
            re.findall(
                r"\b[A-Za-z_]\w*", re.sub(r"\[.*?\]|\.[xyz]\b", "", _text(assignment.named_children[0]))
            )
        )
        - _COMMON
    )


def _last_name(node: Any) -> str:
    return re.split(r"[.:]", _text(node))[-1].strip()


def _name_of(function: Any) -> str:
    holder = function.parent.parent if function.parent.type == "expression_list" else function.parent
    named = function.child_by_field_name("name") or holder.child_by_field_name("name")
    named = named or (holder.type == "assignment_statement" and holder.named_children[0])
    return _last_name(named) if named else ""


def _is_row(node: Any) -> bool:
    keys = (part.child_by_field_name("name") for part in node.named_children)
    return node.type == "table_constructor" and any(key and _text(key) in _FIELDS for key in keys)


def _tests(control: Any) -> list[Any]:
    parts = [control, *(part for part in control.named_children if part.type == "elseif_statement")]
    return [
        test
        for part in parts
        if (test := part.child_by_field_name("condition") or part.child_by_field_name("clause"))
    ]


class _Marker:
    """Works back by name from Orbiter's calls. Marking too much only costs time."""

    def __init__(self, root: Any) -> None:
        nodes = list(_within(root))
        self._of = {
            kind: [node for node in nodes if node.type == kind]
            for kind in ("assignment_statement", "function_call", *_FUNCTIONS, *_CONTROLS, *_JUMPS)
        }
        self._rows = [node for node in nodes if node.type == "table_constructor" and _is_row(node)]
        self._wanted, self._acting = (
            set(_FIELDS),
            set[str](),
        )  # variables, and functions with an effect on them
        self._active: dict[int, Any] = {}
        self._holding: set[int] = set()  # what holds an active statement
        for row in self._rows:
            self._activate(row)
            self._wanted |= {
                n for up in _around(row) if up.type == "assignment_statement" for n in _targets(up)
            }
        size = -1
        while size != (size := len(self._active) + len(self._wanted) + len(self._acting)):
            self._spread()

    def _activate(self, node: Any, outward: bool = True) -> None:
        if node.id in self._active:
            return
        self._active[node.id] = node
        self._wanted |= (
            _names(node) if node.type != "assignment_statement" else _names(node.named_children[-1])
        )
        for holder in _around(node):
            self._holding.add(holder.id)
            if holder.type in _CONTROLS:
                self._wanted.update(*map(_names, _tests(holder)))
            elif holder.type in _FUNCTIONS and outward:
                self._acting.add(_name_of(holder))

    def _spread(self) -> None:
        for node in self._of["assignment_statement"]:
            value = _text(node.named_children[-1])
            if (
                re.fullmatch(r"[\w.]+\[.*\](\.pos)?|[\w.]+\.pos", value)
                and _names(node.named_children[-1]) & self._wanted
            ):
                self._wanted |= _targets(node)  # another name for part of a table
            if _targets(node) & self._wanted:
                self._activate(node, outward=node.parent.type != "variable_declaration")
        for node in self._of["function_call"]:
            name, given = (
                _last_name(node.named_children[0]),
                node.child_by_field_name("arguments").named_children,
            )
            edits = name in ("insert", "remove") and given and _names(given[0]) & self._wanted
            if plain_call(name) in CALLS or name in self._acting or edits:
                self._activate(node)
        for node in self._of["for_statement"]:
            clause = node.child_by_field_name("clause")
            if clause.type == "for_generic_clause" and _names(clause.named_children[-1]) & self._wanted:
                self._wanted |= _names(clause.named_children[0])
        for node in (node for kind in _JUMPS for node in self._of[kind]):
            holders = list(_around(node))
            loops = [holder for holder in holders if holder.type in _CONTROLS[1:]]
            left = loops[0] if loops and node.type == "break_statement" else holders[-1]
            if left.id in self._holding or (left.type in _FUNCTIONS and _name_of(left) in self._wanted):
                self._activate(node, outward=False)

    def marked(self, data: bytes) -> Marked:
        made = Marked("", routines=[self._routine(node) for kind in _FUNCTIONS for node in self._of[kind]])
        made.routines.sort(key=lambda routine: int(routine.lines.partition(":")[0]))
        made.givers = {"set_touchdownpoints"}
        while more := {r.name for r in made.routines if r.words & made.givers} - made.givers:
            made.givers |= more
        edits = sorted(self._edits(made))
        parts, done = [], 0
        for place, _, skipped, text in edits:
            parts += [data[done:place], text.encode()]
            done = place + skipped
        made.text = b"".join([*parts, data[done:]]).decode()
        return made

    @staticmethod
    def _routine(node: Any) -> Routine:
        body, listed = node.child_by_field_name("body"), node.child_by_field_name("parameters")
        words = frozenset(
            _text(part) for part in (_within(body) if body else ()) if part.type == "identifier"
        )
        lines = f"{node.start_point[0] + 1}:{node.end_point[0] + 1}"
        return Routine(_name_of(node), lines, words, frozenset(_names(listed)))

    def _edits(self, made: Marked) -> Iterator[tuple[int, tuple[int, int, int], int, str]]:
        """Each is a place, its turn among those there, how many bytes it replaces, and its text."""
        wraps: list[tuple[Any, str, str]] = []  # the outer first, where two are round one node

        def test(node: Any, guards: bool = False) -> None:
            made.sites.append((_text(node), node.start_point[0] + 1))
            wraps.append((node, f" __test({len(made.sites) - 1}, (", "), true)" if guards else "))"))

        expressions = list(self._active.values())
        for control in (node for kind in _CONTROLS for node in self._of[kind] if node.id in self._holding):
            for tested in _tests(control):
                expressions.append(tested)
                if control.type == "if_statement":
                    test(tested, guards=bool(_names(control) & made.givers))
                elif control.type != "for_statement":
                    wraps.append((tested, " __known(", ")"))
                elif found := re.match(r"i?pairs\b", _text(listed := tested.named_children[-1])):
                    given = listed.named_children[0].child_by_field_name("arguments") if found else None
                    wraps += [(part, " __known(", ")") for part in (given.named_children if given else ())]
                elif tested.type == "for_numeric_clause":
                    wraps += [
                        (part, " __known(", ")")
                        for part in tested.named_children[1:]
                        if part.type != "comment"
                    ]
        inner = {node.id: node for top in expressions for node in _within(top, into_functions=False)}
        for node in inner.values():
            if node.type not in ("binary_expression", "unary_expression"):
                continue
            symbol = next(part for part in node.children if not part.is_named)
            if symbol.type in ("and", "or", "not"):
                test(node.child_by_field_name("left") or node.child_by_field_name("operand"))
        for node in inner.values():
            symbol = next((part for part in node.children if part.type in _COMPARISONS), None)
            if symbol and node.type == "binary_expression":
                wraps.append((node, " __compare((", "))"))
                yield symbol.start_byte, (1, 0, 0), len(symbol.type), f'), "{symbol.type}", ('
        for row in self._rows:
            wraps.append((row, f"(__row({row.start_point[0] + 1}, {row.end_point[0] + 1}, ", "))"))
        for number, (node, before, after) in enumerate(wraps):
            length = node.end_byte - node.start_byte
            yield node.start_byte, (2, -length, number), 0, before
            yield node.end_byte, (0, length, -number), 0, after
