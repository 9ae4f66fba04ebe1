"""When the rest of a run can add nothing. Only a scene's own laws can show that, so users' scenes run on.

Standing still proves nothing: a body pauses at the top of a bounce, and may balance on an edge for seconds.
"""

import numpy as np

from kinelab.physics.core.clock import BATCH_TICKS, TICK
from kinelab.physics.core.compiler import Array
from kinelab.physics.cursor import Cursor
from kinelab.physics.spec.scene import Scene

_WATCHED = 32  # ticks
_DRIFT = 1e-8  # m or radians: the most that a body at rest could move, at its present pace, by the run's end
_MARGIN = 2.0  # of the springs' hold on a tilt, over the weight's pull


def ticks_between_looks(scene: Scene) -> int:
    """A look costs as much as 200 of a car's ticks, and a damped car needs some 6 s to come to rest.

    Other scenes keep an ordinary run's batches, for which the log of events is sized.
    """
    return 640 if scene.key == "touchdown" else BATCH_TICKS


def has_ended(
    cursor: Cursor, rows: Array, columns: dict[str, int], ticks_left: int, outcomes_only: bool
) -> bool:
    """Whether the last of the latest `rows` may stand for all the rest, given that no edit is to come."""
    if cursor.scene.origin:
        return False
    if cursor.scene.name == "missile":  # its target flies on, which no outcome sees
        return outcomes_only and not rows[-1, columns["flying"]]
    return cursor.scene.name == "touchdown" and _rests_on_springs(cursor, rows, columns, ticks_left)


def _rests_on_springs(cursor: Cursor, rows: Array, columns: dict[str, int], ticks_left: int) -> bool:
    """Nothing drives it or changes with time, it has stopped, and its springs would undo any small tilt."""
    values = cursor.values
    driven = any(
        values[name] for name in ("throttle", "lift", "pull", "slope", "bump_height", "cruise_speed")
    )
    if driven or values["road"] != "ridges" or values["contact_law"] != "physical" or len(rows) < _WATCHED:
        return False
    speed, turn = columns["speed"], columns["omega_x"]
    fastest = max(rows[-_WATCHED:, speed].max(), np.radians(np.abs(rows[-_WATCHED:, turn : turn + 3]).max()))
    if fastest * max(ticks_left * TICK, 1.0) > _DRIFT:
        return False
    points, now = cursor.model.gear.points, rows[-1]
    stiffness = points["stiffness"] * (now[columns["load_1"] :][: len(points)] > 0)
    if not stiffness.any():
        return False
    places = points["arm"] @ now[columns["r_xx"] :][:9].reshape(3, 3).T
    spread = places[:, :2] - np.average(places[:, :2], axis=0, weights=stiffness)
    weakest = np.linalg.eigvalsh(spread.T @ (spread * stiffness[:, None]))[0]  # N·m a radian
    toppling = now[columns["total_load"]] * np.abs(places[stiffness > 0, 2]).max()
    return bool(weakest > _MARGIN * toppling)
