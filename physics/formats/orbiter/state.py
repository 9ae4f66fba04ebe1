"""What Orbiter makes of a vessel's calls, in whichever language they come (its Vessel.cpp)."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from kinelab.physics.formats.orbiter.vessel import (
    USUAL_SPRING,
    Assumption,
    Body,
    Figure,
    MeshUse,
    Place,
    Table,
    Triple,
    Unevaluated,
    together,
)
from kinelab.physics.formats.origins import Origin
from kinelab.physics.spec.points import Point

USUAL_MASS, USUAL_SIZE = 1000.0, 10.0
VISIBILITIES = {"NEVER": 0, "EXTERNAL": 1, "COCKPIT": 2, "ALWAYS": 3, "VC": 4, "EXTPASS": 16}
# By their names in lower case, with no underscores: that is one name for C++ and Lua.
CALLS = {
    "settouchdownpoints": "table",
    "setsurfacefrictioncoeff": "friction",
    "setemptymass": "mass",
    "setpmi": "inertia",
    "setsize": "size",
    **dict.fromkeys(("createpropellantresource", "setmaxfuelmass", "setpropellantmaxmass"), "tanks"),
    **dict.fromkeys(("delpropellantresource", "clearpropellantresources"), "tanks"),
    **dict.fromkeys(("addmesh", "insertmesh", "delmesh", "clearmeshes", "setmeshvisibilitymode"), "meshes"),
    **dict.fromkeys(("shiftmesh", "shiftmeshes", "shiftcg"), "meshes"),
}
FIRST_TANK = 1000  # handles are numbered from here, so that none is null


def plain_call(name: str) -> str:
    return name.lower().replace("_", "")


def with_old_springs(points: list[Point], mass: float) -> list[Point]:
    stiffness = USUAL_SPRING[0] if mass == USUAL_MASS else 20 * mass
    return [point._replace(stiffness=stiffness, damping=0.1 * stiffness) for point in points]


@dataclass
class State:
    body: Body = field(default_factory=Body)
    tables: list[Table] = field(default_factory=list)  # as they were given: the last one holds
    friction: Figure | None = None  # along and across

    def copy(self) -> "State":
        return State(
            self.body, [replace(table, notes=[*table.notes]) for table in self.tables], self.friction
        )

    def assume(self, assumed: tuple[Assumption, ...]) -> None:
        self.body = replace(self.body, assumed=assumed)

    def give(self, table: Table) -> None:
        if len(table.points) >= 3 and not any(any(point.position) for point in table.points):
            cause = f"every point of {table.name} is at 0, 0, 0, so it must be filled elsewhere"
            table.failure = _unknown(cause, table.place).but(remedy="open the file that fills it")
        self.tables.append(table)

    def give_three(self, table: Table, setting_up: bool) -> None:
        """The old call, which takes the mass and the friction as they are at that moment."""
        mass = self.body.mass
        if mass and not mass.known:
            table.failure = table.failure or mass.value
        else:
            kilograms = mass.value if mass else USUAL_MASS
            table.points = with_old_springs(table.points, kilograms)
            table.needs_mass = not (mass or setting_up)
            told = f"{kilograms:g} kg" if mass else "its default mass, as none is set yet"
            table.springs = Origin("default", detail=f"Orbiter's rule for three vectors, from {told}")
        table.friction = Origin("default", detail="Orbiter's default")
        self.give(table)
        if self.friction:
            self._apply_friction()

    def call(self, name: str, given: list[Any], place: Place) -> Any:
        """Any call but the table's. Each argument is a number, a Triple, a text, None or an Unevaluated."""
        first, second, third = (*given, None, None, None)[:3]
        kind = CALLS[name]
        if kind in ("mass", "size", "inertia"):
            value = _checked(first, tuple if kind == "inertia" else float, place)
            self._set(**{kind: Figure(value, place.origin())})
        elif kind == "friction":
            pair = [_checked(value, float, place) for value in (first, second)]
            failures = [value for value in pair if isinstance(value, Unevaluated)]
            self.friction = Figure(together(failures) if failures else tuple(pair), place.origin())
            if self.tables and self._apply_friction():
                self.tables[-1].notes = [
                    *self.tables[-1].notes,
                    f"A later call sets every point's friction to mu {second:g} and mu_lng {first:g}, "
                    "whatever the table says.",
                ]
        elif kind == "tanks":
            return self._tank(name, first, second, place)
        else:
            return self._mesh(name, first, second, third, place)
        return 0

    def doubt(self, kind: str, failure: Unevaluated, place: Place) -> None:
        """For a call of this kind in code that could not be followed."""
        if kind == "table":
            self.give(Table("SetTouchdownPoints", place, failure=failure))
        else:
            usual = {"tanks": "createpropellantresource", "meshes": "addmesh"}
            name = usual.get(kind) or next(name for name in CALLS if CALLS[name] == kind)
            self.call(name, [failure, failure][: 1 + (kind == "friction")], place)

    def _set(self, **changes: Any) -> None:
        self.body = replace(self.body, **changes)

    def _apply_friction(self) -> bool:
        assert self.friction
        table = self.tables[-1]
        if not self.friction.known:
            table.failure = table.failure or self.friction.value
            return False
        along, across = self.friction.value
        table.points = [point._replace(mu=across, mu_lng=along) for point in table.points]
        table.friction = self.friction.origin
        return True

    def _tank(self, name: str, first: Any, second: Any, place: Place) -> int:
        tanks = list(self.body.tanks)
        if name == "clearpropellantresources":
            tanks = []
        elif name == "createpropellantresource" or (name == "setmaxfuelmass" and not tanks):
            tanks.append(Figure(_checked(first, float, place), place.origin()))
        else:
            handle, capacity = (FIRST_TANK, first) if name == "setmaxfuelmass" else (first, second)
            if isinstance(handle, int | float) and 0 <= handle - FIRST_TANK < len(tanks):
                capacity = 0.0 if name == "delpropellantresource" else _checked(capacity, float, place)
                tanks[int(handle) - FIRST_TANK] = Figure(capacity, place.origin())
            elif handle:
                tanks.append(Figure(_unknown("which tank this changes is not known", place), place.origin()))
        self._set(tanks=tuple(tanks))
        return FIRST_TANK + len(tanks) - 1

    def _mesh(self, name: str, first: Any, second: Any, third: Any, place: Place) -> int:
        meshes = list(self.body.meshes)
        index = int(first) if isinstance(first, int | float) else -1
        if name in ("addmesh", "insertmesh"):
            inserted = name == "insertmesh" and isinstance(second, int | float) and 0 <= second < 1000
            index = int(second) if inserted else [*meshes, None].index(None)
            offset = _checked((second if name == "addmesh" else third) or (0.0, 0.0, 0.0), tuple, place)
            meshes += [None] * (index + 1 - len(meshes))
            meshes[index] = MeshUse(_checked(first, str, place), place, offset)
        for number, mesh in enumerate(meshes):
            if mesh is None:
                continue
            if name == "clearmeshes" or (name == "delmesh" and number == index):
                meshes[number] = None
            elif name == "setmeshvisibilitymode" and number == index and isinstance(second, int | float):
                meshes[number] = mesh._replace(outside=bool(int(second) & VISIBILITIES["EXTERNAL"]))
            elif name in ("shiftmeshes", "shiftcg") or (name == "shiftmesh" and number == index):
                shift = _checked(second if name == "shiftmesh" else first, tuple, place)
                meshes[number] = mesh._replace(
                    offset=_moved(mesh.offset, shift, -1 if name == "shiftcg" else 1)
                )
        self._set(meshes=tuple(meshes))
        return index


