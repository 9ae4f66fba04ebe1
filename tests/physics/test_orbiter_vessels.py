"""Whole vessels, in the idioms of published add-ons. The right values come from Orbiter's source."""

import re
from pathlib import Path

import numpy as np
import pytest
from orbiter_samples import CPP_ROWS, LUA_ROWS, written

from kinelab.physics import InputError, Simulation, export_table, gear_report, open_vehicle, plan_tuning
from kinelab.physics.formats.orbiter.frame import to_orbiter
from kinelab.physics.formats.vehicle_file import Choices
from kinelab.physics.formats.vehicle_formats import read_vehicle_file

CASES = Path(__file__).parents[1] / "orbiter_cases"
WREN = (0, -1.4, 3.1, 4e4, 6e3, 1.2, 0.1)
TD = f"TOUCHDOWNVTX td[3] = {{{' '.join(CPP_ROWS.split())}}};"
LUA_TD = f"td = {{{' '.join(LUA_ROWS.split())}}}"


def case(number):
    return next(CASES.glob(f"**/{number:02}_*"))


def rows(scenario):
    return [(*to_orbiter(point.position), *point[1:]) for point in scenario.values["points"]]


def cpp(statement, before=""):
    """The statement is on line 3."""
    setting = "SetEmptyMass(2400); SetPMI(_V(4, 5, 2));"
    body = f"{setting}\n{statement}\nSetTouchdownPoints(td, 3);"
    return f"{TD} {before}\nvoid V::clbkSetClassCaps(FILEHANDLE f) {{ {body} }}"


def lua(statement, before=""):
    setting = "vi:set_emptymass(2400) vi:set_pmi(_V(4, 5, 2))"
    body = f"{setting}\n{statement}\nvi:set_touchdownpoints(td)"
    return f"{LUA_TD} {before}\nfunction clbk_setclasscaps(f) {body} end"


def saved(folder, text):
    return written(folder, "a.cpp" if "TOUCHDOWNVTX" in text else "a.lua", text)


@pytest.mark.parametrize(
    ("number", "mass", "first"),
    [
        (3, 1800, WREN),
        (4, 1800, (0, -1.4, 3, 6e4, 8e3, 1, 0.1)),
        (5, 1800, WREN),
        (6, 1800, WREN),
        (7, 900, (0, -1, 2, 29430, 3e3, 1, 1)),
        (8, 400, (0, -1, 2, 8000, 800, 0.8, 0.03)),
        (9, 400, (0, -1, 2, 1e6, 1e5, 0.5, 0.1)),
        (12, 1800, WREN),
        (13, 1800, (0, -1, 2, 36000, 3600, 0.5, 0.1)),
        (20, 1800, WREN),
        (22, 400, (0, -1.5, 2, 2e4, 2e3, 1, 1)),
        (23, 1000, (0, -1, 2, 1e6, 1e5, 0.5, 0.1)),
        (27, 1800, WREN),
    ],
)
def test_the_mass_and_the_first_point(number, mass, first):
    scenario = open_vehicle(case(number))
    assert (scenario.values["mass"], *rows(scenario)[0]) == pytest.approx((mass, *first))


@pytest.mark.parametrize(
    ("number", "mesh"), [(1, "wren_hull"), (2, "wren_hull"), (19, "wren_stowed"), (27, "wren_hull")]
)
def test_the_outside_mesh_stands_on_the_ground(number, mesh):
    values = open_vehicle(case(number)).values
    assert values["mesh_file"].path.stem == mesh
    assert gear_report(values).clearance == pytest.approx(0, abs=0.02)


def test_variants_are_offered():
    assert not read_vehicle_file(case(3)).variants
    tables = read_vehicle_file(case(4)).variants["table"]
    assert {table.state: table.places[0][2] for table in tables} == {"gear down": -1.4, "gear up": -0.5}
    for number in (12, 13):
        file = read_vehicle_file(case(number))
        assert "TANKER is absent" in file.scenario.notes[0] and "2100 kg" in file.scenario.notes[0]
        tanker = read_vehicle_file(case(number), file.variants["mass"][1].choices)
        assert (tanker.scenario.values["mass"], tanker.origins["mass"].kind) == (2100, "file")
        assert open_vehicle(case(number), define={"TANKER": 1}).values["mass"] == 2100
    assert rows(tanker.scenario)[0][3] == 42000
    assert open_vehicle(case(2), mesh="wren_cabin").values["mesh_file"].path.stem == "wren_cabin"


