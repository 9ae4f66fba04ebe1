"""Righting arms and stable attitudes, against the reference table and closed forms, and by settling."""

import math

import numpy as np
import pytest
from mesh_samples import arms, barge, box, joined, saved
from physics_support import ran, reference

from kinelab.physics import InputError, hydro
from kinelab.physics.analysis.hulls import afloat

BARGE_MASS = 60 * 10 * 5 * 1025


def test_the_modules_curve():
    table = reference("capsule_righting_arm")
    tilt, height, arm = (table[name] for name in table.dtype.names)
    result = hydro(angles=tilt)
    assert arms(result) == pytest.approx(arm, abs=1e-3)
    assert [row.height for row in result.curve] == pytest.approx(height, abs=1e-3)
    assert max(abs(row.trim) for row in result.curve) < 1e-6
    assert (result.volume, result.gm) == pytest.approx((9.0732, 3.229), abs=1e-3)
    assert result.cg_rise == pytest.approx(0.0546, abs=1e-3)
    assert result.equilibria == ((0, True), (180, False)) and result.verdict == "rights itself from any tilt"


@pytest.mark.parametrize(
    ("raised", "heels", "verdict"),
    [(0.2, [0, 100.7, 147.4, 180], "also floats at 147°"), (0.6, [0, 66.7, 180], "also floats at 180°")],
)
def test_a_raised_cg(raised, heels, verdict):
    result = hydro(cg=(0, 0, raised))
    assert [point.heel for point in result.equilibria] == pytest.approx(heels, abs=0.1)
    assert [point.stable for point in result.equilibria] == [True, False, True, False][: len(heels)]
    assert result.verdict == verdict and result.cg_drop == pytest.approx(raised - 0.0546, abs=1e-3)


def test_the_barge(tmp_path):
    result = hydro(saved(barge(), tmp_path), mass=BARGE_MASS, cg=(30, 0, 3), angles=[10, 20, 30, 40])
    assert arms(result) == pytest.approx([0.20709, 0.43678, 0.72222, 1.12707], abs=1e-5)
    assert (result.draft, result.volume, result.reserve) == pytest.approx((5, 3000, 3000))
    assert result.gm == pytest.approx(2.5 + 100 / 60 - 3, abs=1e-5)


def test_a_cg_off_the_middle_trims_and_lists_the_barge(tmp_path):
    path, offset = saved(barge(), tmp_path), 0.1
    trim = math.radians(hydro(path, mass=BARGE_MASS, cg=(32, 0, 3), angles=[0]).curve[0].trim)
    assert math.tan(trim) * (2.5 + 60 - 3 + 60 * math.tan(trim) ** 2 / 2) == pytest.approx(2)
    listing = hydro(path, mass=BARGE_MASS, cg=(30, -offset, 3))
    slope = math.tan(math.radians(listing.equilibria[0].heel))
    assert slope * (7 / 6 + slope**2 * 5 / 6) == pytest.approx(offset) and "lists at 4.9°" in listing.verdict


@pytest.mark.parametrize(
    ("ratio", "heel"), [(0.2, 0), (0.23, 19.486), (0.25, 26.565), (0.27, 33.690), (0.5, 45)]
)
def test_the_square_bar_statically_and_by_settling(ratio, heel):
    bar = {"hull_size": (10, 1, 1), "mass": 10 * 1025 * ratio}
    stable = [point.heel for point in hydro("box", **bar).equilibria if point.stable]
    assert stable[0] == pytest.approx(heel, abs=2e-3)
    sim = ran(afloat({"hull": "box"}, **bar, tilt=heel + 3, height=0.2), 200)
    assert sim.channels["tilt"] == pytest.approx(heel, abs=0.01)


def test_a_heavy_body_sinks_and_hangs_below_its_cb():
    result = hydro("box", density=2000, cg=(0, 0, 0.2))
    assert result.sinks and result.verdict == "sinks" and result.equilibria == ((0, False), (180, True))
    assert ran(afloat({"hull": "box"}, mass=16_000, cg_offset=(0, 0, 0.2)), 60).channels["tilt"] > 179.9


def test_a_half_density_cylinder_floats_level_at_any_heel():
    result = hydro("cylinder", density=512.5)
    assert result.verdict == "floats at any heel" and result.draft == pytest.approx(0.75, abs=2e-3)
    end = ran(afloat({"hull": "cylinder"}, trim=10), 60).channels
    assert (end["r_zx"], end["z"]) == pytest.approx((0, 0), abs=1e-3)


def test_a_catamaran(tmp_path):
    hulls = joined(box((10, 1, 1), (0, 2, 0)), box((10, 1, 1), (0, -2, 0)))
    result = hydro(saved(hulls, tmp_path), density=512.5)
    assert result.gm == pytest.approx(2 * (10 / 12 + 10 * 2**2) / 10 - 0.25, abs=1e-4)


def test_inertia_comes_from_the_shape_unless_given():
    def tensor(**given):
        return ran(afloat({"hull": "box"}, mass=12, **given), 0).cursor.model.mass.inertia

    assert tensor() == pytest.approx(np.diag([5, 17, 20]))
    given = tensor(inertia=(1, 2, 2.5), inertia_products=(0, 0.1, 0))
    assert given == pytest.approx(12 * np.array([[1, 0, 0.1], [0, 2, 0], [0.1, 0, 2.5]]))


def test_the_bags_right_an_inverted_module():
    sim = ran("uprighting_bags", 30)
    assert sim.history["tilt"][150] > 140 and sim.channels["tilt"] < 3 and sim.channels["bag_fill"] == 1
    raised = {"cg_offset": sim.params["cg_offset"]}
    assert hydro(**raised).verdict.startswith("also floats")
    assert hydro(**raised, bag_inflation=1).verdict == "rights itself from any tilt"
    assert hydro(bag_inflation=1).reserve - hydro().reserve == pytest.approx(4 * math.pi * 0.75**3)


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"mass": 1, "density": 1}, "keep one"),
        ({"scale": 2}, "mesh file"),
        ({"angles": [400]}, "−360 to 360"),
    ],
)
def test_refusals(given, complaint):
    with pytest.raises(InputError, match=complaint):
        hydro(**given)
