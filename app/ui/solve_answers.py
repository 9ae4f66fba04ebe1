"""What a solve or a fit came to, on the Solve page."""

import numpy as np
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL, Box
from kinelab.app.session.solving import Job, Mover
from kinelab.app.ui import widgets
from kinelab.app.ui.charts import chart, padded
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.wording import solving as wording
from kinelab.app.wording.labels import label_for
from kinelab.physics import Fit, Solution
from kinelab.physics.analysis.solving.fit import FitQuestion
from kinelab.physics.analysis.solving.solve import Question
from kinelab.physics.spec.scene import Readout

_REACH = 30.0  # points from a trade-off, within which a click picks it


def draw_answer(ui: UiContext, job: Job) -> None:
    question, answer = job.question, job.answer
    if answer is None:
        return
    if isinstance(question, Question) and isinstance(answer, Solution) and len(answer.trade_offs) > 1:
        _trade_offs(ui, job, question, answer)
    elif job.mover.is_outdated:
        job.answer = None  # it is no longer true of the run on show
        return
    elif isinstance(question, Question) and isinstance(answer, Solution):
        _solution(ui, question, answer)
    elif isinstance(question, FitQuestion) and isinstance(answer, Fit):
        _fit(ui, question, answer)
    for warning in answer.warnings:
        widgets.warning(ui, f"{warning[0].upper()}{warning[1:]}.")


def _solution(ui: UiContext, question: Question, solution: Solution) -> None:
    text = (
        f"Found in {solution.runs:,} runs."
        if solution.met
        else "Not met. This is the nearest that was found."
    )
    widgets.paragraph(text, ui.theme.text if solution.met else ui.theme.warning)
    ui.mark("met" if solution.met else "not met")
    outcomes = question.trial.outcomes
    figures = (widgets.with_unit(widgets.figure(solution.outcomes[o.name]), o.unit) for o in outcomes)
    widgets.readouts(
        ui, [Readout(label_for(o.name), text) for o, text in zip(outcomes, figures, strict=True)]
    )


def _fit(ui: UiContext, question: FitQuestion, fit: Fit) -> None:
    widgets.paragraph(f"The closest of {fit.runs:,} runs, with 95% intervals:", ui.theme.text, SMALL + 1)
    ui.mark("fitted")
    lines = []
    for each in question.space.ranges:
        interval = wording.with_interval(fit.params[each.name], fit.intervals[each.name])[1]
        lines.append(Readout(label_for(each.name), widgets.with_unit(interval, each.param.unit)))
    for series in question.series:
        miss = widgets.with_unit(widgets.figure(fit.rms_by_column[series.column], 2), series.channel.unit)
        lines.append(Readout("RMS miss" + f", {series.column}" * (len(question.series) > 1), miss))
    if round(fit.offset, 4):
        lines.append(Readout("Data moved by", f"{widgets.figure(-fit.offset, 5)} s"))
    widgets.readouts(ui, lines)


def _trade_offs(ui: UiContext, job: Job, question: Question, solution: Solution) -> None:
    """It lasts while only its own sliders move, so that one can try a point, undo, and try another."""
    lab, theme, names = ui.lab, ui.theme, [goal.name for goal in question.wishes.goals]
    if not job.mover.differs_only_in_its_sliders:
        job.answer = None
        return
    rows = [each.params | each.outcomes for each in solution.trade_offs]
    xs, ys = (np.array([row[name] for row in rows]) for name in names)
    across, up = (wording.titled(question, name) for name in names)
    widgets.paragraph(f"{up} against {across}. Click a point.", theme.dim, SMALL)
    present = [each.value_in(lab.values) for each in question.space.ranges]
    with chart("trade-offs", 170, padded(xs.min(), xs.max()), padded(ys.min(), ys.max()), "") as drawn:
        if not drawn:
            return
        drawn.curve(xs, ys, theme.accent, 1.2)
        places = np.array([drawn.place(x, y) for x, y in zip(xs, ys, strict=True)])
        for number, (each, place) in enumerate(zip(solution.trade_offs, places.tolist(), strict=True)):
            drawn.draw.add_circle_filled(place, 2.5, packed(theme.accent), 12)
            ui.landmarks[f"trade-off {number + 1}"] = Box(place[0] - 2, place[1] - 2, 4, 4)
            if np.allclose(present, list(each.params.values()), rtol=1e-4, atol=0):
                drawn.draw.add_circle(place, 6, packed(theme.text), 16, 1.5)
        mouse = imgui.get_io().mouse_pos
        distances = np.hypot(*(places - (mouse.x, mouse.y)).T)
        index = int(distances.argmin())
        if pointed := drawn.pointed_at() is not None and distances[index] < _REACH:
            drawn.dot(xs[index], ys[index], theme.text, 4.5)
    if pointed:
        widgets.tooltip(
            "\n".join(f"{wording.titled(question, n)}: {widgets.figure(v)}" for n, v in rows[index].items())
        )
        if imgui.is_mouse_clicked(0):
            Mover(lab, dict.fromkeys(question.space.names)).move(
                list(solution.trade_offs[index].params.values())
            )
