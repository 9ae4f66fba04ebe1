"""What a view can ask to have drawn. Places are in the world, in metres; colours are sRGB with alpha."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from kinelab.app.views.relief import Relief, ridges
from kinelab.app.views.water import Rings, Spray, Stain, Water
from kinelab.physics.core.compiler import Array

Colour: TypeAlias = tuple[float, float, float, float]


def colour(code: str, alpha: float = 1.0) -> Colour:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return (red / 255, green / 255, blue / 255, alpha)


def faded(base: Colour, alpha: float) -> Colour:
    return (base[0], base[1], base[2], alpha)


# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
ORANGE, SKY, GREEN = colour("#e69f00"), colour("#56b4e9"), colour("#009e73")
YELLOW, BLUE, VERMILION, PURPLE = colour("#f0e442"), colour("#0072b2"), colour("#d55e00"), colour("#cc79a7")
WHITE, BLACK = colour("#ffffff"), colour("#101216")


class Patch(NamedTuple):
    """A stretch of a mesh's indices that has one material."""

    first: int
    size: int
    texture: Array | None  # rows of RGBA bytes, from the top
    repeats: tuple[bool, bool]
    cutoff: float  # a texel with less alpha is a hole
    two_sided: bool


@dataclass(frozen=True, eq=False)
class Mesh:
    """Rows of position, normal, colour and gloss. The renderer keeps its copy for as long as this lives."""

    vertices: Array
    indices: Array
    two_sided: bool = False
    patches: tuple[Patch, ...] = ()  # with any, each row ends with its place in the texture
    coarse: "Mesh | None" = None  # fewer triangles, for its shadow and its outline

    @property
    def silhouette(self) -> "Mesh":
        return self.coarse or self


@dataclass(slots=True)
class Solid:
    mesh: Mesh
    position: Array
    axes: Array = field(default_factory=lambda: np.eye(3))  # columns: the mesh's axes, with any scale
    ghost: Colour | None = None  # drawn see-through in this colour, and casting no shadow
    buried: bool = False  # a ghost of the part that is under the ground
    # A user's model takes the place of the vehicle or the target. Labels and outlines may cross only scenery.
    role: Literal["", "vehicle", "target", "scenery"] = ""


@dataclass(slots=True)
class Outline:
    """The edge of some solids' silhouette. It shows through the ground, and never over a real solid."""

    solids: Sequence[Solid]
    colour: Colour
    dashed: bool = False


@dataclass(slots=True)
class Ribbon:
    """A line that faces the camera, at least `pixels` wide however far away it is."""

    points: Array
    colours: Array | Colour
    width: Array | float = 0.0
    pixels: float = 2.0
    dashed: bool = False
    on_top: bool = False


@dataclass(slots=True)
class Puffs:
    """Soft round particles. Those that glow add their light, and the rest cover what is behind."""

    centres: Array
    radii: Array
    colours: Array
    glow: bool = False


@dataclass(slots=True)
class Triangles:
    """Unlit, see-through triangles, with a colour a corner."""

    corners: Array
    colours: Array


@dataclass(slots=True)
class Marker:
    """A symbol of fixed size on the screen, which shows through everything."""

    position: Array
    label: str = ""
    colour: Colour = WHITE
    symbol: Literal["quartered", "dot", "ring", "halo", "diamond", "cross", "brackets", "speck", "none"] = (
        "dot"
    )
    at_edge: bool = False  # when out of sight, wait at the edge of the view


@dataclass(slots=True)
class Arrow:
    start: Array
    end: Array
    colour: Colour


@dataclass(slots=True)
class Legend:
    """A line of the key in the corner of the view."""

    text: str
    colour: Colour | None = None
    style: Literal["line", "dashed", "arrow", "outline", "coil", "specks"] = "line"


@dataclass(slots=True)
class Banner:
    """The scene's state, in a few words at the top of the view."""

    text: str
    colour: Colour = WHITE


Shape: TypeAlias = (
    Solid | Outline | Ribbon | Puffs | Triangles | Marker | Arrow | Legend | Banner | Stain | Rings | Spray
)
_PLACES: dict[type, tuple[str, ...]] = {
    Solid: ("position",),
    Ribbon: ("points",),
    Puffs: ("centres",),
    Triangles: ("corners",),
    Marker: ("position",),
    Arrow: ("start", "end"),
}


def moved(shape: Shape, offset: Array, rotation: Array | None = None) -> Shape:
    """A copy that is turned about the origin, and then shifted."""
    turn = np.eye(3) if rotation is None else rotation
    changes = {name: getattr(shape, name) @ turn.T + offset for name in _PLACES.get(type(shape), ())}
    if isinstance(shape, Solid):
        changes["axes"] = turn @ shape.axes
    if isinstance(shape, Outline):
        changes["solids"] = [moved(solid, offset, rotation) for solid in shape.solids]
    return replace(shape, **changes)


_WHEN_SHAPED = {"apron": "runway", "country": "terrain"}  # stand in for surfaces that are only drawn flat


@dataclass(frozen=True)
class World:
    surface: Literal["sea", "apron", "country", "road", "runway", "terrain", "moon"]
    slope: float = 0.0  # radians, rising toward +x
    bump_height: float = 0.0  # of ridges: short for their `relief`
    bump_spacing: float = 1.0
    water: Water | None = None  # a sea with waves; without it, a sea is flat
    relief: Relief | None = None

    def __post_init__(self) -> None:
        if self.bump_height > 0:
            object.__setattr__(self, "relief", ridges(self.bump_height, self.bump_spacing))
        if self.relief:
            object.__setattr__(self, "surface", _WHEN_SHAPED.get(self.surface, self.surface))

    @cached_property
    def ground_axes(self) -> Array:
        c, s = math.cos(self.slope), math.sin(self.slope)
        return np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]])

    def heights_under(self, places: Array) -> Array:
        """The ground's, over its mean plane, under each row of places in the world."""
        if self.relief is None:
            return np.zeros(len(places))
        x, y, _ = (places @ self.ground_axes).T
        return self.relief.heights(x, y)


_ROUND_ABOUT = np.array([(x, y, 0) for x in np.linspace(-1, 1, 9) for y in (-1, 0, 1)])


@dataclass
class Picture:
    world: World
    time: float
    shapes: list[Shape]
    subject: Array  # the centre and radius of a ball round whatever casts shadows
    subject_radius: float
    backdrop: list[Ribbon | Triangles] = field(default_factory=list)  # stands in for the sky and the surface

    @cached_property
    def ground_span(self) -> tuple[float, float]:
        """The lowest and the highest that the ground stands round the subject."""
        if self.world.relief is None:
            return 0.0, 0.0
        heights = self.world.heights_under(self.subject + self.subject_radius * _ROUND_ABOUT)
        return float(heights.min()), float(heights.max())

    def ground_plane(self, eye: Array, height: float) -> tuple[float, ...]:
        """The shaders' uniform `ground`: the normal, and the eye's height over a plane at this height."""
        normal = self.world.ground_axes[:, 2]
        return (*normal, eye @ normal - height)
