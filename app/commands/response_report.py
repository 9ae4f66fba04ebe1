"""A response as a report."""

from collections.abc import Sequence
from functools import partial

from kinelab.app.output.report import Report, Table, chart, simulated
from kinelab.app.output.response_plot import draw_curves, shown_motions
from kinelab.app.wording import response as words
from kinelab.physics import Response, Scenario
from kinelab.physics.analysis.response.linear import Linear

_SHOWN_FOR = 10.0  # s
_LIMITS = {
    "road": "The curves are of small motions about the rest, on level ground and at a steady speed.",
    "waves": "The curves are of small motions about the rest nearest to upright, in real water whichever "
    "water_model the scenario has. The hull keeps its heading and its place, and there is no wind.",
}


def report_of(
    scenario: Scenario, linear: Linear, curve: Response, table: Response, against: str, flags: Sequence[str]
) -> Report:
    shaker = "a sine road" if curve.kind == "road" else "regular waves"
    summary, rows = words.summary_rows(curve, against), words.table_rows(table)
    height = 0.6 + 1.8 * len(shown_motions(curve))
    peak = float(curve.frequency[curve.heave.argmax()])
    at_peak = scenario.with_params(linear.changes_at(peak))
    return Report(
        f"The response to {shaker}",
        f"How far do the heave, pitch and roll swing with {shaker}, at each frequency?",
        [
            f"{words.headline(curve)}, the heave is highest at {words.both_places(curve, peak)}.",
            Table(summary[0], summary[1:]),
            *words.remarks(curve, against),
            chart(
                partial(draw_curves, curve, against), "The curves are untrue where they are shaded", height
            ),
            Table(rows[0], rows[1:]),
        ],
        scenario,
        simulated(at_peak, _SHOWN_FOR, "A run at the highest heave"),
        command=("response", *flags),
        warnings=linear.notes,
        limits=[_LIMITS[curve.kind]],
        others=[at_peak],
    )
