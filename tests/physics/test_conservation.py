"""Seeded starts for both rigid-body scenes: what must be kept, and what may only fall."""

import numpy as np
import pytest
from physics_support import columns, energy_gain, ran, xyz
from pytest import approx

NO_LOSSES = {
    "splashdown": {"linear_drag": 0, "angular_drag": 0},
    "touchdown": {"damping_scale": 0, "friction_scale": 0},
}
pytestmark = [pytest.mark.parametrize("seed", range(5)), pytest.mark.parametrize("scene", NO_LOSSES)]


def thrown(scene, seed):
    random = np.random.default_rng(seed)
    return {
        "height": random.uniform(2.5, 4),
        "velocity": random.uniform(-3, 3, 3),
        "spin": random.uniform(-120, 120, 3),
        "cg_offset": random.uniform(-0.2, 0.2, 3),
        "gyration" if scene == "splashdown" else "inertia": random.uniform(0.8, 1.5, 3),
    }


def test_with_no_losses_energy_and_level_momenta_are_kept(scene, seed):
    sim = ran(scene, 10, **thrown(scene, seed), **NO_LOSSES[scene])
    assert sim.history["vz"].min() < 0 < sim.history["vz"][150:].max()
    assert sim.history["energy"] == approx(sim.history["energy"][0], rel=1e-3)
    for name in ("momentum_x", "momentum_y", "angular_momentum_z"):
        assert sim.history[name] == approx(sim.history[name][0], rel=1e-9)


def test_with_losses_energy_never_grows(scene, seed):
    sim = ran(scene, 20, **thrown(scene, seed))
    start = sim.history["energy"][0]
    assert energy_gain(sim) < 1e-6 * start
    assert sim.channels["energy"] < 0.9 * start


def test_a_free_tumble_keeps_its_angular_momentum_and_stays_a_rotation(scene, seed):
    sim = ran(scene, 30, gravity=0, **thrown(scene, seed) | {"height": 500}, **NO_LOSSES[scene])
    rotations = columns(sim, *(f"r_{row}{column}" for row in "xyz" for column in "xyz")).reshape(-1, 3, 3)
    assert np.ptp(xyz(sim, "omega_"), axis=0).max() > 1
    assert not np.ptp(xyz(sim, "angular_momentum_"), axis=0).any()
    assert sim.history["energy"] == approx(sim.history["energy"][0], rel=1e-7)
    assert np.abs(rotations @ rotations.transpose(0, 2, 1) - np.eye(3)).max() < 1e-14
