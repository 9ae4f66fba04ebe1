"""A landing test: the vehicle meets the ground as asked, and is followed until it stops."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.analysis.gear import point_names
from kinelab.physics.analysis.landing_setup import landing_changes, split_wishes
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.orbiter_contact import DEEPEST
from kinelab.physics.core.stance import STANCES
from kinelab.physics.cursor import Cursor
from kinelab.physics.errors import InputError
from kinelab.physics.scenes import get_scene
from kinelab.physics.scenes.touchdown.loading import loaded_mass
from kinelab.physics.scenes.touchdown.params import PARAMS
from kinelab.physics.scenes.touchdown.readouts import standing_of
from kinelab.physics.scenes.touchdown.table import firm_points, places_of, retracted
from kinelab.physics.spec.body import STANDARD_GRAVITY
from kinelab.physics.spec.params import Values

LONGEST = 120.0  # s for which a landing is followed
_HURRIED = 5.0  # s
HARDEST = 50.0  # m/s at which the search gives up
_TIPPED = math.radians(60)  # from the attitude in which it stands on that ground
_STOPPED = 0.05  # m/s over the ground
_CALM = 0.005  # m/s toward the ground and, at its furthest point, from turning
_STRIDE, _PRECISION = 0.25, 0.01  # m/s, in the search


class Leg(NamedTuple):
    number: int  # from 1, in the file's order
    name: str
    role: str  # "support", "hull", "feeler" or "stowed"
    peak_load: float  # N, along the ground's normal
    peak_travel: float  # m


@dataclass(frozen=True)
class Landing:
    approach: dict[str, float]
    limits: dict[str, float]  # 0 for none
    failures: tuple[str, ...]  # why it does not survive
    points: tuple[Leg, ...]
    peak_g: float
    bounce: float  # m: the widest gap under its lowest point, after the first touch
    tail_strike: bool | None  # whether a hull point behind the CG touched; None if there is none to tell
    struck: tuple[int, ...]  # the numbers of all hull points that touched
    tipped_over: bool
    stopping_distance: float | None  # m over the ground; None if it had not stopped
    duration: float  # s for which it was followed
    notes: tuple[str, ...]
    changes: dict[str, Any] = field(repr=False)  # the parameters that play it

    @property
    def survives(self) -> bool:
        return not self.failures


class Hardest(NamedTuple):
    sink_rate: float | None  # m/s, to 0.01; None if even the gentlest landing fails
    failures: tuple[str, ...]  # of the landing just past it; none if the search gave up at HARDEST


def land(values: Values, **wishes: Any) -> Landing:
    """For the touchdown scene's values. The keywords are declared in landing_setup.py."""
    return _land(PARAMS.completed(values), *split_wishes(wishes), hurry=False)


def hardest_landing(values: Values, **wishes: Any) -> Hardest:
    """The sink rate up to which the vehicle survives, with the rest of the approach as given.

    Harder need not mean worse, so the search climbs from 0 in strides before it halves the last one.
    """
    values, (approach, limits) = PARAMS.completed(values), split_wishes(wishes)

    def failures(hundredths: int, hurry: bool) -> tuple[str, ...]:
        return _land(values, {**approach, "sink_rate": hundredths * _PRECISION}, limits, hurry).failures

    found = _search(partial(failures, hurry=True))
    if found.sink_rate is not None and failures(round(found.sink_rate / _PRECISION), hurry=False):
        return _search(partial(failures, hurry=False))  # it fails late in its run
    return found


