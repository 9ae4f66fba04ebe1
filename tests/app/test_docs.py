"""Runs the commands and examples of the README and the manual, a page at a time and in order."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from app_support import kinelab
from PIL import Image

from kinelab.app.cli import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
LAUNCHERS = ("kinelab", "scripts/run", "uv run kinelab")


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"))


def run_line(line, request):
    command = shlex.join(shlex.split(line, comments=True))
    command = re.sub(r"^(KINELAB_\w+=\d+ )+", "", command)
    launcher = next((way for way in LAUNCHERS if command.startswith(way)), None)
    if launcher is None:
        # The suite itself, and the benchmarks, which have a test of their own below.
        assert command.startswith(("scripts/test", "uv run --group bench benchmarks/run.py"))
        assert all((ROOT / word).is_file() for word in command.split() if "/" in word)
        return
    command = re.sub(r"--random \d{3,}", "--random 2", command)  # hundreds of runs would take a minute
    words = shlex.split(command.removeprefix(launcher))
    if words and words[0] in COMMANDS:
        result = kinelab(*words)
        assert result.code == 0, (line, result.err)
    else:
        window = request.getfixturevalue("launch")(*words)
        window.until(lambda state: state.time > 0.2 and state.idle)
        assert not window.state.notices and (not window.state.dialog or window.key("Escape"))
        assert window.quit() == 0


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)])
def test_the_examples_run(page, tmp_path, monkeypatch, request):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for language, text in blocks(page):
        if re.match(r"# \S+\.(toml|py)\n", text):
            Path(text.split()[1]).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, {})
        else:
            assert language == "sh"
            for line in text.splitlines():
                run_line(line, request)


def test_a_damaged_cache_of_kernels_is_compiled_again(tmp_path):
    apart = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    apart["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = apart["XDG_CACHE_HOME"]

    def run():
        command = [sys.executable, "-m", "kinelab.app.cli", "run", "missile", "--json"]
        result = subprocess.run(command, env=apart, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    first, damaged = run(), list((tmp_path / "cache").rglob("*.nb[ci]"))
    for suffix in (".nbc", ".nbi"):
        for path in damaged:
            if path.suffix == suffix:
                path.write_bytes(path.read_bytes()[:200] + b"damaged")
        assert damaged and run() == first


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", PAGES[page].read_text(encoding="utf-8")):
        name, _, heading = link.partition("#")
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.is_file(), link
        assert not heading or f"# {heading.replace('-', ' ')}\n" in target.read_text(
            encoding="utf-8"
        ).lower().replace("-", " ")


def test_the_benchmarks_and_the_pictures_can_be_made_again(tmp_path):
    for folder in ("scripts", "tests", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (picture := tmp_path / "docs" / "pictures" / "window.jpg").unlink()
    subprocess.run([sys.executable, tmp_path / "scripts" / "update-pictures", "window"], check=True)
    assert Image.open(picture).size == (1280, 720)
    table = subprocess.run([sys.executable, ROOT / "benchmarks" / "run.py", "scenes"], capture_output=True)
    assert table.stdout.count(b"real time") == 4
