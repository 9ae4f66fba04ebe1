"""Runs as much of a C++ syntax tree as it can. What it cannot do harms only what depends on it."""

import re
from abc import abstractmethod
from typing import Any

from kinelab.physics.formats.orbiter import cpp_values as values
from kinelab.physics.formats.orbiter.cpp_effects import LOOPS
from kinelab.physics.formats.orbiter.cpp_expressions import PLACES, Evaluator
from kinelab.physics.formats.orbiter.cpp_program import (
    Function,
    heading_of,
    is_constant,
    line_of,
    qualified,
    text,
    variable_of,
)
from kinelab.physics.formats.orbiter.cpp_values import Alias, Items, Row, Vec
from kinelab.physics.formats.orbiter.vessel import Unevaluated

_MOST_TURNS = 2000
_BLOCKS = {"translation_unit", "declaration_list", "linkage_specification", "field_declaration_list"}
_BLOCKS |= {"else_clause", "labeled_statement", "template_declaration"}
_SCOPES = ("namespace_definition", "class_specifier", "struct_specifier")
_WIDEST_FIRST = ("goto_statement", "return_statement", "break_statement", "continue_statement")


class Leave(Exception):
    """A return, break or continue. With a `doubt` it may not happen, so what it skips may still be run."""

    def __init__(self, how: str, value: Any = None, doubt: Unevaluated | None = None) -> None:
        self.how, self.value, self.doubt = how, value, doubt


