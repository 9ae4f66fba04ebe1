"""The parameters that give a target a course of the user's own, and the route that they make."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.targets import NO_ROUTE, route_through, timed_route
from kinelab.physics.errors import InputError
from kinelab.physics.formats.track import FARTHEST, SUFFIXES, TrackFile, read_track
from kinelab.physics.spec.declare import choice, flag, number
from kinelab.physics.spec.file_param import FileParam
from kinelab.physics.spec.params import Group, Param, Values, Vector
from kinelab.physics.spec.units import DEGREES_PER_SECOND

MOST_WAYPOINTS = 100
WAYPOINT = Vector("waypoint", (0, 0, 0), "", unit="m", limits=(-FARTHEST, FARTHEST), slider=(-4000, 4000))
_TRACK, _KEYS = ("target_path", "track"), ("target_path", "keys")
# For each way to write a place: the columns that hold east, north and up, and the metres in its unit.
_AXES = {"z_up": ([0, 1, 2], 1.0), "unity": ([0, 2, 1], 1.0), "unreal": ([1, 0, 2], 0.01)}
Places = tuple[tuple[float, ...], ...]


class Waypoints(Param):
    kind = "places"

    def check(self, value: object) -> Places:
        rows = value.tolist() if isinstance(value, np.ndarray) else value
        rows = [row for row in rows.split(";") if row.strip()] if isinstance(rows, str) else rows
        if not isinstance(rows, Sequence) or not 1 <= len(rows) <= MOST_WAYPOINTS:
            raise InputError(f"{self.name} must be a list of {self.allowed()}")
        places = []
        for count, row in enumerate(rows, start=1):
            try:
                places.append(WAYPOINT.check(row))
            except InputError as error:
                raise InputError(f"place {count} of {self.name}: {error}") from None
        return tuple(places)

    def text(self, value: Any) -> str:
        return f"{len(value)} place{'s' * (len(value) > 1)}"

    def allowed(self) -> str:
        return f"1 to {MOST_WAYPOINTS} places, as x,y,z; x,y,z"


@dataclass(frozen=True, kw_only=True)
class TrackParam(FileParam):
    kind = "track"
    holds = TrackFile
    suffixes = SUFFIXES

    def read(self, path: Path) -> TrackFile:
        return read_track(path)

    def implies(self, value: Any) -> Values:
        on_map = {"track_place": "at_start"} if value and value.on_map else {}
        return {"target_path": "track", **on_map} if value else {}


def waypoints(default: Places) -> Any:
    help = "The places that it flies through from its start, in a smooth curve."
    return Waypoints("", default, help, live=False, hidden=True, when=("target_path", "waypoints"))


def track_place(default: str) -> str:
    help = "Fly the track where its file says, or move it so that it begins at the target's start."
    return choice(default, help, options=("as_written", "at_start"), live=False, when=_TRACK)


# fmt: off
class OwnCourse(Group, title="Target"):
    """A scene adds `waypoints`, `track_place`, `target_speed`, and the three options of `target_path`."""

    waypoints_loop = flag(True, "Fly back to the start and round again, or else straight on.",
        live=False, when=("target_path", "waypoints"))
    track_file: Any = TrackParam("", "", "A CSV of the target's places, with or without times.",
        live=False, hidden=True, when=_TRACK)
    track_axes = choice("z_up", "The file's axes: east, north and up in metres, or a game engine's own.",
        options=tuple(_AXES), live=False, when=_TRACK)
    target_max_turn_rate = number(40, "The target's rate of turn at full stick.",
        unit=DEGREES_PER_SECOND, limits=(0, 360), slider=(5, 90), when=_KEYS)
    target_stick_yaw = number(0, "The target's nose to the right.",
        limits=(-1, 1), slider=(-1, 1), when=_KEYS)
    target_stick_pitch = number(0, "The target's nose up.", limits=(-1, 1), slider=(-1, 1), when=_KEYS)
    target_throttle = number(0, "Takes the target to between half and one and a half times its speed.",
        limits=(-1, 1), slider=(-1, 1), when=_KEYS)
# fmt: on


class Route(NamedTuple):
    knots: Array  # as core/targets.py has them; none if the target follows no route
    closed: bool = False
    timed: bool = False


def route_of(values: Values, start: Sequence[float], heading: float | None = None) -> Route:
    """A track that is moved to the start is also turned, if a heading is given for it to set out on."""
    if values["target_path"] == "waypoints":
        return _through((tuple(start), *values["waypoints"]), values["waypoints_loop"])
    if values["target_path"] == "track" and values["track_file"]:
        moved = tuple(start) if values["track_place"] == "at_start" else None
        return _along(values["track_file"], values["track_axes"], moved, heading)
    return Route(NO_ROUTE)


@lru_cache(maxsize=16)  # a model is built again at every edit
def _through(places: Places, closed: bool) -> Route:
    return Route(route_through(np.array(places, float), closed), closed)


@lru_cache(maxsize=4)
def _along(track: TrackFile, axes: str, start: tuple[float, ...] | None, heading: float | None) -> Route:
    columns, unit = _AXES["z_up" if track.on_map else axes]
    places = track.places[:, columns] * (1.0 if track.has_unit else unit)
    if start is not None:
        places = places - places[0]
        east, north, _ = places[(np.hypot(places[:, 0], places[:, 1]) > 1).argmax()]  # once it is under way
        turn = 0.0 if heading is None else math.atan2(east, north) - heading
        cosine, sine = math.cos(turn), math.sin(turn)
        places = places @ np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]]) + start
    if track.times is None:
        return Route(route_through(places, False))
    return Route(timed_route(track.times, places), timed=True)


def course_cautions(values: Values, route: Route) -> list[str]:
    path, track = values["target_path"], values["track_file"]
    if track and path != "track":
        return [f"{track.path.name} is flown only with target_path = track."]
    if path in ("waypoints", "track") and not len(route.knots):
        cause = "No track_file is given" if path == "track" and not track else "The route has no length"
        return [f"{cause}, so the target flies straight."]
    notes = [f"{track.path.name}: {note}" for note in track.notes] if track else []
    if len(route.knots) and (lowest := route.knots[:, 3].min()) < -1:
        remedy = "check its axes and its place" if track else "raise a waypoint"
        notes.append(f"The target's route goes {-lowest:.0f} m under the ground; {remedy}.")
    return notes
