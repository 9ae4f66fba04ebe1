"""Puts the lab's frame together: the present, the ghosts of its future, and a pinned run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinelab.app.frames.frame import Frame, frame_of
from kinelab.app.frames.run import Run
from kinelab.app.live.forecast import Forecast
from kinelab.app.session.lab import Lab
from kinelab.app.session.notices import Notice
from kinelab.app.views import view_of
from kinelab.app.views.shapes import PURPLE, WHITE, Legend, Marker, Ribbon, Shape, Solid, faded
from kinelab.app.views.view import Moment, View, Viewpoint
from kinelab.app.wording.labels import label_for
from kinelab.physics import SceneError
from kinelab.physics.authoring.loops import EndlessLoop
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array

_GHOSTS = 4
_PATH_POINTS = 250
_MOST_EVENTS = 4


def compose(lab: Lab, moment: Moment, aspect: float) -> Frame:
    """Where a user's view fails, the plain one stands in. It is told once, until other values mend it."""
    tab = lab.tab
    if not tab.view_hangs:
        try:
            frame = _frame(lab, moment, aspect, plain=False)
            if tab.view_failed not in (None, moment.values):
                tab.view_failed = None
                lab.notices.dismiss("view")
            return frame
        except SceneError as error:
            tab.view_hangs = isinstance(error.__cause__, EndlessLoop)
            if tab.view_failed is None or tab.view_hangs:
                lab.notices.post(Notice(f"{error}\nThe run goes on, with a plain view.", True, "view"))
            tab.view_failed = moment.values
    return _frame(lab, moment, aspect, plain=True)


def _frame(lab: Lab, moment: Moment, aspect: float, plain: bool) -> Frame:
    view = view_of(lab.tab.scene, plain=True) if plain else lab.tab.view
    frame = frame_of(view, moment, lab.tab.camera, lab.overlays(), aspect)
    frame.add(lab.pages.highlights)
    if lab.forecast and not lab.forecast.end.scene.is_over(moment.now):
        frame.add(_future(view, lab.forecast, moment, frame.viewpoint, frame.picture.subject_radius))
    if lab.snapshot and (pinned := lab.snapshot.pinned):
        # A run that was pinned before a reload keeps its own version of the code, and of the view.
        frame.add(_pinned(view_of(pinned.cursor.scene, plain=plain), pinned, lab.tick, view, frame))
    return frame


def _future(
    view: View, forecast: Forecast, moment: Moment, viewpoint: Viewpoint, radius: float
) -> list[Shape]:
    tick = moment.time * TICKS_PER_SECOND
    first, last = max(int(tick) + 1, forecast.first), forecast.last(tick)

    def track(ticks: Sequence[int] | Array) -> Array | None:
        """From the present on."""

        def table(names: Sequence[str]) -> Array:
            cells = np.ix_(
                [forecast.columns[name] for name in names], np.asarray(ticks, int) - forecast.first
            )
            return np.vstack([moment.point(names), forecast.rows[cells].T])

        return view.track(moment, table)

    stride = max(forecast.reach // _PATH_POINTS, 1)
    path = track(np.append(np.arange(first + -first % stride, last, stride), last))
    shapes: list[Shape] = []
    if path is not None and np.ptp(path, axis=0).max() > 0.1 * radius:
        shapes.append(Ribbon(path, faded(WHITE, 0.85), pixels=2.0, dashed=True))

    # Ghosts stand at fixed times, for the vehicle to pass through. Of those in one place, the last is drawn.
    gap, present = max(forecast.reach // _GHOSTS, 1), view.solids(moment, viewpoint)
    times = range(last - last % gap, first, -gap)
    stops = track(times)
    places: list[Array] = []
    for index, when in enumerate(times, start=1):
        coming, place = forecast.moment(when), np.zeros(3) if stops is None else stops[index]
        if not forecast.end.scene.is_over(coming.now) and _is_free(place, places, 1.5 * radius):
            places.append(place)
            tint = faded(WHITE, 0.24 * min((when - tick) / 40, 1.0))
            shapes += [
                replace(s, ghost=tint) for s in _moving(view.solids(coming, viewpoint), present, radius)
            ]

    places = []
    events = [event for event in forecast.events if first <= event.tick <= last][:_MOST_EVENTS]
    stops = track([event.tick for event in events])
    for event, place in zip(events, () if stops is None else stops[1:], strict=False):
        if _is_free(place, places, radius):
            places.append(place)
            label = f"{label_for(event.name)} in {event.time - moment.time:.1f} s"
            shapes.append(Marker(place, label, WHITE, "ring", at_edge=True))
    outlook = view.outlook(forecast.moment(last))
    seconds = f"{forecast.reach / TICKS_PER_SECOND:.3g} s"
    return [*shapes, Legend(f"In {seconds}: {outlook.lower()}" if outlook else f"The next {seconds}", WHITE)]


def _is_free(place: Array, taken: list[Array], room: float) -> bool:
    return all(np.abs(place - other).max() > room for other in taken)


def _moving(coming: Sequence[Solid], present: Sequence[Solid], radius: float) -> list[Solid]:
    """Without the scenery, and none at all where nothing has moved far."""
    if len(coming) != len(present):
        still = {(solid.position.tobytes(), solid.axes.tobytes()) for solid in present}
        return [s for s in coming if (s.position.tobytes(), s.axes.tobytes()) not in still]
    changes = [
        max(
            np.abs(one.position - other.position).max() / (0.15 * radius),
            np.abs(one.axes - other.axes).max() / (0.2 * min(np.linalg.norm(other.axes, axis=0).max(), 1)),
        )
        for one, other in zip(coming, present, strict=True)
    ]
    far = max(changes, default=0) > 1
    return [solid for solid, change in zip(coming, changes, strict=True) if far and change > 0]


def _pinned(view: View, run: Run, tick: float, shown: View, frame: Frame) -> list[Shape]:
    moment = run.moment(tick)

    def table(names: Sequence[str]) -> Array:
        return moment.past(names, 30.0, _PATH_POINTS)[1]

    shapes: list[Shape] = [
        replace(s, ghost=faded(PURPLE, 0.55)) for s in view.solids(moment, frame.viewpoint)
    ]
    if shapes:
        path = view.track(moment, table)
    else:  # a chart, which has to share the scales of the one on show
        path = shown.track(frame.moment, table) if frame.moment.now.keys() <= moment.now.keys() else None
    if path is not None:
        shapes.append(Ribbon(path, faded(PURPLE, 0.8), pixels=2.0))
    return [*shapes, Legend("Pinned run", PURPLE)]
