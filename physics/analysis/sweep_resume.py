"""Takes the finished rows of an interrupted sweep back from its CSV."""

import csv
import io
from collections import defaultdict
from pathlib import Path

import numpy as np

from kinelab.physics.analysis.sweep_plan import OK, Result
from kinelab.physics.analysis.sweeps import Table
from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import read_text

_LARGEST = 512 * 2**20  # bytes
_REMEDY = "give the command that made it, or leave out --resume to start again"


def resume(table: Table, path: Path) -> None:
    """A CSV does not say what was held fixed, so two of its runs are made again to prove that it matches."""
    text, plan = read_text(path, _LARGEST), table.plan
    whole_lines = text if text.endswith("\n") else text[: text.rfind("\n") + 1]
    separator = max(",;\t", key=text.partition("\n")[0].count)  # a spreadsheet may have saved it since
    reader, varied = csv.reader(io.StringIO(whole_lines), delimiter=separator), len(plan.axes)
    rows = filter(None, map(_trimmed, reader))
    places = defaultdict(list)
    for index, setting in enumerate(plan.settings.tolist()):
        places[tuple(setting)].append(index)
    try:
        if [heading.lower() for heading in next(rows, [])] != table.headings:
            raise InputError(f"{path}: its columns are not {', '.join(table.headings)}; {_REMEDY}")
        for row in rows:
            if len(row) != len(table.headings):
                raise ValueError("a row is not whole")
            table.enter(places[tuple(map(float, row[:varied]))].pop(0), _result(row[varied:-1], row[-1]))
    except InputError:
        raise
    except (ValueError, IndexError, csv.Error):
        raise InputError(f"{path}, line {reader.line_num}: this is no run of this sweep; {_REMEDY}") from None
    good = [index for index, status in enumerate(table.statuses) if status == OK]
    for index in {*good[:1], *good[-1:]}:
        again = plan.trial.run(plan.settings[index].tolist())
        if again.status != OK or not np.allclose(again.outcomes, table.outcomes[index], 1e-9, 1e-12):
            raise InputError(f"{path}: it was made with another source, duration or --set; {_REMEDY}")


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
