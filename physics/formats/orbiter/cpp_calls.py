"""One path through a C++ vessel: calls of its own functions, of the SDK's, and of those elsewhere."""

from collections.abc import Set
from typing import Any

from kinelab.physics.formats.orbiter import cpp_values as values
from kinelab.physics.formats.orbiter.cpp_effects import (
    LOOKING_METHODS,
    changes_members,
    may_fill,
    orbiter_kind,
)
from kinelab.physics.formats.orbiter.cpp_expressions import PLACES, Shared, is_points
from kinelab.physics.formats.orbiter.cpp_machine import Leave, Machine
from kinelab.physics.formats.orbiter.cpp_program import (
    Function,
    Store,
    is_indirect,
    line_of,
    qualified,
    text,
    variable_of,
)
from kinelab.physics.formats.orbiter.cpp_tables import for_orbiter, table_of, three_of
from kinelab.physics.formats.orbiter.cpp_values import Alias, Items, Vec, stuck
from kinelab.physics.formats.orbiter.following import ALL_KINDS
from kinelab.physics.formats.orbiter.paths import Decisions
from kinelab.physics.formats.orbiter.state import State
from kinelab.physics.formats.orbiter.vessel import Unevaluated, undefined

_DEEPEST_CALL = 12


class Run(Machine):
    """`watched` are the kinds of Orbiter's calls for which an unknown condition is followed both ways."""

    def __init__(
        self, shared: Shared, store: Store, decisions: Decisions, state: State, watched: Set[str] = ALL_KINDS
    ) -> None:
        super().__init__(shared, store, decisions)
        self.state, self._watched = state, watched
        self._running: list[Function] = []
        self._called_at = 0  # the line of the call of the present function
        self.called: set[Function] = set()
        self.arrays: list[tuple[str, Any, int]] = []  # of points, that its functions declare
        self.used: set[int] = set()  # the lines of rows that reached Orbiter

    def declared(self, name: str, value: Any, line: int) -> None:
        self.arrays = [*(array for array in self.arrays if array[::2] != (name, line)), (name, value, line)]

    def matters(self, node: Any) -> bool:
        foresight, function = self.shared.foresight, self.function
        effects = foresight.of(node, function)
        if effects.kinds & self._watched:
            return True
        if not (effects.jumps and function):
            return False
        later = (part for part in function.body.named_children if part.end_byte > node.end_byte)
        return any(foresight.of(part, function).kinds & self._watched for part in later)

    def distrust(self, nodes: list[Any], failure: Unevaluated) -> None:
        for node in nodes:
            effects = self.shared.foresight.of(node, self.function)
            for name in effects.changed | effects.handed:
                self.spoil(name, failure, points_only=name not in effects.changed)
            for owner in effects.unseen:
                self._spoil_members(owner, failure)
            for kind in sorted(effects.kinds & self._watched):
                self.state.doubt(kind, failure, self.shared.place(line_of(node)))

    def call(self, function: Function, arguments: list[Any], line: int = 0) -> Any:
        """`line` is the call's. With none the caller is unknown, and the parameters are undefined names."""
        self.called.add(function)
        outer = (self.frames, self.here, self.function, self._called_at)
        self.frames, self.here, self.function, self._called_at = [], function.scope, function, line
        self._running.append(function)
        try:
            self.frames.append(self._parameters(function, arguments, line))
            self._initialise_members(function)
            self.in_frame({}, function.body.named_children if function.body else [])
        except Leave as leaving:
            result = leaving.doubt or leaving.value
            kind = values.kind_of(text(function.node.child_by_field_name("type") or function.node)[:200])
            shared = isinstance(result, Items) and result.kind
            return (
                result if shared or result is None else values.converted(result, kind, line_of(function.node))
            )
        finally:
            self.frames, self.here, self.function, self._called_at = outer
            self._running.pop()
        return None

    def _parameters(self, function: Function, arguments: list[Any], called_at: int) -> dict[str, Any]:
        listed, parameters = function.parameters, {}
        promised = [
            p.parameters for p in self.program.prototypes.get(function.name, ()) if p.owner == function.owner
        ]
        promised = [listed, *(others for others in promised if len(others) == len(listed))]
        for index, parameter in enumerate(listed):
            declarator = parameter.child_by_field_name("declarator")
            named, sizes, _ = self.declarator(declarator) if declarator else (None, [], None)
            if named is None:
                continue
            name, line = text(named), line_of(parameter)
            usual = next(
                filter(None, (p[index].child_by_field_name("default_value") for p in promised)), None
            )
            given = arguments[index] if index < len(arguments) else usual and self.value(usual)
            if given is None:
                given = self.missing(name, line)
                if called_at and isinstance(given, Unevaluated):
                    given = values.not_given(function.name, name, called_at)
            braced = isinstance(given, Items) and not given.kind and not sizes
            kind = values.kind_of(text(parameter.child_by_field_name("type")))
            whole = isinstance(given, Items) and not braced
            direct = braced or not (is_indirect(declarator) or whole)
            parameters[name] = values.converted(given, kind, line) if direct else given
        return parameters

    def _initialise_members(self, function: Function) -> None:
        for part in function.node.named_children:
            for member in part.named_children if part.type == "field_initializer_list" else ():
                name = text(member.named_children[0])
                if name not in self.program.bases and len(member.named_children) == 2:
                    given = self.value(member.named_children[1])
                    given = given[0] if isinstance(given, Items) and len(given) == 1 else given
                    scopes = self.program.nearest(self.program.scopes.get(name, []), (), self.here)
                    self.put(self.store, (scopes[0] if scopes else (), name), given, line_of(member))

    def _call(self, node: Any) -> Any:
        called, line = node.child_by_field_name("function"), line_of(node)
        listed = node.child_by_field_name("arguments")
        name, nodes = qualified(called)[1], listed.named_children
        found = self.program.candidates(self.program.functions, called, len(nodes), self.here)
        own = [function for function in found if len(function.parameters) == len(nodes)]
        if found and "_cast" not in name and (not orbiter_kind(name) or (own and self.function not in own)):
            return self._call_own(node, found)
        given = self.value(listed)
        given = given if isinstance(given, Items) else Items([given])
        if orbiter_kind(name):
            return self._tell_orbiter(name.lower(), given, node)
        if name == values.NOT_GIVEN and len(given) == 2:
            return self.shared.known.get(given[1], values.not_given(given[0], given[1], line))
        if name == "_V":
            return values.converted(given, "vec", line) if len(given) == 3 else stuck(text(node), line)
        if "_cast" in name or name in ("TOUCHDOWNVTX", "VECTOR3"):
            return self.cast(text(called), given[0] if len(given) == 1 else given, line)
        if name in values.OPERATOR_NAMES.values():
            return values.by_operator(name, given, text(node), line)
        if name in values.FUNCTIONS:
            return values.compute(values.FUNCTIONS[name], given, text(node), line)
        if name in values.VECTOR_FUNCTIONS and given:
            return values.of_vectors(name, given, text(node), line)
        result = self._method(node, name, given) if called.type == "field_expression" else None
        result = self._library(node, name, given) if result is None else result
        return self._call_unseen(node, name, given) if result is None else result

    def _call_own(self, node: Any, found: list[Function]) -> Any:
        function, nodes = found[0], node.child_by_field_name("arguments").named_children
        failure = stuck(text(node), line_of(node))
        unsure = (
            len({text(other.body or other.node) for other in found}) > 1
        )  # overloaded by type, or virtual
        # A method that seems to call itself on another object is some other class's, of the same name.
        unsure |= (
            function in self._running and node.child_by_field_name("function").type == "field_expression"
        )
        if unsure:
            self.distrust([node], failure)
        elif len(self._running) >= _DEEPEST_CALL:
            self.give_up(node, f"calls are nested over {_DEEPEST_CALL} deep")
        else:
            given = [
                self.alias(part) if part.type in PLACES and function.may_write(index) else self.value(part)
                for index, part in enumerate(nodes)
            ]
            result = self.call(function, given, line_of(node))
            return failure if result is None else result
        return failure

    def _tell_orbiter(self, name: str, given: Items, node: Any) -> Any:
        place, line = self.shared.place, line_of(node)
        if name != "settouchdownpoints":
            return self.state.call(name, [for_orbiter(value, line) for value in given], place(line))
        if len(given) == 3:
            self.state.give_three(three_of(given, place), self.setting_up and self.function is not None)
        elif given:
            first = node.child_by_field_name("arguments").named_children[0]
            named = getattr(given[0], "name", "") or variable_of(first) or "SetTouchdownPoints"
            self.state.give(table_of(named, line, given[0], given[-1] if given[1:] else None, place))
            rows = given[0] if isinstance(given[0], Items) else ()
            self.used |= {number for row in rows for number in getattr(row, "lines", ())}
        if given and self._called_at and any(isinstance(value, Vec) for value in self.frames[0].values()):
            self.state.tables[-1].place = place(self._called_at)  # a helper that is handed the points
        return 0

    def _method(self, node: Any, name: str, given: Items) -> Any:
        items, line = self.value(node.child_by_field_name("function").named_children[0]), line_of(node)
        if name == "c_str" or (name in ("data", "size") and isinstance(items, Unevaluated)):
            return items
        if not isinstance(items, Items):
            return None
        if name in ("push_back", "emplace_back"):
            items.append(values.converted(given[0] if len(given) == 1 else given, items.kind, line))
        elif name == "clear":
            items.clear()
        elif name in ("at", "front", "back") and items:
            index = given[0] if given else 0 if name == "front" else len(items) - 1
            if isinstance(index, int) and 0 <= index < len(items):
                return values.entry(items, index, line)
        elif name not in LOOKING_METHODS:
            values.spoiled(items, stuck(text(node), line))
        return {"size": len(items), "data": items, "begin": items}.get(name, stuck(text(node), line))

    def _library(self, node: Any, name: str, given: Items) -> Any:
        body, line = self.state.body, line_of(node)
        if name in ("oapiLoadMeshGlobal", "oapiLoadMesh", "string") and given:
            return given[0]
        if name in ("GetEmptyMass", "GetMass", "GetSize") and not given:
            figure = body.size if name == "GetSize" else body.mass
            if figure and (name != "GetMass" or not body.tanks):
                return figure.value
            return self.missing("empty_mass" if name == "GetEmptyMass" else name, line)
        if name in ("_countof", "ARRAYSIZE", "size") and len(given) == 1 and isinstance(given[0], Items):
            return len(given[0])
        if name.startswith("oapiReadItem") and len(given) == 3 and isinstance(given[1], str):
            return self._read_item(node, given[1], name.endswith("bool"))
        if name in ("memcpy", "memmove") and len(given) == 3:
            return self._copy(given[0], given[1], given[2], line)
        return None

    def _copy(self, target: Any, source: Any, size: Any, line: int) -> int | None:
        if not (isinstance(target, Items) and isinstance(source, Items) and isinstance(size, int)):
            return None
        count, rest = divmod(size, values.SIZES.get(target.kind, size + 1))
        if rest or target.kind != source.kind or not 0 <= count <= len(source):
            return None
        for index in range(count):
            values.entry(target, index, line)
            self.put(target, index, values.copied(values.entry(source, index, line)), line)
        return 0

    def _read_item(self, node: Any, key: str, flag: bool) -> Any:
        """An item of the vessel's .cfg file, which is likelier to be absent than not."""
        target, line = node.child_by_field_name("arguments").named_children[2], line_of(node)
        holder, slot = self.locate(target)
        value = self.shared.inputs.setting(key)
        if value is None and node.id not in self.shared.forks:
            self.spoil(variable_of(target), self.doubt(node))
            return self.doubt(node)
        if value is None:
            if not self.decisions.decide(f"the .cfg item {key}", self.shared.place(line), expected=False):
                return False
            was_on = not isinstance(holder, Unevaluated) and holder[slot] is True
            value = not was_on if flag else undefined([key], line)
        if not isinstance(holder, Unevaluated):
            value = Vec(zip("xyz", value, strict=True)) if isinstance(value, tuple) else value
            if isinstance(value, str):
                holder[slot] = value
            else:
                self.put(holder, slot, value, line)
        return True

    def _call_unseen(self, node: Any, name: str, given: Items) -> Any:
        """A function that is defined elsewhere may change what it is handed, and a method its members."""
        called, line = node.child_by_field_name("function"), line_of(node)
        nodes = node.child_by_field_name("arguments").named_children
        prototypes = self.program.candidates(self.program.prototypes, called, len(nodes), self.here)
        cause = f"it may be filled or changed elsewhere, by {name}(), which is not defined in what was read"
        failure = Unevaluated(cause, line, remedy="put the file that defines it beside this one")
        for index, (argument, value) in enumerate(zip(nodes, given, strict=False)):
            anything, points = may_fill(name, index, argument, prototypes)
            variable = variable_of(argument)
            if points and is_points(value):
                self.spoil(variable, failure, points_only=True)
            elif anything and (argument.type in PLACES or isinstance(value, Alias | Vec | Items)):
                self._forget(argument, variable, failure)
        if called.type != "field_expression" or text(called.named_children[0]) == "this":
            for prototype in filter(changes_members, prototypes if self.function else ()):
                self._spoil_members(prototype.owner, failure)
            if any(name in frame for frame in self.frames):  # a lambda, which could have caught anything
                for frame in self.frames:
                    for other in frame:
                        self.spoil(other, failure, points_only=True)
        return stuck(text(node), line) if given else self.missing(name, line)

    def _forget(self, argument: Any, variable: str, failure: Unevaluated) -> None:
        """A plain variable becomes a name that the user can define."""
        holder, key = self.locate(argument) if argument.type == "identifier" else (failure, None)
        if isinstance(holder, Unevaluated) or isinstance(holder[key], Items):
            plain = text(argument).lstrip("& ") == variable and variable in self.shared.known
            self.spoil(variable, self.shared.known[variable] if plain else failure)
        elif (
            key not in self.program.constants and holder[key] is not None and not isinstance(holder[key], str)
        ):
            holder[key] = self.missing(variable, failure.line)

    def _spoil_members(self, owner: str, failure: Unevaluated) -> None:
        for name, scopes in self.program.scopes.items():
            for key in ((scope, name) for scope in scopes if scope[-1:] == (owner,)):
                if key not in self.program.constants:
                    old = self.store[key]
                    self.store[key] = values.spoiled(old, failure) if isinstance(old, Items) else None
