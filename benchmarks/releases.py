"""Runs a script on this tree and on the first release, each in a Python of its own."""

import io
import os
import subprocess
import tarfile
from pathlib import Path

from harness import require

FIRST = "fcb0bf8"
HERE = Path(__file__).resolve().parents[1]
_PACKAGES = ("app", "physics", "shaders", "assets")


def first_release() -> Path:
    """Its tree, which is kept in build/ so that its kernels are compiled only once."""
    tree = HERE / "build" / FIRST
    if not tree.exists():
        archive = subprocess.run(["git", "-C", HERE, "archive", FIRST], capture_output=True)
        require(archive.returncode == 0, f"this is a clone whose history holds {FIRST}")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(tree, filter="data")
    return tree


def environment_for(tree: Path) -> dict[str, str]:
    """In which `kinelab` and the benchmarks' modules are that tree's own, and drawing is in software."""
    links = HERE / "build" / "packages" / tree.name
    (links / "kinelab").mkdir(parents=True, exist_ok=True)
    for name in _PACKAGES:
        (links / "kinelab" / name).unlink(missing_ok=True)
        (links / "kinelab" / name).symlink_to(tree / name)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(links), str(tree / "benchmarks")])}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # a warm launch has its bytecode
    return environment | {"LIBGL_ALWAYS_SOFTWARE": "1", "PYTHONSAFEPATH": "1", "KINELAB_GPU": "0"}
