"""Where each of a vehicle's figures came from: its file, its simulator's default, or the user."""

from kinelab.physics.formats.origins import USER, Origin
from kinelab.physics.formats.vehicle_file import VehicleFile
from kinelab.physics.spec.params import Values

_LABELS = {
    "points": "Points",
    "springs": "Springs",
    "friction": "Friction",
    "mass": "Mass",
    "fuel_mass": "Fuel",
    "inertia": "Inertia",
    "mesh_file": "Mesh",
}
_SCALES = {"springs": ("stiffness_scale", "damping_scale"), "friction": ("friction_scale",)}
_PARTS = {"springs": slice(1, 3), "friction": slice(3, 5)}  # of a point


def origins_of(file: VehicleFile, values: Values) -> dict[str, Origin]:
    """Whatever differs from the file by now is the user's."""
    opened, origins = file.scenario.values, dict(file.origins)
    for name in ("mass", "fuel_mass", "inertia", "mesh_file"):
        if values[name] != opened[name]:
            origins[name] = USER
    for name, part in _PARTS.items():
        changed = [point[part] for point in values["points"]] != [point[part] for point in opened["points"]]
        if changed or any(values[scale] != 1 for scale in _SCALES[name]):
            origins[name] = USER
    if [point.position for point in values["points"]] != [point.position for point in opened["points"]]:
        origins["points"] = Origin(
            "user", detail=f"you, from {origins['points']}" if "points" in origins else ""
        )
    return {name: origins[name] for name in _LABELS if name in origins}


def point_origins(file: VehicleFile, values: Values) -> list[Origin]:
    opened = dict(zip(file.scenario.values["points"], file.point_origins, strict=False))
    own = dict(enumerate(zip(file.scenario.values["points"], file.point_origins, strict=False)))
    return [
        own[number][1] if own.get(number, (None,))[0] == point else opened.get(point, USER)
        for number, point in enumerate(values["points"])
    ]


def origin_rows(file: VehicleFile, values: Values) -> list[tuple[str, str]]:
    return [(_LABELS[name], str(origin)) for name, origin in origins_of(file, values).items()]
