"""How vehicles rest, the warnings, tuning and export."""

import shutil
import subprocess

import numpy as np
import pytest
from lupa import LuaRuntime
from orbiter_samples import TRICYCLE, lua_table, written
from physics_support import ran

from kinelab.physics import InputError, export_table, gear_report, open_vehicle, tune
from kinelab.physics.formats.orbiter.frame import to_orbiter

SPRING = (1e5, 1e4, 0.9, 0.9)
ROCKET = [((0, 2, -6), *SPRING), ((1.7, -1, -6), *SPRING), ((-1.7, -1, -6), *SPRING), ((0, 0, 9), *SPRING)]
LAYOUTS = {
    "tricycle": TRICYCLE,
    "uneven legs": [((0, -1.1, 3), *SPRING), *TRICYCLE[1:]],
    "rocket": ROCKET,
    "five legs and a fin": [
        *TRICYCLE,
        ((-2.5, -1.2, 1), *SPRING),
        ((0.4, -1.2, -3), *SPRING),
        ((0, 2, -4), *SPRING),
    ],
    "hull first": [((0, 1, 0), *SPRING), ((0, 0, 4), *SPRING), *TRICYCLE],
    "swapped": [TRICYCLE[0], TRICYCLE[2], TRICYCLE[1]],
}


@pytest.fixture
def vehicle(tmp_path):
    return lambda rows, **given: open_vehicle(written(tmp_path, "v.lua", lua_table(rows)), **given)


def tuned(scenario, travel=0.1, ratio=0.5):
    return scenario.with_params(tune(scenario.values, travel, ratio))


def test_the_tricycle_rests_as_statics_says_and_as_it_lands(vehicle):
    scenario = vehicle(TRICYCLE)
    report = gear_report(scenario.values)
    assert report.depths == pytest.approx([0.0833, 0.0618, 0.0618], abs=5e-5)
    assert sum(report.loads) == pytest.approx(2400 * 9.81) and report.warnings == ()
    assert report.pitch == pytest.approx(-0.324, abs=0.002) and report.roll == pytest.approx(0, abs=1e-9)
    final = ran(scenario, 20, friction_scale=0).channels
    assert [final[f"depth_{n}"] for n in (1, 2, 3)] == pytest.approx(report.depths, abs=1e-6)


def test_it_tips_over_at_the_slope_reported(vehicle):
    scenario = tuned(vehicle([(place, *SPRING) for place, *_ in TRICYCLE]), travel=0.002)
    slope = gear_report(scenario.values).tip_slope
    assert slope == pytest.approx(np.degrees(np.arctan(0.8 / 1.2)), abs=0.01)
    for margin, topples in ((-2, False), (2, True)):
        sim = ran(scenario, 6, slope=slope + margin, height=1.2, friction_scale=3)
        assert (sim.history["pitch"].max() > 70) == topples


@pytest.mark.parametrize(
    ("rows", "given", "words"),
    [
        (LAYOUTS["swapped"], {}, "left and right are swapped"),
        (LAYOUTS["hull first"], {}, "Points 1 to 3"),
        (TRICYCLE, {"cg_offset": (-1, 0, 0)}, "CG is outside the supports, by 0.2 m"),
        (TRICYCLE, {"stiffness_scale": 0.05, "cg_offset": (0.4, 0, -1)}, "cap of 1 m"),
        (TRICYCLE, {"mass": 100}, "an estimate"),
        (TRICYCLE[:2], {}, "three points or more"),
    ],
)
def test_warnings(vehicle, rows, given, words):
    assert any(words in warning for warning in gear_report(vehicle(rows, **given).values).warnings)


def test_the_car_is_skewed_by_29_degrees():
    (warning,) = gear_report(open_vehicle("touchdown").values).warnings
    assert "skewed by 29°" in warning


def test_a_tail_sitter_stands_on_its_tail(vehicle):
    scenario = vehicle(ROCKET)
    report, final = gear_report(scenario.values), ran(scenario, 10).channels
    assert report.depths == pytest.approx([0.07848] * 3 + [0], abs=1e-6) and report.warnings == ()
    assert final["r_zx"] == pytest.approx(1) and final["z"] == pytest.approx(report.height, abs=1e-4)


def test_a_tail_dragger_keeps_its_lean(vehicle):
    scenario = vehicle([((0, -0.4, -5), *SPRING), ((1, -1.6, 0.8), *SPRING), ((-1, -1.6, 0.8), *SPRING)])
    report = gear_report(tuned(scenario).values)
    assert report.depths == pytest.approx([0.1] * 3) and report.warnings == ()
    assert report.pitch == pytest.approx(np.degrees(np.arctan(1.2 / 5.8)))


