"""Puts the lab's frame together: the present, the ghosts of its future, and the pinned runs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kinelab.app.frames.frame import Frame, frame_of, speed_note
from kinelab.app.plotting.compared import PinnedRun
from kinelab.app.session.future import PATH_POINTS, future, path_line, would_bury
from kinelab.app.session.lab import Lab
from kinelab.app.session.notices import Notice
from kinelab.app.session.spreading import cloud
from kinelab.app.views import view_of
from kinelab.app.views.appearances import dressed
from kinelab.app.views.shapes import Legend, Marker, Outline, Shape
from kinelab.app.views.view import Moment, Table, View
from kinelab.physics import SceneError
from kinelab.physics.authoring.loops import EndlessLoop
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array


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
    looks = lab.tab.draft.appearance
    view = dressed(view_of(lab.tab.scene, plain=True) if plain else lab.tab.view, looks)
    frame = frame_of(view, moment, lab.tab.camera, lab.overlays(), aspect)
    frame.add(lab.pages.highlights)
    if lab.forecast and not lab.forecast.end.scene.is_over(moment.now):
        frame.add(future(view, lab.forecast, frame, lab.playing))
    reach = lab.forecaster.horizon
    for pinned in lab.pins:
        # A run that was pinned before a reload keeps its own version of the code, and of the view.
        own = dressed(view_of(pinned.run.cursor.scene, plain=plain), looks)
        frame.add(_pinned(own, pinned, view, frame, reach))
    frame.add(cloud(lab, view, frame))
    frame.add(speed_note(lab.filmed_at or 1.0))
    return frame


def _pinned(view: View, pinned: PinnedRun, shown: View, frame: Frame, reach: int) -> list[Shape]:
    """Its outline, its path so far and, dashed, its path for `reach` more ticks."""
    run, tint, tick = pinned.run, pinned.colour, frame.moment.time * TICKS_PER_SECOND
    moment = run.moment(round(tick, 6))
    solids, over = view.solids(moment, frame.viewpoint), run.cursor.scene.is_over(moment.now)
    shapes: list[Shape] = [
        Legend(pinned.name, tint, "outline"),
        Outline([] if over or would_bury(solids, frame) else solids, tint),
        *([] if pinned.is_present else view.pin_marks(moment, pinned.name, tint, frame.moment)),
    ]

    def past(names: Sequence[str]) -> Array:
        return moment.past(names, 30.0, PATH_POINTS)[1]

    def draw_path(table: Table, dashed: bool) -> None:
        if solids:
            path = view.track(moment, table)
        else:  # a chart, which has to share the scales of the one on show
            path = shown.track(frame.moment, table) if frame.moment.now.keys() <= moment.now.keys() else None
        shapes.extend(path_line(frame, path, tint, dashed))

    draw_path(past, dashed=False)
    first, last = int(tick) + 1, min(int(tick) + reach, run.recording.ticks - 1)
    if last > first and not over:
        stride = max(reach // PATH_POINTS, 1)

        def ahead(names: Sequence[str]) -> Array:
            rows = run.recording.table(list(names), first, last + 1).T
            return np.vstack([moment.point(names), rows[-first % stride :: stride], rows[-1]])

        draw_path(ahead, dashed=True)
        marks = view.foresee(moment, run.moment(last))
        shapes += [replace(mark, colour=tint) for mark in marks if isinstance(mark, Marker)]
    return shapes
