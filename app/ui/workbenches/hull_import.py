"""Brings in a user's hull: reads it on a thread, and asks for its units, axes, mass and any repair."""

from pathlib import Path
from typing import Any

import numpy as np
from imgui_bundle import imgui

from kinelab.app.session import documents
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.workbenches.mesh_preview import MeshPreview
from kinelab.app.wording.labels import size_text
from kinelab.physics import InputError, Scenario
from kinelab.physics.analysis.hulls import afloat
from kinelab.physics.authoring.mesh_solids import file_axes, forward_axis, mended, unit_hint, wetted_note
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.mesh_repair import OpenMeshError
from kinelab.physics.formats.meshes import MeshFile, read_mesh
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.splashdown.hull import hull_of
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec.params import Values, number_within
from kinelab.physics.spec.scene import Readout
from kinelab.physics.surfaces.topology import counted, volumes
from kinelab.physics.surfaces.welding import mirrored

_UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "inches": 0.0254, "feet": 0.3048}
_REPAIRS = {"Cap the holes": "cap", "Use the convex hull": "convex_hull"}
_BOWS = {"+x": "x", "−x": "minus_x", "+y": "y", "−y": "minus_y", "+z": "z", "−z": "minus_z"}
_MASS, _DENSITY = "Mass (kg)", "Density (kg/m³)"


def import_hull(ui: UiContext, path: Path, present: Values | None = None) -> None:
    """`present` holds the values of a hull that is already afloat, to start from."""
    ui.lab.tasks.start(f"Reading {path.name}", lambda task: HullDialog(read_mesh(path), present), ui.ask)


class _Survey:
    """What mending would make of a mesh, as it is or mirrored. Slow, for a large mesh."""

    def __init__(self, mesh: MeshFile, mirror: bool, across: int) -> None:
        self.mirror, self.across = mirror, across
        self.notes, self.trouble, self.volume = mesh.notes, "", 0.0
        vertices, faces, edges = mesh.vertices, mesh.faces, np.empty((0, 2, 3))
        side, near = vertices[:, across], 1e-4 * np.ptp(vertices, axis=0).max()
        self.may_be_half = mirror or side.min() > -near or side.max() < near
        try:
            if mirror:
                vertices, faces, _ = mirrored(vertices, faces, across)
            surface = mended(mesh, "none", mirror, across)
            self.notes += surface.notes
            self.volume = float(volumes(surface.vertices, surface.faces).sum()) if mesh.wetted else 0.0
        except OpenMeshError as error:
            edges, self.may_be_half = error.edges, self.may_be_half or error.halved
            holes = counted(error.holes, "hole")
            self.trouble = f"The mesh is open, with {holes}, marked above. It cannot float as it is."
        except InputError as error:
            self.trouble = _sentence(error, mesh)
        self.preview, self.extent = MeshPreview(vertices, faces, edges), np.ptp(vertices, axis=0)