def tables_given(states: list[State], when: Literal["at the start", "later"]) -> list[Table]:
    """Those of some paths, each with its path's body. One that was replaced at once is only a later one."""
    last = [
        replace(state.tables[-1], bodies=[state.body], kin=[], given=when) for state in states if state.tables
    ]
    earlier = [(table, state.body) for state in states for table in state.tables[:-1]]
    return [*last, *(replace(table, bodies=[body], kin=[], given="later") for table, body in earlier)]


def three_points(table: Table, places: list[Triple], *lines: Place) -> None:
    for position in places:
        table.add(Point(position, *USUAL_SPRING), *lines)


def _moved(offset: Any, shift: Any, sign: int) -> Any:
    failure = next((value for value in (offset, shift) if isinstance(value, Unevaluated)), None)
    return failure or tuple(start + sign * step for start, step in zip(offset, shift, strict=True))


def _unknown(cause: str, place: Place) -> Unevaluated:
    return Unevaluated(cause, place.line, file=str(place.path or ""))


def _checked(value: Any, kind: type, place: Place) -> Any:
    if kind is float and isinstance(value, int) and not isinstance(value, bool):
        return float(value)
    wanted = {float: "a number", tuple: "a vector", str: "a name"}[kind]
    return value if isinstance(value, kind | Unevaluated) else _unknown(f"this call needs {wanted}", place)
