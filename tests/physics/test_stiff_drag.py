"""Real water's drag on hulls that are very light for their size: right, and in few substeps."""

import math

import numpy as np
import pytest
from physics_support import energy_gain, ran
from pytest import approx
from scipy.linalg import eigh

from kinelab.physics.core.solids import primitive
from kinelab.physics.water import stiff_drag
from kinelab.physics.water.face_drag import FACES, Flow, face_drag, faces_of
from kinelab.physics.water.shape import Shape

LIGHT = {"water_model": "real", "mass": 1000, "water_density": 2000, "gravity": 25, "water_drag": 3}
BAGS = {"hull": "box", "hull_size": (0.2, 0.2, 0.2), "bag_inflation": 1, "bag_count": 8, "bag_radius": 1.5}


@pytest.mark.parametrize("skin", [0, 1])
def test_the_dampers_are_the_slope_of_the_drag(skin):
    faces = faces_of(Shape(primitive("box") * (4, 2, 1)).all_panels(FACES)).view(np.recarray)
    faces.skin *= skin
    wet, motion = np.linspace(0, 1, FACES), np.array([1.0, -2, 3, 0.5, -1, 0.7])

    def flow(motion):
        return Flow(tuple(motion[:3]), tuple(motion[3:]), 1000.0)

    def drag(motion):
        return np.concatenate(face_drag(faces, wet, True, flow(motion))[:2])

    slope = np.array([drag(motion - step) - drag(motion + step) for step in 1e-4 * np.eye(6)]) / 2e-4
    damping = np.zeros((6, 6))
    stiff_drag.add_faces(damping, faces, wet, True, flow(motion), (0, 0, 1), (1, 1))
    # The skin's friction is counted at its steepest in every direction, so with it they are a little more.
    excess = np.linalg.eigvalsh(damping - slope) / slope.max()
    assert 0 < excess[0] < excess[-1] < 0.03 if skin else excess == approx(np.zeros(6), abs=1e-3)


@pytest.mark.parametrize("fastest", [1e3, 2e4, 1e8])
def test_only_motions_that_are_too_fast_to_follow_are_slowed(fastest):
    axes, rates = (
        np.random.default_rng(1).normal(size=(6, 6)),
        np.array([0, 1, 10, 100, fastest / 2, fastest]),
    )
    mass, damping = axes @ axes.T, axes @ np.diag(rates) @ axes.T
    bound = stiff_drag.limited_decay(mass, damping, np.zeros((2, 6, 6)))
    limited = eigh(damping, mass, eigvals_only=True)
    assert limited[:4] == approx(rates[:4], rel=2e-4, abs=1e-4)
    assert min(fastest, 8000) * 0.999 < limited[-1] <= bound <= 12_000


def test_huge_bags_on_a_tiny_hull_rise_as_the_closed_form_says():
    sim = ran("splashdown", 0.2, **LIGHT, **BAGS, bag_spread=3, bag_height=0, tilt=0, height=-30)
    lift = (2000 * (8 * 4 / 3 * math.pi * 1.5**3 + 0.2**3) - 1000) * 25
    speed = math.sqrt(lift / (0.5 * 2000 * 3 * (8 * 0.5 * math.pi * 1.5**2 + 0.2**2)))
    lag = math.log(2) * 1000 * speed / lift  # of speed × tanh, behind a rise at full speed
    assert sim.channels["vz"] == approx(speed, rel=1e-4)
    assert sim.channels["z"] + 30 == approx(speed * (0.2 - lag), abs=3e-4)
    assert sim.cursor.state.halvings <= 6


def test_a_huge_light_hull_takes_few_substeps_and_gains_no_energy():
    sim = ran("splashdown", 0.3, **LIGHT, hull="box", hull_size=(12, 12, 12), height=-6, velocity=(15, 0, 15))
    assert energy_gain(sim) == 0
    assert sim.cursor.state.halvings <= 5


def test_in_tricks_water_stiff_bags_take_short_substeps_only_at_the_surface_and_keep_energy():
    still = LIGHT | {"water_model": "trick", "linear_drag": 0, "angular_drag": 0}
    sim = ran("splashdown", 0.1, **still, **BAGS, bag_spread=3, bag_height=4, tilt=160, height=7)
    assert sim.cursor.state.halvings == 7 and sim.cursor.model.bag_pace > 100 * 2**7
    sim.advance(1)
    assert sim.history["volume"].max() > 1
    assert sim.history["energy"] == approx(sim.history["energy"][0], rel=1e-3)
