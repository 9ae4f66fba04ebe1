"""A wheel and a git address each install into an empty environment, and draw from another folder."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

PROJECT = Path(__file__).parents[2]
PARTS = ("app", "physics", "shaders", "assets", "pyproject.toml", "README.md")


def run(*words, cwd):
    plain = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    result = subprocess.run(list(map(str, words)), cwd=cwd, env=plain, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.timeout(600)  # it may have every wheel to fetch
@pytest.mark.not_on_wine("uv and git are installed for Linux")
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_installs_and_draws(way, tmp_path):
    if not shutil.which("uv"):
        pytest.skip("needs uv; scripts/test fetches it")
    source = tmp_path / "source"
    source.mkdir()
    for part in PARTS:
        (shutil.copytree if (PROJECT / part).is_dir() else shutil.copy)(PROJECT / part, source / part)
    if way == "wheel":
        run("uv", "build", "--wheel", cwd=source)
        (package,) = (source / "dist").glob("*.whl")
    else:
        for words in (
            "init -q",
            "add -A",
            "-c user.name=test -c user.email=test@example.invalid commit -qm all",
        ):
            run("git", *words.split(), cwd=source)
        package = f"git+{source.as_uri()}"
    run("uv", "venv", "-q", "empty", cwd=tmp_path)
    run("uv", "pip", "install", "-q", "--python", "empty", package, cwd=tmp_path)
    shutil.rmtree(source)
    run(
        tmp_path / "empty" / ("Scripts" if os.name == "nt" else "bin") / "kinelab",
        "shot",
        "missile_hit",
        "--panels",
        "--size",
        "320x180",
        "-o",
        "x.png",
        cwd=tmp_path,
    )
    assert Image.open(tmp_path / "x.png").size == (320, 180)
