"""Parameters that name a road's profile or a height map."""

from pathlib import Path
from typing import Any

from kinelab.physics.formats.input_file import read_once
from kinelab.physics.formats.road_files import (
    HEIGHT_MAP_SUFFIXES,
    PROFILE_SUFFIXES,
    HeightMap,
    Profile,
    read_height_map,
    read_profile,
)
from kinelab.physics.spec.file_param import FileParam
from kinelab.physics.spec.params import Values

__all__ = ["HeightMap", "Profile", "height_map_file", "profile_file"]


class _RoadFile(FileParam):
    def implies(self, value: Any) -> Values:
        """Naming the file is enough to choose its kind of road."""
        return {self.when[0]: self.when[1]} if value and self.when else {}


class ProfileParam(_RoadFile):
    kind, holds, suffixes = "profile", Profile, PROFILE_SUFFIXES

    def read(self, path: Path) -> Profile:
        return read_once(read_profile, path)


class HeightMapParam(_RoadFile):
    kind, holds, suffixes = "height map", HeightMap, HEIGHT_MAP_SUFFIXES

    def read(self, path: Path) -> HeightMap:
        return read_once(read_height_map, path)


def profile_file(help: str, **options: Any) -> Any:
    return ProfileParam("", "", help, **options)


def height_map_file(help: str, **options: Any) -> Any:
    return HeightMapParam("", "", help, **options)
