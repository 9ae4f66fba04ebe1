"""A crew module dropped into water, after SIM_splashdown in NASA's Trick (github.com/nasa/trick).

Departures from the source: it counts grid points for the displaced volume, which makes the floating module
flicker, where we clip a mesh; and its drag uses the previous RK4 stage's velocity, where ours uses the
current one. Neither has slamming or added mass, so the peak g is not a real capsule's.
"""

from kinelab.physics.scenes.splashdown import motion
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec.outcomes import PEAK_G, Outcome, settling_time
from kinelab.physics.spec.scene import Scene

OUTCOMES = (
    Outcome("final_tilt", "°", "The tilt at the end", lambda run: run.history["tilt"][-1]),
    PEAK_G,
    settling_time({"z": 1e-4, "tilt": 0.5}),
)

SCENE = Scene(
    name="splashdown",
    summary="A crew module, or any hull, dropped into water",
    params=PARAMS,
    channels=motion.CHANNELS,
    outcomes=OUTCOMES,
    build=motion.build,
    start=motion.start,
    run=motion.run,
    adapt=motion.adapt,
    readouts=motion.readouts,
)
