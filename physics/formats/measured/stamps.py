"""Clock readings and dates, as seconds from the first of them."""

import math
import re
from collections.abc import Sequence
from datetime import date

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.formats.measured.questions import Asker

_DATE = r"(?P<a>\d{4}|\d\d?)(?P<between>[-/.])(?P<b>\d\d?)(?P=between)(?P<c>\d{4}|\d\d?)"
_CLOCK = (
    r"(?P<first>\d{1,4}):(?P<second>[0-5]\d)(?::(?P<third>[0-6]\d))?(?:[.,:](?P<fraction>\d{1,12}))?"
    r" ?(?P<half>[AP]M)? ?(?:Z|UTC|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d))?"
)
_STAMP = re.compile(rf"(?:{_DATE}(?:T|,? +|_))?{_CLOCK}", re.ASCII | re.IGNORECASE)
_DAY_ALONE = re.compile(_DATE, re.ASCII)
_DAY = 86400
_ORDERS = {"day_first": "cba", "month_first": "cab"}  # the places of the year, month and day
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_IN_WORDS = re.compile(rf"(?ai)\b(\d\d?)([- ])({'|'.join(_MONTHS)})[a-z]{{0,6}}\2(\d{{4}})\b")


def with_months_in_figures(lines: list[str]) -> list[str]:
    """As MATLAB writes them: 31-Jan-2024, or 31 January 2024."""

    def in_figures(found: re.Match[str]) -> str:
        return f"{found[4]}-{_MONTHS.index(found[3].lower()) + 1}-{found[1]}"

    dated = any(map(_IN_WORDS.search, lines[:: len(lines) // 50 + 1]))
    return [_IN_WORDS.sub(in_figures, line) for line in lines] if dated else lines


def is_stamp(cell: str) -> bool:
    return ":" in cell and _STAMP.fullmatch(cell) is not None


def is_date(cell: str) -> bool:
    return _DAY_ALONE.fullmatch(cell) is not None


def read_stamps(cells: Sequence[str], lines: Sequence[int], asker: Asker) -> Array:
    """NaN where a cell holds no stamp. A clock with no date may pass midnight."""
    found = [(index, stamp) for index, cell in enumerate(cells) if (stamp := _STAMP.fullmatch(cell))]
    stamps, times = [stamp for _, stamp in found], np.full(len(cells), math.nan)
    line, in_minutes = lines[found[0][0]], False
    if not any(stamp["third"] or stamp["half"] or stamp["a"] for stamp in stamps):
        options = {"minutes": "minutes and seconds", "hours": "hours and minutes"}
        in_minutes = any(stamp["fraction"] for stamp in stamps) or (
            asker.ask("clock", f"What is {stamps[0][0]} on line {line}?", options) == "minutes"
        )
    # Whole seconds are kept apart from their fractions, which a date's size would round away.
    whole = np.array([_seconds(stamp, in_minutes) for stamp in stamps], np.int64)
    if all(stamp["a"] for stamp in stamps):
        whole += _DAY * _days(stamps, line, asker)
    else:
        turn = 3600 if in_minutes else _DAY
        whole[1:] += turn * np.cumsum(np.diff(whole) < -0.9 * turn)
    fractions = np.array([float(f"0.{stamp['fraction'] or 0}") for stamp in stamps])
    times[[index for index, _ in found]] = np.round(whole - whole[0] + (fractions - fractions[0]), 9)
    return times


def _seconds(stamp: re.Match[str], in_minutes: bool) -> int:
    first, second = int(stamp["first"]), int(stamp["second"])
    if in_minutes or (stamp["fraction"] and not stamp["third"]):
        return 60 * first + second
    if stamp["half"]:
        first = first % 12 + 12 * (stamp["half"].upper() == "PM")
    zone = 3600 * int(stamp["hours"] or 0) + 60 * int(stamp["minutes"] or 0)
    return 3600 * first + 60 * second + int(stamp["third"] or 0) + (zone if stamp["sign"] == "-" else -zone)


def _days(stamps: Sequence[re.Match[str]], line: int, asker: Asker) -> Array:
    """From the first. The order of day and month is asked only where it changes the answer."""
    readings: dict[str, Array] = {}
    for name, places in ({"iso": "abc"} if len(stamps[0]["a"]) == 4 else _ORDERS).items():
        try:
            days = np.array(
                [date(*(int(stamp[place]) or 2000 for place in places)).toordinal() for stamp in stamps]
            )
            readings[name] = days - days[0]
        except ValueError:
            continue
    if not readings:
        raise asker.refusal("some of its dates do not exist; write them as 2024-12-31", line)
    if len({days.tobytes() for days in readings.values()}) == 1:
        return next(iter(readings.values()))
    options = {"day_first": "the day", "month_first": "the month"}
    return readings[asker.ask("date_order", f"What comes first in {stamps[0][0]} on line {line}?", options)]
