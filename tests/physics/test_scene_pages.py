"""The tables on the scenes' pages are those that the declarations give today."""

import runpy
from pathlib import Path

import pytest

from kinelab.physics import SCENE_NAMES

ROOT = Path(__file__).parents[2]
with_current_tables = runpy.run_path(str(ROOT / "scripts" / "update-docs"))["with_current_tables"]


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_the_page_is_current(scene):
    page = (ROOT / "docs" / f"{scene}.md").read_text(encoding="utf-8")
    assert with_current_tables(page, scene) == page, "run scripts/update-docs"


def test_a_stale_table_is_rewritten():
    page = (ROOT / "docs" / "missile.md").read_text(encoding="utf-8")
    stale = page.replace("| `thrust` |", "| `throttle` |")
    assert stale != page == with_current_tables(stale, "missile")
