"""Finds a target's track in a table: three columns of places, with or without one of times."""

import hashlib
import re
from pathlib import Path

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.formats.files import decode_text, read_bytes
from kinelab.physics.formats.measured.grid import find_grid
from kinelab.physics.formats.measured.questions import Ambiguous, Asker
from kinelab.physics.formats.measured.reader import (
    LARGEST_FILE,
    TIME_HEADING,
    Column,
    number_columns,
    time_columns,
)
from kinelab.physics.formats.measured.stamps import read_stamps
from kinelab.physics.formats.measured.units import TIME_UNITS, sizes_in
from kinelab.physics.formats.track import FARTHEST, TrackFile

MOST_LINES = 200_000
_WIDEST_MAP = 500e3  # m from the first row, at which a flat map is 0.1% short
_LONGEST = 1e6  # s
_DAYS_TO_1980 = 29221  # as a spreadsheet counts them
_EQUATOR, _ECCENTRICITY_SQUARED = 6378137.0, 6.69437999014e-3  # WGS 84
_BEFORE = r"(?:(?:p|pos|position|loc|location|world|gps)[ _.]?)?"
_AFTER = r"(?:[ _.]?(?:pos|position|coord|coordinate))?"
_HEIGHT = r"z|up|alt|altitude|ele|elevation|height"
_KINDS = {  # in the order in which they are looked for
    "target": (r"target[ _.]?x", r"target[ _.]?y", r"target[ _.]?z"),
    "plain": (r"x|east|easting", r"y|north|northing", rf"{_HEIGHT}|down"),
    "map": (r"lon|lng|long|longitude", r"lat|latitude", _HEIGHT),
}
_REMEDIES = {  # a parameter cannot answer a question, so the file has to
    "decimal": "write its numbers with decimal points",
    "separator": "give its columns headings",
    "clock": "write its times in seconds",
    "date_order": "write its dates as 2024-12-31",
}


def track_in(path: Path) -> TrackFile:
    data, asker = read_bytes(path, LARGEST_FILE), Asker(str(path), {}, needs="columns of x, y and z")
    try:
        grid = find_grid(decode_text(data, str(path)), asker, MOST_LINES)
        (columns, clocks), lines = number_columns(grid, asker), grid.lines
        columns = _headed(columns, bool(clocks), asker)
        kind, axes = _axes(columns, asker)
        times = _seconds(columns, asker)
        if times is None and clocks:
            times = read_stamps(next(iter(clocks.values())), lines, asker)
    except Ambiguous as asked:
        raise asker.refusal(f"{asked.question} It has two readings; {_REMEDIES[asked.key]}") from None
    if times is None and (unread := next(filter(TIME_HEADING.fullmatch, grid.headings), None)):
        raise asker.refusal(f"{unread} cannot be read; write it in seconds, or as 2024-12-31 23:59:59")
    if times is None and len(columns) > len(axes):
        asker.notes.append("No column is headed as the time, so it is flown at target_speed.")
    table = np.column_stack([axis.values for axis in axes])
    rows = _usable(table, times, lines, asker)
    table = table[rows] * [
        1.0 if kind == "map" and i < 2 else _metres(axis, asker) for i, axis in enumerate(axes)
    ]
    places = _flattened(table, axes, asker) if kind == "map" else table
    if np.abs(places).max() > FARTHEST:
        line = lines[rows[np.abs(places).max(axis=1).argmax()]]
        raise asker.refusal(f"this place is over {FARTHEST / 1000:,.0f} km from the origin", line)
    has_unit = kind == "map" or any(axis.unit for axis in axes)
    digest = hashlib.sha256(data).hexdigest()
    since = None if times is None else times[rows] - times[rows[0]]
    return TrackFile(path, digest, since, places, has_unit, kind == "map", tuple(asker.notes))


def _headed(columns: dict[str, Column], has_clock: bool, asker: Asker) -> dict[str, Column]:
    """Three columns with no headings are a place, and four are a time and a place."""
    if len(columns) not in (3, 4 - has_clock) or not all(
        re.fullmatch(r"Column \d+", name) for name in columns
    ):
        return columns
    names = ("time", "x", "y", "z")[-len(columns) :]
    asker.notes.append(f"It has no headings, so its columns are taken as {', '.join(names)}.")
    return {name: column._replace(name=name) for name, column in zip(names, columns.values(), strict=True)}


