"""A vehicle that was opened from its simulator's file: opening it, and opening it again as it changes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from kinelab.app.live.watcher import Watch, Watcher
from kinelab.app.session import documents
from kinelab.app.session.draft import Draft, OpenVehicle
from kinelab.app.session.lab import Lab
from kinelab.physics import InputError, Scenario
from kinelab.physics.authoring.program import stamp_of
from kinelab.physics.formats.vehicle_file import Choices, VehicleFile
from kinelab.physics.formats.vehicle_formats import read_vehicle_file
from kinelab.physics.spec.params import Values

_IN_THE_POINTS = ("stiffness_scale", "damping_scale", "friction_scale", "cg_offset")  # once they are written
_OF_THE_MESH = ("mesh_file", "mesh_scale", "mesh_axes", "mesh_offset")


def read(source: Path | str, choices: Choices) -> OpenVehicle:
    """The slow part. `source` is a file, or pasted text."""
    before = {source: stamp_of(source)} if isinstance(source, Path) else {}
    file = read_vehicle_file(source, choices)
    return ready(source, file, before)


def ready(source: Path | str, file: VehicleFile, stamps: dict[Path, Any] | None = None) -> OpenVehicle:
    documents.prepared(_under_its_law(file))
    return OpenVehicle(source, file, {path: stamp_of(path) for path in file.files} | (stamps or {}))


def show(
    lab: Lab,
    vehicle: OpenVehicle,
    *,
    again: bool = False,
    kept: tuple[str, ...] = (),
    settings: Values | None = None,
    look_of: Scenario | None = None,
) -> None:
    """Opened `again`, it keeps the camera, the world, and any mesh that the user gave it."""
    scenario, old = _under_its_law(vehicle.file).with_params(settings or {}), on_show(lab)
    if again and old:
        values, was = lab.values, old.file.scenario
        own = {*was.params, *scenario.params, *_IN_THE_POINTS, *_OF_THE_MESH} - {"contact_law", "fuel", *kept}
        own -= set(_OF_THE_MESH) if values["mesh_file"] != was.values["mesh_file"] else set()
        params = scenario.definition.params
        carried = {p.name: values[p.name] for p in params if p.name not in own and not p.momentary}
        scenario = scenario.with_params({n: v for n, v in carried.items() if v != scenario.values[n]})
        scenario = replace(scenario, view=lab.tab.camera.saved(), appearance=lab.tab.draft.appearance)
        scenario = replace(scenario, study=replace(lab.study, pins=None))
    elif look_of:
        scenario = replace(scenario, view=look_of.view, appearance=look_of.appearance)
    path = vehicle.source if isinstance(vehicle.source, Path) else None

    def arrived(draft: Draft) -> None:
        draft.vehicle = vehicle
        if again:
            lab.notices.dismiss("notes")  # the Rest page has them

    lab.open(scenario, path, unsaved=path is None, then=arrived)
    if not again:
        lab.show_pages(scenario.scene)
    if path:
        lab.settings.remember(path)


def on_show(lab: Lab) -> OpenVehicle | None:
    return lab.tab.draft.vehicle if lab.snapshot else None


def choose(lab: Lab, choices: Choices) -> None:
    """Another of the file's variants."""
    if old := on_show(lab):
        lab.tasks.start(
            "Reading the table",
            lambda task: read(old.source, choices),
            lambda new: show(lab, new, again=True),
        )


def reload(lab: Lab, kept: tuple[str, ...] = ()) -> None:
    old = on_show(lab)
    if not (old and isinstance(old.source, Path)):
        return
    name = old.source.name

    def finish(new: OpenVehicle | InputError) -> None:
        if on_show(lab) is not old:
            return
        lab.notices.dismiss("vehicle")
        if isinstance(new, InputError):
            lab.notices.fail(InputError(f"{new}\nThe last good version stays on show."), "vehicle")
        else:
            show(lab, new, again=True, kept=kept)
            lab.notices.say(f"Reloaded {name}.", "vehicle")

    lab.tasks.start(f"Reloading {name}", lambda task: _read_again(old), finish)


def _read_again(old: OpenVehicle) -> OpenVehicle | InputError:
    """A table's name may hold its line, and a mass that was one of the file's own may have been edited."""
    choices = old.file.choices
    try:
        try:
            new = read(old.source, choices)
        except InputError:
            new = read(old.source, choices := replace(choices, table=None, mesh=None))
        was, now = (vehicle.file.origins["mass"].kind for vehicle in (old, new))
        return read(old.source, replace(choices, mass=None)) if now == "user" != was else new
    except InputError as error:
        return error


def _under_its_law(file: VehicleFile) -> Scenario:
    return (
        file.scenario.with_params({"contact_law": "orbiter"}) if file.format == "Orbiter" else file.scenario
    )


class VehicleReloader:
    def __init__(self, lab: Lab) -> None:
        self._lab, self._watcher = lab, Watcher()

    def keep_up(self) -> None:
        vehicle, watch = on_show(self._lab), None
        if vehicle and isinstance(vehicle.source, Path):
            watch = Watch(
                vehicle.source, None, stamp=vehicle.stamps[vehicle.source], others=vehicle.file.files
            )
        if self._watcher.has_changed(watch) and vehicle:
            ours = any(task.label.startswith(("Writing", "Reloading")) for task in self._lab.tasks.running)
            if not ours and any(stamp_of(path) != stamp for path, stamp in vehicle.stamps.items()):
                reload(self._lab)

    def close(self) -> None:
        self._watcher.stop()
