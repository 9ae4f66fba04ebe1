"""Vessels whose figures are spread over the folders of an add-on."""

from pathlib import Path

import pytest
from orbiter_samples import CPP_ROWS, LUA_ROWS

from kinelab.physics import InputError
from kinelab.physics.formats.vehicle_file import Choices
from kinelab.physics.formats.vehicle_formats import read_vehicle_file

HULL = (Path(__file__).parents[1] / "orbiter_cases/Meshes/wren_hull.msh").read_text()
TABLE = f"TOUCHDOWNVTX td[3] = {{{CPP_ROWS}}};\n"
POD = (
    TABLE
    + """void Pod::clbkSetClassCaps(FILEHANDLE f) { double drop = 1; oapiReadItem_float(f, "Drop", drop);
    td[0].pos.y = -drop; SetEmptyMass(500); SetTouchdownPoints(td, 3); AddMesh("Pods/hull"); }"""
)


def opened(folder, files, name, **choices):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return read_vehicle_file(folder / name, Choices(**choices))


def nose(file):
    return file.scenario.values["points"][0]


def test_the_cfg_the_source_and_the_mesh_find_each_other(tmp_path):
    files = {
        "src/pod/Pod.cpp": POD,
        "src/api/Pod.cpp": "int version;",
        "game/Config/Small.cfg": "Module = Pods\\Pod ; shared\nDrop = 2\nMass = 700",
        "game/Meshes/Pods/hull.msh": HULL,
        "game/Meshes/Other/hull.msh": "not this one",
    }
    alone = opened(tmp_path, files, "src/pod/Pod.cpp")  # nothing marks the top of an add-on
    assert not alone.scenario.values["mesh_file"] and "Drop is absent" in str(alone.origins["points"])
    file = opened(tmp_path, {"README.md": ""}, "src/pod/Pod.cpp")
    assert (nose(file).position[2], file.scenario.values["mass"]) == (-2, 700)
    assert file.scenario.values["mesh_file"].path.parent.name == "Pods"
    assert "found in ../../game/Meshes/Pods" in str(file.origins["mesh_file"])
    file = opened(tmp_path, {"game/Config/Big.cfg": "Module = Pod\nDrop = 3"}, "src/pod/Pod.cpp")
    assert nose(file).position[2] == -1 and "Big.cfg, Small.cfg" in file.scenario.notes[0]
    file = opened(tmp_path, {}, "game/Config/Big.cfg")
    assert (nose(file).position[2], str(file.origins["mass"])) == (-3, "Pod.cpp, line 7")


def test_a_base_class_sets_the_points_from_the_vessels_constants(tmp_path):
    files = {
        "lib/base.h": "extern const double K; class Base { void Stand(double y); void Lower(); };",
        "lib/base.cpp": '#include "base.h"\nvoid Base::Lower() { Stand(-9); }\n'
        f"void Base::Stand(double y) {{ {TABLE} td[0].pos.y = y; td[0].stiffness = K;"
        "SetTouchdownPoints(td, 3); }}",
        "ship/ship.h": '#include "../lib/base.h"\nclass Ship : public Base {};',
        "ship/ship.cpp": '#include "ship.h"\nvoid Ship::Lower() { Stand(-2); }\n'
        "void Ship::clbkSetClassCaps(FILEHANDLE f) { SetEmptyMass(5); CreatePropellantResource(1);"
        "Lower(); }",
        "ship/figures.cpp": "const double K = 777;",
        "ship/ramjet.cpp": '#include "ship.h"\nRamjet::Ramjet(Ship *v) { v->CreatePropellantResource(2); }',
    }
    file = opened(tmp_path, files, "ship/ship.cpp")
    assert (nose(file).position[2], nose(file).stiffness, file.variants) == (-2, 777, {})
    assert "ramjet.cpp, line 2" in str(file.origins["fuel_mass"])
    with pytest.raises(InputError, match=r"nothing here calls Stand\(\); open the file that does"):
        opened(tmp_path, {"h.h": files["lib/base.cpp"].split("\n", 2)[2].replace("= K", "= 1")}, "h.h")


def test_a_tank_under_a_condition_goes_with_its_mass(tmp_path):
    text = (
        TABLE
        + """void V::clbkSetClassCaps(FILEHANDLE f) { SetTouchdownPoints(td, 3); }
    void V::Load() { if (kind == 1) SetEmptyMass(5); else SetEmptyMass(6);
        if (kind == 1) CreatePropellantResource(50); else CreatePropellantResource(60);
        CreatePropellantResource(1); }"""
    )
    fuel = [opened(tmp_path, {"a.cpp": text}, "a.cpp", mass=m).scenario.values["fuel_mass"] for m in (5, 6)]
    assert fuel == [51, 61]


@pytest.mark.parametrize("item", ["TouchdownPoints = 0 -1 2 -1 -1 -1 1 -1 -1", "CollisionHull = feet"])
def test_a_cfgs_points_take_the_friction_that_the_code_set(item, tmp_path):
    code = "void V::clbkSetClassCaps(FILEHANDLE f) { SetEmptyMass(5); SetSurfaceFrictionCoeff(0.2, 0.7); }"
    files = {"V.cfg": f"Module = V\n{item}", "V.cpp": code, "feet.dat": "3\n0 -1 2\n-1 -1 -1\n1 -1 -1"}
    assert nose(opened(tmp_path, files, "V.cfg"))[1:] == (1e6, 1e5, 0.7, 0.2)
    with pytest.raises(InputError, match="friction depends on a condition"):
        opened(tmp_path, {"V.cpp": code.replace("SetSurf", "if (Wet()) SetSurf")}, "V.cfg")


def test_only_a_lua_function_that_bears_on_the_gear_is_told_of(tmp_path):
    text = f"""function draw() local x = {{}} + 1 end
    function load() local x = {{}} + 1 vi:set_emptymass(9) end
    td = {{{LUA_ROWS}}} vi:set_emptymass(5) vi:set_pmi(_V(1, 1, 1)) vi:set_touchdownpoints(td)"""
    (note,) = opened(tmp_path, {"a.lua": text}, "a.lua").scenario.notes
    assert "stopped at line 2" in note


def test_a_table_from_a_forum_may_have_hard_spaces():
    pasted = f"td = {{{LUA_ROWS}}}".replace(" ", "\xa0")
    assert nose(read_vehicle_file(pasted, Choices(mass=5))).stiffness == 6e4
