"""The left panel's page of parameters: the main ones first, and the rest folded away."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.session.lab import Lab
from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_params import file_control
from kinelab.app.ui.retained import retained
from kinelab.app.ui.spread_field import spread_field
from kinelab.app.views.view import View
from kinelab.physics.spec.file_param import FileParam
from kinelab.physics.spec.params import Number, Param, Values
from kinelab.physics.spec.scene import Scene


def first_names(scene: Scene, view: View, values: Values) -> tuple[str, ...]:
    """Of the parameters that stand above the folded groups."""
    return _names(scene, view.first_params(values))


def is_first(lab: Lab, name: str) -> bool:
    """Whether the left panel is showing that control, so that another page need not."""
    scene, values = lab.tab.scene, lab.values
    shown = lab.settings.tabs.get(f"{lab.scene}.left", "Parameters") == "Parameters"
    return shown and name in first_names(scene, lab.tab.view, values) and scene.params[name].applies(values)


@cache
def _names(scene: Scene, named: str) -> tuple[str, ...]:
    return tuple(named.split() or (param.name for param in scene.params if param.main))


@cache
def _folded_groups(scene: Scene, first: tuple[str, ...]) -> dict[str, list[Param]]:
    groups: dict[str, list[Param]] = {}
    for param in scene.params:
        if param.name not in first and not param.hidden:
            groups.setdefault(param.group or "More", []).append(param)
    return groups


def draw_parameters(ui: UiContext) -> None:
    retained(ui, "parameters", _page, id(ui.lab.snapshot and ui.lab.snapshot.run.cursor.values))


def _page(ui: UiContext) -> None:
    lab = ui.lab
    assert lab.snapshot
    scene, values = lab.tab.scene, lab.values
    first, scenario = first_names(scene, lab.tab.view, values), lab.snapshot.run.scenario
    widgets.paragraph(scenario.description or f"{scene.summary}.", ui.theme.dim, SMALL + 1)
    if lab.tab.view.invitation and not (scenario.description or lab.tab.draft.opened):
        widgets.paragraph(lab.tab.view.invitation, ui.theme.text, SMALL + 1)
    for note in (*scene.notes, *scene.cautions(values)):
        widgets.warning(ui, note)
    imgui.dummy((0, 0))
    controls(ui, (scene.params[name] for name in first))
    imgui.dummy((0, 2))
    for title, members in _folded_groups(scene, first).items():
        if any(param.applies(values) for param in members) and widgets.fold(ui, title):
            controls(ui, members)
            imgui.dummy((0, 2))


def fitted(lab: Lab, params: Iterable[Param]) -> list[Param]:
    """Those that have an effect, with sliders that suit the vehicle."""
    values = lab.values
    ranges = lab.tab.view.slider_ranges(values, lab.opened)

    def fit(param: Param) -> Param:
        if not isinstance(param, Number) or param.name not in ranges:
            return param
        low, high = (min(max(end, param.limits[0]), param.limits[1]) for end in ranges[param.name])
        return replace(param, slider=(low, high)) if low < high else param

    return [fit(param) for param in params if param.applies(values)]


def controls(ui: UiContext, params: Iterable[Param]) -> None:
    """Controls that edit the running scene. Their reset goes back to what was opened."""
    lab = ui.lab
    values, opened = lab.values, lab.opened
    titles = lab.tab.view.option_titles(values)
    for param in fitted(lab, params):
        if isinstance(param, FileParam):
            file_control(ui, param)
            continue
        moved = sliders.parameter(ui, param, values[param.name], opened[param.name], titles.get(param.name))
        if isinstance(param, Number):
            spread_field(ui, param, values[param.name])
        if moved and param.momentary:
            lab.steer({param.name: moved.value})
        elif moved:
            lab.set({param.name: moved.value}, continuing=moved.continuing, from_start=not param.live)


def named_controls(ui: UiContext, names: str) -> None:
    controls(ui, (ui.lab.tab.scene.params[name] for name in names.split()))
