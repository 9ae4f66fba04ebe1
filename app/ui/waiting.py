"""What the view shows while the physics is not ready: the scene at its start, and what is being done."""

from kinelab.app.frames.annotations import caption
from kinelab.app.frames.camera import saved_camera
from kinelab.app.frames.frame import Frame, frame_of
from kinelab.app.frames.painter import LARGE, Box
from kinelab.app.live.preparation import PATIENCE
from kinelab.app.session.lab import Lab
from kinelab.app.ui.list_painter import ListPainter
from kinelab.app.views.shapes import BLACK, SKY, faded

_BAR_WIDTH = 320.0


def preview(lab: Lab, aspect: float) -> Frame | None:
    """For a launch, which has no run to show yet."""
    if not lab.opening or lab.awaited is None or lab.awaited.scene != lab.opening:
        return None
    view = lab.tabs[lab.opening].view
    if (moment := view.preview(lab.awaited)) is None:
        return None
    return frame_of(
        view, moment, saved_camera(view, lab.awaited.view, lambda text: None), frozenset(), aspect
    )


def draw_waiting(lab: Lab, box: Box, opening_for: float, over_scene: bool) -> None:
    paint, progress = ListPainter(), lab.preparing
    progress = progress if progress and progress.is_long else None
    if text := progress.work if progress else _words(lab, opening_for):
        x, y = box.x + box.width / 2, box.y + (box.height - 105 if over_scene else box.height / 2)
        caption(paint, text, (x, y), LARGE, widest=box.width - 40)
        if progress:
            width = min(_BAR_WIDTH, box.width - 40)
            paint.box(Box(x - width / 2 - 2, y - 16, width + 4, 10), faded(BLACK, 0.62), 5)
            paint.box(Box(x - width / 2, y - 14, max(width * progress.share, 6), 6), SKY, 3)


def _words(lab: Lab, opening_for: float) -> str:
    if lab.opening and opening_for > PATIENCE:
        return f"Preparing the {lab.tabs[lab.opening].scene.name} scene"
    if lab.snapshot or lab.opening:
        return ""
    if lab.tasks.compiling:
        return "Preparing the scene. The first time, compiling it takes a few seconds"
    return "No scene is open. Choose one above, or drop a file"
