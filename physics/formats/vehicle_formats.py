"""The one table of vehicle formats. A format gives a reader, and its `VehicleFile` carries its writer."""

import os
from collections.abc import Callable
from pathlib import Path

from kinelab.physics.formats.jsbsim.reader import JSBSIM_SUFFIXES, read_jsbsim
from kinelab.physics.formats.orbiter.reader import TABLE_SUFFIXES
from kinelab.physics.formats.orbiter.vehicle import read_orbiter
from kinelab.physics.formats.vehicle_file import Choices, VehicleFile

_READERS: dict[str, Callable[[Path, Choices], VehicleFile]] = {
    **dict.fromkeys(TABLE_SUFFIXES, read_orbiter),
    **dict.fromkeys(JSBSIM_SUFFIXES, read_jsbsim),
}
VEHICLE_SUFFIXES = tuple(_READERS)


def is_vehicle_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in _READERS


def read_vehicle_file(path: Path | str, choices: Choices | None = None) -> VehicleFile:
    """A text is a pasted table of Orbiter's."""
    if isinstance(path, str):
        return read_orbiter(path, choices or Choices())
    return _READERS[path.suffix.lower()](path, choices or Choices())
