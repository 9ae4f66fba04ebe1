"""Every resting attitude, the energy to leave it, and the verdict and margins that follow."""

import math

import numpy as np
import pytest
import trimesh
from mesh_samples import arms, saved
from physics_support import REFERENCE, ran

from kinelab.physics import InputError, Scenario, hydro
from kinelab.physics.analysis.buoyancy_surface import energies, floated, heel_and_trim, surface_of, up_at
from kinelab.physics.analysis.flotation import righting_arms, study
from kinelab.physics.analysis.hulls import afloat

CASES = REFERENCE / "hulls"


def tilts(result):
    return [rest.tilt for rest in result.rests]


def test_a_cg_a_little_forward_does_not_hide_the_inverted_rest():
    result = hydro(cg=(0.02, 0, 0.15))
    assert result.verdict == "also floats at 142°" and result.vanishing_angle is None
    assert tilts(result) == pytest.approx([0.37, 141.6], abs=0.02)
    assert result.equilibria == ((0, True),)  # by 180° of heel it has turned end over end
    end = ran("splashdown", 400, cg_offset=(0.02, 0, 0.15), tilt=180, trim=30, height=0).channels
    assert end["tilt"] == pytest.approx(141.6, abs=0.1)


@pytest.mark.parametrize(
    ("name", "found", "verdict", "ends_at"),
    [
        ("pitch_unstable", [53.3] * 2, "will not stay upright: floats at 53°", 53.3),
        ("two_bags", [0, 101.4, 101.4], "also floats at 101°", 101.4),
        ("fore_cg", [1.1, 163.0], "also floats at 163°", 163.0),
        ("three_bags", [0, *[86.0] * 3, *[115.8] * 3], "also floats at 86° and at 116°", 0),
    ],
)
def test_rests_that_heel_alone_misses(name, found, verdict, ends_at):
    result = hydro(CASES / f"{name}.toml")
    assert tilts(result) == pytest.approx(found, abs=0.06) and result.verdict == verdict
    assert ran(CASES / f"{name}.toml", 300).channels["tilt"] == pytest.approx(ends_at, abs=0.2)


def test_a_shallow_rest_is_called_so_and_holds_a_gentle_release():
    result = hydro(CASES / "three_bags.toml")
    rest = result.rests[1]
    assert rest.energy < 60 and "only lightly at 86°" in " ".join(result.notes)
    end = ran(CASES / "three_bags.toml", 200, height=rest.height).channels
    assert end["tilt"] == pytest.approx(rest.tilt, abs=0.05)


def test_a_hull_that_is_stable_in_heel_alone():
    result = hydro(CASES / "pitch_unstable.obj", density=164, cg=(0, 0, 0.72))
    assert result.gm > 0 and result.gm_longitudinal == pytest.approx(-0.141, abs=5e-4)
    assert result.equilibria[0] == (0, False) and result.passes is None
    assert result.cg_drop == pytest.approx(-result.gm_longitudinal, abs=1e-4)


def test_a_ring_counts_once_and_its_energy_is_the_area_under_the_curve():
    result = hydro(cg=(0, 0, 0.2), angles=np.linspace(0, 180, 1801))
    upright, ring = result.rests
    assert (upright.ring, ring.ring) == (False, True) and ring.heel == pytest.approx(147.4, abs=0.1)
    area = 9300 * 9.81 * np.cumsum(arms(result)) * math.radians(0.1)
    assert (upright.energy, ring.energy) == pytest.approx((area[1007], area[1007] - area[1474]), rel=1e-3)


def test_a_coarse_buoys_ring_counts_once(tmp_path):
    outline = [(0, 0), (2.6, 0.6), (0.9, 3.3), (0, 3.3)]
    buoy = trimesh.creation.revolve(outline, sections=16)
    result = hydro(saved(buoy, tmp_path), mass=9300, cg=(0, 0, 1.1))
    assert [rest.ring for rest in result.rests] == [False, True]


def test_the_energy_to_capsize_a_box():
    """Half under water, its CG is 0.25 m over the CB upright and 0.5 m on its side."""
    assert [rest.energy for rest in hydro("box").rests] == pytest.approx([4100 * 9.81 * 0.25] * 2)


