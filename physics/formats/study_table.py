"""A scenario file's [study] table. A pin names no scene, so opening one never runs any other code."""

import contextlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics import study as limits
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.scenario import LONGEST_RUN, Scenario
from kinelab.physics.spec.params import AXES, Number, Params, Vector, number_within, plain_name
from kinelab.physics.study import Overlay, Pin, Plot, Samples, Span, Study

_ANY = (-limits.LARGEST_FIGURE, limits.LARGEST_FIGURE)
_NARROWEST = 1e-12  # of a range, as a share of its ends: floats cannot divide a narrower one
_PIN_KEYS = ("name", "colour", "scene_sha256", "params", "edits")

Table = dict[str, Any]


class Reading(NamedTuple):
    """What the reader of the whole file lends."""

    at: Callable[..., contextlib.AbstractContextManager[None]]  # blames errors on a key's line
    table: Callable[[object, str, tuple[str, ...]], Table]
    run: Callable[[Table, int], Scenario]  # a pin's, from its table and its place in the list
    note: Callable[[str], None]


def study_table(study: Study, run_table: Callable[[Scenario], Table]) -> Table:
    """Only what differs from the defaults."""

    def plain(item: Any) -> Table:
        given = ((field.name, getattr(item, field.name), field.default) for field in fields(item))
        return {name: value for name, value, default in given if value != default}

    table = plain(study)
    if study.plots:
        table["plots"] = [plain(plot) for plot in study.plots]
    if study.spreads:
        table["spreads"] = dict(study.spreads)
    if study.pins:
        table["pins"] = [
            {"name": pin.name, "colour": pin.colour, **run_table(pin.scenario)} for pin in study.pins
        ]
    if study.overlays:
        table["overlays"] = [
            {key: value for key, value in plain(overlay).items() if key != "samples"}
            | {"samples": overlay.samples.text}
            for overlay in study.overlays
        ]
    return table


def read_study(given: object, channels: Sequence[str], params: Params[Any], reading: Reading) -> Study:
    table = reading.table(given, "study", _keys(Study))

    def read(key: str, check: Callable[[str, Any], Any]) -> Any:
        with reading.at(key, "study"):
            return check(key, table[key]) if key in table else None

    def entries(key: str, keys: tuple[str, ...], most: int) -> list[Table]:
        with reading.at(key):
            if not isinstance(table.get(key, []), list):
                raise InputError(f"each of the {key} begins with a line of its own: [[study.{key}]]")
            if len(table.get(key, [])) > most:
                raise InputError(f"there are {len(table[key])} {key}; the limit is {most}")
        return [reading.table(entry, key, keys) for entry in table.get(key, [])]

    def each(key: str, kind: type, most: int, make: Callable[[Table], Any]) -> tuple[Any, ...]:
        made = []
        for index, entry in enumerate(entries(key, _keys(kind), most)):
            with reading.at(key, key, index):
                made.append(make(entry))
        return tuple(made)

    plots = each("plots", Plot, limits.MOST_PLOTS, _plot)
    overlays = each("overlays", Overlay, limits.MOST_OVERLAYS, _overlay)
    named = [name for plot in plots for name in (*plot.channels, plot.against)]
    for name in dict.fromkeys([*named, *(overlay.channel for overlay in overlays)]):
        if name and name not in channels:  # a vehicle may have lost a point, or a user's scene a state
            reading.note(f"A plot is left without one channel: {unknown_name('channel', name, channels)}")
    return Study(
        edit_mode=read("edit_mode", lambda key, value: _word(key, value, limits.EDIT_MODES)),
        duration=read("duration", lambda key, value: number_within(key, value, limits.DURATIONS, "s")),
        loop=read("loop", lambda key, value: _span(key, value, (0, limits.DURATIONS[1]))),
        time_range=read("time_range", lambda key, value: _span(key, value, (-LONGEST_RUN, 2 * LONGEST_RUN))),
        layout=read("layout", lambda key, value: _word(key, value, limits.LAYOUTS)),
        plots=plots if "plots" in table else None,
        pins=_pins(entries("pins", _PIN_KEYS, limits.MOST_PINS), reading) if "pins" in table else None,
        overlays=overlays,
        spreads=_spreads(table.get("spreads", {}), params, reading),
    )


