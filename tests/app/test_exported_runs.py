"""Animations and flights are read back, by readers that share nothing with the writers."""

import io
import json
import re
import struct

import numpy as np
import pytest
import trimesh
from app_support import kinelab, panels_with, refusal
from PIL import Image
from scene_samples import PENDULUM
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation
from textured_samples import gltf_square, picture_bytes

from kinelab.app import export
from kinelab.app.frames.run import Run
from kinelab.app.output.export import actors
from kinelab.app.views import view_of
from kinelab.app.views.models.aircraft import JET_LENGTH
from kinelab.app.views.shapes import Solid
from kinelab.app.views.view import TARGET, TRUE_SIZE, Viewpoint
from kinelab.physics import InputError, Simulation


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        magic, version, length, size = struct.unpack_from("<4sIII", data)
        assert (magic, version, length, size % 4) == (b"glTF", 2, len(data), 0)
        self.json, self.buffer = json.loads(data[20 : 20 + size]), data[28 + size :]
        (self.animation,) = self.json["animations"]
        self.roots = {self.json["nodes"][n]["name"]: n for n in self.json["scenes"][0]["nodes"]}

    def stretch(self, index):
        view = self.json["bufferViews"][index]
        return self.buffer[view["byteOffset"] :][: view["byteLength"]]

    def numbers(self, index):
        accessor = self.json["accessors"][index]
        return np.frombuffer(self.stretch(accessor["bufferView"]), "<f4").reshape(accessor["count"], -1)

    def keys(self, node):
        for channel in self.animation["channels"]:
            if channel["target"]["node"] == node:
                sampler = self.animation["samplers"][channel["sampler"]]
                times, values = self.numbers(sampler["input"]).ravel(), self.numbers(sampler["output"])
                yield channel["target"]["path"], times, values

    def matrix(self, node, time):
        """At one of the frames."""
        now = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": 1} | self.json["nodes"][node]
        for path, times, values in self.keys(node):
            now[path] = values[max(times.searchsorted(time + 1e-4) - 1, 0)]
        matrix = np.eye(4)
        matrix[:3, :3] = Rotation.from_quat(now["rotation"]).as_matrix() * now["scale"]
        matrix[:3, 3] = now["translation"]
        return matrix

    def corners(self, time, *roles):
        """In the world, with z up again."""
        found = [np.empty((0, 3))]
        for root in (self.roots[role] for role in roles or self.roots):
            for part in self.json["nodes"][root]["children"]:
                matrix = self.matrix(root, time) @ self.matrix(part, time)
                for primitive in self.json["meshes"][self.json["nodes"][part]["mesh"]]["primitives"]:
                    own = self.numbers(primitive["attributes"]["POSITION"])
                    found += [own @ matrix[:3, :3].T + matrix[:3, 3]] if matrix[:3, :3].any() else []
        return z_up(np.vstack(found))


def z_up(places):
    return places[..., [0, 2, 1]] * (1, -1, 1)


def moment_at(sim, time):
    sim.seek(time)
    return Run.of(sim).moment(sim.tick)


def flight(path):
    """Each object's nine numbers by time, and the other lines with their times."""
    tracks, others, time = {}, [], None
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("#"):
            time = float(line[1:])
        elif found := re.match(r"(\w+),T=([^,]+)", line):
            tracks.setdefault(found[1], {})[time] = np.array(found[2].split("|"), float)
        else:
            others.append((time, line))
    return tracks, others


@pytest.mark.filterwarnings("ignore:the ground is not level")
@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("uprighting_bags", {}),
        ("bumpy_drive", {"steer": 0.4, "cg_offset": (0.1, 0, 0.05)}),
        ("missile_hit", {}),
        ("dogfight", {}),
        (PENDULUM, {}),
    ],
    ids=lambda value: getattr(value, "stem", None),
)
def test_every_corner_of_an_animation_is_where_the_view_draws_it(source, settings, tmp_path):
    sim = Simulation(source, **settings)
    glb = Glb(export(sim, tmp_path / "run.glb", start=1, duration=8, fps=5))
    assert sim.time == 0
    for time in (0, 1.2, 3, 8):
        shapes = view_of(sim.scene).shapes(
            moment_at(sim, 1 + time), Viewpoint(np.ones(3), frozenset(), TRUE_SIZE)
        )
        drawn = [s.position + s.mesh.vertices[:, :3] @ s.axes.T for s in shapes if isinstance(s, Solid)]
        corners = glb.corners(time)
        assert bool(drawn) == bool(len(corners))  # a missile and its target vanish at the hit
        for one, other in [(corners, np.vstack(drawn)), (np.vstack(drawn), corners)] if drawn else []:
            assert cKDTree(one).query(other)[0].max() < 5e-4


def test_the_vehicles_node_has_the_runs_pose_and_faces_z_at_true_size(tmp_path):
    sim = Simulation("dogfight")
    glb = Glb(export(sim, tmp_path / "run.glb", duration=30.05, fps=2))
    moment, matrix = moment_at(sim, 30.05), glb.matrix(glb.roots["vehicle"], 30.05)
    assert z_up(matrix[:3, 3]) == pytest.approx(moment.point(), abs=5e-4)
    assert z_up(matrix[:3, 2]) == pytest.approx(moment.rotation()[:, 0], abs=1e-6)
    assert z_up(glb.matrix(glb.roots["target"], 30.05)[:3, 3]) == pytest.approx(
        moment.point(TARGET), abs=5e-4
    )
    assert np.ptp(glb.corners(0, "target")[:, 1]) == pytest.approx(JET_LENGTH, rel=0.01)
    turns = next(values for path, _, values in glb.keys(glb.roots["vehicle"]) if path == "rotation")
    assert (turns[1:] * turns[:-1]).sum(axis=1).min() > 0.9  # the short way, round a whole circle