@pytest.mark.parametrize("off", [0, 1e-6, 1e-4])
def test_a_walk_that_stalls_on_a_cubes_edge_finds_no_rest_there(off):
    """That balance is unstable, and yet has a metacentric height of exactly 0."""
    _, basins = study(afloat({"hull": "box", "hull_size": (1, 1, 1)}).values, [0])
    up = np.array([off, 1, 1]) / math.hypot(off, 1, 1)
    basins._file(floated(basins.land.body, up))
    assert len(basins.hollows) == 8


def test_a_half_density_cube_floats_on_a_corner():
    corner = math.degrees(math.atan(math.sqrt(2)))
    assert tilts(hydro("box", hull_size=(1, 1, 1))) == pytest.approx([corner] * 4 + [180 - corner] * 4)


@pytest.mark.parametrize(
    "given", [{"hull": "box", "hull_size": (1, 1, 1)}, {"hull": "boat", "bag_inflation": 1}]
)
def test_the_waterplanes_moments_give_the_curvature_of_the_energy(given):
    surface = surface_of(afloat(given).values)
    body = surface.loaded((0, 0, 0))
    rows = floated(body, surface.grid["up"][5::3, ::5])
    ahead, behind = (floated(body, rows["up"] + step * rows["soft"]) for step in (1e-5, -1e-5))
    bm = np.einsum("ij,ij->i", behind["cb"] - ahead["cb"], rows["soft"]) / 2e-5
    assert rows["gm"] == pytest.approx(bm - energies(body, rows), abs=1e-3)


def test_a_box_as_light_as_foam_lies_on_any_face():
    result = hydro("box", mass=10)
    assert tilts(result) == pytest.approx([0, 90, 90, 90, 90, 180], abs=1e-3)


def test_a_deck_that_is_nearly_awash_leaves_a_narrow_basin():
    """Its edge goes under at 0.5°, and the arm vanishes well short of the grid's first tilt."""
    raft = {"hull_size": (20, 5, 0.4), "density": 970, "vcg": 4.5}
    result = hydro("box", **raft)
    (_, held), (tipping, _), _ = result.equilibria
    assert result.verdict == "also floats at 180°" and held and 0.5 < tipping < 1.2
    heels = np.linspace(0, tipping, 400)
    area = result.mass * 9.81 * np.trapezoid(arms(hydro("box", **raft, angles=heels)), np.radians(heels))
    assert [rest.energy > 100 * area for rest in result.rests] == [False, True]
    assert result.rests[0].energy == pytest.approx(area, rel=1e-3)


@pytest.mark.parametrize("density", [1024.999, 1025, 1500])
def test_a_ballasted_box_with_no_freeboard_has_one_rest(density):
    result = hydro("box", density=density, vcg=0.3)
    assert tilts(result) == [0] and result.sinks == (result.reserve == 0) == (density >= 1025)


def test_the_drop_that_self_rights_also_ends_a_loll():
    tower = {"hull_size": (1.4, 1, 2.1), "density": 156, "lcg": 0.698}
    lowered = 1 - hydro("box", **tower, vcg=1).cg_drop
    assert [len(hydro("box", **tower, vcg=lowered + step).rests) for step in (-1e-3, 1e-3)] == [1, 2]


def test_the_drop_that_self_rights_outlasts_an_inverted_loll():
    """Upside down, its one rest splits into two before they vanish."""
    punt = {"hull_size": (5.2, 1.3, 0.3), "density": 38}
    lowered = -hydro("boat", **punt, vcg=0).cg_drop
    assert [len(hydro("boat", **punt, vcg=lowered + step).rests) for step in (-0.02, 0.2)] == [1, 3]


def test_neutral_bodies_are_said_to_be():
    sphere, log = hydro("sphere"), hydro("cylinder")
    assert sphere.neutral and "neutral" in sphere.verdict and sphere.cg_rise is None
    assert log.neutral and [rest.ring for rest in log.rests] == [True]
    assert "rolls freely" in hydro("sphere", hull_size=(2, 3, 2)).verdict
    ballasted = hydro("sphere", cg=(0, 0, -0.01))
    assert not ballasted.neutral and ballasted.verdict == "rights itself from any tilt"


