"""What the annotations are drawn with. Places and sizes are in points, from the top left."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

from kinelab.app.views.shapes import Colour

TEXT, SMALL, LARGE = 15.0, 13.0, 18.0  # the height of a line
Point: TypeAlias = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Painter(Protocol):
    """The stroke of a ring or an outline lies inside its shape."""

    def width_of(self, text: str, size: float) -> float: ...

    def text(self, corner: Point, text: str, size: float, colour: Colour) -> None: ...

    def box(self, box: Box, colour: Colour, rounding: float = 0.0) -> None: ...

    def disc(self, centre: Point, radius: float, colour: Colour) -> None: ...

    def ring(self, centre: Point, radius: float, colour: Colour, thickness: float) -> None: ...

    def line(self, start: Point, end: Point, colour: Colour, thickness: float) -> None: ...

    def polygon(self, corners: Sequence[Point], colour: Colour) -> None:
        """It is convex, and its corners run clockwise."""

    def outline(self, corners: Sequence[Point], colour: Colour, thickness: float) -> None: ...


def font_folder() -> Path:
    """The fonts that imgui-bundle ships, found without importing it."""
    package = find_spec("imgui_bundle")
    assert package and package.origin
    return Path(package.origin).parent / "assets" / "fonts"
