"""A vessel's .cfg file: its items, the .dat table that it may name, and how it overrules the code."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import find_beside, read_text
from kinelab.physics.formats.orbiter.state import State
from kinelab.physics.formats.orbiter.vessel import (
    LARGEST_SOURCE,
    POINT_FIELDS,
    USUAL_SPRING,
    Body,
    Figure,
    Inputs,
    Place,
    Table,
    Unevaluated,
    Vessel,
)
from kinelab.physics.formats.origins import Origin
from kinelab.physics.spec.params import read_number
from kinelab.physics.spec.points import Point

Items = dict[str, tuple[Place, str]]
_FOLDERS = ("", "Config", "Config/Vessels", "Vessels")
_DEEPEST_BASE = 8


def read_items(text: str, path: Path | None, inputs: Inputs, depth: int = 0) -> Items:
    """The first of each name counts, up to END_PARSE, over those of the BaseClass."""
    header = re.search(r"(?s)--\[\[(.*?)(?:\]\]|\Z)", text)
    items: Items = {}
    for number, line in enumerate(text[: header.end(1) if header else None].split("\n"), start=1):
        key, equals, value = line.removeprefix("--[[").partition(";")[0].partition("=")
        if key.strip().upper() == "END_PARSE":
            break
        if equals and value.strip():
            items.setdefault(key.strip().lower(), (Place(path, number), value.strip()))
    if "baseclass" not in items:
        return items
    place, name = items["baseclass"]
    found = _find(place, f"{name}.cfg")
    if not found or depth == _DEEPEST_BASE:
        cause = "goes round in a circle" if found else f"names {name}.cfg, which is not beside the file"
        raise _fault(f"BaseClass {cause}", place, "correct it, as the base may set anything")
    return {**read_items(inputs.read(found), found, inputs, depth + 1), **items}


def find_settings(inputs: Inputs, names: Sequence[str], script: bool) -> None:
    """Takes the items of the .cfg file that names some code: the one called after it, or the only one."""
    path, key = inputs.path, "script" if script else "module"
    if not path or inputs.settings:
        return
    beside = (find_beside(path.parent, f"{name}.cfg", _FOLDERS, up=3) for name in names)
    users = _naming(filter(None, beside), key, [path.name, *names])[:1]
    if not users:
        every = (other for other in inputs.project.files if other.suffix.lower() == ".cfg")
        users = _naming(every, key, [path.name, path.stem])
    likely = [user for user in users if user.stem.lower() == path.stem.lower()] or users
    if likely[1:]:
        listed = ", ".join(user.name for user in users[:4]) + " and more" * bool(users[4:])
        inputs.notes.append(f"{len(users)} .cfg files use this code: {listed}. Open one to take its items.")
    elif likely:
        inputs.settings = read_items(inputs.read(likely[0]), likely[0], inputs)


def _naming(files: Iterable[Path], key: str, names: Sequence[str]) -> list[Path]:
    """The .cfg files whose Module or Script is one of `names`."""
    found, said = [], rf"(?im)^\s*{key}\s*=\s*(?:.*[\\/])?(?:{'|'.join(map(re.escape, names))})\s*(?:;|$)"
    for file in files:
        with contextlib.suppress(InputError):
            if re.search(said, read_text(file, LARGEST_SOURCE)):
                found.append(file)
    return found


def module_of(inputs: Inputs) -> Path | None:
    """The source of the module that a .cfg names, if the add-on has just one that is called after it."""
    if not inputs.path or "module" not in inputs.settings:
        return None
    name = re.split(r"[\\/]", inputs.settings["module"][1])[-1] + ".cpp"
    beside = find_beside(inputs.path.parent, name)
    found = [beside] if beside else inputs.project.named(name)
    found = [path for path in found if "SetClassCaps" in read_text(path, LARGEST_SOURCE)]
    return found[0] if len(found) == 1 else None


def script_of(inputs: Inputs) -> Path | None:
    return _find(*inputs.settings["script"]) if "script" in inputs.settings else None


def overrule(vessel: Vessel, inputs: Inputs) -> None:
    """Orbiter reads the .cfg after the code has set the vessel up, so its items win (Vessel.cpp:263)."""
    items = inputs.settings
    _overruled(Body(), items)  # faults are told in the file's usual order
    own = (
        [_collision_hull(inputs, *items["collisionhull"], vessel.friction)]
        if "collisionhull" in items
        else []
    )
    if "touchdownpoints" in items:
        own.append(_three(*items["touchdownpoints"], vessel.friction))
    if own:
        bodies = vessel.starts
        for table in vessel.tables:
            table.given = "later" if table.given == "at the start" else table.given
        for table in own:
            table.bodies, table.given = bodies, "at the start" if table is own[-1] else "later"
            vessel.add(table)
    for table in vessel.every_table:
        table.bodies = [_overruled(body, items) for body in table.bodies or [Body()]]


def _overruled(body: Body, items: Items) -> Body:
    state = State(body)
    for key, name, count in (("Mass", "setemptymass", 1), ("Size", "setsize", 1), ("Inertia", "setpmi", 3)):
        if item := items.get(key.lower()):
            numbers = _numbers(key, *item, range(count, count + 1))
            state.call(name, [tuple(numbers) if count > 1 else numbers[0]], item[0])
    if item := items.get("meshname"):
        state.call("addmesh", [item[1]], item[0])
    number = 1
    while item := items.get(f"propellantresource{number}"):
        state.call("createpropellantresource", _numbers("a tank", *item, range(1, 3))[:1], item[0])
        number += 1
    if not state.body.tanks and (item := items.get("maxfuel")):
        state.call("createpropellantresource", _numbers("MaxFuel", *item, range(1, 2)), item[0])
    return state.body


def _three(place: Place, text: str, friction: Figure | None) -> Table:
    nine = _numbers("TouchdownPoints", place, text, range(9, 10))
    usual = Origin("default", detail="Orbiter's default for a .cfg file")
    table = Table("TouchdownPoints", place, springs=usual, friction=friction.origin if friction else usual)
    for n in (0, 3, 6):
        table.add(Point((nine[n], nine[n + 1], nine[n + 2]), *_usual_spring(table, friction)))
    return table


def _usual_spring(table: Table, friction: Figure | None) -> tuple[float, ...]:
    """What a .cfg or a .dat leaves out. The friction is the vessel's, which its code may have set."""
    if friction and not friction.known:
        table.failure = friction.value
    return (*USUAL_SPRING[:2], *friction.value[::-1]) if friction and friction.known else USUAL_SPRING


