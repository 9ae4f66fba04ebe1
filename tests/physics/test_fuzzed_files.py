"""Damaged files are read or refused, and never cause anything else. KINELAB_FUZZ sets how many are tried."""

import contextlib
import os
import random
import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from mesh_samples import FORMATS as MESH_FORMATS
from mesh_samples import afloat_hull, barge, mesh_bytes, three_mf, three_mf_object
from orbiter_samples import FORMS, written
from PIL import Image
from test_measured_data import SAME
from test_study_files import STUDY
from test_targets import TRACKS
from textured_samples import gltf_square, orbiter_square

from kinelab.physics import (
    Appearance,
    KinelabError,
    Scenario,
    Simulation,
    export_table,
    gear_report,
    hydro,
    open_vehicle,
    tune,
)
from kinelab.physics.formats.measured import Ambiguous, read_measurements
from kinelab.physics.formats.meshes import read_mesh
from kinelab.physics.formats.models import read_materials
from kinelab.physics.formats.scenario_file import parse_scenario, scenario_text
from kinelab.physics.formats.sources import presets
from kinelab.physics.formats.vehicle_formats import read_vehicle_file
from kinelab.physics.study import Overlay, Study

TRIES = int(os.environ.get("KINELAB_FUZZ", "40"))
NUMBERS = b"0 -1 1e308 1e-320 nan inf -inf 1e999 99999999999999999999999 1,5 0x10 true [] {} '' 2.5".split()
MARKS = [bytes([mark]) for mark in b"{}()[]=,.;:#\"'\\\n\0\xff-*/<&"]


def damaged(data, dice):
    for _ in range(dice.choice((1, 1, 2, 4))):
        start = dice.randrange(len(data) + 1)
        stop, lines = start + dice.choice((1, 3, 20)), data.splitlines(keepends=True) or [b""]
        line = dice.randrange(len(lines))
        numbers = list(re.finditer(rb"-?\d[\d.e]*", data))
        number = dice.choice(numbers).span() if numbers else (0, 0)
        data = dice.choice(
            (
                data[:start],
                data[:start] + data[stop:],
                data[:start] + dice.choice(MARKS) + data[start:],
                data[:start] + dice.randbytes(1) + data[start + 1 :],
                b"".join(lines[:line] + lines[line + 1 :]),
                b"".join([*lines[:line], dice.choice(lines), *lines[line:]]),
                *[data[: number[0]] + dice.choice(NUMBERS) + data[number[1] :]] * 4,
            )
        )
    return data


def fuzz(path, use):
    whole, dice, refused = path.read_bytes(), random.Random(path.name), 0
    use(path)
    for _ in range(TRIES):
        path.write_bytes(damaged(whole, dice))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)
                use(path)
        except KinelabError as error:
            refused += 1
            assert "\n" not in str(error)
    return refused


@pytest.mark.parametrize("name", FORMS)
def test_tables(name, tmp_path):
    def use(path):
        scenario = open_vehicle(path)
        assert len(gear_report(scenario.values).depths) == len(scenario.values["points"])
        with contextlib.suppress(KinelabError):
            export_table(scenario.with_params(tune(scenario.values, 0.1)).values, "lua")

    assert fuzz(written(tmp_path, name, FORMS[name]), use)


@pytest.mark.parametrize("strut", [False, True])
def test_jsbsim_aircraft(strut, tmp_path):
    def use(path):
        file = read_vehicle_file(path)
        values = file.scenario.values
        assert len(gear_report(values).depths) == len(values["points"])
        file.rewrite({**values, **tune(values, 0.1)}).diff()

    text = (Path(__file__).parents[2] / "examples" / "bushplane.xml").read_text(encoding="utf-8")
    spring = "<product><v>-900</v><p>gear/unit[0]/compression-ft</p></product>"
    function = f"<strut_force><function><quotient>{spring}<v>0.5</v></quotient></function></strut_force>"
    text = text.replace("<brake_group>", f"{function * strut}<brake_group>", 1)
    assert fuzz(written(tmp_path, f"{strut}.xml", text), use)


@pytest.mark.parametrize("form", MESH_FORMATS)
def test_meshes(form, tmp_path):
    path = tmp_path / f"hull.{form}"
    path.write_bytes(mesh_bytes(barge(), form))
    assert fuzz(path, lambda path: hydro(path, repair="cap", angles=[10]))


