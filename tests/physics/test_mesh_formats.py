"""What each format says about its own axes, units, parts and symmetry."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest
from mesh_samples import (
    afloat_hull,
    box,
    gdf_text,
    mixed_ply,
    nemoh_text,
    saved,
    three_mf,
    three_mf_object,
    with_faces,
)

from kinelab.physics import InputError, Scenario, Simulation, hydro, kit
from kinelab.physics.formats.meshes import read_mesh
from kinelab.physics.scenes.splashdown.hull import hull_of
from kinelab.physics.scenes.touchdown.vehicle import mesh_vertices

CASES = Path(__file__).parent / "mesh_cases"
BARGE_GM = 0.25 + 4 / 6 - 0.5
CUBE = box((1, 1, 1), (0.5, 0.5, 0.5))
QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]  # about z


def written(path, data):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def bounds(path):
    vertices = read_mesh(path).vertices
    return [*vertices.min(axis=0).round(5), *vertices.max(axis=0).round(5)]


def gltf(folder, nodes, *arrays, faces=CUBE.faces, primitive=None, **more):
    """The unit cube as mesh 0. Further arrays are accessors 2 and on."""
    arrays = [CUBE.vertices.astype("<f4"), np.ravel(faces).astype("<u2")[:, None], *arrays]
    kinds, types = {"float32": 5126, "uint16": 5123}, {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, **(primitive or {})}]}],
        "accessors": [
            {
                "bufferView": n,
                "componentType": kinds[a.dtype.name],
                "count": len(a),
                "type": types[a.shape[1]],
            }
            for n, a in enumerate(arrays)
        ],
        "bufferViews": [{"buffer": n, "byteLength": a.nbytes} for n, a in enumerate(arrays)],
        "buffers": [{"uri": f"data:;base64,{base64.b64encode(a.tobytes()).decode()}"} for a in arrays],
    }
    return written(folder / "a.gltf", json.dumps(document | more))


@pytest.mark.parametrize(("name", "up"), [("y_up", None), ("z_forward", None), ("z_forward", "y")])
def test_gltf_is_y_up_and_z_forward_unless_it_plainly_lies_along_x(name, up):
    result = hydro(CASES / f"barge_{name}.gltf", up=up)
    assert (result.gm, result.draft) == pytest.approx((BARGE_GM, 0.5))
    assert f"{'x is taken as' if name == 'y_up' else 'z is'} forward" in " ".join(result.notes)


def test_the_axes_can_be_named():
    assert hydro(CASES / "barge_y_up.gltf", forward="z").gm == pytest.approx(5.75)
    assert hydro(CASES / "instanced_catamaran.gltf", up="z").gm == pytest.approx(0.25 + 28 / 6 - 0.5)
    assert afloat_hull(CASES / "sparse.gltf", up="z", forward="minus_x").origin == pytest.approx(
        (-4.5, 0, 0.5)
    )
    with pytest.raises(InputError, match="y cannot point both up and forward"):
        hydro(CASES / "barge_y_up.gltf", forward="minus_y")


@pytest.mark.parametrize("form", ["glb", "3mf"])
def test_a_file_stands_the_same_way_wherever_it_is_used(form, tmp_path):
    path, centre = saved(box((6, 2, 1), (3, 2, 1)), tmp_path, form), (3, 2, 1)
    if form == "3mf":
        part = three_mf_object(box((600, 200, 100), (300, 200, 100)))
        written(path, three_mf(f'unit="centimeter">{part}<item objectid="1"/>'))
    run = Simulation("splashdown", hull="mesh", hull_file=path)
    run.save(tmp_path / "a.toml")
    for values in (run.params, Simulation(tmp_path / "a.toml").params):
        assert hull_of(values).origin == pytest.approx(centre)
    assert mesh_vertices(Scenario("touchdown", {"mesh_file": path}).values).mean(axis=0) == pytest.approx(
        centre
    )
    assert kit.solids.mass_properties(kit.mesh_hull(path))[1] == pytest.approx(centre)


@pytest.mark.parametrize(
    ("name", "volume"),
    [
        ("instanced_catamaran.gltf", 12),
        ("sparse.gltf", 18),
        ("morph.gltf", 18),
        ("quantised.gltf", 12),
        ("mixed_faces_binary.ply", 6),
        ("barge.gdf", 6),
        ("barge.3mf", 12e-9),
    ],
)
def test_known_volumes(name, volume):
    assert afloat_hull(CASES / name).volume == pytest.approx(volume, rel=1e-6, abs=0)


def test_gltf_nodes_scale_then_turn_then_move_and_only_those_of_the_scene_count(tmp_path):
    parent = {"matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1], "children": [1, 2]}
    child = {"mesh": 0, "scale": [2, 3, 4], "rotation": QUARTER_TURN, "translation": [10, 0, 0]}
    hidden = {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": False}}}
    path = gltf(tmp_path, [parent, child, hidden, {"mesh": 0}])
    assert bounds(path) == [-10, 0, 7, -7, 2, 11] and "Turned" not in " ".join(afloat_hull(path).notes)


def test_gltf_instances_morphs_and_skins(tmp_path):
    rows = np.array([[0, 0, 0], [5, 0, 0]], "f4"), np.array([[0, 0, 0, 1], QUARTER_TURN], "f4")
    instanced = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2, "ROTATION": 3}}}
    path = gltf(tmp_path, [{"mesh": 0, "scale": [2, 1, 1], "extensions": instanced}], *rows)
    assert bounds(path) == [0, 0, 0, 10, 1, 1]
    morphed = {"targets": [{"POSITION": 0}]}
    assert bounds(gltf(tmp_path, [{"mesh": 0, "weights": [0.5]}], primitive=morphed))[3:] == [1.5] * 3
    nodes = [{"mesh": 0, "skin": 0, "translation": [1, 0, 0], "children": [1]}, {"translation": [0, 4, 0]}]
    rig = np.tile(np.uint16([0, 1, 0, 0]), (8, 1)), np.tile(np.float32([0.75, 0.25, 0, 0]), (8, 1))
    skinned = {"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}}
    path = gltf(tmp_path, nodes, *rig, primitive=skinned, skins=[{"joints": [0, 1]}])
    assert bounds(path) == [1, 1, 0, 2, 2, 1]


def test_gltf_strips_and_fans(tmp_path):
    strip = gltf(
        tmp_path, [{"mesh": 0}], faces=[3, 7, 1, 5, 4, 7, 6, 3, 2, 1, 0, 4, 2, 6], primitive={"mode": 5}
    )
    assert abs(with_faces(CUBE, read_mesh(strip).faces).volume) == pytest.approx(1)
    fan = gltf(tmp_path, [{"mesh": 0}], faces=[0, 1, 3, 2], primitive={"mode": 6})
    assert read_mesh(fan).faces.tolist() == [[1, 3, 0], [3, 2, 0]]


def test_gltf_extensions_and_buffers(tmp_path):
    cube = [{"mesh": 0.0}]
    assert (
        bounds(gltf(tmp_path, cube, extensionsRequired=["KHR_materials_unlit"], extensionsUsed=["X"]))[3] == 1
    )
    (inner := tmp_path / "inner").mkdir()
    written(tmp_path / "a.bin", bytes(200))
    for change, complaint in (
        ({"extensionsRequired": ["EXT_unheard_of"]}, "requires the extension 'EXT_unheard_of'"),
        ({"extensionsRequired": ["KHR_draco_mesh_compression"]}, "without compression"),
        ({"asset": {"version": "1.0"}}, "as glTF 2.0"),
        ({"buffers": [{"uri": "../a.bin"}] * 2}, "is not beside it"),
        ({"scenes": [{"nodes": [-1]}]}, "number -1 of its 1 nodes"),
    ):
        with pytest.raises(InputError, match=complaint):
            read_mesh(gltf(inner, cube, **change))
    with pytest.raises(InputError, match="its own children"):
        read_mesh(gltf(inner, [{"mesh": 0, "children": [0]}]))


def test_3mf_units_components_and_supports(tmp_path):
    production = (
        'xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="p"'
    )
    part = '<component p:path="/3D/b.model" objectid="1" transform="0 2 0 -1 0 0 0 0 1 0 0 0"/>'
    group = f'<object id="2">{part}</object>'
    support = three_mf_object(box((9, 9, 9)), 'id="3" type="support"')
    build = '<item objectid="2" transform="1 0 0 0 1 0 0 0 1 5 0 0"/><item objectid="3"/>'
    data = three_mf(
        f'unit="foot" {production}>{group}{support}{build}', b=f'unit="foot">{three_mf_object(CUBE)}'
    )
    path = written(tmp_path / "a.3mf", data)
    assert bounds(path) == [4, 0, 0, 5, 2, 1] and afloat_hull(path).volume == pytest.approx(2 * 0.3048**3)
    assert "says millimetres" in afloat_hull(CASES / "barge.3mf").notes[-1]
    assert hydro(CASES / "barge.3mf", scale=1).gm == pytest.approx(BARGE_GM)


@pytest.mark.parametrize("form", ["gdf", "quarter.gdf", "feet.gdf", "dat"])
def test_a_wetted_half_is_completed_and_says_what_is_unknown(form, tmp_path):
    part = box((3, 1, 0.5), (1.5, 0.5, -0.25))
    cut = (part.face_normals @ (-(form == "quarter.gdf"), -1, 1)) > 0.9
    part = with_faces(part, part.faces[~cut])
    texts = {"gdf": gdf_text(part, "0 1"), "quarter.gdf": gdf_text(part, "1 1"), "dat": nemoh_text(part, 1)}
    hull = afloat_hull(written(tmp_path / f"a.{form}", texts.get(form, gdf_text(part, "0, 1,", "3.217D+01"))))
    assert hull.volume == pytest.approx({"quarter.gdf": 6, "feet.gdf": 3 * 0.3048**3}.get(form, 3))
    assert "only the wetted part" in hull.notes[-1] and "unknown" in hull.notes[-1]


def test_off_with_quads_and_colours_and_big_endian_ply(tmp_path):
    wedge = "COFF # a wedge\n6 5 0\n" + "".join(
        f"{x} {yz} 9 9 9 1\n" for x in (0, 6) for yz in ("0 0", "2 0", "0 1")
    )
    wedge += "3 0 2 1 255 0 0\n3 3 4 5\n\n4 0 1 4 3\n4 1 2 5 4\n4 2 0 3 5 0.5 0.5 0.5\n"
    assert afloat_hull(written(tmp_path / "a.off", wedge)).volume == pytest.approx(6)
    assert afloat_hull(written(tmp_path / "a.ply", mixed_ply(CUBE, ">"))).volume == pytest.approx(1)


@pytest.mark.parametrize(
    ("form", "data", "complaint"),
    [
        ("STEP", "ISO-10303-21;", "STEP holds curved surfaces.*export a mesh"),
        ("igs", "S      1", "IGES holds curved surfaces.*export a mesh"),
        ("gdf", gdf_text(CUBE)[:-30], "cut short"),
        ("gdf", gdf_text(CUBE).replace("\n12\n", "\n1 2\n"), "higher-order"),
        ("gdf", gdf_text(CUBE).replace("0.0", "0,0", 1), "line 5.*not a number"),
        ("gdf", gdf_text(box((1, 1, 1)), "0 1"), "both sides of y = 0"),
        ("dat", "alpha cl cd\n1 2 3", "line 1.*Nemoh"),
        ("mar", nemoh_text(CUBE).replace("\n2 4 1 2", "\n2 4 9 2"), "line 11.*not listed"),
        ("mar", nemoh_text(CUBE).removesuffix("0 0 0 0\n"), "cut short"),
        ("off", "OFF\n3 1\n0 0 0\n1 0 0\n0 1 0\n3 0 1 3", "line 6.*from 0 to 2"),
        ("ply", mixed_ply(CUBE)[:-5], "cut short"),
        ("3mf", "not a zip", "not a whole 3MF"),
        ("3mf", three_mf('requiredextensions="b" xmlns:b="beams">'), "requires 'beams'"),
        ("3mf", three_mf('><object id="1"><component objectid="1"/></object><item objectid="1"/>'), "itself"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(form, data, complaint, tmp_path):
    with pytest.raises(InputError, match=f"bad.{form}.*{complaint}"):
        hydro(written(tmp_path / f"bad.{form}", data))
