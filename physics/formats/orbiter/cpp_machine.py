"""Runs as much of a C++ syntax tree as it can. What it cannot do harms only what depends on it."""

from collections import ChainMap
from collections.abc import Callable
from typing import Any

from kinelab.physics.formats.orbiter import cpp_values as values
from kinelab.physics.formats.orbiter.cpp_effects import changed_by, heading_of, parameters_of
from kinelab.physics.formats.orbiter.cpp_expressions import Evaluator, OnCall, last_name, line_of, text
from kinelab.physics.formats.orbiter.cpp_values import Items
from kinelab.physics.formats.orbiter.vessel import Unevaluated, undefined

_MOST_TURNS = 2000
_BLOCKS = {"translation_unit", "namespace_definition", "declaration_list", "linkage_specification", "ERROR"}
_BLOCKS |= {
    "class_specifier",
    "struct_specifier",
    "field_declaration_list",
    "else_clause",
    "labeled_statement",
}


class Leave(Exception):
    """A return, break or continue."""

    def __init__(self, how: str, value: Any = None, *, doubtful: bool = False) -> None:
        self.how, self.value = how, value
        self.doubtful = doubtful  # it may not happen, so what it skips may still be run


class Machine(Evaluator):
    """Statements, declarations and calls. `on_array` sees each array as its scope is left."""

    def __init__(
        self, known: dict[str, Any], on_call: OnCall, on_array: Callable[[str, Any, int], None]
    ) -> None:
        super().__init__(known, on_call)
        self.notes: list[str] = []
        self._on_array = on_array
        self._effects: dict[tuple[int, ...], set[str]] = {}  # kept, as a loop asks about the same code often
        self._prototypes: dict[tuple[str, int], list[Any]] = {}  # parameters, by the name and their count
        self._tables: list[tuple[int, str, int]] = []  # of points: the scope's id, the name and the line

    def run(self, node: Any) -> None:
        self._spend(node)
        kind, child = node.type, node.child_by_field_name
        if kind in _BLOCKS:
            self._in_turn(node.named_children)
        elif kind == "compound_statement":
            self._in_scope({}, node.named_children)
        elif kind in ("declaration", "field_declaration"):
            self._declare(node)
        elif kind == "enum_specifier" and child("body"):
            value: Any = -1
            for item in child("body").named_children:
                given = item.child_by_field_name("value")
                value = self.value(given) if given else values.binary("+", value, 1, "an enum", line_of(item))
                self.scope[text(item).partition("=")[0].strip()] = value
        elif kind == "function_definition" and (heading := heading_of(node)):
            self.functions.setdefault(last_name(heading.child_by_field_name("declarator")), []).append(node)
        elif kind == "expression_statement" and node.named_children:
            self.value(node.named_children[0])
        elif kind == "if_statement":
            self._branch(self.value(child("condition")), [child("consequence"), child("alternative")], node)
        elif kind == "switch_statement":
            self._doubtfully(child("body").named_children, node)
        elif kind == "case_statement":
            self._in_scope({}, node.named_children)
        elif kind in ("for_statement", "while_statement", "do_statement", "for_range_loop"):
            self._loop(node)
        elif (
            kind in ("return_statement", "break_statement", "continue_statement") and len(self.scope.maps) > 1
        ):
            raise Leave(kind, self.value(node.named_children[0]) if node.named_children else None)

    def call(self, definition: Any, arguments: list[Any], line: int = 0) -> Any:
        """`line` is the call's. With none the caller is Orbiter, and the parameters are undefined names."""
        self.called.add(definition.id)
        parameters, outer, called_at = {}, self.scope, line
        function, listed = (
            last_name(heading_of(definition).child_by_field_name("declarator")),
            parameters_of(definition),
        )
        promised = self._prototypes.get((function, len(listed)), listed)
        for index, parameter in enumerate(listed):
            if declarator := parameter.child_by_field_name("declarator"):
                name, sizes, _ = self._declarator(declarator)
                line = line_of(parameter)
                usual = parameter.child_by_field_name("default_value") or promised[index].child_by_field_name(
                    "default_value"
                )
                given = arguments[index] if index < len(arguments) else usual and self.value(usual)
                if given is None:
                    lack = (
                        values.not_given(function, name, called_at) if called_at else undefined([name], line)
                    )
                    given = self._known.get(name, lack)
                kind = "" if sizes else values.kind_of(text(parameter.child_by_field_name("type")))
                parameters[name] = values.converted(given, kind, line)
        self.scope, self._depth = ChainMap(outer.maps[-1]), self._depth + 1
        try:
            for part in definition.named_children:  # a constructor's list of members
                for member in part.named_children if part.type == "field_initializer_list" else ():
                    if len(member.named_children) == 2 and len(member.named_children[1].named_children) == 1:
                        self.scope[text(member.named_children[0])] = self.value(
                            member.named_children[1].named_children[0]
                        )
            body = definition.child_by_field_name("body")
            self._in_scope(parameters, body.named_children if body else [])
        except Leave as leaving:
            kind = values.kind_of(text(definition.child_by_field_name("type") or definition)[:200])
            return (
                leaving.value
                if isinstance(leaving.value, Items) and leaving.value.kind
                else values.converted(leaving.value, kind, line_of(definition))
            )
        finally:
            self.scope, self._depth = outer, self._depth - 1
        return None

    def give_up(self, node: Any, cause: str) -> None:
        note = f"Line {line_of(node)} was not run to its end: {cause}."
        if note not in self.notes:
            self.notes.append(note)
        self._distrust(
            [node], Unevaluated(f"{cause}", line_of(node), remedy="correct it, or paste the table alone")
        )

    def leave_scope(self) -> None:
        """Reports the tables of the innermost scope."""
        for depth, name, line in self._tables:
            if depth == id(self.scope.maps[0]) and name in self.scope:
                self._on_array(name, self.scope[name], line)
        if len(self.scope.maps) > 1:
            self._tables = [table for table in self._tables if table[0] != id(self.scope.maps[0])]

    def _in_scope(self, names: dict[str, Any], statements: list[Any]) -> None:
        self.scope = self.scope.new_child(names)
        try:
            self._in_turn(statements)
        finally:
            self.leave_scope()
            self.scope = self.scope.parents

    def _in_turn(self, statements: list[Any]) -> None:
        for index, statement in enumerate(statements):
            try:
                self.run(statement)
            except Leave as leaving:
                if leaving.doubtful:
                    self._distrust(statements[index + 1 :], leaving.value)
                raise

    def _distrust(self, statements: list[Any], failure: Unevaluated) -> None:
        key = (len(self.functions), *(statement.id for statement in statements))
        if key not in self._effects:
            self._effects[key] = changed_by(statements, self.functions)
        for name in self._effects[key]:
            for names in self.scope.maps:  # a function that is called may see one that is hidden here
                if name in names:
                    names[name] = values.spoiled(names[name], failure)

    def _declarator(self, node: Any) -> tuple[str, list[Any], Any]:
        """The name, the sizes of an array or pointer, and the initialiser."""
        sizes: list[Any] = []
        initial = node.child_by_field_name("value")
        while "identifier" not in node.type and node.named_children:
            if node.type in ("array_declarator", "pointer_declarator"):
                size = node.child_by_field_name("size")
                sizes.insert(0, size and self.value(size))
            elif node.type == "function_declarator":
                return "", [], None
            node = node.child_by_field_name("declarator") or node.named_children[0]
        return last_name(node), sizes, initial

    def _declare(self, node: Any) -> None:
        type_node, line = node.child_by_field_name("type"), line_of(node)
        if type_node is None:
            return
        if type_node.child_by_field_name("body"):
            self.run(type_node)
            return
        if heading := heading_of(node):
            listed = parameters_of(node)
            self._prototypes[last_name(heading.child_by_field_name("declarator")), len(listed)] = listed
        kind = values.kind_of(text(type_node))
        for declarator in node.children_by_field_name("declarator"):
            name, sizes, initial = self._declarator(declarator)
            initial = initial or node.child_by_field_name("default_value")
            sizes = sizes or [None] * ("<" in text(type_node))
            if not name or (
                initial is None and (name in self.scope.maps[0] or not (sizes or kind in ("row", "vec")))
            ):
                if name and len(self.scope.maps) > 1:
                    self.scope[name] = self._known.get(name, undefined([name], line))
                continue
            given = Items() if initial is None else self.value(initial)
            broken = next(
                (part for part in (*node.children, *declarator.children) if part.type == "ERROR"), None
            )
            if broken and initial:
                given = self.value(broken)
            shared = isinstance(given, Items) and given.kind  # a pointer to another array
            self.scope[name] = value = given if shared else values.array(given, kind, sizes, line)
            if isinstance(value, Items):
                value.name = value.name or name
            if kind == "row" and sizes:
                self._tables.append((id(self.scope.maps[0]), name, line))

    def _branch(self, holds: Any, branches: list[Any], node: Any) -> None:
        if isinstance(holds, Unevaluated):
            self._doubtfully([branch for branch in branches if branch], node)
        elif chosen := branches[not holds]:
            self.run(chosen)

    def _doubtfully(self, branches: list[Any], node: Any) -> None:
        """Runs every branch, to find the tables that each sets; what they assign is unknown afterwards."""
        start, self._doubts, results = len(self._doubtful), self._doubts + 1, []
        try:
            for branch in branches:
                try:
                    self.run(branch)
                except Leave as leaving:
                    results.append(leaving.value)
        finally:
            self._doubts -= 1
        cause = (
            f"its value depends on the condition at line {line_of(node)}; "
            "write the value there, or define what it tests"
        )
        for holder, key, line in self._doubtful[start:]:
            holder[key] = Unevaluated(cause, line)
        del self._doubtful[start:]
        if any(result is not None for result in results):
            raise Leave("return_statement", Unevaluated(cause, line_of(node)), doubtful=True)

    def _loop(self, node: Any) -> None:
        child = node.child_by_field_name
        self.scope = self.scope.new_child()
        try:
            if first := child("initializer"):
                (self.run if first.type == "declaration" else self.value)(first)
            if node.type == "for_range_loop":
                self._over_items(node)
                return
            for turn in range(_MOST_TURNS + 1):
                holds = (
                    True
                    if not child("condition") or (node.type == "do_statement" and not turn)
                    else self.value(child("condition"))
                )
                if isinstance(holds, Unevaluated):
                    self._doubtfully([child("body")], node)
                elif holds and turn == _MOST_TURNS:
                    endless = f"an endless loop, or a very long one, is still running after {turn:,} turns"
                    self.give_up(node, endless)
                    return
                if isinstance(holds, Unevaluated) or not holds or not self._turn(child("body")):
                    return
                if child("update"):
                    self.value(child("update"))
        except Leave as leaving:
            if leaving.doubtful:
                self._distrust([node], leaving.value)
            raise
        finally:
            self.scope = self.scope.parents

    def _over_items(self, node: Any) -> None:
        items, declarator = (
            self.value(node.child_by_field_name("right")),
            node.child_by_field_name("declarator"),
        )
        if isinstance(items, Unevaluated):
            self._distrust([node], items)
        for item in list(items) if isinstance(items, Items) else ():
            self.scope[self._declarator(declarator)[0]] = (
                item if "&" in text(declarator) else values.copied(item)
            )
            if not self._turn(node.child_by_field_name("body")):
                return

    def _turn(self, body: Any) -> bool:
        try:
            self.run(body)
        except Leave as leaving:
            if leaving.how == "return_statement":
                raise
            return leaving.how == "continue_statement"
        return True