@pytest.mark.parametrize(
    "name", ["sparse.gltf", "morph.gltf", "instanced_catamaran.gltf", "crossbeams.obj", "3mf"]
)
def test_meshes_with_parts(name, tmp_path):
    path, packed = tmp_path / name, tmp_path / "a.3mf"

    def use(path):
        if name == "3mf":  # damage within the archive, which its checksum would otherwise catch
            packed.write_bytes(three_mf(path.read_text("latin-1")))
        afloat_hull(packed if name == "3mf" else path, repair="cap")

    model = f'>{three_mf_object(barge())}<item objectid="1" transform="1 0 0 0 1 0 0 0 1 5 0 0"/>'
    path.write_bytes(
        model.encode() if name == "3mf" else (Path(__file__).parent / "mesh_cases" / name).read_bytes()
    )
    assert fuzz(path, use)


def test_loading_conditions(tmp_path):
    path = tmp_path / "loaded.toml"
    path.write_text(
        'format = 1\nscene = "splashdown"\n[params]\nhull = "box"\n'
        'openings = [{name = "vent", position = [2, 0.8, 1]}]\n[[params.conditions]]\nname = "Laden"\n'
        'weights = [{name = "hull", mass = 3000, position = [2, 0, 0.4]}, ["cargo", 900, [1, 0.1, 0.5]]]\n'
    )
    assert fuzz(path, lambda path: hydro(path, condition="Laden", angles=[10]))


@pytest.mark.parametrize("preset", ["uprighting_bags", "missile_chase", "dogfight_breakaway", "bumpy_drive"])
def test_scenarios(preset, tmp_path):
    path = tmp_path / f"{preset}.toml"
    path.write_text(scenario_text(presets()[preset]), encoding="utf-8")
    assert fuzz(path, lambda path: Simulation(path).advance(0.1))


@pytest.mark.parametrize("form", SAME)
def test_measured_data(form, tmp_path):
    def use(path, **answers):
        try:
            data = read_measurements(path, **answers)
        except Ambiguous as asked:
            return use(path, **answers, **{asked.key: next(iter(asked.options), 10)})
        overlay = Overlay("Data", "x", data.samples(data.columns[0].name))
        saved = Scenario("dogfight", study=Study(overlays=(overlay,)))
        if parse_scenario(scenario_text(saved), "saved").study != saved.study:
            pytest.fail("what was read cannot be saved")
        return None

    fuzz(written(tmp_path, f"{form}.csv", SAME[form]), use)


@pytest.mark.filterwarnings("ignore:.*csv")
@pytest.mark.parametrize("form", TRACKS)
def test_tracks(form, tmp_path):
    path = written(tmp_path, f"{form}.csv", TRACKS[form][0])
    assert fuzz(path, lambda path: Simulation("dogfight", track_file=path).advance(0.1))


@pytest.mark.parametrize("name", ["road.csv", "hills.png", "hills.tif", "hills.pgm", "hills.r16"])
def test_roads(name, tmp_path):
    path, levels = tmp_path / name, np.arange(64, dtype="<u2").reshape(8, 8) * 99
    if name == "road.csv":
        path.write_text("distance (m),left (mm),right (mm)\n0,0,0\n1,20,5\n1,40,5\n2.5,0,-10\n")
    elif name == "hills.r16":
        path.write_bytes(levels.tobytes())
    else:
        Image.fromarray(levels).save(path)
    key, start = (
        "profile_file" if name == "road.csv" else "terrain_file",
        {"start": "at_rest", "road_start": 1},
    )
    assert fuzz(
        path, lambda path: Simulation("touchdown", **{key: path}, **start, cruise_speed=9).advance(0.1)
    )


def test_studies(tmp_path):
    path = written(tmp_path, "study.toml", "")
    text = scenario_text(Scenario("dogfight", study=STUDY))
    path.write_text(f'format = 1\nscene = "dogfight"\n{text[text.index("[study]") :]}', encoding="utf-8")
    assert fuzz(path, lambda path: scenario_text(Simulation(path).scenario))


@pytest.mark.parametrize("damage", ["gltf", "glb", "msh", "DDS"])
def test_materials_and_textures(damage, tmp_path):
    kept = {"gltf": "embedded", "glb": "glb"}
    mesh = gltf_square(tmp_path, kept[damage]) if damage in kept else orbiter_square(tmp_path)
    noted = []

    def use(path):
        parts, notes = read_materials(read_mesh(mesh))
        assert all(
            np.isfinite(array).all() and len(array) == len(part.corners)
            for part in parts
            for array in part[:3]
        )
        noted.extend(notes)

    assert fuzz(next(tmp_path.rglob(f"*.{damage}")), use) or noted


def test_appearances(tmp_path):
    path, look = tmp_path / "dressed.toml", Appearance(tmp_path / "a.glb", 2, "-y", "z", (1, 2, 3))
    text = scenario_text(Scenario("missile", appearance={"vehicle": look}), tmp_path)
    path.write_text(f'format = 1\nscene = "missile"\n{text[text.index("[appearance") :]}')
    assert fuzz(path, lambda path: scenario_text(Simulation(path).scenario))
