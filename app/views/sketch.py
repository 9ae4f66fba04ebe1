"""The simple shapes that a user's `view` yields. Each checks what it is given, so a mistake has a line."""

import inspect
import math
import os
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kinelab.app.views import aids, effects
from kinelab.app.views.modelling import axes_along
from kinelab.app.views.models.simple import file_mesh, triangle_mesh, unit_mesh
from kinelab.app.views.shapes import Arrow, Banner, Colour, Marker, Mesh, Ribbon, Shape, Solid, moved
from kinelab.app.views.sketch_checks import Paint, colour_from, place_from, places_from, size_from, turn_from
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError

MOST_SHAPES = 2000
Where = Callable[[Any], Any]  # from `self` to a place


@dataclass
class Sketch:
    """One call of a user's view: what the shapes need to know, and what they leave for the camera."""

    me: Any  # the user's `self`
    folder: Path
    past: Callable[[Where, float], tuple[Array, Array]] | None  # ages and places; None leaves trails out
    bare: Callable[[], list[Shape]] | None  # for a rigid body
    shapes: list[Shape] = field(default_factory=list)
    riding: list[Shape] = field(default_factory=list)
    trails: list[Shape] = field(default_factory=list)
    followed: Where | None = None  # by the first trail
    head: Array | None = None  # where that is now
    focus: tuple[Array, float] | None = None
    reach: float = 0.0  # a rigid body's size, once it is worked out
    has_roles: bool = False  # its solids have been sorted into vehicle, scenery and the rest


SKETCH: ContextVar[Sketch] = ContextVar("sketch")


def _sketch(caller: str) -> Sketch:
    if (sketch := SKETCH.get(None)) is None:
        raise InputError(f"{caller} works only inside a scene's view method")
    return sketch


def flattened(given: object) -> list[Shape]:
    """Shapes may come singly, or in lists and generators of any depth."""

    def walk(item: object) -> Iterator[Shape]:
        if isinstance(item, Shape):
            yield item
        elif isinstance(item, Iterable) and not isinstance(item, str | np.ndarray):
            for part in item:
                yield from walk(part)
        elif item is not None:
            raise InputError(f"a view yields shapes from kinelab.app.kit, and {item!r:.40} is none")

    shapes: list[Shape] = []
    for shape in walk(given):
        if len(shapes) == MOST_SHAPES:
            raise InputError(f"a view has {MOST_SHAPES:,} shapes at most; join the rest in a line or a mesh")
        shapes.append(shape)
    return shapes


def _solid(made: Mesh, position: Array, axes: Array, tint: Colour | None) -> list[Shape]:
    """One with no thickness has no normals, and is left out."""
    ghost = tint if tint and tint[3] < 1 else None
    return [Solid(made, position, axes, ghost)] if axes.any(axis=0).all() else []


def _along(kind: str, start: Array, end: Array, radius: float, colour: Paint) -> list[Shape]:
    tint, girth, along = colour_from(colour), size_from("radius", radius), end - start
    axes = axes_along(along) * (math.hypot(*along), girth, girth)
    return _solid(unit_mesh(kind, tint[:3]), start, axes, tint)


def sphere(centre: ArrayLike, radius: float, colour: Paint = "orange") -> list[Shape]:
    tint, axes = colour_from(colour), size_from("radius", radius) * np.eye(3)
    return _solid(unit_mesh("sphere", tint[:3]), place_from("centre", centre), axes, tint)


def box(
    centre: ArrayLike, size: ArrayLike, colour: Paint = "orange", rotation: ArrayLike | None = None
) -> list[Shape]:
    tint, axes = colour_from(colour), turn_from(rotation) * np.abs(place_from("size", size))
    return _solid(unit_mesh("box", tint[:3]), place_from("centre", centre), axes, tint)


def rod(start: ArrayLike, end: ArrayLike, radius: float, colour: Paint = "silver") -> list[Shape]:
    """A cylinder. A short, wide one is a wheel or a disc."""
    return _along("rod", place_from("start", start), place_from("end", end), radius, colour)


def cone(base: ArrayLike, tip: ArrayLike, radius: float, colour: Paint = "silver") -> list[Shape]:
    return _along("cone", place_from("base", base), place_from("tip", tip), radius, colour)


