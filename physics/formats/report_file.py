"""Reads the scenario that a report's page holds."""

from html.parser import HTMLParser
from pathlib import Path

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import LARGEST_TEXT, read_text
from kinelab.physics.formats.scenario_file import Trust, parse_scenario
from kinelab.physics.scenario import Scenario

REPORT_SUFFIXES = (".html", ".htm")
SCENARIO_ID = "kinelab-scenario"


class _Finder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text: str | None = None  # once its element has closed, so a page that was cut short gives none
        self._parts: list[str] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "pre" and ("id", SCENARIO_ID) in attrs:
            self._parts = []

    def handle_data(self, data: str) -> None:
        if self._parts is not None:
            self._parts.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag == "pre" and self._parts is not None:
            self.text, self._parts = "".join(self._parts), None


def read_report(path: Path, trust: Trust = False) -> Scenario:
    finder = _Finder()
    try:
        finder.feed(read_text(path, 2 * LARGEST_TEXT))
    except AssertionError:  # the parser's answer to a broken declaration
        finder.text = None
    if finder.text is None:
        raise InputError(f"{path}: this page holds no whole scenario; use a report as Kinelab saved it")
    return parse_scenario(finder.text, f"the scenario in {path}", path.parent, trust)
