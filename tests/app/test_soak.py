"""KINELAB_SOAK sets the number of actions, and KINELAB_SEED picks them."""

import os

from soak import STOPS, Soak, shrink_the_window

ACTIONS, SEED = int(os.environ.get("KINELAB_SOAK", "120")), int(os.environ.get("KINELAB_SEED", "1"))
PARTS = 6 if ACTIONS >= 2000 else 2
# What may still be made for the first time in the second half: libraries, kernels, shaders, cached meshes.
MORE_MEGABYTES, MORE_GL_OBJECTS = (60, 25) if ACTIONS >= 2000 else (250, 60)


def test_random_actions_break_nothing_and_nothing_grows(launch, tmp_path):
    shrink_the_window()
    soak, counts = Soak(launch("splashdown"), tmp_path, SEED), []
    for _ in range(PARTS):
        soak.act(ACTIONS // PARTS)
        counts.append(soak.census())
        print(len(soak.done), counts[-1])
    half, end = counts[len(counts) // 2 - 1], counts[-1]
    assert soak.visited == set(STOPS)
    assert end.threads <= half.threads and end.children == 0
    assert end.megabytes < half.megabytes + MORE_MEGABYTES
    assert end.gl_objects + end.shaders < half.gl_objects + half.shaders + MORE_GL_OBJECTS
    assert soak.window.quit() == 0


def test_two_copies_run_at_once(launch, home):
    windows = [launch("dogfight"), launch("dogfight")]
    for window, damping in zip(reversed(windows), (2, 3), strict=True):
        window.focus()
        window.enter("damping:value", str(damping))
        window.key("F12")
        window.until(lambda state, window=window: ".png" in window.output)
        assert window.state.values["damping"] == damping and "Restore" not in window.state.landmarks
        assert window.quit() == 0
    assert len(list(home.rglob("*.dogfight.toml"))) == len(list(home.rglob("*.png"))) == 2
