"""Colours and textures, and the appearance that a scenario keeps."""

import io
import pickle

import numpy as np
import pytest
from PIL import Image
from textured_samples import MSH, gltf_square, orbiter_square

from kinelab.physics import Appearance, InputError, Scenario, Simulation
from kinelab.physics.formats.meshes import read_mesh
from kinelab.physics.formats.models import read_materials
from kinelab.physics.formats.scenario_file import parse_scenario, read_scenario, write_scenario


def png(size):
    file = io.BytesIO()
    Image.new("RGBA", size, (200, 100, 50, 0)).save(file, "PNG")
    return file.getvalue()


def test_a_colour_factor_is_linear_light(tmp_path):
    (part,), _ = read_materials(read_mesh(gltf_square(tmp_path, baseColorFactor=[0.214, 1, 0, 1])))
    assert part.colours[0, 0] == pytest.approx((0.5, 1, 0), abs=0.005)  # sRGB's middle grey is 0.214


def test_a_large_texture_is_reduced_and_keeps_its_colour_where_alpha_is_0(tmp_path):
    (part,), notes = read_materials(read_mesh(gltf_square(tmp_path, picture=png((4096, 8)))))
    assert part.material.texture.shape == (4, 2048, 4) and not notes
    assert part.material.texture[0, 0].tolist() == [200, 100, 50, 0] and part.material.cutoff == 0


@pytest.mark.parametrize(
    ("picture", "cause"),
    [(png((8193, 1)), "over 8192 pixels"), (png((9, 9))[:50], "damaged")],
    ids=["large", "cut"],
)
def test_a_bad_texture_is_a_note_and_the_mesh_stays(picture, cause, tmp_path):
    (part,), (note,) = read_materials(read_mesh(gltf_square(tmp_path, "beside", picture)))
    assert len(part.corners) == 2 and part.material.texture is None
    assert "Skin.png" in note and cause in note


def test_a_textures_name_cannot_lead_out_of_the_folders_searched(tmp_path):
    path = orbiter_square(tmp_path)
    (tmp_path / "TEXTURES/wren/hull.DDS").rename(tmp_path / "elsewhere.dds")
    path.write_text(MSH.replace("Wren\\HULL.dds", "..\\elsewhere.dds"))
    (part,), (note,) = read_materials(read_mesh(path))
    assert part.material.texture is None and "'..\\elsewhere.dds' is left out" in note


def test_a_scenario_keeps_an_appearance_whose_file_has_gone(tmp_path):
    looks = {
        "vehicle": Appearance(tmp_path / "a" / "gone.glb", 0.01, "-Y", "z", (1, 0, 0.5)),
        "target": Appearance(tmp_path / "b.obj"),
    }
    write_scenario(Scenario("missile", appearance=looks), tmp_path / "run.toml")
    assert 'file = "a/gone.glb"' in (tmp_path / "run.toml").read_text()
    sim = pickle.loads(pickle.dumps(Simulation(read_scenario(tmp_path / "run.toml"))))
    plain = Simulation("missile")
    sim.advance(1), plain.advance(1)
    assert sim.scenario.appearance == looks and np.array_equal(sim.history["z"], plain.history["z"])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("scale = 2", "needs a line such as: file"),
        ('file = "a.glb"\nscale = 0', "scale = 0 is out of range"),
        ('file = "a.glb"\nup = "z"\nforward = "-z"', "both along z"),
        ('file = "a.glb"\noffset = [1, 2]', "three numbers"),
        ('file = "a.glb"\nsize = 2', "size"),
    ],
)
def test_a_bad_appearance_names_its_line(lines, cause):
    with pytest.raises(InputError, match=rf"run, line \d: .*{cause}"):
        parse_scenario(f'format = 1\nscene = "missile"\n[appearance.vehicle]\n{lines}', "run")
