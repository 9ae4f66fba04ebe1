"""Evaluates as much of a C++ syntax tree as it can. What it cannot do harms only what depends on it."""

import operator
from collections import ChainMap
from collections.abc import Callable
from typing import Any

from kinelab.physics.formats.orbiter import cpp_values as values
from kinelab.physics.formats.orbiter.cpp_values import Items, Row, Vec, stuck
from kinelab.physics.formats.orbiter.vessel import Unevaluated, undefined

_MOST_STEPS, _MOST_TURNS, _DEEPEST_CALL = 1_000_000, 2000, 12
_BLOCKS = {"translation_unit", "namespace_definition", "declaration_list", "linkage_specification", "ERROR"}
_BLOCKS |= {
    "class_specifier",
    "struct_specifier",
    "field_declaration_list",
    "else_clause",
    "labeled_statement",
}
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "!": operator.not_}


class Leave(Exception):
    """A return, break or continue."""

    def __init__(self, how: str, value: Any = None) -> None:
        self.how, self.value = how, value


def text(node: Any) -> str:
    return str(node.text.decode(errors="replace"))


def line_of(node: Any) -> int:
    return int(node.start_point[0]) + 1


def last_name(node: Any) -> str:
    """`Vessel::mass` and `this->mass` are both `mass`."""
    return text(node).replace("->", "::").replace(".", "::").rpartition("::")[2].strip()


