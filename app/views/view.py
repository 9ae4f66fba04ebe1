"""The contract between a scene's view and the window."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from kinelab.app.views.shapes import WHITE, Colour, Shape, Solid, World
from kinelab.app.views.water import Water
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.history import History
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.channels import Event
from kinelab.physics.spec.params import Range, Values

POSITION = ("x", "y", "z")
TARGET = ("target_x", "target_y", "target_z")
FLAT_CAMERAS = ("side", "top", "front")  # without perspective; every scene has them
TRUE_SIZE = "true size"  # in place of a camera, for an export: nothing is drawn enlarged
ROTATION = tuple(f"r_{row}{column}" for row in "xyz" for column in "xyz")
Table: TypeAlias = Callable[[Sequence[str]], Array]  # some channels by name, with a row for each moment


@dataclass(frozen=True)
class Moment:
    """A run at one instant. Whatever a view draws depends on this alone, so it pauses and replays."""

    time: float
    now: Mapping[str, float]
    values: Values
    history: History  # up to this instant
    events: Sequence[Event] = ()
    scenario: Scenario | None = None  # the starting values and the edits, for what eases in after one

    def point(self, names: Sequence[str] = POSITION) -> Array:
        return np.array([self.now[name] for name in names])

    def vector(self, name: str) -> Array:
        return self.point([f"{name}_{axis}" for axis in "xyz"])

    def rotation(self) -> Array:
        return self.point(ROTATION).reshape(3, 3)

    def last(self, name: str) -> Event | None:
        return next((event for event in reversed(self.events) if event.name == name), None)

    def past(self, names: Sequence[str], seconds: float, samples: int) -> tuple[Array, Array]:
        """The ages and rows of some channels, oldest first and ending now.

        Rows are taken at fixed ticks, so that a trail does not shimmer as it grows.
        """
        ticks = round(seconds * TICKS_PER_SECOND)
        table = self.history.recent(["time", *names], ticks)
        stride = max(ticks // samples, 1)
        table = table[:, (table.shape[1] - self.history.ticks) % stride :: stride]
        count = table[0].searchsorted(self.time - 1e-9)
        ages, rows = np.zeros(count + 1), np.empty((count + 1, len(names)))
        ages[:-1] = self.time - table[0, :count]
        rows[:-1], rows[-1] = table[1:, :count].T, [self.now[name] for name in names]
        return ages, rows

    def smoothed(self, names: Sequence[str], seconds: float) -> Array:
        """A weighted mean over the recent past, for a camera that no frame rate can shake."""
        if (asked := (*names, seconds)) not in self._means:
            ticks = round(seconds * TICKS_PER_SECOND)
            table = self.history.recent(["time", *names], ticks)
            first = table[1:, 0] if table.size else self.point(names)
            weights = np.sin(np.minimum((self.time - table[0]) * (math.pi / seconds), math.pi)) ** 2
            # Before the run began, everything was as it started.
            self._means[asked] = first + (table[1:] - first[:, None]) @ weights * (2 / ticks)
        return self._means[asked].copy()

    @cached_property
    def _means(self) -> dict[tuple[object, ...], Array]:
        """A frame asks for each more than once, and a ghost's moment lasts for many frames."""
        return {}


class Framing(NamedTuple):
    """What the camera should look at."""

    focus: Array
    radius: float  # of the ball to keep in view
    heading: float = 0.0  # radians anticlockwise from +x, which the chase camera follows
    together: Array | None = None  # (n, 3): the places that the wide camera keeps in view
    cockpit: tuple[Array, Array] | None = None  # the pilot's eye and axes
    floor: float = 0.0  # the height of ground that is only a backdrop
    course: float | None = None  # a steady heading for the side, top and front cameras, in place of that one
    chase_field: float = 0.0  # degrees, where the chase camera has to see more than the others
    dip: float = 0.0  # radians by which the eye is lowered, to look up at something tall

    @property
    def square_to(self) -> float:
        return self.heading if self.course is None else self.course


class Viewpoint(NamedTuple):
    """How the scene is being looked at."""

    eye: Array
    overlays: frozenset[str]
    camera: str

    @property
    def wide(self) -> bool:
        """Whether the camera holds all of a framing's `together` in view."""
        return self.camera in ("wide", *FLAT_CAMERAS)


class Mount(NamedTuple):
    """The place of a user's model."""

    position: Array
    axes: Array  # with any enlargement
    box: Array  # in those axes, the low and the high corner of what it stands in for


class Overlay(NamedTuple):
    name: str
    label: str
    on: bool = True  # until the user says otherwise


class Control(NamedTuple):
    """Keys, and a game controller's axis, that hold a parameter away from its resting value."""

    param: str
    label: str
    keys: tuple[str, str]  # toward the low end and toward the high end of its slider; either may be ""
    axis: str = ""  # pyglet's name for it, after a minus sign if it runs the other way


class Aim(NamedTuple):
    """Where the camera starts."""

    mode: str
    azimuth: float  # degrees anticlockwise from +x, from the focus to the eye
    elevation: float
    zoom: float = 1.0


class Offer(NamedTuple):
    """A page's button, or a part of it that is folded away, which the palette offers too."""

    label: str
    help: str
    folded: bool = False


