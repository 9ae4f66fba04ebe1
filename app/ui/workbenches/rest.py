"""The Rest page: how the vehicle will stand, and what its author should know."""

from typing import Any

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.parameters import named_controls
from kinelab.app.ui.workbenches.points import Selection, selected_point
from kinelab.app.wording.gear import fuel_rows, fuel_warnings, rest_lines
from kinelab.physics import InputError, gear_report
from kinelab.physics.analysis.gear import GearReport, empty_and_full
from kinelab.physics.scenes.touchdown.params import PARAMS
from kinelab.physics.scenes.touchdown.vehicle import touchdown_points
from kinelab.physics.spec.scene import Readout

_MATTER = [param.name for param in PARAMS if param.group not in ("Driving", "Start", "Pull")]
_GRAVITIES = {"Earth": 9.81, "Mars": 3.71, "Moon": 1.62}


def _analyse(given: dict[str, Any]) -> tuple[GearReport, dict[str, GearReport]] | None:
    try:
        return gear_report(given), empty_and_full(given)
    except InputError:  # the physics refuses the same values, and says why
        return None


def draw_rest(ui: UiContext) -> None:
    lab, values = ui.lab, ui.lab.values
    assert lab.snapshot
    world = next((name for name, gravity in _GRAVITIES.items() if gravity == values["gravity"]), "")
    if (chosen := widgets.radios(ui, _GRAVITIES, world)) != world:
        lab.set({"gravity": _GRAVITIES[chosen]})
    if lab.settings.tabs.get("touchdown.left") == "Gear":  # or the other panel has them
        named_controls(ui, "mass contact_law")
    if values["fuel_mass"]:
        named_controls(ui, "fuel")
    if any(strut.retracts for strut in values["struts"]):
        named_controls(ui, "gear_up")
    answer = ui.answer(_analyse, {name: values[name] for name in _MATTER})
    if answer is None:
        widgets.working(ui)
        return
    report, both = answer
    widgets.heading(ui, "At rest on level ground")
    widgets.readouts(ui, rest_lines(report))

    def cells(row: int) -> list[str]:
        depth, load = report.depths[row], report.loads[row]
        share = load / (report.mass * report.gravity) if load else 0
        return [f"{1000 * depth:.1f}", widgets.figure(load, 5), f"{share:.1%}"] if load else ["in the air"]

    row = selected_point(ui, touchdown_points(values))
    headings = ("depth, mm", "load, N", "share")
    ui.shared(Selection).row = widgets.table(ui, "rest", headings, len(report.points), cells, row)
    for warning in report.warnings:
        widgets.warning(ui, warning)
        ui.mark(f"warning:{warning}")
    if both:
        widgets.heading(ui, "Empty, and full")
        widgets.readouts(
            ui, [Readout(label, ",  ".join(filter(None, pair))) for label, *pair in fuel_rows(both)]
        )
        ui.mark("empty and full")
    for warning in fuel_warnings(report, both):
        widgets.warning(ui, warning)
        ui.mark(f"warning:{warning}")
    for note in lab.snapshot.run.scenario.notes:
        widgets.paragraph(note, ui.theme.dim, SMALL)
