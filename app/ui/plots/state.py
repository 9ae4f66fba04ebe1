"""What the plots remember from one frame to the next."""

from collections.abc import Hashable

from kinelab.app.plotting.figures import ON_DARK, ON_LIGHT, Figure, Palette
from kinelab.app.ui.context import UiContext
from kinelab.physics.study import Span


class PlotsState:
    def __init__(self) -> None:
        self.cursor: float | None = None  # the time pointed at in any plot, a frame ago
        self.pointed: float | None = None  # and in this frame
        self.lit: object = None  # the name of the run, or the overlay, whose key is pointed at
        self.span: Span | None = None  # the time on show, which glides to a new fit
        self.gliding = False
        self.of: object = None  # the run that it was shown for
        self.figures: dict[int, tuple[Hashable, Figure]] = {}  # by plot, each with what it was made from
        self.titles: dict[int, float] = {}  # the height that each took
        self.tick_before_click = 0.0
        self.dragged = False


def palette_of(ui: UiContext) -> Palette:
    return ON_LIGHT if ui.lab.settings.theme == "light" else ON_DARK
