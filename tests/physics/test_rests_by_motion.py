"""Statics against motion, on random hulls: a release ends at a listed rest, and a listed rest holds.

KINELAB_RANDOM_HULLS sets how many are tried.
"""

import math
import os

import numpy as np
import pytest
import trimesh
from mesh_samples import box, joined, saved

from kinelab.physics import Scenario, Simulation, hydro
from kinelab.physics.analysis.buoyancy_surface import floated, heel_and_trim, surface_of, up_at
from kinelab.physics.analysis.hulls import afloat
from kinelab.physics.scenes.splashdown.hull import hull_of

HULLS = int(os.environ.get("KINELAB_RANDOM_HULLS", "10"))


def random_scenario(seed, folder):
    """In turn: a convex lump, a long one, separate floats, a box, and the module with bags."""
    random = np.random.default_rng(seed)
    kind = seed % 5
    if kind == 4:
        cg = random.uniform((-0.05, -0.05, 0), (0.05, 0.05, 0.7))
        bags = {"bag_count": random.integers(1, 6), "bag_inflation": random.uniform(0, 1)}
        return Scenario("splashdown").with_params(
            {"cg_offset": cg, "angular_drag": 2e4, "linear_drag": 2e4, **bags}
        )
    if kind == 3:
        shape = {"hull": "box", "hull_size": random.uniform(0.7, 3, 3)}
    else:
        size = random.uniform(0.7, 1.5, 3) * ((5, 1, 1) if kind == 1 else 1)
        mesh = trimesh.convex.convex_hull(random.uniform(-1, 1, (25, 3)) * size)
        if kind == 2:
            mesh = joined(*(box(random.uniform(0.5, 1.4, 3), (x, 1.5 * y, z)) for y, (x, z) in
                            enumerate(random.uniform(-1, 1, (3, 2)))))  # fmt: skip
        shape = {"hull": "mesh", "hull_file": saved(mesh, folder)}
    hull = hull_of(afloat(shape).values)
    mass, cg = 1025 * hull.volume * random.uniform(0.03, 0.95), random.normal(0, 0.03, 3) * hull.size
    return afloat(shape, mass=mass, cg_offset=cg)


def released(scenario, up):
    """Still, and at the height at which it floats."""
    body = surface_of(scenario.values).loaded(scenario.values["cg_offset"])
    (row,) = floated(body, up)
    heel, trim = heel_and_trim(row["up"])
    return Simulation(
        scenario.with_params({"tilt": heel, "trim": trim, "height": row["up"] @ (body.cg - row["pivot"])})
    )


def settled(sim):
    """The vertical in the hull's axes, once it has stopped turning."""
    up = np.zeros(3)
    for _ in range(100):
        sim.advance(20)
        before, up = up, np.array([sim.channels[f"r_z{axis}"] for axis in "xyz"])
        if math.dist(before, up) < 1e-5:
            return up
    raise AssertionError("it never settled")


def up_of(rest):
    return up_at(math.radians(rest.heel), math.radians(rest.trim))


@pytest.mark.parametrize("seed", [84, 224])
def test_a_rest_is_found_as_soon_as_it_is_born(seed, tmp_path):
    """These two are born between the tilts of the grid, on a slope that is downhill at both."""
    scenario = random_scenario(seed, tmp_path)
    lowered = scenario.values["cg_offset"][2] - hydro(scenario).cg_drop
    scenario = scenario.with_params({"cg_offset.z": lowered + 0.002})
    _, newborn = hydro(scenario).rests
    assert math.dist(settled(released(scenario, up_of(newborn) + 1e-4)), up_of(newborn)) < 2e-3


@pytest.mark.parametrize("seed", range(HULLS))
def test_releases_end_at_listed_rests_and_listed_rests_hold(seed, tmp_path):
    scenario, random = random_scenario(seed, tmp_path), np.random.default_rng(seed)
    rests = hydro(scenario).rests
    for rest in rests:
        nudged = up_of(rest) + 5e-4 * random.normal(size=3)
        assert math.dist(settled(released(scenario, nudged)), up_of(rest)) < 2e-3, rest
    for up in random.normal(size=(6, 3)):
        end = settled(released(scenario, up))
        assert min(math.dist(end, up_of(rest)) for rest in rests) < 2e-3, heel_and_trim(end)
