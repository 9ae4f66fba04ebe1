"""A study's run beside one with history, a dragged point, and a fit beside MuJoCo's least squares."""

from collections.abc import Callable, Iterator
from itertools import cycle

import mujoco
import numpy as np
from harness import Result, median_times, require
from mujoco import minimize, rollout

from kinelab.physics import Scenario, Simulation, fit
from kinelab.physics.analysis.solving.follow import Follower
from kinelab.physics.analysis.solving.space import read_space
from kinelab.physics.analysis.trials import Trial
from kinelab.physics.scenes.touchdown.vehicle import touchdown_points

CAR = Scenario("touchdown").checked()
DROP = {"height": 0.8, "pitch": 5}
SPRINGS = ("front_stiffness", "front_damping", "rear_stiffness", "rear_damping")
TRUTH = np.array([CAR.values[name] for name in SPRINGS])
STARTS = TRUTH * np.array([[2, 0.5, 0.5, 2], [0.5, 2, 2, 0.5], [3, 3, 3, 3], [0.6, 0.4, 1.5, 0.4]])
REACH = 10  # both search from a tenth of each true value to ten times it, by ratio
STEP = 0.002  # s: MuJoCo's default
RADIUS = 0.02  # m, of each of MuJoCo's spheres


def runs(seconds: int, faster: float | None) -> Result:
    trial = Trial(CAR, ("mass",), 100 * seconds, measures=("peak_g", "settling_time"))

    def ordinary() -> tuple[float, ...]:
        sim = Simulation(CAR, mass=1200)
        sim.advance(seconds)
        outcomes = sim.outcomes
        return outcomes["peak_g"], outcomes["settling_time"]

    require(trial.run([1200]).outcomes == ordinary(), "both runs give the same outcomes")
    ours, theirs = median_times(lambda: trial.run([1200]), ordinary, rounds=100)
    return Result(f"a study's run of the car, {seconds} s", ours, "with history", theirs, faster=faster)


def dragging() -> Result:
    """Each time from the usual car, with the top of its first bounce moved by a tenth of the plot or more."""
    space = read_space(CAR, {"stiffness_scale": (0.1, 100), "damping_scale": (0.01, 100)})
    heights = cycle((0.42, 0.5, 0.26))

    def drag() -> None:
        height = next(heights)
        followed = Follower(CAR, space, "height", 0.8, 0.8).to(height)
        sim = Simulation(CAR, **dict(zip(space.names, followed.setting, strict=True)))
        sim.advance(10)  # the curve that the window then draws
        require(abs(sim.history["height"][80] - height) < 0.002, "the curve passes through the point")

    return Result("two sliders follow a dragged point", median_times(drag)[0], "the limit", 0.1, faster=1)


def our_fit() -> Callable[[], None]:
    sim = Simulation(CAR, **DROP)
    sim.advance(3)
    data = {name: sim.history[name] for name in ("time", "z", "pitch")}
    vary = {name: (value / REACH, value * REACH) for name, value in zip(SPRINGS, TRUTH, strict=True)}

    def job() -> None:
        for start in STARTS:
            found = fit(CAR, data, vary, offset=0, jobs=1, **DROP, **dict(zip(SPRINGS, start, strict=True)))
            require(np.allclose(list(found.params.values()), TRUTH, rtol=0.01), "ours finds the springs")

    return job


def their_fit() -> Callable[[], None]:
    """The same mass, inertia and twelve points, sampled alike, on one thread, with each run's loop in C.

    Its contacts begin on whole steps, which makes its misses rough. With the default `eps` it stalls far from
    the answer, and with 10 ms steps it ends 3% to 6% off, so it has its usual step and a wide difference.
    """
    mass, every = CAR.values["mass"], round(0.01 / STEP)
    inertia = " ".join(str(mass * part) for part in CAR.values["inertia"])
    spheres = "".join(
        f'<geom size="{RADIUS}" pos="{x} {y} {z + RADIUS}" priority="1" solimp="0.9 0.9 0.001"/>'
        for (x, y, z), *_ in touchdown_points(CAR.values)
    )
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{STEP}"/><worldbody><geom type="plane" size="0 0 1"/>'
        f'<body pos="0 0 {DROP["height"]}" euler="0 {-DROP["pitch"]} 0"><freejoint/>'
        f'<inertial pos="0 0 0" mass="{mass}" diaginertia="{inertia}"/>{spheres}</body></worldbody></mujoco>'
    )
    data = mujoco.MjData(model)
    first = np.concatenate([[0], data.qpos, data.qvel])

    def drop(logs: np.ndarray) -> np.ndarray:
        # A negative solref is a stiffness and a damping, for each unit of mass.
        model.geom_solref[1:5] = -np.repeat(np.exp(logs).reshape(2, 2), 2, axis=0) / mass
        states = rollout.rollout(model, data, first, nstep=300 * every)[0][0, every - 1 :: every]
        return np.array([states[:, 3], -2 * np.degrees(np.arctan2(states[:, 6], states[:, 4]))])

    measured = drop(np.log(TRUTH))
    spreads, bounds = measured.std(axis=1, keepdims=True), [np.log(TRUTH / REACH), np.log(TRUTH * REACH)]

    def misses(columns: np.ndarray) -> np.ndarray:
        return np.column_stack([((drop(logs) - measured) / spreads).ravel() for logs in columns.T])

    def job() -> None:
        for start in STARTS:
            found, _ = minimize.least_squares(np.log(start), misses, bounds, eps=0.02, xtol=1e-3, verbose=0)
            require(np.allclose(np.exp(found), TRUTH, rtol=0.02), "MuJoCo finds the springs")

    return job


def measure() -> Iterator[Result]:
    yield runs(20, faster=2)
    yield runs(3, faster=None)
    yield dragging()
    ours, theirs = (time / len(STARTS) for time in median_times(our_fit(), their_fit(), rounds=5))
    yield Result("fit of four springs and dampers to 3 s", ours, "MuJoCo's least_squares", theirs, faster=10)
