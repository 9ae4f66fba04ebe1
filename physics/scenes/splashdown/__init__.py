"""A crew module dropped into water, after SIM_splashdown in NASA's Trick (github.com/nasa/trick).

Departures from the source: it counts grid points for the displaced volume, which makes the floating module
flicker, where we clip a mesh; and its drag uses the previous RK4 stage's velocity, where ours uses the
current one. Neither has slamming or added mass, so the peak g is not a real capsule's.
"""

import math

from kinelab.physics import kit
from kinelab.physics.scenes.splashdown import motion
from kinelab.physics.scenes.splashdown.params import PARAMS

OUTCOMES = (
    kit.Outcome("final_tilt", "°", "The tilt at the end", lambda run: run.history["tilt"][-1]),
    kit.PEAK_G,
    kit.settling_time({"z": 1e-4, "tilt": 0.5}),
)

SCENE = kit.Scene(
    name="splashdown",
    summary="A crew module, or any hull, dropped into water",
    params=PARAMS,
    outcomes=OUTCOMES,
    build=motion.build,
    start=motion.start,
    motion=kit.Steps(motion.Row, motion.step, motion.observe),
    adapt=motion.adapt,
    readouts=motion.readouts,
    substep_cost=lambda model: 3 * math.sqrt(len(model.hull.leaves)),  # the leaves along the waterline
)
