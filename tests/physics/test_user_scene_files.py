"""Loading, reloading, trusting and shipping a user's scene."""

import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from physics_support import ran
from PIL import Image
from pytest import approx
from scene_samples import SPRING, written

from kinelab.physics import Each, Scenario, Simulation, UntrustedScene, hydro, open_vehicle, sweep
from kinelab.physics.formats.picture_file import write_picture
from kinelab.physics.scenes import get_scene

PUSHED = f"import helper\n{SPRING}        rate.v = helper.push()\n"


def pushing(folder, push):
    helper = written(
        folder, f"from parts.size import SIZE\ndef push():\n    return {push} * SIZE\n", "helper.py"
    )
    os.utime(helper, (1e9, 1e9))  # as two saves within one time stamp
    written(folder, "SIZE = 1.0\n", "parts/size.py")
    return written(folder, PUSHED)


def test_editing_a_helper_leaves_no_stale_kernel_and_spares_the_run_under_way(tmp_path):
    old = Simulation(pushing(tmp_path, 2))
    assert Simulation(tmp_path / "scene.py").scene is old.scene and not old.scene.notes
    new = ran(pushing(tmp_path, 3), 1)
    old.advance(1)
    assert (old.channels["v"], new.channels["v"]) == approx((2, 3))
    assert ran(old.scenario, 1).channels == old.channels and old.scene.origin.has_changed()


def test_two_scenes_may_each_have_a_helper_of_one_name(tmp_path):
    speeds = [ran(pushing(tmp_path / str(push), push), 1).channels["v"] for push in (2, 5)]
    assert speeds == approx([2, 5]) and "helper" not in sys.modules


def test_a_table_read_at_loading_is_part_of_the_scene(tmp_path):
    more = "        rate.v = PUSH\nPUSH = float(open(__file__ + '.txt').read())\n"
    for push in ("2", "3.5"):
        written(tmp_path, push, "scene.py.txt")
        assert ran(written(tmp_path, SPRING + more), 1).channels["v"] == approx(float(push))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "utf-16", "cp1252"])
def test_a_file_opens_as_editors_save_it(tmp_path, encoding):
    (path := tmp_path / "My spring, v1.2.PY").write_bytes(SPRING.replace("\n", "\r\n").encode(encoding))
    assert Simulation(path).scene.params["stiffness"].unit == "1/s²"


def test_sliders_are_carried_to_a_new_version_and_untouched_defaults_follow_it(tmp_path):
    declared = "    stiffness = number(4"
    path = written(tmp_path, SPRING.replace(declared, f"    gone = number(1)\n    a = number(1)\n{declared}"))
    sim = ran(path, 1, a=7, stiffness=4)
    sim.set(gone=2, a=8)
    written(tmp_path, SPRING.replace(declared, "    a = number(1)\n    stiffness = number(9"))
    carried = sim.scenario.carried_to(get_scene(str(path)))
    assert (carried.values, carried.edits[0].changes) == ({"a": 7, "stiffness": 9}, {"a": 8})
    assert "gone" in carried.notes[0]


@pytest.mark.parametrize("suffix", [".toml", ".png"])
def test_a_saved_run_never_runs_its_scene_unasked(tmp_path, suffix):
    (tmp_path / "a").mkdir()
    path = written(tmp_path / "a", f"{SPRING}open(__file__ + '.ran', 'w').close()\n", "code/scene.py")
    sim, saved = ran(path, 1, stiffness=9), tmp_path / "a" / f"run{suffix}"
    sim.save(saved) if suffix == ".toml" else write_picture(Image.new("RGB", (4, 4)), sim.scenario, saved)
    (tmp_path / "a/code/scene.py.ran").unlink()
    saved = (tmp_path / "a").rename(tmp_path / "b") / saved.name
    for use in (Simulation, hydro, open_vehicle, lambda source: sweep(source, {"stiffness": Each(1)})):
        with pytest.raises(UntrustedScene, match="would run the program"):
            use(saved)
    with pytest.raises(ValueError, match="True or False"):
        Simulation(saved, trust="no")
    assert not (tmp_path / "b/code/scene.py.ran").exists()
    assert ran(saved, 1, trust=True).channels == sim.channels
    written(tmp_path / "b", f"{SPRING}# changed\n", "code/scene.py")
    with pytest.warns(UserWarning, match="has changed since"):
        Simulation(saved, trust=True)


def test_a_hand_built_scenario_may_name_a_file(tmp_path):
    sim = ran(Scenario(str(written(tmp_path, SPRING)), {"stiffness": 1}), 1)
    assert sim.channels["x"] == approx(np.cos(1))


def test_workers_get_the_code_with_the_work(tmp_path):
    scenario = Simulation(pushing(tmp_path, 2)).scenario
    kept = pickle.dumps(ran(scenario, 1))
    for file in list(tmp_path.rglob("*.py")):
        file.unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        rows = sweep(scenario, {"stiffness": Each(1, 2)}, duration=2, executor=pool)
    assert [row["final_v"] for row in rows] == approx([4, 4])
    assert pickle.loads(kept).channels["v"] == approx(2)


def test_an_installed_package_offers_its_scene_by_name(tmp_path):
    written(tmp_path, "", "toys/__init__.py")
    written(tmp_path, "def push():\n    return 6.0\n", "toys/helper.py")
    written(tmp_path, PUSHED.replace("import helper", "from toys import helper"), "toys/spring.py")
    written(tmp_path, "Name: toys\nVersion: 1\n", "toys-1.dist-info/METADATA")
    written(tmp_path, "[kinelab.scenes]\nboing = toys.spring:Spring\n", "toys-1.dist-info/entry_points.txt")
    program = (
        "import sys; sys.path.append(sys.argv[1]); from kinelab.physics import Simulation;"
        "Simulation('boing').save('run.toml'); sim = Simulation('run.toml'); sim.advance(1);"
        "print(sim.scene.name, sim.scene.notes, round(sim.channels['v'], 6))"
    )
    result = subprocess.run(
        [sys.executable, "-c", program, tmp_path], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.stdout.split() == ["boing", "()", "6.0"], result.stderr
