"""A response as its users get it, from any source."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from kinelab.physics.analysis.hulls import is_scenario, loaded_hull
from kinelab.physics.analysis.response.linear import MOTIONS, Linear
from kinelab.physics.analysis.response.road import OnRoad
from kinelab.physics.analysis.response.steady import SteadyRun, steady_run
from kinelab.physics.analysis.response.waves import InWaves
from kinelab.physics.analysis.vehicles import open_vehicle
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.statics import Mode
from kinelab.physics.errors import InputError
from kinelab.physics.formats.sources import Source, open_built_in
from kinelab.physics.formats.vehicle_formats import is_vehicle_file
from kinelab.physics.scenario import Scenario
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.params import Values, number_within, plain_name

MOST_POINTS = 2000
_LINEAR: dict[str, type[OnRoad | InWaves]] = {each.scene: each for each in (OnRoad, InWaves)}
_ROUND_A_PEAK = np.array([-3, -2, -1.4, -1, -0.6, -0.3, 0, 0.3, 0.6, 1, 1.4, 2, 3])  # in damping ratios
_FREQUENCIES = (1e-4, 1e4)  # Hz


@dataclass(frozen=True, eq=False)
class Response:
    """Steady amplitudes over that of the road or the waves, with an entry for each frequency."""

    kind: str  # "road" or "waves"
    height: float  # of the road or the waves, crest to trough
    frequency: Array  # Hz
    speed: Array | None  # at which a vehicle meets each frequency
    heave: Array  # of the CG
    pitch: Array
    roll: Array
    units: dict[str, str]
    phases: dict[str, Array]  # degrees by which each leads a crest at the front wheels, or at a hull's CG
    untrue: tuple[str, ...]  # why each entry cannot be trusted at this height; "" where it can
    modes: dict[str, Mode]
    without_drag: dict[str, Array] | None  # a hull's amplitudes, in waves too low for drag to matter
    notes: tuple[str, ...] = ()
    runs: tuple[SteadyRun, ...] = ()  # real runs, if they were asked for

    @property
    def period(self) -> Array:
        return 1 / self.frequency

    @property
    def amplitudes(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in MOTIONS}

    def across(self, against: str) -> Array:
        """Its "frequency", "speed" or "period"."""
        return np.asarray(getattr(self, against))

    def is_flat(self, motion: str) -> bool:
        """Whether nothing drives that motion, but for rounding and a hull's facets."""
        return bool(self.amplitudes[motion].max() < (1e-6 if self.speed is not None else 5e-3))

    def place(self, frequency: float, against: str) -> float:
        """Where a frequency lies along one of those."""
        if against == "period":
            return 1 / frequency
        return frequency * float(self.across(against)[0] / self.frequency[0])

    def untrue_spans(self) -> Iterator[tuple[int, int, str]]:
        """The first and last entry of each stretch that cannot be trusted, and why."""
        for reason, members in groupby(range(len(self.untrue)), self.untrue.__getitem__):
            if reason:
                rows = list(members)
                yield rows[0], rows[-1], reason


def linear_of(scene: str, values: Values, named: Iterable[str] = ()) -> Linear:
    """A wind sea's or a calm's `wave_height` is no regular wave's, unless the user has just `named` it."""
    if scene not in _LINEAR:
        raise InputError(f"{scene} has no road or waves to respond to; name a vehicle or a hull")
    let_go = {param.name: param.default for param in get_scene(scene).params if param.group == "Pull"}
    if values.get("sea", "regular") != "regular" and "wave_height" not in map(plain_name, named):
        let_go["wave_height"] = 0.0  # which stands for low waves
    return _LINEAR[scene]({**values, **let_go})


def curve_frequencies(linear: Linear) -> Array:
    """The usual ones, with more round each peak, and the one at which it is being shaken."""
    usual = linear.usual_frequencies()
    peaks = [natural * (1 + ratio * _ROUND_A_PEAK) for natural, ratio in linear.modes.values() if ratio < 0.1]
    every = np.unique(np.concatenate([usual, *peaks, [linear.present or usual[0]]]))
    return np.asarray(every[(usual.min() <= every) & (every <= usual.max())])


