"""A paused window answers its title bar. On Windows, that is the program's own job."""

import json
import sys
import time

import pytest
from running_window import xdotool

if sys.platform == "win32":
    import windows_desktop as desktop

pytestmark = pytest.mark.only_on_windows("elsewhere the system works the title bar")


@pytest.fixture
def window(launch):
    window = launch("missile")
    window.pause()
    return window


def press(window, part, done, path=()):
    """Wine loses some presses on any title bar, a bare pyglet window's too, so there are several tries."""
    for _ in range(5):
        x, y = desktop.title_bar_part(window.id, part)
        xdotool("mousemove", x, y)
        window.until_asleep()
        xdotool("mousedown", 1)
        for across, down in path:
            time.sleep(0.2)
            xdotool("mousemove", x + across, y + down)
        time.sleep(0.3)
        xdotool("mouseup", 1)
        deadline = time.monotonic() + 4
        while time.monotonic() < deadline:
            if done():
                return
            time.sleep(0.05)
    pytest.fail("the title bar never answered")


def test_it_can_be_dragged(window):
    left, top, *_ = before = desktop.frame(window.id)
    path = [(20 * step, 10 * step) for step in range(1, 5)]
    press(window, desktop.CAPTION, lambda: desktop.frame(window.id) != before, path)
    window.until(lambda state: desktop.frame(window.id)[:2] == (left + 80, top + 40), 10)


def test_it_can_be_maximised_minimised_and_restored(window):
    size = window.state.size
    press(window, desktop.MAXIMISE, lambda: desktop.user32.IsZoomed(window.id))
    window.until(lambda state: state.size[0] > size[0], 10)
    press(window, desktop.MAXIMISE, lambda: not desktop.user32.IsZoomed(window.id))
    window.until(lambda state: state.size == size, 10)
    press(window, desktop.MINIMISE, lambda: desktop.user32.IsIconic(window.id))
    frames = window.until_asleep().frames
    desktop.user32.PostMessageW(window.id, 0x112, 0xF120, 0)  # SC_RESTORE, as the task bar sends it
    window.until(lambda state: not desktop.user32.IsIconic(window.id) and state.frames > frames, 10)


def test_its_close_button_quits_and_keeps_the_work(window, home):
    window.enter("thrust:value", "0.7")
    window.pause()
    press(window, desktop.CLOSE, lambda: not desktop.user32.IsWindowVisible(window.id))
    assert window.process.wait(30) == 0
    assert json.loads((home / "config" / "kinelab" / "settings.json").read_text())["window_width"] == 1280
    (unsaved,) = (home / "state").rglob("*.missile.toml")
    assert "thrust = 0.7" in unsaved.read_text("utf-8")
