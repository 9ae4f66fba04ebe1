"""Puts users' models in the place of a view's own vehicle and target."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from kinelab.app.views import view_of
from kinelab.app.views.models.painted import painted_mesh
from kinelab.app.views.shapes import Mesh, Shape, Solid
from kinelab.app.views.survey import extent
from kinelab.app.views.view import Framing, Moment, Mount, View, Viewpoint
from kinelab.physics.appearance import Appearance, checked_appearances
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.meshes import read_mesh
from kinelab.physics.formats.models import read_materials
from kinelab.physics.scenario import Scenario

Look: TypeAlias = str | os.PathLike[str] | Appearance | None
Drawn = TypeVar("Drawn", bound=Shape)
_MOST_HELD = 16  # files
_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])


class Model(NamedTuple):
    """A file as it was last read."""

    mesh: Mesh  # about its own middle, which keeps map coordinates precise
    middle: Array
    half: Array  # of its box
    unit: float
    y_up: bool
    notes: tuple[str, ...]


_held: dict[Path, Model | None] = {}  # None for a file that could not be read
_holding = threading.Lock()


def load_model(path: Path) -> Model:
    """Reads the file afresh, and it is what is drawn from then on. This may take seconds."""
    file = read_mesh(path)
    parts, notes = read_materials(file)
    corners = np.concatenate([part.corners for part in parts]).reshape(-1, 3)
    low, high = corners.min(axis=0), corners.max(axis=0)
    try:
        mesh = painted_mesh(parts, np.eye(3), -(low + high) / 2)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    told = tuple(f"{path.name}: {note}" for note in notes)
    model = Model(mesh, (low + high) / 2, (high - low) / 2, file.unit, file.y_up, told)
    _hold(path, model)
    return model


def load_appearances(appearances: Mapping[str, Appearance]) -> tuple[str, ...]:
    """Reads their files, and gives notes. One that cannot be read leaves the scene's own model on show."""
    notes: list[str] = []
    for role, appearance in appearances.items():
        try:
            notes += load_model(appearance.file).notes
        except InputError as error:
            _hold(appearance.file, None)
            notes.append(f"The {role} is shown without its model, which the scenario still names. {error}.")
    return tuple(dict.fromkeys(notes))


def with_models(scenario: Scenario, vehicle: object, target: object) -> tuple[Scenario, tuple[str, ...]]:
    """Reads every model, and gives notes. One given here, as a path or an Appearance, must be readable."""
    given = {role: look for role, look in (("vehicle", vehicle), ("target", target)) if look is not None}
    chosen = checked_appearances(given)
    if "target" in chosen and "target" not in view_of(scenario.definition).roles:
        raise InputError(f"the {scenario.definition.name} scene has no target; leave that model out")
    notes = [note for look in chosen.values() for note in load_model(look.file).notes]
    saved = {role: look for role, look in scenario.appearance.items() if role not in chosen}
    return replace(scenario, appearance=saved | chosen), (*notes, *load_appearances(saved))


def model_of(appearance: Appearance) -> Model | None:
    if appearance.file not in _held:
        load_appearances({"vehicle": appearance})
    return _held.get(appearance.file)


def _hold(path: Path, model: Model | None) -> None:
    with _holding:
        _held[path] = model
        if len(_held) > _MOST_HELD:
            del _held[next(other for other in _held if other != path)]


def axes_of(appearance: Appearance, model: Model) -> tuple[str, str]:
    """The file's forward and up. One that was left out gives way to the other."""
    forward, up = appearance.forward, appearance.up
    up = up or next(axis for axis in ("yz" if model.y_up else "zy") if axis != forward[-1:])
    return forward or next(axis for axis in ("zx" if model.y_up else "xy") if axis != up[-1]), up