def _search(failures: Callable[[int], tuple[str, ...]]) -> Hardest:
    if why := failures(0):
        return Hardest(None, why)
    low = high = 0
    while not why:
        if high * _PRECISION >= HARDEST:
            return Hardest(HARDEST, ())
        low, high = high, min(high + max(round(_STRIDE / _PRECISION), high // 4), round(HARDEST / _PRECISION))
        why = failures(high)
    while high - low > 1:
        middle = (low + high) // 2
        if found := failures(middle):
            high, why = middle, found
        else:
            low = middle
    return Hardest(round(low * _PRECISION, 2), why)


class _Watch:
    """Follows a run's rows, in the ground's frame."""

    def __init__(self, start: Cursor) -> None:
        values = start.values
        names = ["time", *(channel.name for channel in start.scene.channels_for(values))]
        self._columns = {name: place for place, name in enumerate(names)}
        self._to_world, self._places = np.array(start.model.to_world), places_of(values)[firm_points(values)]
        self._up = standing_of(values).up
        self._place = self._vectors(start.row[None], "")[0]
        self.bounce = self.path = 0.0
        self.tipped = self.calm = False
        self.stopped_after: float | None = 0.0

    def _vectors(self, rows: Array, prefix: str) -> Array:
        first = self._columns[f"{prefix}x"]
        return np.asarray(rows[:, first : first + 3] @ self._to_world)

    def see(self, rows: Array) -> None:
        first = self._columns["r_xx"]
        normals = self._to_world[:, 2] @ rows[:, first : first + 9].reshape(-1, 3, 3)  # in the body's axes
        places, velocities = self._vectors(rows, ""), self._vectors(rows, "v")
        self.tipped |= bool((normals @ self._up).min() < math.cos(_TIPPED))
        gaps = places[:, 2] + (normals @ self._places.T).min(axis=1)
        self.bounce = max(self.bounce, float(gaps.max()))
        steps = np.linalg.norm(np.diff(np.vstack([self._place, places])[:, :2], axis=0), axis=1)
        paths = self.path + np.cumsum(steps)
        moving = np.flatnonzero(np.linalg.norm(velocities[:, :2], axis=1) > _STOPPED)
        if len(moving) or self.stopped_after is None:
            after = moving[-1] + 1 if len(moving) else 0
            self.stopped_after = float(paths[after]) if after < len(rows) else None
        self._place, self.path = places[-1], float(paths[-1])
        turning = np.radians(np.abs(self._vectors(rows, "omega_")).max()) * np.abs(self._places).max()
        self.calm = max(np.abs(velocities[:, 2]).max(), turning) < _CALM and gaps.max() < 0


def _land(values: Values, approach: dict[str, float], limits: dict[str, float], hurry: bool) -> Landing:
    """In a hurry it ends at the first failure, or a few seconds after the lift has gone."""
    if values["gravity"] == 0:
        raise InputError("with no gravity nothing keeps it on the ground; set the gravity")
    changes = landing_changes(values, approach)
    values = {**values, **changes}
    cursor = Cursor.at_start(get_scene("touchdown"), values)
    watch, roles = _Watch(cursor), _roles(values)
    lifted_until = 2 * approach["lift_time"] if approach["lift"] else 0.0
    while cursor.time < min(LONGEST, lifted_until + _HURRIED if hurry else LONGEST):
        for stretch in cursor.follow((), cursor.tick + TICKS_PER_SECOND // 2):
            watch.see(stretch.rows)
            cursor = stretch.end
        over = watch.calm and watch.stopped_after is not None and cursor.time > lifted_until
        if over or watch.tipped or (hurry and _verdict(cursor, roles, limits)[2]):
            break
    legs, peak_g, failures = _verdict(cursor, roles, limits)
    failures = ["It tips over."] * watch.tipped + failures
    struck = tuple(leg.number for leg in legs if leg.role == "hull" and leg.peak_travel > 0)
    aft = places_of(values) @ STANCES[standing_of(values).up_axis][0] < 0
    tail = [leg.peak_travel > 0 for leg in legs if leg.role == "hull" and aft[leg.number - 1]]
    notes = []
    if "hull" not in roles:
        notes.append("It has no points on its hull, so a strike there cannot be seen.")
    if cursor.time >= LONGEST and not watch.tipped:
        notes.append(f"It was still moving after {LONGEST:g} s, and was followed no further.")
    if cursor.time < lifted_until and not failures:
        notes.append("The lift had not yet ended, so the gear never bore the whole weight.")
    return Landing(
        approach,
        limits,
        tuple(failures),
        legs,
        peak_g,
        watch.bounce,
        any(tail) if tail else None,
        struck,
        watch.tipped,
        None if watch.tipped else watch.stopped_after,
        cursor.time,
        tuple(notes),
        changes,
    )


def end_of_travel(values: Values) -> float:
    """Where the contact law itself has a leg bottom out; 0 if it never does."""
    return float({"orbiter": DEEPEST, "physical": values["compression_limit"]}.get(values["contact_law"], 0))


def _roles(values: Values) -> list[str]:
    roles = np.where(firm_points(values), "hull", "feeler").astype(object)
    roles[standing_of(values).supports] = "support"
    roles[retracted(values)] = "stowed"
    return list(roles)


def _verdict(
    cursor: Cursor, roles: list[str], limits: dict[str, float]
) -> tuple[tuple[Leg, ...], float, list[str]]:
    """The peaks so far, and each limit that they have passed."""
    values, peaks = cursor.values, cursor.state.peaks
    columns = zip(point_names(values), roles, peaks["load"].tolist(), peaks["depth"].tolist(), strict=False)
    legs = tuple(Leg(number, *column) for number, column in enumerate(columns, start=1))
    peak_g = float(peaks["load"][-1]) / (loaded_mass(values) * STANDARD_GRAVITY)
    supports = [leg for leg in legs if leg.role == "support"]
    deepest = max(supports, key=lambda leg: leg.peak_travel)
    heaviest = max(supports, key=lambda leg: leg.peak_load)
    stop = end_of_travel(values)
    failures = []
    if struck := [leg.name for leg in legs if leg.role == "hull" and leg.peak_travel > 0]:
        failures.append(f"The hull strikes the ground at {', '.join(struck)}.")
    if 0 < limits["max_g"] < peak_g:
        failures.append(f"It exceeds {limits['max_g']:g} g.")
    if 0 < limits["max_load"] < heaviest.peak_load:
        failures.append(f"The load on {heaviest.name} exceeds {limits['max_load']:g} N.")
    if 0 < limits["max_travel"] < deepest.peak_travel:
        failures.append(f"The travel of {deepest.name} exceeds {limits['max_travel']:g} m.")
    elif 0 < stop < deepest.peak_travel:
        failures.append(f"It bottoms out: {deepest.name} goes past {stop:g} m.")
    return legs, peak_g, failures
