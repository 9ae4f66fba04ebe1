"""The presets, shown as pictures."""

import pytest
from app_support import difference, panels_with
from PIL import Image
from thumbnails import SIZE, VIEWS

from kinelab.app.ui.preset_gallery import THUMBNAIL, THUMBNAILS
from kinelab.physics import SCENE_NAMES
from kinelab.physics.formats.sources import presets


def test_every_preset_and_scene_has_a_small_picture_of_its_own():
    files = {file.name.removesuffix(".jpg"): file for file in THUMBNAILS.iterdir()}
    assert set(files) == set(VIEWS) == {*SCENE_NAMES, *presets()}, "run scripts/update-pictures thumbnails"
    assert len({file.read_bytes() for file in files.values()}) == len(files)
    for file in files.values():
        with Image.open(file) as picture:
            assert picture.size == SIZE and len(file.read_bytes()) < 25_000


@pytest.mark.parametrize("size", [(1280, 720), (900, 1000)])
def test_the_gallery_reads_its_pictures_when_it_opens_and_a_click_chooses(size):
    with panels_with("missile", size) as panels:
        texture_of, asked = panels.ui.texture_of, set()
        panels.ui.texture_of = lambda file: asked.add(file.name) or texture_of(file)
        panels.frames()
        assert not asked
        panels.click("presets")
        panels.frames(3)
        shown = panels.picture()
        for name in (name for name, preset in presets().items() if preset.scene == "missile"):
            x, y, *_ = panels.ui.landmarks[f"preset:{name}"]
            card = shown.crop((x, y, x + THUMBNAIL[0], y + THUMBNAIL[1]))
            with Image.open(THUMBNAILS / f"{name}.jpg") as stored:
                assert difference(card, stored.reduce(2)) < 2, name
        panels.click("preset:missile_hit")
        panels.finish()
        assert panels.lab.snapshot.run.scenario.title == "A hit"
        assert "preset:missile_hit" not in panels.ui.landmarks
