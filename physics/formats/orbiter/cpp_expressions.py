"""Evaluates the expressions of a C++ syntax tree. One that it cannot gives an Unevaluated as its value."""

import operator
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable
from typing import Any

from kinelab.physics.formats.orbiter import cpp_values as values
from kinelab.physics.formats.orbiter.cpp_values import Items, Row, Vec, stuck
from kinelab.physics.formats.orbiter.vessel import Unevaluated, undefined

OnCall = Callable[[str, list[Any], int], Any]

_MOST_STEPS, _DEEPEST_CALL = 1_000_000, 12
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "!": operator.not_}


def text(node: Any) -> str:
    return str(node.text.decode(errors="replace"))


def line_of(node: Any) -> int:
    return int(node.start_point[0]) + 1


def last_name(node: Any) -> str:
    """`Vessel::mass` and `this->mass` are both `mass`."""
    return text(node).replace("->", "::").replace(".", "::").rpartition("::")[2].strip()


class Evaluator(ABC):
    """`on_call` sees each call first, and returns None to pass on it."""

    def __init__(self, known: dict[str, Any], on_call: OnCall) -> None:
        self.scope: ChainMap[str, Any] = ChainMap({})
        self.functions: dict[str, list[Any]] = {}
        self.called: set[int] = set()
        self._known, self._on_call = known, on_call
        self._doubtful: list[tuple[Any, Any, int]] = []  # what was assigned under a condition that is unknown
        self._steps = self._depth = self._doubts = 0

    @abstractmethod
    def call(self, definition: Any, arguments: list[Any], line: int = 0) -> Any:
        """Runs one of the file's own functions."""

    @abstractmethod
    def give_up(self, node: Any, cause: str) -> None:
        """Tells of code that cannot be run to its end, and distrusts all that it could change."""

    def value(self, node: Any) -> Any:
        self._spend(node)
        kind, child, parts, line = node.type, node.child_by_field_name, node.named_children, line_of(node)
        if (
            node.is_missing
            or kind == "ERROR"
            or any(c.is_missing or c.type == "ERROR" for c in node.children)
        ):
            place = next((c for c in node.children if c.is_missing or c.type == "ERROR"), node)
            return Unevaluated(
                "this is not valid C++", line_of(place), remedy="look for a missing comma or bracket"
            )
        if kind == "number_literal":
            return values.number(text(node), line)
        if kind in ("true", "false", "string_literal"):
            return text(node)[1:-1].replace("\\\\", "/") if kind == "string_literal" else kind == "true"
        if kind in ("identifier", "qualified_identifier", "field_expression", "subscript_expression"):
            holder, key = self._place(node)
            if isinstance(holder, Unevaluated):
                return holder
            found = holder.get(key) if isinstance(holder, dict) else holder[key]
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
                f"it is still running after {_MOST_STEPS:,} steps",
                line_of(node),
                remedy="paste the table alone",
            )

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
        if name == values.NOT_GIVEN and len(arguments) == 2:
            return self._known.get(arguments[1], values.not_given(arguments[0], arguments[1], line))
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
                if self._doubts:
                    self._doubtful.append((items, len(items) - 1, line))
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
                result = self.call(definition, arguments, line)
        elif name in values.FUNCTIONS:
            result = values.compute(values.FUNCTIONS[name], arguments, text(node), line)
        elif name in self.functions:
            self.give_up(node, f"calls are nested over {_DEEPEST_CALL} deep")
        else:
            result = self._known.get(name, undefined([name], line)) if not arguments else None
        return stuck(text(node), line) if result is None else result
