"""A vehicle's rest, and its landing, as reports."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kinelab.app.commands import gear_printing, options
from kinelab.app.output.report import BLUE, GREY, Block, Heading, Report, Table, chart, simulated
from kinelab.app.wording import landing as words
from kinelab.app.wording.gear import fuel_rows, rest_lines
from kinelab.app.wording.origins import origin_rows
from kinelab.physics import Scenario
from kinelab.physics.analysis.gear import GearReport, empty_and_full
from kinelab.physics.analysis.landing import Hardest, Landing
from kinelab.physics.formats.vehicle_file import VehicleFile
from kinelab.physics.spec.scene import Readout

_MOST_BARS = 24
_AT_REST = (
    "The rest is found by statics, on level ground. Frequencies and damping ratios are for small "
    "motions about it.",
)
_LANDING = (
    "There is no pilot, and no lift that changes with attitude. A tail that has no point cannot strike.",
)
_SEARCH = "The hardest landing is searched for in strides, which can miss a narrow band of failure."


def rest_report(source: str, scenario: Scenario, file: VehicleFile | None, rest: GearReport) -> Report:
    values, name, seconds = scenario.values, Path(source).name, options.USUAL_DURATION
    caption, (headings, *rows) = gear_printing.point_table(values, rest)
    answer: list[Block] = [_how_it_stands(rest), _lines(rest_lines(rest))]
    answer += [Heading("Its points"), Table(headings, rows, caption.replace("\n", " "))]
    if loads := {f"Point {number}": load for number, load in enumerate(rest.loads, start=1) if load > 0}:
        answer.append(_bars(loads, "Load at rest (N)"))
    if both := empty_and_full(values):
        answer += [Heading("With empty and full tanks"), Table(("Tanks", *both), fuel_rows(both))]
    if file:
        answer += [Heading("Where the figures came from"), Table((), origin_rows(file, values))]
    return Report(
        f"The gear of {name}",
        f"How does {name} rest on its gear, at {rest.mass:g} kg under {rest.gravity:g} m/s²?",
        answer,
        scenario,
        simulated(scenario, seconds, "Let go from its starting height", at=seconds),
        command=("gear",),
        warnings=rest.warnings,
        limits=_AT_REST,
    )


def landing_report(source: str, vehicle: Scenario, landing: Landing, hardest: Hardest | None) -> Report:
    scenario, name = replace(vehicle.with_params(landing.changes), time=None), Path(source).name
    headings, *rows = words.leg_rows(landing)
    answer: list[Block] = [words.verdict(landing), *([words.hardest_text(hardest)] if hardest else [])]
    answer += [words.survival_rule(vehicle.values, landing.limits), _lines(words.landing_lines(landing))]
    answer += [Heading("Its legs"), Table(headings, rows)]
    wishes = {**landing.approach, **landing.limits}
    flags = [f"--{wish.replace('_', '-')}={value:.15g}" for wish, value in wishes.items()]
    sinking, speed, pitch = (landing.approach[wish] for wish in ("sink_rate", "speed", "pitch"))
    return Report(
        f"A landing of {name}",
        f"Does {name} survive a landing at a sink rate of {sinking:g} m/s, "
        f"a forward speed of {speed:g} m/s and a pitch of {pitch:g}°?",
        answer,
        scenario,
        simulated(scenario, landing.duration, "The landing", at=0.2),
        command=("land", *flags, *["--hardest"] * bool(hardest)),
        warnings=landing.notes,
        limits=(*_LANDING, *[_SEARCH] * bool(hardest)),
    )


def _how_it_stands(rest: GearReport) -> str:
    if rest.pitch is None:
        return "It has no upright rest."
    deepest = 1000 * max(rest.depths[number - 1] for number in rest.supports)
    lean = (
        f"{abs(rest.pitch):.1f}° nose {'up' if rest.pitch > 0 else 'down'}" if abs(rest.pitch) >= 0.05 else ""
    )
    return (
        f"It stands on {len(rest.supports)} points, {lean or 'level in pitch'}, {deepest:.0f} mm deep "
        "at most."
    )


def _lines(lines: Sequence[Readout]) -> Table:
    return Table((), [(line.label, str(line.value), line.help) for line in lines])


def _bars(loads: dict[str, float], label: str) -> Block:
    shown = dict(sorted(loads.items(), key=lambda item: -item[1])[:_MOST_BARS])
    caption = f"The {_MOST_BARS} largest loads" if len(loads) > _MOST_BARS else ""
    return chart(partial(_draw_bars, shown, label), caption, 0.6 + 0.22 * len(shown))


def _draw_bars(loads: dict[str, float], label: str, figure: Any) -> None:
    plot = figure.subplots()
    bars = plot.barh(list(loads), list(loads.values()), 0.6, color=BLUE)
    total = sum(loads.values())
    plot.bar_label(bars, [f"{load / total:.0%}" for load in loads.values()], padding=4, color=GREY)
    plot.set(xlabel=label, xmargin=0.1)
    plot.invert_yaxis()
    plot.grid(False, axis="y")
