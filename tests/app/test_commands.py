"""run, shot, video and params."""

import contextlib
import subprocess
import sys

import av
import numpy as np
import pytest
from app_support import difference, kinelab, kinelab_json, refusal
from physics_support import ran, whole_history
from PIL import Image

from kinelab.app.output import clips
from kinelab.physics import SCENE_NAMES, Edit, Scenario, Simulation
from kinelab.physics.formats import picture_file
from kinelab.physics.formats.scenario_file import write_scenario


def test_the_module_floats_and_the_car_rests():
    assert kinelab_json("run", "splashdown", "--duration", 120)["final"]["volume"] == pytest.approx(
        9.073, abs=1e-3
    )
    final = kinelab_json("run", "touchdown")["final"]
    assert [final[f"depth_{n}"] for n in (1, 2, 3, 4)] == pytest.approx([0.1] * 4, abs=1e-5)


def test_the_json_has_its_shape():
    result = kinelab_json("run", "missile_burnout", "--duration", 12, "--set", "height=20")
    sim = ran("missile_burnout", 12, height=20)
    assert result == {
        "scene": "missile",
        "time": 12,
        "final": sim.channels,
        "events": [{"time": 10, "name": "burnout"}],
        "outcomes": {**sim.outcomes, "time_to_hit": None},  # JSON has no NaN
    }


@pytest.mark.parametrize(
    ("every", "ticks"), [(0.01, range(1101)), (0.5, range(0, 1101, 50)), (7, [0, 700, 1100])]
)
def test_the_csv_has_both_ends_and_every_bit(tmp_path, every, ticks):
    path = tmp_path / "run.csv"
    kinelab("run", "splashdown", "--duration", 11, "--every", every, "--csv", path, "--set", "spin=-1,2,3")
    sim = ran("splashdown", 11, spin=(-1, 2, 3))
    assert path.read_text().split("\n")[0].split(",") == list(sim.history)
    assert np.array_equal(np.loadtxt(path, delimiter=",", skiprows=1), whole_history(sim)[list(ticks)])


