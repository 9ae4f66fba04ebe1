"""Each front end words its own remedy, whatever the file's name or text holds."""

import pytest
from app_support import panels_with, refusal

from kinelab.app.ui import widgets
from kinelab.physics import open_vehicle


def table(stiffness="1e4"):
    places = ("x=0, y=-1, z=2", "x=-1, y=-1, z=-1", "x=1, y=-1, z=-1")
    rows = ", ".join(f"{{pos={{{place}}}, stiffness={stiffness}, damping=1e3, mu=1}}" for place in places)
    return f"points = {{{rows}}}\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my --old; new.lua"


def test_a_path_that_looks_like_a_flag_changes_no_remedy(path):
    path.write_text("x = 1")
    assert refusal("run", path).endswith("or TouchdownPoints =\n")


def test_run_asks_for_the_mass_in_its_own_flag(path):
    path.write_text(table())
    assert refusal("run", path) == f"kinelab: {path}: it gives no mass; give the mass with --set mass=KG\n"
    assert refusal("gear", path) == f"kinelab: {path}: it gives no mass; give one with --mass KG\n"


def test_run_sends_undefined_names_to_gear(path):
    path.write_text(table("k"))
    assert "k is not defined; give its value with --define k=VALUE to kinelab gear" in refusal("run", path)


@pytest.mark.parametrize(
    ("stiffness", "mass", "ending"),
    [
        ("1e4", "", ": it gives no mass; give the mass above."),
        ("k", "900", ", line 1: k is not defined; give the values above."),
    ],
)
def test_the_dialog_points_to_its_fields(path, monkeypatch, stiffness, mass, ending):
    path.write_text(table(stiffness))
    warnings = []
    monkeypatch.setattr(widgets, "warning", lambda ui, text: warnings.append(text))
    with panels_with("touchdown") as panels:
        panels.open(path)
        panels.ui.dialog._mass = mass
        panels.key("Enter")
        panels.finish()
    assert warnings[-1] == f"{path}{ending}"


def test_a_scripts_own_words_are_told_whole_and_decide_nothing(path):
    path.write_text('error("low memory; try later")\n' + table())
    notes = open_vehicle(path, mass=900).notes
    assert "Line 1 was skipped: this cannot be evaluated (low memory; try later)." in notes
