"""Puts the lab's frame together: the present, the ghosts of its future, and a pinned run."""

from dataclasses import replace

import numpy as np

from kinelab.app.frames.frame import Frame, frame_of
from kinelab.app.frames.run import Run
from kinelab.app.live.forecast import Forecast
from kinelab.app.session.lab import Lab
from kinelab.app.views.shapes import PURPLE, WHITE, Legend, Marker, Ribbon, Shape, Solid, faded
from kinelab.app.views.view import POSITION, Moment, View, Viewpoint
from kinelab.app.wording.labels import label_for
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array

_GHOSTS = 4
_PATH_POINTS = 250
_MOST_EVENTS = 4


def compose(lab: Lab, moment: Moment, aspect: float) -> Frame:
    view = lab.tab.view
    frame = frame_of(view, moment, lab.tab.camera, lab.overlays(), aspect)
    shapes = frame.picture.shapes
    shapes += lab.pages.highlights
    if lab.forecast and not lab.forecast.end.scene.is_over(moment.now):
        shapes += _future(view, lab.forecast, moment, frame.viewpoint, frame.picture.subject_radius)
    if lab.snapshot and lab.snapshot.pinned:
        shapes += _pinned(view, lab.snapshot.pinned, lab.tick, frame.viewpoint)
    return frame


def _future(
    view: View, forecast: Forecast, moment: Moment, viewpoint: Viewpoint, radius: float
) -> list[Shape]:
    tick = moment.time * TICKS_PER_SECOND
    first, last = max(int(tick) + 1, forecast.first), forecast.last(tick)
    stride = max(forecast.reach // _PATH_POINTS, 1)
    ticks = np.append(np.arange(first + -first % stride, last, stride), last) - forecast.first
    path = np.vstack([moment.point(), forecast.rows[[forecast.columns[n] for n in POSITION]][:, ticks].T])
    shapes: list[Shape] = []
    if np.ptp(path, axis=0).max() > 0.1 * radius:
        shapes.append(Ribbon(path, faded(WHITE, 0.85), pixels=2.0, dashed=True))

    # Ghosts stand at fixed times, for the vehicle to pass through. Of those in one place, the last is drawn.
    gap, present = max(forecast.reach // _GHOSTS, 1), view.body(moment, viewpoint)
    places: list[Array] = []
    for when in range(last - last % gap, first, -gap):
        coming = forecast.moment(when)
        if not forecast.end.scene.is_over(coming.now) and _is_free(coming.point(), places, 1.5 * radius):
            places.append(coming.point())
            ghost = view.body(coming, viewpoint)
            if _differ(ghost, present, radius):
                shapes.append(replace(ghost, ghost=faded(WHITE, 0.24 * min((when - tick) / 40, 1.0))))

    places = []
    for event in [event for event in forecast.events if first <= event.tick <= last][:_MOST_EVENTS]:
        place = forecast.moment(event.tick).point()
        if _is_free(place, places, radius):
            places.append(place)
            label = f"{label_for(event.name)} in {event.time - moment.time:.1f} s"
            shapes.append(Marker(place, label, WHITE, "ring", at_edge=True))
    outlook = view.outlook(forecast.moment(last))
    seconds = f"{forecast.reach / TICKS_PER_SECOND:.3g} s"
    return [*shapes, Legend(f"In {seconds}: {outlook.lower()}" if outlook else f"The next {seconds}", WHITE)]


def _is_free(place: Array, taken: list[Array], room: float) -> bool:
    return all(np.abs(place - other).max() > room for other in taken)


def _differ(one: Solid, other: Solid, radius: float) -> bool:
    moved = np.abs(one.position - other.position).max() > 0.15 * radius
    return bool(moved or np.abs(one.axes - other.axes).max() > 0.2)


def _pinned(view: View, run: Run, tick: float, viewpoint: Viewpoint) -> list[Shape]:
    moment = run.moment(tick)
    _, path = moment.past(POSITION, 30.0, _PATH_POINTS)
    return [
        replace(view.body(moment, viewpoint), ghost=faded(PURPLE, 0.55)),
        Ribbon(path, faded(PURPLE, 0.8), pixels=2.0),
        Legend("Pinned run", PURPLE),
    ]
