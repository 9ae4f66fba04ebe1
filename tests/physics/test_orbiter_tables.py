"""Reading touchdown tables from Lua, C++ and .cfg files."""

import re

import numpy as np
import pytest
from orbiter_samples import CPP_CAPS, CPP_ROWS, FORMS, LUA_CAPS, LUA_ROWS, TRICYCLE, written

from kinelab.physics import InputError, open_vehicle
from kinelab.physics.formats.orbiter.frame import to_orbiter
from kinelab.physics.formats.orbiter.reader import read_vessel
from kinelab.physics.formats.orbiter.vehicle import vehicle_of
from kinelab.physics.formats.vehicle_file import Choices

EXPECTED = np.array([(*place, *rest) for place, *rest in TRICYCLE])
PLACES = "_V(0, -1.2, 3), _V(-1.5, -1.2, -0.8), _V(1.5, -1.2, -0.8)"


def vehicle_scenario(reading, table=None, mass=None):
    return vehicle_of(reading, Choices(table, mass=mass)).scenario


def rows(scenario):
    return np.array([(*to_orbiter(point.position), *point[1:]) for point in scenario.values["points"]])


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_tricycle(name, tmp_path):
    scenario = open_vehicle(written(tmp_path, name, FORMS[name]))
    assert rows(scenario) == pytest.approx(EXPECTED)
    assert (scenario.values["mass"], scenario.values["inertia"]) == (2400, (2, 4, 5))
    told = ["Line 10 was skipped"] * (name == "framework.lua")
    assert [re.split("[:,]", note)[0] for note in scenario.notes] == told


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
    assert rows(open_vehicle(path)) == pytest.approx(EXPECTED)
    assert re.search("2 tables, down is shown: gear down. It also has up", *open_vehicle(path).notes)
    with pytest.raises(InputError, match=r"2 tables: (one .*, two|two .*, one) .*--table"):
        open_vehicle(
            written(
                tmp_path,
                f"b{name}",
                re.sub(r"\bdown", "one", re.sub(r"\bup", "two", text)).replace("unset", "1"),
            )
        )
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


@pytest.fixture
def impatient(monkeypatch):
    """Endless code takes seconds to reach the true limits."""
    monkeypatch.setattr("kinelab.physics.formats.orbiter.lua_sandbox.MOST_INSTRUCTIONS", 300_000)
    monkeypatch.setattr("kinelab.physics.formats.orbiter.cpp_source.LARGEST_SOURCE", 200_000)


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
def test_what_cannot_be_read_is_reported_with_its_place(name, text, complaint, tmp_path, impatient):
    with pytest.raises(InputError, match=f"{name}.*{complaint}"):
        open_vehicle(written(tmp_path, name, text))


def test_lua_reaches_no_file_system_or_python(tmp_path):
    mark, module = tmp_path / "mark", tmp_path / "other.lua"
    module.write_text("reached = 1")
    attempts = f"""
        io.open("{mark}", "w"):write("x"); os.execute("touch {mark}"); python.eval("open('{mark}', 'w')")
        dofile("{module}"); loadfile("{module}")(); require("other"); load("reached = 1")()
        debug.sethook(); package.loadlib("c", "*"); _G.os.remove("{module}")
    """.replace("\\", "/")
    with pytest.raises(InputError, match="reached is not defined"):
        open_vehicle(written(tmp_path, "a.lua", attempts + FORMS["plain.lua"].replace("6e4", "reached")))
    assert module.exists() and not mark.exists()


CPP_TABLE = f"TOUCHDOWNVTX td[3] = {{{' '.join(CPP_ROWS.split())}}};"
LUA_TABLE = f"td = {{{' '.join(LUA_ROWS.split())}}}"


def cpp_vessel(statement, helpers=""):
    """The statement is on line 3."""
    setting = "SetEmptyMass(2400); SetPMI(_V(4, 5, 2)); SetTouchdownPoints(td, 3);"
    return f"{CPP_TABLE} {helpers}\nvoid V::clbkSetClassCaps() {{\n{statement}\n{setting} }}"


def lua_vessel(statement, helpers=""):
    """The statement is on line 3."""
    setting = "vi:set_emptymass(2400) vi:set_touchdownpoints(td)"
    return f"{LUA_TABLE} {helpers}\nfunction clbk_setclasscaps()\n{statement}\n{setting} end"


@pytest.mark.parametrize(
    ("statement", "helpers", "complaint"),
    [
        ("for (int i = 0; i < 3;) { td[i].mu = 2; }", "", "line 3: an endless loop"),
        ("for (int i = 0; i < 5000; i++) if (i == 4000) td[1].mu = 2;", "", "line 3: an endless loop"),
        ("while (true) { TOUCHDOWNVTX &p = td[0]; p.mu = 2; }", "", "line 3: an endless loop"),
        ("do grip(td); while (1);", "void grip(TOUCHDOWNVTX *t) { t[0].mu = 2; }", "line 3: an endless loop"),
        ("double k = 0; for (;;) k += 1; td[0].mu = k;", "", "line 3: an endless loop"),
        ("f(20);", "void f(int n) { if (n) f(n - 1); else td[0].mu = 2; }", "line 1: calls are nested"),
        ("f();", "int f() { td[0].mu = 2; if (Wet()) return 0; td[1].mu = 2; }", "line 1: .*the condition"),
        ("for (int i : wheels) td[i].mu = 2;", "", "line 3: wheels is not defined"),
        ("td[0].mu = f(1);", "double f(double a, double b) { return a * b; }", "line 3: .* f .*argument b"),
        ("td[0].mu =\n#define F(a, b) a * b\nF(1);", "", "line 5: .* F .*argument b"),
    ],
)
def test_cpp_that_is_not_run_to_its_end_gives_no_table(statement, helpers, complaint, tmp_path):
    with pytest.raises(InputError, match=complaint):
        open_vehicle(written(tmp_path, "a.cpp", cpp_vessel(statement, helpers)))


