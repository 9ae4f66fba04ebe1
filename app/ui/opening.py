"""Opens whatever the user picks, drops or pastes."""

from pathlib import Path

from imgui_bundle import imgui

from kinelab.app import documents
from kinelab.app.ui.desk import Desk
from kinelab.physics.formats.scenario_file import parse_scenario

SUFFIXES = (".toml", ".png")


def open_file(desk: Desk, path: Path) -> None:
    documents.open_scenario(desk.lab, path)


def paste(desk: Desk) -> None:
    desk.lab.open(parse_scenario(imgui.get_clipboard_text(), "the pasted text"), unsaved=True)
