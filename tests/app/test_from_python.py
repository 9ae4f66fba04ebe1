"""`picture`, `video` and `show`, and a simulation in a notebook."""

import base64
import io
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from app_support import difference, kinelab, lab_with, panels_with, renderer
from gallery import SHOTS
from PIL import Image, ImageFilter
from running_window import PATIENCE, RunningWindow, xdotool

from kinelab.app import picture, show, video
from kinelab.app.output.notebook import as_html
from kinelab.app.ui.offscreen import OffscreenCapture
from kinelab.physics import InputError, KinelabError, Scenario, Simulation
from kinelab.physics.formats.sources import open_source

SMALL = (320, 180)
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="it takes away the display, or Mesa's OpenGL")


def run(source="splashdown", seconds=1.0):
    sim = Simulation(source)
    sim.advance(seconds)
    return sim


def python(code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_importing_the_app_loads_nothing_and_a_picture_needs_no_imgui_or_thread(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    python("""
import sys, threading, kinelab.app
assert not {"numpy", "PIL", "moderngl"} & sys.modules.keys()
from kinelab.physics import Simulation
sim = Simulation("missile")
assert kinelab.app.picture(sim, size=(64, 48)) == kinelab.app.picture(sim, size="64x48")
assert not {"imgui_bundle", "pyglet", "kinelab.app.session.lab"} & sys.modules.keys()
assert threading.active_count() == 1 or sys.platform != "linux"
""")


@pytest.mark.parametrize("scene", SHOTS)
def test_a_picture_looks_as_the_window_draws_it(scene):
    source, _, seconds = SHOTS[scene]
    with lab_with(source, forecast=False) as lab:
        lab.seek(float(seconds))
        lab.settle()
        renderer().graphics.context.__enter__()
        drawn = OffscreenCapture(renderer()).picture(lab, (1280, 720), panels=False)
    pictures = drawn, picture(run(source, float(seconds)))
    theirs, ours = (np.asarray(image.filter(ImageFilter.BoxBlur(4)), float) for image in pictures)
    assert np.abs(ours - theirs).max() < 45


def test_the_command_draws_the_same_picture(tmp_path):
    assert kinelab("shot", "splashdown", "--at", 1, "--size", "320x180", "-o", tmp_path / "x.png").code == 0
    assert difference(picture(run(), size=SMALL), Image.open(tmp_path / "x.png")) == 0


def test_the_options_are_those_of_a_saved_camera():
    aim = {"camera": "chase", "azimuth": 100.0, "elevation": 40.0, "zoom": 2.0}
    sim = run("touchdown")
    saved = run(Scenario("touchdown", view=aim))
    assert difference(picture(sim, size=SMALL, **aim), picture(saved, size=SMALL)) == 0
    assert difference(picture(sim, size=SMALL), picture(saved, size=SMALL)) > 5
    assert difference(picture(sim, size=SMALL), picture(sim, size=SMALL, overlays=["points", "cg"])) == 0
    assert difference(picture(sim, size=SMALL), picture(sim, size=SMALL, overlays=[])) > 0


def test_any_thread_gets_the_same_picture_and_the_panels_keep_their_context():
    sims = [run(), run("dogfight")]
    alone = [picture(sim, size=SMALL).tobytes() for sim in sims]
    with panels_with("missile") as panels, ThreadPoolExecutor(3) as pool:
        before = panels.picture()
        assert list(pool.map(lambda sim: picture(sim, size=SMALL).tobytes(), 3 * sims)) == 3 * alone
        assert picture(sims[0], size=SMALL).tobytes() == alone[0]
        assert difference(panels.picture(), before) == 0


def test_a_video_is_the_run_so_far_and_leaves_it_alone(tmp_path):
    sim = run(seconds=0.25)
    sim.set(mass=6000)
    sim.advance(0.25)
    before = (sim.scenario, sim.channels, sim.recording.ticks)
    frames = sorted(video(sim, tmp_path / "frames", fps=10, size=SMALL).iterdir())
    with Image.open(video(sim, str(tmp_path / "on.gif"), start=0.4, duration=1, fps=3, size=SMALL)) as gif:
        assert (gif.n_frames, gif.size) == (3, SMALL)
    assert len(frames) == 5 and (sim.scenario, sim.channels, sim.recording.ticks) == before
    sim.seek(0.4)
    assert difference(Image.open(frames[4]), picture(sim, size=SMALL)) == 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda sim, path: picture("splashdown"), "needs a Simulation"),
        (lambda sim, path: show(None), "needs a Simulation"),
        (lambda sim, path: picture(sim, size=(640.5, 360)), "two whole numbers"),
        (lambda sim, path: picture(sim, size=(0, 360)), "out of range"),
        (lambda sim, path: picture(sim, camera="chace"), "did you mean 'chase'"),
        (lambda sim, path: picture(sim, zoom=0), "the camera's zoom"),
        (lambda sim, path: picture(sim, overlays=["force"]), "did you mean 'forces'"),
        (lambda sim, path: video(sim, path), "nothing to record"),
        (lambda sim, path: video(sim, path, duration=1, fps=0), "fps"),
        (lambda sim, path: video(sim, path.with_suffix(".avi"), duration=1), "use .gif"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(call, words, tmp_path):
    with pytest.raises(InputError, match=words):
        call(Simulation(), tmp_path / "x.gif")
    assert not list(tmp_path.glob("*x.*"))


@LINUX
def test_show_says_that_there_is_no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(KinelabError, match="there is no display"):
        show(Simulation())


@pytest.mark.not_on_windows("it waits for the window through X")
def test_show_opens_the_run_at_its_moment_from_any_thread_again_and_again(display, home):
    def until(found):
        deadline = time.monotonic() + PATIENCE
        while not (result := found()):
            assert time.monotonic() < deadline
            time.sleep(0.3)
        return result

    def screenshots():
        xdotool("windowfocus", window, "key", "F12")
        return [path for path in folder.glob(f"{scene}*.png") if path.stat().st_size]

    folder = home / "pictures" / "Kinelab"
    for scene in ("touchdown", "splashdown"):
        sim = run(scene, 0.5)
        sim.set(mass=2000)
        sim.advance(0.5)
        pool = ThreadPoolExecutor(1)  # not waited for on a failure: the window ends with the display
        shown = pool.submit(show, sim)
        (window,) = until(RunningWindow._windows)
        saved = open_source(until(screenshots)[0])
        xdotool("key", "ctrl+q")
        shown.result(PATIENCE)
        assert (saved.scene, saved.time, saved.edits) == (scene, 1.0, sim.scenario.edits)


def test_a_picture_can_be_drawn_between_two_frames_of_a_window(display):
    python("""
from kinelab.app import picture
from kinelab.app.window.launch import start_lab, window_on
from kinelab.physics import Simulation
sim = Simulation()
alone = picture(sim, size=(320, 180))
lab = start_lab(sim.scenario)
window = window_on(lab)
lab.settle()
capture = window.interface.ui.capture
before = capture.picture(lab, (320, 180), panels=False)
assert picture(sim, size=(320, 180)) == alone
window.draw()
assert capture.picture(lab, (320, 180), panels=False) == before
lab.close()
window.native.close()  # or Windows sends it messages while Python shuts down
""")


def test_a_notebook_gets_the_picture_and_the_readouts_escaped():
    sim = run(replace(Scenario("splashdown"), title='<b>"x" & y</b>'))
    page = as_html(sim)
    image = Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]+)', page)[1])))
    assert difference(image, picture(sim, size=image.size)) == 0
    assert "<b>" not in page and "&lt;b&gt;&quot;x&quot; &amp; y&lt;/b&gt; at 1 s" in page
    assert page.count("<tr") == len(sim.readouts) and f">{sim.readouts[0].label}<" in page


@LINUX
def test_with_no_opengl_a_notebook_gets_the_readouts_and_the_reason(monkeypatch):
    monkeypatch.setenv("MESA_GL_VERSION_OVERRIDE", "2.1")
    page = python(
        "from kinelab.app.output.notebook import as_html; from kinelab.physics import Simulation;"
        "print(ascii(as_html(Simulation())))"
    )
    assert "<img" not in page and "OpenGL 3.3 is not available" in page and "<tr" in page
