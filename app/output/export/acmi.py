"""A flight in ACMI 2.2, Tacview's text format (tacview.net/documentation/acmi)."""

import math
from collections.abc import Iterable, Iterator

from kinelab.app.output.export.actors import Pose, Shot
from kinelab.app.views import view_of
from kinelab.app.views.view import POSITION, ROTATION, View
from kinelab.app.wording.labels import label_for
from kinelab.physics import InputError, Simulation
from kinelab.physics.spec.scene import Scene

_HEADER = ("FileType=text/acmi/tacview", "FileVersion=2.2", "0,DataSource=Kinelab", "0,DataRecorder=Kinelab")
# The flat world is laid on the sea at 0° N, 0° E, where z = 0 is Tacview's surface too, by daylight.
_SETTING = ("0,ReferenceTime=2000-03-20T12:00:00Z", "0,ReferenceLongitude=0", "0,ReferenceLatitude=0")
_DEGREE_EAST, _DEGREE_NORTH = 111_319.49, 110_574.27  # m, on the equator of WGS 84
_FURTHEST = 2e6  # m: beyond it a flat world is nothing like the globe
_IDS, _COLOURS = {"vehicle": "1", "target": "2"}, {"vehicle": "Blue", "target": "Red"}
_USUAL_TYPES = {"sea": "Sea+Watercraft", "apron": "Ground+Vehicle"}


def can_fly(scene: Scene) -> bool:
    return {*POSITION, *ROTATION} <= {channel.name for channel in scene.channels.declared}


def is_ours(start: bytes) -> bool:
    return start.decode("utf-8-sig", "replace").splitlines()[: len(_HEADER)] == list(_HEADER)


def acmi_lines(sim: Simulation, title: str, shots: Iterable[Shot]) -> Iterator[str]:
    yield from (*_HEADER, *_SETTING, f"0,Title={_escaped(title)}")
    view, present, told = view_of(sim.scene), set[str](), None
    for shot in shots:
        moment = shot.moment
        yield f"#{_figure(moment.time, 4)}"
        drawn: set[str] = {solid.role for solid in shot.solids}
        # One that has just gone still gets its last place, where the run has one.
        for role, pose in shot.poses.items():
            if role in drawn or role in present:
                first = "" if role in present else _introduction(sim, view, role, shot)
                place = moment.point() if role == "vehicle" else pose.position
                yield f"{_IDS[role]},T={_transform(Pose(place, pose.rotation), moment.time)}{first}"
        if told is None:
            told = sum(event.time < moment.time for event in moment.events)
        for event in moment.events[told:]:
            text = label_for(event.name) + f" ({event.reason})" * bool(event.reason)
            yield f"0,Event=Bookmark|{_escaped(text).replace('|', '/')} at {event.time:.2f} s"
        yield from (f"-{_IDS[role]}" for role in sorted(present - drawn))
        present, told = drawn & shot.poses.keys(), len(moment.events)


def _introduction(sim: Simulation, view: View, role: str, shot: Shot) -> str:
    usual = _USUAL_TYPES.get(view.world(shot.moment.values).surface, "Air+FixedWing")
    name = label_for(sim.scene.name) if role == "vehicle" else "Target"
    return f",Type={view.tacview_types.get(role, usual)},Name={_escaped(name)},Color={_COLOURS[role]}"


def _transform(pose: Pose, time: float) -> str:
    """The form for a flat world: the place on the globe, the attitude, and the same in the run's own axes."""
    east, north, up = pose.position.tolist()
    if math.hypot(east, north) > _FURTHEST:
        raise InputError(
            f"at {time:g} s the run is over {_FURTHEST / 1000:,.0f} km from its origin, which is too far to "
            "lay on Tacview's globe; export less of it"
        )
    nose, left, top = pose.rotation.T.tolist()
    level = math.hypot(nose[0], nose[1])
    if level > 1e-6:
        roll, yaw = math.atan2(left[2], top[2]), math.atan2(nose[0], nose[1])
    else:  # straight up or down, a roll and a yaw are the same turn
        roll, yaw = 0.0, math.atan2(left[1], -left[0])
    roll, pitch, yaw = (round(math.degrees(angle), 3) for angle in (roll, math.atan2(nose[2], level), yaw))
    globe = (_figure(east / _DEGREE_EAST, 9), _figure(north / _DEGREE_NORTH, 9))
    rest = (up, roll, pitch, yaw % 360, east, north, yaw % 360)
    return "|".join([*globe, *(_figure(value, 3) for value in rest)])


def _figure(value: float, places: int) -> str:
    return f"{value:z.{places}f}".rstrip("0").rstrip(".")


def _escaped(text: str) -> str:
    """On one line. A comma would begin another property, and a backslash can join two lines."""
    return " ".join(text.split()).replace("\\", "/").replace(",", "\\,")