def response_of(linear: Linear, frequencies: Array) -> Response:
    solved, scales = linear.solve(frequencies), linear.scales(frequencies)

    def amplitudes(motions: Array) -> dict[str, Array]:
        return dict(zip(MOTIONS, (np.abs(motions) * scales).T.round(12), strict=True))

    untrue = np.select(list(solved.faults.values()), list(solved.faults), "")
    sizes = amplitudes(solved.motions)
    phases = dict(zip(MOTIONS, np.degrees(np.angle(solved.motions)).T, strict=True))
    return Response(
        kind=linear.kind,
        height=linear.height,
        frequency=frequencies,
        speed=frequencies * linear.wavelength if linear.wavelength else None,
        heave=sizes["heave"],
        pitch=sizes["pitch"],
        roll=sizes["roll"],
        units=dict(zip(MOTIONS, linear.units, strict=True)),
        phases={name: np.where(sizes[name] > 1e-9, phases[name], 0.0) for name in MOTIONS},
        untrue=tuple(untrue.tolist()),
        modes=linear.modes,
        without_drag=None if solved.without_drag is None else amplitudes(solved.without_drag),
        notes=linear.notes,
    )


def spaced_frequencies(linear: Linear, count: int = 15) -> Array:
    """Some across the usual range, evenly in speed or in period, for a table or for real runs."""
    usual = linear.usual_frequencies()
    if linear.wavelength:
        return np.linspace(0, usual.max(), count + 1)[1:]
    periods = np.linspace(0, 1 / usual.min(), count + 1)[1:]
    return np.asarray(1 / periods[periods >= 1 / usual.max()])


def chosen_frequencies(
    linear: Linear,
    frequencies: Sequence[float] | None,
    speeds: Sequence[float] | None,
    periods: Sequence[float] | None,
) -> Array | None:
    lists = {"frequencies": frequencies, "speeds": speeds, "periods": periods}
    given = {name: figures for name, figures in lists.items() if figures is not None}
    if not given:
        return None
    (name, figures), *others = given.items()
    if others:
        raise InputError(f"both {name} and {others[0][0]} are given; keep one")
    if name == "speeds" and not linear.wavelength:
        raise InputError("a hull lies still in its waves, so it has no speeds; give periods or frequencies")
    listed = np.ravel(np.array(figures, object))
    if not 1 <= len(listed) <= MOST_POINTS:
        raise InputError(f"there are {len(listed)} {name}; give 1 to {MOST_POINTS}")
    unit = {"frequencies": "Hz", "speeds": "m/s", "periods": "s"}[name]
    found = np.array([number_within(f"one of the {name}", each, _FREQUENCIES, unit) for each in listed])
    return 1 / found if name == "periods" else found / (linear.wavelength or 1) if name == "speeds" else found


def shaken(source: Source, params: Values) -> Scenario:
    """A vehicle's or a hull's scenario, with the values that its edits leave."""
    if not isinstance(source, Scenario) and is_vehicle_file(source):
        return open_vehicle(source, **params)
    if not is_scenario(source):
        return loaded_hull(source, params)
    scenario = open_built_in(source, " or ".join(_LINEAR))
    edited = {name: value for edit in scenario.edits for name, value in edit.changes.items()}
    scenario = replace(scenario, params={**scenario.params, **edited}, edits=(), time=None)
    return loaded_hull(scenario, params) if scenario.scene == InWaves.scene else scenario.with_params(params)


def response(
    source: Source,
    *,
    frequencies: Sequence[float] | None = None,
    speeds: Sequence[float] | None = None,
    periods: Sequence[float] | None = None,
    runs: bool = False,
    **params: Any,
) -> Response:
    """Heave, pitch and roll against frequency: a vehicle's on a sine road, or a hull's in regular waves.

    Give one of `frequencies` (Hz), `speeds` (m/s) and `periods` (s), or take enough to draw the curves by.
    `runs` also simulates each that is given, or up to 15. Other keywords set the scene's parameters,
    or read a file as those of `open_vehicle` and `hydro` do.
    """
    scenario = shaken(source, params)
    linear = linear_of(scenario.scene, scenario.values, params)
    chosen = chosen_frequencies(linear, frequencies, speeds, periods)
    found = response_of(linear, curve_frequencies(linear) if chosen is None else chosen)
    simulated = (spaced_frequencies(linear) if chosen is None else chosen).tolist() if runs else []
    steady = tuple(steady_run(linear, frequency) for frequency in simulated)
    return replace(found, notes=(*scenario.notes, *found.notes), runs=steady)