class Machine(Evaluator):
    """Statements and declarations."""

    @abstractmethod
    def declared(self, name: str, value: Any, line: int) -> None:
        """Sees each local array of points, as it is declared."""

    def run(self, node: Any) -> None:
        self.spend(node)
        kind, child = node.type, node.child_by_field_name
        if kind in _BLOCKS:
            self._in_turn(node.named_children)
        elif kind == "compound_statement":
            self.in_frame({}, node.named_children)
        elif kind == "expression_statement" and node.named_children and not node.has_error:
            self.value(node.named_children[0])
        elif kind in ("declaration", "field_declaration"):
            self._declare(node)
        elif kind in _SCOPES and child("body"):
            self._enter(node)
        elif kind == "using_declaration" and "namespace" in text(node):
            scope, name = qualified(node.named_children[-1])
            self.program.used += {(*scope, name)} - {*self.program.used}
        elif kind == "enum_specifier" and child("body"):
            self._enumerate(node)
        elif kind == "function_definition" and not self.frames:
            self._register(node, self.program.functions)
        elif kind == "try_statement":
            self.run(child("body"))
        elif kind == "if_statement":
            self._branch(node)
        elif kind == "switch_statement":
            self._switch(node)
        elif kind in LOOPS:
            self._loop(node)
        elif kind == "goto_statement" and self.function:
            failure = Unevaluated("a goto is not followed", line_of(node), remedy="paste the table alone")
            self.distrust([self.function.body], failure)
            raise Leave("return_statement", failure)
        elif kind in _WIDEST_FIRST and self.frames:
            raise Leave(kind, self.value(node.named_children[0]) if node.named_children else None)
        elif kind in ("ERROR", "expression_statement"):
            self._damaged(node)

    def settle(self) -> None:
        """A constant may use one that is declared as extern, and defined further on or in another file."""
        for scope, node in [*self.program.unsettled]:
            self.here = scope
            self._declare(node)
        self.here = ()

    def in_frame(self, names: dict[str, Any], statements: list[Any]) -> None:
        self.frames.append(names)
        try:
            self._in_turn(statements)
        finally:
            self.frames.pop()

    def give_up(self, node: Any, cause: str) -> None:
        place = self.shared.place(line_of(node))
        where = f"Line {place.line}" if place.path == self.shared.inputs.path else f"{place},"
        if (note := f"{where} was not run to its end: {cause}.") not in self.shared.notes:
            self.shared.notes.append(note)
        self.distrust(
            [node], Unevaluated(cause, line_of(node), remedy="correct it, or paste the table alone")
        )

    def _in_turn(self, statements: list[Any]) -> None:
        for index, statement in enumerate(statements):
            try:
                self.run(statement)
            except Leave as leaving:
                rest = statements[index + 1 :]
                if leaving.doubt:
                    self.distrust(rest, leaving.doubt)
                    leaving.how = self._widest(rest, leaving.how)
                raise

    def _widest(self, nodes: list[Any], *others: str) -> str:
        """Of the jumps that could leave some code; "" if there is none."""
        jumps = {*others}.union(*(self.shared.foresight.of(node, self.function).jumps for node in nodes))
        return next((how for how in _WIDEST_FIRST if how in jumps), "").replace("goto", "return")

    def _skip(self, nodes: list[Any], doubt: Unevaluated) -> None:
        """For code that may or may not run."""
        self.distrust(nodes, doubt)
        if self.frames and (how := self._widest(nodes)):
            raise Leave(how, doubt, doubt)

    def _damaged(self, node: Any) -> None:
        """Whole statements inside it still run. Any table that the rest names is lost."""
        for part in node.named_children:
            if node.type == "ERROR" and re.search("statement|declaration|definition|specifier", part.type):
                self.run(part)
                continue
            failure = self.value(part)
            if not isinstance(failure, Unevaluated) or "not valid" not in failure.cause:
                failure = Unevaluated("this is not valid C++", line_of(part), remedy="correct it")
            for name in set(re.findall(r"[A-Za-z_]\w*", text(part))) if self.frames else ():
                self.spoil(name, failure, points_only=True)

    def _enter(self, node: Any) -> None:
        if self.frames:
            return
        named, outer = node.child_by_field_name("name"), self.here
        self.here += (*qualified(named)[0], qualified(named)[1]) if named else ()
        if node.type != "namespace_definition":
            self.here += () if named else (f"struct at {line_of(node)}",)
            clause = next((part for part in node.named_children if part.type == "base_class_clause"), None)
            listed = [part for part in clause.named_children if "access" not in part.type] if clause else []
            self.program.bases[self.here[-1]] = [qualified(base)[1] for base in listed]
        try:
            self.run(node.child_by_field_name("body"))
        finally:
            self.here = outer

    def _enumerate(self, node: Any) -> None:
        value: Any = -1
        for item in node.child_by_field_name("body").named_children:
            given, name = item.child_by_field_name("value"), text(item).partition("=")[0].strip()
            value = self.value(given) if given else values.binary("+", value, 1, "an enum", line_of(item))
            own = node.child_by_field_name("name")
            for scope in {self.here, (*self.here, text(own)) if own else self.here}:
                self._bind(scope, name, value, constant=True)

    def _register(self, node: Any, among: dict[str, list[Function]]) -> None:
        if (heading := heading_of(node)) and heading.child_by_field_name("parameters"):
            said, name = qualified(heading.child_by_field_name("declarator"))
            if said and (name == said[-1] or name.startswith("clbk")):
                self.program.bases.setdefault(said[-1], [])
            among.setdefault(name, []).append(Function(node, (*self.here, *said), name))

    def _bind(self, scope: tuple[str, ...], name: str, value: Any, constant: bool) -> None:
        if self.frames:
            self.frames[-1][name] = value
            return
        scopes = self.program.scopes.setdefault(name, [])
        scopes += {scope} - {*scopes}
        self.store[scope, name] = value
        self.program.constants |= {(scope, name)} if constant else set()

    def declarator(self, node: Any) -> tuple[Any, list[Any], Any]:
        """The name's node, the sizes of an array or pointer, and the initialiser."""
        sizes: list[Any] = []
        initial = node.child_by_field_name("value")
        while "identifier" not in node.type and node.named_children:
            if node.type in ("array_declarator", "pointer_declarator"):
                size = node.child_by_field_name("size")
                sizes.insert(0, size and self.value(size))
            elif node.type == "function_declarator":
                return None, [], None
            node = node.child_by_field_name("declarator") or node.named_children[0]
        return node, sizes, initial

    def _declare(self, node: Any) -> None:
        type_node = node.child_by_field_name("type")
        if not self.frames and heading_of(node):
            self._register(node, self.program.prototypes)
        if type_node is None:
            return
        if type_node.child_by_field_name("body"):
            self.run(type_node)
        kind = "" if type_node.child_by_field_name("body") else values.kind_of(text(type_node))
        for declarator in node.children_by_field_name("declarator"):
            named, sizes, initial = self.declarator(declarator)
            if named is None:
                continue
            (said, name), line = qualified(named), line_of(node)
            scope, container = (*self.here, *said), bool(re.search(r"(vector|array)\s*<", text(type_node)))
            initial = initial or node.child_by_field_name("default_value")
            if initial is None and not self.frames and self.store[scope, name] is not None:
                continue  # declared again, as extern
            if initial and name and "&" in text(declarator).partition(name)[0] and initial.type in PLACES:
                value = self.alias(initial)
            elif initial is None and not (container or sizes):
                value = self._unset(name, kind, line)
            else:
                broken = next((p for p in (*node.children, *declarator.children) if p.type == "ERROR"), None)
                given = initial and self.value(broken or initial)
                value = self._initialised(given, kind, sizes, container, line)
            if isinstance(value, Items):
                value.name = value.name or name
            self._bind(scope, name, value, is_constant(node) and initial is not None)
            if not self.frames and is_constant(node) and isinstance(value, Unevaluated) and value.names:
                self.program.unsettled.append((self.here, node))
            if not self.frames and not (sizes or container):
                self.program.kinds[scope, name] = kind
            if kind == "row" and (container or "[" in text(declarator).partition("=")[0]):
                if self.frames:
                    self.declared(name, value, line)
                else:
                    self.program.tables[scope, name] = line

    def _unset(self, name: str, kind: str, line: int) -> Any:
        if kind == "row":
            blank = values.array(None, kind, [1], line)
            blank.name = name
            return values.entry(blank, 0, line)
        if not self.frames:
            return None
        value = self.missing(name, line)
        return Vec(dict.fromkeys("xyz", value)) if kind == "vec" and not isinstance(value, Vec) else value

    @staticmethod
    def _initialised(given: Any, kind: str, sizes: list[Any], container: bool, line: int) -> Any:
        if isinstance(given, Items) and given.kind and container:
            return values.array(Items(given), given.kind, [None], line)
        if (isinstance(given, Items) and given.kind) or (sizes and isinstance(given, Alias | Vec | Row)):
            return given  # a pointer to something else
        if container:
            counted = isinstance(given, Items) and len(given) == 1 and type(given[0]) is int and kind == "row"
            given, sizes = (Items(), [given[0]]) if counted else (values.unwrapped(given, kind), [None])
        elif not (kind or sizes) and isinstance(given, Items) and len(given) == 1:
            return given[0]
        return values.array(given, kind, sizes, line)

    def alias(self, node: Any) -> Any:
        holder, key = self.locate(node)
        if isinstance(holder, Unevaluated):
            self.spoil(variable_of(node), holder, points_only=True)
            return holder
        return holder[key] if isinstance(holder[key], Vec | Row | Items) else Alias(holder, key)

    def _branch(self, node: Any) -> None:
        child = node.child_by_field_name
        holds = self.condition(child("condition"), node)
        branches = [child("consequence"), child("alternative")]
        if isinstance(holds, Unevaluated):
            self._skip([branch for branch in branches if branch], holds)
        elif chosen := branches[not holds]:
            self.run(chosen)

    def _switch(self, node: Any) -> None:
        tested = node.child_by_field_name("condition")
        cases = [
            part for part in node.child_by_field_name("body").named_children if part.type == "case_statement"
        ]
        labels, value = [case.child_by_field_name("value") for case in cases], self.value(tested)
        start = next((number for number, label in enumerate(labels) if not label), len(cases))
        for number, label in enumerate(labels):
            holds = label and values.binary("==", value, self.value(label), "a case", line_of(label))
            if isinstance(holds, Unevaluated):
                if not (node.id in self.shared.forks or self.matters(node)):
                    self._skip([node], self.doubt(node, holds))
                    return
                holds = self.decide(f"{text(tested)[1:-1]} == {text(label)}", label, holds)
            if holds:
                start = number
                break
        statements = [
            part
            for case, label in zip(cases[start:], labels[start:], strict=True)
            for part in case.named_children[bool(label) :]
        ]
        try:
            self.in_frame({}, statements)
        except Leave as leaving:
            if leaving.how != "break_statement":
                raise

    def _loop(self, node: Any) -> None:
        child = node.child_by_field_name
        self.frames.append({})
        try:
            if first := child("initializer"):
                (self.run if first.type == "declaration" else self.value)(first)
            if node.type == "for_range_loop":
                self._over_items(node)
                return
            for turn in range(_MOST_TURNS + 1):
                untested = not child("condition") or (node.type == "do_statement" and not turn)
                holds = untested or self.truth(child("condition"))
                if isinstance(holds, Unevaluated):
                    self._unknown_turns(node, holds)
                elif holds and turn == _MOST_TURNS:
                    self.give_up(
                        node, f"an endless loop, or a very long one, is still running after {turn:,} turns"
                    )
                    return
                if isinstance(holds, Unevaluated) or not holds or not self._turn(node):
                    return
                if child("update"):
                    self.value(child("update"))
        finally:
            self.frames.pop()

    def _unknown_turns(self, node: Any, unknown: Unevaluated) -> None:
        """No choice of ways would settle how often it runs. Defining the names that it lacks may."""
        doubt = self.doubt(node).but(forks=unknown.forks)
        if unknown.names:
            doubt = unknown.but(cause=f"{unknown.cause}, and {doubt.cause}")
        self.distrust([part for part in node.named_children if part.type != "declaration"], doubt)
        if self.function and self._widest([node]):
            tested = node.child_by_field_name("condition") or node
            holds = self.matters(node) and self.decide(
                f"the loop on {text(tested)[:60]} returns", node, doubt
            )
            if holds or not self.matters(node):
                raise Leave("return_statement", doubt, None if holds else doubt)

    def _over_items(self, node: Any) -> None:
        child = node.child_by_field_name
        items, named = self.value(child("right")), self.declarator(child("declarator"))[0]
        if not isinstance(items, Items) or named is None:
            failure = (
                items if isinstance(items, Unevaluated) else values.stuck(text(child("right")), line_of(node))
            )
            self._skip([node], failure)
            return
        for index in range(len(items)):
            item = values.entry(items, index, line_of(node))
            shared = item if isinstance(item, Vec | Row) else Alias(items, index)
            self.frames[-1][text(named)] = shared if "&" in text(child("declarator")) else values.copied(item)
            if not self._turn(node):
                return

    def _turn(self, loop: Any) -> bool:
        try:
            self.run(loop.child_by_field_name("body"))
        except Leave as leaving:
            if leaving.doubt and leaving.how != "continue_statement":
                self.distrust([loop], leaving.doubt)
                leaving.how = self._widest([loop], leaving.how)
            if leaving.how == "return_statement":
                raise
            return leaving.how == "continue_statement"
        return True
