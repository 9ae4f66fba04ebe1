"""The Gear page's tuning: a travel, a damping ratio, and the choices that apply to the vehicle."""

from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.physics import plan_tuning
from kinelab.physics.analysis.gear import is_jsbsim
from kinelab.physics.analysis.landing_setup import keeping_landing
from kinelab.physics.analysis.tuning import RATIO_LIMITS, TRAVEL_LIMITS, USUAL_RATIO, Tuning
from kinelab.physics.spec.params import Flag, Number, Param

_TRAVEL = Number(
    "travel", 0.1, "How deep each support rests.", unit="m", limits=TRAVEL_LIMITS, slider=(0.01, 1), log=True
)
_RATIO = Number(
    "damping_ratio",
    USUAL_RATIO,
    "Of the whole body in heave: 1 is critical.",
    limits=RATIO_LIMITS,
    slider=(0, 2),
)
_KEEP = Flag("keep_points", False, "Tunes the springs alone, and leaves the points where they are.")
_BOTH = Flag(
    "empty_and_full", True, "The travel is that with full tanks; the ratio and the height are right halfway."
)


class _Wanted:
    def __init__(self) -> None:
        self.figures = {param.name: param.default for param in (_TRAVEL, _RATIO, _KEEP, _BOTH)}
        self.last: Tuning | None = None


def draw_tuning(ui: UiContext) -> None:
    """Moving either figure tunes at once, so that the forecast follows."""
    wanted, values, moves = ui.shared(_Wanted), ui.lab.values, []
    shown: list[Param] = [
        _TRAVEL,
        _RATIO,
        *[_KEEP] * (not is_jsbsim(values)),
        *[_BOTH] * bool(values["fuel_mass"]),
    ]
    for param in shown:
        if moved := sliders.parameter(ui, param, wanted.figures[param.name], param.default):
            wanted.figures[param.name] = moved.value
            moves += [moved] * isinstance(param, Number)
    help = "Solves each support's stiffness and damping, and stands the vehicle level if points may move."
    pressed, far = widgets.button(ui, "Tune the supports", help, width=-1), False
    last = wanted.last
    if last and all(values[name] == value for name, value in last.changes.items() if name != "height"):
        for warning in last.warnings:
            widgets.warning(ui, warning)
            ui.mark(f"tuning:{warning}")
        far = last.held_back and widgets.button(ui, "Move them all the way", width=-1)
    if pressed or far or moves:
        with ui.reporting():
            figures = {param.name: wanted.figures[param.name] for param in shown}
            wanted.last = plan_tuning(values, **figures, move_far=far)
            ui.lab.set(
                keeping_landing(values, wanted.last.changes),
                continuing=any(moved.continuing for moved in moves),
            )
            if not moves:
                ui.lab.restart()
