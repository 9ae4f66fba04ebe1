"""One evaluation of the crew module's displaced volume and centre of buoyancy."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numba
import numpy as np
from harness import Result, median_times, require

from kinelab.physics import Simulation
from kinelab.physics.core.buoyancy import HullTree, build_tree, submerged_many
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.solids import SEGMENTS, capsule_profile, revolve
from kinelab.physics.core.vectors import Vec, add_scaled, dot, norm, sub
from kinelab.physics.scenes.splashdown.hull import capsule_shape

TABLE = Path(__file__).parent.parent / "tests" / "reference" / "capsule_buoyancy.csv"
CELL, CELLS, REACH = 0.1, 53, 2.6  # Trick's grid: 0.1 m apart, over a 5.2 m cube about the CG
CONE_ANGLE = math.radians(32.5)
REPEATS = 40  # of our evaluations, to hide the cost of the call from Python


@numba.njit(inline="always")
def inside_by_angle(point: Vec, cg: Vec, axis: Vec) -> bool:
    """Trick's order of tests: the sphere, the cone by an arc cosine, the top, and the water last."""
    if norm(sub(point, add_scaled(cg, axis, 5.14))) > 6.04:
        return False
    to_apex = sub(add_scaled(cg, axis, 3.82), point)
    in_cone = math.acos(dot(to_apex, axis) / norm(to_apex)) < CONE_ANGLE
    return in_cone and dot(sub(point, cg), axis) < 2.40 and point[2] < 0.0


@numba.njit(inline="always")
def inside_by_squares(point: Vec, cg: Vec, axis: Vec) -> bool:
    """The same test with the water first, and no roots or angles: a harder baseline than Trick's."""
    if point[2] >= 0.0:
        return False
    offset = sub(point, cg)
    height = dot(offset, axis)
    radial = dot(offset, offset) - height**2
    in_cone = radial < (math.tan(CONE_ANGLE) * (3.82 - height)) ** 2
    return height < 2.40 and in_cone and radial + (height - 5.14) ** 2 <= 6.04**2


def grid_counter(inside: Callable[[Vec, Vec, Vec], bool]) -> Callable[[Array, Array], Array]:
    @numba.njit(error_model="numpy")
    def count(heights: Array, tilts: Array) -> Array:
        """A row a pose: the volume, and its first moment."""
        sums = np.zeros((len(heights), 4))
        for pose in range(len(heights)):
            cg, axis = (0.0, 0.0, heights[pose]), (0.0, -math.sin(tilts[pose]), math.cos(tilts[pose]))
            volume, moment = 0.0, (0.0, 0.0, 0.0)
            for i in range(CELLS):
                for j in range(CELLS):
                    for k in range(CELLS):
                        point = (i * CELL - REACH, j * CELL - REACH, cg[2] + k * CELL - REACH)
                        if inside(point, cg, axis):
                            volume, moment = volume + CELL**3, add_scaled(moment, point, CELL**3)
            sums[pose, 0], sums[pose, 1], sums[pose, 2], sums[pose, 3] = volume, *moment
        return sums

    return count


def finer(profile: Array, times: int) -> Array:
    """The hull with `times` as many edges each way, and so about times² as many triangles."""
    places = np.linspace(0, len(profile) - 1, (len(profile) - 1) * times + 1)
    rows = np.column_stack([np.interp(places, np.arange(len(profile)), column) for column in profile.T])
    wanted = times**2 * len(revolve(profile))
    return revolve(rows, math.ceil(wanted / (len(revolve(rows)) / SEGMENTS)))


def clipper(tree: HullTree, poses: Array) -> Callable[[], None]:
    """A job that evaluates every pose REPEATS times, checked here against the reference table."""
    # Each repeat turns the hull about its own axis, so that the branch predictor cannot learn the poses.
    spins = np.repeat(np.random.default_rng(0).uniform(0, 2 * math.pi, REPEATS), len(poses))
    poses = np.tile(poses, REPEATS)
    sine, cosine = np.sin(np.radians(poses["tilt_deg"])), np.cos(np.radians(poses["tilt_deg"]))
    side = np.column_stack([np.sin(spins), np.cos(spins), 0 * spins])
    ups = side * sine[:, None] + np.outer(cosine, (0, 0, 1))
    volumes, moments = np.empty(len(poses)), np.empty((len(poses), 3))
    job = partial(submerged_many, tree, ups, -poses["cg_z"], volumes, moments)
    job()
    y, z = (moments * side).sum(axis=1) / volumes, moments[:, 2] / volumes
    errors = np.hypot(
        y * cosine - z * sine - poses["cb_y"], y * sine + z * cosine + poses["cg_z"] - poses["cb_z"]
    )
    require(np.abs(volumes - poses["volume"]).max() < 0.005, "every volume is within 0.005 m³")
    require(errors[poses["volume"] > 0.1].max() < 1e-3, "every centre of buoyancy is within 1 mm")
    return job


def measure() -> Iterator[Result]:
    poses = np.genfromtxt(TABLE, delimiter=",", names=True)
    # Only poses that the waterline cuts are timed: the others would cost us next to nothing.
    poses = poses[(poses["volume"] > 0) & (poses["volume"] < poses["volume"].max() - 1e-6)]
    sim = Simulation("splashdown")
    profile = capsule_profile(capsule_shape(sim.params))
    small, large = len(revolve(profile)), finer(profile, 10)
    heights, tilts = poses["cg_z"].copy(), np.radians(poses["tilt_deg"])
    grids = [partial(grid_counter(test), heights, tilts) for test in (inside_by_angle, inside_by_squares)]
    for grid in grids:
        require(np.abs(grid()[:, 0] - poses["volume"]).max() < 1.5, "the grid finds the same hull")

    jobs = clipper(sim.cursor.model.hull, poses), clipper(build_tree(large), poses), *grids
    ours, ours_large, trick, lean = (time / len(poses) for time in median_times(*jobs, rounds=15))
    ours, ours_large, work = ours / REPEATS, ours_large / REPEATS, f"buoyancy, {small:,} triangles"
    yield Result(work, ours, "Trick's grid count, compiled", trick, faster=500)
    yield Result(work, ours, "that grid with no roots or angles", lean)
    yield Result(f"buoyancy, {len(large):,} triangles", ours_large, "our small hull", ours, slower=20)
