"""Puts the lab's frame together: the present, the ghosts of its future, and a pinned run."""

from collections.abc import Sequence

from kinelab.app.frames.frame import Frame, frame_of, speed_note
from kinelab.app.frames.run import Run
from kinelab.app.session.future import PATH_POINTS, future
from kinelab.app.session.lab import Lab
from kinelab.app.session.notices import Notice
from kinelab.app.views import view_of
from kinelab.app.views.shapes import PURPLE, Legend, Outline, Ribbon, Shape, faded
from kinelab.app.views.view import Moment, View
from kinelab.physics import SceneError
from kinelab.physics.authoring.loops import EndlessLoop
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
    view = view_of(lab.tab.scene, plain=True) if plain else lab.tab.view
    frame = frame_of(view, moment, lab.tab.camera, lab.overlays(), aspect)
    frame.add(lab.pages.highlights)
    if lab.forecast and not lab.forecast.end.scene.is_over(moment.now):
        frame.add(future(view, lab.forecast, frame))
    if lab.snapshot and (pinned := lab.snapshot.pinned):
        # A run that was pinned before a reload keeps its own version of the code, and of the view.
        frame.add(_pinned(view_of(pinned.cursor.scene, plain=plain), pinned, lab.tick, view, frame))
    frame.add(speed_note(lab.filmed_at or 1.0))
    return frame


def _pinned(view: View, run: Run, tick: float, shown: View, frame: Frame) -> list[Shape]:
    moment = run.moment(tick)

    def table(names: Sequence[str]) -> Array:
        return moment.past(names, 30.0, PATH_POINTS)[1]

    solids = view.solids(moment, frame.viewpoint)
    shapes: list[Shape] = [Outline(solids, PURPLE)]
    if solids:
        path = view.track(moment, table)
    else:  # a chart, which has to share the scales of the one on show
        path = shown.track(frame.moment, table) if frame.moment.now.keys() <= moment.now.keys() else None
    if path is not None:
        shapes.append(Ribbon(path, faded(PURPLE, 0.8), pixels=2.0))
    return [*shapes, Legend("Pinned run", PURPLE, "outline")]
