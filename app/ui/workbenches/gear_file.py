"""The part of the Gear page that is about the vehicle's own file: its variants, and its figures' origins."""

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.session import vehicles
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.workbenches.gear_import import offer_variants
from kinelab.app.ui.workbenches.points import Selection
from kinelab.app.wording.origins import origin_rows, point_origins
from kinelab.physics.formats.vehicle_file import Variant

_LABEL_WIDTH = 62


def draw_variants(ui: UiContext) -> None:
    vehicle = vehicles.on_show(ui.lab)
    if not (vehicle and vehicle.file.variants):
        return
    states: dict[str, Variant] = {}
    for table in sorted(vehicle.file.variants.get("table", ()), key=lambda t: (t.state, not t.chosen)):
        if table.state and table.places:
            states.setdefault(table.state.capitalize(), table)
    if len(states) == 2:
        now = next((label for label, table in states.items() if table.chosen), "")
        if (chosen := widgets.radios(ui, states, now)) != now:
            vehicles.choose(ui.lab, states[chosen].choices)
    counted = ", ".join(
        f"{len(offered)} {kind}{'s' if kind == 'table' else 'es'}"
        for kind, offered in vehicle.file.variants.items()
    )
    if widgets.button(ui, "Variants…", f"The file has {counted}.", width=-1):
        offer_variants(ui, vehicle)


def draw_origins(ui: UiContext) -> None:
    vehicle, values = vehicles.on_show(ui.lab), ui.lab.values
    if not vehicle or values["vehicle"] != "custom":
        return
    widgets.heading(ui, "Where it comes from")
    rows, row = origin_rows(vehicle.file, values), ui.shared(Selection).row
    points = point_origins(vehicle.file, values)
    if row is not None and 0 <= row < len(points):
        rows.insert(0, (f"Point {row + 1}", str(points[row])))
    for label, origin in rows:
        left = imgui.get_cursor_pos_x()
        widgets.paragraph(label, ui.theme.dim, SMALL)
        imgui.same_line(left + _LABEL_WIDTH)
        widgets.paragraph(origin, ui.theme.text, SMALL)
        ui.mark(f"origin:{label}: {origin}")
