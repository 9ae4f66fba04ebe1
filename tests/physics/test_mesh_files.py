"""Reading and mending users' meshes."""

import struct

import numpy as np
import pytest
from mesh_samples import (
    FORMATS,
    arms,
    barge,
    box,
    joined,
    mesh_bytes,
    msh_text,
    saved,
    with_faces,
    without_top,
)

from kinelab.physics import InputError, Simulation, hydro
from kinelab.physics.analysis.hulls import afloat
from kinelab.physics.core.mesh_repair import OpenMeshError
from kinelab.physics.formats.meshes import read_mesh

GIVEN = {"mass": 3_075_000, "cg": (30, 0, 3), "angles": [10, 40]}
EXPECTED = pytest.approx([0.20709, 1.12707], abs=1e-5)


def given_for(form):
    """The CG is in the file's own axes."""
    return GIVEN | ({"cg": (0, 3, 30)} if form in ("gltf", "glb") else {})


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_gives_the_barge(form, tmp_path):
    assert arms(hydro(saved(barge(), tmp_path, form), **given_for(form))) == EXPECTED


@pytest.mark.parametrize("form", ["ascii.stl", "obj", "ascii.ply", "gltf", "msh", "off", "gdf", "mar"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_as_editors_save_it(form, encoding, tmp_path):
    path = tmp_path / f"mon chaland 船.{form.upper()}"
    path.write_text(mesh_bytes(barge(), form).decode(), encoding=encoding, newline="\r\n")
    assert arms(hydro(path, **given_for(form))) == EXPECTED


def test_units_and_the_up_axis(tmp_path):
    path = saved(box((60_000, 10_000, 10_000), (30_000, 5000, 0)), tmp_path)
    assert arms(hydro(path, **{**GIVEN, "cg": (30_000, 3000, 0)}, scale=0.001, up="Y")) == EXPECTED


@pytest.mark.parametrize("flipped", [[3], list(range(12))])
def test_flipped_faces_are_mended_and_corners_welded(flipped, tmp_path):
    faces = barge().faces.copy()
    faces[flipped] = faces[flipped, ::-1]
    result = hydro(saved(with_faces(barge(), faces), tmp_path), **GIVEN)
    assert arms(result) == EXPECTED
    assert "Welded 28 duplicate" in result.notes[0] and f"Turned {len(flipped)} flipped" in result.notes[1]


def test_an_open_mesh_is_refused_unless_a_repair_is_chosen(tmp_path):
    path = saved(without_top(joined(box((4, 1, 1), (0, 2, 0)), box((4, 1, 1), (0, -2, 0)))), tmp_path)
    with pytest.raises(OpenMeshError, match=r"hull.stl: the mesh is open, with 2 holes") as refusal:
        hydro(path)
    assert (refusal.value.edges[..., 2] == 0.5).all() and len(refusal.value.edges) == 8
    for repair, volume in (("cap", 8), ("convex_hull", 20)):
        result = hydro(path, repair=repair, mass=1025)
        assert result.volume + result.reserve == pytest.approx(volume)


def test_a_sealed_hollow_displaces_water_and_weighs_nothing(tmp_path):
    inner = box((1, 1, 1))
    result = hydro(
        saved(joined(box((2, 2, 2)), with_faces(inner, inner.faces[:, ::-1])), tmp_path), density=100
    )
    assert (result.mass, result.volume + result.reserve) == pytest.approx((700, 8))


def test_a_msh_keeps_its_colours_and_leaves_out_hidden_groups(tmp_path):
    hidden = "FLAG 2\nGEOM 3 1\n0 0 0\n99 0 0\n0 99 0\n0 1 2\nMATERIALS"
    path = tmp_path / "a.msh"
    path.write_text(msh_text(barge()).replace("GROUPS1", "GROUPS 3").replace("MATERIALS", hidden))
    mesh = read_mesh(path)
    assert len(mesh.faces) == 12 and mesh.colours[0][:3] == pytest.approx((0.8, 0.1, 0.1))
    assert np.ptp(mesh.vertices[mesh.faces].reshape(-1, 3), axis=0).tolist() == [60, 10, 10]


def test_a_scenario_finds_its_mesh_by_a_relative_path_and_notices_a_change(tmp_path):
    first, moved = tmp_path / "first", tmp_path / "moved"
    (first / "meshes").mkdir(parents=True)
    sim = Simulation(afloat({"hull": "mesh", "hull_file": saved(barge(), first / "meshes")}))
    sim.advance(2)
    sim.save(first / "run.toml")
    first.rename(moved)
    again = Simulation(moved / "run.toml")
    again.advance(2)
    assert again.channels == sim.channels
    path = saved(box((60, 10, 11)), moved / "meshes")
    with pytest.warns(UserWarning, match="hull.stl has changed"):
        Simulation(moved / "run.toml")
    path.unlink()
    with pytest.raises(InputError, match=r"run.toml, line \d+: .*hull.stl: cannot be read"):
        Simulation(moved / "run.toml")


@pytest.mark.parametrize(
    ("form", "data", "complaint"),
    [
        ("stl", b"", "empty"),
        ("stl", bytes(80) + struct.pack("<I", 10**9) + b"\xff" * 50, "declares 1,000,000,000"),
        ("stl", mesh_bytes(barge(), "stl")[:-60], "cut short"),
        ("stl", mesh_bytes(barge(), "ascii.stl")[:-60], "cut short"),
        ("stl", mesh_bytes(barge(), "ascii.stl").replace(b"vertex 0.0", b"vertex nan", 1), "line 4"),
        ("obj", b"v 0 0 0\nv 1,5 0 0\nv 0 1 0\nf 1 2 3", "line 2"),
        ("obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4", "line 4.*vertex 4"),
        ("obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1", "no volume"),
        ("ply", mesh_bytes(barge(), "ply").replace(b"vertex 8", b"vertex 1000000000"), "declares 1,000,0"),
        ("glb", mesh_bytes(barge(), "glb")[:-40], "not a whole"),
        ("msh", msh_text(barge()).replace("GEOM 8", "GEOM 1000000000").encode(), "line 5"),
        ("msh", msh_text(barge()).replace("\n1 0 3", "\n1 0 8").encode(), "line 14.*out of range"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_mesh_is_refused_with_its_place(form, data, complaint, tmp_path):
    path = tmp_path / f"bad.{form}"
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"bad.{form}.*{complaint}"):
        hydro(path)