def _keys(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


def _word(key: str, value: object, words: Sequence[str]) -> str:
    if plain_name(value) not in words:
        raise unknown_name(key, str(value), words)
    return plain_name(value)


def _text(table: Mapping[str, Any], key: str, longest: int = limits.LONGEST_NAME) -> str:
    text = table.get(key, "")
    if not isinstance(text, str) or len(text) > longest:
        raise InputError(f"{key} must be text in quotes, of {longest} characters at most")
    return " ".join(text.replace("\0", " ").split())


def _span(key: str, value: object, within: Span = _ANY) -> Span:
    if not isinstance(value, list) or len(value) != 2:
        raise InputError(f"{key} must be two numbers, as {key} = [0, 2.5]")
    low, high = (number_within(key, end, within) for end in value)
    if high - low <= _NARROWEST * max(abs(low), abs(high), _NARROWEST):
        raise InputError(f"{key} must rise, but goes from {low:g} to {high:g}")
    return low, high


def _plot(table: Table) -> Plot:
    names, against = table.get("channels"), _text(table, "against")
    if not (isinstance(names, list) and 0 < len(names) <= limits.MOST_CHANNELS):
        raise InputError(f'a plot needs 1 to {limits.MOST_CHANNELS} channels, as channels = ["z"]')
    kind = _word("kind", table.get("kind", "against" if against else "time"), limits.PLOT_KINDS)
    if bool(against) != (kind == "against"):
        raise InputError('a plot of the kind "against", and no other, names a channel, as against = "z"')
    channels = tuple(dict.fromkeys(_text({"a channel": name}, "a channel") for name in names))
    ranges = (_span(key, table[key]) if key in table else None for key in ("x_range", "y_range"))
    return Plot(channels, kind, against, *ranges)


def _overlay(table: Table) -> Overlay:
    if not _text(table, "channel") or not isinstance(table.get("samples"), str):
        raise InputError('an overlay needs channel = "z", and samples: text with a time and a value a line')
    return Overlay(
        _text(table, "name") or "Measured",
        _text(table, "channel"),
        _samples(table["samples"]),
        scale=number_within("scale", table.get("scale", 1), _ANY),
        offset=number_within("offset", table.get("offset", 0), _ANY),
        delay=number_within("delay", table.get("delay", 0), _ANY, "s"),
        credit=_text(table, "credit", limits.LONGEST_CREDIT),
    )


def _samples(text: str) -> Samples:
    lines = [line for line in text.splitlines() if line.strip()]
    if not 0 < len(lines) <= limits.MOST_SAMPLES:
        raise InputError(f"an overlay has {len(lines):,} samples; it needs 1 to {limits.MOST_SAMPLES:,}")
    rows, latest = np.empty((2, len(lines))), -limits.LARGEST_FIGURE
    for index, line in enumerate(lines):
        try:
            time, value = map(float, line.split())
        except ValueError:
            raise InputError(
                f"an overlay's sample {index + 1}, {line[:40]!r}, must be a time and a value, as 0.5 1.25"
            ) from None
        if not latest <= time <= limits.LARGEST_FIGURE or abs(value) > limits.LARGEST_FIGURE:
            raise InputError(f"an overlay's sample {index + 1} goes back in time or is out of range")
        rows[:, index], latest = (time, value), time
    return Samples(*rows)


def _spreads(given: object, params: Params[Any], reading: Reading) -> tuple[tuple[str, float], ...]:
    known = [
        param.name + part
        for param in params
        if isinstance(param, Number)
        for part in ([f".{axis}" for axis in AXES] if isinstance(param, Vector) else [""])
    ]
    spreads = {}
    for key, value in reading.table(given, "spreads", ()).items():
        # TOML reads cg_offset.z = 1 as a table with one key.
        parts = (
            {f"{key}.{plain_name(a)}": v for a, v in value.items()}
            if isinstance(value, dict)
            else {key: value}
        )
        for name, deviation in parts.items():
            with reading.at(name, "spreads"):
                spreads[name] = number_within(f"the ± of {name}", deviation, (0, limits.LARGEST_FIGURE))
            if name not in known:  # a user's scene may have lost it
                reading.note(f"A ± has no effect: {unknown_name('parameter', name, known)}")
    return tuple((name, deviation) for name, deviation in spreads.items() if deviation and name in known)


def _pins(tables: list[Table], reading: Reading) -> tuple[Pin, ...]:
    chosen = [str(table.get("colour", "")).lower() for table in tables]
    spare = (colour for colour in limits.PIN_COLOURS if colour not in chosen)
    pins = []
    for index, (table, colour) in enumerate(zip(tables, chosen, strict=True)):
        with reading.at("pins", "pins", index):
            if colour and not re.fullmatch("#[0-9a-f]{6}", colour):
                raise InputError(f'a pin\'s colour is written as "{limits.PIN_COLOURS[0]}"')
            if colour and colour in chosen[:index]:
                raise InputError(f"two pins have the colour {colour}; give each its own")
            name = _text(table, "name")
        pins.append(Pin(reading.run(table, index), colour or next(spare), name))
    return tuple(pins)