def test_a_list_that_grows_an_unknown_number_of_times_gives_no_table(tmp_path):
    grow = "for (int i = 0; i < Count(); i++) td.push_back({_V(0, 1, i), 1, 1, 1, 1});"
    text = cpp_vessel(grow).replace("TOUCHDOWNVTX td[3]", "std::vector<TOUCHDOWNVTX> td")
    with pytest.raises(InputError, match="condition at line 3"):
        open_vehicle(written(tmp_path, "a.cpp", text))


def test_cpp_that_leaves_the_table_alone_is_only_told(tmp_path):
    scenario = open_vehicle(written(tmp_path, "a.cpp", cpp_vessel("int n = 0; while (true) n++;")))
    assert rows(scenario) == pytest.approx(EXPECTED)
    assert re.match("Line 3 .*endless loop", *scenario.notes)


def test_the_longest_cpp_loop_ends_and_a_prototype_gives_its_default(tmp_path):
    helpers = "double f(double a, double b = 3); double f(double a, double b) { return a * b; }"
    text = cpp_vessel("for (int i = 1; i <= 2000; i++) td[0].stiffness = f(i);", helpers)
    scenario = open_vehicle(written(tmp_path, "a.cpp", text))
    assert (rows(scenario)[0, 3], scenario.notes) == (6000, ())


@pytest.mark.parametrize(("looped", "where"), [(False, "callback"), (True, "callback"), (True, "top")])
def test_a_large_lua_vessel_opens(looped, where, tmp_path):
    count = 1000
    row = "{{pos=_V(3 * math.sin({0}), -1, 3 * math.cos({0})), stiffness=300, damping=20, mu=1, mu_lng=1}}"
    build = "td = {" + ",\n".join(row.format(i) for i in range(1, count + 1)) + "}"
    if looped:
        build = f"local function point(i)\nreturn {row.format('i')}\nend\n"
        build += f"td = {{}}\nfor i = 1, {count} do\ntable.insert(td, point(i))\nend"
    top, inner = (build, "") if where == "top" else ("", build)
    setting = "vi:set_emptymass(2400) vi:set_pmi(_V(4, 5, 2)) vi:set_touchdownpoints(td)"
    text = f"{top}\nfunction clbk_setclasscaps()\n{inner}\n{setting}\nend"
    scenario = open_vehicle(written(tmp_path, "a.lua", text))
    assert rows(scenario)[:, 0] == pytest.approx(3 * np.sin(np.arange(1, count + 1))) and not scenario.notes


POINT = "function point(x, grip) return {pos=_V(x, 0, 0), stiffness=1, damping=1, mu=grip.mu, mu_lng=1} end"
NO_GRIP = "line 3: the call of point gives no value for its argument grip, which line 1 needs"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (lua_vessel("while true do td[1].mu = 2 end"), "line 3: .*endless loop"),
        (lua_vessel("for i = 1, 4 do td[i].mu = 2 end"), "line 3: .*index a nil"),
        (lua_vessel("local td = {} for i = 1, 4 do td[i] = _G.td[i] or {} + 1 end"), "line 3: .*arithmetic"),
        (f"{LUA_TABLE}\n\nfunction wet() for i = 1, 4 do td[i].mu = 2 end end", "line 3: .*index a nil"),
        (f"{LUA_TABLE}\n\nfor i = 1, 4 do td[i].mu = 2 end", "line 3: .*index a nil"),
        (f"{POINT}\nlocal td = {{point(1, {{mu=1}}),\npoint(2)}}\nvi:set_touchdownpoints(td)", NO_GRIP),
        (f"{POINT}\n{LUA_TABLE}\ntable.insert(td, point(2))", NO_GRIP),
        (lua_vessel("td[1].mu = 2 td[2] = point(2)", POINT), NO_GRIP),
        (
            lua_vessel("td[1].mu = 2 td[2] = leg(2)", f"{POINT} function leg(x, g) return (point(x, g)) end"),
            "line 3: the call of leg .* argument g,",
        ),
        (
            lua_vessel("td[1].mu = 2 td[2].mu = root()", "function root(k) return 2 * math.sqrt(k) end"),
            "line 3: the call of root .* argument k,",
        ),
        (f"\n\nk = {{}} + 1\n{LUA_TABLE.replace('6e4', 'k')}", "line 3: .*arithmetic.*so k is not defined"),
    ],
)
def test_lua_that_stops_part_way_is_blamed_on_its_cause(text, complaint, tmp_path, impatient):
    reading = read_vessel(written(tmp_path, "a.lua", text))
    with pytest.raises(InputError, match=complaint):
        vehicle_scenario(reading, reading.vessel.tables[-1].name, mass=2400)
    for table in reading.vessel.tables:  # any other is as it was written, and comes with a word
        if not table.failure:
            scenario = vehicle_scenario(reading, table.name, mass=2400)
            assert rows(scenario) == pytest.approx(EXPECTED) and "line 3" in scenario.notes[0]


def test_lua_functions_that_are_never_reached_are_told(tmp_path):
    text = FORMS["plain.lua"] + "".join(f"\nfunction f{n}() end" for n in range(450))
    assert "functions were not run" in open_vehicle(written(tmp_path, "a.lua", text)).notes[0]
