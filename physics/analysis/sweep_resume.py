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
    reader, varied = csv.reader(io.StringIO(whole_lines)), len(plan.axes)
    places = defaultdict(list)
    for index, setting in enumerate(plan.settings.tolist()):
        places[tuple(setting)].append(index)
    try:
        if next(reader, None) != table.headings:
            raise InputError(f"{path}: its columns are not {', '.join(table.headings)}; {_REMEDY}")
        for row in filter(None, reader):
            if len(row) != len(table.headings) or not row[-1]:
                raise ValueError("a row is not whole")
            outcomes = tuple(map(float, row[varied:-1])) if row[-1] == OK else ()
            table.enter(places[tuple(map(float, row[:varied]))].pop(0), Result(outcomes, row[-1]))
    except InputError:
        raise
    except (ValueError, IndexError, csv.Error):
        raise InputError(f"{path}, line {reader.line_num}: this is no run of this sweep; {_REMEDY}") from None
    good = [index for index, status in enumerate(table.statuses) if status == OK]
    for index in {*good[:1], *good[-1:]}:
        again = plan.trial.run(plan.settings[index].tolist())
        if again.status != OK or not np.allclose(again.outcomes, table.outcomes[index], 1e-9, 1e-12):
            raise InputError(f"{path}: it was made with another source, duration or --set; {_REMEDY}")