def _axes(columns: dict[str, Column], asker: Asker) -> tuple[str, list[Column]]:
    for kind, patterns in _KINDS.items():
        found = [
            [
                column
                for name, column in columns.items()
                if re.fullmatch(f"(?i){_BEFORE}(?:{pattern}){_AFTER}", name)
            ]
            for pattern in patterns
        ]
        if all(found):
            if twice := next((same for same in found if len(same) > 1), None):
                raise asker.refusal(f"both {twice[0].name} and {twice[1].name} could be one axis; keep one")
            if kind == "target" and "x" in columns:
                asker.notes.append("It holds two paths, of which the target's is taken.")
            return kind, [same[0] for same in found]
    raise asker.refusal(
        "a track needs columns headed x, y and z, or latitude, longitude and altitude; "
        f"its columns of numbers are {', '.join(list(columns)[:8]) or 'none'}"
    )


def _seconds(columns: dict[str, Column], asker: Asker) -> Array | None:
    names = time_columns(columns)
    if len(names) > 1:
        raise asker.refusal(f"both {names[0]} and {names[1]} could be the time; keep one")
    if not names:
        return None
    name, unit, values = columns[names[0]]
    if unit not in TIME_UNITS:
        if unit or (np.abs(values) > 1e11).any():  # too late for seconds since 1970
            raise asker.refusal(f"the unit of {name} is unclear; head it as {name} (s) or {name} (ms)")
        known = values[np.isfinite(values)]
        if len(known) and known.min() > _DAYS_TO_1980 and np.ptp(known) < 1:
            raise asker.refusal(
                f"{name} may be a spreadsheet's dates; head it as {name} (days) or {name} (s)"
            )
        asker.notes.append(f"{name} has no unit, and is taken as seconds.")
    return values * TIME_UNITS.get(unit, 1.0)


def _metres(axis: Column, asker: Asker) -> float:
    sizes = {"": 1.0, **sizes_in("m")}
    if axis.unit not in sizes:
        raise asker.refusal(f"{axis.name} is in {axis.unit}; use one of {', '.join(sizes_in('m'))}")
    return sizes[axis.unit] * (-1 if "down" in axis.name.lower() else 1)


def _usable(table: Array, times: Array | None, lines: list[int], asker: Asker) -> Array:
    """The rows to keep, in the order of their times."""
    whole = np.isfinite(table).all(axis=1) & (True if times is None else np.isfinite(times))
    rows = np.flatnonzero(whole)
    if not whole.all():
        asker.notes.append(
            f"Rows with a gap are left out: {(~whole).sum():,}, from line {lines[whole.argmin()]}."
        )
    if times is not None and len(rows):
        rows = rows[::-1] if (np.diff(times[rows]) <= 0).all() else rows  # the newest first
        steps = np.diff(times[rows])
        if (steps < 0).any():
            line = lines[rows[(steps < 0).argmax() + 1]]
            raise asker.refusal("the time goes back; keep one flight of one vehicle, sorted by time", line)
        repeats = steps < 1e-6
        if (moves := repeats & np.diff(table[rows], axis=0).any(axis=1)).any():
            line = lines[rows[moves.argmax() + 1]]
            raise asker.refusal(
                "it has two places at one time; keep one vehicle, and more digits of time", line
            )
        if steps.sum() > _LONGEST:
            raise asker.refusal(
                f"it lasts {steps.sum():.3g} s; the limit is {_LONGEST:,.0f}. Head the time with its unit"
            )
        rows = rows[np.append(True, ~repeats)]
    if len(rows) < 2:
        raise asker.refusal("a track needs at least two whole rows")
    return rows


def _flattened(table: Array, axes: list[Column], asker: Asker) -> Array:
    """East and north of the first row, on the plane that touches the Earth there. Heights are kept."""
    longitude, latitude = (table[:, i] if axes[i].unit == "rad" else np.radians(table[:, i]) for i in (0, 1))
    if np.abs(latitude).max() > np.pi / 2 or np.abs(longitude).max() > 2 * np.pi:
        raise asker.refusal("its latitude or longitude is out of range; write them in decimal degrees")
    longitude = longitude - longitude[0]
    radius = _EQUATOR / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
    out, east = radius * np.cos(latitude) * np.cos(longitude), radius * np.cos(latitude) * np.sin(longitude)
    polar = radius * (1 - _ECCENTRICITY_SQUARED) * np.sin(latitude)
    out, polar = out - out[0], polar - polar[0]
    if np.linalg.norm([out, east, polar], axis=0).max() > _WIDEST_MAP:
        raise asker.refusal(
            f"it goes over {_WIDEST_MAP / 1000:g} km from its first row, too far for a flat world"
        )
    return np.column_stack([east, polar * np.cos(latitude[0]) - out * np.sin(latitude[0]), table[:, 2]])