@pytest.mark.parametrize(
    ("hull", "cg"),
    [(None, (0.02, 0, 0)), (None, (0.01, 0.03, 0.3)), ("box", (0, 0.1, 0)), ("boat", (-0.4, 0.1, 0))],
)
def test_the_margins_are_where_the_rests_change(hull, cg):
    def count(rise):
        return len(hydro(hull, cg=np.add(cg, (0, 0, rise))).rests)

    result = hydro(hull, cg=cg)
    assert count(result.cg_rise - 3e-4) == len(result.rests) != count(result.cg_rise + 3e-4)
    assert (result.cg_drop is None) == (len(result.rests) == 1)
    if result.cg_drop:
        assert count(-result.cg_drop - 3e-4) == 1 < count(-result.cg_drop + 3e-4)


def test_the_margins_of_a_thin_plate_are_its_metacentric_height():
    result = hydro("box", hull_size=(10, 10, 0.01))
    assert result.cg_rise == pytest.approx(100 / 12 / 0.005 - 0.0025, rel=1e-3) and result.cg_drop > 1600


def test_a_verdict_that_a_millimetre_would_change_is_called_marginal():
    assert "marginal" in " ".join(hydro(cg=(0, 0, 0.054)).notes) and not hydro().notes


def test_mirror_loads_give_mirror_answers_and_the_worse_side_leads():
    port, starboard = (hydro("box", cg=(0.2, y, 0)) for y in (0.1, -0.1))
    assert (port.side, starboard.side) == (port.worse_side, starboard.worse_side) == ("port", "starboard")
    assert port.verdict == starboard.verdict and port.passes == starboard.passes
    for name in (
        "curve",
        "other_curve",
        "equilibria",
        "other_equilibria",
        "cg_rise",
        "cg_drop",
        "highest_cg",
    ):
        assert np.array(getattr(port, name)) == pytest.approx(np.array(getattr(starboard, name)), abs=1e-4)
    mirrored = [rest._replace(heel=-rest.heel) for rest in starboard.rests]
    assert np.array(port.rests) == pytest.approx(np.array(mirrored), abs=1e-4)
    assert port.largest_arm < max(row.gz for row in port.other_curve)


def test_a_box_loaded_to_port_shows_its_stable_heels():
    result = hydro("box", cg=(0, 0.1, 0))
    assert np.array(result.equilibria) == pytest.approx(np.array([(13, 1), (90, 0), (167, 1)]), abs=0.05)
    assert result.verdict == "lists at 13.0°, and also floats at 167°"


def test_signed_angles_or_a_named_side_keep_the_sign_of_heel():
    signed = righting_arms(afloat({"hull": "box"}, cg_offset=(0, 0.1, 0)).values, [-20, 20])
    assert np.array(hydro("box", cg=(0, 0.1, 0), angles=[-20, 20]).curve) == pytest.approx(np.array(signed))
    assert hydro("box", cg=(0, 0.1, 0), angles=[20], side="Starboard").curve[0] == pytest.approx(signed[1])
    with pytest.raises(InputError, match="port"):
        hydro(side="left")


def test_the_basins_are_where_a_slow_hull_ends():
    slow = {
        "cg_offset": (0, 0, 0.4),
        "bag_count": 2,
        "bag_inflation": 1,
        "linear_drag": 2e4,
        "angular_drag": 5e4,
    }
    scenario = Scenario("splashdown").with_params(slow)
    result, basins = study(scenario.values, [0])
    shares, grid = basins.shares(), surface_of(scenario.values).grid
    assert shares.sum(axis=-1) == pytest.approx(1)
    for row, column in [(10, 5), (18, 16), (22, 3), (25, 30), (30, 60), (33, 36)]:
        (node,) = floated(basins.land.body, grid["up"][row, column])
        heel, trim = heel_and_trim(node["up"])
        height = node["up"] @ (basins.land.body.cg - node["pivot"])
        end = ran(scenario, 120, tilt=heel, trim=trim, height=height).channels
        rest = result.rests[shares[row, column].argmax()]
        assert [end[f"r_z{axis}"] for axis in "xyz"] == pytest.approx(up_at(*np.radians(rest[1:3])), abs=0.02)
