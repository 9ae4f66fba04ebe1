"""The Target page: the target's course, with its waypoints, its track or its keys."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui import places, sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.parameters import controls
from kinelab.app.views.aids import distance_text
from kinelab.physics.formats.track import SUFFIXES
from kinelab.physics.spec.courses import MOST_WAYPOINTS, WAYPOINT, Route
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Readout

_EDITS = {"Add": "A waypoint after the selected one.", "Remove": "The selected waypoint (Delete)."}
_ADVICE = {
    "waypoints": "Drag the rings in the view; with Shift they go up and down. A double click adds one.",
    "track": "A CSV with x, y and z, or latitude, longitude and altitude, and perhaps a time.",
    "keys": "A and D turn the target, W and S climb and dive, and Q and E change its speed. "
    "The flight is recorded, so it rewinds and replays.",
}
_PLACE = replace(WAYPOINT, help="East, north and up.")
_NEXT_LEG = 500.0  # m to a waypoint that is added after the last


def draw_target(ui: UiContext) -> None:
    lab, params = ui.lab, ui.lab.tab.scene.params
    assert lab.snapshot
    path = lab.values["target_path"]
    if moved := sliders.parameter(ui, params["target_path"], path, lab.opened["target_path"]):
        if moved.value == "track":
            _pick_track(ui)
        else:
            _begin(ui, {"target_path": moved.value, "track_file": ""})
    values, path = lab.values, lab.values["target_path"]  # which that may have changed
    if path in _ADVICE:
        widgets.paragraph(_ADVICE[path], ui.theme.dim, SMALL + 1)
    for note in lab.tab.scene.cautions(values):
        widgets.warning(ui, note)
    route: Route = lab.snapshot.run.cursor.model.route
    if path == "waypoints":
        _waypoints(ui, route)
    elif path == "track":
        name = values["track_file"].path.name if values["track_file"] else "Choose a file"
        if widgets.button(ui, f"{name}…", "Choose the track's file.", width=-1):
            _pick_track(ui)
    if len(route.knots):
        widgets.readouts(ui, _summary(route, values["target_speed"]))
    own = (param for param in params if param.group == "Target" and not param.hidden)
    controls(ui, (param for param in own if param.name != "target_path"))


def _summary(route: Route, speed: float) -> list[Readout]:
    """A wrong unit in a file shows here."""
    length = float(np.linalg.norm(np.diff(route.knots[:, 1:4], axis=0), axis=1).sum())
    lines = [Readout("One lap" if route.closed else "Length", distance_text(length))]
    if route.timed:
        seconds = float(route.knots[-1, 0])
        return [*lines, Readout("Lasts", seconds, "s"), Readout("Mean speed", length / seconds, "m/s")]
    return [*lines, Readout("Takes", length / speed if speed else "for ever", "s")]


def _begin(ui: UiContext, changes: Values) -> None:
    """A new course starts the run again, under a camera that suits it."""
    lab, camera = ui.lab, ui.lab.tab.camera
    lab.set(changes, from_start=True)
    lab.seek(0)
    lab.play(True)
    suited = {"waypoints": "wide", "keys": "chase"}.get(changes["target_path"], lab.tab.view.aim.mode)
    if suited != camera.mode:
        camera.set_mode(suited)


def _pick_track(ui: UiContext) -> None:
    ui.dialog = FilePicker(ui, "Open the target's track", SUFFIXES, partial(_open_track, ui))


def _open_track(ui: UiContext, path: Path) -> None:
    scene, param = ui.lab.scene, ui.lab.tab.scene.params["track_file"]

    def fly(track: object) -> None:
        if ui.lab.scene == scene:
            _begin(ui, {"track_file": track, **param.implies(track)})

    ui.lab.tasks.start(f"Reading {path.name}", lambda task: param.check(path), fly)


def _waypoints(ui: UiContext, route: Route) -> None:
    points = places.listed(ui)

    def cells(row: int) -> list[str]:
        return [f"{part:.0f}" for part in points[row]]

    row = widgets.table(ui, "waypoints", ("x", "y", "z"), len(points), cells, places.selected(ui))
    ui.shared(places.Selection).row = row
    disabled = ["Remove"] * (len(points) < 2) + ["Add"] * (len(points) >= MOST_WAYPOINTS)
    pressed = widgets.buttons(ui, _EDITS, disabled)
    if pressed == "Add":
        places.add(ui, _following(points, row, route))
    elif pressed:
        places.remove(ui)
    if moved := sliders.parameter(ui, _PLACE, points[row], points[row]):
        places.move(ui, moved.value, moved.continuing)


def _following(points: places.Places, row: int, route: Route) -> list[float]:
    """Halfway to the next place, or else straight on."""
    here = np.array(points[row])
    if row + 1 < len(points) or route.closed:
        place = (here + (points[row + 1] if row + 1 < len(points) else route.knots[0, 1:4])) / 2
    else:
        place = here + _NEXT_LEG * (
            route.knots[-1, 4:] * (1, 1, 0) if len(route.knots) else np.array([0, 1, 0])
        )
    return [round(part) for part in place.tolist()]
