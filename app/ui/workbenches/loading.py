"""The Loading page: the CG from the stern and the keel, named lists of weights, and openings."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.parameters import named_controls
from kinelab.app.views import loading_marks
from kinelab.physics.analysis.flotation import righting_arms
from kinelab.physics.analysis.loading import cg_offset_for, cg_place, is_loaded_as, loaded_as
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.splashdown.hull import hull_of
from kinelab.physics.scenes.splashdown.loading import MASS, PLACE, Condition, Opening, Weight
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec.params import Number, Values

Row = TypeVar("Row")

_DIRECTIONS = {
    "from_the_stern": "Forward of the hull's aftmost point.",
    "to_port": "Left of the middle of the beam.",
    "above_the_keel": "Above the hull's lowest point.",
}
_CONDITION_BUTTONS = {
    "Add condition": "From the hull as it is loaded now.",
    "Remove condition": "With its weights.",
}
_WEIGHT_BUTTONS = {"Add weight": "At the CG, to begin with.", "Remove weight": "The selected weight."}
_OPENING_BUTTONS = {
    "Add": "A hatch, vent or door that would let water in.",
    "Mirror": "The same on the other side.",
    "Remove": "The selected opening.",
}


class _Chosen:
    condition = weight = opening = 0


class _Naming:
    field = text = ""


def draw_loading(ui: UiContext) -> None:
    assert ui.moment
    lab, values = ui.lab, ui.lab.values
    lab.pages.highlights = [*loading_marks.cg_dimensions(ui.moment), *loading_marks.opening_marks(ui.moment)]
    named_controls(ui, "mass")
    usual = cg_place({**values, "cg_offset": lab.opened["cg_offset"]})
    if moved := _place(ui, "cg", cg_place(values), usual):
        lab.set({"cg_offset": cg_offset_for(values, moved.value)}, continuing=moved.continuing)
    imgui.dummy((0, 2))
    if widgets.fold(ui, "Loading conditions"):
        _conditions(ui, values)
    if widgets.fold(ui, "Openings"):
        _openings(ui, values)


def _place(
    ui: UiContext, what: str, place: tuple[float, ...], usual: tuple[float, ...]
) -> sliders.Moved | None:
    length, beam, depth = (significant(side, 3) for side in hull_of(ui.lab.values).size)
    ranges, result = ((0, length), (-beam / 2, beam / 2), (0, 1.5 * depth)), None
    for axis, (direction, help) in enumerate(_DIRECTIONS.items()):
        field = Number(f"{what}_{direction}", 0, help, unit="m", limits=PLACE.limits, slider=ranges[axis])
        if moved := sliders.parameter(ui, field, place[axis], usual[axis]):
            result = moved._replace(value=_with(place, axis, moved.value))
    return result


def _conditions(ui: UiContext, values: Values) -> None:
    assert ui.moment
    conditions, chosen = values["conditions"], ui.shared(_Chosen)
    in_force = [number for number, each in enumerate(conditions) if is_loaded_as(values, each)]
    if chosen.condition not in in_force:
        chosen.condition = in_force[0] if in_force else min(chosen.condition, max(len(conditions) - 1, 0))
    number = chosen.condition
    if conditions:
        _choose_condition(ui, conditions, bool(in_force))
    else:
        widgets.paragraph("Keep named lists of weights with this hull.", ui.theme.dim, SMALL + 1)
    pressed = widgets.buttons(ui, _CONDITION_BUTTONS, ["Remove condition"] * (not in_force))
    if pressed == "Add condition":
        weights = (
            conditions[number].weights if in_force else (Weight("Hull", values["mass"], cg_place(values)),)
        )
        _load(ui, (*conditions, Condition(_fresh("Condition", conditions), weights)), len(conditions))
    elif pressed:
        _set(ui, {"conditions": _with(conditions, number)})
    elif in_force and chosen.condition == number:
        condition = conditions[number]
        if name := _name(ui, "Name", condition.name):
            _load(ui, _with(conditions, number, condition._replace(name=name)), number)
        if moved := _weights(ui, condition):
            edited = _with(conditions, number, condition._replace(weights=moved.value))
            _load(ui, edited, number, moved.continuing)
        ui.lab.pages.highlights += loading_marks.weight_marks(ui.moment, condition.weights, chosen.weight)
    imgui.dummy((0, 2))


def _choose_condition(ui: UiContext, conditions: tuple[Condition, ...], in_force: bool) -> None:
    shown, picked = ui.shared(_Chosen).condition if in_force else -1, None
    if widgets.drop_down(ui, "condition", conditions[shown].name if in_force else "Choose one to load", -1):
        for number, condition in enumerate(conditions):
            label = f"{condition.name}, {widgets.figure(condition.mass)} kg"
            picked = number if imgui.selectable(widgets.literal(label), number == shown)[0] else picked
            ui.mark(f"condition:{condition.name}")
        imgui.end_combo()
    if picked is not None:
        _load(ui, conditions, picked)


def _weights(ui: UiContext, condition: Condition) -> sliders.Moved | None:
    """The list of weights, if it has been edited."""
    weights, chosen = condition.weights, ui.shared(_Chosen)

    def cells(row: int) -> list[str]:
        return [_brief(weights[row].name), widgets.figure(weights[row].mass)]

    row = min(chosen.weight, len(weights) - 1)
    row = chosen.weight = widgets.table(ui, "weights", ("weight", "kg"), len(weights), cells, row)
    weight, result = weights[row], None
    pressed = widgets.buttons(ui, _WEIGHT_BUTTONS, ["Remove weight"] * (len(weights) < 2))
    if pressed == "Add weight":
        place = tuple(significant(part, 3) for part in condition.cg)
        added = Weight(_fresh("Weight", weights), significant(condition.mass / 20, 1), place)
        chosen.weight, result = len(weights), sliders.Moved((*weights, added))
    elif pressed:
        result = sliders.Moved(_with(weights, row))
    if name := _name(ui, "Weight name", weight.name):
        result = sliders.Moved(_with(weights, row, weight._replace(name=name)))
    most = significant(1025 * hull_of(ui.lab.values).volume / 2, 2)
    field = replace(MASS, name="weight", slider=(most / 1000, most), log=True)
    if moved := sliders.parameter(ui, field, weight.mass, weight.mass):
        result = moved._replace(value=_with(weights, row, weight._replace(mass=moved.value)))
    if moved := _place(ui, "weight", weight.position, weight.position):
        result = moved._replace(value=_with(weights, row, weight._replace(position=moved.value)))
    return result


def _openings(ui: UiContext, values: Values) -> None:
    openings, chosen = values["openings"], ui.shared(_Chosen)

    def cells(row: int) -> list[str]:
        return [_brief(openings[row].name), ", ".join(f"{part:.3g}" for part in openings[row].position)]

    row = min(chosen.opening, max(len(openings) - 1, 0))
    if openings:
        row = chosen.opening = widgets.table(ui, "openings", ("opening", "at"), len(openings), cells, row)
    else:
        widgets.paragraph("Place hatches and vents, to find when they flood.", ui.theme.dim, SMALL + 1)
    pressed = widgets.buttons(ui, _OPENING_BUTTONS, () if openings else ("Mirror", "Remove"))
    if pressed == "Remove":
        _set(ui, {"openings": _with(openings, row)})
    elif pressed:
        x, y, z = openings[row].position if pressed == "Mirror" else hull_of(values).size * (0.5, 0.35, 1)
        place = (x, 0.0 - y, z) if pressed == "Mirror" else tuple(significant(part, 3) for part in (x, -y, z))
        _set(ui, {"openings": (*openings, Opening(_fresh("Opening", openings), place))})
        chosen.opening = len(openings)
    elif openings:
        opening = openings[row]
        if name := _name(ui, "Opening name", opening.name):
            _set(ui, {"openings": _with(openings, row, opening._replace(name=name))})
        if moved := _place(ui, "opening", opening.position, opening.position):
            _set(
                ui,
                {"openings": _with(openings, row, opening._replace(position=moved.value))},
                moved.continuing,
            )


def _name(ui: UiContext, label: str, name: str) -> str:
    """A new name, once it has been typed in full."""
    naming = ui.kept(_Naming)
    text = widgets.text_row(ui, label, naming.text if naming.field == label else name, width=140)
    if imgui.is_item_active():
        naming.field, naming.text = label, text
    elif naming.field == label:
        naming.field = ""
        return text if text != name and not imgui.is_key_pressed(imgui.Key.escape) else ""
    return ""


def _load(ui: UiContext, conditions: tuple[Condition, ...], number: int, continuing: bool = False) -> None:
    with ui.reporting():
        conditions = PARAMS["conditions"].check(conditions)
        _set(ui, {"conditions": conditions, **loaded_as(ui.lab.values, conditions[number])}, continuing)
        ui.shared(_Chosen).condition = number


def _set(ui: UiContext, changes: Values, continuing: bool = False) -> None:
    """The run starts again, with the hull upright at its waterline."""
    with ui.reporting():
        changes = PARAMS.check(changes, ui.lab.values)
        (upright,), still = righting_arms({**ui.lab.values, **changes}, [0]), (0.0, 0.0, 0.0)
        start = {"tilt": 0.0, "trim": round(upright.trim, 3) + 0.0, "height": round(upright.height, 5)}
        ui.lab.set({**changes, **start, "velocity": still, "spin": still}, continuing=continuing)


def _with(rows: tuple[Row, ...], index: int, *instead: Row) -> tuple[Row, ...]:
    return (*rows[:index], *instead, *rows[index + 1 :])


def _fresh(stem: str, rows: Iterable[Any]) -> str:
    taken = {row.name.casefold() for row in rows}
    return next(name for n in range(1, len(taken) + 2) if (name := f"{stem} {n}").casefold() not in taken)


def _brief(name: str) -> str:
    return name if len(name) <= 16 else name[:15] + "…"
