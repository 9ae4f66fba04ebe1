"""Brings in a user's vehicle, asking only for what its file leaves open: the table, some names, the mass."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.session import documents, vehicles
from kinelab.app.session.draft import OpenVehicle
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.workbenches.mesh_preview import MeshPreview
from kinelab.app.ui.workbenches.points_preview import draw_tables
from kinelab.physics import InputError, Scenario
from kinelab.physics.analysis.tuning import as_table
from kinelab.physics.formats.meshes import MeshFile, read_mesh
from kinelab.physics.formats.orbiter.reader import Reading, read_vessel
from kinelab.physics.formats.orbiter.variants import choose_body, choose_table
from kinelab.physics.formats.orbiter.vehicle import mass_variants, table_variants, vehicle_of
from kinelab.physics.formats.orbiter.vessel import Unevaluated
from kinelab.physics.formats.vehicle_file import Choices, Variant
from kinelab.physics.scenes.touchdown.params import PARAMS

_MASS = "Mass (kg)"
_TALLEST_LIST = 130.0


def import_vehicle(ui: UiContext, source: Path | str) -> None:
    """`source` is a file, or pasted text."""

    def read() -> "OpenVehicle | GearDialog":
        reading = read_vessel(source)
        if reading.leaves_questions:
            return GearDialog(reading)
        return vehicles.ready(source, vehicle_of(reading, Choices()))

    ui.lab.tasks.start("Reading the table", lambda task: read(), lambda found: _show(ui, found))


def offer_variants(ui: UiContext, vehicle: OpenVehicle) -> None:
    def read() -> GearDialog:
        return GearDialog(read_vessel(vehicle.source, vehicle.file.choices.define), vehicle)

    ui.lab.tasks.start("Reading the table", lambda task: read(), ui.ask)


def import_look(ui: UiContext, path: Path) -> None:
    """Gives the present vehicle a mesh."""
    lab, values = ui.lab, ui.lab.values

    def read() -> MeshFile:
        mesh = read_mesh(path)
        documents.prepared(Scenario("touchdown", {**values, **changes(mesh)}))
        return mesh

    def changes(mesh: MeshFile) -> dict[str, object]:
        return {
            **(as_table(values) if values["vehicle"] != "custom" else {}),
            "mesh_file": mesh,
            "mesh_scale": mesh.unit,
            "mesh_axes": "auto",
            "mesh_offset": (0, 0, 0),
        }

    def show(mesh: MeshFile) -> None:
        if lab.scene == "touchdown":
            lab.set(changes(mesh), from_start=True)  # which, unlike a restart, keeps the moment on show
            lab.show_pages("touchdown")
            lab.notices.say(" ".join((f"{path.name} is now the vehicle's mesh.", *mesh.notes)), "notes")

    lab.tasks.start(f"Reading {path.name}", lambda task: read(), show)


def _show(ui: UiContext, found: "OpenVehicle | GearDialog", again: bool = False) -> None:
    if isinstance(found, GearDialog):
        ui.ask(found)
    else:
        vehicles.show(ui.lab, found, again=again)


def _in_the_dialogs_words(error: InputError) -> str:
    if isinstance(error, Unevaluated) and error.answerable:
        wanted = f"the {error.wants or 'values'}"
        return f"{error.problem}; give {wanted} above."
    return str(error)


def _preview(path: Path) -> tuple[Path, MeshPreview | None]:
    try:
        mesh = read_mesh(path)
        return path, MeshPreview(mesh.vertices, mesh.faces, np.empty((0, 2, 3)))
    except InputError:  # opening it says why
        return path, None


def _pick(ui: UiContext, kind: str, offered: Sequence[Variant], chosen: str) -> str:
    widgets.heading(ui, f"Which {kind}?")
    imgui.set_next_window_size_constraints((0, 0), (GearDialog.width, _TALLEST_LIST))
    imgui.begin_child(kind, (0, 0), imgui.ChildFlags_.auto_resize_y)
    for variant in offered:
        if imgui.radio_button(widgets.literal(widgets.printable(variant.name)), variant.name == chosen):
            chosen = variant.name
        ui.mark(f"{kind}:{variant.name}")
        imgui.same_line()
        widgets.paragraph(variant.about, ui.theme.dim, SMALL)
    imgui.end_child()
    return chosen


class GearDialog:
    """Asks what a file leaves open, or offers the variants of the one on show."""

    width = 520.0

    def __init__(self, reading: Reading, shown: OpenVehicle | None = None) -> None:
        path, tables = reading.inputs.path, reading.vessel.tables
        self.title = f"Open {path.name[:40]}" if path else "Open the pasted table"
        self._reading, self._again = reading, shown is not None
        choices = shown.file.choices if shown else Choices()
        self._table = next((table for table in tables if not table.failure), tables[0]).name
        with contextlib.suppress(InputError):
            self._table = choose_table(tables, choices.table, reading.name).table.name
        self._tables = table_variants(reading, choices, None)
        self._meshes = shown.file.variants.get("mesh", ()) if shown else ()
        self._mesh = self._first_mesh = next((mesh.name for mesh in self._meshes if mesh.chosen), "")
        self._named_mesh = choices.mesh
        self._answers = {name: str(value) for name, value in choices.define.items()}
        self._mass, self._problem = f"{choices.mass:g}" if choices.mass else "", ""

    def draw(self, ui: UiContext) -> bool:
        reading = self._reading
        for note in reading.inputs.notes:
            widgets.paragraph(note, ui.theme.dim)
        if self._tables[1:]:
            if (picked := _pick(ui, "table", self._tables, self._table)) != self._table:
                self._table, self._problem = picked, ""
            draw_tables(ui, self._tables, self._table, 90 if self._meshes else 120)
        table = next(
            (table for table in reading.vessel.tables if table.name == self._table), reading.vessel.tables[0]
        )
        failure, hint = table.failure, "not in the file"
        with contextlib.suppress(InputError):
            known = reading.mass_of(choose_body(table, None, reading.name, []))
            hint = f"{known.value:g}" if known and known.known else hint
        given = [name for name, text in self._answers.items() if text.strip()]
        if names := list(dict.fromkeys([*(failure.names if failure else ()), *given])):
            widgets.paragraph("These names are not defined. Give each a number, or x,y,z:", ui.theme.dim)
            for name in sorted(names):
                self._answers[name] = widgets.text_row(ui, name, self._answers.get(name, ""), width=160)
        if (masses := mass_variants(table, Choices(), None))[1:]:
            now = f"{self._mass.strip() or hint} kg"
            self._mass = (
                picked.removesuffix(" kg")
                if (picked := _pick(ui, "mass", masses, now)) != now
                else self._mass
            )
            hint = hint.replace("not in the file", "or another")
        self._mass = widgets.text_row(ui, _MASS, self._mass, hint, 160)
        self._draw_meshes(ui)
        stuck = failure is not None and not failure.names
        if self._problem or stuck:
            widgets.warning(ui, str(failure.within(reading.name)) if failure and stuck else self._problem)
        entered = imgui.is_key_pressed(imgui.Key.enter, False)
        if (widgets.button(ui, "Open", width=90, enabled=not stuck) or entered) and not stuck:
            ui.lab.tasks.start(
                "Reading the table", lambda task: self._attempt(), lambda found: _show(ui, found, self._again)
            )
            return False
        imgui.same_line()
        return not widgets.button(ui, "Cancel", width=90)

    def _draw_meshes(self, ui: UiContext) -> None:
        if not self._meshes:
            return
        self._mesh = _pick(ui, "mesh", self._meshes, self._mesh)
        path = next((mesh.mesh for mesh in self._meshes if mesh.name == self._mesh), None)
        found = ui.answer(_preview, path) if path else None
        if found and found[0] == path and found[1]:
            found[1].draw(ui, np.eye(3), 110, "nose")
        else:
            imgui.dummy((1, 110))

    def _attempt(self) -> "OpenVehicle | GearDialog":
        try:
            given = {name: text for name, text in self._answers.items() if text.strip()}
            self._reading = reading = read_vessel(self._reading.source, given)
            self._tables = table_variants(reading, Choices(), None)
            mass = PARAMS["mass"].check(self._mass) if self._mass.strip() else None
            table = (
                self._table if self._tables[1:] and self._table in [t.name for t in self._tables] else None
            )
            mesh = self._mesh if self._mesh != self._first_mesh else self._named_mesh
            return vehicles.ready(reading.source, vehicle_of(reading, Choices(table, given, mass, mesh)))
        except InputError as error:
            self._problem = _in_the_dialogs_words(error)
            return self
