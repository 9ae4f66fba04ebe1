"""The forecast in the 3D view: dashed paths and outlines, and labels for what will happen."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kinelab.app.frames.camera import Eye
from kinelab.app.frames.extents import ball_in, in_view, outermost
from kinelab.app.frames.frame import Frame
from kinelab.app.live.forecast import Forecast
from kinelab.app.views.effects import tinted
from kinelab.app.views.modelling import box_round
from kinelab.app.views.shapes import WHITE, Colour, Legend, Marker, Outline, Ribbon, Shape, Solid, faded
from kinelab.app.views.view import Moment, View
from kinelab.app.wording.labels import label_for
from kinelab.physics import Event
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array

PATH_POINTS = 250
_GHOSTS = 4
_MOST_EVENTS = 4
_THIN = 0.15  # the share of the view below which an outline can bury a vehicle
_SMALLEST, _LABELLED = (
    0.06,
    0.25,
)  # shares of the view from which a ghost is drawn, and labelled with its time


class _Ghost(NamedTuple):
    moment: Moment
    parts: list[int]  # of the view's solids, those that will have moved
    label_at: Array | None


class _Outlook(NamedTuple):
    """What is worth showing of a forecast, which changes far more slowly than the picture."""

    key: object
    ticks: Array  # along the paths
    title: Legend
    has_paths: bool
    marks: list[Shape]
    ghosts: list[_Ghost]


_outlooks: WeakKeyDictionary[Forecast, _Outlook] = WeakKeyDictionary()


def future(view: View, forecast: Forecast, frame: Frame, playing: bool) -> list[Shape]:
    """While the run plays, labels and the choice of ghosts stand for the tenth of a second that they show."""
    moment, tick = frame.moment, frame.moment.time * TICKS_PER_SECOND
    key = (int(10 * moment.time), frame.viewpoint.camera)
    outlook = _outlooks.get(forecast) if playing else None
    if outlook is None or outlook.key != key:
        outlook = _outlooks[forecast] = _outlook(view, forecast, frame, key if playing else None)
    shapes: list[Shape] = [outlook.title]
    if outlook.has_paths:
        coming = outlook.ticks[min(outlook.ticks.searchsorted(tick, "right"), len(outlook.ticks) - 1) :]
        table = partial(_table, forecast, moment, coming)
        shapes += path_line(frame, view.track(moment, table), WHITE, dashed=True)
        if target_line := path_line(frame, view.target_track(moment, table), view.target_colour, dashed=True):
            shapes += [*target_line, Legend("The target's way ahead", view.target_colour, "dashed")]
    shapes += outlook.marks
    for ghost in outlook.ghosts:
        solids, seconds = view.solids(ghost.moment, frame.viewpoint), max(ghost.moment.time - moment.time, 0)
        moved = [solids[index] for index in ghost.parts if index < len(solids)]
        shapes.append(Outline(moved, faded(WHITE, 0.9 * min(seconds / 0.4, 1.0)), dashed=True))
        if ghost.label_at is not None:
            shapes.append(Marker(ghost.label_at, f"In {seconds:.1f} s", WHITE, "none"))
    return shapes


def _outlook(view: View, forecast: Forecast, frame: Frame, key: object) -> _Outlook:
    moment, radius = frame.moment, frame.picture.subject_radius
    tick = moment.time * TICKS_PER_SECOND
    first, last = max(int(tick) + 1, forecast.first), forecast.last(tick)
    stride = max(forecast.reach // PATH_POINTS, 1)
    ticks = np.append(np.arange(first + -first % stride, last, stride), last)
    table = partial(_table, forecast, moment, ticks)
    has_paths = any(_is_long(track(moment, table), radius) for track in (view.track, view.target_track))
    end, seconds = forecast.moment(last), f"{forecast.reach / TICKS_PER_SECOND:.3g} s"
    ending = view.outlook(end)
    title = Legend(f"In {seconds}: {ending.lower()}" if ending else f"The next {seconds}", WHITE, "dashed")
    events = [event for event in forecast.events if first <= event.tick <= last]
    marks = view.foresee(moment, end) + _events(view, forecast, moment, events, radius)
    return _Outlook(key, ticks, title, has_paths, marks, _ghosts(view, forecast, frame, range(first, last)))


def path_line(frame: Frame, path: Array | None, tint: Colour, dashed: bool) -> list[Shape]:
    """It fades out round the vehicle and the target, which several paths would otherwise bury."""
    if path is None or not _is_long(path, frame.picture.subject_radius):
        return []
    alphas = np.full(len(path), 0.9)
    for role in ("vehicle", "target"):
        if solid := next((s for s in frame.picture.shapes if isinstance(s, Solid) and s.role == role), None):
            (x, y, z), radius = ball_in(solid)
            offsets = path - (x, y, z - frame.lift)
            alphas[np.vecdot(offsets, offsets) < radius**2] = 0.0
    return [Ribbon(path, tinted(tint[:3], alphas), pixels=2.0, dashed=dashed)] if alphas.any() else []


def _is_long(path: Array | None, radius: float) -> bool:
    if path is None:
        return False
    ends = max(abs(a - b) for a, b in zip(path[0].tolist(), path[-1].tolist(), strict=True))
    return ends > 0.1 * radius or max(_sides(path)) > 0.1 * radius


def _sides(points: Array) -> list[float]:
    """Of the box round them."""
    return [high - low for low, high in zip(*box_round(points), strict=True)]


def _table(forecast: Forecast, moment: Moment, ticks: Sequence[int] | Array, names: Sequence[str]) -> Array:
    """The present, and then those ticks."""
    table, steps = np.empty((len(ticks) + 1, len(names))), np.asarray(ticks, int) - forecast.first
    for column, name in enumerate(names):
        table[0, column], table[1:, column] = moment.now[name], forecast.rows[forecast.columns[name]][steps]
    return table


def _ghosts(view: View, forecast: Forecast, frame: Frame, ticks: range) -> list[_Ghost]:
    """They stand at fixed times, for the vehicle to pass through. Of two in one place, the later shows."""
    moment, viewpoint, radius = frame.moment, frame.viewpoint, frame.picture.subject_radius
    gap, present = max(forecast.reach // _GHOSTS, 1), view.solids(moment, viewpoint)
    times = range(ticks.stop - ticks.stop % gap, ticks.start, -gap)
    stops = view.track(moment, partial(_table, forecast, moment, times))
    places: list[Array] = []
    ghosts = []
    for index, when in enumerate(times, start=1):
        place = np.zeros(3) if stops is None else stops[index]
        if not _is_free(place, places, 1.5 * radius):
            continue
        if forecast.end.scene.is_over((coming := forecast.lasting_moment(when)).now):
            continue
        places.append(place)
        whole = view.solids(coming, viewpoint)
        parts = _moving(whole, present, radius)
        solids = [whole[part] for part in parts]
        if (share := _share_of_view(solids, frame.eye)) > _SMALLEST and not would_bury(solids, frame):
            corner = _clearest(solids, present, viewpoint.eye) if share > _LABELLED else None
            ghosts.append(_Ghost(coming, parts, corner))
    return ghosts


def would_bury(ghost: Sequence[Solid], frame: Frame) -> bool:
    """Round a vehicle that is only a few lines thick, an outline on the same spot hides it."""
    present = [s for s in frame.picture.shapes if isinstance(s, Solid) and s.role == "vehicle"]
    if not ghost or not present or len(ghost) > 1:
        return False
    apart = max(abs(ghost[0].position - present[0].position + (0, 0, frame.lift)))
    close = apart < max(_sides(outermost(present[0]))) / 2
    return bool(close and _share_of_view(present[:1], frame.eye) <= _THIN)


def _share_of_view(solids: Sequence[Solid], eye: Eye) -> float:
    """Of its narrower side."""
    corners = in_view(solids, eye) if solids else None
    if corners is None or not len(corners):
        return 0.0
    across, up = _sides(corners)
    return max(across * eye.tangents[0], up * eye.tangents[1]) / (2 * min(eye.tangents))


def _clearest(ghost: Sequence[Solid], present: Sequence[Solid], eye: Array) -> Array:
    """The corner of a ghost that the eye sees furthest from the vehicle, which is on its outline."""
    corners = np.concatenate([outermost(solid) for solid in ghost])
    middle = np.concatenate([outermost(solid) for solid in present or ghost]).mean(axis=0)
    rays = corners - eye
    return np.asarray(corners[(rays @ (middle - eye) / np.sqrt(np.vecdot(rays, rays))).argmin()])


def _events(
    view: View, forecast: Forecast, moment: Moment, events: list[Event], radius: float
) -> list[Shape]:
    """Only the first of each kind is marked, and kinds that happen in one place share a label."""
    if not events:
        return []
    counts = Counter(event.name for event in events)
    firsts = [next(event for event in events if event.name == name) for name in list(counts)[:_MOST_EVENTS]]
    stops = view.track(moment, partial(_table, forecast, moment, [event.tick for event in firsts]))
    markers: list[Marker] = []
    for event, place in zip(firsts, () if stops is None else stops[1:], strict=False):
        label = f"{label_for(event.name)} in {event.time - moment.time:.1f} s"
        label += f", and {counts[event.name] - 1} more" if counts[event.name] > 1 else ""
        if shared := next((m for m in markers if not _is_free(place, [m.position], radius)), None):
            shared.label += f"\n{label}"
        else:
            markers.append(Marker(place, label, WHITE, "ring", at_edge=True))
    return list(markers)


def _is_free(place: Array, taken: list[Array], room: float) -> bool:
    return all(math.dist(place, other) > room for other in taken)


def _moving(coming: Sequence[Solid], present: Sequence[Solid], radius: float) -> list[int]:
    """The indices of all but the scenery, and none at all where nothing has moved far."""
    if len(coming) != len(present):
        still = {(solid.position.tobytes(), solid.axes.tobytes()) for solid in present}
        return [i for i, s in enumerate(coming) if (s.position.tobytes(), s.axes.tobytes()) not in still]
    changes = [_change(one, other, radius) for one, other in zip(coming, present, strict=True)]
    far = max(changes, default=0) > 1
    return [index for index, change in enumerate(changes) if far and change > 0]


def _change(coming: Solid, present: Solid, radius: float) -> float:
    """1 for a move or a turn that is just worth a ghost."""
    moved = max(map(abs, (coming.position - present.position).tolist()))
    turned = max(map(abs, (coming.axes - present.axes).ravel().tolist()))
    size = max(math.hypot(*axis) for axis in present.axes.T.tolist())
    return float(max(moved / (0.15 * radius), turned / (0.2 * min(size, 1) or math.inf)))