def test_colours_and_a_users_textured_model_are_kept(tmp_path):
    model, path = gltf_square(tmp_path, "glb"), tmp_path / "run.glb"
    result = kinelab("export", "missile", "--model", model, "--duration", 0.1, "-o", path)
    assert (result.code, result.out, result.err) == (0, f"{path}\n", "")
    glb = Glb(path)
    (image,) = glb.json["images"]
    kept, given = (
        Image.open(io.BytesIO(data)) for data in (glb.stretch(image["bufferView"]), picture_bytes())
    )
    assert kept.convert("RGB").tobytes() == given.tobytes()
    materials = [mesh.visual.material for mesh in trimesh.load(path).geometry.values()]
    assert [175, 13, 6, 255] in [m.baseColorFactor.tolist() for m in materials]  # the drone's #d8402a, linear


@pytest.mark.parametrize(("source", "note"), [("bumpy_drive", "not level"), ("boat_sea_state_4", "waves")])
def test_an_animation_says_that_a_shaped_surface_is_left_out(source, note, tmp_path):
    assert note in kinelab("export", source, "--duration", 0.02, "-o", tmp_path / "run.glb").err


def test_a_flight_has_the_runs_places_and_tacviews_signs(tmp_path):
    sim = Simulation("touchdown", height=30, yaw=-120, pitch=20, roll=35)
    tracks, others = flight(export(sim, tmp_path / "run.acmi", duration=4, fps=5))
    assert [line for _, line in others[:2]] == ["FileType=text/acmi/tacview", "FileVersion=2.2"]
    assert len(tracks["1"]) == 21 and set(tracks) == {"1"}
    for time, (_, _, up, roll, pitch, yaw, east, north, heading) in tracks["1"].items():
        moment = moment_at(sim, time)
        assert [east, north, up] == pytest.approx(moment.point(), abs=6e-4) and heading == yaw
        # The aircraft's convention: from north, east and down to forward, right and down.
        aircraft = Rotation.from_euler("ZYX", [yaw, pitch, roll], degrees=True).as_matrix()
        assert aircraft[[1, 0, 2]] * [[1], [1], [-1]] * [1, -1, -1] == pytest.approx(
            moment.rotation(), abs=1e-4
        )


def test_a_hit_is_bookmarked_and_removes_both(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert kinelab("export", "missile_hit", "--to", "ACMI", "--fps", 20).out == "missile.acmi\n"
    (tracks, others), sim = flight(tmp_path / "missile.acmi"), Simulation("missile_hit")
    sim.advance(10)
    (hit,), last = sim.events, max(tracks["1"])
    assert 0 <= last - hit.time < 0.05
    ending = [f"0,Event=Bookmark|Hit at {hit.time:.2f} s", "-1", "-2"]
    assert sorted(line for time, line in others if time == last) == sorted(ending)
    longitude, latitude, up = tracks["1"][last][:3]
    radii = 6378137 * np.array([1, 1 - 0.00669438])  # of WGS 84's curvature, on the equator
    place = [*(np.radians([longitude, latitude]) * radii), up]
    assert place == pytest.approx(moment_at(sim, 10).point(), abs=1e-3)
    assert "Type=Weapon+Missile" in (tmp_path / "missile.acmi").read_text()


@pytest.mark.parametrize("suffix", [".glb", ".acmi"])
def test_only_an_earlier_export_is_replaced(suffix, tmp_path):
    path = gltf_square(tmp_path, "glb").rename(tmp_path / f"mine{suffix}")
    mine, words = path.read_bytes(), ("export", "missile", "--duration", 0.1, "-o", path)
    assert "was left as it is" in refusal(*words) and path.read_bytes() == mine
    path.unlink()
    assert kinelab(*words).err == "" and "replaced the earlier export" in kinelab(*words).err


def test_what_cannot_be_exported_is_refused_with_the_cause(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(actors, "MOST_PARTS", 1)
    for words, cause in {
        "missile": "choose the format",
        "missile --to gbl": "glb",
        "missile -o a.fbx": "does not say what to write",
        "missile --to glb -o a.acmi": "end the name with .glb",
        "missile --to glb --duration 9000": "the limit is 100,000",
        "missile --to glb --fps 0": "fps",
        "missile_hit --to glb --start 9 --duration 0.1": "nothing to animate",
        "missile --to glb": "over the limit of 1 parts",
        "missile --to acmi --model a.obj": "only glb",
        "missile --to acmi --set target_position=3e6,0,0": "2,000 km",
    }.items():
        assert cause in refusal("export", *words.split())
    assert "no position and attitude" in refusal("export", PENDULUM, "--to", "acmi")
    with pytest.raises(InputError, match="advance it"):
        export(Simulation("missile"), "a.glb")
    assert not list(tmp_path.iterdir())


def test_the_button_exports_the_run_with_its_edits(tmp_path):
    with panels_with("dogfight") as panels:
        panels.enter("damping:value", 3)
        panels.click("export_run")
        panels.click("format:acmi")
        panels.enter("To (s)", 0)
        panels.click("Export…")
        assert panels.ui.dialog.title.startswith("Export for")
        panels.enter("To (s)", 0.5)
        panels.click("Export…")
        panels.type(tmp_path / "mine")
        panels.finish()
        assert "Saved" in panels.notices
    place = flight(tmp_path / "mine.acmi")[0]["1"][0.5][[6, 7, 2]]
    assert place == pytest.approx(moment_at(Simulation("dogfight", damping=3), 0.5).point(), abs=6e-4)