@pytest.mark.parametrize("number", [10, 11])
def test_points_above_the_origin_are_exported_upright(number, tmp_path):
    values = open_vehicle(case(number)).values
    assert not re.search("swapped|not three supports", " ".join(gear_report(values).warnings))
    one, two, three = np.array(rows(open_vehicle(saved(tmp_path, export_table(values, "cpp")[0]))))[:3, :3]
    assert np.cross(one - (two + three) / 2, three - two)[1] > 0


def test_orbiters_defaults_and_the_fuel():
    file = read_vehicle_file(case(16))
    assert (file.scenario.values["inertia"], file.origins["inertia"].kind) == ((4, 8, 8), "default")
    assert gear_report(file.scenario.values).unstable_acceleration == pytest.approx(25, rel=0.03)
    assert read_vehicle_file(case(23)).origins["mass"].kind == "default"
    assert [gear_report(open_vehicle(case(17), fuel=share).values).mass for share in (0, 1)] == [1800, 7000]
    heavier = read_vehicle_file(case(21), Choices(mass=1200))
    assert (rows(heavier.scenario)[0][3], heavier.origins["mass"].kind) == (8000, "user")


def test_feelers_and_stowed_gear_do_not_mislead_the_tuning():
    moth = open_vehicle(case(15), gravity=1.62)
    report = gear_report(moth.with_params(plan_tuning(moth.values, 0.2).changes).values)
    assert report.supports == (1, 2, 3, 4) and report.pitch == pytest.approx(0, abs=1e-6)
    assert rows(read_vehicle_file(export_table(moth.values, "cpp")[0]).scenario) == rows(moth)
    wren = open_vehicle(case(18))
    plan = plan_tuning(wren.values, 0.1)
    assert rows(wren.with_params(plan.changes))[0][1] == pytest.approx(-1.5) and "stowed" in plan.warnings[0]


def test_a_creep_freezes_and_hull_points_are_no_wheels():
    creeping = Simulation(open_vehicle(case(25)), contact_law="orbiter", gravity=1.62, slope=3)
    creeping.advance(20)
    assert "landed" in [event.name for event in creeping.events]
    rolling = Simulation(open_vehicle(case(26)), throttle=1, height=1.302)
    rolling.advance(3)
    assert rolling.channels["speed"] == pytest.approx(9.4, abs=0.05)


@pytest.mark.parametrize(
    ("number", "complaint"), [(14, "elsewhere, by Build"), (24, "nose, port, starboard are")]
)
def test_what_is_filled_elsewhere_is_never_zero(number, complaint):
    with pytest.raises(InputError, match=complaint):
        open_vehicle(case(number))


