"""Draws a user's class by its `view` method, and frames whatever that draws."""

import contextlib
import inspect
import math
import time
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from kinelab.app.views import aids, effects
from kinelab.app.views.models.bare import bare_solids
from kinelab.app.views.shapes import BLACK, Legend, Marker, Shape, Solid, World, moved
from kinelab.app.views.sketch import SKETCH, Sketch, Where, flattened, position_of
from kinelab.app.views.sketch_checks import places_from
from kinelab.app.views.sketch_roles import give_roles, standing_still
from kinelab.app.views.survey import PATIENCE, bounds, extent, extremes, row_names, survey
from kinelab.app.views.view import POSITION, Framing, Moment, Mount, Table, Viewpoint
from kinelab.physics.authoring.class_scene import ClassScene
from kinelab.physics.authoring.loops import EndlessLoop
from kinelab.physics.authoring.mistakes import blaming
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, SceneError
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Scene

_Items = tuple[tuple[str, Any], ...]  # the parameters, as a cache's key
_TRAIL_POINTS = 100
_SURVEYED = 60  # moments of the survey that are drawn
_REMEMBERED = 30 * TICKS_PER_SECOND  # for which the camera leaves room for where things have been
_MOST_WATCHED = 6  # states whose extremes are drawn for that
_LARGEST_APRON = 40.0  # m of radius; anything larger would be lost in its haze


def _happened(moment: Moment) -> frozenset[str]:
    return frozenset(event.name for event in moment.events)


def _in_body_axes(shapes: Sequence[Shape], sketch: Sketch) -> list[Shape]:
    back = np.array(sketch.me.rotation).T
    return [moved(shape, -back @ sketch.me.position, back) for shape in shapes if isinstance(shape, Solid)]


