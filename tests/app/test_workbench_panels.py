"""The Gear, Rest, Hull, Stability and Map pages."""

import contextlib

import psutil
import pytest
from app_support import difference, panels_with
from mesh_samples import barge, box, saved, without_top
from orbiter_samples import CPP_ROWS, FORMS, LUA_ROWS, written

from kinelab.app.ui.outcome_map import Forms
from kinelab.physics import Simulation, gear_report, hydro, open_vehicle


def told(panels, kind):
    return " ".join(name.partition(":")[2] for name in panels.ui.landmarks if name.startswith(f"{kind}:"))


def test_a_table_is_opened_tuned_and_taken_back(tmp_path):
    swapped = FORMS["plain.lua"].replace("_V(-1.5", "_V( 1.5").replace("_V(1.5", "_V(-1.5")
    with panels_with("missile") as panels:
        panels.open(written(tmp_path, "a.lua", swapped))
        assert panels.lab.scene == "touchdown" and "left and right are swapped" in told(panels, "warning")
        panels.enter("travel:value", 0.2)
        panels.click("Tune the supports")
        assert gear_report(panels.lab.values).depths == pytest.approx([0.2] * 3)
        panels.click("Copy C++")
        assert "reordered" in panels.notices
        copied = open_vehicle(written(tmp_path, "b.cpp", panels.clipboard)).values["points"]
        assert copied == tuple(panels.lab.values["points"][n] for n in (0, 2, 1))
        panels.click("Export…")
        panels.type(tmp_path / "out.lua")
        panels.finish()
        assert open_vehicle(tmp_path / "out.lua").values["points"] == copied


def test_a_pasted_snippet_asks_for_its_table_names_and_mass():
    with panels_with("touchdown") as panels:
        panels.clipboard = (
            f"TOUCHDOWNVTX up[3] = {{{CPP_ROWS}}}, down[3] = {{{CPP_ROWS.replace('6e4', '7*g')}}};"
        )
        panels.key("Ctrl+V")
        panels.finish()
        panels.click("table:down")
        panels.enter("g", 1000)
        panels.finish()
        assert panels.ui.dialog and panels.lab.values["vehicle"] == "car"
        panels.enter("Mass (kg)", 500)
        panels.finish()
        assert (panels.lab.values["points"][0].stiffness, panels.lab.values["mass"]) == (7000, 500)
        for text, complaint in (("", "no text"), ("what's this", "line 1"), ('scene = "x"', "format")):
            panels.clipboard = text
            panels.key("Ctrl+V")
            panels.finish()
            assert complaint in panels.notices and panels.lab.values["mass"] == 500


def test_points_are_added_moved_mirrored_and_deleted(tmp_path):
    with panels_with("touchdown", (1280, 900)) as panels:
        lab = panels.lab
        panels.open(written(tmp_path, "a.lua", FORMS["plain.lua"]))
        panels.click("points:2")
        lab.play(False)
        lab.seek(0)
        panels.frames()
        assert lab.pages.highlights[0].position[:2] == pytest.approx((-0.8, 1.5))
        panels.click("Mirror")
        assert "point 3 is already" in panels.notices
        panels.click("Add")
        panels.enter("position.y:value", 0.5)
        panels.click("Mirror")
        assert [point.position for point in lab.values["points"][3:]] == [(-0.8, 1.5, 0.5), (-0.8, -1.5, 0.5)]
        panels.click("Remove")
        assert len(lab.values["points"]) == 4 and "depth_4" in panels.ui.moment.now
        panels.key("Ctrl+Z")
        assert len(lab.values["points"]) == 5


def test_a_mesh_opened_over_the_vehicle_becomes_its_look(tmp_path):
    with panels_with("touchdown") as panels:
        panels.open(written(tmp_path, "a.lua", f"mass = 900\ngear = {{{LUA_ROWS}}}"))
        panels.lab.play(False)
        panels.lab.seek(0)
        panels.frames()
        before = panels.picture()
        panels.open(saved(box((6, 3, 2)), tmp_path, "msh"))
        assert (
            panels.lab.values["mesh_file"].path.name == "hull.msh"
            and difference(before, panels.picture()) > 2
        )


@pytest.mark.parametrize("vehicle", ["car", "custom"])
def test_a_new_mesh_leaves_a_live_run_where_it_was(tmp_path, vehicle):
    with panels_with("touchdown") as panels:
        lab = panels.lab
        if vehicle == "custom":
            panels.open(written(tmp_path, "a.lua", f"mass = 900\ngear = {{{LUA_ROWS}}}"))
        lab.set_edit_mode("live")
        lab.play(False)
        lab.seek(0.5)
        panels.frames()
        lab.set({"damping_scale": 0.3})
        panels.frames()
        lab.seek(1.2)
        panels.frames()
        before = panels.ui.moment.point()
        panels.open(saved(box((6, 3, 2)), tmp_path, "msh"))
        assert lab.values["mesh_file"] and lab.tick == 120
        assert panels.ui.moment.point() == pytest.approx(before, abs=1e-9)


