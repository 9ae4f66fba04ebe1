"""Brings in a user's vehicle, asking only for what its file leaves open: the table, some names, the mass."""

from pathlib import Path

from imgui_bundle import imgui

from kinelab.app.session import documents
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.physics import InputError, Scenario
from kinelab.physics.analysis.tuning import as_table
from kinelab.physics.formats.meshes import MeshFile, read_mesh
from kinelab.physics.formats.orbiter.reader import Reading, read_vessel, vehicle_scenario
from kinelab.physics.formats.orbiter.vessel import Unevaluated
from kinelab.physics.scenes.touchdown.params import PARAMS

_MASS = "Mass (kg)"


def import_vehicle(ui: UiContext, source: Path | str) -> None:
    """`source` is a file, or pasted text."""

    def read() -> "Scenario | GearDialog":
        reading = read_vessel(source)
        if reading.leaves_questions:
            return GearDialog(source, reading)
        return documents.prepared(vehicle_scenario(reading))

    ui.lab.tasks.start("Reading the table", lambda task: read(), lambda found: _show(ui, source, found))


def import_look(ui: UiContext, path: Path) -> None:
    """Gives the present vehicle a mesh."""
    lab, values = ui.lab, ui.lab.values

    def read() -> MeshFile:
        mesh = read_mesh(path)
        documents.prepared(Scenario("touchdown", {**values, **changes(mesh)}))
        return mesh

    def changes(mesh: MeshFile) -> dict[str, object]:
        return {**as_table(values), "mesh_file": mesh, "mesh_scale": mesh.unit, "mesh_axes": "auto"}

    def show(mesh: MeshFile) -> None:
        if lab.scene == "touchdown":
            lab.set(changes(mesh))
            lab.show_pages("touchdown")
            lab.notices.say(" ".join((f"{path.name} is now the vehicle's mesh.", *mesh.notes)), "notes")

    lab.tasks.start(f"Reading {path.name}", lambda task: read(), show)


def _show(ui: UiContext, source: Path | str, found: "Scenario | GearDialog") -> None:
    if isinstance(found, GearDialog):
        ui.ask(found)
        return
    path = source if isinstance(source, Path) else None
    ui.lab.open(found, path, unsaved=path is None)
    ui.lab.show_pages("touchdown")
    if path:
        ui.lab.settings.remember(path)


def _in_the_dialogs_words(error: InputError) -> str:
    if isinstance(error, Unevaluated) and error.answerable:
        wanted = "the mass" if error.wants == "mass" else "the values"
        return f"{error.problem}; give {wanted} above."
    return str(error)


class GearDialog:
    width = 440.0

    def __init__(self, source: Path | str, reading: Reading) -> None:
        self.title = f"Open {source.name[:40]}" if isinstance(source, Path) else "Open the pasted table"
        self._source, self._reading = source, reading
        self._table = reading.vessel.tables[0].name
        self._answers: dict[str, str] = {}
        self._mass = self._problem = ""

    def draw(self, ui: UiContext) -> bool:
        tables = self._reading.vessel.tables
        if len(tables) > 1:
            widgets.paragraph(f"It holds {len(tables)} tables. Which one?", ui.theme.dim)
            for table in tables:
                about = [f"line {table.line}"] if table.line else []
                if not table.failure:
                    about.append(f"{len(table.points)} points")
                if imgui.radio_button(f"{table.name} ({', '.join(about)})", table.name == self._table):
                    self._table, self._problem = table.name, ""
                ui.mark(f"table:{table.name}")
        failure = next((table.failure for table in tables if table.name == self._table), None)
        given = [name for name, text in self._answers.items() if text.strip()]
        if names := list(dict.fromkeys([*(failure.names if failure else ()), *given])):
            widgets.paragraph("These names are not defined. Give each a number, or x,y,z:", ui.theme.dim)
            for name in sorted(names):
                self._answers[name] = widgets.text_row(ui, name, self._answers.get(name, ""), width=160)
        known = self._reading.mass
        hint = f"{known:g}" if isinstance(known, float) else "not in the file"
        self._mass = widgets.text_row(ui, _MASS, self._mass, hint, 160)
        stuck = failure is not None and not failure.names
        if self._problem or stuck:
            widgets.warning(ui, str(self._reading.blame(failure)) if failure and stuck else self._problem)
        entered = imgui.is_key_pressed(imgui.Key.enter, False)
        if (widgets.button(ui, "Open", width=90, enabled=not stuck) or entered) and not stuck:
            ui.lab.tasks.start(
                "Reading the table",
                lambda task: self._attempt(),
                lambda found: _show(ui, self._source, found),
            )
            return False
        imgui.same_line()
        return not widgets.button(ui, "Cancel", width=90)

    def _attempt(self) -> "Scenario | GearDialog":
        try:
            given = {name: text for name, text in self._answers.items() if text.strip()}
            self._reading = read_vessel(self._source, given)
            mass = PARAMS["mass"].check(self._mass) if self._mass.strip() else None
            return documents.prepared(vehicle_scenario(self._reading, self._table, mass))
        except InputError as error:
            self._problem = _in_the_dialogs_words(error)
            return self
