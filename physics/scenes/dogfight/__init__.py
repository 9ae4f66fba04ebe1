"""A plane chasing another on a spring.

After "Basic Dogfight Mode (3): Yaw/Pitch/Throttle Spring Theory", on the blog Memories of Melon Pan.
The plane moves along its nose; the autopilot works throttle, yaw and pitch, and never rolls. Each
departure from the source stands beside the line that makes it.
"""

from kinelab.physics import kit
from kinelab.physics.scenes.dogfight import model, motion
from kinelab.physics.scenes.dogfight.chaser import DISENGAGED, NEAR, STEERING
from kinelab.physics.scenes.dogfight.params import PARAMS
from kinelab.physics.scenes.dogfight.readouts import OUTCOMES, readouts, settling_distance

__all__ = ["DISENGAGED", "NEAR", "PARAMS", "SCENE", "STEERING", "settling_distance"]

SCENE = kit.Scene(
    name="dogfight",
    summary="A plane chasing another on a spring",
    params=PARAMS,
    events=motion.EVENTS,
    outcomes=OUTCOMES,
    build=model.build,
    start=motion.start,
    motion=kit.Steps(motion.Row, motion.step, motion.observe),
    adapt=motion.adapt,
    readouts=readouts,
    cautions=lambda values: kit.courses.course_cautions(values, model.route_of(values)),
    substep_cost=lambda built: 0.1,
)
