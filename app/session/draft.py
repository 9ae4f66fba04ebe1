"""A run as a piece of the user's work: where it came from, and whether it is safe on disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kinelab.physics import Appearance, Scenario
from kinelab.physics.formats.vehicle_file import VehicleFile
from kinelab.physics.spec.params import Values
from kinelab.physics.study import Study


@dataclass(frozen=True, eq=False)
class OpenVehicle:
    source: Path | str  # a simulator's file, or pasted text
    file: VehicleFile
    stamps: dict[Path, object]  # of its files, as they were read


@dataclass(eq=False)
class Draft:
    """It follows its run through being displaced by another, and brought back by undo."""

    scenario: Scenario  # as the physics last had it
    opened: Values = field(default_factory=dict)  # the values that a slider's reset goes back to
    source: Path | None = None  # the file that it was read from, in any format
    path: Path | None = None  # where Save writes
    changes: int = 0  # counts the edits that were accepted
    saved: int = 0  # that count at the last save
    copy: Path | None = None  # its recovery copy,
    copied: object = None  # and a stamp of what that is known to hold
    restored_from: Path | None = None  # an earlier copy, which stays until this run is on disk again
    vehicle: OpenVehicle | None = None  # that it was opened as
    study: Study = field(default_factory=Study)  # the physics is handed none of it but the pins
    appearance: Mapping[str, Appearance] = field(default_factory=dict)

    @property
    def unsaved(self) -> bool:
        return self.changes != self.saved
