"""A vehicle's own file on the command line and in the window: origins, variants, writing and reloading."""

import time

import pytest
from app_support import kinelab, kinelab_json, panels_with
from orbiter_samples import CPP_ROWS, written

from kinelab.app.session.vehicles import VehicleReloader
from kinelab.physics import gear_report, open_vehicle

SHIP = f"""TOUCHDOWNVTX gear_up[3] = {{{CPP_ROWS.replace("-1.2", "-0.4")}}};
TOUCHDOWNVTX gear_down[3] = {{{CPP_ROWS}}};
void V::clbkSetClassCaps(FILEHANDLE f) {{
  bool big = false; oapiReadItem_bool(f, "BIG", big);
  SetEmptyMass(big ? 3000 : 2400); SetSize(2); SetTouchdownPoints(gear_up, 3);
}}
void V::Lower() {{ SetTouchdownPoints(gear_down, 3); }}
"""


def test_the_command_tells_origins_and_writes(tmp_path):
    path = written(tmp_path, "a.cpp", SHIP)
    result = kinelab_json("gear", path, "--travel", 0.1, "--keep-points")
    kinds = {name: origin["kind"] for name, origin in result["origins"].items()}
    assert kinds == {"points": "file", "springs": "user", "mass": "file", "inertia": "default"}
    assert [point["origin"]["line"] for point in kinelab_json("gear", path)["points"]] == [7, 8, 9]
    assert [mass["name"] for mass in result["variants"]["mass"]] == ["2400 kg", "3000 kg"]
    assert "a.cpp, line 13" in kinelab("gear", path).out
    assert "\n+  {_V(0, -1.3, 3)," in kinelab("gear", path, "--travel", 0.1, "--diff").out
    assert path.read_text() == SHIP
    assert "a.cpp.bak" in kinelab("gear", path, "--travel", 0.1, "--write").out
    assert gear_report(open_vehicle(path).values).depths == pytest.approx([0.1] * 3, rel=1e-5)


def test_the_window_switches_gear_writes_and_reloads(tmp_path):
    path = written(tmp_path, "a.cpp", SHIP)
    with panels_with("touchdown", (1280, 1000)) as panels:
        lab = panels.lab

        def after(*clicks):
            for name in clicks:
                panels.click(name)
                panels.finish()
            return lab.values["points"][0].position[2], lab.values["mass"]

        panels.open(path)
        assert lab.values["contact_law"] == "orbiter" and after() == (-1.2, 2400)
        assert "origin:Mass: a.cpp, line 13" in panels.ui.landmarks
        assert after("Moon", "Gear up") == (-0.4, 2400)
        assert after("Variants…", "table:gear_down", "mass:3000 kg", "Open") == (-1.2, 3000)
        after("Tune the supports", "Write it back…")
        assert (
            path.read_text() == SHIP
            and "diff:-  {_V(0, -1.2, 3), 6e4, 6e3, 0.9, 0.05}," in panels.ui.landmarks
        )
        assert after("Write") == (-1.3, 3000) and not lab.tab.draft.unsaved

        lab.tab.camera.restore({**lab.tab.camera.saved(), "azimuth": 12.0})
        camera, reloader, deadline = lab.tab.camera.saved(), VehicleReloader(lab), time.monotonic() + 60
        path.write_text("// a new line\n" + path.read_text().replace("-1.3", "-1.75"))
        while after()[0] != -1.75 and time.monotonic() < deadline:
            reloader.keep_up()
            panels.finish()
        reloader.close()
        assert after() == (-1.75, 3000) and lab.values["gravity"] == 1.62
        assert lab.tab.camera.saved() == camera