def test_stability_follows_the_sliders_and_a_click_releases_the_hull():
    with panels_with("splashdown") as panels:
        panels.click("Stability")
        panels.finish()
        assert told(panels, "verdict") == "rights itself from any tilt"
        panels.enter("cg_offset.z:value", 0.2)
        panels.finish()
        assert told(panels, "verdict") == "also floats at 147°"
        panels.click("righting arm", 0.8)
        values = panels.lab.values
        (row,) = hydro(cg=(0, 0, 0.2), angles=[values["tilt"]]).curve
        assert 130 < values["tilt"] < 150 and values["height"] == pytest.approx(row.height, abs=1e-4)
        panels.enter("mass:value", 40_000)
        panels.finish()
        assert told(panels, "verdict") == "sinks"


def test_an_open_hull_floats_only_once_a_repair_is_chosen(tmp_path):
    with panels_with("splashdown") as panels:
        panels.open(saved(without_top(barge()), tmp_path, "obj"))
        panels.click("Float it")
        assert panels.ui.dialog and panels.lab.values["hull"] == "capsule"
        for name in ("Cap the holes", "cm", "Float it"):
            panels.click(name)
        panels.finish()
        assert panels.lab.values["mass"] == pytest.approx(500 * 0.006) and "Capped 1 hole" in panels.notices
        assert told(panels, "verdict")


def test_a_solid_keeps_its_density_as_it_is_resized():
    with panels_with("splashdown") as panels:
        for name in ("Hull", "shape", "shape:box"):
            panels.click(name)
        panels.enter("density:value", 250)
        panels.enter("hull_size.x:value", 8)
        assert panels.lab.values["mass"] == pytest.approx(250 * 16)
        panels.click("Inflate the bags")
        assert panels.lab.values["bag_inflation"] == 1


@pytest.mark.parametrize("up", ["damping", "nothing"])
def test_a_map_fills_in_and_a_click_loads_a_run_with_the_same_outcomes(up):
    with panels_with("dogfight_loose") as panels:
        for name in ("Map", "Up", f"Up:{up}", "detail", "detail:coarse"):
            panels.click(name)
        panels.enter("duration", 3)
        panels.click("Draw the map")
        panels.finish()
        table = panels.ui.shared(Forms)["dogfight"].mapper.table
        assert set(table.statuses) == {"ok"}
        panels.click("map", 0.7, 0.3)
        loaded = Simulation(panels.lab.scenario())
        loaded.advance(3)
        setting = [loaded.params[name] for name in table.plan.trial.names]
        assert setting[0] > 1 and [*setting, *loaded.outcomes.values(), "ok"] in table.rows()


def test_stopping_a_map_ends_its_workers():
    with panels_with("splashdown") as panels:
        panels.click("Map")
        panels.enter("duration", 50_000)
        others = set(psutil.Process().children())
        panels.click("Draw the map")
        workers = []
        while not workers:
            panels.frames()
            with contextlib.suppress(OSError, psutil.Error):  # one that is just starting cannot be read
                children = set(psutil.Process().children()) - others
                workers = [child for child in children if "spawn_main" in str(child.cmdline())]
        panels.click("Stop")
        panels.finish()
        assert not psutil.wait_procs(workers, timeout=60)[1]


@pytest.mark.parametrize(("name", "comment"), [("plain.lua", "--"), ("plain.cpp", "//")])
def test_a_table_replaces_an_earlier_export_and_nothing_that_holds_more(name, comment, tmp_path):
    def save_onto(path):
        panels.lab.notices.shown, asked = [], path.exists()
        panels.click("Export…")
        panels.type(path)
        if asked:
            panels.click("Replace")
        panels.finish()

    source, other = (written(tmp_path, prefix + name, FORMS[name]) for prefix in ("", "other_"))
    export = tmp_path / f"export_{name}"
    with panels_with("touchdown") as panels:
        panels.open(source)
        save_onto(export)
        panels.lab.set({"mass": 2500})
        save_onto(export)
        assert open_vehicle(export).values["mass"] == 2500
        export.write_text(f"{export.read_text()}{comment} measured on the ramp\n")
        for path in (source, other, export):
            before = path.read_bytes()
            save_onto(path)
            assert path.read_bytes() == before and "holds more than a table" in panels.notices
