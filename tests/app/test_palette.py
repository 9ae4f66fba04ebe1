"""The palette: what it finds, and where each kind of entry leads."""

import pytest
from app_support import panels_with

from kinelab.app.ui.actions import ACTIONS
from kinelab.app.ui.pages import pages_of
from kinelab.app.ui.palette.dialog import search
from kinelab.app.ui.palette.entries import every_entry
from kinelab.app.views import get_view
from kinelab.app.wording.labels import label_for
from kinelab.physics import SCENE_NAMES
from kinelab.physics.formats.sources import presets
from kinelab.physics.scenes import get_scene


def choose(panels, query):
    panels.key("Ctrl+K")
    panels.type(query)
    arrive(panels)


def arrive(panels):
    panels.finish()
    for _ in range(30):
        if not panels.ui.sought or panels.ui.sought.found:
            break
        panels.frames(1)
    panels.finish()


def in_sight(panels, name):
    box = panels.ui.landmarks[name]
    return box.y > 70 and box.y + box.height < panels.size[1] - 42


def test_everything_is_found_by_its_own_name():
    with panels_with("touchdown") as panels:
        entries = every_entry(panels.ui)
    titles = {entry.title for entry in entries}
    assert {action.label for name, action in ACTIONS.items() if name != "search"} <= titles
    assert {preset.title for preset in presets().values()} <= titles
    for scene in SCENE_NAMES:
        assert {page.title for page in pages_of(get_view(scene))} <= titles
        assert {label_for(param.name) for param in get_scene(scene).params} <= titles
    for param in get_scene("touchdown").params:
        assert label_for(param.name) in [entry.title for entry in search(entries, param.name)[:2]]
    for query, title in {
        "stifness scale": "Stiffness scale",
        "scale dampign": "Damping scale",
        "bumpheight": "Bump height",
        "tire grip": "Tyre grip",
        "how do I change the mass": "Mass",
        "sav": "Save",
        "gif": "Record a video…",
        "unity": "Export for another program…",
        "criteria": "IMO criteria",
        "MOON": "Car on the Moon",
        "cg z = -0.1 m": "Set CG offset z to -0.1 m",
    }.items():
        assert search(entries, query)[0].title == title, query
    assert search(entries, "xyzzy") == search(entries, "?!") == search(entries, "é" * 9999) == []


def test_a_parameter_is_unfolded_scrolled_to_and_ready_to_type():
    with panels_with("touchdown", size=(1280, 500), panels=False) as panels:
        choose(panels, "top speed")
        assert in_sight(panels, "top_speed:control") and panels.ui.typing == "top_speed"
        panels.type(12)
        assert panels.lab.values["top_speed"] == 12
        choose(panels, "mass 1200")
        assert panels.lab.values["mass"] == 1200 and in_sight(panels, "mass:control")
        choose(panels, "mass -5")
        assert panels.lab.values["mass"] == 1200 and panels.ui.typing == "mass"
        choose(panels, "cg offset z")
        assert panels.ui.typing == "cg_offset.z"
        choose(panels, "undo")
        assert panels.lab.values["mass"] == 1010 and not panels.notices


def test_a_hidden_parameter_says_what_it_needs_and_can_switch_that_on():
    with panels_with("touchdown") as panels:
        choose(panels, "road seed")
        assert (
            "question:Road seed is hidden while Road is Ridges. It needs Road: Rough." in panels.ui.landmarks
        )
        assert panels.lab.values["road"] == "ridges"
        panels.key("Enter")
        arrive(panels)
        assert panels.lab.values["road"] == "rough" and panels.ui.typing == "road_seed"
        panels.key("Escape")
        choose(panels, "road class")
        panels.type("e")
        arrive(panels)
        assert panels.lab.values["road_class"] == "e"
        choose(panels, "fine steps")
        assert "the Landing page sets it" in panels.notices


def test_it_reaches_other_scenes_pages_buttons_and_the_odds():
    with panels_with("touchdown") as panels:
        lab = panels.lab
        choose(panels, "write back")
        assert "once one is open" in panels.notices and lab.settings.tabs["touchdown.left"] == "Gear"
        choose(panels, "copy lua")
        assert "stiffness" in panels.clipboard
        choose(panels, "guidance pursuit")
        assert (lab.scene, lab.values["guidance"]) == ("missile", "pursuit")
        choose(panels, "weave period 3")
        panels.key("Enter")
        arrive(panels)
        assert lab.values["target_path"] == "weave" and panels.ui.typing == "weave_period"
        choose(panels, "odds")
        panels.type("max speed")
        arrive(panels)
        panels.type(20)
        assert lab.study.spreads == (("max_speed", 20),)
        choose(panels, "car moon")
        assert lab.snapshot.run.scenario.title == "Car on the Moon"


def test_the_mouse_and_the_arrows_work_it_and_typing_reaches_nothing_else():
    with panels_with("touchdown") as panels:
        panels.click("search")
        panels.type("theme", then="down_arrow")
        panels.hold("h")
        panels.hold("h", False)
        panels.key("Enter")
        assert panels.lab.settings.theme == "light" and panels.lab.settings.panels and not panels.ui.dialog
        panels.click("search")
        panels.type("theme", then="")
        panels.click("found:1")
        assert panels.lab.settings.theme == "dark" and not panels.ui.dialog
        for close in (
            lambda: panels.key("Escape"),
            lambda: panels.key("Ctrl+K"),
            lambda: panels.click("play"),
        ):
            panels.key("Ctrl+K")
            panels.type("xyzzy")
            assert panels.ui.dialog
            close()
            assert not panels.ui.dialog and not panels.lab.playing


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_what_a_page_declares_is_on_it(scene):
    """An offer that says when it applies may be absent."""
    params = get_scene(scene).params
    with panels_with(scene, size=(1280, 1400)) as panels:
        for page in pages_of(get_view(scene)):
            assert page.help and {*page.sets} <= {name for p in params for name in (p.name, p.group)}
            panels.click(page.title)
            panels.finish()
            for param in params:
                if param.applies(panels.lab.values) and not param.hidden and param.group in page.sets:
                    assert {param.name, f"{param.name}.x"} & panels.ui.landmarks.keys(), param.name
            for offer in page.offers:
                assert offer.label in panels.ui.landmarks or "once" in offer.help, offer
