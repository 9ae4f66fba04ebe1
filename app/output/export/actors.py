"""A run as its view draws it, at true size: the vehicle, the target and each solid, frame by frame."""

import hashlib
import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kinelab.app.frames.run import Run
from kinelab.app.output.clips import MOST_FRAMES
from kinelab.app.views import view_of
from kinelab.app.views.appearances import dressed, vehicle_of
from kinelab.app.views.shapes import Colour, Mesh, Shape, Solid
from kinelab.app.views.view import TRUE_SIZE, Moment, Mount, View, Viewpoint
from kinelab.physics import InputError, Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenario import LONGEST_RUN
from kinelab.physics.spec.params import number_within

USUAL_FPS = 50  # every other tick, so no frame is a blend of two
MOST_PARTS, MOST_BYTES = 20_000, 512 * 2**20
_POSE_BYTES = 100


class Span(NamedTuple):
    """The part of a run that is exported, in seconds."""

    start: float
    duration: float
    fps: float = USUAL_FPS

    def ticks(self) -> list[float]:
        """Both ends are included. A frame may fall between two ticks."""
        number_within("the start", self.start, (0, LONGEST_RUN), "s")
        number_within("the duration", self.duration, (0.01, LONGEST_RUN - self.start), "s")
        number_within("fps", self.fps, (1, 240))
        steps = math.ceil(self.duration * self.fps - 1e-3)
        if steps > MOST_FRAMES:
            raise InputError(
                f"that is {steps:,} frames; the limit is {MOST_FRAMES:,}, so export less, or at a lower fps"
            )
        seconds = [*(step / self.fps for step in range(steps)), self.duration]
        return [round((self.start + time) * TICKS_PER_SECOND, 6) for time in seconds]


class Pose(NamedTuple):
    position: Array
    rotation: Array


class Shot(NamedTuple):
    """One frame."""

    moment: Moment
    solids: list[Solid]  # with any of the user's models
    poses: dict[str, Pose]  # of the vehicle and the target, by role


def shots(sim: Simulation, span: Span, progress: Callable[[float], object]) -> Iterator[Shot]:
    """Moves `sim` through the span."""
    plain, ticks = view_of(sim.scene), span.ticks()
    view = dressed(plain, sim.scenario.appearance)
    for count, tick in enumerate(ticks, start=1):
        sim.seek(math.ceil(tick) / TICKS_PER_SECOND)
        moment = Run.of(sim).moment(tick)
        if count == 1:
            framing = plain.framing(moment)
            viewpoint = Viewpoint(framing.focus + framing.radius, frozenset(), TRUE_SIZE)
        own = _solids(plain.shapes(moment, viewpoint))
        shown = own if view is plain else _solids(view.shapes(moment, viewpoint))
        body = vehicle_of(plain.solids(moment, viewpoint))
        yield Shot(moment, [_with_role(solid, body) for solid in shown], _poses(plain, moment, body, own))
        progress(count / len(ticks))


def _solids(shapes: Sequence[Shape]) -> list[Solid]:
    return [s for s in shapes if isinstance(s, Solid) and not s.buried and s.axes.any(axis=0).all()]


def _with_role(solid: Solid, body: list[Solid]) -> Solid:
    """A view need not mark its body's solids."""
    if solid.role or not any(solid.mesh is part.mesh for part in body):
        return solid
    return Solid(solid.mesh, solid.position, solid.axes, solid.ghost, role="vehicle")


def _poses(view: View, moment: Moment, body: list[Solid], solids: list[Solid]) -> dict[str, Pose]:
    """Each is where a user's model would be mounted."""
    places: dict[str, Mount | Solid | None] = {
        "vehicle": view.mount(moment) or next(iter(body), None),
        "target": next((solid for solid in solids if solid.role == "target"), None),
    }
    return {role: Pose(at.position, _rotation(at.axes)) for role, at in places.items() if at is not None}


def _rotation(axes: Array) -> Array:
    """The nearest true rotation: a blend of two ticks is not quite one."""
    left, _, right = np.linalg.svd(axes * (1, 1, np.sign(np.linalg.det(axes)) or 1))
    return np.asarray(left @ right)


@dataclass(eq=False)
class Actor:
    """Something that is placed, at the frames in which it is there."""

    mesh: Mesh | None = None
    ghost: Colour | None = None
    parts: list["Actor"] = field(default_factory=list)  # placed in its axes
    frames: list[int] = field(default_factory=list)
    _numbers: "array[float]" = field(default_factory=lambda: array("d"))

    def place(self, frame: int, position: Array, axes: Array) -> None:
        self.frames.append(frame)
        self._numbers.extend([*position.tolist(), *axes.ravel().tolist()])

    def placings(self) -> tuple[Array, Array]:
        """Its positions, and its axes with their scale."""
        rows = np.array(self._numbers).reshape(-1, 12)
        return rows[:, :3], rows[:, 3:].reshape(-1, 3, 3)


class Cast:
    """Follows solids from frame to frame. One is the same while its shape and colour are."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.groups: dict[str, Actor] = {}  # by role
        self._parts: dict[tuple[object, ...], Actor] = {}
        self._digests: WeakKeyDictionary[Mesh, bytes] = WeakKeyDictionary()
        self._meshes: dict[bytes, Mesh] = {}
        self._bytes = 0

    def add(self, shot: Shot) -> None:
        frame = len(self.times)
        self.times.append(shot.moment.time)
        for role, pose in shot.poses.items():
            self.groups.setdefault(role, Actor()).place(frame, *pose)
        alike: Counter[tuple[object, ...]] = Counter()
        for solid in shot.solids:
            role, mesh = solid.role if solid.role in shot.poses else "scenery", self._known(solid.mesh)
            alike[kind := (role, mesh, solid.ghost)] += 1
            if (key := (*kind, alike[kind])) not in self._parts:
                self._parts[key] = Actor(mesh, solid.ghost)
                self.groups.setdefault(role, Actor()).parts.append(self._parts[key])
            origin, turn = shot.poses.get(role) or (np.zeros(3), np.eye(3))
            self._parts[key].place(frame, (solid.position - origin) @ turn, turn.T @ solid.axes)
        self._bytes += _POSE_BYTES * len(shot.solids)
        if len(self._parts) > MOST_PARTS or self._bytes > MOST_BYTES:
            raise InputError(
                f"by {shot.moment.time:g} s the animation is over the limit of {MOST_PARTS:,} parts or "
                f"{MOST_BYTES // 2**20} MiB (a solid that changes its shape or colour is a new part each "
                "time); export less, or at a lower fps"
            )

    def _known(self, mesh: Mesh) -> Mesh:
        """A view may build an equal mesh again for each frame."""
        if mesh not in self._digests:
            textures = (patch.texture for patch in mesh.patches if patch.texture is not None)
            digest = hashlib.sha256()
            for numbers in (mesh.vertices, mesh.indices, *textures):
                digest.update(np.ascontiguousarray(numbers).data)
            self._digests[mesh] = digest.digest()
        if self._digests[mesh] not in self._meshes:
            self._meshes[self._digests[mesh]] = mesh
            self._bytes += mesh.vertices.nbytes + mesh.indices.nbytes
        return self._meshes[self._digests[mesh]]
