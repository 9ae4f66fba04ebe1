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


def click(window, part):
    x, y = desktop.title_bar_part(window.id, part)
    xdotool("mousemove", x, y)
    window.until_asleep()
    xdotool("mousedown", 1)
    time.sleep(0.3)
    xdotool("mouseup", 1)


def test_it_can_be_dragged(window):
    (left, top, *_), (x, y) = desktop.frame(window.id), desktop.title_bar_part(window.id, desktop.CAPTION)
    xdotool("mousemove", x, y)
    window.until_asleep()
    xdotool("mousedown", 1)
    for step in range(1, 5):
        time.sleep(0.2)
        xdotool("mousemove", x + 20 * step, y + 10 * step)
    time.sleep(0.2)
    xdotool("mouseup", 1)
    window.until(lambda state: desktop.frame(window.id)[:2] == (left + 80, top + 40), 10)


def test_it_can_be_maximised_minimised_and_restored(window):
    size = window.state.size
    click(window, desktop.MAXIMISE)
    window.until(lambda state: state.size[0] > size[0], 10)
    click(window, desktop.MAXIMISE)
    window.until(lambda state: state.size == size, 10)
    click(window, desktop.MINIMISE)
    window.until(lambda state: desktop.user32.IsIconic(window.id), 10)
    frames = window.until_asleep().frames
    desktop.user32.PostMessageW(window.id, 0x112, 0xF120, 0)  # SC_RESTORE, as the task bar sends it
    window.until(lambda state: not desktop.user32.IsIconic(window.id) and state.frames > frames, 10)


def test_its_close_button_quits_and_keeps_the_work(window, home):
    window.enter("thrust:value", "0.7")
    window.pause()
    click(window, desktop.CLOSE)
    assert window.process.wait(30) == 0
    assert json.loads((home / "config" / "kinelab" / "settings.json").read_text())["window_width"] == 1280
    (unsaved,) = (home / "state").rglob("*.missile.toml")
    assert "thrust = 0.7" in unsaved.read_text("utf-8")
