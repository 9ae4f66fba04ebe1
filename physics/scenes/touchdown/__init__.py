"""A car, or any body, on springs: the touchdown-point model of the Orbiter space flight simulator.

As explained in the Orbiter-Forum thread "Setting Touchdown Points for Vessels on Solid Planet Surfaces I".
"""

from kinelab.physics import kit
from kinelab.physics.scenes.touchdown import motion, roads, vehicle
from kinelab.physics.scenes.touchdown.outcomes import OUTCOMES
from kinelab.physics.scenes.touchdown.params import PARAMS
from kinelab.physics.scenes.touchdown.readouts import readouts

SCENE = kit.Scene(
    name="touchdown",
    summary="A car, or any body, on touchdown springs",
    params=PARAMS,
    extra_channels=motion.point_channels,
    events=motion.EVENTS,
    outcomes=OUTCOMES,
    build=vehicle.build,
    start=motion.start,
    motion=kit.Steps(motion.Row, motion.step, motion.observe, motion.note_events),
    adapt=motion.adapt,
    readouts=readouts,
    cautions=roads.cautions,
    substep_cost=lambda model: 0.15 * len(model.gear.points),
)
