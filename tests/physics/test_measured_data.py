"""Measured data is read as spreadsheets and loggers save it, and what is ambiguous is asked."""

import math

import numpy as np
import pytest

from kinelab.physics import InputError
from kinelab.physics.formats.measured import Ambiguous, read_measurements
from kinelab.physics.formats.measured.units import sizes_in
from kinelab.physics.study import MOST_SAMPLES

SAME = {
    "plain": "time (s),z (mm)\n0,1.5\n0.04,-2.25\n0.1,1200\n",
    "german": "Zeit [s];z [mm]\r\n0;1,5\r\n0,04;-2,25\r\n0,1;1.200\r\n;\r\n",
    "quoted": '"t_s","z_mm"\n"0","1,5"\n"0,04","−2,25"\n"0,1","1 200"\n',
    "thousands": 't/s,z/mm\n0,1.5\n0.04,-2.25\n0.1,"1,200.0"\n',
    "unit row": "sep=;\nTank;;\nRate;25;2\n\nTime;z;state\nms;mm;\n0;1.5;ok\n40;-2.25;ok\n100;1200;\nEnd\n",
    "comments": "# run 4, 2 gauges\n# time_ms z_mm\n  0   1.5\n# a pause\n 40  -2.25\n100 1.2D3\n",
    "spaces and commas": "t (s) z (mm)\n0,00 1,5\n0,04 -2,25\n0,10 1200,0\n",
    "units in cells": "time\tz\n0 ms\t1.5 mm\n40 ms\t-2.25 mm\n100 ms\t1200 mm\n",
    "midnight": "Clock,z (mm)\n23:59:59.950,1.5\n23:59:59.990,-2.25\n00:00:00.050,1200\n",
    "zones": "at,z (mm)\n2024-03-01T12:00:00Z,1.5\n"
    "2024-03-01T13:00:00.04+01:00,-2.25\n2024-03-01T12:00:00.1Z,1200",
    "date apart": "Date;Time;z (mm)\n31.01.2024;23:59:59,96;1,5\n"
    "01.02.2024;00:00:00;-2,25\n01.02.2024;0:00:00,06;1200",
    "matlab": "Time,z (mm)\n29-Feb-2024 23:59:59.96,1.5\n"
    "01-Mar-2024 00:00:00.00,-2.25\n1 March 2024 00:00:00.06,1200",
    "stopwatch": "lap,z (mm)\n01:59.96,1.5\n02:00.00,-2.25\n02:00.06,1200\n",
    "epoch": "timestamp_ms,z_mm\n1700000000000,1.5\n1700000000040,-2.25\n1700000000100,1200\n",
    "accountant": "t （s）,z (mm)\n0,1.5\n0.04,(2.25)\n0.1,1200\n",  # noqa: RUF001
    "newest first": "z (mm),time (s)\n1200,0.1\n-2.25,0.04\n1.5,0\n",
}


def read(folder, text, encoding="utf-8", **answers):
    (folder / "data.csv").write_bytes(text.encode(encoding))
    return read_measurements(folder / "data.csv", **answers)


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_figures(form, tmp_path):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        data = read(tmp_path, SAME[form], encoding)
        assert data.times.tolist() == [0, 0.04, 0.1]
        assert [(c.name, c.unit, c.values.tolist()) for c in data.columns] == [
            ("z", "mm", [1.5, -2.25, 1200])
        ]


@pytest.mark.parametrize(
    ("text", "key", "readings"),
    [
        ("time,z\n0,1\n20,2\n", "time_unit", {"s": (20, 2), "ms": (0.02, 2)}),
        ("t (s);z\n0;1,250\n1;2,500\n", "decimal", {"comma": (1, 2.5), "point": (1, 2500)}),
        ("t,z\n10:00,1\n10:30,2\n", "clock", {"minutes": (30, 2), "hours": (1800, 2)}),
        ("t,z\n1/2/24 0:00:00,1\n1/3/24 0:00:00,2\n", "date_order", {"month_first": (86400, 2)}),
        ("t (s),u (ms)\n0,0\n1,5\n", "time_column", {"t": (1, 5), "u": (0.005, 1)}),
        ("z\n1,5\n2,5\n", "rate", {"50": (0.02, 2.5)}),
        ("t (s),z\n0,1\n2,2\n1,3\n3,4\n", "order", {"sort": (3, 4), "first": (2, 2)}),
    ],
)
def test_what_has_two_readings_is_asked(text, key, readings, tmp_path):
    with pytest.raises(Ambiguous) as asked:
        read(tmp_path, text)
    assert asked.value.key == key and key in str(asked.value)
    for answer, last in readings.items():
        data = read(tmp_path, text, **{key: answer})
        assert (data.times[-1], data.columns[0].values[-1]) == last


def test_gaps_stay_gaps_and_stray_words_are_told(tmp_path):
    data = read(tmp_path, "t (s),a,b\n0,,1\n1,2,#N/A\n2,oops,3\n3,4,9.9e37\n4,5,5\n5,6,6\nMean,4,4\n")
    assert np.array_equal(data["a"].values, [math.nan, 2, math.nan, 4, 5, 6], equal_nan=True)
    assert np.array_equal(data["b"].values, [1, math.nan, 3, math.nan, 5, 6], equal_nan=True)
    assert "'oops' on line 4" in " ".join(data.notes) and "from line 8" in data.notes[-1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t (s),z\n0,0,1,5\n0,1,2,5\n", "line 2: it has 4 cells"),
        ("t (s);z\n0;1.5\n1;2,5\n", "line 3: z has both 1.5 and 2,5"),
        ("t (s);z\n0;1 m\n1;2 mm\n", "mixes the units m and mm"),
        ("t a b\n0 1 2\n1 3\n2 4 5\n", "line 3: a cell is missing"),
        ("Dear reader,\nno figures here.\n", "no table of numbers"),
        ("t (s),z\n1,1\n1,2\n", "different times"),
        ("t (s),z\n" + "0,1\n" * 10**6, "1,000,001 lines; the limit is 1,000,000"),
        ("t (s),z\n\n" + "0,1," * 20_000, "line 3: it has 80,000 characters"),
        ("version https://git-lfs.github.com/spec/v1\nsize 12\n", "git lfs pull"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_long_log_is_thinned_without_losing_its_peaks(tmp_path):
    data = read(tmp_path, SAME["plain"])
    values = np.zeros(3 * MOST_SAMPLES + 1)
    values[[12345, 200_001]] = 7, -3
    long = type(data)(np.arange(len(values)) / 1e3, (data["z"]._replace(values=values),), ())
    samples = long.samples("z")
    assert len(samples.times) <= MOST_SAMPLES and samples.values.min() == -3
    assert samples.times[samples.values.argmax()] == 12.345


def test_units_convert():
    assert (sizes_in("m")["in"], sizes_in("g")["m/s²"]) == pytest.approx((0.0254, 1 / 9.80665))
    assert sizes_in("°/s")["rpm"] == 6 and sizes_in("furlong") == {"furlong": 1}
