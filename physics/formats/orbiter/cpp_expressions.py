"""Evaluates the expressions of a C++ syntax tree. One that it cannot gives an Unevaluated as its value."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from kinelab.physics.formats.orbiter import cpp_values as values
from kinelab.physics.formats.orbiter.cpp_effects import Foresight
from kinelab.physics.formats.orbiter.cpp_program import (
    Function,
    Program,
    Scope,
    Store,
    line_of,
    qualified,
    text,
    variable_of,
)
from kinelab.physics.formats.orbiter.cpp_values import Alias, Items, Row, Vec, stuck
from kinelab.physics.formats.orbiter.paths import Decisions
from kinelab.physics.formats.orbiter.vessel import Inputs, Place, Unevaluated, undefined

MOST_STEPS = 1_000_000  # on one path
PLACES = ("identifier", "qualified_identifier", "field_expression", "subscript_expression")
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}


@dataclass
class Shared:
    """What all the paths through one program have in common."""

    inputs: Inputs
    known: dict[str, Any]  # the SDK's constants, and the user's definitions
    place: Callable[[int], Place]
    program: Program = field(default_factory=Program)
    forks: set[int] = field(default_factory=set)  # conditions whose ways are followed apart, by their nodes
    wanted: set[int] = field(default_factory=set)  # those that turn out to need it
    notes: list[str] = field(default_factory=list)
    steps: int = 0

    def __post_init__(self) -> None:
        self.foresight = Foresight(self.program)


class Evaluator(ABC):
    def __init__(self, shared: Shared, store: Store, decisions: Decisions) -> None:
        self.shared, self.program, self.store, self.decisions = shared, shared.program, store, decisions
        self.frames: list[dict[str, Any]] = []  # the local variables, the innermost last
        self.here: Scope = ()
        self.function: Function | None = None
        self.setting_up = True
        self._last_step = shared.steps + MOST_STEPS
        self._row: Row | None = None  # that the place last looked up is part of

    @abstractmethod
    def _call(self, node: Any) -> Any: ...

    @abstractmethod
    def distrust(self, nodes: list[Any], failure: Unevaluated) -> None:
        """Makes unknown all that some code could change."""

    @abstractmethod
    def matters(self, node: Any) -> bool:
        """Whether each way of this statement's or expression's condition has to be followed."""

    def value(self, node: Any) -> Any:
        self.spend(node)
        kind, child, line = node.type, node.child_by_field_name, line_of(node)
        if node.has_error and (node.is_missing or kind == "ERROR" or any(map(_broken, node.children))):
            place = next(filter(_broken, node.children), node)
            return Unevaluated(
                "this is not valid C++", line_of(place), remedy="look for a missing comma or bracket"
            )
        if kind == "number_literal":
            return values.number(text(node), line)
        if kind in PLACES or (kind == "pointer_expression" and text(node)[0] == "*"):
            return self._read(node)
        if kind in ("true", "false", "null"):
            return kind == "true"
        if kind == "string_literal":
            return text(node).partition('"')[2][:-1].replace("\\\\", "/")
        parts = node.named_children
        if kind == "concatenated_string":
            return "".join(str(self.value(part)) for part in parts)
        if kind in ("parenthesized_expression", "condition_clause", "comma_expression") and parts:
            return [self.value(part) for part in parts][-1]
        if kind in ("initializer_list", "argument_list"):
            items = Items(map(self.value, parts))
            items.lines = tuple(range(line, min(node.end_point[0] + 2, line + 12)))
            return items
        if kind == "initializer_pair":
            return text(child("designator")).lstrip(". "), self.value(child("value"))
        if kind == "pointer_expression":
            return self._address(child("argument"))
        if kind in ("unary_expression", "binary_expression"):
            return self._operate(node, text(child("operator")))
        if kind == "conditional_expression" and child("consequence"):
            holds = self.condition(child("condition"), node)
            if isinstance(holds, Unevaluated):
                self.distrust(parts[1:], holds)
                return holds
            return self.value(child("consequence" if holds else "alternative"))
        if kind in ("cast_expression", "compound_literal_expression"):
            return self.cast(text(child("type")), self.value(child("value")), line)
        if kind in ("assignment_expression", "update_expression"):
            return self._assign(node)
        if kind == "call_expression":
            return self._call(node)
        if kind == "new_expression":
            if not child("declarator"):
                return True  # all that matters of an object is that it is there
            given = self.value(child("arguments")) if child("arguments") else None
            size = self.value(child("declarator").named_children[0])
            return values.array(given, values.kind_of(text(child("type"))), [size], line)
        if kind == "sizeof_expression":
            named = values.kind_of(text(node)) if "[" not in text(node) else ""
            sized = None if named or not child("value") else self.value(child("value"))
            return values.SIZES.get(named) or (
                sized if isinstance(sized, Unevaluated) else values.size_of(sized)
            )
        failure = stuck(text(node), line)
        self.distrust([node], failure)  # such as a lambda
        return failure

    def spend(self, node: Any) -> None:
        self.shared.steps += 1
        if self.shared.steps > self._last_step:
            cause = f"it is still running after {MOST_STEPS:,} steps"
            raise Unevaluated(cause, line_of(node), remedy="paste the table alone")

    def condition(self, node: Any, owner: Any) -> bool | Unevaluated:
        """Which way `owner` goes. Where that is unknown and does not matter yet, what it would spoil with."""
        holds = self.truth(node, lambda: owner.id in self.shared.forks or self.matters(owner))
        return self.doubt(owner, holds) if isinstance(holds, Unevaluated) else holds

    def doubt(self, owner: Any, unknown: Unevaluated | None = None) -> Unevaluated:
        cause = f"its value depends on the condition at line {self.shared.place(line_of(owner)).line}"
        forks = (unknown and unknown.forks) or frozenset([owner.id])
        return Unevaluated(
            cause, line_of(owner), remedy="write the value there, or define what it tests", forks=forks
        )

    def truth(self, node: Any, forked: Callable[[], bool] = bool) -> bool | Unevaluated:
        child = node.child_by_field_name
        symbol = text(child("operator")) if child("operator") and not node.has_error else ""
        if node.type in ("parenthesized_expression", "condition_clause") and len(node.named_children) == 1:
            return self.truth(node.named_children[0], forked)
        if symbol in ("!", "not"):
            holds = self.truth(child("argument"), forked)
            return holds if isinstance(holds, Unevaluated) else not holds
        if symbol in ("&&", "||", "and", "or"):
            ending, left = symbol in ("||", "or"), self.truth(child("left"), forked)
            if not isinstance(left, Unevaluated):
                return left if left == ending else self.truth(child("right"), forked)
            right = self.truth(child("right"))
            self.distrust([child("right")], left)
            return ending if right == ending else left
        value = self.value(node)
        if isinstance(value, Vec) and isinstance(value["x"], Unevaluated):
            value = value["x"]
        if not isinstance(value, Unevaluated):
            return bool(value != 0)
        return self.decide(text(node), node, value) if forked() else value

    def decide(self, words: str, node: Any, unknown: Unevaluated) -> bool:
        if self.setting_up:
            self.shared.wanted |= unknown.forks
        return self.decisions.decide(words, self.shared.place(line_of(node)))

    def _operate(self, node: Any, symbol: str) -> Any:
        child, line = node.child_by_field_name, line_of(node)
        if symbol in ("!", "not", "&&", "||", "and", "or"):
            return self.truth(node)
        if node.type == "unary_expression":
            given = self.value(child("argument"))
            return values.compute(_UNARY[symbol], [given], text(node), line) if symbol in _UNARY else given
        left, right = child("left"), child("right")
        return values.binary(symbol, self.value(left), self.value(right), text(node), line)

    def _read(self, node: Any) -> Any:
        holder, key = self.locate(node)
        if isinstance(holder, Unevaluated):
            return holder
        found = holder[key]
        return (
            self.missing(key[1] if isinstance(key, tuple) else key, line_of(node)) if found is None else found
        )

    def missing(self, name: str, line: int) -> Any:
        known = self.shared.known
        return values.copied(known[name]) if name in known else undefined([name], line)

    def _address(self, node: Any) -> Any:
        holder, key = self.locate(node) if node.type in PLACES else (stuck(text(node), line_of(node)), None)
        if isinstance(holder, Items) and holder.kind in ("row", "vec"):
            return values.onward(holder, key, text(node), line_of(node))
        if isinstance(holder, Unevaluated):
            return holder
        return holder[key] if isinstance(holder[key], Items | Vec | Row) else Alias(holder, key)

    def locate(self, node: Any) -> tuple[Any, Any]:
        """What holds a variable, a field or an entry, and its key there; or an error and None."""
        holder, key = self._slot(node)
        for _ in range(20):
            if isinstance(holder, Unevaluated) or not isinstance(alias := holder[key], Alias):
                break
            holder, key = alias.holder, alias.key
        return holder, key

    def _slot(self, node: Any) -> tuple[Any, Any]:
        kind, child, line = node.type, node.child_by_field_name, line_of(node)
        if kind == "parenthesized_expression" and len(node.named_children) == 1:
            return self._slot(node.named_children[0])
        if kind in ("subscript_expression", "pointer_expression"):
            holder = self.value(child("argument"))
            if kind == "pointer_expression" and not isinstance(holder, Items):
                return self.locate(child("argument"))
            indices = child("indices").named_children if child("indices") else None
            index = self.value(indices[0]) if indices else 0
            if isinstance(index, float) and index.is_integer():  # as the user's definitions are
                index = int(index)
            if isinstance(holder, Items) and isinstance(index, int) and 0 <= index < values.MOST_ITEMS:
                if index >= len(holder) and holder.kind != "row" and not holder.blank:
                    cause = f"{text(node)[:60]} is past the end of an array of {len(holder)}"
                    return Unevaluated(cause, line, remedy="correct the count"), None
                values.entry(holder, index, line)
                return holder, index
            failure = next((v for v in (holder, index) if isinstance(v, Unevaluated)), None)
            return failure or stuck(text(node), line), None
        if kind == "field_expression" and text(child("argument")) != "this":
            return self._field(node)
        if kind not in PLACES:
            return stuck(text(node), line), None
        said, name = qualified(node)
        for frame in reversed(self.frames) if kind == "identifier" else ():
            if name in frame:
                return frame, name
        scopes = self.program.nearest(self.program.scopes.get(name, []), said, self.here)
        if len(scopes) > 1 and name not in self.shared.known:
            return undefined([name], line), None
        return self.store, (scopes[0] if len(scopes) == 1 else (), name)

    def _field(self, node: Any) -> tuple[Any, Any]:
        owner, name, line = node.child_by_field_name("argument"), qualified(node)[1], line_of(node)
        holder = self.value(owner)
        if isinstance(holder, Items) and holder.kind in ("row", "vec") and holder:
            holder = values.entry(holder, 0, line)
        self._row = holder if isinstance(holder, Row) else self._row
        if isinstance(holder, Vec | Row) and name in holder:
            return holder, name
        path = "".join(text(node).split()).replace("->", ".").removeprefix("this.")
        if holder is True or (isinstance(holder, Unevaluated) and holder.names == (path.rpartition(".")[0],)):
            self.program.fields.setdefault(variable_of(node), set()).add(
                path
            )  # a field of something unknown is a variable of its own
            return self.store, ((), path)
        return holder if isinstance(holder, Unevaluated) else stuck(text(node), line), None

    def _assign(self, node: Any) -> Any:
        child, line = node.child_by_field_name, line_of(node)
        target, symbol = child("left") or child("argument"), text(child("operator"))
        value = self.value(child("right")) if child("right") else 1
        self._row = None
        holder, key = self._slot(target) if isinstance(value, Alias) else self.locate(target)
        if isinstance(holder, Unevaluated):  # some part has changed, and there is no telling which
            self.spoil(variable_of(target), holder)
            return holder
        row, old = self._row, holder[key]
        if symbol != "=":
            now = self._read(target) if old is None else old
            value = values.binary(
                symbol[0] if node.type == "update_expression" else symbol[:-1], now, value, text(node), line
            )
        value = self.put(holder, key, value, line)
        if row is not None and row is not old:
            row.lines = (line, *row.lines) if key == "pos" else (*row.lines, line)[:40]
        return old if node.type == "update_expression" and text(node).endswith(symbol) else value

    def put(self, holder: Any, key: Any, value: Any, line: int) -> Any:
        """Structures change in place, for what points to them."""
        old = holder[key]
        kind = {Row: "row", Vec: "vec", float: "double", int: "int"}.get(type(old), "")
        if isinstance(holder, Vec | Row):
            kind = "vec" if key == "pos" else "double"
        elif holder is self.store:
            kind = kind or self.program.kinds.get(key, "")
        if isinstance(old, Items) and isinstance(value, Items) and not value.kind:  # a container, from a list
            value = values.array(values.unwrapped(value, old.kind), old.kind, [None], line)
        elif not isinstance(value, Alias) and not (isinstance(value, Items) and value.kind):
            value = values.converted(value, kind or getattr(holder, "kind", ""), line)
        if isinstance(old, Vec | Row) and isinstance(value, Unevaluated) and not value.names:
            return values.spoiled(old, value)
        if isinstance(old, Vec | Row) and type(value) is type(old):
            old.update(value)
            vars(old).update(vars(value))
            return old
        if isinstance(value, Items) and not isinstance(key, int):
            value.name = value.name or (key if isinstance(key, str) else key[1])
        holder[key] = value
        return value

    def spoil(self, name: str, failure: Unevaluated, points_only: bool = False) -> None:
        """Every variable of this name, as a function that is called may see one that is hidden here."""
        fields = () if points_only else self.program.fields.get(name, ())
        self.shared.steps += 1
        keys = [(scope, path) for path in (name, *fields) for scope in self.program.scopes.get(path, [()])]
        places: list[tuple[Any, Any]] = [(frame, name) for frame in self.frames if name in frame]
        places += [(self.store, key) for key in keys if key not in self.program.constants]
        for holder, key in places:
            if points_only and holder is self.store and key not in self.program.tables and key not in holder:
                continue
            old = holder[key]
            if is_points(old) if points_only else old is not None or name not in self.shared.known:
                holder[key] = values.spoiled(old, failure)

    @staticmethod
    def cast(type_text: str, value: Any, line: int) -> Any:
        return value if "*" in type_text else values.converted(value, values.kind_of(type_text), line)


def is_points(value: Any) -> bool:
    return isinstance(value, Row) or (isinstance(value, Items) and value.kind == "row")


def _broken(node: Any) -> bool:
    return bool(node.is_missing or node.type == "ERROR")