@pytest.mark.parametrize(
    "text",
    [
        cpp("for (int i = 0; i < 3; i++) { if (Wet(i)) break; td[i].mu = 2; }"),
        cpp("for (int i = 0; i < 3; i++) { if (Wet(i)) continue; td[i].mu = 2; }"),
        cpp("for (auto &p : td) { switch (Kind()) { case 1: continue; } p.mu = 2; }"),
        cpp("g();", "void g() { if (Wet()) return; td[1].mu = 2; }"),
        cpp("g();", "void g() { while (Wet()) return; td[1].mu = 2; }"),
        cpp("g();", "void g() { if (Wet()) goto end; td[1].mu = 2; end: ; }"),
        cpp("switch (Kind()) { case 1: td[0].mu = 2; }"),
        cpp("Wet() && (td[0].mu = 2);"),
        cpp("Wet() ? td[0].mu = 2 : 0;"),
        cpp("Adjust(td);"),
        cpp("Adjust(td + 1);"),
        cpp("Adjust(td[1]);"),
        cpp("Adjust(&td[1].pos.y);"),
        cpp('sscanf(line, "%lf", &td[1].mu);'),
        cpp("double k = 1; Fetch(k); td[0].mu = k;", "void Fetch(double &value);"),
        cpp("td[Which()].mu = 2;"),
        cpp("td[0].pos.data[1] = 2;"),
        cpp("memset(td, 0, 56);"),
        cpp("memcpy(td, Other(), 56);"),
        cpp("std::swap(td[1], td[2]);"),
        cpp("auto wet = [&] { td[0].mu = 2; }; wet();"),
        cpp("td[0].mu = = 2;"),
        cpp("double grips[] = {1, 2}; td[0].mu = grips[2];"),
        lua("for i = 1, 3 do if wet(i) then break end td[i].mu = 2 end"),
        lua("g()", "function g() if wet() then return end td[1].mu = 2 end"),
        lua("if kind == 2 then td[1].mu = 2 end"),
        lua("if load() > 2 then td[1].mu = 2 end"),
        lua("td[1].mu = wet and 2 or 1"),
        lua("local p = td[1].pos if not dry then p.y = 2 end"),
        lua("for _ in ipairs(wheels) do td[1].mu = 2 end"),
        lua("while n < 3 do td[1].mu = 2 end"),
        lua("td[which] = td[1]"),
        lua("util.adjust(td)"),
        lua("util.adjust(td[2])"),
    ],
    ids=lambda text: text.split("\n")[2][:40],
)
def test_a_statement_that_cannot_be_followed_never_passes_in_silence(text, tmp_path):
    with pytest.raises(InputError, match=r"line [13]"):
        open_vehicle(saved(tmp_path, text))


@pytest.mark.parametrize(
    "text",
    [
        cpp("double &mu = td[1].mu; mu = 2;"),
        cpp("double *mu = &td[1].mu; *mu = 2;"),
        cpp("TOUCHDOWNVTX *p = td + 1; p->mu = 2;"),
        cpp("TOUCHDOWNVTX *p = td; p++; (*p).mu = 2;"),
        cpp("g(td[1].mu);", "void g(double &mu) { mu = 2; }"),
        cpp("g(&td[1]);", "void g(TOUCHDOWNVTX *p) { p[0].mu = 2; }"),
        cpp("td[1].mu = g(1, 1);", "double g(int a) { return 5; } double g(int a, int b) { return a + b; }"),
        cpp(
            "switch (2) { case 1: td[1].mu = 5; case 2: td[1].mu = 1; case 3: td[1].mu++; break;"
            "default: td[1].mu = 7; }"
        ),
        cpp("TOUCHDOWNVTX row = td[1]; row.mu = 2; td[1] = row; row.mu = 5;"),
        cpp(
            "td[1].mu = MU;",
            "namespace a { double MU = 5; } namespace b { double MU = 2; } using namespace b;",
        ),
        cpp("td[1].mu = mu;", "class W { double mu = 5; }; class V { double mu = 2; };"),
        cpp("td[1].mu = length(crossp(_V(2, 0, 0), _V(0, 1, 0)));"),
        cpp('double mu = 2; oapiReadItem_float(f, "Grip", mu); td[1].mu = mu;'),
        cpp("if (Wet()) Splash(); td[1].mu = 2;"),
        cpp("VECTOR3 p[] = {5, 6, 7, 8, 2, 9}; td[1].mu = p[1].y;"),
        cpp("TOUCHDOWNVTX t[] = {1, 1, 1, 1, 1, 1, 1, _V(0, 0, 0), 3, 4, 2, 5}; td[1].mu = t[1].mu;"),
        cpp("td[1].mu = operator*(operator+(_V(0, 3, 0), {0, 1, 0}), 0.5).y;"),
        cpp("td[1].mu = MU;", "extern const int N; const double MU = N / 2; const int N = 5;"),
        cpp("td[1].mu = grip;", "double grip = 5; void InitModule(HINSTANCE h) { grip = 2; }"),
        cpp("g(); td[1].mu = 2;", "void g() { a->g(); b->g(); c->g(); d->g(); }"),
        lua('td[2].mu = oapi.readitem_float(f, "Grip") or 2'),
        lua("if wet then splash() end td[2].mu = 2"),
    ],
    ids=lambda text: text.split("\n")[2][:40],
)
def test_statements_that_are_followed(text, tmp_path):
    assert [row[5] for row in rows(open_vehicle(saved(tmp_path, text)))] == [0.9, 2, 0.9]


