"""Bodies that overlap, holes, half hulls and far places. Each answer is known without the mending."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from mesh_samples import afloat_hull, box, saved, without_top
from scipy.ndimage import binary_fill_holes
from scipy.spatial.transform import Rotation

from kinelab.physics import InputError, hydro
from kinelab.physics.core.mesh_repair import OpenMeshError, mend
from kinelab.physics.core.solids import mass_properties, primitive

CASES = Path(__file__).parent / "mesh_cases"
BOAT = primitive("boat") * (10, 3.2, 1.8)


def mended(triangles, repair="none", **options):
    """The volume that keeps water out, that of the material, and the notes."""
    result = mend(triangles.reshape(-1, 3), np.arange(triangles.size // 3).reshape(-1, 3), repair, **options)
    whole, material = (result.vertices[faces] for faces in (result.faces, np.vstack(result[1:3])))
    return mass_properties(whole)[0], mass_properties(material)[0], " ".join(result.notes)


def between(low, high):
    return np.array(box(np.subtract(high, low), np.add(low, high) / 2).triangles)


def inside_out(triangles):
    return triangles[:, ::-1]


@pytest.mark.parametrize(
    ("name", "volume"),
    [
        ("crossbeams", 13.76),
        ("doubled_hull", 12),
        ("corner_tank", 12),
        ("flipped_bow", 12),
        ("mirrored_half", 12),
    ],
)
def test_what_bodies_share_counts_once(name, volume):
    hull = afloat_hull(CASES / f"{name}.obj")
    assert (hull.volume, hull.solid_volume) == pytest.approx((volume, volume)) and "United" in hull.notes[-1]
    if volume == 12:
        assert hydro(CASES / f"{name}.obj").gm == pytest.approx(0.25 + 4 / 6 - 0.5)
        assert np.diag(hull.inertia) == pytest.approx(np.array([5, 37, 40]) / 12)


def test_a_hull_that_would_float_on_its_overlaps_sinks():
    assert hydro(CASES / "crossbeams.obj", mass=14_500).sinks


def test_any_number_of_parts_may_lie_inside():
    parts = [
        between(low, low + 0.1) for low in np.random.default_rng(1).random((300, 3)) * (5.8, 1.8, 0.8) + 0.05
    ]
    volume, material, notes = mended(np.vstack([*parts, between((0, 0, 0), (6, 2, 1))]))
    assert (volume, material) == pytest.approx((12, 12)) and "301 bodies" in notes


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("turned", [False, True])
def test_random_boxes_on_a_grid_fill_its_cells(shuffled, turned, seeds=range(25)):
    """They share corners, edges and walls, some are inside out, and their faces may come in any order."""
    refused = 0
    for seed in seeds:
        dice, cells, parts = np.random.default_rng(seed), np.zeros((4, 4, 4), bool), []
        for _ in range(dice.integers(2, 7)):
            low = dice.integers(0, 3, 3)
            high = low + dice.integers(1, 3, 3)
            cells[tuple(map(slice, low, high))] = True
            parts.append((low + high) / 2 + between(low - high, high - low) / 2 * dice.choice((-1, 1), 3))
        triangles = dice.permutation(np.vstack(parts)) if shuffled else np.vstack(parts)
        if turned:
            triangles = (triangles @ Rotation.random(None, dice).as_matrix()).astype("f4").astype(float)
        try:
            assert mended(triangles)[0] == pytest.approx(binary_fill_holes(cells).sum(), 1e-5), seed
        except InputError:
            refused += 1
    assert refused <= 0.05 * len(seeds) * shuffled


@pytest.mark.parametrize("turn", [(0, 0, 0), (0.3, 0.5, 0.7)])
def test_plates_that_touch_seal_the_space_between_them(turn):
    plates = [between((0, 0, z), (4, 4, z + 0.1)) for z in (0, 3.9)]
    plates += [between((x, 0, 0.1), (x + 0.1, 4, 3.9)) for x in (0, 3.9)]
    plates += [between((0.1, y, 0.1), (3.9, y + 0.1, 3.9)) for y in (0, 3.9)]
    triangles = (np.vstack(plates) @ Rotation.from_rotvec(turn).as_matrix()).astype("f4").astype(float)
    volume, material, notes = mended(triangles)
    assert (volume, material) == pytest.approx((64, 64 - 3.8**3), 1e-4) and "sealed" in notes


@pytest.mark.parametrize("flip", [np.asarray, inside_out])
def test_a_hollow_with_ballast_in_it_and_a_beam_through_it(flip):
    hollow, ballast = inside_out(between((1, 1, 1), (5, 5, 5))), between((2, 2, 1.5), (3, 3, 2.5))
    parts = [between((0, 0, 0), (6, 6, 6)), hollow, ballast, between((-1, 3, 3), (7, 4, 4))]
    assert mended(flip(np.vstack(parts)))[:2] == pytest.approx((218, 218 - 64 + 1 + 4))


def test_doubled_faces_bulkheads_and_fins_change_nothing():
    whole = mass_properties(BOAT)[0]
    both_sides = np.stack([BOAT, inside_out(BOAT)], axis=1).reshape(-1, 3, 3)
    fin = np.array([[(0, 0, -0.5), (1, 0, -0.5), (0, 0, -2)]])
    for triangles in (both_sides, np.vstack([BOAT, BOAT]), np.vstack([BOAT, inside_out(BOAT)])):
        assert mended(triangles)[:2] == pytest.approx((whole, whole))
    assert mended(np.vstack([BOAT, fin, inside_out(fin)]))[0] == pytest.approx(whole)
    fore = between((3, 0, 0), (6, 2, 1))
    bow = fore[fore[..., 0].max(axis=1) > 3]
    assert mended(np.vstack([between((0, 0, 0), (3, 2, 1)), bow]))[0] == pytest.approx(12)


def test_clean_bodies_keep_their_triangles_to_the_bit():
    for triangles in (BOAT, np.vstack([BOAT, BOAT + np.array([1, 5, 0])])):
        result = mend(triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3), "none")
        assert (result.vertices[result.faces] == triangles).all() and len(result.notes) == 1


def test_a_surface_that_passes_through_itself_is_not_trusted():
    ball = trimesh.creation.icosphere(2)
    vertices = ball.vertices.copy()
    vertices[vertices[:, 2] > 0.8, 2] = -3
    assert "passes through itself" in mended(vertices[ball.faces])[2]


def test_a_corner_on_another_faces_side_is_no_hole():
    (a, b, c), *rest = between((0, 0, 0), (6, 2, 1))
    volume, _, notes = mended(np.array([(a, (a + b) / 2, c), ((a + b) / 2, b, c), *rest]))
    assert volume == pytest.approx(12) and "1 crack" in notes


@pytest.mark.parametrize(
    ("name", "mirror", "volume"),
    [("half_hull_no_deck", False, 6), ("half_hull_no_deck", True, 12), ("no_deck_no_transom", False, 12)],
)
def test_a_hole_that_turns_a_corner_is_capped_flat_by_flat(name, mirror, volume):
    result = hydro(CASES / f"{name}.obj", repair="cap", mirror=mirror)
    assert result.volume + result.reserve == pytest.approx(volume)
    assert ("choose mirror" in " ".join(result.notes)) == (volume == 6)


@pytest.mark.parametrize("size", [(6, 2, 1), (30, 1, 1), (6, 4, 0.2), (1, 1, 1)])
def test_a_box_without_some_sides_is_whole_again_or_refused(size):
    triangles, capped = between((0, 0, 0), size), []
    side = np.argmax(np.hstack([(triangles == 0).all(axis=1), (triangles == size).all(axis=1)]), axis=1)
    for missing in ([5], [5, 0], [5, 1], [0, 1], [5, 0, 3], [5, 1, 4], [5, 0, 1]):
        try:
            assert mended(triangles[~np.isin(side, missing)], "cap")[0] == pytest.approx(np.prod(size)), (
                missing
            )
            capped.append(missing)
        except OpenMeshError as error:
            assert "too far from flat" in str(error)
    assert len(capped) == 6


def boat_without(deck=False, transom=False, starboard=False):
    facing = trimesh.triangles.normals(BOAT)[0]
    gone = deck & (facing[:, 2] > 0.9) | transom & (facing[:, 0] < -0.999)
    return BOAT[~(gone | starboard & (BOAT[..., 1].sum(axis=1) < 0))]


@pytest.mark.parametrize("transom", [False, True])
@pytest.mark.parametrize("half", [False, True])
def test_a_deck_follows_the_sheer(transom, half):
    volume, _, notes = mended(boat_without(True, transom, half), "cap", mirror=half)
    assert volume == pytest.approx(mass_properties(BOAT)[0], 2e-4) and "no camber" in notes


def test_half_a_boat_with_no_deck_is_not_guessed_at():
    with pytest.raises(OpenMeshError, match=r"without guessing; choose mirror"):
        mended(boat_without(deck=True, starboard=True), "cap")


def test_a_lid_leaves_a_moonpool_open():
    ring = trimesh.creation.annulus(1, 2, 1)
    result = mend(ring.vertices, without_top(ring).faces, "cap")
    closed = trimesh.Trimesh(result.vertices, result.faces)
    assert (closed.volume, closed.area) == pytest.approx((ring.volume, ring.area))


def test_mirror_finds_the_plane():
    whole, half = mass_properties(BOAT)[0], boat_without(starboard=True)
    for triangles in (half, half + np.array([0, 7, 0]), half * (1, -1, 1) + (0, 0.5, 0)):
        assert mended(triangles, mirror=True)[0] == pytest.approx(whole)
    assert mended(half[..., (1, 2, 0)], mirror=True, across=0)[0] == pytest.approx(whole)
    assert mended(BOAT + np.array([0, 3, 0]), mirror=True)[0] == pytest.approx(2 * whole)
    assert mended(between((0, 0, 0), (6, 1, 1)), mirror=True)[0] == pytest.approx(12)
    with pytest.raises(InputError, match="no half hull"):
        mended(BOAT, mirror=True)


@pytest.mark.parametrize("repair", ["none", "convex_hull"])
def test_a_hull_on_a_map_keeps_its_shape(repair, tmp_path):
    egg = trimesh.creation.icosphere(3).apply_scale((3, 1, 0.6))
    far = saved(egg.copy().apply_translation((540_000, 5_400_000, 0)), tmp_path, "obj")
    hull = afloat_hull(far, repair=repair)
    assert hull.volume == pytest.approx(7.4749, abs=5e-5) and hull.volume == pytest.approx(egg.volume, 1e-8)
    assert hull.inertia == pytest.approx(egg.moment_inertia / egg.volume, abs=1e-8)
    assert "precision" not in " ".join(hull.notes)


def test_bodies_unite_far_from_the_origin():
    parts = np.vstack([between((0, 0, 0), (6, 2, 1)), between((5, 0.5, 0.25), (6.01, 1.5, 0.75))])
    assert mended(parts + np.array([540_000, 5_400_000, 0]))[0] == pytest.approx(12.005, 1e-8)


@pytest.mark.parametrize("form", ["stl", "ply", "ascii.ply", "mixed.ply", "glb", "msh"])
def test_a_file_that_has_lost_its_precision_says_so(form, tmp_path):
    egg = trimesh.creation.icosphere(1).apply_scale((3, 1, 0.6))
    near = afloat_hull(saved(egg.copy().apply_translation((30, 0, 0)), tmp_path, form, "near"))
    far = afloat_hull(saved(egg.apply_translation((54_000, 0, 0)), tmp_path, form))
    assert "lost precision" in far.notes[0] and "precision" not in " ".join(near.notes)


def test_millimetres_are_suggested(tmp_path):
    for weight in ({}, {"density": 500}):
        with pytest.raises(InputError, match=r"millimetres.stl: .*use --scale 0.001"):
            hydro(CASES / "millimetres.stl", **weight)
    with pytest.raises(InputError, match=r"use --scale 0.001"):
        hydro(saved(box((200_000, 30_000, 20_000)), tmp_path))
    assert "use --scale 0.001" in hydro(CASES / "millimetres.stl", mass=5000).notes[-1]
    assert "scale" not in " ".join(hydro(CASES / "millimetres.stl", scale=0.001).notes)


def test_the_built_in_boat_is_closed_and_even():
    boat = trimesh.Trimesh(**trimesh.triangles.to_kwargs(BOAT))
    assert boat.is_volume and boat.extents == pytest.approx((10, 3.2, 1.8))
    assert boat.center_mass[1] == pytest.approx(0, abs=1e-12)
