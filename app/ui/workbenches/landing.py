"""The Landing page: set an approach, watch it, and read what the gear bore."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.workbenches.points import Selection, selected_point
from kinelab.app.wording.landing import hardest_text, landing_lines, survival_rule, verdict
from kinelab.physics import KinelabError, hardest_landing, land
from kinelab.physics.analysis.landing import Hardest, Landing
from kinelab.physics.analysis.landing_setup import WISHES, approach_of, landing_changes
from kinelab.physics.scenes.touchdown.params import PARAMS
from kinelab.physics.scenes.touchdown.table import touchdown_points
from kinelab.physics.spec.params import Param

Result = TypeVar("Result")

_SET_BY_IT = list(landing_changes(PARAMS.defaults, WISHES.defaults))
_VEHICLE = [param.name for param in PARAMS if param.name not in _SET_BY_IT and not param.momentary]
_BUTTONS = {
    "Play the landing": "Starts the run at the first touch. R plays it again.",
    "Back to a drop": "Goes back to the start that the vehicle was opened with.",
}


class _Wishes:
    def __init__(self) -> None:
        self.given = dict(WISHES.defaults)


class _Question(NamedTuple):
    vehicle: dict[str, Any]
    wishes: dict[str, Any]


def _tried(work: Callable[..., Result], question: _Question) -> tuple[_Question, Result | str]:
    try:
        return question, work(question.vehicle, **question.wishes)
    except KinelabError as error:
        return question, f"It cannot be landed: {error}."


def _land(question: _Question) -> tuple[_Question, Landing | str]:
    return _tried(land, question)


def _search(question: _Question) -> tuple[_Question, Hardest | str]:
    return _tried(hardest_landing, question)


def draw_landing(ui: UiContext) -> None:
    lab, wishes = ui.lab, ui.shared(_Wishes).given
    if lab.values["fine_steps"]:  # the sliders follow an undo, or a landing that was opened
        wishes |= approach_of(lab.values)
    _sliders(ui, [param for param in WISHES if param.main])
    pressed = widgets.buttons(ui, _BUTTONS, disabled=["Back to a drop"] * (not lab.values["fine_steps"]))
    with ui.reporting():
        if pressed:
            opened = {name: lab.opened[name] for name in _SET_BY_IT} | {"fine_steps": False}
            lab.set(opened if pressed == "Back to a drop" else landing_changes(lab.values, wishes))
            lab.restart()
    if widgets.fold(ui, "Roll, slope and brakes"):
        _sliders(ui, [param for param in WISHES if param.group == "Approach" and not param.main])
    if widgets.fold(ui, "What it must survive"):
        widgets.paragraph(survival_rule(lab.values, wishes), ui.theme.dim, SMALL)
        _sliders(ui, [param for param in WISHES if param.group == "Limits"])
    question = _Question({name: lab.values[name] for name in _VEHICLE}, dict(wishes))
    asked, landing = ui.answer(_land, question) or (None, None)
    widgets.heading(ui, "The landing" if asked == question else "Working it out…")
    if isinstance(landing, str):
        widgets.warning(ui, landing)
    elif landing:
        _results(ui, landing)
        question = question._replace(wishes={**wishes, "sink_rate": 0.0})
        asked, hardest = ui.answer(_search, question) or (None, None)
        if asked != question or hardest is None:
            widgets.paragraph("Looking for the hardest landing that it survives…", ui.theme.dim, SMALL + 1)
        else:
            text = hardest if isinstance(hardest, str) else hardest_text(hardest)
            widgets.paragraph(text, ui.theme.text, SMALL + 1)
            ui.mark(f"hardest:{text}")
        for note in landing.notes:
            widgets.paragraph(note, ui.theme.dim, SMALL)


def _sliders(ui: UiContext, params: list[Param]) -> None:
    wishes = ui.shared(_Wishes).given
    for param in params:
        if moved := sliders.parameter(ui, param, wishes[param.name], param.default):
            wishes[param.name] = moved.value
            if param.group == "Approach":
                with ui.reporting():
                    ui.lab.set(landing_changes(ui.lab.values, wishes), continuing=moved.continuing)


def _results(ui: UiContext, landing: Landing) -> None:
    if landing.survives:
        widgets.paragraph(verdict(landing), ui.theme.accent)
    else:
        widgets.warning(ui, verdict(landing))
    ui.mark(f"verdict:{verdict(landing)}")
    widgets.readouts(ui, landing_lines(landing))

    def cells(row: int) -> list[str]:
        leg = landing.points[row]
        figures = [f"{1000 * leg.peak_travel:.1f}", widgets.figure(leg.peak_load / 1000)]
        return [leg.role, *(figures if leg.peak_travel else ())]

    count = max(leg.number for leg in landing.points if leg.role == "support" or leg.peak_travel)
    row = selected_point(ui, touchdown_points(ui.lab.values))
    ui.shared(Selection).row = widgets.table(ui, "legs", ("", "peak, mm", "peak, kN"), count, cells, row)
