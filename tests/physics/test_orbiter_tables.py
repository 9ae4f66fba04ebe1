"""Reading touchdown tables from Lua, C++ and .cfg files."""

import re

import numpy as np
import pytest
from orbiter_samples import CPP_CAPS, CPP_ROWS, FORMS, LUA_CAPS, LUA_ROWS, TRICYCLE, written

from kinelab.physics import InputError, open_vehicle
from kinelab.physics.formats.orbiter.frame import to_orbiter
from kinelab.physics.formats.orbiter.reader import read_vessel, vehicle_scenario

EXPECTED = np.array([(*place, *rest) for place, *rest in TRICYCLE])
PLACES = "_V(0, -1.2, 3), _V(-1.5, -1.2, -0.8), _V(1.5, -1.2, -0.8)"


def rows(scenario):
    return np.array([(*to_orbiter(point.position), *point[1:]) for point in scenario.values["points"]])


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_tricycle(name, tmp_path):
    scenario = open_vehicle(written(tmp_path, name, FORMS[name]))
    assert rows(scenario) == pytest.approx(EXPECTED)
    assert (scenario.values["mass"], scenario.values["inertia"]) == (2400, (2, 4, 5))
    assert [note[:19] for note in scenario.notes] == ["Line 10 was skipped"] * (name == "framework.lua")


@pytest.mark.parametrize("name", ["plain.lua", "header.cpp", "hull.cfg"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_as_editors_save_them(name, encoding, tmp_path):
    folder = tmp_path / "mes données 飛"
    folder.mkdir()
    path = written(folder, name.upper(), "")
    comment = {"lua": "--", "cpp": "//", "cfg": ";"}[name[-3:]]
    path.write_text(f"{comment} café, 5°\n{FORMS[name]}", encoding=encoding, newline="\r\n")
    assert rows(open_vehicle(path)) == pytest.approx(EXPECTED)


@pytest.mark.parametrize("text", [LUA_ROWS, f"{{{LUA_ROWS}}}", f"TOUCHDOWNVTX t[3] = {{{CPP_ROWS}}};"])
def test_pasted_snippets(text):
    assert rows(vehicle_scenario(read_vessel(text), mass=1)) == pytest.approx(EXPECTED)


@pytest.mark.parametrize(
    ("name", "text", "stiffness"),
    [
        ("a.lua", f"vi:set_emptymass(500) vi:set_touchdownpoints({PLACES})", 1e4),
        ("a.lua", f"vi:set_emptymass(1000) vi:set_touchdownpoints({PLACES})", 1e6),
        ("a.cpp", f"void V::f() {{ SetEmptyMass(500); SetTouchdownPoints({PLACES}); }}", 1e4),
        ("a.cfg", "Mass = 500\nTouchdownPoints = 0 -1.2 3  -1.5 -1.2 -0.8  1.5 -1.2 -0.8 ; three", 1e6),
    ],
)
def test_three_vectors_get_orbiters_springs(name, text, stiffness, tmp_path):
    found = rows(open_vehicle(written(tmp_path, name, text)))
    assert np.array_equal(found[:, :3], EXPECTED[:, :3])
    assert np.array_equal(found[:, 3:], [(stiffness, stiffness / 10, 0.5, 0.1)] * 3)


def test_trailing_fields_are_0_and_a_later_call_overwrites_friction(tmp_path):
    text = "void V::f() { TOUCHDOWNVTX t[1] = {{{1, 2, 3}, 4}}; SetEmptyMass(1); SetTouchdownPoints(t, 1); }"
    assert rows(open_vehicle(written(tmp_path, "a.cpp", text))).tolist() == [[1, 2, 3, 4, 0, 0, 0]]
    scenario = open_vehicle(written(tmp_path, "a.cpp", text[:-1] + "SetSurfaceFrictionCoeff(0.2, 0.7); }"))
    assert rows(scenario)[0, 5:].tolist() == [0.7, 0.2] and "friction" in scenario.notes[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.lua",
            f"{LUA_CAPS}local down = {{{LUA_ROWS}}}\nlocal up = {{{LUA_ROWS.replace('6e4', 'unset')}}}",
        ),
        (
            "a.cpp",
            f"TOUCHDOWNVTX down[3] = {{{CPP_ROWS}}};\n"
            f"TOUCHDOWNVTX up[3] = {{{CPP_ROWS.replace('6e4', 'unset')}}};"
            f"{CPP_CAPS}void Plane::Gear(double s) {{ if (s > 0.5) SetTouchdownPoints(down, 3); "
            "else SetTouchdownPoints(up, 3); }",
        ),
    ],
)
def test_several_tables_are_listed_and_only_the_chosen_one_must_evaluate(name, text, tmp_path):
    path = written(tmp_path, name, text)
    with pytest.raises(InputError, match=r"2 tables: down .*, up .*--table"):
        open_vehicle(path)
    assert rows(open_vehicle(path, table=" Down")) == pytest.approx(EXPECTED)
    with pytest.raises(InputError, match="unset is not defined"):
        open_vehicle(path, table="up")