def test_each_way_of_an_unknown_condition_can_be_chosen(tmp_path):
    path = saved(tmp_path, cpp("for (int i = 0; i < 3; i++) { if (Wet()) break; td[i].mu = 2; }"))
    with pytest.raises(InputError, match=r"td \(line 4, if Wet\(\) is false\), td:4 \(.*is true"):
        open_vehicle(path)
    assert [rows(open_vehicle(path, table=name))[0][5] for name in ("td", "td:4")] == [2, 0.9]
    path = saved(tmp_path, cpp("if (Big()) { SetEmptyMass(3000); CreatePropellantResource(70); }"))
    with pytest.raises(InputError, match=r"2 masses: 2400 kg .* 3000 kg .*--mass"):
        open_vehicle(path)
    assert [open_vehicle(path, mass=mass).values["fuel_mass"] for mass in (2400, 3000)] == [0, 70]


def test_a_variable_that_changes_as_the_vessel_runs_hides_no_table(tmp_path):
    later = """V::V() { out = 0; } void V::Key() { out = 1; }
        void V::Step() { if (out) { td[0].pos.y = td[1].pos.y = td[2].pos.y = -3;
        SetTouchdownPoints(td, 3); } }"""
    assert rows(open_vehicle(saved(tmp_path, cpp("") + later)))[0][1] == -3


def test_fuel_that_is_unknown_is_told(tmp_path):
    file = read_vehicle_file(
        saved(tmp_path, cpp("CreatePropellantResource(5); CreatePropellantResource(BIG);"))
    )
    assert "fuel is unknown" in file.scenario.notes[0] and "unknown" in str(file.origins["fuel_mass"])


def test_a_class_in_several_files_and_the_cfg_that_overrules_it(tmp_path):
    files = {
        "V.h": "class V { TOUCHDOWNVTX td[3]; double drop; void Build(); };",
        "V.cpp": '#include "V.h"\nvoid V::clbkSetClassCaps(FILEHANDLE f) {\n'
        'oapiReadItem_float(f, "Drop", drop); SetEmptyMass(5); SetSize(3); Build();'
        "SetTouchdownPoints(td, 3); }",
        "gear.cpp": '#include "V.h"\nvoid V::Build() {\n'
        "for (int i = 0; i < 3; i++) td[i] = {_V(i ? 2 * i - 3 : 0, -drop, i ? -1 : 2), 9, 8, 1, 1}; }",
        "old.cpp": '#include "V.h"\nvoid V::clbkSetClassCaps(FILEHANDLE f) {\n}\nvoid V::Build() {\n}',
        "V.cfg": "BaseClass = base\nModule = V\nDrop = 1.5\nEND_PARSE\nMass = 1",
        "base.cfg": "Drop = 9\nMass = 700\nMaxFuel = 30",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    file = read_vehicle_file(tmp_path / "V.cpp")
    assert rows(file.scenario)[2] == (1, -1.5, -1, 9, 8, 1, 1)
    assert [file.scenario.values[name] for name in ("mass", "fuel_mass", "inertia")] == [700, 30, (3, 6, 6)]
    assert (str(file.origins["mass"]), str(file.point_origins[0])) == (
        "base.cfg, line 2 (which overrules the code)",
        "gear.cpp, line 3",
    )


def test_a_cfg_with_a_module_gets_no_default_mass(tmp_path):
    with pytest.raises(InputError, match="--mass"):
        open_vehicle(written(tmp_path, "a.cfg", "Module = V\nCollisionHull = gear"))


def test_a_fault_in_a_header_is_placed_there(tmp_path):
    (tmp_path / "k.h").write_text("\n\n\n\nconst double K = Lookup(1);")
    with pytest.raises(InputError, match=r"k\.h, line 5"):
        open_vehicle(saved(tmp_path, '#include "k.h"\n' + cpp("td[0].mu = K;")))
