"""No output destroys an input, another output or a read-only file."""

import os
import stat
from pathlib import Path

import pytest
import trimesh
from app_support import kinelab, refusal
from orbiter_samples import FORMS

from kinelab.physics import InputError, Simulation
from kinelab.physics.cursor import Cursor
from kinelab.physics.formats.files import replacing, write_text

SWEEP = "--vary gravity=1:9:2 --duration 0.1"
posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no owners or modes of this kind")


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cube = trimesh.creation.box()
    cube.export("hull.obj")
    for name, data in trimesh.exchange.gltf.export_gltf(cube.scene(), merge_buffers=True).items():
        Path(name).write_bytes(data)
    Simulation("splashdown", hull="mesh", hull_file="hull.obj").save("a.toml")
    Path("shown.toml").write_text('format = 1\nscene = "touchdown"\nparams.mesh_file = "hull.obj"\n')
    Path("v.cpp").write_text('#include "sizes.h"\n' + FORMS["plain.cpp"])
    Path("sizes.h").write_text("const double SPAN = 3;\n")
    for name in ("a.gif", "b.csv.sweep.json"):
        Path(name).write_bytes(Path("a.toml").read_bytes())


@pytest.mark.parametrize(
    "words",
    [
        "hydro hull.obj --csv hull.obj",
        "hydro a.toml --csv hull.obj",
        "hydro model.gltf --csv gltf_buffer.bin",
        "run a.toml --csv ./a.toml",
        "run a.toml --csv hull.obj",
        "run shown.toml --csv hull.obj",
        "run v.cpp --csv sizes.h",
        "run splashdown --set hull=mesh --set hull_file=hull.obj --csv hull.obj",
        "video a.gif -o a.gif",
        f"sweep a.toml {SWEEP} --csv a.toml",
        f"sweep b.csv.sweep.json {SWEEP} --csv b.csv",
        f"sweep splashdown {SWEEP} --csv x.png --plot x.png",
        f"sweep splashdown {SWEEP} --csv X.png --plot x.png",
    ],
)
def test_an_output_that_is_an_input_or_another_output_is_refused_at_once(words, inputs, monkeypatch):
    before = contents()
    monkeypatch.delattr(Cursor, "at_start")  # so that any run would fail
    message = refusal(*words.split())
    assert "also an input" in message or "are one file" in message
    assert contents() == before


def test_a_screenshot_is_not_replaced_by_what_is_made_from_it(tmp_path):
    path = tmp_path / "a.png"
    assert kinelab("shot", "splashdown", "--size", "64x36", "-o", path).code == 0
    before = path.read_bytes()
    assert "also an input" in refusal("shot", path, "-o", path)
    assert "also an input" in refusal("sweep", path, *SWEEP.split(), "--plot", path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("link", [os.link, os.symlink, None])
def test_another_name_for_an_input_is_seen_through(link, inputs):
    alias = Path("alias.csv" if link else "HULL.OBJ")
    try:
        if link:
            link("hull.obj", alias)
        alias.stat()
    except OSError:
        pytest.skip("this file system has no such names")
    assert "also an input" in refusal("hydro", "hull.obj", "--csv", alias)
    assert kinelab("hydro", "hull.obj", "--csv", "other.csv").code == 0


def test_a_read_only_file_is_never_replaced(tmp_path):
    (path := tmp_path / "a.csv").write_text("precious")
    path.chmod(0o444)
    for words in ("run missile", "hydro", f"sweep splashdown {SWEEP}"):
        assert "read-only" in refusal(*words.split(), "--csv", path)
    with pytest.raises(InputError, match="read-only"):
        Simulation("missile").save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]
    path.chmod(0o644)


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_save_keeps_the_permissions_and_the_owner(mode, tmp_path):
    (path := tmp_path / "a.txt").write_text("old")
    path.chmod(mode)
    os.utime(path, (0, 0))
    if os.geteuid() == 0:
        os.chown(path, 1234, 5678)
    before = path.stat()
    with replacing(path) as scratch:
        assert not stat.S_IMODE(scratch.stat().st_mode) & ~mode
        scratch.write_text("new")
    after = path.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)
    assert path.read_text() == "new" and after.st_mtime > 0


def test_an_unwritable_folder_is_tried_once(tmp_path, monkeypatch):
    """As on Windows, where tempfile takes the refusal for a clash of names."""
    tries = []

    def denied(*given, **_):
        tries.append(given)
        assert len(tries) < 100
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="Permission denied"):
        patch.setattr(os, "open", denied)
        patch.setattr("tempfile._os", type("Windows", (), {**vars(os), "name": "nt"}))
        write_text(tmp_path / "a.txt", "new")
    assert len(tries) == 1
