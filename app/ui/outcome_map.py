"""The Map page: an outcome over the ranges of one or two parameters."""

from dataclasses import dataclass, field

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.live.mapper import Mapper
from kinelab.app.session.lab import Lab
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.map_chart import draw_chart, value_of
from kinelab.app.ui.parameters import fitted
from kinelab.app.wording.labels import label_for
from kinelab.physics import InputError, Scenario
from kinelab.physics.analysis.sweep_plan import USUAL_DURATION, Trial, plan_sweep
from kinelab.physics.spec.params import AXES, Number, Vector
from kinelab.physics.spec.scene import Scene

_NOTHING = "nothing"
_STEPS = {"coarse": (33, 17), "medium": (129, 33), "fine": (513, 65)}  # of a curve, and of a map's side


@dataclass
class _Range:
    name: str = ""
    ends: list[str] = field(default_factory=list)


@dataclass
class _Form:
    ranges: tuple[_Range, _Range]
    outcome: str
    scene: Scene
    duration: str = f"{USUAL_DURATION:g}"
    detail: str = "medium"
    mapper: Mapper | None = None


class Forms(dict[str, _Form]):
    """By scene."""


def draw_map(ui: UiContext) -> None:
    lab, forms, scene = ui.lab, ui.shared(Forms), ui.lab.tab.scene
    numbers = variable_numbers(lab)
    outcomes = [outcome.name for outcome in scene.outcomes]
    if not numbers or not outcomes:
        widgets.paragraph("A map needs a number to vary and an outcome to show.", ui.theme.dim)
        return
    if scene.key not in forms:
        across, up, outcome = lab.tab.view.map
        forms[scene.key] = _Form((_Range(across), _Range(up)), outcome, scene)
    form = forms[scene.key]
    if form.scene is not scene:  # it has been reloaded, so the map is of other code
        if form.mapper:
            form.mapper.task.cancelled = True
        form.scene, form.mapper = scene, None
    form.outcome = form.outcome if form.outcome in outcomes else outcomes[0]
    for label, span in zip(("Across", "Up"), form.ranges, strict=True):
        _choose_range(ui, label, span, numbers)
    widgets.row_label("Outcome", 206)
    form.outcome = widgets.choice(ui, "outcome", form.outcome, outcomes, 206)
    widgets.tip(scene.outcomes[outcomes.index(form.outcome)].help.replace("`", "") + ".")
    widgets.row_label("Duration (s)", 206)
    imgui.set_next_item_width(100)
    form.duration = imgui.input_text("##duration", form.duration, imgui.InputTextFlags_.auto_select_all)[1]
    ui.mark("duration")
    widgets.tip("How long each run lasts")
    imgui.same_line()
    form.detail = widgets.choice(ui, "detail", form.detail, _STEPS, 100)

    mapper = form.mapper
    if mapper and mapper.task in lab.tasks.running:
        done, runs = mapper.table.finished, len(mapper.table.statuses)
        imgui.progress_bar(done / runs, (-86, 25), f"{done:,} of {runs:,} runs" if done else "Starting…")
        imgui.same_line()
        mapper.task.cancelled |= widgets.button(ui, "Stop", width=-1)
    elif widgets.button(ui, "Draw the map", "The scene plays on meanwhile.", width=-1):
        with ui.reporting():
            _start(lab, form, numbers)
    if not mapper:
        text = "Each run starts from the present settings. Click the finished map to load one."
        widgets.paragraph(text, ui.theme.dim, SMALL)
        return
    draw_chart(ui, mapper.table, outcomes.index(form.outcome))
    if _is_outdated(lab, mapper.table.plan.trial):
        widgets.warning(ui, "Other settings have changed since this map was drawn.")


def variable_numbers(lab: Lab) -> dict[str, Number]:
    """What can be varied, by name."""
    params = fitted(lab, (p for p in lab.tab.scene.params if not p.hidden and not p.momentary))
    return {
        name: param
        for param in params
        if isinstance(param, Number)
        for name in ([f"{param.name}.{axis}" for axis in AXES] if isinstance(param, Vector) else [param.name])
    }


def _choose_range(ui: UiContext, label: str, span: _Range, numbers: dict[str, Number]) -> None:
    options = [_NOTHING] * (label == "Up") + list(numbers)
    widgets.row_label(label, 206)
    chosen = widgets.choice(ui, label, span.name if span.name in options else options[0], options, 206)
    if chosen == _NOTHING:
        span.name = chosen
        return
    if chosen != span.name or not span.ends:
        span.name, span.ends = chosen, [f"{end:g}" for end in numbers[chosen].slider]
    for index, end in enumerate(("from", "to")):
        if index:
            imgui.same_line()
        else:
            widgets.row_label("", 206)
        imgui.set_next_item_width(100)
        flags = imgui.InputTextFlags_.auto_select_all
        span.ends[index] = imgui.input_text(f"##{label} {end}", span.ends[index], flags)[1]
        ui.mark(f"{label} {end}")
        widgets.tip(widgets.with_unit(f"{label_for(chosen)} {end},", numbers[chosen].unit).rstrip(","))


def _held(lab: Lab) -> Scenario:
    """The present settings, held from the start."""
    scene = lab.tab.scene
    values = lab.values
    held = {param.name: values[param.name] for param in scene.params if not param.momentary}
    return Scenario(scene.key, held, version=scene.origin)


def _start(lab: Lab, form: _Form, numbers: dict[str, Number]) -> None:
    spans = {span.name: span.ends for span in form.ranges if span.name != _NOTHING}
    steps = _STEPS[form.detail][len(spans) - 1]
    plan = plan_sweep(_held(lab), {name: (*ends, steps) for name, ends in spans.items()}, form.duration)
    vary = {}
    for axis in plan.axes:
        low, high = sorted((axis.start, axis.stop))
        if high - low <= 1e-9 * max(abs(low), abs(high), 1e-3):
            raise InputError(f"the range of {axis.name} is empty; give it two different ends")
        vary[axis.name] = (low, high, steps, *["log"] * (numbers[axis.name].log and low > 0))
    form.mapper = Mapper(lab.tasks, plan_sweep(_held(lab), vary, form.duration))


def _is_outdated(lab: Lab, trial: Trial) -> bool:
    if lab.opening:
        return False
    present = trial.scenario_at([value_of(lab.values, name) for name in trial.names])
    return bool(present.params != _held(lab).params)
