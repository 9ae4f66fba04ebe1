"""The drives and volumes that the file picker offers."""

import contextlib
import ctypes
import string
import sys
from pathlib import Path


def drives() -> list[Path]:
    if sys.platform == "win32":
        present = ctypes.windll.kernel32.GetLogicalDrives()  # wakes no disk and no network share
        return [
            Path(f"{letter}:\\") for bit, letter in enumerate(string.ascii_uppercase) if present >> bit & 1
        ]
    found = [Path("/")]
    with contextlib.suppress(RuntimeError):  # a user with no home
        for folder in _mount_folders():
            with contextlib.suppress(OSError):
                found += sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    return found


def _mount_folders() -> list[Path]:
    if sys.platform == "darwin":
        return [Path("/Volumes")]
    return [Path(parent, Path.home().name) for parent in ("/media", "/run/media")]
