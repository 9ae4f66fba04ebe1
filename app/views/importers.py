"""Finds the scene that takes a file which is not a scenario."""

from collections.abc import Iterator
from pathlib import Path

from kinelab.app.views import get_view
from kinelab.app.views.view import Importer
from kinelab.physics.scenes import SCENE_NAMES

SCENARIO_SUFFIXES = (".toml", ".png", ".html")


def importers(shown: str = "") -> Iterator[tuple[str, Importer]]:
    """Each with its scene, and those of the scene on show first."""
    for scene in dict.fromkeys((shown, *SCENE_NAMES) if shown in SCENE_NAMES else SCENE_NAMES):
        for importer in get_view(scene).importers:
            if scene == shown or not importer.only_when_shown:
                yield scene, importer


def importer_for(path: Path, shown: str = "") -> tuple[str, Importer] | None:
    suffix = path.suffix.lower()
    if suffix in ("", ".py", *SCENARIO_SUFFIXES):  # spares a launch the import of every view
        return None
    return next(
        ((scene, importer) for scene, importer in importers(shown) if suffix in importer.suffixes), None
    )
