"""The dialog that asks how a hull's file is to be read."""

import pytest
from app_support import kinelab, panels_with, refusal
from mesh_samples import box, saved, with_faces

from kinelab.physics.scenes.splashdown.hull import hull_of


def half_hull(folder, form):
    half = box((6000, 1000, 1000), (3000, 500, 500))
    return saved(with_faces(half, half.faces[half.face_normals[:, 1] > -0.9]), folder, form)


def test_half_a_gltf_hull_in_millimetres_is_mirrored_and_turned(tmp_path):
    with panels_with("splashdown") as panels:
        panels.open(half_hull(tmp_path, "glb"))
        assert "hint:units" in panels.ui.landmarks
        for name in ("Mirror it", "mm", "−z", "Float it"):
            panels.click(name)
            panels.finish()
        hull = hull_of(panels.lab.values)
        assert [*hull.size, *hull.origin] == pytest.approx([6, 2, 1, -3, 0, 0.5])


def test_the_command_asks_for_the_same(tmp_path):
    path = half_hull(tmp_path, "stl")
    assert "choose mirror" in refusal("hydro", path, "--scale", 0.001)
    result = kinelab("hydro", path, "--scale", 0.001, "--mirror", "--forward", "minus_x")
    assert result.code == 0 and "6150 kg" in result.out and "Mirrored" in result.err
    (cad := tmp_path / "a.step").write_text("ISO-10303-21;")
    assert "export a mesh" in refusal("run", cad)
