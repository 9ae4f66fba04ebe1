"""A first look at how far a user's scene ranges, so that the camera need not hunt for it."""

import contextlib
import time
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from kinelab.app.views.shapes import Marker, Mesh, Ribbon, Shape, Solid
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.core.compiler import Array
from kinelab.physics.cursor import Cursor
from kinelab.physics.errors import KinelabError
from kinelab.physics.spec.scene import Scene

_TICKS = 10 * TICKS_PER_SECOND
PATIENCE = 1.0  # s of the processor, after which a slow scene is judged on what has been seen


def row_names(scene: Scene) -> list[str]:
    return ["time", *(channel.name for channel in scene.channels.declared)]


@cache
def survey(scene: Scene) -> Array:
    """A row of `row_names` for each tick of the default run's first seconds, or until it fails."""
    start, deadline = Cursor.at_start(scene, scene.params.defaults), time.thread_time() + PATIENCE
    rows = [start.row[None]]
    with contextlib.suppress(KinelabError, Stopped), stopping_unless(lambda: time.thread_time() < deadline):
        for stretch in start.follow((), _TICKS, batch=20):
            rows.append(stretch.rows)
    return np.concatenate(rows)[:, : len(row_names(scene))]


def extremes(rows: Array) -> Array:
    """Those rows in which some column is at its least or its greatest, by their numbers."""
    return np.unique([rows.argmin(axis=0), rows.argmax(axis=0)])


@lru_cache(maxsize=512)
def extent(mesh: Mesh) -> tuple[Array, Array]:
    """The middle of its box, and half its sides."""
    low, high = mesh.vertices[:, :3].min(axis=0), mesh.vertices[:, :3].max(axis=0)
    return (low + high) / 2, (high - low) / 2


def bounds(shapes: Iterable[Shape]) -> Array:
    """The low and the high corner of a box round them, or no rows. Arrows and flames take no room."""
    places = []
    for shape in shapes:
        if isinstance(shape, Solid):
            middle, half = extent(shape.mesh)
            centre, reach = shape.position + shape.axes @ middle, np.abs(shape.axes) @ half
            places += [centre - reach, centre + reach]
        elif isinstance(shape, Ribbon):
            places += [shape.points.min(axis=0), shape.points.max(axis=0)]
        elif isinstance(shape, Marker):
            places.append(shape.position)
    return np.array([np.min(places, axis=0), np.max(places, axis=0)]) if places else np.empty((0, 3))
