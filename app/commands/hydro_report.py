"""A hull's stability as a report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from kinelab.app.output.report import BLUE, GREY, Block, Heading, Report, Table, chart, posed
from kinelab.app.wording import hydro as words
from kinelab.physics import Scenario
from kinelab.physics.analysis.criteria import CAUTION
from kinelab.physics.analysis.flotation import STATIC, Stability

_LIMITS = (
    "These are statics, in calm water, whichever water_model the scenario has. Waves, wind or "
    "speed may roll a "
    "hull past the rest that a slow one reaches.",
    "The hull is rigid and sealed, and its weights stay put: there are no free surfaces in tanks. An opening "
    "gives a flooding angle, and lets no water in.",
    "The hull is free to sink and trim at each heel.",
    "Rests are searched for from a grid of attitudes about 5° apart, which a narrower basin may escape.",
)
_CRITERIA = f"{CAUTION} It has no weather criterion, and no rules for particular kinds of ship."


def report_of(scenario: Scenario, result: Stability, with_criteria: bool, flags: Sequence[str]) -> Report:
    lines = (*words.stability_lines(result), *words.design_lines(result))
    figures = [(line.label, str(line.value), line.help) for line in lines]
    answer: list[Block] = [
        words.headline(result),
        chart(
            partial(_draw_arms, result), "The righting arm, which is positive where it turns the hull back"
        ),
        Table((), [*figures, *((*line, "") for line in words.balance_lines(result))]),
    ]
    if len(result.rests) > 1:
        answer += [
            Heading("Its rests"),
            Table(words.REST_HEADINGS, list(map(words.rest_cells, result.rests))),
        ]
    if with_criteria:
        table = Table(words.CRITERION_HEADINGS, list(map(words.criterion_cells, result.criteria)))
        answer += [Heading("The IMO’s criteria"), words.criteria_summary(result), table]
    values = scenario.values
    name = values["hull_file"].path.name if values["hull"] == "mesh" else f"the {values['hull']}"
    return Report(
        f"The stability of {name}",
        f"How does {name} float in calm water, and does it right itself?",
        answer,
        scenario,
        posed(*_at_rest(scenario, result)),
        command=("hydro", *flags),
        acting=STATIC,
        warnings=result.notes,
        limits=(*_LIMITS, *[_CRITERIA] * with_criteria),
    )


def _at_rest(scenario: Scenario, result: Stability) -> tuple[Scenario, str]:
    still = {"water_model": "trick", "parachutes": 0, "velocity": (0, 0, 0), "spin": (0, 0, 0)}
    calm = replace(scenario, edits=(), time=None, view={}).with_params(still)
    if result.sinks or not result.rests:
        return calm.with_params({"tilt": 0, "trim": 0, "height": 0}), "The hull, held upright"
    rest = result.rests[0]
    pose = {"tilt": rest.heel, "trim": rest.trim, "height": rest.height}
    return calm.with_params(pose), "At its most upright rest" if result.rests[1:] else "At rest"


def _draw_arms(result: Stability, figure: Any) -> None:
    plot = figure.subplots()
    plot.axhline(0, color=GREY, lw=0.8)
    sides = [(result.curve, result.side, "-"), (result.other_curve, words.other_side(result), "--")]
    for curve, side, pattern in sides if result.worse_side else sides[:1]:
        heels, arms = [row.heel for row in curve], [row.gz for row in curve]
        plot.plot(heels, arms, pattern, color=BLUE, marker="." * (len(curve) < 20), label=f"To {side}")
    first, last = result.curve[0].heel, result.curve[-1].heel
    for stable, label in ((True, "Stable"), (False, "Tipping")):
        if heels := [heel for heel, kind in result.equilibria if kind == stable and first <= heel <= last]:
            fill = "black" if stable else "white"
            plot.plot(heels, [0] * len(heels), "o", color="black", mfc=fill, ms=5, label=label)
    if result.flooding_angle is not None and first <= result.flooding_angle <= last:
        plot.axvline(result.flooding_angle, color=GREY, ls=":", label="Water gets in")
    plot.set(xlabel="Heel (°)", ylabel="Righting arm, GZ (m)")
    figure.legend(loc="outside upper center", ncols=5)
