"""What the user has chosen on the Solve page, which a drag of a curve obeys too."""

from dataclasses import dataclass

from kinelab.app.session.solving import Job
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.outcome_map import variable_numbers
from kinelab.physics.spec.params import AXES, Number

PAGE = "Solve"


@dataclass
class Wish:
    outcome: str
    kind: str = "is"
    text: str = ""


@dataclass
class Form:
    sliders: list[str]
    wishes: list[Wish]
    duration: str = ""
    line_up: bool = True
    job: Job | None = None


class Forms(dict[str, Form]):
    """By scene."""


def form_of(ui: UiContext) -> Form:
    forms, tab = ui.shared(Forms), ui.lab.tab
    if tab.scene.key not in forms:
        across, up, outcome = tab.view.map
        forms[tab.scene.key] = Form(list(dict.fromkeys([across, up])), [Wish(outcome)])
    return forms[tab.scene.key]


def chosen_sliders(ui: UiContext) -> dict[str, Number]:
    """Those that have an effect now."""
    numbers = variable_numbers(ui.lab)
    return {name: numbers[name] for name in form_of(ui).sliders if name in numbers}


def ranges_of(ui: UiContext) -> dict[str, object]:
    """Each chosen slider's length, and as far as its value if that was typed beyond it."""
    vary: dict[str, object] = {}
    for name, param in chosen_sliders(ui).items():
        value, part = ui.lab.values[param.name], name.partition(".")[2]
        value = value[AXES.index(part)] if part else value
        low, high = min(param.slider[0], value), max(param.slider[1], value)
        vary[name] = (low, high, *["log"] * (param.log and low > 0))
    return vary
