"""What made a sweep's table. It is kept in a file beside the CSV, which a spreadsheet leaves alone."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kinelab.physics.analysis.sweep_plan import Plan
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import read_text, reporting_write_errors, write_text
from kinelab.physics.formats.input_file import InputFile

FORMAT = 1
_KINDS = {"scene": str, "params": dict, "edits": list, "duration": int | float, "vary": dict, "sampling": str}


def record_path(table: Path) -> Path | None:
    """None for a pipe or a device."""
    with reporting_write_errors(table):
        if table.exists() and not table.is_file():
            return None
        return Path(f"{os.path.realpath(table) if table.is_symlink() else table}.sweep.json")


def write_record(plan: Plan, table: Path) -> None:
    if path := record_path(table):
        with reporting_write_errors(path):
            record = {"format": FORMAT, **described(plan), "table_sha256": digest(table)}
        write_text(path, json.dumps(record, indent=1) + "\n")


def read_record(table: Path) -> dict[str, Any] | None:
    """None where it is missing, damaged or of another format: the rows then have to prove themselves."""
    path = record_path(table)
    try:
        record = json.loads(read_text(path)) if path else None
    except (InputError, ValueError, RecursionError):
        return None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        return None
    return record if all(isinstance(record.get(key), kind) for key, kind in _KINDS.items()) else None


def digest(table: Path) -> str:
    with table.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def described(plan: Plan) -> dict[str, Any]:
    scenario = plan.trial.scenario
    held = {name: value for name, value in scenario.values.items() if name not in plan.trial.names}
    return {
        "scene": scenario.definition.name,
        "scene_sha256": scenario.version.sha256 if scenario.version else None,
        "params": _plain(held),
        "edits": [{"time": edit.time, "set": _plain(edit.changes)} for edit in scenario.edits],
        "duration": plan.trial.ticks / TICKS_PER_SECOND,
        "vary": {axis.name: axis.text() for axis in plan.axes},
        "sampling": "a grid" if plan.random is None else f"--random {plan.random} --seed {plan.seed}",
    }


def difference(record: Mapping[str, Any], plan: Plan) -> str:
    """The first thing that would give the same setting another result, or nothing."""
    now = described(plan)
    for key in ("scene", "duration"):
        if record[key] != now[key]:
            return f"the {key} was {record[key]}, and is now {now[key]}"
    if record.get("scene_sha256") != now["scene_sha256"]:
        return "the scene's code has changed"
    if list(record["vary"]) != list(now["vary"]):
        return f"it varied {', '.join(record['vary'])}"
    defaults = plan.trial.scenario.definition.params.defaults  # for a parameter that is newer than the record
    for name, value in now["params"].items():
        if (old := record["params"].get(name, _plain(defaults[name]))) != value:
            change = f"{name} was {json.dumps(old)}, and is now {json.dumps(value)}"
            return change if len(change) < 120 else f"{name} has changed"
    return "its timed edits differ" if record["edits"] != now["edits"] else ""


def _plain(value: Any) -> Any:
    """As JSON gives it back. A file is known by its bytes, wherever it lies."""
    if isinstance(value, InputFile):
        return {"sha256": list(value.digests)}
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value
