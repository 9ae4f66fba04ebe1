"""Finds a road's profile in a table: a column of distances, and one or two of heights."""

import re

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.formats.measured.grid import find_grid
from kinelab.physics.formats.measured.questions import Ambiguous, Asker
from kinelab.physics.formats.measured.reader import TIME_HEADING, Column, number_columns
from kinelab.physics.formats.measured.units import TIME_UNITS, sizes_in, split_heading

_DISTANCE = re.compile(r"(?i)[xs]|.*(?:dist|station|chainage|position|offset|weg|strecke).*")
_HEIGHT = re.compile(r"(?i)[zh]|.*(?:height|elev|profile|altitude|höhe|hoehe).*")
_SIDES = re.compile(r"(?i)r|z_?r|rwp|.*(?:right|rechts).*"), re.compile(r"(?i)l|z_?l|lwp|.*(?:left|links).*")
_WANTED = "head the columns distance and height, or distance, left and right"
_METRES = sizes_in("m") | {"mi": 1609.344}


def is_headed_as_profile(start: str) -> bool:
    headings = find_grid(start.rpartition("\n")[0] or start, Asker("", {})).headings
    names = [split_heading(heading) for heading in headings]
    timed = any(TIME_HEADING.fullmatch(name) or unit in TIME_UNITS for name, unit in names)
    return not timed and any(_DISTANCE.fullmatch(name) for name, _ in names)


def profile_columns(text: str, source: str) -> tuple[Array, Array, list[str]]:
    """In metres: rising distances, and one track or the right and the left; with notes for the user."""
    asker = Asker(source, {}, needs="a column of distances and one of heights")
    try:
        grid = find_grid(text, asker)
        columns = list(number_columns(grid, asker)[0].values())
    except Ambiguous as doubt:
        raise asker.refusal(f"{doubt.question} Write decimals with a point, and {_WANTED}") from None
    chosen = _chosen(columns, asker)
    for column in chosen:
        if column.unit and column.unit not in _METRES:
            raise asker.refusal(f"{column.name} is in {column.unit}; use one of {', '.join(_METRES)}")
    if TIME_HEADING.fullmatch(chosen[0].name):
        raise asker.refusal(f"{chosen[0].name} is no distance; {_WANTED}")
    if len(chosen) == 2 and any(side.fullmatch(chosen[1].name) for side in _SIDES):
        asker.notes.append(f"Only {chosen[1].name} holds heights, so it serves both sides.")
    if bare := [column.name for column in chosen if not column.unit]:
        asker.notes.append(f"No unit is given for {' or '.join(bare)}, so metres are taken.")
    table = np.array([column.values * _METRES[column.unit or "m"] for column in chosen])
    whole = np.isfinite(table).all(axis=0)
    table, lines = table[:, whole], np.array(grid.lines)[whole]
    if len(lines) < 2 or np.ptp(table[0]) == 0:
        raise asker.refusal("it needs at least two rows at different distances")
    if not whole.all():
        first = grid.lines[int(whole.argmin())]
        asker.notes.append(f"Rows with a gap are left out: {np.count_nonzero(~whole):,}, from line {first}.")
    steps = np.diff(table[0])
    if (steps <= 0).all():
        table = table[:, ::-1]
    elif (steps < 0).any():
        line = int(lines[(steps < 0).argmax() + 1])
        raise asker.refusal("the distance goes back; keep one road to a file, in order of distance", line)
    return table[0], table[1:], asker.notes


def _chosen(columns: list[Column], asker: Asker) -> list[Column]:
    """The distance, and then the tracks."""

    def named(pattern: re.Pattern[str], among: list[Column]) -> list[Column]:
        return [column for column in among if pattern.fullmatch(column.name)]

    if len(columns) < 2:
        raise asker.refusal(f"it needs {asker.needs}")
    distances = named(_DISTANCE, columns)
    if len(columns) == 2:
        swapped = not distances and named(_HEIGHT, columns[:1]) and not named(_HEIGHT, columns[1:])
        second = len(distances) == 1 and distances[0] is columns[1]
        return columns[::-1] if swapped or second else columns
    others = [column for column in columns if not any(column is distance for distance in distances)]
    right, left = (named(side, others) for side in _SIDES)
    tracks = right + left if len(right) == len(left) == 1 else named(_HEIGHT, others)
    if len(distances) != 1 or not (len(tracks) == 1 or len(right) == len(left) == 1):
        names = ", ".join(column.name for column in columns[:8])
        raise asker.refusal(f"its columns ({names}) do not say which is which; {_WANTED}")
    return distances + tracks