def read_dat(text: str, path: Path | None, friction: Figure | None = None) -> Table:
    """A count, then rows of x y z [stiffness [damping [mu [mu_lng]]]]."""
    lines = ((Place(path, n), line.partition(";")[0].strip()) for n, line in enumerate(text.split("\n"), 1))
    (first, heading), *rows = [(place, line) for place, line in lines if line] or [(Place(path, 1), "")]
    (count,) = _numbers("the count of points", first, heading, range(1, 2))
    if count != len(rows):
        raise _fault(f"it declares {count:g} points and holds {len(rows)}", first, "correct the count")
    table = Table("CollisionHull", first, given="at the start")
    read = [(place, _numbers("a point", place, line, range(3, 8))) for place, line in rows]
    short = [len(numbers) - 3 for _, numbers in read if len(numbers) < 7]
    usual = _usual_spring(table, friction if short else None)
    for place, (x, y, z, *spring) in read:
        table.add(Point((x, y, z), *spring, *usual[len(spring) :]), place)
    if short:
        taken = [f"{name} {value:g}" for name, value in zip(POINT_FIELDS[1:], usual, strict=True)]
        source = f"with the friction of {friction.origin}" if friction else "as Orbiter's defaults"
        listed = ", ".join(taken[min(short) :])
        table.notes.append(f"{len(short)} of the rows leave out fields, which are taken {source}: {listed}.")
    return table


def _fault(cause: str, place: Place, remedy: str = "") -> Unevaluated:
    return Unevaluated(cause, place.line, remedy=remedy, file=str(place.path or ""))


def _find(place: Place, name: str) -> Path | None:
    return place.path and find_beside(place.path.parent, name, _FOLDERS, up=3)


def _numbers(what: str, place: Place, text: str, counts: range) -> list[float]:
    try:
        numbers = [read_number(what, word) for word in text.split()]
    except InputError as error:
        raise _fault(str(error), place) from None
    if len(numbers) not in counts:
        wanted = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        raise _fault(f"{what} has {len(numbers)} numbers", place, f"give it {wanted}")
    return numbers


def _collision_hull(inputs: Inputs, place: Place, name: str, friction: Figure | None) -> Table:
    file = name if name.lower().endswith(".dat") else f"{name}.dat"
    try:
        if not (found := _find(place, file)):
            raise _fault(f"CollisionHull names {file}, which is not beside the file", place, "put it there")
        return read_dat(inputs.read(found), found, friction)
    except InputError as error:
        failure = error if isinstance(error, Unevaluated) else _fault(str(error), place)
        return Table("CollisionHull", place, failure=failure)