class HullDialog:
    width = 480.0

    def __init__(self, mesh: MeshFile, present: Values | None) -> None:
        """Slow, for a large mesh."""
        self.title, self._mesh, self._problem = f"Float {mesh.path.name[:40]}", mesh, ""
        start = present or PARAMS.completed({"hull_file": mesh})
        self._scale, self._up, self._repair = start["hull_scale"], start["hull_up"], start["hull_repair"]
        self._forward, self._mirror = (
            forward_axis(mesh, self._up, start["hull_forward"]),
            start["hull_mirror"],
        )
        self._survey, self._surveying = _Survey(mesh, self._mirror, self._across), False
        self._weight, self._figure = _DENSITY, "500"

    @property
    def _axes(self) -> Array:
        return file_axes(self._mesh, self._up, self._forward)

    @property
    def _across(self) -> int:
        return int(np.abs(self._axes[1]).argmax())

    def _survey_again(self, ui: UiContext) -> None:
        wanted = self._mirror, self._across

        def show(survey: _Survey) -> None:
            self._survey, self._surveying, self._problem = survey, False, ""
            self._repair = self._repair if survey.trouble else "none"

        if wanted != (self._survey.mirror, self._survey.across) and not self._surveying:
            self._surveying = True
            ui.lab.tasks.start("Checking the mesh", lambda task: _Survey(self._mesh, *wanted), show)

    def _draw_findings(self, ui: UiContext) -> None:
        survey = self._survey
        survey.preview.draw(ui, self._axes, min(220, max(imgui.get_io().display_size.y - 460, 60)))
        for note in survey.notes:
            widgets.paragraph(note, ui.theme.dim)
        if survey.volume:
            widgets.warning(ui, wetted_note(self._mesh, survey.volume * self._scale**3))
        if hint := unit_hint(self._mesh, self._scale):
            widgets.warning(
                ui, hint.replace("use --scale 0.001", "choose mm").replace("use --scale 1", "choose m")
            )
            ui.mark("hint:units")
        if survey.trouble:
            widgets.warning(ui, survey.trouble)
            self._repair = _pick(ui, "Repair", _REPAIRS, self._repair)
        if survey.may_be_half:
            _label("Half hull")
            self._mirror = imgui.checkbox("Mirror it", self._mirror)[1]
            ui.mark("Mirror it")

    def draw(self, ui: UiContext) -> bool:
        self._draw_findings(ui)
        self._scale = _pick(
            ui, "Units", _UNITS | ({"µm": 1e-6} if self._mesh.unit == 1e-6 else {}), self._scale
        )
        if (up := _pick(ui, "Up axis", {axis: axis for axis in "xyz"}, self._up)) != self._up:
            self._up, self._forward = up, forward_axis(self._mesh, up, "auto")
        level = {name: axis for name, axis in _BOWS.items() if not axis.endswith(up)}
        self._forward = _pick(ui, "Bow", level, self._forward)
        self._survey_again(ui)
        self._weight = _pick(ui, "Weight", {kind: kind for kind in (_DENSITY, _MASS)}, self._weight)
        imgui.same_line(0, 14)
        imgui.set_next_item_width(-1)
        self._figure = imgui.input_text("##weight", self._figure, imgui.InputTextFlags_.auto_select_all)[1]
        ui.mark("weight")
        size = size_text(np.abs(self._axes @ self._survey.extent) * self._scale)
        widgets.readouts(ui, [Readout("Length × beam × height", size)])
        if self._problem:
            widgets.warning(ui, self._problem)
        if widgets.button(
            ui, "Float it", width=90, enabled=not self._survey.trouble or self._repair != "none"
        ):
            ui.lab.tasks.start(
                "Setting the hull afloat", lambda task: self._build(), lambda built: self._built(ui, built)
            )
            return False
        imgui.same_line()
        return not widgets.button(ui, "Cancel", width=90)

    def _build(self) -> Scenario | InputError:
        shape = {"hull": "mesh", "hull_file": self._mesh, "hull_scale": self._scale, "hull_up": self._up}
        shape |= {"hull_forward": self._forward, "hull_mirror": self._mirror, "hull_repair": self._repair}
        try:
            mass = number_within(self._weight.partition(" ")[0], self._figure, (1e-6, 1e10))
            if self._weight == _DENSITY:
                mass = significant(mass * hull_of(shape).solid_volume, 6)
            return documents.prepared(afloat(shape, mass=mass))
        except InputError as error:
            return error

    def _built(self, ui: UiContext, built: Scenario | InputError) -> None:
        if isinstance(built, InputError):
            self._problem = _sentence(built, self._mesh)
            ui.ask(self)
        else:
            ui.lab.open(built, unsaved=True)
            ui.lab.settings.remember(self._mesh.path)
            ui.lab.show_pages("splashdown")


def _sentence(error: InputError, mesh: MeshFile) -> str:
    text = str(error).removeprefix(f"{mesh.path}: ").replace("the repair convex_hull", "the convex hull")
    return f"{text[0].upper()}{text[1:].replace('use --scale 0.001', 'choose mm')}."


def _label(text: str) -> None:
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(text)
    imgui.same_line(80)


def _pick(ui: UiContext, label: str, options: dict[str, Any], value: Any) -> Any:
    _label(label)
    shown = next((name for name, option in options.items() if option == value), "")
    return options.get(widgets.radios(ui, options, shown), value)
