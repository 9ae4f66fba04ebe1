"""The Hull page: which hull floats, how heavy it is, and its bags."""

from functools import partial

from kinelab.app.figures import size_text
from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.desk import Desk
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.parameters import named_controls
from kinelab.app.ui.workbenches.hull_import import import_hull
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


def draw_hull(desk: Desk) -> None:
    lab, values = desk.lab, desk.lab.values
    assert lab.snapshot
    hull = hull_of(lab.snapshot.run.cursor.values)
    _shape(desk)
    if values["hull"] in SOLIDS:
        _resize(desk, hull)
    widgets.readouts(
        desk,
        [
            Readout("Size", size_text(hull.size), help="Along x, y and z."),
            Readout("Volume", f"{hull.volume:.5g} m³", help=f"In {len(hull.triangles):,} triangles."),
        ],
    )
    if values["hull_file"] and widgets.button(desk, "Units, up axis and repair…", width=-1):
        import_hull(desk, values["hull_file"].path, values)

    widgets.heading(desk, "Weight")
    named_controls(desk, "mass")
    density = values["mass"] / hull.solid_volume
    if moved := sliders.parameter(desk, _DENSITY, density, density):
        with desk.reporting():
            lab.set(
                {"mass": PARAMS["mass"].check(moved.value * hull.solid_volume)}, continuing=moved.continuing
            )
    named_controls(desk, "cg_offset inertia gyration")

    widgets.heading(desk, "Uprighting bags")
    full = values["bag_inflation"] > 0
    if widgets.button(desk, "Deflate the bags" if full else "Inflate the bags", width=-1):
        lab.set({"bag_inflation": float(not full)})
        lab.play(True)
    named_controls(desk, "bag_radius bag_count bag_height")


def _shape(desk: Desk) -> None:
    values = desk.lab.values
    shown = str({"capsule": _MODULE, "mesh": "your mesh"}.get(values["hull"], values["hull"]))
    widgets.row_label("Shape", 170)
    chosen = widgets.choice(desk, "shape", shown, (_MODULE, *SOLIDS, _FILE), 170)
    if chosen == _FILE:
        desk.dialog = FilePicker(desk, "Open a hull", MESH_SUFFIXES, partial(import_hull, desk))
    elif chosen != shown:
        scenario = Scenario("splashdown") if chosen == _MODULE else afloat({"hull": chosen})
        desk.lab.open(scenario)


def _resize(desk: Desk, hull: Hull) -> None:
    """The density is kept, and whatever was fitted to the old size is fitted to the new."""
    lab, values = desk.lab, desk.lab.values
    if moved := sliders.parameter(desk, PARAMS["hull_size"], values["hull_size"], lab.opened["hull_size"]):
        with desk.reporting():
            assert lab.snapshot
            shape = {"hull": values["hull"], "hull_size": moved.value}
            density = lab.snapshot.run.cursor.values["mass"] / hull.volume
            suited = afloat(shape, mass=density * hull_of({**values, **shape}).volume).values
            changes = {name: suited[name] for name in ("hull_size", *_FOLLOW_THE_SIZE)}
            lab.set(changes, continuing=moved.continuing)
