"""Like things have like names, in every command and on every page."""

import argparse
import importlib
import re
from collections import defaultdict
from pathlib import Path

import pytest
from app_support import kinelab, kinelab_json, refusal

from kinelab.app import cli
from kinelab.app.commands.parser import parse

# Released with two meanings: the channels that `plot` draws, and a video's pace beside a vehicle's.
TWO_MEANINGS = {("plot", "--plot"), ("video", "--speed")}
BY_THE_COMMAND = {"-o", "--output", "--to", "--vary"}  # what they take differs, as their placeholders show


def flags_by_command():
    found = {}
    for name in ("window", *cli.COMMANDS):
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"kinelab.app.commands.{name}").add_arguments(parser)
        found[name] = {flag: action for action in parser._actions for flag in action.option_strings}
    return found


def test_a_flag_has_the_same_spellings_and_form_wherever_it_is():
    forms = defaultdict(set)
    for command, flags in flags_by_command().items():
        for flag, action in flags.items():
            assert re.fullmatch(r"-o|--[a-z]+(-[a-z]+)*", flag) and not action.help.endswith("."), flag
            if (command, flag) not in TWO_MEANINGS and flag not in BY_THE_COMMAND:
                forms[flag].add((tuple(action.option_strings), action.metavar, type(action)))
    assert {flag: found for flag, found in forms.items() if len(found) > 1} == {}


def test_flags_that_belong_together_come_together():
    for command, flags in flags_by_command().items():
        assert "--set" in flags or command == "params"
        for one, others in {
            "--report": {"--json"},
            "--mass": {"--gravity"},
            "--jobs": {"--scheduler", "--seed", "--duration"},
            "--fps": {"--start", "--duration", "--output"},
            "--scale": {"--up", "--forward", "--density", "--cg", "--water-density", "--csv", "--plot"},
            "--table": {"--define", "--fuel"},
        }.items():
            assert one not in flags or others <= flags.keys(), (command, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("gear a.lua --to cpp", "gear a.lua --export cpp"),
        ("plot missile -o a.svg --channels z", "plot missile -o a.svg --plot z"),
        ("run missile --seconds 2", "run missile --duration 2"),
        ("hydro a.stl --forward -y", "hydro a.stl --forward minus_y"),
        ("shot missile -o a.png --model-up -z", "shot missile -o a.png --model-up minus_z"),
    ],
)
def test_both_spellings_mean_the_same(one, other):
    assert parse(one.split(), cli.COMMANDS).args == parse(other.split(), cli.COMMANDS).args


@pytest.mark.parametrize(
    ("words", "label"),
    [
        ("hydro box --angles 0,10,30", "Righting arm"),
        ("sweep missile --vary thrust=0.5,1 --duration 1", "Thrust"),
    ],
)
def test_every_plot_may_be_a_vector_drawing(tmp_path, words, label):
    assert kinelab(*words.split(), "--plot", tmp_path / "a.svg").code == 0
    assert label in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "SVG, PNG or PDF" in refusal(*words.split(), "--plot", tmp_path / "a.gif")


def test_a_hull_is_loaded_alike_for_its_stability_and_its_response():
    hull = ("box", "--density", 400, "--water-density", 1000, "--gravity", 9.81 / 4)
    assert kinelab_json("hydro", *hull)["mass"] == pytest.approx(
        0.4 * kinelab_json("hydro", "box", "--density", 1000)["mass"]
    )
    slow, usual = (kinelab_json("response", *words, "--periods", 3) for words in (hull, hull[:-2]))
    assert slow["modes"]["heave"]["frequency"] == pytest.approx(
        usual["modes"]["heave"]["frequency"] / 2, rel=0.01
    )


def test_the_panels_use_one_word_for_one_deed():
    """Scenarios are saved and all else is exported; rows are added and removed; a run has a duration."""
    labels = re.compile(r'"((?:Delete|New|Seconds|Save)\b[\w ]{0,16}…?)"')
    found = {
        label
        for file in (Path(cli.__file__).parent / "ui").rglob("*.py")
        for label in labels.findall(file.read_text(encoding="utf-8"))
    }
    assert found <= {"Save", "Save as…", "Save the scenario"}
