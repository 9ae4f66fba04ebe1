"""A hull's stability as a report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kinelab.app.output.arms_plot import draw_arms
from kinelab.app.output.report import Block, Heading, Report, Table, chart, posed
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
        chart(partial(draw_arms, result), "The righting arm, which is positive where it turns the hull back"),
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
