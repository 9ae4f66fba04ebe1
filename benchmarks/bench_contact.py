"""A tick of the 12-point car, with its channels and history, beside MuJoCo's step of a body on 12 spheres.

Ours is `Simulation.step` for 20 s, in a run that is then replaced, as by a slider or a sweep; or in one that
goes on, and so pays for new memory. MuJoCo has its defaults (one Euler stage, Newton's solver, warm started)
and its loop in C, and records nothing.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import mujoco
import numpy as np
from harness import Result, median_times, require

from kinelab.physics import Simulation
from kinelab.physics.core.clock import TICK
from kinelab.physics.scenes.touchdown.roads import surface_of
from kinelab.physics.scenes.touchdown.vehicle import touchdown_points

STEPS = 2000
RADIUS = 0.02  # m, of each of MuJoCo's spheres
CELL = 0.25  # m, of its height field: coarse, which makes it faster


def our_car(source: str, **params: Any) -> Simulation:
    sim = Simulation(source, **params)
    sim.step(STEPS)
    loads = sim.history.recent([f"load_{wheel}" for wheel in (1, 2, 3, 4)], 200)
    require(loads.any(axis=1).all(), "our car is on its four wheels")
    return sim


def their_model(ground: str, contact: str = "", asset: str = "") -> Any:
    values = Simulation("touchdown").params
    inertia = " ".join(str(values["mass"] * part) for part in values["inertia"])
    spheres = "".join(
        f'<geom size="{RADIUS}" pos="{x} {y} {z + RADIUS}"/>' for (x, y, z), *_ in touchdown_points(values)
    )
    return mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{TICK}"/><default><geom {contact}/></default><asset>{asset}</asset>'
        f'<worldbody><geom {ground}/><body pos="0 0 0.43"><freejoint/>'
        f'<inertial pos="0 0 0" mass="{values["mass"]}" diaginertia="{inertia}"/>{spheres}</body>'
        "</worldbody></mujoco>"
    )


def their_car() -> Callable[[], None]:
    model = their_model('type="plane" size="0 0 1"')
    data = mujoco.MjData(model)
    job = partial(mujoco.mj_step, model, data, nstep=STEPS)
    job()
    require(data.ncon == 4, "MuJoCo's car is on four wheels")
    return job


def their_drive(drive: Simulation, steps_a_tick: int = 1) -> Callable[[], None]:
    """Over the same ridges at the same mean speed, sliding with our wheels' rolling resistance."""
    surface, speed = surface_of(drive.params), drive.channels["odometer"] / drive.time
    period = 2 * surface.bump_spacing
    half, nodes = 2 * period, round(4 * period / CELL) + 1
    size = f"{half} {half} {surface.highest} 1"
    asset = f'<hfield name="ridges" nrow="{nodes}" ncol="{nodes}" size="{size}"/>'
    # On its default contacts, which are twice as quick, it skips and is mostly in the air.
    model = their_model('type="hfield" hfield="ridges"', 'friction="0.02" solref="0.04 1"', asset)
    places = np.linspace(-half, half, nodes)
    model.hfield_data[:] = (surface.heights(places, places[:, None]) / surface.highest).ravel()
    model.opt.timestep /= steps_a_tick
    data, seen = mujoco.MjData(model), []
    data.qpos[2] = 0.7

    def job() -> None:
        for _ in range(STEPS // 100):  # each second it is put back by whole periods, and up to speed
            data.qpos[:2] -= period * np.rint(data.qpos[:2] / period)
            data.qvel[:2], data.qvel[5] = (speed, 0), 0
            mujoco.mj_step(model, data, nstep=100 * steps_a_tick)
            seen.append((data.ncon, data.qpos[2], data.xmat[1, 8]))

    job()
    contacts, heights, upright = np.transpose(seen)
    riding = contacts.mean() > 0.5 and 0.4 < heights.min() < heights.max() < 0.9 and upright.min() > 0.9
    require(riding, "MuJoCo's car rides the ridges on its wheels")
    return job


def beside(
    work: str, ours: Callable[[], None], peer: str, theirs: Callable[[], None], faster: float | None = 3
) -> Result:
    """Each pair is timed alone, or one run's new memory would be charged to another that freed some."""
    our_time, their_time = (time / STEPS for time in median_times(ours, theirs))
    return Result(f"car's tick with history, {work}", our_time, f"MuJoCo, {peer}", their_time, faster)


def again(sim: Simulation) -> Callable[[], None]:
    return lambda: sim.copy().step(STEPS)


def measure() -> Iterator[Result]:
    resting, drive, theirs = our_car("touchdown"), our_car("bumpy_drive"), their_car()
    cornering = our_car("touchdown", throttle=0.3, steer=0.3, top_speed=10)
    yield beside("at rest", again(resting), "at rest", theirs)
    yield beside("cornering", again(cornering), "at rest", theirs)
    yield beside("over bumps", again(drive), "one step on those bumps", their_drive(drive))
    yield beside("over bumps", again(drive), "at its own 2 ms step", their_drive(drive, 5), None)
    yield beside("at rest, into new memory", partial(resting.step, STEPS), "at rest", theirs)
