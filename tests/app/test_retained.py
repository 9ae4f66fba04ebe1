"""Panels that are copied from frame to frame while a run plays look and answer like fresh ones."""

import pytest
from app_support import difference, panels_with

from kinelab.app.ui import interface, retained


def held_in_play(panels, frames=8):
    """Frames of a run that is playing, which all show one moment."""
    for _ in range(frames):
        panels.layout = panels.interface.frame(panels.size, panels.scale, 1 / 1000, panels=True)
    assert retained.untouched(panels.ui)


def start(panels):
    panels.lab.seek(1)
    panels.lab.play(True)
    panels.io.add_mouse_pos_event(640, 300)
    panels.frames(3)
    held_in_play(panels)


@pytest.mark.parametrize("scale", [1.0, 1.5])
def test_a_copied_frame_is_the_fresh_one(scale, monkeypatch):
    with panels_with("touchdown", size=(int(1280 * scale), int(720 * scale)), scale=scale) as panels:
        start(panels)
        pasted, paste = [], retained._paste
        monkeypatch.setattr(retained, "_paste", lambda *given: pasted.append(paste(*given)))
        held_in_play(panels, 1)
        copied, landmarks, parts = panels.picture(), dict(panels.ui.landmarks), len(pasted)
        panels.ui.kept(retained._Parts).copies.clear()
        held_in_play(panels, 1)
        assert parts >= 6 and len(pasted) == parts
        assert difference(copied, panels.picture()) == 0
        assert landmarks == panels.ui.landmarks


def test_a_copied_button_answers_a_click_that_comes_with_the_move():
    with panels_with("touchdown") as panels:
        start(panels)
        x, y, width, height = panels.ui.landmarks["play"]
        panels.io.add_mouse_pos_event(x + width / 2, y + height / 2)
        panels.io.add_mouse_button_event(0, True)
        panels.io.add_mouse_button_event(0, False)
        panels.frames(3)
        assert not panels.lab.playing


def test_an_edit_from_elsewhere_is_shown_in_the_next_frame(monkeypatch):
    with panels_with("touchdown") as panels:
        start(panels)
        drawn, draw = [], interface.draw_top_bar
        monkeypatch.setattr(interface, "draw_top_bar", lambda ui: drawn.append(draw(ui)))
        held_in_play(panels, 2)
        assert not drawn
        panels.lab.set({"mass": 1500})
        assert not panels.lab.waits(60)
        panels.frames(1)
        assert drawn
