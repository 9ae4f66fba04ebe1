"""Brings in a user's hull: reads it on a thread, and asks for its units, up axis, mass and any repair."""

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
from kinelab.physics.core.mesh_repair import OpenMeshError
from kinelab.physics.formats.meshes import MeshFile, read_mesh
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.splashdown.hull import UP_AXES, hull_of, mended
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec.params import Values, number_within
from kinelab.physics.spec.scene import Readout

_UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "inches": 0.0254, "feet": 0.3048}
_REPAIRS = {"Cap the holes": "cap", "Use the convex hull": "convex_hull"}
_MASS, _DENSITY = "Mass (kg)", "Density (kg/m³)"


def import_hull(ui: UiContext, path: Path, present: Values | None = None) -> None:
    """`present` holds the values of a hull that is already afloat, to start from."""
    ui.lab.tasks.start(f"Reading {path.name}", lambda task: HullDialog(read_mesh(path), present), ui.ask)


class HullDialog:
    width = 480.0

    def __init__(self, mesh: MeshFile, present: Values | None) -> None:
        """Slow, for a large mesh."""
        self.title, self._mesh, self._holes = f"Float {mesh.path.name[:40]}", mesh, 0
        self._notes, self._problem, edges = mesh.notes, "", np.empty((0, 2, 3))
        try:
            self._notes += mended(mesh, "none").notes
        except OpenMeshError as error:
            self._holes, edges = error.holes, error.edges
        self._preview, self._extent = MeshPreview(mesh, edges), np.ptp(mesh.vertices, axis=0)
        start = present or {**PARAMS.defaults, "hull_up": "y" if mesh.y_up else "z"}
        self._scale, self._up, self._repair = start["hull_scale"], start["hull_up"], start["hull_repair"]
        self._weight, self._figure = _DENSITY, "500"

    def draw(self, ui: UiContext) -> bool:
        self._preview.draw(ui, UP_AXES[self._up], min(220, imgui.get_io().display_size.y - 380))
        for note in self._notes:
            widgets.paragraph(note, ui.theme.dim)
        if self._holes:
            holes = f"{self._holes:,} holes" if self._holes > 1 else "1 hole"
            widgets.warning(ui, f"The mesh is open, with {holes}, marked above. It cannot float as it is.")
            self._repair = _pick(ui, "Repair", _REPAIRS, self._repair)
        self._scale = _pick(ui, "Units", _UNITS, self._scale)
        self._up = _pick(ui, "Up axis", {axis: axis for axis in sorted(UP_AXES)}, self._up)
        self._weight = _pick(ui, "Weight", {kind: kind for kind in (_DENSITY, _MASS)}, self._weight)
        imgui.same_line(0, 14)
        imgui.set_next_item_width(-1)
        self._figure = imgui.input_text("##weight", self._figure, imgui.InputTextFlags_.auto_select_all)[1]
        ui.mark("weight")
        size = size_text(np.abs(UP_AXES[self._up] @ self._extent) * self._scale)
        widgets.readouts(ui, [Readout("Length × beam × height", size)])
        if self._problem:
            widgets.warning(ui, self._problem)
        if widgets.button(ui, "Float it", width=90, enabled=not self._holes or self._repair != "none"):
            ui.lab.tasks.start(
                "Setting the hull afloat", lambda task: self._build(), lambda built: self._built(ui, built)
            )
            return False
        imgui.same_line()
        return not widgets.button(ui, "Cancel", width=90)

    def _build(self) -> Scenario | InputError:
        shape = {"hull": "mesh", "hull_file": self._mesh, "hull_scale": self._scale, "hull_up": self._up}
        shape["hull_repair"] = self._repair
        try:
            mass = number_within(self._weight.partition(" ")[0], self._figure, (1e-6, 1e10))
            if self._weight == _DENSITY:
                mass = significant(mass * hull_of(shape).solid_volume, 6)
            return documents.prepared(afloat(shape, mass=mass))
        except InputError as error:
            return error

    def _built(self, ui: UiContext, built: Scenario | InputError) -> None:
        if isinstance(built, InputError):
            self._problem = str(built)
            ui.ask(self)
        else:
            ui.lab.open(built, unsaved=True)
            ui.lab.settings.remember(self._mesh.path)
            ui.lab.show_pages("splashdown")


def _pick(ui: UiContext, label: str, options: dict[str, Any], value: Any) -> Any:
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(label)
    imgui.same_line(80)
    shown = next((name for name, option in options.items() if option == value), "")
    return options.get(widgets.radios(ui, options, shown), value)