def mesh(
    source: str | os.PathLike[str] | Array,
    position: ArrayLike = (0, 0, 0),
    colour: Paint | None = None,
    rotation: ArrayLike | None = None,
    scale: float = 1.0,
) -> list[Shape]:
    """A mesh file, by its path from the scene's folder, or an (n, 3, 3) array of triangles."""
    tint = None if colour is None else colour_from(colour)
    if isinstance(source, str | os.PathLike):
        made = file_mesh(_sketch("mesh").folder / source, tint)
    elif np.shape(source)[1:] == (3, 3):
        made = triangle_mesh(places_from("a mesh", np.reshape(source, (-1, 3))).tobytes(), tint)
    else:
        raise InputError("a mesh is a file's name, or an (n, 3, 3) array of triangles")
    axes = turn_from(rotation) * size_from("scale", scale)
    return _solid(made, place_from("position", position), axes, tint)


def line(points: ArrayLike, colour: Paint = "white", dashed: bool = False) -> list[Shape]:
    """Through two places or more, and as thin from any distance."""
    return [Ribbon(places_from("a line", points), colour_from(colour), dashed=bool(dashed))]


def spring(start: ArrayLike, end: ArrayLike, radius: float, colour: Paint = "red") -> list[Shape]:
    ends = place_from("start", start), place_from("end", end)
    coil = aids.zigzag(*ends, size_from("radius", radius), colour_from(colour))
    coil.width = 0.15 * radius
    return [coil]


def arrow(start: ArrayLike, vector: ArrayLike, colour: Paint = "yellow") -> list[Shape]:
    """`vector` is in metres, so scale a force or a speed to suit."""
    tail = place_from("start", start)
    return [Arrow(tail, tail + place_from("vector", vector), colour_from(colour))]


def flame(nozzle: ArrayLike, vector: ArrayLike) -> list[Shape]:
    """From a nozzle, as far as `vector` reaches."""
    start, along = place_from("nozzle", nozzle), place_from("vector", vector)
    length = float(np.linalg.norm(along))
    return effects.flame(start, along / length, length, _sketch("flame").me.time) if length else []


def label(place: ArrayLike, text: object, colour: Paint = "white") -> list[Shape]:
    return [Marker(place_from("place", place), _words(text), colour_from(colour))]


def banner(text: object, colour: Paint = "white") -> list[Shape]:
    """A few words at the top of the view."""
    return [Banner(_words(text), colour_from(colour))]


def _words(text: object) -> str:
    return str(text)[:300].encode(errors="replace").decode()


def trail(where: Where | None = None, seconds: float = 2.0, colour: Paint = "sky") -> list[Shape]:
    """The recent path of a place, which a method gives: `trail(self.bob)`. With none, a body's CG.

    The forecast and a pinned run follow the first trail too.
    """
    sketch, tint = _sketch("trail"), colour_from(colour)
    if where is None and sketch.bare:
        where = position_of
    function = where.__func__ if inspect.ismethod(where) else where
    if not inspect.isfunction(function) or function.__code__.co_argcount < 1:
        raise InputError("trail needs a method that returns a place, with no brackets, as trail(self.bob)")
    head = place_from(f"what {function.__name__} returns", function(sketch.me))
    if sketch.followed is None:
        sketch.followed, sketch.head = function, head
    if sketch.past is None or not size_from("seconds", seconds):
        return []
    ribbon = effects.trail(*sketch.past(function, max(seconds, 0.01)), tint, seconds, 0.0)
    sketch.trails.append(ribbon)
    return [ribbon]


def position_of(me: Any) -> Any:
    return me.position


def on_body(*shapes: object) -> list[Shape]:
    """Shapes that are given in a rigid body's own axes, and ride on it."""
    sketch = _sketch("on_body")
    if sketch.bare is None:
        raise InputError("on_body needs a RigidBody; give these shapes their places in the world")
    carried = [moved(shape, sketch.me.position, sketch.me.rotation) for shape in flattened(shapes)]
    sketch.riding += carried
    return carried


def bare_body() -> list[Shape]:
    """A rigid body as it is drawn when it has no view: its hull, or its points."""
    sketch = _sketch("bare_body")
    if sketch.bare is None:
        raise InputError("bare_body needs a RigidBody; draw this scene with sphere, box or rod")
    solids = sketch.bare()
    sketch.riding += solids
    return solids


def focus(centre: ArrayLike, radius: float) -> list[Shape]:
    """Keeps this ball in view, in place of the automatic framing."""
    if not size_from("radius", radius):
        raise InputError("the focus needs a radius above 0")
    _sketch("focus").focus = (place_from("centre", centre), float(radius))
    return []
