"""Takes the finished rows of an interrupted sweep back from its CSV, if this command would make them too."""

import csv
import io
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kinelab.physics.analysis.sweep_axes import Axis
from kinelab.physics.analysis.sweep_plan import OK, Result
from kinelab.physics.analysis.sweep_record import described, difference, digest, read_record, record_path
from kinelab.physics.analysis.sweeps import Table
from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import read_text

CHECKED_WHOLE = 256  # rows: a table that nothing vouches for is made again up to this size
_CHECKED_SHARE = 0.1  # of a larger one
_LARGEST = 512 * 2**20  # bytes
_REMEDY = "give the command that made it, or leave out --resume to start again"
_OTHER = "it was made with another source, duration or --set"


def resume(table: Table, path: Path, run: Callable[[Table, Sequence[int]], None]) -> list[str]:
    """Enters the CSV's rows, and returns any warnings. `run` makes some rows of a table, to compare them."""
    text, plan, record = read_text(path, _LARGEST), table.plan, read_record(path)
    if record and (change := difference(record, plan)):
        raise InputError(f"{path}: {_OTHER} ({change}, says {record_path(path)}); {_REMEDY}")
    _read_rows(table, text, path, _other_axes(record, described(plan)))
    kept = [index for index, status in enumerate(table.statuses) if status]
    # An untouched table can differ only by the version that ran it. Any other may not be the record's at all.
    untouched = bool(record and path.is_file() and record.get("table_sha256") == digest(path))
    good = [index for index in kept if table.statuses[index] == OK]
    chosen = sorted({*good[:1], *good[-1:]}) if untouched else _telling_rows(table, kept, good)
    again = Table(table.plan)
    run(again, chosen)
    for index in chosen:
        agree = (again.statuses[index] == OK) == (table.statuses[index] == OK)
        if agree and table.statuses[index] == OK:
            agree = all(map(_rounds_to, again.outcomes[index].tolist(), table.outcomes[index].tolist()))
        if not agree:
            setting = ", ".join(
                f"{n}={v}" for n, v in zip(plan.trial.names, plan.setting(index), strict=True)
            )
            raise InputError(
                f"{path}: {_OTHER}, or another version (the run at {setting} now comes out otherwise); "
                + _REMEDY
            )
        table.outcomes[index] = again.outcomes[index]
    if record or len(chosen) == len(kept):
        return []
    return [
        f"{path} has no record of what made it; {len(chosen):,} of its {len(kept):,} rows were made again "
        "and agree, and the rest are taken on trust"
    ]


def _other_axes(record: dict[str, Any] | None, now: dict[str, Any]) -> str:
    """A finer grid or more samples may hold every old row, so this only explains a row that has no place."""
    if not record or all(record[key] == now[key] for key in ("vary", "sampling")):
        return ""
    spans = " ".join(f"--vary {name}={span}" for name, span in record["vary"].items())
    return f" (the table is of {spans[:200]}, with {record['sampling']})"


def _telling_rows(table: Table, kept: list[int], good: list[int]) -> list[int]:
    """Each outcome's extremes, and a scatter that no symmetry of the grid can fall in with."""
    count = max(CHECKED_WHOLE, round(_CHECKED_SHARE * len(kept)))
    failed = [index for index in kept if table.statuses[index] != OK]
    chosen = {*np.random.default_rng(0).permutation(kept)[:count].tolist(), *failed[:1], *failed[-1:]}
    if good:
        outcomes = table.outcomes[good]
        chosen |= {good[place] for place in (0, -1, *outcomes.argmin(axis=0), *outcomes.argmax(axis=0))}
    return sorted(chosen)


def _rounds_to(exact: float, saved: float) -> bool:
    """A spreadsheet saves what it shows: nine decimals or ten digits, and three digits of a tiny number."""
    if exact == saved or (np.isnan(exact) and np.isnan(saved)):
        return True
    if 0 < abs(exact) < 1e-4 and float(f"{exact:.2e}") == saved:
        return True
    return abs(exact - saved) <= 1e-9 * max(abs(exact), 1.0)


def _read_rows(table: Table, text: str, path: Path, explanation: str) -> None:
    plan = table.plan
    whole_lines = text if text.endswith("\n") else text[: text.rfind("\n") + 1]
    separator = max(",;\t", key=text.partition("\n")[0].count)  # a spreadsheet may have saved it since
    reader, varied = csv.reader(io.StringIO(whole_lines), delimiter=separator), len(plan.axes)
    rows = filter(None, map(_trimmed, reader))
    known = [np.unique(column).tolist() for column in plan.settings.T]
    places = defaultdict(list)
    for index, setting in enumerate(plan.settings.tolist()):
        places[tuple(setting)].append(index)
    try:
        headings = [heading.lower() for heading in next(rows, [])]
        # A scene's new outcomes always come last, so an earlier version's table keeps its own columns.
        if len(headings) - varied > 1 and headings[:-1] == table.headings[: len(headings) - 1]:
            table.keep_outcomes(len(headings) - varied - 1)
        if headings != table.headings:
            raise InputError(f"{path}: its columns are not {', '.join(table.headings)}; {_REMEDY}")
        for row in rows:
            if len(row) != len(table.headings):
                raise ValueError("a row is not whole")
            cells = [cell.replace(",", ".") if separator != "," else cell for cell in row[:-1]]
            place = tuple(map(_place, plan.axes, known, cells))
            table.enter(places[place].pop(0), _result(cells[varied:], row[-1]))
    except InputError:
        raise
    except (ValueError, IndexError, csv.Error):
        raise InputError(
            f"{path}, line {reader.line_num}: this is no run of this sweep{explanation}; {_REMEDY}"
        ) from None


def _place(axis: Axis, known: list[float], cell: str) -> float:
    if not axis.numeric:
        return float([str(value).lower() for value in axis.values].index(cell.lower()))
    number = float(cell)
    after = bisect_left(known, number)
    nearest = min(known[max(after - 1, 0) : after + 1], key=lambda place: abs(place - number))
    if not _rounds_to(nearest, number):
        raise ValueError("no run has this value")
    return nearest


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _result(outcomes: list[str], status: str) -> Result:
    if status.lower() == OK:
        return Result(tuple(map(float, outcomes)), OK)
    if any(outcomes):
        raise ValueError("a failed run has no outcomes, and saving it again would lose these")
    return Result((), status)
