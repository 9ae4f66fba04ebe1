"""Reports: whole in themselves, safe with users' text, true to the model in use, and able to be run again."""

import json
import shlex
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from app_support import kinelab, panels_with, refusal

from kinelab.app.output import drawing
from kinelab.app.output.report import Report, Shown, Table, drawings, write_report
from kinelab.physics import Event, InputError, KinelabError, Scenario
from kinelab.physics.formats.sources import open_source

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = '</pre><script>alert("x")</script> &amp; <img src=x> $a^$'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(Path(path).read_text(encoding="utf-8"))
        self.text = " ".join(self.texts)
        self.images = [attributes["src"] for tag, attributes in self.tags if tag == "img"]
        self.command = shlex.split(next(text for text in self.texts if text.startswith("kinelab ")))[1:]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(drawings, "PICTURE_SIZE", (160, 80))


@pytest.fixture
def no_opengl(monkeypatch):
    def fail(work):
        raise KinelabError("OpenGL 3.3 is not available")

    monkeypatch.setattr(drawing, "with_renderer", fail)


def written(scenario, shown=None, **parts):
    write_report(Report("A title", "Why?", ["So."], scenario, shown or Shown(), **parts), Path("page.html"))
    return Page("page.html")


@pytest.mark.parametrize(
    ("words", "figures"),
    [
        (("hydro", "boat", "--mass=6500", "--vcg=1", "--angles=0:90:30"), ("gm", "curve", "verdict")),
        (("gear", EXAMPLES / "trainer.lua", "--travel=0.12"), ("points.depth", "modes", "pitch")),
        (("land", EXAMPLES / "bushplane.xml", "--sink-rate=2", "--pitch=3"), ("peak_g", "points")),
    ],
)
def test_the_command_on_the_page_gives_the_same_answer(words, figures):
    def answer(*words):
        result = kinelab(*words, "--json")
        assert result.code == 0, result.err
        found = json.loads(result.out)
        return [[p["depth"] for p in found["points"]] if "." in name else found[name] for name in figures]

    first = answer(*words, "--report", "my page.html")
    page = Page("my page.html")
    assert answer(*page.command) == first
    assert {source.partition(";")[0] for source in page.images} == {"data:image/jpeg", "data:image/svg+xml"}


def test_users_text_stays_text_and_comes_back_whole():
    scenario = replace(open_source("missile_chase"), title=MARKUP, description=MARKUP)
    answer = [MARKUP, Table([MARKUP], [[MARKUP]], MARKUP)]
    write_report(Report(MARKUP, MARKUP, answer, scenario, Shown(), warnings=[MARKUP]), Path("page.html"))
    page = Page("page.html")
    assert page.texts.count(MARKUP) == 8
    assert not {"script", "img", "link", "a"} & {tag for tag, _ in page.tags}
    opened = open_source("page.html")
    assert (opened.title, opened.values, opened.edits) == (MARKUP, scenario.values, scenario.edits)


def test_the_limits_are_those_of_the_model_in_use():
    tricks = written(Scenario("splashdown", {"wind": 5})).text
    assert (
        "Trick’s water" in tricks
        and "act only with water_model = real" in tricks
        and "Capytaine" not in tricks
    )
    slam = Shown(events=[Event(0.5, "flat_slam", "", 50)])
    real = written(open_source("apollo_parachutes"), slam).text
    assert "Trick’s" not in real and all(
        word in real for word in ("Capytaine", "canopies", "At 0.50 s: A face")
    )
    assert "Orbiter itself" in written(Scenario("touchdown", {"contact_law": "orbiter"})).text
    assert "Orbiter itself" not in written(Scenario("touchdown")).text


def test_with_no_opengl_it_says_so_and_goes_on(no_opengl):
    result = kinelab("hydro", "box", "--report", "box.html")
    page = Page("box.html")
    assert result.code == 0 and "no picture: OpenGL" in result.err
    assert "no picture: OpenGL" in page.text and len(page.images) == 1


def test_a_report_never_replaces_an_input():
    written(Scenario("touchdown"))
    before = Path("page.html").read_bytes()
    for command in ("gear", "land", "hydro"):
        assert "also an input" in refusal(command, "page.html", "--report", "page.html")
    assert "end hull.stl with .html" in refusal("hydro", "box", "--report", "hull.stl")
    assert "one file" in refusal("hydro", "box", "--report", "a.html", "--csv", "a.html")
    assert Path("page.html").read_bytes() == before


def test_a_page_that_is_cut_short_or_names_a_program_is_refused():
    written(Scenario("missile"))
    text = Path("page.html").read_text(encoding="utf-8")
    Path("short.html").write_text(text[: text.rindex("thrust")], encoding="utf-8")
    with pytest.raises(InputError, match="no whole scenario"):
        open_source("short.html")
    Path("own.html").write_text(text.replace('scene = "missile"', 'scene = "own.py"'), encoding="utf-8")
    assert "add --trust" in refusal("run", "own.html")


def test_the_window_reports_the_run_on_show():
    with panels_with("missile_hit") as panels:
        panels.click("File")
        panels.click("menu:report")
        panels.type(Path("hit.html").absolute())
        panels.finish()
        assert "Saved" in panels.notices
    page = Page("hit.html")
    miss = json.loads(kinelab(*page.command).out)["outcomes"]["miss_distance"]
    assert f"{miss:.4g} m" in page.texts and len(page.images) == 2
