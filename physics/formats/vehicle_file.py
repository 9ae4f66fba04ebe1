"""A vehicle as it was read from a simulator's own file, whatever the format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kinelab.physics.formats.origins import Origin
from kinelab.physics.formats.rewriting import Rewrite
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.params import Values


@dataclass(frozen=True)
class Choices:
    """The user's answers, where a file leaves something open."""

    table: str | None = None
    define: Mapping[str, object] = field(default_factory=dict)
    mass: float | None = None
    mesh: str | None = None  # one of those that the file names


@dataclass(frozen=True)
class Variant:
    """One of the tables, masses or meshes that a file offers."""

    name: str
    about: str
    choices: Choices  # that open it
    chosen: bool = False
    places: tuple[tuple[float, float, float], ...] = ()  # a table's points, in our frame
    state: str = ""  # a table's: "gear down", "gear up" or unknown
    mesh: Path | None = None


@dataclass(frozen=True)
class VehicleFile:
    format: str  # the simulator's name
    scenario: Scenario
    rewrite: Callable[[Values], Rewrite]  # plans how the file would come to give these touchdown values
    files: tuple[Path, ...] = ()  # all that were read, the named one first
    origins: Mapping[str, Origin] = field(default_factory=dict)  # by the parameter's name
    point_origins: tuple[Origin, ...] = ()
    choices: Choices = Choices()
    variants: Mapping[str, tuple[Variant, ...]] = field(default_factory=dict)  # by "table", "mass" and "mesh"
