"""One 10 ms step of the 12-point car, beside MuJoCo stepping a free body with 12 contact spheres."""

from collections.abc import Callable, Iterator
from functools import partial

import mujoco
import numba
from harness import Result, best_times, require

from kinelab.physics import Simulation
from kinelab.physics.core.contact import Contacts
from kinelab.physics.core.integrator import TICK
from kinelab.physics.scenes.touchdown.motion import step
from kinelab.physics.scenes.touchdown.vehicle import touchdown_points
from kinelab.physics.spec.scene import Model, State

STEPS = 2000
RADIUS = 0.02  # m, of each of MuJoCo's spheres


@numba.njit(error_model="numpy", _nrt=False)  # the options of the scene's own kernel
def step_many(model: Model, state: State) -> None:
    contacts = Contacts(model[1], state[1])
    for _ in range(STEPS):
        step(model[0][0], contacts, state[0][0])


def our_car(**params: float) -> Callable[[], None]:
    sim = Simulation("touchdown", **params)
    sim.advance(20)
    require(all(sim.channels[f"load_{wheel}"] > 0 for wheel in (1, 2, 3, 4)), "our car is on four wheels")
    return partial(step_many, sim.cursor.model, tuple(part.copy() for part in sim.cursor.state))


def their_car() -> Callable[[], None]:
    """MuJoCo's defaults (one Euler stage, Newton's solver, warm started), with its loop in C."""
    values = Simulation("touchdown").params
    inertia = " ".join(str(values["mass"] * part) for part in values["inertia"])
    spheres = "".join(
        f'<geom size="{RADIUS}" pos="{x} {y} {z + RADIUS}"/>' for (x, y, z), *_ in touchdown_points(values)
    )
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{TICK}"/><worldbody><geom type="plane" size="0 0 1"/>'
        f'<body pos="0 0 0.43"><freejoint/><inertial pos="0 0 0" mass="{values["mass"]}" '
        f'diaginertia="{inertia}"/>{spheres}</body></worldbody></mujoco>'
    )
    data = mujoco.MjData(model)
    job = partial(mujoco.mj_step, model, data, nstep=STEPS)
    job()
    require(data.ncon == 4, "MuJoCo's car is on four wheels")
    return job


def measure() -> Iterator[Result]:
    jobs = their_car(), our_car(), our_car(throttle=0.3, steer=0.3, top_speed=10)
    theirs, resting, cornering = (time / STEPS for time in best_times(*jobs, rounds=60))
    yield Result("car step, at rest", resting, "MuJoCo, at rest", theirs, faster=5)
    yield Result("car step, cornering", cornering, "MuJoCo, at rest", theirs)
