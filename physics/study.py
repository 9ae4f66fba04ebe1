"""How a run is being looked into: its plots, pins, overlays, spreads and edit mode. No kernel sees it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from kinelab.physics.core.compiler import Array

if TYPE_CHECKING:
    from kinelab.physics.scenario import Scenario

Span: TypeAlias = tuple[float, float]

LIVE, FROM_START = EDIT_MODES = ("live", "from_start")
LAYOUTS = ("side", "wide", "large")
PLOT_KINDS = ("time", "against", "spectrum")
# Okabe and Ito's, with a violet for their blue, which is the present run's.
PIN_COLOURS = ("#cc79a7", "#009e73", "#e69f00", "#9a86f5", "#d55e00", "#f0e442")
MOST_PINS = len(PIN_COLOURS)
MOST_PLOTS, MOST_CHANNELS, MOST_OVERLAYS = 8, 4, 8
MOST_SAMPLES = 100_000  # in one overlay, so that a scenario with eight stays within its size limit
LONGEST_NAME, LONGEST_CREDIT = 80, 300
DURATIONS = (0.5, 120.0)  # s that an edit from the start may simulate again
USUAL_DURATION = 10.0
LARGEST_FIGURE = 1e30  # in a range or a sample; a drawing overflows far beyond it


@dataclass(frozen=True)
class Plot:
    channels: tuple[str, ...]
    kind: str = "time"
    against: str = ""  # the channel along the bottom, for that kind
    x_range: Span | None = None  # None to fit; plots against time share the study's `time_range` instead
    y_range: Span | None = None  # of the first unit's axis; the others follow in proportion


@dataclass(frozen=True, eq=False)
class Samples:
    """Measured values at times in seconds, which never decrease. A value is NaN in a gap."""

    times: Array
    values: Array

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Samples) and self.text == other.text)

    def __hash__(self) -> int:
        return hash(self.text)

    @cached_property
    def text(self) -> str:
        """A line a sample, which reads back to the same bits."""
        return "".join(f"{time!r} {value!r}\n" for time, value in np.c_[self.times, self.values].tolist())


@dataclass(frozen=True)
class Overlay:
    """Measured data over a channel. The samples stay as they were read, so lining them up loses nothing."""

    name: str
    channel: str
    samples: Samples
    scale: float = 1.0  # the channel's units in one of the samples'
    offset: float = 0.0  # added after that
    delay: float = 0.0  # s added to its times
    credit: str = ""

    @cached_property
    def times(self) -> Array:
        return self.samples.times + self.delay

    @cached_property
    def values(self) -> Array:
        return self.samples.values * self.scale + self.offset


@dataclass(frozen=True)
class Pin:
    """Another run of the same scene, kept for comparison. No two of a study's pins share a colour."""

    scenario: "Scenario"
    colour: str  # as "#cc79a7"
    name: str = ""  # with none, it is called by the parameters in which it differs


@dataclass(frozen=True)
class Study:
    """What is None was never chosen, and is left to the scene and the window."""

    edit_mode: str | None = None
    duration: float | None = None  # s that an edit from the start simulates
    loop: Span | None = None  # the stretch that then plays over and over
    time_range: Span | None = None
    layout: str | None = None
    plots: tuple[Plot, ...] | None = None
    pins: tuple[Pin, ...] | None = None
    overlays: tuple[Overlay, ...] = ()
    spreads: tuple[tuple[str, float], ...] = ()  # standard deviations, by a parameter's or a component's name
