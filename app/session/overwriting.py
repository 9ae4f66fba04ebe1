"""Refuses a save or an export that would destroy a file which holds something else."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from kinelab.physics import InputError, Scenario
from kinelab.physics.formats.files import read_text, reporting_write_errors
from kinelab.physics.formats.input_file import InputFile
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.formats.orbiter.export import is_export
from kinelab.physics.formats.orbiter.reader import TABLE_SUFFIXES
from kinelab.physics.formats.orbiter.vessel import LARGEST_SOURCE

_NOT_SCENARIOS = (*MESH_SUFFIXES, *TABLE_SUFFIXES, ".xml", ".png", ".html", ".htm")


def check_scenario_target(path: Path, scenario: Scenario, source: Path | None) -> None:
    """A scenario may replace the scenario that it was read from, and no other source."""
    check_target(path, scenario, source if source and source.suffix.lower() in _NOT_SCENARIOS else None)


def check_target(path: Path, scenario: Scenario, source: Path | None) -> None:
    """Files are compared by identity, so a link or another spelling of the name hides nothing."""
    for origin in filter(None, (source, *_inputs(scenario))):
        if _same_file(path, origin):
            raise InputError(
                f"{path} was left as it is: the run was read from {origin.name}, which this would destroy; "
                "choose another name"
            )
    with reporting_write_errors(path):
        linked = path.resolve() if path.is_symlink() and path.exists() else None
    if linked and linked.suffix.lower() in _NOT_SCENARIOS:  # such as a header that the vessel includes
        raise InputError(
            f"{path} was left as it is: it is a link to {linked.name}, which this would destroy; "
            "choose another name"
        )


def check_table_target(path: Path, language: str) -> None:
    """A table may replace an earlier export, and nothing that holds more."""
    with reporting_write_errors(path):
        if not path.is_file() or path.stat().st_size == 0:
            return
    with contextlib.suppress(InputError):  # what cannot be read as text is no export
        if is_export(read_text(path, LARGEST_SOURCE), language):
            return
    raise InputError(
        f"{path} was left as it is: it holds more than a table from Kinelab, and the rest would be lost; "
        "choose another name, or copy the table and paste it into the file"
    )


def _inputs(scenario: Scenario) -> Iterator[Path]:
    yield from scenario.version.paths if scenario.version else ()
    yield from (look.file for look in scenario.appearance.values())
    for pin in scenario.study.pins or ():
        yield from _inputs(pin.scenario)
    for values in (scenario.params, *(edit.changes for edit in scenario.edits)):
        yield from (value.path for value in values.values() if isinstance(value, InputFile))


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False
