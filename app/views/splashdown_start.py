"""A splashdown's first moment, near enough to look at, for while its kernels are still being compiled."""

import numpy as np

from kinelab.app.views.modelling import turn
from kinelab.app.views.models.hulls import hull_look
from kinelab.app.views.view import Moment
from kinelab.physics.history import History
from kinelab.physics.scenario import Scenario


def first_moment(scenario: Scenario) -> Moment | None:
    """Only for a run that starts under parachutes: no force is known yet, nor what is wet."""
    values = scenario.values
    if not values["parachutes"] or scenario.time:
        return None
    tilt, trim, hang, swing = np.radians([values[name] for name in ("tilt", "trim", "hang_angle", "swing")])
    rotation, line = turn(1, trim) @ turn(0, tilt), turn(0, -hang)[:, 2]
    reach = ((hull_look(values).shared_corners[0] - values["cg_offset"]) @ line).max()
    cg = np.array([0, 0, values["height"]])
    riser = cg + rotation @ line * reach
    canopy = riser + values["riser_length"] * turn(0, swing)[:, 2]

    now = dict.fromkeys(
        ["time", *(channel.name for channel in scenario.definition.channels_for(values))], 0.0
    )
    rows = dict(zip(("r_x", "r_y", "r_z"), rotation, strict=True))
    for prefix, vector in {"": cg, "riser_": riser, "canopy_": canopy, **rows}.items():
        now |= {prefix + axis: float(part) for axis, part in zip("xyz", vector, strict=True)}
    now |= {"hanging": 1.0, "bag_fill": values["bag_inflation"]}
    nothing = np.empty((len(now), 0))
    columns = {name: index for index, name in enumerate(now)}
    return Moment(0.0, now, values, History(columns, 0, (), np.empty((len(now), 0, 2)), lambda _: nothing))
