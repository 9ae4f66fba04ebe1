"""A crew module dropped into water, after SIM_splashdown in NASA's Trick (github.com/nasa/trick).

motion.py has the source's water. It counts grid points for the displaced volume, which makes the floating
module flicker, where we clip a mesh; and its drag uses the previous RK4 stage's velocity, where ours uses the
current one. landing.py has real water and parachutes, in a kernel of their own, so that each is compiled
only when it is used.
"""

import math
from typing import Any

from kinelab.physics import kit
from kinelab.physics.kit import Array, Clock, Values
from kinelab.physics.scenes.splashdown import landing, motion
from kinelab.physics.scenes.splashdown.outcomes import OUTCOMES
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.scenes.splashdown.readouts import readouts
from kinelab.physics.scenes.splashdown.sea_params import cautions


class _EitherWater(kit.Steps):
    def run(self, model: Any, state: Any, clock: Clock, rows: Array, extra: Array) -> None:
        if isinstance(model, landing.Model):
            landing.run(model, state, clock, rows, extra)
        else:
            super().run(motion.Running(model, kit.new_record(kit.LastClip)), state, clock, rows, extra)


def _build(values: Values) -> Any:
    return landing.build(values) if landing.is_used(values) else motion.build(values)


def _module_of(model: Any) -> Any:
    return landing if isinstance(model, landing.Model) else motion


def _substep_cost(model: Any) -> float:
    if isinstance(model, landing.Model):
        return 20 + _substep_cost(model.plain)
    return 3 * math.sqrt(len(model.hull.leaves))  # the leaves along the waterline


SCENE = kit.Scene(
    name="splashdown",
    summary="A crew module, or any hull, dropped into water",
    params=PARAMS,
    events=landing.EVENTS,
    outcomes=OUTCOMES,
    build=_build,
    start=lambda model: _module_of(model).start(model),
    motion=_EitherWater(motion.Row, motion.step, motion.observe),
    adapt=lambda change, state: _module_of(change.after).adapt(change, state),
    readouts=readouts,
    cautions=cautions,
    extra_channels=lambda values: landing.CHANNELS if landing.is_used(values) else (),
    substep_cost=_substep_cost,
)
