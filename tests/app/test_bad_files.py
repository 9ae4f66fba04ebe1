"""Files that cannot be read or written, through every command and the window."""

import errno
import os
import tempfile

import pytest
from app_support import panels_with, refusal

SUFFIXES = (".toml", ".png", ".lua", ".cpp", ".cfg", ".stl", ".obj", ".ply", ".glb", ".msh")
SPOILERS = {
    "empty": lambda path: path.touch(),
    "binary": lambda path: path.write_bytes(bytes(range(256)) * 8),
    "prose": lambda path: path.write_text("Dear all, here's the file.\n"),
    "folder": lambda path: path.mkdir(),
    "missing": lambda path: None,
    "huge": lambda path: (path.touch(), os.truncate(path, 2**30)),
}
WRITERS = {
    "a.csv": ("run", "missile", "--csv"),
    "b.csv": ("hydro", "--csv"),
    "c.csv": ("sweep", "missile", "--vary", "thrust=0:1:2", "--csv"),
    "a.png": ("shot", "missile", "--size", "64x36", "-o"),
    "a.gif": ("video", "missile", "--size", "64x36", "--duration", 0.1, "-o"),
}


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_an_unusable_file_is_named_by_every_command_and_by_the_window(spoiler, tmp_path):
    if spoiler == "huge" and os.name == "nt":
        pytest.skip("files are not sparse on Windows, so these would take 10 GB")
    with panels_with("dogfight") as panels:
        panels.lab.seek(1)
        panels.frames()
        for path in (tmp_path / f"bad{suffix}" for suffix in SUFFIXES):
            SPOILERS[spoiler](path)
            for command in (("run",), ("gear",), ("hydro",), ()):
                assert path.name in refusal(*command, path)
            if spoiler != "folder":  # which the picker enters
                panels.open(path)
                assert path.name in panels.lab.notices.shown[-1].text and "fault" not in panels.notices
        assert (panels.lab.scene, panels.lab.tick, panels.ui.dialog) == ("dogfight", 100, None)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(("call", "number"), [("fsync", errno.ENOSPC), ("open", errno.EROFS)])
def test_a_full_disk_or_a_read_only_folder_leaves_the_old_file(
    name, call, number, tmp_path, home, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(home))  # where a sweep's rows are rescued to
    path, real = tmp_path / name, getattr(os, call)
    path.write_text("precious")

    def failing(target, *rest, **more):
        if call == "fsync" or str(target).startswith(str(tmp_path)):
            raise OSError(number, os.strerror(number))
        return real(target, *rest, **more)

    monkeypatch.setattr(os, call, failing)
    assert f"{name}: cannot be written ({os.strerror(number)})" in refusal(*WRITERS[name], path)
    monkeypatch.undo()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]
