"""Waypoints, tracks, the keys that fly a target, the race of the laws, and what is said of an orbit."""

import numpy as np
import pytest
from app_support import panels_with
from pytest import approx

from kinelab.app.ui.workbenches.race import pins_are_outdated
from kinelab.app.views.shapes import Banner, Marker, Ribbon
from kinelab.physics import Simulation


def shown(panels, kind):
    return [shape for shape in panels.layout.frame.picture.shapes if isinstance(shape, kind)]


def spot(panels, place):
    """As shares of the view's width and height."""
    across, up, _ = panels.layout.frame.eye.project(np.array(place))
    return (1 + across) / 2, (1 - up) / 2


def choose_path(panels, path):
    panels.lab.settings.tabs[f"{panels.lab.scene}.left"] = "Target"
    panels.frames()
    panels.click("target_path")
    panels.click(f"target_path:{path}")


def test_waypoints_are_dragged_added_removed_and_undone():
    with panels_with("dogfight_waypoints") as panels:
        lab = panels.lab
        first = lab.values["waypoints"]
        goal = np.add(first[2], (300, -200, 0))
        panels.drag("view", spot(panels, first[2]), spot(panels, (goal + first[2]) / 2), spot(panels, goal))
        assert lab.values["waypoints"][2] == approx(goal, abs=12)  # a pixel is 7 m
        assert lab.values["waypoints"][2][2] == first[2][2]
        level = lab.values["waypoints"][2]
        panels.frames(16)  # the camera glides
        panels.hold("Shift")
        panels.drag("view", spot(panels, level), spot(panels, np.add(level, (0, 0, 200))))
        panels.hold("Shift", False)
        assert lab.values["waypoints"][2] == (*level[:2], approx(level[2] + 200, abs=20))
        panels.key("Delete")
        assert lab.values["waypoints"] == (*first[:2], *first[3:])
        lab.settings.tabs["dogfight.left"] = "Target"
        panels.frames()
        panels.click("Add")
        assert lab.scenario().values["waypoints"][2] == approx(np.mean([first[1], first[3]], axis=0))
        for _ in range(4):
            panels.key("Ctrl+Z")
        assert lab.values["waypoints"] == first


@pytest.mark.parametrize("scene", ["missile", "dogfight"])
def test_the_keys_fly_the_target_and_are_recorded(scene):
    with panels_with(scene) as panels:
        choose_path(panels, "keys")
        panels.lab.play(False)
        panels.lab.seek(1)
        panels.hold("D")
        panels.frames(8)
        panels.lab.seek(2)
        panels.hold("D", False)
        panels.frames(8)
        edits = panels.lab.scenario().edits
        assert [dict(edit.changes) for edit in edits] == [{"target_stick_yaw": 1}, {"target_stick_yaw": 0}]


def test_a_track_is_chosen_on_the_target_page(tmp_path):
    (tmp_path / "a.csv").write_text("t (s),x,y,z\n0,0,900,200\n10,1000,900,200\n")
    with panels_with("missile") as panels:
        choose_path(panels, "track")
        panels.type(tmp_path / "a.csv")
        panels.finish()
        assert Simulation(panels.lab.scenario()).channels["target_y"] == 900
        choose_path(panels, "weave")
        assert (panels.lab.values["target_path"], panels.lab.values["track_file"]) == ("weave", "")


@pytest.mark.parametrize("scene", ["missile", "dogfight"])
def test_the_target_page_changes_between_courses(scene):
    with panels_with(scene) as panels:
        for path in ("waypoints", "keys", "waypoints", "circle", "keys", "straight"):
            choose_path(panels, path)
            assert panels.lab.scenario().values["target_path"] == path


def test_one_click_races_the_laws_and_a_second_replaces_that_race():
    with panels_with("missile_hit") as panels:
        panels.click("Race")
        for _ in range(2):
            panels.click("Race the three laws")
            panels.finish()
        assert [pin.run.cursor.values["guidance"] for pin in panels.lab.pins] == ["pursuit", "proportional"]
        panels.lab.play(False)
        panels.lab.seek(8)
        panels.frames(3)
        sim = Simulation("missile_hit", guidance="proportional")
        sim.advance(8)
        labels = [marker.label for marker in shown(panels, Marker)]
        assert f"Proportional\nHit at {sim.outcomes['time_to_hit']:.2f} s" in labels
        assert not pins_are_outdated(panels.lab.scenario())
        panels.lab.set({"max_steering": 60})
        panels.frames()
        assert pins_are_outdated(panels.lab.scenario())


def test_an_orbit_is_explained_and_its_key_ends_in_a_hit():
    with panels_with("missile_orbit") as panels:
        panels.lab.seek(17)
        panels.frames()
        (banner,) = shown(panels, Banner)
        assert all(words in banner.text for words in ("Orbiting", "Max steering", "750 m", "O: fly out"))
        panels.key("O")
        panels.lab.seek(60)
        panels.frames()
        assert shown(panels, Banner)[0].text.startswith("Hit at")


def test_the_lines_of_sight_of_a_collision_course_are_parallel():
    with panels_with("missile") as panels:
        panels.lab.seek(4.2)
        panels.frames()
        lines = [line.points for line in shown(panels, Ribbon) if len(line.points) == 2 and not line.dashed]
        ways = np.array([(end - start) / np.linalg.norm(end - start) for start, end in lines])
        assert len(ways) == 10 and lines[0] == approx(np.array([(0, 0, 10), (200, 1200, 350)]))
        assert ways[-4:] @ ways[-1] == approx(1, abs=1e-6)