def test_run_loads_no_graphics_or_heavy_readers():
    code = "import sys; from kinelab.app.cli import main; main(['run', 'missile']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "hit" in loaded
    assert not {"pyglet", "moderngl", "imgui_bundle", "PIL", "trimesh", "lupa", "tree_sitter"} & set(loaded)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run splashdwon", "did you mean 'splashdown'"),
        ("rnu splashdown", "did you mean 'run'"),
        ("run splashdown --set mas=1", "did you mean 'mass'"),
        ("run splashdown --set mass=nan", "0.001 to 1e+10 kg"),
        ("run splashdown --set mass=9,300", "comma"),
        ("run splashdown --set mass", "NAME=VALUE"),
        ("run splashdown --duration -1", "0 to 86400"),
        ("run splashdown --duration inf", "0 to 86400"),
        ("run splashdown --every 1/0", "divisor = 0 is out of range"),
        ("run splashdown --every 0", "--every = 0 is out of range"),
        ("run splashdown --csv nowhere/run.csv", "cannot be written"),
        pytest.param(
            "run splashdown --csv /dev/full",
            "No space left",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full"),
        ),
        ("run missing.toml", "cannot be read"),
        ("run", "SOURCE"),
        ("shot missile -o x.png --size 99999x9", "16 to 8192"),
        ("shot missile -o x.png --size big", "WIDTHxHEIGHT"),
        ("shot missile -o x.jpg", ".png"),
        ("shot touchdown -o x.png --set damping_scale=1e9", "too stiff"),
        ("video missile -o x.avi", ".gif, .mp4"),
        ("video missile -o x.gif --fps 0", "1 to 50"),
        ("video missile -o x.mp4 --duration 86000", "limit is 100,000"),
        ("params car", "unknown scene"),
    ],
)
def test_bad_input_gets_one_line(words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in refusal(*words.split())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_params_lists_what_the_scene_has(scene):
    listed, sim = kinelab_json("params", scene), Simulation(scene)
    assert [param["name"] for param in listed["parameters"]] == list(sim.params)
    assert [channel["name"] for channel in listed["channels"]] == list(sim.channels)
    assert all(name in kinelab("params", scene).out for name in sim.params)
    assert all(preset["name"] in kinelab("params").out for preset in listed["presets"])


def test_a_shot_carries_its_run_and_comes_out_the_same_again(tmp_path):
    first, second = tmp_path / "first.png", tmp_path / "second.PNG"
    assert (
        kinelab("shot", "dogfight", "-o", first, "--at", 3.5, "--set", "damping=1", "--size", "321x201").code
        == 0
    )
    kinelab("shot", first, "-o", second, "--size", "321x201")
    assert Image.open(first).size == (321, 201) and difference(Image.open(first), Image.open(second)) == 0
    assert kinelab_json("run", first)["final"] == ran("dogfight", 3.5, damping=1).channels


def test_a_run_too_large_for_a_picture_is_saved_beside_it(tmp_path, monkeypatch):
    monkeypatch.setattr(picture_file, "LARGEST_CARRIED", 2000)
    edits = tuple(Edit(tick, {"thrust": tick / 100}) for tick in range(1, 100))
    write_scenario(Scenario("missile", edits=edits), tmp_path / "long.toml")
    result = kinelab("shot", tmp_path / "long.toml", "-o", tmp_path / "x.png", "--size", "64x64")
    assert "x.toml" in result.err and Simulation(tmp_path / "x.png").scenario.edits == edits


def test_video_frames_fall_at_exact_times(tmp_path):
    options = ("touchdown", "--duration", 0.5, "--fps", 8, "--size", "161x91", "-o")
    for name in ("frames", "x.gif", "x.mp4"):
        assert kinelab("video", *options, tmp_path / name).code == 0
    frames = [Image.open(path) for path in sorted((tmp_path / "frames").iterdir())]
    kinelab("shot", "touchdown", "--at", 0.25, "--size", "161x91", "-o", tmp_path / "x.png")
    assert [difference(frame, Image.open(tmp_path / "x.png")) == 0 for frame in frames] == [0, 0, 1, 0]
    gif, delays = Image.open(tmp_path / "x.gif"), []
    for index, frame in enumerate(frames):
        gif.seek(index)
        delays.append(gif.info["duration"])
        assert difference(gif, frame) < 4
    assert sum(delays) == 500
    with av.open(tmp_path / "x.mp4") as film:
        assert [(frame.time, frame.width) for frame in film.decode()] == [(n / 8, 160) for n in range(4)]
    assert "already holds frames" in refusal("video", *options, tmp_path / "frames")


@pytest.mark.parametrize("size", [(192, 32), (1536, 720)])  # players guess an untagged matrix from the size
def test_an_mp4_is_tagged_with_the_colours_that_it_was_converted_to(size, tmp_path):
    colours = np.array([(255, 0, 0), (0, 255, 0), (0, 0, 255), (230, 120, 20), (0, 0, 0), (255, 255, 255)])
    bars = Image.fromarray(colours[None].astype(np.uint8)).resize(size, Image.Resampling.NEAREST)
    with contextlib.contextmanager(clips._mp4)(tmp_path / "x.mp4", clips.Clip(0, 1, 1, size, False)) as write:
        write(bars)
    with av.open(tmp_path / "x.mp4") as film:
        frame, codec = next(film.decode()), film.streams.video[0].codec_context
        tags = codec.colorspace, codec.color_range, codec.color_primaries, codec.color_trc
        assert tags == (1, 1, 1, 13)  # BT.709, limited range, BT.709, sRGB
        rows = [np.frombuffer(plane, np.uint8)[: plane.width] for plane in frame.planes]
    y, cb, cr = (row[len(row) // 12 :: len(row) // 6].astype(float) for row in rows)
    y, cb, cr = (y - 16) / 219, (cb - 128) / 224, (cr - 128) / 224
    decoded = np.column_stack([y + 1.5748 * cr, y - 0.1873 * cb - 0.4681 * cr, y + 1.8556 * cb])  # BT.709
    assert 255 * decoded == pytest.approx(colours, abs=3)
    assert b"colrnclx\0\1\0\15\0\1\0" in (tmp_path / "x.mp4").read_bytes()  # QuickTime reads only this copy


def test_mp4_without_pyav_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(clips, "find_spec", lambda name: None)
    assert "kinelab[video]" in refusal("video", "missile", "-o", tmp_path / "x.mp4")
