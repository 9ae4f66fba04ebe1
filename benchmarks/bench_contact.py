"""One 10 ms step of the 12-point car, beside MuJoCo stepping a free body with 12 contact spheres."""

from collections.abc import Callable, Iterator
from functools import partial

import mujoco
import numba
from harness import Result, median_times, require

from kinelab.physics import Simulation
from kinelab.physics.core.clock import TICK, Clock, new_clock
from kinelab.physics.core.records import copied
from kinelab.physics.scenes.touchdown.motion import State, step
from kinelab.physics.scenes.touchdown.vehicle import Model, touchdown_points

STEPS = 2000
RADIUS = 0.02  # m, of each of MuJoCo's spheres


@numba.njit(error_model="numpy", _nrt=False)  # the options of the scene's own kernel
def step_many(model: Model, state: State, clock: Clock) -> None:
    for _ in range(STEPS):
        step(model, state, clock)


def our_car(source: str, **params: float) -> Callable[[], None]:
    sim = Simulation(source, **params)
    sim.advance(20)
    loads = sim.history.recent([f"load_{wheel}" for wheel in (1, 2, 3, 4)], 200)
    require(loads.any(axis=1).all(), "our car is on its four wheels")
    return partial(step_many, sim.cursor.model, copied(sim.cursor.state), new_clock(0, 1.0))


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
    corner, bumpy = our_car("touchdown", throttle=0.3, steer=0.3, top_speed=10), our_car("bumpy_drive")
    jobs = their_car(), our_car("touchdown"), corner, bumpy, our_car("touchdown", friction_scale=0)
    theirs, resting, cornering, hopping, frictionless = (
        time / STEPS for time in median_times(*jobs, rounds=60)
    )
    yield Result("car step, at rest", resting, "MuJoCo, at rest", theirs, faster=5)
    yield Result("car step, cornering", cornering, "MuJoCo, at rest", theirs, faster=5)
    yield Result("car step, with no friction", frictionless, "MuJoCo, at rest", theirs)
    yield Result("car step, over bumps, in substeps", hopping, "MuJoCo, at rest", theirs)
