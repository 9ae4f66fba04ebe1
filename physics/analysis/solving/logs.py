"""Reads the data of a fit, and matches its columns to channels."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from kinelab.physics.analysis.solving.series import Series, series_of
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.formats.measured import Ambiguous, Column, Measurements, read_measurements
from kinelab.physics.formats.measured.units import is_unit, sizes_in, split_heading
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.params import plain_name

_PLAINLY_SECONDS = 300  # a log with no unit that lasts longer may well be in milliseconds


def read_log(path: str | os.PathLike[str], **answers: object) -> Measurements:
    """A time with no unit is in seconds, as in Kinelab's own tables, where that is plausible."""
    try:
        return read_measurements(path, **answers)
    except Ambiguous as question:
        if question.key != "time_unit":
            raise
        data = read_measurements(path, **answers, time_unit="s")
        if np.ptp(data.times) > _PLAINLY_SECONDS:
            raise
        return replace(data, notes=(*data.notes, "the times have no unit, and are taken to be in seconds"))


def measurements_of(data: object) -> Measurements:
    if isinstance(data, Measurements):
        return data
    if isinstance(data, str | os.PathLike):
        return read_log(data)
    table: Any = data
    try:
        columns = {str(name): np.asarray(table[name], float) for name in table.keys()}  # noqa: SIM118
        times = columns.pop("time")
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(
            'data must be the path of a CSV, or columns of numbers with one named "time"'
        ) from None
    if times.ndim != 1 or any(values.shape != times.shape for values in columns.values()):
        raise InputError("every column of the data must have one value for each time")
    order = np.argsort(times, kind="stable")
    return Measurements(
        times[order], tuple(Column(n, "", values[order]) for n, values in columns.items()), ()
    )


def matched(
    scenario: Scenario, data: Measurements, match: Mapping[str, str]
) -> tuple[list[Series], list[str]]:
    """The columns that `match` names or, with none, those named as channels; and what to tell the user."""
    channels = {c.name.lower(): c for c in scenario.definition.channels_for(scenario.values)}
    columns = {plain_name(column.name): column for column in data.columns}
    pairs = {name: name for name in columns if name in channels}
    for given, channel in match.items():
        name = _column_named(given, columns)
        if plain_name(channel) not in channels:
            raise unknown_name("channel", str(channel), channels)
        pairs = {other: its for other, its in pairs.items() if other != its or its != plain_name(channel)}
        pairs[name] = plain_name(channel)
    if not pairs:
        raise InputError(
            f"no column ({', '.join(column.name for column in data.columns)[:200]}) is named as a channel; "
            f"pair them with --match COLUMN=CHANNEL, and see kinelab params for the channels"
        )
    unused = [column.name for name, column in columns.items() if name not in pairs]
    notes = [f"no channel is matched to {', '.join(unused)}; see --match"] if unused else []
    found = []
    for name, channel in pairs.items():
        (heading, unit, values), own = columns[name], channels[channel]
        sizes = sizes_in(own.unit)
        if unit and unit not in sizes:
            if is_unit(unit) and is_unit(own.unit):
                raise InputError(
                    f"the column {heading} is in {unit}, and the channel {own.name} in {own.unit}"
                )
            notes.append(f"the column {heading} is in {unit}, which is taken to be {own.unit or 'no unit'}")
        found.append(series_of(heading, own, data.times, values * sizes.get(unit, 1.0)))
    return found, notes


def _column_named(given: str, columns: Mapping[str, object]) -> str:
    """With its unit or without."""
    for name in map(plain_name, (given, split_heading(str(given).strip())[0])):
        if name in columns:
            return name
    raise unknown_name("column", str(given), columns)
