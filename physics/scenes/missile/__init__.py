"""A kinematic missile, after the missile kinematics model of MAK's VR-Forces. It has no aerodynamics.

Departures from the source: it never uses thrust, where our commanded speed is thrust × max_speed and 0
turns the engine off; it goes on rescaling the speed after burnout, which `free_fall` makes a choice; and
the target and the guidance are ours, which only produce the steering input.
"""

from kinelab.physics import kit
from kinelab.physics.scenes.missile.motion import EVENTS, Row, adapt, observe, start, step
from kinelab.physics.scenes.missile.params import PARAMS
from kinelab.physics.scenes.missile.readouts import OUTCOMES, cautions, readouts
from kinelab.physics.scenes.missile.target import build

SCENE = kit.Scene(
    name="missile",
    summary="A kinematic missile and a target drone",
    params=PARAMS,
    events=EVENTS,
    outcomes=OUTCOMES,
    build=build,
    start=start,
    motion=kit.Steps(Row, step, observe),
    adapt=adapt,
    readouts=readouts,
    cautions=cautions,
    lasts_while="flying",
)
