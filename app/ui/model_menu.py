"""The menu over the view that gives the vehicle, or its target, a user's own model."""

from dataclasses import replace
from functools import partial

from imgui_bundle import imgui

from kinelab.app.frames.frame import Frame
from kinelab.app.frames.painter import SMALL
from kinelab.app.session.dressing import choose_model, set_appearance
from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.views.appearances import Model, axes_of, model_of
from kinelab.app.wording.labels import size_text
from kinelab.physics.appearance import AXES, OFFSETS, SCALES, Appearance
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.rounding import significant
from kinelab.physics.spec.params import Number, Vector

WIDTH = 240.0
_SCALE = Number("scale", 1, "Metres in one of the file's units.", limits=SCALES, slider=(1e-3, 100), log=True)
_OFFSET = Vector(
    "offset", (0, 0, 0), "Moves it forward, left and up.", unit="m", limits=OFFSETS, slider=(-5, 5)
)
_FITTED, _SCALED = "Fit it", "Its own size"


class _Chosen:
    role = "vehicle"


def draw_model_menu(ui: UiContext, frame: Frame) -> None:
    lab, chosen = ui.lab, ui.kept(_Chosen)
    roles, draft = lab.tab.view.roles, lab.tab.draft
    role = chosen.role if chosen.role in roles else roles[0]
    if len(roles) > 1:
        role = chosen.role = widgets.tabs(
            ui, [name.capitalize() for name in roles], role.capitalize()
        ).lower()
    appearance = draft.appearance.get(role)
    model = model_of(appearance) if appearance else None
    widgets.paragraph(appearance.file.name if appearance else "The scene's own model", ui.theme.text)
    if appearance and not model:
        widgets.warning(ui, f"{appearance.file} could not be read. Choose it again where it is now.")
    # From the scene's own model: the camera's ball grows with the offset, and would run away from a drag.
    reach = significant(lab.tab.view.framing(frame.moment).radius, 1)
    helps = {
        "Choose a file…": "A mesh, with glTF's or Orbiter's textures",
        "Remove": "Back to the scene's own",
    }
    pressed = widgets.buttons(ui, helps, () if appearance else ("Remove",))
    if pressed == "Remove":
        set_appearance(draft, role, None)
    elif pressed:
        ui.ask(FilePicker(ui, f"A model for the {role}", MESH_SUFFIXES, partial(choose_model, lab, role)))
        imgui.close_current_popup()
    elif appearance and model and (changed := _adjusted(ui, appearance, model, reach)) != appearance:
        set_appearance(draft, role, changed)
    widgets.paragraph("Only for show: the physics ignores it.", ui.theme.dim, SMALL)


def _adjusted(ui: UiContext, appearance: Appearance, model: Model, reach: float) -> Appearance:
    """`reach` is that of the offset's sliders."""
    imgui.separator()
    forward, up = axes_of(appearance, model)
    widgets.row_label("The file's up", 80)
    if (new := widgets.choice(ui, "model up", up, AXES, 80)) != up:
        return replace(appearance, up=new, forward="" if new[-1] == forward[-1] else forward)
    widgets.row_label("The file's forward", 80)
    level = [axis for axis in AXES if axis[-1] != up[-1]]
    if (new := widgets.choice(ui, "model forward", forward, level, 80)) != forward:
        return replace(appearance, up=up, forward=new)

    fitted = (
        widgets.radios(ui, (_FITTED, _SCALED), _FITTED if appearance.scale is None else _SCALED) == _FITTED
    )
    scale = None if fitted else appearance.scale or model.unit
    if scale is not None:
        moved = sliders.parameter(ui, _SCALE, scale, model.unit)
        scale = float(moved.value) if moved else scale
        lengthwise = ["xyz".index(axis[-1]) for axis in (forward, up)]
        sides = 2 * scale * model.half[[lengthwise[0], 3 - sum(lengthwise), lengthwise[1]]]
        widgets.paragraph(size_text(sides), ui.theme.dim, SMALL)
    moved = sliders.parameter(
        ui, replace(_OFFSET, slider=(-reach, reach)), appearance.offset, (0.0, 0.0, 0.0)
    )
    return replace(appearance, scale=scale, offset=moved.value if moved else appearance.offset)