@pytest.mark.parametrize("as_a_table", [False, True])
def test_tuning_the_car(vehicle, as_a_table):
    wheels = [((x, -0.322, z), *SPRING) for z in (1.392, -1.084) for x in (0.689, -0.689)]
    report = gear_report(
        tuned(vehicle(wheels, mass=1010) if as_a_table else open_vehicle("car_equal_springs")).values
    )
    assert [point.stiffness for point in report.points[:4]] == pytest.approx(
        [21_689] * 2 + [27_852] * 2, abs=0.5
    )
    assert report.height == pytest.approx(0.322) and report.points[0].position[2] == pytest.approx(-0.422)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_is_tuned_level_and_only_once(vehicle, layout):
    once = tuned(vehicle(LAYOUTS[layout], gravity=1.62, stiffness_scale=3), 0.07, 0.6)
    report = gear_report(once.values)
    assert {round(depth, 7) for depth in report.depths} <= {0.07, 0} and sum(map(bool, report.depths)) >= 3
    assert (report.pitch, report.roll) == pytest.approx((0, 0), abs=1e-5)
    assert report.height == pytest.approx(6 if layout == "rocket" else 1.2)
    assert report.modes["heave"] == pytest.approx((np.sqrt(1.62 / 0.07) / (2 * np.pi), 0.6), rel=1e-5)
    assert tuned(tuned(once, 0.2), 0.07, 0.6).values["points"] == once.values["points"]


def test_tuning_stands_the_mesh_on_the_ground(vehicle, tmp_path):
    (tmp_path / "body.obj").write_text("v 3 0 -1.35\nv -1 1 0\nv -1 -1 0\nf 1 2 3\n")
    scenario = vehicle(TRICYCLE, mesh=tmp_path / "body.obj")
    assert gear_report(scenario.values).clearance == pytest.approx(-0.2333, abs=1e-3)
    assert gear_report(tuned(scenario).values).clearance == pytest.approx(0, abs=1e-7)


def test_a_cg_outside_the_supports_cannot_be_tuned(vehicle):
    with pytest.raises(InputError, match="outside the supports"):
        tuned(vehicle(TRICYCLE, cg_offset=(-1, 0, 0)))


@pytest.mark.parametrize("language", ["lua", "cpp"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_export_comes_back_the_same(vehicle, layout, language, tmp_path):
    scenario = tuned(vehicle(LAYOUTS[layout]))
    text, warnings = export_table(scenario.values, language)
    back = open_vehicle(written(tmp_path, f"back.{language}", text))
    invalid = layout in ("hull first", "swapped")
    assert sorted(back.values["points"]) == sorted(scenario.values["points"])
    assert (back.values["points"] != scenario.values["points"]) == bool(warnings) == invalid
    assert gear_report(back.values).warnings == back.notes == ()
    assert tuned(back).values["points"] == back.values["points"]


def test_the_exported_lua_runs_and_the_cpp_compiles(vehicle, tmp_path):
    values = tuned(vehicle(LAYOUTS["five legs and a fin"])).values
    expected = [[*to_orbiter(point.position), *point[1:]] for point in values["points"]]
    lua = LuaRuntime()
    lua.execute(export_table(values, "lua")[0])
    rows = list(lua.globals().touchdown_points.values())
    assert [[r.pos.x, r.pos.y, r.pos.z, r.stiffness, r.damping, r.mu, r.mu_lng] for r in rows] == expected
    assert all(len(list(row)) == 5 for row in rows)
    if not shutil.which("g++"):
        pytest.skip("needs g++; scripts/test installs it")
    (tmp_path / "gear.cpp").write_text(f"""#include <cstdio>
        struct VECTOR3 {{ double x, y, z; }};
        struct TOUCHDOWNVTX {{ VECTOR3 pos; double stiffness, damping, mu, mu_lng; }};
        inline VECTOR3 _V(double x, double y, double z) {{ return {{x, y, z}}; }}
        {export_table(values, "cpp")[0]}
        int main() {{ for (auto &p : tdvtx)
            for (double v : {{p.pos.x, p.pos.y, p.pos.z, p.stiffness, p.damping, p.mu, p.mu_lng}})
                printf("%.17g ", v);
        }}""")
    subprocess.run(
        ["g++", "-Wall", "-Werror", "-include", "initializer_list", "gear.cpp"], cwd=tmp_path, check=True
    )
    printed = subprocess.run([tmp_path / "a.out"], capture_output=True, check=True).stdout.split()
    assert np.array(printed, float).reshape(-1, 7).tolist() == expected