class Sketched:
    """`scenery` is the surface at z = 0. With none, the floor is a backdrop that keeps out of the way."""

    def __init__(self, scene: Scene, maker: ClassScene, view: Callable[[Any], object], scenery: Any) -> None:
        self._scene, self._maker, self._view, self._scenery = scene, maker, view, scenery
        self._names, self._is_body = row_names(scene), maker.layout.is_body
        self._sizes = np.append(1.0, scene.channels.sizes_in_code)
        self._last: tuple[Moment, Sketch] | None = None  # one frame asks for the same drawing several times
        self._box = lru_cache(maxsize=128)(self._new_box)
        self._ghost = lru_cache(maxsize=32)(self._without_trails)  # a ghost stands still for many frames
        self._still = lru_cache(maxsize=8)(self._new_still)
        self._own_box = lru_cache(maxsize=8)(self._new_own_box)
        self._outermost = self._survey()

    def world(self, values: Values) -> World:
        if surface := self._surface(values):
            return World(surface)
        stage = self._stage(values, self._outermost)
        return World("country" if np.ptp(stage, axis=0).max() > 2 * _LARGEST_APRON else "apron")

    def framing(self, moment: Moment) -> Framing:
        sketch, heading = self._present(moment), 0.0
        if self._is_body:
            centre, reach = moment.point(), self._reach(moment.values, sketch)
            lowest = moment.history.outline("z", 0, moment.history.ticks, 1)[1].min(initial=centre[2])
            radius, lowest = 1.5 * reach, min(lowest, centre[2]) - 3 * reach
            heading = math.atan2(*moment.smoothed(["r_yx", "r_xx"], 1.2))
        else:
            here, past = self._bounds(sketch), moment.history.recent(self._names, _REMEMBERED).T
            watched = past[:, 1 : 1 + min(self._maker.layout.state_count, _MOST_WATCHED)]
            stage = self._stage(moment.values, [*self._outermost, *past[extremes(watched)]])
            centre, lowest = stage.mean(axis=0), np.vstack([stage, here])[:, 2].min()
            radius = 1.1 * float(np.linalg.norm(np.abs(np.vstack([stage, here]) - centre).max(axis=0))) or 1.0
            lowest = max(2 * lowest, lowest - 0.1 * radius)
        centre, radius = sketch.focus or (centre, radius)
        return Framing(centre, radius, heading, floor=0.0 if self._surface(moment.values) else min(lowest, 0))

    def shapes(self, moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
        sketch = self._present(moment)
        shapes = self._with_roles(sketch, moment.values)
        if self._is_body:
            place, reach = moment.point(), self._reach(moment.values, sketch)
            if (hull := self._maker.vehicle(moment.values).hull) is not None:
                waterline = effects.waterline(hull, moment.rotation(), place)
                stir = min(moment.now["speed"] / 3, 1.0)
                shapes += [effects.foam(waterline, 0.6 * reach, stir, moment.time)] if len(waterline) else []
            if "cg" in viewpoint.overlays or aids.too_far_to_see(place, reach, viewpoint.eye):
                shapes.append(Marker(place, "CG", BLACK, "quartered", at_edge=True))
            if not self._surface(moment.values):
                shapes.append(Legend("It has no points, so the floor is only a backdrop"))
        return shapes

    def body(self, moment: Moment, viewpoint: Viewpoint) -> list[Solid]:
        last = self._last
        if last and last[0] is moment:
            sketch = last[1]
        else:
            sketch = self._ghost(
                tuple(moment.values.items()), moment.point(self._names).tobytes(), _happened(moment)
            )
        return [
            s for s in self._with_roles(sketch, moment.values) if isinstance(s, Solid) and s.role != "scenery"
        ]

    def mount(self, moment: Moment) -> Mount | None:
        if self._is_body:
            return Mount(moment.point(), moment.rotation(), self._own_box(tuple(moment.values.items())))
        solids = self.body(moment, Viewpoint(np.zeros(3), frozenset(), "orbit"))
        if (solid := next((solid for solid in solids if solid.role == "vehicle"), None)) is None:
            return None
        (middle, half), sizes = extent(solid.mesh), np.linalg.norm(solid.axes, axis=0)
        return Mount(solid.position, solid.axes / sizes, np.array([middle - half, middle + half]) * sizes)

    def _with_roles(self, sketch: Sketch, values: Values) -> list[Shape]:
        if not sketch.has_roles:  # a drawing may be asked for again
            give_roles(
                sketch,
                self._still(tuple(values.items())),
                self._reach(values, sketch) if self._is_body else None,
            )
        return list(sketch.shapes)

    def _new_still(self, values: _Items) -> frozenset[bytes]:
        """Whatever goes with a rigid body has moved between any two extremes, so those are enough for it."""
        rows = self._outermost[:1] + self._outermost[-1:] if self._is_body else self._outermost
        with contextlib.suppress(SceneError):  # a state from another run may make no sense with these values
            return standing_still([self._ghost(values, row.tobytes()) for row in rows])
        return frozenset()

    def _new_own_box(self, values: _Items) -> Array:
        """Round a rigid body as it starts, so that a fitted model keeps its size as parts of it move."""
        sketch = self._ghost(values, survey(self._scene)[0].tobytes())
        own = [
            s for s in self._with_roles(sketch, dict(values)) if isinstance(s, Solid) and s.role == "vehicle"
        ]
        return bounds(_in_body_axes(own, sketch) or bare_solids(self._maker.vehicle(dict(values))))

    def track(self, moment: Moment, table: Table) -> Array | None:
        if where := self._present(moment).followed:
            with blaming(self._maker.program):
                return self._places(where, moment.values, table(self._names))
        return table(POSITION) if self._is_body else None

    def _surface(self, values: Values) -> Any:
        if self._scenery or not self._is_body:
            return self._scenery
        vehicle = self._maker.vehicle(values)
        return "sea" if vehicle.hull is not None else "apron" if vehicle.points else ""

    def _reach(self, values: Values, sketch: Sketch) -> float:
        """The body's own size, which does not change as it turns."""
        if sketch.reach:
            return sketch.reach
        box = bounds([*_in_body_axes(sketch.riding, sketch), *bare_solids(self._maker.vehicle(values))])
        sketch.reach = float(np.linalg.norm(np.abs(box).max(axis=0)))
        return sketch.reach

    def _present(self, moment: Moment) -> Sketch:
        last = self._last
        if last is None or last[0] is not moment:
            last = self._last = (moment, self._draw(moment))
        return last[1]

    def _draw(self, moment: Moment) -> Sketch:
        def past(where: Where, seconds: float) -> tuple[Array, Array]:
            ages, rows = moment.past(self._names, seconds, _TRAIL_POINTS)
            return ages, self._places(where, moment.values, rows)

        return self._call(moment.values, moment.point(self._names), _happened(moment), past)

    def _without_trails(self, values: _Items, row: bytes, happened: frozenset[str] = frozenset()) -> Sketch:
        return self._call(dict(values), np.frombuffer(row), happened, None)

    def _call(self, values: Values, row: Array, happened: frozenset[str], past: Any) -> Sketch:
        layout, program = self._maker.layout, self._maker.program
        memory = layout.new_values(values)
        memory[: len(row)] = row * self._sizes
        memory[len(row) : len(row) + len(layout.events)] = [name in happened for name in layout.events]
        me = layout.self_on(memory)
        bare = partial(self._bare, values, me) if self._is_body else None
        sketch = Sketch(me, program.entry.path.parent, past, bare)
        token = SKETCH.set(sketch)
        try:
            with blaming(program), np.errstate(all="ignore"):
                sketch.shapes = self._shapes_from(self._view(me))
        finally:
            SKETCH.reset(token)
        return sketch

    def _shapes_from(self, given: object) -> list[Shape]:
        """What is no shape is found only after the view has handed it over, so its line is looked up."""
        try:
            if given is None:
                raise InputError("the view gives no shapes; write yield before each")
            return flattened(given)
        except InputError as error:
            code = self._view.__code__
            frame = given.gi_frame if inspect.isgenerator(given) else None
            if inspect.isgenerator(given) and frame is None:  # it raised this itself, and the line is known
                raise
            line = frame.f_lineno if frame else code.co_firstlineno
            raise SceneError(str(error), Path(code.co_filename), line) from None

    def _bare(self, values: Values, me: Any) -> list[Shape]:
        return [moved(solid, me.position, me.rotation) for solid in bare_solids(self._maker.vehicle(values))]

    def _places(self, where: Where, values: Values, rows: Array) -> Array:
        if where is position_of:
            return rows[:, 1:4]
        memory = self._maker.layout.new_values(values)
        me, places = self._maker.layout.self_on(memory), []
        for row in rows * self._sizes:
            memory[: len(row)] = row
            places.append(tuple(where(me)))
        return places_from(f"what {where.__name__} returns", places * 2)[: len(rows)]

    def _bounds(self, sketch: Sketch) -> Array:
        return bounds(shape for shape in sketch.shapes if not any(shape is trail for trail in sketch.trails))

    def _new_box(self, values: _Items, row: bytes) -> Array:
        return self._bounds(self._ghost(values, row))

    def _stage(self, values: Values, rows: Sequence[Array]) -> Array:
        """The corners of a box round the drawings of these rows."""
        corners = [np.empty((0, 3))]
        for row in rows:
            try:
                corners.append(self._box(tuple(values.items()), row.tobytes()))
            except SceneError as error:
                # A state from another run may make no sense with these values. A slow mistake is not retried.
                if isinstance(error.__cause__, EndlessLoop):
                    raise
        every = np.vstack(corners)
        return np.array([every.min(axis=0), every.max(axis=0)]) if len(every) else np.zeros((2, 3))

    def _survey(self) -> list[Array]:
        """The rows of the default run whose drawings reach furthest. Raises any mistake in the view."""
        rows, values = survey(self._scene), tuple(self._scene.params.defaults.items())
        spread = np.linspace(0, len(rows) - 1, _SURVEYED).astype(int)
        seen, boxes, deadline = [], [], time.thread_time() + PATIENCE
        for number in dict.fromkeys([0, *extremes(rows[:, : 1 + _MOST_WATCHED]), *spread]):
            if len(box := self._box(values, rows[number].tobytes())):
                seen.append(rows[number])
                boxes.append(box.ravel())
            if time.thread_time() > deadline:
                break
        return [seen[number] for number in extremes(np.array(boxes))] if seen else []
