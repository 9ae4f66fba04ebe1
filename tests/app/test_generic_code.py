"""Code that serves every scene names none of them."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from kinelab.app.views import get_view
from kinelab.app.views.importers import importer_for
from kinelab.physics import SCENE_NAMES

APP = Path(__file__).parents[2] / "app"
A_SCENES_OWN = (
    *(f"views/{scene}.py" for scene in SCENE_NAMES),
    "views/chase_laws.py",
    "views/guidance.py",
    "views/loading_marks.py",
    "views/models/",
    "views/splashdown_start.py",
    "views/weather.py",
    "ui/workbenches/",
    "commands/gear_printing.py",
    "commands/gear_",
    "wording/limits.py",
    *(f"{package}/{command}.py" for package in ("commands", "wording") for command in ("gear", "hydro")),
)


def test_generic_code_names_no_scene():
    named = re.compile(rf"({'|'.join(SCENE_NAMES)})(?! points)", re.IGNORECASE)  # Orbiter's own term aside
    files = {path.relative_to(APP).as_posix(): path.read_text("utf-8") for path in APP.rglob("*.py")}
    naming = {name for name, text in files.items() if named.search(text)}
    assert "wording/gear.py" in naming
    assert [name for name in naming if not name.startswith(A_SCENES_OWN)] == []


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_every_function_that_a_view_names_exists(scene):
    view = get_view(scene)
    names = [page.draw for page in view.pages] + [importer.opens for importer in view.importers]
    assert all(callable(resolve_name(name)) for name in names)


@pytest.mark.parametrize(
    ("file", "shown", "taker"),
    [
        ("a.OBJ", "", "splashdown"),
        ("a.obj", "missile", "splashdown"),
        ("a.obj", "touchdown", "touchdown"),
        ("a.lua", "splashdown", "touchdown"),
        ("a.toml", "touchdown", None),
    ],
)
def test_a_file_goes_to_the_scene_that_takes_it(file, shown, taker):
    found = importer_for(Path(file), shown)
    assert (found and found[0]) == taker