@pytest.mark.parametrize("name", ["plain.lua", "plain.cpp"])
def test_undefined_names_are_asked_for_together(name, tmp_path):
    path = written(
        tmp_path, name, FORMS[name].replace("6e4", "empty_mass*g/0.4").replace("1.2e4", "cfg.damping")
    )
    with pytest.raises(InputError, match=r"line \d: empty_mass, g, cfg.damping are not defined.*--define g="):
        open_vehicle(path)
    given = {"empty_mass": 2400, "g": "10", "cfg.damping": 12_000}
    assert rows(open_vehicle(path, define=given)) == pytest.approx(EXPECTED)


def test_a_point_that_orbiter_would_drop_is_named(tmp_path):
    text = (
        FORMS["plain.lua"].replace(", mu_lng=0.05", "", 1).replace("pos=_V(1.5", "name='right', pos=_V(1.5")
    )
    first, second = open_vehicle(written(tmp_path, "a.lua", text)).notes
    assert re.search("drop point 1.*no mu_lng", first) and re.search("drop point 3.*extra key name", second)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("a.lua", "x = 1\ny = = 2", "line 2: this is not valid Lua"),
        ("a.lua", "\n\nwhile true do end", "line 3.*endless loop"),
        ("a.lua", "while true do pcall(function() while true do end end) end", "endless loop"),
        ("a.lua", "local function f() return f() end f()", "endless loop"),
        ("a.lua", "local s = 'x' while true do s = s .. s end", "memory"),
        ("a.lua", FORMS["plain.lua"].replace("6e4", "{} + 1"), "line 4: this cannot be evaluated"),
        ("a.lua", FORMS["plain.lua"].replace("6e4", "0/0"), "point 1: stiffness = nan"),
        ("a.lua", FORMS["plain.lua"].replace("6e4", "'stiff'"), "must be a number"),
        ("a.lua", FORMS["plain.lua"].replace("vi:set_emptymass(2400)", ""), "--mass"),
        ("a.lua", "print('hello')", "no touchdown table"),
        ("a.cpp", FORMS["plain.cpp"].replace("6e4", "Lookup(3)"), r"line 2: Lookup\(3\) cannot be evaluated"),
        ("a.cpp", FORMS["plain.cpp"].replace("6e4,", "6e4"), "line 2: this is not valid C"),
        ("a.cpp", FORMS["plain.cpp"].replace("6e4", "1/0"), "line 2: 1/0 cannot"),
        ("a.cpp", FORMS["plain.cpp"].replace("6e4", "6e4, 7"), "has only"),
        ("a.cpp", FORMS["plain.cpp"][:120], "not valid C"),
        (
            "a.cpp",
            FORMS["indexed.cpp"].replace("td[i].pos.y", "if (Heavy()) td[i].pos.y"),
            "the condition at line 9",
        ),
        (
            "a.cpp",
            "".join(f"#define M{n} M{n + 1} M{n + 1}\n" for n in range(50)) + "M0",
            "expand without end",
        ),
        ("a.cfg", "Mass = 9,300\nTouchdownPoints = 1", "line 1.*comma"),
        ("a.cfg", "Mass = 1\nTouchdownPoints = 1 2 3", "line 2.*give it 9"),
        ("a.cfg", "Mass = 1\nCollisionHull = lost", "lost.dat"),
        ("a.dat", "1000000000\n0 0 0", "declares 1e.09 points"),
    ],
)
def test_what_cannot_be_read_is_reported_with_its_place(name, text, complaint, tmp_path):
    with pytest.raises(InputError, match=f"{name}.*{complaint}"):
        open_vehicle(written(tmp_path, name, text))


def test_lua_reaches_no_file_system_or_python(tmp_path):
    mark, module = tmp_path / "mark", tmp_path / "other.lua"
    module.write_text("reached = 1")
    attempts = f"""
        io.open("{mark}", "w"):write("x"); os.execute("touch {mark}"); python.eval("open('{mark}', 'w')")
        dofile("{module}"); loadfile("{module}")(); require("other"); load("reached = 1")()
        debug.sethook(); package.loadlib("c", "*"); _G.os.remove("{module}")
    """
    with pytest.raises(InputError, match="reached is not defined"):
        open_vehicle(written(tmp_path, "a.lua", attempts + FORMS["plain.lua"].replace("6e4", "reached")))
    assert module.exists() and not mark.exists()
