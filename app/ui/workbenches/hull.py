"""The Hull page: which hull floats, how heavy it is, and its bags."""

from functools import partial

from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.parameters import named_controls
from kinelab.app.ui.workbenches.hull_import import import_hull
from kinelab.app.wording.labels import size_text
from kinelab.physics import Scenario
from kinelab.physics.analysis.hulls import SOLIDS, afloat
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.scenes.splashdown.hull import Hull, hull_of
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec.params import Number
from kinelab.physics.spec.scene import Readout

_MODULE, _FILE = "crew module", "a mesh file…"
_DENSITY = Number(
    "density",
    500,
    "Sets the mass, as that of a solid hull.",
    unit="kg/m³",
    limits=(1e-6, 1e6),
    slider=(20, 1300),
)
_FOLLOW_THE_SIZE = ("mass", "linear_drag", "angular_drag", "height", "bag_radius", "bag_spread", "bag_height")


def draw_hull(ui: UiContext) -> None:
    lab, values = ui.lab, ui.lab.values
    assert lab.snapshot
    hull = hull_of(lab.snapshot.run.cursor.values)
    _shape(ui)
    if values["hull"] in SOLIDS:
        _resize(ui, hull)
    widgets.readouts(
        ui,
        [
            Readout("Size", size_text(hull.size), help="Along x, y and z."),
            Readout("Volume", f"{hull.volume:.5g} m³", help=f"In {len(hull.triangles):,} triangles."),
        ],
    )
    if values["hull_file"] and widgets.button(ui, "Units, axes and repair…", width=-1):
        import_hull(ui, values["hull_file"].path, values)

    widgets.heading(ui, "Weight")
    named_controls(ui, "mass")
    density = values["mass"] / hull.solid_volume
    if moved := sliders.parameter(ui, _DENSITY, density, density):
        with ui.reporting():
            lab.set(
                {"mass": PARAMS["mass"].check(moved.value * hull.solid_volume)}, continuing=moved.continuing
            )
    named_controls(ui, "cg_offset inertia gyration")

    widgets.heading(ui, "Uprighting bags")
    full = values["bag_inflation"] > 0
    if widgets.button(ui, "Deflate the bags" if full else "Inflate the bags", width=-1):
        lab.set({"bag_inflation": float(not full)})
        lab.play(True)
    named_controls(ui, "bag_radius bag_count bag_height")


def _shape(ui: UiContext) -> None:
    values = ui.lab.values
    shown = str({"capsule": _MODULE, "mesh": "your mesh"}.get(values["hull"], values["hull"]))
    widgets.row_label("Shape", 170)
    chosen = widgets.choice(ui, "shape", shown, (_MODULE, *SOLIDS, _FILE), 170)
    if chosen == _FILE:
        ui.dialog = FilePicker(ui, "Open a hull", MESH_SUFFIXES, partial(import_hull, ui))
    elif chosen != shown:
        scenario = Scenario("splashdown") if chosen == _MODULE else afloat({"hull": chosen})
        ui.lab.open(scenario)


def _resize(ui: UiContext, hull: Hull) -> None:
    """The density is kept, and whatever was fitted to the old size is fitted to the new."""
    lab, values = ui.lab, ui.lab.values
    if moved := sliders.parameter(ui, PARAMS["hull_size"], values["hull_size"], lab.opened["hull_size"]):
        with ui.reporting():
            assert lab.snapshot
            shape = {"hull": values["hull"], "hull_size": moved.value}
            density = lab.snapshot.run.cursor.values["mass"] / hull.volume
            suited = afloat(shape, mass=density * hull_of({**values, **shape}).volume).values
            changes = {name: suited[name] for name in ("hull_size", *_FOLLOW_THE_SIZE)}
            lab.set(changes, continuing=moved.continuing)
