"""The clipped mesh against exact solids and closed forms."""

from itertools import product

import numpy as np
import pytest
from physics_support import afloat, below_planes, sign_changes
from pytest import approx

from kinelab.physics import Simulation
from kinelab.physics.core.buoyancy import build_tree
from kinelab.physics.core.solids import revolve

AT_REST = 9300 / 1025  # m³


@pytest.fixture(scope="module")
def capsule():
    return Simulation("splashdown").cursor.model.hull


def box(size, centre=(0, 0, 0)):
    corners = np.array(list(product((-0.5, 0.5), repeat=3))) * size + centre
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return corners[[triangle for a, b, c, d in faces for triangle in ((a, b, c), (a, c, d))]]


def test_whole_hull(capsule):
    (volume,), (centroid,) = below_planes(capsule, [(0, 0, 1)], [1e5])
    assert volume == approx(35.1111, abs=0.005)
    assert centroid == approx((0, 0, 0.4281), abs=1e-3)


def test_metacentric_height(capsule):
    _, (arm,) = afloat(capsule, AT_REST, [0.01])
    assert arm / np.radians(0.01) == approx(3.229, abs=1e-3)


def balances(capsule, raised):
    tilts = np.arange(0.25, 180, 0.25)
    _, arms = afloat(capsule, AT_REST, tilts, cg=(0, 0, raised))
    assert arms[0] > 0
    return list(sign_changes(tilts, arms))


def test_a_second_attitude_appears_with_the_cg_raised_by_54_6_mm(capsule):
    assert balances(capsule, 0) == balances(capsule, 0.0546 - 1e-3) == []
    assert len(balances(capsule, 0.0546 + 1e-3)) == 2


@pytest.mark.parametrize(("raised", "expected"), [(0.2, [100.7, 147.4]), (0.6, [66.7])])
def test_tipping_points_and_second_attitudes(capsule, raised, expected):
    assert balances(capsule, raised)[: len(expected)] == approx(expected, abs=0.1)


def test_box_barge():
    _, arms = afloat(build_tree(box((30, 10, 10))), 30 * 10 * 5, [10, 20, 30, 40], cg=(0, 0, -2))
    assert arms == approx([0.20709, 0.43678, 0.72222, 1.12707], abs=1e-5)


@pytest.mark.parametrize(
    ("ratio", "tilt"), [(0.2, 0), (0.23, 19.486), (0.25, 26.565), (0.27, 33.690), (0.5, 45), (0.77, 19.486)]
)
def test_square_bar_floats_at_its_known_angle(ratio, tilt):
    tilts = tilt + np.array([-0.001, 0.001])
    _, (before, after) = afloat(build_tree(box((10, 1, 1))), 10 * ratio, tilts)
    assert before < 0 < after


def test_half_density_cylinder_lies_level():
    upright = revolve(np.array([(0, -3), (0.5, -3), (0.5, 3), (0, 3)]))
    heights, arms = afloat(build_tree(upright), np.pi * 0.25 * 3, [89, 90, 91])
    assert heights == approx(0, abs=1e-9)
    assert arms[0] < 0 < arms[2]
    assert arms[1] == approx(0, abs=1e-9)


def test_separate_and_hollow_bodies_add_up():
    pontoons = np.concatenate([box((4, 1, 1), (0, -2, 0)), box((4, 1, 2), (0, 2, 0))])
    cavity = box((2, 0.5, 0.5), (0, -2, 0))[:, ::-1]
    (volume,), (centroid,) = below_planes(build_tree(np.concatenate([pontoons, cavity])), [(0, 0, 1)], [0])
    assert volume == approx(2 + 4 - 0.25)
    assert centroid[1] == approx((-2 * 1.75 + 2 * 4) / 5.75)


@pytest.mark.parametrize(("level", "expected"), [(-0.5, 0), (0.5, 1), (-7, 0)])
def test_a_face_that_lies_in_the_waterplane(level, expected):
    assert below_planes(build_tree(box((1, 1, 1))), [(0, 0, 1)], [level])[0] == approx([expected])


def test_the_two_sides_of_any_plane_make_the_whole(capsule):
    random = np.random.default_rng(1)
    ups, levels = random.normal(size=(300, 3)), random.uniform(-3, 3, 300)
    ups /= np.linalg.norm(ups, axis=1, keepdims=True)
    wet, wet_centres = below_planes(capsule, ups, levels)
    dry, dry_centres = below_planes(capsule, -ups, -levels)
    (whole,), (centre,) = below_planes(capsule, [(0, 0, 1)], [10])
    assert wet + dry == approx(whole, abs=1e-10)
    assert np.abs(wet[:, None] * wet_centres + dry[:, None] * dry_centres - whole * centre).max() < 1e-9
