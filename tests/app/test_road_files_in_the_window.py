"""A profile or a height map that is dropped on the car becomes its road."""

import numpy as np
from app_support import panels_with
from PIL import Image


def test_dropped_files_become_the_road_but_measured_data_does_not(tmp_path):
    (tmp_path / "road.csv").write_text("distance (m),height (m)\n0,0\n1,0.05\n2,0\n")
    (tmp_path / "log.csv").write_text("time (s),x (m)\n0,0\n1,0.05\n2,0\n")
    Image.fromarray(np.eye(9, dtype="u2") * 999).save(tmp_path / "hills.png")
    with panels_with("touchdown", (1024, 1400), switches={"touchdown.Road": True}) as panels:
        for name, road in (("road.csv", "profile"), ("hills.png", "terrain")):
            panels.open(tmp_path / name)
            values = panels.lab.values
            assert (values["road"], values[f"{road}_file"].path.name) == (road, name)
            assert f"{road}_file" in panels.ui.landmarks and "bump_height" not in panels.ui.landmarks
        panels.open(tmp_path / "log.csv")
        assert panels.ui.dialog.title == "Measured data"
        panels.click("Cancel")
        panels.click("terrain_file")
        assert panels.ui.dialog.title == "Open a height map"