def placement(appearance: Appearance, model: Model, mount: Mount, standing: bool) -> tuple[Array, Array]:
    """In the vehicle's axes: where the mesh's middle goes, and its axes with their scale.

    A fitted model is as large as the one that it replaces and, if that is `standing`, has the same underside.
    """
    forward, up = (
        np.eye(3)["xyz".index(a[-1])] * (-1 if "-" in a else 1) for a in axes_of(appearance, model)
    )
    turn = np.array([forward, np.cross(up, forward), up])
    if appearance.scale is not None:
        return appearance.scale * turn @ model.middle + appearance.offset, appearance.scale * turn
    scale, middle = np.ptp(mount.box, axis=0).max() / (2 * model.half.max()), mount.box.mean(axis=0)
    if standing:
        middle[2] = mount.box[0, 2] + scale * np.abs(up) @ model.half
    return middle + appearance.offset, scale * turn


def mount_of(view: View, moment: Moment, solid: Solid) -> Mount:
    """`solid` is the first of those that a model replaces."""
    if solid.role != "target" and (mount := view.mount(moment)):
        return mount
    middle, half = extent(solid.mesh)
    return Mount(solid.position, solid.axes, np.array([middle - half, middle + half], float))


def vehicle_of(solids: Sequence[Solid]) -> list[Solid]:
    """A view that gives none of its body's solids a role means them all."""
    return [solid for solid in solids if solid.role == "vehicle"] or [s for s in solids if not s.role]


def dressed(view: View, appearances: Mapping[str, Appearance]) -> View:
    """The same view, with each model that could be read."""
    worn = {role: (look, model) for role, look in appearances.items() if (model := model_of(look))}
    if not worn:
        return view

    def stand_in(role: str, moment: Moment, own: Solid) -> Solid:
        (appearance, model), mount = worn[role], mount_of(view, moment, own)
        middle, axes = placement(appearance, model, mount, view.world(moment.values).surface != "country")
        return Solid(model.mesh, mount.position + mount.axes @ middle, mount.axes @ axes, role=own.role)

    def swapped(shapes: Iterable[Drawn], moment: Moment, body: list[Solid]) -> list[Drawn | Solid]:
        """The stand-in goes where the first of its role was, and a buried ghost of that becomes its own."""
        result: list[Drawn | Solid] = []
        made: dict[str, Solid] = {}
        for shape in shapes:
            role = _role(shape, body)
            if role not in worn or not isinstance(shape, Solid):
                result.append(shape)
            elif role not in made:
                made[role] = stand_in(role, moment, body[0] if body and role == "vehicle" else shape)
                result.append(made[role])
            elif shape.buried:
                result.append(replace(made[role], ghost=shape.ghost, buried=True))
        return result

    def body(moment: Moment, viewpoint: Viewpoint) -> list[Solid]:
        solids = view.solids(moment, viewpoint)
        return swapped(solids, moment, vehicle_of(solids))

    def shapes(moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
        return swapped(view.shapes(moment, viewpoint), moment, vehicle_of(view.solids(moment, viewpoint)))

    def framing(moment: Moment) -> Framing:
        """The camera and the shadow make room for a model that is larger than the scene's own."""
        usual = view.framing(moment)
        own = vehicle_of(view.solids(moment, Viewpoint(usual.focus, frozenset(), "orbit")))
        if not own or "vehicle" not in worn:
            return usual
        # In the vehicle's own axes, so that the camera does not breathe as it turns.
        (appearance, model), mount = worn["vehicle"], mount_of(view, moment, own[0])
        middle, axes = placement(appearance, model, mount, view.world(moment.values).surface != "country")
        reach = np.linalg.norm(middle + _CORNERS * model.half @ axes.T, axis=1).max()
        allowed = np.linalg.norm(np.abs(mount.box).max(axis=0))
        return usual._replace(radius=usual.radius + max(float(reach - allowed), 0.0))

    return replace(view, body=body, shapes=shapes, framing=framing)


def _role(shape: Shape, body: list[Solid]) -> str:
    if not isinstance(shape, Solid):
        return ""
    same = (shape.mesh is solid.mesh and np.array_equal(shape.position, solid.position) for solid in body)
    return shape.role or ("vehicle" if any(same) else "")
