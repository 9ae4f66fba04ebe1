"""The palette's entries for parameters: going to one, setting it, and switching on what it needs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from kinelab.app.ui import pointing, sliders
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_params import pick_file
from kinelab.app.ui.pages import PARAMETERS
from kinelab.app.ui.palette.entry import Entry, Question
from kinelab.app.ui.parameters import first_names
from kinelab.app.ui.spread_field import begin_spread
from kinelab.app.views.view import Page, View
from kinelab.app.wording.labels import label_for, spoken_unit, with_unit
from kinelab.physics import InputError
from kinelab.physics.spec.file_param import FileParam
from kinelab.physics.spec.params import AXES, Choice, Flag, Number, Param, Shortcut, Values, Vector
from kinelab.physics.spec.scene import Scene

_PART = -0.25  # the standing of an option or a component, beside the parameter itself


class Place(NamedTuple):
    """A scene as the user would find it."""

    key: str
    scene: Scene
    view: View
    values: Values


def parameter_entries(ui: UiContext, place: Place) -> Iterator[Entry]:
    values = place.values
    for param in place.scene.params:
        label, value, applies = label_for(param.name), values[param.name], param.applies(values)
        entry = Entry(
            "parameter",
            label,
            partial(_go_to, ui, place, param),
            _value_text(place, param) if applies else f"needs {_need(param)}",
            f"{param.help} In files and scripts: {param.name}".replace("`", "").strip(),
            f"{param.name} {param.group}",
            -0.1 * (not applies) - 0.2 * param.hidden + 0.02 * param.main,
        )
        if place.key != ui.lab.scene or param.hidden or not applies:
            yield entry
        elif isinstance(param, Flag) and param.momentary:
            key = place.view.actions.get(param.name, "").upper()
            yield replace(entry, kind="action", note=key, run=partial(ui.lab.steer, {param.name: True}))
            continue
        else:
            yield replace(
                entry, given=partial(_given, ui, place, param, "") if isinstance(param, Number) else None
            )
        if param.hidden:
            continue
        part = replace(entry, help=param.help.replace("`", ""), others="", standing=entry.standing + _PART)
        for option, title in _options(place, param).items():
            note = entry.note if not applies else "in force" if option == value else ""
            choose = partial(_go_to, ui, place, param, changes={param.name: option})
            yield replace(part, title=f"{label}: {title}", run=choose, note=note)
        for index, axis in enumerate(AXES if isinstance(param, Vector) and applies else ()):
            given = partial(_given, ui, place, param, axis) if place.key == ui.lab.scene else None
            go, note = partial(_go_to, ui, place, param, axis), with_unit(f"{value[index]:.6g}", param.unit)
            yield replace(part, title=f"{label} {axis}", run=go, note=note, given=given)


def ask_what_is_unsure(ui: UiContext, place: Place) -> Question:
    """For the odds."""
    entries = []
    for param in place.scene.params:
        if isinstance(param, Number) and param.applies(place.values) and not param.hidden:
            for index, axis in enumerate(AXES if isinstance(param, Vector) else [""]):
                name = f"{param.name}.{axis}".rstrip(".")
                value = place.values[param.name][index] if axis else place.values[param.name]
                go = partial(_show, ui, place, param, partial(begin_spread, ui, param, name, value))
                note, help = with_unit(f"{value:.6g}", param.unit), param.help.replace("`", "")
                entries.append(
                    Entry("parameter", label_for(name), go, note, help, standing=0.02 * param.main)
                )
    return Question("Which value is unsure? It gets a ±, which you can type over.", entries)


def _options(place: Place, param: Param) -> dict[Any, str]:
    if isinstance(param, Choice):
        titles = place.view.option_titles(place.values).get(param.name, {})
        options = param.options[isinstance(param, Shortcut) :]  # its first sets nothing
        return {option: titles.get(option) or label_for(option) for option in options}
    return {True: "On", False: "Off"} if isinstance(param, Flag) and not param.momentary else {}


def _value_text(place: Place, param: Param) -> str:
    value = place.values[param.name]
    if isinstance(param, Number):
        return with_unit(param.text(value).replace(",", ", "), param.unit)
    if isinstance(param, Choice):
        return place.view.option_titles(place.values).get(param.name, {}).get(value) or label_for(value)
    return _options(place, param).get(value, "") if isinstance(param, Flag) else ""


def _need(param: Param) -> str:
    *others, last = map(label_for, param.when[1:])
    return f"{label_for(param.when[0])}: {' or '.join(filter(None, (', '.join(others), last)))}"


def _given(ui: UiContext, place: Place, param: Param, axis: str, text: str) -> Entry:
    name = f"{param.name}.{axis}".rstrip(".")
    text = text.strip().removesuffix(param.unit).removesuffix(spoken_unit(param.unit)).strip()
    title = f"Set {label_for(name)} to {with_unit(text, param.unit)}"
    try:
        changes = place.scene.params.check({name: text}, place.values)
    except InputError as error:
        return Entry("parameter", title, partial(_go_to, ui, place, param, axis), "not allowed", f"{error}.")
    go, value = partial(_go_to, ui, place, param, changes=changes), place.values[param.name]
    now = with_unit(f"{value[AXES.index(axis)]:.6g}", param.unit) if axis else _value_text(place, param)
    return Entry("parameter", title, go, f"now {now}", param.help.replace("`", ""))


def _go_to(
    ui: UiContext,
    place: Place,
    param: Param,
    axis: str = "x",
    *,
    changes: Values | None = None,
    asking: bool = True,
) -> Question | None:
    """Makes the `changes`, or else lets the user type a value or choose an option."""
    if not param.applies(place.values):
        return _ask_to_switch(ui, place, param, axis, changes)
    if param.hidden:
        _show_hidden(ui, place, param)
    elif changes is not None:
        _show(ui, place, param, partial(_set, ui, changes))
    elif asking and _options(place, param):
        return _ask_which(ui, place, param)
    else:
        _show(ui, place, param, partial(_ready_to_type, ui, param, axis or "x"))
    return None


def _ask_which(ui: UiContext, place: Place, param: Param) -> Question:
    label, help, value = label_for(param.name), param.help.replace("`", ""), place.values[param.name]
    stay = partial(_go_to, ui, place, param, asking=False)
    entries = [Entry("parameter", "Leave it, and show me where it is", stay, _value_text(place, param), help)]
    for option, title in _options(place, param).items():
        choose = partial(_go_to, ui, place, param, changes={param.name: option})
        entries.append(Entry("action", title, choose, "in force" * (option == value), help))
    return Question(f"What should {label} be?", entries)


def _ask_to_switch(ui: UiContext, place: Place, param: Param, axis: str, changes: Values | None) -> Question:
    label, switch = label_for(param.name), place.scene.params[param.when[0]]

    def switch_to(option: str) -> Question | None:
        after = place._replace(values={**place.values, switch.name: option})

        def switch_and_go() -> None:
            _set(ui, {switch.name: option})
            _go_to(ui, after, param, axis, changes=changes, asking=False)

        if not switch.applies(place.values):
            return _go_to(ui, place, switch, changes={switch.name: option})
        _show(ui, place, switch, switch_and_go)
        return None

    name, help = label_for(switch.name), switch.help.replace("`", "")
    entries = [
        Entry(
            "action",
            f"Switch {name} to {label_for(option)}, and go on",
            partial(switch_to, option),
            help=help,
        )
        for option in param.when[1:] * (not switch.hidden)
    ]
    entries.append(
        Entry("parameter", f"Go to {name}", partial(_go_to, ui, place, switch, asking=False), help=help)
    )
    now = label_for(place.values[switch.name])
    return Question(f"{label} is hidden while {name} is {now}. It needs {_need(param)}.", entries)


def _page_of(place: Place, param: Param) -> Page | None:
    own = (page for page in place.view.pages if {param.name, param.group} & {*page.sets})
    return next(own, None if param.hidden else PARAMETERS)


def _show(ui: UiContext, place: Place, param: Param, then: Callable[[], None]) -> None:
    page = _page_of(place, param) or PARAMETERS
    folded = page is PARAMETERS and param.name not in first_names(place.scene, place.view, place.values)
    pointing.turn_to(ui, place.key, page, (param.group or "More") if folded else "")
    absent = f"{label_for(param.name)} has no effect with these settings."
    pointing.point_to(ui, place.key, page, f"{param.name}:control", absent, then)


def _show_hidden(ui: UiContext, place: Place, param: Param) -> None:
    label, scripts = label_for(param.name), f"In files and scripts it is {param.name}."
    if page := _page_of(place, param):
        absent = f"{label} has no slider: the {page.title} page sets it. {scripts}"
        then = partial(_ready_to_type, ui, param, "x")
        pointing.point_to(ui, place.key, page, f"{param.name}:control", absent, then)
    else:
        ui.lab.notices.say(f"{label} has no slider. {param.help.replace('`', '')} {scripts}", "search")


def _set(ui: UiContext, changes: Values) -> None:
    params = ui.lab.tab.scene.params
    ui.lab.set(changes, from_start=not all(params[name].live for name in changes))


def _ready_to_type(ui: UiContext, param: Param, axis: str) -> None:
    value = ui.lab.values[param.name]
    if isinstance(param, Vector):
        sliders.start_typing(ui, f"{param.name}.{axis}", value[AXES.index(axis)])
    elif isinstance(param, Number):
        sliders.start_typing(ui, param.name, value)
    elif isinstance(param, FileParam) and not param.hidden:
        pick_file(ui, param)
