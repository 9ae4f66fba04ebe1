"""Profiles and height maps: read as people save them, driven over, saved with a run, or refused."""

import math
import pickle
from pathlib import Path

import numpy as np
import pytest
from physics_support import event_names, ran
from PIL import Image
from pytest import approx

from kinelab.physics import InputError, Scenario, Simulation, open_vehicle
from kinelab.physics.core.ground import sample_road
from kinelab.physics.formats.road_files import is_height_map, is_profile, read_height_map, read_profile
from kinelab.physics.scenes.touchdown.roads import surface_of

EXAMPLES = Path(__file__).parents[2] / "examples"
HUMP = "distance (m),height (m)\n0,0\n1.5,0.05\n3,0\n4.5,0.025\n"
RAMP = np.add.outer(np.linspace(0.2, 0, 33), np.linspace(0, 0.8, 65))  # highest at the top right


def written(folder, text, encoding="utf-8"):
    (folder / "road.csv").write_text(text, encoding=encoding)
    return folder / "road.csv"


def pictured(path, pixels):
    Image.fromarray(pixels).save(path)
    return path


def surface(**params):
    return surface_of(Scenario("touchdown", params).values)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        HUMP,
        "distance (m),height (cm)\nn/a,0\n0,0\n1.5,5\n3,0\n4.5,2.5\n",
        "0 0\n1.5 0.05\n3 0\n4.5 0.025\n",
        "Test track\n\nStation [m];Elevation [mm]\n1200;310000\n1201,5;310050\n1203;310000\n1204,5;310025\n",
        "z_cm\tx_cm\n2.5\t450\n0\t300\n5\t150\n0\t0\n",
        "n,x,speed,height\n1,0,9,0\n2,1.5,9,0.05\n3,2,9,\n4,3,9,0\n5,4.5,9,0.025\n",
    ],
)
def test_a_profile_is_the_same_however_it_is_saved(text, encoding, tmp_path):
    profile = read_profile(written(tmp_path, text, encoding))
    assert profile.distances == approx([0, 1.5, 3, 4.5]) and profile.tracks[0] == approx([0, 0.05, 0, 0.025])
    assert is_profile(profile.path) == text[0].isalpha()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a road", "a column of distances and one of heights"),
        ("height\n1\n2\n3\n", "a column of distances"),
        ("x,z\n0,0\n2,0\n1,0\n", "line 4: the distance goes back"),
        ("0;0;0\n1;0;1\n", "do not say which is which"),
        ("time (s),z\n0,0\n1,1\n", "time is in s"),
        ("time,z\n0,0\n1,1\n", "time is no distance"),
        ("x,z\n0,0\n0,1\n", "two rows at different distances"),
        ("x,z\n0,0\n60000,1\n", "60,000 m long"),
    ],
)
def test_a_bad_profile_is_refused_with_the_cause(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        Simulation("touchdown", profile_file=written(tmp_path, text))


def test_one_side_alone_is_told(tmp_path):
    (path := tmp_path / "road.csv").write_text("x (m),left (m),right (m)\n0,0,\n1,0.1,\n")
    assert read_profile(path).notes == ("Only left holds heights, so it serves both sides.",)


def test_each_side_follows_its_own_track_and_a_tyre_bridges_a_narrow_gap(tmp_path):
    rows = ["x,left,right", "0,0,0", "1,0,0", "1,0.1,-0.1", "1.2,0.1,-0.1", "1.2,0.1,0", "3,0.1,0"]
    road, x = surface(profile_file=written(tmp_path, "\n".join(rows)), road_start=2), np.linspace(0, 9, 901)
    assert road.heights([[2.5], [3.1], [8]], [0.689, -0.689]) == approx(
        np.array([[0, 0], [0.1, -0.1], [0.1, 0]])
    )
    assert sample_road(road.felt, x, -0.689)[0].min() == approx(math.sqrt(0.3**2 - 0.1**2) - 0.3, abs=0.002)
    kerb = surface(road="step", bump_height=0.1, road_start=3).felt
    assert sample_road(road.felt, x, 0.689)[0] == approx(sample_road(kerb, x, 0)[0], abs=0.012)


def test_a_sine_from_a_table_is_ridden_as_the_sine_road_is(tmp_path):
    x = np.arange(0, 90, 0.05)
    rows = "".join(f"{a},{0.02 - 0.02 * math.cos(math.tau * (a - 2 * 2.476) / 2.476)}\n" for a in x)
    table = ran("washboard", 15, profile_file=written(tmp_path, "x_m,z_m\n" + rows), road_start=-2 * 2.476)
    assert table.params["road"] == "profile"
    assert table.history["height"] == approx(ran("washboard", 15).history["height"], abs=5e-4)


@pytest.mark.parametrize(
    "form", ["8.png", "16.png", "rgba.png", "16.tif", "float.tif", "little.r16", "big.raw"]
)
def test_a_height_map_is_the_same_however_it_is_saved(form, tmp_path):
    path, deep, shallow = (
        tmp_path / form,
        np.rint(RAMP * 65535).astype("<u2"),
        np.rint(RAMP * 255).astype("u1"),
    )
    if path.suffix in (".r16", ".raw"):
        path.write_bytes(deep[:, :33].astype(">u2" if form == "big.raw" else "<u2").tobytes())
    else:
        forms = {
            "8": shallow,
            "16": deep,
            "rgba": np.dstack([shallow] * 4),
            "float": RAMP.astype("f4") * 90 - 7,
        }
        pictured(path, forms[path.stem])
    levels = read_height_map(path).levels
    assert levels[::-1] == approx(
        RAMP[:, : levels.shape[1]], abs=2e-3 if path.stem in ("8", "rgba") else 1e-5
    )
    assert is_height_map(path)


def test_a_bad_height_map_is_refused_with_the_cause(tmp_path):
    whole = pictured(tmp_path / "whole.png", (RAMP * 255).astype("u1")).read_bytes()
    for name, data in (("cut.png", whole[:100]), ("text.png", b"hills"), ("odd.raw", bytes(30))):
        (tmp_path / name).write_bytes(data)
    (tmp_path / "vast.pgm").write_bytes(b"P5 20000 20000 255 ")
    pictured(tmp_path / "colour.png", np.dstack([RAMP * 255, RAMP * 9, RAMP]).astype("u1"))
    pictured(tmp_path / "wide.png", np.zeros((2, 4098), "u1"))
    pictured(tmp_path / "holed.tif", np.array([[1, -9999], [2, 3]], "f4"))
    causes = {
        "cut.png": "cannot be read",
        "text.png": "not a height map",
        "odd.raw": "not a square",
        "colour.png": "in colour",
        "wide.png": "4098 by 2 pixels",
        "vast.pgm": "2 to 4097 pixels",
        "holed.tif": "hold no height",
        "absent.png": "absent.png",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            Simulation("touchdown", terrain_file=tmp_path / name)


@pytest.mark.parametrize("law", ["physical", "jsbsim"])
def test_a_plane_as_terrain_is_driven_as_a_slope_is(law, tmp_path):
    path = pictured(tmp_path / "hill.tif", np.tile(np.linspace(0, 1, 65, dtype="f4"), (9, 1)))
    shared = {"start": "at_rest", "cruise_speed": 5, "contact_law": law}
    with pytest.warns(UserWarning, match="runs from 0 to 1"):
        hill = ran("touchdown", 5, terrain_file=path, terrain_size=100, terrain_height=20, **shared)
    slope = ran("touchdown", 5, slope=math.degrees(math.atan(0.2)), **shared)
    for name in ("speed", "pitch", "depth_1", "depth_3"):
        assert hill.history[name] == approx(slope.history[name], abs=1e-3), name
    assert hill.channels["road_height"] == approx(0.2 * hill.channels["x"], abs=1e-4)


def test_the_top_of_a_height_map_is_north_and_orbiters_size_counts_from_the_terrain(tmp_path):
    path = pictured(tmp_path / "hill.png", np.rint(RAMP * 65535).astype("<u2"))
    hill = surface(terrain_file=path, terrain_size=64, terrain_height=10)
    assert hill.heights([0, 8, 0, 99], [0, 0, 8, 99]) == approx([0, 1, 0.5, 5], abs=1e-3)
    params = {"contact_law": "orbiter", "vessel_size": 0.3, "velocity": (8, 0, 1), "height": 0.35}
    sim = ran("touchdown", 2, terrain_file=path, terrain_size=64, friction_scale=0, **params)
    assert sim.channels["road_height"] > 1.5
    assert sim.channels["height"] - sim.channels["road_height"] == approx(0.325, abs=0.01)


def test_a_run_is_saved_with_its_road_and_notices_a_change(tmp_path):
    path = written(tmp_path, HUMP)
    sim = ran("touchdown", 3, profile_file=path, start="at_rest", cruise_speed=4)
    sim.save(tmp_path / "run.toml")
    assert ran(tmp_path / "run.toml", 3).channels == sim.channels == pickle.loads(pickle.dumps(sim)).channels
    assert 'path = "road.csv"' in (tmp_path / "run.toml").read_text()
    path.write_text(HUMP + "6,0\n")
    with pytest.warns(UserWarning, match="road.csv has changed"):
        Simulation(tmp_path / "run.toml")
    with pytest.warns(UserWarning, match="level until terrain_file names a file"):
        Simulation("touchdown", road="terrain")


@pytest.mark.parametrize("law", ["physical", "orbiter", "jsbsim"])
@pytest.mark.parametrize("road", ["ridges", "sine", "step", "rough", "profile", "terrain"])
def test_a_users_vehicle_follows_every_road_under_every_law(road, law, tmp_path):
    waves = np.tile(32768 + 32000 * np.sin(np.arange(200) / 4), (9, 1)).astype("u2")
    files = {"profile_file": written(tmp_path, HUMP), "terrain_file": pictured(tmp_path / "map.png", waves)}
    params = {"road": road, "road_class": "b", "bump_height": 0.04, "terrain_height": 0.1, **files}
    for file in ("trainer.lua", "bushplane.xml"):
        sim = ran(
            open_vehicle(EXAMPLES / file), 8, **params, contact_law=law, start="at_rest", cruise_speed=4
        )
        assert math.hypot(sim.channels["x"], sim.channels["y"]) == approx(32, rel=0.03)
        assert "no_rest" not in event_names(sim)
        clearance = sim.history["height"] - sim.history["road_height"]
        assert np.ptp(sim.history["height"]) > 0.005 and np.abs(clearance - clearance[0]).max() < 0.08
