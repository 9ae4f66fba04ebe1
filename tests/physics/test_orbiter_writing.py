"""Writing tuned points back into the user's own Orbiter file."""

import re
from pathlib import Path

import numpy as np
import pytest
from orbiter_samples import BESIDE, CPP_CAPS, FORMS, LUA_CAPS, written

from kinelab.physics import InputError, gear_report, open_vehicle, tune
from kinelab.physics.formats.vehicle_formats import read_vehicle_file

NAMED = f"""#define DROP -1.2f
const double NOSE_K = 6e4, MAIN_K = 1.5e5; // N/m
const VECTOR3 CG = {{0, 0.25, 0}};
TOUCHDOWNVTX td[3] = {{
    {{_V(0, DROP, 3), NOSE_K, 6000, 0.9, 0.05}},
    {{_V(-1.5, -1.45, -0.8) + CG, MAIN_K, 12000, 0.9, 0.05}},
    {{_V(1.5, -1.45, -0.8) + CG, MAIN_K, 12000, 0.9, 0.05}}}};
{CPP_CAPS}"""
HELPED = f"""{LUA_CAPS}local HEIGHT = 1.2
local function leg(x, z, k, c) return {{pos=_V(x, -HEIGHT, z), stiffness=k, damping=c, mu=1, mu_lng=1}} end
gear = {{
  leg(0, 3, 6e4, 6e3), -- 6e4 was right
  leg(-1.5, -0.8, 1.5e5, 1.2e4),
  leg(1.5, -0.8, 1.5e5, 1.2e4),
}}"""
TEXTS = {**FORMS, "named.cpp": NAMED, "helped.lua": HELPED}


def tuned(path, **ways):
    file = read_vehicle_file(path)
    return file.rewrite({**file.scenario.values, **tune(file.scenario.values, 0.15, **ways)})


def without_numbers(data):
    return re.sub(rb"-?[\d.]+(e\d+)?", b"0", data)


@pytest.mark.parametrize(
    "name", ["plain.lua", "framework.lua", "script.cfg", "hull.cfg", "plain.cpp", "named.cpp", "helped.lua"]
)
def test_only_numbers_change_and_the_file_rests_as_it_was_tuned(name, tmp_path):
    path = written(tmp_path, name, "")
    comment = ";" if name == "hull.cfg" else "//" if name.endswith("cpp") else "--"
    path.write_bytes(f"{TEXTS[name]}\n{comment} café\n".replace("\n", "\r\n").encode("cp1252"))
    ((changed, backup),) = tuned(path).write().items()
    assert without_numbers(changed.read_bytes()) == without_numbers(backup.read_bytes())
    assert gear_report(open_vehicle(path).values).depths == pytest.approx([0.15] * 3, rel=1e-5)
    assert tuned(path).diff() == ""  # and it is not lowered twice


def test_it_says_that_swapped_points_stay_swapped(tmp_path):
    text = (Path(__file__).parents[2] / "examples" / "trainer.lua").read_text()
    (path := tmp_path / "trainer.lua").write_text(text)
    assert "keep their order" in " ".join(tuned(path).notes)
    path.write_text(text.replace("point(1.5,", "point(- 1.5,").replace("point(-1.5,", "point(1.5,"))
    assert not tuned(path).notes


def test_names_comments_and_suffixes_are_kept(tmp_path):
    assert "+#define DROP -1.35f\n" in tuned(written(tmp_path, "a.cpp", NAMED)).diff()
    diff = tuned(written(tmp_path, "a.lua", HELPED)).diff()
    assert "+local HEIGHT = 1.35\n" in diff and re.search(r"\+  leg\(0, 3, 33044.21, .*6e4 was right", diff)


def test_a_table_in_a_header_is_written_there(tmp_path):
    table, _, caps = FORMS["plain.cpp"].partition("void")
    (tmp_path / "gear.h").write_text(table)
    assert [
        path.name for path in tuned(written(tmp_path, "a.cpp", f'#include "gear.h"\nvoid{caps}')).write()
    ] == ["gear.h"]


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        (
            "a.cpp",
            NAMED.replace("NOSE_K, 6000", "NOSE_K * 2, 6000"),
            r"line 5: point 1's stiffness is worked out",
        ),
        (
            "a.cpp",
            NAMED.replace("NOSE_K, 6000", "MAIN_K, 6000"),
            r"line 5: .*line 2\) with figures that must now differ",
        ),
        ("a.cpp", NAMED + "double camera = DROP;", r"line 5: point 1's y .*other code uses too"),
        ("a.lua", FORMS["computed.lua"], r"line \d+: point 1.*\n{pos = {x = 0.0, y = -1.35"),
        (
            "a.cfg",
            "Mass = 500\nTouchdownPoints = 0 -1 3 -1 -1 -1 1 -1 -1",
            r"line 2: .*no springs.*CollisionHull",
        ),
    ],
)
def test_what_cannot_be_edited_safely_gets_its_line_and_text(name, text, complaint, tmp_path):
    path = written(tmp_path, name, text)
    with pytest.raises(InputError, match=f"(?s){complaint}"):
        tuned(path).write()
    assert path.read_text() == text and {file.name for file in tmp_path.iterdir()} == {name, *BESIDE}


def test_the_text_to_paste_is_right(tmp_path):
    old = "void V::f() { SetEmptyMass(500); SetPMI(_V(4, 5, 2));\n"
    old += "SetTouchdownPoints(_V(0,-1,3), _V(-1,-1,-1), _V(1,-1,-1));\n}"
    (change,) = tuned(written(tmp_path, "a.cpp", old)).by_hand
    lines = old.split("\n")
    lines[change.line - 1] = change.paste
    pasted = open_vehicle(written(tmp_path, "a.cpp", "\n".join(lines)))
    assert gear_report(pasted.values).depths == pytest.approx([0.15] * 3, rel=1e-5)


def test_a_cfgs_three_points_can_be_moved(tmp_path):
    path = written(tmp_path, "a.cfg", "Mass = 500\nTouchdownPoints = 0 -1 3  -1 -1 -1  1 -1 -1 ; feet\n")
    file = read_vehicle_file(path)
    points = [
        p._replace(position=tuple(np.add(p.position, (0, 0, 1.5)))) for p in file.scenario.values["points"]
    ]
    file.rewrite({**file.scenario.values, "points": points}).write()
    assert path.read_text() == "Mass = 500\nTouchdownPoints = 0 0.5 3  -1 0.5 -1  1 0.5 -1 ; feet\n"
