"""A target's track, as it was read from its file."""

from dataclasses import dataclass, field
from pathlib import Path

from kinelab.physics.core.compiler import Array
from kinelab.physics.formats.input_file import InputFile, read_once

SUFFIXES = (".csv", ".tsv", ".txt")
FARTHEST = 1e7  # m from the origin


@dataclass(frozen=True)
class TrackFile(InputFile):
    times: Array | None = field(compare=False, repr=False)  # s from the first row, always rising
    places: Array = field(compare=False, repr=False)  # in the file's own axes; in metres if `has_unit`
    has_unit: bool = field(compare=False, repr=False)
    on_map: bool = field(compare=False, repr=False)  # it was in latitude and longitude
    notes: tuple[str, ...] = field(compare=False, repr=False)


def read_track(path: Path) -> TrackFile:
    # Only now: the reader of tables imports the scenes, which import this.
    from kinelab.physics.formats.measured.tracks import track_in

    return read_once(track_in, path)