class Page(NamedTuple):
    """A page of a side panel. Its function is named, not imported, so that a view loads no ImGui."""

    side: Literal["left", "right"]
    title: str
    draw: str  # "module:function", which is given the UiContext
    help: str = ""
    offers: tuple[Offer, ...] = ()
    sets: tuple[str, ...] = ()  # the parameters, or groups of them, whose place is here


class Importer(NamedTuple):
    """Brings a kind of file into the view's scene. Its function is named, as a page's is."""

    suffixes: tuple[str, ...]
    opens: str  # "module:function", which is given the UiContext and a path, or pasted text
    # For a file on the command line, and whether --set came with it: does it leave questions for a dialog?
    # It raises InputError for a file that is no use.
    asks: Callable[[Path, bool], bool] = lambda path, with_settings: True
    only_when_shown: bool = False  # it changes the run on show, where others open a new one
    pasted: str = ""  # what it takes from the clipboard, in words


class Law(NamedTuple):
    """A tuned chase, as it is exported."""

    template: str  # in assets/code/
    flags: Collection[str]  # the parts of it that these values need
    values: Mapping[str, object]
    notes: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class View:
    world: Callable[[Values], World]
    framing: Callable[[Moment], Framing]
    shapes: Callable[[Moment, Viewpoint], list[Shape]]
    # The vehicle alone, for ghosts of the future and of a pinned run.
    body: Callable[[Moment, Viewpoint], Solid | Sequence[Solid]]
    aim: Aim
    plots: tuple[tuple[str, ...], ...]
    map: tuple[str, str, str]  # what the Map page first offers: two parameters and an outcome
    # Where the vehicle is at other moments, for the paths of the future and of a pinned run.
    track: Callable[[Moment, Table], Array | None] = lambda moment, table: table(POSITION)
    target_track: Callable[[Moment, Table], Array | None] = lambda moment, table: None
    target_colour: Colour = WHITE
    cameras: tuple[str, ...] = ("orbit", "chase", "fixed")
    # Titles for the channels that it can name better than their help does.
    titles: Callable[[Values], Mapping[str, str]] = lambda values: {}
    from_start: bool = False  # its run is over in seconds, so it opens looping, with edits from the start
    overlays: tuple[Overlay, ...] = ()
    controls: tuple[Control, ...] = ()
    # Other controls, for values under which the keys should drive something else.
    other_controls: Callable[[Values], tuple[Control, ...]] = lambda values: ()
    actions: Mapping[str, str] = field(default_factory=dict)  # a key for each flag that it sets
    pages: tuple[Page, ...] = ()
    importers: tuple[Importer, ...] = ()
    # Sliders' ranges that suit a user's own vehicle, from the present values and those it opened with.
    slider_ranges: Callable[[Values, Values], Mapping[str, Range]] = lambda values, opened: {}
    # Builds whatever is slow to draw for the first time, on a thread that may take its time.
    prepare: Callable[[Values], object] = lambda values: None
    # The parameters to show above the folded groups, where they are not the scene's main ones.
    first_params: Callable[[Values], str] = lambda values: ""
    first_outcomes: Callable[[Values], str] = lambda values: ""  # in the comparison of pinned runs
    # By parameter and option: words that say more than the option's name.
    option_titles: Callable[[Values], Mapping[str, Mapping[str, str]]] = lambda values: {}
    invitation: str = ""  # a first thing to try with the defaults
    # Other plots, for values that `plots` do not suit.
    other_plots: Callable[[Values], tuple[tuple[str, ...], ...]] = lambda values: ()
    # A stand-in for the first moment, which runs no kernel, to show while they are compiled.
    preview: Callable[[Scenario], Moment | None] = lambda scenario: None
    water: Callable[[Moment], Water | None] = lambda moment: None  # the waves, if the world's sea has any
    # Words for where a forecast ends, such as the attitude that a hull will float at.
    outlook: Callable[[Moment], str] = lambda moment: ""
    # Marks for what a forecast holds besides its events, from the present and the forecast's last moment.
    foresee: Callable[[Moment, Moment], list[Shape]] = lambda moment, end: []
    # Where a user's model goes. With none, it takes the axes and the size of the first solid of `body`.
    mount: Callable[[Moment], Mount | None] = lambda moment: None
    roles: tuple[str, ...] = ("vehicle",)  # the solids that a user's model may stand in for
    # Marks for a pinned run, from its moment, its name and colour, and the moment of the run on show.
    pin_marks: Callable[[Moment, str, Colour, Moment], list[Shape]] = lambda moment, name, tint, shown: []
    places: str = ""  # a parameter that lists places, which can be dragged in the view while it applies
    law: Callable[[Values], Law] | None = None  # for a chase that can be exported as code
    # Tacview's tags for a role, where it is not a boat on the sea, a car on the apron or an aircraft.
    tacview_types: Mapping[str, str] = field(default_factory=dict)

    def usual_plots(self, values: Values) -> tuple[tuple[str, ...], ...]:
        return self.other_plots(values) or self.plots

    def usual_controls(self, values: Values) -> tuple[Control, ...]:
        return self.other_controls(values) or self.controls

    def solids(self, moment: Moment, viewpoint: Viewpoint) -> Sequence[Solid]:
        body = self.body(moment, viewpoint)
        return [body] if isinstance(body, Solid) else body

    @property
    def usual_overlays(self) -> frozenset[str]:
        return frozenset(overlay.name for overlay in self.overlays if overlay.on)
