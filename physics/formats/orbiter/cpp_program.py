"""What a C++ program declares: its functions, and the variables that outlive them."""

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

Scope = tuple[str, ...]  # namespaces and classes, from the outside in
Key = tuple[Scope, str]


def text(node: Any) -> str:
    return str(node.text.decode(errors="replace"))


def line_of(node: Any) -> int:
    return int(node.start_point[0]) + 1


def qualified(node: Any) -> Key:
    """`ns::Vessel::mass` is (("ns", "Vessel"), "mass"), and `this->mass` is ((), "mass")."""
    if node.type == "field_expression":
        return (), text(node.child_by_field_name("field")).rpartition("::")[2]
    *scope, name = (part.strip() for part in re.sub(r"<.*>", "", text(node)).split("::"))
    return tuple(filter(None, scope)), name


def heading_of(declaration: Any) -> Any:
    """The part with a function's name and parameters, if it declares a function."""
    node = declaration.child_by_field_name("declarator")
    while node and node.type != "function_declarator":
        if node.type == "init_declarator":
            return None
        node = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
    return node


def variable_of(node: Any) -> str:
    """`td[i].pos.y`, `&td[1]` and `this->td` all belong to `td`."""
    while node and "identifier" not in node.type:
        inner = next(iter(node.named_children), None)
        if node.type in ("cast_expression", "field_expression") and inner:
            inner = node.child_by_field_name("value") or (
                node.named_children[1] if inner.type == "this" else inner
            )
        node = inner
    return qualified(node)[1] if node else ""


def is_indirect(declarator: Any) -> bool:
    return bool(declarator) and bool(re.search("pointer|reference|array", declarator.type))


def is_constant(declaration: Any) -> bool:
    return any(part.type == "type_qualifier" and "const" in text(part) for part in declaration.named_children)


@dataclass(eq=False)
class Function:
    """A definition, or with no `body` a prototype."""

    node: Any
    scope: Scope
    name: str

    @cached_property
    def body(self) -> Any:
        tried = next((part for part in self.node.named_children if part.type == "try_statement"), self.node)
        return tried.child_by_field_name("body")

    @cached_property
    def parameters(self) -> list[Any]:
        listed = heading_of(self.node).child_by_field_name("parameters").named_children
        return [parameter for parameter in listed if text(parameter) != "void"]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[A-Za-z_]\w*", text(self.body))) if self.body else frozenset()

    @property
    def owner(self) -> str:
        return self.scope[-1] if self.scope else ""

    @property
    def parameter_names(self) -> frozenset[str]:
        return frozenset(variable_of(part.child_by_field_name("declarator")) for part in self.parameters)

    @property
    def sets_up(self) -> bool:
        return self.name == self.owner or self.name.endswith("SetClassCaps")

    def may_write(self, index: int) -> bool:
        parameter = self.parameters[index] if index < len(self.parameters) else None
        return parameter is None or (
            is_indirect(parameter.child_by_field_name("declarator")) and not is_constant(parameter)
        )


@dataclass
class Program:
    functions: dict[str, list[Function]] = field(default_factory=dict)
    prototypes: dict[str, list[Function]] = field(default_factory=dict)
    bases: dict[str, list[str]] = field(default_factory=dict)  # of each class
    used: list[Scope] = field(default_factory=list)  # by `using namespace`
    scopes: dict[str, list[Scope]] = field(default_factory=dict)  # in which each variable's name is declared
    fields: dict[str, set[str]] = field(default_factory=dict)  # such as a.b, of each unknown structure a
    constants: set[Key] = field(default_factory=set)
    kinds: dict[Key, str] = field(default_factory=dict)  # of those that hold one value
    tables: dict[Key, int] = field(default_factory=dict)  # arrays of points, with their lines
    unsettled: list[tuple[Scope, Any]] = field(default_factory=list)  # constants that lack a name so far

    @property
    def defined(self) -> list[Function]:
        return [function for functions in self.functions.values() for function in functions]

    def family(self, owner: str) -> list[str]:
        """A class, then its bases."""
        names = [owner]
        for name in names:
            names += [base for base in self.bases.get(name, ()) if base not in names]
        return names

    def nearest(self, scopes: list[Scope], said: Scope, here: Scope) -> list[Scope]:
        """Those of `scopes` that a name could mean, written as `said` in the scope `here`."""
        fitting = [scope for scope in scopes if not said or scope[-len(said) :] == said]
        for owner in self.family((said or here)[-1]) if said or here else ():
            if owner in self.bases and (members := [s for s in (fitting or scopes) if s[-1:] == (owner,)]):
                return members[:1]
        for outer in (*(here[:depth] for depth in range(len(here), -1, -1)), *self.used):
            if (*outer, *said) in fitting:
                return [(*outer, *said)]
        return [scope for scope in fitting if said or scope[-1] not in self.bases or not here]

    def candidates(
        self, among: dict[str, list[Function]], called: Any, count: int, here: Scope
    ) -> list[Function]:
        """The functions that a call with `count` arguments could mean."""
        said, name = qualified(called)
        found = [function for function in among.get(name, ()) if len(function.parameters) >= count]
        if called.type != "field_expression" or text(called.child_by_field_name("argument")) == "this":
            scopes = self.nearest([function.scope for function in found], said, here)
            found = [function for function in found if function.scope in scopes]
        return [function for function in found if len(function.parameters) == count] or found


class Store(dict[Key, Any]):
    """The lasting variables of one path, each copied from those of the path before it when first needed."""

    def __init__(
        self, before: "Store | None" = None, recall: Callable[[Key, Any], Any] | None = None
    ) -> None:
        super().__init__()
        self._before, self._recall = before, recall
        self._memo: dict[int, Any] = {}

    def __missing__(self, key: Key) -> Any:
        if self._before is None:
            return None
        value = self._before[key]
        value = deepcopy(value, self._memo) if isinstance(value, list | dict) else value
        self[key] = self._recall(key, value) if self._recall else value
        return self[key]