class Machine:
    """`on_call` sees each call first and returns None to pass on it; `on_array` sees each array as it is left."""

    def __init__(
        self,
        known: dict[str, Any],
        on_call: Callable[[str, list[Any], int], Any],
        on_array: Callable[[str, Any, int], None],
    ) -> None:
        self.scope: ChainMap[str, Any] = ChainMap({})
        self.functions: dict[str, list[Any]] = {}
        self.called: set[int] = set()
        self._known, self._on_call, self._on_array = known, on_call, on_array
        self._tables: list[
            tuple[int, str, int]
        ] = []  # of points: the depth of its scope, its name and its line
        self._doubtful: list[tuple[Any, Any, int]] = []  # what was assigned under a condition that is unknown
        self._steps = self._depth = self._doubts = 0

    def run(self, node: Any) -> None:
        self._spend(node)
        kind, child = node.type, node.child_by_field_name
        if kind in _BLOCKS:
            for part in node.named_children:
                self.run(part)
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
        elif kind == "function_definition" and (heading := self._heading(node)):
            self.functions.setdefault(last_name(heading.child_by_field_name("declarator")), []).append(node)
        elif kind == "expression_statement" and node.named_children:
            self.value(node.named_children[0])
        elif kind == "if_statement":
            self._branch(self.value(child("condition")), [child("consequence"), child("alternative")], node)
        elif kind == "switch_statement":
            self._doubtfully([case for case in child("body").named_children], node)
        elif kind == "case_statement":
            self._in_scope({}, node.named_children)
        elif kind in ("for_statement", "while_statement", "do_statement", "for_range_loop"):
            self._loop(node)
        elif (
            kind in ("return_statement", "break_statement", "continue_statement") and len(self.scope.maps) > 1
        ):
            raise Leave(kind, self.value(node.named_children[0]) if node.named_children else None)

    def call(self, definition: Any, arguments: list[Any]) -> Any:
        """Parameters that are not given are undefined names."""
        self.called.add(definition.id)
        parameters, outer = {}, self.scope
        listed = self._heading(definition).child_by_field_name("parameters").named_children
        for index, parameter in enumerate(listed):
            if declarator := parameter.child_by_field_name("declarator"):
                name, sizes, _ = self._declarator(declarator)
                usual, line = parameter.child_by_field_name("default_value"), line_of(parameter)
                given = arguments[index] if index < len(arguments) else usual and self.value(usual)
                given = self._known.get(name, undefined([name], line)) if given is None else given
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

    def leave_scope(self) -> None:
        """Reports the tables of the innermost scope."""
        for depth, name, line in self._tables:
            if depth == id(self.scope.maps[0]) and name in self.scope:
                self._on_array(name, self.scope[name], line)
        if len(self.scope.maps) > 1:
            self._tables = [table for table in self._tables if table[0] != id(self.scope.maps[0])]

    def value(self, node: Any) -> Any:
        self._spend(node)
        kind, child, parts, line = node.type, node.child_by_field_name, node.named_children, line_of(node)
        if (
            node.is_missing
            or kind == "ERROR"
            or any(c.is_missing or c.type == "ERROR" for c in node.children)
        ):
            place = next((c for c in node.children if c.is_missing or c.type == "ERROR"), node)
            return Unevaluated("this is not valid C++; look for a missing comma or bracket", line_of(place))
        if kind == "number_literal":
            return values.number(text(node), line)
        if kind in ("true", "false", "string_literal"):
            return text(node)[1:-1].replace("\\\\", "/") if kind == "string_literal" else kind == "true"
        if kind in ("identifier", "qualified_identifier", "field_expression", "subscript_expression"):
            holder, key = self._place(node)
            found = (
                holder
                if isinstance(holder, Unevaluated)
                else holder[key]
                if not isinstance(holder, dict) or key in holder
                else None
            )
            return (
                self._known.get(key, undefined([key if isinstance(key, str) else text(node)], line))
                if found is None
                else found
            )
        if (
            kind in ("parenthesized_expression", "condition_clause", "pointer_expression", "comma_expression")
            and parts
        ):
            return [self.value(part) for part in parts][-1]
        if kind in ("initializer_list", "argument_list"):
            return Items(map(self.value, parts))
        if kind == "initializer_pair":
            return last_name(child("designator")), self.value(child("value"))
        if kind == "unary_expression" and (sign := text(child("operator"))) in _UNARY:
            return values.compute(_UNARY[sign], [self.value(child("argument"))], text(node), line)
        if kind == "binary_expression":
            left, right = self.value(child("left")), self.value(child("right"))
            return values.binary(text(child("operator")), left, right, text(node), line)
        if kind == "conditional_expression" and child("consequence"):
            holds = self.value(child("condition"))
            return (
                holds
                if isinstance(holds, Unevaluated)
                else self.value(child("consequence" if holds else "alternative"))
            )
        if kind in ("cast_expression", "compound_literal_expression"):
            return self._cast(text(child("type")), self.value(child("value")), line)
        if kind in ("assignment_expression", "update_expression"):
            return self._assign(node)
        if kind == "call_expression":
            return self._call(node)
        if kind == "new_expression" and child("declarator"):
            size = self.value(child("declarator").named_children[0])
            given = self.value(child("arguments")) if child("arguments") else Items()
            return values.array(given, values.kind_of(text(child("type"))), [size], line)
        if kind == "sizeof_expression":  # in units of one entry, which is all that a count needs
            sized = self.scope.get(text(node).removeprefix("sizeof").strip("() "))
            return len(sized) if isinstance(sized, Items) else 1
        return stuck(text(node), line)

    def _spend(self, node: Any) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise Unevaluated(
                f"it is still running after {_MOST_STEPS:,} steps; paste the table alone", line_of(node)
            )

    def _in_scope(self, names: dict[str, Any], statements: list[Any]) -> None:
        self.scope = self.scope.new_child(names)
        try:
            for statement in statements:
                self.run(statement)
        finally:
            self.leave_scope()
            self.scope = self.scope.parents

    @staticmethod
    def _heading(definition: Any) -> Any:
        node = definition.child_by_field_name("declarator")
        while node and node.type != "function_declarator":
            node = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
        return node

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

    def _place(self, node: Any) -> tuple[Any, Any]:
        """What holds a variable, a field or an entry, and its key there; or an error and None."""
        child = node.child_by_field_name
        if node.type == "subscript_expression":
            holder, indices = self.value(child("argument")), child("indices").named_children
            index = self.value(indices[0]) if indices else None
            if (
                not isinstance(holder, Items)
                or not isinstance(index, int)
                or not 0 <= index < values.MOST_ITEMS
            ):
                failure = next((v for v in (holder, index) if isinstance(v, Unevaluated)), None)
                return failure or stuck(text(node), line_of(node)), holder
            holder += [None] * (index + 1 - len(holder))
            if holder[index] is None and holder.kind in ("row", "vec"):
                holder[index] = values.converted(Items(), holder.kind, line_of(node))
            return holder, index
        if node.type == "field_expression" and text(child("argument")) != "this":
            holder = self.value(child("argument"))
            if isinstance(holder, Vec | Row) and text(child("field")) in holder:
                return holder, text(child("field"))
            if isinstance(holder, Unevaluated) and holder.names == (text(child("argument")),):
                return self.scope.maps[-1], text(node).replace("->", ".")
            return holder if isinstance(holder, Unevaluated) else stuck(text(node), line_of(node)), None
        name = last_name(node)
        return next((names for names in self.scope.maps if name in names), self.scope.maps[-1]), name

    def _assign(self, node: Any) -> Any:
        child, line = node.child_by_field_name, line_of(node)
        target, symbol = child("left") or child("argument"), text(child("operator"))
        holder, key = self._place(target)
        value = self.value(child("right")) if child("right") else 1
        if isinstance(holder, Unevaluated):
            if isinstance(key, Items):  # some entry has changed, and there is no telling which
                key[:] = [holder] * max(len(key), 1)
            return holder
        old = holder.get(key) if isinstance(holder, dict) else holder[key]
        if symbol != "=":
            value = values.binary(symbol[0], self.value(target), value, text(node), line)
        kind = {Row: "row", Vec: "vec", float: "double", int: "int"}.get(type(old), "")
        holder[key] = value = values.converted(value, kind, line)
        if isinstance(value, Items) and isinstance(key, str):
            value.name = value.name or key
        if self._doubts:
            self._doubtful.append((holder, key, line))
        return old if node.type == "update_expression" and text(node).endswith(symbol) else value

    @staticmethod
    def _cast(type_text: str, value: Any, line: int) -> Any:
        return value if "*" in type_text else values.converted(value, values.kind_of(type_text), line)

    def _call(self, node: Any) -> Any:
        function, line = node.child_by_field_name("function"), line_of(node)
        name, arguments = last_name(function), self.value(node.child_by_field_name("arguments"))
        if isinstance(arguments, Unevaluated):
            arguments = Items([arguments])
        if name == "_V":
            return (
                values.converted(arguments, "vec", line) if len(arguments) == 3 else stuck(text(node), line)
            )
        if "_cast" in name or name == "TOUCHDOWNVTX":
            return self._cast(name, arguments[0] if len(arguments) == 1 else arguments, line)
        if function.type == "field_expression" and name in ("data", "size", "push_back", "emplace_back"):
            items = self.value(function.child_by_field_name("argument"))
            if isinstance(items, Items) and name.endswith("back"):
                items.append(
                    values.converted(arguments[0] if len(arguments) == 1 else arguments, items.kind, line)
                )
            return len(items) if name == "size" and isinstance(items, Items) else items
        if (result := self._on_call(name, arguments, line)) is not None:
            return result
        if name in self.functions and self._depth < _DEEPEST_CALL:
            definition = self.functions[name][0]
            if (
                definition.id not in self.called
                or text(definition.child_by_field_name("type") or node) != "void"
                or arguments
            ):
                result = self.call(definition, arguments)
        elif name in values.FUNCTIONS:
            result = values.compute(values.FUNCTIONS[name], arguments, text(node), line)
        elif name not in self.functions:
            result = self._known.get(name, undefined([name], line)) if not arguments else None
        return stuck(text(node), line) if result is None else result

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
        cause = f"its value depends on the condition at line {line_of(node)}; write the value there, or define what it tests"
        for holder, key, line in self._doubtful[start:]:
            holder[key] = Unevaluated(cause, line)
        del self._doubtful[start:]
        if any(result is not None for result in results):
            raise Leave("return_statement", Unevaluated(cause, line_of(node)))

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
                if isinstance(holds, Unevaluated) or turn == _MOST_TURNS:
                    self._doubtfully([child("body")], node)
                if isinstance(holds, Unevaluated) or not holds or not self._turn(child("body")):
                    return
                if child("update"):
                    self.value(child("update"))
        finally:
            self.scope = self.scope.parents

    def _over_items(self, node: Any) -> None:
        items, declarator = (
            self.value(node.child_by_field_name("right")),
            node.child_by_field_name("declarator"),
        )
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
